"""A graph's facts in readable words, as the checker and the planner take them."""

from typing import NamedTuple

from graph2text.core.example import Graph
from graph2text.graphs.labels import read_nodes, read_property

BOOLEANS = ("true", "false")


class Triple(NamedTuple):
    subject: str
    property: str
    object: str


def read_triples(graph: Graph) -> list[Triple]:
    """In the order of the edges."""
    values = read_nodes(graph)
    return [Triple(values[e.source], read_property(e.label), values[e.target]) for e in graph.edges]
