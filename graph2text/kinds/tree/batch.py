"""What each stage of the tree model reads, joined into tensors. Training and decoding share this code.

Words are numbered through the whole batch. Where a row names no word, it holds the number after the last.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graph2text.core.devices import CPU
from graph2text.graphs._dgl import dgl
from graph2text.graphs.heterograph import heterograph
from graph2text.graphs.levi import EDGE_TYPES
from graph2text.kinds.tree.items import TreeItem
from graph2text.kinds.tree.lexicon import COLUMNS, Lexicon
from graph2text.kinds.tree.lifting import hosts_after
from graph2text.kinds.tree.treesort import Member, tree_sort
from graph2text.nn.tensors import join, lengths_of
from graph2text.settings import TreeSettings

ROLES = DEPENDENT, HEAD, LIFTED = range(3)
XPOS, FEATS = COLUMNS.index("xpos"), COLUMNS.index("feats")
HIDDEN_WORDS = 0.3  # the share of a tree's words that lose features, if any do


def drop_hints(item: TreeItem, lexicon: Lexicon) -> TreeItem:
    attributes = item.attributes.copy()
    attributes[:, COLUMNS.index("hint")] = lexicon.attribute_ids.get("hint=0", 0)
    return replace(
        item, attributes=attributes, links=np.stack([item.heads, np.zeros_like(item.hints)], axis=1)
    )


def hide_tags(item: TreeItem, share: float, rng: np.random.Generator) -> TreeItem:
    """A `share` of the trees lose every XPOS. In as many, some words lose it and all or some features."""
    attributes, words = item.attributes.copy(), len(item.attributes)
    if rng.random() < share:
        attributes[:, XPOS] = 0
    if rng.random() < share:
        for word in np.flatnonzero(rng.random(words) < HIDDEN_WORDS):
            attributes[word, [XPOS, FEATS]] = 0
            features = attributes[word, FEATS + 1 :]
            features[rng.random(len(features)) < rng.choice([0.4, 1])] = 0
    return replace(item, attributes=attributes, feats=item.attributes[:, FEATS])


class Trees:
    """The encoder's input. Words are nodes, and a `default` edge runs from a head to its dependent."""

    def __init__(self, items: Sequence[TreeItem], device: torch.device, lemmas: Sequence[str] = ()) -> None:
        self.items, self.device, self.lemmas = items, device, lemmas
        *self.starts, self.size = accumulate((len(item.links) for item in items), initial=0)
        self.attributes = join([item.attributes for item in items], device)  # (words, columns)
        self.heads = self.number([item.heads for item in items])  # (words,)
        self.hints = join([item.hints for item in items], device)  # (words,)
        self.graph: dgl.DGLGraph = heterograph(
            [len(item.links) for item in items], [_edge_rows(item.heads) for item in items]
        )

    def number(self, rows: Sequence) -> Tensor:
        """Join a list of words for each tree. -1 is no word, and lower numbers follow on from it."""
        words = np.concatenate(rows)
        starts = np.repeat(self.starts, [len(row) for row in rows])
        return join([np.where(words >= 0, words + starts, self.size - 1 - words)], self.device)


def _edge_rows(heads: np.ndarray) -> np.ndarray:
    words = np.arange(len(heads))
    below, above = words[heads >= 0], heads[heads >= 0]
    ends = {"default": (above, below), "reverse": (below, above), "self": (words, words)}
    sources, targets = (np.concatenate(side) for side in zip(*ends.values(), strict=True))
    kinds = np.repeat([EDGE_TYPES.index(kind) for kind in ends], [len(below), len(below), len(words)])
    return np.stack([sources, targets, kinds], axis=1)


class Families:
    """The pointer's input: (members,) each."""

    def __init__(self, trees: Trees, members: Sequence[Sequence[Member]]) -> None:
        self.lengths = lengths_of(members)
        self.word = trees.number([[member.word for member in row] for row in members])
        self.family = trees.number([[member.family for member in row] for row in members])
        at_home = trees.heads[self.word] == self.family
        self.role = torch.where(self.word == self.family, HEAD, torch.where(at_home, DEPENDENT, LIFTED))
        hints = trees.hints[self.word] * at_home
        unranked = (hints == 0) & (self.role != HEAD)  # the head's rank is 0
        self.rank = hints.float().masked_fill(unranked, torch.nan)


class Sentences:
    """The inflector's input: (tokens,) each. A function word of id k has the number k after "no word"."""

    def __init__(
        self, trees: Trees, tokens: Sequence[Sequence[int]], lemmas: Sequence[Sequence[str]]
    ) -> None:
        self.lemmas, self.lengths = lemmas, lengths_of(tokens)
        rows = [[token - 1 if token < 0 else token for token in row] for row in tokens]
        self.word = trees.number(rows)
        self.before = trees.number([[-1, *row][:-1] for row in rows])
        self.after = trees.number([[*row, -1][1:] for row in rows])
        self.last = self.after == trees.size
        places = torch.zeros(trees.size + 1, dtype=torch.int64, device=trees.device)
        own = self.word.clamp(max=trees.size)
        places[own] = torch.arange(len(own), device=trees.device)
        heads = torch.nn.functional.pad(trees.heads, (0, 1), value=trees.size)[own]
        # 0 with no head, 1 to the left of the head, 2 to its right.
        self.side = (heads < trees.size) * (1 + (places[own] > places[heads]))


class Gaps:
    """The filler's input. A sentence of n words has n + 1 gaps, numbered through the batch."""

    def __init__(self, trees: Trees, orders: Sequence[Sequence[int]]) -> None:
        self.lengths = lengths_of(orders) + 1
        self.word = trees.number(orders)  # (spoken words,)
        edges: list[list[int]] = []
        first = 0
        for item, order in zip(trees.items, orders, strict=True):
            gaps = {word: gap for gap, word in enumerate(order, first)}
            starts, ends = dict(gaps), dict(gaps)  # before the first and the last word of each subtree
            for word, head in reversed(list(enumerate(item.heads.tolist()))):
                if word in gaps and head in gaps:
                    starts[head], ends[head] = min(starts[head], starts[word]), max(ends[head], ends[word])
            edges += [[starts[word], gap, gap + 1, ends[word] + 1] for word, gap in gaps.items()]
            first += len(order) + 1
        # (spoken words, 4) the gaps before its subtree, before it, after it, and after its subtree
        self.edges = join([np.reshape(edges, (-1, 4))], trees.device)


class Outlines(NamedTuple):
    """What spacing and a neighbour's form need to know of each form: (tokens,) each."""

    edited: Tensor
    first: Tensor  # letter
    last: Tensor


class Fillings(NamedTuple):
    """The filler's steps: (steps,) each. Function words are given by their ids, and 0 is none."""

    gap: Tensor
    last_but_one: Tensor
    last: Tensor
    right: Tensor


@dataclass(frozen=True)
class TreeBatch:
    """The stages' inputs as the reference has them, and what each should answer."""

    trees: Trees
    feats: Tensor  # (words,)
    lifts: Tensor  # (words,)
    families: Families  # members in the order in which they are to be picked
    sentences: Sentences
    cases: Tensor  # (tokens,)
    joins: Tensor  # (tokens,)
    outlines: Outlines
    letters: Tensor  # (edited tokens, length) of their lemmas, on the CPU
    edits: Tensor  # (edited tokens, length) on the CPU
    edited: Tensor  # (edited tokens,) their places among the tokens
    gaps: Gaps | None
    fillings: Fillings | None


def collate_trees(
    items: Sequence[TreeItem], settings: TreeSettings, deep: bool, device: torch.device
) -> TreeBatch:
    members = []
    for item in items:
        lifts = item.lifts.tolist() if settings.lifting else []
        members.append(tree_sort(hosts(item.heads.tolist(), lifts, settings), item.places.tolist()))
    tokens = [item.token_words.tolist() for item in items]
    lemmas = [bytes(item.lemmas).decode().split("\n")[: len(item.tokens)] for item in items]
    word_lemmas = []
    for item, row, spelt in zip(items, tokens, lemmas, strict=True):
        lemma_of = dict(zip(row, spelt, strict=True))
        word_lemmas += [lemma_of.get(word, "_") for word in range(len(item.links))]
    trees = Trees(items, device, word_lemmas)
    feats = [item.attributes[:, FEATS] if item.feats is None else item.feats for item in items]
    return TreeBatch(
        trees=trees,
        feats=join(feats, device),
        lifts=join([item.lifts for item in items], device),
        families=Families(trees, members),
        sentences=Sentences(trees, tokens, lemmas),
        cases=join([item.cases for item in items], device),
        joins=join([item.joins for item in items], device),
        outlines=Outlines(*join([item.outlines for item in items], device).unbind(1)),
        letters=join([item.letters for item in items], CPU),
        edits=join([item.edits for item in items], CPU),
        edited=join([np.flatnonzero(np.concatenate([item.edited for item in items]))], device),
        gaps=Gaps(trees, [[token for token in row if token >= 0] for row in tokens]) if deep else None,
        fillings=Fillings(*join([_fillings(tokens)], device).unbind(1)) if deep else None,
    )


def hosts(heads: Sequence[int], lifts: Sequence[int], settings: TreeSettings) -> list[int]:
    """To point over the whole sentence is to put every word in the family of roots."""
    return hosts_after(heads, lifts) if settings.pointing == "family" else [-1] * len(heads)


def _fillings(tokens: Sequence[Sequence[int]]) -> list[tuple[int, int, int, int]]:
    steps, gap, last_two = [], 0, (0, 0)
    for row in tokens:
        for token in (*row, 0):  # a word, or the sentence's end, ends a gap
            steps.append((gap, *last_two, max(-token, 0)))
            gap, last_two = (gap, (last_two[1], -token)) if token < 0 else (gap + 1, (0, 0))
    return steps
