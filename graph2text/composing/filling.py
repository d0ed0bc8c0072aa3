"""Putting a graph's values into the plan of its text. This is the only place where a value is spelt."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from graph2text.composing.phrases import SUBJECT_STYLES, Gap, Words
from graph2text.composing.wording import Source
from graph2text.english import names, values
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import is_common_word, is_mass_noun, is_plural, plural
from graph2text.graphs.facts import TypedFact
from graph2text.values.units import unit_of
from graph2text.values.value import Value

Offsets = tuple[int, int]
CLOSED = re.compile(r"""(?:\.|[.!?]["”])$""")  # such a value's own stop ends its sentence
FAMILY_NAME = ("family name", "last name", "surname")


class Pattern(NamedTuple):
    """A text with gaps."""

    paragraphs: list[list[list[Words | Gap]]]  # of sentences, which lack their capital and their stop
    sources: list[Source]  # of each fact's wording
    firsts: list[int]  # for each fact, the one that it repeats, or else itself


class Composed(NamedTuple):
    """Offsets are into `text`, which is the paragraphs joined by spaces."""

    text: str
    paragraphs: list[str]
    spans: list[list[Offsets]]  # for each fact, the words that state it
    value_spans: list[list[Offsets]]  # and within them its value, unless other words stand for that
    sources: list[Source]


def fill_text(pattern: Pattern, facts: Sequence[TypedFact]) -> str:
    return " ".join(
        ["".join(_pieces(parts, facts)) for paragraph in pattern.paragraphs for parts in paragraph]
    )


def fill(pattern: Pattern, facts: Sequence[TypedFact]) -> Composed:
    spans: list[list[Offsets]] = [[] for _ in facts]
    value_spans: list[list[Offsets]] = [[] for _ in facts]
    paragraphs, place = [], 0
    for paragraph in pattern.paragraphs:
        sentences = []
        for parts in paragraph:
            pieces, reach = (
                _pieces(parts, facts),
                {},
            )  # where only white space has followed a fact's last span
            for part, piece in zip(parts, pieces, strict=False):
                start, end = place + len(piece) - len(piece.lstrip()), place + len(piece.rstrip())
                place += len(piece)
                if start >= end:
                    continue
                for fact in part.facts:
                    spans[fact].append((spans[fact].pop()[0] if fact in reach else start, end))
                    value_spans[fact] += [(start, end)] * isinstance(part, Gap)
                reach = dict.fromkeys(part.facts)
            place += len(pieces[-1]) + 1
            sentences.append("".join(pieces))
        paragraphs.append(" ".join(sentences))
    spans, value_spans = [spans[i] for i in pattern.firsts], [value_spans[i] for i in pattern.firsts]
    return Composed(" ".join(paragraphs), paragraphs, spans, value_spans, pattern.sources)


def _pieces(parts: Sequence[Words | Gap], facts: Sequence[TypedFact]) -> list[str]:
    """A string for each part of a sentence, and then its stop."""
    pieces = [part.text if isinstance(part, Words) else _spelt(part, facts) for part in parts]
    first, last = pieces[0], pieces[-1]
    if first[:1].islower() and (isinstance(parts[0], Words) or _starts_with_plain_word(first)):
        pieces[0] = first[0].upper() + first[1:]
    is_closed = CLOSED.search(last[-2:]) or (isinstance(parts[-1], Words) and last.endswith(("!", "?")))
    return [*pieces, "" if is_closed else "."]


def _starts_with_plain_word(name: str) -> bool:
    word = name.partition(" ")[0]
    return word.isalpha() and word.islower() and (word in ("the", "a", "an") or is_common_word(word))


def _spelt(gap: Gap, facts: Sequence[TypedFact]) -> str:
    fact = facts[gap.fact]
    if gap.style == "surname":
        return _surname(fact, facts)
    value = fact.subject if gap.style in SUBJECT_STYLES else fact.object
    if gap.unit and value.unit and unit_of(value.unit).symbol.removeprefix("US") == unit_of(gap.unit).symbol:
        is_same = value.unit == gap.unit or value.kind == "money" and unit_of(value.unit).symbol
        text = values.spell_number(value) if is_same else values.spell(value)
    else:
        text = STYLES[gap.style](value)
    if not text.isprintable():
        text = " ".join(text.split())
    return f"{indefinite_article(text)} {text}" if gap.after_article else text


def _surname(fact: TypedFact, facts: Sequence[TypedFact]) -> str:
    """The name as it is, unless its family name is known and no other value has that word."""
    name = fact.subject.text
    own = [other for other in facts if other.subject_node == fact.subject_node]
    stated = [other.object.text for other in own if other.property.words in FAMILY_NAME]
    short = stated[0] if len(stated) == 1 and stated[0] in name.split() else names.surname(name)
    others = {value.text for other in facts for value in (other.subject, other.object)} - {name, *stated}
    return name if not short or any(short in other and short in other.split() for other in others) else short


def _plain(value: Value) -> str:
    return f'"{value.text}"' if value.kind == "text" else values.spell(value)


def _name(value: Value) -> str:
    return f"the {value.text}" if value.kind == "name" and names.takes_the(value.text) else _plain(value)


def _with_the(value: Value) -> str:
    return value.text if value.text.lower().startswith("the ") else f"the {value.text}"


def _lower(value: Value) -> str:
    return names.as_common_noun(value.text) if value.kind == "name" else _plain(value)


def _indefinite(value: Value) -> str:
    noun = _lower(value)
    return noun if value.kind != "name" else _with_indefinite_article(noun)


@lru_cache(maxsize=2**12)
def _with_indefinite_article(noun: str) -> str:
    is_bare = re.match("(?i)(an?|the) ", noun) or (noun.islower() and (is_plural(noun) or is_mass_noun(noun)))
    return noun if is_bare else f"{indefinite_article(noun)} {noun}"


def _count(value: Value) -> str:
    return values.spell(value._replace(kind="quantity") if value.kind == "number" else value)


def _on(value: Value) -> str:
    return f"{values.time_preposition(value)} {values.spell_bare(value)}"


STYLES: dict[str, Callable[[Value], str]] = {
    "": _name,
    "plain": _plain,
    "bare": values.spell_bare,
    "quoted": lambda value: f'"{values.spell_bare(value)}"',
    "lower": _lower,
    "a": _indefinite,
    "plural": lambda value: plural(_lower(value)),
    "count": _count,
    "on": _on,
    "name": lambda value: _name(value) if value.kind == "name" else value.text,
    "title": lambda value: value.text,
    "the name": _with_the,
}
