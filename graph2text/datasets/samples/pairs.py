"""Synthetic translations into a made-up language, and triples with their texts."""

import random

from graph2text.core.example import Graph
from graph2text.datasets.samples.amr import SYLLABLES
from graph2text.graphs.trees import dependents, heads_of
from graph2text.text.words import capitalize

SampleTriple = tuple[str, str, str]

# Where each relation stands from its head. Verbs follow their objects, and adjectives their nouns.
PLACES = {"nsubj": -5, "obl": -4, "obj": -3, "xcomp": -2, "nummod": -1, "flat": 1, "amod": 2, "case": 3}
PLACES |= {"aux": 4, "advmod": 5, "punct": 6}
FACTS = {
    "birthPlace": "was born in {}",
    "birthYear": "was born in the year {}",
    "employer": "works for {}",
    "spouse": "is married to {}",
    "numberOfBoats": "owns {} boats",
}


def translate(graph: Graph) -> str:
    """Names, numbers and punctuation stay. Articles and "to" are dropped."""
    children, relations = dependents(heads_of(graph)), {edge.target: edge.label for edge in graph.edges}

    def word(i: int) -> str:
        node = graph.nodes[i]
        if node.attributes["upos"] in ("PROPN", "NUM", "PUNCT"):
            return node.label
        ending = {"Number=Plur": "u", "Tense=Past": "ta"}.get(node.attributes["feats"], "")
        return "".join(random.Random(node.label).sample("mo ni pa ru se ti ul ya go he".split(), 2)) + ending  # noqa: SIM905

    def phrase(head: int) -> str:
        parts = [(PLACES[relations[i]], phrase(i)) for i in children[head] if relations[i] in PLACES]
        return " ".join(text for _, text in sorted([(0, word(head)), *parts]))

    text = phrase(graph.root)
    return capitalize(text[:-2] + text[-1])


def biographies(count: int, seed: int = 1) -> list[tuple[list[SampleTriple], str]]:
    """Each has a few facts about a person in any order, and a text."""
    rng = random.Random(seed)

    def name(parts: int) -> str:
        return "_".join("".join(rng.sample(SYLLABLES, 2)).title() for _ in range(parts))

    def biography() -> tuple[list[SampleTriple], str]:
        values = [
            name(1),
            str(rng.randint(1900, 2005)),
            f"{name(1)}_Ferries",
            name(2),
            str(rng.randint(2, 500)),
        ]
        person, facts = name(2), sorted(rng.sample(list(zip(FACTS, values, strict=True)), rng.randint(1, 3)))
        triples = [(person, fact, value) for fact, value in facts]
        text = f"{person} {' and '.join(FACTS[fact].format(value) for fact, value in facts)}."
        if facts[0][0] == "birthPlace" and rng.random() < 0.5:
            triples.append((values[0], "country", country := name(1)))
            text += f" {values[0]} lies in {country}."
        return rng.sample(triples, len(triples)), text.replace("_", " ")

    return [biography() for _ in range(count)]


def as_table(items: list[tuple[list[SampleTriple], str]]) -> str:
    rows = [("id", "subject", "predicate", "object", "text")]
    for number, (triples, text) in enumerate(items, 1):
        rows += [(str(number), *triple, "" if i else text) for i, triple in enumerate(triples)]
    return "".join("\t".join(row) + "\n" for row in rows)
