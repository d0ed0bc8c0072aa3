import random

from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats.amr import amr
from graph2text.graphs.trees import derive_hints

FUNCTION_WORDS = {"PUNCT", "ADP", "AUX"}
WORDS = ["otter", "gate", "open", "Port Velm", "naïve", "水獺", "B-Raf", "12", "ferry pilot"]


def parse(text):
    (example,) = amr.read(enumerate(text.split("\n"), 1), "test.amr")
    assert isinstance(example, Example), example
    return example


def triples(graph):
    return [(graph.nodes[s].label, label, graph.nodes[t].label) for s, label, t, _ in graph.edges]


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


def random_sentence(seed, most=9, roots=1):
    """A tree of any shape over words in order, so mostly not projective. No two lemmas are the same."""
    rng = random.Random(seed)
    size = rng.randint(roots, most)
    order = rng.sample(range(size), size)
    relations = ["nsubj", "obj", "punct", "flat:name", "conj"]
    edges = [Edge(order[rng.randrange(i)], rng.choice(relations), order[i]) for i in range(roots, size)]
    lemmas = [f"{rng.choice(WORDS)}{number}" for number in rng.sample(range(10 * most), size)]
    nodes = [Node(lemma, {"upos": "NOUN", "form": lemma + rng.choice(["", "s"])}) for lemma in lemmas]
    return Graph(nodes, sorted(edges, key=lambda edge: edge.target), min(order[:roots]), ordered=True)


def task_input(example, rng, positions=False, deep=False):
    """A sentence in the shared task's layout. The deep track loses the leaves that are function words."""
    graph = derive_hints(example.graph)
    kept = [
        i for i, node in enumerate(graph.nodes) if not deep or node.attributes["upos"] not in FUNCTION_WORDS
    ]
    rng.shuffle(kept)
    arcs = {target: (kept.index(source) + 1, label) for source, label, target, _ in graph.edges}
    rows = []
    for number, i in enumerate(kept, 1):
        said = graph.nodes[i].attributes
        feats = [f"lin={said['lin']:+}"] if "lin" in said else []
        feats += [said.get("feats")] * (said.get("feats", "_") != "_") + [f"original_id={i + 1}"] * positions
        form = said["form"] if positions and not deep else "_"
        cells = [number, graph.nodes[i].label, form, said["upos"], "_", "|".join(feats) or "_"]
        rows.append("\t".join(map(str, [*cells, *arcs.get(i, (0, "root")), "_", "_"])))
    return "\n".join(rows) + "\n\n"
