"""A table in a text file: TSV, CSV, or with semicolons or bars between its cells.

id   subject     predicate    object   text
1    Mira_Holt   birthPlace   Velm     Mira Holt was born in Velm.
"""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.datasets import records
from graph2text.formats.files.lines import Lines
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.files.source import Source
from graph2text.formats.tables import grid, layouts
from graph2text.formats.tables.headers import is_known, is_sentence, names_of
from graph2text.formats.tables.layouts import PARTS
from graph2text.formats.tables.record import GridRow, Record, find_key

SEPARATORS = "\t;,|"
SUFFIX = re.compile(r"(?i)\.([ct])sv(\.\w+)?$")
HEAD = 24  # lines in which a known header is looked for
SNIFFED = 200  # lines by which the separator is chosen
MAX_HEADER = 100_000  # characters
# With no header, an id's last word must have a digit.
ROW_WITH_ID = re.compile(r"([^\t]* )?[^\t 0-9]*[0-9][^\t ]*(\t[^\t]+){3}(\t[^\t]*)?")
UNCLOSED = "a quote that opens in this row is never closed; close it"
# An unclosed quote is an error in these columns. In any other it is part of the text.
NEVER_OPEN = {
    *layouts.IDS,
    "name",
    *(name for naming in layouts.NAMINGS for names in naming for name in names),
}


class Header(NamedTuple):
    separator: str
    names: list[str]


def recognizes(source: Source, may_be_text: bool) -> bool:
    """Return whether the file is a table.

    A title may stand above the header. What cannot be sentences needs no header that we know.
    """
    lines = _filled(source.peek(HEAD))
    if any(header_of(line, source.selection) for line in lines) or _has_ids(lines):
        return True
    return not may_be_text and bool(_separator(list(source.peek(SNIFFED))) or _lone_separator(source))


def may_open_with(source: Source) -> bool:
    """Return whether the first line alone shows a table."""
    return bool(header_of(source.first_line, source.selection)) or _has_ids([source.first_line])


def read(source: Source) -> Iterator[Example | UserError]:
    return items_of(read_records(source), source)


def items_of(found: Iterable[Record], source: Source) -> Iterator[Example | UserError]:
    items = records.read(found, source.path, source.selection)
    return items if source.selection.group == "row" else _with_texts_gathered(items)


def _with_texts_gathered(items: Iterable[Example | UserError]) -> Iterator[Example | UserError]:
    """Join the rows that have one graph and no ids, as E2E repeats a graph for each text."""
    gathered: dict[int | str, Example | UserError] = {}
    given = 0  # the items before the first that may have to wait
    for number, item in enumerate(items, 1):
        if isinstance(item, UserError) or item.format == "table" or item.id != str(number) or not item.texts:
            if gathered:
                gathered[number] = item
            else:
                given += 1
                yield item
        elif isinstance(first := gathered.get(key := repr(item.graph)), Example):
            gathered[key] = replace(first, texts=first.texts + item.texts, rows=first.rows + item.rows)
        else:
            gathered[key] = replace(item, id=str(given + len(gathered) + 1))
    yield from gathered.values()


def read_texts(source: Source) -> Iterator[list[str]]:
    headers = (header_of(line, source.selection) for line in _filled(source.peek(HEAD)))
    header = next(filter(None, headers), None)
    if header and not source.selection.graph_key and not find_key(records.GRAPH_KEYS, header.names):
        return records.read_texts(read_records(source), source.path, source.selection)
    return records.texts_of_items(read(source))


def header_of(line: str, selection: Selection = DEFAULT_SELECTION) -> Header | None:
    """Return the header, if this line names columns that show it to be one."""
    separators = [separator for separator in SEPARATORS if separator in line] or [","]
    for separator in separators if len(line) < MAX_HEADER else ():
        names = names_of(next(_rows([(1, line)], separator)).cells)
        if is_known(names, selection):
            return Header(separator, names)
    return None


def _separator(lines: Sequence[str]) -> str | None:
    """Return the separator by which the most rows have one number of cells, if at least half do."""
    scores = {}
    for separator in SEPARATORS if max(map(len, lines[:1]), default=0) < MAX_HEADER else "":
        table = [row.cells for row in islice(_rows(enumerate(lines), separator), grid.HEAD) if any(row.cells)]
        widths = Counter(len(cells) for cells in table if len(cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = separator.join(next(cells for cells in table if len(cells) == width))
        is_prose = separator in ",;" and f"{separator} " in first and is_sentence(first) and width < 6
        lone = next(i for i, cells in enumerate(table) if len(cells) > 1)  # the lines of a title
        if 2 * count >= len(table) - (lone if count > 1 else 0) and not is_prose:
            scores[separator] = (count, separator == "\t", width)
    return max(scores, key=scores.__getitem__, default=None)


def _lone_separator(source: Source) -> str | None:
    """Return the separator that the file's name shows, if its first line is the header of one column."""
    named, header = SUFFIX.search(source.path), source.first_line
    has_rows = len(_filled(source.peek(HEAD))) > 1
    is_lone = has_rows and not set(SEPARATORS).intersection(header) and not is_sentence(header)
    return ("\t" if named[1] in "tT" else ",") if named and is_lone else None


def _filled(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line.strip(SEPARATORS + " ")]


def _has_ids(lines: Sequence[str]) -> bool:
    """Return whether rows with no header surely start with an id, followed by a triple."""
    if not lines or not all(map(ROW_WITH_ID.fullmatch, lines)):
        return False
    table = [[cell.strip(' "') for cell in line.split("\t")] for line in lines]
    stems = {re.sub(r"[0-9a-f-]{8,}|[0-9]+", "0", row[0]) for row in table}
    texts = [row for row in table if is_sentence(row[3]) or f" {row[2].replace('_', ' ')}" in row[3]]
    are_entities = any(stem == "Q0" or "://" in stem for stem in stems)
    return len(stems) == 1 and not are_entities and 2 * len(texts) <= len(table)


def read_records(source: Source) -> Iterator[Record]:
    path, selection = source.path, source.selection
    head = list(source.peek(SNIFFED))
    lines = _filled(head)[:HEAD]
    if not lines:
        return
    known = next(filter(None, (header_of(line, selection) for line in lines)), None)
    names = ["id", *PARTS, "text"] if not known and not selection.keys and _has_ids(lines) else None
    separator = "\t" if names else _separator(head) or _lone_separator(source)
    if known and (
        len(known.names) > 1 or not separator or len(lines) == 1 or known == header_of(lines[0], selection)
    ):
        separator = known.separator
    if not separator:
        cause = "expected triples or a table, such as RDF or CSV with a header"
        raise UserError(f"{cause}, but this begins `{lines[0][:60]}`", path, head.index(lines[0]) + 1)
    for record in grid.read_records(_rows(source.lines, separator), path, selection, names):
        yield _with_quotes_allowed(record) if record.fault == UNCLOSED else record


def _with_quotes_allowed(record: Record) -> Record:
    is_open = (name.lower() in NEVER_OPEN and _opens_quote(cell) for name, cell in record.fields.items())
    return record if any(is_open) else record._replace(fault=None)


def _opens_quote(cell: str) -> bool:
    return cell.count('"') == 1 and cell.lstrip()[0] == '"'


def _rows(lines: Lines, separator: str) -> Iterator[GridRow]:
    """Yield the rows. A quoted cell may have several lines. Other quotes, as in `"Help"@en`, are text."""
    rest, ahead = iter(lines), deque[tuple[int, str]]()

    def following() -> Iterator[str]:
        yield from [line for _, line in ahead]
        for numbered in rest:
            ahead.append(numbered)
            yield numbered[1]

    while numbered := (ahead.popleft() if ahead else next(rest, None)):
        number, line = numbered
        if '"' not in line:
            yield GridRow(number, line.split(separator))
        elif quoted := _quoted_row(chain([line], following()), separator):
            for _ in range(quoted[1] - 1):
                ahead.popleft()
            yield GridRow(number, quoted[0])
        else:
            cells = line.split(separator)
            yield GridRow(number, cells, UNCLOSED if any(map(_opens_quote, cells)) else None)


def _quoted_row(lines: Iterable[str], separator: str) -> tuple[list[str], int] | None:
    """Return a row's cells and its number of lines, or None if its quotes are not CSV's.

    Between tabs or bars, a quote that swallows whole rows is text.
    """
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    with suppress(csv.Error):
        cells = next(reader)
        swallowed = max(cell.partition("\n")[2].count(separator) for cell in cells)
        if separator in ",;" or swallowed < max(len(cells) - 1, 2):
            return cells, reader.line_num
    return None
