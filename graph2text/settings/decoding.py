"""The options of decoding: one record for the command, for Python and for the server."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, ValidationError, model_validator

from graph2text.core.errors import UserError, option, require_known_options
from graph2text.core.sentence import View
from graph2text.settings.base import Checked, Training

MAX_BEAM = 1000
OUT_FORMATS = ("text", "submission", "conllu")
MODES = ("sequence", "tree")  # of the networks
PRECISIONS = ("auto", "fp32", "bf16", "fp16", "int8")
# The options whose defaults are settings of the model.
MODEL_DEFAULTS = ("beam", "length_penalty", "break_loops", "lifting", "faithful", "verify")
SAMPLING = ("seed", "temperature", "top_p")
CLASHES = (("sample", "beam"), ("sample", "faithful"), ("derive_hints", "no_hints"))


class DecodeOptions(Checked):
    """None stands for the model's own default. No option names a file, so anyone's request may set them."""

    beam: int | None = Field(default=None, ge=1, le=MAX_BEAM)
    length_penalty: float | None = Field(default=None, ge=0, le=10)
    break_loops: bool | None = None
    lifting: bool | None = None
    verify: bool | None = None
    n_best: int = Field(default=1, ge=1, le=MAX_BEAM)
    faithful: bool | None = None
    sample: bool = False
    seed: int = Field(default=1, ge=0)
    temperature: float = Field(default=1.0, ge=0.01, le=100)
    top_p: float = Field(default=0.85, ge=0.01, le=1)
    batch_size: int | None = Field(default=None, ge=1)
    derive_hints: bool = False
    no_hints: bool = False
    tokenized: bool = False
    lemmas: bool = False
    out_format: Literal["text", "submission", "conllu"] = "text"
    mode: str | None = None  # if given, a model of another mode is refused

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "DecodeOptions":
        """The user's options, of which None is one not given. An error names the first bad one."""
        require_known_options(values, cls.model_fields)
        try:
            return cls.model_validate({name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
        if not fault["loc"]:
            raise UserError(str(fault["ctx"]["error"]))
        reason = fault["msg"].replace("Input", "it", 1)
        raise UserError(f"{option(str(fault['loc'][0]))} cannot be `{fault['input']}`; {reason}")

    @model_validator(mode="after")
    def _refuse_clashes(self) -> "DecodeOptions":
        chosen = self.chosen
        for name in SAMPLING:
            if name in chosen and not self.sample:
                raise ValueError(f"{option(name)} needs {option('sample', True)}")
        for first, second in CLASHES:
            if first in chosen and second in chosen:
                raise ValueError(f"{option(first)} cannot go with {option(second)}")
        if self.lemmas and self.out_format == "conllu":
            raise ValueError(f"{option('out_format', 'conllu')} cannot go with {option('lemmas')}")
        return self

    @property
    def chosen(self) -> list[str]:
        """The names of those that ask for something: neither left as they were, nor turned off."""
        fields = type(self).model_fields
        return [name for name, value in self if value != fields[name].default and value is not False]

    @property
    def requests(self) -> dict[str, str]:
        """What a task or a kind of model must allow, each with the option as the user would write it."""
        trees = {"conllu": option("out_format", "conllu")} if self.out_format == "conllu" else {}
        return {name: option(name) for name in self.chosen} | trees

    @property
    def view(self) -> View:
        """How a tree's words are written."""
        if self.lemmas:
            return "lemmas"
        return "forms" if self.tokenized else "text"

    @property
    def lists_n_best(self) -> bool:
        """Whether results have an `n_best` list. They do if it was asked for, even with one text."""
        return "n_best" in self.model_fields_set

    def with_defaults(self, settings: Training) -> "DecodeOptions":
        """With each option that was left open as the model's settings have it."""
        open_options = [name for name in MODEL_DEFAULTS if getattr(self, name) is None]
        return self.model_copy(update={name: getattr(settings, name, None) for name in open_options})
