"""The Transformer decoder (Vaswani et al. 2017), pre-norm, for whole texts or one step at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from graph2text.models.layers import Dropout, FeedForward, full_precision
from graph2text.models.layout import Layout
from graph2text.settings import Architecture


@dataclass
class Cache:
    """One layer's keys and values. All the beams of a graph share those of its nodes."""

    nodes: Tensor  # (batch, nodes, 2 * width)
    past: Tensor | None = None  # (batch * beam, length, 2 * width)


class Attention(nn.Module):
    """Multi-head attention, equations 1 to 3, with its residual connection left to the caller."""

    def __init__(self, settings: Architecture) -> None:
        super().__init__()
        self.heads = settings.heads
        self.query = nn.Linear(settings.width, settings.width)
        self.key_value = nn.Linear(settings.width, 2 * settings.width)
        self.output = nn.Linear(settings.width, settings.width)

    def attend(
        self, query: Tensor, key_value: Tensor, real: Tensor | None = None, causal: bool = False
    ) -> Tensor:
        """Projected (batch, length, width) over (batch, keys, 2 * width), of which `real` are no padding."""
        q, k, v = (
            x.float().unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for x in (query, *key_value.chunk(2, -1))
        )
        mask = None if real is None else real[:, None, None, :]
        with full_precision():
            z = nn.functional.scaled_dot_product_attention(q, k, v, mask, is_causal=causal)
        return z.transpose(1, 2).flatten(2)


class DecoderLayer(nn.Module):
    def __init__(self, settings: Architecture) -> None:
        super().__init__()
        self.text_norm, self.text = nn.LayerNorm(settings.width), Attention(settings)
        self.graph_norm, self.graph = nn.LayerNorm(settings.width), Attention(settings)
        self.dropout = Dropout(settings.dropout)
        self.feed_forward = FeedForward(settings)

    def forward(self, x: Tensor, layout: Layout, cache: Cache, real_nodes: Tensor, stepping: bool) -> Tensor:
        """`layout` groups the rows of x by graph: a text's tokens or, if `stepping`, each beam's newest."""
        normed = self.text_norm(x)
        query, key_value = self.text.query(normed), self.text.key_value(normed)
        if stepping:
            cache.past = torch.cat([*([] if cache.past is None else [cache.past]), key_value[:, None]], dim=1)
            z = self.text.attend(query[:, None], cache.past).squeeze(1)
        else:
            z = layout.pack(self.text.attend(layout.pad(query), layout.pad(key_value), causal=True))
        x = x + self.dropout(self.text.output(z))

        query = layout.pad(self.graph.query(self.graph_norm(x)))
        z = layout.pack(self.graph.attend(query, cache.nodes, real_nodes))
        return self.feed_forward(x + self.dropout(self.graph.output(z)))
