"""The whole network: embeddings, encoder, decoder and copying."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from graph2text.corpus.batch import Batch, collate
from graph2text.corpus.codec import Item
from graph2text.graphs.levi import EDGE_TYPES
from graph2text.models.copying import Copier, Nodes, Trace
from graph2text.models.decoder import Cache, DecoderLayer
from graph2text.models.hetgt import HetGTEncoder
from graph2text.models.layers import Embedding
from graph2text.models.layout import Layout
from graph2text.settings import Architecture


@dataclass
class State:
    """What the decoder knows of a batch of graphs, and of the texts so far."""

    nodes: Nodes
    caches: list[Cache]
    written: Tensor | None = None  # (batch * beam, nodes)
    position: int = 0

    def trace(self, previous: Tensor, stepping: bool) -> Trace:
        """Match each graph's nodes with pieces (batch, length), or (batch, beam) if `stepping`."""
        last = ((previous[:, :, None] == self.nodes.pieces[:, None]) & self.nodes.real[:, None]).float()
        if not stepping:
            return Trace(last, last.cumsum(dim=1))
        self.written = last.flatten(0, 1) + (0 if self.written is None else self.written)
        return Trace(last, self.written.view_as(last))

    def select(self, graphs: Tensor, rows: Tensor) -> None:
        """Go on with these graphs, and with these rows of (batch * beam) as their beams."""
        if len(graphs) < len(self.nodes.real):
            self.nodes = Nodes(*(tensor[graphs] for tensor in self.nodes))
            for cache in self.caches:
                cache.nodes = cache.nodes[graphs]
        self.written = None if self.written is None else self.written[rows]
        for cache in self.caches:
            cache.past = None if cache.past is None else cache.past.index_select(0, rows)


class Graph2Seq(nn.Module):
    """One matrix embeds nodes and text and gives the output scores."""

    def __init__(
        self, vocabulary: int, settings: Architecture, edge_types: Sequence[str] = EDGE_TYPES
    ) -> None:
        super().__init__()
        self.edge_types = edge_types
        self.linear = settings.encoder == "transformer"  # the baseline reads the linearised graph
        if self.linear:
            settings = settings.model_copy(update={"subgraphs": ("full",), "aggregation": "residual"})
        self.embedding = Embedding(vocabulary, settings)
        self.encoder = HetGTEncoder(settings)
        self.decoder = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.decoder_layers))
        self.norm = nn.LayerNorm(settings.width)
        self.copier = Copier(settings.width) if settings.copying else None
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                if module.bias is not None:
                    nn.init.zeros_(module.bias)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def collate(self, items: Sequence[Item]) -> Batch:
        return collate(items, self.linear, self.device, self.edge_types)

    def forward(self, batch: Batch) -> Tensor:
        """Log-probabilities (tokens, vocabulary) at each place in the batch's texts."""
        layout = Layout(batch.lengths, self.device)
        return self._decode(batch.previous, layout.positions, layout, self.encode(batch), stepping=False)

    def encode(self, batch: Batch) -> State:
        layout = Layout(batch.graph.batch_num_nodes(), self.device)
        nodes = self.encoder(batch.graph, self.embedding(batch.pieces, layout.positions))
        caches = [
            Cache(layout.pad(cast(DecoderLayer, layer).graph.key_value(nodes))) for layer in self.decoder
        ]
        return State(Nodes(layout.pad(nodes), layout.pad(batch.pieces), layout.real), caches)

    def step(self, previous: Tensor, state: State) -> Tensor:
        """Take each beam's newest piece (batch, beam); give log-probabilities (batch, beam, vocabulary)."""
        batch, beam = previous.shape
        layout = Layout(torch.full((batch,), beam, device="cpu"), self.device)
        positions = torch.full_like(layout.positions, state.position)
        state.position += 1
        return self._decode(previous.flatten(), positions, layout, state, stepping=True).unflatten(
            0, (batch, beam)
        )

    def _decode(
        self, previous: Tensor, positions: Tensor, layout: Layout, state: State, stepping: bool
    ) -> Tensor:
        x = self.embedding(previous, positions)
        if self.copier:
            trace = state.trace(layout.pad(previous), stepping)
            x = x + self.copier.read(state.nodes, trace, layout)
        for layer, cache in zip(self.decoder, state.caches, strict=True):
            x = layer(x, layout, cache, state.nodes.real, stepping)
        x = self.norm(x)
        logits = nn.functional.linear(x, self.embedding.weight).float()
        return (
            self.copier(x, logits, state.nodes, trace, layout) if self.copier else logits.log_softmax(dim=-1)
        )


def summed_loss(log_probs: Tensor, target: Tensor, smoothing: float = 0) -> Tensor:
    """Cross-entropy with a target that spreads `smoothing` evenly over the vocabulary."""
    right = torch.nn.functional.nll_loss(log_probs, target, reduction="sum")
    return (1 - smoothing) * right - smoothing / log_probs.shape[1] * log_probs.sum()
