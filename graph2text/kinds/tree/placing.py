"""Keeping marks from the wrong edge of a sentence, and from each other, while its families are ordered.

A gap between two words has room for one *separator*: a comma, a colon, a dash, or some stops. A phrase with
more separators than gaps *spills* the rest at its edges. So the "b" and "c" of "a, b, c." each spill a comma,
and as the stop has the gap after "c", both commas must go to the left.

A member of a family has a *shape*: a mark's sort (text/marks.py), or WORD and then the sorts that it spills.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from graph2text.graphs.trees import Tree, dependents, depth_first
from graph2text.kinds.tree.treesort import ROOTS
from graph2text.text.marks import (
    DASH,
    END,
    PAUSE,
    SEPARATORS,
    START,
    STOP,
    WORD,
    is_clash,
    read_after,
    sort_of,
)

CLOSING_ORDER = ')"-,.('  # of the sorts, where several marks follow a family's last word

MemberShape = str


class Surroundings(NamedTuple):
    """Of the family that is being ordered. Families are visited from the left, so all before it is known."""

    before: str = START  # a sort
    rest: tuple[
        tuple[int, MemberShape, bool], ...
    ] = ()  # what follows, and whether each has a family to order
    after: str = WORD  # a sort; a separator if the next phrase needs the gap


class Placing:
    def __init__(self, tree: Tree, hosts: Sequence[int], dashes_touch: bool = False) -> None:
        """If `dashes_touch` other marks in this language, they may stand anywhere."""
        self.sorts = [sort_of(word.lemma, dashes_touch) if word.is_mark else WORD for word in tree.words]
        self.end = END if STOP in self.sorts else WORD  # without a stop, any mark may be last: "Dear Kim,"
        self.children, self.phrases = dependents(hosts), list(self.sorts)
        self.movable = {
            i for i, word in enumerate(tree.words) if self.sorts[i] in (PAUSE, DASH) and not word.hint
        }
        self.with_separators: set[int] = set()
        for family in [*reversed(depth_first(self.children)), ROOTS]:
            shapes = [self.phrases[child] for child in self.children[family]]
            shapes += [self.sorts[family]] * (family != ROOTS)
            if separators := _separators(shapes):
                self.with_separators.add(family)
            if family != ROOTS and len(shapes) > 1:
                gaps = max(_words(shapes) - 1, 0)
                self.phrases[family] = WORD + separators[: max(len(separators) - gaps, 0)]

    def start(self) -> Surroundings:
        return Surroundings(after=self.end)

    def best(
        self,
        around: Surroundings,
        family: int,
        placed: Sequence[int],
        left: Sequence[int],
        choices: list[int],
    ) -> set[int]:
        """The choices after which the family can be finished with the fewest clashes."""
        done = tuple(self._shape(word, family) for word in placed)
        shapes, clashes = sorted(self._shape(word, family) for word in left), {}
        for shape in {self._shape(word, family) for word in choices}:
            i = shapes.index(shape)
            others = (*shapes[:i], *shapes[i + 1 :])
            clashes[shape] = _fewest_clashes(around.before, (*done, shape), others, around.after)
        fewest = min(clashes.values())
        return {word for word in choices if clashes[self._shape(word, family)] == fewest}

    def given(self, around: Surroundings, family: int, order: Sequence[int]) -> Surroundings:
        """The next family's surroundings, once this one has its order."""
        if not self.with_separators:
            return around
        members = [(i, self._shape(i, family), i != family and bool(self.children[i])) for i in order]
        before, rest = around.before, (*members, *around.rest)
        for i, (_, shape, has_family) in enumerate(rest):
            if has_family:
                return Surroundings(before, rest[i + 1 :], self._after(rest[i + 1 :]))
            before = read_after(before, shape)
        return around

    def clashes(self, order: Sequence[int]) -> int:
        """Those of a finished sentence."""
        return _walk(START, [*(self.sorts[word] for word in order), self.end])[0]

    def mend(self, order: list[int]) -> list[int]:
        """Move each separator that had no room to the start of the largest phrase that has no mark there.

        This happens where a mark hangs from a word that it does not stand beside.
        """
        clashes = self.clashes(order)
        for mark in [word for word in order if clashes and word in self.movable]:
            others = [word for word in order if word != mark]
            if self.clashes(others) < clashes and (gaps := self._free_gaps(others)):
                gap = max(gaps, key=gaps.__getitem__)
                order = [*others[:gap], mark, *others[gap:]]
                clashes = self.clashes(order)
        return order

    def _free_gaps(self, order: Sequence[int]) -> dict[int, int]:
        """The places between two words, each with the size of the largest phrase that starts there."""
        starts, sizes, gaps = {word: i for i, word in enumerate(order)}, dict.fromkeys(order, 1), {}
        for word in reversed(depth_first(self.children)):
            if word in starts:
                below = [child for child in self.children[word] if child in starts]
                sizes[word] += sum(sizes[child] for child in below)
                start = starts[word] = min(starts[i] for i in (word, *below))
                if start and self.sorts[order[start - 1]] == self.sorts[order[start]] == WORD:
                    gaps[start] = sizes[word]
        return gaps

    def _shape(self, word: int, family: int) -> MemberShape:
        return self.sorts[word] if word == family else self.phrases[word]

    def _after(self, rest: Sequence[tuple[int, MemberShape, bool]]) -> str:
        """What stands first in the rest, if each phrase spills to its right whenever it can."""
        plain = next((i for i, (_, shape, _) in enumerate(rest) if shape == WORD), len(rest))
        after = WORD if plain < len(rest) else self.end
        for _, shape, _ in reversed(rest[:plain]):
            if shape.startswith(WORD):
                spill = shape[1:] if is_clash(shape[1], after) else shape[2:]
                after = spill[-1:] or WORD
            elif shape != '"':
                after = shape
        return after


@lru_cache(maxsize=2**12)
def _fewest_clashes(
    before: str, placed: tuple[MemberShape, ...], left: tuple[MemberShape, ...], after: str
) -> int:
    """Those of the members that are placed, and those that the rest cannot avoid for want of gaps."""
    if not (words := _words(left)):
        return _walk(before, [*placed, *sorted(left, key=CLOSING_ORDER.find), after])[0]
    (clashes, before), separators = _walk(before, placed), _separators(left)
    first = any(not is_clash(before, sort) for sort in separators)
    last = any(not is_clash(sort, after) for sort in separators)
    return clashes + max(len(separators) - (first + words - 1 + last), 0)


def _walk(before: str, shapes: Sequence[MemberShape]) -> tuple[int, str]:
    """The clashes and the last sort, if each phrase spills to its left whenever it can."""
    clashes = 0
    for shape in shapes:
        if shape.startswith(WORD):
            spill = shape[1:]
            if spill and spill[-1] != STOP and not is_clash(before, spill[-1]):
                spill = spill[:-1]
            clashes, before = clashes + max(len(spill) - 1, 0), spill[:1] or WORD
        else:
            clashes, before = clashes + is_clash(before, shape), read_after(before, shape)
    return clashes, before


def _words(shapes: Sequence[MemberShape]) -> int:
    return sum(shape.startswith(WORD) for shape in shapes)


def _separators(shapes: Sequence[MemberShape]) -> str:
    """The sorts of those that need a gap each. Stops can share one, and come first."""
    sorts = "".join(shapes)
    return "".join(sort * (sort in sorts if sort == STOP else sorts.count(sort)) for sort in SEPARATORS)
