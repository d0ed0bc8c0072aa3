"""A file's bytes, unpacked if they are compressed."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from graph2text.core.errors import UserError
from graph2text.formats.files import limits

OPENERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
STEP = 2**16  # bytes given out at a time


class Counted:
    """A file that counts the bytes read, even from a pipe. Short reads keep the count exact."""

    def __init__(self, file: io.BufferedReader) -> None:
        self.file, self.count = file, 0

    def read(self, size: int) -> bytes:
        data = self.file.read(min(size, 4096))
        self.count += len(data)
        return data


def opener(file: io.BufferedReader) -> Callable[[Any], Any] | None:
    return next((opener for sign, opener in OPENERS.items() if re.match(sign, file.peek(10))), None)


def unpacked(file: io.BufferedReader, path: Path | str) -> Iterator[bytes]:
    """A stretch as long as the largest item is unpacked ahead, so a bomb is refused before it is parsed."""
    if not (unpack := opener(file)):
        yield from iter(lambda: file.read1(STEP), b"")
        return
    packed = Counted(file)
    try:
        with unpack(packed) as plain:
            while stretch := plain.read(limits.CHARACTERS):
                if len(stretch) == limits.CHARACTERS > limits.PACKING * packed.count:
                    raise UserError(limits.BOMB, path)
                packed.count = 0
                yield from (stretch[start : start + STEP] for start in range(0, len(stretch), STEP))
    except (EOFError, zlib.error, lzma.LZMAError, OSError):
        raise UserError("this compressed file is damaged or cut off; copy it again", path) from None
