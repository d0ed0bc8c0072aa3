"""A graph without its values: all that the plan of its text may depend on.

The rows of a table share a few outlines, so a text is planned once for each and not once a row.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from graph2text.composing.choosing import MUTUAL
from graph2text.composing.looks import Look, object_look, subject_look
from graph2text.english.dates import month_number
from graph2text.graphs.facts import TypedFact
from graph2text.values.value import Property

REPEATING = frozenset("month|day|geolocation|geo location|location|coordinates|point|geometry".split("|"))
POSITION = ("latitude", "longitude", "long", "lng")
DAY = re.compile("0?[1-9]|[12][0-9]|3[01]")
PAIR = re.compile(r"(?:POINT ?)?\(?(-?[0-9]+\.?[0-9]*),? ?\s(-?[0-9]+\.?[0-9]*)\)?")


class OutlineFact(NamedTuple):
    subject: int
    property: Property
    object: int
    look: Look
    first: int  # its own place in the list, unless it repeats an earlier fact
    within: int | None = None  # a fact of its subject that states it too, as a date does its year


class Outline(NamedTuple):
    facts: tuple[OutlineFact, ...]
    subjects: tuple[tuple[int, Look], ...]  # by node


# Gives as much of a look as a property's wordings depend on, and the values in lower case that they do.
Watcher = Callable[[Property, Look], tuple[Look, Container[str]]]


def outline(facts: Sequence[TypedFact], watched: Watcher) -> Outline:
    subjects = {fact.subject_node: fact.subject for fact in facts}
    if (
        len({fact.object_node for fact in facts}) < len(facts) - 1
    ):  # a name that many facts share is told of too
        counts = Counter(fact.object_node for fact in facts)
        subjects |= {
            f.object_node: f.object for f in facts if counts[f.object_node] > 2 and f.object.kind == "name"
        }
    firsts: dict[object, int] = {}
    may_repeat = len({fact.property.key for fact in facts}) < len(facts)  # the cells of most rows cannot
    outlined, days = [], None
    for i, fact in enumerate(facts):
        _, property, value, subject, node, _ = fact
        look, values = watched(property, object_look(value))
        if values and look.text is None and value.text.lower() in values:
            look = _with_text(look, value.text)
        within = None
        if "year" in look.types:
            days = _days(facts) if days is None else days
            within = days.get((subject, value.date.year if value.date else int(value.number)))
        if property.words in REPEATING and property.column:
            look, within = _as_part(fact, look, facts)
        first = firsts.setdefault(_content(fact, subjects), i) if may_repeat else i
        outlined.append(OutlineFact(subject, property, node, look, first, within))
    return Outline(tuple(outlined), tuple([(node, subject_look(value)) for node, value in subjects.items()]))


def _content(fact: TypedFact, subjects: Container[int]) -> object:
    """The same for two facts if one repeats the other."""
    _, property, value, subject, node, _ = fact
    if node not in subjects and value.kind != "nameless":
        return property, subject, value.kind, value.text, value.unit
    return property, frozenset([subject, node]) if MUTUAL.fullmatch(property.words) else (subject, node)


@lru_cache(maxsize=2**12)
def _with_text(look: Look, text: str) -> Look:
    return look._replace(text=text)


def _days(facts: Sequence[TypedFact]) -> dict[tuple[int, int], int]:
    """For each subject and year, a fact that has a full date in that year."""
    return {
        (f.subject_node, date.year): i for i, f in enumerate(facts) if (date := f.object.date) and date.day
    }


def _as_part(fact: TypedFact, look: Look, facts: Sequence[TypedFact]) -> tuple[Look, int | None]:
    """A month or a day with its shape, or a pair of coordinates; and a fact that states it already."""
    words, text = fact.property.words, fact.object.text
    own = [(i, f) for i, f in enumerate(facts) if f.subject_node == fact.subject_node and f is not fact]
    if words in ("month", "day"):
        digits = text.removesuffix(".0")
        number = month_number(text) if words == "month" else int(digits) if DAY.fullmatch(digits) else 0
        hosts = [i for i, f in own if number and f.object.date and getattr(f.object.date, words) == number]
        return look._replace(shape="month" if words == "month" else "day") if number else look, next(
            iter(hosts), None
        )
    position = {
        i: f.object.number for i, f in own if f.property.words in POSITION and f.object.kind == "number"
    }
    pair = PAIR.fullmatch(text)
    is_repeat = pair and sorted(map(Decimal, pair.groups())) == sorted(position.values())
    return look, min(position) if is_repeat else None
