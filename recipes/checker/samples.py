"""Training samples for the checker: a true pair of triples and text, of which one or the other is spoilt.

A `Draft` keeps what its text states apart from the triples that are asked about. Each fault changes one
of the two, and the labels come from comparing them. A label is UNKNOWN where the text might well imply
the triple, as "born in Velm, Osk" implies that Velm is in Osk.
"""

import math
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from graph2text.english.dates import MONTHS
from graph2text.english.forms import FUNCTION_WORDS
from graph2text.english.numerals import nth
from graph2text.graphs.facts import BOOLEANS, Triple

UNKNOWN = -1
MAX_TRIPLES = 12
SIMILAR = 0.4  # the cosine between the words of two properties' texts, above which one may imply the other
LOCATIVE = re.compile(
    r".*\b(locat\w+|country|city|state|region|county|part of|district|province|town|continent|address"
    r"|municipality|territory|based in|origin|nationality|headquarters?|place)"
)
SYMMETRIC = re.compile(
    r"spouse|sibling|partner|border|twin|sister|brother|similar|relat|associat|adjacent|married|friend|near"
    r"|colleague|rival|compet|alternat|same|different|opposite|connect|collaborat|compatible|neighbo|merged"
    r"|variation|affiliat|known as|alias|synonym|equivalent|\bwith$|(full|birth|native|official|long) name"
)
DATE = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{4}})")
AUXILIARY = re.compile(r"\b(is|are|was|were|can|will|(?:has|have|had)(?= been| \w+ed\b))\b(?! not|n't)")
VERB = re.compile(r"(?:^|\b(?:and|which|who|[Ii]t|[Hh]e|[Ss]he)) (has|[a-z]{2,}[^s\W]s|[a-z]{2,}ed)\b")
DENIALS = ["It is not the case that ", "It is a myth that ", "It is wrong to say that ", "We deny that "]
AVOWALS = ["It is the case that ", "It is a fact that ", "It is known that ", "We can say that "]
NEGATIVE = re.compile(r"\b(not|no|never|non|without|cannot)\b|n't")


class Pair(NamedTuple):
    triples: list[Triple]
    text: str


class Part(NamedTuple):
    """A stretch of a text."""

    words: str
    entity: str | None = None  # that it mentions
    added: bool = False


class Sample(NamedTuple):
    text: str
    triples: list[Triple]
    stated: list[int]  # for each triple 1, 0 or UNKNOWN
    added: list[int]  # likewise, for each character
    adds: int  # likewise: whether the text says more than the triples


@dataclass
class Draft:
    parts: list[Part]
    said: list[Triple]
    asked: list[Triple]
    doubtful: set[Triple] = field(default_factory=set)
    adds: int = 0

    @classmethod
    def of(cls, pair: Pair) -> "Draft":
        return cls(split(pair), list(pair.triples), list(pair.triples))

    @property
    def entities(self) -> list[str]:
        return [entity for entity in entities(self.said) if entity not in BOOLEANS]

    def places(self, entity: str) -> list[int]:
        return [i for i, part in enumerate(self.parts) if part.entity == entity]

    def replaceable(self, entity: str) -> bool:
        """Whether the text mentions it, and never in a shorter form that replacing would leave behind."""
        rest = " ".join(part.words for part in self.parts if part.entity is None)
        return bool(self.places(entity)) and not any(w in rest for w in re.findall(r"[A-Z]\w{2,}", entity))

    def rewrite(self, names: dict[str, str]) -> None:
        """Replace entities in the text, and so in what it states."""
        self.parts = [Part(names[p.entity], names[p.entity]) if p.entity in names else p for p in self.parts]
        self.said = renamed(self.said, names)

    def rename(self, names: dict[str, str]) -> None:
        """Replace entities on both sides, which changes no label."""
        self.rewrite(names)
        self.asked = renamed(self.asked, names)

    def append(self, other: "Draft") -> None:
        self.parts += [Part(" "), *other.parts]
        self.said += other.said
        self.asked += other.asked


def entities(triples: list[Triple]) -> list[str]:
    return list(dict.fromkeys(end for triple in triples for end in (triple.subject, triple.object)))


def renamed(triples: list[Triple], names: dict[str, str]) -> list[Triple]:
    return [Triple(names.get(s, s), p, names.get(o, o)) for s, p, o in triples]


def shape(value: str) -> str:
    if value in BOOLEANS:
        return "boolean"
    if DATE.match(value):
        return "date"
    if re.match(r"\W{0,2}\d", value):
        return "number"
    return "phrase" if value[:1].islower() else "name"


@lru_cache(maxsize=2**17)
def spellings(entity: str) -> list[str]:
    forms = [entity, entity.partition(" (")[0], entity.partition(", ")[0]]
    if date := DATE.fullmatch(entity):
        day, month, year = date.groups()
        for d in (day, nth(int(day))):
            forms += [f"{d} {month} {year}", f"{d} of {month} {year}", f"{d} of {month}, {year}"]
            forms += [f"{month} {d}, {year}", f"{month} {d} {year}", f"{d} {month}, {year}"]
        forms.append(f"{year}-{MONTHS.index(month) + 1:02}-{int(day):02}")
    elif number := re.fullmatch(r"(\d{1,15})(.*)", entity, re.ASCII):
        forms += [f"{int(number[1]):,}{number[2]}", f"{number[1]}.0{number[2]}"]
    return [form.lower() for form in dict.fromkeys(forms) if form]


def split(pair: Pair) -> list[Part]:
    """The text, cut at its mentions of entities. Longer ones choose first."""
    text, lower = pair.text, pair.text.lower()
    if len(text) != len(lower):
        return [Part(text)]
    forms = [(f, e) for e in entities(pair.triples) if e not in BOOLEANS for f in spellings(e) if f in lower]
    found: list[tuple[int, int, str]] = []
    for form, entity in sorted(forms, key=lambda form: -len(form[0])):
        start = lower.find(form)
        while start >= 0:
            end = start + len(form)
            whole = not lower[start - 1 : start].isalnum() and not lower[end : end + 1].isalnum()
            if whole and all(end <= a or b <= start for a, b, _ in found):
                found.append((start, end, entity))
            start = lower.find(form, end)
    parts, done = [], 0
    for start, end, entity in sorted(found):
        parts += [Part(text[done:start]), Part(text[start:end], entity)]
        done = end
    return [*parts, Part(text[done:])]


def stems(text: str) -> list[str]:
    return [word[:4] for word in re.findall("[a-z]+", text.lower()) if word not in FUNCTION_WORDS]


class Sampler:
    """Draws from each corpus by its share. Within one, rare properties and small graphs are favoured."""

    def __init__(self, corpora: list[tuple[list[Pair], float]]) -> None:
        self.random = random.Random(0)
        self.pairs = [pair for pairs, _ in corpora for pair in pairs]
        weights = []
        for pairs, share in corpora:
            counts = Counter(triple.property for pair in pairs for triple in pair.triples)
            rarity = [
                sum(counts[t.property] ** -0.3 for t in p.triples) / len(p.triples) ** 1.5 for p in pairs
            ]
            scale = share / sum(rarity)
            weights += [scale * weight for weight in rarity]
        self.weights = list(accumulate(weights))

        self.by_property: dict[str, list[Pair]] = defaultdict(list)
        self.singles: dict[str, list[Pair]] = defaultdict(list)
        neighbours: dict[str, set[str]] = defaultdict(set)
        for pair in self.pairs:
            properties = {triple.property for triple in pair.triples}
            for property in properties:
                self.by_property[property].append(pair)
                neighbours[property] |= properties
            if len(pair.triples) == 1:
                self.singles[pair.triples[0].property].append(pair)
        self.neighbours = {property: sorted(others) for property, others in neighbours.items()}
        self.triples = sorted({triple for pair in self.pairs for triple in pair.triples})
        self.by_subject: dict[str, list[Triple]] = defaultdict(list)
        self.by_shape: dict[str, list[Triple]] = defaultdict(list)
        for triple in self.triples:
            self.by_subject[triple.subject].append(triple)
            self.by_shape[shape(triple.object)].append(triple)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        for property in sorted(self.by_property):
            for stem in stems(property):
                self.by_stem[stem].append(property)
        self.profiles: dict[str, dict[str, float]] = {}
        self.faults = {
            self.ask_reversed: 7,
            self.ask_other_property: 12,
            self.ask_other_entity: 14,
            self.ask_other_value: 7,
            self.ask_more: 9,
            self.ask_less: 12,
            self.exchange_mentions: 12,
            self.change_mention: 7,
            self.negate: 12,
            self.reword: 22,
            self.add_claim: 4,
        }

    def sample(self) -> Sample:
        draft = self.true_draft()
        faults = self.random.choices([0, 1, 2], [20, 60, 30 if len(draft.asked) > 2 else 0])[0]
        for _ in range(12):
            if faults:
                i = self.random.randrange(len(draft.asked))
                fault = self.random.choices(list(self.faults), list(self.faults.values()))[0]
                if draft.asked[i].object in BOOLEANS and self.chance(0.4):
                    fault = self.ask_other_value
                if draft.asked[i] in draft.said and fault(draft, i):
                    faults -= 1
        return self.labelled(draft)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def draw(self) -> Pair:
        return self.random.choices(self.pairs, cum_weights=self.weights)[0]

    def true_draft(self) -> Draft:
        """Some are made long. Some get other entities, so that a triple's plausibility tells nothing."""
        draft = Draft.of(self.plain(self.draw()))
        for _ in range(self.random.choices([0, 1, 2, 4], [87, 9, 3, 1])[0]):
            other = Draft.of(self.plain(self.draw()))
            subject = other.said[0].subject
            apart = not any(self.similar(a.property, b.property) for a in draft.said for b in other.said)
            if apart and len(draft.said) + len(other.said) <= MAX_TRIPLES:
                if self.chance(0.7) and other.replaceable(subject):
                    other.rename({subject: draft.said[0].subject})
                    opens = (
                        other.parts[0].words in ("", "The ")
                        and other.parts[1].entity == other.said[0].subject
                    )
                    if opens and other.parts[2].words.startswith(" ") and self.chance(0.4):
                        other.parts[:2] = [Part("It")]
                draft.append(other)
        if self.chance(0.3):
            old = [entity for entity in draft.entities if self.chance(0.6) and draft.replaceable(entity)]
            draft.rename({e: self.random.choice(self.by_shape[shape(e)]).object for e in old})
        if self.chance(0.06) and len(draft.entities) > 1:
            a, b = self.random.sample(draft.entities, 2)
            if draft.replaceable(a) and draft.replaceable(b):
                draft.rename({a: b, b: a})
        if self.chance(0.02):
            self.preface(draft, AVOWALS)
        return draft

    def preface(self, draft: Draft, openings: list[str]) -> None:
        first = draft.parts[0].words
        draft.parts[0] = Part(self.random.choice(openings) + first[:1].lower() + first[1:])

    def plain(self, pair: Pair) -> Pair:
        """Now and then, in the property's own words."""
        if not self.chance(0.04):
            return pair
        subject, property, value = triple = self.random.choice(pair.triples)
        if re.match(r"(is|was|has|can) |\w+s (in|for|to|at|with|on)$", property) and value not in BOOLEANS:
            return Pair([triple], f"{subject} {property} {value}.")
        if re.search(r" (by|of|in|at|to|for|from|on|with|after)$", property):
            return Pair([triple], f"{subject} is {property} {value}.")
        if value in BOOLEANS or re.match(r"\w+(ed|s)$", property):
            return pair
        forms = [f"The {property} of {subject} is {value}.", f"{subject}'s {property} is {value}."]
        return Pair([triple], self.random.choice(forms))

    # Labels

    def labelled(self, draft: Draft) -> Sample:
        asked = list(dict.fromkeys(draft.asked))
        known = entities(asked)
        adds = draft.adds or (0 if set(draft.said) <= set(asked) and not draft.doubtful else UNKNOWN)
        spaced, lower = self.chance(0.06), self.chance(0.02)
        text, added = "", []
        for words, entity, is_added in draft.parts:
            if entity is None:
                label = 1 if is_added else 0 if adds == 0 else UNKNOWN
                words = re.sub(r"([.,])(?!\d)", r" \1", words) if spaced else words
            else:
                label = int(entity not in known)
            words = words.lower() if lower else words
            text += words
            added += [label] * len(words)
        return Sample(text, asked, [self.label(triple, draft) for triple in asked], added, adds)

    def label(self, triple: Triple, draft: Draft) -> int:
        subject, property, value = triple
        if triple in draft.doubtful:
            return UNKNOWN
        if triple in draft.said:
            return 1
        if Triple(value, property, subject) in draft.said:
            return UNKNOWN if SYMMETRIC.search(property) else 0
        for other in draft.said:
            if (other.object, other.subject) == (subject, value):
                return UNKNOWN
            contains = f" {value.lower()} " in f" {other.object.lower().replace(',', '')} "
            if other.subject == subject and contains and self.similar(property, other.property):
                return UNKNOWN
        places = [other for other in draft.said if LOCATIVE.fullmatch(other.property)]
        if LOCATIVE.fullmatch(property) and not re.search("birth|death", property):
            within = {other.object for other in places}
            if value in within and (subject in within or any(other.subject == subject for other in places)):
                return UNKNOWN
        return 0

    def similar(self, a: str, b: str) -> bool:
        first, second = self.profile(a), self.profile(b)
        return a == b or sum(weight * second.get(stem, 0) for stem, weight in first.items()) > SIMILAR

    def profile(self, property: str) -> dict[str, float]:
        """The stems of its name and of its texts, as a vector of length 1. Common stems count for less."""
        if property not in self.profiles:
            pairs = self.singles.get(property, [])
            pairs = pairs[:: len(pairs) // 20 + 1]
            counts = Counter[str]()
            for pair in pairs:
                counts.update({s for part in split(pair) if part.entity is None for s in stems(part.words)})
            counts.update(dict.fromkeys(stems(property), len(pairs) // 2 + 1))
            weights = {s: n / math.log(3 + len(self.by_stem.get(s, ()))) for s, n in counts.items()}
            length = math.hypot(*weights.values())
            self.profiles[property] = {stem: weight / length for stem, weight in weights.items()}
        return self.profiles[property]

    # What faults are made of

    def instance(self, property: str) -> Triple:
        pair = self.random.choice(self.by_property[property])
        return next(triple for triple in pair.triples if triple.property == property)

    def rival(self, triple: Triple) -> Triple | None:
        """A triple with another property, which is used beside this one, shares a word, or is any at all."""
        sharing = self.by_stem.get(self.random.choice(stems(triple.property) or [""]))
        pool = self.random.choice([self.neighbours[triple.property]] * 2 + [sharing, None])
        for attempt in range(8):
            other = (
                self.instance(self.random.choice(pool)) if pool and attempt < 5 else self.draw().triples[0]
            )
            fits = shape(other.object) == shape(triple.object) or self.chance(0.1)
            if fits and not self.similar(other.property, triple.property):
                return other
        return None

    def other_value(self, triple: Triple) -> str:
        value = triple.object
        if value in BOOLEANS:
            return BOOLEANS[value == "true"]
        if self.chance(0.3):
            return self.instance(triple.property).object
        words = value.split()
        i = self.random.randrange(len(words))
        digits = [place for place, letter in enumerate(value) if letter.isdigit()]
        if words[i] in MONTHS:
            words[i] = self.random.choice(MONTHS)
        elif digits and self.chance(0.8):
            place = self.random.choice(digits)
            new = self.random.choice([self.random.choice("123456789")] * 3 + [value[place] + "5"])
            return value[:place] + new + value[place + 1 :]
        else:
            others = self.random.choice(self.by_shape[shape(value)]).object.split()
            words[i] = others[min(i, len(others) - 1)]
        return " ".join(words)

    def lead_in(self, draft: Draft, triple: Triple) -> int | None:
        """The part just before the one mention of the object, if that holds the words for the property."""
        places = draft.places(triple.object)
        if len(places) != 1 or places[0] < 2 or sum(triple.object in t[::2] for t in draft.said) > 1:
            return None
        before, after = draft.parts[places[0] - 1], draft.parts[places[0] + 1]
        if "." in before.words or not stems(before.words) or not re.match(r" ?[.,]| and ", after.words):
            return None
        return places[0] - 1

    # Faults of the triples. Each says whether it could be made.

    def ask_reversed(self, draft: Draft, i: int) -> bool:
        subject, property, value = draft.asked[i]
        if shape(value) != "name" and (value in BOOLEANS or self.chance(0.8)):
            return False
        draft.asked[i] = Triple(value, property, subject)
        return True

    def ask_other_property(self, draft: Draft, i: int) -> bool:
        """Half take the other property's own entities, so that the triple is true and the text absurd."""
        triple = draft.asked[i]
        if not (other := self.rival(triple)):
            return False
        draft.asked[i] = triple._replace(property=other.property)
        if self.chance(0.5):
            names = {triple.subject: other.subject, triple.object: other.object}
            draft.rename({a: b for a, b in names.items() if draft.replaceable(a) and b not in BOOLEANS})
        return True

    def ask_other_entity(self, draft: Draft, i: int) -> bool:
        triple, end = draft.asked[i], self.random.choice(["subject", "subject", "object"])
        others = [entity for entity in draft.entities if entity not in (triple.subject, triple.object)]
        if end == "subject":
            others = [entity for entity in others if shape(entity) == "name"]
        if not others or (end == "object" and triple.object in BOOLEANS):
            return False
        draft.asked[i] = triple._replace(**{end: self.random.choice(others)})
        return True

    def ask_other_value(self, draft: Draft, i: int) -> bool:
        triple = draft.asked[i]
        if self.chance(0.15):
            draft.asked[i] = triple._replace(subject=self.instance(triple.property).subject)
        else:
            draft.asked[i] = triple._replace(object=self.other_value(triple))
        return draft.asked[i] != triple

    def ask_more(self, draft: Draft, i: int) -> bool:
        """An omission: a further triple about one of the text's entities."""
        entity = self.random.choice(draft.entities)
        if entity in self.by_subject and self.chance(0.6):
            extra = self.random.choice(self.by_subject[entity])
        else:
            extra = self.instance(self.random.choice(self.neighbours[draft.asked[i].property]))
            if self.by_shape["boolean"] and self.chance(0.2):
                extra = self.random.choice(self.by_shape["boolean"])
            extra = extra._replace(subject=draft.asked[i].subject)
        text = "".join(part.words for part in draft.parts).lower()
        if extra in draft.said or (extra.object not in draft.entities and extra.object.lower()[:5] in text):
            return False
        draft.asked.append(extra)
        return True

    def ask_less(self, draft: Draft, i: int) -> bool:
        """An addition: the text states a triple that is not asked."""
        triple, rest = draft.asked[i], draft.asked[:i] + draft.asked[i + 1 :]
        alone = triple.object in BOOLEANS or triple.object not in entities(rest)
        implied = any(
            triple.object.lower() in entity.lower() for entity in entities(rest) if entity not in BOOLEANS
        )
        if not rest or not alone or implied:
            return False
        draft.asked, draft.adds = rest, 1
        return True

    # Faults of the text

    def exchange_mentions(self, draft: Draft, i: int) -> bool:
        a = draft.asked[i].object
        others = [entity for entity in draft.entities if entity != a and draft.replaceable(entity)]
        if not others or not draft.replaceable(a):
            return False
        b = self.random.choice(others)
        if shape(a) != shape(b) and self.chance(0.5):
            return False
        draft.rewrite({a: b, b: a})
        return True

    def change_mention(self, draft: Draft, i: int) -> bool:
        triple = draft.asked[i]
        value = self.other_value(triple)
        if value == triple.object or value in BOOLEANS or not draft.replaceable(triple.object):
            return False
        draft.rewrite({triple.object: value})
        return True

    def negate(self, draft: Draft, i: int) -> bool:
        triple = draft.asked[i]
        if any(NEGATIVE.search(part.words) for part in draft.parts) or triple.object == "false":
            return False
        if len(draft.said) == 1:
            places = [j for j, part in enumerate(draft.parts) if part.entity is None]
        else:
            places = [j for j in [self.lead_in(draft, triple)] if j is not None]
        changes = [(j, words) for j in places if (words := self.negated(draft.parts[j].words))]
        if len(draft.said) == 1 and self.chance(0.15):
            j = 0
            self.preface(draft, DENIALS)
        elif changes:
            j, words = changes[0]
            draft.parts[j] = Part(words)
        else:
            return False
        draft.said.remove(triple)
        if triple.object == "true":
            draft.said.append(triple._replace(object="false"))
            draft.asked[i] = self.random.choice([triple, draft.said[-1]])
        else:
            self.doubt_rest(draft, j, triple)
            draft.adds = draft.adds or UNKNOWN
        return True

    def negated(self, words: str) -> str | None:
        if auxiliary := AUXILIARY.search(words):
            contracted = "n't" if auxiliary[1] not in ("can", "will") else " not"
            negation = self.random.choice([" not"] * 6 + [contracted, " never", " at no time", " hardly"])
            return words[: auxiliary.end()] + negation + words[auxiliary.end() :]
        if match := VERB.search(words):
            verb = match[1]
            base = "have" if verb == "has" else re.sub("(ed|s)$", "", verb)
            do = "did" if verb.endswith("ed") else "does"
            new = self.random.choice(
                [f"{do} not {base}", f"{do} not {base}", f"{do}n't {base}", f"never {verb}"]
            )
            return words[: match.start(1)] + new + words[match.end(1) :]
        return None

    def doubt_rest(self, draft: Draft, place: int, spoilt: Triple) -> None:
        """A change of words may reach the later facts of its sentence, and others of the same property."""
        later = set()
        for part in draft.parts[place + 1 :]:
            if part.entity is None and "." in part.words:
                break
            later.add(part.entity)
        draft.doubtful |= {
            triple
            for triple in draft.said
            if triple.object in later or triple.object in BOOLEANS or triple.property == spoilt.property
        }

    def reword(self, draft: Draft, i: int) -> bool:
        """The words before an object become those of another property, or a bare comma or "and"."""
        triple = draft.asked[i]
        place = self.lead_in(draft, triple)
        if place is None or sum(self.similar(t.property, triple.property) for t in draft.said) > 1:
            return False
        if not set(stems(draft.parts[place].words)) & set(self.profile(triple.property)):
            return False
        if self.chance(0.25) and not LOCATIVE.fullmatch(triple.property):
            words = self.random.choice([", ", " and "])
        else:
            words = self.rival_words(triple, draft)
        if words is None:
            return False
        draft.parts[place] = Part(words)
        draft.said.remove(triple)
        draft.adds = draft.adds or UNKNOWN
        return True

    def rival_words(self, triple: Triple, draft: Draft) -> str | None:
        for _ in range(5):
            rival = self.random.choice(draft.said) if self.chance(0.3) else self.rival(triple)
            if rival is None or self.similar(rival.property, triple.property):
                continue
            if LOCATIVE.fullmatch(rival.property) and LOCATIVE.fullmatch(triple.property):
                continue
            other = Draft.of(self.random.choice(self.by_property[rival.property]))
            place = self.lead_in(other, next(t for t in other.said if t.property == rival.property))
            if place is not None:
                words, own = other.parts[place].words, self.profile(triple.property)
                if all(own.get(stem, 0) < 0.15 for stem in stems(words)):
                    return words
        return None

    def add_claim(self, draft: Draft, i: int) -> bool:
        """A further sentence, which relates the entities of a triple in another way."""
        triple = draft.asked[i]
        rival = self.rival(triple)
        if rival is None or rival.property not in self.singles or triple.object in BOOLEANS:
            return False
        if LOCATIVE.fullmatch(rival.property) or any(
            self.similar(rival.property, t.property) for t in draft.said
        ):
            return False
        other = Draft.of(self.random.choice(self.singles[rival.property]))
        if not all(map(other.replaceable, other.entities)):
            return False
        other.rewrite(dict(zip(other.entities, (triple.subject, triple.object), strict=False)))
        other.parts = [part._replace(added=bool(stems(part.words))) for part in other.parts]
        other.asked, draft.adds = [], 1
        draft.append(other)
        return True
