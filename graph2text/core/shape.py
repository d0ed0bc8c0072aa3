"""A graph's size, depth and re-entrancy, measured on a tree that spans it."""

from collections import deque
from typing import NamedTuple

from graph2text.core.example import Edge, Graph

DERIVED = {"reverse", "self", "forward", "backward"}  # a Levi graph's edges that follow from the others


class GraphShape(NamedTuple):
    nodes: int
    depth: int  # the edges from a top to the node furthest from any
    reentrancies: int  # the edges that lead to a node which another has reached


def stated_edges(graph: Graph) -> list[Edge]:
    return [edge for edge in graph.edges if edge.type not in DERIVED or not graph.levi]


def tops(graph: Graph) -> list[int]:
    """Where a walk may start, in order: the nodes with no parent, then the root, then any, for cycles."""
    targets = {edge.target for edge in stated_edges(graph)}
    return sorted(range(len(graph.nodes)), key=lambda i: (i in targets, i != graph.root))


def shape(graph: Graph) -> GraphShape:
    edges = stated_edges(graph)
    children: list[list[int]] = [[] for _ in graph.nodes]
    for edge in edges:
        children[edge.source].append(edge.target)
    orphans = set(range(len(graph.nodes))) - {edge.target for edge in edges}
    depths: dict[int, int] = {}
    for starts in (orphans, *({top} for top in tops(graph))):
        queue = deque(start for start in starts if start not in depths)
        depths.update(dict.fromkeys(queue, 0))
        while queue:
            node = queue.popleft()
            for child in children[node]:
                if child not in depths:
                    depths[child] = depths[node] + 1
                    queue.append(child)
    reached = sum(depth > 0 for depth in depths.values())
    return GraphShape(len(graph.nodes), max(depths.values(), default=0), len(edges) - reached)
