"""The subjects, predicates and objects of triples. They read alike in RDF, in tables and in Python.

>>> [term_of(cell).label for cell in ("<http://e.org/id/River_Esk>", "1974-06-02T00:00:00Z", 4e-07, True)]
['River_Esk', '1974-06-02', '0.0000004', 'true']
"""

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from numbers import Number
from typing import Any, Literal, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from graph2text.values.value import Property, Value

IRI = re.compile(r"<(\w+:[^\s<>]+)>|(https?://[^\s<>]+)")
BLANK = re.compile(r"_:[\w.-]+")
LITERAL = re.compile(r'"(.*)"(?:@([A-Za-z-]+)|\^\^<?([^\s<>"]+)>?)')
# A date with the time or the zone that a database adds to it.
MIDNIGHT = re.compile(r"\+?(\d{4}-\d\d-\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?)?(?:Z| UTC|[+-]\d\d:?\d\d)?")
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
NO_UNIT = re.compile(r"https?://(www\.w3\.org|schema\.org)/.*|(xsd?|rdfs?):.*")  # the usual datatypes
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
    >>> words_of("PostalAddress"), words_of("square_kilometre"), words_of("kWh")
    ('postal address', 'square kilometre', 'kWh')
    """
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", name).split()
    return " ".join(word.lower() if word.istitle() and len(word) > 2 else word for word in words)


def iri(address: str) -> Term:
    return Term(local_name(address), "iri", address)


def literal(text: str, language: str | None = None, datatype: str | None = None) -> Term:
    """A number's datatype is its unit, unless it is one of the usual datatypes."""
    if date := MIDNIGHT.fullmatch(text):
        text = date[1]
    elif datatype and NUMBER.fullmatch(text) and not NO_UNIT.fullmatch(datatype):
        text = f"{text} {words_of(local_name(datatype).rpartition(':')[2])}"
    return Term(text, "literal", f"@{language.lower()}" if language else datatype or "")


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
        return Term(UNNAMED, "blank", text)
    if date := MIDNIGHT.fullmatch(text):
        return Term(date[1])
    if parts := LITERAL.fullmatch(text):
        found = literal(*parts.groups())
        if found.label != parts[1]:  # a date or a measure; any other keeps its quotes, as in WebNLG
            return found
    return Term(text)


def unquoted(term: Term) -> Term:
    """A cell such as `"Velm"@en`, as the literal that it spells."""
    parts = LITERAL.fullmatch(term.label) if term.kind == "plain" else None
    return literal(re.sub(r'\\(["\\])', r"\1", parts[1]), parts[2], parts[3]) if parts else term
