"""Every setting, with its type, default and help. The defaults are the `small` preset."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from graph2text.errors import UserError, suggest

Subgraph = Literal["full", "connected", "default", "reverse"]


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Preprocessing(Checked):
    """How a corpus is prepared. A model keeps these, and prepares new graphs the same way."""

    task: str = Field(default="amr", description="The kind of graph.")
    simplify: bool = Field(
        default=True, description="Drop senses and wiki links, and join names; placeholders need it."
    )
    anonymize: bool = Field(default=True, description="Replace names, numbers and dates by placeholders.")
    subwords: bool = Field(default=True, description="Split words by BPE, or keep them whole.")
    merges: int = Field(
        default=0, ge=0, le=10**6, description="BPE merges; 0 picks a number from the corpus's size."
    )
    dev_share: float = Field(default=0.05, gt=0, lt=1, description="Share set aside when there is no --dev.")
    seed: int = Field(default=1, ge=0, description="Seed for choosing that share.")

    @model_validator(mode="before")
    @classmethod
    def _placeholders_need_simplifying(cls, values: Any) -> Any:
        if values.get("simplify", True):
            return values
        if values.get("anonymize"):
            raise ValueError("--anonymize needs simplified graphs; leave out it or --no-simplify")
        return {**values, "anonymize": False}


class Architecture(Checked):
    encoder: Literal["hetgt", "transformer"] = Field(
        default="hetgt",
        description="`transformer`, the baseline on the linearised graph, ignores the next four settings.",
    )
    subgraphs: tuple[Subgraph, ...] = Field(
        default=get_args(Subgraph), min_length=1, description="The subgraphs to attend over."
    )
    attention: Literal["additive", "dot"] = Field(
        default="additive", description="How neighbours are scored; `full` always uses `dot`."
    )
    aggregation: Literal["residual", "jump", "dense"] = Field(
        default="jump", description="How the encoder's layers are combined."
    )
    backend: Literal["auto", "dense", "sparse"] = Field(
        default="auto", description="Masked attention in torch, or DGL's message passing (CPU only)."
    )
    copying: bool = Field(default=True, description="Let the decoder copy pieces from the graph.")
    width: int = Field(default=128, ge=2, multiple_of=2, description="Size of embeddings and states.")
    heads: int = Field(default=4, ge=1, description="Attention heads, for each subgraph.")
    feed_forward: int = Field(default=384, ge=1, description="Inner size of the feed-forward layers.")
    encoder_layers: int = Field(default=3, ge=1, description="Encoder layers.")
    decoder_layers: int = Field(default=3, ge=1, description="Decoder layers.")
    dropout: float = Field(default=0.15, ge=0, le=0.99, description="Dropout on embeddings and sublayers.")

    @field_validator("subgraphs", mode="before")
    @classmethod
    def _split_commas(cls, value: Any) -> Any:
        return (
            [name.strip(" \"'") for name in value.strip("[]").split(",")] if isinstance(value, str) else value
        )

    @field_validator("subgraphs")
    @classmethod
    def _as_set(cls, value: tuple[Subgraph, ...]) -> tuple[Subgraph, ...]:
        return tuple(name for name in get_args(Subgraph) if name in value)

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Architecture":
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class Settings(Architecture):
    """The network, its training and its default search: the keys of `--set` and `--config`."""

    batch_tokens: int = Field(
        default=600, ge=1, description="Pieces in a batch, counting each item's longer side."
    )
    accumulate: int = Field(default=1, ge=1, description="Batches whose gradients make one step.")
    max_length: int = Field(default=400, ge=1, description="Train only on items of at most this many pieces.")
    learning_rate: float = Field(default=3e-3, gt=0, description="The rate at its peak, after warm-up.")
    warmup: int = Field(default=400, ge=1, description="Steps of linear warm-up.")
    adam_beta2: float = Field(default=0.98, ge=0, lt=1, description="Adam's second decay rate.")
    weight_decay: float = Field(default=0.05, ge=0, description="Decoupled weight decay on matrices.")
    clip_norm: float = Field(default=1.0, ge=0, description="Largest gradient norm; 0 for no clipping.")
    label_smoothing: float = Field(default=0.1, ge=0, lt=1, description="Probability spread over all pieces.")
    average: float = Field(
        default=0.995,
        ge=0,
        lt=1,
        description="Decay of the weights' moving average, which is kept; 0 for none.",
    )
    precision: Literal["auto", "fp32", "bf16"] = Field(
        default="auto",
        description="Precision of training's products; `auto` is bf16 where that is faster.",
    )
    epochs: int = Field(default=0, ge=0, description="Stop after this many epochs; 0 for no limit.")
    steps: int = Field(default=10_000, ge=0, description="Stop after this many steps; 0 for no limit.")
    minutes: float = Field(default=0, ge=0, description="Stop after this many minutes; 0 for no limit.")
    validate_every: int = Field(default=500, ge=1, description="Steps between validations and checkpoints.")
    patience: int = Field(
        default=5, ge=0, description="Stop after this many validations with no gain; 0 never stops early."
    )
    seed: int = Field(default=1, ge=0, lt=2**63, description="Seed for weights, batches and dropout.")
    beam: int = Field(default=5, ge=1, description="The model's default beam size.")
    length_penalty: float = Field(
        default=1.0, ge=0, le=10, description="Its default α: a text scores log-probability / length^α."
    )
    break_loops: bool = Field(default=True, description="Its default: forbid a phrase three times in a row.")


PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {"width": 64, "feed_forward": 192, "decoder_layers": 2, "dropout": 0.1}
    | {"learning_rate": 6e-3, "warmup": 200, "average": 0.99},
    "small": {},
    "paper": {"width": 512, "heads": 8, "feed_forward": 2048, "encoder_layers": 6, "decoder_layers": 6}
    | {"dropout": 0.3, "copying": False, "batch_tokens": 4096, "accumulate": 2, "learning_rate": 1e-3}
    | {"warmup": 8000, "adam_beta2": 0.998, "weight_decay": 0, "clip_norm": 0, "average": 0}
    | {"steps": 250_000, "validate_every": 2500, "patience": 0, "length_penalty": 0, "break_loops": False},
}
SEARCH = ("beam", "length_penalty", "break_loops")
LIMITS = ("epochs", "steps", "minutes")

C = TypeVar("C", bound=Checked)


def check(kind: type[C], values: Mapping[str, Any]) -> C:
    """Build settings, or say what is wrong with the first bad one."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise UserError(str(fault["ctx"]["error"]))
    key, value = str(fault["loc"][0]), fault["input"]
    if key in Preprocessing.model_fields and key not in kind.model_fields:
        raise UserError(f"`{key}` is chosen by `g2t preprocess`; see its --help")
    if fault["type"] == "extra_forbidden":
        raise UserError(f"there is no setting `{key}`; {suggest(key, kind.model_fields)}")
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].split("'")[1::2]
        raise UserError(f"`{key}` cannot be `{value}`; {suggest(str(value), choices)}")
    raise UserError(f"`{key}` cannot be `{value}`: {fault['msg'][0].lower()}{fault['msg'][1:]}")


def resolve(base: Mapping[str, Any], *layers: Mapping[str, Any]) -> Settings:
    """Lay the user's choices over a preset. Any limit that they give replaces all of the preset's."""
    chosen = {key: value for layer in layers for key, value in layer.items()}
    unlimited = dict.fromkeys(LIMITS, 0) if chosen.keys() & set(LIMITS) else {}
    return check(Settings, {**base, **unlimited, **chosen})
