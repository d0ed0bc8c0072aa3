"""Non-projective orders, which TreeSort alone cannot reach.

A word can be *lifted*: it is then ordered in the family of a higher ancestor, its *host*
(Nivre and Nilsson 2005).
"""

import heapq
from collections.abc import Sequence

from graph2text.graphs.trees import dependents
from graph2text.kinds.tree.treesort import tree_linearize, tree_sort

MAX_LIFTS = 3


def hosts_after(heads: Sequence[int], lifts: Sequence[int]) -> list[int]:
    """Lift each word so many levels, but never above a root."""
    hosts = list(heads)
    for word, levels in enumerate(lifts):
        for _ in range(levels):
            if hosts[word] >= 0 and heads[hosts[word]] >= 0:
                hosts[word] = heads[hosts[word]]
    return hosts


def find_lifts(heads: Sequence[int], places: Sequence[int], fixed: Sequence[bool]) -> list[int]:
    """The lifts that make an order projective, shortest arc first. `fixed` words stay with their heads."""
    lifts, hosts = [0] * len(heads), list(heads)
    order = sorted(range(len(heads)), key=places.__getitem__)

    def under(word: int, ancestor: int) -> bool:
        while word not in (ancestor, -1):
            word = hosts[word]
        return word == ancestor

    def liftable(word: int) -> bool:
        if fixed[word] or lifts[word] == MAX_LIFTS or hosts[word] < 0 or heads[hosts[word]] < 0:
            return False
        start, end = sorted((places[word], places[hosts[word]]))
        return not all(under(between, hosts[word]) for between in order[start + 1 : end])

    def arc(word: int) -> tuple[int, int, int]:
        return abs(places[word] - places[hosts[word]]), places[word], word

    # A lift can make the arcs of the word's former host cross, and rarely others, which the next round finds.
    before = None
    while before != lifts and tree_linearize(tree_sort(hosts, places)) != order:
        before, children, waiting = list(lifts), dependents(hosts), sorted(map(arc, order))
        while waiting:
            if (next_arc := heapq.heappop(waiting)) == arc(word := next_arc[2]) and liftable(word):
                former, hosts[word] = hosts[word], heads[hosts[word]]
                lifts[word] += 1
                children[former].remove(word)
                children[hosts[word]].append(word)
                for other in (word, *children[former]):
                    heapq.heappush(waiting, arc(other))
    return lifts
