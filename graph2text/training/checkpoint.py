"""How far a run has come, stored in one file with the tensors that it resumes from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch

from graph2text import storage
from graph2text.training.learner import Learner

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
    def merit(self) -> tuple[float, float]:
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
        return max(self.history, key=lambda validation: validation.merit)


def save(path: Path, learner: Learner, progress: Progress) -> None:
    metadata = {"format_version": str(VERSION), "progress": json.dumps(asdict(progress))}
    storage.write_bytes(path, safetensors.torch.save(learner.state(), metadata))


def restore(path: Path, learner: Learner) -> Progress:
    with storage.reading(path):
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata()
        storage.check_version(int(metadata["format_version"]), VERSION, path)
        learner.restore(safetensors.torch.load_file(path))
        fields = json.loads(metadata["progress"])
        return Progress(**fields | {"history": [Validation(**line) for line in fields["history"]]})
