"""Flan-T5 as a checker: its decoder says yes or no to each triple, and a head marks what the text adds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from graph2text.checking.checker.v1.encoding import ROLES, T5Passage
from graph2text.kinds.backbone.lora import add_lora
from graph2text.kinds.backbone.t5 import EncoderLayer, PositionBias, RMSNorm, T5FeedForward, empty_embedding
from graph2text.nn.layers import mlp
from graph2text.nn.layout import Layout
from graph2text.settings import T5Shape

HIDDEN = 256
START = 0  # the piece with which T5's decoder begins


class T5Batch(NamedTuple):
    layout: Layout  # of the pieces
    triples: Layout
    pieces: Tensor  # (rows,), as are the next three
    roles: Tensor
    segments: Tensor
    positions: Tensor
    text_rows: Tensor  # (pieces of texts,)

    @classmethod
    def of(cls, passages: Sequence[T5Passage], device: torch.device) -> "T5Batch":
        def joined(arrays: Sequence[np.ndarray]) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays)).to(device)

        in_text = np.concatenate([passage.segments == 0 for passage in passages])
        return cls(
            layout=Layout(torch.tensor([len(passage.pieces) for passage in passages]), device),
            triples=Layout(torch.tensor([passage.segments[-1] for passage in passages]), device),
            pieces=joined([passage.pieces for passage in passages]),
            roles=joined([passage.roles for passage in passages]),
            segments=joined([passage.segments for passage in passages]),
            positions=joined([passage.positions for passage in passages]),
            text_rows=joined(in_text.nonzero()),
        )


class AnswerLayer(nn.Module):
    """A layer of T5's decoder, for its first step alone.

    One piece attends only to itself, which is a linear map. Over the passage, the projections of keys and
    values are applied to the few queries and results, and not to the many pieces: q (K x) = (q K) x.
    """

    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        inner = shape.heads * shape.head
        self.text_norm = RMSNorm(shape.width, shape.epsilon)
        self.text = nn.Linear(shape.width, shape.width, bias=False)
        self.graph_norm = RMSNorm(shape.width, shape.epsilon)
        self.query = nn.Linear(shape.width, inner, bias=False)
        self.key_value = nn.Parameter(torch.empty(2, shape.heads, shape.head, shape.width))
        self.output = nn.Linear(inner, shape.width, bias=False)
        self.feed_forward = T5FeedForward(shape, 0)

    def weights_from(self, backbone: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
        own = {name.removeprefix(prefix): x for name, x in backbone.items() if name.startswith(prefix)}
        own["text.weight"] = own["text.output.weight"] @ own["text.key_value.weight"].chunk(2)[1]
        own["key_value"] = own["graph.key_value.weight"].view(self.key_value.shape)
        own |= {f"{name}.weight": own[f"graph.{name}.weight"] for name in ("query", "output")}
        return {prefix + name: own[name] for name in self.state_dict()}

    def forward(self, x: Tensor, triples: Layout, passages: Tensor, visible: Tensor) -> Tensor:
        """x (triples, width), `passages` (batch, length, width), `visible` (batch, triples, 1, length)"""
        x = x + self.text(self.text_norm(x))
        keys, values = self.key_value
        query = self.query(self.graph_norm(x)).float().unflatten(1, keys.shape[:2])
        with torch.autocast(x.device.type, enabled=False):
            query = triples.pad(torch.einsum("thd,hdw->thw", query, keys))
            scores = torch.einsum("bthw,blw->bthl", query, passages).masked_fill(~visible, -torch.inf)
            found = triples.pack(torch.einsum("bthl,blw->bthw", scores.softmax(dim=-1), passages))
            z = torch.einsum("thw,hdw->thd", found, values).flatten(1)
        return self.feed_forward(x + self.output(z))


class T5Checker(nn.Module):
    """The text is read once for all its triples. A triple sees itself and the text, and the text sees all.

    What is trained is the heads, the roles, and low-rank parts of the encoder's layers from `first_tuned` on.
    """

    def __init__(
        self, shape: T5Shape, backbone: Mapping[str, Tensor], rank: int, first_tuned: int, yes: int, no: int
    ) -> None:
        super().__init__()
        with torch.device("meta"):
            self.embedding = empty_embedding(shape)
            self.encoder = nn.ModuleList(EncoderLayer(shape, 0) for _ in range(shape.encoder_layers))
            self.encoder_bias = PositionBias(shape, causal=False)
            self.encoder_norm = RMSNorm(shape.width, shape.epsilon)
            layers = [AnswerLayer(shape) for _ in range(shape.decoder_layers)]
            self.decoder = nn.ModuleList(layers)
            self.decoder_norm = RMSNorm(shape.width, shape.epsilon)
        weights = dict(backbone)
        for i, layer in enumerate(layers):
            weights |= layer.weights_from(backbone, f"decoder.{i}.")
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)
        self.requires_grad_(False)
        self.first_tuned = first_tuned
        add_lora(self.encoder[first_tuned:], rank)
        self.roles = nn.Parameter(torch.zeros(ROLES, shape.width))
        output = backbone["embedding.weight"] * shape.width**-0.5 if shape.tied else backbone["output.weight"]
        self.answer = nn.Parameter(output[yes] - output[no])
        self.added = nn.Sequential(nn.LayerNorm(shape.width), mlp(shape.width, HIDDEN, 1, 0))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def forward(self, batch: T5Batch) -> tuple[Tensor, Tensor]:
        """Logits: (triples,) that each is stated, and (pieces of texts,) that no triple accounts for each."""
        segments, real = batch.layout.pad(batch.segments), batch.layout.mask[:, None]
        query, key = segments[:, :, None], segments[:, None]
        bias = self._bias(batch, ((query == key) | (query == 0) | (key == 0)) & real)
        x = self.embedding(batch.pieces)
        for depth, layer in enumerate(self.encoder):
            if depth == self.first_tuned:  # T5's states are large, so a role counts relative to their size
                size = x.square().mean(dim=1, keepdim=True).sqrt()
                x = x + size * nn.functional.embedding(batch.roles, self.roles)
            x = layer(x, batch.layout, lambda items, rows, keys: bias[items, :, rows, keys])
        x = self.encoder_norm(x)

        numbers = torch.arange(1, batch.triples.length + 1, device=x.device)[:, None]
        visible = (((key == numbers) | (key == 0)) & real)[:, :, None]
        answers, passages = (
            self.embedding.weight[START].expand(len(batch.triples.cells), -1),
            batch.layout.pad(x),
        )
        for layer in self.decoder:
            answers = layer(answers, batch.triples, passages, visible)
        with torch.autocast(x.device.type, enabled=False):
            return self.decoder_norm(answers) @ self.answer, self.added(x[batch.text_rows])[:, 0]

    def _bias(self, batch: T5Batch, visible: Tensor) -> Tensor:
        """(batch, heads, length, length)"""
        positions = batch.layout.pad(batch.positions)
        by_position = self.encoder_bias(batch.layout.length)[0]  # (heads, length, length)
        bias = by_position[:, positions[:, :, None], positions[:, None]].transpose(0, 1)
        return bias.masked_fill(~visible[:, None], -torch.inf).contiguous()
