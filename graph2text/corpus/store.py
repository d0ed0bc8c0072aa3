"""Training items on disk. Each field of all items lies end to end in one file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from graph2text.core import storage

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


class StoredItems(Generic[T]):
    def __init__(self, store: Store[T], folder: Path) -> None:
        self.store: Store[T] = store
        *self._arrays, self._offsets = (_mapped(folder / file) for file in store.files)

    def __len__(self) -> int:
        return self._offsets.shape[0] - 1

    def __getitem__(self, index: int) -> T:
        index = range(len(self))[index]
        starts, ends = self._offsets[index : index + 2].tolist()
        spans = zip(self.store.fields, self._arrays, starts, ends, strict=True)
        arrays: dict[str, Any] = {field: values[start:end].copy() for field, values, start, end in spans}
        return self.store.item_type(**arrays)

    def lengths(self, field: str) -> np.ndarray:
        return np.diff(self._offsets[:, self.store.fields.index(field)]).astype(np.int32)


def append(path: Path, rows: np.ndarray) -> None:
    """Add rows to a .npy file, which may be new. NumPy leaves room in a header for the count to grow."""
    rows = np.ascontiguousarray(rows)
    count = len(rows) + (len(np.load(path, mmap_mode="r")) if path.exists() else 0)
    header = np.lib.format.header_data_from_array_1_0(rows) | {"shape": (count, *rows.shape[1:])}
    path.touch()
    with path.open("r+b") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.seek(0, 2)
        file.write(rows.tobytes())


def _mapped(path: Path) -> np.ndarray:
    with storage.reading(path):  # NumPy checks the header and the length, and never unpickles
        return np.asarray(np.lib.format.open_memmap(path, "r"))
