"""A dependency tree as a model may see it: with nothing that tells the sentence's order or forms.

`unordered` is the only way from a file's graph to a model's input. It keeps a word's lemma, tags,
relation and hint, and sorts siblings by those alone.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph2text.core.example import Edge, Example, Graph, Node, find_cycle

HINTED = {"punct", "flat", "fixed", "compound", "conj"}
SYMBOL = re.compile(r":\S\S+")  # in `labelled_graph`, relations and tags


class Word(NamedTuple):
    relation: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    hint: int  # its rank on the right (+) or left (-) of its head, or 0 for no hint

    @property
    def is_mark(self) -> bool:
        return self.upos == "PUNCT" or self.relation == "punct"


@dataclass(frozen=True)
class Tree:
    """Words in canonical depth-first order. A root's head is -1; a parser may give several roots."""

    words: list[Word]
    heads: list[int]


def features_of(feats: str) -> dict[str, str]:
    """`Number=Plur|Person=3` by name."""
    return {name: value for name, _, value in (each.partition("=") for each in feats.split("|")) if value}


def joined_features(features: Mapping[str, str]) -> str:
    return "|".join(sorted((f"{name}={value}" for name, value in features.items()), key=str.lower)) or "_"


def has_words(graph: Graph) -> bool:
    return any(node.attributes.keys() & {"upos", "form"} for node in graph.nodes)


def require_tree(example: Example) -> None:
    """CoNLL-U is checked as it is read, but other formats can hold any graph."""
    targets = [edge.target for edge in example.graph.edges]
    if len(set(targets)) < len(targets) or find_cycle(heads_of(example.graph)):
        raise example.error("the sr task needs a dependency tree, and here a node has two heads or a cycle")
    omitted = {i for i, node in enumerate(example.graph.nodes) if node.attributes.get("omitted")}
    if len(omitted) == len(example.graph.nodes) or omitted & {*targets, *heads_of(example.graph)}:
        raise example.error("a node that is `omitted` must have no edges, and some node must not be omitted")


def heads_of(graph: Graph) -> list[int]:
    heads = [-1] * len(graph.nodes)
    for edge in graph.edges:
        heads[edge.target] = edge.source
    return heads


def dependents(heads: Sequence[int]) -> list[list[int]]:
    """Each word's dependents. The roots come last, so that they are found at index -1."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for child, head in enumerate(heads):
        children[head].append(child)
    return children


def depth_first(children: Sequence[Sequence[int]]) -> list[int]:
    order, stack = [], [*reversed(children[-1])]
    while stack:
        order.append(stack.pop())
        stack += reversed(children[order[-1]])
    return order


def unordered(graph: Graph) -> tuple[Tree, list[int]]:
    """The tree, and the node of `graph` behind each of its words."""
    relations = {edge.target: edge.label for edge in graph.edges}
    words = [_word(node, relations.get(i)) for i, node in enumerate(graph.nodes)]
    heads = heads_of(graph)
    children = dependents(heads)
    children[-1] = [root for root in children[-1] if not graph.nodes[root].attributes.get("omitted")]
    keys: dict[int, tuple[Word, bytes]] = {}
    for i in [*reversed(depth_first(children)), -1]:
        children[i].sort(key=keys.__getitem__)
        keys[i] = words[i], hashlib.sha256(repr([keys[child] for child in children[i]]).encode()).digest()
    order = depth_first(children)
    index = {old: new for new, old in enumerate([-1, *order], -1)}
    return Tree([words[i] for i in order], [index[heads[i]] for i in order]), order


def subtree_keys(tree: Tree) -> list[int]:
    """A number for each word, which two share if their whole subtrees are equal."""
    children, keys = dependents(tree.heads), [0] * len(tree.words)
    numbers: dict[tuple[Word, tuple[int, ...]], int] = {}
    for i in reversed(range(len(keys))):
        subtree = tree.words[i], tuple(keys[child] for child in children[i])
        keys[i] = numbers.setdefault(subtree, len(numbers))
    return keys


def _word(node: Node, relation: str | None) -> Word:
    said = node.attributes
    upos, xpos, feats = (said.get(name, "_") for name in ("upos", "xpos", "feats"))
    hint = said.get("lin", 0) if relation else 0
    return Word(relation or said.get("relation", "root"), node.label, upos, xpos, feats, hint)


def derive_hints(graph: Graph) -> Graph:
    """Give a sentence in order the shared task's `lin` hints, unless it states some.

    On each side of a head, the dependents in HINTED are numbered outwards. A lone `conj` gets no number.
    """
    if not graph.ordered or any("lin" in node.attributes for node in graph.nodes):
        return graph
    sides: dict[tuple[int, int], list[tuple[int, str]]] = defaultdict(list)
    for head, label, child, _ in sorted(graph.edges, key=lambda edge: abs(edge.target - edge.source)):
        if (base := label.split(":")[0]) in HINTED:
            sides[head, 1 if child > head else -1].append((child, base))
    nodes = list(graph.nodes)
    for (_, sign), side in sides.items():
        if [base for _, base in side] != ["conj"]:
            for rank, (child, _) in enumerate(side, 1):
                nodes[child] = Node(nodes[child].label, nodes[child].attributes | {"lin": sign * rank})
    return replace(graph, nodes=nodes)


def without_hints(graph: Graph) -> Graph:
    nodes = [Node(n.label, {k: v for k, v in n.attributes.items() if k != "lin"}) for n in graph.nodes]
    return replace(graph, nodes=nodes)


def labelled_graph(graph: Graph) -> Graph:
    """The tree for a sequence model, which reads labels alone. A word's tags label a loop on it."""
    tree, order = unordered(graph)
    edges = [Edge(i, f"{word.upos}|{word.feats}", i) for i, word in enumerate(tree.words)]
    for i, (word, head) in enumerate(zip(tree.words, tree.heads, strict=True)):
        if head >= 0:
            edges.append(Edge(head, f"{word.relation}{word.hint:+}" if word.hint else word.relation, i))
    return Graph([Node(word.lemma) for word in tree.words], edges, origins=graph.origins_of(order))
