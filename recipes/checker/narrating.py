"""Phrases about entities joined into sentences, in the varied syntax of people and of language models."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from graph2text.english.inflection import analysis_as, base_form, inflect, is_participle
from recipes.checker.drafts import (
    capitalised,
    tag,
)
from recipes.checker.words import listed
from recipes.kg.composer import Property
from recipes.kg.values import Values

PEOPLE = {"person", "human", "athlete", "politician", "astronaut", "scholar", "musician"}
AUXILIARY = re.compile(r"(is|was|are|were|can|could|will|has been)\b")
PREPOSITION = r"(?:in|on|at|by|for|from|to|with)\b"


@dataclass
class Phrase:
    """What is said of a subject for one property."""

    form: str  # verb, noun ("its NOUN is WORDS"), sentence, before (a noun), or after (a name)
    words: str
    facts: list[int]
    noun: str = ""
    last: str = ""  # the entity on which it ends
    is_fixed: bool = False  # it was made false, and joining it to others would blur that

    def tagged(self, words: str | None = None) -> str:
        return tag("k", words or self.words, *self.facts)


@dataclass
class Entity:
    kind: str
    name: str  # as the text has it
    pronouns: Sequence[str]  # as a subject, and as an owner
    phrases: list[Phrase] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    is_known: bool = False


class Narrator:
    """It uses up the entities' phrases."""

    def __init__(self, entities: dict[str, Entity], values: Values) -> None:
        self.entities, self.values, self.rng = entities, values, values.rng

    def _take(self, entity: Entity, form: str, pattern: str = "", free: bool = False) -> Phrase | None:
        """Remove and give the entity's first phrase of that form. If `free`, it must not be fixed."""
        for phrase in entity.phrases:
            if phrase.form == form and re.match(pattern, phrase.words) and not (free and phrase.is_fixed):
                entity.phrases.remove(phrase)
                return phrase
        return None

    def describe(self, label: str) -> list[str]:
        entity, sentences, rng = self.entities[label], list[str](), self.rng
        rng.shuffle(entity.phrases)
        while entity.phrases:
            sentence = self._sentence(entity, is_topic=bool(sentences))
            if (
                sentences
                and rng.random() < 0.1
                and re.match(r"(it|its|he|his|she|her|they|their|the) ", sentence)
            ):
                sentence = f"{self.values.draw('link')} {sentence}"
            sentences.append(capitalised(sentence.rstrip(",").replace("\0", "@").replace(",,", ",")) + ".")
        return sentences

    def _sentence(self, entity: Entity, is_topic: bool) -> str:
        rng, form = self.rng, entity.phrases[0].form
        if identity := (form == "before" or not is_topic) and self._identity(entity, needed=form == "before"):
            name = self._mention(entity, is_topic)
            if rng.random() < 0.45 and name not in entity.pronouns and (verbs := self._verbs(entity)):
                return f"{name}, {identity}, {verbs}"
            verbs = self._verbs(entity) if rng.random() < 0.4 else ""
            join = rng.choice([" and", " who" if entity.kind in PEOPLE else " that"])
            return f"{name} {rng.choice(['is', 'is', 'was'])} {identity}{f'{join} {verbs}' * bool(verbs)}"
        if form == "after":
            phrase = entity.phrases.pop(0)
            return f"{self._mention(entity, is_topic)} {phrase.tagged(f'is in {phrase.words}')}"
        if form == "sentence":
            phrase = entity.phrases.pop(0)
            sentence = phrase.tagged(phrase.words.replace("@", self._mention(entity, False)))
            if phrase.words.endswith("@") and rng.random() < 0.5 and (verbs := self._verbs(entity)):
                return f"{sentence}, {_relative(entity)} {verbs}"
            return sentence + self._further(phrase)
        if form == "noun":
            sentence = self._owned(entity, is_topic)
            return (
                f"{sentence} and {more}"
                if rng.random() < 0.4 and (more := self._owned(entity, True))
                else sentence
            )
        first = entity.phrases.pop(0)
        opening = self._reduced(entity) if rng.random() < 0.3 else ""
        name = self._mention(entity, is_topic)
        if name not in entity.pronouns and rng.random() < 0.3:
            name += self._aside(entity)
        entity.phrases.insert(0, first)
        also = "also " * (is_topic and rng.random() < 0.15)
        sentence = f"{f'{opening}, ' * bool(opening)}{name} {also}{self._verbs(entity)}"
        if rng.random() < 0.08 and (more := self._owned(entity, True)):
            return f"{sentence}; {more}"
        if rng.random() < 0.2 and (closing := self._reduced(entity, only_ing=True) or self._with(entity)):
            return f"{sentence}, {closing}"
        return (
            f"{sentence}, and {more}"
            if rng.random() < 0.2 and (more := self._owned(entity, True))
            else sentence
        )

    def _mention(self, entity: Entity, is_topic: bool) -> str:
        rng, name, was_known = self.rng, entity.name.replace("@", "\0"), entity.is_known
        entity.is_known = True
        nouns = self.values.patterns.get(f"noun-{entity.kind}")
        if is_topic and rng.random() < 0.55:
            return entity.pronouns[0]
        is_only = was_known and sum(other.kind == entity.kind for other in self.entities.values()) == 1
        if nouns and (is_topic or is_only) and rng.random() < 0.45:
            return f"{rng.choice(['the', 'the', 'this'])} {rng.choice(nouns)}"
        if (
            was_known
            and entity.kind in PEOPLE
            and re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", name)
            and rng.random() < 0.6
        ):
            return name.split()[rng.random() < 0.85]
        if not was_known and rng.random() < 0.03:
            return f"the {tag('p', self.values.draw('praise'))} {name}"
        if not was_known and nouns and rng.random() < 0.1:
            return f"the {rng.choice(nouns)} {name}"
        return name

    def _identity(self, entity: Entity, needed: bool = False) -> str:
        """Such as "a 1994 film directed by X", or nothing."""
        rng, nouns = self.rng, self.values.patterns.get(f"noun-{entity.kind}")
        if phrase := self._take(entity, "verb", r"(is|was) an? ‹v", free=True):
            noun = phrase.tagged(phrase.words.split(" ", 2)[2])
        elif needed or (nouns and rng.random() < 0.25):
            noun = rng.choice(nouns or ["person" if entity.kind in PEOPLE else "one"])
            if not needed and not any(p.form == "verb" for p in entity.phrases):
                return ""
        else:
            return ""
        while before := self._take(entity, "before"):
            noun = f"{before.tagged()} {noun}"
        if rng.random() < 0.09:
            noun = f"{tag('p', self.values.draw('praise'))} {noun}"
        elif rng.random() < 0.03:
            noun = f"{tag('n', self.values.draw('detail'))} {noun}"
        reduced = self._reduced(entity) if rng.random() < 0.6 else ""
        return f"a {noun} {reduced or (self._with(entity) if rng.random() < 0.3 else '')}".strip()

    def _reduced(self, entity: Entity, only_ing: bool = False) -> str:
        """Such as "born in Velm" or "weighing 3 kg", or nothing."""
        for phrase in entity.phrases:
            verb, _, rest = phrase.words.partition(" ")
            if phrase.form != "verb" or phrase.is_fixed:
                continue
            following = rest.partition(" ")[0]
            if (
                verb in ("is", "was")
                and not only_ing
                and (is_participle(following) or following in ("in", "from"))
            ):
                entity.phrases.remove(phrase)
                return phrase.tagged(rest) + self._sharing_verb(entity, phrase)
            if (
                not AUXILIARY.match(verb)
                and verb != "has"
                and analysis_as(verb, "VBZ")
                and self.rng.random() < 0.5
            ):
                entity.phrases.remove(phrase)
                return phrase.tagged(f"{inflect(base_form(verb), 'VBG')} {rest}")
        return ""

    def _with(self, entity: Entity) -> str:
        if phrase := self._take(entity, "verb", "has (an? |‹)", free=True):
            return phrase.tagged("with " + phrase.words.removeprefix("has "))
        if phrase := self._take(entity, "noun"):
            return phrase.tagged(f"with {phrase.words} as {entity.pronouns[1]} {phrase.noun}")
        return ""

    def _sharing_verb(self, entity: Entity, phrase: Phrase) -> str:
        """ "on 2 May", to follow "was born in Velm"."""
        verb = re.match(rf"((?:is |was )?\w+(?: away)? )({PREPOSITION})", phrase.words)
        other = verb and self._take(
            entity, "verb", rf"{verb[1]}(?!{verb[2]} ‹v\d+ \D){PREPOSITION}", free=True
        )
        return " " + other.tagged(other.words.removeprefix(verb[1])) if verb and other else ""

    def _verbs(self, entity: Entity) -> str:
        """Up to four verb phrases in a row."""
        parts, auxiliary = list[str](), None
        for _ in range(self.rng.choice([1, 1, 2, 2, 2, 3, 4])):
            if not (phrase := self._take(entity, "verb")):
                break
            verb, _, rest = phrase.words.partition(" ")
            is_shared = verb == auxiliary and not phrase.is_fixed and self.rng.random() < 0.5
            auxiliary = verb if verb in ("is", "was", "has") and not phrase.is_fixed else None
            shared = "" if phrase.is_fixed else self._sharing_verb(entity, phrase)
            parts.append(phrase.tagged(rest if is_shared else None) + (shared or self._further(phrase)))
            if parts[-1].endswith(",") and self.rng.random() < 0.6:
                break
        if parts and self.rng.random() < 0.04:
            name = self.rng.choice("pn")
            parts.append(tag(name, self.values.draw("rave" if name == "p" else "claim")))
        if len(parts) == 2 and self.rng.random() < 0.06:
            return self.rng.choice(["not only {} but also {}", "{} but {}"]).format(*parts)
        return listed(parts, self.rng) if parts else ""

    def _owned(self, entity: Entity, is_topic: bool) -> str:
        """Such as "its capital is Velm", or nothing."""
        if not (phrase := self._take(entity, "noun")):
            return ""
        rng, name = self.rng, self._mention(entity, is_topic)
        if name in entity.pronouns:
            owned = f"{rng.choice([entity.pronouns[1]] * 4 + ['the'])} {phrase.noun}"
        else:
            owned = rng.choice(
                [f"{name}'s {phrase.noun}", f"the {phrase.noun} {rng.choice(['of', 'of', 'for'])} {name}"]
            )
        if rng.random() < 0.15:
            return phrase.tagged(f"{phrase.words} is {owned}")
        if phrase.last and rng.random() < 0.25 and (verbs := self._verbs(self.entities[phrase.last])):
            return f"{phrase.tagged(f'{owned}, {phrase.words}')}, {verbs}"
        verb = rng.choice(["is"] * 6 + ["was", "is listed as"]) if len(phrase.facts) == 1 else "includes"
        return phrase.tagged(f"{owned} {verb} {phrase.words}") + self._further(phrase)

    def _further(self, phrase: Phrase) -> str:
        """What is said in passing of the entity on which the phrase ends."""
        return self._aside(self.entities[phrase.last]) if phrase.last and self.rng.random() < 0.65 else ""

    def _aside(self, entity: Entity) -> str:
        rng, aside = self.rng, ""
        entity.is_known = True
        while place := self._take(entity, "after"):
            aside += f"{rng.choice([',', ',', ' in'])} {place.tagged()}"
        if aside:
            return aside + ","
        if rng.random() < 0.4 and (words := self._identity(entity) or self._reduced(entity)):
            return f", {words},"
        if rng.random() < 0.5 and (phrase := self._take(entity, "noun")):
            whose = "whose" if entity.kind in PEOPLE else rng.choice(["whose", "where the"])
            return f", {phrase.tagged(f'{whose} {phrase.noun} is {phrase.words}')}{self._further(phrase)},"
        if verbs := self._verbs(entity):
            return (
                f" ({_relative(entity)} {verbs.rstrip(',')})"
                if rng.random() < 0.1
                else f", {_relative(entity)} {verbs},"
            )
        if phrase := self._take(entity, "sentence", r"‹v.* (in|at) @$"):
            return f", {phrase.tagged('where ' + phrase.words.rsplit(' ', 2)[0])},"
        return ""


def _relative(entity: Entity) -> str:
    return "who" if entity.kind in PEOPLE else "which"
