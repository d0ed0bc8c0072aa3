"""From ordered lemmas to written words (Du and Black, section 3.4)."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from graph2text.core.devices import send
from graph2text.nn.layers import Dropout, mlp, without_autocast
from graph2text.nn.layout import Layout
from graph2text.settings import TreeSettings
from graph2text.text.edits import CASES, COPY, SKIP
from graph2text.tree.batch import Sentences
from graph2text.tree.items import END, REACH
from graph2text.tree.lexicon import LETTERS

MOVES = LETTERS.index(COPY), LETTERS.index(SKIP)


class Context(nn.Module):
    """A token in its sentence, which decides whether it is edited, its case, and how it joins the next.

    It reads the token's vector from the encoder, its own and its neighbours' attributes, and the
    outline of the next form. So "an", "l'" and the "ca" of "ca n't" follow what is really written.
    An outline is whether a form is edited, its first letter and its last.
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

    def gather(self, x: Tensor, g: Tensor, sentences: Sentences) -> Tensor:
        """What does not depend on forms (tokens, 4, width)."""
        x, g = torch.cat([x, self.others]), torch.cat([g, self.others])
        state = g.index_select(0, sentences.word) + self.sides(sentences.side)
        if self.lstms:
            layout, read = Layout(sentences.lengths, g.device), self.dropout(state)
            forwards, backwards = (
                read_forwards(self.lstms[0], read, layout),
                read_backwards(self.lstms[1], read, layout),
            )
            state = state + torch.cat([forwards, backwards], dim=-1)
        around = [x.index_select(0, words) for words in (sentences.word, sentences.before, sentences.after)]
        return torch.stack([state, *around], dim=1)

    def forward(self, gathered: Tensor, outlines: Tensor, sentences: Sentences) -> Tensor:
        following = self._embed(outlines[:, 0], outlines[:, 1]).roll(-1, 0) * ~sentences.last[:, None]
        return gathered[:, 1] + self.mix(torch.cat([gathered.flatten(1), following], dim=-1))

    def join_scores(self, context: Tensor, outlines: Tensor) -> Tensor:
        return self.join(torch.cat([context, self._embed(outlines[:, 0], outlines[:, 2])], dim=-1))

    def _embed(self, edited: Tensor, letter: Tensor) -> Tensor:
        return torch.cat([self.flags(edited), self.letters(letter)], dim=-1)


class Speller(nn.Module):
    """A character-level encoder and decoder with attention. The context gives the decoder's first state,
    and joins its output, as the paper's features do. It writes edits (graphs/edits.py), not the form itself.
    """

    def __init__(self, letters: int, settings: TreeSettings) -> None:
        super().__init__()
        width, half = settings.width, settings.width // 2
        self.letters = nn.Embedding(letters, half)
        self.encoder = nn.LSTM(half, half, batch_first=True, bidirectional=True)
        self.first = nn.Linear(width, width)
        self.decoder = nn.LSTM(half + width, width, batch_first=True)
        self.output = mlp(3 * width, width, letters, settings.dropout)

    def forward(self, context: Tensor, letters: Tensor, edits: Tensor) -> Tensor:
        """(words, width), and ids (words, length) on the CPU -> the edits' log-probability (words,)"""
        (read, mask), (edits, layout) = self._read(letters), _lay_out(edits, context.device)
        previous = nn.functional.pad(edits, (1, -1))
        inputs = self._inputs(read, previous, _moves(previous).cumsum(dim=1))
        h = _run(self.decoder, inputs, layout, self._first_state(context))
        scores = self.output(layout.pack(self._attend(h, read, mask, context))).float()
        return -layout.pad(nn.functional.cross_entropy(scores, layout.pack(edits), reduction="none")).sum(
            dim=1
        )

    def spell(self, context: Tensor, letters: Tensor) -> Tensor:
        """The likeliest edit at each step (words, steps). A word ends at END, unless it runs out of steps."""
        (read, mask), state = self._read(letters), self._first_state(context)
        edits = letters.new_zeros(len(letters), 1, device=context.device)
        while edits.shape[1] <= REACH and not (edits == END).any(dim=1).all():
            cursor = _moves(edits).sum(dim=1, keepdim=True)
            h, state = self.decoder(self._inputs(read, edits[:, -1:], cursor), state)
            scores = self.output(self._attend(h, read, mask, context))
            edits = torch.cat([edits, scores[:, :, 1:].argmax(dim=-1) + 1], dim=1)
        return edits[:, 1:]

    def _read(self, letters: Tensor) -> tuple[Tensor, Tensor]:
        letters, layout = _lay_out(letters, self.letters.weight.device)
        return _run(self.encoder, self.letters(letters), layout), layout.mask

    def _first_state(self, context: Tensor) -> tuple[Tensor, Tensor]:
        cell = self.first(context)[None].float()
        return cell.tanh(), cell

    def _inputs(self, read: Tensor, previous: Tensor, cursor: Tensor) -> Tensor:
        """The last edit, and the letter that the edits have reached."""
        cursor = cursor.clamp(max=read.shape[1] - 1)[:, :, None].expand(-1, -1, read.shape[2])
        return torch.cat([self.letters(previous), read.gather(1, cursor)], dim=-1)

    def _attend(self, h: Tensor, read: Tensor, mask: Tensor, context: Tensor) -> Tensor:
        weights = (h @ read.mT).masked_fill(~mask[:, None], -torch.inf).softmax(dim=-1)
        return torch.cat([h, weights @ read, context[:, None].expand_as(h)], dim=-1)


def read_forwards(lstm: nn.Module, x: Tensor, layout: Layout) -> Tensor:
    """(rows, width) -> the LSTM's states (rows, its width)"""
    with without_autocast(x):
        return layout.pack(lstm(layout.pad(x.float()))[0])


def read_backwards(lstm: nn.Module, x: Tensor, layout: Layout) -> Tensor:
    return read_forwards(lstm, x.flip(0), Layout(layout.lengths.flip(0), x.device)).flip(0)


def _lay_out(ids: Tensor, device: torch.device) -> tuple[Tensor, Layout]:
    """Each word as far as its END."""
    layout = Layout((ids == END).int().argmax(dim=1) + 1, device)
    return send(ids[:, : layout.length], device), layout


def _run(lstm: nn.LSTM, x: Tensor, layout: Layout, state: tuple[Tensor, Tensor] | None = None) -> Tensor:
    """The states (words, length, width). Packing only the places, on the CPU, spares waiting for a GPU."""
    grid = torch.arange(layout.batch * layout.length, device="cpu").view(layout.batch, -1)
    places = pack_padded_sequence(grid, layout.lengths, batch_first=True, enforce_sorted=False)
    cells, order, back = (send(t, x.device) for t in (places.data, *places[2:]) if t is not None)
    with without_autocast(x):
        h = lstm(PackedSequence(x.flatten(0, 1)[cells], places.batch_sizes, order, back), state)[0].data
    return h.new_zeros(grid.numel(), h.shape[1]).index_copy(0, cells, h).unflatten(0, grid.shape)


def _moves(edits: Tensor) -> Tensor:
    return (edits == MOVES[0]) | (edits == MOVES[1])
