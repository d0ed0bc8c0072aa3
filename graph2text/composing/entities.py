"""What a graph's facts show about each thing that they name: its kind, its pronoun and its tense."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from graph2text.composing import lexicon
from graph2text.composing.choosing import GENDER, wordings
from graph2text.composing.guessing import guess_kinds, hints_at_person
from graph2text.composing.lexicon.kinds import BROADER
from graph2text.composing.looks import Look
from graph2text.composing.outline import Outline, OutlineFact
from graph2text.composing.rows.times import RowTime
from graph2text.composing.templates import Templates
from graph2text.composing.wording import Wording
from graph2text.english.inflection import is_plural
from graph2text.english.nouns import is_happening, is_occasion, is_role

PRONOUNS = {
    **dict.fromkeys(["male", "m", "man", "masculine", "he", "he/him", "he/him/his"], "he"),
    **dict.fromkeys(["female", "f", "woman", "feminine", "she", "she/her", "she/her/hers"], "she"),
    **dict.fromkeys(["they", "they/them", "they/them/theirs"], "they"),
}
IS_A = "{subject} is {a object}"
THINGS = frozenset(kind for kind, broader in BROADER.items() if not broader) - {"person", "entry"}
NAMING_KINDS = "person periodical work car ship vehicle team product species settlement company".split()
SCORE = re.compile(r"\b(score|goals|points|result|winner)$")
FORMER = re.compile(r"(historical|former|defunct|extinct) ", re.IGNORECASE)


@dataclass
class Entity:
    look: Look
    kinds: frozenset[str] = frozenset()
    pronoun: str | None = None  # None if only the name will do
    article: str = ""  # the user's choice
    noun: str = ""  # what it is, as in "the film"
    is_given_noun: bool = False  # the user or a header gave the noun, and the text is to open with it
    keeps_name: bool = False  # the user wants neither a pronoun nor a shorter name
    has_position: bool = False  # it has a latitude
    is_past: bool = False
    is_former: bool = False  # its noun says that it is past: "is a former country"
    is_row: bool = False
    is_observation: bool = False  # a row that is told with no subject
    time: RowTime | None = None  # a row's own
    may_be_off: bool = False  # a row has a status, which may be that it was cancelled or is yet to come
    has_time: bool = False  # a row has a date or a year, and its age or its city may be those of that time
    is_dated: bool = False  # its figures are those of that time
    facts: list[int] = field(default_factory=list)  # those of which it is the subject

    @property
    def is_nameless(self) -> bool:
        return "nameless" in self.look.types

    @property
    def is_person(self) -> bool:
        return "person" in self.kinds

    @property
    def is_record(self) -> bool:
        """Whether it is a row whose cells may tell of anything that took part in it."""
        return "record" in self.kinds

    @property
    def is_territory(self) -> bool:
        """Whether it has cities in it."""
        return "country" in self.kinds or self.noun in ("county", "province", "region", "state")

    @property
    def takes_place(self) -> bool:
        is_event = is_happening(self.noun) or is_occasion(self.noun) or "event" in self.kinds
        return is_event and not self.may_be_off

    @property
    def may_be_person(self) -> bool:
        return self.is_person or (self.look.is_personal and not (self.kinds or self.is_given_noun))

    @property
    def is_plural(self) -> bool:
        if self.is_nameless:
            return is_plural(self.noun)
        if self.kinds & {"team", "band"}:
            return self.look.is_plural or self.look.is_team_name
        return self.look.is_plural and not (self.kinds & {"work", "person"} or self.is_given_noun)

    @property
    def naming_kind(self) -> str:
        return "work" if self.look.is_title and not self.kinds else naming_kind(self.kinds)


def naming_kind(kinds: frozenset[str]) -> str:
    """The kind that decides whether a name takes "the"."""
    return next((kind for kind in NAMING_KINDS if kind in kinds), "")


def read_entities(outline: Outline, templates: Templates) -> dict[int, Entity]:
    """By node, objects too."""
    entities = {node: Entity(look, noun=look.noun) for node, look in outline.subjects}
    own: dict[int, Counter[str]] = defaultdict(Counter)  # votes for its kinds
    given: dict[int, Counter[str]] = defaultdict(Counter)  # those of the facts that point to it
    for i, fact in enumerate(outline.facts):
        subject, text = entities[fact.subject], fact.look.text or ""
        entities.setdefault(fact.object, Entity(fact.look, noun=fact.look.noun))
        subject.facts += [i] * (fact.first == i)
        for wording in _telling_wordings(fact, templates):
            own[fact.subject].update(wording.implies)
            given[fact.object].update(wording.object)
            if wording.topic == "identity" and wording.say[:1] == (f"{IS_A}.",):
                own[fact.subject].update(dict.fromkeys(lexicon.kinds_of(text), 2))
                subject.is_former |= bool(FORMER.match(text))
            subject.is_past |= wording.tense == "ends" and text != "false"
        if fact.property.words == "genre" and " " in text and "work" in lexicon.kinds_of(text):
            own[fact.subject].update(lexicon.kinds_of(text))
    objects = {fact.object for fact in outline.facts}
    for node, entity in entities.items():
        facts, settings = (
            [outline.facts[i] for i in entity.facts],
            Templates() if node in objects else templates,
        )
        entity.noun, entity.article = settings.subject or entity.noun, settings.article
        if entity.is_nameless and node not in objects and facts and facts[0].property.column:
            entity.noun = entity.noun or "entry"  # nothing in its table says what it is
        own[node].update(dict.fromkeys(lexicon.kinds_of(entity.noun), len(facts) + 2))
        entity.kinds = _consistent(own[node], entity.look)
        if entity.kinds and not entity.noun and facts and facts[0].property.column:
            guessed = guess_kinds(entity.look, facts)
            entity.kinds = guessed if guessed > entity.kinds else entity.kinds
        if not (entity.kinds or settings.subject):
            pointed = _consistent(given[node], entity.look)
            entity.kinds = entity.look.kinds or pointed or guess_kinds(entity.look, facts)
        if is_role(entity.noun) and "person" not in entity.kinds:
            entity.kinds = frozenset(["person"])
        if entity.is_nameless and entity.noun == "entry":  # its facts may be of several things
            entity.kinds = frozenset(["entry"])
        if entity.look.is_lone_name and not entity.kinds and hints_at_person(facts):
            entity.look = entity.look._replace(is_personal=True)
        if entity.is_nameless and not entity.noun and node not in objects:
            _name_row(entity, facts)
        is_introduced = entity.look.is_introduced and not entity.look.is_team_name and not settings.order
        entity.is_given_noun = (bool(settings.subject) or is_introduced) and not entity.is_nameless
        entity.has_position = any(fact.property.words in ("latitude", "lat") for fact in facts)
        _set_tense(entity, facts)
        entity.keeps_name = settings.pronoun == "none"
        entity.pronoun = None if entity.keeps_name else settings.pronoun or _pronoun(entity, facts)
    return entities


def _name_row(entity: Entity, facts: Sequence[OutlineFact]) -> None:
    """Give a noun to a row that has no name."""
    has_sex = any(GENDER.fullmatch(fact.property.words) for fact in facts)
    entity.noun = "person" if entity.is_person else "individual" if has_sex else "entry"
    entity.kinds |= {entity.noun}


def _set_tense(entity: Entity, facts: Sequence[OutlineFact]) -> None:
    entity.is_former &= not entity.is_person
    is_dead = entity.is_person and any(fact.look.is_long_ago for fact in facts)
    is_played = "match" in entity.kinds and any(SCORE.search(fact.property.words) for fact in facts)
    entity.is_past |= entity.is_former or is_dead or is_played or "battle" in entity.kinds


def _telling_wordings(fact: OutlineFact, templates: Templates) -> Iterator[Wording]:
    """Of those for any subject, the user's and our first, which still tells what the property is about."""
    if not fact.property.negated and "missing" not in fact.look.types:
        for wording in wordings(fact.property, fact.look.types, templates):
            if not wording.subject:
                yield wording
                if wording.source != "user":
                    return


def _consistent(votes: Counter[str], look: Look) -> frozenset[str]:
    """Where the facts make it both a person and a thing, their number and its name decide."""
    against = max((votes[kind] for kind in THINGS), default=0)
    if not (votes["person"] and against):
        return frozenset(votes)
    return frozenset(
        ["person"] if votes["person"] + look.is_personal > against else votes.keys() - {"person"}
    )


def _pronoun(entity: Entity, facts: Sequence[OutlineFact]) -> str | None:
    """A stated pronoun comes before a gender, and a gender before a sex."""
    stated = [fact for fact in facts if GENDER.fullmatch(fact.property.words) and not fact.property.negated]
    stated.sort(key=lambda fact: ("pronoun" not in fact.property.words, fact.property.words == "sex"))
    pronouns = {PRONOUNS.get((f.look.text or "").lower()) for f in stated if f.property == stated[0].property}
    is_sold = any(fact.property.words in ("brand", "price") for fact in facts)  # a shoe has a `gender` too
    is_named = "name" in entity.look.types and not (entity.kinds or is_sold)
    if stated and (entity.is_person or entity.noun == "individual" or is_named):
        return pronouns.pop() if len(pronouns) == 1 else None
    if entity.may_be_person:
        return None
    return "they" if entity.is_plural else "it"
