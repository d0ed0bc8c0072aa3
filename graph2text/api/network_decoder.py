"""The decoder of a trained model, of any kind."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from graph2text.api import decoding
from graph2text.api.arguments import File
from graph2text.api.compose_decoder import digest_of_words, reporting_unmatched
from graph2text.api.faithfulness import Writer
from graph2text.api.loading import LoadedModel
from graph2text.api.results import Candidate
from graph2text.checking.facts import CHECKER
from graph2text.core import storage
from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import option
from graph2text.core.example import Example
from graph2text.formats.trees.parser import parse_lazily
from graph2text.graphs import trees
from graph2text.kinds.interface import Advance
from graph2text.models.folder import FILES
from graph2text.models.locate import installed
from graph2text.settings import DecodeOptions

logger = logging.getLogger(__name__)

SLOW_WIDTH = 512  # a network at least this wide is slow
SLOW_SHARE = 8  # a slow network's portions are this many times smaller, so that each is finished sooner


class NetworkDecoder(decoding.Decoder):
    def __init__(self, model: LoadedModel, options: DecodeOptions, templates: File | None) -> None:
        if templates is not None and options.verify is None:
            options = options.model_copy(update={"verify": True})
        self.model, self.task, self.mode = model, model.codec.task, model.config.kind.mode
        self.options = model.resolve(options)
        self.writer = Writer(model, self.options, templates)
        self.gives_n_best = "n_best" in model.config.kind.options
        self.uses_checker = self.task.content == "triples"
        self.takes_templates = self.uses_checker and bool(self.options.verify)
        self.files = [*self.writer.files, *(folder / name for folder in model.folders for name in FILES)]
        self.files += [file for folder in model.folders for file in folder.glob("*.safetensors")]

    def write(self, examples: Sequence[Example], seed: int, advance: Advance) -> list[list[Candidate]]:
        options = self.options.model_copy(update={"seed": seed})
        return self.writer.write([self._with_hints(example) for example in examples], options, advance)

    def fingerprint(self) -> object:
        keywords = {name: value for name, value in self.model.keywords.items() if name != "device"}
        checker = installed(CHECKER) if self.uses_checker and self.options.verify else None
        folders = [Path(folder) for folder in (checker, keywords["language_model"]) if folder]
        others = [storage.checksums(folder, storage.contents(folder)) for folder in folders]
        return (
            self.model.checksums,
            keywords,
            others,
            self.writer.composer.templates.content,
            digest_of_words(),
        )

    @property
    def portion_size(self) -> int:
        """Samples depend on where portions start, so theirs are the same for every model and device."""
        network = self.model.networks[0]
        if self.options.sample or (network.width < SLOW_WIDTH and not self.options.verify):
            return decoding.PORTION
        return decoding.PORTION * batch_multiplier(network.device) // SLOW_SHARE

    def validate(self, example: Example) -> None:
        self.model.codec.validate_input(example)

    def prepare(self, items: Iterable[Example | None]) -> Iterator[Example | None]:
        parsed = parse_lazily(items, self.model.codec.settings.parser)
        return reporting_unmatched(parsed, self.writer.composer.templates)

    def warn_of_input(self, examples: Sequence[Example]) -> None:
        examples, given = [self._with_hints(example) for example in examples], self.model.warnings
        if "unfamiliar" not in given and (warning := self.model.codec.unfamiliar(examples)):
            given.add("unfamiliar")
            logger.warning("%s", warning)
        super().warn_of_input(examples)
        if self.options.derive_hints and not any(map(_has_order, examples)):
            cause = "the rows seem shuffled, so no hints can be derived"
            logger.warning("%s; if they are in order, add %s", cause, option("format", "treebank"))

    def _with_hints(self, example: Example) -> Example:
        if self.options.derive_hints:
            return replace(example, graph=trees.derive_hints(example.graph))
        if self.options.no_hints:
            return replace(example, graph=trees.without_hints(example.graph))
        return example


def _has_order(example: Example) -> bool:
    return example.graph.ordered or any("lin" in node.attributes for node in example.graph.nodes)
