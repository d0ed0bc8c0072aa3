"""A model on disk. The folder stands alone and can be moved.

model.json               format version, every setting, its plug-ins, and checksums of its corpus and codec
weights.safetensors      the best weights so far; after low-rank tuning, only those that were trained
checkpoint*.safetensors  the last two states that training can resume from; decoding needs neither
snapshot-*.safetensors   the weights at the last validations, for `g2t average`
log.jsonl                a line for each validation; curves.svg plots them, and tensorboard/ may hold them
and its codec's files, as in the corpus
"""

import hashlib
import logging
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from graph2text import __version__
from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.plugins import Plugin
from graph2text.kinds.interface import Codec, Kind
from graph2text.kinds.registry import CODEC_FILES, kind_for
from graph2text.models.weights import load_tensors, save_tensors
from graph2text.nn.network import MAX_LAYERS, Network
from graph2text.nn.parts import plugins_of, require_parts
from graph2text.prepared.corpus import stored_preprocessing
from graph2text.settings import Training

logger = logging.getLogger(__name__)

MANIFEST, WEIGHTS, LOG = "model.json", "weights.safetensors", "log.jsonl"
CHECKPOINTS = "checkpoint.safetensors", "checkpoint-before.safetensors"
FILES = (MANIFEST, WEIGHTS, *CHECKPOINTS, LOG, *CODEC_FILES)
VERSION = 3


@dataclass(frozen=True)
class ModelConfig:
    """All of a model but its weights."""

    kind: Kind
    settings: Training
    codec: Codec
    corpus: str  # the prepared corpus's fingerprint
    start: str = ""  # the checksum of the weights that it was fine-tuned from
    pretrained: str = ""  # the checksum of pretrained weights that it does not store

    def save(self, folder: Path, exporting: bool = False) -> None:
        """An export leaves out what a pretrained model supplies, unless it stores that model's weights.

        The manifest is written without checksums first, so that a kill at any moment leaves a valid folder.
        """
        self._save_manifest(folder, {})
        if exporting and self.pretrained:
            self.codec.save_own(folder)
        else:
            self.codec.save(folder)
        files = [folder / name for name in self.codec.files]
        self._save_manifest(folder, {file.name: _checksum(file) for file in files if file.is_file()})

    def _save_manifest(self, folder: Path, checksums: dict[str, str]) -> None:
        fields = {
            "written_by": f"graph2text {__version__}",
            "mode": self.kind.mode,
            "corpus": self.corpus,
            "start": self.start,
            "pretrained": self.pretrained,
            "checksums": checksums,
            "preprocessing": self.codec.settings.model_dump(),
            "settings": self.settings.model_dump(),
            "plugins": [asdict(plugin) for plugin in plugins_of(self.settings, self.codec.subgraphs)],
        }
        storage.write_manifest(folder / MANIFEST, VERSION, fields)

    @classmethod
    def load(cls, folder: Path) -> "ModelConfig":
        manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a model made by `g2t train`")
        with storage.reading(folder / MANIFEST):
            preprocessing = stored_preprocessing(manifest)
            kind = kind_for(preprocessing, storage.typed(str, manifest["mode"]))
            if kind is None:
                raise ValueError(f"`mode` cannot be {manifest['mode']!r}")
        codec = kind.codec.load(folder, preprocessing)
        for plugin in require_plugins(manifest, folder):
            if plugin.is_edited:
                message = "%s: the %s `%s` has been edited since this model was trained with it"
                logger.warning(message, folder, plugin.kind, plugin.name)
        with storage.reading(folder / MANIFEST):
            settings = kind.settings.model_validate(manifest["settings"])
            require_parts(settings, codec.subgraphs, "its vocabulary", folder / MANIFEST)
            if any(key.endswith("_layers") and count > MAX_LAYERS for key, count in settings):
                raise ValueError(f"it has over {MAX_LAYERS} layers")
            corpus = storage.typed(str, manifest["corpus"])
            start, pretrained = (storage.typed(str, manifest.get(key, "")) for key in ("start", "pretrained"))
            checksums = storage.typed(dict[str, str], manifest.get("checksums", {}))  # since version 3
        for name in sorted(checksums.keys() & codec.files):
            with storage.reading(folder / name):
                if _checksum(folder / name) != checksums[name]:
                    raise ValueError(f"its checksum is not the one in {MANIFEST}")
        settings.require_trusted(folder)
        return cls(kind, settings, codec, corpus, start, pretrained)

    def network(self) -> Network:
        """Build the network with random weights. Pretrained weights are not loaded yet."""
        return self.kind.network(self.codec, self.settings)


def require_plugins(manifest: dict[str, Any], folder: Path) -> list[Plugin]:
    """Those that a model names. Each must have come from the user, as nothing in the folder is run."""
    with storage.reading(folder / MANIFEST):
        plugins = storage.typed(list[Plugin], manifest.get("plugins", []))
        for plugin in plugins:
            plugin.require(folder)
    return plugins


def _checksum(path: Path) -> str:
    """A JSON file keeps its checksum if git or an editor changes its line ends."""
    content = path.read_bytes()
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if path.suffix == ".json" else content).hexdigest()


def save_weights(folder: Path, model: Network) -> None:
    save_tensors(folder / WEIGHTS, model.stored_weights())


def load(folder: Path, device: torch.device) -> tuple[ModelConfig, Network]:
    config, model = load_empty(folder)
    _load_weights(folder, config, model)
    return config, model.to(device).eval()


def load_empty(folder: Path) -> tuple[ModelConfig, Network]:
    """With none of its stored weights."""
    config = ModelConfig.load(folder)
    with storage.reading(folder), torch.random.fork_rng(devices=[]):  # stored sizes may be invalid
        return config, config.network()


def initialize(new: ModelConfig, model: Network, start: Path | None) -> ModelConfig:
    """Give a new network the weights of the model at `start`, or else any pretrained ones, and say so."""
    if start is None:
        checksum = model.load_pretrained()
        return replace(new, start=checksum, pretrained="" if model.stores_pretrained else checksum)
    old = ModelConfig.load(start)
    if old.kind.mode != new.kind.mode:
        cause = f"fine-tuning cannot change the network, whose mode is {old.kind.mode}, not {new.kind.mode}"
        raise UserError(cause, start)
    if old.codec.identity() != new.codec.identity():
        cause = "the corpus does not have this model's vocabulary"
        raise UserError(f"{cause}; prepare it with {option('start', str(start))}", start)
    for key in new.settings.marked("shape"):
        before, now = getattr(old.settings, key), getattr(new.settings, key)
        if now != before:
            raise UserError(
                f"fine-tuning cannot change the network, whose {key} is {before}, not {now}", start
            )
    if bool(old.pretrained) == model.stores_pretrained:
        raise UserError("fine-tuning cannot change `tuning` to or from lora", start)
    _load_weights(start, old, model)
    checksum = hashlib.sha256((start / WEIGHTS).read_bytes()).hexdigest()
    return replace(new, start=checksum, pretrained=old.pretrained)


def _load_weights(folder: Path, config: ModelConfig, model: Network) -> None:
    if not (folder / WEIGHTS).is_file():
        raise UserError(f"{WEIGHTS} is missing; `g2t train` writes it at its first validation", folder)
    weights = load_tensors(folder / WEIGHTS)
    # An export is fp16.
    weights = {name: x.float() if x.dtype == torch.float16 else x for name, x in weights.items()}
    found = {(name, x.shape, x.dtype) for name, x in weights.items()}
    wanted = {(name, x.shape, x.dtype) for name, x in model.stored_weights().items()}
    if found != wanted:
        name = min(name for name, *_ in found ^ wanted)
        cause = f"{WEIGHTS} does not fit {MANIFEST} and the vocabulary, at `{name}`"
        raise storage.Damaged(f"{cause}; one is damaged or cut off, or is another model's", folder)
    if not model.stores_pretrained:
        if not config.pretrained:
            raise storage.Damaged(f"{MANIFEST} lacks the checksum of the backbone", folder)
        model.load_pretrained(config.pretrained)
    model.load_weights(weights)
