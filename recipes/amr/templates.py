"""Synthetic minimal pairs for training: two graphs that differ in one edit, each with its sentence.

The templates and word lists are model-written. Words are drawn without regard to sense, so that only
the graph can tell who does what to whom.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from graph2text.core.errors import UserError
from graph2text.core.example import Graph
from graph2text.formats.amr import amr
from recipes.amr.grammar import with_ed, with_s

# A concept, then its past and its past participle where these are not regular.
VERBS = """chase-01 bite-01:bit:bitten see-01:saw:seen help-01 follow-02 love-01 hate-01 attack-01 call-02
visit-01 push-01 pull-01 watch-01 kick-01 kiss-01 hug-01:hugged find-01:found catch-01:caught eat-01:ate:eaten
feed-01:fed carry-01 hire-01 fire-02 arrest-01 examine-01 trust-01 fear-01 protect-01 defeat-01 invite-01
thank-01 support-01 criticize-01 replace-01 hear-01:heard need-01 like-01 kill-01 save-02 warn-01 ignore-01
forget-01:forgot:forgotten remember-01 understand-01:understood choose-01:chose:chosen draw-01:drew:drawn
wash-01 lift-01 touch-01 scare-01 surprise-01 hunt-01 train-01 sue-02 marry-01 meet-03:met stop-01:stopped
hold-01:held lead-02:led miss-01 respect-01 approach-01 annoy-01 test-01 interview-01 treat-03 guide-01
describe-01 recognize-02 threaten-01 attract-01 control-01:controlled disturb-01 swallow-01 injure-01
betray-01 welcome-01 serve-01 avoid-01 notice-01 select-01 block-01 judge-01 inspire-01 bury-01"""
NOUNS = """cat mouse:mice dog boy girl man:men woman:women child:children doctor patient lion rabbit bird worm
fox wolf:wolves horse cow baby mother father king queen soldier thief:thieves officer student professor nurse
lawyer client customer cook pilot passenger captain sailor artist neighbor friend guest tourist spider fly
snake frog monkey tiger elephant shark whale goat duck owl bear robot company bank team president senator
witness coach athlete author engineer scientist manager clerk prince ghost dragon giant chicken pig ant
sandwich apple ball car stone tree book machine letter"""
ADJECTIVES = """old young small big happy-01 tall hungry-01 angry brave-02 rich quiet-04 strong-02 famous
clever-01 lazy sad-02 busy-01 calm-03 weak-02 polite-01 honest-01 ready-02 safe-01 guilty-01 dangerous"""
PLACES = "garden park kitchen forest street village office library hospital city"
NAMES = (
    "Anna Ben Carlos Dana Emma Frank Grace Hassan Ivan Julia Ken Lucy Mary John Omar Priya Sam Tom Wei Zoe"
)
PRONOUNS = {"i": "me", "you": "you", "he": "him", "she": "her", "we": "us", "they": "them"}
TENSES = ("past", "present", "future")
EDITS = {"swap": 6, "negation": 4, "outer negation": 2, "tense": 4, "plural": 3, "name": 2}  # with weights


@dataclass(frozen=True)
class Verb:
    concept: str
    base: str
    past: str
    participle: str

    @classmethod
    def parse(cls, entry: str) -> "Verb":
        concept, *irregular = entry.split(":")
        base = concept.rpartition("-")[0]
        forms = irregular or [with_ed(base)]
        return cls(concept, base, forms[0], forms[-1])


@dataclass(frozen=True)
class Noun:
    variable: str
    word: str  # a name, a pronoun, or an entry of NOUNS
    adjective: str = ""
    number: str = ""  # if the graph states one

    @property
    def amr(self) -> str:
        v = self.variable
        if not self.word.islower():
            parts = " ".join(f':op{n} "{part}"' for n, part in enumerate(self.word.split(), 1))
            return f"({v} / person :name ({v}n / name {parts}))"
        roles = f" :number {self.number}" if self.number else ""
        if self.adjective:
            roles += f" :{'ARG1-of' if '-' in self.adjective else 'mod'} ({v}a / {self.adjective})"
        return f"({v} / {self.word.partition(':')[0]}{roles})"

    @property
    def subject(self) -> str:
        if self.word in PRONOUNS or not self.word.islower():
            return "I" if self.word == "i" else self.word
        word, _, plural = self.word.partition(":")
        if self.number == "plural":
            word = plural or with_s(word)
        return f"the {self.adjective.partition('-')[0]} {word}"

    @property
    def object(self) -> str:
        return PRONOUNS.get(self.word, self.subject)

    @property
    def singular(self) -> bool:
        """Whether its verb takes -s."""
        return self.number != "plural" and self.word not in ("i", "you", "we", "they")


@dataclass(frozen=True)
class Scene:
    """All that a template may need. `outer` is said of the predicate or clause around the verb's."""

    verb: Verb
    other_verb: Verb
    agent: Noun
    patient: Noun
    third: Noun
    negated: bool
    outer_negated: bool
    tense: str
    tense_stated: bool
    choice: int  # picks among a template's own words

    def pick(self, words: str) -> str:
        choices = words.split()
        return choices[self.choice % len(choices)]

    def roles(self, negated: bool, finite: bool = True) -> str:
        polarity = ":polarity - " if negated else ""
        return f"{polarity}:tense {self.tense}" if finite and self.tense_stated else polarity

    def helper(self, subject: Noun) -> str:
        return {"past": "did", "present": "does" if subject.singular else "do", "future": "will"}[self.tense]

    def finite(self, verb: Verb, subject: Noun, negated: bool) -> str:
        if negated or self.tense == "future":
            return f"{self.helper(subject)} {_not(negated)} {verb.base}"
        if self.tense == "past":
            return verb.past
        return with_s(verb.base) if subject.singular else verb.base

    def be(self, subject: Noun, negated: bool) -> str:
        if self.tense == "future":
            return f"will {_not(negated)} be"
        past, present = ("was", "is") if subject.singular else ("were", "are")
        if subject.word == "i":
            past, present = "was", "am"
        return f"{past if self.tense == 'past' else present} {_not(negated)}"

    def event(self, agent: str = "", patient: str = "", more: str = "", finite: bool = True) -> str:
        arguments = f":ARG0 {agent or self.agent.amr} :ARG1 {patient or self.patient.amr}"
        return f"(v / {self.verb.concept} {self.roles(self.negated, finite)} {arguments} {more})"

    @property
    def predicate(self) -> str:
        return f"{self.finite(self.verb, self.agent, self.negated)} {self.patient.object}"

    @property
    def clause(self) -> str:
        return f"{self.agent.subject} {self.predicate}"

    def outer(self, verb: Verb, subject: Noun, roles: str) -> tuple[str, str]:
        """The graph of an outer predicate, and its subject and verb."""
        graph = f"(o / {verb.concept} {self.roles(self.outer_negated)} :ARG0 {subject.amr} {roles})"
        return graph, f"{subject.subject} {self.finite(verb, subject, self.outer_negated)}"


def _not(negated: bool) -> str:
    return "not" if negated else ""


def transitive(s: Scene) -> tuple[str, str]:
    return s.event(), f"{s.clause}."


def located(s: Scene) -> tuple[str, str]:
    place = s.pick(PLACES)
    return s.event(more=f":location (l / {place})"), f"{s.clause} in the {place}."


def passive(s: Scene) -> tuple[str, str]:
    graph = f"(v / {s.verb.concept} {s.roles(s.negated)} :ARG1 {s.patient.amr})"
    return graph, f"{s.patient.subject} {s.be(s.patient, s.negated)} {s.verb.participle}."


def transfer(s: Scene) -> tuple[str, str]:
    verb = Verb.parse(s.pick("give-01:gave send-01:sent sell-01:sold show-01 lend-01:lent"))
    things = "gift picture key map ticket coin bicycle".split()  # noqa: SIM905
    thing = things[s.choice % len(things)]
    s = replace(s, verb=verb)
    graph = s.event(patient=f"(t / {thing})", more=f":ARG2 {s.patient.amr}")
    return graph, f"{s.agent.subject} {s.finite(verb, s.agent, s.negated)} a {thing} to {s.patient.object}."


def quality(s: Scene) -> tuple[str, str]:
    adjective, subject = s.pick(ADJECTIVES), replace(s.agent, adjective="")
    graph = (
        f"(v / {adjective} {s.roles(s.negated)} :{'ARG1' if '-' in adjective else 'domain'} {subject.amr})"
    )
    return graph, f"{subject.subject} {s.be(subject, s.negated)} {adjective.partition('-')[0]}."


def subject_control(s: Scene) -> tuple[str, str]:
    verb = Verb.parse(s.pick("want-01 try-01 decide-01 hope-01 plan-01:planned intend-01 agree-01"))
    graph, start = s.outer(verb, s.agent, f":ARG1 {s.event(agent=s.agent.variable, finite=False)}")
    return graph, f"{start} {_not(s.negated)} to {s.verb.base} {s.patient.object}."


def object_control(s: Scene) -> tuple[str, str]:
    verb = Verb.parse(s.pick("persuade-01 urge-01 force-01 encourage-01 order-01"))
    event = s.event(agent=s.agent.variable, finite=False)
    graph, start = s.outer(verb, s.third, f":ARG1 {s.agent.amr} :ARG2 {event}")
    return graph, f"{start} {s.agent.object} {_not(s.negated)} to {s.verb.base} {s.patient.object}."


def wish(s: Scene) -> tuple[str, str]:
    verb = Verb.parse(s.pick("want-01 expect-01"))
    graph, start = s.outer(verb, s.third, f":ARG1 {s.event(finite=False)}")
    return graph, f"{start} {s.agent.object} {_not(s.negated)} to {s.verb.base} {s.patient.object}."


def report(s: Scene) -> tuple[str, str]:
    verb = Verb.parse(s.pick("say-01:said think-01:thought believe-01 know-01:knew claim-01 confirm-01"))
    frame = replace(s, tense=TENSES[s.choice // 6 % 2]) if s.tense_stated else s
    graph, start = frame.outer(verb, s.third, f":ARG1 {s.event()}")
    return graph, f"{start} that {s.clause}."


def ability(s: Scene) -> tuple[str, str]:
    event = replace(s, negated=False).event(finite=False)
    modals = {
        "past": ("could", "could not"),
        "present": ("can", "cannot"),
        "future": ("will be able to", "will not be able to"),
    }
    modal = modals[s.tense if s.tense_stated else "present"][s.negated]
    graph = f"(o / possible-01 {s.roles(s.negated)} :ARG1 {event})"
    return graph, f"{s.agent.subject} {modal} {s.verb.base} {s.patient.object}."


def question(s: Scene) -> tuple[str, str]:
    text = f"{s.helper(s.agent)} {s.agent.subject} {_not(s.negated)} {s.verb.base} {s.patient.object}?"
    return s.event(more=":polarity (u / amr-unknown)"), text


def who(s: Scene) -> tuple[str, str]:
    if s.choice % 2:
        text = f"who {s.helper(s.agent)} {s.agent.subject} {_not(s.negated)} {s.verb.base}?"
        return s.event(patient="(u / amr-unknown)"), text
    return s.event(agent="(u / amr-unknown)"), f"{replace(s, agent=Noun('u', 'Who')).clause}?"


def conjunction(s: Scene) -> tuple[str, str]:
    roles = f"{s.roles(s.outer_negated)} :ARG0 {s.agent.variable} :ARG1 {s.third.amr}"
    graph = f"(c / and :op1 {s.event()} :op2 (o / {s.other_verb.concept} {roles}))"
    return graph, f"{s.clause} and {s.finite(s.other_verb, s.agent, s.outer_negated)} {s.third.object}."


def cause(s: Scene) -> tuple[str, str]:
    adjective, subject = s.pick(ADJECTIVES), replace(s.third, adjective="")
    role = "ARG1" if "-" in adjective else "domain"
    reason = f"(o / {adjective} {s.roles(s.outer_negated)} :{role} {subject.amr})"
    text = f"{subject.subject} {s.be(subject, s.outer_negated)} {adjective.partition('-')[0]}"
    return s.event(more=f":ARG1-of (c / cause-01 :ARG0 {reason})"), f"{s.clause} because {text}."


def relative(s: Scene) -> tuple[str, str]:
    if s.agent.word in PRONOUNS or not s.agent.word.islower():
        return transitive(s)
    if s.choice % 2:
        role, other, text = "ARG0-of", f":ARG1 {s.patient.amr}", s.predicate
    else:
        text = f"{s.patient.subject} {s.finite(s.verb, s.patient, s.negated)}"
        role, other = "ARG1-of", f":ARG0 {s.patient.amr}"
    noun = f"{s.agent.amr[:-1]} :{role} (v / {s.verb.concept} {s.roles(s.negated)} {other}))"
    graph, start = s.outer(s.other_verb, s.third, f":ARG1 {noun}")
    return graph, f"{start} {s.agent.object} that {text}."


TEMPLATES: dict[Callable[[Scene], tuple[str, str]], int] = {
    transitive: 10,
    located: 3,
    passive: 1,
    transfer: 2,
    quality: 2,
    subject_control: 3,
    object_control: 2,
    wish: 1,
    report: 3,
    ability: 1,
    question: 2,
    who: 2,
    conjunction: 2,
    cause: 2,
    relative: 2,
}


def parse(penman: str) -> Graph:
    example = next(amr.read(iter([(1, penman)]), "a template"))
    if isinstance(example, UserError):
        raise example
    return example.graph


def edited(scene: Scene, edit: str, random: Random, name: str) -> tuple[Scene, Scene]:
    """Two scenes that differ in one edit. `name` is a name that the scene does not have."""
    if edit == "swap":
        return scene, replace(scene, agent=scene.patient, patient=scene.agent)
    if edit == "negation":
        return scene, replace(scene, negated=not scene.negated)
    if edit == "outer negation":
        return scene, replace(scene, outer_negated=not scene.outer_negated)
    if edit == "tense":
        first, second = random.sample(TENSES, 2)
        return replace(scene, tense=first, tense_stated=True), replace(scene, tense=second, tense_stated=True)
    role = random.choice(["agent", "patient"])
    noun = getattr(scene, role)
    if edit == "name":
        return scene, replace(scene, **{role: Noun(noun.variable, name)})
    if noun.word in PRONOUNS or not noun.word.islower():
        return scene, scene
    return scene, replace(scene, **{role: replace(noun, number="" if noun.number == "plural" else "plural")})


def minimal_pairs(random: Random, names: Sequence[str]) -> Iterator[tuple[Graph, str]]:
    """Graphs and their sentences, two by two and without end. `names` add to the people's names."""
    verbs = [Verb.parse(entry) for entry in VERBS.split()]
    while True:
        people = random.sample(random.choice([NAMES.split(), names]), 4)
        # One pronoun at most, or `I` might see `us`.
        words = zip("xyz", random.sample(NOUNS.split(), 3), people, strict=False)
        nouns = [_noun(variable, noun, name, random) for variable, noun, name in words]
        random.shuffle(nouns)
        stated = random.random() < 0.25
        scene = Scene(
            *random.sample(verbs, 2),
            *nouns,
            negated=random.random() < 0.15,
            outer_negated=random.random() < 0.15,
            tense=random.choice(TENSES if stated else ("past", "past", "present")),
            tense_stated=stated,
            choice=random.randrange(10**6),
        )
        [template] = random.choices(list(TEMPLATES), list(TEMPLATES.values()))
        [edit] = random.choices(list(EDITS), list(EDITS.values()))
        pair = [template(each) for each in edited(scene, edit, random, people[3])]
        if pair[0] != pair[1]:
            for penman, text in pair:
                yield parse(penman), " ".join((text[0].upper() + text[1:]).split())


def _noun(variable: str, noun: str, name: str, random: Random) -> Noun:
    draw = random.random()
    if draw < 0.2:
        return Noun(variable, name)
    if draw < 0.45 and variable == "x":
        return Noun(variable, random.choice(list(PRONOUNS)))
    adjective = random.choice(ADJECTIVES.split()) if random.random() < 0.15 else ""
    return Noun(variable, noun, adjective, random.choices(["", "plural", "singular"], [16, 3, 1])[0])
