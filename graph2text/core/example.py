"""The plain records that every layer shares."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from graph2text.core.errors import UserError
from graph2text.values.columns import Column
from graph2text.values.value import Property, Value


@dataclass(frozen=True)
class Node:
    """A label, and what else the file says of it. docs/formats.md lists the attributes."""

    label: str
    attributes: dict[str, Any] = field(default_factory=dict)
    value: Value | None = field(default=None, compare=False, repr=False)  # None if the reader knew no type


class Edge(NamedTuple):
    source: int
    label: str
    target: int
    type: str = "default"


@dataclass(frozen=True)
class Graph:
    """A directed, labelled graph. It may have cycles and need not be connected."""

    nodes: list[Node]
    edges: list[Edge]
    root: int = 0
    ordered: bool = False  # the nodes are the words of a sentence, from first to last
    levi: bool = False  # relations are nodes already, so the edges' labels mean nothing
    # What the edges' labels mean, where the reader knew more than a label says.
    properties: Mapping[str, Property] = field(default_factory=dict, compare=False, repr=False)
    # For each edge, the row of the table that it came from, counted from 0.
    rows: Sequence[int] = field(default=(), compare=False, repr=False)
    # For each node, the one that it was made from, if a caller follows them through simplifying.
    origins: Sequence[int] = field(default=(), compare=False, repr=False)

    @property
    def kind(self) -> str:
        if self.levi or not self.ordered:
            return "Levi graph" if self.levi else "graph"
        return "parsed sentence" if self.edges or self.nodes[0].attributes else "plain sentence"

    def outgoing(self) -> list[list[Edge]]:
        """Each node's edges, in the order written."""
        edges: list[list[Edge]] = [[] for _ in self.nodes]
        for edge in self.edges:
            edges[edge.source].append(edge)
        return edges

    def neighbours(self) -> list[set[int]]:
        """Of each node, those that an edge joins it to in either direction."""
        nodes: list[set[int]] = [set() for _ in self.nodes]
        for edge in self.edges:
            nodes[edge.source].add(edge.target)
            nodes[edge.target].add(edge.source)
        return nodes

    def in_degrees(self) -> Counter[int]:
        """How many edges reach each node. The root counts one more, as the way into the graph."""
        return Counter([self.root, *(edge.target for edge in self.edges)])

    def origins_of(self, nodes: Sequence[int]) -> list[int]:
        """For a graph that is made of these nodes."""
        return [self.origins[i] for i in nodes] if self.origins else []

    def without(self, dropped: set[int]) -> "Graph":
        """The graph less some nodes (never its root) and the edges that touch them."""
        kept = [i for i in range(len(self.nodes)) if i not in dropped]
        new = {old: i for i, old in enumerate(kept)}
        edges = [
            Edge(new[s], label, new[t], kind) for s, label, t, kind in self.edges if s in new and t in new
        ]
        nodes = [self.nodes[i] for i in kept]
        return replace(self, nodes=nodes, edges=edges, root=new[self.root], origins=self.origins_of(kept))


def find_cycle(heads: Sequence[int]) -> list[int]:
    """Some nodes that head each other; or none, if every chain of heads ends in -1."""
    rooted = {-1}
    for node in range(len(heads)):
        chain: dict[int, int] = {}
        while node not in rooted:
            if node in chain:
                return list(chain)[chain[node] :]
            chain[node], node = len(chain), heads[node]
        rooted.update(chain)
    return []


@dataclass(frozen=True)
class Example:
    """One item of a file: a graph and its reference texts, of which there may be none."""

    id: str
    graph: Graph
    texts: list[str] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    path: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    format: str = field(default="jsonl", compare=False)  # the format that it was read from
    rows: tuple[int, ...] = field(default=(), compare=False, repr=False)  # its table's rows, from 0
    columns: Sequence[Column] = field(default=(), compare=False, repr=False)  # that table's typed columns

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.line)
