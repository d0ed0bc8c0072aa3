"""Drawing texts at random, so that an item's text depends on its seed and never on its batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from graph2text.corpus.vocabulary import END, START
from graph2text.nn.cache import time_to_wait
from graph2text.search.beam import Hypothesis, Scorer, survivors


@dataclass(frozen=True)
class Sampling:
    seed: int = 1
    temperature: float = 1.0
    top_p: float = 0.85  # label smoothing spreads a tenth of the probability over senseless pieces


def draw(log_probs: Tensor, uniform: Tensor, sampling: Sampling) -> Tensor:
    """One piece for each row, from the likeliest that together have `top_p` of the probability."""
    probs, pieces = (log_probs / sampling.temperature).softmax(dim=-1).sort(descending=True, stable=True)
    totals = (probs * (probs.cumsum(dim=-1) - probs < sampling.top_p)).cumsum(dim=-1)
    return pieces.gather(1, torch.searchsorted(totals, uniform[:, None] * totals[:, -1:])).squeeze(1)


def sample(
    scorer: Scorer, limits: Tensor, keys: Sequence[Sequence[int]], sampling: Sampling, length_penalty: float
) -> list[Hypothesis]:
    """A text for each item, whose key picks its random numbers. It is scored as in beam search."""
    device, longest = limits.device, int(limits.max())
    streams = np.stack(
        [np.random.default_rng([sampling.seed, *key]).random(longest + 1, np.float32) for key in keys]
    )
    uniform, items = torch.from_numpy(streams).to(device), torch.arange(len(keys), device=device)
    texts = torch.full((len(keys), longest + 2), START, device=device)
    scores = torch.zeros(len(keys), device=device)
    for step in range(longest + 1):
        previous = texts[items, step]
        log_probs, ended = scorer.step(previous[:, None]).squeeze(1), previous == END
        pieces = draw(log_probs, uniform[items, step], sampling)
        texts[items, step + 1] = pieces.masked_fill_(ended | (limits[items] == step), END)
        scores[items] += log_probs.gather(1, pieces[:, None]).squeeze(1).masked_fill(ended, 0)
        if time_to_wait(step + 1, device):
            going = survivors(pieces != END)
            if not len(going):
                break
            items = items[going]
            scorer.select(going, going)
    drawn = [row[1 : row.index(END)] for row in texts.tolist()]
    return [
        Hypothesis(row, s / (len(row) + 1) ** length_penalty)
        for row, s in zip(drawn, scores.tolist(), strict=True)
    ]
