"""Files to Examples and sentences. The format is told from the content unless the user names it."""

import itertools
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from graph2text.errors import UserError
from graph2text.example import Example, Graph
from graph2text.formats import amr, conllu, jsonl, text
from graph2text.formats.lines import Lines, expand, read_lines
from graph2text.sentence import View

logger = logging.getLogger(__name__)

LAYOUTS = {"conllu": None, "treebank": False, "sr": True}  # whether rows are shuffled; None to detect it
GRAPH_READERS: dict[str, Callable[[Lines, str], Iterator[Example | UserError]]] = {
    "amr": amr.read,
    "jsonl": jsonl.read,
    **{name: partial(conllu.read, shuffled=shuffled) for name, shuffled in LAYOUTS.items()},
}
# These can give a sentence's word forms or lemmas as well as its text.
WORD_READERS: dict[str, Callable[..., Iterator[list[str]]]] = {
    "jsonl": jsonl.read_texts,
    **{name: partial(conllu.read_texts, shuffled=shuffled) for name, shuffled in LAYOUTS.items()},
}
TEXT_READERS = {"amr": amr.read_texts, **WORD_READERS, "text": text.read_plain, "blocks": text.read_blocks}

# What the opening comments or the first line after them look like.
SIGNS = {
    "conllu": re.compile(
        r"\s*#\s*global\.columns|\s*\d+([-.]\d+)?((\t[^\t]*){6}|( +\S+){5} +\d+( +\S+){3}\s*$)"
    ),
    "amr": re.compile(r"\s*#\s*::\w|\s*\(\s*[^\s()/]+\s*/\s*[^\s()]+\s*(:\w|\)?\s*$)"),
    "jsonl": re.compile(r'\s*\[?\s*\{\s*("|$)|\s*\[\s*$'),
    "blocks": text.BLOCK_LINE,
}


def read_items(
    paths: Iterable[str],
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    check: Callable[[Example], None] = lambda example: None,
) -> Iterator[Example | None]:
    """The graphs of files and folders, end to end. With `skip_invalid`, a bad one is reported and is None."""
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        reader = GRAPH_READERS.get(format or found, amr.read)
        item = None
        for item in reader(lines, path):
            try:
                if isinstance(item, UserError):
                    raise item
                check(item)
            except UserError as error:
                reject(error, skip_invalid)
                yield None
            else:
                yield item
        if item is None:
            raise UserError("this file holds no graphs", path)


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
) -> list[list[str]]:
    """Each item's sentences, from text or straight from a corpus. An empty line is an item with none."""
    items: list[list[str]] = []
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        if outputs and found == "amr" and not format:
            logger.warning(
                "%s is a corpus, yet its sentences are scored as a model's; are the files swapped?", path
            )
        name = format or found
        if view == "lemmas" and not outputs and name not in WORD_READERS:
            raise UserError("--lemmas needs a treebank as the reference, and this is mere text", path)
        items += (
            WORD_READERS[name](lines, path, view) if name in WORD_READERS else TEXT_READERS[name](lines, path)
        )
    return items


def read_targets(paths: Iterable[str], encoding: str = "utf-8") -> list[Example]:
    """Like `read_texts`, but each item keeps its graph. Mere text has one with no nodes."""
    items = []
    for path in expand(paths):
        found, lines = _detect(read_lines(path, encoding))
        lines = list(lines)
        if found == "conllu" or (found == "jsonl" and any('"nodes"' in line for _, line in lines)):
            for item in GRAPH_READERS[found](lines, path):
                if isinstance(item, UserError):
                    raise item
                items.append(item)
        else:
            items += [
                Example("", Graph([], []), texts, path=path) for texts in TEXT_READERS[found](lines, path)
            ]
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
    found = (name for name, sign in SIGNS.items() for _, line in head if sign.match(line))
    return next(found, "text"), itertools.chain(head, lines)
