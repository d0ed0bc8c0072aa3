"""The encoder of DeBERTa v3 (He et al. 2021), for pieces that each have a position of their own.

Attention adds three scores: content to content, content to position, and position to content. With d = i - j,

    score(i, j) = (q_i . k_j + q_i . K r_d + k_j . Q r_d) / sqrt(3 * head)
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import torch
from pydantic import BaseModel, PositiveInt
from torch import Tensor, nn

from graph2text.nn.layout import Layout
from graph2text.nn.packed import PackedLinear

NAMES = {
    "deberta.embeddings.word_embeddings": "embedding",
    "deberta.embeddings.LayerNorm": "embedding_norm",
    "deberta.encoder.rel_embeddings": "distances",
    "deberta.encoder.LayerNorm": "distance_norm",
    "deberta.encoder.layer": "layers",
    "attention.self.query_proj": "query_key_value",
    "attention.output.dense": "output",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "inner",
    "output.dense": "outer",
    "output.LayerNorm": "feed_forward_norm",
}


class DebertaShape(BaseModel):
    """What we need of the backbone's `config.json`."""

    vocab_size: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    position_buckets: PositiveInt
    layer_norm_eps: float
    label2id: dict[str, int]


class Neighbours(NamedTuple):
    """How each pair of pieces is related."""

    distances: Tensor  # (distances, width) the embeddings of those that occur
    rows: Tensor  # (batch, 1, length, length) of `distances`
    mask: Tensor  # (batch, 1, length, length) 0 where the key is visible, else -inf


class DebertaLayer(nn.Module):
    def __init__(self, shape: DebertaShape) -> None:
        super().__init__()
        width, self.heads = shape.hidden_size, shape.num_attention_heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, shape.layer_norm_eps)
        self.inner = nn.Linear(width, shape.intermediate_size)
        self.outer = nn.Linear(shape.intermediate_size, width)
        self.feed_forward_norm = nn.LayerNorm(width, shape.layer_norm_eps)

    def forward(self, x: Tensor, layout: Layout, neighbours: Neighbours) -> Tensor:
        """(rows, width) -> (rows, width)"""
        projected = self.query_key_value(torch.cat([x, neighbours.distances]))
        attend = _attend_compiled if isinstance(self.output, PackedLinear) else _attend
        found = attend(projected.unflatten(1, (3, self.heads, -1)), layout, neighbours)
        x = self.attention_norm(x + self.output(found.flatten(1)))
        return self.feed_forward_norm(x + self.outer(nn.functional.gelu(self.inner(x))))


def _attend(projected: Tensor, layout: Layout, neighbours: Neighbours) -> Tensor:
    """(pieces + distances, 3, heads, head) -> (pieces, heads, head)"""
    of_pieces, of_distances = projected.tensor_split([len(layout.cells)])
    query, key, value = layout.pad(of_pieces).permute(2, 0, 3, 1, 4)  # (batch, heads, length, head)
    scale = (3 * query.shape[-1]) ** -0.5
    as_query, as_key, _ = (scale * of_distances).permute(1, 2, 3, 0)  # (heads, head, distances)

    rows = neighbours.rows.expand(-1, query.shape[1], -1, -1)
    to_position = (query @ as_key).float().gather(3, rows)
    to_content = (key @ as_query).float().mT.gather(2, rows)
    bias = (to_position + to_content + neighbours.mask).to(query.dtype)
    found = nn.functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
    return layout.pack(found.transpose(1, 2))


def _attend_compiled(projected: Tensor, layout: Layout, neighbours: Neighbours) -> Tensor:
    from graph2text.kernels.disentangled import disentangled_attention

    arrays = (x.numpy() for x in (projected, layout.lengths, neighbours.rows, neighbours.mask))
    return torch.from_numpy(disentangled_attention(projected.shape[3])(*arrays))


class Deberta(nn.Module):
    def __init__(self, shape: DebertaShape, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        width, self.buckets = shape.hidden_size, shape.position_buckets
        with torch.device("meta"):
            self.embedding = nn.Embedding.from_pretrained(torch.empty(shape.vocab_size, width))
            self.embedding_norm = nn.LayerNorm(width, shape.layer_norm_eps)
            self.distances = nn.Embedding.from_pretrained(torch.empty(2 * self.buckets, width))
            self.distance_norm = nn.LayerNorm(width, shape.layer_norm_eps)
            self.layers = nn.ModuleList(DebertaLayer(shape) for _ in range(shape.num_hidden_layers))
        ours = _renamed(weights)
        self.load_state_dict({name: ours[name] for name in self.state_dict()}, assign=True)

    def forward(
        self, pieces: Tensor, added: Tensor, positions: Tensor, visible: Tensor, layout: Layout
    ) -> Tensor:
        """`pieces` and `positions` are (rows,), `added` to the embeddings is (rows, width), and `visible` is
        (batch, length, length). The backbone has an embedding for each distance up to half of its buckets.
        """
        reach = min(self.buckets // 2, int(positions.max()))
        places = layout.pad(positions)
        index = (places[:, None, :, None] - places[:, None, None]).clamp(-reach, reach) + reach
        neighbours = Neighbours(
            self.distance_norm(self.distances.weight[self.buckets - reach : self.buckets + reach + 1]),
            index,
            torch.where(visible, 0.0, -torch.inf)[:, None],
        )
        x = self.embedding_norm(self.embedding(pieces)) + added
        for layer in self.layers:
            x = layer(x, layout, neighbours)
        return x


def _renamed(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """From the hub's names to ours, with the projections of queries, keys and values as one."""
    pattern, ours = "|".join(map(re.escape, NAMES)), {}
    for name, weight in weights.items():
        if "query_proj" in name:
            weight = torch.cat([weights[name.replace("query", part)] for part in ("query", "key", "value")])
        ours[re.sub(pattern, lambda part: NAMES[part[0]], name)] = weight
    return ours
