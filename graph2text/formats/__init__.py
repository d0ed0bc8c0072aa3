"""Files to Examples and sentences. The format is told from the content unless the user names it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph
from graph2text.core.sentence import View
from graph2text.formats.amr import edges
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Spooled, expand, read_lines
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.files.source import Source
from graph2text.formats.registry import FORMATS, Format, format_of_graphs, format_of_texts
from graph2text.formats.registry import GRAPH_FORMATS as GRAPH_FORMATS
from graph2text.formats.registry import TEXT_FORMATS as TEXT_FORMATS
from graph2text.formats.tables.record import Record

logger = logging.getLogger(__name__)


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
    """Yield the graphs of files and folders, end to end.

    With `skip_invalid`, a bad one is reported and is None. A file that shows no signs is read as `default`.
    `edge_paths` pair with `paths`, file by file.
    """
    paths, edge_paths = expand(paths), expand(edge_paths)
    if edge_paths and len(edge_paths) != len(paths):
        raise UserError(
            f"there are {len(edge_paths)} files of edges for {len(paths)} of nodes; give one for each"
        )
    for i, path in enumerate(paths):
        source = Source.of_file(path, encoding, selection)
        if edge_paths:
            items = edges.read(source.lines, path, read_lines(edge_paths[i], encoding), edge_paths[i])
        else:
            found = format_of_graphs(source, format, default)
            _warn_of_unused(found, source)
            items = found.examples(source)
        item = None
        for item in items:
            yield validated(item, check, skip_invalid)
        if item is None:
            raise UserError("this file holds no graphs", path)


def read_records(
    path: str, format: str | None = None, encoding: str = "utf-8", selection: Selection = DEFAULT_SELECTION
) -> Iterator[Record]:
    """Yield a table's rows as they are, in the order in which `Example.rows` numbers them."""
    source = Source.of_file(path, encoding, selection)
    found = format_of_graphs(source, format, "table")
    if found.read_records is None:
        raise UserError(f"this is no table ({found.name}), so it has no rows", path)
    return found.read_records(source)


def _warn_of_unused(format: Format, source: Source) -> None:
    """`text_key` may be meant for a file of targets."""
    for name, value in vars(source.selection).items():
        if value is not None and name not in (*format.options, "text_key"):
            logger.warning("%s: %s has no effect on this format (%s)", source.path, option(name), format.name)


def validated(
    item: Example | UserError,
    validate: Callable[[Example], None] = lambda example: None,
    skip_invalid: bool = False,
) -> Example | None:
    try:
        if isinstance(item, UserError):
            raise item
        limits.enforce(item)
        validate(item)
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
    """Return each item's sentences, from text or straight from a corpus.

    An empty line is an item with none.
    """
    items: list[list[str]] = []
    for path in expand(paths):
        source = Source.of_file(path, encoding, selection)
        items += texts_of(source, format_of_texts(source, format, outputs), view, outputs, format is None)
    return items


def texts_of(
    source: Source, format: Format, view: View, outputs: bool, detected: bool
) -> Iterator[list[str]]:
    if outputs and detected and format.is_corpus:
        cause = "is a corpus, yet its sentences are scored as a model's; are the files swapped?"
        logger.warning("%s %s", source.path, cause)
    if view == "lemmas" and not outputs and not format.read_words:
        cause = f"{option('lemmas', True)} needs a treebank as the reference, and this is none"
        raise UserError(cause, source.path)
    for texts in format.texts(source, view):
        limits.require_characters(texts, source.path)
        yield texts


def read_targets(
    paths: Iterable[str],
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    selection: Selection = DEFAULT_SELECTION,
) -> Iterator[Example | None]:
    """Like `read_texts`, but a tree is kept, and may be skipped. Mere text has a graph with no nodes."""
    for path in expand(paths):
        source = Source.of_file(path, encoding, selection)
        found = format_of_texts(source, format)
        has_trees = found.read_words is not None
        if found is FORMATS["jsonl"]:  # its lines may have only texts
            lines = Spooled(source.lines)
            has_trees, source = any('"nodes"' in line for _, line in lines), Source(lines, path, selection)
        if has_trees:
            yield from (validated(item, skip_invalid=skip_invalid) for item in found.examples(source))
        else:
            bare = Example("", Graph([], []), path=path, format=found.name)
            yield from (replace(bare, texts=texts) for texts in texts_of(source, found, "text", False, False))


def fit(items: list[list[str]], count: int, path: str, other: str) -> list[list[str]]:
    """Check that a file has the `count` items of another. Blank lines after the last are no items."""
    if len(items) < count or any(items[count:]):
        found = len(items) if len(items) < count else filled_length(items)
        cause = f"this has {found} items but {other} has {count}; they must match item for item"
        raise UserError(cause, path)
    return items[:count]


def filled_length(items: Sequence[list[str]]) -> int:
    return max((number for number, texts in enumerate(items, 1) if texts), default=0)
