"""Our wordings of common properties. They are in the TOML files of this folder.

>>> [entry.say[0] for entry in entries("date of birth")]
['{subject} was born {on object}.']

A property is found whatever its case, spaces and commas, so `birthplace` has the entries of `birth place`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from graph2text.composing.lexicon.kinds import kinds_of, with_broader
from graph2text.composing.wording import Wording, read_entry

__all__ = ["FILES", "entries", "kinds_of", "properties"]

FILES = sorted(Path(__file__).parent.glob("*.toml"))


@cache
def entries(property: str) -> Sequence[Wording]:
    """A property's entries, in the order in which they are tried: those for a kind of subject come first."""
    wordings = [read_entry(entry, "lexicon") for entry in _entries_by_key().get(_key(property), [])]
    return [
        replace(wording, implies=with_broader(wording.implies), object=with_broader(wording.object))
        for wording in sorted(wordings, key=lambda wording: not wording.subject)
    ]


def properties() -> list[str]:
    """All that have an entry."""
    return sorted({name for _, names in _tables() for name in names})


def _key(property: str) -> str:
    return re.sub(r"[ ,-]", "", property.lower())


@cache
def _entries_by_key() -> dict[str, list[dict[str, Any]]]:
    found = defaultdict(list)
    for entry, names in _tables():
        for key in dict.fromkeys(map(_key, names)):
            found[key].append(entry)
    return found


def _tables() -> list[tuple[dict[str, Any], list[str]]]:
    """Each entry as its file has it, and the properties that take it."""
    return [
        (entry, [name, *entry.get("also", [])])
        for file in FILES
        for name, own in tomli.loads(file.read_text("utf-8")).items()
        for entry in own
    ]
