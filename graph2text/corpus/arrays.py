"""NumPy's files, written and read a few rows at a time, so that memory does not grow with them.

A memory map would count each page that was ever touched as the process's own (benchmarks/storage.py).
"""

import threading
import weakref
from pathlib import Path

import numpy as np

from graph2text.core import storage


def append(path: Path, rows: np.ndarray) -> None:
    """Add rows to a file, which may be new. NumPy leaves room in a header for the count to grow."""
    rows = np.ascontiguousarray(rows)
    count = len(rows) + (len(np.load(path, mmap_mode="r")) if path.exists() else 0)
    header = np.lib.format.header_data_from_array_1_0(rows) | {"shape": (count, *rows.shape[1:])}
    path.touch()
    with path.open("r+b") as file:
        np.lib.format.write_array_header_1_0(file, header)
        file.seek(0, 2)
        file.write(rows.tobytes())


class Reader:
    """It holds the file open, and so goes on with the old rows if the file is replaced."""

    def __init__(self, path: Path) -> None:
        with storage.reading(path):  # this checks the header and the length, and never unpickles
            whole = np.lib.format.open_memmap(path, "r")
        self.dtype, self.shape, self.by_column = whole.dtype, whole.shape, np.isfortran(whole)
        self._start, self._strides = whole.offset, whole.strides
        self._file, self._lock = path.open("rb"), threading.Lock()
        weakref.finalize(self, self._file.close)

    def rows(self, start: int, end: int) -> np.ndarray:
        rows = np.empty((end - start, *self.shape[1:]), self.dtype, "F" if self.by_column else "C")
        with self._lock:
            for column, part in enumerate(rows.T if self.by_column else [rows]):
                self._file.seek(self._start + start * self._strides[0] + column * self._strides[-1])
                self._file.readinto(part.data)
        return rows
