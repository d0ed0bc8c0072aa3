"""The networks of Du and Black 2019, "Learning to Order Graph Elements".

Section numbers are the paper's. What it does not have is marked as ours.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from graph2text.core.devices import send
from graph2text.graphs._dgl import dgl
from graph2text.kinds.tree.items import END, REACH
from graph2text.kinds.tree.lexicon import COLUMNS, LETTERS, PAPER_COLUMNS
from graph2text.nn.layers import Dropout, full_precision, mlp, without_autocast
from graph2text.nn.layout import Layout
from graph2text.nn.subgraphs import Subgraph, read_subgraph
from graph2text.settings import TreeSettings
from graph2text.text.edits import COPY, SKIP

NEIGHBOURS = {"both": "connected", "dependents": "reverse", "all": "full"}  # the subgraph for each setting
LEXICAL = torch.tensor(
    [COLUMNS.index(name) for name in ("lemma", "end3", "end2", "end1", "start")], device="cpu"
)
MOVES = LETTERS.index(COPY), LETTERS.index(SKIP)  # the edits that pass a letter of the lemma


class AttributeEmbedding(nn.Module):
    """Section 3.2: g_i0 = sum over attributes a of E[a(v_i)]. An unknown attribute adds nothing."""

    def __init__(self, attributes: int, settings: TreeSettings) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(attributes, settings.width) * 0.01)
        self.word_dropout = settings.word_dropout

    def forward(self, ids: Tensor, paper_only: bool = False) -> Tensor:
        """(words, columns) -> (words, width)"""
        if self.training and self.word_dropout:  # ours, so that rare lemmas are not learnt by heart
            lexical = send(LEXICAL, ids.device)
            ids = ids.clone()
            ids[:, lexical] *= torch.rand(len(ids), len(lexical), device=ids.device) >= self.word_dropout
        ids = ids[:, :PAPER_COLUMNS] if paper_only else ids
        summed = nn.functional.embedding_bag(
            ids, self.weight, mode="sum", per_sample_weights=(ids > 0).float()
        )
        return summed * self.weight.shape[1] ** 0.5


class GraphAttentionLayer(nn.Module):
    """Section 3.2, with j among the neighbours of i:

    e_ij = <W g_i, W g_j> / sqrt(d)
    g'_i = concat over heads of sum_j softmax(e_ij) g_j
    g = g' + FFN(g')
    """

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__()
        self.heads = settings.heads
        self.w = nn.Linear(settings.width, settings.width, bias=False)
        self.feed_forward = nn.Sequential(
            nn.Linear(settings.width, settings.feed_forward),
            nn.ReLU(),
            nn.Linear(settings.feed_forward, settings.width),
            Dropout(settings.dropout),
        )

    def forward(self, g: Tensor, subgraph: Subgraph) -> Tensor:
        keys, values = (x.unflatten(-1, (self.heads, -1)).float() for x in (self.w(g), g))
        with full_precision():
            g = subgraph.attend_by_dot(keys * keys.shape[-1] ** -0.5, keys, values).flatten(1)
        return g + self.feed_forward(g)


class GraphAttentionEncoder(nn.Module):
    """Section 3.2: g_i = sum over layers l of g_il. The norm is ours, lest the sum grow with depth."""

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__()
        self.settings = settings
        self.layers = nn.ModuleList(GraphAttentionLayer(settings) for _ in range(settings.encoder_layers))
        joined = (settings.encoder_layers + 1) * settings.width
        self.projection = nn.Linear(joined, settings.width) if settings.combine == "concat" else None
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, graph: "dgl.DGLGraph", x: Tensor) -> Tensor:
        """(words, width) -> (words, width)"""
        layout = Layout(graph.batch_num_nodes(), x.device)
        subgraph = read_subgraph(graph, NEIGHBOURS[self.settings.neighbours], layout, self.settings.backend)
        states = [x]
        for layer in self.layers:
            states.append(layer(states[-1], subgraph))
        return self.norm(self.projection(torch.cat(states, dim=-1)) if self.projection else sum(states))


class Pointer(nn.Module):
    """Section 3.3: u_it = <g_i, W1 h_t> + <g_i, W2 sum_{j in C_t} g_j>

    One LSTM reads every word that is picked, and h_t is its state. The candidates C_t are the words of the
    current family that are not yet picked. Dividing by sqrt(d) is ours.
    """

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__()
        width = settings.width
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.w1 = nn.Linear(width, width)
        self.w2 = nn.Linear(width, width, bias=False) if settings.candidate_term else None
        self.dropout = Dropout(settings.dropout)

    def point(self, h: Tensor, g: Tensor, candidates: Tensor) -> Tensor:
        """h is (batch, steps, width), g (batch, members, width), C_t and u (batch, steps, members)."""
        query = self.w1(self.dropout(h))
        if self.w2:
            query = query + self.w2(candidates.float() @ g)
        return (query @ g.mT).float() * h.shape[-1] ** -0.5


class Speller(nn.Module):
    """Section 3.4: a character-level encoder and decoder with attention.

    A word's context gives the decoder's first state, and joins its output. It is ours that the decoder
    writes edits to the lemma (text/edits.py), and not the form itself.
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
