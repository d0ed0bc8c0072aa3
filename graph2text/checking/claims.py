"""What the network is asked of each fact.

A number or a date is asked as the text spells it, once code has found it to be the graph's. So the network
judges only which property, direction and polarity the text gives it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph2text.checking.mentions import Span
from graph2text.checking.passages import terms
from graph2text.composing.composer import Composer
from graph2text.english.headers import spelt_out
from graph2text.english.values import spell
from graph2text.graphs.facts import Triple, TypedFact
from graph2text.values.keys import key_words
from graph2text.values.value import NUMERIC, Value

NONE_OF = re.compile(r"\b(out of|no|without|not have any) (\w+)")


class Claim(NamedTuple):
    fact: int
    triple: Triple


def claims_of(text: str, facts: Sequence[TypedFact], worded: Sequence[Sequence[str]]) -> Iterator[Claim]:
    """A fact is stated if any of its claims is. `worded` has each fact's sentences from `templated`."""
    said = terms(text)
    for i, (fact, sentences) in enumerate(zip(facts, worded, strict=True)):
        subject, value = words_of(fact.subject), words_of(fact.object)
        property = "not " * fact.property.negated + _as_said(fact.property.words, said)
        yield Claim(i, Triple(subject, property, value))
        if fact.property.undirected:
            yield Claim(i, Triple(value, property, subject))
        if fact.object.kind in NUMERIC and not fact.object.number:
            yield from (Claim(i, Triple(subject, words, "true")) for words in _says_none(text, property))
        for compound in (value + noun for noun in key_words(fact.property.key).split() if value.isalpha()):
            if compound in text:  # "microbrewery", where the brewery type is "micro"
                yield Claim(i, Triple(subject, property, compound))
        for sentence in sentences:
            words = " ".join(sentence.rstrip(".").replace(subject, "", 1).replace(value, "", 1).split())
            is_turned = 0 <= sentence.find(value) < sentence.find(subject)
            ends = (
                (value, subject) if is_turned else (subject, "true" if fact.object.kind == "flag" else value)
            )
            yield Claim(i, Triple(ends[0], words, ends[1]))


def _as_said(property: str, said: set[str]) -> str:
    """With its abbreviations spelt out, if the text has more of those words.

    >>> _as_said("vit a", terms("It has vitamin A.")), _as_said("vit a", terms("Its vit a is 2."))
    ('vitamin a', 'vit a')
    """
    return max(property, spelt_out(property), key=lambda words: len(terms(words) & said))


def _says_none(text: str, property: str) -> set[str]:
    """The text's ways to say that there is none of the property.

    >>> sorted(_says_none("It is out of stock, has no doors and no stocks.", "units in stock"))
    ['has no stocks', 'is out of stock']
    """
    found = (match for match in NONE_OF.finditer(text.lower()) if terms(match[2]) & terms(property))
    return {f"is out of {match[2]}" if match[1] == "out of" else f"has no {match[2]}" for match in found}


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
