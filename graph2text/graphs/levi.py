"""The extended Levi graph (section 2.2 of the HetGT paper), and the baseline's linearisation.

Each relation becomes a node, and each node a chain of its pieces. An arrow is a `default` edge:

    graph          sleep --ARG0--> otter
    Levi graph     sleep -> :ARG0 -> otter
    with pieces    sleep -> :ARG0 -> ot -> ter

Every `default` edge has a `reverse` twin, and every node a `self` loop. Where the nodes are words in
order, a `forward` edge with a `backward` twin joins each to the next (section 3.1). An edge of any other
type is the user's own: it runs both ways, and is in no subgraph but the one of its type.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import Generic, TypeVar

from graph2text.core.example import Edge, Graph, Node

EDGE_TYPES = ("default", "reverse", "self")  # every graph has these
PAPER_TYPES = (*EDGE_TYPES, "forward", "backward")
TWINS = {"reverse": "default", "backward": "forward"}
OPEN, CLOSE = Node(":("), Node(":)")

Pairs = list[tuple[int, int]]
T = TypeVar("T")
P = TypeVar("P")


def subgraphs(types: Iterable[str], apart: bool = True) -> dict[str, tuple[str, ...]]:
    """Section 2.3.2: a subgraph is a set of edge types. One more, `full`, joins every pair of nodes."""
    types = tuple(types)
    connected = tuple(kind for kind in types if kind in PAPER_TYPES or not apart)
    return {"connected": connected} | {kind: (kind, "self") for kind in types if kind != "self"}


@dataclass(frozen=True)
class LeviGraph(Generic[T]):
    nodes: list[T]
    default: Pairs
    others: dict[str, Pairs] = field(default_factory=dict)  # `forward`, and the user's own types

    def types(self) -> set[str]:
        return {*EDGE_TYPES, *self.others, *(twin for twin, kind in TWINS.items() if kind in self.others)}

    def edges(self) -> dict[str, Pairs]:
        stated = {"default": self.default, **self.others}
        twins = {twin: [(t, s) for s, t in stated[kind]] for twin, kind in TWINS.items() if kind in stated}
        edges = stated | twins | {"self": [(i, i) for i in range(len(self.nodes))]}
        return {kind: edges[kind] for kind in sort_types(edges)}

    def edge_rows(self, types: Sequence[str] = EDGE_TYPES) -> list[tuple[int, int, int]]:
        """Source, target and index in `types`: the form that is stored and batched."""
        edges = self.edges()
        return [(s, t, i) for i, kind in enumerate(types) for s, t in edges.get(kind, [])]

    def split(self, pieces_of: Callable[[T], Sequence[P]]) -> "LeviGraph[P]":
        """Make each node a chain. Edges into it reach the first piece; edges out leave the last."""
        pieces: list[P] = []
        chains = []
        for node in self.nodes:
            start = len(pieces)
            pieces += pieces_of(node)
            chains.append(range(start, len(pieces)))

        def within(nodes: Iterable[int]) -> Pairs:
            return [pair for node in nodes if len(chains[node]) > 1 for pair in pairwise(chains[node])]

        def between(pairs: Pairs) -> Pairs:
            return [(chains[source][-1], chains[target][0]) for source, target in pairs]

        others = {kind: between(pairs) for kind, pairs in self.others.items()}
        if "forward" in others:
            others["forward"] += within(sorted({end for pair in self.others["forward"] for end in pair}))
        return LeviGraph(pieces, within(range(len(chains))) + between(self.default), others)


def sort_types(types: Iterable[str]) -> list[str]:
    usual = PAPER_TYPES
    return sorted(set(types), key=lambda kind: (usual.index(kind) if kind in usual else len(usual), kind))


def set_apart(graph: Graph) -> tuple[Graph, list[Edge]]:
    """The graph without the edges of the user's own types, and those edges."""
    own = [edge for edge in graph.edges if edge.type not in PAPER_TYPES]
    return replace(graph, edges=[e for e in graph.edges if e.type in PAPER_TYPES]) if own else graph, own


def levi_graph(graph: Graph, apart: bool = True) -> LeviGraph[Node]:
    """The nodes' order gives positions: first mention in a depth-first walk, or words and then relations.

    An edge with no label needs no node. The labels of edges of the user's own types come last. Unless those
    are kept `apart`, they are `default` edges too, as corpora prepared by version 0.1 have them.
    """
    if graph.levi:
        return _as_given(graph)
    graph, own = set_apart(graph) if apart else (graph, [])
    nodes = list(graph.nodes) if graph.ordered else []
    index = {i: i for i in range(len(nodes))}
    pairs: dict[str, Pairs] = defaultdict(list, {"forward": list(pairwise(index))} if graph.ordered else {})
    steps = ((edge, edge.target, 0) for edge in graph.edges) if graph.ordered else walk(graph)
    for edge, node, _ in chain(steps, ((edge, edge.target, 0) for edge in own)):
        middle = [len(nodes)] if edge and edge.label else []
        nodes += [_relation(edge.label)] if edge and middle else []
        if node not in index:
            index[node] = len(nodes)
            nodes.append(graph.nodes[node])
        if edge:
            path = [index[edge.source], *middle, index[node]][:: -1 if edge.type in TWINS else 1]
            kind = TWINS.get(edge.type, edge.type)
            if kind in PAPER_TYPES or not apart:
                pairs["default"] += pairwise(path)
            if kind not in EDGE_TYPES:
                pairs[kind] += [*pairwise(path), *(() if kind == "forward" else pairwise(path[::-1]))]
    return LeviGraph(nodes, pairs.pop("default", []), dict(pairs))


def _as_given(graph: Graph) -> LeviGraph[Node]:
    """Return a file's own Levi graph, with any reverse edges and self loops that it lacks."""
    pairs: dict[str, dict[tuple[int, int], None]] = defaultdict(dict)
    for source, _, target, kind in graph.edges:
        pairs[TWINS.get(kind, kind)][(target, source) if kind in TWINS else (source, target)] = None
    others = {kind: list(found) for kind, found in pairs.items() if kind not in EDGE_TYPES}
    return LeviGraph(graph.nodes, list(pairs["default"]), others)


def linearize(graph: Graph) -> list[Node]:
    """The same walk, with brackets round each node that has children. A re-entrancy repeats its label.

    A sentence is just its words, and a Levi graph its nodes.
    """
    if graph.ordered or graph.levi:
        return graph.nodes
    steps = list(walk(graph))
    next_depths = [depth for _, _, depth in steps[1:]] + [0]
    nodes: list[Node] = []
    for (edge, node, depth), next_depth in zip(steps, next_depths, strict=True):
        if edge:
            nodes += [_relation(edge.label), OPEN] if next_depth > depth else [_relation(edge.label)]
        nodes += [graph.nodes[node]] + [CLOSE] * (depth - max(next_depth, 1))
    return nodes


def walk(graph: Graph) -> Iterator[tuple[Edge | None, int, int]]:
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


@lru_cache(maxsize=2**12)
def _relation(label: str) -> Node:
    return Node(":" + label.removeprefix(":"))
