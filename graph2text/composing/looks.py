"""What a value looks like: its types, and the few marks of its spelling that bear on a text's plan."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from graph2text.composing.lexicon.kinds import kinds_of
from graph2text.composing.rules.nouns import LAST_PAST_YEAR
from graph2text.english import names, nouns
from graph2text.english.dates import month_number
from graph2text.english.inflection import analyses, is_adjective, is_common_word, is_plural, singular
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
# As a header, one of these says nothing worth reading of what each row is.
VAGUE = frozenset(
    """account address article brand case category character client competitor contact customer description
    entity entry event group host individual item label line location make member model name object person
    place player product record region security series site source street subject system term thing topic type
    unit user vendor word""".split()
)
NO_THINGS = ("act", "attribute", "person", "quantity", "relation", "time", "")  # WordNet's classes
UNTOLD = frozenset(
    "other others unknown none misc miscellaneous various unspecified total all yes no".split()
)
ORDINAL = re.compile(r"\d+(st|nd|rd|th)")
DATING = re.compile(
    r"\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?( [\d:]+( [AP]M)?)?|(\w{2,3} )?(19|20)\d\d([ /-](\d+|[QH]\d|\w{3}))?"
)

CellShape = Literal[
    "",
    "mark",  # B, L5
    "quality",  # High
    "plain",  # Rock pigeon
    "proper",
    "odd",  # Other, or a long phrase
    "ordinal",
    "month",  # a month's name, or its number under that header
    "day",  # a date with no time of day, or a day's number under that header
    "dating",  # words or a code for a time: 1/10/11, 1998 Q4
]


class Look(NamedTuple):
    types: frozenset[str]  # of `wording.VALUE_TYPES`, or else "missing" or "nameless"
    text: str | None = None  # only where the wording depends on the value itself
    shape: CellShape = ""  # only of a table's cell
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
        could_be_year = len(digits) == 4 and is_year(value)
        is_ahead = could_be_year and value.number > LAST_PAST_YEAR
        return _number_look(digits.isdigit(), could_be_year, digits == "1", is_ahead)
    if value.date:
        year = value.date.year
        return _date_look(
            value.date.month is None,
            bool(value.date.day and not value.time),
            year < LONG_AGO,
            year > LAST_PAST_YEAR,
        )
    return PLAIN_LOOKS.get(value.kind) or _look_of_words(value.kind, value.text)


def subject_look(value: Value) -> Look:
    """A header's noun is kept if it is of a known kind, or is part of the name: "Order 7"."""
    name, noun = value.text, value.noun
    if value.kind in ("nameless", "code"):
        return _look_of_words(value.kind, name)
    if noun in IDENTIFIED and not name.istitle():
        return Look(CODE)
    if noun.endswith("title"):
        noun = noun.removesuffix("title").strip()
        return Look(
            NAME,
            shape="odd" if name.endswith(")") else "",
            is_title=True,
            noun=noun,
            is_introduced=bool(noun),
        )
    if noun and name.lower().startswith(noun.lower()) and value.is_person is None and _is_numbered(value):
        return Look(CODE, noun=noun)
    noun, is_telling = _kept_noun(noun)
    is_introduced = is_telling and noun.rpartition(" ")[2] not in name.lower()
    if value.is_person:
        return Look(
            NAME,
            is_personal=True,
            is_surely_personal=True,
            has_comma=", " in name,
            noun=noun,
            is_introduced=is_introduced and nouns.is_role(noun),
            recurs=value.recurs,
        )
    kinds = _shown_kinds(name)
    # Such a column has `World` and `Puerto Rico` too.
    if (noun == "country" and not names.is_country(name)) or (noun == "state" and not names.is_state(name)):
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


def _is_numbered(value: Value) -> bool:
    return value.text != value.written or any(map(str.isdigit, value.text))


@lru_cache
def _kept_noun(header: str) -> tuple[str, bool]:
    """The noun, if it says what a thing is, and whether that is worth saying."""
    noun = singular(header)
    head = noun.rpartition(" ")[2]
    is_known = kinds_of(noun) or nouns.is_role(noun) or nouns.is_occasion(noun)
    is_thing = nouns.noun_class(head) not in NO_THINGS and all(map(is_common_word, noun.split()))
    is_telling = bool(is_known or is_thing) and head not in VAGUE
    return noun if is_known or is_telling else "", is_telling


@lru_cache
def _number_look(is_count: bool, could_be_year: bool, is_one: bool, is_ahead: bool) -> Look:
    types = frozenset(["number", *["count"] * is_count, *["year"] * could_be_year])
    return Look(types, is_one=is_one, is_ahead=is_ahead)


@lru_cache
def _date_look(is_whole_year: bool, is_day: bool, is_long_ago: bool, is_ahead: bool) -> Look:
    return Look(
        frozenset(["date", *["year"] * is_whole_year]),
        shape="day" if is_day else "",
        is_long_ago=is_long_ago,
        is_ahead=is_ahead,
    )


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
        shape = (
            _shape(text)
            if DATING.fullmatch(text) or ORDINAL.fullmatch(text)
            else "mark"
            if len(text) < 8
            else ""
        )
        return Look(
            CODE | {"url"} if WEB_ADDRESS.match(text) else CODE,
            shape=shape,
            has_comma=has_comma,
            has_and=has_and,
        )
    kinds = _shown_kinds(text)
    return Look(
        _types_of_name(text),
        shape=_shape(text),
        is_long=len(text) > LONG,
        has_comma=has_comma,
        has_and=has_and,
        is_personal=not kinds and names.may_be_personal(text),
        kinds=kinds,
    )


def _shape(name: str) -> CellShape:
    words = name.lower().split()
    if not words or not UNTOLD.isdisjoint(words[:1]) or words[0] in ("not", "for") or len(words) > 6:
        return "odd"
    if DATING.fullmatch(name):
        return "dating"
    if ORDINAL.fullmatch(name):
        return "ordinal"
    if month_number(name):
        return "month"
    is_word = name.istitle() or name.islower()
    if len(words) == 1 and (
        len(name) < 3 or not name.isalpha() and len(name) < 5 or name.isupper() and len(name) < 4
    ):
        return "mark"
    if not names.as_common_noun(name).islower() or not all(map(is_common_word, re.split("[ -]", name))):
        return "proper"
    is_quality = len(words) == 1 and (_is_adjective(name) or (is_word and name.endswith("ed")))
    return (
        "quality" if is_quality else "plain" if len(words) < 3 and not is_plural(name.lower()) else "proper"
    )


def _is_adjective(word: str) -> bool:
    """`Fell` can be one, but is more often a verb."""
    return is_adjective(word) and not (analyses(word)[0].tag == "VBD" and not word.endswith("ed"))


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
