"""Putting what was found for each item, such as its text, beside the rows that the item was read from."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from graph2text.api.decoding import GraphInput
from graph2text.api.reading import is_pipe, silenced
from graph2text.core.errors import UserError
from graph2text.formats.files.lines import expand
from graph2text.formats.objects import is_frame
from graph2text.formats.tables.record import Record
from graph2text.formats.tables.writers import free_names, require_writer, write_table


class Beside(NamedTuple):
    """An item's further cells."""

    id: str
    rows: Sequence[int]  # the numbers of the rows that the item was read from
    cells: Sequence[Any]


def write_beside(
    out: Path, added: Sequence[str], items: Callable[[], Iterable[Beside]], graphs: GraphInput
) -> None:
    """Write the input's rows to the table `out`, with the columns `added`. `items` gives them in order.

    Each row of an item gets its cells, and a row of no item gets none. An input that is no table gets a row
    for each item, with its id.
    """
    files = expand(graphs.paths)
    is_table = (
        graphs.reading.is_table(files[0])
        if files
        else all(isinstance(row, Mapping) for row in graphs.objects)
    )
    has_rows = is_table and any(item.rows for item in islice(items(), 1))

    def rows() -> Iterator[tuple[Record, Sequence[Any]]]:
        if not has_rows:
            return ((Record({"id": item.id}, str(out)), item.cells) for item in items())
        records = graphs.reading.records(files[0]) if files else map(_record, graphs.objects)
        return zip(records, cells_by_row(items(), len(added)), strict=False)

    with silenced():  # the first reading gave the warnings
        write_table(out, rows, added, Path(files[0]) if has_rows and files else None)


def require_one_table(paths: list[str], out: Path) -> None:
    """Refuse now what `write_beside` could not do after all the work."""
    require_writer(out)
    if len(expand(paths)) > 1:
        raise UserError("the rows of several files cannot be put in one table; give one file at a time", out)


def with_columns(table: Any, added: Sequence[str], items: Iterable[Beside]) -> Any:
    """A copy of a DataFrame, or of a list of dicts, with the columns `added`."""
    cells = [own for _, own in zip(range(len(table)), cells_by_row(items, len(added)), strict=False)]
    if is_frame(table):
        names = free_names(added, table.columns)
        return table.assign(**{name: [own[i] for own in cells] for i, name in enumerate(names)})
    names = free_names(added, {key for row in table for key in row})
    return [{**row, **dict(zip(names, own, strict=True))} for row, own in zip(table, cells, strict=True)]


def cells_by_row(items: Iterable[Beside], width: int) -> Iterator[Sequence[Any]]:
    """For the rows 0, 1, 2 and so on without end. The items are in the order of their first rows.

    >>> list(islice(cells_by_row([Beside("a", [0, 3], ["A"]), Beside("b", [2], ["B"])], 1), 5))
    [['A'], [None], ['B'], ['A'], [None]]
    """
    waiting: dict[int, Sequence[Any]] = {}
    empty, number = [None] * width, 0
    for item in items:
        waiting |= dict.fromkeys(item.rows, item.cells)
        while item.rows and number <= min(item.rows):
            yield waiting.pop(number, empty)
            number += 1
    while True:
        yield waiting.pop(number, empty)
        number += 1


@contextmanager
def rereadable(paths: list[str]) -> Iterator[list[str]]:
    """The paths, with a pipe copied to a file, since a table's rows are read a second time."""
    if len(paths) != 1 or not is_pipe(paths[0]):
        yield paths
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "stdin")
        with (
            copy.open("wb") as file,
            sys.stdin.buffer if paths == ["-"] else Path(paths[0]).open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, file)
        yield [str(copy)]


def _record(row: Any) -> Record:
    return Record({str(key): cell for key, cell in row.items()}, "graphs")
