"""A graph without its values: all that the plan of its text may depend on.

The rows of a table share a few outlines, so a text is planned once for each and not once a row.
"""

import re
from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from graph2text.composing.lexicon.kinds import kinds_of
from graph2text.english import names
from graph2text.english.inflection import is_adjective, is_plural, singular
from graph2text.english.values import is_year
from graph2text.graphs.facts import TypedFact
from graph2text.values.value import Property, Value

LONG = 60  # characters from which a value ends its sentence
LONG_AGO = 1900  # nobody born before this year is alive
WEB_ADDRESS = re.compile(r"\w+://|www\.")
# As a header, one of these says what each row is. `product` or `location` would say nothing worth reading.
TELLING_NOUNS = frozenset(
    """airline airport album asteroid band book brewery city company country film game hospital hotel island
    lake magazine mountain movie museum newspaper novel planet restaurant river school ship song stadium town
    university village volcano""".split()
)
# These are true whichever way they are read.
MUTUAL = re.compile(
    r"(is )?(.+ with|(married|related|connected|linked|similar|adjacent|next|close|equal) to|borders"
    r"|(friend|sibling|spouse|cousin|colleague|neighbou?r|co ?author|partner)( of)?)"
)


class Look(NamedTuple):
    """What a value looks like."""

    types: frozenset[str]  # of `wording.VALUE_TYPES`, or else "missing" or "nameless"
    text: str | None = None  # only where the wording depends on the value itself
    is_one: bool = False
    is_long_ago: bool = False
    is_long: bool = False
    has_comma: bool = False
    has_and: bool = False
    is_personal: bool = False  # a name that may be a person's
    is_surely_personal: bool = False
    is_plural: bool = False
    is_team_name: bool = False  # plural if it is a team's: "Velm Otters"
    is_title: bool = False  # so its header calls it
    kinds: frozenset[str] = frozenset()  # that a name shows: "Velm Airport"
    noun: str = ""  # what the source calls an entity
    is_introduced: bool = False  # its text is to open with that noun


class OutlineFact(NamedTuple):
    subject: int
    property: Property
    object: int
    look: Look
    first: int  # its own place in the list, unless it repeats an earlier fact
    within: int | None = None  # for a year, a fact of its subject with a full date in that year


class Outline(NamedTuple):
    facts: tuple[OutlineFact, ...]
    subjects: tuple[tuple[int, Look], ...]  # by node


# Of a property's values in lower case, those that its wording depends on.
Watcher = Callable[[Property, frozenset[str]], Container[str]]


def outline(facts: Sequence[TypedFact], watched: Watcher) -> Outline:
    subjects = {fact.subject_node: fact.subject for fact in facts}
    days = {
        (f.subject_node, f.object.date.year): i
        for i, f in enumerate(facts)
        if f.object.date and f.object.date.day
    }
    firsts: dict[object, int] = {}
    outlined = []
    for i, (_, property, value, subject, node, *_) in enumerate(facts):
        look = _look(value)
        values = watched(property, look.types)
        if values and look.text is None and value.text.lower() in values:
            look = look._replace(text=value.text)
        if node in subjects or value.kind == "nameless":
            ends = frozenset([subject, node]) if MUTUAL.fullmatch(property.words) else (subject, node)
            first = firsts.setdefault((property, ends), i)
        else:
            first = firsts.setdefault((property, subject, value[0], value[2:]), i)
        within = days.get((subject, _year(value))) if days and "year" in look.types else None
        outlined.append(OutlineFact(subject, property, node, look, first, within))
    return Outline(tuple(outlined), tuple([(node, _subject_look(value)) for node, value in subjects.items()]))


def _year(value: Value) -> int:
    return value.date.year if value.date else int(value.number)


def _look(value: Value) -> Look:
    if value.kind == "number":
        return _number_look(
            value.text.removesuffix(".0").isdigit(), is_year(value), value.text in ("1", "1.0")
        )
    if value.date:
        return _date_look(value.date.month is None, value.date.year < LONG_AGO)
    return _PLAIN_LOOKS.get(value.kind) or _look_of_words(value.kind, value.text)


_PLAIN_LOOKS = {
    kind: Look(frozenset([kind])) for kind in ("quantity", "money", "percentage", "time", "duration")
}


@lru_cache
def _number_look(is_count: bool, could_be_year: bool, is_one: bool) -> Look:
    return Look(frozenset(["number", *["count"] * is_count, *["year"] * could_be_year]), is_one=is_one)


@lru_cache
def _date_look(is_whole_year: bool, is_long_ago: bool) -> Look:
    return Look(frozenset(["date", *["year"] * is_whole_year]), is_long_ago=is_long_ago)


@lru_cache(maxsize=2**14)
def _look_of_words(kind: str, text: str) -> Look:
    if kind in ("flag", "missing"):
        return Look(frozenset([kind]), text)
    if kind == "nameless":
        return Look(frozenset([kind]), noun=text)
    has_comma, has_and = ", " in text, " and " in text
    if kind != "name":
        extra = ["url"] * bool(WEB_ADDRESS.match(text) and kind == "code")
        return Look(frozenset([kind, *extra]), is_long=kind == "text", has_comma=has_comma, has_and=has_and)
    is_quality = names.is_demonym(text) or ((text.islower() or text.isupper()) and is_adjective(text))
    types = frozenset(["name", *["adjective"] * is_quality, *["country"] * names.is_country(text)])
    if (
        len(text.split()) <= 3
        and names.as_common_noun(text).islower()
        and not is_plural(text)
        and kinds_of(text)
    ):
        types |= {"noun"}
    return _name_look(text)._replace(
        types=types, is_long=len(text) > LONG, has_comma=has_comma, has_and=has_and
    )


def _subject_look(value: Value) -> Look:
    """A header's noun is kept if it is of a known kind, or is part of the name: "Order 7"."""
    if value.kind in ("nameless", "code"):
        return _look_of_words(value.kind, value.text)
    if value.noun and value.text.lower().startswith(f"{value.noun} ") and any(map(str.isdigit, value.text)):
        return Look(frozenset(["code"]), noun=value.noun)
    if value.noun == "title":
        return Look(frozenset(["name"]), is_title=True)
    look = _name_look(value.text)
    if value.is_person is not None:
        kinds = frozenset[str]() if value.is_person else look.kinds
        look = look._replace(is_personal=value.is_person, is_surely_personal=value.is_person, kinds=kinds)
    if not (value.noun and kinds_of(value.noun)):
        return look
    noun = singular(value.noun)
    return look._replace(noun=noun, is_introduced=noun in TELLING_NOUNS and noun not in value.text.lower())


@lru_cache(maxsize=2**14)
def _name_look(name: str) -> Look:
    noun = names.shown_noun(name)
    is_personal = not noun and names.may_be_personal(name)
    return Look(
        frozenset(["name"]),
        is_personal=is_personal,
        is_surely_personal=is_personal and names.is_surely_personal(name),
        is_plural=names.is_plural_name(name),
        is_team_name=names.is_team_name(name),
        kinds=kinds_of(noun) if noun else frozenset(),
    )
