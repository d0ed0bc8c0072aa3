"""A model on disk. The folder stands alone and can be moved.

model.json               format version, every setting, and the fingerprint of its corpus
weights.safetensors      the best weights so far
vocabulary.json          as in the corpus, and so are subwords.model, tokenizer.json and lexicon.json
checkpoint*.safetensors  the last two states that training can resume from; decoding needs neither
snapshot-*.safetensors   the weights at the last validations, for `g2t average`
log.jsonl                a line for each validation; curves.svg plots them, and tensorboard/ may hold them
"""

import hashlib
import logging
from dataclasses import dataclass, replace
from pathlib import Path

import safetensors.torch
import torch

from graph2text import __version__
from graph2text.backbone.codec import BackboneCodec, load_codec
from graph2text.backbone.network import GraphT5
from graph2text.core import storage, trust
from graph2text.core.errors import UserError
from graph2text.core.pretrained import is_installed, t5_weights
from graph2text.prepared.corpus import CODEC_FILES
from graph2text.sequence.codec import Codec
from graph2text.sequence.graph2seq import Graph2Seq
from graph2text.sequence.network import HetGTModel
from graph2text.settings import MODES, SHAPE, BackboneSettings, SequenceSettings, TreeSettings
from graph2text.tasks import TASKS
from graph2text.tree.network import Realizer

logger = logging.getLogger(__name__)

MANIFEST, WEIGHTS, LOG = "model.json", "weights.safetensors", "log.jsonl"
CHECKPOINTS = "checkpoint.safetensors", "checkpoint-before.safetensors"
FILES = (MANIFEST, WEIGHTS, *CHECKPOINTS, LOG, *CODEC_FILES)
VERSION = 1
MAX_LAYERS = 1000  # of a stored model; building a billion would use up the memory

Network = Graph2Seq | Realizer


@dataclass(frozen=True)
class ModelConfig:
    """All of a model but its weights."""

    settings: SequenceSettings | TreeSettings
    codec: Codec
    corpus: str  # its fingerprint
    start: str = ""  # that of the weights that it was fine-tuned from

    def save(self, folder: Path) -> None:
        fields = {
            "written_by": f"graph2text {__version__}",
            "mode": self.settings.mode,
            "corpus": self.corpus,
            "start": self.start,
            "preprocessing": self.codec.settings.model_dump(),
            "settings": self.settings.model_dump(),
        }
        storage.write_manifest(folder / MANIFEST, VERSION, fields)
        self.codec.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "ModelConfig":
        manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a model made by `g2t train`")
        codec = load_codec(folder / MANIFEST, manifest)
        with storage.reading(folder / MANIFEST):
            if (mode := manifest["mode"]) not in TASKS[codec.settings.task].modes:
                raise ValueError(f"`mode` cannot be {mode!r}")
            kind = BackboneSettings if codec.settings.backbone else MODES[mode]
            settings = kind.model_validate(manifest["settings"])
            if unknown := {*settings.subgraphs} - {*codec.subgraphs}:
                raise ValueError(f"its vocabulary has no subgraph `{min(unknown)}`")
            sizes = [*settings, *(codec.shape if isinstance(codec, BackboneCodec) else ())]
            if any(key.endswith("_layers") and count > MAX_LAYERS for key, count in sizes):
                raise ValueError(f"it has over {MAX_LAYERS} layers")
            corpus, start = storage.typed(list[str], [manifest["corpus"], manifest.get("start", "")])
        bert = settings.bert if isinstance(settings, TreeSettings) else ""
        if bert and not (trust.granted(bert) or is_installed(bert, "the `bert` setting")):
            raise trust.refusal("BERT model", bert, "install it with `hf download`", folder)
        return cls(settings, codec, corpus, start)

    def network(self) -> Network:
        if isinstance(self.settings, TreeSettings):
            assert self.codec.lexicon
            return Realizer(self.codec.lexicon, self.settings)
        if isinstance(self.settings, BackboneSettings):
            assert isinstance(self.codec, BackboneCodec)
            return GraphT5(self.codec, self.settings)
        return HetGTModel(len(self.codec.vocabulary), self.settings, self.codec.edge_types)


def save_weights(folder: Path, model: Network) -> None:
    storage.write_bytes(folder / WEIGHTS, safetensors.torch.save(model.state_dict()))


def load(folder: Path, device: torch.device) -> tuple[ModelConfig, Network]:
    description = ModelConfig.load(folder)
    with storage.reading(folder):  # sizes that make no network
        model = description.network()
    _load_weights(folder, model)
    return description, model.to(device).eval()


def load_start(folder: Path, new: ModelConfig, model: Network) -> ModelConfig:
    """Give a new network the weights of an earlier model, for fine-tuning, and describe it so."""
    old = ModelConfig.load(folder)
    if old.codec.identity() != new.codec.identity():
        cause = "the corpus does not have this model's vocabulary"
        raise UserError(f"{cause}; prepare it with `g2t preprocess --from {folder}`", folder)
    before = {"mode": old.settings.mode, **dict(old.settings)}
    for key, value in {"mode": new.settings.mode, **dict(new.settings)}.items():
        if key in SHAPE and value != before[key]:
            raise UserError(
                f"fine-tuning cannot change the network, whose {key} is {before[key]}, not {value}", folder
            )
    _load_weights(folder, model)
    return replace(new, start=hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest())


def load_backbone(new: ModelConfig, model: GraphT5) -> ModelConfig:
    """The same with the weights of the corpus's backbone."""
    name, digest = new.codec.settings.backbone, hashlib.sha256()
    logger.info("Loading the backbone %r, which the corpus names.", name)
    weights = t5_weights(name)
    for key in sorted(weights):
        digest.update(weights[key].contiguous().numpy())
    try:
        model.load_pretrained(weights)
    except (KeyError, IndexError, RuntimeError):
        raise UserError(f"`{name}` is no longer the model that this corpus was prepared for") from None
    return replace(new, start=digest.hexdigest())


def _load_weights(folder: Path, model: Network) -> None:
    if not (folder / WEIGHTS).is_file():
        raise UserError(f"{WEIGHTS} is missing; `g2t train` writes it at its first validation", folder)
    with storage.reading(folder / WEIGHTS):
        weights = safetensors.torch.load_file(folder / WEIGHTS)
    found, wanted = (
        {(name, x.shape, x.dtype) for name, x in tensors.items()} for tensors in (weights, model.state_dict())
    )
    if found != wanted:
        name = min(name for name, *_ in found ^ wanted)
        cause = f"{WEIGHTS} does not fit {MANIFEST} and the vocabulary, at `{name}`"
        raise storage.Damaged(f"{cause}; one is damaged or cut off, or is another model's", folder)
    model.load_state_dict(weights, assign=True)
