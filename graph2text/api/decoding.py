"""One call's work of decoding: from the user's graphs and keywords to each item's texts."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from graph2text.api.arguments import File, Items
from graph2text.api.faithfulness import Writer
from graph2text.api.loading import LoadedModel
from graph2text.api.reading import KEYWORDS, Reading, source_of
from graph2text.api.results import Candidate, Decoded, Result, json_line
from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.trees.parser import parse_lazily
from graph2text.graphs import trees
from graph2text.kinds.interface import Advance
from graph2text.settings import DecodeOptions
from graph2text.streaming.memory import within_memory
from graph2text.streaming.portions import Portion, portions

logger = logging.getLogger(__name__)

PORTION = 2**16  # nodes that are held at once, and sorted into batches: a few thousand sentences' worth
SLOW_WIDTH, SLOW_SHARE = 512, 8  # a network that wide gets portions that many times smaller, to finish sooner
LOOKED_AT = 200  # the graphs that may give a warning of being unfamiliar


class Decoding:
    """The keywords are those of `Reading` and of `DecodeOptions`."""

    def __init__(
        self, model: LoadedModel, graphs: Items, *, templates: File | None = None, **keywords: Any
    ) -> None:
        known = [*KEYWORDS, *DecodeOptions.model_fields, "templates"]
        for name in keywords:
            if name not in known:
                raise UserError(f"there is no option {option(name)}; {suggest(name, known)}")
        self.model, self.task = model, model.codec.task
        self.paths, self._objects = source_of(graphs)
        self.reading = Reading.take(keywords)
        if templates is not None and keywords.get("verify") is None:
            keywords["verify"] = True
        self.options = model.resolve(DecodeOptions.of(keywords))
        self.writer = Writer(model, self.options, templates)
        self._is_first = True

    def items(self) -> Iterator[Example | None]:
        """Validated, and parsed if the model has a parser. A file must have at least one usable graph."""
        codec, usable = self.model.codec, False
        read = self.reading.items(self.paths, self._objects, self.task.name, codec.validate_input)
        for item in parse_lazily(read, codec.settings.parser):
            usable = usable or item is not None
            yield item
        if self.paths and not usable:
            raise UserError("no usable graph is left", ", ".join(self.paths))

    @property
    def portion_size(self) -> int:
        """Samples depend on where portions start, so theirs are the same for every model and device."""
        network = self.model.networks[0]
        if self.options.sample or (network.width < SLOW_WIDTH and not self.options.verify):
            return PORTION
        return PORTION * batch_multiplier(network.device) // SLOW_SHARE

    def all_items(self) -> Iterator[Decoded]:
        """Every fault of the input is found before the long work begins."""
        return chain.from_iterable(map(self.decode, portions(list(self.items()), self.portion_size)))

    def decode(self, portion: Portion, advance: Advance = lambda count: None) -> list[Decoded]:
        examples = [self._with_hints(item) for item in portion.items if item]
        if self._is_first and examples:
            self._warn_of_input(examples)
            self._is_first = False
        seed, finished = self.options.seed + (portion.start << 64), 0  # a portion has its own random numbers

        def write(some: Sequence[Example]) -> list[list[Candidate]]:
            nonlocal seed
            seed, own_seed = seed + 2**32, seed  # and so has each part of one that was split
            return self.writer.write(some, self.options.model_copy(update={"seed": own_seed}), count)

        def count(items: int) -> None:
            nonlocal finished
            news = min(items, len(portion.items) - finished)  # what was split is decoded twice
            finished += news
            advance(news)

        advice = f"split it, lower {option('beam')} or {option('n_best')}"
        found = iter(within_memory(write, examples, self.reading.skip_invalid, advice))
        count(len(portion.items))
        decoded = []
        for number, item in enumerate(portion.items, portion.start + 1):
            if item and (candidates := next(found)):
                _warn_of_text(item, candidates[0])
                decoded.append(Decoded(number, item, candidates))
            else:
                decoded.append(Decoded(number))
        return decoded

    def result(self, decoded: Decoded) -> Result:
        return decoded.result(self.options, self.task)

    def line(self, decoded: Decoded, as_json: bool) -> str:
        return json_line(self.result(decoded)) if as_json else decoded.formatted(self.options)

    def _with_hints(self, example: Example) -> Example:
        if self.options.derive_hints:
            return replace(example, graph=trees.derive_hints(example.graph))
        if self.options.no_hints:
            return replace(example, graph=trees.without_hints(example.graph))
        return example

    def _warn_of_input(self, examples: Sequence[Example]) -> None:
        given = self.model.warnings
        if "unfamiliar" not in given and (warning := self.model.codec.unfamiliar(examples[:LOOKED_AT])):
            given.add("unfamiliar")
            logger.warning("%s", warning)
        for example in examples[:LOOKED_AT]:
            if doubt := self.task.doubt(example):
                logger.warning("%s", example.error(doubt))
                break
        if self.options.derive_hints and not any(map(_has_order, examples)):
            cause = "the rows seem shuffled, so no hints can be derived"
            logger.warning("%s; if they are in order, add %s", cause, option("format", "treebank"))


def _has_order(example: Example) -> bool:
    return example.graph.ordered or any("lin" in node.attributes for node in example.graph.nodes)


def _warn_of_text(item: Example, candidate: Candidate) -> None:
    output = candidate.output
    if output.truncated:
        logger.warning("%s", item.error("the model did not end this text, so it stops at the length limit"))
    if candidate.verdict and not candidate.verdict["faithful"]:
        logger.warning("%s", item.error(f"this text fails the check ({'; '.join(candidate.faults)})"))
    if output.unmet:
        labels = ", ".join(f"`{label}`" for label in output.unmet)
        logger.warning("%s", item.error(f"{option('faithful')} could not put {labels} into this text"))
