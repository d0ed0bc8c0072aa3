"""The one place where decoding calls on checking/ and repair/ to choose, repair or check its texts."""

from collections.abc import Sequence
from pathlib import Path

from graph2text.api.arguments import File
from graph2text.api.loading import LoadedModel
from graph2text.api.results import Candidate
from graph2text.checking.facts import Reader, check_texts, has_facts, load_checker
from graph2text.composing.composer import Composer
from graph2text.composing.templates import read_templates
from graph2text.core.devices import batch_multiplier
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.kinds.interface import Advance, Output
from graph2text.repair.repair import generate_faithfully
from graph2text.repair.verify import as_checked, verify
from graph2text.settings import DecodeOptions

PARTS_AT_A_TIME = 12  # on a CPU; a large graph has hundreds, and the checker needs memory too


class Writer:
    def __init__(self, model: LoadedModel, options: DecodeOptions, templates: File | None) -> None:
        self.model, self.task = model, model.codec.task
        if templates is not None and not options.verify:
            raise UserError(f"{option('templates')} cannot go with {option('verify', False)}")
        if templates is not None and self.task.content != "triples":
            raise UserError(f"{option('templates')} is for models of triples", model.folders[0])
        self.composer = Composer(None if templates is None else read_templates(templates))
        self.files = [] if templates is None else [Path(templates)]

    def write(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance
    ) -> list[list[Candidate]]:
        """Each example's texts, best first."""
        if options.verify:
            return self._verified(examples, options)
        outputs = self._search(examples, options, advance)
        return [[Candidate(one) for one in (output, *output.others)] for output in outputs]

    def _search(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance = lambda count: None
    ) -> list[Output]:
        if options.faithful:  # a kind that has this option has a generator that takes constraints
            return generate_faithfully(self.model.generator, examples, options, advance)  # type: ignore[arg-type]
        return self.model.generator.generate(examples, options, advance)

    def _verified(self, examples: Sequence[Example], options: DecodeOptions) -> list[list[Candidate]]:
        """The verified text. In an n-best list the model's own best texts follow, each with its verdict."""
        size = options.batch_size or PARTS_AT_A_TIME * batch_multiplier(self.model.networks[0].device)

        def search(some: Sequence[Example], n_best: int) -> list[Output]:
            return self._search(some, options.model_copy(update={"n_best": n_best, "batch_size": size}))

        reader = self._checker(examples)
        texts = [[Candidate(*found)] for found in verify(examples, search, self.task, self.composer, reader)]
        if options.n_best == 1:
            return texts
        for example, candidates, best in zip(examples, texts, search(examples, options.n_best), strict=True):
            others = [one for one in (best, *best.others) if one.text != candidates[0].output.text]
            others = others[: options.n_best - 1]
            wordings = [one.text for one in others]
            verdicts = check_texts([example] * len(others), wordings, self.task, reader)
            for one, verdict in zip(others, verdicts, strict=True):
                candidates.append(Candidate(*as_checked(one, verdict)))
        return texts

    def _checker(self, examples: Sequence[Example]) -> Reader | None:
        if any(has_facts(example, self.task) for example in examples):
            return load_checker(self.model.keywords["device"])
        return None
