"""A graph's facts, with typed values or in readable words.

>>> from graph2text.formats.triples import graph_of
>>> [fact] = typed_facts(graph_of([("Velm_Tourer_(car)", "Weight_in_lbs", '"3410"^^xsd:integer')]))
>>> fact.subject.text, fact.property.words, fact.object.kind, fact.object.text, fact.object.unit
('Velm Tourer', 'weight', 'quantity', '3410', 'lb')
"""

import itertools
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from graph2text.core.example import Graph
from graph2text.graphs import kg
from graph2text.graphs.labels import TYPED_BOOLEAN, read_identifier, read_nodes, read_property
from graph2text.values.keys import key_words, split_unit
from graph2text.values.reading import read_text, read_words
from graph2text.values.value import NUMERIC, Property, Value, flag

BOOLEANS = ("true", "false")


class Triple(NamedTuple):
    subject: str
    property: str
    object: str


class TypedFact(NamedTuple):
    """Its object is never a list, as each member is a fact of its own."""

    subject: Value
    property: Property
    object: Value
    subject_node: int
    object_node: int
    row: int | None = None  # of the table that it came from, counted from 0 below the header


def read_triples(graph: Graph) -> list[Triple]:
    """Return the facts in readable words, in the order of the edges."""
    values = read_nodes(graph)
    return [Triple(values[e.source], read_property(e.label), values[e.target]) for e in graph.edges]


def typed_facts(graph: Graph) -> list[TypedFact]:
    """Return a fact for each edge, in order. A node that has no value is typed by its label."""
    values = [node.value for node in graph.nodes]
    is_untyped = not all(values)
    namesakes = _namesakes(graph) if is_untyped else set()

    def read(node: int, key: str | None) -> Value:
        is_literal = bool(graph.nodes[node].attributes.get("constant"))
        return _read_label(graph.nodes[node].label, key, is_literal, node in namesakes)

    if is_untyped:  # whatever has facts of its own is an entity, even if it is called `1984`
        for edge in graph.edges:
            values[edge.source] = values[edge.source] or read(edge.source, None)
    facts = []
    for (source, label, target, _), row in zip(
        graph.edges, graph.rows or itertools.repeat(None), strict=False
    ):
        subject, object = values[source] or read(source, None), values[target] or read(target, label)
        property = graph.properties.get(label) or _read_property(
            label, object.kind in NUMERIC and object.unit
        )
        facts.append(TypedFact(subject, property, object, source, target, row))
    return facts


def _namesakes(graph: Graph) -> set[int]:
    """Return the nodes that only brackets tell apart: `Mercury_(god)` and `Mercury_(planet)`."""
    names = [re.sub(r"_\([^\s()]+\)$", "", node.label) for node in graph.nodes]
    counts = Counter(names)
    return {node for node, name in enumerate(names) if counts[name] > 1}


@lru_cache(maxsize=8192)
def _read_property(key: str, unit_of_value: str | bool) -> Property:
    words, unit = split_unit(key)
    return Property(key, words if unit == unit_of_value else key_words(key))


@lru_cache(maxsize=2**14)
def _read_label(label: str, key: str | None, is_literal: bool, has_namesake: bool) -> Value:
    """`key` is the property whose object it is; a subject has none."""
    text = " ".join(label.split())
    if not is_literal:
        if boolean := TYPED_BOOLEAN.fullmatch(text):
            return flag(label, boolean[1] == "1")
        text = kg.entity_label(text) if kg.LITERAL.fullmatch(text) else read_identifier(text, has_namesake)
    value = read_words(text or label) if key is None else read_text(text or label, key)
    return value._replace(written=label)
