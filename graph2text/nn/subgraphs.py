"""The two back ends of graph attention. They give the same values and gradients.

Each scores the pairs (i, j) in which j is a neighbour of i, that is, has an edge into i; then it
takes the softmax over j and sums the neighbours' values. Node tensors are (nodes, heads, ...).
How the scores are laid out is the back end's own affair.
"""

from functools import cached_property
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from graph2text.core.devices import send
from graph2text.graphs._dgl import dgl
from graph2text.graphs.heterograph import subgraph_edges
from graph2text.nn.layers import full_precision
from graph2text.nn.layout import Layout

SPARSE_FROM = 16  # nodes in the largest graph of a batch; see benchmarks/backends.py


class Subgraph(Protocol):
    def ends(self, own: Tensor, other: Tensor) -> tuple[Tensor, Tensor]:
        """own_i and other_j for each edge from j into i: (nodes, ...) -> (edges, ...)."""

    def attend_by_edges(self, scores: Tensor, values: Tensor) -> Tensor:
        """As `attend`, for scores (edges, heads) in the order of `ends`. So any function can score a pair."""

    def add(self, own: Tensor, other: Tensor) -> Tensor:
        """own_i + other_j, both (nodes, heads, 1)."""

    def attend(self, scores: Tensor, values: Tensor) -> Tensor:
        """Equations 2 and 4: z_i = sum over neighbours j of softmax_j(e_ij) v_j. It may change `scores`."""

    def attend_by_dot(self, query: Tensor, key: Tensor, values: Tensor) -> Tensor:
        """The same for e_ij = query_i . key_j. All three are (nodes, heads, head)."""


def adjacency(layout: Layout, edges: tuple[Tensor, Tensor]) -> Tensor:
    """(batch, length, length): true where an edge leads to the row from the column."""
    source, target = (send(end, layout.mask.device) for end in edges)
    cells = layout.cells[target] * layout.length + layout.positions[source]
    matrix = layout.mask.new_zeros(layout.batch, layout.length, layout.length)
    return matrix.view(-1).index_fill_(0, cells, True).view_as(matrix)


class DenseSubgraph:
    """Scores every pair, as (batch, heads, length, length), and masks those that are no neighbours."""

    name = ""

    def __init__(self, layout: Layout, edges: tuple[Tensor, Tensor] | None, name: str = "") -> None:
        self.layout, self.edges, self.name = layout, edges, name
        if edges is None:
            neighbours = layout.mask[:, None, :]
        else:
            # Padding attends to itself, so that no softmax is empty.
            neighbours = adjacency(layout, edges) | torch.diag_embed(~layout.mask)
        self.mask = neighbours[:, None].float().log()  # 0 or -inf

    def ends(self, own: Tensor, other: Tensor) -> tuple[Tensor, Tensor]:
        source, target = self._edges
        return own.index_select(0, target), other.index_select(0, source)

    def attend_by_edges(self, scores: Tensor, values: Tensor) -> Tensor:
        (source, target), layout = self._edges, self.layout
        cells = layout.cells[target] * layout.length + layout.positions[source]
        grid = values.new_zeros(layout.batch * layout.length**2, values.shape[1])
        grid = grid.index_copy(0, cells, scores.to(values.dtype)).view(layout.batch, layout.length**2, -1)
        with full_precision():
            return self.attend(grid.mT.unflatten(2, (layout.length, layout.length)).contiguous(), values)

    @cached_property
    def _edges(self) -> list[Tensor]:
        assert self.edges, "all pairs are scored by their dot product"
        return [send(end, self.layout.mask.device) for end in self.edges]

    def add(self, own: Tensor, other: Tensor) -> Tensor:
        return self._pad(own) + self._pad(other).mT

    def attend(self, scores: Tensor, values: Tensor) -> Tensor:
        weights = scores.add_(self.mask).softmax(dim=-1)
        return self.layout.pack((weights @ self._pad(values)).transpose(1, 2))

    def attend_by_dot(self, query: Tensor, key: Tensor, values: Tensor) -> Tensor:
        """Torch's fused attention never holds all the scores, so its memory grows only with the length."""
        q, k, v = map(self._pad, (query, key, values))
        z = scaled_dot_product_attention(q, k, v, self.mask, scale=1)
        return self.layout.pack(z.transpose(1, 2))

    def _pad(self, x: Tensor) -> Tensor:
        return self.layout.pad(x).transpose(1, 2)  # (batch, heads, length, ...)


class SparseSubgraph:
    """Scores only the edges, as (edges, heads, 1), with DGL's message passing."""

    def __init__(self, nodes: int, edges: tuple[Tensor, Tensor], name: str = "") -> None:
        self.graph, self.edges, self.name = dgl.graph(edges, num_nodes=nodes), edges, name

    def ends(self, own: Tensor, other: Tensor) -> tuple[Tensor, Tensor]:
        source, target = self.edges
        return own.index_select(0, target), other.index_select(0, source)

    def attend_by_edges(self, scores: Tensor, values: Tensor) -> Tensor:
        with full_precision():
            return self.attend(scores.to(values.dtype)[:, :, None], values)

    def add(self, own: Tensor, other: Tensor) -> Tensor:
        return dgl.ops.u_add_v(self.graph, other, own)

    def attend(self, scores: Tensor, values: Tensor) -> Tensor:
        return dgl.ops.u_mul_e_sum(self.graph, values, dgl.ops.edge_softmax(self.graph, scores))

    def attend_by_dot(self, query: Tensor, key: Tensor, values: Tensor) -> Tensor:
        return self.attend(dgl.ops.u_dot_v(self.graph, key, query), values)


def read_subgraph(graph: "dgl.DGLGraph", name: str, layout: Layout, backend: str) -> Subgraph:
    """Read a subgraph off the heterograph. Off the CPU it is always dense, as `full` is everywhere."""
    edges = subgraph_edges(graph, name)
    sparse = backend == "sparse" or (backend == "auto" and layout.length >= SPARSE_FROM)
    if edges and sparse and layout.mask.device.type == "cpu":
        return SparseSubgraph(graph.num_nodes(), edges, name)
    return DenseSubgraph(layout, edges, name)
