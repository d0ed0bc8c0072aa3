"""From the states of what an encoder read to those of a graph's own nodes."""

from collections.abc import Sequence

import torch
from torch import Tensor

from graph2text.core.example import Graph
from graph2text.graphs.origins import NO_NODE, stand_ins
from graph2text.nn.tensors import join


def pool(states: Tensor, owners: Sequence[int], graph: Graph) -> Tensor:
    """(pieces, width) -> (nodes, width): the mean over each node's pieces. `owners` has each piece's node.

    A node with no piece, such as a part of a name, gets the state of the one that stands in for it, or zeros.
    """
    spare = len(graph.nodes)  # this row collects the pieces of no node
    rows = join([[spare if owner == NO_NODE else owner for owner in owners]], states.device)
    sums = states.new_zeros(spare + 1, states.shape[1]).index_add(0, rows, states)
    counts = states.new_zeros(spare + 1, 1).index_add(0, rows, torch.ones_like(states[:, :1]))
    chosen = join([stand_ins(graph, set(owners))], states.device)
    return (sums / counts.clamp(min=1))[chosen] * (chosen != NO_NODE)[:, None]
