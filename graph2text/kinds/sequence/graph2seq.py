"""What every network that writes piece by piece does: score whole texts, or one step of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor

from graph2text.graphs.levi import PAPER_TYPES
from graph2text.kinds.sequence.batch import Batch, collate
from graph2text.kinds.sequence.copying import Nodes, Trace
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import PieceCodec
from graph2text.nn.cache import Cache, History, keep_rows
from graph2text.nn.decoder import DecoderLayer
from graph2text.nn.layers import downcast
from graph2text.nn.layout import Grid, Layout
from graph2text.nn.losses import summed_loss
from graph2text.nn.network import Network
from graph2text.nn.watching import watching_heads
from graph2text.search.beam import Scorer

G = TypeVar("G", bound="Graph2Seq")


@dataclass
class State:
    """What the decoder knows of a batch of graphs, and of the texts so far."""

    nodes: Nodes
    caches: list[Cache]
    history: History
    written: Tensor | None = None  # (batch * beam, nodes)
    position: int = 0  # in the texts, of the piece that the next step reads

    def trace(self, previous: Tensor, stepping: bool) -> Trace:
        """Match each graph's nodes with pieces (batch, length), or (batch, beam) if `stepping`."""
        last = ((previous[:, :, None] == self.nodes.pieces[:, None]) & self.nodes.mask[:, None]).float()
        if not stepping:
            return Trace(last, last.cumsum(dim=1))
        self.written = last.flatten(0, 1) + (0 if self.written is None else self.written)
        return Trace(last, self.written.view_as(last))

    def select(self, graphs: Tensor, rows: Tensor) -> None:
        """Go on with these graphs, and with these rows of (batch * beam) as their beams."""
        if len(graphs) < len(self.nodes.mask):
            self.nodes = Nodes(*(keep_rows(tensor, graphs) for tensor in self.nodes))
            for cache in self.caches:
                cache.keep(graphs)
        self.written = None if self.written is None else self.written[rows]
        self.history.select(graphs, rows)


class Graph2Seq(Network):
    """A subclass reads the nodes and scores the pieces: see network.py, here and in kinds/backbone/."""

    edge_types: Sequence[str]
    connected: Sequence[str] = PAPER_TYPES  # the types in that subgraph
    labels: Sequence[str] = ()  # of the pieces, for plug-ins
    linear = False  # it reads each item's linearisation, and no edges

    def reading(self: G, codec: PieceCodec) -> G:
        """Build its heterographs as this codec means them."""
        self.connected, self.labels = codec.subgraph_types["connected"], codec.vocabulary.pieces
        return self

    def read_nodes(self, batch: Batch, layout: Layout) -> Tensor:
        """(nodes, width)"""
        raise NotImplementedError

    def score_pieces(self, previous: Tensor, layout: Layout, state: State, stepping: bool) -> Tensor:
        """Log-probabilities (tokens, vocabulary) of what follows each of `previous` (tokens,)."""
        raise NotImplementedError

    @property
    def decoder_layers(self) -> list[DecoderLayer]:
        return list(self.get_submodule("decoder").children())  # type: ignore[arg-type]

    def collate(self, items: Sequence[Item]) -> Batch:
        return collate(items, self.linear, self.device, self.edge_types, self.connected, self.labels)

    def forward(self, batch: Batch) -> Tensor:
        """Log-probabilities (tokens, vocabulary) at each place in the batch's texts."""
        return self.score_pieces(
            batch.previous, Layout(batch.lengths, self.device), self.encode(batch), False
        )

    def loss(self, batch: Batch, smoothing: float) -> Tensor:
        return summed_loss(self(batch), batch.target, smoothing)

    def encode(self, batch: Batch) -> State:
        layout = Layout(batch.graph.batch_num_nodes(), self.device)
        nodes, history = self.read_nodes(batch, layout), History(layout.batch, self.device)
        read = downcast(nodes)
        caches = [Cache(layout.pad(layer.graph.key_value(read)), history) for layer in self.decoder_layers]
        return State(Nodes(layout.pad(nodes), layout.pad(batch.pieces), layout.mask), caches, history)

    @property
    def is_compiled(self) -> bool:
        """Whether its scorer runs on our kernels. Then each core is best given batches of its own."""
        return False

    def scorer(self, items: Sequence[Item]) -> Scorer:
        """Encode the items, for a search."""
        return EagerDecoder(self, self.encode(self.collate(items)))

    def step(self, previous: Tensor, state: State) -> Tensor:
        """Take each beam's newest piece (batch, beam); give log-probabilities (batch, beam, vocabulary)."""
        batch, beam = previous.shape
        state.history.advance(beam)
        log_probs = self.score_pieces(previous.flatten(), Grid(batch, beam), state, True)
        state.position += 1
        return log_probs.unflatten(0, (batch, beam))

    @torch.inference_mode()
    def attention(self, batch: Batch) -> Tensor:
        """The decoder's attention (tokens, nodes) on each token's own graph: the mean of layers and heads."""
        return Layout(batch.lengths, self.device).pack(self.attention_by_head(batch).mean(dim=(0, 2)))

    @torch.inference_mode()
    def attention_by_head(self, batch: Batch) -> Tensor:
        """(layers, batch, heads, length, nodes)"""
        with watching_heads([layer.graph for layer in self.decoder_layers]) as seen:
            self(batch)
        return torch.stack([weights for (weights,) in seen])


@dataclass
class EagerDecoder:
    """A scorer for the search, in torch."""

    network: Graph2Seq
    state: State

    def step(self, previous: Tensor) -> Tensor:
        return self.network.step(previous, self.state)

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.state.select(items, rows)
