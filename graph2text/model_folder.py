"""A model on disk. The folder stands alone and can be moved.

model.json               format version, every setting, and the fingerprint of its corpus
weights.safetensors      the best weights so far
vocabulary.json          as in the corpus, and so is subwords.model
checkpoint.safetensors   the state that training resumes from; decoding does not need it
log.jsonl                one line for each validation
"""

from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch

from graph2text import __version__, storage
from graph2text.corpus.codec import SUBWORDS_FILE, VOCABULARY_FILE, Codec
from graph2text.errors import UserError
from graph2text.models.graph2seq import Graph2Seq
from graph2text.settings import Settings

MANIFEST, WEIGHTS, CHECKPOINT, LOG = (
    "model.json",
    "weights.safetensors",
    "checkpoint.safetensors",
    "log.jsonl",
)
FILES = (MANIFEST, WEIGHTS, CHECKPOINT, LOG, VOCABULARY_FILE, SUBWORDS_FILE)
VERSION = 1


@dataclass(frozen=True)
class Description:
    """All of a model but its weights."""

    settings: Settings
    codec: Codec
    corpus: str  # its fingerprint

    def save(self, folder: Path) -> None:
        fields = {
            "written_by": f"graph2text {__version__}",
            "mode": "sequence",
            "corpus": self.corpus,
            "preprocessing": self.codec.settings.model_dump(),
            "settings": self.settings.model_dump(),
        }
        storage.write_manifest(folder / MANIFEST, VERSION, fields)
        self.codec.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "Description":
        manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a model made by `g2t train`")
        with storage.reading(folder / MANIFEST):
            codec = Codec.load(folder, manifest["preprocessing"])
            return cls(Settings(**manifest["settings"]), codec, manifest["corpus"])

    def network(self) -> Graph2Seq:
        return Graph2Seq(len(self.codec.vocabulary), self.settings)


def save_weights(folder: Path, model: Graph2Seq) -> None:
    storage.write_bytes(folder / WEIGHTS, safetensors.torch.save(model.state_dict()))


def load(folder: Path, device: torch.device) -> tuple[Description, Graph2Seq]:
    description = Description.load(folder)
    if not (folder / WEIGHTS).is_file():
        raise UserError(f"{WEIGHTS} is missing; `g2t train` writes it at its first validation", folder)
    model = description.network()
    with storage.reading(folder / WEIGHTS):
        model.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    return description, model.to(device).eval()
