"""The prepared corpus on disk.

corpus.json          format version, settings, counts and a fingerprint of the rest
vocabulary.json      symbols, whole words and how entities are spelt
subwords.model       SentencePiece's BPE model
train.FIELD.npy      each field of all training Items, end to end; memory-mapped
train.offsets.npy    where each item starts in each field
dev.jsonl            the dev examples, which validation decodes as `g2t decode` would
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graph2text import storage
from graph2text.corpus.codec import SUBWORDS_FILE, VOCABULARY_FILE, Codec, Item
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.formats import jsonl, read_items

MANIFEST, DEV_FILE = "corpus.json", "dev.jsonl"
VERSION = 1
FIELDS = ("nodes", "edges", "linear", "target")
ARRAY_FILES = {name: f"train.{name}.npy" for name in (*FIELDS, "offsets")}


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a corpus made by `g2t preprocess`")
        with storage.reading(folder):
            self.fingerprint: str = self.manifest["fingerprint"]
            self.codec = Codec.load(folder, self.manifest["preprocessing"])
            *self._fields, self._offsets = (
                np.asarray(np.load(folder / name, mmap_mode="r")) for name in ARRAY_FILES.values()
            )
        self.dev = [example for example in read_items([str(folder / DEV_FILE)], "jsonl") if example]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Item:
        spans = zip(self._fields, self._offsets[index], self._offsets[index + 1], strict=True)
        nodes, edges, linear, target = (values[start:end] for values, start, end in spans)
        return Item(nodes, edges, linear, target)

    def sizes(self) -> np.ndarray:
        """The longer of each item's graph and text, in pieces. Both encoders batch by it, and so alike."""
        lengths = np.diff(self._offsets, axis=0)
        return np.maximum(lengths[:, FIELDS.index("nodes")], lengths[:, FIELDS.index("target")])


def check_target(folder: Path) -> None:
    """Allow a new or empty folder, or one that holds an earlier corpus and nothing else."""
    names = storage.contents(folder)
    ours = {MANIFEST, DEV_FILE, VOCABULARY_FILE, SUBWORDS_FILE, *ARRAY_FILES.values()}
    if names and not (names <= ours and ARRAY_FILES["offsets"] in names):
        raise UserError(
            "this folder holds something other than a prepared corpus; choose another --out", folder
        )


def write(folder: Path, codec: Codec, train: Sequence[Item], dev: Sequence[Example]) -> None:
    check_target(folder)
    with storage.scratch(folder) as new:
        codec.save(new)
        for name in FIELDS:
            np.save(new / ARRAY_FILES[name], np.concatenate([getattr(item, name) for item in train]))
        lengths = [[len(getattr(item, name)) for name in FIELDS] for item in train]
        np.save(
            new / ARRAY_FILES["offsets"], np.cumsum([[0] * len(FIELDS), *lengths], axis=0, dtype=np.int64)
        )
        (new / DEV_FILE).write_bytes("".join(jsonl.dumps(example) + "\n" for example in dev).encode())
        digest = hashlib.sha256()
        for path in sorted(new.iterdir()):
            digest.update(path.read_bytes())
        fields = {"preprocessing": codec.settings.model_dump(), "train": len(train), "dev": len(dev)}
        storage.write_manifest(new / MANIFEST, VERSION, fields | {"fingerprint": digest.hexdigest()})
        # The manifest goes first and comes back last, so that a mix of two corpora is never taken for one.
        for name in (MANIFEST, SUBWORDS_FILE):
            (folder / name).unlink(missing_ok=True)
        names = storage.contents(new) - {ARRAY_FILES["offsets"], MANIFEST}
        for name in (ARRAY_FILES["offsets"], *names, MANIFEST):
            (new / name).replace(folder / name)
