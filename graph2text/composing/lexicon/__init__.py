"""Our wordings of common properties. They are in the TOML files of this folder.

>>> entries("date of birth")[0].say[0]
'{subject} was born {on object}.'

A property is found whatever its case, spaces and commas, and under the usual abbreviations:

>>> entries("avg rating")[0].say[0], entries("zipcode")[0].say[0]
('{subject} has an average rating of {object}.', 'The zip code of {subject} is {bare object}.')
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
from graph2text.english.headers import ABBREVIATIONS
from graph2text.values.keys import key_words

__all__ = ["entries", "kinds_of", "properties"]

Entry = dict[str, Any]  # as its file has it

FILES = sorted(Path(__file__).parent.glob("*.toml"))
# Each of these has a second sense, but none in a property that has an entry.
SHORT_FORMS = ABBREVIATIONS | dict(
    pair.split("=")
    for pair in """cnt=count desc=description emp=employee ht=height max=maximum org=organization
    orig=original wt=weight""".split()
)
NUMBER_OF = re.compile(r"^(?:(?:num|no|nr|nb|#) of|num|n|nb|#) ")


@cache
def entries(property: str) -> Sequence[Wording]:
    """A property's entries, in the order in which they are tried: those for a kind of subject come first."""
    wordings = [
        _wording(entry, names, property) for entry, names in _entries_by_key().get(_key(property), [])
    ]
    return sorted(wordings, key=lambda wording: not wording.subject)


def properties() -> list[str]:
    """All that have an entry."""
    return sorted({name for _, names in _tables() for name in names})


def _wording(entry: Entry, names: list[str], property: str) -> Wording:
    """A property that is spelt otherwise than in the entry gets the entry's spelling."""
    wording = read_entry(entry, "lexicon")
    if property.lower() not in names:
        words = key_words(next(name for name in names if _key(name) == _key(property)))
        wording = replace(wording, say=tuple(say.replace("{property}", words) for say in wording.say))
    return replace(wording, implies=with_broader(wording.implies), object=with_broader(wording.object))


def _key(property: str) -> str:
    words = NUMBER_OF.sub("number of ", re.sub(r"\(s\)|[.:?]", "", property.lower()))
    words = re.sub(r"^min ", "minimum ", re.sub(r" (no|num)$", " number", words))
    return "".join(SHORT_FORMS.get(word, word) for word in re.split("[ ,-]", words))


@cache
def _entries_by_key() -> dict[str, list[tuple[Entry, list[str]]]]:
    found = defaultdict(list)
    for entry, names in _tables():
        for key in dict.fromkeys(map(_key, names)):
            found[key].append((entry, names))
    return found


def _tables() -> list[tuple[Entry, list[str]]]:
    """Each entry, and the properties that take it."""
    return [
        (entry, [name, *entry.get("also", [])])
        for file in FILES
        for name, own in tomli.loads(file.read_text("utf-8")).items()
        for entry in own
    ]
