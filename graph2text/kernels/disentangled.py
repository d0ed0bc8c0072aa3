"""DeBERTa's attention on packed rows. `DebertaLayer` has its equation, and the same in torch."""

from collections.abc import Callable
from functools import cache

import numpy as np

from graph2text.kernels.compiling import kernel
from graph2text.kernels.sublayers import ZERO, softmax


@cache
def disentangled_attention(head: int) -> Callable[..., np.ndarray]:
    """The kernel for heads of this size."""
    scale = np.float32((3 * head) ** -0.5)

    @kernel
    def attend(projected: np.ndarray, lengths: np.ndarray, rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """(pieces + distances, 3, heads, head) -> (pieces, heads, head). See `Neighbours` for the rest."""
        pieces, heads = lengths.sum(), projected.shape[2]
        z = np.zeros((pieces, heads, head), np.float32)
        scores, seen = np.empty(lengths.max(), np.float32), np.empty(lengths.max(), np.uint64)
        own = np.empty((3, len(projected), head), np.float32)  # one head's, close together for the cache
        queries, keys, values = own[0], own[1], own[2]
        for h in range(heads):
            for row in range(len(projected)):
                for part in range(3):
                    for n in range(head):
                        own[part, row, n] = projected[row, part, h, n]
            start = 0
            for item, length in enumerate(lengths):
                for i in range(length):
                    count, query, sums = 0, queries[start + i], z[start + i, h]
                    for j in range(length):
                        if mask[item, 0, i, j] == 0:
                            other, d = np.uint64(start + j), np.uint64(pieces + rows[item, 0, i, j])
                            score = ZERO
                            for n in range(head):
                                key = keys[other, n]
                                score += query[n] * (key + keys[d, n]) + key * queries[d, n]
                            scores[count], seen[count] = score * scale, other
                            count += 1
                    softmax(scores[:count])
                    for j in range(count):
                        weight, other = scores[j], seen[j]
                        for n in range(head):
                            sums[n] += weight * values[other, n]
                start += length
        return z

    return attend
