"""The deep track: putting function words and punctuation back into the gaps between ordered words."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graph2text.nn.layers import Dropout, mlp, with_zero_row, without_autocast
from graph2text.nn.layout import Layout
from graph2text.settings import TreeSettings
from graph2text.tree.batch import Gaps, Trees
from graph2text.tree.context import read_backwards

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


def fill(fillers: Sequence[tuple[Filler, Tensor]]) -> Tensor:
    """The likeliest words (gaps, MAX_IN_A_GAP), filled out with 0. Each filler comes with what it read."""
    _, gaps = fillers[0]
    words = torch.zeros(len(gaps), 2 + MAX_IN_A_GAP, dtype=torch.int64, device=gaps.device)
    going = torch.arange(len(gaps), device=gaps.device)
    for step in range(MAX_IN_A_GAP):
        before = words[going, step], words[going, step + 1]
        chances = torch.stack([filler(read[going], *before).softmax(dim=-1) for filler, read in fillers])
        words[going, step + 2] = chances.sum(dim=0).argmax(dim=-1)
        going = going[words[going, step + 2] > 0]
    return words[:, 2:]
