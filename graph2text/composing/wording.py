"""How a property is put into words. The lexicon and a user's templates are written in one notation, TOML.

An entry is a sentence, a list of alternatives, or a table of the keys in `KEYS`. `[[name]]` gives a property
several entries, and the first that fits is used.

>>> read_entry("{subject} works for {object}.", "user").say
('{subject} works for {object}.',)
>>> born = read_entry({"say": "{subject} was born {on object}.", "value": "date", "topic": "origin"}, "user")
>>> born.fits(frozenset({"date"}), frozenset()), born.fits(frozenset({"name"}), frozenset())
(True, False)

A sentence has these slots:

    {subject}  {subject}'s   the subject: its name, a surname or a pronoun
    {object}                 the value, or several as a list
    {a object}               with "a" or "an", as a common noun: "a public company"
    {lower object}           as a common noun with no article: "works in logistics"
    {on object}              a date with "on", "in" or "at", as its precision needs
    {bare object}            as the file spells it, with no article and no separators: a code or a label
    {quoted object}          in quotation marks
    {property}               the property's own words
    {door|doors}             the first for the number 1 or a single value, else the second
    {city}  {on end date}    another property of the same subject; the sentence is used only if it has one
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

WordingSource = Literal["user", "lexicon", "rule", "neutral"]

SLOT = re.compile(r"\{([^{}]*)\}")
STYLES = ("a", "lower", "on", "bare", "quoted")
# A value may have several: 1994 is a number, a count and a year, and `Danish` a name and an adjective.
# A noun is a name that says what a thing is, such as `Movie`. A label is one such as `ALV` or `online`.
VALUE_TYPES = (
    *("name", "adjective", "noun", "country", "label", "text", "code", "url", "flag"),
    *("number", "count", "quantity", "money", "percentage"),
    *("date", "year", "time", "duration"),
)
# A text gives a subject's facts in this order.
TOPICS = (
    *("identity", "origin", "place", "people", "career", "parts", "other", "features", "measures"),
    *("money", "reception", "time", "relations", "end", "names", "codes", "contact", "notes"),
)
KEYS = {
    "say": "the sentence, or a list of alternatives with the best first",
    "also": "other properties that take this entry",
    "value": "the types of value that it fits; any, if left out",
    "subject": "the kinds of subject that it fits, such as person or film; any, if left out",
    "implies": "the kinds that its subject must then be of",
    "object": "the kinds that its object must then be of",
    "topic": "where it comes in a text",
    "before": "words that may stand for it before the opening's noun: '{object}' in 'a 1994 film'",
    "after": "words that may stand for it after that noun: 'by {object}' in 'a novel by Ada Holt'",
    "when": "a table of sentences for particular values",
    "true": "the sentence for a flag that is set",
    "false": "the sentence for a flag that is not",
    "not": "the sentence for a negated fact, if negating the verb will not do",
    "tense": "'ends' if the fact puts its subject in the past, 'fixed' if it stays as written even then",
}


@dataclass(frozen=True, eq=False)
class Wording:
    """One entry. `KEYS` explains the fields."""

    source: WordingSource
    say: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    value: frozenset[str] = frozenset()
    subject: frozenset[str] = frozenset()
    implies: frozenset[str] = frozenset()
    object: frozenset[str] = frozenset()
    topic: str = "other"
    before: str | None = None
    after: str | None = None
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by the value in lower case
    negated: tuple[str, ...] = ()
    tense: str | None = None

    @property
    def sentences(self) -> tuple[str, ...]:
        return (*self.say, *self.negated, *(sentence for own in self.when.values() for sentence in own))

    def fits(self, types: frozenset[str], kinds: frozenset[str]) -> bool:
        """Whether it suits a value of these types and a subject of these kinds."""
        return bool((not self.value or self.value & types) and (not self.subject or self.subject & kinds))


def read_entry(entry: object, source: WordingSource) -> Wording:
    """Raises a ValueError that completes the sentence "The template for X ..."."""
    table: dict[str, Any] = entry if isinstance(entry, dict) else {"say": entry}
    if unknown := [key for key in table if key not in KEYS]:
        raise ValueError(f"has the key `{unknown[0]}`; the keys are {', '.join(KEYS)}")
    value = frozenset(_strings(table.get("value", [])))
    _require_among(value, VALUE_TYPES, "type of value")
    _require_among({str(table.get("topic", "other"))}, TOPICS, "topic")
    _require_among({str(table.get("tense", "fixed"))}, ("ends", "fixed"), "tense")
    if not isinstance(when := table.get("when", {}), dict):
        raise ValueError('must give `when` a value, as in when.0 = "{subject} is out of stock."')
    when = when | {answer: table[answer] for answer in ("true", "false") if answer in table}
    wording = Wording(
        source,
        say=_sentences(table.get("say", []), needs_object=value != {"flag"}),
        also=_strings(table.get("also", [])),
        value=value,
        subject=frozenset(_strings(table.get("subject", []))),
        implies=frozenset(_strings(table.get("implies", []))),
        object=frozenset(_strings(table.get("object", []))),
        topic=table.get("topic", "other"),
        before=_phrase(table.get("before")),
        after=_phrase(table.get("after")),
        when={key.lower(): _sentences(texts, needs_object=False) for key, texts in when.items()},
        negated=_sentences(table.get("not", []), needs_object=value != {"flag"}),
        tense=table.get("tense"),
    )
    if not (wording.say or wording.when):
        raise ValueError('must be a sentence, as in worksFor = "{subject} works for {object}."')
    return wording


def read_slot(content: str) -> tuple[str, str]:
    """A slot's style, which may be empty, and what fills it.

    >>> read_slot("on end date"), read_slot("object")
    (('on', 'end date'), ('', 'object'))
    """
    style, _, name = content.strip().partition(" ")
    return (style, name) if style in STYLES and name else ("", content.strip())


def _strings(value: object) -> tuple[str, ...]:
    strings = value if isinstance(value, list) else [value]
    if not all(isinstance(string, str) for string in strings):
        raise ValueError("must be a string, or a list of strings")
    return tuple(" ".join(str(string).split()) for string in strings)


def _phrase(value: object) -> str | None:
    if value is None:
        return None
    slots = SLOT.findall(value) if isinstance(value, str) else []
    if {read_slot(content)[1] for content in slots if "|" not in content} - {"property"} != {"object"}:
        raise ValueError('must give `before` and `after` words with `{object}` alone, as in "by {object}"')
    return str(value)


def _sentences(value: object, needs_object: bool) -> tuple[str, ...]:
    sentences = _strings(value)
    for sentence in sentences:
        if re.search("[{}]", SLOT.sub("", sentence)):
            raise ValueError("has a brace that is not one of a pair")
        names = [read_slot(content)[1] for content in SLOT.findall(sentence)]
        if "subject" not in names:
            raise ValueError("lacks `{subject}`, so it would not state its fact")
        if needs_object and "object" not in names:
            raise ValueError(
                "lacks `{object}`, so it would not state its fact; a flag takes the keys `true` and `false`"
            )
    return sentences


def _require_among(given: frozenset[str] | set[str], known: tuple[str, ...], what: str) -> None:
    if unknown := sorted(map(str, given.difference(known))):
        raise ValueError(f"has the {what} `{unknown[0]}`; choose from {', '.join(known)}")
