"""Putting a graph's values into the plan of its text. This is the only place where a value is spelt."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from graph2text.composing.looks import IDENTIFIED
from graph2text.composing.phrases import Gap, Words
from graph2text.composing.wording import WordingSource
from graph2text.english import names, values
from graph2text.english.articles import indefinite_article
from graph2text.english.dates import MONTHS, month_number
from graph2text.english.inflection import is_common_word, is_plural, plural
from graph2text.graphs.facts import TypedFact
from graph2text.values.value import Value

Offsets = tuple[int, int]
CLOSED = (".", '."', '!"', '?"', ".”", "!”", "?”")  # such a value's own stop ends its sentence
WITHOUT_THE = re.compile(r"[Tt]he |World War I")
ARTICLES = ("a", "an", "the")
FAMILY_NAME = ("family name", "last name", "surname")


@dataclass(frozen=True)
class Pattern:
    """A text with gaps."""

    paragraphs: list[list[list[Words | Gap]]]  # of sentences, which lack their capital and their stop
    sources: list[WordingSource]  # of each fact's wording
    firsts: list[int]  # for each fact, the one that it repeats, or else itself

    @cached_property
    def sentences(self) -> list[list[Words | Gap]]:
        """With each run of words as one part. That is quicker to fill, but tells no spans."""
        return [_with_words_joined(parts) for paragraph in self.paragraphs for parts in paragraph]


class Composed(NamedTuple):
    """Offsets are into `text`, which is the paragraphs joined by spaces."""

    text: str
    paragraphs: list[str]
    spans: list[list[Offsets]]  # for each fact, the words that state it
    value_spans: list[list[Offsets]]  # and within them its value, unless other words stand for that
    sources: list[WordingSource]


def fill_text(pattern: Pattern, facts: Sequence[TypedFact]) -> str:
    filler = GapFiller(facts)
    return " ".join(["".join(filler.pieces(parts)) for parts in pattern.sentences])


def _with_words_joined(parts: Sequence[Words | Gap]) -> list[Words | Gap]:
    joined: list[Words | Gap] = []
    for part in parts:
        if isinstance(part, Words) and joined and isinstance(last := joined[-1], Words):
            joined[-1] = Words(last.text + part.text)
        else:
            joined.append(part)
    return joined


def fill(pattern: Pattern, facts: Sequence[TypedFact]) -> Composed:
    spans: list[list[Offsets]] = [[] for _ in facts]
    value_spans: list[list[Offsets]] = [[] for _ in facts]
    filler, paragraphs, place = GapFiller(facts), [], 0
    for paragraph in pattern.paragraphs:
        sentences = []
        for parts in paragraph:
            pieces = filler.pieces(parts)
            _add_spans(parts, pieces, place, spans, value_spans)
            sentences.append("".join(pieces))
            place += len(sentences[-1]) + 1
        paragraphs.append(" ".join(sentences))
    spans, value_spans = [spans[i] for i in pattern.firsts], [value_spans[i] for i in pattern.firsts]
    return Composed(" ".join(paragraphs), paragraphs, spans, value_spans, pattern.sources)


def _add_spans(
    parts: Sequence[Words | Gap],
    pieces: Sequence[str],
    place: int,
    spans: list[list[Offsets]],
    value_spans: list[list[Offsets]],
) -> None:
    """A fact's pieces make one span if only white space parts them."""
    open: set[int] = set()
    for part, piece in zip(parts, pieces, strict=False):
        start, end = place + len(piece) - len(piece.lstrip()), place + len(piece.rstrip())
        place += len(piece)
        if start < end:
            for fact in dict.fromkeys(part.facts):
                spans[fact].append((spans[fact].pop()[0] if fact in open else start, end))
                value_spans[fact] += [(start, end)] * isinstance(part, Gap)
            open = set(part.facts)


class GapFiller:
    def __init__(self, facts: Sequence[TypedFact]) -> None:
        self.facts = facts

    def pieces(self, parts: Sequence[Words | Gap]) -> list[str]:
        """A string for each part of a sentence, and then its stop."""
        pieces = [part.text if isinstance(part, Words) else self._spelt(part) for part in parts]
        first, last = pieces[0], pieces[-1]
        if first[:1].islower() and self._takes_capital(parts[0], first):
            pieces[0] = first[0].upper() + first[1:]
        is_closed = last.endswith(CLOSED) or (isinstance(parts[-1], Words) and last.endswith(("!", "?")))
        pieces.append("" if is_closed else ".")
        return pieces

    def _takes_capital(self, part: Words | Gap, text: str) -> bool:
        """At the start of a sentence a value does only if it begins with a plain word: not `iPhone`."""
        if isinstance(part, Words):
            return True
        word, is_identifier = text.partition(" ")[0], self.facts[part.fact].subject.noun in IDENTIFIED
        is_word = word.isalpha() and word.islower() and is_common_word(word)
        return word in ARTICLES or (is_word and not (part.of_subject and is_identifier))

    def _spelt(self, gap: Gap) -> str:
        fact = self.facts[gap.fact]
        value = fact.subject if gap.of_subject else fact.object
        if gap.style == "surname":
            text = self._surname(value, fact.subject_node if gap.of_subject else fact.object_node)
        elif gap.unit and value.unit and _is_same_unit(value, gap.unit):
            text = values.spell_number(value)
        elif value.kind == "name" and gap.style in ("", "label"):
            text = _name(value.text, gap)
        else:
            text = value.text if gap.of_subject else STYLES[gap.style](value)
        if not text.isprintable():
            text = " ".join(text.split())
        if gap.noun:
            head, words = gap.noun.lower().rpartition(" ")[2], text.lower().split()
            if words[:1] == [head] and "of" not in words and gap.article != "a":  # "Group B"
                return text
            text = text if head in words or text.lower().endswith(head) else f"{text} {gap.noun}"
        return _with_article(text, gap.article) if gap.article else text

    def _surname(self, value: Value, node: int) -> str:
        """The whole name, unless its family name is known and ends no other name."""
        name, stated = value.text, self._family_names.get(node)
        short = stated if stated in name.split() else names.surname(name, bool(value.is_person))
        others = self._names_by_end.get(short.split()[-1], ()) if short else ()
        return short if short and all(name in other for other in others) else name

    @cached_property
    def _family_names(self) -> dict[int, str]:
        return {
            fact.subject_node: fact.object.text for fact in self.facts if fact.property.words in FAMILY_NAME
        }

    @cached_property
    def _names_by_end(self) -> dict[str, set[str]]:
        """A subject's other names are not counted."""
        found = defaultdict(set)
        for fact in self.facts:
            for value in (fact.subject, fact.object)[: 1 if fact.property.words.endswith("name") else 2]:
                found[value.text.rpartition(" ")[2]].add(value.text)
        return found


def _name(name: str, gap: Gap) -> str:
    if gap.style == "label" and names.is_label(name):
        return f'"{name}"'
    return f"the {name}" if names.takes_the(name, gap.kind) else name


def _is_same_unit(value: Value, unit: str) -> bool:
    return value.unit == unit or (value.unit, unit) == ("USD", "$")


def _with_article(text: str, article: str) -> str:
    if article == "a":
        return f"{indefinite_article(text)} {text}"
    return text if WITHOUT_THE.match(text) else f"the {text}"


def _plain(value: Value) -> str:
    return f'"{value.text}"' if value.kind == "text" else values.spell(value)


def _lower(value: Value) -> str:
    return names.as_common_noun(value.text) if value.kind == "name" else _plain(value)


def _indefinite(value: Value) -> str:
    return _countable(value.text) if value.kind == "name" else _plain(value)


@lru_cache(maxsize=2**12)
def _countable(name: str) -> str:
    """A plural, or a stuff such as software, takes no article."""
    noun = names.as_common_noun(name)
    is_bare = noun.partition(" ")[0].lower() in ARTICLES or (
        noun.islower() and (is_plural(noun) or names.is_stuff(noun))
    )
    return noun if is_bare else _with_article(noun, "a")


def _amount(value: Value) -> str:
    """With separators, even if it looks like a year."""
    could_be_year = value.kind == "number" and values.is_year(value)
    return values.spell(value._replace(kind="quantity") if could_be_year else value)


def _count(value: Value) -> str:
    return _amount(value._replace(text=value.text[:-2]) if value.text.endswith(".0") else value)


def _figure(value: Value) -> str:
    """An amount of unknown sense, which may be a year, or so long that it is more likely a code."""
    return values.spell_bare(value) if value.text.isdigit() and len(value.text) > 9 else values.spell(value)


def _on(value: Value) -> str:
    return f"{values.time_preposition(value)} {values.spell_bare(value)}"


STYLES: dict[str, Callable[[Value], str]] = {
    "": _plain,
    "plain": _plain,
    "label": _plain,
    "bare": values.spell_bare,
    "quoted": lambda value: f'"{values.spell_bare(value)}"',
    "lower": _lower,
    "a": _indefinite,
    "plural": lambda value: plural(_lower(value)),
    "amount": _amount,
    "figure": _figure,
    "digits": values.spell_bare,
    "count": _count,
    "on": _on,
    "month": lambda value: MONTHS[month_number(value.text) - 1],
    "day": lambda value: value.text.removesuffix(".0").lstrip("0"),
}
