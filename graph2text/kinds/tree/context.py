"""A token in its ordered sentence. It takes the place of Du and Black's BERT and features."""

import torch
from torch import Tensor, nn

from graph2text.kinds.tree.batch import Outlines, Sentences
from graph2text.nn.layers import Dropout, mlp, without_autocast
from graph2text.nn.layout import Layout
from graph2text.settings import TreeSettings
from graph2text.text.edits import CASES


class Context(nn.Module):
    """A token in its sentence, which decides whether it is edited, its case, and how it joins the next.

    It reads the token's vector from the encoder, its own and its neighbours' attributes, and the
    outline of the next form. So "an", "l'" and the "ca" of "ca n't" follow what is really written.
    """

    def __init__(self, function_words: int, letters: int, settings: TreeSettings) -> None:
        super().__init__()
        width = settings.width
        self.others = nn.Parameter(torch.randn(1 + function_words, width) * 0.3)  # first, a sentence's edge
        self.sides = nn.Embedding(3, width)
        self.flags, self.letters = nn.Embedding(2, width // 2), nn.Embedding(letters, width // 2)
        self.mix = mlp(5 * width, settings.feed_forward, width, settings.dropout)
        self.edited = nn.Linear(width, 2)
        self.case = nn.Linear(width, len(CASES))
        self.join = mlp(2 * width, width // 2, 3, settings.dropout)  # SPACE, TOUCH or FUSE
        self.lstms = nn.ModuleList(
            nn.LSTM(width, width // 2, batch_first=True) for _ in range(2 if settings.sentence_lstm else 0)
        )
        self.dropout = Dropout(settings.dropout)

    def gather(self, x: Tensor, g: Tensor, sentences: Sentences, bert: Tensor | None) -> Tensor:
        """What does not depend on forms (tokens, 4, width): a state, and three tokens' attributes."""
        x, g = torch.cat([x, self.others]), torch.cat([g, self.others])
        state = g.index_select(0, sentences.word) + self.sides(sentences.side)
        if self.lstms:
            layout, read = Layout(sentences.lengths, g.device), self.dropout(state)
            forwards, backwards = (
                read_forwards(self.lstms[0], read, layout),
                read_backwards(self.lstms[1], read, layout),
            )
            state = state + torch.cat([forwards, backwards], dim=-1)
        if bert is not None:
            state = state + bert
        around = [x.index_select(0, words) for words in (sentences.word, sentences.before, sentences.after)]
        return torch.stack([state, *around], dim=1)

    def forward(self, gathered: Tensor, outlines: Outlines, sentences: Sentences) -> Tensor:
        following = self._embed(outlines.edited, outlines.first).roll(-1, 0) * ~sentences.last[:, None]
        _, own, _, _ = gathered.unbind(1)
        return own + self.mix(torch.cat([gathered.flatten(1), following], dim=-1))

    def join_scores(self, context: Tensor, outlines: Outlines) -> Tensor:
        return self.join(torch.cat([context, self._embed(outlines.edited, outlines.last)], dim=-1))

    def _embed(self, edited: Tensor, letter: Tensor) -> Tensor:
        return torch.cat([self.flags(edited), self.letters(letter)], dim=-1)


def read_forwards(lstm: nn.Module, x: Tensor, layout: Layout) -> Tensor:
    """(rows, width) -> the LSTM's states (rows, its width)"""
    with without_autocast(x):
        return layout.pack(lstm(layout.pad(x.float()))[0])


def read_backwards(lstm: nn.Module, x: Tensor, layout: Layout) -> Tensor:
    return read_forwards(lstm, x.flip(0), Layout(layout.lengths.flip(0), x.device)).flip(0)
