"""What every kind of model is configured by. A field's type says when it may change."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticCustomError

from graph2text.core.errors import option

T = TypeVar("T")
Shape = Annotated[T, "shape"]  # it shapes the network, so fine-tuning cannot change it
Resumable = Annotated[T, "resumable"]  # it may differ when a run resumes

SUBGRAPHS = ("full", "connected", "default", "reverse", "forward", "backward")  # a corpus may add its own
MAX_COUNT = 10**12  # far past any use, and well within the integers of NumPy and torch
LIMITS = ("epochs", "steps", "minutes")


def split_names(value: Any) -> Any:
    """A list of names may be written as one string, with commas."""
    return [name.strip(" \"'") for name in value.strip("[]").split(",")] if isinstance(value, str) else value


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def marked(cls, mark: Literal["shape", "resumable"]) -> list[str]:
        return [name for name, field in cls.model_fields.items() if mark in field.metadata]


class Encoder(Checked):
    """Sizes, and the HetGT encoder."""

    subgraphs: Shape[tuple[str, ...]] = Field(
        default=SUBGRAPHS[:4],
        min_length=1,
        description="Subgraphs, to which sequence mode adds the corpus's. +NAME adds one; -NAME drops one.",
    )
    attention: Shape[str] = Field(
        default="additive",
        description="How neighbours are scored: additive, dot or a plug-in. `full` uses dot.",
    )
    aggregation: Shape[Literal["residual", "jump", "dense"]] = Field(
        default="jump", description="How the encoder's layers are combined."
    )
    backend: Resumable[Literal["auto", "dense", "sparse"]] = Field(
        default="auto", description="Masked attention in torch, or DGL's message passing (CPU only)."
    )
    width: Shape[int] = Field(default=128, ge=2, multiple_of=2, description="Size of embeddings and states.")
    heads: Shape[int] = Field(default=4, ge=1, description="Attention heads, for each subgraph.")
    feed_forward: Shape[int] = Field(default=384, ge=1, description="Inner size of the feed-forward layers.")
    encoder_layers: Shape[int] = Field(default=3, ge=1, description="Encoder layers.")
    dropout: float = Field(default=0.15, ge=0, le=0.99, description="Dropout on embeddings and sublayers.")

    @field_validator("subgraphs", mode="before")
    @classmethod
    def _split_commas(cls, value: Any) -> Any:
        return split_names(value)

    @field_validator("subgraphs")
    @classmethod
    def _as_set(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        return *(name for name in SUBGRAPHS if name in value), *sorted(set(value) - set(SUBGRAPHS))

    @field_validator("*")
    @classmethod
    def _not_huge(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, int) and value > MAX_COUNT and info.field_name != "seed":
            raise PydanticCustomError("too_large", "It is far too large")
        return value

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Encoder":
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class Training(Encoder):
    """What all kinds of model share."""

    mode: ClassVar[str]

    batch_tokens: int = Field(
        default=600, ge=1, description="Pieces in a batch, counting each item's longer side."
    )
    accumulate: int = Field(default=1, ge=1, description="Batches whose gradients make one step.")
    max_length: int = Field(default=400, ge=1, description="Train only on items of at most this many pieces.")
    optimizer: Literal["adamw", "muon"] = Field(
        default="adamw",
        description="`muon` optimises the layers' matrices; it needs fewer steps, but slower ones.",
    )
    learning_rate: float = Field(default=3e-3, gt=0, description="The rate at its peak, after warm-up.")
    warmup: int = Field(default=400, ge=1, description="Steps of linear warm-up.")
    decay: bool = Field(default=True, description="After warm-up, let the rate fall as 1 / sqrt(step).")
    decay_until: int = Field(
        default=0,
        ge=0,
        description="Lower the rate linearly instead, to zero at this step; 0 turns this off.",
    )
    adam_beta2: float = Field(default=0.98, ge=0, lt=1, description="Adam's second decay rate.")
    weight_decay: float = Field(default=0.05, ge=0, description="Decoupled weight decay on matrices.")
    clip_norm: float = Field(default=1.0, ge=0, description="Largest gradient norm; 0 for no clipping.")
    average: float = Field(
        default=0.995,
        ge=0,
        lt=1,
        description="Decay of the moving average that is saved as the model; 0 for none.",
    )
    precision: Resumable[Literal["auto", "fp32", "bf16", "fp16", "int16"]] = Field(
        default="auto",
        description="Precision of training's products; `auto` is the fastest that is safe.",
    )
    deterministic: Resumable[bool] = Field(
        default=False, description="Make a run on a GPU repeat and resume exactly, at some cost in speed."
    )
    epochs: Resumable[int] = Field(
        default=0, ge=0, description="Stop after this many epochs; 0 for no limit."
    )
    steps: Resumable[int] = Field(
        default=10_000, ge=0, description="Stop after this many steps; 0 for no limit."
    )
    minutes: Resumable[float] = Field(
        default=0, ge=0, description="Stop after this many minutes; 0 for no limit."
    )
    validate_every: Resumable[int] = Field(
        default=500, ge=1, description="Steps between validations and checkpoints."
    )
    snapshots: Resumable[int] = Field(
        default=5, ge=0, description="Validations whose weights are kept for `g2t average`."
    )
    tensorboard: Resumable[bool] = Field(
        default=False, description="Also log each validation for TensorBoard."
    )
    patience: Resumable[int] = Field(
        default=5, ge=0, description="Stop after this many validations with no gain; 0 never stops early."
    )
    seed: int = Field(default=1, ge=0, lt=2**63, description="Seed for weights, batches and dropout.")
    beam: Resumable[int] = Field(default=5, ge=1, description="The model's default beam size.")

    @classmethod
    def purpose(cls) -> str:
        """Which models have these settings, in words."""
        return f"models of {option('mode', cls.mode)}"

    def require_trusted(self, folder: Path) -> None:
        """Refuse stored settings that would load something that the user has not asked for."""
