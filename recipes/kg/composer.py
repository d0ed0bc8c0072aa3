"""Graphs drawn from a lexicon of properties, with texts that state each of their facts once."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from graph2text.core.example import Graph
from graph2text.formats.triples import graph_of
from graph2text.graphs.labels import read_nodes, read_property
from recipes.kg.values import Values, article, data_lines, respell

# The kinds of entity, and how often each is what a graph is about
ENTITIES = {
    "person": 18,
    "org": 13,
    "product": 14,
    "order": 8,
    "system": 10,
    "place": 6,
    "venue": 7,
    "work": 8,
}
ENTITIES |= {"ticket": 3, "project": 3, "event": 4, "team": 1, "river": 1, "law": 2, "trip": 2, "drug": 2}
ENTITIES |= {"disease": 2, "substance": 2, "species": 2, "concept": 1}
THINGS = ["org", "product", "system", "place", "venue", "work", "project", "event", "concept"]
GROUPS = {"any": [*THINGS, "person"], "thing": THINGS}
SIZES, SIZE_WEIGHTS = range(1, 10), (12, 14, 17, 17, 14, 11, 8, 5, 2)
BOOLEANS = [("true", "false")] * 5 + [("True", "False"), ("TRUE", "FALSE"), ("yes", "no"), ("Yes", "No")]
BOOLEANS += [("yes", "no"), ("Y", "N"), ("1", "0")]
WITH_THE = re.compile(r"United (States|Kingdom)( of America)?|Netherlands|Czech Republic")
PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}


@dataclass(frozen=True)
class Property:
    """One property of a line of `kg/lexicon.txt`, which explains the notation of its wordings."""

    name: str
    object_kind: str
    wordings: tuple[str, ...]
    several: bool = False
    line: int = 0


@dataclass(frozen=True)
class Fact:
    subject: str
    property: Property
    objects: tuple[str, ...]
    holds: bool = True  # of a boolean


@dataclass(frozen=True)
class Clause:
    """A verb phrase, a noun with what follows it (`price`, `is 5 EUR`), or a sentence with @ in it."""

    form: str
    words: str
    noun: str = ""
    last: str = ""  # the entity on which it ends


Lexicon = dict[str, list[list[Property]]]  # for each kind of subject, its lines


def read_lexicon(excluded: Collection[str] = (), lines: Sequence[str] = ()) -> Lexicon:
    """Of `lexicon.txt`, unless `lines` are given. Leave out the properties whose words are in `excluded`."""
    lexicon: Lexicon = defaultdict(list)
    for number, line in enumerate(lines or data_lines("lexicon.txt")):
        subjects, kind, names, wordings = line.split(" | ")
        forms = [form for form in wordings.split("; ") if form != "<>"]
        several, kind = kind.endswith("+"), kind.rstrip("+")
        for subject in (each for group in subjects.split(", ") for each in GROUPS.get(group, [group])):
            target = subject if kind == "same" else kind
            properties = [
                Property(name, target, tuple(_fill(form, name) for form in forms), several, number)
                for name in names.split(", ")
            ]
            lexicon[subject].append(properties)
            if "<>" in wordings:
                wording = "is a * of #" if several else "is the * of #"
                lexicon[target].append(
                    [
                        Property(f"{p.name} of", subject, (_fill(wording, p.name),), line=number)
                        for p in properties
                    ]
                )
    kept = {
        kind: [[p for p in line if p.name.lower() not in excluded] for line in own]
        for kind, own in lexicon.items()
    }
    return {kind: [line for line in own if line] for kind, own in kept.items()}


def _fill(wording: str, name: str) -> str:
    words = name.split()
    parts = {"*": words, "%": words[1:], "$": words[2:], "^": words[:-1]}
    parts["!"] = [words[0].removesuffix("s"), *words[1:]]
    wording = re.sub(r"^([=~])(?=>|$)", r"\1*", wording)
    wording = re.sub(r"(?<!#)[*%$^!]", lambda mark: " ".join(parts[mark[0]]), wording)
    return re.sub(r"\ba (?=(\w+))", lambda found: article(found[1]) + " ", wording)


def _weight(line: list[Property]) -> float:
    """A long line is drawn more often. Inverses are many, so each is drawn less often."""
    is_inverse = line[0].wordings == (f"is the {line[0].name} #",)
    return len(line) ** 0.6 * (0.4 if is_inverse else 1)


def _plural(noun: str) -> str:
    if noun == "child":
        return "children"
    return noun[:-1] + "ies" if re.search("[^aeiou]y$", noun) else noun + "s"


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


class Composer:
    def __init__(self, lexicon: Lexicon, values: Values) -> None:
        self.lexicon, self.values, self.rng = lexicon, values, values.rng
        self.weights = {kind: list(accumulate(map(_weight, lines))) for kind, lines in lexicon.items()}

    def draw(self) -> tuple[Graph, str]:
        """A star, often with chains and shared objects, and its text."""
        rng = self.rng
        size = rng.choices(SIZES, SIZE_WEIGHTS)[0]
        kind = rng.choices(list(ENTITIES), list(ENTITIES.values()))[0]
        root = self.values.draw(kind)
        kinds, facts = {root: kind}, list[Fact]()
        branching = rng.choice([0, 0.3, 0.6])
        for _ in range(4 * size):
            room = size - sum(len(fact.objects) for fact in facts)
            if room <= 0:
                break
            subject = rng.choice(list(kinds)) if rng.random() < branching else root
            if facts and branching and rng.random() < 0.08:
                fact = self._shared(rng.choice(facts), kinds)
            else:
                fact = self._fact(subject, kinds, facts, room)
            if fact and fact not in facts:
                facts.append(fact)
        return self.compose(facts, kinds)

    def _shared(self, fact: Fact, kinds: dict[str, str]) -> Fact | None:
        """The same property of another subject, with the same object or the opposite truth."""
        subject = self.values.draw(kinds[fact.subject])
        if subject in kinds:
            return None
        kinds[subject] = kinds[fact.subject]
        return replace(fact, subject=subject, objects=fact.objects[:1], holds=self.rng.random() < 0.5)

    def _fact(self, subject: str, kinds: dict[str, str], facts: list[Fact], room: int) -> Fact | None:
        rng, lines = self.rng, self.lexicon[kinds[subject]]
        said = [fact.property for fact in facts if fact.subject == subject]
        line = rng.choices(lines, cum_weights=self.weights[kinds[subject]])[0]
        if not said and rng.random() < 0.2:
            line = rng.choice(lines[:3])  # what it is
        chosen = rng.choice(line)
        for other in said:
            if other.name == chosen.name or set(other.wordings) & set(chosen.wordings):
                return None
        if chosen.object_kind == "bool":
            return Fact(subject, chosen, ("",), rng.random() < 0.5)
        kind = rng.choice(["person", "org"]) if chosen.object_kind == "party" else chosen.object_kind
        known = [name for name in kinds if kinds[name] == kind and name != subject]
        if known and rng.random() < 0.15:
            return Fact(subject, chosen, (rng.choice(known),))
        count = min(room, rng.choice([1, 1, 1, 1, 2, 2, 3, 4])) if chosen.several else 1
        objects = sorted({self.values.draw(kind) for _ in range(count)})
        if any(name in kinds for name in objects):
            return None
        if kind in ENTITIES:
            kinds.update(dict.fromkeys(objects, kind))
        return Fact(subject, chosen, tuple(objects))

    def compose(self, facts: Sequence[Fact], kinds: dict[str, str]) -> tuple[Graph, str]:
        """`kinds` gives each entity's kind; only one that is known to be no person is ever `it`."""
        rng, style = self.rng, self.values.style()
        true, false = rng.choice(BOOLEANS)
        underscores = rng.random() < 0.4
        labels = {name: self._identifier(name) if underscores else name for name in kinds}
        names = {fact.property: self._label(fact.property, style) for fact in facts}
        triples = []
        for fact in facts:
            objects = [true if fact.holds else false] if fact.property.object_kind == "bool" else fact.objects
            triples += [(labels[fact.subject], names[fact.property], labels.get(o, o)) for o in objects]
        rng.shuffle(triples)
        graph = graph_of(triples)
        read = dict(zip((node.label for node in graph.nodes), read_nodes(graph), strict=True))
        words = read | {name: read[label] for name, label in labels.items() if label in read}
        words = {name: f"the {said}" if WITH_THE.fullmatch(said) else said for name, said in words.items()}
        return graph, self._text(facts, kinds, words)

    def _identifier(self, name: str) -> str:
        return name.replace(" ", "_") if "_" not in name else name

    def _label(self, chosen: Property, style: str) -> str:
        """People also write `hasOwner` for `owner`, and `isOwnedBy` for `ownedBy`."""
        name, first = chosen.name, chosen.wordings[0]
        if self.rng.random() < 0.15 and not name.startswith(("has ", "is ")):
            if first in (f"={name}", f"~{name}", f"has # {name}"):
                name = f"has {name}"
            elif re.fullmatch(rf"(is|was) (an? |the )?{re.escape(name)} #", first):
                name = f"{first.split()[0]} {name}"
        label = respell(name, style)
        return label if read_property(label).lower() == name.lower() else name

    def _clause(self, fact: Fact, words: dict[str, str]) -> Clause:
        rng, wordings = self.rng, fact.property.wordings
        if len(fact.objects) > 1:  # a list cannot be the subject of a singular verb
            wordings = (
                tuple(w for w in wordings if not re.match("# (is|was|reports)|has # as", w)) or wordings
            )
        wording = wordings[0] if rng.random() < 0.4 else rng.choice(wordings)
        if fact.property.object_kind == "bool":
            return Clause("verb", wording.split(" / ")[0 if fact.holds else 1])
        objects = [words[name] for name in fact.objects]
        listed = _listed(objects)
        last = fact.objects[0] if len(objects) == 1 and wording.endswith("#") else ""
        if listed == "1":
            wording = wording.replace("# people", "# person")
            wording = re.sub(r"(# (?:\w+ )??\w+[^su\W])s\b", r"\1", wording)
        if wording[0] in "=~":
            noun, _, shape = wording[1:].partition(">")
            value = (shape or "#").replace("#", listed)
            if wording[0] == "~" and rng.random() < 0.65:
                return Clause("verb", f"has {article(noun)} {noun} of {value}")
            if len(objects) > 1:
                return Clause("noun", f"are {value}", _plural(noun))
            return Clause("noun", f"is {value}", noun, "" if shape else fact.objects[0])
        form = "sentence" if "@" in wording else "verb"
        if form == "sentence":
            wording = wording.replace("@", "\0")  # a value may have an @ of its own
        if len(objects) > 1:
            wording = re.sub(r"(the character|an office)(?= (in )?#)", lambda m: _plural(m[0]), wording)
            wording = wording.replace("an offices", "offices").replace("# is a member", "# are members")
        with_articles = _listed([f"{article(said)} {said}" for said in objects])
        text = re.sub(r"\b(?:an?|[Tt]he) #|#", lambda slot: _said(slot[0], listed, with_articles), wording)
        return Clause(form, text, last=last if form == "verb" else "")

    def _text(self, facts: Sequence[Fact], kinds: dict[str, str], words: dict[str, str]) -> str:
        rng = self.rng
        pending: dict[str, list[Clause]] = {fact.subject: [] for fact in facts}
        for fact in sorted(facts, key=lambda fact: fact.property.line + rng.uniform(0, 12)):
            pending[fact.subject].append(self._clause(fact, words))
        sentences = []
        for subject, clauses in pending.items():
            name, may_be_it = words[subject], False
            while clauses:
                group = [clauses.pop(0)]
                longest = {"verb": rng.choice([1, 2, 2, 2, 3, 3]), "noun": rng.choice([1, 2]), "sentence": 1}
                for clause in [clause for clause in clauses if clause.form == group[0].form]:
                    if len(group) < longest[clause.form]:
                        group.append(clause)
                        clauses.remove(clause)
                twin = self._twin(subject, group, pending) if not may_be_it else None
                if twin:
                    verb, rest = group[0].words.split(" ", 1)
                    sentence = f"{name} and {words[twin]} {PLURAL_VERBS[verb]} {rest}"
                else:
                    sentence = self._sentence(name, group, may_be_it, kinds[subject] == "person")
                is_thing = kinds[subject] in ENTITIES and kinds[subject] != "person"
                may_be_it = is_thing and not twin and group[0].form != "sentence"
                last = group[-1].last
                if group[0].form == "noun" and kinds.get(last, "person") != "person":
                    may_be_it = False  # it could be either
                further = (
                    pending.get(last, [])
                    if last != subject and sentence.endswith(words.get(last, ""))
                    else []
                )
                if 0 < len(further) <= 2 and all(c.form == "verb" for c in further) and rng.random() < 0.7:
                    pronoun = "who" if kinds[last] == "person" else "which"
                    sentence += f", {pronoun} {_coordinated([clause.words for clause in further])}"
                    further.clear()
                    may_be_it = False
                if re.match(r"[a-z]+[ ']", sentence):  # but not a code
                    sentence = sentence[0].upper() + sentence[1:]
                sentences.append(sentence.removesuffix(".") + ".")
        return " ".join(sentences)

    def _twin(self, subject: str, group: list[Clause], pending: dict[str, list[Clause]]) -> str | None:
        """Another subject of which the same is to be said; its clause is then spent."""
        clause, *others = group
        if others or clause.form != "verb" or not re.match(r"(is|was|has|does) (?!an? |the )", clause.words):
            return None
        for other, clauses in pending.items():
            if other != subject and clause in clauses:
                clauses.remove(clause)
                return other
        return None

    def _sentence(self, name: str, group: list[Clause], may_be_it: bool, is_person: bool) -> str:
        first, *others = group
        is_it = may_be_it and self.rng.random() < 0.85
        if first.form == "sentence":
            return first.words.replace("\0", name)
        if first.form == "verb":
            return f"{'It' if is_it else name} {_coordinated([clause.words for clause in group])}"
        if is_it:
            start = f"Its {first.noun}"
        elif self.rng.random() < (0.7 if is_person else 0.25) and not name.endswith("s"):
            start = f"{name}'s {first.noun}"
        else:
            start = f"The {first.noun} of {name}"
        owner = f"{name}'s" if is_person else "its"
        return f"{start} {first.words}" + "".join(f", and {owner} {c.noun} {c.words}" for c in others)


def _said(slot: str, listed: str, with_articles: str) -> str:
    """What fills `#`, `a #` or `the #`."""
    if slot.startswith("a"):
        return with_articles
    return listed if slot == "#" else slot.replace("#", listed.removeprefix("the "))


def _coordinated(phrases: Sequence[str]) -> str:
    """Verb phrases in a row. A comma keeps a list in one of them apart from the next."""
    if len(phrases) > 1 and any(" and " in phrase for phrase in phrases[:-1]):
        return f"{', '.join(phrases[:-1])}, and {phrases[-1]}"
    for verb, rest in (("was", r"\w+ed "), ("is", r"\w+ed "), ("is", "an? "), ("has", r"(an? |\d|the )")):
        if all(re.match(f"{verb} {rest}", phrase) for phrase in phrases):
            return f"{verb} {_listed([phrase.removeprefix(f'{verb} ') for phrase in phrases])}"
    return _listed(phrases)
