"""Paths to lines of text: the only place where users' files are opened."""

import io
import logging
import re
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import webencodings

from graph2text.core.errors import DISK_FULL, UserError, option
from graph2text.formats.files import limits
from graph2text.formats.files.archives import NESTED, TAR, find_archive, members, read_member
from graph2text.formats.files.compression import unpacked

Lines = Iterable[tuple[int, str]]  # numbered from 1, without their line ends

logger = logging.getLogger(__name__)

SPLIT = re.compile(r"(?<![a-z])(?:train|dev|test)(?:ing)?(?![a-z])", re.IGNORECASE)
# In a folder: hidden files, notes, and what editors and Windows leave behind.
NO_DATA = re.compile(
    r"\..*|(readme|licen[cs]e|changelog)\b.*|.*\.md|stats\.xml|.*(~|\.bak)|~\$.*|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


def expand(paths: Iterable[str]) -> list[str]:
    """Replace each folder or archive by the data files under it, in order of path."""
    files = []
    for path in paths:
        _require_utf8_name(path)
        if archive := find_archive(path):
            inside = [Path(name) for name in members(archive) or () if Path(name).is_relative_to(path)]
        elif path != "-" and Path(path).is_dir():
            inside = [file for file in Path(path).rglob("*") if file.is_file()]
        else:
            files.append(path)
            continue
        files += _chosen(inside, path)
    for file in files:
        _require_utf8_name(file)
    return files


def _require_utf8_name(path: str) -> None:
    """Refuse a file name that is not UTF-8, as names go into ids, messages and manifests."""
    try:
        path.encode()
    except UnicodeEncodeError:
        shown = path.encode(errors="backslashreplace").decode().replace("\\udc", "\\x")
        raise UserError("this name is not valid UTF-8; rename the file or its folder", shown) from None


def _chosen(files: list[Path], folder: str) -> list[str]:
    inside = [file.relative_to(folder) for file in files]
    inside = [file for file in inside if not any(map(NO_DATA.fullmatch, file.parts))]
    if not inside:
        raise UserError("this folder holds no files", folder)
    splits = {up.name.lower(): up for file in inside for up in file.parents if SPLIT.fullmatch(up.name)}
    if len(splits) > 1:
        example = Path(folder) / splits.get("train", min(splits.values()))
        cause = f"this holds several splits ({', '.join(sorted(splits))}); name one, such as {example}"
        raise UserError(cause, folder)
    if len({split.lower() for file in inside for split in SPLIT.findall(file.name)}) > 1:
        logger.warning("%s: its files seem to be of several splits, and all are read as one", folder)
    return sorted((str(folder / file) for file in inside), key=_natural)


def _natural(path: str) -> list[str | int]:
    """Return a key that sorts numbers by value, so that 2.ttl comes before 10.ttl."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]+)", path))]


def refuse_overwrite(paths: Iterable[str], out: Path, flag: str) -> None:
    """Refuse to write a file or a folder that is, or holds, one of these inputs."""
    for path in expand(paths) if out.exists() else ():
        if path != "-" and Path(path).resolve().is_relative_to(out.resolve()):
            raise UserError(f"{flag} would overwrite this input; choose another place", path)


def without_trailing_blanks(lines: Lines) -> Iterator[tuple[int, str]]:
    blanks = []
    for number, line in lines:
        blanks.append((number, line))
        if line.strip():
            yield from blanks
            blanks = []


class Spooled:
    """A whole file's lines, to be counted or read twice. Many go to a temporary file."""

    def __init__(self, lines: Lines) -> None:
        self._file, self.count = tempfile.SpooledTemporaryFile(2**22), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for _, line in lines:
            self._file.write(line.encode() + b"\n")
            self.count += 1

    def __iter__(self) -> Iterator[tuple[int, str]]:
        self._file.seek(0)
        for number, line in enumerate(self._file, 1):
            yield number, line[:-1].decode()


def whole(lines: Lines, path: str, most: int = limits.CHARACTERS, advice: str = "") -> str:
    """The text of a file that can only be parsed at once."""
    text = io.StringIO()
    last = None
    for number, line in lines:
        text.write(line if last in (None, number) else "\n" + line)
        last = number
        if text.tell() >= most:
            cause = f"this file has more than {most:,} characters, which is the limit; split it{advice}"
            raise UserError(cause, path, 1)
    return text.getvalue() + "\n" * (last is not None)


def read_lines(path: str, encoding: str = "utf-8", remedy: str | None = None) -> Iterator[tuple[int, str]]:
    """Stream a file, compressed or not. `remedy` is the advice for bytes that are not text."""
    return decode_lines(read_chunks(path), path, encoding, remedy)


def decode_lines(
    chunks: Iterable[bytes], path: str, encoding: str, remedy: str | None = None
) -> Iterator[tuple[int, str]]:
    """Only a line feed ends a line, so parallel files stay aligned.

    A JSON array of objects on one very long line comes in pieces, which all have the number 1.
    """
    if webencodings.lookup(encoding) is None:
        advice = "use its name on the web, such as latin1 or shift_jis"
        raise UserError(f"{option('encoding')} `{encoding}` is unknown; {advice}")
    remedy = (
        remedy
        or f"save it as UTF-8, or name its encoding with {option('encoding')} (such as latin1 or utf-16)"
    )
    number, begun, size = 1, [], 0  # the pieces of a line that has not ended yet, and their length
    is_array = False
    try:
        for chunk in webencodings.iter_decode(chunks, encoding, errors="strict")[0]:
            if "\0" in chunk:
                number += chunk.count("\n", 0, chunk.index("\0"))
                raise UserError(
                    f"this has a NUL byte, so it is not {encoding.upper()} text; {remedy}", path, number
                )
            first, *others = chunk.split("\n")
            begun.append(first)
            size += len(first)
            is_array = is_array or (number == 1 and begun[0].startswith(("[{", "[ {")))
            if is_array and number == 1 and size > limits.CHARACTERS and not others:
                yield 1, "".join(begun)
                begun, size = [""], 0
            # A whole JSON document may be one line.
            is_json = number == 1 and (is_array or begun[0].startswith(("[", "{")))
            limits.check_size(size, path, number, "line", limits.DOCUMENT if is_json else limits.CHARACTERS)
            if others:  # they lie within one chunk, so they are short
                yield from enumerate(map(_trim, ["".join(begun), *others[:-1]]), number)
                number, begun, size = number + len(others), others[-1:], len(others[-1])
    except UnicodeDecodeError as error:
        number += error.object.count(b"\n", 0, error.start)
        raise UserError(f"this is not valid {error.encoding.upper()}; {remedy}", path, number) from None
    # A file with no line feed ends its lines with carriage returns, as spreadsheets can save it.
    if rest := "".join(begun):
        yield from enumerate(
            map(_trim, rest.removesuffix("\r").split("\r") if number == 1 else [rest]), number
        )


def read_chunks(path: str) -> Iterator[bytes]:
    """A file's bytes, in at least one piece."""
    try:
        archive = find_archive(path)
        chunks = read_member(archive, path) if archive and archive != Path(path) else _read_file(path)
        start = next(chunks, b"")
        if TAR.match(start):  # a zip file may be a workbook
            raise UserError(NESTED, path)
        yield start
        yield from chunks
    except OSError as error:
        if error.errno in DISK_FULL:  # an archive is unpacked into a temporary file
            raise
        raise UserError(f"cannot be read: {error.strerror}", path) from None


def _read_file(path: str) -> Iterator[bytes]:
    if path == "-" and sys.stdin.closed:
        raise UserError("standard input can be read only once; give the other input as a file")
    # A buffer around standard input's own would wait until that was full.
    raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer) if path == "-" else io.FileIO(path)
    with io.BufferedReader(raw) as file:
        yield from unpacked(file, path)


def _trim(line: str) -> str:
    # `cat` leaves the byte-order marks of later files at the start of a line.
    return line.rstrip("\r").lstrip("\ufeff")
