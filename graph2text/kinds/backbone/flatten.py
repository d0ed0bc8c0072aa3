"""A Levi graph laid out as text, for a pretrained model, with edges between the places in that text.

    graph    (want :ARG0 otter :ARG1 (sleep :ARG0 otter))
    text     want :ARG0 ot ter :ARG1 ( sleep :ARG0 ot ter )

A node is all the pieces of all its mentions: here `otter` has four. An edge joins each piece of its
source to each piece of its target (Ribeiro et al. 2021), so `self` joins the pieces of one node.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np

from graph2text.core.example import Graph, Node
from graph2text.graphs.levi import CLOSE, OPEN, LeviGraph, levi_graph, set_apart, walk

BREAK = Node(":;")  # before each further part of a graph that its root does not reach


def flatten(graph: Graph, apart: bool = True) -> tuple[LeviGraph[Node], list[int | Node]]:
    """The Levi graph, and the text: indices of its nodes, and punctuation.

    A sentence stays the sentence that the model knows, so its relations are edges with no label.
    """
    if graph.ordered or graph.levi:
        levi = levi_graph(replace(graph, edges=[edge._replace(label="") for edge in graph.edges]), apart)
        return levi, list(range(len(levi.nodes)))
    graph = replace(graph, edges=[edge._replace(label=edge.label or ":") for edge in graph.edges])
    steps, count = list(walk(set_apart(graph)[0] if apart else graph)), 0
    index: dict[int, int] = {}
    text: list[int | Node] = []
    for (edge, node, depth), next_depth in zip(steps, [step[2] for step in steps[1:]] + [0], strict=True):
        if edge:
            text += [count, OPEN] if next_depth > depth else [count]
            count += 1
        elif text:
            text.append(BREAK)
        if node not in index:
            index[node], count = count, count + 1
        text += [index[node], *[CLOSE] * (depth - max(next_depth, 1))]
    levi = levi_graph(graph, apart)
    for relation in range(count, len(levi.nodes)):  # those of the edges that are set apart
        text += [BREAK, relation]
    return levi, text


def spell_out(
    graph: Graph,
    pieces_of: Callable[[Node], list[int]],
    types: Sequence[str],
    prompt: Sequence[int] = (),
    apart: bool = True,
) -> tuple[list[int], np.ndarray]:
    """The text's pieces, and rows of source, target and index in `types`."""
    levi, text = flatten(graph, apart)
    pieces, places = list(prompt), [list[int]() for _ in levi.nodes]
    for entry in text:
        start = len(pieces)
        pieces += pieces_of(levi.nodes[entry] if isinstance(entry, int) else entry)
        if isinstance(entry, int):
            places[entry] += range(start, len(pieces))
    rows = (row for s, t, kind in levi.edge_rows(types) for row in product(places[s], places[t], [kind]))
    outside = set(range(len(pieces))).difference(*places)
    loops = ((i, i, types.index("self")) for i in sorted(outside))
    return pieces, np.fromiter(chain.from_iterable(chain(rows, loops)), np.int32).reshape(-1, 3)
