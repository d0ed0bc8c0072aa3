"""Files to Examples and sentences. The format is told from the content unless the user names it."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.formats import amr, jsonl, text
from graph2text.formats.lines import Lines, expand, read_lines

logger = logging.getLogger(__name__)

GRAPH_READERS = {"amr": amr.read, "jsonl": jsonl.read}
TEXT_READERS = {"jsonl": jsonl.read_texts, "text": text.read_plain, "blocks": text.read_blocks}

# What the opening comments or the first line after them look like.
SIGNS = {
    "amr": re.compile(r"\s*#\s*::\w|\s*\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)?\s*$)"),
    "jsonl": re.compile(r'\s*\[?\s*\{\s*("|$)|\s*\[\s*$'),
    "blocks": text.BLOCK_LINE,
}


def read_items(
    paths: Iterable[str], format: str | None = None, encoding: str = "utf-8", skip_invalid: bool = False
) -> Iterator[Example | None]:
    """The graphs of files and folders, end to end. With `skip_invalid`, a bad one is reported and is None."""
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        reader = GRAPH_READERS.get(format or found, amr.read)
        for item in _not_empty(reader(lines, path), path):
            if isinstance(item, UserError):
                reject(item, skip_invalid)
            yield item if isinstance(item, Example) else None


def reject(error: UserError, skip_invalid: bool) -> None:
    if not skip_invalid:
        raise error
    logger.warning("%s (skipped)", error)


def read_texts(paths: Iterable[str], format: str | None = None, encoding: str = "utf-8") -> list[list[str]]:
    """Each item's sentences, from text or straight from a corpus. An empty line is an item with none."""
    items: list[list[str]] = []
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        if reader := TEXT_READERS.get(format or found):
            items += reader(lines, path)
            continue
        for item in _not_empty(GRAPH_READERS[format or found](lines, path), path):
            if isinstance(item, UserError):
                raise item
            if not item.texts:
                raise item.error("this graph has no sentence; add a `# ::snt` line above it")
            items.append(item.texts)
    return items


def fit(items: list[list[str]], count: int, path: str, other: str) -> list[list[str]]:
    """Check that a file has the `count` items of another. Blank lines after the last are no items."""
    if len(items) < count or any(items[count:]):
        found = len(items) if len(items) < count else filled_length(items)
        cause = f"this has {found} items but {other} has {count}; they must match item for item"
        raise UserError(cause, path)
    return items[:count]


def filled_length(items: Sequence[list[str]]) -> int:
    return max((number for number, texts in enumerate(items, 1) if texts), default=0)


def _detect(lines: Iterator[tuple[int, str]]) -> tuple[str, Lines]:
    head = []
    for number, line in lines:
        head.append((number, line))
        if line.strip() and not line.lstrip().startswith("#"):
            break
    found = (name for _, line in head for name, sign in SIGNS.items() if sign.match(line))
    return next(found, "text"), itertools.chain(head, lines)


def _not_empty(items: Iterator[Example | UserError], path: str) -> Iterator[Example | UserError]:
    first = next(items, None)
    if first is None:
        raise UserError("this file holds no graphs", path)
    return itertools.chain([first], items)
