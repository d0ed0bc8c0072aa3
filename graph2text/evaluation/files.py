"""Reading outputs and references so that they match item for item."""

from collections.abc import Sequence
from pathlib import Path

from graph2text import formats
from graph2text.errors import UserError
from graph2text.formats.archives import find_archive
from graph2text.formats.detect import detect
from graph2text.formats.lines import expand, read_lines
from graph2text.sentence import View


def read_references(
    paths: Sequence[str], format: str | None, encoding: str, view: View = "text"
) -> list[list[str]]:
    """Each path is an alternative for the same items. It may leave an item blank if another does not."""
    files = [formats.read_texts([path], format, encoding, view=view) for path in paths]
    count, longest = max(
        (formats.filled_length(items), path) for items, path in zip(files, paths, strict=True)
    )
    if not count:
        raise UserError("this file holds no references", paths[0])
    fitted = [formats.fit(items, count, path, longest) for items, path in zip(files, paths, strict=True)]
    references = [[text for texts in row for text in texts] for row in zip(*fitted, strict=True)]
    if [] in references:
        number = references.index([]) + 1
        raise UserError(f"item {number} has no reference; fill it in, or remove it on both sides", paths[0])
    return references


def read_groups(path: str, format: str | None, encoding: str) -> dict[str, dict[str, list[int]]]:
    """The items of each category and number of triples, if the references are WebNLG files."""
    files = expand([path])
    if any(not (Path(file).is_file() or find_archive(file)) for file in files):
        return {}
    if {format or detect(read_lines(file, encoding))[0] for file in files} != {"webnlg"}:
        return {}
    metadata = [item.metadata for item in formats.read_items(files, "webnlg", encoding) if item]
    return {
        field: {
            str(value): [i for i, said in enumerate(metadata) if said[field] == value]
            for value in sorted({said[field] for said in metadata})
        }
        for field in ("category", "triples")
    }


def read_hypotheses(
    path: str, count: int, reference_path: str, format: str | None, encoding: str, view: View = "text"
) -> list[str]:
    items = formats.read_texts([path], format, encoding, outputs=True, view=view)
    items = formats.fit(items, count, path, reference_path)
    for number, texts in enumerate(items, 1):
        if len(texts) > 1:
            raise UserError(f"item {number} has {len(texts)} texts, and an output must have one", path)
    return ["".join(texts) for texts in items]
