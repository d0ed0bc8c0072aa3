"""Teacher forcing: the cross-entropy of each piece of a reference, given those before it."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from graph2text.core.example import Example
from graph2text.corpus.store import StoredItems
from graph2text.kinds.interface import Objective, Output
from graph2text.kinds.sequence.batch import Batch
from graph2text.kinds.sequence.generation import generate, log_probabilities
from graph2text.kinds.sequence.graph2seq import Graph2Seq
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import PieceCodec
from graph2text.settings import SequenceSettings


class SequenceObjective(Objective):
    def __init__(
        self, codec: PieceCodec, items: StoredItems[Item], dev: Sequence[Example], settings: SequenceSettings
    ) -> None:
        self.codec, self.items, self.settings = codec, items, settings
        self.sizes, self.tokens = codec.sizes(items), items.lengths("target")
        self.dev = [codec.encode(example, codec.targets(example)[0]) for example in dev]

    def item(self, index: int, rng: np.random.Generator) -> Item:
        return self.codec.augment(self.items[index], rng)

    def batch(self, model: Graph2Seq, items: Sequence[Item]) -> Batch:
        return model.collate(items)

    def loss(self, model: Graph2Seq, batch: Batch) -> Tensor:
        return model.loss(batch, self.settings.label_smoothing)

    def validate(self, model: Graph2Seq) -> tuple[float, list[Output]]:
        total = -sum(log_probabilities([model], self.dev))
        outputs = generate([model], self.codec, self.dev, beam=1, length_penalty=0, batch_size=256)
        return total / sum(len(item.target) for item in self.dev), outputs
