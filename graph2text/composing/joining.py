"""Cutting a subject's clauses into sentences, and joining those of each sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from graph2text.composing.clauses import Clause
from graph2text.composing.phrases import (
    Agreeing,
    Phrase,
    Referent,
    Words,
    is_compound,
    leading_words,
    listed,
    without_words,
)

MOST_JOINED = 3


class Placed(NamedTuple):
    """A clause, and what bears on where its sentence may end."""

    clause: Clause
    size: int  # about how many words it has, with any relative clause
    band: int  # the group of topics that it is in
    ends_sentence: bool = False
    is_opening: bool = False


def cut(placed: Sequence[Placed], length: float, alone: bool = False) -> list[list[Placed]]:
    """The cheapest sentences that keep the placed' order. `length` is the best one in words.

    With `alone`, the subject has no pronoun, so that attributes would repeat its name in one sentence.
    """
    best: list[tuple[float, int]] = [(0.0, 0)]  # for each count of placed, the cost and where the last began
    for end in range(1, len(placed) + 1):
        starts = range(max(end - MOST_JOINED, 0), end)
        best.append(
            min((best[start][0] + _cost(placed[start:end], length, alone), start) for start in starts)
        )
    sentences, end = [], len(placed)
    while end:
        sentences.append(list(placed[best[end][1] : end]))
        end = best[end][1]
    return sentences[::-1]


def _cost(placed: Sequence[Placed], length: float, alone: bool) -> float:
    clauses = [one.clause for one in placed]
    cost = 1 + ((sum(one.size for one in placed) - length) / length) ** 2 * 2
    if len(placed) == 1:
        return cost
    forms = [clause.is_predicate for clause in clauses]
    is_closed = any(one.ends_sentence for one in placed[:-1]) or any(c.verb is None for c in clauses)
    compounds = sum(is_compound(clause.complement) for clause in clauses)
    if is_closed or forms != sorted(forms, reverse=True) or (len(placed) > 2 and compounds > 1):
        return float("inf")
    attributes = forms.count(False)
    cost += 0.8 * (len({one.band for one in placed}) - 1) + 0.5 * compounds**2
    cost += (0.9 + 0.9 * (len(placed) > 2)) * (0 < attributes < len(placed)) + 1.5 * alone * max(
        attributes - 1, 0
    )
    cost += 0.7 * (len({c.verb.past for c in clauses if c.verb}) - 1) * (len(placed) > 2)
    cost += 0.6 * (len({_is_listing(clause) for clause in clauses}) - 1)
    cost += 0.6 * any(first.verb == second.verb for first, second in _pairs(clauses) if second.is_predicate)
    return cost + placed[0].is_opening * (0.9 + 2 * (len(placed) > 2) + 2 * bool(attributes))


def sentence(clauses: Sequence[Clause], node: int) -> Phrase:
    """Predicates share the subject, and each attribute has its possessive."""
    if clauses[0].verb is None:
        return clauses[0].complement
    predicates = [clause for clause in clauses if clause.is_predicate]
    parts = [(Referent(node, "subject"), Words(" "), *predicate(predicates, node))] if predicates else []
    attributes = clauses[len(predicates) :]
    is_gapped = len(attributes) > 1 and all(map(_is_listing, attributes))
    for i, clause in enumerate(attributes):
        rest = without_words(clause.complement, 1) if i and is_gapped else attribute_predicate(clause)
        parts.append((Referent(node, "possessive", clause.noun), Words(" "), *rest))
    if len(parts) == 2 and not is_gapped:
        return (*parts[0], Words(", and "), *parts[1])
    return listed(parts)


def relative(clauses: Sequence[Clause], node: int, pronoun: str) -> Phrase:
    """As in "who was born in Velm and whose spouse is Bo"."""
    predicates = [clause for clause in clauses if clause.is_predicate]
    parts = [(Words(f"{pronoun} "), *predicate(predicates, node))] if predicates else []
    for clause in clauses[len(predicates) :]:
        parts.append((Words("whose "), *clause.noun, Words(" "), *attribute_predicate(clause)))
    return listed(parts)


def predicate(clauses: Sequence[Clause], node: int | None) -> Phrase:
    phrases: list[Phrase] = []
    for clause in clauses:
        assert clause.verb
        space = (Words(" "),) if clause.complement else ()
        phrases.append((Agreeing(clause.verb, node, clause.facts), *space, *clause.complement))
    verbs = [clause.verb for clause in clauses if clause.verb]
    is_contrast = (
        len(verbs) == 2 and verbs[0].lemma == verbs[1].lemma and verbs[1].negative > verbs[0].negative
    )
    return listed(phrases, "but" if is_contrast else "and")


def attribute_predicate(clause: Clause) -> Phrase:
    assert clause.verb
    space = (Words(" "),) if clause.complement else ()
    return (Words(clause.verb.spell(clause.has_plural_noun), clause.facts), *space, *clause.complement)


def _is_listing(clause: Clause) -> bool:
    is_positive = clause.verb is not None and not clause.verb.negative
    return bool(clause.noun) and is_positive and leading_words(clause.complement)[:2] == ["listed", "as"]


def _pairs(clauses: Sequence[Clause]) -> list[tuple[Clause, Clause]]:
    return [(first, second) for i, first in enumerate(clauses) for second in clauses[i + 1 :]]
