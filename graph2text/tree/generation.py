"""From unordered trees to sentences, a batch at a time: back off, tag, lift, order, fill and inflect."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import inf

import torch

from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.core.sentence import spell
from graph2text.corpus.batching import BATCH_SIZE, by_size
from graph2text.graphs.trees import Tree, unordered
from graph2text.interface import Advance, Generator, Output
from graph2text.nn.tensors import join
from graph2text.settings import DecodeOptions
from graph2text.tree.backoff import Backoff, Reading
from graph2text.tree.batch import Gaps, hosts
from graph2text.tree.codec import TreeCodec
from graph2text.tree.encoded import Encoded
from graph2text.tree.filler import fill
from graph2text.tree.inflection import inflect
from graph2text.tree.lexicon import HIDDEN, Lexicon
from graph2text.tree.network import Realizer
from graph2text.tree.ordering import Order, Search, average, find_orders

SURE_OF_LIFT = 0.8  # a wrong lift breaks up a phrase, and a right one must still find its place
MARGIN = 10  # of log-probability; the search for one text drops an order that is so far behind the best
NO_WORD = "_"  # the deep track's node for an argument that the sentence leaves unsaid


class TreeGenerator(Generator):
    def __init__(self, codec: TreeCodec, models: Sequence[Realizer]) -> None:
        self.pipeline = Pipeline(models, codec.lexicon)

    def generate(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        model = self.pipeline.models[0]
        if options.lifting and not model.settings.lifting:
            raise UserError("this model was trained without `lifting`")
        batch_size = options.batch_size or BATCH_SIZE * batch_multiplier(model.device)
        return self.pipeline.realize([example.graph for example in examples], options, batch_size, advance)


def realize(
    model: Realizer, lexicon: Lexicon, graphs: Sequence[Graph], beam: int, batch_size: int = BATCH_SIZE
) -> list[Output]:
    """One model's best sentences."""
    return Pipeline([model], lexicon).realize(graphs, DecodeOptions(beam=beam, lifting=True), batch_size)


class Pipeline:
    """The stages of one model, or of an ensemble, which averages the probabilities of each decision."""

    def __init__(self, models: Sequence[Realizer], lexicon: Lexicon) -> None:
        self.models, self.lexicon, self.settings = (
            [model.eval() for model in models],
            lexicon,
            models[0].settings,
        )
        if any(model.settings.pointing != self.settings.pointing for model in models):
            raise UserError("the models of an ensemble must have the same `pointing`")
        hides_xpos = all(model.settings.tag_dropout for model in models)
        self.backoff = Backoff(lexicon, hides_xpos, hides_xpos and any(model.tagger for model in models))

    @torch.inference_mode()
    def realize(
        self,
        graphs: Sequence[Graph],
        options: DecodeOptions,
        batch_size: int,
        advance: Advance = lambda count: None,
    ) -> list[Output]:
        """An output's score is the log-probability of its order."""
        forest = [unordered(graph)[0] for graph in graphs]
        beam, margin = max(options.beam or 1, options.n_best), MARGIN if options.n_best == 1 else inf
        outputs = {}
        for indices in by_size([len(tree.words) for tree in forest], batch_size):
            given = [forest[i] for i in indices]
            encoded = self.encode(given)
            orders = self.order(encoded, beam, margin, bool(options.lifting))
            found = self.write(encoded, given, [some[: options.n_best] for some in orders])
            for i, (best, *others) in zip(indices, found, strict=True):
                outputs[i] = best._replace(others=tuple(others))
            advance(len(indices))
        return [outputs[i] for i in range(len(graphs))]

    def encode(self, forest: Sequence[Tree]) -> Encoded:
        """The trees with tags that the models know. If the tagger completes any, they are encoded again."""
        readings = [reading for tree in forest for reading in self.backoff.read(tree)]
        if unsure := [i for i, reading in enumerate(readings) if reading.completions]:
            encoded = Encoded(self.models, self.lexicon, _with_words(forest, readings))
            taggers = [(model.tagger, g) for model, _, g in encoded.states if model.tagger]
            scores = average([tagger(g, encoded.trees.heads).log_softmax(dim=-1) for tagger, g in taggers])
            for i in unsure:
                word, completions = readings[i]
                ids = [self.lexicon.attribute_ids.get(f"feats={feats}", 0) for feats in completions]
                best = scores[i, taggers[0][0].classes(join([ids], scores.device))].argmax()
                readings[i] = Reading(word._replace(xpos=HIDDEN, feats=completions[best]))
        return Encoded(self.models, self.lexicon, _with_words(forest, readings))

    def order(self, encoded: Encoded, beam: int, margin: float, lifting: bool) -> list[list[Order]]:
        trees = encoded.trees
        lifts = torch.zeros_like(trees.hints)
        lifters = [(model, g) for model, _, g in encoded.states if model.lifter]
        if lifters and lifting:
            scores = average([model.lift_scores(g, trees).log_softmax(dim=-1) for model, g in lifters])
            chance, lifts = scores.exp().max(dim=-1)
            lifts = lifts * (chance > SURE_OF_LIFT) * (trees.hints == 0)
        levels = iter(lifts.tolist())
        searches = [
            Search(
                tree, hosts(tree.heads, list(islice(levels, len(tree.heads))), self.settings), beam, margin
            )
            for tree in encoded.forest
        ]
        return find_orders([(model.pointer, g) for model, _, g in encoded.states], trees, searches)

    def write(self, encoded: Encoded, given: Sequence[Tree], orders: list[list[Order]]) -> list[list[Output]]:
        """Each tree's different texts. The first orders of all trees are written together, and so on."""
        found: list[dict[str, Output]] = [{} for _ in orders]
        for rank in range(max(map(len, orders))):
            tokens = [some[rank].words if rank < len(some) else [] for some in orders]
            if self.lexicon.function_words:
                tokens = self._fill(encoded, tokens)
            for i, sentence in inflect(encoded, given, tokens).items():
                text = spell(sentence)
                found[i].setdefault(text, Output(text, orders[i][rank].score, False, sentence))
        return [list(outputs.values()) for outputs in found]

    def _fill(self, encoded: Encoded, orders: list[list[int]]) -> list[list[int]]:
        """Put function words, as minus their ids, among the words."""
        spoken = [
            [i for i in order if tree.words[i].lemma != NO_WORD] or order
            for tree, order in zip(encoded.forest, orders, strict=True)
        ]
        gaps = Gaps(encoded.trees, spoken)
        fillers = [(model.filler, g) for model, _, g in encoded.states if model.filler]
        filled = fill([(filler, filler.read(g, encoded.trees, gaps)) for filler, g in fillers])
        fillings = ([-word for word in gap if word] for gap in filled.tolist())
        rows = []
        for order in spoken:
            row = next(fillings)
            for word in order:
                row += [word, *next(fillings)]
            rows.append(row if order else [])
        return rows


def _with_words(forest: Sequence[Tree], readings: Sequence[Reading]) -> list[Tree]:
    words = (reading.word for reading in readings)
    return [replace(tree, words=list(islice(words, len(tree.words)))) for tree in forest]
