"""A user's function that reads lines, as a format."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.formats.datasets import jsonl, records
from graph2text.formats.files.source import FileItems, Source
from graph2text.formats.registry import FORMATS, Format, opens_with

ReadLines = Callable[[Iterator[str]], Iterable[Example | Graph | UserError]]
R = TypeVar("R", bound=ReadLines)


def register_reader(name: str, *, opening: str | None = None) -> Callable[[R], R]:
    """Decorate a function that reads a format, for `--format`.

    It is given a file's lines, decompressed and decoded. For each item it yields an `Example`, a `Graph`, or
    a `UserError` if the item is bad. A file whose first line matches the pattern `opening` needs no flag.
    """

    def as_format(function: ReadLines) -> Format:
        read = partial(_read, name, function)
        return Format(
            name,
            recognizes=opens_with(opening) if opening else lambda source, may_be_text: False,
            read_graphs=read,
            read_texts=lambda source: records.texts_of_items(read(source)),
            nests=True,  # its items pass through JSON Lines, and so may be for any task
            is_corpus=True,
        )

    return FORMATS.decorator(name, as_format)


def _read(name: str, function: ReadLines, source: Source) -> FileItems:
    """An item's place is the last line that the function had read when it gave the item."""
    number = None

    def lines() -> Iterator[str]:
        nonlocal number
        for number, line in source.lines:  # noqa: B007
            yield line

    try:
        for count, item in enumerate(function(lines()), 1):
            yield _checked(item, str(count), source.path, number)
    except UserError as error:
        raise error if str(error) != error.cause else UserError(error.cause, source.path, number) from None
    except Exception as error:
        cause = f"the reader `{name}` failed here ({type(error).__name__}: {error})"
        raise UserError(cause, source.path, number) from error


def _checked(item: object, count: str, path: str, number: int | None) -> Example | UserError:
    if isinstance(item, UserError):
        return UserError(item.cause, path, item.line or number)
    if not isinstance(item, Example | Graph):
        raise TypeError(f"it gave a {type(item).__name__}, and not an Example or a Graph")
    example = item if isinstance(item, Example) else Example(count, item)
    try:
        return jsonl.example_of(json.loads(jsonl.dumps(example)), count, path, number)
    except UserError as error:
        return error
