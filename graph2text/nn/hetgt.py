"""The encoder of Yao, Wang and Wan 2020, "Heterogeneous Graph Transformer for Graph-to-Sequence Learning".

Equation numbers are the paper's. With only the `full` subgraph and residual aggregation, this is
a plain Transformer encoder.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graph2text.core.plugins import ATTENTION, register_attention
from graph2text.graphs._dgl import dgl
from graph2text.nn.layers import Dropout, FeedForward, Linear, downcast, full_precision
from graph2text.nn.layout import Layout
from graph2text.nn.subgraphs import Subgraph, read_subgraph
from graph2text.settings import Encoder


@register_attention("dot")
class DotProductAttention(nn.Module):
    """Attention with equation 3: e_ij = (x_i W^Q) (x_j W^K)^T / sqrt(d_z)."""

    def __init__(self, settings: Encoder) -> None:
        super().__init__()
        self.query = Linear(settings.width, settings.width)
        self.key = Linear(settings.width, settings.width, bias=False)

    def forward(self, x: Tensor, values: Tensor, subgraph: Subgraph) -> Tensor:
        query, key = self.query(x).view_as(values).float(), self.key(x).view_as(values).float()
        with full_precision():
            return subgraph.attend_by_dot(query * values.shape[-1] ** -0.5, key, values)


@register_attention("additive")
class AdditiveAttention(nn.Module):
    """Attention with equation 5: e_ij = LeakyReLU(a^T [x_i W^V; x_j W^V]). `a` is kept as its two halves."""

    def __init__(self, settings: Encoder) -> None:
        super().__init__()
        head = settings.width // settings.heads
        self.a = nn.Parameter(torch.randn(2, settings.heads, head) * (2 * head) ** -0.5)

    def forward(self, x: Tensor, values: Tensor, subgraph: Subgraph) -> Tensor:
        own, other = ((values * half).sum(dim=-1, keepdim=True) for half in self.a)  # (nodes, heads, 1)
        with full_precision():
            return subgraph.attend(nn.functional.leaky_relu(subgraph.add(own, other), 0.01), values)


class HetGTLayer(nn.Module):
    """Equation 6: z = FFN(concat(z^G1, ..., z^GM) W^O), with pre-norm residual connections.

    The subgraphs share W^V, and each scores its pairs with weights of its own.
    """

    def __init__(self, settings: Encoder) -> None:
        super().__init__()
        self.heads = settings.heads
        self.norm = nn.LayerNorm(settings.width)
        self.value = Linear(settings.width, settings.width)
        self.scorers = nn.ModuleList(
            ATTENTION["dot" if name == "full" else settings.attention](settings)
            for name in settings.subgraphs
        )
        self.output = Linear(len(settings.subgraphs) * settings.width, settings.width)
        self.dropout = Dropout(settings.dropout)
        self.feed_forward = FeedForward(settings)

    def forward(self, x: Tensor, subgraphs: Sequence[Subgraph]) -> Tensor:
        normed = downcast(self.norm(x))
        values = self.value(normed).unflatten(-1, (self.heads, -1)).float()  # (nodes, heads, head)
        pairs = zip(self.scorers, subgraphs, strict=True)
        z = [attention(normed, values, subgraph).flatten(1) for attention, subgraph in pairs]
        return self.feed_forward(x + self.dropout(self.output(torch.cat(z, dim=-1))))


class Join(nn.Module):
    """Concat(z^(l), ..., z^(1), x) W of equations 8 and 9, normalised before the projection."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(count * width)
        self.projection = Linear(count * width, width)

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        return self.projection(self.norm(torch.cat(list(states), dim=-1))).float()


class HetGTStack(nn.Module):
    """A stack of layers, aggregated in one of the three ways of section 2.3.3."""

    def __init__(self, settings: Encoder) -> None:
        super().__init__()
        self.settings = settings
        depth, width = settings.encoder_layers, settings.width
        self.layers = nn.ModuleList(HetGTLayer(settings) for _ in range(depth))
        if settings.aggregation == "dense":
            self.dense = nn.ModuleList(Join(count, width) for count in range(2, depth + 1))
        self.final = Join(depth + 1, width) if settings.aggregation == "jump" else nn.LayerNorm(width)

    def forward(self, graph: "dgl.DGLGraph", x: Tensor) -> Tensor:
        """(nodes, width) -> (nodes, width)"""
        layout = Layout(graph.batch_num_nodes(), x.device)
        subgraphs = [
            read_subgraph(graph, name, layout, self.settings.backend) for name in self.settings.subgraphs
        ]
        states = [x]
        for i, layer in enumerate(self.layers):
            dense = self.settings.aggregation == "dense" and i > 0
            states.append(layer(self.dense[i - 1](states) if dense else states[-1], subgraphs))  # equation 9
        return self.final(states if self.settings.aggregation == "jump" else states[-1])  # equation 8
