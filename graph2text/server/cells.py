"""A composed text beside the cells that it was made from, each with the words that state it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from graph2text.composing.filling import Composed
from graph2text.core.example import Example
from graph2text.formats.tables.record import Record
from graph2text.formats.terms import spell
from graph2text.graphs.facts import TypedFact, typed_facts
from graph2text.server.columns import are_of_entities, column_of

Cell = dict[str, Any]


def cells_of_text(example: Example, composed: Composed, rows: Sequence[Record]) -> list[Cell]:
    """Those of its row, in the table's order. A fact that has no cell in one row gets one of its own.

    `spans` are the words that state a cell, and `value_spans` those among them that give its value.
    """
    facts = typed_facts(example.graph)
    is_row = rows and len(example.rows) == 1 and are_of_entities(example.columns)
    fields = rows[example.rows[0]].fields if is_row else {}
    cells = {
        name: _cell(name, name, _shown(value)) for name, value in fields.items() if not _is_nested(value)
    }
    others, has_subjects = [], len({fact.subject_node for fact in facts}) > 1
    for fact, spans, value_spans in zip(facts, composed.spans, composed.value_spans, strict=True):
        if (cell := cells.get(fact.property.column or "")) is None:
            others.append(
                cell := _cell_of_fact(fact, column_of(fact.property, example.columns), has_subjects)
            )
        cell["spans"] += spans
        cell["value_spans"] += value_spans
    for column in example.columns:
        if column.role == "subject" and column.name in cells:
            root = example.graph.nodes[example.graph.root]
            mentions = _mentions(root.value.text if root.value else root.label, composed)
            cells[column.name].update(spans=mentions, value_spans=mentions)
    return [*cells.values(), *others]


def _cell(column: str, name: str, value: str) -> Cell:
    return {"column": column, "name": name, "value": value, "spans": [], "value_spans": []}


def _cell_of_fact(fact: TypedFact, column: str, with_subject: bool) -> Cell:
    property = fact.property
    name = f"{fact.subject.text} · {property.label}" if with_subject and fact.subject.text else property.label
    value = fact.object.text if fact.object.kind == "name" else fact.object.written or fact.object.text
    return _cell(column, name, value)


def _is_nested(value: object) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list) and any(map(_is_nested, value)))


def _shown(value: object) -> str:
    return ", ".join(map(_shown, value)) if isinstance(value, list) else spell(value)


def _mentions(name: str, composed: Composed) -> list[tuple[int, int]]:
    """Where the text has the subject's name, other than inside a value."""
    values = [span for own in composed.value_spans for span in own]
    found = re.finditer(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", composed.text) if name else ()
    return [match.span() for match in found if not any(start <= match.start() < end for start, end in values)]
