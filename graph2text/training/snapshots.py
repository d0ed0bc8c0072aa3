"""The weights at the last few validations, and their mean (checkpoint averaging; Vaswani et al. 2017)."""

from pathlib import Path

import torch

from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.models import folder as model_folder
from graph2text.models.weights import load_tensors, save_tensors
from graph2text.nn.network import Network


def find(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("snapshot-" + "[0-9]" * 9 + ".safetensors"))


def save(folder: Path, model: Network, step: int, kept: int) -> None:
    if kept:
        save_tensors(folder / f"snapshot-{step:09}.safetensors", model.stored_weights())
    for old in find(folder)[::-1][kept:]:
        old.unlink()


def average(folder: Path, out: Path, last: int | None) -> list[int]:
    """Write a new model with the mean of the `last` snapshots, or of all. Give their steps."""
    config, paths = model_folder.ModelConfig.load(folder), find(folder)
    if len(paths) < (last or 1):
        cause = f"this model has {len(paths)} snapshots; training keeps one of each of the last validations"
        raise UserError(f"{cause} (see the settings `snapshots` and `validate_every`)", folder)
    if storage.contents(out):
        raise UserError(f"this folder is not empty; choose a new {option('out')}", out)
    paths, model = paths[-(last or len(paths)) :], config.network()
    mean = {name: torch.zeros(weight.shape) for name, weight in model.stored_weights().items()}
    for path in paths:
        with storage.reading(path):
            weights = load_tensors(path)
            for name, total in mean.items():
                total += weights[name] / len(paths)
    config.save(out)
    save_tensors(out / model_folder.WEIGHTS, mean)
    return [int(path.stem.removeprefix("snapshot-")) for path in paths]
