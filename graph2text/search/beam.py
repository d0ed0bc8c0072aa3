"""Batched beam search over anything that scores the next piece."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from graph2text.corpus.vocabulary import END, START

BLOCK = 128


class Scorer(Protocol):
    def step(self, previous: Tensor) -> Tensor:
        """Take each beam's newest piece (batch, beam); give log-probabilities (batch, beam, vocabulary).

        The caller may overwrite them.
        """

    def select(self, items: Tensor, rows: Tensor) -> None:
        """Go on with these items of the batch, and with these rows of (batch * beam) as their beams."""


class Hypothesis(NamedTuple):
    pieces: list[int]  # without END
    score: float


def likeliest(totals: Tensor, beam: int) -> tuple[Tensor, Tensor]:
    """Of the moves (batch, beam, vocabulary), the scores and flat indices of those to make, best first.

    This is `topk`, which is slow, on only the blocks with the greatest maxima and the moves left over.
    """
    moves = totals.flatten(1)
    whole = moves.shape[1] // BLOCK * BLOCK
    if whole < 4 * beam * BLOCK:
        scores, choices = moves.topk(min(beam, moves.shape[1]))
        return scores, choices
    places = torch.arange(moves.shape[1], device=moves.device)
    blocks = moves[:, :whole].unflatten(1, (-1, BLOCK)).amax(dim=2).topk(beam).indices
    inside = (blocks[:, :, None] * BLOCK + places[:BLOCK]).flatten(1)
    candidates = torch.cat([inside, places[whole:].expand(len(moves), -1)], dim=1)
    scores, order = moves.gather(1, candidates).topk(beam)
    return scores, candidates.gather(1, order)


def time_to_drop(step: int, device: torch.device) -> bool:
    """To learn which items have finished is to wait for a GPU, so there they stay for a few more steps."""
    return device.type == "cpu" or step % 8 == 0


def beam_search(
    scorer: Scorer,
    limits: Tensor,
    beam: int,
    length_penalty: float,
    n_best: int = 1,
    choose: Callable[[Tensor, int], tuple[Tensor, Tensor]] = likeliest,
) -> list[list[Hypothesis]]:
    """The `n_best` texts of each item, by log-probability / length^length_penalty, with END counted.

    A text has at most `limits` (batch,) pieces before its END. An item is finished when no open
    text can be among them any more; or when `beam` texts have ended and none that is open is ahead.
    """
    device, count = limits.device, len(limits)
    found: dict[int, list[Hypothesis]] = {}
    items = torch.arange(count, device=device)  # those still searched
    texts = torch.full((count, 1, 1), START, device=device)  # (batch, beam, length)
    scores = torch.zeros(count, 1, device=device)  # (batch, beam) log-probabilities
    best = texts.expand(-1, n_best, -1)  # of the ended texts, filled out with END
    best_scores = torch.full((count, n_best), -torch.inf, device=device)
    ended = torch.zeros_like(items)

    while len(items):
        kept, (_, width, length) = torch.arange(len(items), device=device), texts.shape
        totals = scorer.step(texts[:, :, -1]).add_(scores[:, :, None])  # (batch, beam, vocabulary)
        endings = totals[:, :, END].clone()
        totals[:, :, END].fill_(-torch.inf)
        scores, choices = choose(totals, beam)
        scores = scores.masked_fill((length > limits)[:, None], -torch.inf)

        # A text ends only if that is among the `beam` best moves.
        worst_move = torch.cat([scores, endings], dim=1).topk(scores.shape[1]).values[:, -1:]
        endings = endings.masked_fill(endings < worst_move, -torch.inf)
        ended = ended + endings.isfinite().sum(dim=1)
        best_scores, winners = torch.cat([best_scores, endings / length**length_penalty], dim=1).topk(n_best)
        best = pad(torch.cat([best, texts], dim=1)[kept[:, None], winners], (0, 1), value=END)

        can_win = scores[:, 0] / (limits + 1) ** length_penalty > best_scores[:, -1]
        ahead = scores[:, 0] / length**length_penalty > best_scores[:, -1]
        going = can_win & (ahead | (ended < beam))
        scores = scores.masked_fill(~going[:, None], -torch.inf)
        parents, pieces = choices // totals.shape[2], choices % totals.shape[2]
        texts = torch.cat([texts[kept[:, None], parents], pieces[:, :, None]], dim=2)
        if time_to_drop(length, device) and not going.all():
            finished = (x[~going].tolist() for x in (items, best, best_scores))
            found |= {item: _hypotheses(rows, values) for item, rows, values in zip(*finished, strict=True)}
            kept = kept[going]
            items, limits, texts, scores, parents, best, best_scores, ended = (
                x[kept] for x in (items, limits, texts, scores, parents, best, best_scores, ended)
            )
        scorer.select(kept, (kept[:, None] * width + parents).flatten())
    return [found[item] for item in range(count)]


def _hypotheses(rows: list[list[int]], scores: list[float]) -> list[Hypothesis]:
    pairs = ((row, score) for row, score in zip(rows, scores, strict=True) if score > -torch.inf)
    return [Hypothesis(row[1 : row.index(END)], score) for row, score in pairs] or [
        Hypothesis([], -torch.inf)
    ]
