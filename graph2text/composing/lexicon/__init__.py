"""Our wordings of common properties. They are in the TOML files of this folder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import tomli

from graph2text.composing.wording import Wording, read_entry


@cache
def entries(property: str) -> Sequence[Wording]:
    """A property's entries, in the order in which they are tried. Its name is as `read_property` gives it."""
    return [read_entry(entry, "lexicon") for entry in _tables().get(property.lower(), [])]


def kinds_of(noun: str) -> frozenset[str]:
    """The kinds of a thing that is a `noun`: a "silent film" is a film and a work."""
    return frozenset()


@cache
def _tables() -> dict[str, list[Any]]:
    tables = defaultdict(list)
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for name, own in tomli.loads(file.read_text("utf-8")).items():
                for entry in own:
                    for property in (name, *entry.get("also", [])):
                        tables[property.lower()].append(entry)
    return tables
