"""The decoder of a trained model, of any kind. It searches, and may repair or verify what it finds."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from graph2text.api import decoding
from graph2text.api.arguments import File
from graph2text.api.compose_decoder import digest_of_words, reporting_unmatched
from graph2text.api.loading import LoadedModel
from graph2text.api.results import Candidate
from graph2text.checking.facts import CHECKER, check_texts, has_facts, load_checker
from graph2text.checking.passages import Judge
from graph2text.composing.composer import Composer
from graph2text.composing.templates import Templates, as_templates
from graph2text.core import storage
from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.formats.trees.parser import parse_lazily
from graph2text.graphs import trees
from graph2text.kinds.interface import Advance, Output
from graph2text.models.folder import FILES
from graph2text.models.locate import installed
from graph2text.repair.repair import generate_faithfully
from graph2text.repair.verify import as_checked, verify
from graph2text.settings import DecodeOptions

logger = logging.getLogger(__name__)

PARTS_AT_A_TIME = 12  # on a CPU; a large graph has hundreds, and the checker needs memory too
SLOW_WIDTH = 512  # a network at least this wide is slow
SLOW_SHARE = 8  # a slow network's portions are this many times smaller, so that each is finished sooner


class NetworkDecoder(decoding.Decoder):
    def __init__(
        self, model: LoadedModel, options: DecodeOptions, templates: File | Templates | None
    ) -> None:
        if templates is not None and options.verify is None:
            options = options.model_copy(update={"verify": True})
        self.model, self.task, self.mode = model, model.codec.task, model.config.kind.mode
        self.options = model.resolve(options)
        if templates is not None and not self.options.verify:
            raise UserError(f"{option('templates')} cannot go with {option('verify', False)}")
        if templates is not None:
            self.task.require_option("templates", option("templates"), model.folders[0])
        self.composer = Composer(as_templates(templates))
        self.gives_n_best = "n_best" in model.config.kind.options
        self.uses_checker = "templates" in self.task.options
        self.takes_templates = self.uses_checker and bool(self.options.verify)
        self.files = [folder / name for folder in model.folders for name in FILES]
        self.files += [file for folder in model.folders for file in folder.glob("*.safetensors")]
        self.files += [Path(templates)] if templates and not isinstance(templates, Templates) else []

    def write(self, examples: Sequence[Example], seed: int, advance: Advance) -> list[list[Candidate]]:
        options = self.options.model_copy(update={"seed": seed})
        examples = [self._with_hints(example) for example in examples]
        if options.verify:
            return self._verified(examples, options)
        outputs = self._search(examples, options, advance)
        return [[Candidate(one) for one in (output, *output.others)] for output in outputs]

    def fingerprint(self) -> object:
        loaded = self.model.options._replace(device="", precision=self.model.precision)
        checker = installed(CHECKER) if self.uses_checker and self.options.verify else None
        folders = [Path(folder) for folder in (checker, loaded.language_model) if folder]
        others = [storage.checksums(folder, storage.contents(folder)) for folder in folders]
        return self.model.checksums, loaded, others, self.composer.templates.content, digest_of_words()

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
        return reporting_unmatched(parsed, self.composer.templates)

    def warn_of_input(self, examples: Sequence[Example]) -> None:
        examples, given = [self._with_hints(example) for example in examples], self.model.warnings
        if "unfamiliar" not in given and (warning := self.model.codec.unfamiliar(examples)):
            given.add("unfamiliar")
            logger.warning("%s", warning)
        super().warn_of_input(examples)
        if self.options.derive_hints and not any(map(_has_order, examples)):
            cause = "the rows seem shuffled, so no hints can be derived"
            logger.warning("%s; if they are in order, add %s", cause, option("format", "treebank"))

    def _search(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        if options.faithful:  # only kinds whose generators take constraints allow this option
            return generate_faithfully(self.model.generator, examples, options, advance)  # type: ignore[arg-type]
        return self.model.generator.generate(examples, options, advance)

    def _verified(self, examples: Sequence[Example], options: DecodeOptions) -> list[list[Candidate]]:
        """The verified text. In an n-best list the model's own best texts follow, each with its verdict."""
        size = options.batch_size or PARTS_AT_A_TIME * batch_multiplier(self.model.networks[0].device)

        def search(some: Sequence[Example], n_best: int) -> list[Output]:
            return self._search(some, options.model_copy(update={"n_best": n_best, "batch_size": size}))

        judge = self._checker(examples)
        texts = [[Candidate(*found)] for found in verify(examples, search, self.task, self.composer, judge)]
        if options.n_best == 1:
            return texts
        for example, candidates, best in zip(examples, texts, search(examples, options.n_best), strict=True):
            others = [one for one in (best, *best.others) if one.text != candidates[0].output.text]
            others = others[: options.n_best - 1]
            wordings = [one.text for one in others]
            verdicts = check_texts([example] * len(others), wordings, self.task, judge)
            for one, verdict in zip(others, verdicts, strict=True):
                candidates.append(Candidate(*as_checked(one, verdict)))
        return texts

    def _checker(self, examples: Sequence[Example]) -> Judge | None:
        if any(has_facts(example, self.task) for example in examples):
            return load_checker(self.model.options.device)
        return None

    def _with_hints(self, example: Example) -> Example:
        if self.options.derive_hints:
            return replace(example, graph=trees.derive_hints(example.graph))
        if self.options.no_hints:
            return replace(example, graph=trees.without_hints(example.graph))
        return example


def _has_order(example: Example) -> bool:
    return example.graph.ordered or any("lin" in node.attributes for node in example.graph.nodes)
