"""A batch of Levi graphs as one DGL heterograph, the model's only source of structure."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from graph2text.graphs._dgl import dgl
from graph2text.graphs.levi import EDGE_TYPES, subgraphs


def heterograph(
    sizes: Sequence[int], edges: Sequence[np.ndarray], types: Sequence[str] = EDGE_TYPES
) -> "dgl.DGLGraph":
    """Join graphs, each given by its size and its rows of (source, target, index in `types`).

    Building a heterograph costs the same whatever its size, so there is one for the whole batch.
    It stays on the CPU, as DGL's wheels have no CUDA.
    """
    starts = np.cumsum(sizes) - sizes
    owner = np.repeat(np.arange(len(sizes)), [len(rows) for rows in edges])
    source, target, kind = np.concatenate(edges).astype(np.int64).T
    source, target = source + starts[owner], target + starts[owner]
    masks = {("node", name, "node"): kind == i for i, name in enumerate(types)}
    graph = dgl.heterograph(
        {
            name: (torch.from_numpy(source[mask]), torch.from_numpy(target[mask]))
            for name, mask in masks.items()
        },
        {"node": sum(sizes)},
    )
    graph.set_batch_num_nodes(torch.from_numpy(np.array(sizes)))
    graph.set_batch_num_edges(
        {
            name: torch.from_numpy(np.bincount(owner[mask], minlength=len(sizes)))
            for name, mask in masks.items()
        }
    )
    return graph


def subgraph_edges(graph: "dgl.DGLGraph", name: str) -> tuple[Tensor, Tensor]:
    """The sources and targets of a subgraph's edges. A pair that two types join counts once."""
    pairs = [graph.edges(etype=kind) for kind in subgraphs(graph.etypes)[name]]
    size = graph.num_nodes()
    codes = torch.cat([target * size + source for source, target in pairs]).unique()
    return codes % size, codes // size
