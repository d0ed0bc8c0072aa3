"""Items joined into tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from graph2text.corpus.vocabulary import START
from graph2text.graphs._dgl import dgl
from graph2text.graphs.heterograph import heterograph
from graph2text.graphs.levi import EDGE_TYPES, PAPER_TYPES
from graph2text.kinds.sequence.items import Item
from graph2text.nn.tensors import join, lengths_of


@dataclass(frozen=True)
class Batch:
    """Items end to end, with no padding."""

    graph: "dgl.DGLGraph"  # on the CPU
    pieces: Tensor  # (nodes,)
    previous: Tensor  # (tokens,) the decoder's input: START, then the target less its last piece
    target: Tensor  # (tokens,)
    lengths: Tensor  # (batch,) of the targets, on the CPU


def collate(
    items: Sequence[Item],
    linear: bool,
    device: torch.device,
    types: Sequence[str] = EDGE_TYPES,
    connected: Sequence[str] = PAPER_TYPES,
    labels: Sequence[str] = (),
) -> Batch:
    """With `linear`, each graph is its linearisation, with no edges. `labels` name the pieces."""
    nodes = [item.linear if linear else item.nodes for item in items]
    edges = [item.edges[:0] if linear else item.edges for item in items]
    graph = heterograph([len(row) for row in nodes], edges, types, connected)
    if labels:
        graph.labels = [labels[piece] for piece in np.concatenate(nodes).tolist()]
    return Batch(
        graph=graph,
        pieces=join(nodes, device),
        previous=join([np.concatenate(([START], item.target[:-1])) for item in items], device),
        target=join([item.target for item in items], device),
        lengths=lengths_of([item.target for item in items]),
    )
