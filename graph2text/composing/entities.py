"""What a graph's facts show about each thing that they name: its kind, its pronoun and its tense."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from graph2text.composing import lexicon
from graph2text.composing.choosing import GENDER, wordings
from graph2text.composing.outline import Look, Outline, OutlineFact
from graph2text.composing.templates import Templates
from graph2text.composing.wording import Wording
from graph2text.english.inflection import is_plural

PRONOUNS = {
    **dict.fromkeys(["male", "m", "man", "masculine", "he", "he/him", "he/him/his"], "he"),
    **dict.fromkeys(["female", "f", "woman", "feminine", "she", "she/her", "she/her/hers"], "she"),
    **dict.fromkeys(["they", "they/them", "they/them/theirs"], "they"),
}
IS_A = "{subject} is {a object}"


@dataclass
class Entity:
    look: Look
    kinds: frozenset[str] = frozenset()
    pronoun: str | None = None  # None if only the name will do
    article: str = ""  # the user's choice
    noun: str = ""  # what it is, as in "the film"
    is_past: bool = False
    facts: list[int] = field(default_factory=list)  # those of which it is the subject

    @property
    def is_nameless(self) -> bool:
        return "nameless" in self.look.types

    @property
    def is_person(self) -> bool:
        return "person" in self.kinds or (not self.kinds and self.look.is_surely_personal)

    @property
    def may_be_person(self) -> bool:
        return self.is_person or (not self.kinds and self.look.is_personal)

    @property
    def is_plural(self) -> bool:
        if self.is_nameless:
            return is_plural(self.noun)
        return self.look.is_plural and not self.kinds & {"work", "person"}


def read_entities(outline: Outline, templates: Templates) -> dict[int, Entity]:
    """By node, objects too."""
    entities = {node: Entity(look) for node, look in outline.subjects}
    own: dict[int, set[str]] = defaultdict(set)
    given: dict[int, set[str]] = defaultdict(set)  # by the facts that point to it, which are less sure
    for i, fact in enumerate(outline.facts):
        entities.setdefault(fact.object, Entity(fact.look))
        entities[fact.subject].facts += [i] * (fact.first == i)
        for wording in _first_for_any_subject(fact, templates):
            own[fact.subject] |= wording.implies
            given[fact.object] |= wording.object
            if fact.look.text and wording.topic == "identity" and wording.say[:1] == (f"{IS_A}.",):
                own[fact.subject] |= lexicon.kinds_of(fact.look.text)
    objects = {fact.object for fact in outline.facts}
    for node, entity in entities.items():
        entity.noun = (entity.look.text or "") if entity.is_nameless else ""
        is_main = node not in objects
        if is_main and templates.subject:
            entity.noun, own[node] = (
                templates.subject,
                {templates.subject, *lexicon.kinds_of(templates.subject)},
            )
        elif entity.noun:
            own[node] |= lexicon.kinds_of(entity.noun)
        entity.kinds = _consistent(own[node] or given[node], entity.look)
        entity.pronoun = _pronoun(entity, [outline.facts[i] for i in entity.facts])
        if is_main:
            entity.article = templates.article
            entity.pronoun = {"": entity.pronoun, "none": None}.get(templates.pronoun, templates.pronoun)
    return entities


def _first_for_any_subject(fact: OutlineFact, templates: Templates) -> Iterator[Wording]:
    """The user's wording, if there is one, and our own, which still tells what the property is about."""
    if not fact.property.negated:
        for wording in wordings(fact.property, fact.look.types, templates):
            if not wording.subject:
                yield wording
                if wording.source != "user":
                    return


def _consistent(kinds: set[str], look: Look) -> frozenset[str]:
    """Where the facts make it both a person and a thing, its name decides."""
    if "person" in kinds and kinds & {"place", "organisation", "product", "work", "event", "building"}:
        return frozenset(["person"] if look.is_personal else kinds - {"person"})
    return frozenset(kinds)


def _pronoun(entity: Entity, facts: list[OutlineFact]) -> str | None:
    stated = {
        PRONOUNS.get((fact.look.text or "").lower())
        for fact in facts
        if GENDER.fullmatch(fact.property.words) and not fact.property.negated
    }
    if stated and (entity.is_person or not entity.kinds):
        return stated.pop() if len(stated) == 1 else None
    if entity.may_be_person:
        return None
    return "they" if entity.is_plural else "it"
