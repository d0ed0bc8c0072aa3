"""Merging the clauses of one subject that share a verb.

was born in Velm + was born in 1961     was born in Velm in 1961
is in Velm + is in Zorvia               is in Velm, Zorvia
has 4 doors + has 8 cylinders           has 4 doors and 8 cylinders
is not a wagon + is not a pickup        is not a wagon or a pickup
"""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from graph2text.composing.clauses import Clause
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import (
    Gap,
    Phrase,
    Words,
    is_compound,
    joined,
    leading_words,
    listed,
    stating,
    without_words,
)
from graph2text.english.inflection import PREPOSITIONS, is_participle

# These happen once, so their time, their place and their agent are those of one event.
ONCE = frozenset(
    "born die founded established formed built constructed created discovered signed held".split()
)
# These may happen again elsewhere, so only a time and an agent are merged.
FIRST_TIME = frozenset("published released launched opened acquired placed completed designed".split())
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
MOST_SHARING, MOST_WORDS_SHARING = 4, 7  # complements of one verb, and those that have no value


class Merger:
    def __init__(self, facts: Sequence[OutlineFact], leads_on: Callable[[Clause], bool]) -> None:
        """`leads_on` tells whether a relative clause may follow a clause, which must then come last."""
        self.facts, self.leads_on = facts, leads_on

    def events(self, clauses: list[Clause]) -> list[Clause]:
        """The merges that give one clause with one complement."""
        clauses = _merged(clauses, self._event_key, self._event)
        clauses = _merged(clauses, self._place_key, self._place)
        return _merged(clauses, self._agent_key, self._agent)

    def lists(self, clauses: list[Clause]) -> list[Clause]:
        """The merges that list several complements after one verb."""
        return _merged(clauses, self._list_key, self._list)

    def _event_key(self, clause: Clause) -> Hashable:
        verb, role = clause.verb, self._role(clause)
        if not verb or clause.noun or verb.negative or not role:
            return None
        word = (leading_words(clause.complement) or [""])[0] if verb.lemma == "be" else verb.lemma
        return (verb, word) if word in ONCE or (word in FIRST_TIME and role != "place") else None

    def _event(self, clauses: list[Clause]) -> list[Clause]:
        by_role: dict[str | None, Clause] = {}
        for clause in sorted(clauses, key=lambda clause: "year" in self.facts[clause.facts[0]].look.types):
            by_role.setdefault(self._role(clause), clause)
        order = [by_role[role] for role in ("place", "time", "agent") if role in by_role]
        order.sort(key=lambda clause: self.leads_on(clause) or is_compound(clause.complement))
        shared = 1 if order[0].verb and order[0].verb.lemma == "be" else 0
        tails = [without_words(c.complement, shared) if shared else c.complement for c in order]
        start = (Words(f"{leading_words(order[0].complement)[0]} ", _facts(order)),) if shared else ()
        whole = _as_one(order, (*start, *joined(tails, " ")))
        return [whole, *(clause for clause in clauses if clause not in order)]

    def _role(self, clause: Clause) -> str | None:
        """What the complement tells of an event."""
        if not clause.verb or not clause.complement or not isinstance(clause.complement[-1], Gap):
            return None
        words = leading_words(clause.complement)[clause.verb.lemma == "be" :]
        gap = next(part for part in clause.complement if isinstance(part, Gap))
        is_time = gap.style == "on" or self.facts[gap.fact].look.types & {"date", "year"}
        if is_time and words in ([], ["in"], ["on"]):
            return "time"
        return {"in": "place", "at": "place", "by": "agent"}.get(" ".join(words))

    def _place_key(self, clause: Clause) -> Hashable:
        words = leading_words(clause.complement)
        is_place = words in (["in"], ["located", "in"], ["based", "in"]) and clause.topic == "place"
        verb = clause.verb
        is_plain = clause.last_gap and not clause.noun and verb and verb.lemma == "be" and not verb.negative
        return (verb, words[0] == "based") if is_place and is_plain else None

    def _place(self, clauses: list[Clause]) -> list[Clause]:
        if len({self._width(clause) for clause in clauses}) < len(clauses):
            return clauses
        first, *wider = sorted(clauses, key=self._width)
        tails = [
            tuple(
                part._replace(style="plain") if isinstance(part, Gap) else part for part in c.complement[1:]
            )
            for c in wider
        ]
        return [_as_one([first, *wider], joined([first.complement, *tails], ", "))]

    def _width(self, clause: Clause) -> int:
        words = clause.statement.property.words
        return next((i for i, place in enumerate(PLACES) if place.fullmatch(words)), -1)

    def _agent_key(self, clause: Clause) -> Hashable:
        words, gap = leading_words(clause.complement), clause.last_gap
        if not (gap and clause.is_predicate and words[1:] == ["by"] and len(clause.complement) == 2):
            return None
        return None if clause.verb and clause.verb.negative else (clause.verb, self.facts[gap.fact].object)

    def _agent(self, clauses: list[Clause]) -> list[Clause]:
        """As in "was written and directed by Ada"."""
        verbs = [(Words(leading_words(clause.complement)[0], clause.facts),) for clause in clauses]
        agent = stating(without_words(clauses[0].complement, 1), _facts(clauses))
        return [_as_one(clauses, (*listed(verbs), Words(" "), *agent))]

    def _list_key(self, clause: Clause) -> Hashable:
        verb, words = clause.verb, leading_words(clause.complement)
        is_long = any(self.facts[i].look.is_long for i in clause.facts)
        if not verb or clause.noun or not clause.complement or is_long or is_compound(clause.complement):
            return None
        first, last = clause.complement[0], clause.complement[-1]
        if verb.lemma == "be" and (
            words[:1] in (["a"], ["an"], ["the"]) or getattr(first, "style", "") == "a"
        ):
            return verb, "noun", len(words) > 2 or len(clause.complement) > 1
        if verb.lemma == "be" and words[:2] == ["marked", "as"]:
            return verb, "marked"
        if verb.lemma == "be" and words and is_participle(words[0]) and len(clause.complement) > 1:
            return None if verb.negative else (verb, "passive")
        if verb.lemma == "have" and not verb.is_auxiliary:
            return verb, words[:1] == ["no"]
        if verb.is_auxiliary and verb.lemma != "be":
            return None
        if words and words[0] in PREPOSITIONS or getattr(first, "style", "") == "on":
            return None
        return verb, bool(words), isinstance(last, Words), len(clause.complement) > 1

    def _list(self, clauses: list[Clause]) -> list[Clause]:
        has_values = any(isinstance(part, Gap) for clause in clauses for part in clause.complement)
        is_marked = leading_words(clauses[0].complement)[:2] == ["marked", "as"]
        count = math.ceil(len(clauses) / (MOST_SHARING if has_values else MOST_WORDS_SHARING))
        size, merged = math.ceil(len(clauses) / count), []
        for start in range(0, len(clauses), size):
            group = sorted(clauses[start : start + size], key=self.leads_on)
            items = [without_words(c.complement, 2) if is_marked else c.complement for c in group]
            head = (Words("marked as ", _facts(group)),) if is_marked else ()
            conjunction = "or" if group[0].verb and group[0].verb.negative else "and"
            merged.append(_as_one(group, (*head, *listed(items, conjunction))))
        return merged


def _merged(
    clauses: list[Clause], key: Callable[[Clause], Hashable], merge: Callable[[list[Clause]], list[Clause]]
) -> list[Clause]:
    """The clauses with one key, unless that is None, are merged in the place of the first."""
    groups: dict[Hashable, list[Clause]] = {}
    for i, clause in enumerate(clauses):
        groups.setdefault(key(clause) or i, []).append(clause)
    return [clause for group in groups.values() for clause in (merge(group) if len(group) > 1 else group)]


def _as_one(clauses: Sequence[Clause], complement: Phrase) -> Clause:
    """It keeps the statement of the last, whose value ends it."""
    return replace(clauses[-1], facts=_facts(clauses), complement=complement)


def _facts(clauses: Sequence[Clause]) -> tuple[int, ...]:
    return tuple(fact for clause in clauses for fact in clause.facts)
