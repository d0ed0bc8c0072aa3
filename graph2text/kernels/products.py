"""x W^T for a matrix W that does not change, and so can be laid out and rounded once.

In integers, each row of x is scaled to the length LENGTH and rounded to 16 bits, which errs less than
bf16 does. No row of W is longer than that either, so by the Cauchy-Schwarz inequality no sum overflows.
"""

import threading
from functools import partial

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features

from graph2text.kernels.compiling import kernel
from graph2text.kernels.tiles import tile

PANEL = 32 if get_host_cpu_features().get("avx512bw") else 16  # rows of W: two vectors of results
BLOCK = 120  # rows of x that stay in the cache while all of W passes
LENGTH = 32_000

_one_team = threading.Lock()  # not all of Numba's pools of threads can serve two callers at once


def pack(weight: np.ndarray, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """W (outputs, inputs) as panels (panels, steps, PANEL, inputs of a step), and each row's scale."""
    outputs, inputs = weight.shape
    group, scales = 1, np.ones(outputs, np.float32)
    if dtype != "float32":
        sizes = (
            np.abs(weight).max(axis=1) / 127 if dtype == "int8" else np.linalg.norm(weight, axis=1) / LENGTH
        )
        group, scales = 2, np.maximum(sizes, np.float32(1e-30))
    panels = np.zeros((-(-outputs // PANEL), -(-inputs // group), PANEL, group), dtype)
    _lay_out(weight, scales, panels)
    return panels, scales


def multiply(
    x: np.ndarray, panels: np.ndarray, scales: np.ndarray, out: np.ndarray, threads: int = 1
) -> None:
    """Write x W^T to `out`, which has PANEL columns for each panel."""
    sizes = np.ones(len(x), np.float32)
    if panels.dtype != np.float32:
        x = _round_rows(x, sizes, 2 * panels.shape[1])
    if threads == 1:
        _multiply(x, sizes, panels, scales, out, 0, len(panels))
    else:
        with _one_team:
            numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]
            _multiply_in_shares(x, sizes, panels, scales, out, threads)


@kernel
def _lay_out(weight: np.ndarray, scales: np.ndarray, panels: np.ndarray) -> None:
    paired = panels.shape[3] - 1  # 1 in integers, else 0
    for row in range(len(weight)):
        for i in range(weight.shape[1]):
            value = np.rint(weight[row, i] / scales[row]) if paired else weight[row, i]
            panels[row // PANEL, i >> paired, row % PANEL, i & paired] = value


@kernel
def _round_rows(x: np.ndarray, sizes: np.ndarray, inputs: int) -> np.ndarray:
    """Return x in int16, and write to `sizes` what each row must be multiplied by."""
    rounded = np.zeros((len(x), inputs), np.int16)
    for row in range(len(x)):
        squares = np.float32(1e-30)
        for i in range(x.shape[1]):
            squares += x[row, i] * x[row, i]
        sizes[row] = np.sqrt(squares) / LENGTH
        factor = np.float32(1) / sizes[row]
        for i in range(x.shape[1]):
            rounded[row, i] = np.int32(np.rint(x[row, i] * factor))
    return rounded


@kernel
def _multiply(
    x: np.ndarray,
    sizes: np.ndarray,
    panels: np.ndarray,
    scales: np.ndarray,
    out: np.ndarray,
    first: int,
    end: int,
) -> None:
    """With the panels from `first` to `end`."""
    sums, factors = np.empty((5, PANEL), np.float32), np.zeros(PANEL, np.float32)
    for start in range(0, len(x), BLOCK):
        for p in range(first, end):
            panel, column = panels[p], p * PANEL
            for j in range(min(PANEL, len(scales) - column)):
                factors[j] = scales[column + j]
            for row in range(start, min(start + BLOCK, len(x)), 5):
                height = min(len(x) - row, 5)
                if height == 5:
                    tile(5, PANEL, x[row:], panel, sums)
                elif height == 4:
                    tile(4, PANEL, x[row:], panel, sums)
                elif height == 3:
                    tile(3, PANEL, x[row:], panel, sums)
                elif height == 2:
                    tile(2, PANEL, x[row:], panel, sums)
                else:
                    tile(1, PANEL, x[row:], panel, sums)
                for r in range(height):
                    size, results = sizes[row + r], out[row + r, column:]
                    for j in range(PANEL):
                        results[j] = sums[r, j] * factors[j] * size


@partial(kernel, parallel=True)
def _multiply_in_shares(
    x: np.ndarray, sizes: np.ndarray, panels: np.ndarray, scales: np.ndarray, out: np.ndarray, threads: int
) -> None:
    for share in numba.prange(threads):
        first, end = len(panels) * share // threads, len(panels) * (share + 1) // threads
        _multiply(x, sizes, panels, scales, out, np.int64(first), np.int64(end))
