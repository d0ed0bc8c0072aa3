"""The copy mechanism, after See, Liu and Manning 2017. It is no part of the HetGT paper."""

import torch
from torch import Tensor, nn

from graph2text.models.layers import full_precision
from graph2text.models.layout import Layout


class Copier(nn.Module):
    """p(w) = g p_vocabulary(w) + (1 - g) (sum of the attention on the nodes whose piece is w).

    Graph and text share one vocabulary that can spell any word, so a copy is just a likelier piece.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.gate = nn.Linear(2 * width, 1)

    def forward(self, x: Tensor, logits: Tensor, layout: Layout, nodes: Tensor, pieces: Tensor, real: Tensor) -> Tensor:
        """Log-probabilities (tokens, vocabulary), from the padded states and pieces of the nodes."""
        query = layout.pad(self.query(x).float()) * x.shape[-1] ** -0.5
        with full_precision():
            attention = (query @ nodes.mT).masked_fill(~real[:, None], -torch.inf).softmax(dim=-1)
            gate = self.gate(torch.cat([x, layout.pack(attention @ nodes)], dim=-1)).float().sigmoid()
        copied = (1 - gate) * layout.pack(attention)  # (tokens, length)
        mixed = (gate * logits.softmax(dim=-1)).scatter_add_(1, pieces[layout.cells // layout.length], copied)
        return (mixed + 1e-20).log()
