"""Graphs drawn from a lexicon, each with a text that states its facts, or gets a few wrong."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from graph2text.english.inflection import PREPOSITIONS, analysis_as, base_form, inflect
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
    tag,
    untag,
)
from recipes.checker.narrating import AUXILIARY, PEOPLE, PREPOSITION, Entity, Narrator, Phrase
from recipes.checker.words import DERIVED, chosen, listed, may_mean_alike, said, stems, with_articles
from recipes.kg.composer import Lexicon, Property
from recipes.kg.values import Values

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

PREPOSITION_STEMS = stems(" ".join(PREPOSITIONS))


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
        self.by_word: dict[tuple[str, str], list[Property]] = defaultdict(list)
        for property in dict.fromkeys(chain(foreign, *self.by_object.values())):
            for stem in stems(property.name):
                self.by_word[stem, _family(property.object_kind)].append(property)
        self.flag_properties = [p for (_, kind), own in self.by_object.items() if kind == "bool" for p in own]
        self.entities: dict[str, Entity] = {}
        self.facts: list[Told] = []

    def draft(self, falsity: float = 0.08, is_wide: bool = False) -> Draft:
        """`falsity` is the share of phrases that are negated, or get the wrong voice or wording.

        A wide graph is like a table's row: one subject, many flags, and headers that are not all words.
        """
        rng, self.entities, self.facts = self.rng, {}, []
        kind = rng.choices(list(self.roots), list(self.roots.values()))[0]
        root = self._entity(read_value(self.values.draw(kind)), kind)
        size, branching = rng.choices(SIZES, SIZE_WEIGHTS)[0], rng.choice([0, 0, 0.35, 0.6, 0.8])
        foreign, self.flags = rng.choice([0, 0, 0, 0, 0.1, 0.3, 0.6, 0.9]), rng.choice(FLAGS)
        size, branching, self.is_wide = (rng.randint(7, 17), 0, True) if is_wide else (size, branching, False)
        self.flag_share = rng.choice([0, 0.3, 0.7]) * is_wide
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
        sentences = [
            sentence for label in order for sentence in Narrator(self.entities, self.values).describe(label)
        ]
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
        if self.flag_properties and self.rng.random() < self.flag_share:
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
        if is_false and self.rng.random() < 0.6 and (other := self._mistaken(entity, property)):
            wording, status = other, NOT_STATED
        if not (phrase := self._phrase(wording, objects, facts)):
            return
        rivals = self._rivals(entity, property)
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

    def _rivals(self, entity: Entity, property: Property) -> Sequence[Property]:
        """Properties with a like value. Many share a word with it, as `birth place` and `death place` do."""
        family, name, words = _family(property.object_kind), stems(property.name), _all_stems(property)
        near = [
            other
            for stem in sorted(name - PREPOSITION_STEMS)
            for other in self.by_word[stem, family]
            if not (stems(other.name) <= words or name <= _all_stems(other))
        ]
        if len(near) > 3 and self.rng.random() < 0.5:
            return near
        return self.by_object[entity.kind, family] or self.foreign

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


def _family(kind: str) -> str:
    """Kinds of value that look alike."""
    if kind in PEOPLE:
        return "person"
    return {"oldyear": "year", "small": "count", "altitude": "count", "measure": "count"}.get(kind, kind)


def _all_stems(property: Property) -> frozenset[str]:
    return stems(" ".join([property.name, *property.wordings]))


def _overlap(one: Property, other: Property) -> bool:
    return one.name == other.name or not set(one.wordings).isdisjoint(other.wordings)
