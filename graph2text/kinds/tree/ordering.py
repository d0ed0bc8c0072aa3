"""Beam search over TreeSort, for a whole batch at once. Each step picks one word of the current family."""

from collections import Counter
from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

import torch
from torch import Tensor

from graph2text.graphs.trees import Tree, dependents, subtree_keys
from graph2text.kinds.tree.batch import Families, Trees
from graph2text.kinds.tree.placing import Placing, Surroundings
from graph2text.kinds.tree.pointer import FamilyPointer
from graph2text.kinds.tree.treesort import TreeSort, tree_linearize, tree_sort
from graph2text.nn.layout import Layout
from graph2text.nn.tensors import join, lengths_of
from graph2text.text.marks import can_pair, mark_kind

# Words that a model cannot tell apart tie, but for rounding errors that depend on the batch. So passing
# over a candidate costs this much in the search, which is more than those errors, though not in the score.
TIE = 1e-4


class Order(NamedTuple):
    tokens: list[int]  # words; the filler adds function words, as minus their ids
    score: float  # its log-probability


class PartialOrder(NamedTuple):
    state: TreeSort
    around: Surroundings  # of the current family
    placed: tuple[int, ...]  # of that family
    candidates: list[int]  # the rest of it
    score: float = 0
    passed: int = 0  # candidates that it has passed over


class Search:
    """One tree's beam."""

    def __init__(
        self, tree: Tree, hosts: Sequence[int], beam: int, margin: float, dashes_touch: bool = False
    ) -> None:
        self.beam, self.margin, self.placing = beam, margin, Placing(tree, hosts, dashes_touch)
        self.members = tree_sort(hosts, range(len(hosts)))
        self.index: dict[tuple[int, int], int] = {member: i for i, member in enumerate(self.members)}
        self.keys = subtree_keys(tree)
        self.marks = [word.lemma if word.is_mark else "" for word in tree.words]
        self.with_marks = {
            family
            for word, family in self.members
            if mark_kind(self.marks[word]) and not tree.words[word].hint
        }
        copies = Counter((self.keys[word], family) for word, family in self.members)
        self.with_copies = {family for (_, family), count in copies.items() if count > 1}
        start = TreeSort(dependents(hosts))
        self.hypotheses = [PartialOrder(start, self.placing.start(), (), start.candidates())]

    def columns(self, hypothesis: PartialOrder) -> list[int]:
        """Its candidates' places among the members."""
        family = hypothesis.state.family
        return [self.index[word, family] for word in hypothesis.candidates]

    def step(self, log_probs: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
        """Given each candidate's, keep the best picks. Give the hypothesis and the member of each."""
        moves = []
        for source, hypothesis in enumerate(self.hypotheses):
            for rank, (word, log_prob) in enumerate(self._choices(hypothesis, log_probs[source])):
                score, passed = hypothesis.score + log_prob, hypothesis.passed + rank
                moves.append((passed * TIE - score, source, word, score, passed))
        moves.sort()
        before, self.hypotheses, picks = self.hypotheses, [], []
        highest_cost = moves[0][0] + self.margin
        for cost, source, word, score, passed in moves[: self.beam]:
            if cost <= highest_cost:
                self.hypotheses.append(self._pick(before[source], word, score, passed))
                picks.append((source, self.index[word, before[source].state.family]))
        return picks

    def _pick(self, hypothesis: PartialOrder, word: int, score: float, passed: int) -> PartialOrder:
        state, around, placed = hypothesis.state, hypothesis.around, (*hypothesis.placed, word)
        if candidates := [other for other in hypothesis.candidates if other != word]:
            return PartialOrder(state, around, placed, candidates, score, passed)
        around, state = self.placing.given(around, state.family, placed), state.given(placed)
        return PartialOrder(state, around, (), state.candidates(), score, passed)

    def _choices(self, hypothesis: PartialOrder, log_probs: Sequence[float]) -> list[tuple[int, float]]:
        """Equal subtrees, such as two commas, are one choice. Marks must pair, and must not clash."""
        if len(log_probs) == 1:
            return [(hypothesis.candidates[0], 0)]
        family = hypothesis.state.family
        choices = [pair for pair in zip(hypothesis.candidates, log_probs, strict=True) if pair[1] > -inf]
        if family in self.with_copies:
            choices = self._merge_copies(choices)
        if family in self.with_marks:
            choices = [choice for choice in choices if self._can_pair(hypothesis, choice[0])] or choices
        if family in self.placing.with_separators:
            _, around, placed, left, *_ = hypothesis
            best = self.placing.best(around, family, placed, left, [word for word, _ in choices])
            choices = [choice for choice in choices if choice[0] in best]
        return choices

    def _merge_copies(self, choices: list[tuple[int, float]]) -> list[tuple[int, float]]:
        copies = Counter(self.keys[word] for word, _ in choices)
        merged = []
        for word, log_prob in choices:
            if count := copies.pop(self.keys[word], 0):
                merged.append((word, log_prob + log(count)))
        return merged

    def _can_pair(self, hypothesis: PartialOrder, word: int) -> bool:
        placed = [self.marks[other] for other in (*hypothesis.placed, word)]
        return can_pair(placed, [self.marks[other] for other in hypothesis.candidates if other != word])

    def orders(self) -> list[Order]:
        """Best first, but those with the fewest clashes of marks before all others."""
        orders = [Order(tree_linearize(each.state.picked), each.score) for each in self.hypotheses]
        orders.sort(key=lambda order: self.placing.clashes(order.tokens))
        return [order._replace(tokens=self.placing.mend(order.tokens)) for order in orders]


class PointerState:
    """One model's pointer, with the LSTM's state for every hypothesis of a batch."""

    def __init__(self, pointer: FamilyPointer, g: Tensor, families: Families) -> None:
        self.pointer = pointer
        self.members = pointer.read(g, families, Layout(families.lengths, g.device))
        self.h, self.state = pointer.lstm(torch.zeros_like(self.members.vectors[:, :1]))

    def log_probs(self, beams: Layout, candidates: Tensor) -> Tensor:
        """Both C_t and the result are (batch, beam, members)."""
        u = self.pointer.scores(beams.pad(self.h[:, 0]), self.members, candidates).nan_to_num()
        return u.masked_fill(~self.pointer.allowed(self.members, candidates), -inf).log_softmax(dim=-1)

    def advance(self, trees: Tensor, sources: Tensor, members: Tensor) -> None:
        """Each is (hypotheses,): its tree, the hypothesis that it extends, and the member that it picked."""
        state = tuple(part[:, sources] for part in self.state)
        self.h, self.state = self.pointer.lstm(self.members.vectors[trees, members, None], state)


def find_orders(
    pointers: Sequence[tuple[FamilyPointer, Tensor]], trees: Trees, searches: Sequence[Search]
) -> list[list[Order]]:
    """Each tree's orders, best first. A pointer comes with its encoder's vectors; several are averaged."""
    families = Families(trees, [search.members for search in searches])
    scorers = [PointerState(pointer, g, families) for pointer, g in pointers]
    size = int(families.lengths.max())
    for step in range(size):
        live = [search.hypotheses if step < len(search.members) else [] for search in searches]
        beams = Layout(lengths_of(live), trees.device)
        cells = [
            (tree * beams.length + row) * size + column
            for tree, hypotheses in enumerate(live)
            for row, hypothesis in enumerate(hypotheses)
            for column in searches[tree].columns(hypothesis)
        ]
        found = iter(_log_probs(scorers, beams, join([cells], trees.device), size).tolist())
        picks, first = [], 0
        for tree, hypotheses in enumerate(live):
            if hypotheses:
                moves = searches[tree].step([[next(found) for _ in each.candidates] for each in hypotheses])
                if step + 1 < len(searches[tree].members):
                    picks += [(tree, first + source, member) for source, member in moves]
                first += len(hypotheses)
        if picks:
            for scorer in scorers:
                scorer.advance(*join([picks], trees.device).unbind(1))
    return [search.orders() for search in searches]


def _log_probs(scorers: Sequence[PointerState], beams: Layout, cells: Tensor, size: int) -> Tensor:
    """Of the candidates, which are given as cells of a (batch, beam, members) grid."""
    candidates = beams.mask.new_zeros(beams.batch, beams.length, size)
    candidates.view(-1)[cells] = True
    return average([scorer.log_probs(beams, candidates).flatten()[cells] for scorer in scorers])


def average(log_probs: Sequence[Tensor]) -> Tensor:
    """An ensemble's: the logarithm of the mean probability."""
    return torch.stack(list(log_probs)).logsumexp(dim=0) - log(len(log_probs))
