"""HetGT inside T5: the pretrained network reads the flattened graph, and adapters give it the edges."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from graph2text.core.errors import UserError
from graph2text.kinds.backbone import t5
from graph2text.kinds.backbone.adapters import Adapter, EdgeBias, NeighbourEmbedding, find_paths
from graph2text.kinds.backbone.codec import BackboneCodec
from graph2text.kinds.backbone.lora import LowRankLinear, add_lora, merge_lora, plain_linear
from graph2text.kinds.backbone.pretrained import read_t5
from graph2text.kinds.sequence.batch import Batch
from graph2text.kinds.sequence.graph2seq import Graph2Seq, State
from graph2text.kinds.sequence.items import Item
from graph2text.nn.inference import pack_linear_layers
from graph2text.nn.layers import Dropout, log_softmax
from graph2text.nn.layout import Layout
from graph2text.nn.losses import LossOfLogits
from graph2text.nn.network import MAX_LAYERS
from graph2text.nn.packed import Int16Linear, PackedLinear, load_packed_weights, packed_weights
from graph2text.nn.subgraphs import Subgraph, read_subgraph
from graph2text.search.beam import Scorer
from graph2text.settings import BackboneSettings

logger = logging.getLogger(__name__)

MIN_LR_SCALE = 0.25


class GraphT5(Graph2Seq):
    """T5's own weights are empty until `load_pretrained` or `load_weights` assigns them."""

    decoder_parts = ("decoder", "decoder_bias", "decoder_norm", "text_adapters", "output", "added_output")
    output_in_int16: Int16Linear | None = None

    def __init__(self, codec: BackboneCodec, settings: BackboneSettings) -> None:
        super().__init__()
        self.settings, self.edge_types, self.shape = settings, codec.edge_types, codec.shape
        self.vocabulary, shape, rate = codec.vocabulary, codec.shape, settings.dropout
        self.title, self.width = "a sequence model with a backbone", shape.width
        self.backbone, self.revision = codec.settings.backbone, codec.settings.revision
        with torch.device("meta"):
            self.embedding = t5.empty_embedding(shape)
            self.output = None if shape.tied else nn.Linear(shape.width, shape.vocabulary, bias=False)
            self.encoder = nn.ModuleList(t5.EncoderLayer(shape, rate) for _ in range(shape.encoder_layers))
            self.decoder = nn.ModuleList(t5.decoder_layer(shape, rate) for _ in range(shape.decoder_layers))
            self.encoder_bias, self.decoder_bias = t5.PositionBias(shape, False), t5.PositionBias(shape, True)
            self.encoder_norm, self.decoder_norm = (t5.RMSNorm(shape.width, shape.epsilon) for _ in range(2))
        self.requires_grad_(settings.tuning in ("layers", "full"))
        if settings.tuning == "lora":
            add_lora(self.encoder, settings.rank)
            add_lora(self.decoder, settings.rank)
        for table in filter(None, (self.embedding, self.output)):
            table.requires_grad_(settings.tuning == "full")

        characters, symbols = len(codec.vocabulary.words), len(codec.vocabulary.symbols)
        self.added = nn.Parameter(torch.zeros(characters + symbols, shape.width))
        self.added_output = nn.Parameter(torch.zeros(characters, shape.width)) if characters else None
        self.dropout, alone = Dropout(rate), settings.tuning == "adapters"
        self.adapters = nn.ModuleList(
            Adapter(shape.width, settings, settings.structure)
            for _ in self.encoder
            if settings.structure or alone
        )
        self.text_adapters = nn.ModuleList(
            Adapter(shape.width, settings, False) for _ in self.decoder if alone
        )
        has_neighbours = settings.structure and settings.neighbour_embeddings
        self.neighbours = NeighbourEmbedding(shape.width, self.edge_types) if has_neighbours else None
        self.biases = nn.ModuleList(
            EdgeBias(len(self.edge_types), shape.heads) for _ in self.encoder if settings.structure
        )

    @classmethod
    def build(cls, codec: BackboneCodec, settings: BackboneSettings) -> "GraphT5":
        if max(codec.shape.encoder_layers, codec.shape.decoder_layers) > MAX_LAYERS:
            raise ValueError(f"it has over {MAX_LAYERS} layers")
        return cls(codec, settings).reading(codec)

    @property
    def stores_pretrained(self) -> bool:
        return self.settings.tuning != "lora"

    def load_pretrained(self, checksum: str = "") -> str:
        if not checksum:
            logger.info("Loading the backbone %r, which the corpus names.", self.backbone)
        backbone = read_t5(self.backbone, self.revision)
        try:
            self._take(backbone.weights())
        except (KeyError, IndexError, RuntimeError):
            raise UserError(f"`{self.backbone}` is no longer the model that this was prepared for") from None
        found = backbone.checksum()
        if checksum and found != checksum:
            cause = f"the weights of `{self.backbone}` are not those that this model was trained on"
            raise UserError(f"{cause}; they have changed, or their copy is damaged and must be fetched again")
        return found

    @torch.no_grad()
    def _take(self, weights: dict[str, Tensor]) -> None:
        """An added piece starts as the mean of the backbone's pieces that are most like it."""
        vocabulary = self.vocabulary
        for name in {"embedding.weight", "output.weight"} & weights.keys():
            weights[name] = weights[name][vocabulary.rows]
        if self.stores_pretrained:  # training may change them, and they are views of the backbone's file
            weights = {name: weight.clone() for name, weight in weights.items()}
        self.load_state_dict(weights, strict=False, assign=True)
        for i, piece in enumerate(vocabulary.pieces[vocabulary.size :]):
            similar = vocabulary.similar_pieces(piece)
            self.added[i] = self.embedding.weight[similar].mean(dim=0)
            if self.added_output is not None and i < len(self.added_output):
                self.added_output[i] = (self.output or self.embedding).weight[similar].mean(dim=0)

    def lr_scale(self, weight: Tensor) -> float:
        """A weight's root mean square, to a power of two.

        T5 was trained with such relative steps (Adafactor), and its weights run from 0.05 to 20. Its
        embeddings move slowest, as Adam would drive down the score of every piece that the corpus lacks.
        """
        if any(table is not None and weight is table.weight for table in (self.embedding, self.output)):
            return MIN_LR_SCALE
        return 2 ** round(math.log2(max(float(weight.detach().square().mean().sqrt()), MIN_LR_SCALE)))

    def train_in_int16(self) -> None:
        """The output layer's gradient stays in fp32, as most of a softmax's would round to zero."""
        self.output_in_int16 = Int16Linear((self.output or self.embedding).weight, exact_gradient=True)
        for layer in self.modules():
            if isinstance(layer, LowRankLinear):
                layer.in_int16 = Int16Linear(layer.weight)

    def optimize_for_inference(self, precision: str = "fp32") -> None:
        for layer in (*self.encoder, *self.decoder):  # one at a time, so that no whole merged copy is made
            merge_lora(layer)
            pack_linear_layers(layer, precision)
        table = (self.output or self.embedding).weight
        if self.added_output is not None:
            table, self.added_output = torch.cat([table, self.added_output]), None
        self.output = plain_linear(table)  # which can be packed
        super().optimize_for_inference(precision)
        if self.is_compiled:
            pack_linear_layers(self, "fp32", small_too=True)
            if precision == "int8":
                self.embedding.half()

    def optimized_weights(self) -> dict[str, Tensor]:
        return packed_weights(self) if self.is_compiled else {}

    def load_optimized(self, weights: Mapping[str, Tensor]) -> None:
        self.added_output = None
        load_packed_weights(self, weights)

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.output, PackedLinear)

    def scorer(self, items: Sequence[Item]) -> Scorer:
        if not self.is_compiled:
            return super().scorer(items)
        from graph2text.kinds.backbone.compiled import CompiledDecoder

        return CompiledDecoder(self, items)

    def read_nodes(self, batch: Batch, layout: Layout) -> Tensor:
        names = self.settings.subgraphs if self.settings.structure else ()
        backend = "sparse" if self.is_compiled else self.settings.backend  # which pads nothing
        subgraphs = [read_subgraph(batch.graph, name, layout, backend) for name in names]
        paths = find_paths(batch.graph, layout) if self.biases else None
        if paths is not None and layout.length <= t5.BLOCK:
            paths = paths.float()  # once for all layers
        bias = self.encoder_bias(layout.length)
        x = self.embed(batch.pieces)
        if self.neighbours:
            x = self.neighbours(x, layout, paths)
        for i in range(len(self.encoder)):
            x = self._run(self._encoder_block, i, x, layout, bias, paths, subgraphs)
        return self.dropout(self.encoder_norm(x))

    def _encoder_block(
        self, i: int, x: Tensor, layout: Layout, bias: Tensor, paths: Tensor, subgraphs: Sequence[Subgraph]
    ) -> Tensor:
        padding = torch.where(layout.mask[:, None, None], 0.0, -torch.inf)

        def whole_bias(items: slice, rows: slice, keys: slice) -> Tensor:
            of_graph = padding[items, :, :, keys]
            if self.biases:
                of_graph = of_graph + self.biases[i](paths[items, :, rows, keys].float())
            return bias[:, :, rows, keys] + of_graph

        x = self.encoder[i](x, layout, whole_bias)
        return self.adapters[i](x, subgraphs) if self.adapters else x

    def score_pieces(self, previous: Tensor, layout: Layout, state: State, stepping: bool) -> Tensor:
        return log_softmax(self.logits(self._decode(previous, layout, state, stepping)))

    def loss(self, batch: Batch, smoothing: float) -> Tensor:
        x = self._decode(batch.previous, Layout(batch.lengths, self.device), self.encode(batch), False)
        return LossOfLogits.apply(self.logits(x), batch.target, smoothing)

    def _decode(self, previous: Tensor, layout: Layout, state: State, stepping: bool) -> Tensor:
        bias = self.decoder_bias(state.position + 1 if stepping else layout.length, state.position)
        bias = state.history.spread(bias[0, :, 0]) if stepping else bias
        x = self.embed(previous)
        for i, (layer, cache) in enumerate(zip(self.decoder, state.caches, strict=True)):
            x = self._run(layer, x, layout, cache, state.nodes.mask, stepping, bias)
            x = self.text_adapters[i](x) if self.text_adapters else x
        return self.dropout(self.decoder_norm(x))

    def logits(self, x: Tensor) -> Tensor:
        x = x * self.shape.width**-0.5 if self.shape.tied else x
        output = self.output_in_int16 or self.output
        logits = output(x) if output else nn.functional.linear(x, self.embedding.weight)
        if self.added_output is not None:
            logits = torch.cat([logits, nn.functional.linear(x, self.added_output)], dim=-1)
        return logits

    def embed(self, pieces: Tensor) -> Tensor:
        size = self.shape.vocabulary
        added = nn.functional.embedding((pieces - size).clamp(min=0), self.added)
        own = self.embedding(pieces.clamp(max=size - 1)).float()
        return self.dropout(torch.where(pieces[:, None] < size, own, added))

    def _run(self, block: Callable[..., Tensor], *arguments: Any) -> Tensor:
        if self.settings.checkpointing and self.training:
            return checkpoint(block, *arguments, use_reentrant=False)
        return block(*arguments)
