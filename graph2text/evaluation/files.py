"""Reading outputs, references and graphs so that they match item for item."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from graph2text import formats
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.core.sentence import View, spelt
from graph2text.evaluation.groups import Groups, by_metadata
from graph2text.formats import DEFAULT_SELECTION, Selection
from graph2text.formats.files.archives import find_archive
from graph2text.formats.files.lines import expand, read_lines
from graph2text.formats.files.source import Source
from graph2text.formats.files.text import read_groups as read_groups_of_lines
from graph2text.formats.registry import FORMATS, format_of_texts
from graph2text.tasks import TASKS

logger = logging.getLogger(__name__)


def read_references(
    paths: Sequence[str],
    format: str | None,
    encoding: str,
    view: View = "text",
    selection: Selection = DEFAULT_SELECTION,
) -> list[list[str]]:
    """Each path is an alternative for the same items. It may leave an item blank if another does not."""
    if len(paths) == 1 and expand(paths) == list(paths) and format is None:
        files = [_read_only_file(Source.of_file(paths[0], encoding, selection), view)]
    else:
        files = [
            formats.read_texts([path], format, encoding, view=view, selection=selection) for path in paths
        ]
    count, longest = max(
        (formats.filled_length(items), path) for items, path in zip(files, paths, strict=True)
    )
    if not count:
        raise UserError("this file holds no references", paths[0])
    fitted = [formats.fit(items, count, path, longest) for items, path in zip(files, paths, strict=True)]
    references = [[text for texts in row for text in texts] for row in zip(*fitted, strict=True)]
    if [] in references:
        number = references.index([]) + 1
        cause = f"item {number} has no reference; fill it in, or remove it on both sides"
        raise UserError(cause + _folder_hint(paths[0]), paths[0])
    return references


def _read_only_file(source: Source, view: View) -> list[list[str]]:
    """With no other file to fill them, blank lines can only part groups of references, as in E2E."""
    format = format_of_texts(source, None)
    items = list(formats.texts_of(source, format, view, outputs=False, detected=True))
    lines = items[: formats.filled_length(items)]
    if format is not FORMATS["text"] or all(lines):
        return items
    groups = list(read_groups_of_lines(enumerate(map("".join, lines), 1)))
    if len(groups) == 1:
        return items
    cause = f"blank lines part this into {len(groups)} groups, and each is read as one item's references"
    logger.warning(
        "%s: %s; if line %d lacks a reference instead, fill it in", source.path, cause, lines.index([]) + 1
    )
    return groups


def _folder_hint(path: str) -> str:
    if not Path(path).is_dir() or len(expand([path])) < 2:
        return ""
    cause = "A folder's files are read end to end"
    return f". {cause}; if they are alternative references, give one {option('references')} for each"


def read_graphs(
    path: str, task: str | None, encoding: str, skip_invalid: bool, selection: Selection = DEFAULT_SELECTION
) -> list[Example | None]:
    validate = TASKS[task].validate_input if task else lambda example: None
    default = TASKS[task or "amr"].default_format
    items = list(
        formats.read_items([path], None, encoding, skip_invalid, validate, default, selection=selection)
    )
    if not any(items):
        raise UserError("no usable graph is left", path)
    return items


def own_references(graphs: Sequence[Example | None], task: str | None, view: View) -> list[list[str]]:
    """The sentences that came with the graphs, if any did. A translation's graphs have only their source."""
    examples = [example for example in graphs if example]
    translated = task and not TASKS[task].holds_reference(examples[0])
    if translated or not any(example.texts for example in examples):
        return []
    if len(examples) < len(graphs):
        raise UserError(
            f"a skipped graph gives no reference; give them with {option('references')}", examples[0].path
        )
    for example in examples:
        if not example.texts:
            raise example.error(
                f"this graph has no sentence, though others have; add it, or use {option('references')}"
            )
        if view == "lemmas" and not spelt(example.graph, view):
            raise example.error(
                f"{option('lemmas', True)} needs a treebank as the reference, and this is none"
            )
    return [(view != "text" and spelt(example.graph, view)) or example.texts for example in examples]


def read_groups(
    path: str, count: int, format: str | None, encoding: str, selection: Selection = DEFAULT_SELECTION
) -> Groups:
    """The items of each category and number of triples, if the references are WebNLG's."""
    files = expand([path])
    if any(not (Path(file).is_file() or find_archive(file)) for file in files):
        return {}
    found = {format_of_texts(Source.of_file(file, encoding, selection), format).name for file in files}
    if found == {"jsonl"}:  # it may be a converted corpus, whose graphs need not be valid
        lines = (line for file in files for _, line in read_lines(file, encoding) if line.strip())
        metadata = [json.loads(line).get("metadata") for line in lines]
    elif found == {"webnlg"}:
        metadata = [item.metadata for item in formats.read_items(files, "webnlg", encoding) if item]
    else:
        return {}
    return by_metadata(metadata) if len(metadata) == count else {}


def read_hypotheses(
    path: str,
    count: int,
    reference_path: str,
    format: str | None,
    encoding: str,
    view: View = "text",
    selection: Selection = DEFAULT_SELECTION,
) -> list[str]:
    items = formats.read_texts([path], format, encoding, outputs=True, view=view, selection=selection)
    try:
        items = formats.fit(items, count, path, reference_path)
    except UserError as error:
        raise UserError(error.cause + _folder_hint(reference_path), path) from None
    for number, texts in enumerate(items, 1):
        if len(texts) > 1:
            raise UserError(f"item {number} has {len(texts)} texts, and an output must have one", path)
    return ["".join(texts) for texts in items]
