"""What the network is asked of each fact.

A number or a date is asked as the text spells it, once code has found it to be the graph's. So the network
judges only which property, direction and polarity the text gives it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph2text.checking.mentions import Span
from graph2text.composing.composer import Composer
from graph2text.english.values import spell
from graph2text.graphs.facts import Triple, TypedFact
from graph2text.values.value import Value


class Claim(NamedTuple):
    fact: int
    triple: Triple


def claims_of(facts: Sequence[TypedFact], worded: Sequence[Sequence[str]]) -> Iterator[Claim]:
    """A fact is stated if any of its claims is. `worded` has each fact's sentences from `templated`."""
    for i, (fact, sentences) in enumerate(zip(facts, worded, strict=True)):
        subject, value = words_of(fact.subject), words_of(fact.object)
        property = f"not {fact.property.words}" if fact.property.negated else fact.property.words
        yield Claim(i, Triple(subject, property, value))
        if fact.property.undirected:
            yield Claim(i, Triple(value, property, subject))
        for sentence in sentences:
            words = " ".join(sentence.rstrip(".").replace(subject, "", 1).replace(value, "", 1).split())
            is_turned = 0 <= sentence.find(value) < sentence.find(subject)
            ends = (
                (value, subject) if is_turned else (subject, "true" if fact.object.kind == "flag" else value)
            )
            yield Claim(i, Triple(ends[0], words, ends[1]))


def words_of(value: Value) -> str:
    if value.kind in ("quantity", "money", "percentage", "date", "time", "duration"):
        return spell(value)
    return value.text or ("unknown" if value.kind == "missing" else "it")


def templated(fact: TypedFact, composer: Composer | None) -> list[str]:
    """The sentences that the user's templates give the fact."""
    if not composer or not (wordings := composer.templates.of(fact.property)):
        return []
    variants = range(4 * sum(len(wording.sentences) for wording in wordings) - 3)
    composed = (composer.compose_facts([fact], variant) for variant in variants)
    return list(dict.fromkeys(one.text for one in composed if one.sources == ["user"]))


def as_own_sentence(text: str, sentence: str) -> Span | None:
    """Where it stands in the text, neither quoted nor within a longer sentence."""
    start = text.find(sentence)
    while start >= 0:
        end = start + len(sentence)
        opens = start == 0 or text.endswith((". ", "! ", "? ", '." ', "\n"), 0, start)
        if opens and not text[end : end + 1].strip():
            return start, end
        start = text.find(sentence, end)
    return None
