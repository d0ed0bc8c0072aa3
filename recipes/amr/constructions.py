"""Synthetic pairs for the constructions of AMR, drawn from the model-written grammar in constructions.txt.

    python -m recipes.amr.constructions 20        prints twenty pairs

The grammar's file explains its notation.
"""

import itertools
import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import penman

from graph2text.core.example import Edge, Graph, Node
from graph2text.english import numerals
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import inflect
from graph2text.graphs import amr_words
from graph2text.graphs.amr import SENSE

GRAMMAR = Path(__file__).with_suffix(".txt")
SLOT = re.compile(r"\{(?P<name>[A-Za-z]+\d?)(?:\.(?P<form>\w+)|\[(?P<subject>\w+)\])?\}")
HOLE = re.compile(r"(?<= )_(?=[ )]|$)")
CHOICE = re.compile(r"<([^<>]*)>")
MAX_WORDS = 34
# As subject, object, determiner and reflexive; then the forms of be, was, do and have that agree.
PRONOUNS = {
    line.split()[0].lower(): dict(
        zip(("he", "him", "his", "self", "is", "was", "does", "has"), line.split(), strict=True)
    )
    for line in (
        "I me my myself am was do have",
        "you you your yourself are were do have",
        "he him his himself is was does has",
        "she her her herself is was does has",
        "it it its itself is was does has",
        "we us our ourselves are were do have",
        "they them their themselves are were do have",
    )
}
VERB_TAGS = {"ed": "VBD", "en": "VBN", "ing": "VBG"}


@dataclass(frozen=True)
class Production:
    graph: str
    text: str
    pronoun: str  # that of the phrase; if empty, its head's
    weight: float
    words: tuple[str, ...]  # one of them takes the place of %


@dataclass(frozen=True)
class Phrase:
    graph: str  # PENMAN without its outer brackets, or a constant
    text: str
    pronoun: str = "it"

    def form(self, name: str | None) -> str:
        forms, (first, space, rest) = PRONOUNS[self.pronoun], self.text.partition(" ")
        is_pronoun = self.text.lower() in PRONOUNS
        match name:
            case None:
                return self.text
            case "o":
                return forms["him"] if is_pronoun else self.text
            case "s":
                is_plural = self.pronoun == "they" and self.text.endswith("s")
                return forms["his"] if is_pronoun else self.text + ("'" if is_plural else "'s")
            case "pl":
                start, space, last = self.text.rpartition(" ")
                return start + space + {"person": "people"}.get(last, inflect(last, "NNS"))
            case "er" | "est" if len(re.findall("[aeiou]+(?!$)", self.text)) > 1:
                return ("more " if name == "er" else "most ") + self.text
            case "er" | "est":
                return inflect(self.text, "JJR" if name == "er" else "JJS")
            case "ed" | "en" | "ing":
                return inflect(first, VERB_TAGS[name]) + space + rest
        return forms[name]

    def present(self, subject: "Phrase") -> str:
        first, space, rest = self.text.partition(" ")
        return inflect(first, "VBZ") + space + rest if subject.form("has") == "has" else self.text


def read_grammar() -> dict[str, list[Production]]:
    grammar, category = defaultdict(list), ""
    text = re.sub(r"\n +", " ", GRAMMAR.read_text(encoding="utf-8"))
    for line in text.splitlines():
        if line.startswith("["):
            category = line.strip("[]")
        elif line and not line.startswith("//"):
            line, _, words = line.partition(" = ")
            times, line = re.fullmatch(r"(?:([\d.]+)\* )?(.*)", line).groups()
            graph, text, pronoun, *_ = *line.split(" | "), ""
            weight = float(times) if times else math.sqrt(len(words.split()) or 1)
            grammar[category].append(Production(graph, text, pronoun, weight, tuple(words.split())))
    return dict(grammar)


def _small(low: int, high: int) -> Callable[[Random], Phrase]:
    def draw(random: Random) -> Phrase:
        n = random.randint(low, high)
        return Phrase(str(n), numerals.words(n) if n < 10 else str(n))

    return draw


def _amount(random: Random) -> Phrase:
    digits = random.choice([1, 2, 2, 3, 3, 4, 6])
    value = random.randint(10 ** (digits - 1), 10**digits - 1) * 10 ** random.randint(0, 11 - digits)
    return Phrase(str(value + (value == 1)), amr_words.amount(str(value + (value == 1))))


def _decimal(random: Random) -> Phrase:
    value = f"{random.randint(0, random.choice([9, 99, 999]))}.{random.choice(['', *'0123456789'])}"
    value += random.choice("123456789")
    return Phrase(value, value)


def _date(*roles: str, years: tuple[int, int] = (1700, 2060)) -> Callable[[Random], Phrase]:
    def draw(random: Random) -> Phrase:
        drawn = {"year": random.randint(*years), "month": random.randint(1, 12), "day": random.randint(1, 28)}
        parts = {role: str(drawn[role]) for role in roles}
        graph = " ".join(f":{role} {value}" for role, value in parts.items())
        return Phrase(graph, amr_words.calendar_date(**parts) or parts["year"])

    return draw


def _clock(low: int, high: int) -> Callable[[Random], Phrase]:
    def draw(random: Random) -> Phrase:
        minute = random.choice([0, 0, 15, 30, 45, random.randrange(60)])
        value = f"{random.randint(low, high):02}:{minute:02}"
        return Phrase(f'"{value}"', amr_words.clock(value))

    return draw


def _spelt(spell: Callable[[str], str], *choices: range) -> Callable[[Random], Phrase]:
    def draw(random: Random) -> Phrase:
        value = str(random.choice(random.choice(choices)))
        return Phrase(value, spell(value))

    return draw


def _syllables(random: Random) -> str:
    onsets, vowels = [*"bdfghjklmnprstvz", "br", "dr", "kr", "sh", "th"], [*"aaeeiioou", "ai", "ou"]
    syllables = [random.choice(onsets) + random.choice(vowels) for _ in range(random.randint(2, 3))]
    return "".join(syllables) + random.choice(["", "", *"lnrsk"])


def _string(make: Callable[[Random], str]) -> Callable[[Random], Phrase]:
    return lambda random: Phrase(f'"{(value := make(random))}"', value)


# The categories that code draws. Their graphs are constants, or the roles of a date.
VALUES = {
    "Few": _small(2, 9),
    "Many": _small(10, 99),
    "Hundreds": _small(100, 999),
    "Amount": _amount,
    "Decimal": _decimal,
    "Share": _spelt(str, range(1, 100)),
    "Rank": _spelt(amr_words.rank, range(1, 6), range(1, 11), range(11, 101)),
    "Nth": _spelt(lambda value: numerals.nth(int(value)), range(1, 22)),
    "Quarter": _spelt(amr_words.rank, range(1, 5)),
    "Decade": _spelt("{}s".format, range(1800, 2040, 10)),
    "Year": _date("year"),
    "Month": _date("month"),
    "MonthYear": _date("year", "month"),
    "Day": _date("month", "day"),
    "Date": _date("year", "month", "day"),
    "EarlyYear": _date("year", years=(1800, 1979)),
    "LateYear": _date("year", years=(1980, 2060)),
    "EarlyDate": _date("year", "month", "day", years=(1800, 1979)),
    "LateDate": _date("year", "month", "day", years=(1980, 2060)),
    "EarlyDay": _spelt(str, range(1, 15)),
    "LateDay": _spelt(str, range(15, 29)),
    "Morning": _clock(5, 12),
    "Evening": _clock(13, 23),
    "Word": _string(lambda random: _syllables(random).capitalize()),
    "Phone": _string(lambda random: f"{random.randint(200, 999)}-555-01{random.randrange(100):02}"),
    "Email": _string(lambda random: f"{_syllables(random)}@example.{random.choice(['org', 'com'])}"),
    "Url": _string(lambda random: f"www.{_syllables(random)}.example"),
}


class Sentence:
    """Expands one pair. No word of a list is drawn twice, so that two nodes are never taken for one."""

    def __init__(self, grammar: dict[str, list[Production]], random: Random) -> None:
        self.grammar, self.random = grammar, random
        self.variables = (f"v{n}" for n in itertools.count())
        self.used: set[str] = set()

    def expand(self, category: str) -> Phrase:
        if category in VALUES:
            return VALUES[category](self.random)
        productions = self.grammar[category]
        [rule] = self.random.choices(productions, [each.weight for each in productions])
        graph, text, pronoun = rule.graph, rule.text, rule.pronoun
        text = CHOICE.sub(lambda choice: self.random.choice(choice[1].split("/")), text)
        if rule.words:
            entry = self.random.choice([word for word in rule.words if word not in self.used] or rule.words)
            self.used.add(entry)
            concept, _, word = entry.partition("=")
            word = word.replace("_", " ") or SENSE.sub("", concept).replace("-", " ").strip('"')
            graph, text = graph.replace("%", concept), text.replace("%", word)
            pronoun = pronoun.replace("%", concept)
        slots = SLOT.finditer(f"{graph} {text}")
        names = dict.fromkeys(n for slot in slots for n in slot.group("subject", "name") if n and n != "_")
        phrases = {name: self.expand(name.rstrip("0123456789")) for name in names}
        head = SLOT.match(graph)
        pronoun = pronoun or (phrases[head["name"]].pronoun if head else "it")
        return Phrase(self._graph(graph, phrases), self._text(text, phrases), pronoun)

    def _graph(self, template: str, phrases: dict[str, Phrase]) -> str:
        def fill(slot: re.Match[str]) -> str:
            graph, subject = phrases[slot["name"]].graph, slot["subject"]
            if slot["form"] == "copy":
                graph = re.sub(r"\bv\d+(?= /)", lambda _: next(self.variables), graph)
            if subject is None:
                graph = re.sub(r" :\S+ _(?=[ )]|$)", "", graph)
            elif subject != "_":
                graph = HOLE.sub(lambda _: f"({phrases[subject].graph})", graph)
            follows_role = re.search(r":\S+ $", slot.string[: slot.start()])
            return f"({graph})" if follows_role and re.match(r"v\d+ /", graph) else graph

        template = re.sub(r"(?:^|(?<=\())(?=[a-z])", lambda _: f"{next(self.variables)} / ", template)
        return SLOT.sub(fill, template)

    def _text(self, template: str, phrases: dict[str, Phrase]) -> str:
        def fill(slot: re.Match[str]) -> str:
            phrase = phrases[slot["name"]]
            return phrase.present(phrases[slot["subject"]]) if slot["subject"] else phrase.form(slot["form"])

        return SLOT.sub(fill, template)


def as_graph(notation: str) -> Graph:
    """A phrase that is used twice is one node: its later copies become re-entrancies."""
    nodes: list[Node] = []
    edges: list[Edge] = []
    index: dict[str, int] = {}

    def add(tree: tuple | str) -> int:
        if isinstance(tree, str):
            nodes.append(Node(tree.strip('"'), {"constant": True}))
            return len(nodes) - 1
        variable, ((_, concept), *branches) = tree
        if variable not in index:
            index[variable] = source = len(nodes)
            nodes.append(Node(concept))
            for role, branch in branches:
                edges.append(Edge(source, role[1:], add(branch)))
        return index[variable]

    add(penman.parse(f"({notation})").node)
    return Graph(nodes, edges)


def polished(text: str) -> str:
    text = " ".join(text.split())
    text = re.sub(r"\ba (?=(\S+))", lambda found: indefinite_article(found[1]) + " ", text)
    return re.sub(r'(?:^|(?<=[.?!] )|(?<=, ")|(?<=^"))[a-z](?!ww\.)', lambda first: first[0].upper(), text)


def pairs(random: Random) -> Iterator[tuple[Graph, str]]:
    """Graphs and their texts, without end."""
    grammar = read_grammar()
    while True:
        phrase = Sentence(grammar, random).expand("Text")
        if len(phrase.text.split()) <= MAX_WORDS:
            yield as_graph(phrase.graph), polished(phrase.text)


if __name__ == "__main__":
    for graph, text in itertools.islice(pairs(Random(0)), int(sys.argv[1])):
        labels = [node.label for node in graph.nodes]
        print(text, *(f"    {labels[e.source]} :{e.label} {labels[e.target]}" for e in graph.edges), sep="\n")
