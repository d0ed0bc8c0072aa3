"""Families: the sets of words that the tree decoder orders, one after another (Du and Black, algorithm 1).

A family is a word with its dependents, and the roots make a first family of their own. TreeSort
orders a family and then visits its members' families from left to right. For "my dogs like bones":

    family     roots    like                 dogs
    members    like     dogs, like, bones    my, dogs

Such orders are projective. To reach the others, a word can be *lifted*: it is then ordered in the
family of a higher ancestor, its *host* (Nivre and Nilsson 2005).

>>> tree_linearize(tree_sort(hosts=[-1, 0, 1, 0], places=[2, 1, 0, 3]))  # like, dogs, my, bones
[2, 1, 0, 3]
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graph2text.graphs.trees import dependents

MAX_LIFTS = 3


class Member(NamedTuple):
    word: int
    family: int  # the word that heads it, or -1


def tree_sort(hosts: Sequence[int], places: Sequence[int]) -> list[Member]:
    """Every member of every family, in the order in which a decoder that knew the places would pick them."""
    children = dependents(hosts)
    members, stack = [], [-1]
    while stack:
        family = stack.pop()
        words = sorted(children[family] + [family] * (family >= 0), key=places.__getitem__)
        members += [Member(word, family) for word in words]
        stack += [word for word in reversed(words) if word != family and children[word]]
    return members


def tree_linearize(members: Iterable[Member]) -> list[int]:
    """TreeLinearize: put each sorted family in the place of its head."""
    families = defaultdict(list)
    for member in members:
        families[member.family].append(member)
    order, stack = [], families[-1][::-1]
    while stack:
        word, family = stack.pop()
        if word != family and word in families:
            stack += reversed(families[word])
        else:
            order.append(word)
    return order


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
