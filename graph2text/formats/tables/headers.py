"""Finding a table's header among its first rows, and making keys of it."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from graph2text.formats.datasets import records
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.tables import layouts
from graph2text.formats.tables.inference import ANY_MARK
from graph2text.formats.tables.layouts import PARTS
from graph2text.formats.tables.record import GridRow, Record, find_key, require_key
from graph2text.formats.terms import spell
from graph2text.values.dates import IN_FIGURES, read_date
from graph2text.values.numbers import read_amount
from graph2text.values.reading import read_year

logger = logging.getLogger(__name__)

NEO4J = {"_id", "_labels", "_start", "_end", "_type"}
# Words that head a column, and are hardly the subject or the object of a first triple.
HEADINGS = {name for naming in layouts.NAMINGS for names in naming for name in names if len(name) > 1} | set(
    """id name title label node node1 entity1 weight text product price cost colour color city town country
    date year age category description company firm brand status size quantity code author email phone address
    notes population occupation department location region rating score""".split()
)


def names_of(cells: Iterable[Any]) -> list[str]:
    """Return a header's cells as distinct keys.

    SPARQL's TSV puts `?` before each. A second `text` becomes `text 2`, and a blank `column 3`.
    """
    names, counts = [], Counter[str]()
    for place, cell in enumerate(cells, 1):
        name = _unquoted(spell(cell)).removeprefix("?") or f"column {place}"
        counts[name.lower()] += 1
        while counts[name.lower()] > 1:
            name = f"{name} {counts[name.lower()]}"
            counts[name.lower()] += 1
        names.append(name)
    return names


def _unquoted(name: str) -> str:
    """Return a name without the quotes round it. Those that pair within it stay: `say "so"`."""
    inner = name.strip("\"'")
    return name if inner.count('"') % 2 or re.search(r"(^| )'\w[^']*$|^[^']*\w' \w", inner) else inner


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


def trimmed(cells: Sequence[Any]) -> list[str]:
    texts = [spell(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def find_header(head: list[GridRow], first: Record, selection: Selection) -> tuple[int, list[Any]]:
    """Return the place of the first row of data, and the header's cells."""
    table = [trimmed(row.cells) for row in head]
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


def with_groups(head: list[GridRow], start: int) -> tuple[int, list[Any]]:
    """Join a header of two rows, whose upper one names groups of columns.

    name  2019      2020
          Q1   Q2   Q1   Q2
    """
    table = [trimmed(row.cells) for row in head]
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
    over_amounts = [i for i, cell in enumerate(data[: len(lower)]) if cell and shape_of(cell) == "amount"]
    words = [lower[i] for i in over_amounts if lower[i] not in ANY_MARK and shape_of(lower[i]) != "amount"]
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


def shape_of(cell: str) -> str:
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
    amounts = [cell for cell in row if shape_of(cell) == "amount"]
    if amounts and not _has_heading(row):
        return len(amounts) < 2 or amounts != [str(n) for n in range(1, len(amounts) + 1)]
    for place, cell in enumerate(row):
        column = [cells[place] for cells in below if len(cells) > place and cells[place]]
        is_like = shape_of(cell) in ("year", "date") and all(
            shape_of(other) == shape_of(cell) for other in column
        )
        if column and (is_like or 2 * column.count(cell) > len(below) > 1) and not _has_heading(row):
            return True
    return False


def _has_heading(row: list[str]) -> bool:
    return any(cell.lower() in HEADINGS for cell in row)


def _are_triples(row: list[str], below: list[list[str]]) -> bool:
    """Return whether the first of some rows of three cells is a triple, and not their header."""
    below = [cells for cells in below if len(cells) == 3 and cells != row]
    middles = [cells[1] for cells in below]
    if (
        _has_heading(row[::2])
        or not all(row)
        or any(shape_of(cell) != "words" for cell in [row[1], *middles])
    ):
        return False
    recurs = any(row[1] == cells[1] or row[0] in cells[::2] or row[2] == cells[0] for cells in below)
    if recurs or not below or shape_of(row[2]) != "words" or row[0][0].isupper() != row[1][0].isupper():
        return True
    if row[0].islower() and all(cells[0][:1].isupper() for cells in below):
        return False
    return all(
        re.search(r"[a-z][A-Z]|[_:/]|^[a-z]+( |s$|ed$)|^P[0-9]+$|^[^A-Za-z]", cell) for cell in middles
    )
