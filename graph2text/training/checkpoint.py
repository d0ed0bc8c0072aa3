"""How far a run has come, stored in one file with the tensors that it resumes from."""

import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

from torch import Tensor

from graph2text.core import storage
from graph2text.models.folder import CHECKPOINTS
from graph2text.models.weights import load_metadata, load_tensors, save_tensors
from graph2text.training.state import TrainState

logger = logging.getLogger(__name__)

VERSION = 2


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


@dataclass
class Progress:
    step: int = 0
    epoch: int = 0  # whole epochs done
    batch: int = 0  # batches done in the current epoch
    seconds: float = 0
    losses: list[float] = field(default_factory=list)  # of the steps since the last validation
    history: list[Validation] = field(default_factory=list)
    baseline: Validation | None = None  # of the weights that fine-tuning began with; it is not in the log
    select_by_loss: bool = False
    first_candidate: int = 0  # the earliest step whose weights are still kept

    @property
    def candidates(self) -> list[Validation]:
        validations = [self.baseline, *self.history] if self.baseline else self.history
        return [validation for validation in validations if validation.step >= self.first_candidate]

    @property
    def best(self) -> Validation:
        """The validation whose weights the folder holds. Of equals, it is the first."""
        if self.select_by_loss:
            return max(self.candidates, key=lambda validation: (-validation.dev_loss, validation.dev_bleu))
        return max(self.candidates, key=lambda validation: (validation.dev_bleu, -validation.dev_loss))


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in CHECKPOINTS)


def save(folder: Path, state: TrainState, progress: Progress, same_step: bool = False) -> None:
    """Write a checkpoint. The previous one is kept as a backup, unless it is of the `same_step`."""
    newest, earlier = (folder / name for name in CHECKPOINTS)
    metadata = {"format_version": str(VERSION), "progress": json.dumps(asdict(progress))}
    save_tensors(newest, state.state(), metadata, backup=None if same_step else earlier)


def restore(folder: Path, state: TrainState, repair: bool = True) -> Progress:
    """Load the newest whole checkpoint. With `repair`, warn of a damaged one and delete it."""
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
    metadata = load_metadata(path)
    with storage.reading(path):
        storage.check_version(int(metadata["format_version"]), VERSION, path)
        if "crc32" not in metadata:
            raise ValueError("it lacks its checksum")
        return load_tensors(path), storage.typed(Progress, json.loads(metadata["progress"]))
