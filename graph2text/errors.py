"""The one error that a user's mistake raises."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class UserError(Exception):
    """A fault in a file, flag or setting. It prints as `FILE:LINE: cause and fix`."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)
        self.line = line


def missing_extra(purpose: str, extra: str, path: str | None = None) -> UserError:
    return UserError(f"{purpose} needs an extra: pip install 'graph2text[{extra}]'", path)


def suggest(word: str, valid: Iterable[str]) -> str:
    """The end of a message about a misspelt word: the nearest valid one, or else all of them."""
    choices = list(valid)
    nearest = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(choices)}"
