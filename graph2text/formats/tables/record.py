"""A row of a table or an object of a JSON file, and finding its keys."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from graph2text.core.errors import UserError, option, suggest

T = TypeVar("T")

SAMPLE = 10_000  # rows by which a table's columns are judged
SAMPLE_CELLS = 500_000


class Record(NamedTuple):
    fields: Mapping[str, Any]  # its cells, as they were
    path: str
    line: int | None = None
    table: int = 0  # which table of its file it is in
    fault: str | None = None
    header: Sequence[str] = ()  # the header as written, before its keys were tidied
    is_note: bool = False  # it stands below the table, as a source or a total does

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.line)


class GridRow(NamedTuple):
    """A row's cells before any header is known."""

    line: int
    cells: list[Any]
    fault: str | None = None
    is_note: bool = False


def sampled(items: Iterable[T], width: int = 1) -> tuple[list[T], Iterator[T]]:
    """Return the first items, and all of them again. Rows of a great `width` are sampled more sparingly."""
    rest = iter(items)
    sample = list(islice(rest, min(SAMPLE, max(SAMPLE_CELLS // max(width, 1), 100))))
    return sample, chain(sample, rest)


def share(values: Counter[str], fits: Callable[[str], object]) -> float:
    """Return the share of a column's counted cells that fit."""
    return sum(count for value, count in values.items() if fits(value)) / (values.total() or 1)


def find_key(wanted: Iterable[str], keys: Iterable[str]) -> str | None:
    """Return the first wanted key that is there, as it is spelt there."""
    found = {key.casefold(): key for key in keys}
    return next((found[key.casefold()] for key in wanted if key.casefold() in found), None)


def require_key(name: str, wanted: str, keys: Sequence[str], record: Record) -> str:
    """Return the key that an option names."""
    if wanted in keys:
        return wanted
    if found := find_key([wanted], keys):
        return found
    raise record.error(f"{option(name, wanted)} names no key or column here; {suggest(wanted, keys[:50])}")


def listed(keys: Sequence[str]) -> str:
    return ", ".join(f"`{key[:40]}`" for key in keys[:20]) + (" and more" if len(keys) > 20 else "")
