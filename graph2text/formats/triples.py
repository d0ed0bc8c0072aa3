"""Triples in a table (TSV or CSV), and the graph that any set of triples makes.

id   subject     predicate    object   text
1    Mira_Holt   birthPlace   Velm     Mira Holt was born in Velm.
"""

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, islice
from unicodedata import normalize
from urllib.parse import unquote

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats import limits
from graph2text.formats.lines import Lines

logger = logging.getLogger(__name__)

SEPARATORS = "\t,;|"
HEAD = 12  # lines in which the header is looked for
ROW_LINES = 100  # over which a row may run, if its cells have line breaks
# With no header, an id's last word must have a digit.
BARE_ROW = re.compile(r"([^\t]* )?[^\t 0-9]*[0-9][^\t ]*(\t[^\t]+){3}(\t[^\t]*)?")
PARTS = ("id", "subject", "predicate", "object")
SYNONYMS = {"property": "predicate", "relation": "predicate", "head": "subject", "tail": "object"}
SYNONYMS |= {"sentence": "text", "reference": "text", "graph_id": "id", "graph id": "id"}


def graph_of(triples: Iterable[tuple[str, str, str]]) -> Graph:
    """An entity is one node however often it comes, and a repeated triple counts once."""
    index: dict[str, int] = {}
    edges = [Edge(index.setdefault(s, len(index)), p, index.setdefault(o, len(index))) for s, p, o in triples]
    return Graph([Node(label) for label in index], list(dict.fromkeys(edges)))


def local_name(iri: str) -> str:
    """Its last part; in DBpedia and the like, all that follows `resource/`, which may have slashes."""
    _, *name = re.split(r"/(?:resource|wiki)/", iri, maxsplit=1)
    return unquote(name[0] if name else re.split(r"[/#]", iri.rstrip("/#"))[-1])


def header(line: str) -> tuple[str, list[str]] | None:
    """The separator and the columns' names, if this line is a header."""
    lower = line.lower()
    for separator in SEPARATORS if "object" in lower or "tail" in lower else "":  # it is asked of every row
        cells = [cell.strip(" \"'") for cell in lower.split(separator)]
        synonyms = {word: SYNONYMS[word] for word in SYNONYMS.keys() & cells if SYNONYMS[word] not in cells}
        names = [synonyms.get(cell, cell) for cell in cells]
        if set(PARTS[1:]) <= set(names) and all(len(name.split()) < 4 for name in names):
            return separator, names
    return None


def is_table(lines: Sequence[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    return any(map(header, filled)) or (bool(filled) and all(map(BARE_ROW.fullmatch, filled)))


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    """The rows with one id make one item, wherever they stand. A row with no id goes with the one above."""
    items: dict[tuple[int, str], list[tuple[int, dict[str, str] | UserError]]] = {}
    name, sizes = "", Counter[tuple[int, str]]()
    for number, table, names, cells in _rows(lines, path):
        row = {key: normalize("NFC", " ".join(cell.split())) for key, cell in zip(names, cells, strict=False)}
        name = row.get("id") or name
        cause = _fault(name, row, names, cells)
        items.setdefault((table, name), []).append((number, UserError(cause, path, number) if cause else row))
        sizes[table, name] += sum(map(len, cells)) + len(names)
        limits.check_size(sizes[table, name], path, items[table, name][0][0])
    for (_, name), rows in items.items():
        good = [row for _, row in rows if isinstance(row, dict)]
        triples = [(row["subject"], row["predicate"], row["object"]) for row in good if row.get("subject")]
        if faults := [row for _, row in rows if isinstance(row, UserError)]:
            yield faults[0]
        elif not triples:
            yield UserError(f"item {name} has a text but no triple", path, rows[0][0])
        else:
            texts = list(dict.fromkeys(row["text"] for row in good if row.get("text")))
            example = Example(name, graph_of(triples), texts, {}, path, rows[0][0])
            _warn_of_twins(example)
            yield example


def _warn_of_twins(example: Example) -> None:
    """Tables are typed, and a slip would split an entity in two."""
    seen: dict[str, str] = {}
    for label in (node.label for node in example.graph.nodes):
        first = seen.setdefault(normalize("NFKC", label).casefold().replace("_", " ").rstrip("."), label)
        if first != label:
            cause = f"`{first}` and `{label}` are read as two entities; if they are one, spell them alike"
            logger.warning("%s", example.error(cause))


def _rows(lines: Lines, path: str) -> Iterator[tuple[int, int, list[str], list[str]]]:
    """Each row's line, the line of its table's header, the columns' names and the row's cells.

    What stands above the first header is a title. A further header starts a table with ids of its own.
    """
    lines = dropwhile(lambda numbered: not numbered[1].strip(SEPARATORS + " "), lines)
    ahead = deque(islice(lines, ROW_LINES))
    filled = [(number, line) for number, line in ahead if line.strip(SEPARATORS + " ")][:HEAD]
    if not filled:
        return
    if not is_table([line for _, line in filled]):
        cause = (
            "expected triples: WebNLG XML, RDF, or a table with the header `id, subject, predicate, object`"
        )
        raise UserError(cause, path, filled[0][0])
    start = next((number for number, line in filled if header(line)), 0)
    table, separator, names = 0, "\t", [*PARTS, "text"]
    while ahead:
        number, line = ahead[0]
        cells, span = _cells(ahead, separator) if number > start else ([], 1)
        if found := header(line):
            table, span, (separator, names) = number, 1, found
            if "id" not in names:
                raise UserError(
                    "the header has no `id` column, to say which triples go together", path, number
                )
        elif "".join(cells).strip(" -:"):  # neither empty nor a rule
            yield number, table, names, cells
        for _ in range(span):
            ahead.popleft()
        ahead += islice(lines, span)


def _cells(lines: deque[tuple[int, str]], separator: str) -> tuple[list[str], int]:
    """A row's cells, and how many lines it has. Quotes that are not CSV's, as in `"Help"@en`, are text."""
    rest = (line + "\n" for _, line in lines)
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        cells = next(reader)
        if not any("\n" in cell and cell.split("\n", 1)[1].count(separator) >= 3 for cell in cells):
            return cells, reader.line_num
    return lines[0][1].split(separator), 1


def _fault(name: str, row: dict[str, str], names: list[str], cells: list[str]) -> str | None:
    missing = [part for part in PARTS[1:] if not row.get(part)]
    if any(cell.strip() for cell in cells[len(names) :]):
        return (
            f"this row has {len(cells)} cells for {len(names)} columns; quote a cell with the separator in it"
        )
    if any(row.get(part, "").count('"') == 1 and row[part][0] == '"' for part in PARTS):
        return "a quote that opens in this row is never closed; close it"
    if not name or (missing and not (len(missing) == 3 and row.get("text"))):
        return f"this row has no {missing[0] if name else 'id'}"
    return None
