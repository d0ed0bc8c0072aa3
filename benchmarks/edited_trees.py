"""Whether an English tree model follows edits of features, makes words agree, and pairs quotation marks.

Usage: python benchmarks/edited_trees.py MODEL DEV TRAIN [--show]

Each trial changes one dev tree, and leaves every XPOS as it was. A form is right if either file has it for
that lemma with the new features. A trial counts only if there is such a form, and it is not the old one.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graph2text.core.devices import CPU
from graph2text.core.example import Graph, Node
from graph2text.formats import read_items
from graph2text.graphs.trees import heads_of
from graph2text.kinds.tree.generation import realize
from graph2text.models.folder import load

MAX_TRIALS = 200  # of each kind
OPPOSITES = {"Tense=Pres": "Tense=Past", "Number=Sing": "Number=Plur"}
OPPOSITES |= {new: old for old, new in OPPOSITES.items()}
Forms = dict[tuple[str, str], set[tuple[frozenset[str], str]]]  # by lemma and UPOS: features and form


class Trial(NamedTuple):
    graph: Graph
    lemma: str  # of the word to look at
    right: set[str]


def features(node: Node) -> frozenset[str]:
    return frozenset(node.attributes.get("feats", "_").split("|"))


def with_feats(graph: Graph, word: int, feats: str) -> Graph:
    nodes = list(graph.nodes)
    nodes[word] = Node(nodes[word].label, nodes[word].attributes | {"feats": feats})
    return replace(graph, nodes=nodes)


def trial(graph: Graph, word: int, wanted: set[str], forms: Forms) -> Iterator[Trial]:
    node = graph.nodes[word]
    right = {form for feats, form in forms[node.label, node.attributes["upos"]] if wanted <= feats}
    is_unique = [other.label for other in graph.nodes].count(node.label) == 1
    if right and is_unique and node.attributes["form"].lower() not in right:
        yield Trial(graph, node.label, right)


def edits(graph: Graph, forms: Forms) -> Iterator[tuple[str, Trial]]:
    heads, relations = heads_of(graph), {edge.target: edge.label for edge in graph.edges}
    for i, node in enumerate(graph.nodes):
        is_finite, is_noun = "VerbForm=Fin" in features(node), node.attributes["upos"] == "NOUN"
        for old in features(node) & OPPOSITES.keys():
            new = OPPOSITES[old]
            edited = with_feats(graph, i, node.attributes["feats"].replace(old, new))
            if is_finite and new.startswith("Tense"):
                yield from (("tense", each) for each in trial(edited, i, {new, "VerbForm=Fin"}, forms))
            elif is_noun and new.startswith("Number"):
                yield from (("number", each) for each in trial(edited, i, {new}, forms))
                for j, other in enumerate(graph.nodes):
                    in_clause = j == heads[i] or (
                        heads[j] == heads[i] and relations.get(j) in ("aux", "aux:pass", "cop")
                    )
                    if heads[j] == i and relations[j] == "det" and old in features(other):
                        name, wanted = "blank determiner agrees", {new}
                    elif (
                        in_clause
                        and relations.get(i, "").startswith("nsubj")
                        and {old, "Tense=Pres", "Person=3"} <= features(other)
                    ):
                        name, wanted = "blank verb agrees", {new, "Tense=Pres", "Person=3"}
                    else:
                        continue
                    yield from ((name, each) for each in trial(with_feats(edited, j, "_"), j, wanted, forms))


def quoted(graph: Graph) -> list[str] | None:
    """The lemmas between the double quotes, if there are just two. Punctuation does not count."""
    marks = [i for i, node in enumerate(graph.nodes) if node.label == '"']
    if len(marks) != 2:
        return None
    return sorted(
        node.label for node in graph.nodes[marks[0] : marks[1]] if node.attributes["upos"] != "PUNCT"
    )


def main(folder: str, dev: str, train: str, show: str = "") -> None:
    config, model = load(Path(folder), CPU)
    graphs = [example.graph for example in read_items([dev])]
    forms: Forms = defaultdict(set)
    for graph in graphs + [example.graph for example in read_items([train])]:
        for node in graph.nodes:
            if "Typo=Yes" not in features(node):
                forms[node.label, node.attributes["upos"]].add(
                    (features(node), node.attributes["form"].lower())
                )
    trials = defaultdict(list)
    for graph in graphs:
        for name, first in dict(reversed(list(edits(graph, forms)))).items():  # one of a kind for each tree
            trials[name].append(first)

    def report(name: str, outputs: list, results: list[bool], wanted: list) -> None:
        print(f"{name:<25}{100 * sum(results) / max(len(results), 1):6.1f}% of {len(results):,}")
        for output, is_right, expected in zip(outputs, results, wanted, strict=True):
            if show and not is_right:
                print(f"    {expected}: {output.text}")

    for name, every in sorted(trials.items()):
        some = random.Random(1).sample(every, min(len(every), MAX_TRIALS))
        outputs = realize(model, config.codec, [each.graph for each in some], model.settings.beam)
        results = [
            any(
                node.label == lemma and node.attributes["form"].lower() in right
                for node in output.sentence.nodes
            )
            for (_, lemma, right), output in zip(some, outputs, strict=True)
        ]
        report(name, outputs, results, [each.right for each in some])
    quotations = [graph for graph in graphs if quoted(graph)]
    outputs = realize(model, config.codec, quotations, model.settings.beam)
    results = [
        quoted(output.sentence) == quoted(graph) for graph, output in zip(quotations, outputs, strict=True)
    ]
    report("quotations", outputs, results, [quoted(graph) for graph in quotations])


if __name__ == "__main__":
    main(*sys.argv[1:])
