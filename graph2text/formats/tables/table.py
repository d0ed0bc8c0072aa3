"""A table in a text file: TSV, CSV, or with semicolons or bars between its cells.

id   subject     predicate    object   text
1    Mira_Holt   birthPlace   Velm     Mira Holt was born in Velm.
"""

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.datasets import records
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.files.source import Source
from graph2text.formats.tables import rows
from graph2text.formats.tables.rows import PARTS, Record, find_key
from graph2text.formats.terms import NUMBER

logger = logging.getLogger(__name__)

SEPARATORS = "\t,;|"
HEAD = 12  # lines in which the header is looked for
ROW_LINES = 100  # over which a row may run, if its cells have line breaks
MAX_HEADER = 100_000  # characters
NEO4J = {"_id", "_labels", "_start", "_end", "_type"}
# With no header, an id's last word must have a digit.
ROW_WITH_ID = re.compile(r"([^\t]* )?[^\t 0-9]*[0-9][^\t ]*(\t[^\t]+){3}(\t[^\t]*)?")
# Words that head a column, and are hardly the subject or the object of a first triple.
HEADINGS = {"id", "name", "title", "label", "from", "to", "node", "node1", "entity1", "weight", "text"}
HEADINGS |= {name for naming in rows.NAMINGS for names in naming for name in names if len(name) > 1}
# A text may open a quotation that it does not close. These may not.
NEVER_OPEN = {*rows.IDS, "name", *(name for naming in rows.NAMINGS for names in naming for name in names)}


class Header(NamedTuple):
    separator: str
    names: list[str]


def recognizes(source: Source, may_be_text: bool) -> bool:
    """A title may stand above the header. What cannot be sentences needs no header that we know."""
    lines = _filled(source.peek(2 * HEAD))
    if any(header_of(line, source.selection) for line in lines) or _has_ids(lines):
        return True
    return not may_be_text and bool(any_header(lines))


def may_open_with(source: Source) -> bool:
    """Whether the first line alone shows a table."""
    return bool(header_of(source.first_line, source.selection)) or _has_ids([source.first_line])


def read(source: Source) -> Iterator[Example | UserError]:
    items = records.read(read_records(source), source.path, source.selection)
    return items if source.selection.group == "row" else _with_texts_gathered(items)


def _with_texts_gathered(items: Iterable[Example | UserError]) -> Iterator[Example | UserError]:
    """E2E repeats a graph for each of its texts. Such rows are one item if they have no ids."""
    gathered: dict[int | str, Example | UserError] = {}
    for number, item in enumerate(items, 1):
        is_of_rows = isinstance(item, Example) and item.format == "table"  # its rows were gathered already
        if is_of_rows or (isinstance(item, UserError) and not gathered):
            yield item
        elif isinstance(item, UserError) or item.id != str(number) or not item.texts:
            gathered[number] = item
        elif isinstance(first := gathered.get(repr(item.graph)), Example):
            first.texts.extend(item.texts)
        else:
            gathered[repr(item.graph)] = replace(item, id=str(len(gathered) + 1))
    yield from gathered.values()


def read_texts(source: Source) -> Iterator[list[str]]:
    headers = (header_of(line, source.selection) for line in _filled(source.peek(2 * HEAD)))
    header = next(filter(None, headers), None)
    if header and not source.selection.graph_key and not find_key(records.GRAPH_KEYS, header.names):
        return records.read_texts(read_records(source), source.path, source.selection)
    return records.texts_of_items(read(source))


def header_of(line: str, selection: Selection = DEFAULT_SELECTION) -> Header | None:
    """If this line names columns that can be read."""
    named = [name for name in (selection.subject, selection.graph_key, selection.text_key) if name]
    separators = [separator for separator in SEPARATORS if separator in line] or [","]
    for separator in separators if len(line) < MAX_HEADER else ():
        names = _names(line, separator)
        if find_key(named, names) or set(names) >= NEO4J:
            return Header(separator, names)
        is_data_set = find_key(records.GRAPH_KEYS, names) and find_key(records.TEXT_KEYS, names)
        is_known = (
            is_data_set
            or find_key(["mr"], names[:1] if len(names) == 1 else [])
            or rows.triple_columns(names)
        )
        if is_known and all(len(name.split()) < 4 for name in names):
            return Header(separator, names)
    return None


def any_header(lines: Sequence[str]) -> Header | None:
    """The first line, if most lines below it have as many cells."""
    for separator in SEPARATORS if lines and len(lines[0]) < MAX_HEADER else "":
        first, *others = (len(_cells([line], separator)[0]) for line in lines)
        is_prose = separator in ",;" and f"{separator} " in lines[0] and _is_sentence(lines[0])
        if first > 1 and 2 * others.count(first) >= len(others) and not is_prose:
            return Header(separator, _names(lines[0], separator))
    return None


def _names(line: str, separator: str) -> list[str]:
    """SPARQL's TSV puts `?` before each. A second column `text` becomes `text 2`."""
    names, counts = [], Counter[str]()
    for cell in _cells([line], separator)[0]:
        name = " ".join(cell.split()).strip("\"'").removeprefix("?")
        counts[name.lower()] += 1
        names.append(f"{name} {counts[name.lower()]}" if name and counts[name.lower()] > 1 else name)
    return names


def _filled(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line.strip(SEPARATORS + " ")]


def _is_sentence(cell: str) -> bool:
    cell = cell.strip(' "')
    return cell.endswith("。") or (
        cell.count(" ") >= 2 and bool(re.search(r"[!?]$|(?<![A-Z])(?<!Inc|Ltd)\.$", cell))
    )


def _has_ids(lines: Sequence[str]) -> bool:
    """Whether rows with no header are surely id, subject, predicate and object, and not subject to text."""
    if not lines or not all(map(ROW_WITH_ID.fullmatch, lines)):
        return False
    table = [[cell.strip(' "') for cell in line.split("\t")] for line in lines]
    stems = {re.sub(r"[0-9a-f-]{8,}|[0-9]+", "0", row[0]) for row in table}
    texts = [row for row in table if _is_sentence(row[3]) or f" {row[2].replace('_', ' ')}" in row[3]]
    are_entities = any(stem == "Q0" or "://" in stem for stem in stems)
    return len(stems) == 1 and not are_entities and 2 * len(texts) <= len(table)


def _bare_header(lines: list[str], first: Record, selection: Selection) -> Header:
    """The columns of a table that has no header which we know, or else the reason why it cannot be read."""
    if _has_ids(lines) and not (selection.subject or selection.graph_key):
        return Header("\t", ["id", *PARTS, "text"])
    if not (header := any_header(lines)):
        raise first.error(
            "expected triples, such as RDF or a table with the header `subject,predicate,object`, "
            f"but this begins `{lines[0][:60]}`"
        )
    for name in ("subject", "graph_key"):
        if wanted := getattr(selection, name):
            rows.require_key(name, wanted, header.names, first)
    table = [_cells([line.rstrip(header.separator)], header.separator)[0] for line in lines]
    header = header._replace(names=header.names[: len(table[0])])
    has_numbers = any(
        NUMBER.fullmatch(row[1].strip()) for row in table if len(row) > 1
    )  # no predicate is one
    if (
        len(header.names) == 3
        and not has_numbers
        and not HEADINGS & {name.lower() for name in header.names[::2]}
    ):
        shown = ", ".join(cell.strip() for cell in table[0])
        cause = f"there is no header, so each row is read as a triple, from ({shown}) on"
        logger.warning("%s", first.error(cause))
        return Header(header.separator, list(PARTS))
    if any(map(_is_sentence, table[0])) or ROW_WITH_ID.fullmatch(lines[0]):
        raise first.error(
            f"this table has {len(header.names)} columns and no header, so it is unclear what they are; "
            "add a first line that names them, from `id`, `subject`, `predicate`, `object` and `text`"
        )
    raise records.no_graph(header.names, first, "this seems a table with the columns")


def read_records(source: Source) -> Iterator[Record]:
    """What stands above the first header is a title. A further header starts a table with ids of its own."""
    path, selection = source.path, source.selection
    lines = dropwhile(lambda numbered: not _filled([numbered[1]]), source.lines)
    ahead = deque(islice(lines, ROW_LINES))
    filled = [(number, line) for number, line in ahead if _filled([line])][:HEAD]
    if not filled:
        return
    headers = ((number, line, header_of(line, selection)) for number, line in filled)
    start, header_line, header = next((found for found in headers if found[2]), (0, "", None))
    header = header or _bare_header([line for _, line in filled], Record({}, path, filled[0][0]), selection)
    table, of_triples = 0, bool(rows.triple_columns(header.names)) and not selection.subject
    while ahead:
        number, line = ahead[0]
        cells, span = _cells((text for _, text in ahead), header.separator) if number > start else ([], 1)
        lower = line.lower()
        may_be_header = line == header_line or (of_triples and ("object" in lower or "tail" in lower))
        if may_be_header and (found := header_of(line, selection)):
            table, header, span = number, found, 1
        elif "".join(cells).strip(" -:"):  # neither empty nor a rule
            fields = dict.fromkeys(header.names, "") | dict(zip(header.names, cells, strict=False))
            yield Record(fields, path, number, table, _fault(header.names, cells))
        for _ in range(span):
            ahead.popleft()
        ahead += islice(lines, span)


def _cells(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """A row's cells, and how many lines it has. Quotes that are not CSV's, as in `"Help"@en`, are text."""
    rest = iter(lines)
    first = next(rest)
    if '"' in first:
        ended = (line + "\n" for part in ([first], rest) for line in part)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = next(reader)
            if not any("\n" in cell and cell.split("\n", 1)[1].count(separator) >= 3 for cell in cells):
                return cells, reader.line_num
    return first.split(separator), 1


def _fault(names: list[str], cells: list[str]) -> str | None:
    if any(cell.strip() for cell in cells[len(names) :]):
        return (
            f"this row has {len(cells)} cells for {len(names)} columns; quote a cell with the separator in it"
        )
    for name, cell in zip(names, cells, strict=False):
        if cell.count('"') == 1 and cell.lstrip()[0] == '"' and name.lower() in NEVER_OPEN:
            return "a quote that opens in this row is never closed; close it"
    return None
