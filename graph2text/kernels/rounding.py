"""Rounding both factors of x W^T to integers, each row by a scale of its own, so that no sum overflows.

In 16 bits, every row gets the length LENGTH, and the Cauchy-Schwarz inequality bounds the sums. That errs
less than bf16 does. In 8 bits, a row of x is spread over 0 to 255. Older CPUs add two such products in
16 bits, so no weight, and no sum of such a pair of weights, may pass 127.
"""

import numpy as np

from graph2text.kernels.compiling import greater, kernel

LENGTH = 32_000  # this leaves room for rounding
TINY = np.float32(1e-30)


def round_weights(weight: np.ndarray, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """Return integers and each row's scale, such that W = scale * integers. W's width is even."""
    if dtype == "int16":
        scales = np.linalg.norm(weight, axis=1) / LENGTH
    else:
        pairs = weight[:, ::2] + weight[:, 1::2]
        scales = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1)) / 127
    scales = np.maximum(scales, TINY)
    return np.rint(weight / scales[:, None]).astype(dtype), scales


@kernel
def round_to_int16(x: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return integers (rows, width), and each row's scale and offset: x = scale * integers + offset."""
    rounded, lines = np.zeros((len(x), width), np.int16), np.zeros((len(x), 2), np.float32)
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
def round_to_bytes(x: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """As `round_to_int16`. Zero stays exact, as most of a feed-forward layer's values are near it."""
    rounded, lines = np.zeros((len(x), width), np.uint8), np.zeros((len(x), 2), np.float32)
    for row in range(len(x)):
        below, above = np.float32(0), TINY
        for i in range(x.shape[1]):
            below, above = greater(below, -x[row, i]), greater(above, x[row, i])
        factor = np.float32(254) / (below + above)  # the last step is lost to placing zero
        zero = np.ceil(below * factor)
        lines[row, 0], lines[row, 1] = 1 / factor, -zero / factor
        for i in range(x.shape[1]):
            rounded[row, i] = np.int32(np.rint(x[row, i] * factor + zero))
    return rounded, lines
