"""Version 2 of the labels that a network reads for triples: typed values in words, each with its unit.

>>> from graph2text.formats.triples import graph_of
>>> graph = simplify(graph_of([("Velm_Tourer", "Weight_in_lbs", "3410")]))
>>> [node.label for node in graph.nodes], graph.edges[0].label
(['Velm Tourer', '3,410 lb'], 'weight')
"""

from graph2text.core.example import Graph
from graph2text.english.values import spell
from graph2text.graphs import labels
from graph2text.graphs.facts import typed_facts
from graph2text.values.value import Value


def simplify(graph: Graph) -> Graph:
    """A label with no type is read as in version 1, unless its property gives it a unit."""
    values = labels.read_nodes(graph)
    for i, node in enumerate(graph.nodes):
        if node.value:
            values[i] = _words(node.value) or values[i]
    properties = []
    for edge, fact in zip(graph.edges, typed_facts(graph), strict=True):
        words = labels.read_property(edge.label)
        lost_its_unit = bool(fact.object.unit) and len(fact.property.words) < len(words)
        if lost_its_unit and edge.label == fact.property.key:
            words, values[edge.target] = labels.read_property(fact.property.words), spell(fact.object)
        properties.append(words)
    return labels.in_order(graph, values, properties)


def _words(value: Value) -> str:
    if value.kind == "nameless":
        return f"the {value.text or 'item'}"
    return spell(value)
