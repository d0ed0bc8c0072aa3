"""The settings and presets of HetGT from scratch."""

from typing import Any, Literal

from pydantic import Field

from graph2text.settings.base import Encoder, Resumable, Shape, Training


class Architecture(Encoder):
    encoder: Shape[Literal["hetgt", "transformer"]] = Field(
        default="hetgt",
        description="`transformer`, the baseline on the linearised graph, ignores the first four settings.",
    )
    copying: Shape[bool] = Field(default=True, description="Let the decoder copy pieces from the graph.")
    decoder_layers: Shape[int] = Field(default=3, ge=1, description="Decoder layers.")


class SequenceSettings(Architecture, Training):
    """A sequence model, its training and its default search: the keys of `--set` and `--config`."""

    mode = "sequence"

    label_smoothing: float = Field(default=0.1, ge=0, lt=1, description="Probability spread over all pieces.")
    length_penalty: Resumable[float] = Field(
        default=1.0,
        ge=0,
        le=10,
        description="The model's default α: a text scores log-probability / length^α.",
    )
    break_loops: Resumable[bool] = Field(
        default=True, description="When decoding, forbid a phrase three times in a row."
    )
    faithful: Resumable[bool] = Field(
        default=False,
        description="When decoding, search again for a text that lacks a name, number or negation.",
    )
    verify: Resumable[bool] = Field(
        default=False, description="When decoding, check each text of triples, and repair it."
    )


PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {
        "width": 64,
        "feed_forward": 192,
        "decoder_layers": 2,
        "dropout": 0.1,
        "learning_rate": 0.006,
        "warmup": 200,
        "average": 0.99,
    },
    "small": {},
    "paper": {
        "width": 512,
        "heads": 8,
        "feed_forward": 2048,
        "encoder_layers": 6,
        "decoder_layers": 6,
        "dropout": 0.3,
        "copying": False,
        "batch_tokens": 4096,
        "accumulate": 2,
        "learning_rate": 0.001,
        "warmup": 8000,
        "adam_beta2": 0.998,
        "weight_decay": 0,
        "clip_norm": 0,
        "average": 0,
        "steps": 250000,
        "validate_every": 2500,
        "patience": 0,
        "length_penalty": 0,
        "break_loops": False,
    },
}
