"""Reading outputs and references so that they match item for item."""

import json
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


def read_groups(path: str, count: int, format: str | None, encoding: str) -> dict[str, dict[str, list[int]]]:
    """The items of each category and number of triples, if the references are WebNLG's."""
    files = expand([path])
    if any(not (Path(file).is_file() or find_archive(file)) for file in files):
        return {}
    found = {format or detect(read_lines(file, encoding))[0] for file in files}
    if found not in ({"webnlg"}, {"jsonl"}):
        return {}
    if found == {"jsonl"}:  # converted, perhaps; its graphs need not be valid
        lines = (line for file in files for _, line in read_lines(file, encoding) if line.strip())
        metadata = [json.loads(line).get("metadata") for line in lines]
    else:
        metadata = [item.metadata for item in formats.read_items(files, "webnlg", encoding) if item]
    if len(metadata) != count or not all(
        isinstance(said, dict) and type(said.get("category")) is str and type(said.get("triples")) is int
        for said in metadata
    ):
        return {}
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
