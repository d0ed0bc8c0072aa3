"""From unordered trees to sentences: lift, order, fill and inflect, a batch at a time."""

from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor

from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.core.sentence import spell
from graph2text.corpus.batching import BATCH_SIZE, by_size
from graph2text.graphs.trees import unordered
from graph2text.interface import Advance, Generator, Output
from graph2text.settings import DecodeOptions
from graph2text.tree.batch import Families, Gaps, Trees, hosts
from graph2text.tree.codec import TreeCodec
from graph2text.tree.families import tree_linearize, tree_sort
from graph2text.tree.inflection import inflect
from graph2text.tree.items import encode_tree
from graph2text.tree.lexicon import Lexicon
from graph2text.tree.network import Realizer
from graph2text.tree.ordering import sort_families

SURE_OF_LIFT = 0.8  # a wrong lift breaks up a phrase, and a right one must still find its place
NO_WORD = "_"  # the deep track's node for an argument that the sentence leaves unsaid


class TreeGenerator(Generator):
    def __init__(self, codec: TreeCodec, models: Sequence[Realizer]) -> None:
        self.lexicon, (self.model,) = codec.lexicon, models

    def generate(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        if options.lifting and not self.model.settings.lifting:
            raise UserError("this model was trained without `lifting`")
        graphs = [example.graph for example in examples]
        batch_size = options.batch_size or BATCH_SIZE * batch_multiplier(self.model.device)
        beam, lifting = options.beam or 1, bool(options.lifting)
        return realize(self.model, self.lexicon, graphs, beam, lifting, batch_size, advance)


@torch.inference_mode()
def realize(
    model: Realizer,
    lexicon: Lexicon,
    graphs: Sequence[Graph],
    beam: int,
    lifting: bool = True,
    batch_size: int = 64,
    advance: Advance = lambda count: None,
) -> list[Output]:
    """An output's score is the log-probability of its order."""
    model.eval()
    forest = [unordered(graph)[0] for graph in graphs]
    sizes = [len(tree.words) for tree in forest]
    outputs = {}
    for indices in by_size(sizes, batch_size):
        batch = [forest[i] for i in indices]
        lemmas = [word.lemma for tree in batch for word in tree.words]
        trees = Trees([encode_tree(tree, lexicon) for tree in batch], model.device, lemmas)
        x, g = model.encode(trees)
        tokens, scores = _order(model, g, trees, beam, lifting)
        if model.filler:
            spoken = [
                [i for i in row if t.words[i].lemma != NO_WORD] or row
                for t, row in zip(batch, tokens, strict=True)
            ]
            tokens = _fill(model, g, trees, spoken)
        sentences = inflect(model, lexicon, x, g, trees, batch, tokens)
        for i, sentence, score in zip(indices, sentences, scores, strict=True):
            outputs[i] = Output(spell(sentence), score, False, sentence)
        advance(len(indices))
    return [outputs[i] for i in range(len(graphs))]


def _order(
    model: Realizer, g: Tensor, trees: Trees, beam: int, lifting: bool
) -> tuple[list[list[int]], list[float]]:
    lifts = torch.zeros_like(trees.hints)
    if model.lifter and lifting:
        chance, lifts = model.lift_scores(g, trees).softmax(dim=-1).max(dim=-1)
        lifts = lifts * (chance > SURE_OF_LIFT) * (trees.hints == 0)
    levels, members = iter(lifts.tolist()), []
    for item in trees.items:
        words = range(len(item.links))
        members.append(tree_sort(hosts(item, list(islice(levels, len(words))), model.settings), words))
    picks, scores = sort_families(model.pointer, g, Families(trees, members), beam)
    orders = [
        tree_linearize(row[i] for i in picked[: len(row)])
        for row, picked in zip(members, picks.tolist(), strict=True)
    ]
    return orders, scores.tolist()


def _fill(model: Realizer, g: Tensor, trees: Trees, orders: list[list[int]]) -> list[list[int]]:
    """Put function words, as minus their ids, among the words."""
    assert model.filler
    filled = model.filler.fill(model.filler.read(g, trees, Gaps(trees, orders)))
    gaps = ([-word for word in gap if word] for gap in filled.tolist())
    return [next(gaps) + [token for word in order for token in (word, *next(gaps))] for order in orders]
