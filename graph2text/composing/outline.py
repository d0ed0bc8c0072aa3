"""A graph without its values: all that the plan of its text may depend on.

The rows of a table share a few outlines, so a text is planned once for each and not once a row.
"""

import re
from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from graph2text.english import names
from graph2text.english.inflection import is_adjective
from graph2text.english.values import is_year
from graph2text.graphs.facts import TypedFact
from graph2text.values.value import NUMERIC, Property, Value

LONG = 60  # characters from which a value ends its sentence
WEB_ADDRESS = re.compile(r"\w+://|www\.")


class Look(NamedTuple):
    """What a value looks like."""

    types: frozenset[str]  # of `wording.VALUE_TYPES`, or else "missing" or "nameless"
    is_one: bool = False
    has_comma: bool = False
    is_long: bool = False
    is_proper: bool = False  # a name with a capital, which a pronoun after it could be taken for
    is_personal: bool = False  # a name that may be a person's
    is_surely_personal: bool = False
    is_plural: bool = False
    text: str | None = None  # only where the wording depends on the value itself


class OutlineFact(NamedTuple):
    subject: int
    property: Property
    object: int
    look: Look
    first: int  # its own place in the list, unless it repeats an earlier fact


class Outline(NamedTuple):
    facts: tuple[OutlineFact, ...]
    subjects: tuple[tuple[int, Look], ...]  # by node


# Of a property's values in lower case, those that its wording depends on.
Watcher = Callable[[Property, frozenset[str]], Container[str]]


def outline(facts: Sequence[TypedFact], watched: Watcher) -> Outline:
    subjects = {fact.subject_node: fact.subject for fact in facts}
    firsts: dict[object, int] = {}
    outlined = []
    for i, (_, property, value, subject, node, *_) in enumerate(facts):
        look = _look(value)
        if look.text is None and value.text.lower() in watched(property, look.types):
            look = look._replace(text=value.text)
        identity = node if value.kind == "nameless" or node in subjects else value[2:]
        first = firsts.setdefault((subject, property, identity), i)
        outlined.append(OutlineFact(subject, property, node, look, first))
    return Outline(tuple(outlined), tuple((node, _subject_look(value)) for node, value in subjects.items()))


def _look(value: Value) -> Look:
    if value.kind == "number":
        return _number_look(value.text.isdigit(), is_year(value), value.text == "1")
    return _SCALAR_LOOKS[value.kind] if value.kind in NUMERIC else _other_look(value)


_SCALAR_LOOKS = {kind: Look(frozenset([kind])) for kind in NUMERIC}


@lru_cache
def _number_look(is_count: bool, could_be_year: bool, is_one: bool) -> Look:
    return Look(frozenset(["number", *["count"] * is_count, *["year"] * could_be_year]), is_one)


@lru_cache(maxsize=2**14)
def _other_look(value: Value) -> Look:
    kind, text = value.kind, value.text
    if kind in ("flag", "missing", "nameless"):
        return Look(frozenset([kind]), text=text)
    if kind == "name":
        is_quality = names.is_demonym(text) or (text.islower() and is_adjective(text))
        look = _name_look(text)._replace(has_comma=", " in text or " and " in text, is_long=len(text) > LONG)
        return look._replace(types=frozenset(["name", "adjective"]), is_proper=False) if is_quality else look
    extra = ["url"] if kind == "code" and WEB_ADDRESS.match(text) else ["year"] if is_year(value) else []
    return Look(frozenset([kind, *extra]), has_comma=", " in text, is_long=kind == "text")


def _subject_look(value: Value) -> Look:
    return (
        Look(frozenset(["nameless"]), text=value.text) if value.kind == "nameless" else _name_look(value.text)
    )


@lru_cache(maxsize=2**14)
def _name_look(name: str) -> Look:
    is_personal = names.may_be_personal(name)
    return Look(
        frozenset(["name"]),
        is_proper=not name.islower(),
        is_personal=is_personal,
        is_surely_personal=is_personal and names.surname(name) is not None,
        is_plural=names.is_plural_name(name),
    )
