"""A batch of trees as each model of an ensemble has read it. Every stage of decoding starts from this."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from graph2text.graphs.trees import Tree
from graph2text.kinds.tree.batch import Trees
from graph2text.kinds.tree.items import encode_tree
from graph2text.kinds.tree.lexicon import Lexicon
from graph2text.kinds.tree.network import Realizer


class ModelEncoding(NamedTuple):
    model: Realizer
    x: Tensor  # (words, width) embeddings
    g: Tensor  # (words, width) the encoder's vectors


class Encoded:
    def __init__(self, models: Sequence[Realizer], lexicon: Lexicon, forest: Sequence[Tree]) -> None:
        self.lexicon, self.forest = lexicon, forest
        lemmas = [word.lemma for tree in forest for word in tree.words]
        self.trees = Trees([encode_tree(tree, lexicon) for tree in forest], models[0].device, lemmas)
        self.states = [ModelEncoding(model, *model.encode(self.trees)) for model in models]
