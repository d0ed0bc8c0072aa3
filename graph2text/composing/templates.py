"""A user's file of templates: entries in the notation of `wording.py`, and a `[text]` table.

[text]
subject = "car"                 what each subject is
pronoun = "it"                  or "he", "she", "they", or "none" to repeat the name
article = "the"                 or "none"
order = ["origin", "weight"]    these properties come first, in this order
"""

import difflib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike, fspath
from typing import Any

from graph2text.composing.wording import SLOT, Wording, read_entry, read_slot
from graph2text.core.errors import UserError, suggest
from graph2text.formats.files.config import read_config
from graph2text.settings import Layer
from graph2text.values.keys import key_words
from graph2text.values.value import Property

CHOICES = {"pronoun": ("it", "he", "she", "they", "none"), "article": ("the", "none")}
TEXT_KEYS = ("subject", "pronoun", "article", "order")
STAMP = "ours"  # the key of an entry's checksum
OWN_SLOTS = ("subject", "object", "property")


@dataclass(frozen=True)
class Templates:
    """Properties are named as `name_of` gives them."""

    content: str = ""  # the file's, by which two are compared
    entries: Mapping[str, tuple[Wording, ...]] = field(default_factory=dict, compare=False)
    subject: str = ""
    pronoun: str = ""
    article: str = ""
    order: tuple[str, ...] = ()
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)  # of the properties named
    path: str | None = field(default=None, compare=False)

    def of(self, property: Property) -> tuple[Wording, ...]:
        return tuple(wording for name in names_of(property) for wording in self.entries.get(name, ()))

    def unmatched(self, properties: Iterable[Property]) -> Iterator[str]:
        """A message for each property that the file names and the input lacks."""
        keys = {name: property.key for property in properties for name in names_of(property)}
        for name, spelling in self.spellings.items():
            if name not in keys:
                nearest = difflib.get_close_matches(name, keys, n=1, cutoff=0.4)
                hint = f"; the nearest is `{keys[nearest[0]]}`" if nearest else ""
                yield str(UserError(f"`{spelling}` matches no property of the input{hint}", self.path))


def name_of(key: str) -> str:
    """The same for `worksFor`, `works_for` and `Works for`."""
    return key_words(key).lower()


@lru_cache(maxsize=2**12)
def names_of(property: Property) -> tuple[str, ...]:
    """With its unit, and without."""
    keys = property.column or property.key, property.key
    return tuple(dict.fromkeys([*map(name_of, keys), property.words.lower()]))


@lru_cache(maxsize=2**12)
def other_properties(sentence: str) -> tuple[str, ...]:
    """The properties that a sentence's slots name, as it spells them."""
    names = (read_slot(content)[1] for content in SLOT.findall(sentence) if "|" not in content)
    return tuple(name for name in names if name not in OWN_SLOTS)


def as_templates(given: str | PathLike[str] | Templates | None) -> Templates:
    """Return the templates themselves, or those of a file."""
    return given if isinstance(given, Templates) else Templates() if given is None else read_templates(given)


def read_templates(file: str | PathLike[str]) -> Templates:
    return templates_of(read_config(fspath(file)))


def templates_of(table: Layer) -> Templates:
    path = table.path
    entries: dict[str, tuple[Wording, ...]] = {}
    spellings: dict[str, str] = {}
    text: dict[str, Any] = {}
    for key, value in table.items():
        is_settings = isinstance(value, dict) and not value.keys() & {"say", "when", "true", "false"}
        try:
            if is_settings and key == "text":
                text = _checked_settings(value)
            elif not (is_settings and key == "columns"):  # the reader of tables takes that one
                wordings = _wordings(key, value)
                if name_of(key) in map(name_of, spellings.keys() & table.keys() - {key}):
                    raise ValueError("is a second one for this property, under another spelling")
                for wording in wordings:
                    for name in map(name_of, (key, *wording.also)):
                        entries[name] = (*entries.get(name, ()), wording)
                spellings[key] = key
        except ValueError as error:
            what = "`[text]`" if is_settings and key == "text" else f"the template for `{key}`"
            raise UserError(f"{what} {error}", path, table.lines.get(key)) from None
    order = text.pop("order", [])
    sentences = [sentence for own in entries.values() for wording in own for sentence in wording.sentences]
    named = [*spellings, *order, *(name for sentence in sentences for name in other_properties(sentence))]
    spellings = {name_of(key): key for key in reversed(named)}
    return Templates(
        repr(dict(table)), entries, order=tuple(map(name_of, order)), spellings=spellings, path=path, **text
    )


def _wordings(key: str, value: Any) -> list[Wording]:
    """An entry that is still as `g2t templates` wrote it is left out, so that it can change no text."""
    is_several = isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value)
    wordings = []
    for entry in value if is_several else [value]:
        own = (
            {name: item for name, item in entry.items() if name != STAMP}
            if isinstance(entry, dict)
            else entry
        )
        wording = read_entry(own, "user")
        if own == entry or entry[STAMP] != stamp_of(key, own):
            wordings.append(wording)
    return wordings


def stamp_of(key: str, entry: Mapping[str, Any]) -> str:
    """A checksum, which shows whether an entry has been edited."""
    return f"{zlib.crc32(json.dumps([name_of(key), entry], sort_keys=True, default=str).encode()):08x}"


def _checked_settings(table: dict[str, Any]) -> dict[str, Any]:
    for key, value in table.items():
        if key not in TEXT_KEYS:
            raise ValueError(f"has no key `{key}`; {suggest(key, TEXT_KEYS)}")
        if key == "order":
            if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
                raise ValueError('must give `order` a list of properties, as in order = ["price", "weight"]')
        elif not isinstance(value, str) or not value.strip():
            raise ValueError(f"must give `{key}` a word in quotes")
        elif key in CHOICES and value not in CHOICES[key]:
            raise ValueError(f"cannot have the {key} `{value}`; {suggest(value, CHOICES[key])}")
    return dict(table)
