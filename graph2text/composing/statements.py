"""Giving each fact its sentence. A subject's facts that share a property and a sentence make a list."""

import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from graph2text.composing.choosing import as_noun, is_users_own, users_own, wordings
from graph2text.composing.entities import IS_A, Entity
from graph2text.composing.evidence import lacks_evidence
from graph2text.composing.lexicon import kinds_of
from graph2text.composing.outline import OutlineFact
from graph2text.composing.rows.addresses import part_of_address
from graph2text.composing.templates import Templates, name_of, names_of, other_properties
from graph2text.composing.wording import Wording
from graph2text.english.inflection import analysis_as, is_plural, singular, split_at_head
from graph2text.values.value import Property

MANY = 5  # facts
# The dictionary lacks these, or has another sense first.
WORKERS = frozenset("barista ceo cfo coo cto head lead model rep vp".split())
WITHOUT_SUBJECT = re.compile(
    r"The .+ of \{subject\} .+|\{subject\} has (an? [\w {}-]+ of \{object\}|\{object\} [^{]*\{[^{]+\|.+)\."
)
HAS = Wording("rule", ("{subject} has {object}.",), topic="parts")


@dataclass
class Statement:
    subject: int
    property: Property
    wording: Wording
    sentence: str
    is_negated: bool  # the sentence is yet to be negated
    is_users: bool  # the user wrote the sentence, so it keeps its form
    facts: list[int] = field(default_factory=list)
    others: dict[str, list[int]] = field(default_factory=dict)  # the facts for its other slots

    @builtins.property
    def all_facts(self) -> tuple[int, ...]:
        return (*self.facts, *(fact for own in self.others.values() for fact in own))

    @builtins.property
    def is_plain(self) -> bool:
        """Whether it is neither denied nor qualified, so that it can be folded into another's sentence."""
        return not (self.property.negated or self.property.qualifiers)


def statements_of(
    entity: Entity,
    facts: Sequence[OutlineFact],
    entities: dict[int, Entity],
    templates: Templates,
    chance: Random | None,
) -> list[Statement]:
    """With `chance`, a sentence is any of its wording's alternatives."""
    reserved = _reserved(entity, facts, templates)
    free = _by_name([i for i in entity.facts if i not in reserved], facts)  # for a sentence's other slots
    found: dict[object, Statement] = {}
    taken: set[int] = set()
    picks: dict[Property, float] = {}

    def options(i: int) -> list[tuple[Wording, list[str], bool]]:
        return list(_options(facts[i], entity, entities[facts[i].object], templates))

    def rank(i: int) -> tuple[bool, int]:
        wording, sentences, _ = options(i)[0]
        return wording.source != "user", -max(len(other_properties(sentence)) for sentence in sentences)

    for i in sorted(entity.facts, key=rank):
        if i in taken:
            continue
        fact = facts[i]
        for wording, sentences, is_negated in options(i):
            key = (
                _listed_under(fact),
                tuple(sentences),
                fact.object if "nameless" in fact.look.types else None,
            )
            if key in found:
                break
            usable = [s for s in sentences if _is_usable(s, wording, fact, free, facts, templates)]
            if wording.source != "user" or not is_users_own(wording, fact.property, fact.look.types):
                usable = [s for s in usable if not (i in reserved and other_properties(s))]
                usable = [s for s in usable if _needs_no_subject(s, fact) or not entity.is_observation]
            if usable:
                slots = set(other_properties(usable[0]))
                usable = [sentence for sentence in usable if set(other_properties(sentence)) == slots]
                is_users = is_users_own(wording, fact.property, fact.look.types)
                usable = usable if chance or is_users else _best_first(usable, entity)
                pick = picks.setdefault(fact.property, chance.random() if chance else 0)
                others = {name: free[name_of(name)] for name in slots}
                sentence = usable[int(pick * len(usable))]
                found[key] = Statement(
                    fact.subject, fact.property, wording, sentence, is_negated, is_users, [], others
                )
                taken.update(found[key].all_facts)
                break
        found[key].facts.append(i)
        for used in (i, *(own[0] for own in found[key].others.values())):
            for name in names_of(facts[used].property):
                free.pop(name, None)
    return sorted(found.values(), key=lambda statement: statement.facts[0])


def _listed_under(fact: OutlineFact) -> object:
    """Columns with the same words, such as `star1` and `star2`, make one list of names."""
    return fact.property.words if fact.property.column and "name" in fact.look.types else fact.property


def _reserved(entity: Entity, facts: Sequence[OutlineFact], templates: Templates) -> set[int]:
    """The cells of a row's time and addresses, which are joined later, unless a template takes them."""
    if not entity.is_row:
        return set()
    own = [w for i in entity.facts for w in users_own(facts[i].property, facts[i].look.types, templates)]
    taken = {name_of(name) for wording in own for s in wording.sentences for name in other_properties(s)}
    parts = {
        *(entity.time.facts if entity.time else ()),
        *(i for i in entity.facts if part_of_address(facts[i])),
    }
    return {i for i in parts if taken.isdisjoint(names_of(facts[i].property))}


def _needs_no_subject(sentence: str, fact: OutlineFact) -> bool:
    """Whether it can be said as "the speed is 3" or "there are 8 inns". A flag always needs one."""
    return bool(WITHOUT_SUBJECT.fullmatch(sentence)) or not fact.look.types.isdisjoint(("flag", "missing"))


def _options(
    fact: OutlineFact, subject: Entity, object: Entity, templates: Templates
) -> Iterator[tuple[Wording, list[str], bool]]:
    """Each wording that fits, its sentences for this value, and whether they are yet to be negated."""
    value, is_negated = (fact.look.text or "").lower(), fact.property.negated
    if is_flag := "flag" in fact.look.types:
        value, is_negated = "true" if (value == "true") != is_negated else "false", False
    if object.is_nameless and not templates.of(fact.property) and (noun := as_noun(fact.property.words)):
        object.noun = object.noun or singular(noun)
        if singular(object.noun.lower().removesuffix(" entry")) == singular(noun.lower()):
            yield HAS, list(HAS.say), is_negated
    for wording in wordings(fact.property, fact.look.types, templates):
        if (wording.subject and not wording.subject & subject.kinds) or lacks_evidence(
            fact, wording, subject
        ):
            continue
        if (
            wording.source == "lexicon"
            and wording.say[:1] == (f"{IS_A}.",)
            and _is_no_noun(fact, wording, subject, object)
        ):
            continue
        if value in wording.when and "nameless" not in fact.look.types:
            yield wording, list(wording.when[value]), is_negated
        elif is_flag and "flag" in wording.value and wording.say:
            denials = list(wording.negated) if value == "false" else []
            yield wording, denials or list(wording.say), value == "false" and not denials
        elif is_flag and wording.source != "user":
            continue
        elif is_negated and wording.negated:
            yield wording, list(wording.negated), False
        elif wording.say:
            yield wording, list(wording.say), is_negated


def _best_first(sentences: list[str], entity: Entity) -> list[str]:
    """With no pronoun a predicate saves repeating the name. Among many facts, so does an attribute."""
    if not entity.pronoun:
        return sorted(sentences, key=lambda sentence: not sentence.startswith("{subject} "))
    is_among_many = len(entity.facts) > MANY
    return sorted(sentences, key=lambda s: is_among_many and not s.startswith(("{subject}", "The ")))


def _is_no_noun(fact: OutlineFact, wording: Wording, subject: Entity, object: Entity) -> bool:
    """Whether "is a" cannot be said: of a type such as `Public`, a person or a place, or a thing's job.

    In a table the type must be of a known kind, as many are words such as `Suspension` for a bridge.
    A job must name a worker, as many are fields such as `Healthcare`.
    """
    value, property = fact.look.text or "", fact.property
    if "person" in wording.implies and subject.look.noun and not subject.is_person:
        return True
    if "person" in wording.implies and property.column and value and not _is_worker(value):
        return True
    if property.column and value and is_plural(value.lower()) and not subject.is_plural:
        return True
    if object.is_person or (object.facts and "place" in object.kinds):
        return True
    if not property.words.endswith("type") or kinds_of(value):
        return False
    return property.column is not None or bool(analysis_as(value.rpartition("-")[2], "JJ", "VBN"))


def _is_worker(job: str) -> bool:
    head = split_at_head(job.lower())[1]
    entry = analysis_as(head, "NN")
    return "person" in kinds_of(job) or head in WORKERS or bool(entry and "person" in entry.features)


def _by_name(own: Sequence[int], facts: Sequence[OutlineFact]) -> dict[str, list[int]]:
    named: dict[str, list[int]] = {}
    for i in own:
        if not (facts[i].property.negated or facts[i].property.qualifiers):
            for name in names_of(facts[i].property):
                named.setdefault(name, []).append(i)
    return named


def _is_usable(
    sentence: str,
    wording: Wording,
    fact: OutlineFact,
    free: dict[str, list[int]],
    facts: Sequence[OutlineFact],
    templates: Templates,
) -> bool:
    """Whether its other slots can be filled. Ours take only a single plain value that has no template."""
    for name in map(name_of, other_properties(sentence)):
        if name not in free or name in names_of(fact.property) or fact.property.negated:
            return False
        other, *more = (facts[i] for i in free[name])
        is_odd = more or other.look.types & {"flag", "missing", "nameless", "text"}
        is_list = len(free.get(fact.property.words.lower(), ())) > 1
        if wording.source != "user" and (is_odd or is_list or templates.of(other.property)):
            return False
    return True
