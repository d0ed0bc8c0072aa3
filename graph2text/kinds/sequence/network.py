"""The HetGT paper's network, which trains from scratch: embeddings, encoder, decoder and our copying."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graph2text.graphs.levi import EDGE_TYPES
from graph2text.kinds.sequence.batch import Batch
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.kinds.sequence.copying import Copier
from graph2text.kinds.sequence.graph2seq import Graph2Seq, State
from graph2text.nn.decoder import Attention, DecoderLayer
from graph2text.nn.hetgt import HetGTStack
from graph2text.nn.layers import Embedding, FeedForward, initialize, log_softmax
from graph2text.nn.layout import Layout
from graph2text.settings import Architecture


class HetGTModel(Graph2Seq):
    """One matrix embeds nodes and text and gives the output scores."""

    decoder_parts = ("decoder", "norm", "copier")

    def __init__(
        self, vocabulary: int, settings: Architecture, edge_types: Sequence[str] = EDGE_TYPES
    ) -> None:
        super().__init__()
        self.edge_types, width = edge_types, settings.width
        self.title, self.width = f"a sequence model with {settings.encoder}", width
        self.linear = settings.encoder == "transformer"
        if self.linear:
            settings = settings.model_copy(update={"subgraphs": ("full",), "aggregation": "residual"})
        self.embedding = Embedding(vocabulary, settings)
        self.encoder = HetGTStack(settings)
        self.decoder = nn.ModuleList(
            DecoderLayer(
                lambda: nn.LayerNorm(width),
                lambda: Attention(width, settings.heads, width // settings.heads),
                lambda: FeedForward(settings),
                settings.dropout,
            )
            for _ in range(settings.decoder_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.copier = Copier(width) if settings.copying else None
        initialize(self)

    @classmethod
    def build(cls, codec: SequenceCodec, settings: Architecture) -> "HetGTModel":
        return cls(len(codec.vocabulary), settings, codec.edge_types).reading(codec)

    def read_nodes(self, batch: Batch, layout: Layout) -> Tensor:
        return self.encoder(batch.graph, self.embedding(batch.pieces, layout.positions))

    def score_pieces(self, previous: Tensor, layout: Layout, state: State, stepping: bool) -> Tensor:
        x = self.embedding(
            previous, torch.full_like(previous, state.position) if stepping else layout.positions
        )
        if self.copier:
            trace = state.trace(layout.pad(previous), stepping)
            x = x + self.copier.read(state.nodes, trace, layout)
        own_text = state.history.visible[:, None] if stepping else None
        for layer, cache in zip(self.decoder, state.caches, strict=True):
            x = layer(x, layout, cache, state.nodes.mask, stepping, own_text)
        x = self.norm(x)
        logits = nn.functional.linear(x, self.embedding.weight).float()
        return self.copier(x, logits, state.nodes, trace, layout) if self.copier else log_softmax(logits)
