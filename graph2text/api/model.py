"""Loading a model, and generating with it."""

import logging
import os
from collections.abc import Iterable
from copy import copy
from pathlib import Path

from graph2text.api.arguments import File, Items, choice, examples_of, with_texts
from graph2text.api.generator import Generator
from graph2text.core.devices import enough_memory
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.settings import DecodeOptions, build_settings

logger = logging.getLogger(__name__)

DEVICES = ("auto", "cpu", "cuda")


class Model:
    """A trained model, as `load` and `train` return it."""

    def __init__(self, generator: Generator) -> None:
        self._generator = generator

    def __repr__(self) -> str:
        return f"<graph2text.Model for {self._generator.task.name}, {self._generator.settings.mode} mode>"

    def generate(
        self,
        graphs: Items,
        *,
        beam: int | None = None,
        length_penalty: float | None = None,
        faithful: bool = False,
        batch_size: int | None = None,
        format: str | None = None,
    ) -> list[str]:
        """A text for each graph, in order: the lines of `g2t decode` with the same flags."""
        generator, search = copy(self._generator), {"beam": beam, "length_penalty": length_penalty}
        chosen = {key: value for key, value in search.items() if value is not None}
        generator.options = build_settings(DecodeOptions, dict(generator.options) | chosen)
        if faithful and generator.settings.mode != "sequence":
            raise UserError("`faithful` is only for models of --mode sequence")
        if batch_size is not None and batch_size < 1:
            raise UserError(f"`batch_size` cannot be `{batch_size}`; it must be 1 or more")
        examples = self._read(graphs, format)
        if not examples:
            return []
        with enough_memory("lower `batch_size` or `beam`, or split the largest graphs"):
            outputs = generator.generate(examples, batch_size, faithful=faithful)
        for example, output in zip(examples, outputs, strict=True):
            if output.truncated:
                logger.warning("%s", example.error("this text stops at the length limit"))
            for label in output.unmet or ():
                logger.warning("%s", example.error(f"`{label}` could not be put into this text"))
        return [output.text for output in outputs]

    def score(self, graphs: Items, texts: Iterable[str], *, format: str | None = None) -> list[float]:
        """How likely each graph's text is, as `g2t score` says: the score by which `generate` ranks."""
        if self._generator.task.realizes:
            raise UserError("a model of --task sr cannot score a given text")
        if isinstance(texts, str | os.PathLike):
            raise UserError("expected a list with a string for each graph", "texts")
        examples = [*filter(None, with_texts(self._read(graphs, format), list(texts), "texts", "graphs"))]
        for i in (i for i, example in enumerate(examples) if len(example.texts) != 1):
            raise UserError("expected one text, which is not empty", f"texts[{i}]")
        return [found.score for found in self._generator.score(examples)] if examples else []

    def _read(self, graphs: Items, format: str | None) -> list[Example]:
        """Checked, and parsed if the model has a parser."""
        given = examples_of(graphs, self._generator.task.name, format, "utf-8")
        return [*filter(None, self._generator.inputs().graphs(given))] if given else []


def load(
    folder: File,
    *,
    device: str = "auto",
    ensemble: Iterable[File] = (),
    parser: str | None = None,
    precision: str = "fp32",
) -> Model:
    """Open a model's folder. The keywords are the flags of `g2t decode`."""
    choice("device", device, DEVICES)
    choice("precision", precision, ("fp32", "int8"))
    others = [ensemble] if isinstance(ensemble, str | os.PathLike) else ensemble
    return Model(Generator(Path(folder), device, [Path(other) for other in others], parser, precision))
