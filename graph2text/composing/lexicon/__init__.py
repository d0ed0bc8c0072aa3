"""Our wordings of common properties. They are in the TOML files of this folder.

>>> entries("date of birth")[0].say[0]
'{subject} was born {on object}.'

A property is found whatever its case, spaces and commas, and under the usual abbreviations:

>>> entries("avg rating")[0].say[0], entries("zipcode")[0].say[0]
('{subject} has an average rating of {object}.', 'The zip code of {subject} is {bare object}.')

An entry has one key that a template lacks. `hints` lists the kinds of subject that its property suggests,
without making them certain. If it is left out, they are those of `subject`.

>>> sorted(hints("director", frozenset({"name"})))
['film', 'series', 'work']

An entry is parsed only when it is asked for. It is found by its first lines, so `also` must be its first key.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import tomli

from graph2text.composing.lexicon.kinds import kinds_of, with_broader
from graph2text.composing.wording import Wording, read_entry
from graph2text.english.headers import ABBREVIATIONS
from graph2text.values.keys import key_words

__all__ = ["entries", "hints", "kinds_of", "properties"]

FILES = sorted(Path(__file__).parent.glob("*.toml"))
QUOTED = re.compile(r'"([^"]+)"')
# Each of these has a second sense, but none in a property that has an entry.
SPELLINGS = ABBREVIATIONS | dict(
    pair.split("=")
    for pair in """amnt=amount cnt=count desc=description emp=employee ht=height maximum=max
    minimum=min org=organization orig=original wt=weight""".split()
)
NUMBER = ("num", "no", "nr", "nb", "#")


@dataclass(frozen=True, eq=False)
class LexiconEntry(Wording):
    hints: frozenset[str] = frozenset()


@cache
def entries(property: str) -> Sequence[LexiconEntry]:
    """A property's entries, in the order in which they are tried: those for the narrowest kinds first."""
    found = [_parse(text, property) for text in _texts_by_key().get(_key(property), [])]
    return sorted(found, key=_narrowness, reverse=True)


def hints(property: str, types: frozenset[str]) -> frozenset[str]:
    """The kinds that a subject may well be of, if it has this property with a value of these types."""
    return frozenset(kind for entry in entries(property) if entry.value & types for kind in entry.hints)


def properties() -> list[str]:
    """All that have an entry."""
    return sorted({name for text in _texts() for name in _names(text)})


def _narrowness(entry: LexiconEntry) -> int:
    """Of its broadest kind of subject: 1 for a person, 2 for an athlete, and 0 if it has none."""
    return min((len(with_broader(frozenset([kind]))) for kind in entry.subject), default=0)


def _parse(text: str, property: str) -> LexiconEntry:
    """A property that is spelt otherwise than in the entry gets the entry's spelling."""
    [[table]], names = tomli.loads(f"[[{text}").values(), _names(text)
    hinted = table.pop("hints", table.get("subject", []))
    wording = read_entry(table, "lexicon")
    if property.lower() not in names:
        words = key_words(next(name for name in names if _key(name) == _key(property)))
        wording = replace(wording, say=tuple(say.replace("{property}", words) for say in wording.say))
    wording = replace(wording, implies=with_broader(wording.implies), object=with_broader(wording.object))
    return LexiconEntry(**vars(wording), hints=frozenset([hinted] if isinstance(hinted, str) else hinted))


def _key(property: str) -> str:
    plain = property.lower().replace("(s)", "").replace(".", "").replace(":", "").replace("?", "")
    words = plain.replace(",", " ").replace("-", " ").split()
    if len(words) > 1:
        if words[0] in NUMBER and words[1] == "of":
            words[0] = "number"
        elif words[0] in ("num", "n", "nb", "#"):
            words[0] = "numberof"
        if words[-1] in ("no", "num", "#"):
            words[-1] = "number"
    return "".join(map(SPELLINGS.get, words, words))


@cache
def _texts_by_key() -> dict[str, list[str]]:
    found = defaultdict(list)
    for text in _texts():
        for key in set(map(_key, _names(text))):
            found[key].append(text)
    return found


def _texts() -> Iterator[str]:
    """Each entry as its file has it, less its first two brackets."""
    for file in FILES:
        yield from file.read_text("utf-8").split("\n[[")[1:]


def _names(text: str) -> list[str]:
    """The properties that take an entry."""
    name, _, rest = text.partition("]]\n")
    others = QUOTED.findall(rest, 0, rest.index("]\n")) if rest.startswith("also") else []
    return [name.strip('"'), *others]
