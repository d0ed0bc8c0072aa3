"""Batched beam search over anything that scores the next piece."""

from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from graph2text.corpus.vocabulary import END, START


class Scorer(Protocol):
    def step(self, previous: Tensor) -> Tensor:
        """Take each beam's newest piece (batch, beam); give log-probabilities (batch, beam, vocabulary)."""

    def select(self, items: Tensor, rows: Tensor) -> None:
        """Go on with these items of the batch, and with these rows of (batch * beam) as their beams."""


class Hypothesis(NamedTuple):
    pieces: list[int]  # without END
    score: float


def beam_search(scorer: Scorer, limits: Tensor, beam: int, length_penalty: float) -> list[Hypothesis]:
    """The best text of each item, by log-probability / length^length_penalty, with END counted.

    A text has at most `limits` (batch,) pieces before its END. An item leaves the batch when no
    open text can win any more; or when `beam` texts have ended and none that is open is ahead.
    """
    device, count = limits.device, len(limits)
    best = [Hypothesis([], -torch.inf)] * count
    items = torch.arange(count, device=device)  # those still searched
    best_scores = torch.full((count,), -torch.inf, device=device)
    ended = torch.zeros_like(items)
    texts = torch.full((count, 1, 1), START, device=device)  # (batch, beam, length)
    scores = torch.zeros(count, 1, device=device)  # (batch, beam) log-probabilities

    while len(items):
        length, width = texts.shape[2], texts.shape[1]
        totals = scores[:, :, None] + scorer.step(texts[:, :, -1])  # (batch, beam, vocabulary)
        vocabulary = totals.shape[2]
        endings = totals[:, :, END].clone()
        totals[:, :, END] = -torch.inf
        scores, choices = totals.flatten(1).topk(min(beam, width * vocabulary))
        scores = scores.masked_fill((length > limits)[:, None], -torch.inf)

        # A text ends only if that is among the `beam` best moves.
        worst_move = torch.cat([scores, endings], dim=1).topk(scores.shape[1]).values[:, -1:]
        endings = endings.masked_fill(endings < worst_move, -torch.inf)
        ended = ended + endings.isfinite().sum(dim=1)
        ending_scores, ending_beams = (endings / length**length_penalty).max(dim=1)
        for i in (ending_scores > best_scores).nonzero().flatten().tolist():
            best[int(items[i])] = Hypothesis(texts[i, ending_beams[i], 1:].tolist(), float(ending_scores[i]))
        best_scores = torch.maximum(best_scores, ending_scores)

        can_win = scores[:, 0] / (limits + 1) ** length_penalty > best_scores
        ahead = scores[:, 0] / length**length_penalty > best_scores
        going = (can_win & (ahead | (ended < beam))).nonzero().flatten()
        rows = (going[:, None] * width + choices[going] // vocabulary).flatten()
        kept = texts.flatten(0, 1)[rows].view(len(going), scores.shape[1], length)
        texts = torch.cat([kept, (choices[going] % vocabulary)[:, :, None]], dim=2)
        items, limits, scores, best_scores, ended = (
            x[going] for x in (items, limits, scores, best_scores, ended)
        )
        scorer.select(going, rows)
    return best
