import random

from graph2text.example import Edge, Example, Graph, Node
from graph2text.formats import amr

WORDS = ["otter", "gate", "open", "Port Velm", "naïve", "水獺", "B-Raf", "12", "ferry pilot"]


def parse(text):
    (example,) = amr.read(enumerate(text.split("\n"), 1), "test.amr")
    assert isinstance(example, Example), example
    return example


def triples(graph):
    return [(graph.nodes[s].label, label, graph.nodes[t].label) for s, label, t in graph.edges]


def random_graph(seed, most=9):
    """Any shape: cycles, loops, parallel edges and separate parts."""
    rng = random.Random(seed)
    size = rng.randint(1, most)
    edges = [Edge(rng.randrange(size), rng.choice(["ARG0", "mod"]), rng.randrange(size)) for _ in range(size)]
    return Graph(
        [Node(rng.choice(WORDS)) for _ in range(size)], list(dict.fromkeys(edges)), rng.randrange(size)
    )


def random_examples(count):
    return [Example(str(i), random_graph(i), [" ".join(WORDS[: 1 + i % 7]) + "."]) for i in range(count)]
