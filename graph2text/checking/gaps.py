"""The parts of an AMR graph that a text drops whole, such as a clause.

A good text often has another word for one concept or two, but seldom for three that hang together.
"""

from collections.abc import Collection, Iterator

from graph2text.core.example import Graph

GAP = 3  # concepts


def gaps(graph: Graph, said: Collection[int], missing: Collection[int]) -> Iterator[list[int]]:
    """Each large group of `missing` nodes that are joined by paths with no `said` node on them."""
    neighbours, seen = graph.neighbours(), set(said)
    for start in sorted(missing):
        group, waiting = [], [start]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                group += [node] * (node in missing)
                waiting += neighbours[node]
        if len(group) >= GAP:
            yield sorted(group)
