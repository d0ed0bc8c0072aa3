"""What a value looks like: its types, and the few marks of its spelling that bear on a text's plan."""

import re
from functools import lru_cache
from typing import NamedTuple

from graph2text.composing.lexicon.kinds import kinds_of
from graph2text.composing.rules.nouns import LAST_PAST_YEAR
from graph2text.english import names
from graph2text.english.inflection import is_adjective, is_plural, singular
from graph2text.english.values import is_year
from graph2text.values.value import Value

LONG = 60  # characters from which a value ends its sentence
LONG_AGO = 1900  # nobody born before this year is alive
WEB_ADDRESS = re.compile(r"\w+://|www\.")
LABEL = re.compile(r"[A-Z]{1,5}|[a-z-]+")
LAWSUIT = re.compile(r" vs?\.? ")  # its parties' names do not show what it is
# Under one of these headers a name is an identifier, and no English word: `requests`.
IDENTIFIED = frozenset(
    "command domain file function host library module package repo repository username".split()
)
# As a header, one of these says what each row is. `product` or `location` would say nothing worth reading.
TELLING_NOUNS = frozenset(
    """airline airport album asteroid band book brewery city company country film game hospital hotel island
    lake magazine mountain movie museum newspaper novel planet restaurant river school ship song stadium town
    university village volcano""".split()
)


class Look(NamedTuple):
    types: frozenset[str]  # of `wording.VALUE_TYPES`, or else "missing" or "nameless"
    text: str | None = None  # only where the wording depends on the value itself
    is_one: bool = False
    is_long_ago: bool = False
    is_ahead: bool = False  # a year or a date that may be yet to come
    is_long: bool = False
    has_comma: bool = False
    has_and: bool = False
    is_personal: bool = False  # a name that may be a person's
    is_surely_personal: bool = False
    is_lone_name: bool = False  # one word, which is a person's name if the facts say so
    recurs: bool = False  # its table has rows for it at several times
    is_plural: bool = False
    is_team_name: bool = False  # plural if it is a team's: "Velm Otters"
    is_title: bool = False  # so its header calls it
    kinds: frozenset[str] = frozenset()  # that a name shows: "Velm Airport"
    noun: str = ""  # what the source calls an entity
    is_introduced: bool = False  # its text is to open with that noun


NAME, CODE = frozenset(["name"]), frozenset(["code"])
PLAIN_LOOKS = {
    kind: Look(frozenset([kind])) for kind in ("quantity", "money", "percentage", "time", "duration")
}


def object_look(value: Value) -> Look:
    if value.kind == "number":
        digits = value.text.removesuffix(".0")
        could_be_year = is_year(value)
        is_ahead = could_be_year and value.number > LAST_PAST_YEAR
        return _number_look(digits.isdigit(), could_be_year, digits == "1", is_ahead)
    if value.date:
        year = value.date.year
        return _date_look(value.date.month is None, year < LONG_AGO, year > LAST_PAST_YEAR)
    return PLAIN_LOOKS.get(value.kind) or _look_of_words(value.kind, value.text)


def subject_look(value: Value) -> Look:
    """A header's noun is kept if it is of a known kind, or is part of the name: "Order 7"."""
    name, noun = value.text, value.noun
    if value.kind in ("nameless", "code"):
        return _look_of_words(value.kind, name)
    if noun in IDENTIFIED:
        return Look(CODE)
    if noun == "title":
        return Look(NAME, is_title=True)
    if noun and name.lower().startswith(f"{noun} ") and any(map(str.isdigit, name)):
        return Look(CODE, noun=noun)
    noun = singular(noun) if noun and kinds_of(noun) else ""
    is_introduced = noun in TELLING_NOUNS and noun not in name.lower()
    if value.is_person:
        return Look(
            NAME,
            is_personal=True,
            is_surely_personal=True,
            has_comma=", " in name,
            noun=noun,
            recurs=value.recurs,
        )
    kinds = _shown_kinds(name)
    if noun == "country" and not names.is_country(name):  # such a column has `World` and `Asia` too
        kinds, noun, is_introduced = kinds_of(noun), "", False
    is_personal = value.is_person is None and not kinds and names.may_be_personal(name)
    return Look(
        NAME,
        is_personal=is_personal,
        is_surely_personal=is_personal and names.is_surely_personal(name),
        has_comma=", " in name,
        is_lone_name=name.isalpha() and name.istitle() and not names.is_country(name),
        recurs=value.recurs,
        is_plural=names.is_plural_name(name),
        is_team_name=names.is_team_name(name),
        kinds=kinds,
        noun=noun,
        is_introduced=is_introduced,
    )


@lru_cache
def _number_look(is_count: bool, could_be_year: bool, is_one: bool, is_ahead: bool) -> Look:
    types = frozenset(["number", *["count"] * is_count, *["year"] * could_be_year])
    return Look(types, is_one=is_one, is_ahead=is_ahead)


@lru_cache
def _date_look(is_whole_year: bool, is_long_ago: bool, is_ahead: bool) -> Look:
    return Look(frozenset(["date", *["year"] * is_whole_year]), is_long_ago=is_long_ago, is_ahead=is_ahead)


@lru_cache(maxsize=2**14)
def _look_of_words(kind: str, text: str) -> Look:
    if kind in ("flag", "missing"):
        return Look(frozenset([kind]), text)
    if kind == "nameless":
        return Look(frozenset([kind]), noun=text)
    has_comma, has_and = ", " in text, " and " in text
    if kind == "text":
        return Look(frozenset([kind]), is_long=True, has_comma=has_comma, has_and=has_and)
    if kind != "name":
        return Look(CODE | {"url"} if WEB_ADDRESS.match(text) else CODE, has_comma=has_comma, has_and=has_and)
    kinds = _shown_kinds(text)
    return Look(
        _types_of_name(text),
        is_long=len(text) > LONG,
        has_comma=has_comma,
        has_and=has_and,
        is_personal=not kinds and names.may_be_personal(text),
        kinds=kinds,
    )


def _types_of_name(name: str) -> frozenset[str]:
    is_quality = names.is_demonym(name) or ((name.islower() or name.isupper()) and is_adjective(name))
    is_noun = name.count(" ") < 3 and kinds_of(name) and names.as_common_noun(name).islower()
    found = {
        "adjective": is_quality,
        "country": names.is_country(name),
        "label": bool(LABEL.fullmatch(name)) and not names.is_country(name),
        "noun": is_noun and not is_plural(name),
    }
    return NAME.union(type for type, is_found in found.items() if is_found)


def _shown_kinds(name: str) -> frozenset[str]:
    noun = names.shown_noun(name)
    return kinds_of(noun) if noun and not LAWSUIT.search(name) else frozenset()
