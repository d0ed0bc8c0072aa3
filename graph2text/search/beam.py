"""Batched beam search over anything that scores the next piece."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from graph2text.corpus.vocabulary import END, START
from graph2text.nn.cache import time_to_wait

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


def likeliest(log_probs: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor]:
    """Of the moves (batch, beam, vocabulary), the totals and flat indices of those to make, best first.

    A move's total adds its beam's score. This is `topk`, which is slow, on only the blocks with the
    greatest maxima and the pieces left over.
    """
    count, width, vocabulary = log_probs.shape
    blocks = vocabulary // BLOCK
    if width * blocks < 4 * beam:
        totals, choices = (log_probs + scores[:, :, None]).flatten(1).topk(min(beam, width * vocabulary))
        return totals, choices
    maxima = log_probs[:, :, : blocks * BLOCK].unflatten(2, (blocks, BLOCK)).amax(dim=3)
    chosen = (maxima + scores[:, :, None]).flatten(1).topk(beam).indices
    starts = chosen // blocks * vocabulary + chosen % blocks * BLOCK
    places = torch.arange(max(BLOCK, width), device=scores.device)
    left_over = places[:width, None] * vocabulary + blocks * BLOCK + places[: vocabulary % BLOCK]
    inside = (starts[:, :, None] + places[:BLOCK]).flatten(1)
    candidates = torch.cat([inside, left_over.flatten().expand(count, -1)], dim=1)
    totals = log_probs.flatten(1).gather(1, candidates) + scores.gather(1, candidates // vocabulary)
    totals, order = totals.topk(beam)
    return totals, candidates.gather(1, order)


def survivors(going: Tensor) -> Tensor:
    """Return the indices where `going` is true. The last ones fill the gaps, so that few rows move."""
    places = going.nonzero().squeeze(1)
    order = torch.arange(len(places), device=going.device)
    order[~going[: len(places)]] = places[places >= len(places)]
    return order


def beam_search(
    scorer: Scorer,
    limits: Tensor,
    beam: int,
    length_penalty: float,
    n_best: int = 1,
    choose: Callable[[Tensor, int], tuple[Tensor, Tensor]] | None = None,
) -> list[list[Hypothesis]]:
    """The `n_best` texts of each item, by log-probability / length^length_penalty, with END counted.

    A text has at most `limits` (batch,) pieces before its END. An item is finished when no open
    text can be among them any more; or when `beam` texts have ended and none that is open is ahead.
    `choose` picks the moves from their totals, if they are not to be the likeliest.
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
        log_probs = scorer.step(texts[:, :, -1])  # (batch, beam, vocabulary)
        endings, vocabulary = log_probs[:, :, END] + scores, log_probs.shape[2]
        log_probs[:, :, END].fill_(-torch.inf)
        if choose:
            scores, choices = choose(log_probs.add_(scores[:, :, None]), beam)
        else:
            scores, choices = likeliest(log_probs, scores, beam)
        del log_probs  # frees its memory for the next step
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
        parents, pieces = choices // vocabulary, choices % vocabulary
        texts = torch.cat([texts[kept[:, None], parents], pieces[:, :, None]], dim=2)
        if time_to_wait(length, device) and not going.all():
            finished = (x[~going].tolist() for x in (items, best, best_scores))
            found |= {item: _hypotheses(rows, values) for item, rows, values in zip(*finished, strict=True)}
            kept = survivors(going)
            items, limits, texts, scores, parents, best, best_scores, ended = (
                x[kept] for x in (items, limits, texts, scores, parents, best, best_scores, ended)
            )
        if len(items):
            scorer.select(kept, (kept[:, None] * width + parents).flatten())
    return [found[item] for item in range(count)]


def _hypotheses(rows: list[list[int]], scores: list[float]) -> list[Hypothesis]:
    pairs = ((row, score) for row, score in zip(rows, scores, strict=True) if score > -torch.inf)
    return [Hypothesis(row[1 : row.index(END)], score) for row, score in pairs] or [
        Hypothesis([], -torch.inf)
    ]
