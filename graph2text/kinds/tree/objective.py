"""The summed loss of all stages of the tree model, each given the right answers of those before it."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from graph2text.core.example import Example
from graph2text.core.sentence import spell
from graph2text.corpus.batching import by_size
from graph2text.corpus.store import StoredItems
from graph2text.graphs.trees import without_hints
from graph2text.kinds.interface import Objective, Output
from graph2text.kinds.tree.batch import TreeBatch, collate_trees, drop_hints, hide_tags
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.generation import realize
from graph2text.kinds.tree.items import TreeItem, encode_sentence
from graph2text.kinds.tree.network import Realizer
from graph2text.kinds.tree.rehanging import rehang
from graph2text.settings import TreeSettings


class TreeObjective(Objective):
    def __init__(
        self, codec: TreeCodec, items: StoredItems[TreeItem], dev: Sequence[Example], settings: TreeSettings
    ) -> None:
        settings.require_loadable("language_model")  # training does not load it, but decoding will
        self.codec, self.lexicon, self.items, self.settings = codec, codec.lexicon, items, settings
        self.sizes = self.tokens = codec.sizes(items)
        self.graphs = [e.graph if settings.hint_dropout < 1 else without_hints(e.graph) for e in dev]
        self.dev = [encode_sentence(graph, self.lexicon) for graph in self.graphs if spell(graph)]

    def item(self, index: int, rng: np.random.Generator) -> TreeItem:
        item = self.items[index]
        if self.settings.tag_dropout:
            item = hide_tags(item, self.settings.tag_dropout, rng)
        if rng.random() < self.settings.hint_dropout:
            item = drop_hints(item, self.lexicon)
            is_shallow = not self.lexicon.function_words  # the deep track's trees have no marks
            if self.settings.rehang and is_shallow and rng.random() < self.settings.rehang:
                item = rehang(item, self.lexicon, rng)
        return item

    def batch(self, model: Realizer, items: Sequence[TreeItem]) -> TreeBatch:
        return collate_trees(items, self.settings, bool(model.filler), model.device)

    def loss(self, model: Realizer, batch: TreeBatch) -> Tensor:
        return model(batch)

    def validate(self, model: Realizer) -> tuple[float, list[Output]]:
        """Dev trees whose reference is only a text have no loss."""
        sizes, total = [len(item.links) for item in self.dev], 0.0
        for indices in by_size(sizes):
            items = [self.dev[i] for i in indices]
            total += float(model(collate_trees(items, self.settings, bool(model.filler), model.device)))
        outputs = realize(model, self.codec, self.graphs, 1, batch_size=256)
        return total / max(sum(sizes), 1), outputs
