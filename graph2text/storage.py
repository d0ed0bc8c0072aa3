"""Writing files so that they are whole or absent, and reading versioned manifests."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from graph2text.errors import UserError

SCRATCH_PREFIX = ".g2t-"


class Damaged(UserError):
    """One of our own stored files cannot be read."""


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A temporary folder inside `folder`, from which finished files can be renamed into place."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as name:
        yield Path(name)


@contextmanager
def writing(path: Path, backup: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the path only once it is whole. Then any older one is renamed to `backup`."""
    path = path.resolve()
    with scratch(path.parent) as temporary:
        try:
            with (temporary / path.name).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise UserError(
                f"cannot be written: {error.strerror}; any older one is unchanged", path
            ) from None
        if backup and path.exists():
            path.replace(backup)
        (temporary / path.name).replace(path)


def write_bytes(path: Path, content: bytes, backup: Path | None = None) -> None:
    with writing(path, backup) as file:
        file.write(content)


def sweep(folder: Path) -> None:
    """Remove what killed writes have left. Nothing else may be writing in the folder."""
    for leftover in folder.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(leftover, ignore_errors=True)  # it leaves files, such as the lock, and links


def contents(folder: Path) -> set[str]:
    """The names in a folder that we mean to write to, without the leftovers of a killed write."""
    if not folder.exists():
        return set()
    if not folder.is_dir():
        raise UserError("this is a file; name a folder", folder)
    return {path.name for path in folder.iterdir() if not path.name.startswith(SCRATCH_PREFIX)}


def write_manifest(path: Path, version: int, fields: dict[str, Any]) -> None:
    text = json.dumps({"format_version": version, **fields}, ensure_ascii=False, indent=1)
    write_bytes(path, text.encode() + b"\n")


def read_manifest(path: Path, version: int, kind: str) -> dict[str, Any]:
    """Read the JSON file that makes its folder a `kind`, of format `version` or an earlier one."""
    if not path.is_file():
        cause = f"it has no {path.name}" if path.parent.is_dir() else "there is no such folder"
        raise UserError(f"this is not {kind}: {cause}", path.parent)
    with reading(path):
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        check_version(manifest["format_version"], version, path)
    return manifest


def check_version(found: int, known: int, path: Path) -> None:
    if found > known:
        raise UserError(
            f"this has format version {found}, and we read up to {known}; upgrade graph2text", path
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library raises on one of our own stored files into one message."""
    try:
        yield
    except (UserError, OSError):
        raise
    except Exception as error:
        cause = str(error).strip().split("\n")[0]
        raise Damaged(f"this is damaged or cut off ({cause}); copy or make it again", path) from error
