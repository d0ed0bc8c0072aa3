"""The one error that a user's mistake raises."""

import difflib
import errno
import shlex
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# The extras of pyproject.toml. Messages name their packages, since pip cannot find graph2text on an index.
EXTRAS = {
    "meteor": ["pycocoevalcap>=1.2"],
    "parquet": ["pyarrow>=14.0.1"],
    "parse": ["spacy>=3.7"],
    "pretrained": ["huggingface_hub>=0.26", "protobuf>=4.21", "tokenizers>=0.20,<1", "transformers>=4.45"],
    "rdf": ["rdflib>=7"],
    "serve": ["fastapi>=0.115", "uvicorn>=0.30"],
    "tensorboard": ["tensorboard>=2.14"],
}


def as_keyword(name: str, value: object = None) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


_spell_option: Callable[[str, object], str] = as_keyword


def option(name: str, value: object = None) -> str:
    """An option as the user would write it. A message calls this, and never spells a flag itself.

    >>> option("format", "treebank")
    "`format='treebank'`"
    """
    return _spell_option(name, value)


@contextmanager
def spelling_options(spell: Callable[[str, object], str]) -> Iterator[None]:
    """Change how `option` spells an option, as the command line does to get flags."""
    global _spell_option
    before, _spell_option = _spell_option, spell
    try:
        yield
    finally:
        _spell_option = before


class UserError(Exception):
    """A fault in a file, flag or setting. It prints as `FILE:LINE: cause and fix`."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.line = cause, line


def missing_extra(purpose: str, extra: str, path: str | None = None) -> UserError:
    """Return an error with a command that installs the extra into this interpreter."""
    command = shlex.join([sys.executable, "-m", "pip", "install", *EXTRAS[extra]])
    return UserError(f"{purpose} needs the extra graph2text[{extra}]; install it with: {command}", path)


def suggest(word: str, valid: Iterable[str]) -> str:
    """The end of a message about a misspelt word: the nearest valid one, or else all of them."""
    choices = list(valid)
    nearest = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(choices)}"


def require_known_options(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise UserError(f"there is no option {option(name)}; {suggest(name, known)}")
