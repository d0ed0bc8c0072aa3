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
from graph2text.composing.looks import Look
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import (
    Gap,
    Phrase,
    Referent,
    Words,
    ends_in_comma_name,
    is_compound,
    joined,
    leading_words,
    listed,
    stating,
    without_words,
)
from graph2text.composing.rules.nouns import LABELS, PERIOD
from graph2text.composing.slots import LABELLING
from graph2text.english.inflection import PREPOSITIONS, is_adjective, is_participle
from graph2text.english.verbs import Verb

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
MOST_SHARING, MOST_WORDS_SHARING = 5, 7  # complements of one verb, and those that have no value


class Merger:
    def __init__(self, facts: Sequence[OutlineFact], leads_on: Callable[[Clause], bool]) -> None:
        """`leads_on` tells whether a relative clause may follow a clause, which must then come last."""
        self.facts, self.leads_on = facts, leads_on

    def events(self, clauses: list[Clause]) -> list[Clause]:
        """The merges that give one clause with one complement."""
        clauses = _merged(self._without_known_years(clauses), self._event_key, self._event)
        clauses = _merged(clauses, _series_key, _series)
        clauses = _merged(clauses, self._place_key, self._place)
        return _merged(clauses, self._agent_key, self._agent)

    def lists(self, clauses: list[Clause]) -> list[Clause]:
        """The merges that list several complements after one verb."""
        return _merged(clauses, self._list_key, self._list)

    def _without_known_years(self, clauses: list[Clause]) -> list[Clause]:
        """A clause with a full date states the year too, if another has the same words for that."""
        by_fact = {clause.facts: clause for clause in clauses}
        for year in clauses:
            day = by_fact.get((self.facts[year.facts[0]].within,))  # type: ignore[arg-type]
            if (
                day
                and len(year.facts) == 1
                and year.verb
                and not year.verb.negative
                and _frame(day) == _frame(year)
            ):
                del by_fact[year.facts]
                by_fact[day.facts] = _as_one([year, day], stating(day.complement, year.facts))
        return list(by_fact.values())

    def _event_key(self, clause: Clause) -> Hashable:
        verb, role = clause.verb, self._role(clause)
        if not verb or clause.noun or verb.negative or not role:
            return None
        word = (leading_words(clause.complement) or [""])[0] if verb.lemma == "be" else verb.lemma
        return (verb, word) if word in ONCE or (word in FIRST_TIME and role != "place") else None

    def _event(self, clauses: list[Clause]) -> list[Clause]:
        by_role = {self._role(clause): clause for clause in reversed(clauses)}
        order = [by_role[role] for role in ("name", "place", "time", "agent") if role in by_role]
        order.sort(key=lambda clause: self._role(clause) != "name" and self._is_better_last(clause))
        is_passive = order[0].verb and order[0].verb.lemma == "be"
        tails = [without_words(c.complement, 1) if is_passive else c.complement for c in order]
        start = (Words(f"{leading_words(order[0].complement)[0]} ", _facts(order)),) if is_passive else ()
        whole = _as_one(order, (*start, *joined(tails, " ")))
        return [whole, *(clause for clause in clauses if clause not in order)]

    def _is_better_last(self, clause: Clause) -> bool:
        return (
            self.leads_on(clause) or is_compound(clause.complement) or ends_in_comma_name(clause.complement)
        )

    def _role(self, clause: Clause) -> str | None:
        """What the complement tells of an event."""
        if not clause.verb or not clause.complement or not isinstance(clause.complement[-1], Gap):
            return None
        words = leading_words(clause.complement)
        gap = next(part for part in clause.complement if isinstance(part, Gap))
        rest = " ".join(words[clause.verb.lemma == "be" :])
        if rest in ("", "in", "on") and (
            gap.style == "on" or self.facts[gap.fact].look.types & {"date", "year"}
        ):
            return "time"
        return "name" if words == ["born"] else {"in": "place", "at": "place", "by": "agent"}.get(rest)

    def _place_key(self, clause: Clause) -> Hashable:
        words, verb = leading_words(clause.complement), clause.verb
        is_place = words in (["in"], ["located", "in"], ["based", "in"]) and clause.topic == "place"
        is_plain = clause.last_gap and not clause.noun and verb and verb.lemma == "be" and not verb.negative
        return (verb, words[0] == "based") if is_place and is_plain else None

    def _place(self, clauses: list[Clause]) -> list[Clause]:
        if len(set(map(place_width, clauses))) < len(clauses):
            return clauses
        first, *wider = sorted(clauses, key=place_width)
        tails = [
            tuple(p._replace(style="plain") if isinstance(p, Gap) else p for p in c.complement[1:])
            for c in wider
        ]
        return [_as_one([first, *wider], joined([first.complement, *tails], ", "))]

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
        """The same for clauses whose complements are alike enough to be listed."""
        verb, words = clause.verb, leading_words(clause.complement)
        if not verb or clause.noun or not clause.complement or not self._is_short(clause):
            return None
        first, has_value = clause.complement[0], any(isinstance(part, Gap) for part in clause.complement)
        if verb.lemma == "be":
            if clause.starts_with_article:
                return verb, "noun", has_value or len(words) > 3
            if words[:2] == ["marked", "as"]:
                return verb, "marked"
            if has_value and any(map(is_participle, words[words[:1] == ["first"] :][:1])):
                is_apart = (
                    verb.negative
                    or ends_in_comma_name(clause.complement)
                    or words[0] in ("born", "added")
                    or clause.topic == "end"
                )
                return None if is_apart else (verb, "passive")
            if not PREPOSITIONS.intersection(words) and _ends_in_adjective(clause):
                return verb, "adjective"
        elif verb.is_auxiliary:
            is_perfect = verb.lemma == "have" and not verb.negative and words[:1] != ["been"]
            return (verb, "perfect") if is_perfect else None
        elif verb.lemma == "have":
            is_name = (
                isinstance(first, Gap) and first.style == "" and "name" in self.facts[first.fact].look.types
            )
            return verb, words[:1] == ["no"], is_name, _series_key(clause) is None
        if words and words[0] in PREPOSITIONS:
            return None if verb.lemma == "be" else (verb, words[0])
        if isinstance(first, Gap) and first.style == "on":
            return None
        return verb, bool(words), isinstance(clause.complement[-1], Words), has_value

    def _is_short(self, clause: Clause) -> bool:
        is_list = len(clause.facts) > 1 and is_compound(clause.complement)
        if isinstance(clause.complement[-1], Referent):
            return False  # a nameless entity, which a relative clause is to follow
        return not is_list and not any(
            self.facts[i].look.is_long or self.facts[i].look.has_and for i in clause.facts
        )

    def _list(self, clauses: list[Clause]) -> list[Clause]:
        """A long run is cut into lists, and those after the first vary in their form."""
        has_values = any(isinstance(part, Gap) for clause in clauses for part in clause.complement)
        if (
            has_values and clauses[0].verb and clauses[0].verb.lemma == "have"
        ):  # not "a size of 3 and 4 doors"
            clauses = sorted(clauses, key=lambda clause: as_attribute(clause) is not None)
        count = math.ceil(len(clauses) / (MOST_SHARING if has_values else MOST_WORDS_SHARING))
        merged: list[Clause] = []
        for i in range(count):
            group = clauses[i * len(clauses) // count : (i + 1) * len(clauses) // count]
            attributes = [attribute for clause in group if (attribute := as_attribute(clause))]
            if i > 1 and len(attributes) == len(group):
                merged += attributes
            else:
                merged.append(self._one_list(sorted(group, key=self.leads_on), is_again=i == 1))
        return merged

    def _one_list(self, group: list[Clause], is_again: bool) -> Clause:
        verb = group[0].verb
        assert verb
        is_marked = leading_words(group[0].complement)[:2] == ["marked", "as"]
        items = [without_words(clause.complement, 2) if is_marked else clause.complement for clause in group]
        head = (Words("marked as ", _facts(group)),) if is_marked else ()
        whole = _as_one(group, (*head, *listed(items, "or" if verb.negative else "and")))
        can_say_also = is_again and not (verb.is_auxiliary or verb.adverb or verb.negative)
        return replace(whole, verb=verb._replace(adverb="also")) if can_say_also else whole


def _series_key(clause: Clause) -> Hashable:
    """The same for one property's clauses of different years."""
    found, last = PERIOD.fullmatch(clause.statement.property.words), clause.complement[-1:]
    words = leading_words(last)
    is_dated = found and len(words) > 1 and words[-2] in ("in", "for") and words[-1] == found[2]
    is_plain = clause.is_predicate and len(clause.facts) == 1 and clause.statement.is_plain
    return (clause.verb, found[1]) if found and is_dated and is_plain and not clause.is_users else None


def _series(clauses: list[Clause]) -> list[Clause]:
    """As in "had a population of 900 in 2010 and 950 in 2020"."""
    items = [clauses[0].complement]
    for clause in clauses[1:]:
        period = " ".join(leading_words(clause.complement[-1:])[-2:])
        gap = next(part for part in clause.complement if isinstance(part, Gap))
        items.append((gap, Words(f" {period}", clause.facts)))
    return [_as_one(clauses, listed(items))]


def place_width(clause: Clause) -> int:
    return next((i for i, place in enumerate(PLACES) if place.fullmatch(clause.statement.property.words)), -1)


def as_attribute(clause: Clause) -> Clause | None:
    """From "has a weight of 3", "its weight is 3"."""
    words, verb = leading_words(clause.complement), clause.verb
    is_measure = len(clause.complement) == 2 and words[:1] in (["a"], ["an"]) and words[-1] == "of"
    if (
        not (verb and verb.lemma == "have" and not verb.negative and is_measure and len(words) > 2)
        or clause.is_users
    ):
        return None
    noun = (Words(" ".join(words[1:-1]), clause.facts),)
    return replace(
        clause, noun=noun, verb=Verb("be", verb.past, is_auxiliary=True), complement=clause.complement[1:]
    )


def as_predicate(clause: Clause, look: Look) -> Clause:
    """From "its code is A7", "has the code A7". Any other clause is given back."""
    verb, noun = clause.verb, leading_words(clause.noun)
    is_equation = verb and verb.lemma == "be" and not verb.negative and len(clause.complement) == 1
    if not (noun and verb and is_equation and clause.last_gap) or PREPOSITIONS.intersection(noun):
        return clause
    is_label = clause.topic in LABELLING or (noun[-1] in LABELS and look.types & {"number", "code"})
    if not is_label or look.types & {"date", "text"}:
        return clause
    complement = (Words(f"the {' '.join(noun)} ", clause.facts), *clause.complement)
    return replace(clause, noun=(), verb=Verb("have", verb.past), complement=complement)


def _ends_in_adjective(clause: Clause) -> bool:
    """As in "is waterproof" and "is 18 cm wide"."""
    last = clause.complement[-1]
    return isinstance(last, Words) and bool(last.text.split()) and is_adjective(last.text.split()[-1])


def _frame(clause: Clause) -> Hashable:
    """Its words, but for the preposition of its date."""
    words = [part.text for part in (*clause.noun, *clause.complement) if isinstance(part, Words)]
    return clause.verb, re.sub(r"\b(in|on) $", "", "".join(words))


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
