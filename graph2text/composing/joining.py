"""Cutting a subject's clauses into sentences, and joining those of each sentence."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from graph2text.composing.clauses import Clause
from graph2text.composing.listing import MARKED, is_code_list
from graph2text.composing.phrases import (
    Agreeing,
    Phrase,
    Referent,
    Words,
    ends_in_comma_name,
    is_compound,
    leading_words,
    listed,
    without_words,
)
from graph2text.english.inflection import is_participle
from graph2text.english.verbs import Verb

MOST_JOINED, MOST_LISTINGS = 3, 6  # clauses in a sentence, and neutral ones, which share their verb
NEVER = float("inf")


class Placed(NamedTuple):
    """A clause, and what bears on where its sentence may end."""

    clause: Clause
    size: int  # about how many words it has, with any relative clause
    band: int  # the group of topics that it is in
    ends_sentence: bool = False
    is_opening: bool = False
    is_first: bool = False
    front: Phrase = ()  # what its sentence begins with: "in 1957, "
    subject: Phrase = ()  # what stands for its subject, if that is more than a name


def form_rank(clause: Clause) -> int:
    """Predicates, long lists, denials, neutral flags, attributes, codes, neutral attributes, and the rest."""
    if clause.verb is None:
        return 8
    if clause.stands_alone:
        return 4
    if clause.noun:
        return 7 if is_listing(clause) else 5
    if is_code_list(clause):
        return 6
    if leading_words(clause.complement)[:2] == MARKED:
        return 3 + clause.is_denial
    return 2 if clause.verb.negative else int(len(clause.facts) > 2 and clause.verb.lemma == "have")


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
    if len(placed) > 1 and all(map(is_listing, clauses)):
        size = max(size // 2, min(size, int(length)))
    cost = (1 if has_pronoun else 2) + 2 * ((size - length) / length) ** 2
    if len(placed) == 1:
        return cost + 3 * (placed[0].is_opening and not clauses[0].facts)  # "Velm is a town."
    if not _can_join(placed, has_pronoun):
        return NEVER
    is_long = len(placed) > 2
    attributes = sum(bool(clause.noun) for clause in clauses)
    verbs = [clause.verb for clause in clauses if clause.verb and not clause.noun]
    cost += 0.8 * (len({one.band for one in placed}) - 1)
    cost += 0.5 * sum(is_compound(clause.complement) for clause in clauses) ** 2
    cost += (1.8 + 1.5 * is_long) * (0 < attributes < len(placed))
    cost += 0.7 * is_long * (len({verb.past for verb in verbs}) > 1)
    cost += 1.5 * (len(set(map(is_listing, clauses))) - 1)
    cost += 0.4 * any(first == second for first, second in combinations(verbs, 2))
    cost += 3 * (is_long and placed[0].is_opening and not clauses[0].facts)
    return cost + placed[0].is_opening * (0.7 * (not clauses[0].pronoun) + 2 * is_long + 2 * bool(attributes))


def _can_join(placed: Sequence[Placed], has_pronoun: bool) -> bool:
    clauses = [one.clause for one in placed]
    first, last = placed[0], placed[-1]
    if any(one.ends_sentence for one in placed[:-1]) or any(clause.verb is None for clause in clauses):
        return False
    if all(map(is_listing, clauses)):
        return True
    if any(is_code_list(clause) or clause.stands_alone for clause in clauses):
        return False
    are_attributes = [bool(clause.noun) for clause in clauses]
    if are_attributes != sorted(are_attributes) or len(placed) > MOST_JOINED + all(are_attributes):
        return False
    has_inner_list = any(is_compound(clause.complement) for clause in clauses[:-1])
    if len(placed) > 2 and (
        has_inner_list or (len(last.clause.facts) > 2 and is_compound(last.clause.complement))
    ):
        return False
    second = clauses[1].verb
    if first.is_opening and has_passive(first.clause) and second and second.past and not second.is_auxiliary:
        return False  # "a pilot born in Velm and retired in 2001"
    if has_pronoun or not any(are_attributes):
        return True
    if all(are_attributes):
        return not any(map(is_listing, clauses)) and any(clause.topic != "people" for clause in clauses)
    can_fold = first.is_first and not (first.is_opening or last.ends_sentence or is_listing(last.clause))
    return can_fold and sum(are_attributes) == 1


def sentence(clauses: Sequence[Clause], node: int, has_pronoun: bool = True) -> Phrase:
    """Predicates share the subject, and each attribute has its possessive, if there is a pronoun for it."""
    if clauses[0].verb is None:
        return clauses[0].complement
    predicates = [clause for clause in clauses if clause.is_predicate]
    attributes, subject, space = clauses[len(predicates) :], Referent(node, "subject"), Words(" ")
    is_gapped = len(attributes) > 1 and all(map(is_listing, attributes))
    if predicates and attributes and not has_pronoun:
        whose = relative(attributes, node, "")
        return (subject, Words(", "), *whose, Words(", "), *predicate(predicates, node))
    if len(attributes) > 1 and not (has_pronoun or is_gapped):
        each = [(Words("the "), *clause.noun, space, *attribute_predicate(clause)) for clause in attributes]
        return (Words("for "), Referent(node, "object"), Words(", "), *listed(each))
    parts = [(subject, space, *predicate(predicates, node))] if predicates else []
    for i, clause in enumerate(attributes):
        rest = without_words(clause.complement, 1) if i and is_gapped else attribute_predicate(clause)
        owner = (Referent(node, "possessive", clause.noun, clause.link),)
        parts.append((*(clause.noun if i and not has_pronoun else owner), space, *rest))
    if len(parts) == 2 and predicates:
        return (*parts[0], Words(", and "), *parts[1])
    return listed(parts)


def fronted(clauses: Sequence[Clause], node: int, has_pronoun: bool) -> Phrase:
    """As in "Founded in 1902, Osk Air is in Velm". Empty unless the first tells of an origin in that form."""
    first, *rest = clauses
    is_origin = first.topic == "origin" and first.is_be and first.is_predicate and not first.is_denial
    is_passive = any(map(is_participle, leading_words(first.complement)[:1])) and len(first.complement) > 1
    if not (is_origin and is_passive and rest and rest[0].is_predicate) or first.is_users:
        return ()
    return (
        ()
        if is_compound(first.complement)
        else (*first.complement, Words(", "), *sentence(rest, node, has_pronoun))
    )


def relative(clauses: Sequence[Clause], node: int, pronoun: str) -> Phrase:
    """As in "who was born in Velm and whose spouse is Bo"."""
    predicates = [clause for clause in clauses if clause.is_predicate]
    parts = [(Words(f"{pronoun} "), *predicate(predicates, node))] if predicates else []
    for clause in clauses[len(predicates) :]:
        parts.append(
            where(clause) or (Words("whose "), *clause.noun, Words(" "), *attribute_predicate(clause))
        )
    return listed(parts)


def where(clause: Clause) -> Phrase:
    """From "Zorvian is spoken in Velm", "where Zorvian is spoken". Empty for a clause of any other form."""
    if clause.verb or len(clause.complement) < 3 or clause.is_users:
        return ()
    *start, words, last = clause.complement
    if not (isinstance(last, Referent) and isinstance(words, Words) and words.text.endswith(" in ")):
        return ()
    is_plain = not isinstance(start[0], Words) and not words.text.endswith("part in ")
    return (Words("where "), *start, words._replace(text=words.text[:-4])) if is_plain else ()


def predicate(clauses: Sequence[Clause], node: int | None) -> Phrase:
    phrases: list[Phrase] = []
    for clause in clauses:
        assert clause.verb
        space = (Words(" "),) if clause.complement else ()
        phrases.append((Agreeing(clause.verb, node, clause.facts), *space, *clause.complement))
    return _pair(clauses[0], clauses[1], phrases[0], phrases[1]) if len(clauses) == 2 else listed(phrases)


def _pair(first: Clause, second: Clause, start: Phrase, end: Phrase) -> Phrase:
    """As in "is a town with 8 inns", "is a pilot who lives in Velm", "is a pilot and a member"."""
    assert first.verb and second.verb
    is_opening = first.topic == "identity" and first.starts_with_article and first.verb.lemma == "be"
    has = second.verb == Verb("have", first.verb.past) and second.complement
    if (
        has
        and is_opening
        and not (has_passive(first) or first.verb.negative or "of" in leading_words(first.complement))
    ):
        space = Words(", " if first.statement.property.column and ends_in_comma_name(start) else " ")
        return (*start, space, Words("with ", second.facts), *second.complement)
    if first.pronoun and not (second.is_be and second.starts_with_article):
        return (*start, Words(f" {first.pronoun} "), *end)
    is_short = has and not (is_compound(first.complement) or is_compound(second.complement))
    if (
        first.verb == second.verb
        and not first.verb.negative
        and (is_short or _is_noun(first) and _is_noun(second))
    ):
        return listed([start, second.complement])
    is_wide = second.is_be and len(second.facts) > 1 and has_passive(second)
    if is_wide or (first.is_denial and not second.is_denial):  # so that neither seems part of the other
        return (*start, Words(", and "), *end)
    is_contrast = second.verb.negative and first.verb == second.verb._replace(negative=False)
    return listed(
        [start, end], "but" if is_contrast and first.topic == second.topic and not is_opening else "and"
    )


def attribute_predicate(clause: Clause) -> Phrase:
    assert clause.verb
    space = (Words(" "),) if clause.complement else ()
    return (Words(clause.verb.spell(clause.has_plural_noun), clause.facts), *space, *clause.complement)


def _is_noun(clause: Clause) -> bool:
    """Whether its complement is a noun phrase that a second one after it cannot be taken to be part of."""
    is_bare = clause.topic != "identity" or len(clause.complement) <= 2
    return clause.starts_with_article and is_bare and not is_compound(clause.complement)


def has_passive(clause: Clause) -> bool:
    return any(is_participle(word) for part in clause.complement[1:] for word in leading_words((part,))[:1])


def is_listing(clause: Clause) -> bool:
    is_positive = clause.verb is not None and not clause.verb.negative
    return bool(clause.noun) and is_positive and leading_words(clause.complement)[:2] == ["listed", "as"]
