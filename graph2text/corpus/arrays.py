"""NumPy's files, written and read a few rows at a time, so that memory does not grow with them.

A memory map would count each page that was ever touched as the process's own.
"""

import shutil
import tempfile
import threading
import weakref
from pathlib import Path

import numpy as np


class Writer:
    """Writes what `np.save` would of all the rows joined. Like NumPy, it keeps a table's layout."""

    def __init__(self, path: Path, like: np.ndarray) -> None:
        self.path, self.rows, self.shape = path, 0, like.shape[1:]
        self.header = np.lib.format.header_data_from_array_1_0(like)
        count = like.shape[1] if self.header["fortran_order"] else 1
        self.parts = [tempfile.TemporaryFile(dir=path.parent) for _ in range(count)]  # noqa: SIM115
        for part in self.parts:
            weakref.finalize(self, part.close)

    def add(self, rows: np.ndarray) -> None:
        self.rows += len(rows)
        for part, values in zip(self.parts, rows.T if self.header["fortran_order"] else [rows], strict=True):
            part.write(values.tobytes())

    def finish(self) -> None:
        with self.path.open("wb") as file:
            np.lib.format.write_array_header_1_0(file, self.header | {"shape": (self.rows, *self.shape)})
            for part in self.parts:
                part.seek(0)
                shutil.copyfileobj(part, file)
                part.close()


class Reader:
    """It holds the file open, and so goes on with the old rows if the file is replaced."""

    def __init__(self, path: Path) -> None:
        whole = np.load(path, mmap_mode="r")  # checks the header and the length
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
