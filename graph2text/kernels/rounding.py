"""Rounding both factors of x W^T to integers, each row by a scale of its own, so that no sum overflows.

In 16 bits, every row gets the length LENGTH, and the Cauchy-Schwarz inequality bounds the sums. That errs
less than bf16 does.

In 8 bits, the few huge values in T5's rows would leave no steps for the others. So the rows of x and of W
are first mixed by a Hadamard transform, which evens them out and keeps their products (Ashkboos et al. 2024,
QuaRot). A row of x is then spread over 1 to 255. Older CPUs add two products of bytes in 16 bits, so no
weight, and no sum of such a pair of weights, may pass 127.
"""

import numpy as np

from graph2text.kernels.compiling import greater, kernel
from graph2text.kernels.hadamard import mix

LENGTH = 32_000  # this leaves room for rounding
TINY = np.float32(1e-30)
MIDDLE = np.float32(128)  # the byte that stands for zero


def round_weights(weight: np.ndarray, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """Return integers and each row's scale, such that W = scale * integers. In int8, that is W mixed."""
    if dtype == "int16":
        scales = np.linalg.norm(weight, axis=1) / LENGTH
    else:
        weight = _mixed_rows(np.ascontiguousarray(weight))
        pairs = weight[:, ::2] + weight[:, 1::2]
        scales = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1)) / 127
    scales = np.maximum(scales, TINY)
    return np.rint(weight / scales[:, None]).astype(dtype), scales


@kernel
def round_to_int16(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return integers, and each row's scale and offset: x = scale * integers + offset."""
    rounded, lines = np.empty(x.shape, np.int16), np.zeros((len(x), 2), np.float32)
    for row in range(len(x)):
        squares = TINY
        for i in range(x.shape[1]):
            squares += x[row, i] * x[row, i]
        lines[row, 0] = np.sqrt(squares) / LENGTH
        factor = np.float32(1) / lines[row, 0]
        for i in range(x.shape[1]):
            rounded[row, i] = np.int32(np.rint(x[row, i] * factor))
    return rounded, lines


@kernel
def round_to_bytes(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `round_to_int16`, but the integers stand for the mixed rows."""
    rounded, lines = np.empty(x.shape, np.uint8), np.empty((len(x), 2), np.float32)
    mixed = np.empty(x.shape[1], np.float32)
    for row in range(len(x)):
        mix(x[row], mixed)
        reach = TINY
        for i in range(len(mixed)):
            reach = greater(reach, abs(mixed[i]))
        factor = np.float32(127) / reach
        lines[row, 0], lines[row, 1] = 1 / factor, -MIDDLE / factor
        for i in range(len(mixed)):
            rounded[row, i] = np.int32(np.rint(mixed[i] * factor) + MIDDLE)
    return rounded, lines


@kernel
def _mixed_rows(matrix: np.ndarray) -> np.ndarray:
    mixed = np.empty_like(matrix)
    for row in range(len(matrix)):
        mix(matrix[row], mixed[row])
    return mixed
