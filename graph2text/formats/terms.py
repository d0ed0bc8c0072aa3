"""The subjects, predicates and objects of triples. They read alike in RDF, in tables and in Python.

>>> [term_of(cell).label for cell in ("<http://e.org/id/River_Esk>", "1974-06-02T00:00:00Z", 4e-07, True)]
['River_Esk', '1974-06-02', '0.0000004', 'true']
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from numbers import Number
from typing import Any, Literal, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from graph2text.english.dates import MONTHS
from graph2text.values.dates import read_date, read_duration
from graph2text.values.keys import key_words, split_unit
from graph2text.values.markup import without_markup
from graph2text.values.numbers import read_amount, with_unit
from graph2text.values.reading import ANSWERS, read_text, read_year
from graph2text.values.units import find_unit
from graph2text.values.value import Date, Property, Value, flag

IRI = re.compile(r"<(\w+:[^\s<>]+)>|(https?://[^\s<>]+)")
BLANK = re.compile(r"_:[\w.-]+")
LITERAL = re.compile(r'"(.*)"(?:@([A-Za-z-]+)|\^\^<?([^\s<>"]+)>?)')
BARE_LITERAL = re.compile(r"(.+)(?:@([a-z]{2}(?:-[A-Za-z]+)?|mul)|\^\^<([^\s<>]+)>)")
# A date with the time or the zone that a database adds to it.
MIDNIGHT = re.compile(r"\+?(\d{4}-\d\d-\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?)?(?:Z| UTC|[+-]\d\d:?\d\d)?")
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
NO_UNIT = re.compile(r"https?://(www\.w3\.org|schema\.org)/.*|(xsd?|rdfs?):.*")  # the usual datatypes
UNIT_VOCABULARY = re.compile(r"https?://(dbpedia\.org/datatype|qudt\.org/vocab/unit)/")
_MONTH = "(0[1-9]|1[0-2])"
# Some sources add a day and a time, which are ignored.
PARTIAL_DATE = re.compile(rf"([-+]?[0-9]{{1,12}})(?:-{_MONTH}(?!:))?(?:[-+TZ].*)?")
MONTH_DAY = re.compile(rf"--{_MONTH}-([0-3][0-9])")
POINT = re.compile(r"(?i:point) ?\((-?[0-9.]+) (-?[0-9.]+)\)")
# The qualifiers that say when a fact holds.
TIME_KEYS = {
    "from": re.compile(r"(valid |date )?(from|since|start(ed)?|begin)( (date|time|year))?"),
    "until": re.compile(r"(valid |date )?(until|to|through|end(ed)?)( (date|time|year))?"),
    "at": re.compile(r"point in time|date|year|time|timestamp|when"),
}
UNNAMED = "something"  # the label of a node of which nothing tells the name or the kind


class Term(NamedTuple):
    """A `plain` one is known by its label alone. A `named` one was given its label by the file."""

    label: str
    kind: Literal["plain", "iri", "blank", "named", "literal"] = "plain"
    key: str = ""  # what tells namesakes apart: an IRI or an id; a literal's `@language` or datatype
    value: Value | None = None  # of a subject or an object, if the source says more than its label does
    meaning: Property | None = None  # of a predicate, likewise

    @property
    def verbatim(self) -> bool:
        return self.kind in ("named", "literal")


class WrittenFloat(float):
    """A number of a JSON file, which keeps its spelling."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


def local_name(iri: str) -> str:
    """Its last part; in DBpedia and the like, all that follows `resource/`, which may have slashes."""
    _, *name = re.split(r"/(?:resource|wiki)/", iri, maxsplit=1)
    return unquote(name[0] if name else re.split(r"[/#]", iri.rstrip("/#"))[-1])


def words_of(name: str) -> str:
    """
    >>> words_of("CheckInAction"), words_of("square_kilometre"), words_of("kWh"), words_of("TVSeries")
    ('check in action', 'square kilometre', 'kWh', 'TV series')
    """
    return " ".join(
        word.lower() if word.istitle() and len(word) > 1 else word for word in spaced(name).split()
    )


def spaced(name: str) -> str:
    return re.sub(r"(?<=[A-Za-z]{2})(?=[A-Z][a-z])|_", " ", name)


def iri(address: str) -> Term:
    return Term(local_name(address) or address, "iri", address)


def blank(key: str) -> Term:
    return Term(UNNAMED, "blank", key)


def code(text: str) -> Term:
    return of_value(Value("code", text, text))


def named(name: str, key: str = "") -> Term:
    """A name is a name, even if it is `1984` or `No`."""
    return Term(name, "named", key, Value("name", name, name))


def value_of(term: Term, key: str = "") -> Value:
    """`key` is the predicate whose object it is."""
    return term.value or read_text(term.label if term.verbatim else term.label.replace("_", " "), key)


def of_value(value: Value) -> Term:
    return Term(value.written, "literal", value=value)


def missing(reason: Literal["unknown", "none"]) -> Term:
    """A value that the source says is not known, or does not exist."""
    return of_value(Value("missing", reason, reason))


def literal(text: str, language: str | None = None, datatype: str | None = None) -> Term:
    """It gets a value only if its datatype says more than its spelling and its predicate would.

    >>> [literal(text, None, kind).label for text, kind in (("1", "xsd:boolean"), ("-0383", "xsd:gYear"))]
    ['true', '384 BC']
    """
    key = f"@{language.lower()}" if language else datatype or ""
    if datatype and (typed := _typed(text.strip(), datatype)):
        return typed._replace(key=key)
    return Term(day[1] if (day := MIDNIGHT.fullmatch(text)) else without_markup(text), "literal", key)


def _typed(text: str, datatype: str) -> Term | None:
    """None also if the text does not fit its datatype."""
    name = local_name(datatype).rpartition(":")[2]
    if name == "boolean" and text in ("true", "false", "1", "0"):
        is_true = text in ("true", "1")
        return of_value(flag(str(is_true).lower(), is_true))
    if name in ("gYear", "gYearMonth") and (found := PARTIAL_DATE.fullmatch(text)):
        year = int(found[1])  # XSD 1.1 counts 1 BC as the year zero
        month = int(found[2]) if name == "gYearMonth" and found[2] else None
        return dated(Date(year if year > 0 else year - 1, month))
    if name == "gMonthDay" and (found := MONTH_DAY.fullmatch(text)):
        return named(f"{int(found[2])} {MONTHS[int(found[1]) - 1]}")
    if name in ("date", "dateTime") and (value := read_date(text)) and value.date and value.date.year < 0:
        return dated(value.date)
    if name.lower().endswith("duration") and (value := read_duration(text)):
        return of_value(value)
    if name == "anyURI":
        return code(text)
    if name == "wktLiteral" and (found := POINT.fullmatch(text)):
        longitude, latitude = found.groups()
        return named(f"{_degrees(latitude, 'NS')}, {_degrees(longitude, 'EW')}")
    is_unit = not NO_UNIT.fullmatch(datatype) and (find_unit(name) or UNIT_VOCABULARY.match(datatype))
    return measure(text, words_of(name)) if is_unit and NUMBER.fullmatch(text) else None


def _degrees(angle: str, sides: str) -> str:
    return f"{angle.lstrip('-')}° {sides[angle.startswith('-')]}"


def dated(date: Date) -> Term:
    """Its label has only the parts that are known, as in `May 1964`."""
    year, month, day = date
    if day and year > 0:
        label = f"{year:04}-{month:02}-{day:02}"
    else:
        parts = day, month and MONTHS[month - 1], abs(year), "BC" if year < 0 else ""
        label = " ".join(str(part) for part in parts if part)
    return of_value(Value("date", label, label, date=date))


def measure(amount: str, unit: str) -> Term:
    """A unit that is not known keeps the source's words."""
    label, number, known = f"{amount} {unit}".strip(), read_amount(amount), find_unit(unit)
    if not unit or number is None or number.kind != "number":
        return literal(label)
    return of_value(with_unit(number, known.id if known else unit)._replace(written=label))


def qualified(
    predicate: Term,
    qualifiers: Iterable[tuple[str, Term]] = (),
    undirected: bool = False,
    negated: bool = False,
) -> Term:
    """The predicate of one fact, with what else the source says of that fact.

    >>> qualified(Term("worksFor"), [("role", Term("pilot")), ("since", Term("2001"))]).label
    'worksFor (from 2001, role pilot)'
    """
    times, others = {}, defaultdict(list)
    for key, term in qualifiers:
        words, value = key_words(key), value_of(term, key)
        when = next((when for when, pattern in TIME_KEYS.items() if pattern.fullmatch(words)), None)
        if when and when not in times and (date := _as_time(value)):
            times[when] = date
        elif words in ("negated", "is negated") and term.label.lower() in ANSWERS:
            negated = ANSWERS[term.label.lower()]
        else:
            others[split_unit(key)[0] if value.unit else words].append(value)
    notes = (*((when, times[when]) for when in TIME_KEYS if when in times), *map(_joined, others.items()))
    if not (notes or undirected or negated):
        return predicate
    words = key_words(predicate.label)
    key = words if predicate.label.isupper() else predicate.label
    meaning = Property(key, words, negated, undirected, qualifiers=notes)
    return predicate._replace(label=meaning.label, meaning=meaning)


def _as_time(value: Value) -> Value | None:
    """An end whose date is unknown is still an end."""
    if (value.kind, value.text) == ("missing", "unknown"):
        return named("an unknown date").value
    return value if value.date else read_year(value.written)


def _joined(qualifier: tuple[str, list[Value]]) -> tuple[str, Value]:
    words, values = qualifier
    text = ", ".join(value.written for value in values)
    return words, values[0] if len(values) == 1 else Value("name", text, text)


def is_absent(value: Any) -> bool:
    """None, or one of the values with which pandas and NumPy mark a gap."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, list | tuple | dict):
        return not value
    return value is None or str(value) in ("nan", "NaN", "NaT", "<NA>")


def spell(value: Any) -> str:
    """A cell's text. It is empty if the value is absent, or is no string, number, date or boolean."""
    if isinstance(value, str):
        return normalize("NFC", " ".join(value.split()))
    if isinstance(value, Term):
        return value.label
    if isinstance(value, WrittenFloat):
        return value.spelling
    if isinstance(value, datetime.timedelta) and not is_absent(value) and value.days >= 0:
        minutes, seconds = divmod(value.seconds + Decimal(value.microseconds) / 10**6, 60)
        return f"P{value.days}DT{minutes // 60}H{minutes % 60}M{seconds:f}S"
    is_numpy_scalar = getattr(value, "ndim", None) == 0
    if is_absent(value) or not (is_numpy_scalar or isinstance(value, Number | datetime.date | datetime.time)):
        return ""
    text = str(value)
    if text in ("True", "False"):
        return text.lower()
    return format(Decimal(text), "f") if re.fullmatch(r"-?[0-9.]+[eE][-+]?[0-9]{1,2}", text) else text


def term_of(value: Any) -> Term | None:
    """What a cell holds, if anything."""
    if isinstance(value, Term):
        return value
    text = spell(value)
    return _parse(text) if text else None


@lru_cache(maxsize=2**14)
def _parse(text: str) -> Term:
    if address := IRI.fullmatch(text):
        return iri(address[1] or address[2])
    if BLANK.fullmatch(text):
        return blank(text)
    if date := MIDNIGHT.fullmatch(text):
        return Term(date[1])
    if parts := LITERAL.fullmatch(text):
        found = literal(*parts.groups())
        if found.label != parts[1]:  # a date or a measure; any other keeps its quotes, as in WebNLG
            return found
    return Term(text)


def unquoted(term: Term) -> Term:
    """A cell such as `"Velm"@en`, as the literal that it spells. A spreadsheet takes its quotes off."""
    parts = term.kind == "plain" and (LITERAL.fullmatch(term.label) or BARE_LITERAL.fullmatch(term.label))
    return literal(re.sub(r'\\(["\\])', r"\1", parts[1]), parts[2], parts[3]) if parts else term
