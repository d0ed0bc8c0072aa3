"""Taking a model folder for a run: a new one, or one whose run this can go on with."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.models.folder import CHECKPOINTS, MANIFEST, VERSION, WEIGHTS, ModelConfig


@contextmanager
def claim(folder: Path, config: ModelConfig) -> Iterator[None]:
    names = storage.contents(folder)
    if names and MANIFEST not in names:
        raise UserError("this folder holds something other than a model; choose another --out", folder)
    if names:
        _check_same_run(folder, config, names)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / f"{storage.SCRATCH_PREFIX}lock").acquire(timeout=0)
    except Timeout:
        raise UserError(
            "another run is training in this folder; wait for it or choose another --out", folder
        ) from None
    with lock:
        storage.sweep(folder)
        config.save(folder)
        yield


def _check_same_run(folder: Path, new: ModelConfig, names: set[str]) -> None:
    if names.isdisjoint((WEIGHTS, *CHECKPOINTS)):  # nothing can be lost, if the folder is ours
        storage.read_manifest(folder / MANIFEST, VERSION, "a model")
        return
    old = ModelConfig.load(folder)
    if names.isdisjoint(CHECKPOINTS):
        raise UserError(f"this model has no {CHECKPOINTS[0]} to resume from; choose another --out", folder)
    if old.corpus != new.corpus:
        raise UserError("this model was trained on another corpus; choose another --out", folder)
    if old.start != new.start:
        raise UserError(
            "this run began with other weights; repeat its --from and backbone, or choose another --out",
            folder,
        )
    if old.settings.mode != new.settings.mode:
        raise UserError(f"this is a model of --mode {old.settings.mode}; choose another --out", folder)
    before, resumable = dict(old.settings), new.settings.marked("resumable")
    changes = [
        f"{k} was {before[k]}, not {v}" for k, v in new.settings if k not in resumable and v != before[k]
    ]
    if changes:
        cause = f"this run cannot resume with other settings ({'; '.join(changes)})"
        raise UserError(f"{cause}; repeat its settings or choose another --out", folder)
