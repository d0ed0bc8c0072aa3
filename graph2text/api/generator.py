"""A trained model, ready to turn graphs into text."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graph2text.core import trust
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.corpus.inputs import Inputs
from graph2text.faithfulness.repair import generate_faithfully
from graph2text.interface import Advance, Output, Score
from graph2text.models import folder as model_folder
from graph2text.models.locate import locate
from graph2text.search.sampling import Sampling
from graph2text.settings import DecodeOptions, build_settings

logger = logging.getLogger(__name__)

LOOKED_AT = 200  # the graphs that may give a warning of being unfamiliar


class Generator:
    def __init__(
        self,
        folder: Path,
        device: str = "auto",
        ensemble: Sequence[Path] = (),
        parser: str | None = None,
        precision: str = "fp32",
        **search: float,
    ) -> None:
        """`search` may override the model's `beam`, `length_penalty`, `break_loops` or `lifting`."""
        folder = locate(folder)
        config, self.model = model_folder.load(folder, choose_device(device))
        self.kind, self.settings, self.codec = config.kind, config.settings, config.codec
        self.task = self.codec.task
        for name in search.keys() - {"beam"} - self.kind.options:
            raise UserError(f"{option(name)} is not for a {self.kind.name} model", folder)
        self.options = build_settings(DecodeOptions, search).with_defaults(self.settings)
        if parser is not None:
            if "parsed sentence" not in getattr(self.codec, "graph_kinds", ()) or not self.task.translates:
                raise UserError(
                    "--parser is for a translation model that was trained on parsed sentences", folder
                )
            trust.grant(parser)
            self.codec = self.codec.with_settings(self.codec.settings.model_copy(update={"parser": parser}))
        self.warned = False
        self.models = [self.model]
        for path in ensemble:
            other, model = model_folder.load(locate(path), self.model.device)
            for kind, place in (self.kind, folder), (other.kind, path):
                if "ensemble" not in kind.options:
                    raise UserError("only models of --mode sequence make an ensemble", place)
            if other.codec.identity() != self.codec.identity():
                cause = f"this model's vocabulary is not that of {folder}; train both on one prepared corpus"
                raise UserError(f"{cause}, or prepare the second with --from", path)
            self.models.append(model)
        if precision != "fp32" and "precision" not in self.kind.options:
            raise UserError(f"--precision {precision} is for models of --mode sequence", folder)
        for model in self.models:
            model.optimize_for_inference(precision)
        self.generator = self.kind.generator(self.codec, self.models)

    def inputs(self, **reading: Any) -> Inputs:
        """Reads files as training did, and refuses graphs of another kind."""
        return Inputs(self.codec.settings, check=self.codec.validate_input, **reading)

    def generate(
        self,
        examples: Sequence[Example],
        batch_size: int | None = None,
        advance: Advance = lambda count: None,
        n_best: int = 1,
        sampling: Sampling | None = None,
        faithful: bool = False,
    ) -> list[Output]:
        if not self.warned and (warning := self.codec.unfamiliar(examples[:LOOKED_AT])):
            logger.warning("%s", warning)
            self.warned = True
        chosen = {"batch_size": batch_size, "n_best": n_best}
        options = self.options.model_copy(
            update=chosen | ({"sample": True, **vars(sampling)} if sampling else {})
        )
        if faithful:
            return generate_faithfully(self.generator, examples, options, advance)  # type: ignore[arg-type]
        return self.generator.generate(examples, options, advance)

    def score(self, examples: Sequence[Example]) -> list[Score]:
        """Of each example's first text."""
        return self.generator.score(examples, self.options)
