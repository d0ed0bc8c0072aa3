"""Choosing which items go together."""

from collections.abc import Iterable, Sequence

import numpy as np

BATCH_NODES = 4000  # bounds attention's memory, whatever the batch size
BATCH_SIZE = 64  # graphs that are decoded at a time on a CPU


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
    """Return one epoch's batches of the `kept` items. Items of similar size share one, to spare padding."""
    order = kept[np.argsort(sizes[kept] * rng.uniform(0.6, 1.4, len(kept)))]
    batches = _cut(order, sizes, tokens)
    return [batches[i] for i in rng.permutation(len(batches))]
