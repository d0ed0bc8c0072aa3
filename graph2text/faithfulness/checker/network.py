"""T5's encoder with two heads: is each triple stated, and is each piece of the text an addition?"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from graph2text.backbone.lora import add_lora
from graph2text.backbone.t5 import EncoderLayer, PositionBias
from graph2text.faithfulness.checker.encoding import ROLES, Encoded
from graph2text.nn.layers import mlp
from graph2text.nn.layout import Layout
from graph2text.settings import T5Shape

HIDDEN = 256
ROLE_SCALE = 10  # about the size of T5's embeddings


class Batch(NamedTuple):
    layout: Layout
    pieces: Tensor  # (rows,), as are the next three
    roles: Tensor
    segments: Tensor
    positions: Tensor
    reach: int  # more than any position
    text_rows: Tensor  # (pieces of texts,)
    triple_rows: Tensor  # (pieces of triples,)
    triple_lengths: Tensor  # (triples,)

    @classmethod
    def of(cls, passages: Sequence[Encoded], device: torch.device) -> "Batch":
        def joined(arrays: Sequence[np.ndarray]) -> Tensor:
            return torch.from_numpy(np.concatenate(arrays)).to(device)

        in_text = np.concatenate([passage.segments == 0 for passage in passages])
        return cls(
            layout=Layout(torch.tensor([len(passage.pieces) for passage in passages]), device),
            pieces=joined([passage.pieces for passage in passages]),
            roles=joined([passage.roles for passage in passages]),
            segments=joined([passage.segments for passage in passages]),
            positions=joined([passage.positions for passage in passages]),
            reach=max(int(passage.positions[-1]) for passage in passages) + 1,
            text_rows=joined(in_text.nonzero()),
            triple_rows=joined((~in_text).nonzero()),
            triple_lengths=joined([np.bincount(passage.segments)[1:] for passage in passages]),
        )


class CheckerNetwork(nn.Module):
    """The text is read once for all its triples. A triple sees itself and the text, and the text sees all.

    The backbone is frozen. What is trained is low-rank parts of its matrices, the roles and the heads.
    """

    def __init__(self, shape: T5Shape, backbone: Mapping[str, Tensor], rank: int) -> None:
        super().__init__()
        with torch.device("meta"):
            self.embedding = nn.Embedding(shape.vocabulary, shape.width)
            self.encoder = nn.ModuleList(EncoderLayer(shape, 0) for _ in range(shape.encoder_layers))
            self.encoder_bias = PositionBias(shape, causal=False)
            self.encoder_norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.load_state_dict({name: backbone[name] for name in self.state_dict()}, assign=True)
        self.requires_grad_(False)
        add_lora(self.encoder, rank)
        self.roles = nn.Parameter(torch.zeros(ROLES, shape.width))
        self.stated = nn.Sequential(nn.LayerNorm(shape.width), mlp(shape.width, HIDDEN, 1, 0))
        self.added = nn.Sequential(nn.LayerNorm(shape.width), mlp(shape.width, HIDDEN, 1, 0))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Logits: (triples,) that each is stated, and (pieces of texts,) that no triple accounts for each."""
        x = self.embedding(batch.pieces) + ROLE_SCALE * nn.functional.embedding(batch.roles, self.roles)
        bias = self._bias(batch)
        for layer in self.encoder:
            x = layer(x, batch.layout, bias)
        x = self.encoder_norm(x).float()
        triples = torch.segment_reduce(
            x[batch.triple_rows], "mean", lengths=batch.triple_lengths, unsafe=True
        )
        return self.stated(triples)[:, 0].float(), self.added(x[batch.text_rows])[:, 0].float()

    def _bias(self, batch: Batch) -> Tensor:
        """(batch, heads, length, length)"""
        segments, positions = batch.layout.pad(batch.segments), batch.layout.pad(batch.positions)
        query, key = segments[:, :, None], segments[:, None]
        visible = ((query == key) | (query == 0) | (key == 0)) & batch.layout.mask[:, None]
        by_position = self.encoder_bias(batch.reach)[0]  # (heads, reach, reach)
        bias = by_position[:, positions[:, :, None], positions[:, None]].transpose(0, 1)
        return bias.masked_fill(~visible[:, None], -torch.inf).contiguous()
