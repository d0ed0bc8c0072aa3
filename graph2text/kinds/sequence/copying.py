"""The copy mechanism, which is no part of the HetGT paper.

It mixes generating and pointing as See, Liu and Manning 2017 do. The decoder also learns where
the text so far stands in the graph, which helps it to finish a word and to use each node once.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from graph2text.nn.layers import full_precision
from graph2text.nn.layout import Layout


class Nodes(NamedTuple):
    states: Tensor  # (batch, nodes, width)
    pieces: Tensor  # (batch, nodes)
    mask: Tensor  # (batch, nodes) false for padding


class Trace(NamedTuple):
    """How the text matches the graph at each token. Both are (batch, length, nodes)."""

    last: Tensor  # 1 where the node's piece is the one just written
    written: Tensor  # how often the node's piece has been written


class Copier(nn.Module):
    """p(w) = g p_vocabulary(w) + (1 - g) (sum of the attention on the nodes whose piece is w).

    Graph and text share one vocabulary that can spell any word, so a copy is just a likelier piece.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.reader = nn.Linear(2 * width, width)
        self.query = nn.Linear(width, width)
        self.cue_weights = nn.Linear(width, 2)
        self.gate = nn.Linear(2 * width, 1)

    def read(self, nodes: Nodes, trace: Trace, layout: Layout) -> Tensor:
        """For the decoder's input: the mean state of the nodes just written, and of those unwritten."""
        unwritten = (trace.written == 0) & nodes.mask[:, None]
        shares = (
            chosen / chosen.sum(dim=-1, keepdim=True).clamp(min=1) for chosen in (trace.last, unwritten)
        )
        return self.reader(torch.cat([layout.pack(share @ nodes.states) for share in shares], dim=-1))

    def forward(self, x: Tensor, logits: Tensor, nodes: Nodes, trace: Trace, layout: Layout) -> Tensor:
        """Log-probabilities (tokens, vocabulary)."""
        with full_precision():
            # Scores are (batch, length, nodes).
            scores = layout.pad(self.query(x) * x.shape[-1] ** -0.5) @ nodes.states.mT
            # Two cues: the node follows the piece just written; its piece has been written already.
            follows, used = layout.pad(self.cue_weights(x)).chunk(2, dim=-1)
            scores = scores + follows * nn.functional.pad(trace.last, (1, -1)) + used * trace.written.log1p()
            attention = scores.masked_fill(~nodes.mask[:, None], -torch.inf).softmax(dim=-1)
            gate = self.gate(torch.cat([x, layout.pack(attention @ nodes.states)], dim=-1)).float().sigmoid()
        pieces = layout.pack(nodes.pieces[:, None].expand(-1, layout.length, -1))  # (tokens, nodes)
        mixed = (gate * logits.softmax(dim=-1)).scatter_add_(1, pieces, (1 - gate) * layout.pack(attention))
        return (mixed + 1e-20).log()
