"""Measuring a network on the dev set."""

from collections.abc import Sequence

import torch

from graph2text.corpus.batch import collate, fill_batches
from graph2text.corpus.codec import Codec
from graph2text.decoding.generate import BATCH_NODES, generate
from graph2text.evaluation import metrics
from graph2text.example import Example
from graph2text.models.graph2seq import Graph2Seq
from graph2text.training.learner import summed_loss


class Validator:
    def __init__(self, codec: Codec, dev: Sequence[Example]) -> None:
        self.codec = codec
        self.items = [codec.encode(example, example.texts[0]) for example in dev]
        self.references = [example.texts for example in dev]

    @torch.inference_mode()
    def loss(self, model: Graph2Seq) -> float:
        model.eval()
        sizes = [max(len(item.nodes), len(item.target)) for item in self.items]
        total = 0.0
        for indices in fill_batches(sorted(range(len(sizes)), key=sizes.__getitem__), sizes, BATCH_NODES):
            batch = collate([self.items[i] for i in indices], model.linear, model.device)
            total += float(summed_loss(model(batch), batch.target))
        return total / sum(len(item.target) for item in self.items)

    def bleu(self, model: Graph2Seq) -> float:
        """Lower-cased BLEU of greedy decoding; over characters if the script has no spaces."""
        texts = [output.text for output in generate(model, self.codec, self.items, 1, 0, batch_size=256)]
        tokenize = "char" if metrics.is_unspaced(self.references) else "13a"
        return metrics.score(texts, self.references, ["bleu"], lowercase=True, tokenize=tokenize)["bleu"][
            "score"
        ]
