"""A tar or zip archive stands for a folder. `release.zip/en/train` names a folder inside one."""

import tarfile
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

from graph2text.errors import UserError


def find_archive(path: str) -> Path | None:
    """The archive that a path names, or leads into."""
    file = next((place for place in (Path(path), *Path(path).parents) if place.exists()), None)
    if path == "-" or not file or not file.is_file():
        return None
    try:
        return file if zipfile.is_zipfile(file) or tarfile.is_tarfile(file) else None
    except (EOFError, zlib.error, OSError):  # reading it as text will say what is wrong
        return None


def members(archive: Path) -> dict[str, bytes]:
    """Its files by their paths through it. Nothing is unpacked onto the disk."""
    return _read(archive, archive.stat().st_mtime_ns)


@lru_cache(maxsize=1)  # a gzipped tar can only be read from its start
def _read(archive: Path, changed: int) -> dict[str, bytes]:
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                files = {info.filename: zipped.read(info) for info in zipped.infolist() if not info.is_dir()}
        else:
            with tarfile.open(archive) as tar:
                files = {m.name: file.read() for m in tar if m.isfile() and (file := tar.extractfile(m))}
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, RuntimeError, OSError) as error:
        raise UserError(
            f"this archive cannot be read ({error}); copy it again, or unpack it", archive
        ) from None
    if "[Content_Types].xml" in files or "META-INF/manifest.xml" in files:
        raise UserError("this is a spreadsheet or a document; save it as CSV or as plain text", archive)
    return {str(archive / name.lstrip("/")): content for name, content in files.items()}
