"""One sheet of a workbook, in Excel's .xlsx or OpenDocument's .ods, read a row at a time.

A number keeps what its format adds to its meaning: a per cent sign, a currency, a unit or leading zeros.
"""

import datetime
import logging
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import IO, Any

from defusedxml.ElementTree import iterparse

from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.datasets import records
from graph2text.formats.files import archives
from graph2text.formats.files.source import Source
from graph2text.formats.tables import grid, table
from graph2text.formats.tables.record import GridRow, Record, find_key, listed
from graph2text.formats.terms import WrittenFloat
from graph2text.values.dates import read_duration
from graph2text.values.units import CURRENCIES, find_unit

logger = logging.getLogger(__name__)

MAX_COLUMNS, MAX_ROWS = 16_384, 1_048_576  # of a sheet, in Excel and in LibreOffice
MERGE_OR_BARE_FORMULA = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"|</f><v(?: ?/>|></v>)')
OFFICE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)


class ShownNumber(WrittenFloat):
    """A number as its sheet shows it, such as 0.25 as `25%`, with all its digits."""

    number_format = "General"

    def __new__(cls, value: float, spelling: str = "", number_format: str = "General") -> "ShownNumber":
        return super().__new__(cls, value)

    def __init__(self, value: float, spelling: str, number_format: str = "General") -> None:
        self.spelling, self.number_format = spelling, number_format


def recognizes(source: Source, may_be_text: bool) -> bool:
    return bool(archives.ZIP.match(source.start))  # any other zip file is read as a folder


def read(source: Source) -> Iterator[Example | UserError]:
    return table.items_of(read_records(source), source)


def read_texts(source: Source) -> Iterator[list[str]]:
    return records.texts_of_items(read(source))


def read_records(source: Source) -> Iterator[Record]:
    return grid.read_records(_rows(source), source.path, source.selection)


def _rows(source: Source) -> Iterator[GridRow]:
    """Yield the rows. The file's index is at its end, so it is first copied out of any pipe."""
    with tempfile.TemporaryFile() as copy:
        copy.writelines(source.chunks)
        try:
            zipped = archives.open_zip(copy, copy.tell(), source.path)
            if not archives.is_workbook(zipped):
                raise UserError(archives.NESTED, source.path)
            yield from (
                _of_ods(zipped, source) if "content.xml" in zipped.namelist() else _of_xlsx(copy, source)
            )
        except UserError:
            raise
        except Exception as error:  # the libraries' errors share no base class
            cause = (
                f"this workbook is damaged or cut off ({str(error)[:100]}); copy it again, or save it as CSV"
            )
            raise UserError(cause, source.path) from None


def _choose(names: Sequence[str], filled: Sequence[str], source: Source) -> str:
    """Return the sheet that the user names or numbers, or else the first that is visible and has a table."""
    wanted = source.selection.sheet
    if wanted is None:
        if len(filled) > 1:
            cause = f"the sheet `{filled[0]}` is read, and not {listed(filled[1:])}"
            logger.warning("%s: %s; choose with %s", source.path, cause, option("sheet"))
        return [*filled, *names][0]
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if found := find_key([str(wanted)], names) or by_number.get(str(wanted)):
        return found
    raise UserError(f"{option('sheet', wanted)} names no sheet; {suggest(str(wanted), names)}", source.path)


def _of_xlsx(file: IO[bytes], source: Source) -> Iterator[GridRow]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs store wrong dimensions
    filled = [
        sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible" and _has_table(sheet)
    ]
    sheet = book[_choose([sheet.title for sheet in book.worksheets], filled, source)]
    merged, above = _merged_ranges(sheet, source.path), list[Any]()
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells = [_xlsx_value(cell) for cell in row]
        for place in merged.get(line, ()):
            cells += [None] * (place + 1 - len(cells))
            cells[place] = above[place] if place < len(above) else None
        yield GridRow(line, above := cells)


def _has_table(sheet: Any) -> bool:
    rows = sheet.iter_rows(max_row=grid.HEAD * 2, values_only=True)
    return any(sum(cell is not None for cell in row) > 1 for row in rows)


def _merged_ranges(sheet: Any, path: str) -> dict[int, list[int]]:
    """Return, for each line, the columns whose cells are merged with those above."""
    from openpyxl.utils import range_boundaries

    ranges, has_bare_formula, tail = set[bytes](), False, b""
    with sheet._get_source() as xml:
        while chunk := xml.read(2**20):
            found = MERGE_OR_BARE_FORMULA.findall(tail := tail[-100:] + chunk)
            ranges.update(filter(None, found))
            has_bare_formula = has_bare_formula or b"" in found
    if has_bare_formula:
        cause = "formulas with no stored result are read as empty; open and save the workbook to add them"
        logger.warning("%s: %s", path, cause)
    merged: dict[int, list[int]] = {}
    for text in ranges:
        column, top, _, bottom = range_boundaries(text.decode())
        for line in range(top + 1, min(bottom, top + 10_000) + 1):
            merged.setdefault(line, []).append(column - 1)
    return merged


def _xlsx_value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime.date) and (precision := _partial_date(cell.number_format)):
        return f"{value:%Y}" if precision == "year" else f"{value:%B %Y}"
    if type(value) not in (int, float):
        return value
    value = float(f"{value:.15g}") if isinstance(value, float) else value  # a sheet shows 0.1 + 0.2 as 0.3
    notation = _notation(cell.number_format)
    return ShownNumber(value, _shown(value, *notation), cell.number_format) if notation else value


def _partial_date(number_format: str) -> str | None:
    """Return `month` or `year` if a date's format shows no more, as its day is then only padding."""
    letters = set(re.sub(r'\[[^\]]*\]|"[^"]*"', "", number_format).lower())
    return None if "y" not in letters or letters & set("dh") else "month" if "m" in letters else "year"


@lru_cache(maxsize=256)
def _notation(number_format: str) -> tuple[str, int, int] | None:
    """Return an Excel number format's unit, and its fewest digits before and after the point."""
    first = re.sub(r"[_*].", "", number_format.split(";")[0])
    words = [word.strip() for pair in re.findall(r'\[\$([^-\]]+)|"([^"]*)"', first) for word in pair if word]
    bare = re.sub(r'\[[^\]]*\]|"[^"]*"', "", first)
    words += [re.sub(r"[\\ ()0#?.,+-]|E\+0+|General", "", bare)]
    units = [found.id for word in words if (found := find_unit(word))]
    unit = "per cent" if "%" in bare.replace("\\%", "") else units[0] if units else ""
    if re.search(r"[0#],+(?![0#,])", bare):  # it shows thousands or millions, so only a currency still holds
        return (unit, 1, 0) if unit in CURRENCIES else None
    zeros, decimals = re.fullmatch("0{2,}", bare), re.search(r"\.(0+)", bare)
    digits = len(zeros[0]) if zeros else 1, len(decimals[1]) if decimals else 0
    return (unit, *digits) if unit or digits != (1, 0) else None


def _shown(value: float, unit: str, whole_digits: int = 1, decimals: int = 0) -> str:
    number = (Decimal(str(value)) * (100 if unit == "per cent" else 1)).normalize()
    decimals = max(decimals, -int(number.as_tuple().exponent))
    digits = f"{number:.{decimals}f}".zfill(whole_digits)
    if unit in ("$", "¥"):
        return f"-{unit}{digits[1:]}" if number < 0 else f"{unit}{digits}"
    return f"{digits}%" if unit in ("per cent", "%") else f"{digits} {unit}".strip()


def _of_ods(zipped: zipfile.ZipFile, source: Source) -> Iterator[GridRow]:
    """Yield a sheet's rows. The sheets' names are not listed anywhere, so a first pass finds them."""
    is_filled: dict[str, bool] = {}
    for name, _, row in _ods_rows(zipped):
        is_filled[name] = (
            is_filled.get(name) or sum(c.tag == TABLE + "table-cell" and len(c) > 0 for c in row) > 1
        )
    chosen = _choose(list(is_filled), [name for name in is_filled if is_filled[name]], source)
    above: list[Any] = []
    spans: dict[int, int] = {}  # for a column, the last line of a cell that is merged downwards
    for name, lines, row in _ods_rows(zipped):
        if name == chosen:
            cells = _ods_cells(row, lines[0], spans, above)
            yield from (GridRow(line, cells) for line in lines if cells)
            above = cells


def _ods_rows(zipped: zipfile.ZipFile) -> Iterator[tuple[str, range, Any]]:
    """Yield each row's sheet, the lines that it stands for, and its element."""
    name, line, parents = "", 1, []
    with zipped.open("content.xml") as xml:
        for event, element in iterparse(xml, ("start", "end")):
            if event == "start":
                parents.append(element)
                if element.tag == TABLE + "table":
                    name, line = element.get(TABLE + "name", ""), 1
                continue
            parents.pop()
            if element.tag == TABLE + "table-row":
                repeats = max(int(element.get(TABLE + "number-rows-repeated", 1)), 1)
                if line <= MAX_ROWS:
                    yield name, range(line, min(line + repeats, MAX_ROWS + 1)), element
                line += repeats
                parents[-1].remove(element)


def _ods_cells(row: Any, line: int, spans: dict[int, int], above: list[Any]) -> list[Any]:
    cells: list[Any] = []
    for cell in row:
        if rows_spanned := cell.get(TABLE + "number-rows-spanned"):
            spans[len(cells)] = line + int(rows_spanned) - 1
        repeats = min(int(cell.get(TABLE + "number-columns-repeated", 1)), MAX_COLUMNS - len(cells))
        cells += [_ods_value(cell)] * repeats
    for place, last in spans.items():
        if line <= last and place < min(len(above), len(cells)) and cells[place] is None:
            cells[place] = above[place]
    while cells and cells[-1] is None:
        cells.pop()
    return cells


def _ods_value(cell: Any) -> Any:
    kind = cell.get(OFFICE + "value-type")
    shown = "\n".join(_ods_text(paragraph) for paragraph in cell.findall(TEXT + "p"))
    if kind in ("float", "percentage", "currency"):
        value = float(f"{float(cell.get(OFFICE + 'value')):.15g}")
        currency = "$" if "$" in shown else cell.get(OFFICE + "currency", "")
        unit = {"percentage": "per cent", "currency": currency}.get(kind, "")
        decimals = re.search(r"[.,]([0-9]{1,2})(?![0-9])", shown)
        digits = len(shown) if shown.isdigit() else 1, len(decimals[1]) if decimals else 0
        return ShownNumber(
            value, _shown(value, unit, *digits), "0.##%" if kind == "percentage" else "General"
        )
    # A date shown without its day stays text.
    if kind == "date" and not 0 < len(re.findall(r"\d+|[^\W\d]+", shown)) < 3:
        return datetime.datetime.fromisoformat(cell.get(OFFICE + "date-value")[:19])
    if kind == "boolean":
        return cell.get(OFFICE + "boolean-value") == "true"
    if kind == "time" and not shown and read_duration(cell.get(OFFICE + "time-value")):
        return cell.get(OFFICE + "time-value")
    return shown or cell.get(OFFICE + "string-value")


def _ods_text(element: Any) -> str:
    """Return an element's text. Further spaces, tabs and line breaks are elements of their own."""
    is_space = element.tag in (TEXT + "s", TEXT + "tab", TEXT + "line-break")
    return " " * is_space + (element.text or "") + "".join(_ods_text(e) + (e.tail or "") for e in element)
