"""Graphs drawn from a lexicon, each with a text in the varied syntax of people and of language models."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from graph2text.english.inflection import analysis_as, base_form, inflect, is_participle
from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_value
from recipes.checker.drafts import (
    ANY_STATUS,
    CONTRADICTED,
    NOT_STATED,
    STATED,
    UNSUPPORTED,
    WRONG,
    Draft,
    Told,
    capitalised,
    tag,
    untag,
)
from recipes.checker.words import DERIVED, chosen, listed, may_mean_alike, said, stems, with_articles
from recipes.kg.composer import Lexicon, Property
from recipes.kg.values import Values

PEOPLE = {"person", "human", "athlete", "politician", "astronaut", "scholar", "musician"}
SIZES, SIZE_WEIGHTS = range(1, 11), (13, 14, 16, 15, 13, 10, 10, 4, 3, 2)
FLAGS = [("true", "false")] * 4 + [("yes", "no"), ("Yes", "No"), ("1", "0")]
UNSPOKEN_UNITS = {
    "altitude": ["metres", "m", "feet"],
    "minutes": ["minutes"],
    "bodymass": ["kg"],
    "stature": ["m"],
}
# Wordings that fit any property, as a template or a hurried writer has them
NEUTRAL = [
    "={0}",
    '="{0}"',
    "has the {0} #",
    "has # as its {0}",
    'For @, "{0}" is #',
    "The {0} of @ is listed as #",
]
DENIALS = [" not", " not", " never", "n’t", " in no sense", " not actually"]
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


class ProseWriter:
    """`foreign` are properties from other sources, which any subject may have."""

    def __init__(
        self, lexicon: Lexicon, roots: dict[str, int], foreign: Sequence[Property], values: Values
    ) -> None:
        self.lexicon, self.roots, self.foreign = lexicon, roots, foreign
        self.values, self.rng = values, values.rng
        self.by_object: dict[tuple[str, str], list[Property]] = defaultdict(list)
        for kind, lines in lexicon.items():
            for property in (property for line in lines for property in line):
                self.by_object[kind, _family(property.object_kind)].append(property)
        self.flag_properties = [p for (_, kind), own in self.by_object.items() if kind == "bool" for p in own]
        self.entities: dict[str, Entity] = {}
        self.facts: list[Told] = []

    def draft(self, falsity: float = 0.045, is_wide: bool = False) -> Draft:
        """`falsity` is the share of phrases that are negated, or get the wrong voice or wording.

        A wide graph is like a table's row: one subject, many flags, and headers that are not all words.
        """
        rng, self.entities, self.facts = self.rng, {}, []
        kind = rng.choices(list(self.roots), list(self.roots.values()))[0]
        root = self._entity(read_value(self.values.draw(kind)), kind)
        size, branching = rng.choices(SIZES, SIZE_WEIGHTS)[0], rng.choice([0, 0, 0.35, 0.6, 0.8])
        foreign, self.flags = rng.choice([0, 0, 0, 0, 0, 0.1, 0.2, 0.8]), rng.choice(FLAGS)
        size, branching, self.is_wide = (rng.randint(7, 17), 0, True) if is_wide else (size, branching, False)
        for _ in range(3 * size):
            if len(self.facts) < size:
                subject = rng.choice(list(self.entities)) if rng.random() < branching else root
                self._add(subject, rng.random() < foreign, rng.random() < falsity)
        if branching and rng.random() < 0.25:
            self._add_twin()
        unsaid = [triple for _ in range(4) if (triple := self._unsaid(rng.choice(list(self.entities))))]
        order = list(self.entities)
        if rng.random() < 0.2:
            rng.shuffle(order)
        sentences = [sentence for label in order for sentence in self._describe(label)]
        if rng.random() < 0.03:
            sentences.insert(0, self.values.draw("empty").replace("@", self.entities[root].name))
        self._add_implied()
        return Draft(with_articles(" ".join(sentences)), self.facts, unsaid=unsaid)

    # The graph

    def _entity(self, label: str, kind: str) -> str:
        people = [("he", "his"), ("she", "her")] * 4 + [("they", "their")]
        pronouns = self.rng.choice(people) if kind in PEOPLE else ("it", "its")
        self.entities[label] = Entity(kind, said(label, self.rng), pronouns)
        return label

    def _property(self, subject: str, is_foreign: bool) -> Property | None:
        entity = self.entities[subject]
        property = self.rng.choice(self.foreign if is_foreign else self.rng.choice(self.lexicon[entity.kind]))
        if self.is_wide and self.flag_properties and self.rng.random() < 0.3:
            property = self.rng.choice(self.flag_properties)
        if self.is_wide and self.rng.random() < 0.12:
            short = [word[: self.rng.choice([3, 4, 20])] for word in property.name.split()]
            property = replace(property, name=self.rng.choice(["", " "]).join(short))
        return None if any(_overlap(property, other) for other in entity.properties) else property

    def _draw(self, property: Property) -> str:
        kind = property.object_kind
        if kind == "bool":
            return self.rng.choice(self.flags)
        return kind[1:] if kind.startswith("=") else read_value(self.values.draw(kind))

    def _add(self, subject: str, is_foreign: bool, is_false: bool) -> None:
        if not (property := self._property(subject, is_foreign)):
            return
        rng, kind = self.rng, property.object_kind
        known = [label for label, entity in self.entities.items() if entity.kind == kind and label != subject]
        if known and rng.random() < 0.2:
            objects = [rng.choice(known)]
        else:
            count = rng.choice([1, 1, 1, 2, 2, 3]) if property.several else 1
            objects = list(dict.fromkeys(self._draw(property) for _ in range(count)))
            if any(label in self.entities for label in objects):
                return
            for label in objects if kind in self.lexicon else ():
                self._entity(label, kind)
        self._tell(subject, property, objects, is_false)

    def _add_twin(self) -> None:
        """Another subject with a property of the first, and with the same value or another."""
        subject, entity = next(iter(self.entities.items()))
        label = read_value(self.values.draw(entity.kind))
        if entity.properties and label not in self.entities:
            property = self.rng.choice(entity.properties)
            same = next(
                f.triple.object for f in self.facts if f.triple and f.triple[:2] == (subject, property.name)
            )
            value = same if self.rng.random() < 0.5 else self._draw(property)
            self._tell(self._entity(label, entity.kind), property, [value], is_false=False)

    def _tell(self, subject: str, property: Property, objects: list[str], is_false: bool) -> None:
        entity, first = self.entities[subject], len(self.facts)
        facts, status = list(range(first, first + len(objects))), STATED
        is_false = is_false and property.object_kind not in ("bool", "zero", "nothing")
        wording = property
        if is_false and self.rng.random() < 0.4 and (other := self._mistaken(entity, property)):
            wording, status = other, NOT_STATED
        if not (phrase := self._phrase(wording, objects, facts)):
            return
        rivals = self.by_object[entity.kind, _family(property.object_kind)] or self.foreign
        words = stems(f"{phrase.noun} {untag(phrase.words)}")
        others = [
            other.name
            for other in self.rng.choices(rivals, k=3)
            if not (
                _overlap(property, other)
                or may_mean_alike(property.name, other.name)
                or stems(other.name) <= words
            )
        ]
        if (
            is_false
            and status == STATED
            and self.rng.random() < 0.25
            and self._dump(entity, property, objects, facts)
        ):
            phrase, status = None, NOT_STATED
        elif is_false and status == STATED and self._falsify(phrase):
            status = CONTRADICTED
            if re.search(r"not |never |n’t ", phrase.words) and self.rng.random() < 0.2:
                property, status, others = replace(property, name=f"not {property.name}"), STATED, []
        for value in objects:
            fact = Told(
                Triple(subject, property.name, value), several=property.several, other_properties=others
            )
            if property.object_kind == "bool":
                fact.other_values = [flag for flag in self.flags if flag != value]
            elif property.object_kind in ("zero", "nothing"):
                fact.other_values = [self.values.draw("2-90" if property.object_kind == "zero" else "food")]
            else:
                fact.other_values = [self._draw(property)]
            if status != STATED:
                fact.status, fact.mark = status, WRONG if status == CONTRADICTED else UNSUPPORTED
            self.facts.append(fact)
        entity.phrases += [phrase] if phrase else []
        entity.properties.append(property)

    def _unsaid(self, subject: str) -> Triple | None:
        """Often with a value that the text gives to another property."""
        property, told = self._property(subject, is_foreign=False), self.entities[subject].properties
        if not property:
            return None
        for fact in self.facts:
            if (
                fact.triple
                and fact.triple.subject == subject
                and fact.other_properties
                and self.rng.random() < 0.15
            ):
                return fact.triple._replace(property=fact.other_properties[0])
        if told and self.rng.random() < 0.2 and (again := self.rng.choice(told)).several:
            property = again
        value = self._draw(property)
        is_new = all(fact.triple and value != fact.triple.object for fact in self.facts)
        return Triple(subject, property.name, value) if is_new or property.object_kind == "bool" else None

    def _add_implied(self) -> None:
        """What is in a town is in that town's country too."""
        stated = [fact.triple for fact in self.facts if fact.triple and fact.status == STATED]
        for inner, outer in ((a, b) for a in stated for b in stated if a.object == b.subject):
            is_within = re.fullmatch(
                "location|located in|city|(birth|death) place|is part of", inner.property
            )
            if is_within and outer.property in ("country", "is part of") and self.rng.random() < 0.5:
                property = inner.property if "place" in inner.property else outer.property
                self.facts.append(Told(Triple(inner.subject, property, outer.object), STATED))
            elif outer.property == "country" and self.rng.random() < 0.1:
                self.facts.append(Told(Triple(inner.subject, "country", outer.object), ANY_STATUS))

    # The phrases

    def _phrase(self, property: Property, objects: list[str], facts: list[int]) -> Phrase | None:
        rng, kind = self.rng, property.object_kind
        wording = chosen(rng.choice(property.wordings), rng)
        if kind == "bool":
            words = wording.split(" / ")[objects[0] != self.flags[0]]
            if rng.random() < 0.06:
                return Phrase(
                    "sentence", f'For @, "{property.name}" is {tag("v", objects[0], *facts)}', facts
                )
            return Phrase("verb", tag("v", words, *facts), facts, is_fixed=True)
        if rng.random() < 0.04:
            wording = rng.choice(NEUTRAL).format(property.name)
        if "#~" in wording and not all(value in DERIVED for value in objects):
            return None
        spoken = [self._value(value, kind, wording) for value in objects]
        value = listed([tag("v", words, i) for words, i in zip(spoken, facts, strict=True)], rng)
        if kind in UNSPOKEN_UNITS and objects[0][-1].isdigit() and rng.random() < 0.6:
            value += " " + rng.choice(UNSPOKEN_UNITS[kind])
        ends_on_entity = len(objects) == 1 and objects[0] in self.entities and "#~" not in wording
        last, wording = objects[0] if ends_on_entity else "", wording.replace("#~", "#")
        if wording[0] in "=~":
            noun, _, shape = wording[1:].partition(">")
            value = (shape or "#").replace("#", value)
            if wording[0] == "~" and rng.random() < 0.65:
                return Phrase("verb", f"has a {noun} of {value}", facts)
            return Phrase("noun", value, facts, noun, "" if shape else last)
        if wording[0] in "+,":
            if len(objects) > 1 and wording[0] == ",":
                return Phrase("verb", f"is in {value}", facts)
            return Phrase("before" if wording[0] == "+" else "after", wording[1:].replace("#", value), facts)
        words = wording.replace("#", value) if "#" in wording else tag("v", wording, *facts)
        form = "sentence" if "@" in wording else "verb"
        return Phrase(
            form, words, facts, last=last if wording.endswith("#") else "", is_fixed="#" not in wording
        )

    def _value(self, value: str, kind: str, wording: str) -> str:
        if "#~" in wording:
            return DERIVED[value][0] if self.rng.random() < 0.8 else self.rng.choice(DERIVED[value])
        words = (self.entities[value].name if value in self.entities else said(value, self.rng)).replace(
            "@", "\0"
        )
        nouns = self.values.patterns.get(f"noun-{kind}")
        if nouns and re.search(rf"(^|{PREPOSITION} )#", wording) and self.rng.random() < 0.08:
            of = " of" * (kind in ("town", "place", "province", "country"))
            return f"the {self.rng.choice(nouns)}{of} {words}"
        return words

    def _mistaken(self, entity: Entity, property: Property) -> Property | None:
        """Another property, whose wording a weak system might use. Often the subject has that one too."""
        own = entity.properties and self.rng.random() < 0.5
        other = self.rng.choice(entity.properties if own else self.rng.choice(self.lexicon[entity.kind]))
        is_unfit = other.object_kind in ("bool", "zero", "nothing") or _overlap(property, other)
        return None if is_unfit or may_mean_alike(property.name, other.name) else other

    def _dump(self, entity: Entity, property: Property, objects: list[str], facts: list[int]) -> bool:
        """Put a value, with no word for its property, after another one. Return whether there was one."""
        last = entity.phrases[-1] if entity.phrases else None
        if not last or len(objects) > 1 or last.form in ("before", "after") or not last.words.endswith("›"):
            return False
        if may_mean_alike(property.name, entity.properties[-1].name):
            return False
        join = self.rng.choice([", ", " and ", " and ", " with ", " of "])
        last.words, last.last = last.words + join + tag("v", objects[0].replace("@", "\0"), *facts), ""
        return True

    def _falsify(self, phrase: Phrase) -> bool:
        """Negate it, or exchange the one who acts and the one acted on. Return whether that could be done."""
        if phrase.form != "verb":
            return False
        rng, (verb, _, rest) = self.rng, phrase.words.partition(" ")
        agent = re.fullmatch(r"(?:is|was) (\w+ed) by (.*)", phrase.words)
        is_active = re.match(r"(to|for) ‹v\d+ [^\d]|‹v\d+ [A-Z]", rest) and not AUXILIARY.match(phrase.words)
        if agent and rng.random() < 0.5:
            phrase.words = f"{agent[1]} {agent[2]}"
        elif (
            is_active
            and phrase.last
            and verb not in ("has", "had", "married", "borders")
            and rng.random() < 0.7
        ):
            participle = inflect(base_form(verb), "VBN")
            phrase.words = f"was {participle} {'by ' * rest.startswith('‹')}{rest}"
        elif AUXILIARY.fullmatch(verb):
            phrase.words = f"{verb}{rng.choice(DENIALS)} {rest}"
        elif analysis_as(verb, "VBZ", "VBD"):
            do = "does" if verb.endswith("s") else "did"
            phrase.words = rng.choice([f"{do} not {base_form(verb)} {rest}", f"never {verb} {rest}"])
        else:
            return False
        phrase.is_fixed = True
        return True

    # The text

    def _take(self, entity: Entity, form: str, pattern: str = "", free: bool = False) -> Phrase | None:
        """Remove and give the entity's first phrase of that form. If `free`, it must not be fixed."""
        for phrase in entity.phrases:
            if phrase.form == form and re.match(pattern, phrase.words) and not (free and phrase.is_fixed):
                entity.phrases.remove(phrase)
                return phrase
        return None

    def _describe(self, label: str) -> list[str]:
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
            aside += f", {place.tagged()}"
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


def _family(kind: str) -> str:
    """Kinds of value that look alike."""
    if kind in PEOPLE:
        return "person"
    return {"oldyear": "year", "small": "count", "altitude": "count", "measure": "count"}.get(kind, kind)


def _overlap(one: Property, other: Property) -> bool:
    return one.name == other.name or not set(one.wordings).isdisjoint(other.wordings)
