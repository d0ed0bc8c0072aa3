"""Triples in a table (TSV or CSV), and the graph that any set of triples makes.

id   subject     predicate    object   text
1    Mira_Holt   birthPlace   Velm     Mira Holt was born in Velm.
"""

import csv
import re
from collections.abc import Iterable, Iterator

from graph2text.errors import UserError
from graph2text.example import Edge, Example, Graph, Node
from graph2text.formats.lines import Lines

SEPARATORS = "\t,;|"
HEAD = 12  # lines in which the header is looked for
PARTS = ("id", "subject", "predicate", "object")
SYNONYMS = {"property": "predicate", "relation": "predicate", "head": "subject", "tail": "object"}
SYNONYMS |= {"sentence": "text", "reference": "text", "graph_id": "id", "graph id": "id"}


def graph_of(triples: Iterable[tuple[str, str, str]]) -> Graph:
    """An entity is one node however often it comes, and a repeated triple counts once."""
    index: dict[str, int] = {}
    edges = [Edge(index.setdefault(s, len(index)), p, index.setdefault(o, len(index))) for s, p, o in triples]
    return Graph([Node(label) for label in index], list(dict.fromkeys(edges)))


def header(line: str) -> tuple[str, list[str]] | None:
    """The separator and the columns' names, if this line is a header."""
    for separator in SEPARATORS:
        cells = (cell.strip(" \"'").lower() for cell in line.split(separator))
        names = [SYNONYMS.get(cell, cell) for cell in cells]
        if set(PARTS[1:]) <= set(names):
            return separator, names
    return None


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    """The rows with one id make one item, wherever they stand. A row with no id goes with the one above."""
    items: dict[str, list[tuple[int, dict[str, str] | UserError]]] = {}
    name = ""
    for number, names, cells in _rows(list(lines), path):
        row = {key: " ".join(cell.split()) for key, cell in zip(names, cells, strict=False)}
        name = row.get("id") or name
        items.setdefault(name, []).append((number, _fault(name, row, names, cells, path, number) or row))
    for name, rows in items.items():
        good = [row for _, row in rows if isinstance(row, dict)]
        triples = [(row["subject"], row["predicate"], row["object"]) for row in good if row.get("subject")]
        if faults := [row for _, row in rows if isinstance(row, UserError)]:
            yield faults[0]
        elif not triples:
            yield UserError(f"item {name} has a text but no triple", path, rows[0][0])
        else:
            texts = list(dict.fromkeys(row["text"] for row in good if row.get("text")))
            yield Example(name, graph_of(triples), texts, {}, path, rows[0][0])


def _rows(lines: list[tuple[int, str]], path: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each filled row's line, the columns' names and its cells. What stands above the header is a title."""
    filled = [(number, line) for number, line in lines if line.strip(SEPARATORS + " ")]
    if not filled:
        return
    headers = ((number, found) for number, line in filled[:HEAD] if (found := header(line)))
    if first := next(headers, None):
        skipped, (separator, names) = first
        if "id" not in names:
            raise UserError("the header has no `id` column, to say which triples go together", path, skipped)
    elif re.fullmatch(r"[^\t]*(\t[^\t]*){3,4}", filled[0][1]):
        skipped, separator, names = 0, "\t", [*PARTS, "text"]
    else:
        cause = (
            "expected triples: WebNLG XML, RDF, or a table with the header `id, subject, predicate, object`"
        )
        raise UserError(cause, path, filled[0][0])
    reader = csv.reader(
        (line + "\n" for _, line in lines[skipped:]), delimiter=separator, skipinitialspace=True
    )
    while True:
        number = skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise UserError(
                f"this row cannot be read ({error}); is a quote left open?", path, number
            ) from None
        if any(cell.strip() for cell in cells) and not header(separator.join(cells)):
            yield number, names, cells


def _fault(
    name: str, row: dict[str, str], names: list[str], cells: list[str], path: str, number: int
) -> UserError | None:
    missing = [part for part in PARTS[1:] if not row.get(part)]
    spilt = (cell for key, cell in zip(names, cells, strict=False) if key in PARTS or cell.endswith("\n"))
    if any("\n" in cell for cell in spilt):
        cause = "a quote that opens in this row runs on into the next; close it, or double it"
    elif any(cell.strip() for cell in cells[len(names) :]):
        cause = (
            f"this row has {len(cells)} cells for {len(names)} columns; quote a cell that holds the separator"
        )
    elif not name or (missing and not (len(missing) == 3 and row.get("text"))):
        cause = f"this row has no {missing[0] if name else 'id'}"
    else:
        return None
    return UserError(cause, path, number)
