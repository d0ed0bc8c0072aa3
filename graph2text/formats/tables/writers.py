"""Writing a table's rows as they were, with further cells beside them: CSV, TSV, Excel or Parquet."""

import csv
import datetime
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

from graph2text.core import storage
from graph2text.core.errors import UserError, missing_extra
from graph2text.formats.tables.record import Record
from graph2text.formats.tables.sheets import MAX_COLUMNS, MAX_ROWS, ShownNumber
from graph2text.formats.terms import is_absent, spell

# Gives each record with its further cells, anew at each call.
Rows = Callable[[], Iterable[tuple[Record, Sequence[Any]]]]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
# What a spreadsheet would run. After a sign or `@` it must call something, so `-5` and `@ada` are not.
FORMULA = re.compile(r"\s*(?:=|[-+@].*(?:\w\(|[|!]))", re.DOTALL)
# A spreadsheet shows these just as they are written: it keeps 15 digits, and no zeros at either end.
EXACT_NUMBER = re.compile(r"(?=.{1,15}$)(?:0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9])")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
MAX_CHARACTERS = 32_767  # of a cell, in Excel
ROW_GROUP = 10_000


def is_table(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def require_writer(path: Path) -> None:
    if path.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise missing_extra("writing Parquet", "parquet", str(path))


def write_table(path: Path, rows: Rows, added: Sequence[str], source: Path | None = None) -> None:
    """The file appears only when it is whole. Parquet keeps the types of a `source` that is Parquet too."""
    suffix = path.suffix.lower()
    with storage.replacing(path) as new:
        if suffix == ".parquet":
            _write_parquet(new, rows, added, source)
        elif suffix == ".xlsx":
            _write_xlsx(new, _grid(rows, added), path)
        else:
            _write_delimited(new, _grid(rows, added), "," if suffix == ".csv" else "\t")


def free_names(added: Sequence[str], taken: Iterable[object]) -> list[str]:
    """
    >>> free_names(["text", "score"], ["name", "Text"])
    ['text_2', 'score']
    """
    used = {str(name).strip().lower() for name in taken}
    numbered = ([name, *(f"{name}_{n}" for n in range(2, len(used) + 3))] for name in added)
    return [next(name for name in names if name.lower() not in used) for names in numbered]


def _grid(rows: Rows, added: Sequence[str]) -> Iterator[list[Any]]:
    """The header and the rows. Objects, which have no header, are first searched for all their keys."""
    header: Sequence[str] | None = None
    for record, cells in rows():
        if record.header and record.header != header:
            header = record.header
            yield [*header, *free_names(added, header)]
        elif header is None:
            header = _keys(rows)
            yield [*header, *free_names(added, header)]
        own = record.fields.values() if record.header else map(record.fields.get, header)
        yield [*own, *cells]


def _keys(rows: Rows) -> list[str]:
    return list(dict.fromkeys(key for record, _ in rows() for key in record.fields))


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Mapping | list | tuple):
        return json.dumps(cell, ensure_ascii=False, default=_as_text)
    return "" if is_absent(cell) else spell(cell) or str(cell)


def _write_delimited(path: Path, grid: Iterable[list[Any]], separator: str) -> None:
    """An apostrophe before a formula makes a spreadsheet show it as text."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        for row in grid:
            texts = [cell if type(cell) is str else _as_text(cell) for cell in row]
            writer.writerow([f"'{text}" if FORMULA.match(text) else text for text in texts])


def _write_xlsx(path: Path, grid: Iterable[list[Any]], name: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell_of(value: Any) -> Any:
        native = _as_native(value)
        if isinstance(native, str) and len(native) > MAX_CHARACTERS:
            raise UserError(f"row {number} has a cell too long for Excel; write .csv or .parquet", name)
        cell = WriteOnlyCell(sheet, native)
        if isinstance(native, str):
            cell.data_type = "s"  # openpyxl takes `=A1` for a formula, and `#N/A` for an error
        elif isinstance(value, ShownNumber):
            cell.number_format = value.number_format
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    try:
        for number, row in enumerate(grid, 1):
            if number > MAX_ROWS or len(row) > MAX_COLUMNS:
                raise UserError("the table is too large for Excel; write .csv or .parquet", name)
            sheet.append([cell_of(value) for value in row])
    finally:
        book.save(path)  # which also removes the sheet's temporary file


def _as_native(cell: Any) -> Any:
    """A number, a date or a flag, if a spreadsheet can hold it unchanged; or else text."""
    if isinstance(cell, bool | datetime.timedelta):
        return cell
    if isinstance(cell, datetime.date | datetime.time) and not is_absent(cell):
        is_held = not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1900) >= 1900
        return cell if is_held else cell.isoformat()
    text = _as_text(cell)
    if isinstance(cell, float | Decimal) and text and math.isfinite(cell):
        return float(cell)
    if EXACT_NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    storable = text.encode(errors="backslashreplace").decode()
    return NOT_IN_XML.sub(lambda character: f"_x{ord(character[0]):04X}_", storable) or None


def _write_parquet(path: Path, rows: Rows, added: Sequence[str], source: Path | None) -> None:
    """The rows are read twice more, for their columns' names and types. Mixed cells are written as text."""
    import pyarrow
    import pyarrow.parquet

    keys = _keys(rows)
    names = [*keys, *free_names(added, keys)]

    def batches() -> Iterator[dict[str, tuple[Any, ...]]]:
        table = (chain(map(record.fields.get, keys), cells) for record, cells in rows())
        while batch := list(islice(table, ROW_GROUP)):
            yield dict(zip(names, zip(*batch, strict=True), strict=True))

    is_parquet = source is not None and source.suffix.lower() == ".parquet" and source.is_file()
    known = {field.name: field.type for field in pyarrow.parquet.read_schema(source)} if is_parquet else {}
    types: dict[str, Any] = {name: pyarrow.null() for name in names if name not in known}
    for columns in batches():
        types = {name: type and _wider(type, columns[name]) for name, type in types.items()}
    types |= known
    schema = pyarrow.schema([(name, types[name] or pyarrow.string()) for name in names])
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for columns in batches():
            mixed = {name: [_as_text(c) or None for c in columns[name]] for name in names if not types[name]}
            writer.write_table(pyarrow.table(columns | mixed, schema))


def _wider(type: Any, cells: Sequence[Any]) -> Any:
    """The Arrow type that also holds these cells, or None if there is none."""
    import pyarrow

    try:
        schemas = [pyarrow.schema([("cell", own)]) for own in (type, pyarrow.array(cells).type)]
        wider = pyarrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return None
    return None if "struct<>" in str(wider) else wider  # Parquet cannot store an object with no keys
