"""Calling each entity by its name, its surname, its noun or a pronoun, and making the verbs agree.

A pronoun stands only for the subject of the sentence before, and only if nothing else there could take it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import Agreeing, Gap, Referent, Words
from graph2text.composing.telling import PlannedSentence
from graph2text.english import numerals
from graph2text.english.articles import indefinite_article

CASES = {
    "it": {"subject": "it", "object": "it", "possessive": "its"},
    "he": {"subject": "he", "object": "him", "possessive": "his"},
    "she": {"subject": "she", "object": "her", "possessive": "her"},
    "they": {"subject": "they", "object": "them", "possessive": "their"},
}
MOST_PRONOUNS = 2  # sentences in a row that begin with one, if the entity has a noun or a surname
UNNAMED = "entry"


class Referrer:
    def __init__(self, facts: Sequence[OutlineFact], entities: dict[int, Entity]) -> None:
        self.facts, self.entities = facts, entities
        self.named: set[int] = set()
        self.nouns = Counter(e.noun or UNNAMED * e.is_nameless for e in entities.values())
        self.ordinals: dict[int, int] = {}  # of each nameless entity, among those with its noun
        self.introduced: Counter[str] = Counter()
        self.focus: int | None = None  # the entity that a pronoun would now mean
        self.topic: int | None = None  # the subject of the sentence before
        self.run = 0  # sentences in a row that began with a pronoun
        self.called_they: int | None = None  # one person, whose verbs must be plural for now

    def start_paragraph(self) -> None:
        self.focus = None

    def resolve(self, sentence: PlannedSentence) -> list[Words | Gap]:
        is_stale = self.focus is not None and self.run >= MOST_PRONOUNS and self._has_short_name(self.focus)
        if is_stale or (self.focus != sentence.subject and self.focus != sentence.section[0]):
            self.focus = None
        self.run = self.run + 1 if sentence.subject == self.focus else 0
        if sentence.introduces:
            node = self.focus = sentence.section[0]
            self.ordinals[node] = self.introduced[self.entities[node].noun] = 1
            self.named.add(node)
        parts: list[Words | Gap] = []
        for part in sentence.phrase:
            if isinstance(part, Referent):
                parts += self._refer(part, sentence)
            elif isinstance(part, Agreeing):
                is_plural = part.node in (None, self.called_they) or self.entities[part.node or 0].is_plural
                parts.append(Words(part.verb.spell(is_plural), part.facts))
            else:
                parts.append(self._value(part, sentence) if isinstance(part, Gap) else part)
        self.topic = sentence.section[0] if sentence.introduces else sentence.subject
        is_clear = self.topic is not None and not any(self._competes(n, self.topic) for n in sentence.rivals)
        self.focus = self.topic if is_clear and sentence.keeps_focus else None
        return parts

    def _value(self, gap: Gap, sentence: PlannedSentence) -> Gap:
        """A person whom the text is about is called by their surname, as an object too."""
        node = self.facts[gap.fact].object
        entity, is_known = self.entities[node], node in self.named
        if gap.style not in ("", "plain", "label") or gap.article:
            return gap
        self.named.add(node)
        if is_known and gap.style != "plain" and node == sentence.section[0] and entity.is_person:
            return gap._replace(style="surname")
        return gap

    def _refer(self, referent: Referent, sentence: PlannedSentence) -> Iterator[Words | Gap]:
        node, case = referent.node, referent.case
        entity, is_known = self.entities[node], node in self.named
        owned = [part for part in referent.owned if isinstance(part, Words)]
        self.called_they = None
        is_in_place = case == "object" and "place" in entity.kinds  # "is spoken in it"
        if (
            node == self.focus
            and entity.pronoun
            and case in CASES["it"]
            and not (referent.facts or is_in_place)
        ):
            self.called_they = node if entity.pronoun == "they" else None
            yield from (Words(CASES[entity.pronoun][case] + " " * bool(owned)), *owned)
            return
        name = self._name(referent, is_own_sentence=sentence.subject == node)
        self.named.add(node)
        if sentence.subject == node:
            self.focus = node
        is_short = entity.may_be_person or (is_known and isinstance(name, Words))
        if owned and not is_short and not (is_known and any(" of " in words.text for words in owned)):
            yield from (Words("the "), *owned, Words(f" {referent.link} "), name)
        elif case == "possessive":
            mark = "'" if entity.is_plural else "'s"
            yield from (name, Words(mark + " " * bool(owned)), *owned)
        else:
            yield name

    def _name(self, referent: Referent, is_own_sentence: bool) -> Words | Gap:
        node, facts = referent.node, referent.facts
        entity, is_known = self.entities[node], node in self.named
        if entity.is_nameless:
            words = self._description(node, referent.case != "object")
            return Words(words.partition(" ")[2] if referent.case == "bare" else words, facts)
        name = Gap(entity.facts[0], "bare", facts, of_subject=True)
        if referent.case == "bare":
            return name
        is_known = is_known and not entity.keeps_name
        if is_known and entity.is_person and "name" in entity.look.types:
            return name._replace(style="surname")
        is_continued = is_known and is_own_sentence and node == self.topic and referent.case != "listed"
        if is_continued and self._has_short_name(node):
            return Words(f"the {entity.noun}", facts)
        if entity.article:
            return name._replace(article="the") if entity.article == "the" else name
        return name._replace(style="", kind=entity.naming_kind)

    def _description(self, node: int, is_subject: bool) -> str:
        """Several with one noun are told apart by number: "a dog", "a second dog", "the first dog"."""
        noun = self.entities[node].noun or UNNAMED
        is_new = node not in self.ordinals
        if is_new:
            self.introduced[noun] += 1
            self.ordinals[node] = self.introduced[noun]
        is_only, place = self.nouns[noun] <= 1, self.ordinals[node]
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
        if entity.is_person and "name" in entity.look.types:
            return entity.look.is_surely_personal
        return (
            bool(entity.noun)
            and self.nouns[entity.noun] <= 1
            and not (entity.is_plural or entity.noun == "series")
        )

    def _competes(self, rival: int, node: int) -> bool:
        other, pronoun = self.entities[rival], self.entities[node].pronoun
        if rival == node:
            return False
        if pronoun in ("he", "she"):
            return other.may_be_person and other.pronoun in (None, pronoun)
        if pronoun == "they":
            return other.is_plural or (other.may_be_person and self.entities[node].is_person)
        return not (other.may_be_person or other.is_plural)


def _ordinal(place: int) -> str:
    return numerals.ordinal(place) if place <= 10 else numerals.nth(place)
