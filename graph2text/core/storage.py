"""Writing files so that they are whole or absent, and reading folders that anyone may have made."""

import hashlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from pydantic import TypeAdapter, ValidationError

from graph2text.core.errors import DISK_FULL, UserError, option
from graph2text.core.memory import is_out_of_memory

SCRATCH_PREFIX = ".g2t-"
LOCK = f"{SCRATCH_PREFIX}lock"
T = TypeVar("T")


class Damaged(UserError):
    """One of our own stored files cannot be read."""


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A temporary folder inside `folder`, from which finished files can be renamed into place."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as name:
            yield Path(name)
    except OSError as error:
        if error.errno in DISK_FULL:
            raise _unwritable(folder, error) from None
        raise


@contextmanager
def replacing(path: Path, backup: Path | None = None) -> Iterator[Path]:
    """A place to write a file that takes the path only once it is whole, with any older one's permissions.

    The older one is then renamed to `backup`.
    """
    path = path.resolve()
    with scratch(path.parent) as temporary:
        new = temporary / path.name
        try:
            new.touch()
            mode = (path if path.exists() else new).stat().st_mode  # read before a library can change it
            yield new
            with new.open("r+b") as file:
                os.fsync(file.fileno())
            new.chmod(stat.S_IMODE(mode))
        except OSError as error:
            raise _unwritable(path, error) from None
        if backup and path.exists():
            path.replace(backup)
        new.replace(path)


def _unwritable(path: Path, error: OSError) -> UserError:
    """A file in a scratch folder is named as it would have been once in place."""
    place = Path(*(part for part in path.parts if not part.startswith(SCRATCH_PREFIX)))
    return UserError(f"cannot be written: {error.strerror}; any older one is unchanged", place)


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """An open file, as `replacing` places it."""
    with replacing(path) as new, new.open("wb") as file:
        yield file


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


@contextmanager
def locked(folder: Path, busy: str) -> Iterator[None]:
    """Lock a folder for writing, and remove leftovers. `busy` is the error if it is locked already."""
    from filelock import FileLock, Timeout  # it imports asyncio, which a quick command should not wait for

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise UserError(f"{busy}; wait for it or choose another {option('out')}", folder) from None
    with lock:
        sweep(folder)
        yield


def sweep(folder: Path) -> None:
    """Remove what killed writes have left. Nothing else may be writing in the folder."""
    for leftover in folder.glob(f"{SCRATCH_PREFIX}*"):
        shutil.rmtree(leftover, ignore_errors=True)  # removes folders only, so the lock and links stay


def contents(folder: Path) -> set[str]:
    """The names in a folder that we mean to write to, without the leftovers of a killed write."""
    if not folder.exists():
        return set()
    if not folder.is_dir():
        raise UserError("this is a file; name a folder", folder)
    return {path.name for path in folder.iterdir() if not path.name.startswith(SCRATCH_PREFIX)}


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Return the SHA-256 of each of these files that the folder has."""
    found = {}
    for name in sorted(names):
        if (folder / name).is_file():
            digest = hashlib.sha256()
            with (folder / name).open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
            found[name] = digest.hexdigest()
    return found


def write_manifest(path: Path, version: int, fields: dict[str, Any]) -> None:
    text = json.dumps({"format_version": version, **fields}, ensure_ascii=False, indent=1)
    write_bytes(path, text.encode() + b"\n")


def read_manifest(path: Path, version: int, kind: str) -> dict[str, Any]:
    """Read the JSON file that makes its folder a `kind`, of format `version` or an earlier one."""
    if not path.is_file():
        cause = f"it has no {path.name}" if path.parent.is_dir() else "there is no such folder"
        raise UserError(f"this is not {kind}: {cause}", path.parent)
    _check_contained(path.parent)
    with reading(path):
        manifest = typed(dict[str, Any], json.loads(path.read_bytes()))
        check_version(manifest["format_version"], version, path)
    return manifest


def _check_contained(folder: Path) -> None:
    """Refuse links that lead out of the folder, and pipes or devices, which could block for ever."""
    inside = Path(os.path.realpath(folder))
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            if not Path(os.path.realpath(path)).is_relative_to(inside):  # `resolve` fails on a loop
                cause = "this is a link that leads out of its folder; remove it or, if you trust it,"
                raise UserError(f"{cause} put a copy in its place (as `cp -RL` does)", path)
            if path.is_fifo() or path.is_char_device() or path.is_block_device():
                raise UserError("this is no ordinary file; remove it", path)


def typed(kind: type[T], value: Any) -> T:
    """Stored JSON as a `kind`, with every value's type checked. Call it while `reading`."""
    return TypeAdapter(kind).validate_python(value)


def check_version(found: int, known: int, path: Path) -> None:
    if type(found) is not int or found < 1:
        raise ValueError(f"`format_version` cannot be {found!r}")
    if found > known:
        raise UserError(
            f"this has format version {found}, and we read up to {known}; upgrade graph2text", path
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library raises on one of our own stored files into one message."""
    try:
        yield
    except FileNotFoundError:
        raise UserError("this file is missing; copy or make its folder again", path) from None
    except (UserError, OSError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a library written in Rust is no Exception
        if is_out_of_memory(error):
            raise
        raise Damaged(f"this is damaged or cut off ({_cause(error)}); copy or make it again", path) from error


def _cause(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            return f"`{key}` is unknown, unless to a newer graph2text"
        return f"`{key}`: {fault['msg']}" if key else fault["msg"]
    return f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip().split("\n")[0]
