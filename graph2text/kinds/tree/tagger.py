"""Ours: inferring the features that a word lacks from the rest of its tree."""

import torch
from torch import Tensor, nn

from graph2text.kinds.tree.lexicon import Lexicon
from graph2text.nn.layers import mlp, with_zero_row
from graph2text.settings import TreeSettings


class Tagger(nn.Module):
    """Classifies a word's features as a whole, from its vector and its head's. Class 0 is for rare ones."""

    def __init__(self, lexicon: Lexicon, settings: TreeSettings) -> None:
        super().__init__()
        ids = [i for i, name in enumerate(lexicon.attributes) if name.startswith("feats=")]
        self.first = min(ids, default=1)  # the attributes are sorted, so these ids are consecutive
        self.output = mlp(2 * settings.width, settings.width // 2, len(ids) + 1, settings.dropout)

    def forward(self, g: Tensor, heads: Tensor) -> Tensor:
        """(words, width) -> scores (words, classes)"""
        return self.output(torch.cat([g, with_zero_row(g).index_select(0, heads)], dim=-1)).float()

    def classes(self, attribute_ids: Tensor) -> Tensor:
        return (attribute_ids - self.first + 1).clamp(min=0)
