"""Saying first what a thing is: "is a 1994 drama film directed by Ada Holt"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from graph2text.composing.choosing import GENDER
from graph2text.composing.clauses import Clause, ClauseMaker
from graph2text.composing.entities import IS_A, Entity
from graph2text.composing.phrases import (
    Gap,
    Phrase,
    Words,
    is_compound,
    joined,
    leading_words,
    listed,
    stating,
)
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_participle, split_at_head
from graph2text.english.names import as_common_noun
from graph2text.english.verbs import Verb

MOST_BEFORE, MOST_AFTER = 3, 2
FOLDED_TOPICS = ("identity", "origin", "place", "people")
HUMANS = {"he": "man", "she": "woman"}


def with_opening(
    clauses: list[Clause], entity: Entity, maker: ClauseMaker, leads_on: Callable[[Clause], bool], folds: bool
) -> tuple[Clause | None, list[Clause]]:
    """The opening, if a noun says what the entity is, and the other clauses. Sets the entity's noun."""
    facts = maker.facts
    kinds = [clause for clause in clauses if _is_noun(clause, maker)]
    has_given_noun = bool(entity.noun) and not entity.is_nameless
    if not kinds and not has_given_noun:
        return None, clauses
    nouns = {i: as_common_noun(facts[i].look.text or "") for clause in kinds for i in clause.facts}
    rest = [clause for clause in clauses if clause not in kinds]
    for clause in [clause for clause in rest if _may_precede(clause)]:
        values = {i: as_common_noun(facts[i].look.text or "") for i in clause.facts}
        if all(any(_ends_with(value, noun) for noun in nouns.values()) for value in values.values()):
            nouns |= values  # the genre "drama film", of a film
            rest.remove(clause)
    heads = _distinct(nouns, entity)
    before = sorted(
        (c for c in rest if _may_precede(c) and _is_modifier(c, maker)), key=lambda c: _rank(c, maker)
    )
    is_first_name = bool(heads) and not nouns[next(iter(heads))][:1].islower()
    before = [] if is_first_name else before[:MOST_BEFORE]
    rest = [clause for clause in rest if clause not in before]
    items: list[Phrase] = [(Gap(i, "a", covered),) for i, covered in heads.items()]
    words = [nouns[i] for i in heads]
    if has_given_noun and not any(_ends_with(noun, entity.noun) for noun in words):
        items.insert(0, (Words(f"{indefinite_article(entity.noun)} {entity.noun}"),))
        words.insert(0, entity.noun)
    if before:
        noun: Phrase = (
            (items[0][0]._replace(style="lower"),) if isinstance(items[0][0], Gap) else (Words(words[0]),)
        )
        if words == ["human"] and entity.pronoun in HUMANS and (sex := _sex(before, maker)):
            before.remove(sex)
            noun = (Words(HUMANS[entity.pronoun], (*noun[0].facts, *sex.facts)),)
        items[0] = _with_article(joined([*(_before(clause, maker) for clause in before), noun], " "))
    entity.noun = entity.noun or _head(words)
    phrase = listed(items)
    can_fold = folds and not PREPOSITIONS.intersection(words[-1].split())
    after = _foldable(rest, entity, maker, leads_on) if can_fold else []
    for i, (clause, folded) in enumerate(after):
        is_passive = bool(i) and _is_passive(folded)
        phrase += (
            Words(" and " if is_passive and _is_passive(after[0][1]) else ", " if is_passive else " "),
        )
        phrase += folded
        rest.remove(clause)
    stated = tuple(dict.fromkeys(i for part in phrase for i in part.facts))
    last = after[-1][0] if after else (kinds or clauses)[0]
    statement = replace(last.statement, wording=replace(last.statement.wording, topic="identity"))
    verb = Verb("be", entity.is_past, is_auxiliary=True)
    return Clause(statement, stated, verb, phrase), rest


def _is_noun(clause: Clause, maker: ClauseMaker) -> bool:
    statement = clause.statement
    has_words = all("name" in maker.facts[i].look.types and maker.facts[i].look.text for i in clause.facts)
    is_a = statement.sentence == f"{IS_A}." and clause.topic == "identity"
    return is_a and has_words and statement.is_plain


def _distinct(nouns: dict[int, str], entity: Entity) -> dict[int, tuple[int, ...]]:
    """The nouns that say more than the others, and the facts that each states: a "silent film" is a film."""
    heads: dict[int, tuple[int, ...]] = {}
    for i in sorted(nouns, key=lambda i: (nouns[i] == "human", -len(nouns[i]))):
        is_implied = nouns[i] == "human" and entity.is_person
        fuller = next((j for j in heads if is_implied or _ends_with(nouns[j], nouns[i])), i)
        heads[fuller] = (*heads.get(fuller, ()), i)
    return {i: heads[i] for i in sorted(heads, key=lambda i: (len(nouns[i].split()) > 3, i))}


def _ends_with(phrase: str, noun: str) -> bool:
    return f" {phrase}".endswith(f" {noun}") and not PREPOSITIONS.intersection(
        phrase.removesuffix(noun).split()
    )


def _head(nouns: Sequence[str]) -> str:
    """The one word by which the entity can be called later, if its nouns agree on one."""
    heads = {split_at_head(noun)[1] for noun in nouns}
    head = heads.pop() if len(heads) == 1 else ""
    return head if head.islower() and analysis_as(head, "NN") else ""


def _may_precede(clause: Clause) -> bool:
    statement = clause.statement
    is_whole = clause.facts == tuple(statement.facts) and statement.sentence in statement.wording.say
    return bool(statement.wording.before) and is_whole and statement.is_plain


def _is_modifier(clause: Clause, maker: ClauseMaker) -> bool:
    look = maker.facts[clause.facts[0]].look
    words = (look.text or "").split()
    is_short = 0 < len(words) <= 3 and not look.has_comma and not PREPOSITIONS.intersection(words)
    is_noun = is_short and analysis_as(words[-1], "NNS") and len(words) > 1
    return len(clause.facts) == 1 and (
        "year" in look.types or (is_short and not is_noun) or "flag" in look.types
    )


def _rank(clause: Clause, maker: ClauseMaker) -> int:
    """As in "a 1994 Danish drama film" and "a female Danish pilot"."""
    look = maker.facts[clause.facts[0]].look
    if "year" in look.types or GENDER.fullmatch(clause.statement.property.words):
        return 0
    return 1 if "adjective" in look.types else 2


def _sex(clauses: Sequence[Clause], maker: ClauseMaker) -> Clause | None:
    return next((c for c in clauses if GENDER.fullmatch(c.statement.property.words)), None)


def _before(clause: Clause, maker: ClauseMaker) -> Phrase:
    phrase = maker.phrase(clause.statement.wording.before or "", clause.statement)
    return tuple(
        part._replace(style="lower" if part.style == "lower" else "bare") if isinstance(part, Gap) else part
        for part in phrase
    )


def _with_article(phrase: Phrase) -> Phrase:
    first = phrase[0]
    if isinstance(first, Gap):
        return (first._replace(after_article=True), *phrase[1:])
    assert isinstance(first, Words)
    return (Words(f"{indefinite_article(first.text)} "), *phrase)


def _foldable(
    clauses: Sequence[Clause], entity: Entity, maker: ClauseMaker, leads_on: Callable[[Clause], bool]
) -> list[tuple[Clause, Phrase]]:
    """The clauses that can follow the noun without their verb, each with its words. Passives come last."""
    found = [(clause, phrase) for clause in clauses if (phrase := _folded(clause, entity, maker))]
    found.sort(key=lambda pair: _is_passive(pair[1]))
    chosen: list[tuple[Clause, Phrase]] = []
    for clause, phrase in found:
        if not chosen or (_is_passive(phrase) and len(chosen) < MOST_AFTER and len(clause.facts) <= 2):
            chosen.append((clause, phrase))
            if leads_on(clause) or (_is_passive(phrase) and is_compound(phrase)):
                break
    return chosen


def _folded(clause: Clause, entity: Entity, maker: ClauseMaker) -> Phrase:
    statement, verb = clause.statement, clause.verb
    if not statement.is_plain or len(clause.facts) > 4:
        return ()
    is_whole = clause.facts == tuple(statement.facts) and statement.sentence in statement.wording.say
    if statement.wording.after and is_whole:
        return stating(maker.phrase(statement.wording.after, statement), ())
    if not verb or clause.noun or verb.lemma != "be" or verb.negative or verb.adverb:
        return ()
    words = leading_words(clause.complement)
    if entity.is_person or clause.topic not in FOLDED_TOPICS or len(clause.complement) < 2:
        return clause.complement if words[:1] == ["born"] else ()
    return clause.complement if words and (words[0] in ("in", "from") or is_participle(words[0])) else ()


def _is_passive(phrase: Phrase) -> bool:
    words = leading_words(phrase)
    return bool(words) and is_participle(re.sub(",$", "", words[0]))
