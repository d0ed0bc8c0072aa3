"""Files to Examples and sentences. The format is told from the content unless the user names it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.core.sentence import View
from graph2text.formats import amr, conllu, edges, jsonl, limits, rdf, text, triples, webnlg
from graph2text.formats.detect import detect
from graph2text.formats.lines import Lines, Spooled, expand, read_lines
from graph2text.formats.selection import DEFAULT_SELECTION, Selection

logger = logging.getLogger(__name__)

Reader = Callable[[Lines, str], Iterator[Example | UserError]]


def _references(reader: Reader, lines: Lines, path: str) -> Iterator[list[str]]:
    for item in reader(lines, path):
        if isinstance(item, UserError):
            raise item
        yield item.texts


LAYOUTS = {"conllu": None, "treebank": False, "sr": True}  # whether rows are shuffled; None to detect it
GRAPH_READERS: dict[str, Reader] = {
    "amr": amr.read,
    "jsonl": jsonl.read,
    **{name: partial(conllu.read, shuffled=shuffled) for name, shuffled in LAYOUTS.items()},
    "webnlg": webnlg.read,
    "table": triples.read,
    "rdf": rdf.read,
    "edges": edges.read,
    "text": text.read_chains,
}
# These can give a sentence's word forms or lemmas as well as its text.
WORD_READERS: dict[str, Callable[..., Iterator[list[str]]]] = {
    "jsonl": jsonl.read_texts,
    **{name: partial(conllu.read_texts, shuffled=shuffled) for name, shuffled in LAYOUTS.items()},
}
TEXT_READERS: dict[str, Callable[[Lines, str], Iterator[list[str]]]] = {
    "amr": amr.read_texts,
    **WORD_READERS,
    **{name: partial(_references, GRAPH_READERS[name]) for name in ("webnlg", "table")},
    "text": text.read_plain,
    "blocks": text.read_blocks,
}
GRAPH_FORMATS = tuple(GRAPH_READERS)  # the names that a user may give for a file of graphs
TEXT_FORMATS = tuple(TEXT_READERS)  # and for a file of sentences


def read_items(
    paths: Iterable[str],
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    check: Callable[[Example], None] = lambda example: None,
    default: str = "amr",
    edge_paths: Iterable[str] = (),
    selection: Selection = DEFAULT_SELECTION,
) -> Iterator[Example | None]:
    """The graphs of files and folders, end to end. With `skip_invalid`, a bad one is reported and is None.

    A file that shows no signs is read as `default`. `edge_paths` pair with `paths`, file by file.
    """
    paths, edge_paths = expand(paths), expand(edge_paths)
    if edge_paths and len(edge_paths) != len(paths):
        raise UserError(
            f"there are {len(edge_paths)} files of edges for {len(paths)} of nodes; give one for each"
        )
    for i, path in enumerate(paths):
        found, lines = detect(read_lines(path, encoding))
        name = "edges" if edge_paths else format or {"text": default, "blocks": "conllu"}.get(found, found)
        reader, item = GRAPH_READERS[name], None
        if edge_paths:
            reader = partial(
                edges.read, edge_lines=read_lines(edge_paths[i], encoding), edge_path=edge_paths[i]
            )
        for item in reader(lines, path):
            yield accept(item, name, check, skip_invalid)
        if item is None:
            raise UserError("this file holds no graphs", path)


def accept(
    item: Example | UserError, format: str, check: Callable[[Example], None], skip_invalid: bool
) -> Example | None:
    try:
        if isinstance(item, UserError):
            raise item
        limits.enforce(item)
        check(item := replace(item, format=format))
    except UserError as error:
        reject(error, skip_invalid)
        return None
    return item


def reject(error: UserError, skip_invalid: bool) -> None:
    if not skip_invalid:
        raise error
    logger.warning("%s (skipped)", error)


def read_texts(
    paths: Iterable[str],
    format: str | None = None,
    encoding: str = "utf-8",
    outputs: bool = False,
    view: View = "text",
    selection: Selection = DEFAULT_SELECTION,
) -> list[list[str]]:
    """Each item's sentences, from text or straight from a corpus. An empty line is an item with none."""
    items: list[list[str]] = []
    for path in expand(paths):
        found, lines = detect(read_lines(path, encoding))
        if outputs and found in ("amr", "webnlg") and not format:
            logger.warning(
                "%s is a corpus, yet its sentences are scored as a model's; are the files swapped?", path
            )
        name = format or found
        if view == "lemmas" and not outputs and name not in WORD_READERS:
            raise UserError("--lemmas needs a treebank as the reference, and this is none", path)
        items += WORD_READERS[name](lines, path, view) if name in WORD_READERS else _texts(name, lines, path)
    return items


def _texts(format: str, lines: Lines, path: str) -> Iterator[list[str]]:
    if format not in TEXT_READERS:
        raise UserError(f"this holds graphs ({format}) and no sentences", path)
    return TEXT_READERS[format](lines, path)


def read_targets(
    paths: Iterable[str],
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    selection: Selection = DEFAULT_SELECTION,
) -> Iterator[Example | None]:
    """Like `read_texts`, but a tree is kept, and may be skipped. Mere text has a graph with no nodes."""
    for path in expand(paths):
        found, lines = detect(read_lines(path, encoding))
        name, lines = format or found, Spooled(lines)
        if name in LAYOUTS or (name == "jsonl" and any('"nodes"' in line for _, line in lines)):
            yield from (
                accept(item, name, lambda _: None, skip_invalid) for item in GRAPH_READERS[name](lines, path)
            )
        else:
            yield from (Example("", Graph([], []), texts, path=path) for texts in _texts(name, lines, path))


def fit(items: list[list[str]], count: int, path: str, other: str) -> list[list[str]]:
    """Check that a file has the `count` items of another. Blank lines after the last are no items."""
    if len(items) < count or any(items[count:]):
        found = len(items) if len(items) < count else filled_length(items)
        cause = f"this has {found} items but {other} has {count}; they must match item for item"
        raise UserError(cause, path)
    return items[:count]


def filled_length(items: Sequence[list[str]]) -> int:
    return max((number for number, texts in enumerate(items, 1) if texts), default=0)
