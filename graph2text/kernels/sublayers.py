"""What a step of T5's decoder does between its products: norms, gates and attention."""

from collections.abc import Callable
from functools import cache

import numpy as np

from graph2text.kernels.compiling import greater, kernel

ZERO, ONE = np.float32(0), np.float32(1)  # Python's floats would turn a sum into fp64
# exp's Taylor series, from the highest power.
SERIES = tuple(np.float32(1 / n) for n in (5040, 720, 120, 24, 6, 2, 1, 1))
# The logarithm of 2, in two parts, of which the first has so few digits that its multiples are exact.
LOG_2 = np.float32(0.693359375), np.float32(np.log(2) - 0.693359375)
REACH = np.float32(60)  # further from zero, products would become slow denormal numbers
GELU = np.float32(2 * np.sqrt(2 / np.pi)), np.float32(0.044715)


@kernel
def exp(x: np.float32) -> np.float32:
    """2^n exp(x - n log 2). Unlike the C library's, it can be vectorised. It takes x only as far as REACH."""
    x = -REACH if x < -REACH else REACH if x > REACH else x
    n = np.rint(x * np.float32(1 / np.log(2)))
    rest, total = x - n * LOG_2[0] - n * LOG_2[1], ZERO
    for coefficient in SERIES:
        total = total * rest + coefficient
    return total * np.int32((np.int32(n) + 127) << 23).view(np.float32)


@kernel
def rms_norm(x: np.ndarray, weight: np.ndarray, epsilon: float) -> np.ndarray:
    y = np.empty_like(x)
    for row in range(len(x)):
        squares = ZERO
        for i in range(len(weight)):
            squares += x[row, i] * x[row, i]
        factor = np.float32(1 / np.sqrt(squares / len(weight) + epsilon))
        for i in range(len(weight)):
            y[row, i] = x[row, i] * factor * weight[i]
    return y


@kernel
def gate_by_gelu(h: np.ndarray, gate: np.ndarray) -> None:
    """h *= GELU(gate), where GELU(g) = g (1 + tanh(u)) / 2 = g / (1 + exp(-2u))."""
    for row in range(len(h)):
        for i in range(h.shape[1]):
            g = gate[row, i]
            h[row, i] *= g / (ONE + exp(-GELU[0] * (g + GELU[1] * g * g * g)))


@cache
def attention(head: int) -> Callable[..., np.ndarray]:
    """The kernel for heads of this size. With the size known, its inner loops are unrolled."""

    @kernel
    def attend(query: np.ndarray, memory: np.ndarray, slots: np.ndarray, bias: np.ndarray) -> np.ndarray:
        """Each row of `query` (rows, width) reads its `slots` (rows, keys) of `memory`, up to the first -1.

        A row of `memory` is a key and then a value. `bias` (keys, heads) is added to the scores.
        """
        width, heads = query.shape[1], bias.shape[1]
        z, scores = np.zeros_like(query), np.empty((heads, slots.shape[1]), np.float32)
        for row in range(len(query)):
            count, own, sums = np.count_nonzero(slots[row] >= 0), query[row], z[row]
            for j in range(count):
                key = memory[slots[row, j]]
                for h in range(heads):
                    score = ZERO
                    for i in range(head):
                        score += own[np.uint64(h * head + i)] * key[np.uint64(h * head + i)]
                    scores[h, j] = score + bias[j, h]
            for h in range(heads):
                softmax(scores[h, :count])
            for j in range(count):
                value = memory[slots[row, j], width:]
                for h in range(heads):
                    weight = scores[h, j]
                    for i in range(head):
                        sums[np.uint64(h * head + i)] += weight * value[np.uint64(h * head + i)]
        return z

    return attend


@kernel
def _greatest(x: np.ndarray) -> np.float32:
    greatest = x[0]
    for i in range(len(x)):
        greatest = greater(greatest, x[i])
    return greatest


@kernel
def softmax(scores: np.ndarray) -> None:
    greatest, total = _greatest(scores), ZERO
    for j in range(len(scores)):
        scores[j] = exp(scores[j] - greatest)
        total += scores[j]
    for j in range(len(scores)):
        scores[j] *= ONE / total


@kernel
def log_softmax(logits: np.ndarray) -> None:
    """Of each row, in place."""
    for row in range(len(logits)):
        own = logits[row]
        greatest, total = _greatest(own), ZERO
        for j in range(len(own)):
            total += exp(own[j] - greatest)
        for j in range(len(own)):
            own[j] -= greatest + np.log(total)
