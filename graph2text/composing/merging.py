"""Merging clauses of one subject that tell of one thing.

was born in Velm + was born in 1961                  was born in Velm in 1961
is in Velm + is in Zorvia                            is in Velm, Zorvia
was written by Ada + was directed by Ada             was written and directed by Ada
had 8 inns in 2010 + had 9 inns in 2020              had 8 inns in 2010 and 9 in 2020
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from graph2text.composing.clauses import Clause
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import (
    FactIds,
    Gap,
    Phrase,
    Words,
    ends_in_comma_name,
    is_compound,
    joined,
    leading_words,
    listed,
    stating,
    without_words,
)
from graph2text.composing.rules.nouns import PERIOD

# These happen once, so their time, their place and their agent are those of one event.
ONCE = frozenset("born die founded established formed built constructed created discovered signed".split())
# These may happen again elsewhere, so only a time and an agent are merged.
FIRST_TIME = frozenset(
    """acquired added approved closed completed deployed designed inspected issued launched modified opened
    placed posted published released reported resolved reviewed submitted updated uploaded""".split()
)
ROLES = {"in": "place", "at": "place", "by": "agent"}
# From the narrowest place to the widest. A property that names none of them is narrower than all.
PLACES = [
    re.compile(rf"(.+ )?({words})( name| code)?")
    for words in (
        "neighbou?rhood|suburb|borough",
        "city|town|village|municipality|locality",
        "county|district",
        "state|province|region|prefecture|canton",
        "country",
        "continent",
    )
]


class Merger:
    def __init__(self, facts: Sequence[OutlineFact], leads_on: Callable[[Clause], bool]) -> None:
        """`leads_on` tells whether a relative clause may follow a clause, which must then come last."""
        self.facts, self.leads_on = facts, leads_on

    def merge(self, clauses: list[Clause]) -> list[Clause]:
        clauses = merged(self._without_known_years(clauses), self._event_key, self._event)
        clauses = merged(clauses, series_key, _series)
        clauses = merged(clauses, _place_key, _place)
        return merged(clauses, self._agent_key, _agent)

    def _without_known_years(self, clauses: list[Clause]) -> list[Clause]:
        """A clause with a full date states the year too, if another has the same words for that."""
        by_facts: dict[tuple[int | None, ...], Clause] = {clause.facts: clause for clause in clauses}
        for year in clauses:
            day = by_facts.get((self.facts[year.facts[0]].within,)) if len(year.facts) == 1 else None
            if day and year.verb and not year.verb.negative and _frame(day) == _frame(year):
                del by_facts[year.facts]
                by_facts[day.facts] = as_one([year, day], stating(day.complement, year.facts))
        return list(by_facts.values())

    def _event_key(self, clause: Clause) -> Hashable:
        verb, role = clause.verb, self._role(clause)
        if not verb or clause.noun or verb.negative or not role:
            return None
        word = "".join(leading_words(clause.complement)[:1]) if verb.lemma == "be" else verb.lemma
        return (verb, word) if word in ONCE or (word in FIRST_TIME and role != "place") else None

    def _event(self, clauses: list[Clause]) -> list[Clause]:
        places = sorted((clause for clause in clauses if self._role(clause) == "place"), key=place_width)
        widths = list(map(place_width, places))
        if len(set(widths)) == len(widths) > 1 and min(widths) >= 0:  # a city of birth and its country
            clauses = [_address(places), *(clause for clause in clauses if clause not in places)]
        by_role = {self._role(clause): clause for clause in reversed(clauses)}
        order = [by_role[role] for role in ("name", "place", "time", "agent") if role in by_role]
        order.sort(key=lambda clause: self._role(clause) != "name" and self._is_better_last(clause))
        is_passive = order[0].is_be
        tails = [without_words(c.complement, 1) if is_passive else c.complement for c in order]
        start = (Words(f"{leading_words(order[0].complement)[0]} ", facts_of(order)),) if is_passive else ()
        return [as_one(order, (*start, *joined(tails, " "))), *(c for c in clauses if c not in order)]

    def _is_better_last(self, clause: Clause) -> bool:
        complement = clause.complement
        return self.leads_on(clause) or is_compound(complement) or ends_in_comma_name(complement)

    def _role(self, clause: Clause) -> str | None:
        """What the complement tells of an event."""
        if not clause.complement or not isinstance(clause.complement[-1], Gap):
            return None
        words = leading_words(clause.complement)
        preposition = " ".join(words[1:] if clause.is_be else words)
        gap = next(part for part in clause.complement if isinstance(part, Gap))
        is_time = gap.style == "on" or self.facts[gap.fact].look.types & {"date", "year"}
        if is_time and preposition in ("", "in", "on"):
            return "time"
        return "name" if words == ["born"] else ROLES.get(preposition)

    def _agent_key(self, clause: Clause) -> Hashable:
        words, gap = leading_words(clause.complement), clause.last_gap
        if not (gap and clause.is_predicate and words[1:] == ["by"] and len(clause.complement) == 2):
            return None
        return None if clause.is_denial else (clause.verb, self.facts[gap.fact].object)


def merged(
    clauses: list[Clause], key: Callable[[Clause], Hashable], merge: Callable[[list[Clause]], list[Clause]]
) -> list[Clause]:
    """The clauses with one key, unless that is None, are merged in the place of the first."""
    groups: dict[Hashable, list[Clause]] = {}
    for i, clause in enumerate(clauses):
        groups.setdefault(key(clause) or i, []).append(clause)
    return [clause for group in groups.values() for clause in (merge(group) if len(group) > 1 else group)]


def as_one(clauses: Sequence[Clause], complement: Phrase) -> Clause:
    """It keeps the statement of the last, whose value ends it."""
    return replace(clauses[-1], facts=facts_of(clauses), complement=complement)


def facts_of(clauses: Sequence[Clause]) -> FactIds:
    return tuple(fact for clause in clauses for fact in clause.facts)


def series_key(clause: Clause) -> Hashable:
    """The same for one property's clauses of different years."""
    found, words = PERIOD.fullmatch(clause.statement.property.words), leading_words(clause.complement[-1:])
    if not found or words[-2:] not in (["in", found[2]], ["for", found[2]]):
        return None
    is_plain = clause.is_predicate and len(clause.facts) == 1 and clause.statement.is_plain
    return (clause.verb, found[1]) if is_plain and not clause.is_users else None


def place_width(clause: Clause) -> int:
    return next((i for i, place in enumerate(PLACES) if place.fullmatch(clause.statement.property.words)), -1)


def _series(clauses: list[Clause]) -> list[Clause]:
    items = [clauses[0].complement]
    for clause in clauses[1:]:
        period = " ".join(leading_words(clause.complement[-1:])[-2:])
        value = next(part for part in clause.complement if not isinstance(part, Words))
        items.append((value, Words(f" {period}", clause.facts)))
    return [as_one(clauses, listed(items))]


def _place_key(clause: Clause) -> Hashable:
    words = leading_words(clause.complement)
    is_place = words in (["in"], ["located", "in"], ["based", "in"]) and clause.topic == "place"
    is_plain = clause.last_gap and clause.is_predicate and clause.is_be and not clause.is_denial
    return (clause.verb, words[0] == "based") if is_place and is_plain else None


def _place(clauses: list[Clause]) -> list[Clause]:
    if len(set(map(place_width, clauses))) < len(clauses):
        return clauses
    return [_address(sorted(clauses, key=place_width))]


def _address(clauses: list[Clause]) -> Clause:
    first, *wider = clauses
    tails = [
        tuple(p._replace(style="plain") if isinstance(p, Gap) else p for p in c.complement[1:]) for c in wider
    ]
    *start, last = joined([first.complement, *tails], ", ")
    if first.statement.property.column and isinstance(last, Gap):
        last = last._replace(has_comma=True)
    return as_one(clauses, (*start, last))


def _agent(clauses: list[Clause]) -> list[Clause]:
    verbs = [(Words(leading_words(clause.complement)[0], clause.facts),) for clause in clauses]
    agent = stating(without_words(clauses[0].complement, 1), facts_of(clauses))
    return [as_one(clauses, (*listed(verbs), Words(" "), *agent))]


def _frame(clause: Clause) -> Hashable:
    """Its words, but for the preposition of its date."""
    words = [part.text for part in (*clause.noun, *clause.complement) if isinstance(part, Words)]
    return clause.verb, re.sub(r"\b(in|on) $", "", "".join(words))
