"""Telling together the subjects that have the same fact: "Ada and Bo were born in Velm"."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graph2text.composing import joining
from graph2text.composing.clauses import Clause
from graph2text.composing.merging import facts_of
from graph2text.composing.phrases import Gap, Phrase, Referent, Words, leading_words, listed, stating
from graph2text.composing.telling import PlannedSentence, Teller
from graph2text.composing.wording import TOPICS
from graph2text.english.inflection import PREPOSITIONS, plural
from graph2text.english.verbs import Verb

MOST_SUBJECTS = 8  # that share a verb
MOST_PAIRED = 6  # subjects in a sentence of two clauses


def grouped(clauses: Sequence[Clause]) -> list[list[Clause]]:
    """Those that have the same words, in the order of their topics."""
    groups: dict[object, list[Clause]] = defaultdict(list)
    for clause in clauses:
        parts = (*clause.noun, *clause.complement)
        words = tuple(part.text if isinstance(part, Words) else getattr(part, "noun", "") for part in parts)
        words = ("in ", "") if words == ("located in ", "") else words
        is_alone = clause.verb is None or len(clause.facts) > 1
        groups[clause.verb, bool(clause.noun), words, clause.facts if is_alone else None].append(clause)
    return sorted(groups.values(), key=lambda group: (TOPICS.index(group[0].topic), -len(group)))


def can_invert(clause: Clause) -> bool:
    return clause.is_equation and not clause.has_plural_noun


def inverted(group: Sequence[Clause], teller: Teller, is_past: bool = False) -> Clause:
    """From "the capital of Zorvia is Velm", Velm's clause "is the capital of Zorvia"."""
    facts, statement = facts_of(group), group[0].statement
    noun = "".join(part.text for part in group[0].noun if isinstance(part, Words))
    wording = replace(statement.wording, topic="relations", before=None, after=None)
    complement = (Words(f"the {noun} {group[0].link} ", facts), *_subjects(group, teller))
    assert group[0].verb
    verb = group[0].verb._replace(past=True) if is_past else group[0].verb
    return Clause(replace(statement, wording=wording, sentence=""), facts, verb, complement)


def shared_sentences(groups: Sequence[list[Clause]], node: int, teller: Teller) -> Iterator[PlannedSentence]:
    """Two short clauses share a sentence if the second can end in "there"."""
    parts = [part for group in groups for part in _parts(group)]
    is_place = "place" in teller.entities[node].kinds
    while parts:
        first = parts.pop(0)
        phrase, size = _phrase(first, teller), teller.size(first[0]) + 3 * len(first)
        if is_place and parts and _is_at(first[0]) and _is_at(parts[0][0]) and _has_verb(parts[0][0]):
            second = parts.pop(0)
            *start, words, gap = _phrase(second, teller)
            assert isinstance(words, Words)
            there = Words(f"{words.text[:-3]}there", gap.facts)
            size += teller.size(second[0]) + 3 * len(second)
            link = ", and " if len(first) + len(second) <= MOST_PAIRED else "; "
            phrase = (*phrase, Words(link), *start, there)
        yield PlannedSentence(phrase, None, (node, len(TOPICS)), size)


def _parts(group: list[Clause]) -> list[list[Clause]]:
    first = group[0]
    is_shared = can_invert(first) or (first.is_predicate and _plural_complement(first) is not None)
    count = math.ceil(len(group) / MOST_SUBJECTS) if is_shared else len(group)
    return [group[i * len(group) // count : (i + 1) * len(group) // count] for i in range(count)]


def _phrase(group: Sequence[Clause], teller: Teller) -> Phrase:
    first, facts = group[0], facts_of(group)
    if len(group) == 1:
        return joining.sentence(group, first.statement.subject)
    if can_invert(first):
        assert first.verb
        verb = Words(f" {first.verb.spell()} ", facts)
        return (first.complement[0]._replace(facts=facts), verb, *inverted(group, teller).complement)
    complement = tuple(part._replace(facts=facts) for part in _plural_complement(first) or ())
    clause = replace(first, facts=facts, complement=complement)
    subjects = {clause.statement.subject for clause in group}
    if len(subjects) == 1:
        return joining.sentence(
            [replace(clause, complement=stating(first.complement, facts))], subjects.pop()
        )
    if leading_words(complement)[:1] == ["married"] and first.verb == Verb(
        "be", is_auxiliary=True
    ):  # by turns
        clause = replace(
            clause, verb=Verb("have", is_auxiliary=True), complement=(Words("been ", facts), *complement)
        )
    return (*_subjects(group, teller), Words(" "), *joining.predicate([clause], None))


def _plural_complement(clause: Clause) -> Phrase | None:
    """The complement for several subjects, if it has one: "members of X" for "a member of X"."""
    words, first = leading_words(clause.complement), clause.complement[0] if clause.complement else None
    if isinstance(first, Gap) and (first.style == "a" or first.article == "a"):
        is_noun = first.style == "a" and clause.is_be and not first.noun
        return (first._replace(style="plural"), *clause.complement[1:]) if is_noun else None
    if clause.is_be and words[:1] in (["a"], ["an"], ["the"]):
        if words[0] == "the" or words[-1] not in PREPOSITIONS or len(words) > 4:
            return None
        return (Words(f"{plural(' '.join(words[1:-1]))} {words[-1]} "), *clause.complement[1:])
    return clause.complement


def _is_at(clause: Clause) -> bool:
    """Whether it ends in "in" or "at" and its value."""
    words = leading_words(clause.complement)
    is_simple = clause.is_predicate and len(clause.complement) == 2 and words[-1:] in (["in"], ["at"])
    return is_simple and clause.last_gap is not None and clause.last_gap.style == "" and "part" not in words


def _has_verb(clause: Clause) -> bool:
    """Whether it says more than "is in"."""
    return len(leading_words(clause.complement)) > 1 or not clause.is_be


def _subjects(group: Sequence[Clause], teller: Teller) -> Phrase:
    facts: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for clause in group:
        facts[clause.statement.subject] += clause.facts
    comma = ";" if len(facts) > 2 and any(teller.entities[node].look.has_comma for node in facts) else ","
    return listed([(Referent(node, "listed", facts=own),) for node, own in facts.items()], comma=comma)
