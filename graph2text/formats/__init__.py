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
TEXT_READERS = {
    "amr": amr.read_texts,
    "jsonl": jsonl.read_texts,
    "text": text.read_plain,
    "blocks": text.read_blocks,
}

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
        item = None
        for item in reader(lines, path):
            if isinstance(item, UserError):
                reject(item, skip_invalid)
            yield item if isinstance(item, Example) else None
        if item is None:
            raise UserError("this file holds no graphs", path)


def reject(error: UserError, skip_invalid: bool) -> None:
    if not skip_invalid:
        raise error
    logger.warning("%s (skipped)", error)


def read_texts(
    paths: Iterable[str], format: str | None = None, encoding: str = "utf-8", outputs: bool = False
) -> list[list[str]]:
    """Each item's sentences, from text or straight from a corpus. An empty line is an item with none."""
    items: list[list[str]] = []
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        if outputs and found == "amr" and not format:
            logger.warning(
                "%s is a corpus, yet its sentences are scored as a model's; are the files swapped?", path
            )
        items += TEXT_READERS[format or found](lines, path)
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
