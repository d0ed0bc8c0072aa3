"""The one place where decoding calls on faithfulness/ to choose or repair its texts."""

from collections.abc import Sequence
from pathlib import Path

from graph2text.api.arguments import File
from graph2text.api.loading import LoadedModel
from graph2text.api.results import Candidate
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.faithfulness.repair import generate_faithfully
from graph2text.interface import Advance, Output
from graph2text.settings import DecodeOptions


class Writer:
    def __init__(self, model: LoadedModel, options: DecodeOptions, templates: File | None) -> None:
        self.model = model
        self.templates: dict[str, str] = {}
        self.files: list[Path] = []
        if options.verify or templates is not None:
            raise UserError(f"{option('verify')} needs the checker, which this version lacks")

    def write(
        self, examples: Sequence[Example], options: DecodeOptions, advance: Advance
    ) -> list[list[Candidate]]:
        """Each example's texts, best first."""
        outputs = self._search(examples, options, advance)
        return [[Candidate(one) for one in (output, *output.others)] for output in outputs]

    def _search(self, examples: Sequence[Example], options: DecodeOptions, advance: Advance) -> list[Output]:
        if options.faithful:  # a kind that has this option has a generator that takes constraints
            return generate_faithfully(self.model.generator, examples, options, advance)  # type: ignore[arg-type]
        return self.model.generator.generate(examples, options, advance)
