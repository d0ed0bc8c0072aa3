"""How a corpus is prepared."""

from typing import Any, Literal

from pydantic import Field, model_validator

from graph2text.core.errors import option
from graph2text.settings.base import Checked

LABEL_VERSION = 2


class Preprocessing(Checked):
    """How a corpus is prepared. A model keeps these, and prepares new graphs the same way."""

    task: str = Field(default="amr", description="The kind of graph.")
    backbone: str = Field(
        default="", description="A T5, Flan-T5 or mT5 to fine-tune: a hub name or a folder."
    )
    revision: str = Field(
        default="",
        pattern="^([0-9a-f]{40})?$",
        description="With --backbone: its full commit on the hub. Default: the one we pin, or the latest.",
    )
    prompt: str = Field(default="", description="With --backbone: words to put before each graph.")
    simplify: bool = Field(
        default=True, description="Make labels readable, and join names; placeholders need it."
    )
    readable_labels: bool = Field(
        default=False,
        description="Spell amounts, dates, units and booleans as a text would. On with --backbone.",
    )
    label_version: int = Field(
        default=1,  # for the folders that name none; a new corpus gets LABEL_VERSION
        ge=1,
        le=LABEL_VERSION,
        description="The version of readable labels. A model keeps the one it was trained with.",
    )
    anonymize: bool = Field(default=True, description="Replace names, numbers and dates by placeholders.")
    types_apart: bool = Field(
        default=True, description="Keep edges of your own types out of default, reverse and connected."
    )
    subwords: bool = Field(default=True, description="Split words by BPE, or keep them whole.")
    merges: int = Field(
        default=0, ge=0, le=10**6, description="BPE merges; 0 picks a number from the corpus's size."
    )
    parser: str = Field(default="", description="A spaCy model, to parse plain sentences with.")
    language: Literal["", "en"] = Field(
        default="", description="For trees: `en` adds English word forms and the grammar that a tree implies."
    )
    dev_share: float = Field(default=0.05, gt=0, lt=1, description="Share set aside when there is no --dev.")
    seed: int = Field(default=1, ge=0, description="Seed for choosing the items of --dev-share.")

    @model_validator(mode="before")
    @classmethod
    def _flags_agree(cls, values: Any) -> Any:
        for name in ("prompt", "revision"):
            if values.get(name) and not values.get("backbone"):
                raise ValueError(f"{option(name)} needs {option('backbone')}")
        if values.get("backbone"):
            if values.get("anonymize") or values.get("merges") or not values.get("subwords", True):
                refused = f"{option('anonymize')}, {option('merges')} and {option('subwords', False)}"
                raise ValueError(f"a backbone has its own pieces: leave out {refused}")
            return {**values, "anonymize": False}
        if values.get("simplify", True):
            return values
        if values.get("anonymize"):
            cause = f"{option('anonymize')} needs simplified graphs"
            raise ValueError(f"{cause}; leave out it or {option('simplify', False)}")
        return {**values, "anonymize": False}
