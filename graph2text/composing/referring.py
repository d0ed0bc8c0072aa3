"""Calling each entity by its name, its surname, its noun or a pronoun, and making the verbs agree.

A pronoun stands only for the subject of the sentence before, and only if nothing else there could take it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import Agreeing, Gap, Phrase, Referent, Words
from graph2text.composing.planning import PlannedSentence
from graph2text.english import numerals
from graph2text.english.articles import indefinite_article

CASES = {
    "it": {"subject": "it", "object": "it", "possessive": "its"},
    "he": {"subject": "he", "object": "him", "possessive": "his"},
    "she": {"subject": "she", "object": "her", "possessive": "her"},
    "they": {"subject": "they", "object": "them", "possessive": "their"},
}
MOST_PRONOUNS = 3  # sentences in a row that begin with one, if the entity has a noun or a surname
UNNAMED = "entry"


class Referrer:
    def __init__(self, facts: Sequence[OutlineFact], entities: dict[int, Entity]) -> None:
        self.facts, self.entities = facts, entities
        self.named: set[int] = set()
        self.ordinals: dict[int, int] = {}  # of each nameless entity, among those with its noun
        self.counts: Counter[str] = Counter()
        self.totals = Counter(e.noun or UNNAMED for e in entities.values() if e.is_nameless)
        self.nouns = Counter(entity.noun for entity in entities.values())
        self.focus: int | None = None  # the entity that a pronoun would now mean
        self.topic: int | None = None  # the subject of the sentence before
        self.run = 0
        self.called_they: set[int] = set()

    def start_paragraph(self) -> None:
        self.focus = None

    def resolve(self, sentence: PlannedSentence) -> list[Words | Gap]:
        if self.focus is not None and self.run >= MOST_PRONOUNS and self._has_short_name(self.focus):
            self.focus = None
        self.run = self.run + 1 if sentence.subject == self.focus else 0
        parts = list(self._resolved(sentence.phrase, sentence))
        self.topic = sentence.subject
        is_clear = self.topic is not None and not any(self._competes(n, self.topic) for n in sentence.rivals)
        self.focus = self.topic if is_clear else None
        return parts

    def _resolved(self, phrase: Phrase, sentence: PlannedSentence) -> Iterator[Words | Gap]:
        for part in phrase:
            if isinstance(part, Referent):
                yield from self._refer(part, sentence)
            elif isinstance(part, Agreeing):
                is_plural = (
                    part.node is None or part.node in self.called_they or self.entities[part.node].is_plural
                )
                yield Words(part.verb.spell(is_plural), part.facts)
            else:
                yield self._value(part, sentence) if isinstance(part, Gap) else part

    def _value(self, gap: Gap, sentence: PlannedSentence) -> Gap:
        """A person whom the text is about is called by their surname, as an object too."""
        node = self.facts[gap.fact].object
        self.called_they.discard(node)
        if gap.style not in ("", "plain"):
            return gap
        if node in self.named and node == sentence.section[0] and self.entities[node].is_person:
            return (
                Gap(self.entities[node].facts[0], "surname", gap.facts) if self.entities[node].facts else gap
            )
        self.named.add(node)
        return gap

    def _refer(self, referent: Referent, sentence: PlannedSentence) -> Iterator[Words | Gap]:
        node, case = referent.node, referent.case
        entity = self.entities[node]
        owned = [part for part in referent.owned if isinstance(part, Words)]
        self.called_they.discard(node)
        if node == self.focus and entity.pronoun and not referent.facts:
            self.called_they.update([node] * (entity.pronoun == "they"))
            yield Words(CASES[entity.pronoun][case] + " " * bool(owned))
            yield from owned
            return
        is_known = node in self.named
        name = self._name(node, referent, is_own_sentence=sentence.subject == node)
        self.named.add(node)
        if sentence.subject == node:
            self.focus = node
        is_short = entity.is_person or (is_known and isinstance(name, Words))
        if owned and not is_short:
            yield from (Words("the "), *owned, Words(" of "), name)
        elif case == "possessive":
            yield from (name, Words("'s" + " " * bool(owned)), *owned)
        else:
            yield name

    def _name(self, node: int, referent: Referent, is_own_sentence: bool) -> Words | Gap:
        entity, is_known = self.entities[node], node in self.named
        if entity.is_nameless:
            return Words(self._description(node, referent.case != "object"), referent.facts)
        if is_known and entity.is_person:
            return Gap(entity.facts[0], "surname", referent.facts)
        if is_known and is_own_sentence and node == self.topic and self._has_short_name(node):
            return Words(f"the {entity.noun}", referent.facts)
        if entity.article:
            style = "the name" if entity.article == "the" else "title"
        else:
            style = "title" if entity.kinds & {"person", "work"} - entity.kinds & {"newspaper"} else "name"
            style = (
                "the name" if "vehicle" in entity.kinds else "name" if "newspaper" in entity.kinds else style
            )
        return Gap(entity.facts[0], style, referent.facts)

    def _description(self, node: int, is_subject: bool) -> str:
        """Several with one noun are told apart by number: "a dog", "a second dog", "the first dog"."""
        noun = self.entities[node].noun or UNNAMED
        is_new = node not in self.ordinals
        if is_new:
            self.counts[noun] += 1
            self.ordinals[node] = self.counts[noun]
        is_only, place = self.totals[noun] <= 1, self.ordinals[node]
        words = noun if is_only or (is_new and place == 1) else f"{_ordinal(place)} {noun}"
        if not is_new:
            return f"the {words}"
        if self.entities[node].is_plural:
            return f"these {words}" if is_subject else words
        if is_subject and place == 1:
            return f"this {words}" if is_only else f"one {words}"
        return f"{indefinite_article(words)} {words}"

    def _has_short_name(self, node: int) -> bool:
        entity = self.entities[node]
        return entity.is_person or (
            bool(entity.noun) and self.nouns[entity.noun] <= 1 and entity.pronoun == "it"
        )

    def _competes(self, rival: int, node: int) -> bool:
        other, pronoun = self.entities[rival], self.entities[node].pronoun
        if rival == node:
            return False
        if pronoun in ("he", "she"):
            return other.may_be_person and other.pronoun in (None, pronoun)
        return other.is_plural if pronoun == "they" else not (other.may_be_person or other.is_plural)


def _ordinal(place: int) -> str:
    return numerals.ordinal(place) if place <= 10 else numerals.nth(place)
