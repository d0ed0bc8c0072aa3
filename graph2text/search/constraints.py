"""A search that knows which phrases its texts should have, and how often.

Where some are required, the beam is shared among banks, each of the texts that have written equally
much of them (dynamic beam allocation; Post and Vilar 2018, Hu et al. 2019). So one place for a phrase
competes with another, and the model's probability decides between them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graph2text.corpus.vocabulary import END
from graph2text.search.beam import Scorer

PiecePhrase = tuple[int, ...]

MOVES = 5  # a text offers this many moves that advance a required phrase, and as many that do not
ENDING = 4  # the weight of END's log-probability; with less, texts stop after their last required phrase
# The cost of going on where the model would sooner end than not, while a phrase is still required.
# Without it the cheapest place for an unlikely name is after the full stop.
OVERRUN = 15.0


@dataclass
class Rule:
    """The reward and penalties for saying one thing, in any of its phrases, as log-probabilities."""

    phrases: set[PiecePhrase] = field(default_factory=set)
    reward: float = 0  # added for each mention, up to `least`
    forfeit: float = 0  # the cost of ending without it; infinite if it is required
    most: float = math.inf
    penalty: float = 0  # the cost of each mention beyond `most`
    least: int = 1  # how often it must be said
    start: int = 0  # if it is required, the search urges it only once a text has this many pieces


class Tables(NamedTuple):
    """A batch's rules. All the phrases of an item lie end to end along one axis, of places."""

    pieces: Tensor  # (batch, 1, places)
    owners: Tensor  # the rule of the place's phrase
    first: Tensor  # true where a phrase starts
    shares: Tensor  # how much of the phrase is written once the place is
    effects: Tensor  # (batch, 1, places, rules) what reaching the place adds to each rule's count
    reward: Tensor  # (batch, 1, rules), as are the rest
    forfeit: Tensor
    most: Tensor
    penalty: Tensor
    least: Tensor
    start: Tensor

    @classmethod
    def of(cls, batch: Sequence[Sequence[Rule]], device: torch.device) -> "Tables":
        def stack(arrays: Sequence[np.ndarray]) -> Tensor:
            shape = np.max([array.shape for array in arrays], axis=0)
            padded = [np.pad(array, [(0, gap) for gap in shape - array.shape]) for array in arrays]
            return torch.from_numpy(np.stack(padded)[:, None]).to(device)

        return cls(*map(stack, zip(*map(_arrays, batch), strict=True)))


class Constrained:
    """A scorer that follows every phrase in every beam. Give its `choose` to the search as well."""

    def __init__(self, scorer: Scorer, rules: Sequence[Sequence[Rule]], device: torch.device) -> None:
        self.scorer, self.tables = scorer, Tables.of(rules, device)
        self.expected = torch.zeros_like(self.tables.first[:, 0])  # (batch * beam, places) may come next
        self.counts = torch.zeros_like(self.tables.most[:, 0])  # (batch * beam, rules)
        self.length = 0

    def step(self, previous: Tensor) -> Tensor:
        log_probs, tables = self.scorer.step(previous), self.tables
        reached = self.expected.unflatten(0, previous.shape) & (tables.pieces == previous[:, :, None])
        counts = self.counts.unflatten(0, previous.shape) + reached.float() @ tables.effects[:, 0]
        expected = tables.first | (reached & (tables.shares < 1)).roll(1, dims=2)
        self.counts, self.expected = counts.flatten(0, 1), expected.flatten(0, 1)

        def by_piece(of_rules: Tensor, of_places: Tensor) -> Tensor:
            """For each piece, the greatest product of the two over the places that it would reach."""
            values = (of_rules.gather(2, tables.owners.expand_as(expected)) * of_places * expected).float()
            return torch.zeros_like(log_probs).scatter_reduce_(
                2, tables.pieces.expand_as(values), values, "amax"
            )

        unsaid, last = counts < tables.least, tables.shares == 1
        owed = unsaid & tables.forfeit.isinf()
        self.debt = (owed * (tables.least - counts)).sum(dim=2, keepdim=True)
        self.progress = by_piece(owed & (tables.start <= self.length), tables.shares)
        self.length += 1
        changes = by_piece(tables.reward * unsaid, last) - by_piece(
            tables.penalty * (counts >= tables.most), last
        )
        changes -= OVERRUN * ((self.debt > 0) & (log_probs[:, :, END, None] > math.log(0.5)))
        changes[:, :, END] = -torch.where(unsaid, tables.forfeit, 0).sum(dim=2)
        log_probs[:, :, END] *= ENDING
        return log_probs + changes

    def choose(self, totals: Tensor, beam: int) -> tuple[Tensor, Tensor]:
        """The best move of each bank, the furthest bank first; then the second best of each, and so on."""
        width, vocabulary = totals.shape[1:]
        onward, count = self.progress > 0, min(MOVES if width > 1 else beam, vocabulary)
        moves = [totals.masked_fill(others, -torch.inf).topk(count) for others in (onward, ~onward)]
        scores, pieces = (torch.cat(part, dim=2) for part in zip(*moves, strict=True))
        choices = pieces + vocabulary * torch.arange(width, device=totals.device)[:, None]
        banks = self.debt - self.progress.gather(2, pieces)  # how much is still to be written
        scores, order = scores.flatten(1).sort(descending=True, stable=True)
        choices, banks = (x.flatten(1).gather(1, order) for x in (choices, banks))
        ranks = (banks[:, :, None] == banks[:, None]).tril(-1).sum(dim=2)
        turns = (ranks + banks / (banks + 1)).masked_fill(scores.isinf(), torch.inf)
        kept = turns.topk(min(beam, turns.shape[1]), largest=False).indices.sort().values
        return scores.gather(1, kept), choices.gather(1, kept)

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.scorer.select(items, rows)
        self.expected, self.counts = self.expected[rows], self.counts[rows]
        if len(items) < len(self.tables.pieces):
            self.tables = Tables(*(table[items] for table in self.tables))


def _arrays(rules: Sequence[Rule]) -> tuple[np.ndarray, ...]:
    """One item's part of each of the tables."""
    owners = {phrase: i for i, rule in enumerate(rules) for phrase in sorted(rule.phrases)}
    # Finishing a phrase counts for its rule, and takes back what was counted for shorter ones inside it.
    effects: dict[PiecePhrase, np.ndarray] = {}
    for phrase in sorted(owners, key=len):
        inner = (phrase[start:end] for end in range(len(phrase) + 1) for start in range(end))
        effects[phrase] = np.eye(len(rules))[owners[phrase]] - sum(effects.get(part, 0) for part in inner)
    places = [(phrase, i) for phrase in owners for i in range(len(phrase))]
    reaching = [effects[phrase] * (i + 1 == len(phrase)) for phrase, i in places]
    sayable = set(owners.values())
    amounts = [
        (r.reward, r.forfeit if i in sayable else 0, r.most, r.penalty, r.least, r.start)
        for i, r in enumerate(rules)
    ]
    return (
        np.array([phrase[i] for phrase, i in places], np.int64),
        np.array([owners[phrase] for phrase, _ in places], np.int64),
        np.array([i == 0 for _, i in places], bool),
        np.array([(i + 1) / len(phrase) for phrase, i in places], np.float32),
        np.array(reaching, np.float32).reshape(len(places), len(rules)),
        *np.array(amounts, np.float32).T,
    )
