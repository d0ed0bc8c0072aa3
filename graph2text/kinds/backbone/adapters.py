"""How a graph enters a pretrained encoder. Each part starts at zero, and so changes nothing until trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graph2text.graphs._dgl import dgl
from graph2text.nn.hetgt import HetGTLayer
from graph2text.nn.layers import full_precision, initialize
from graph2text.nn.layout import Layout
from graph2text.nn.subgraphs import Subgraph, adjacency
from graph2text.settings import Encoder

BIAS_SCALE = 16  # so that these scores move as fast as those that T5 has for distances
DEPTH = 3  # in relations, as far as which kinship is told apart
NEIGHBOUR_WIDTH = 48  # of each of the four means in NeighbourEmbedding
SPARSE_FROM = 512  # pieces; the time of a dense product grows with their cube


class Adapter(nn.Module):
    """x + |x| W_up f(W_down x / |x|), where f is a HetGT layer or, with no graph, a ReLU.

    |x| is the root mean square, which in T5 grows from tens to thousands with depth.
    """

    def __init__(self, width: int, settings: Encoder, graph: bool) -> None:
        super().__init__()
        self.down = nn.Linear(width, settings.width)
        self.layer = HetGTLayer(settings) if graph else None
        self.up = nn.Linear(settings.width, width, bias=False)
        initialize(self)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor, subgraphs: Sequence[Subgraph] = ()) -> Tensor:
        size = x.detach().norm(dim=-1, keepdim=True) * x.shape[-1] ** -0.5 + 1e-6
        h = self.down(x / size)
        return x.addcmul(size * 0.1, self.up(self.layer(h.float(), subgraphs) if self.layer else h.relu()))


class EdgeBias(nn.Module):
    """e_ij += sum of b_p over the kinds p of path from j to i, with a b_p for each head.

    The paths are one edge of each type; and up to DEPTH relations up, down, or up and then down.
    """

    def __init__(self, types: int, heads: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(heads, types + 2 * (2 * DEPTH - 1) + 4))

    def forward(self, paths: Tensor) -> Tensor:
        """(batch, paths, rows, length) -> (batch, heads, rows, length)"""
        return (self.weight * BIAS_SCALE @ paths.flatten(2)).unflatten(2, paths.shape[2:])


class NeighbourEmbedding(nn.Module):
    """x_i + W_up [m_1; m_2; m_3; m_4], where m_k is the mean of W_k x_j over one kind of neighbour j.

    The four kinds are one and two edges above i, which are its role and its parent, and the same below.
    """

    def __init__(self, width: int, types: Sequence[str]) -> None:
        super().__init__()
        self.one_edge, self.two_edges = sorted(types).index("default"), len(types)  # places in `find_paths`
        self.down = nn.Linear(width, 4 * NEIGHBOUR_WIDTH, bias=False)
        self.up = nn.Linear(4 * NEIGHBOUR_WIDTH, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, x: Tensor, layout: Layout, paths: Tensor) -> Tensor:
        messages = layout.pad(self.down(x)).float()

        def means(items: slice, length: int) -> Tensor:
            one, two = (
                paths[items, kind, :length, :length].float() for kind in (self.one_edge, self.two_edges)
            )
            pairs = zip((one, two, one.mT, two.mT), messages[items, :length].chunk(4, dim=-1), strict=True)
            return torch.cat(
                [near / near.sum(dim=-1, keepdim=True).clamp(min=1) @ m for near, m in pairs], dim=-1
            )

        return x + self.up(layout.pack_groups([means(*group) for group in layout.groups]))


@torch.no_grad()
def find_paths(graph: "dgl.DGLGraph", layout: Layout) -> Tensor:
    """(batch, paths, length, length): true where a path of that kind leads to a row from a column."""
    edges = {kind: adjacency(layout, graph.edges(etype=kind)) for kind in sorted(graph.etypes)}

    def joined(first: Tensor, second: Tensor) -> Tensor:
        sparse = first.is_cpu and layout.length > SPARSE_FROM
        with full_precision():
            return (
                torch.bmm((first.to_sparse() if sparse else first).float(), second.float().contiguous()) > 0
            )

    down = [edges["default"]]
    for _ in range(2 * DEPTH - 1):
        down.append(joined(down[-1], down[0]))
    siblings = [joined(down[a], down[b].mT) for a in (0, 1) for b in (0, 1)]
    return torch.stack([*edges.values(), *down[1:], *(path.mT for path in down[1:]), *siblings], dim=1)
