"""The prepared corpus on disk. It has a codec and items for each kind of model that can train on it.

corpus.json          format version, settings, counts and a fingerprint of the rest
dev.jsonl            the dev examples, which validation decodes as `g2t decode` would
NAME.FIELD.npy       each field of a kind's training items, end to end; read an item at a time
NAME.offsets.npy     where each item starts in each field
and the codecs' files
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.corpus.store import StoredItems
from graph2text.formats import read_items
from graph2text.formats.datasets import jsonl
from graph2text.kinds.registry import CODEC_FILES, KINDS, kinds_for
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS

MANIFEST, DEV_FILE = "corpus.json", "dev.jsonl"
VERSION = 3
BLOCK = 2**16  # bytes that are read at once
MARKER = "train.offsets.npy"  # the first file to be put in place, by which a half-written corpus is known
ITEM_FILES = {name for kind in KINDS.values() for name in kind.codec.store.files}
FILES = {MANIFEST, DEV_FILE, *CODEC_FILES, *ITEM_FILES}


class PreparedCorpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a corpus made by `g2t preprocess`")
        with storage.reading(folder / MANIFEST):
            self.fingerprint = storage.typed(str, self.manifest["fingerprint"])
            self.settings = stored_preprocessing(self.manifest)
        self.kinds = kinds_for(self.settings)
        self.codecs = {kind: kind.codec.load(folder, self.settings) for kind in self.kinds}
        self.items = {kind: StoredItems(kind.codec.store, folder) for kind in self.kinds}
        self.codec, self.train = self.codecs[self.kinds[0]], self.items[self.kinds[0]]  # the default kind's
        with storage.reading(folder / DEV_FILE):
            if (found := (folder / DEV_FILE).read_bytes().count(b"\n")) != self.manifest.get("dev"):
                raise ValueError(f"it has {found} lines, and {MANIFEST} says {self.manifest.get('dev')!r}")
        self.dev = [example for example in read_items([str(folder / DEV_FILE)], "jsonl") if example]
        with storage.reading(folder):
            if _fingerprint(folder) != self.fingerprint:
                raise ValueError("a file has changed since `g2t preprocess` wrote it")


def stored_preprocessing(manifest: dict[str, Any]) -> Preprocessing:
    """Return the settings in a corpus's or a model's manifest. Call it while `storage.reading`."""
    stored = storage.typed(dict[str, Any], manifest["preprocessing"])
    # A corpus that lacks this setting had it off.
    settings = Preprocessing.model_validate({"types_apart": False} | stored)
    if settings.task not in TASKS:
        raise ValueError(f"the task `{settings.task}` is unknown, unless to a newer graph2text")
    return settings


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted(storage.contents(folder) & FILES - {MANIFEST}):
        with (folder / name).open("rb") as file:
            while block := file.read(BLOCK):
                digest.update(block)
    return digest.hexdigest()


def require_replaceable(folder: Path) -> None:
    """Allow a new or empty folder, or one that holds an earlier corpus and nothing else."""
    names = storage.contents(folder)
    if names and not (names <= FILES and MARKER in names):
        raise UserError(
            f"this folder holds something other than a prepared corpus; choose another {option('out')}",
            folder,
        )


def lock(folder: Path) -> AbstractContextManager[None]:
    return storage.locked(folder, "another run is preparing a corpus in this folder")


@contextmanager
def writing(folder: Path, settings: Preprocessing, dev: Sequence[Example]) -> Iterator[Path]:
    """Give a new folder. Once the codecs and items are stored there, all is put in place. Hold the `lock`."""
    require_replaceable(folder)
    with storage.scratch(folder) as new:
        yield new
        (new / DEV_FILE).write_bytes("".join(jsonl.dumps(example) + "\n" for example in dev).encode())
        count = len(np.load(new / MARKER, mmap_mode="r")) - 1
        fields = {"preprocessing": settings.model_dump(), "train": count, "dev": len(dev)}
        storage.write_manifest(new / MANIFEST, VERSION, fields | {"fingerprint": _fingerprint(new)})
        # The manifest goes first and comes back last, so that a mix of two corpora is never taken for one.
        for name in (MANIFEST, *FILES - {MARKER}):
            (folder / name).unlink(missing_ok=True)
        for name in (MARKER, *storage.contents(new) - {MARKER, MANIFEST}, MANIFEST):
            (new / name).replace(folder / name)
