"""Cutting a subject's clauses into sentences, and joining those of each sentence."""

from collections.abc import Sequence
from itertools import combinations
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
from graph2text.english.inflection import is_participle

MOST_JOINED, MOST_LISTINGS = 3, 5  # clauses in a sentence, and neutral ones, which share their verb
NEVER = float("inf")


class Placed(NamedTuple):
    """A clause, and what bears on where its sentence may end."""

    clause: Clause
    size: int  # about how many words it has, with any relative clause
    band: int  # the group of topics that it is in
    ends_sentence: bool = False
    is_opening: bool = False


def form_rank(clause: Clause) -> int:
    """Predicates, denials, attributes, neutral attributes, and sentences of their own."""
    if clause.verb is None:
        return 4
    return 2 + _is_listing(clause) if clause.noun else int(clause.verb.negative)


def cut(placed: Sequence[Placed], length: float, has_pronoun: bool) -> list[list[Placed]]:
    """The cheapest sentences that keep the clauses' order. `length` is the best one in words."""
    best = [(0.0, 0)]  # for each count of clauses, the least cost and where its last sentence begins
    for end in range(1, len(placed) + 1):
        starts = range(max(end - MOST_LISTINGS, 0), end)
        best.append(min((best[i][0] + _cost(placed[i:end], length, has_pronoun), i) for i in starts))
    sentences, end = [], len(placed)
    while end:
        sentences.append(list(placed[best[end][1] : end]))
        end = best[end][1]
    return sentences[::-1]


def _cost(placed: Sequence[Placed], length: float, has_pronoun: bool) -> float:
    """Each sentence costs something, and more if the name must be repeated. So does each thing that jars."""
    clauses, size = [one.clause for one in placed], sum(one.size for one in placed)
    if len(placed) > 1 and all(map(_is_listing, clauses)):
        size -= 2 * (len(placed) - 1)
    cost = (1 if has_pronoun else 2) + 2 * ((size - length) / length) ** 2
    if len(placed) == 1:
        return cost
    if not _can_join(placed, has_pronoun):
        return NEVER
    is_long = len(placed) > 2
    attributes = sum(bool(clause.noun) for clause in clauses)
    verbs = [clause.verb for clause in clauses if clause.verb and not clause.noun]
    cost += 0.8 * (len({one.band for one in placed}) - 1)
    cost += 0.5 * sum(is_compound(clause.complement) for clause in clauses) ** 2
    cost += (0.9 + 1.5 * is_long) * (0 < attributes < len(placed))
    cost += 0.7 * is_long * (len({verb.past for verb in verbs}) > 1)
    cost += 0.8 * (len(set(map(_is_listing, clauses))) - 1)
    cost += 0.4 * any(first == second for first, second in combinations(verbs, 2))
    return cost + placed[0].is_opening * (0.7 + 2 * is_long + 2 * bool(attributes))


def _can_join(placed: Sequence[Placed], has_pronoun: bool) -> bool:
    clauses = [one.clause for one in placed]
    if any(one.ends_sentence for one in placed[:-1]) or any(clause.verb is None for clause in clauses):
        return False
    if all(map(_is_listing, clauses)):
        return has_pronoun or len(placed) == 2
    forms = [bool(clause.noun) for clause in clauses]
    compounds = sum(is_compound(clause.complement) for clause in clauses)
    if forms != sorted(forms) or len(placed) > MOST_JOINED or (len(placed) > 2 and compounds > 1):
        return False
    second = clauses[1].verb
    if (
        placed[0].is_opening
        and second
        and second.past
        and not second.is_auxiliary
        and _has_passive(clauses[0])
    ):
        return False  # "a pilot born in Velm and retired in 2001"
    if has_pronoun or not any(forms):
        return True
    return sum(forms) == 1 and not placed[-1].ends_sentence and not placed[0].is_opening


def sentence(clauses: Sequence[Clause], node: int, has_pronoun: bool = True) -> Phrase:
    """Predicates share the subject, and each attribute has its possessive, if there is a pronoun for it."""
    if clauses[0].verb is None:
        return clauses[0].complement
    predicates = [clause for clause in clauses if clause.is_predicate]
    attributes, subject = clauses[len(predicates) :], Referent(node, "subject")
    if predicates and attributes and not has_pronoun:
        return (
            subject,
            Words(", "),
            *relative(attributes, node, ""),
            Words(", "),
            *predicate(predicates, node),
        )
    parts = [(subject, Words(" "), *predicate(predicates, node))] if predicates else []
    is_gapped = len(attributes) > 1 and all(map(_is_listing, attributes))
    for i, clause in enumerate(attributes):
        rest = without_words(clause.complement, 1) if i and is_gapped else _attribute_predicate(clause)
        parts.append((Referent(node, "possessive", clause.noun, clause.link), Words(" "), *rest))
    if len(parts) == 2 and not is_gapped:
        return (*parts[0], Words(", and "), *parts[1])
    return listed(parts)


def relative(clauses: Sequence[Clause], node: int, pronoun: str) -> Phrase:
    """As in "who was born in Velm and whose spouse is Bo"."""
    predicates = [clause for clause in clauses if clause.is_predicate]
    parts = [(Words(f"{pronoun} "), *predicate(predicates, node))] if predicates else []
    for clause in clauses[len(predicates) :]:
        parts.append(
            where(clause) or (Words("whose "), *clause.noun, Words(" "), *_attribute_predicate(clause))
        )
    return listed(parts)


def where(clause: Clause) -> Phrase:
    """From "Zorvian is spoken in Velm", "where Zorvian is spoken". Empty for a clause of any other form."""
    if clause.verb or len(clause.complement) < 3 or clause.statement.wording.source == "user":
        return ()
    *start, words, last = clause.complement
    if not (isinstance(last, Referent) and isinstance(words, Words) and words.text.endswith(" in ")):
        return ()
    is_plain = not isinstance(start[0], Words) and not words.text.endswith("part in ")
    return (Words("where "), *start, words._replace(text=words.text[:-4])) if is_plain else ()


def predicate(clauses: Sequence[Clause], node: int | None) -> Phrase:
    """Two nouns share their "is", and a denial of the same verb takes "but"."""
    phrases: list[Phrase] = []
    for clause in clauses:
        assert clause.verb
        space = (Words(" "),) if clause.complement else ()
        phrases.append((Agreeing(clause.verb, node, clause.facts), *space, *clause.complement))
    if len(clauses) != 2:
        return listed(phrases)
    first, second = clauses
    assert first.verb and second.verb
    if first.verb.lemma == "be" and first.verb == second.verb and _is_noun(first) and _is_noun(second):
        return listed([phrases[0], second.complement]) if not first.verb.negative else listed(phrases)
    if first.pronoun and second.verb.lemma != "be":
        return (*phrases[0], Words(f" {first.pronoun} "), *phrases[1])
    is_contrast = second.verb.negative and first.verb == second.verb._replace(negative=False)
    return listed(phrases, "but" if is_contrast and first.topic == second.topic else "and")


def _attribute_predicate(clause: Clause) -> Phrase:
    assert clause.verb
    space = (Words(" "),) if clause.complement else ()
    return (Words(clause.verb.spell(clause.has_plural_noun), clause.facts), *space, *clause.complement)


def _is_noun(clause: Clause) -> bool:
    """Whether its complement is a noun phrase that a second one after it cannot be taken to be part of."""
    is_bare = clause.topic != "identity" or len(clause.complement) <= 2
    return clause.starts_with_article and is_bare and not is_compound(clause.complement)


def _has_passive(clause: Clause) -> bool:
    return any(is_participle(word) for part in clause.complement[1:] for word in leading_words((part,))[:1])


def _is_listing(clause: Clause) -> bool:
    is_positive = clause.verb is not None and not clause.verb.negative
    return bool(clause.noun) and is_positive and leading_words(clause.complement)[:2] == ["listed", "as"]
