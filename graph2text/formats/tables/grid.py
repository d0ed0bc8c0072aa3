"""Rows of cells as records: finding the header, and passing over a title, rules and notes."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from graph2text.formats.datasets import records
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.tables import layouts
from graph2text.formats.tables.inference import ANY_MARK
from graph2text.formats.tables.layouts import PARTS
from graph2text.formats.tables.record import Record, find_key, require_key
from graph2text.formats.terms import spell
from graph2text.values.dates import IN_FIGURES, read_date
from graph2text.values.numbers import read_amount
from graph2text.values.reading import read_year

logger = logging.getLogger(__name__)

HEAD = 30  # rows in which the header is looked for
NEO4J = {"_id", "_labels", "_start", "_end", "_type"}
# Words that head a column, and are hardly the subject or the object of a first triple.
HEADINGS = {name for naming in layouts.NAMINGS for names in naming for name in names if len(name) > 1} | set(
    """id name title label node node1 entity1 weight text product price cost colour color city town country
    date year age category description company firm brand status size quantity code author email phone address
    notes population occupation department location region rating score""".split()
)
TOTAL = re.compile(r"(?i) *((grand )?totals?|sum|average):? *")
NOTE = re.compile(r"(?i)[*#©†]|(sources?|notes?|generated|exported|printed|updated|copyright|end of|total)\b")


class GridRow(NamedTuple):
    line: int
    cells: list[Any]
    fault: str | None = None
    is_note: bool = False


def names_of(cells: Iterable[Any]) -> list[str]:
    """Return a header's cells as distinct keys.

    SPARQL's TSV puts `?` before each. A second `text` becomes `text 2`, and a blank `column 3`.
    """
    names, counts = [], Counter[str]()
    for place, cell in enumerate(cells, 1):
        name = spell(cell).strip("\"'").removeprefix("?") or f"column {place}"
        counts[name.lower()] += 1
        while counts[name.lower()] > 1:
            name = f"{name} {counts[name.lower()]}"
            counts[name.lower()] += 1
        names.append(name)
    return names


def is_known(names: Sequence[str], selection: Selection = DEFAULT_SELECTION) -> bool:
    """Return whether these names show by themselves that their row is a header."""
    if find_key(selection.keys, names) or set(names) >= NEO4J:
        return True
    is_data_set = find_key(records.GRAPH_KEYS, names) and find_key(records.TEXT_KEYS, names)
    is_usual = (
        is_data_set or find_key(["mr"], names if len(names) == 1 else []) or layouts.triple_columns(names)
    )
    return bool(is_usual) and sum(len(name.split()) >= 4 for name in names) <= len(names) // 4


def is_sentence(cell: str) -> bool:
    cell = cell.strip(' "')
    return cell.endswith("。") or (
        cell.count(" ") >= 2 and bool(re.search(r"[!?]$|(?<![A-Z])(?<!Inc|Ltd)\.$", cell))
    )


def read_records(
    grid: Iterable[GridRow], path: str, selection: Selection, names: Sequence[str] | None = None
) -> Iterator[Record]:
    """`names` are those of a table with no header. A further header starts a table with ids of its own."""
    filled: Iterator[GridRow] = (row for row in grid if _is_filled(row.cells))
    head = list(islice(filled, HEAD))
    if not head:
        return
    if margin := min(next(i for i, cell in enumerate(row.cells) if _is_filled([cell])) for row in head):
        head, filled = list(_without_margin(head, margin)), _without_margin(filled, margin)
    start, header = (
        (0, list(names)) if names else _find_header(head, Record({}, path, head[0].line), selection)
    )
    if not names and start:
        start, header = _with_groups(head, start)
    header = _texts(header) + [""] * _unheaded(header, head[start:])
    names, table, width = names_of(header), 0, len(header)
    of_triples = bool(layouts.triple_columns(names)) and not selection.subject
    for line, cells, fault, is_note in _with_notes_marked(chain(head[start:], filled), path):
        if (of_triples or cells[0] == header[0]) and _is_further_header(cells, header, of_triples):
            header = _texts(cells)
            names, table, width = names_of(header), line, len(header)
            continue
        if len(cells) > width and _is_filled(cells[width:]):
            fault = (
                f"this row has {len(cells)} cells for {width} columns; quote a cell with the separator in it"
            )
        padded = cells if len(cells) >= width else cells + [""] * (width - len(cells))
        yield Record(dict(zip(names, padded, strict=False)), path, line, table, fault, header, is_note)


def _is_filled(cells: list[Any]) -> bool:
    """Return whether a row is neither empty nor a rule of dashes."""
    return any(cell.strip(" \t\xa0-:=") if isinstance(cell, str) else cell is not None for cell in cells)


def _without_margin(grid: Iterable[GridRow], margin: int) -> Iterator[GridRow]:
    """Drop the empty columns left of the table. A late row that has cells there is a fault."""
    for row in grid:
        if _is_filled(row.cells[:margin]):
            yield row._replace(fault="this row has a cell to the left of the table; move it or remove it")
        else:
            yield row._replace(cells=row.cells[margin:])


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else spell(cell) for cell in cells]


def _trimmed(cells: Sequence[Any]) -> list[str]:
    texts = [spell(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _unheaded(header: Sequence[Any], below: Sequence[GridRow]) -> int:
    """Return how many columns a spreadsheet has past its header's last cell."""
    is_sheet = any(not isinstance(cell, str) for row in below for cell in row.cells)
    return max([len(_trimmed(row.cells)) - len(header) for row in below if is_sheet] + [0])


def _is_further_header(cells: list[Any], header: list[str], of_triples: bool) -> bool:
    if not of_triples:
        return _trimmed(cells) == _trimmed(header)
    lower = {cell.strip().lower() for cell in cells if isinstance(cell, str)}
    return cells == header or (bool(lower & {"object", "tail"}) and is_known(names_of(cells)))


def _with_notes_marked(grid: Iterable[GridRow], path: str) -> Iterator[GridRow]:
    """Mark the notes at the end. A row that may be one waits until no other row follows."""
    waiting: list[GridRow] = []
    above = None
    for row in grid:
        if above and len(waiting) < HEAD and _may_be_note(row, above, bool(waiting)):
            waiting.append(row)
            continue
        yield from waiting
        yield row
        waiting, above = [], row
    if waiting:
        cause = f"`{spell(waiting[0].cells[0])[:60]}` is read as a note or a total, and gets no text"
        logger.warning("%s:%s: %s", path, waiting[0].line, cause)
    yield from (row._replace(is_note=True) for row in waiting)


def _may_be_note(row: GridRow, above: GridRow, follows_note: bool) -> bool:
    """Return whether this is a row of totals, or a lone cell that reads as a note or stands apart."""
    first, others = row.cells[0], row.cells[1:]
    if not isinstance(first, str) or not first:
        return False
    if TOTAL.fullmatch(first):
        return all(_shape(text) != "words" for cell in others if (text := spell(cell).strip("-")))
    if (others and others[-1]) or _is_filled(others) or not _is_filled(above.cells[1:]):
        return False
    lines = 1 + sum(cell.count("\n") for cell in above.cells if isinstance(cell, str))
    return bool(follows_note or row.line > above.line + lines or NOTE.match(first) or is_sentence(first))


def _find_header(head: list[GridRow], first: Record, selection: Selection) -> tuple[int, list[Any]]:
    """Return the place of the first row of data, and the header's cells."""
    table = [_trimmed(row.cells) for row in head]
    extents = Counter(len(cells) for cells in table if len(cells) > 1)
    width = max(extents, key=lambda extent: (extents[extent], extent), default=1)
    titles = [_is_title(cells, width, head[i : i + 2]) for i, cells in enumerate(table)]
    for place, cells in enumerate(table):
        if is_known(names_of(cells), selection) and not (titles[place] and sum(map(bool, cells)) < 2):
            return place + 1, head[place].cells
    place = titles.index(False) if False in titles else 0
    header, below, first = table[place], table[place + 1 :], first._replace(line=head[place].line)
    if selection.graph_key:
        require_key("graph_key", selection.graph_key, names_of(header), first)
    if len(header) == 3 and not selection.keys and _are_triples(header, below):
        cause = f"there is no header, so each row is read as a triple, from ({', '.join(header)}) on"
        logger.warning("%s", first.error(cause))
        return place, list(PARTS)
    if _is_data(header, below):
        raise first.error(
            f"this table has {len(header)} columns and no header, so it is unclear what they are; "
            "add a first line that names them. For triples, use "
            "`id`, `subject`, `predicate`, `object` and `text`"
        )
    return place + 1, head[place].cells


def _with_groups(head: list[GridRow], start: int) -> tuple[int, list[Any]]:
    """Join a header of two rows, whose upper one names groups of columns.

    name  2019      2020
          Q1   Q2   Q1   Q2
    """
    table = [_trimmed(row.cells) for row in head]
    header = table[start - 1]
    if start + 1 < len(table) and _are_subheadings(header, table[start], table[start + 1]):
        start += 1
    elif (
        start == 1
        or head[start - 2].line + 1 < head[start - 1].line
        or not _needs_groups(*table[start - 2 : start])
    ):
        return start, head[start - 1].cells
    group, names = "", []
    for upper, lower in zip_longest(table[start - 2], table[start - 1], fillvalue=""):
        group = upper or group
        names.append(upper if not lower or upper == lower else f"{group} {lower}".strip())
        group = group if lower and upper != lower else ""
    return start, names


def _needs_groups(upper: list[str], header: list[str]) -> bool:
    """Return whether the header has a name twice, or leaves one to the row above it."""
    names = [name for name in header if name]
    has_gap = any(above and not name for above, name in zip(upper, header, strict=False))
    return any(upper[1:]) and (has_gap or len(set(names)) < len(names))


def _are_subheadings(upper: list[str], lower: list[str], data: list[str]) -> bool:
    """Return whether words stand between the header and amounts, also where the header has a gap."""
    over_amounts = [i for i, cell in enumerate(data[: len(lower)]) if cell and _shape(cell) == "amount"]
    words = [lower[i] for i in over_amounts if lower[i] not in ANY_MARK and _shape(lower[i]) != "amount"]
    fills_gap = any(i >= len(upper) or not upper[i] for i in over_amounts[1:])
    return (
        fills_gap
        and all(words)
        and len(words) == len(over_amounts)
        and (not lower[0] or lower[0] == upper[0])
    )


def _is_title(cells: list[str], width: int, rows_here: list[GridRow]) -> bool:
    """Return whether a row above the header has too few cells to be that header."""
    filled = [cell for cell in cells if cell]
    if width == 1 or (
        len(cells) >= width and 2 * len(filled) >= len(cells) and not cells[0].startswith("# ")
    ):
        return False
    stands_apart = len(rows_here) > 1 and rows_here[1].line > rows_here[0].line + 1
    is_remark = any(re.search(r"[0-9]{4}|:$|^#", cell) for cell in filled)
    return len(filled) < 2 or 2 * len(filled) <= width or stands_apart or is_remark


def _shape(cell: str) -> str:
    if read_year(cell):
        return "year"
    if read_date(cell) or IN_FIGURES.fullmatch(cell):
        return "date"
    return "amount" if read_amount(cell) or read_amount(cell, True) else "words"


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Return whether the first row is like those below it.

    Years, dates and 1, 2, 3 may head columns of amounts.
    """
    if any(is_sentence(cell) and not cell.endswith("?") for cell in row) and not _has_heading(row):
        return True
    if len(row) > 3 and all(cell and cell.replace("_", " ") in row[3] for cell in row[:3:2]):  # its text
        return True
    amounts = [cell for cell in row if _shape(cell) == "amount"]
    if amounts and not _has_heading(row):
        return len(amounts) < 2 or amounts != [str(n) for n in range(1, len(amounts) + 1)]
    for place, cell in enumerate(row):
        column = [cells[place] for cells in below if len(cells) > place and cells[place]]
        is_like = _shape(cell) in ("year", "date") and all(_shape(other) == _shape(cell) for other in column)
        if column and (is_like or 2 * column.count(cell) > len(below) > 1) and not _has_heading(row):
            return True
    return False


def _has_heading(row: list[str]) -> bool:
    return any(cell.lower() in HEADINGS for cell in row)


def _are_triples(row: list[str], below: list[list[str]]) -> bool:
    """Return whether the first of some rows of three cells is a triple, and not their header."""
    below = [cells for cells in below if len(cells) == 3 and cells != row]
    middles = [cells[1] for cells in below]
    if _has_heading(row[::2]) or not all(row) or any(_shape(cell) != "words" for cell in [row[1], *middles]):
        return False
    recurs = any(row[1] == cells[1] or row[0] in cells[::2] or row[2] == cells[0] for cells in below)
    if recurs or not below or _shape(row[2]) != "words" or row[0][0].isupper() != row[1][0].isupper():
        return True
    if row[0].islower() and all(cells[0][:1].isupper() for cells in below):
        return False
    return all(
        re.search(r"[a-z][A-Z]|[_:/]|^[a-z]+( |s$|ed$)|^P[0-9]+$|^[^A-Za-z]", cell) for cell in middles
    )
