"""From unordered trees to sentences, a batch at a time: complete, tag, lift, order, fill and inflect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf
from typing import NamedTuple

import torch

from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.core.sentence import spell
from graph2text.corpus.batching import BATCH_SIZE, by_size
from graph2text.graphs.trees import Tree, unordered
from graph2text.kinds.interface import Advance, Generator, Output
from graph2text.kinds.tree.backoff import Backoff, TaggedWord
from graph2text.kinds.tree.batch import Gaps, hosts
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.encoded import Encoded
from graph2text.kinds.tree.filler import Filling, fill
from graph2text.kinds.tree.inflection import Morphology, inflect
from graph2text.kinds.tree.language import Completed
from graph2text.kinds.tree.lexicon import HIDDEN
from graph2text.kinds.tree.network import Realizer
from graph2text.kinds.tree.ordering import Order, Search, average, find_orders
from graph2text.kinds.tree.pretrained import LanguageModel
from graph2text.nn.tensors import join
from graph2text.settings import DecodeOptions
from graph2text.text.marks import PAUSE, START, WORD, is_clash, read_after, sort_of

SURE_OF_LIFT = 0.8  # a wrong lift breaks up a phrase, and a right one must still find its place
MARGIN = 6  # of log-probability; the search for one text drops an order that is so far behind the best
FILLINGS = 4  # the most that are tried in a gap
NO_WORD = "_"  # the deep track's node for an argument that the sentence leaves unsaid


class SearchOptions(NamedTuple):
    beam: int
    texts: int = 1  # the most to write for a tree
    margin: float = MARGIN
    lifting: bool = True


class TreeGenerator(Generator):
    def __init__(self, codec: TreeCodec, models: Sequence[Realizer]) -> None:
        self.pipeline, self.settings = Pipeline(models, codec), models[0].settings
        self.device = models[0].device
        self.rescore_with(self.settings.language_model)

    def rescore_with(self, language_model: str) -> None:
        self.language_model = LanguageModel(language_model, self.device) if language_model else None

    def generate(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        if options.lifting and not self.settings.lifting:
            raise UserError("this model was trained without `lifting`")
        batch_size = options.batch_size or BATCH_SIZE * batch_multiplier(self.device)
        search = SearchOptions(max(options.beam or 1, options.n_best), lifting=bool(options.lifting))
        if options.n_best > 1:
            search = search._replace(texts=options.n_best, margin=inf)
        if self.language_model:
            search = search._replace(texts=search.beam)
        found = self.pipeline.realize([example.graph for example in examples], search, batch_size, advance)
        if self.language_model:
            found = self._rescore(found, self.language_model)
        return [best._replace(others=tuple(others[: options.n_best - 1])) for best, *others in found]

    def _rescore(self, found: list[list[Output]], language_model: LanguageModel) -> list[list[Output]]:
        """Rank each tree's texts with the language model's help. Their scores stay as they are."""
        texts = [output.text for outputs in found if len(outputs) > 1 for output in outputs]
        log_probs = dict(zip(texts, language_model(texts), strict=True))

        def total(output: Output) -> float:
            return output.score + self.settings.language_model_weight * log_probs.get(output.text, 0)

        return [sorted(outputs, key=total, reverse=True) for outputs in found]


def realize(
    model: Realizer, codec: TreeCodec, graphs: Sequence[Graph], beam: int, batch_size: int = BATCH_SIZE
) -> list[Output]:
    """One model's best sentences."""
    return [best for (best,) in Pipeline([model], codec).realize(graphs, SearchOptions(beam), batch_size)]


class Pipeline:
    """The stages of one model, or of an ensemble, which averages the probabilities of each decision."""

    def __init__(self, models: Sequence[Realizer], codec: TreeCodec) -> None:
        self.models, self.settings = [model.eval() for model in models], models[0].settings
        self.lexicon, self.language = codec.lexicon, codec.language
        self.morphology = Morphology(self.lexicon, self.language, self.settings.form_table)
        if any(model.settings.pointing != self.settings.pointing for model in models):
            raise UserError("the models of an ensemble must have the same `pointing`")
        hides_xpos = all(model.settings.tag_dropout for model in models)
        self.backoff = Backoff(self.lexicon, hides_xpos, hides_xpos and any(model.tagger for model in models))

    @torch.inference_mode()
    def realize(
        self,
        graphs: Sequence[Graph],
        search: SearchOptions,
        batch_size: int,
        advance: Advance = lambda count: None,
    ) -> list[list[Output]]:
        """Each tree's texts, best first. An output's score is the log-probability of its order."""
        forest = [self.language.complete(unordered(graph)[0]) for graph in graphs]
        outputs: dict[int, list[Output]] = {}
        for indices in by_size([len(tree.forms) for tree in forest], batch_size):
            given = [forest[i] for i in indices]
            encoded = self.encode([tree.read for tree in given])
            orders = [some[: search.texts] for some in self.order(encoded, search)]
            if self.lexicon.function_words:
                orders = self.fill(encoded, orders, search)
            outputs.update(zip(indices, self.write(encoded, given, orders), strict=True))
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
                readings[i] = TaggedWord(word._replace(xpos=HIDDEN, feats=completions[int(best)]))
        return Encoded(self.models, self.lexicon, _with_words(forest, readings))

    def order(self, encoded: Encoded, search: SearchOptions) -> list[list[Order]]:
        pointers = [(model.pointer, g) for model, _, g in encoded.states]
        found = find_orders(pointers, encoded.trees, self.searches(encoded, search))
        return [
            sorted(orders, key=lambda order: self.language.faults(tree, order.tokens))
            for tree, orders in zip(encoded.forest, found, strict=True)
        ]

    def searches(self, encoded: Encoded, search: SearchOptions) -> list[Search]:
        """Each tree's beam, over the families that lifting leaves."""
        trees = encoded.trees
        lifts = torch.zeros_like(trees.hints)
        lifters = [(model, g) for model, _, g in encoded.states if model.lifter]
        if lifters and search.lifting:
            scores = average([model.lift_scores(g, trees).log_softmax(dim=-1) for model, g in lifters])
            chance, lifts = scores.exp().max(dim=-1)
            lifts = lifts * (chance > SURE_OF_LIFT) * (trees.hints == 0)
        levels = iter(lifts.tolist())
        return [
            Search(
                tree,
                hosts(tree.heads, list(islice(levels, len(tree.heads))), self.settings),
                search.beam,
                search.margin,
                self.lexicon.dashes_touch,
            )
            for tree in encoded.forest
        ]

    def fill(self, encoded: Encoded, orders: list[list[Order]], search: SearchOptions) -> list[list[Order]]:
        """Put function words among the words. A filling that is not the likeliest lowers the score."""
        fillers = [(model.filler, g) for model, _, g in encoded.states if model.filler]
        filled: list[list[Order]] = [[] for _ in orders]
        for rank, rows in enumerate(_by_rank(orders)):
            spoken = [
                [i for i in row if tree.words[i].lemma != NO_WORD] or row
                for tree, row in zip(encoded.forest, rows, strict=True)
            ]
            gaps = Gaps(encoded.trees, spoken)
            read = [(filler, filler.read(g, encoded.trees, gaps)) for filler, g in fillers]
            fillings = iter(fill(read, min(search.texts, FILLINGS)))
            for i, words in enumerate(spoken):
                options = list(islice(fillings, len(words) + 1))
                if words:
                    filled[i] += _interleave(Order(words, orders[i][rank].score), options, search)
        return [[self._without_clashes(order) for order in _best(some, search)] for some in filled]

    def _without_clashes(self, order: Order) -> Order:
        """Leave out a filled-in comma or colon that is first, or beside another separator."""
        forms = [self.lexicon.function_words[-token - 1][0] if token < 0 else "" for token in order.tokens]
        sorts, before, kept = [sort_of(form, dashes_touch=True) for form in forms], START, []
        for token, sort, after in zip(order.tokens, sorts, [*sorts[1:], WORD], strict=True):
            if sort != PAUSE or not (is_clash(before, sort) or is_clash(sort, after)):
                before = read_after(before, sort)
                kept.append(token)
        return order._replace(tokens=kept)

    def write(
        self, encoded: Encoded, given: Sequence[Completed], orders: list[list[Order]]
    ) -> list[list[Output]]:
        """Each tree's different texts."""
        found: list[dict[str, Output]] = [{} for _ in orders]
        for rank, rows in enumerate(_by_rank(orders)):
            for i, sentence in inflect(encoded, given, rows, self.morphology).items():
                text = spell(sentence)
                found[i].setdefault(text, Output(text, orders[i][rank].score, False, sentence))
        return [list(outputs.values()) for outputs in found]


def _by_rank(orders: list[list[Order]]) -> Iterator[list[list[int]]]:
    """The tokens of every tree's first order, then of its second, and so on. A tree may run out of them."""
    for rank in range(max(map(len, orders))):
        yield [some[rank].tokens if rank < len(some) else [] for some in orders]


def _interleave(order: Order, gaps: Sequence[Sequence[Filling]], search: SearchOptions) -> list[Order]:
    """The best ways to choose a filling for each gap of an order."""
    ways = [Order([], order.score)]
    for i, fillings in enumerate(gaps):
        longer = [
            Order([*way.tokens, *(-word for word in words), *order.tokens[i : i + 1]], way.score - loss)
            for way in ways
            for words, loss in fillings
        ]
        ways = _best(longer, search)
    return ways


def _best(orders: list[Order], search: SearchOptions) -> list[Order]:
    ranked = sorted(orders, key=lambda order: -order.score)[: search.texts]
    return [order for order in ranked if order.score >= ranked[0].score - search.margin]


def _with_words(forest: Sequence[Tree], readings: Sequence[TaggedWord]) -> list[Tree]:
    words = (reading.word for reading in readings)
    return [replace(tree, words=list(islice(words, len(tree.words)))) for tree in forest]
