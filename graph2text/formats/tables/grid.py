"""Rows of cells as records, without the table's title, rules and notes."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from graph2text.formats.files.selection import Selection
from graph2text.formats.tables import layouts
from graph2text.formats.tables.headers import (
    find_header,
    is_known,
    is_sentence,
    names_of,
    shape_of,
    trimmed,
    with_groups,
)
from graph2text.formats.tables.record import GridRow, Record
from graph2text.formats.terms import spell

logger = logging.getLogger(__name__)

HEAD = 30  # rows in which the header is looked for
TOTAL = re.compile(r"(?i) *((grand )?totals?|sum|average):? *")
NOTE = re.compile(r"(?i)[*#©†]|(sources?|notes?|generated|exported|printed|updated|copyright|end of|total)\b")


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
        (0, list(names)) if names else find_header(head, Record({}, path, head[0].line), selection)
    )
    if not names and start:
        start, header = with_groups(head, start)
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
    for cell in cells:  # noqa: SIM110  (the first decides most rows, and a generator costs more)
        if cell.strip(" \t\xa0-:=") if isinstance(cell, str) else cell is not None:
            return True
    return False


def _without_margin(grid: Iterable[GridRow], margin: int) -> Iterator[GridRow]:
    """Drop the empty columns left of the table. A late row that has cells there is a fault."""
    for row in grid:
        if _is_filled(row.cells[:margin]):
            yield row._replace(fault="this row has a cell to the left of the table; move it or remove it")
        else:
            yield row._replace(cells=row.cells[margin:])


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else spell(cell) for cell in cells]


def _unheaded(header: Sequence[Any], below: Sequence[GridRow]) -> int:
    """Return how many columns a spreadsheet has past its header's last cell."""
    is_sheet = any(not isinstance(cell, str) for row in below for cell in row.cells)
    return max([len(trimmed(row.cells)) - len(header) for row in below if is_sheet] + [0])


def _is_further_header(cells: list[Any], header: list[str], of_triples: bool) -> bool:
    if not of_triples:
        return trimmed(cells) == trimmed(header)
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
        return all(shape_of(text) != "words" for cell in others if (text := spell(cell).strip("-")))
    if (others and others[-1]) or _is_filled(others) or not _is_filled(above.cells[1:]):
        return False
    lines = 1 + sum(cell.count("\n") for cell in above.cells if isinstance(cell, str))
    return bool(follows_note or row.line > above.line + lines or NOTE.match(first) or is_sentence(first))
