"""Listing the complements of one subject's clauses after the verb that they share.

has 4 doors + has 8 cylinders           has 4 doors and 8 cylinders
is not a wagon + is not a pickup        is not a wagon or a pickup
"""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from graph2text.composing.clauses import Clause
from graph2text.composing.looks import Look
from graph2text.composing.merging import as_one, facts_of, merged, series_key
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import (
    Gap,
    Referent,
    Words,
    ends_in_comma_name,
    is_compound,
    leading_words,
    listed,
    without_words,
)
from graph2text.composing.rules.nouns import LABELS
from graph2text.composing.slots import LABELLING
from graph2text.english.inflection import PREPOSITIONS, is_adjective, is_participle
from graph2text.english.verbs import Verb

MOST_WITH_VALUES, MOST_WITHOUT = 5, 7  # items in a list
FEWEST_CODES, MOST_CODES = 3, 8
IN_PERIOD = re.compile(r" in \d{4}")
MARKED = ["marked", "as"]  # a neutral flag begins so


class Lister:
    def __init__(self, facts: Sequence[OutlineFact], leads_on: Callable[[Clause], bool]) -> None:
        self.facts, self.leads_on = facts, leads_on

    def merge(self, clauses: list[Clause]) -> list[Clause]:
        return merged(clauses, self._key, self._lists)

    def _key(self, clause: Clause) -> Hashable:
        """The same for clauses whose complements are alike enough to be listed."""
        verb, words = clause.verb, leading_words(clause.complement)
        if not (verb and clause.is_predicate and clause.complement and self._is_short(clause)):
            return None
        first, last = clause.complement[0], clause.complement[-1]
        if clause.is_be:
            is_cell = self.facts[clause.facts[0]].property.column is not None
            form = _form_after_be(clause) or (is_cell and _is_short_phrase(clause) and "phrase")
            return (verb, form) if form else None
        if verb.is_auxiliary:
            is_perfect = verb.lemma == "have" and not verb.negative and words[:1] != ["been"]
            return verb if is_perfect else None
        if verb.lemma == "have":
            starts_with_name = isinstance(first, Gap) and "name" in self.facts[first.fact].look.types
            is_role = starts_with_name and "as" in leading_words((last,))  # "has Ada as a member"
            return verb, words[:1] == ["no"], is_role, series_key(clause) is None
        if verb.lemma == "take" and words[:1] in (["place"], ["part"]):
            return None
        if words and words[0] in PREPOSITIONS:
            return verb, words[0]
        if isinstance(first, Gap) and first.style == "on":
            return None
        return verb, bool(words), isinstance(last, Words), _has_value(clause)

    def _is_short(self, clause: Clause) -> bool:
        """A list or a long value is not, and nor is a nameless entity, which a relative clause follows."""
        is_list = len(clause.facts) > 1 and is_compound(clause.complement)
        is_long = any(self.facts[i].look.is_long or self.facts[i].look.has_and for i in clause.facts)
        return not (is_list or is_long or clause.stands_alone or isinstance(clause.complement[-1], Referent))

    def _lists(self, clauses: list[Clause]) -> list[Clause]:
        """A long run is cut up. Its second list has "also", and later ones become attributes if they can."""
        count = math.ceil(
            len(clauses) / (MOST_WITH_VALUES if any(map(_has_value, clauses)) else MOST_WITHOUT)
        )
        clauses = sorted(clauses, key=_ends_in_amount)  # not "a size of 3 and 4 doors"
        lists: list[Clause] = []
        for i in range(count):
            group = clauses[i * len(clauses) // count : (i + 1) * len(clauses) // count]
            attributes = list(filter(None, map(as_attribute, group)))
            if i > 1 and len(attributes) == len(group):
                lists += attributes
            else:
                lists.append(_one_list(sorted(group, key=self.leads_on), is_second=i == 1))
        return lists


def as_attribute(clause: Clause) -> Clause | None:
    """From "has a weight of 3", "its weight is 3"."""
    words, verb = leading_words(clause.complement), clause.verb
    is_measure = (
        len(clause.complement) == 2 and len(words) > 2 and words[0] in ("a", "an") and words[-1] == "of"
    )
    if not (is_measure and verb and verb.lemma == "have") or verb.negative or clause.is_users:
        return None
    noun, be = (Words(" ".join(words[1:-1]), clause.facts),), Verb("be", verb.past, is_auxiliary=True)
    return replace(clause, noun=noun, verb=be, complement=clause.complement[1:])


def as_predicate(clause: Clause, look: Look) -> Clause:
    """From "its code is A7", "has the code A7". Any other clause is given back."""
    verb, noun = clause.verb, leading_words(clause.noun)
    if not (verb and noun and clause.is_equation) or clause.is_users or PREPOSITIONS.intersection(noun):
        return clause
    is_label = clause.topic in LABELLING or (noun[-1] in LABELS and look.types & {"number", "code"})
    if not is_label or verb.negative or look.types & {"date", "text"}:
        return clause
    complement = (Words(f"the {' '.join(noun)} ", clause.facts), *clause.complement)
    return replace(clause, noun=(), verb=Verb("have", verb.past), complement=complement)


def with_codes_gathered(clauses: list[Clause], facts: Sequence[OutlineFact]) -> list[Clause]:
    """A table's identifiers make one list: "is listed with the SKU A7, the lot 4 and the bin B2"."""
    codes = {}
    for clause in clauses:
        fact = facts[clause.facts[0]]
        is_code = clause.topic == "codes" and fact.property.column and fact.look.types & {"code", "number"}
        if is_code and (predicate := as_predicate(clause, fact.look)) is not clause:
            codes[clause] = predicate
    if not FEWEST_CODES <= len(codes) <= MOST_CODES:
        return clauses
    group = list(codes.values())
    words = (Words("listed with ", facts_of(group)), *listed([clause.complement for clause in group]))
    whole = replace(as_one(group, words), verb=Verb("be", is_auxiliary=True))
    return [*(clause for clause in clauses if clause not in codes), whole]


def is_code_list(clause: Clause) -> bool:
    return clause.topic == "codes" and leading_words(clause.complement) == ["listed", "with"]


def _form_after_be(clause: Clause) -> str | None:
    words, last = leading_words(clause.complement), clause.complement[-1]
    if clause.starts_with_article:
        return "long noun" if _has_value(clause) or len(words) > 3 else "noun"
    if words[:2] == MARKED:
        return "marked"
    verb = "".join(words[1:2] if words[:1] == ["first"] else words[:1])
    if _has_value(clause) and is_participle(verb):
        is_apart = clause.is_denial or verb in ("born", "added") or clause.topic == "end"
        return None if is_apart or ends_in_comma_name(clause.complement) else "passive"
    if not isinstance(last, Words) or PREPOSITIONS.intersection(words[:1]):
        return None
    is_quality = not _has_value(clause) or any(map(is_adjective, last.text.split()[-1:]))  # "18 cm wide"
    return "adjective" if is_quality else None


def _ends_in_amount(clause: Clause) -> bool:
    is_bare = leading_words(clause.complement)[-1:] == ["of"] and clause.statement.property.column is not None
    return bool(as_attribute(clause)) or is_bare


def _is_short_phrase(clause: Clause) -> bool:
    """Whether its complement is one such as "in room 4", and ends clearly."""
    words, complement = leading_words(clause.complement), clause.complement
    is_closed = not (is_compound(complement) or ends_in_comma_name(complement) or clause.is_denial)
    return is_closed and not PREPOSITIONS.isdisjoint(words[:1]) and "latitude" not in words


def _one_list(group: list[Clause], is_second: bool) -> Clause:
    verb = group[0].verb
    assert verb
    is_marked = leading_words(group[0].complement)[:2] == MARKED
    items = [without_words(clause.complement, 2) if is_marked else clause.complement for clause in group]
    last = items[-1][-1]
    ends = {item[-1].text if isinstance(item[-1], Words) else "" for item in items}
    if len(ends) == 1 and IN_PERIOD.fullmatch(ends.pop()):  # "8 inns and 9 farms in 2010"
        items = [*(item[:-1] for item in items[:-1]), (*items[-1][:-1], last._replace(facts=facts_of(group)))]
    head = (Words("marked as ", facts_of(group)),) if is_marked else ()
    whole = as_one(group, (*head, *listed(items, "or" if verb.negative else "and")))
    can_say_also = is_second and not (verb.is_auxiliary or verb.adverb or verb.negative)
    return replace(whole, verb=verb._replace(adverb="also")) if can_say_also else whole


def _has_value(clause: Clause) -> bool:
    return any(isinstance(part, Gap) for part in clause.complement)
