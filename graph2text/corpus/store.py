"""Training items on disk. Each field of all items lies end to end in one file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from graph2text.corpus.arrays import Reader, append

BLOCK = 2**16  # rows that are read at once
T = TypeVar("T")


class Store(Generic[T]):
    """Items' arrays on disk, each field in one file."""

    def __init__(self, item_type: type[T], name: str, fields: Sequence[str]) -> None:
        self.item_type: type[T] = item_type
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
        return self.store.item_type(**arrays)

    def lengths(self, field: str) -> np.ndarray:
        column, count = self.store.fields.index(field), len(self)
        blocks = (self._offsets.rows(i, min(i + BLOCK, count) + 1) for i in range(0, count, BLOCK))
        return np.concatenate([np.diff(block[:, column]).astype(np.int32) for block in blocks])
