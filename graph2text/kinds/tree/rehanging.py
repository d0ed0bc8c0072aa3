"""Hanging a training tree's punctuation as another treebank or a parser would.

In "After lunch, we left", some hang the comma from "lunch", which it sets off, and some from "left".
A mark between two words can hang from any word on the path between them without crossing an arc.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from graph2text.kinds.tree.items import TreeItem
from graph2text.kinds.tree.lexicon import COLUMNS, STRUCTURE, Lexicon, structure

UPOS = COLUMNS.index("upos")
STYLES = HIGH, PHRASE, ANYWHERE = range(3)


def rehang(item: TreeItem, lexicon: Lexicon, rng: np.random.Generator) -> TreeItem:
    """The tree with its marks hung in a style chosen at random. It must have no hints."""
    ids, old = lexicon.attribute_ids, item.heads.tolist()
    is_mark = (item.attributes[:, UPOS] == ids.get("upos=PUNCT", -1)).tolist()
    heads = hang_marks(old, np.argsort(item.places).tolist(), is_mark, int(rng.integers(len(STYLES))), rng)
    if heads == old:
        return item
    attributes, links, order = item.attributes.copy(), item.links.copy(), item.order.copy()
    for name, values in zip(STRUCTURE, structure(heads), strict=True):
        attributes[:, COLUMNS.index(name)] = [ids.get(f"{name}={value}", 0) for value in values]
    links[:, 0] = heads
    order[item.heads != heads, 1] = 0  # a mark that has moved needs no lift
    return replace(item, attributes=attributes, links=links, order=order)


def hang_marks(
    heads: Sequence[int], order: Sequence[int], is_mark: Sequence[bool], style: int, rng: np.random.Generator
) -> list[int]:
    """New heads. A mark that is a root or has dependents counts as a word.

    HIGH      from the lowest word that is above both of its neighbours
    PHRASE    from a dependent of that word, which the mark begins or ends
    ANYWHERE  from any word on the path between its neighbours
    """
    new, governors = list(heads), set(heads)
    runs = [
        (is_free, list(run))
        for is_free, run in groupby(order, lambda i: is_mark[i] and heads[i] >= 0 and i not in governors)
    ]
    for i, (is_free, marks) in enumerate(runs):
        if not is_free:
            continue
        left = _ancestors(runs[i - 1][1][-1], heads) if i else []
        right = _ancestors(runs[i + 1][1][0], heads) if i + 1 < len(runs) else []
        if left and right and left[-1] != right[-1]:
            continue  # they are under different roots
        top = next((word for word in left if word in right), (left or right)[-1])
        below_left, below_right = (side[: side.index(top)] if side else [] for side in (left, right))
        path, peak = [*below_left, top, *reversed(below_right)], len(below_left)
        choices = [peak]
        if style == PHRASE and left and right:
            choices = [place for place in (peak - 1, peak + 1) if 0 <= place < len(path)]
        elif style == ANYWHERE and left and right:
            choices = list(range(len(path)))
        for mark, place in zip(
            marks, sorted(choices[int(rng.random() * len(choices))] for _ in marks), strict=True
        ):
            new[mark] = path[place]
    return new


def _ancestors(word: int, heads: Sequence[int]) -> list[int]:
    """From the word itself up to its root."""
    chain = [word]
    while heads[chain[-1]] >= 0:
        chain.append(heads[chain[-1]])
    return chain
