"""How far a run has come, stored in one file with the tensors that it resumes from."""

import json
import logging
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
from torch import Tensor

from graph2text.core import storage
from graph2text.models.folder import CHECKPOINTS
from graph2text.training.state import TrainState

logger = logging.getLogger(__name__)

VERSION = 1


@dataclass(frozen=True)
class Validation:
    """One line of the log. Losses are per token; the dev loss has no label smoothing."""

    step: int
    epoch: float
    seconds: float
    learning_rate: float
    train_loss: float
    dev_loss: float
    dev_bleu: float

    @property
    def selection_key(self) -> tuple[float, float]:
        return self.dev_bleu, -self.dev_loss


@dataclass
class Progress:
    step: int = 0
    epoch: int = 0  # whole epochs done
    batch: int = 0  # batches done in the current epoch
    seconds: float = 0
    losses: list[float] = field(default_factory=list)  # of the steps since the last validation
    history: list[Validation] = field(default_factory=list)

    @property
    def best(self) -> Validation:
        return max(self.history, key=lambda validation: validation.selection_key)


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in CHECKPOINTS)


def save(folder: Path, state: TrainState, progress: Progress) -> None:
    """The newest checkpoint becomes the earlier one only when its successor is whole on the disk."""
    tensors, text = {name: x.cpu() for name, x in state.state().items()}, json.dumps(asdict(progress))
    metadata = {"format_version": str(VERSION), "progress": text, "crc32": _checksum(tensors, text)}
    newest, earlier = (folder / name for name in CHECKPOINTS)
    storage.write_bytes(newest, safetensors.torch.save(tensors, metadata), backup=earlier)


def restore(folder: Path, state: TrainState, repair: bool = True) -> Progress:
    """From the newest checkpoint that is whole. To `repair` is to warn of a damaged one and delete it."""
    newest, earlier = (folder / name for name in CHECKPOINTS)
    try:
        tensors, progress = _read(newest if newest.exists() else earlier)
    except storage.Damaged:
        if not (newest.exists() and earlier.exists()):
            raise
        tensors, progress = _read(earlier)
        if repair:
            logger.warning("%s is damaged or cut off, so this goes back to step %d", newest, progress.step)
            newest.unlink()
    with storage.reading(newest):
        state.restore(tensors)
    return progress


def _read(path: Path) -> tuple[dict[str, Tensor], Progress]:
    with storage.reading(path):
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
        storage.check_version(int(metadata["format_version"]), VERSION, path)
        tensors, fields = safetensors.torch.load_file(path), json.loads(metadata["progress"])
        if metadata["crc32"] != _checksum(tensors, metadata["progress"]):
            raise ValueError("its checksum is wrong")
        return tensors, Progress(**fields | {"history": [Validation(**line) for line in fields["history"]]})


def _checksum(tensors: dict[str, Tensor], progress: str) -> str:
    crc = zlib.crc32(f"{progress} {sorted(tensors)}".encode())
    for name in sorted(tensors):
        crc = zlib.crc32(tensors[name].numpy().tobytes(), crc)
    return str(crc)
