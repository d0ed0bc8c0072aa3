"""What differs between the modes in training: their batches, their loss and their validation."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from torch import Tensor

from graph2text.core.example import Example
from graph2text.core.sentence import spell, spelt
from graph2text.evaluation import metrics
from graph2text.graphs.trees import without_hints
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.sequence.batch import Batch, by_size
from graph2text.sequence.codec import Item, targets
from graph2text.sequence.generation import Output, generate, log_probabilities
from graph2text.sequence.graph2seq import Graph2Seq, summed_loss
from graph2text.settings import SequenceSettings, TreeSettings
from graph2text.tree.batch import TreeBatch, collate_trees, drop_hints
from graph2text.tree.generation import realize
from graph2text.tree.items import TreeItem, encode_sentence
from graph2text.tree.network import Realizer


class Objective(Protocol):
    sizes: np.ndarray  # of the training items, as `batch_tokens` counts them
    tokens: np.ndarray  # that each item's loss is shared among

    def item(self, index: int, rng: np.random.Generator) -> Any:
        """A training item, with this epoch's random changes."""

    def batch(self, model: Any, items: Sequence[Any]) -> Any: ...

    def loss(self, model: Any, batch: Any) -> Tensor:
        """Summed over the batch."""

    def validate(self, model: Any) -> tuple[float, float]:
        """The dev loss per token, and the dev BLEU of greedy decoding."""


class SequenceObjective:
    def __init__(self, corpus: PreparedCorpus, settings: SequenceSettings) -> None:
        self.corpus, self.settings, self.sizes = corpus, settings, corpus.sizes()
        self.tokens = corpus.train.lengths("target")
        self.dev = [
            corpus.codec.encode(example, targets(example, corpus.codec.settings)[0]) for example in corpus.dev
        ]

    def item(self, index: int, rng: np.random.Generator) -> Item:
        return self.corpus.codec.augment(self.corpus.train[index], rng)

    def batch(self, model: Graph2Seq, items: Sequence[Item]) -> Batch:
        return model.collate(items)

    def loss(self, model: Graph2Seq, batch: Batch) -> Tensor:
        return summed_loss(model(batch), batch.target, self.settings.label_smoothing)

    def validate(self, model: Graph2Seq) -> tuple[float, float]:
        total = -sum(log_probabilities([model], self.dev))
        outputs = generate([model], self.corpus.codec, self.dev, 1, 0, batch_size=256)
        return total / sum(len(item.target) for item in self.dev), _bleu(outputs, self.corpus.dev)


class TreeObjective:
    def __init__(self, corpus: PreparedCorpus, settings: TreeSettings) -> None:
        assert corpus.codec.lexicon
        self.corpus, self.settings, self.lexicon = corpus, settings, corpus.codec.lexicon
        self.sizes = self.tokens = corpus.trees.lengths("links")
        self.graphs = [e.graph if settings.hint_dropout < 1 else without_hints(e.graph) for e in corpus.dev]
        self.dev = [encode_sentence(graph, self.lexicon) for graph in self.graphs if spell(graph)]

    def item(self, index: int, rng: np.random.Generator) -> TreeItem:
        item = self.corpus.trees[index]
        return drop_hints(item, self.lexicon) if rng.random() < self.settings.hint_dropout else item

    def batch(self, model: Realizer, items: Sequence[TreeItem]) -> TreeBatch:
        return collate_trees(items, self.settings, bool(model.filler), model.device)

    def loss(self, model: Realizer, batch: TreeBatch) -> Tensor:
        return model(batch)

    def validate(self, model: Realizer) -> tuple[float, float]:
        """Dev trees whose reference is only a text have no loss."""
        sizes, total = [len(item.links) for item in self.dev], 0.0
        for indices in by_size(sizes):
            items = [self.dev[i] for i in indices]
            total += float(model(collate_trees(items, self.settings, bool(model.filler), model.device)))
        outputs = realize(model, self.lexicon, self.graphs, 1, batch_size=256)
        return total / max(sum(sizes), 1), _bleu(outputs, self.corpus.dev)


def _bleu(outputs: Sequence[Output], dev: Sequence[Example]) -> float:
    """Lower-cased. It is over word forms where both sides have them, and over characters if unspaced."""
    texts, references = [output.text for output in outputs], [example.texts for example in dev]
    tokenize = "char" if metrics.is_unspaced(references) else "13a"
    forms = [spelt(example.graph, "forms") for example in dev]
    if all(forms) and (sentences := [output.sentence for output in outputs if output.sentence]):
        texts, references, tokenize = [spell(sentence, "forms") for sentence in sentences], forms, "none"
    return metrics.score(texts, references, ["bleu"], lowercase=True, tokenize=tokenize)["bleu"]["score"]
