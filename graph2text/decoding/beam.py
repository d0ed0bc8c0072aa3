"""Batched beam search over anything that scores the next piece."""

from collections.abc import Callable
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


def likeliest(totals: Tensor, beam: int) -> tuple[Tensor, Tensor]:
    """Of the moves (batch, beam, vocabulary), the scores and flat indices of those to make, best first."""
    scores, choices = totals.flatten(1).topk(min(beam, totals.shape[1] * totals.shape[2]))
    return scores, choices


def beam_search(
    scorer: Scorer,
    limits: Tensor,
    beam: int,
    length_penalty: float,
    n_best: int = 1,
    choose: Callable[[Tensor, int], tuple[Tensor, Tensor]] = likeliest,
) -> list[list[Hypothesis]]:
    """The `n_best` texts of each item, by log-probability / length^length_penalty, with END counted.

    A text has at most `limits` (batch,) pieces before its END. An item leaves the batch when no
    open text can be among them any more; or when `beam` texts have ended and none that is open is ahead.
    """
    device, count = limits.device, len(limits)
    best: list[list[Hypothesis]] = [[] for _ in range(count)]
    items = torch.arange(count, device=device)  # those still searched
    best_scores = torch.full((count, n_best), -torch.inf, device=device)
    ended = torch.zeros_like(items)
    texts = torch.full((count, 1, 1), START, device=device)  # (batch, beam, length)
    scores = torch.zeros(count, 1, device=device)  # (batch, beam) log-probabilities

    while len(items):
        length, width = texts.shape[2], texts.shape[1]
        totals = scores[:, :, None] + scorer.step(texts[:, :, -1])  # (batch, beam, vocabulary)
        vocabulary = totals.shape[2]
        endings = totals[:, :, END].clone()
        totals[:, :, END] = -torch.inf
        scores, choices = choose(totals, beam)
        scores = scores.masked_fill((length > limits)[:, None], -torch.inf)

        # A text ends only if that is among the `beam` best moves.
        worst_move = torch.cat([scores, endings], dim=1).topk(scores.shape[1]).values[:, -1:]
        endings = endings.masked_fill(endings < worst_move, -torch.inf)
        ended = ended + endings.isfinite().sum(dim=1)
        endings = endings / length**length_penalty
        for i, j in (endings > best_scores[:, -1:]).nonzero().tolist():
            best[int(items[i])].append(Hypothesis(texts[i, j, 1:].tolist(), float(endings[i, j])))
        best_scores = torch.cat([best_scores, endings], dim=1).topk(n_best).values

        can_win = scores[:, 0] / (limits + 1) ** length_penalty > best_scores[:, -1]
        ahead = scores[:, 0] / length**length_penalty > best_scores[:, -1]
        going = (can_win & (ahead | (ended < beam))).nonzero().flatten()
        rows = (going[:, None] * width + choices[going] // vocabulary).flatten()
        kept = texts.flatten(0, 1)[rows].view(len(going), scores.shape[1], length)
        texts = torch.cat([kept, (choices[going] % vocabulary)[:, :, None]], dim=2)
        items, limits, scores, best_scores, ended = (
            x[going] for x in (items, limits, scores, best_scores, ended)
        )
        scorer.select(going, rows)
    return [
        sorted(found, key=lambda text: -text.score)[:n_best] or [Hypothesis([], -torch.inf)] for found in best
    ]
