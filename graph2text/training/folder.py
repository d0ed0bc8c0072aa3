"""Taking a model folder for a run: a new one, or one whose run this can go on with."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.models.folder import CHECKPOINTS, MANIFEST, VERSION, WEIGHTS, ModelConfig


@contextmanager
def claim(folder: Path, config: ModelConfig) -> Iterator[None]:
    if conflict := _conflict(folder, config):
        raise UserError(f"{conflict} choose another {option('out')}", folder)
    with storage.locked(folder, "another run is training in this folder"):
        config.save(folder)
        yield


def _conflict(folder: Path, new: ModelConfig) -> str | None:
    """Why this run cannot have the folder, as the start of a message."""
    names = storage.contents(folder)
    if not names:
        return None
    if MANIFEST not in names:
        return "this folder holds something other than a model;"
    # With no weights or checkpoints, a run's folder may be reused.
    if names.isdisjoint((WEIGHTS, *CHECKPOINTS)):
        storage.read_manifest(folder / MANIFEST, VERSION, "a model")
        return None
    old = ModelConfig.load(folder)
    if names.isdisjoint(CHECKPOINTS):
        return f"this model has no {CHECKPOINTS[0]} to resume from;"
    if old.corpus != new.corpus:
        return "this model was trained on another corpus;"
    if old.start != new.start:
        return f"this run began with other weights; repeat its {option('start')} and backbone, or"
    if old.settings.mode != new.settings.mode:
        return f"this is a model of {option('mode', old.settings.mode)};"
    before, resumable = dict(old.settings), new.settings.marked("resumable")
    changes = [
        f"{key} was {before[key]}, not {value}"
        for key, value in new.settings
        if key not in resumable and value != before[key]
    ]
    if changes:
        return f"this run cannot resume with other settings ({'; '.join(changes)}); repeat its settings or"
    return None
