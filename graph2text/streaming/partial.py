"""The finished lines of an output that is not yet whole.

They lie in a folder beside it, a file for each portion. A file's name is a checksum of the portion's graphs,
the model and the options, so a later run finds just those files that it would write again.
"""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph2text.core import storage
from graph2text.core.errors import UserError

logger = logging.getLogger(__name__)

SUFFIX = ".g2t-partial"


class PartialOutput:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The portions that earlier runs finished.
        self.finished = {path.stem for path in folder.glob("*.txt")}
        self.keys: list[str] = []  # of the output's portions, in order
        self._reused, self._has_told = 0, False

    def place(self, key: str, items: int) -> bool:
        """Note the output's next portion, and say whether it is finished already."""
        self.keys.append(key)
        if key in self.finished:
            self._reused += items
        else:
            self.tell()
        return key in self.finished

    def add(self, key: str, lines: list[str]) -> None:
        text = "".join(line + "\n" for line in lines)
        storage.write_bytes(self.folder / f"{key}.txt", text.encode(errors="backslashreplace"))

    def lines(self) -> Iterator[str]:
        for key in self.keys:
            yield from (self.folder / f"{key}.txt").read_bytes().decode().split("\n")[:-1]

    def join(self, out: Path) -> None:
        with storage.writing(out) as file:
            for key in self.keys:
                file.write((self.folder / f"{key}.txt").read_bytes())

    def tell(self) -> None:
        """Say once whether earlier work is used."""
        if self.finished and not self._has_told:
            if self._reused:
                logger.info("Resuming after %s finished items in %s.", f"{self._reused:,}", self.folder)
            else:
                logger.info("Starting again, as %s is of another model, input or options.", self.folder)
        self._has_told = True


@contextmanager
def partial_output(out: Path) -> Iterator[PartialOutput]:
    """The block is to write `out`. If it ends well, the folder goes. Otherwise any finished lines stay."""
    from filelock import FileLock, Timeout  # it imports asyncio, which standard output need not wait for

    folder = out.with_name(out.name + SUFFIX)
    if folder.is_symlink() or folder.is_file():
        raise UserError("this is in the way of the unfinished output; remove it", folder)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise UserError("another process is decoding to this file", out) from None
    partial, is_needed = PartialOutput(folder), False
    try:
        with lock:
            yield partial
    except BaseException:
        if is_needed := any(folder.glob("*.txt")):
            logger.info("The finished lines are in %s, and decoding to %s again will use them.", folder, out)
        raise
    finally:
        if not is_needed:
            shutil.rmtree(folder)
