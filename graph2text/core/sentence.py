"""The sentence that a dependency tree spells, where its nodes say what it is.

A treebank's sentence and a model's output are the same kind of graph, so both are spelt here:

>>> from graph2text.core.example import Node
>>> va, molino = Node("ir", {"form": "Va"}), Node("molino", {"form": "molino", "space_after": False})
>>> a, el = Node("a", {"form": "a", "token": "al", "token_words": 2}), Node("el", {"form": "el"})
>>> graph = Graph([va, a, el, molino, Node(".", {"form": "."})], [], ordered=True)
>>> [spell(graph, view) for view in ("text", "forms", "lemmas")]
['Va al molino.', 'Va a el molino .', 'ir a el molino .']
"""

from collections.abc import Sequence
from typing import Literal

import regex

from graph2text.core.example import Graph, Node

View = Literal["text", "forms", "lemmas"]

# How a word joins the next: across a space, without one, or within one written token.
SPACE, TOUCH, FUSE = range(3)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def in_order(graph: Graph) -> list[int]:
    """Return the nodes that have a form and a place, in sentence order. A shuffled input has none."""
    places = {
        i: i if graph.ordered else node.attributes.get("position") for i, node in enumerate(graph.nodes)
    }
    known = ((place, i) for i, place in places.items() if place is not None)
    return [i for _, i in sorted(known) if "form" in graph.nodes[i].attributes]


def spell(graph: Graph, view: View = "text") -> str:
    words = [graph.nodes[i] for i in in_order(graph)]
    if view != "text":
        text = " ".join(word.label if view == "lemmas" else word.attributes["form"] for word in words)
        return " ".join(text.split())
    text, inside = "", False
    for word, join in zip(words, joins(words), strict=True):
        if not inside:
            text += word.attributes.get("token", word.attributes["form"])
        text += " " * (join == SPACE)
        inside = join == FUSE
    return " ".join(text.split())


def spelt(graph: Graph, view: View) -> list[str]:
    """The graph's sentence as a list of references, which is empty if it spells none."""
    return [text] if (text := spell(graph, view)) else []


def joins(words: Sequence[Node]) -> list[int]:
    found, token_ends = [], 0
    for i, word in enumerate(words):
        token_ends = max(token_ends, i + word.attributes.get("token_words", 1) - 1)
        found.append(FUSE if i < token_ends else SPACE if word.attributes.get("space_after", True) else TOUCH)
    return found
