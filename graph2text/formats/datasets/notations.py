"""The ways in which a data set writes one graph as the value of a key."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph, Node
from graph2text.formats.amr import amr
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source
from graph2text.formats.tables import layouts, rows
from graph2text.formats.tables.record import Record
from graph2text.formats.terms import UNNAMED, spell
from graph2text.formats.triples import Origin, graph_of, graph_of_terms, items_of

PENMAN = re.compile(r"#\s*::|\(\s*(<pointer:[0-9]+>|[^\s()/]+\s*/)")
MARKS = {
    "s": ("h", "s", "head", "subject"),
    "p": ("r", "p", "rel", "relation", "predicate", "property"),
    "o": ("t", "o", "tail", "object"),
}
PART_OF_MARK = {mark: part for part, marks in MARKS.items() for mark in marks}
MARK = re.compile(rf"(?:<|__)({'|'.join(PART_OF_MARK)})(?:>|__)", re.IGNORECASE | re.ASCII)
SLOT = re.compile(r"([^\[\],]+)\[([^\[\]]*)\]\s*(?:,|$)")
SLOTS = re.compile(f"(?:{SLOT.pattern})+")
WANTED = 'PENMAN, [["a", "b", "c"]], "a | b | c", "<H> a <R> b <T> c" or "name[a], b[c]"'


def read(value: Any, key: str, record: Record) -> Example:
    """Return the graph, with any sentence that the notation holds. Its id is left to the caller."""
    if isinstance(value, str):
        limits.check_size(len(value), record.path, record.line)
        if PENMAN.match(value.lstrip()):
            return _of_penman(value, key, record)
    graph = _of_string(value.strip(), key, record) if isinstance(value, str) else _of_list(value, key, record)
    return Example("", graph, path=record.path, line=record.line, format="records")


def is_graph(value: Any, is_expected: bool) -> bool:
    """Return whether a value looks like a graph. Bars, slots and lists count only where one `is_expected`."""
    if isinstance(value, str):
        is_marked = (
            PENMAN.match(value.lstrip())
            or len({m.lower() for m in MARK.findall(value)}) > 2
            and "</" not in value
        )
        return bool(is_marked or (is_expected and (value.count("|") > 1 or value.rstrip().endswith("]"))))
    member = value[0] if isinstance(value, list | tuple) and value else None
    if isinstance(member, Mapping):
        return bool(layouts.triple_columns([str(key) for key in member]))
    is_triple = isinstance(member, list | tuple) and len(member) == 3 and isinstance(member[1], str)
    return (
        is_triple
        or (isinstance(member, str) and member.count(" | ") > 1)
        or (is_expected and member is not None)
    )


def _unknown(value: Any, key: str, record: Record) -> UserError:
    advice = ". If each row is an edge, add a column `relation`" if key.lower() == "source" else ""
    return record.error(f"`{key}` holds {value!r:.80}, which is no graph; expected {WANTED}{advice}")


def _of_penman(text: str, key: str, record: Record) -> Example:
    """Read PENMAN.

    AMRBART writes `( <pointer:0> heron )` for `(h / heron)`, and `<lit> Velm </lit>` for a string.
    """
    text = re.sub(r"\(\s*<pointer:([0-9]+)>", r"(<pointer\1> /", text)
    text = re.sub(r"<pointer:([0-9]+)>", r"<pointer\1>", text)
    text = re.sub(r"<lit>([^<]*)</lit>", lambda found: f'"{found[1].strip()}"', text)
    items = list(amr.read(Source.of_text(text, record.path).lines, record.path))
    for item in items:
        if isinstance(item, UserError):
            raise record.error(f"in `{key}`, {item.cause}")
    if len(items) != 1 or not isinstance(items[0], Example):
        raise record.error(f"`{key}` holds {len(items)} graphs, and an item must be one")
    return replace(items[0], line=record.line, format="amr")


def _of_string(text: str, key: str, record: Record) -> Graph:
    if text.startswith("["):  # a list that was saved in a cell
        try:
            listed = ast.literal_eval(text)
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            pass
        else:
            return _of_list(listed, key, record)
    if MARK.search(text):
        return _of_marks(text, key, record)
    if SLOTS.fullmatch(text):
        return _of_slots(text)
    triples = [_split(part) for part in re.split(r"\n| && ", text) if part.strip()]
    if not triples or any(len(triple) != 3 or not all(triple) for triple in triples):
        raise _unknown(text, key, record)
    return graph_of((subject, predicate, value) for subject, predicate, value in triples)


def _split(triple: str) -> list[str]:
    return [spell(part) for part in triple.split(" | " if " | " in triple else "|")]


def _of_marks(text: str, key: str, record: Record) -> Graph:
    """Read `<H> a <R> b <T> c`.

    A subject may be followed by several predicates. A prompt that ends in a colon may come first.
    """
    prompt, *parts = MARK.split(text)
    order = "".join(PART_OF_MARK[mark.lower()] for mark in parts[::2])
    labels = [spell(label) for label in parts[1::2]]
    if not re.fullmatch("(s(po)+)+", order) or not all(labels) or prompt.strip()[-1:] not in ("", ":"):
        raise _unknown(text, key, record)
    triples, last = [], {}
    for part, label in zip(order, labels, strict=True):
        last[part] = label
        if part == "o":
            triples.append((last["s"], last["p"], label))
    return graph_of(triples)


def _of_slots(text: str) -> Graph:
    """Read E2E's `name[The Mill], food[Welsh]`. The name is the subject of the other slots."""
    slots = [(spell(slot), spell(value)) for slot, value in SLOT.findall(text) if value.strip()]
    name = next((value for slot, value in slots if slot == "name"), UNNAMED)
    triples = [(name, slot, value) for slot, value in slots if (slot, value) != ("name", name)]
    return graph_of(triples) if triples else Graph([Node(name)], [])


def _of_list(value: Any, key: str, record: Record) -> Graph:
    if isinstance(value, Mapping) and isinstance(sets := value.get("mtriple_set"), list) and sets:
        value = sets[0]  # WebNLG as Hugging Face has it
    if not isinstance(value, list | tuple) or not value:
        raise _unknown(value, key, record)
    if all(isinstance(member, str) for member in value):
        triples = [_split(member) for member in value]
        if any(len(triple) < 3 or not all(triple) for triple in triples):
            raise _unknown(value, key, record)
        return graph_of((subject, predicate, " | ".join(rest)) for subject, predicate, *rest in triples)
    listed = [_cells(member, key, record) for member in value]
    triples_of_terms = rows.triples_of_list(listed, Origin(record.path, record.line))
    if not triples_of_terms:
        raise record.error("this holds no triples but labels")
    return graph_of_terms(triples_of_terms)


def _cells(triple: Any, key: str, record: Record) -> Any:
    if isinstance(triple, list) and key == "rdf" and len(triple) == 4:
        return triple[:3]  # Chimera adds whether the text states it
    if isinstance(triple, list) and key == "properties" and len(triple) == 2:
        return [record.fields.get("entity"), *triple]  # Quintd names the subject once
    return triple


def read_list(members: list[Any], origin: Origin, group: str | None) -> list[Example | UserError]:
    """Read a list of triples that stands alone, as in Python."""
    record = Record({}, origin.path)
    split = [_split(member) if isinstance(member, str) and "|" in member else member for member in members]
    triples = rows.triples_of_list([_cells(member, "", record) for member in split], origin)
    if not triples:
        raise origin.error("this holds no triples")
    return list(items_of(triples, origin.path, group or "file"))
