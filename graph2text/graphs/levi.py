"""The extended Levi graph (section 2.2 of the HetGT paper), and the baseline's linearisation.

Each relation becomes a node, and each node a chain of its pieces. An arrow is a `default` edge:

    graph          sleep --ARG0--> otter
    Levi graph     sleep -> :ARG0 -> otter
    with pieces    sleep -> :ARG0 -> ot -> ter

Every `default` edge has a `reverse` twin, and every node a `self` loop.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from graph2text.example import Edge, Graph, Node

EDGE_TYPES = ("default", "reverse", "self")

# Section 2.3.2: a subgraph is a set of edge types. The fourth, `full`, joins every pair of nodes.
SUBGRAPHS = {
    "connected": ("default", "reverse", "self"),
    "default": ("default", "self"),
    "reverse": ("reverse", "self"),
}
OPEN, CLOSE = Node(":("), Node(":)")

T = TypeVar("T")
P = TypeVar("P")


@dataclass(frozen=True)
class LeviGraph(Generic[T]):
    nodes: list[T]
    default: list[tuple[int, int]]

    def edges(self) -> dict[str, list[tuple[int, int]]]:
        return {
            "default": self.default,
            "reverse": [(target, source) for source, target in self.default],
            "self": [(i, i) for i in range(len(self.nodes))],
        }

    def edge_rows(self) -> list[tuple[int, int, int]]:
        """Source, target and index in EDGE_TYPES: the form that is stored and batched."""
        return [(*pair, EDGE_TYPES.index(kind)) for kind, pairs in self.edges().items() for pair in pairs]

    def split(self, pieces_of: Callable[[T], Sequence[P]]) -> "LeviGraph[P]":
        """Make each node a chain. Edges into it reach the first piece; edges out leave the last."""
        pieces: list[P] = []
        chains = []
        for node in self.nodes:
            start = len(pieces)
            pieces += pieces_of(node)
            chains.append(range(start, len(pieces)))
        within = [pair for chain in chains for pair in pairwise(chain)]
        between = [(chains[source][-1], chains[target][0]) for source, target in self.default]
        return LeviGraph(pieces, within + between)


def levi_graph(graph: Graph) -> LeviGraph[Node]:
    """Nodes are in order of first mention in a depth-first walk; that order gives their positions."""
    nodes: list[Node] = []
    default = []
    index: dict[int, int] = {}
    for edge, node, _ in _walk(graph):
        relation = len(nodes)
        if edge:
            nodes.append(_relation(edge))
        if node not in index:
            index[node] = len(nodes)
            nodes.append(graph.nodes[node])
        if edge:
            default += [(index[edge.source], relation), (relation, index[node])]
    return LeviGraph(nodes, default)


def linearize(graph: Graph) -> list[Node]:
    """The same walk, with brackets round each node that has children. A re-entrancy repeats its label."""
    steps = list(_walk(graph))
    next_depths = [depth for _, _, depth in steps[1:]] + [0]
    nodes: list[Node] = []
    for (edge, node, depth), next_depth in zip(steps, next_depths, strict=True):
        if edge:
            nodes += [_relation(edge), OPEN] if next_depth > depth else [_relation(edge)]
        nodes += [graph.nodes[node]] + [CLOSE] * (depth - max(next_depth, 1))
    return nodes


def _walk(graph: Graph) -> Iterator[tuple[Edge | None, int, int]]:
    """Each edge once, with its target and depth: from the root, then from any node not yet reached."""
    outgoing = graph.outgoing()
    targets = {edge.target for edge in graph.edges}
    seen: set[int] = set()
    for start in [graph.root, *sorted(range(len(graph.nodes)), key=lambda i: i in targets)]:
        stack: list[tuple[Edge | None, int, int]] = [] if start in seen else [(None, start, 0)]
        while stack:
            _, node, depth = step = stack.pop()
            yield step
            if node not in seen:
                seen.add(node)
                stack += [(edge, edge.target, depth + 1) for edge in reversed(outgoing[node])]


def _relation(edge: Edge) -> Node:
    return Node(":" + edge.label.removeprefix(":"))
