"""Pairing a shared-task input with its sentence in the treebank, so that it can be learnt from.

Each node takes the form, place and spacing of its word. A word with no node, as the deep track's
function words are, becomes a node marked `omitted`, which no model's input includes.
"""

from collections import defaultdict
from dataclasses import replace

from graph2text.core.example import Example, Graph, Node
from graph2text.core.sentence import in_order
from graph2text.graphs.trees import dependents, derive_hints, heads_of, unordered

OF_THE_SENTENCE = ("form", "space_after", "token", "token_words")


def pair(example: Example, reference: Example) -> Example:
    graph, order = example.graph, in_order(reference.graph)
    words = [reference.graph.nodes[i] for i in order]
    places = {
        i: node.attributes["position"] for i, node in enumerate(graph.nodes) if "position" in node.attributes
    }
    if not places:
        place_of = {node: place for place, node in enumerate(order)}
        places = {i: place_of[j] for i, j in match(graph, reference.graph).items() if j in place_of}
    owners = {place: i for i, place in places.items()}
    telling = [i for i, node in enumerate(graph.nodes) if any(map(str.isalnum, node.label))]
    agree = sum(
        places.get(i, len(words)) < len(words) and _same(graph.nodes[i], words[places[i]]) for i in telling
    )
    if 2 * agree < len(telling) or max(owners, default=0) >= len(words):
        where = f"{reference.path}:{reference.line}"
        raise example.error(
            f"this tree is not the sentence at {where}; the two files must match item for item"
        )
    dropped = (*OF_THE_SENTENCE, "position")
    nodes = [Node(n.label, {k: v for k, v in n.attributes.items() if k not in dropped}) for n in graph.nodes]
    for place, word in enumerate(words):
        said = {key: word.attributes[key] for key in OF_THE_SENTENCE if key in word.attributes}
        if place in owners:
            nodes[owners[place]].attributes.update(said, position=place)
        else:
            upos = word.attributes.get("upos", "_")
            nodes.append(Node(word.label, said | {"upos": upos, "position": place, "omitted": True}))
    return replace(example, graph=Graph(nodes, graph.edges, graph.root), texts=reference.texts)


def match(graph: Graph, reference: Graph) -> dict[int, int]:
    """Find each node's word where the file does not say it: by lemma, and then by its place in the tree."""
    (tree, ours), reference = unordered(graph), derive_hints(reference)
    heads = heads_of(reference)
    below, theirs_below = _lemmas_below(graph), _lemmas_below(reference)
    free, found = dict.fromkeys(range(len(reference.nodes))), dict[int, int]()
    spelt = defaultdict(list)
    for j, word in enumerate(reference.nodes):
        for spelling in _spellings(word):
            spelt[spelling].append(j)

    def fit(i: int, head: int | None, j: int) -> float:
        near = 0.0 if head is None else 1 / (1 + _distance(heads, head, j))
        same_hint = graph.nodes[i].attributes.get("lin") == reference.nodes[j].attributes.get("lin")
        return len(below[i] & theirs_below[j]) / len(below[i]) + 2 * near + 0.1 * same_hint

    for exact in (True, False) if len(ours) == len(free) else (True,):  # two releases' lemmas may differ
        for i, head in zip(ours, tree.heads, strict=True):
            node, above = graph.nodes[i], found.get(ours[head]) if head >= 0 else None
            options = spelt[node.label.lower()] if exact or node.label == "_" else free
            if i not in found and (options := [j for j in options if j in free]):
                found[i] = max((fit(i, above, j), -j, j) for j in options)[2]
                del free[found[i]]
    return found


def _same(node: Node, word: Node) -> bool:
    return node.label.lower() in _spellings(word)


def _spellings(word: Node) -> set[str]:
    return {word.label.lower(), word.attributes.get("form", "").lower()}


def _lemmas_below(graph: Graph) -> list[set[tuple[int, str]]]:
    """Return the lemmas of each node, of its children and of its grandchildren."""
    children = dependents(heads_of(graph))
    return [
        {(0, node.label)}
        | {(1, graph.nodes[j].label) for j in children[i]}
        | {(2, graph.nodes[k].label) for j in children[i] for k in children[j]}
        for i, node in enumerate(graph.nodes)
    ]


def _distance(heads: list[int], a: int, b: int) -> int:
    def path(node: int) -> set[int]:
        nodes = set()
        while node >= 0:
            nodes.add(node)
            node = heads[node]
        return nodes

    return len(path(a) ^ path(b))
