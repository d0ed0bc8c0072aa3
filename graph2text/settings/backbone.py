"""The settings and presets of HetGT inside a pretrained model."""

from typing import Any, Literal

from pydantic import Field, model_validator

from graph2text.core.errors import option
from graph2text.settings.base import Checked, Resumable, Shape
from graph2text.settings.sequence import SequenceSettings

FIXED_BY_BACKBONE = ("encoder", "encoder_layers", "decoder_layers", "aggregation", "copying")


class T5Shape(Checked):
    """A backbone's sizes, as its own configuration gives them."""

    vocabulary: int
    width: int
    heads: int
    head: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    gated: bool
    tied: bool  # the embeddings also give the output scores
    buckets: int
    max_distance: int
    epsilon: float


class BackboneSettings(SequenceSettings):
    """The settings of a model with a backbone. Its sizes and subgraphs are those of the adapters."""

    structure: Shape[bool] = Field(
        default=True, description="Give the encoder the graph's edges; false is the baseline."
    )
    neighbour_embeddings: Shape[bool] = Field(
        default=False, description="With `structure`: add the embeddings of a piece's neighbours to its own."
    )
    tuning: Literal["layers", "full", "adapters", "lora"] = Field(
        default="layers",
        description="Train all but the backbone's embeddings, everything, adapters, or low-rank changes.",
    )
    rank: Shape[int] = Field(
        default=16, ge=1, le=1024, description="With tuning=lora: the rank of each change."
    )
    checkpointing: Resumable[bool] = Field(
        default=False, description="Save memory by computing each layer twice."
    )

    @classmethod
    def purpose(cls) -> str:
        return f"a corpus from preprocess {option('backbone')}"

    @model_validator(mode="after")
    def _backbone_decides(self) -> "BackboneSettings":
        for key in FIXED_BY_BACKBONE:
            if getattr(self, key) != SequenceSettings.model_fields[key].default:
                raise ValueError(f"`{key}` is only for models that train from scratch, with no backbone")
        return self


PRESETS: dict[str, dict[str, Any]] = {
    "small": {
        "width": 128,
        "feed_forward": 128,
        "dropout": 0.1,
        "learning_rate": 0.002,
        "warmup": 100,
        "adam_beta2": 0.99,
        "weight_decay": 0,
        "average": 0.99,
        "label_smoothing": 0,
        "epochs": 4,
        "steps": 0,
        "validate_every": 1000,
        "snapshots": 0,
        "max_length": 512,
    },
}
PRESETS["large"] = PRESETS["small"] | {"batch_tokens": 4000, "learning_rate": 1e-3, "checkpointing": True}
PRESETS["lora"] = PRESETS["small"] | {
    "tuning": "lora",
    "width": 64,
    "feed_forward": 64,
    "dropout": 0.05,
    "neighbour_embeddings": True,
}
