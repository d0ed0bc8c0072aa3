"""From prepared items to texts, in the items' order."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import Any

import torch
from torch import Tensor

from graph2text.core.devices import batch_multiplier
from graph2text.core.example import Example
from graph2text.core.sentence import spell
from graph2text.core.threads import on_each_core
from graph2text.corpus.batching import BATCH_NODES, BATCH_SIZE, by_size
from graph2text.corpus.vocabulary import END, FIRST_SLOT
from graph2text.graphs.anonymize import SLOTS
from graph2text.kinds.interface import Advance, AttentionMap, Generator, Output, Score
from graph2text.kinds.sequence.attention import attend
from graph2text.kinds.sequence.graph2seq import Graph2Seq
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import PieceCodec, Pieces
from graph2text.nn.tensors import join
from graph2text.search.beam import Hypothesis, Scorer, beam_search
from graph2text.search.constraints import Constrained, Rule
from graph2text.search.loops import LoopBreaker
from graph2text.search.sampling import Sampling, sample
from graph2text.settings import DecodeOptions

BROKEN = "\ufffd"  # what the bytes of half a character decode to
TRIES = 3  # searches for n distinct texts, each for twice as many as the last
CORE_BATCH = 16  # graphs; our kernels need no more rows than that, and memory grows with each core
MAX_TEXTS = 1000  # of one item in one search


class SequenceGenerator(Generator):
    def __init__(self, codec: PieceCodec, models: Sequence[Graph2Seq]) -> None:
        self.codec, self.models = codec, models

    def generate(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        return self.search([self.codec.encode(example) for example in examples], options, advance)

    def search(
        self,
        items: Sequence[Item],
        options: DecodeOptions,
        advance: Advance = lambda count: None,
        rules: Sequence[Sequence[Rule]] = (),
    ) -> list[Output]:
        return generate(
            self.models,
            self.codec,
            items,
            beam=options.beam or 1,
            length_penalty=options.length_penalty or 0,
            batch_size=options.batch_size,
            break_loops=bool(options.break_loops),
            advance=advance,
            n_best=options.n_best,
            sampling=Sampling(options.seed, options.temperature, options.top_p) if options.sample else None,
            rules=rules,
        )

    def score(self, examples: Sequence[Example], options: DecodeOptions) -> list[Score]:
        items = [self.codec.encode(example, example.texts[0]) for example in examples]
        scores = []
        for item, total in zip(items, log_probabilities(self.models, items), strict=True):
            length = len(item.target)
            scores.append(Score(total / length ** (options.length_penalty or 0), total, length))
        return scores

    def attend(self, example: Example, output: Output) -> AttentionMap:
        return attend(self.models[0], self.codec, example, output)


class ModelScorer:
    """A network with its cache. It never starts with END, nor writes a symbol or a slot with no filler."""

    def __init__(self, model: Graph2Seq, vocabulary: Pieces, items: Sequence[Item]) -> None:
        self.decoder, self.has_begun = model.scorer(items), False
        self.unwritable = join([vocabulary.unwritable], model.device)
        filled = join([[len(item.fillers) for item in items]], model.device)
        self.empty_slots = torch.arange(len(SLOTS), device=model.device) >= filled[:, None, None]

    def step(self, previous: Tensor) -> Tensor:
        log_probs = self.decoder.step(previous).index_fill_(2, self.unwritable, -torch.inf)
        log_probs[:, :, FIRST_SLOT : FIRST_SLOT + len(SLOTS)].masked_fill_(self.empty_slots, -torch.inf)
        if not self.has_begun:
            log_probs[:, :, END].fill_(-torch.inf)
        self.has_begun = True
        return log_probs

    def select(self, items: Tensor, rows: Tensor) -> None:
        self.decoder.select(items, rows)
        self.empty_slots = self.empty_slots[items]


class Ensemble:
    """The mean of several scorers' probabilities."""

    def __init__(self, scorers: Sequence[Scorer]) -> None:
        self.scorers = scorers

    def step(self, previous: Tensor) -> Tensor:
        return mean_probability([scorer.step(previous) for scorer in self.scorers])

    def select(self, items: Tensor, rows: Tensor) -> None:
        for scorer in self.scorers:
            scorer.select(items, rows)


def mean_probability(log_probs: Sequence[Tensor]) -> Tensor:
    return (
        log_probs[0]
        if len(log_probs) == 1
        else torch.stack(list(log_probs)).logsumexp(0) - math.log(len(log_probs))
    )


def length_limit(item: Item) -> int:
    """Stops a model that repeats itself for ever. It depends on the graph alone, never on the batch."""
    return 3 * len(item.nodes) + 30


@torch.inference_mode()
def generate(
    models: Sequence[Graph2Seq],
    codec: PieceCodec,
    items: Sequence[Item],
    beam: int,
    length_penalty: float,
    batch_size: int | None = None,
    break_loops: bool = False,
    advance: Advance = lambda count: None,
    n_best: int = 1,
    sampling: Sampling | None = None,
    rules: Sequence[Sequence[Rule]] = (),  # of each item
) -> list[Output]:
    """Each item's best text, or a sample, with up to `n_best` - 1 others that all differ.

    Different pieces can spell the same text, and byte pieces can spell half a character. Lists and
    samples leave those out, and an item that is then short of texts is searched again.
    `advance` is told how many items each batch finished.
    """
    device, run, most = models[0].device, _runner(models), batch_size
    if run is on_each_core:
        most = min(batch_size or CORE_BATCH, CORE_BATCH, math.ceil(len(items) / torch.get_num_threads()))

    def search(count: int, indices: list[int]) -> list[list[Hypothesis]]:
        copies = count if sampling else 1
        batch = [items[i] for i in indices for _ in range(copies)]
        limits = join([[length_limit(item) for item in batch]], device)
        scorer: Scorer = Ensemble([ModelScorer(model.eval(), codec.vocabulary, batch) for model in models])
        if break_loops:
            scorer = LoopBreaker(scorer, len(batch), device)
        if sampling:
            drawn = sample(scorer, limits, list(product(indices, range(copies))), sampling, length_penalty)
            return [drawn[start : start + copies] for start in range(0, len(drawn), copies)]
        if rules:
            bound = Constrained(scorer, [rules[i] for i in indices], device)
            return beam_search(bound, limits, max(beam, count), length_penalty, count, bound.choose)
        return beam_search(scorer, limits, max(beam, count), length_penalty, count)

    outputs: dict[int, Output] = {}
    waiting, count, several = list(range(len(items))), n_best, bool(sampling) or n_best > 1
    for tries_left in reversed(range(TRIES if several and not rules else 1)):
        is_last = not tries_left or 2 * count > MAX_TEXTS
        sizes = [len(items[i].nodes) * (count if sampling else max(count // 5, 1)) for i in waiting]
        batches = [[waiting[i] for i in places] for places in _batches(sizes, most, batch_multiplier(device))]
        batches.reverse()  # the longest first, so that the cores finish together
        for indices, searched in zip(batches, run(partial(search, count), batches), strict=True):
            before = len(outputs)
            for i, hypotheses in zip(indices, searched, strict=True):
                found = [as_output(hypothesis, items[i], codec) for hypothesis in hypotheses]
                found = _distinct(found, items[i], codec) if several else found
                if len(found) >= n_best or is_last:
                    first, *others = found[:n_best] or [_mended(hypotheses[0], items[i], codec)]
                    outputs[i] = first._replace(others=tuple(others))
            advance(len(outputs) - before)
        waiting, count = [i for i in waiting if i not in outputs], 2 * count
    return [outputs[i] for i in range(len(items))]


def _runner(models: Sequence[Graph2Seq]) -> Callable[..., Iterator[Any]]:
    return on_each_core if all(model.is_compiled for model in models) else map


def _batches(sizes: Sequence[int], most: int | None, room: int) -> Iterator[list[int]]:
    """Group items of similar size. A large graph never joins small ones, which would be padded to it."""
    for indices in by_size(sizes, most or BATCH_SIZE * room, room):
        while len(indices) * sizes[indices[-1]] > 2 * BATCH_NODES * room and len(indices) > 1:
            fitting = max(2 * BATCH_NODES * room // sizes[indices[-1]], 1)
            yield indices[-fitting:]
            indices = indices[:-fitting]
        yield indices


def _distinct(outputs: Sequence[Output], item: Item, codec: PieceCodec) -> list[Output]:
    """Drop repeated texts, and texts with a broken character that the graph does not have."""
    texts: dict[str, Output] = {}
    for output in outputs:
        if BROKEN not in output.text or BROKEN in codec.decode(item.nodes.tolist(), item):
            texts.setdefault(output.text, output)
    return list(texts.values())


def _mended(hypothesis: Hypothesis, item: Item, codec: PieceCodec) -> Output:
    """Remove an output's broken characters."""
    text = codec.decode(hypothesis.pieces, item).replace(BROKEN, "")
    return _output(" ".join(text.split()), hypothesis, item, codec)


def as_output(hypothesis: Hypothesis, item: Item, codec: PieceCodec) -> Output:
    return _output(codec.decode(hypothesis.pieces, item), hypothesis, item, codec)


def _output(text: str, hypothesis: Hypothesis, item: Item, codec: PieceCodec) -> Output:
    truncated = len(hypothesis.pieces) == length_limit(item)
    words = codec.sentence(text)
    return Output(
        spell(words) if words else text, hypothesis.score, truncated, words, pieces=hypothesis.pieces
    )


@torch.inference_mode()
def log_probabilities(models: Sequence[Graph2Seq], items: Sequence[Item]) -> list[float]:
    """Return the log-probability of each item's own target."""

    def score(indices: list[int]) -> list[float]:
        batches = [model.collate([items[i] for i in indices]) for model in models]
        log_probs = mean_probability(
            [model.eval()(batch) for model, batch in zip(models, batches, strict=True)]
        )
        pieces = log_probs.gather(1, batches[0].target[:, None]).split(batches[0].lengths.tolist())
        return [float(part.sum()) for part in pieces]

    run = _runner(models)
    most = 1 if run is on_each_core else len(items)  # padding would make a score depend on its batch
    groups = list(_batches([max(len(item.nodes), len(item.target)) for item in items], most, 1))
    totals = dict(zip(chain(*groups), chain(*run(score, groups)), strict=True))
    return [totals[i] for i in range(len(items))]
