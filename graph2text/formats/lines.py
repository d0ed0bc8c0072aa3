"""Paths to lines of text: the only place where users' files are opened."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

import webencodings

from graph2text.errors import UserError

Lines = Iterable[tuple[int, str]]  # numbered from 1, without their line ends

GZIP_MAGIC = b"\x1f\x8b"
NAME_ENCODING = "save it as UTF-8, or name its encoding with --encoding (such as latin1 or utf-16)"


def expand(paths: Iterable[str]) -> list[str]:
    """Replace each folder by the visible files in it, in order of name."""
    files = []
    for path in paths:
        if path == "-" or not Path(path).is_dir():
            files.append(path)
            continue
        inside = sorted(str(p) for p in Path(path).iterdir() if p.is_file() and not p.name.startswith("."))
        if not inside:
            raise UserError("this folder holds no files (folders inside it are not searched)", path)
        files += inside
    return files


def read_lines(path: str, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Stream a file, gzipped or not. Only a line feed ends a line, so parallel files stay aligned."""
    if webencodings.lookup(encoding) is None:
        raise UserError(
            f"--encoding `{encoding}` is unknown; use its name on the web, such as latin1 or shift_jis"
        )
    number, rest = 1, ""
    try:
        chunks, _ = webencodings.iter_decode(_chunks(path), encoding, errors="strict")
        for chunk in chunks:
            if "\0" in chunk:
                raise UserError(f"this is not {encoding.upper()} text; {NAME_ENCODING}", path, number)
            *lines, rest = (rest + chunk).split("\n")
            for line in lines:
                yield number, _trim(line)
                number += 1
    except UnicodeDecodeError as error:
        raise UserError(
            f"this is not valid {error.encoding.upper()}; {NAME_ENCODING}", path, number
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UserError("this gzip file is damaged or cut off; copy it again", path, number) from None
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", path) from None
    if number == 1 and "\r" in _trim(rest):
        raise UserError("its lines end in carriage returns alone; save it with LF or CRLF line ends", path, 1)
    if rest:
        yield number, _trim(rest)


def _chunks(path: str) -> Iterator[bytes]:
    """A line's bytes at a time, so that a decoding error has a line number."""
    if path == "-" and sys.stdin.closed:
        raise UserError("standard input can be read only once; give the other input as a file")
    raw = cast(io.RawIOBase, sys.stdin.buffer) if path == "-" else io.FileIO(path)
    with io.BufferedReader(raw) as file:
        yield from gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file


def _trim(line: str) -> str:
    # `cat` leaves the byte-order marks of later files at the start of a line.
    return line.rstrip("\r").lstrip("\ufeff")
