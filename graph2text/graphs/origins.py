"""Following a graph's nodes through simplifying and spelling, so that states can be given back to them."""

from collections import deque
from collections.abc import Collection
from dataclasses import replace

from graph2text.core.example import Example, Graph, Node

NO_NODE = -1  # the origin of a relation, a bracket or a prompt


def traced(example: Example) -> Example:
    return replace(example, graph=replace(example.graph, origins=range(len(example.graph.nodes))))


def marked(graph: Graph) -> Graph:
    """What was made of a traced graph, with each node knowing its own `origin`."""
    pairs = zip(graph.nodes, graph.origins, strict=True)
    return replace(graph, nodes=[replace(n, attributes=n.attributes | {"origin": i}) for n, i in pairs])


def origin(node: Node) -> int:
    return node.attributes.get("origin", NO_NODE)


def stand_ins(graph: Graph, kept: Collection[int]) -> list[int]:
    """For each node, itself if it is kept, or else the nearest kept one above it, or failing that below.

    >>> from graph2text.core.example import Edge
    >>> edges = [Edge(0, "name", 1), Edge(1, "op1", 2)]
    >>> stand_ins(Graph([Node("city"), Node("name"), Node("Velm"), Node("alone")], edges), {0})
    [0, 0, 0, -1]
    """
    found = [i if i in kept else NO_NODE for i in range(len(graph.nodes))]
    downwards = [(edge.source, edge.target) for edge in graph.edges]
    for pairs in (downwards, downwards + [pair[::-1] for pair in downwards]):
        near: list[list[int]] = [[] for _ in found]
        for source, target in pairs:
            near[source].append(target)
        queue = deque(i for i, stand_in in enumerate(found) if stand_in != NO_NODE)
        while queue:
            node = queue.popleft()
            for other in near[node]:
                if found[other] == NO_NODE:
                    found[other] = found[node]
                    queue.append(other)
    return found
