"""Choosing which items go together, and joining them into tensors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from graph2text.core.devices import send
from graph2text.corpus.vocabulary import START
from graph2text.graphs._dgl import dgl
from graph2text.graphs.heterograph import heterograph
from graph2text.graphs.levi import EDGE_TYPES
from graph2text.sequence.codec import Item

BATCH_NODES = 4000  # bounds attention's memory, whatever the batch size


@dataclass(frozen=True)
class Batch:
    """Items end to end, with no padding."""

    graph: "dgl.DGLGraph"  # on the CPU
    pieces: Tensor  # (nodes,)
    previous: Tensor  # (tokens,) the decoder's input: START, then the target less its last piece
    target: Tensor  # (tokens,)
    lengths: Tensor  # (batch,) of the targets, on the CPU


def join(arrays: Sequence, device: torch.device) -> Tensor:
    return send(torch.from_numpy(np.concatenate(arrays).astype(np.int64)), device)


def lengths_of(rows: Sequence) -> Tensor:
    """They stay on the CPU."""
    return torch.from_numpy(np.array([len(row) for row in rows]))


def collate(
    items: Sequence[Item], linear: bool, device: torch.device, types: Sequence[str] = EDGE_TYPES
) -> Batch:
    """With `linear`, each graph is its linearisation: nodes in a row, with no edges."""
    nodes = [item.linear if linear else item.nodes for item in items]
    edges = [item.edges[:0] if linear else item.edges for item in items]
    return Batch(
        graph=heterograph([len(row) for row in nodes], edges, types),
        pieces=join(nodes, device),
        previous=join([np.concatenate(([START], item.target[:-1])) for item in items], device),
        target=join([item.target for item in items], device),
        lengths=lengths_of([item.target for item in items]),
    )


def fill_batches(order: Iterable[int], sizes: Sequence[int], tokens: int, most: int = 0) -> list[list[int]]:
    """Cut `order` into batches of at most `tokens`, and `most` items if given. A larger item goes alone."""
    indices = np.fromiter(order, np.int64)
    return [batch.tolist() for batch in _cut(indices, np.asarray(sizes), tokens, most)]


def _cut(order: np.ndarray, sizes: np.ndarray, tokens: int, most: int = 0) -> list[np.ndarray]:
    totals, batches, start = sizes[order].cumsum(), [], 0
    while start < len(order):
        fitting = totals.searchsorted((totals[start - 1] if start else 0) + tokens, "right") - start
        batches.append(order[start : start + max(min(fitting, most or fitting), 1)])
        start += len(batches[-1])
    return batches


def by_size(sizes: Sequence[int], most: int = 0, room: int = 1) -> list[list[int]]:
    """Batches for decoding and validation: indices of like size. `room` multiplies the usual nodes."""
    return fill_batches(sorted(range(len(sizes)), key=sizes.__getitem__), sizes, BATCH_NODES * room, most)


def shuffled_batches(
    sizes: np.ndarray, kept: np.ndarray, tokens: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """One epoch of the `kept` items, as arrays. A batch's sizes are near, to spare padding, but not equal."""
    order = kept[np.argsort(sizes[kept] * rng.uniform(0.6, 1.4, len(kept)))]
    batches = _cut(order, sizes, tokens)
    return [batches[i] for i in rng.permutation(len(batches))]
