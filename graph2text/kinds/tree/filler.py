"""The deep track: putting function words and punctuation back into the gaps between ordered words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from graph2text.kinds.tree.batch import Gaps, Trees
from graph2text.kinds.tree.context import read_backwards
from graph2text.kinds.tree.ordering import average
from graph2text.nn.layers import Dropout, mlp, with_zero_row, without_autocast
from graph2text.nn.layout import Layout
from graph2text.settings import TreeSettings

MAX_IN_A_GAP = 6


class Filler(nn.Module):
    """A gap sums what it hears from the words beside it and from the phrases that begin or end in it.

    It then writes words from a closed list, each given the two before, until it writes 0.
    """

    def __init__(self, function_words: int, settings: TreeSettings) -> None:
        super().__init__()
        width = settings.width
        self.messages = mlp(2 * width, 2 * settings.feed_forward, 4 * width, settings.dropout)
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.backward_lstm = nn.LSTM(width, width, batch_first=True) if settings.sentence_lstm else None
        self.written = nn.Embedding(function_words + 1, width // 2)
        self.output = mlp(3 * width, 2 * settings.feed_forward, function_words + 1, settings.dropout)
        self.dropout = Dropout(settings.dropout)

    def read(self, g: Tensor, trees: Trees, gaps: Gaps) -> Tensor:
        """(words, width) -> (gaps, 2 * width)"""
        layout = Layout(gaps.lengths, g.device)
        pairs = torch.cat([g, with_zero_row(g).index_select(0, trees.heads)], dim=-1).index_select(
            0, gaps.word
        )
        messages = self.messages(pairs).float().view(-1, g.shape[1])
        heard = self.norm(
            g.new_zeros(len(layout.cells), g.shape[1]).index_add(0, gaps.edges.flatten(), messages)
        )
        with without_autocast(g):
            states, _ = self.lstm(layout.pad(heard))
        if self.backward_lstm:
            heard = heard + read_backwards(self.backward_lstm, heard, layout)
        return self.dropout(torch.cat([heard, layout.pack(states)], dim=-1))

    def forward(self, gaps: Tensor, last_but_one: Tensor, last: Tensor) -> Tensor:
        """(steps, 2 * width) and two words (steps,) -> scores (steps, function words + 1)"""
        return self.output(torch.cat([gaps, self.written(last_but_one), self.written(last)], dim=-1)).float()


class Filling(NamedTuple):
    words: list[int]  # function words' ids
    loss: float  # of log-probability, against the gap's first filling


def fill(fillers: Sequence[tuple[Filler, Tensor]], most: int) -> list[list[Filling]]:
    """For each gap, the `most` likeliest first steps, each continued greedily.

    Each filler comes with the gaps as it has read them. Several are averaged.
    """

    def log_probs(gaps: Tensor, last_but_one: Tensor, last: Tensor) -> Tensor:
        return average(
            [filler(read[gaps], last_but_one, last).log_softmax(dim=-1) for filler, read in fillers]
        )

    _, read = fillers[0]
    gaps = torch.arange(len(read), device=read.device)
    scores = log_probs(gaps, torch.zeros_like(gaps), torch.zeros_like(gaps))
    scores, first = scores.topk(min(most, scores.shape[1]))  # (gaps, most)
    words = gaps.new_zeros(first.numel(), 1 + MAX_IN_A_GAP)  # they follow a 0, and 0 ends them
    words[:, 1] = first.flatten()
    for step in range(2, 1 + MAX_IN_A_GAP):
        (going,) = words[:, step - 1].nonzero(as_tuple=True)
        best = log_probs(going // first.shape[1], words[going, step - 2], words[going, step - 1]).max(dim=-1)
        words[going, step] = best.indices
        scores.view(-1)[going] += best.values
    losses = (scores[:, :1] - scores).clamp(min=0).tolist()
    return [
        [Filling([word for word in row if word], loss) for row, loss in zip(rows, gap_losses, strict=True)]
        for rows, gap_losses in zip(words.view(*first.shape, -1).tolist(), losses, strict=True)
    ]
