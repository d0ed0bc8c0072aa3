"""The settings and presets of the tree model."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from graph2text.core import trust
from graph2text.core.pretrained import is_installed
from graph2text.settings.base import Resumable, Shape, Training

# The settings that name a pretrained model, and what a message calls it.
PRETRAINED = {"bert": "BERT model", "word_vectors": "pretrained model", "language_model": "language model"}


class TreeSettings(Training):
    """A tree model, its training and its default search. Its batches and lengths count words."""

    mode = "tree"

    encoder: Shape[Literal["hetgt", "gat"]] = Field(
        default="hetgt", description="`gat`, Du and Black's, ignores subgraphs, attention and aggregation."
    )
    encoder_layers: Shape[int] = Field(
        default=3, ge=0, description="Encoder layers; with 0, words are a mere set."
    )
    neighbours: Shape[Literal["both", "dependents", "all"]] = Field(
        default="both", description="What `gat` attends to: head and dependents, dependents, or all words."
    )
    combine: Shape[Literal["sum", "concat"]] = Field(default="sum", description="How `gat` joins its layers.")
    attributes: Shape[Literal["all", "paper"]] = Field(
        default="all", description="`paper` orders by lemma, UPOS, relation, depth and hint alone."
    )
    pointing: Shape[Literal["family", "sentence"]] = Field(
        default="family", description="Order a head and its dependents at a time, or all words at once."
    )
    candidate_term: Shape[bool] = Field(
        default=True, description="Score a word against the sum of those left."
    )
    pair_term: Shape[bool] = Field(
        default=True, description="Also score it as coming before each of those left."
    )
    roles: Shape[bool] = Field(
        default=True, description="Give a word one vector as head and another as dependent."
    )
    family_layers: Shape[int] = Field(
        default=0, ge=0, description="Layers of attention among a family's members, before they are ordered."
    )
    obey_hints: bool = Field(default=True, description="Forbid orders that break a `lin` hint.")
    lifting: Shape[bool] = Field(default=True, description="Learn non-projective orders.")
    form_table: bool = Field(default=True, description="Choose among the forms that the treebank has.")
    bert: Shape[str] = Field(default="", description="A BERT model's name or folder, to inform inflection.")
    word_vectors: Shape[str] = Field(
        default="", description="A pretrained model's name or folder, whose embeddings describe each lemma."
    )
    sentence_lstm: Shape[bool] = Field(
        default=False, description="Read the ordered words in both directions to fill gaps and inflect."
    )
    tagging: Shape[bool] = Field(default=False, description="Infer the features that a word lacks.")
    tag_dropout: float = Field(
        default=0, ge=0, le=1, description="Share of trees trained without XPOS, and without some features."
    )
    word_dropout: float = Field(default=0.2, ge=0, le=1, description="Chance to hide a lemma or an affix.")
    hint_dropout: float = Field(default=0.25, ge=0, le=1, description="Share of trees trained without hints.")
    rehang: float = Field(
        default=0, ge=0, le=1, description="Share of those whose marks are hung as in other treebanks."
    )
    language_model: Resumable[str] = Field(
        default="", description="A causal language model's name or folder, to choose among the beam's texts."
    )
    language_model_weight: Resumable[float] = Field(
        default=0.5, ge=0, description="What its log-probability counts for, beside the order's."
    )

    def require_trusted(self, folder: Path) -> None:
        for setting in PRETRAINED:
            self.require_loadable(setting, folder)

    def require_loadable(self, setting: str, folder: Path | None = None) -> None:
        """Refuse a pretrained model that is neither installed nor trusted."""
        name = getattr(self, setting)
        if name and not (trust.granted(name) or is_installed(name, f"the `{setting}` setting")):
            raise trust.refusal(PRETRAINED[setting], name, "install it with `hf download`", folder)


SHARED = {
    "subgraphs": ("default", "reverse"),
    "batch_tokens": 1000,
    "average": 0.99,
    "lifting": False,
    "sentence_lstm": True,
    "tagging": True,
    "tag_dropout": 0.2,
    "rehang": 0.4,
}

PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        **SHARED,
        "width": 64,
        "feed_forward": 128,
        "dropout": 0.1,
        "learning_rate": 0.006,
        "warmup": 200,
    },
    "small": {
        **SHARED,
        "feed_forward": 256,
        "dropout": 0.25,
        "learning_rate": 0.005,
        "optimizer": "muon",
        "warmup": 80,
    },
    "paper": {
        "encoder": "gat",
        "width": 512,
        "heads": 8,
        "feed_forward": 1024,
        "encoder_layers": 5,
        "attributes": "paper",
        "pair_term": False,
        "roles": False,
        "obey_hints": False,
        "lifting": False,
        "form_table": False,
        "dropout": 0.5,
        "word_dropout": 0,
        "batch_tokens": 520,
        "learning_rate": 0.001,
        "warmup": 1,
        "decay": False,
        "adam_beta2": 0.999,
        "weight_decay": 0,
        "clip_norm": 0,
        "average": 0,
        "epochs": 10,
        "steps": 0,
        "patience": 0,
        "beam": 10,
    },
}
