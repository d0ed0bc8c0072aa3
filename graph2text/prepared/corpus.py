"""The prepared corpus on disk.

corpus.json          format version, settings, counts and a fingerprint of the rest
vocabulary.json      symbols, whole words and how entities are spelt
subwords.model       SentencePiece's BPE model; or tokenizer.json, the backbone's tokeniser
train.FIELD.npy      each field of all training Items, end to end; read an item at a time
train.offsets.npy    where each item starts in each field
lexicon.json         for trees: attributes, letters, forms and spacing
trees.*.npy          for trees: their TreeItems, stored as the Items are
dev.jsonl            the dev examples, which validation decodes as `g2t decode` would
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from graph2text.backbone.codec import TOKENIZER_FILE, load_codec
from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.corpus.arrays import Reader, append
from graph2text.formats import jsonl, read_items
from graph2text.sequence.codec import SUBWORDS_FILE, VOCABULARY_FILE, Codec, Item
from graph2text.tree.items import TreeItem
from graph2text.tree.lexicon import LEXICON_FILE

MANIFEST, DEV_FILE = "corpus.json", "dev.jsonl"
VERSION = 1
BLOCK = 2**16  # rows or bytes that are read at once
T = TypeVar("T", Item, TreeItem)


class Store(Generic[T]):
    """Items' arrays on disk, each field in one file."""

    def __init__(self, kind: type[T], name: str, fields: Sequence[str]) -> None:
        self.kind: type[T] = kind
        self.fields = list(fields)
        self.files = [f"{name}.{field}.npy" for field in (*fields, "offsets")]

    def join(self, items: Sequence[T]) -> list[np.ndarray]:
        """Each field of some items end to end, and then their lengths."""
        rows: list[list[np.ndarray]] = [[getattr(item, field) for field in self.fields] for item in items]
        lengths = np.array([[len(values) for values in row] for row in rows], np.int64)
        return [*map(np.concatenate, zip(*rows, strict=True)), lengths]

    def write(self, folder: Path, parts: Iterable[list[np.ndarray]]) -> None:
        """Store what `join` gave."""
        ends = np.zeros((1, len(self.fields)), np.int64)
        append(folder / self.files[-1], ends)
        for *arrays, lengths in parts:
            if len(lengths):
                ends = ends[-1] + lengths.cumsum(axis=0)
                for file, rows in zip(self.files, [*arrays, ends], strict=True):
                    append(folder / file, rows)


class Items(Generic[T]):
    def __init__(self, store: Store[T], folder: Path) -> None:
        self.store: Store[T] = store
        *self._arrays, self._offsets = (Reader(folder / file) for file in store.files)

    def __len__(self) -> int:
        return self._offsets.shape[0] - 1

    def __getitem__(self, index: int) -> T:
        index = range(len(self))[index]
        starts, ends = self._offsets.rows(index, index + 2).tolist()
        spans = zip(self.store.fields, self._arrays, starts, ends, strict=True)
        arrays: dict[str, Any] = {field: values.rows(start, end) for field, values, start, end in spans}
        return self.store.kind(**arrays)

    def lengths(self, field: str) -> np.ndarray:
        column, count = self.store.fields.index(field), len(self)
        blocks = (self._offsets.rows(i, min(i + BLOCK, count) + 1) for i in range(0, count, BLOCK))
        return np.concatenate([np.diff(block[:, column]).astype(np.int32) for block in blocks])


TRAIN = Store(Item, "train", ("nodes", "edges", "linear", "target"))
TREES = Store(TreeItem, "trees", ("attributes", "links", "order", "tokens", "spellings", "lemmas"))
MARKER = TRAIN.files[-1]  # the first file to be put in place, by which a half-written corpus is known
CODEC_FILES = VOCABULARY_FILE, SUBWORDS_FILE, TOKENIZER_FILE, LEXICON_FILE
FILES = {MANIFEST, DEV_FILE, *CODEC_FILES, *TRAIN.files, *TREES.files}


class PreparedCorpus:
    def __init__(self, folder: Path) -> None:
        self.manifest = storage.read_manifest(folder / MANIFEST, VERSION, "a corpus made by `g2t preprocess`")
        with storage.reading(folder / MANIFEST):
            self.fingerprint = storage.typed(str, self.manifest["fingerprint"])
        self.codec = load_codec(folder / MANIFEST, self.manifest)
        self.train = Items(TRAIN, folder)
        if self.codec.lexicon:
            self.trees = Items(TREES, folder)
        with storage.reading(folder / DEV_FILE):
            if (found := (folder / DEV_FILE).read_bytes().count(b"\n")) != self.manifest.get("dev"):
                raise ValueError(f"it has {found} lines, and {MANIFEST} says {self.manifest.get('dev')!r}")
        self.dev = [example for example in read_items([str(folder / DEV_FILE)], "jsonl") if example]
        with storage.reading(folder):
            if _fingerprint(folder) != self.fingerprint:
                raise ValueError("a file has changed since `g2t preprocess` wrote it")

    def sizes(self) -> np.ndarray:
        """The longer of each item's graph and text, in pieces. Both encoders batch by it, and so alike."""
        return np.maximum(self.train.lengths("nodes"), self.train.lengths("target"))


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted(storage.contents(folder) & FILES - {MANIFEST}):
        with (folder / name).open("rb") as file:
            while block := file.read(BLOCK):
                digest.update(block)
    return digest.hexdigest()


def check_target(folder: Path) -> None:
    """Allow a new or empty folder, or one that holds an earlier corpus and nothing else."""
    names = storage.contents(folder)
    if names and not (names <= FILES and MARKER in names):
        raise UserError(
            "this folder holds something other than a prepared corpus; choose another --out", folder
        )


@contextmanager
def writing(folder: Path, codec: Codec, dev: Sequence[Example]) -> Iterator[Path]:
    """Give a new folder that holds the codec. Once the items are stored there, all is put in place."""
    check_target(folder)
    storage.sweep(folder)
    with storage.scratch(folder) as new:
        codec.save(new)
        yield new
        (new / DEV_FILE).write_bytes("".join(jsonl.dumps(example) + "\n" for example in dev).encode())
        count = len(np.load(new / MARKER, mmap_mode="r")) - 1
        fields = {"preprocessing": codec.settings.model_dump(), "train": count, "dev": len(dev)}
        storage.write_manifest(new / MANIFEST, VERSION, fields | {"fingerprint": _fingerprint(new)})
        # The manifest goes first and comes back last, so that a mix of two corpora is never taken for one.
        for name in (MANIFEST, *FILES - {MARKER}):
            (folder / name).unlink(missing_ok=True)
        for name in (MARKER, *storage.contents(new) - {MARKER, MANIFEST}, MANIFEST):
            (new / name).replace(folder / name)
