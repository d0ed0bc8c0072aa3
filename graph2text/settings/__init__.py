"""Every setting, with its type, default and help. Presets change some of the defaults."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from graph2text.core.errors import UserError, suggest

SUBGRAPHS = ("full", "connected", "default", "reverse", "forward", "backward")  # a corpus may add its own


class Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Preprocessing(Checked):
    """How a corpus is prepared. A model keeps these, and prepares new graphs the same way."""

    task: str = Field(default="amr", description="The kind of graph.")
    backbone: str = Field(default="", description="A T5 or Flan-T5 to fine-tune: a hub name or a folder.")
    prompt: str = Field(default="", description="With --backbone: words to put before each graph.")
    simplify: bool = Field(
        default=True, description="Make labels readable, and join names; placeholders need it."
    )
    anonymize: bool = Field(default=True, description="Replace names, numbers and dates by placeholders.")
    subwords: bool = Field(default=True, description="Split words by BPE, or keep them whole.")
    merges: int = Field(
        default=0, ge=0, le=10**6, description="BPE merges; 0 picks a number from the corpus's size."
    )
    parser: str = Field(default="", description="A spaCy model, to parse plain sentences with.")
    dev_share: float = Field(default=0.05, gt=0, lt=1, description="Share set aside when there is no --dev.")
    seed: int = Field(default=1, ge=0, description="Seed for choosing that share.")

    @model_validator(mode="before")
    @classmethod
    def _flags_agree(cls, values: Any) -> Any:
        if values.get("prompt") and not values.get("backbone"):
            raise ValueError("--prompt needs --backbone")
        if values.get("backbone"):
            if values.get("anonymize") or values.get("merges") or not values.get("subwords", True):
                raise ValueError(
                    "a backbone has its own pieces: leave out --anonymize, --merges and --no-subwords"
                )
            return {**values, "anonymize": False}
        if values.get("simplify", True):
            return values
        if values.get("anonymize"):
            raise ValueError("--anonymize needs simplified graphs; leave out it or --no-simplify")
        return {**values, "anonymize": False}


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


class Encoder(Checked):
    """Sizes, and the HetGT encoder."""

    subgraphs: tuple[str, ...] = Field(
        default=SUBGRAPHS[:4],
        min_length=1,
        description="The subgraphs to attend over; sequence mode adds any others that the corpus has.",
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
    width: int = Field(default=128, ge=2, multiple_of=2, description="Size of embeddings and states.")
    heads: int = Field(default=4, ge=1, description="Attention heads, for each subgraph.")
    feed_forward: int = Field(default=384, ge=1, description="Inner size of the feed-forward layers.")
    encoder_layers: int = Field(default=3, ge=1, description="Encoder layers.")
    dropout: float = Field(default=0.15, ge=0, le=0.99, description="Dropout on embeddings and sublayers.")

    @field_validator("subgraphs", mode="before")
    @classmethod
    def _split_commas(cls, value: Any) -> Any:
        return (
            [name.strip(" \"'") for name in value.strip("[]").split(",")] if isinstance(value, str) else value
        )

    @field_validator("subgraphs")
    @classmethod
    def _as_set(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        return *(name for name in SUBGRAPHS if name in value), *sorted(set(value) - set(SUBGRAPHS))

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Encoder":
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class Architecture(Encoder):
    encoder: Literal["hetgt", "transformer"] = Field(
        default="hetgt",
        description="`transformer`, the baseline on the linearised graph, ignores the first four settings.",
    )
    copying: bool = Field(default=True, description="Let the decoder copy pieces from the graph.")
    decoder_layers: int = Field(default=3, ge=1, description="Decoder layers.")


class Training(Encoder):
    """What both modes share."""

    mode: ClassVar[str]

    batch_tokens: int = Field(
        default=600, ge=1, description="Pieces in a batch, counting each item's longer side."
    )
    accumulate: int = Field(default=1, ge=1, description="Batches whose gradients make one step.")
    max_length: int = Field(default=400, ge=1, description="Train only on items of at most this many pieces.")
    optimizer: Literal["adamw", "muon"] = Field(
        default="adamw",
        description="`muon` takes over the layers' matrices; its steps cost more and do more.",
    )
    learning_rate: float = Field(default=3e-3, gt=0, description="The rate at its peak, after warm-up.")
    warmup: int = Field(default=400, ge=1, description="Steps of linear warm-up.")
    decay: bool = Field(default=True, description="After warm-up, let the rate fall as 1 / sqrt(step).")
    adam_beta2: float = Field(default=0.98, ge=0, lt=1, description="Adam's second decay rate.")
    weight_decay: float = Field(default=0.05, ge=0, description="Decoupled weight decay on matrices.")
    clip_norm: float = Field(default=1.0, ge=0, description="Largest gradient norm; 0 for no clipping.")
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
    snapshots: int = Field(
        default=5, ge=0, description="Validations whose weights are kept for `g2t average`."
    )
    tensorboard: bool = Field(default=False, description="Also log each validation for TensorBoard.")
    patience: int = Field(
        default=5, ge=0, description="Stop after this many validations with no gain; 0 never stops early."
    )
    seed: int = Field(default=1, ge=0, lt=2**63, description="Seed for weights, batches and dropout.")
    beam: int = Field(default=5, ge=1, description="The model's default beam size.")


class SequenceSettings(Architecture, Training):
    """A sequence model, its training and its default search: the keys of `--set` and `--config`."""

    mode = "sequence"

    label_smoothing: float = Field(default=0.1, ge=0, lt=1, description="Probability spread over all pieces.")
    length_penalty: float = Field(
        default=1.0, ge=0, le=10, description="Its default α: a text scores log-probability / length^α."
    )
    break_loops: bool = Field(default=True, description="Its default: forbid a phrase three times in a row.")


class BackboneSettings(SequenceSettings):
    """The same for a pretrained model. The sizes and subgraphs are those of the adapters in its encoder."""

    structure: bool = Field(
        default=True, description="Give the encoder the graph's edges; false is the baseline."
    )
    tuning: Literal["layers", "full", "adapters"] = Field(
        default="layers",
        description="Train all but the backbone's embeddings, everything, or only what we add.",
    )
    checkpointing: bool = Field(default=False, description="Save memory by computing each layer twice.")

    @model_validator(mode="after")
    def _backbone_decides(self) -> "BackboneSettings":
        for key in FIXED_BY_BACKBONE:
            if getattr(self, key) != SequenceSettings.model_fields[key].default:
                raise ValueError(f"`{key}` is only for models that train from scratch, with no backbone")
        return self


FIXED_BY_BACKBONE = ("encoder", "encoder_layers", "decoder_layers", "aggregation", "copying")


class TreeSettings(Training):
    """The same for a tree model, whose batches and lengths count words."""

    mode = "tree"

    encoder: Literal["hetgt", "gat"] = Field(
        default="hetgt", description="`gat`, Du and Black's, ignores subgraphs, attention and aggregation."
    )
    encoder_layers: int = Field(default=3, ge=0, description="Encoder layers; with 0, words are a mere set.")
    neighbours: Literal["both", "dependents", "all"] = Field(
        default="both", description="What `gat` attends to: head and dependents, dependents, or all words."
    )
    combine: Literal["sum", "concat"] = Field(default="sum", description="How `gat` joins its layers.")
    attributes: Literal["all", "paper"] = Field(
        default="all", description="`paper` orders by lemma, UPOS, relation, depth and hint alone."
    )
    pointing: Literal["family", "sentence"] = Field(
        default="family", description="Order a head and its dependents at a time, or all words at once."
    )
    candidate_term: bool = Field(default=True, description="Score a word against the sum of those left.")
    pair_term: bool = Field(default=True, description="Also score it as coming before each of those left.")
    roles: bool = Field(default=True, description="Give a word one vector as head and another as dependent.")
    obey_hints: bool = Field(default=True, description="Forbid orders that break a `lin` hint.")
    lifting: bool = Field(default=True, description="Learn non-projective orders.")
    form_table: bool = Field(default=True, description="Choose among the forms that the treebank has.")
    bert: str = Field(default="", description="A BERT model's name or folder, to inform inflection.")
    word_dropout: float = Field(default=0.2, ge=0, le=1, description="Chance to hide a lemma or an affix.")
    hint_dropout: float = Field(default=0.25, ge=0, le=1, description="Share of trees trained without hints.")


MODES: dict[str, type[SequenceSettings | TreeSettings]] = {
    kind.mode: kind for kind in (SequenceSettings, TreeSettings)
}

SEQUENCE_PRESETS: dict[str, dict[str, Any]] = {
    "tiny": {"width": 64, "feed_forward": 192, "decoder_layers": 2, "dropout": 0.1}
    | {"learning_rate": 6e-3, "warmup": 200, "average": 0.99},
    "small": {},
    "paper": {"width": 512, "heads": 8, "feed_forward": 2048, "encoder_layers": 6, "decoder_layers": 6}
    | {"dropout": 0.3, "copying": False, "batch_tokens": 4096, "accumulate": 2, "learning_rate": 1e-3}
    | {"warmup": 8000, "adam_beta2": 0.998, "weight_decay": 0, "clip_norm": 0, "average": 0}
    | {"steps": 250_000, "validate_every": 2500, "patience": 0, "length_penalty": 0, "break_loops": False},
}
_TREE = {"subgraphs": ("default", "reverse"), "feed_forward": 256, "batch_tokens": 1000, "warmup": 200}
TREE_PRESETS: dict[str, dict[str, Any]] = {
    "tiny": _TREE
    | {"width": 64, "feed_forward": 128, "dropout": 0.1, "learning_rate": 6e-3, "average": 0.99},
    "small": _TREE | {"dropout": 0.25, "learning_rate": 5e-3, "average": 0.99},
    "paper": {"encoder": "gat", "width": 512, "heads": 8, "feed_forward": 1024, "encoder_layers": 5}
    | {"attributes": "paper", "pair_term": False, "roles": False, "obey_hints": False, "lifting": False}
    | {"form_table": False, "dropout": 0.5, "word_dropout": 0, "batch_tokens": 520, "learning_rate": 1e-3}
    | {"warmup": 1, "decay": False, "adam_beta2": 0.999, "weight_decay": 0, "clip_norm": 0, "average": 0}
    | {"epochs": 10, "steps": 0, "patience": 0, "beam": 10},
}
_BACKBONE = (
    {"width": 128, "feed_forward": 128, "dropout": 0.1}
    | {"learning_rate": 2e-3, "warmup": 100, "adam_beta2": 0.99, "weight_decay": 0, "average": 0.99}
    | {
        "label_smoothing": 0,
        "epochs": 4,
        "steps": 0,
        "validate_every": 1000,
        "snapshots": 0,
        "max_length": 512,
    }
)
BACKBONE_PRESETS: dict[str, dict[str, Any]] = {
    "small": _BACKBONE,
    "large": _BACKBONE | {"batch_tokens": 4000, "learning_rate": 1e-3, "checkpointing": True},
}
PRESETS = {"sequence": SEQUENCE_PRESETS, "tree": TREE_PRESETS, "backbone": BACKBONE_PRESETS}
SEARCH = ("beam", "length_penalty", "break_loops")
# The settings that make a network what it is, and so cannot change in fine-tuning.
SHAPE = {
    "mode",
    *Architecture.model_fields,
    "neighbours",
    "combine",
    "attributes",
    "pointing",
    "candidate_term",
}
SHAPE = (SHAPE | {"pair_term", "roles", "lifting", "bert", "structure"}) - {"dropout", "backend"}
LIMITS = ("epochs", "steps", "minutes")

C = TypeVar("C", bound=Checked)


class Layer(dict[str, Any]):
    """Settings from a file, which know their lines."""

    def __init__(self, values: Mapping[str, Any], path: str, lines: Mapping[str, int]) -> None:
        super().__init__(values)
        self.path, self.lines = path, lines


def build_settings(kind: type[C], values: Mapping[str, Any], layers: Sequence[Mapping[str, Any]] = ()) -> C:
    """Build settings, or say what is wrong with the first bad one, and where if it came from a file."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise UserError(str(fault["ctx"]["error"]))
    key = str(fault["loc"][0])
    source = next((layer for layer in reversed(layers) if key in layer), None)
    place = (source.path, source.lines.get(key)) if isinstance(source, Layer) else (None, None)
    raise UserError(_cause(kind, key, fault), *place)


def _cause(kind: type[Checked], key: str, fault: Mapping[str, Any]) -> str:
    value = fault["input"]
    if isinstance(value, dict):
        return f"settings have no sections; remove `[{key}]`, and write each as `key = value`"
    value = reprlib.repr(value) if isinstance(value, list) else value
    if key in Preprocessing.model_fields and key not in kind.model_fields:
        return f"`{key}` is chosen by `g2t preprocess`; see its --help"
    if fault["type"] == "extra_forbidden":
        if key in BackboneSettings.model_fields and key not in SequenceSettings.model_fields:
            return f"`{key}` is only for a corpus from `g2t preprocess --backbone`"
        for mode in (mode for mode, other in MODES.items() if key in other.model_fields):
            return f"`{key}` is only for models of --mode {mode}"
        return f"there is no setting `{key}`; {suggest(key.lower(), kind.model_fields)}"
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].split("'")[1::2]
        return f"`{key}` cannot be `{value}`; {suggest(str(value).lower(), choices)}"
    return f"`{key}` cannot be `{value}`: {fault['msg'][0].lower()}{fault['msg'][1:]}"


def resolve(kind: type[C], base: Mapping[str, Any], *layers: Mapping[str, Any]) -> C:
    """Lay the user's choices over a preset. Any limit that they give replaces all of the preset's."""
    chosen = {key: value for layer in layers for key, value in layer.items()}
    unlimited = dict.fromkeys(LIMITS, 0) if chosen.keys() & set(LIMITS) else {}
    return build_settings(kind, {**base, **unlimited, **chosen}, layers)
