"""The demo's corpus: synthetic AMR graphs and sentences from a seeded grammar.

It has names, numbers, negation and re-entrancy. Names are made of random syllables, so the
held-out graphs have names that training never saw.
"""

import itertools
import random
from typing import Any

import penman

PenmanTree = tuple[str, list[tuple[str, Any]]]  # penman's: a variable and its branches

AGENTS = ["otter", "badger", "heron", "baker", "pilot", "sailor", "farmer", "weaver"]
THINGS = ["boat", "lamp", "gate", "basket", "ladder", "map", "kettle", "wagon", "drum", "net"]
QUALITIES = ["old", "small", "green", "heavy", "wooden", "new"]
VERBS = {
    "find": "found",
    "sell": "sold",
    "build": "built",
    "paint": "painted",
    "hide": "hid",
    "mend": "mended",
}
CONTROL_VERBS = {"want": "wanted", "try": "tried", "refuse": "refused"}
SYLLABLES = ["ka", "ren", "mi", "tor", "vel", "so", "lan", "di", "bru", "nes", "fa", "zor", "el", "wyn"]


class AmrGrammar:
    """Each rule gives a graph and its words."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = itertools.count()

    def sentence(self) -> tuple[PenmanTree, str]:
        agent, subject = self.named("person") if self.chance(0.5) else self.noun(AGENTS)
        patient, words = self.counted() if self.chance(0.35) else self.noun(THINGS)
        verb = self.random.choice(list(VERBS))
        branches: list[tuple[str, Any]] = [(":ARG1", patient)]
        if self.chance(0.3):
            city, name = self.named("city")
            branches.append((":location", city))
            words += f" in {name}"
        if self.chance(0.35):  # the agent is also the one who is to act: a re-entrancy
            branches = [(":ARG1", self.node(f"{verb}-01", (":ARG0", agent[0]), *branches))]
            verb, words = self.random.choice(list(CONTROL_VERBS)), f"to {verb} {words}"
        negated = self.chance(0.3)
        polarity = [(":polarity", "-")] if negated else []
        text = f"{subject} {f'did not {verb}' if negated else (VERBS | CONTROL_VERBS)[verb]} {words}."
        return self.node(f"{verb}-01", *polarity, (":ARG0", agent), *branches), text[0].upper() + text[1:]

    def noun(self, nouns: list[str]) -> tuple[PenmanTree, str]:
        noun, quality = self.random.choice(nouns), self.random.choice(QUALITIES)
        if self.chance(0.4) and (nouns is THINGS or quality == "old"):
            return self.node(noun, (":mod", self.node(quality))), f"the {quality} {noun}"
        return self.node(noun), f"the {noun}"

    def counted(self) -> tuple[PenmanTree, str]:
        noun, count = self.random.choice(THINGS), self.random.randint(2, 500)
        return self.node(noun, (":quant", str(count))), f"{count} {noun}s"

    def named(self, kind: str) -> tuple[PenmanTree, str]:
        parts = ["".join(self.random.sample(SYLLABLES, 2)).title() for _ in range(self.random.randint(1, 2))]
        name = self.node("name", *((f":op{i}", f'"{part}"') for i, part in enumerate(parts, 1)))
        return self.node(kind, (":name", name)), " ".join(parts)

    def node(self, concept: str, *branches: tuple[str, Any]) -> PenmanTree:
        return f"v{next(self.numbers)}", [("/", concept), *branches]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


def sample(count: int, seed: int = 1) -> list[tuple[str, str]]:
    """Distinct sentences, each after its graph in PENMAN."""
    grammar = AmrGrammar(seed)
    graphs: dict[str, str] = {}
    while len(graphs) < count:
        node, text = grammar.sentence()
        tree = penman.Tree(node)
        tree.reset_variables()
        graphs[text] = penman.format(tree, indent=3)
    return [(graph, text) for text, graph in graphs.items()]


def as_file(pairs: list[tuple[str, str]], name: str) -> str:
    entries = (f"# ::id {name}.{i}\n# ::snt {text}\n{graph}\n" for i, (graph, text) in enumerate(pairs, 1))
    return "\n".join(["# Synthetic: made by a grammar.\n", *entries])
