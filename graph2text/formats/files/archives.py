"""A tar or zip archive stands for a folder. `release.zip/en/train` names a folder inside one."""

import io
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from graph2text.core.errors import UserError
from graph2text.formats.files import compression, limits

ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
TAR = re.compile(rb".{257}ustar( {2})?\0", re.DOTALL)
ODS = b"application/vnd.oasis.opendocument.spreadsheet"
NESTED = "an archive cannot be read from a pipe, a folder or another archive; unpack it"

MemberOpeners = dict[str, Callable[[], Any]]  # for each member's name, a function that opens it


def is_archive(start: bytes) -> bool:
    return bool(ZIP.match(start) or TAR.match(start))


def find_archive(path: str) -> Path | None:
    """The archive that a path names, or leads into."""
    file = next((place for place in (Path(path), *Path(path).parents) if place.exists()), None)
    return file if path != "-" and file and file.is_file() and members(file) is not None else None


def members(file: Path) -> MemberOpeners | None:
    """Its files by their paths through it, if it is an archive."""
    status = file.stat()
    return _members(file, status.st_ino, status.st_size, status.st_mtime_ns)


def read_member(archive: Path, path: str) -> Iterator[bytes]:
    if not (open_member := (members(archive) or {}).get(path)):
        raise UserError("the archive has no such file", path)
    with _reading(archive), io.BufferedReader(open_member()) as file:
        yield from compression.unpacked(file, path)


@lru_cache(maxsize=4)  # a cached archive stays open
def _members(archive: Path, *version: int) -> MemberOpeners | None:
    with archive.open("rb") as file:
        start = next(compression.unpacked(file, archive), b"")
    if not is_archive(start):
        return None
    with _reading(archive):
        found = _of_zip(archive) if ZIP.match(start) else _of_tar(archive)
    if found is None:
        return None
    if "[Content_Types].xml" in found or "META-INF/manifest.xml" in found:
        raise UserError(
            "this is a document, and no .xlsx or .ods workbook; save it as CSV or as plain text", archive
        )
    return {str(archive / name.lstrip("/")): open_member for name, open_member in found.items()}


def _of_zip(archive: Path) -> MemberOpeners | None:
    """A workbook is a zip file too, and is one file to us."""
    zipped = open_zip(archive, archive.stat().st_size, archive)
    files = {info.filename: partial(zipped.open, info) for info in zipped.infolist() if not info.is_dir()}
    return None if is_workbook(zipped) else dict(files)


def open_zip(file: Path | IO[bytes], size: int, path: Path | str) -> zipfile.ZipFile:
    zipped = zipfile.ZipFile(file)
    if sum(info.file_size for info in zipped.infolist()) > max(limits.PACKING * size, limits.CHARACTERS):
        raise UserError(limits.BOMB, path)
    for info in zipped.infolist():  # `zipfile` unpacks the other methods with no bound on their size
        if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UserError("this archive is encrypted or compressed in a rare way; unpack it first", path)
    return zipped


def is_workbook(zipped: zipfile.ZipFile) -> bool:
    names = zipped.namelist()
    return "xl/workbook.xml" in names or ("mimetype" in names and zipped.read("mimetype").startswith(ODS))


def _of_tar(archive: Path) -> MemberOpeners:
    """Return a tar file's members. A compressed one is first unpacked into a temporary file."""
    file = archive.open("rb")
    plain: IO[bytes] = file
    if compression.opener(file):
        with file:
            plain = tempfile.TemporaryFile()  # noqa: SIM115
            plain.writelines(compression.unpacked(file, archive))
        plain.seek(0)
    tar = tarfile.TarFile(fileobj=plain)
    files = {member.name: partial(tar.extractfile, member) for member in tar if not member.isdir()}
    plain.seek(tar.offset)
    if plain.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # `tarfile` takes a bad header for the end
        raise tarfile.ReadError("it has no proper end")
    return dict(files)


@contextmanager
def _reading(archive: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # the libraries' errors share no base class
        cause = f"this archive is damaged or cut off ({error}); copy it again, or unpack it"
        raise UserError(cause, archive) from None
