"""TreeSort and TreeLinearize (Du and Black 2019, algorithm 1).

A *family* is a word with its dependents, and the roots make a first family of their own. TreeSort
orders a family and then visits its members' families from left to right. For "my dogs like bones":

    family     roots    like                 dogs
    members    like     dogs, like, bones    my, dogs

>>> tree_linearize(tree_sort(heads=[-1, 0, 1, 0], places=[2, 1, 0, 3]))  # like, dogs, my, bones
[2, 1, 0, 3]
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graph2text.graphs.trees import dependents

ROOTS = -1  # their family


class Member(NamedTuple):
    word: int
    family: int  # the word that heads it, or ROOTS


class TreeSort(NamedTuple):
    """The paper's recursion, paused where it asks for a family's order. So a beam can hold several."""

    children: list[list[int]]
    waiting: tuple[int, ...] = (ROOTS,)  # the families still to order, the next one first
    ordered: tuple[tuple[int, Sequence[int]], ...] = ()  # each finished family, with its order

    @property
    def family(self) -> int:
        return self.waiting[0]

    @property
    def picked(self) -> list[Member]:
        return [Member(word, family) for family, order in self.ordered for word in order]

    def candidates(self) -> list[int]:
        """The next family's words, or none when all are ordered."""
        if not self.waiting:
            return []
        return self.children[ROOTS] if self.family == ROOTS else [*self.children[self.family], self.family]

    def given(self, order: Sequence[int]) -> "TreeSort":
        """The state after the next family is put in this order."""
        family = self.family
        below = [word for word in order if word != family and self.children[word]]
        return TreeSort(self.children, (*below, *self.waiting[1:]), (*self.ordered, (family, order)))


def tree_sort(heads: Sequence[int], places: Sequence[int]) -> list[Member]:
    """Every member of every family, in the order in which a decoder that knew the places would pick them."""
    state = TreeSort(dependents(heads))
    while state.waiting:
        state = state.given(sorted(state.candidates(), key=places.__getitem__))
    return state.picked


def tree_linearize(members: Iterable[Member]) -> list[int]:
    """Put each sorted family in the place of its head."""
    families = defaultdict(list)
    for member in members:
        families[member.family].append(member)
    order, stack = [], families[ROOTS][::-1]
    while stack:
        word, family = stack.pop()
        if word != family and word in families:
            stack += reversed(families[word])
        else:
            order.append(word)
    return order
