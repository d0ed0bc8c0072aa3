"""The parsers and BERT models that the user has named, and not just a stored folder."""

import os
import shlex
from pathlib import Path

from graph2text.core.errors import UserError

VARIABLE = "G2T_TRUST"  # names and folders, separated as in PATH

_named: set[Path] = set()


def grant(name: str) -> None:
    _named.add(Path(name).absolute())


def granted(name: str) -> bool:
    listed = filter(None, os.environ.get(VARIABLE, "").split(os.pathsep))
    return Path(name).absolute() in {*_named, *(Path(entry).absolute() for entry in listed)}


def refusal(kind: str, name: str, install: str, path: Path | None = None) -> UserError:
    cause = f"the {kind} {name!r} is not an installed one, and so is not loaded unasked"
    return UserError(f"{cause}; if you trust it, {install} or set {VARIABLE}={shlex.quote(name)}", path)
