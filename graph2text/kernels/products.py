"""x W^T for a matrix W that does not change, and so can be rounded and laid out once."""

import threading
from functools import partial
from typing import NamedTuple

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_features

from graph2text.kernels.compiling import kernel
from graph2text.kernels.rounding import round_to_bytes, round_to_int16, round_weights
from graph2text.kernels.tiles import UNROLL, tile

PANEL = 32 if get_host_cpu_features().get("avx512bw") else 16  # rows of W: two vectors of results
BLOCK = 120  # rows of x that stay in the cache while all of W passes
CACHE_LINE = 64  # bytes
PART = 1024  # rows of W that are rounded at a time, to spare memory
UNCHANGED = np.float32(1), np.float32(0)  # a scale and an offset

_one_team = threading.Lock()  # not all of Numba's pools of threads can serve two callers at once


class PackedMatrix(NamedTuple):
    panels: np.ndarray  # (panels, steps, PANEL, inputs of a step)
    scales: np.ndarray  # (outputs,) what each row's integers are multiplied by
    totals: np.ndarray  # (outputs,) their sum, for the offset of x


def pack(weight: np.ndarray, dtype: str) -> PackedMatrix:
    """`weight` is (outputs, inputs), and `dtype` is float32, int16 or int8."""
    (outputs, inputs), group = weight.shape, 4 // np.dtype(dtype).itemsize
    steps = -(-inputs // (group * UNROLL)) * UNROLL
    panels = _aligned((-(-outputs // PANEL), steps, PANEL, group), dtype)
    scales, totals = np.ones(outputs, np.float32), np.zeros(outputs, np.float32)
    for first in range(0, outputs, PART):
        rows = slice(first, first + PART)
        part = np.pad(weight[rows], [(0, 0), (0, steps * group - inputs)])
        if dtype != "float32":
            part, scales[rows] = round_weights(part, dtype)
            totals[rows] = part.sum(axis=1)
        words = np.ascontiguousarray(np.pad(part, [(0, -len(part) % PANEL), (0, 0)])).view(np.int32)
        place = panels.view(np.int32)[first // PANEL : (first + PART) // PANEL, :, :, 0]
        place[:] = words.reshape(-1, PANEL, steps).transpose(0, 2, 1)
    return PackedMatrix(panels, scales, totals)


def _aligned(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    """An empty array at the start of a cache line, so that no vector lies across two."""
    memory = np.empty(np.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start - CACHE_LINE].view(dtype).reshape(shape)


def multiply(x: np.ndarray, matrix: PackedMatrix, out: np.ndarray, threads: int = 1) -> None:
    """Write x W^T to `out`. The rows of x are contiguous."""
    count, steps, _, group = matrix.panels.shape
    if missing := steps * group - x.shape[1]:
        x = np.pad(x, [(0, 0), (0, missing)])
    if group == 1:
        lines = np.zeros((0, 2), np.float32)
    else:
        x, lines = (round_to_int16 if group == 2 else round_to_bytes)(x)
    if threads == 1:
        _multiply(x, lines, *matrix, out, 0, count)
    else:
        with _one_team:
            numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
            _multiply_in_shares(x, lines, *matrix, out, threads)


@kernel
def _multiply(
    x: np.ndarray,
    lines: np.ndarray,
    panels: np.ndarray,
    scales: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
    first: int,
    end: int,
) -> None:
    """With the panels from `first` to `end`. `lines` has each row's scale and offset, if x is rounded."""
    sums = np.empty((5, PANEL), np.float32)
    turns, panel_bytes = panels.shape[1] // UNROLL, panels[0].nbytes
    for start in range(0, len(x), BLOCK):
        rows = range(start, min(start + BLOCK, len(x)), 5)
        pace = min(panel_bytes // (turns * len(rows)) + 1, CACHE_LINE)  # together they fetch the next panel
        for p in range(first, end):
            panel, column = panels[p], np.uint64(p * PANEL)
            for row in rows:
                height, ahead = min(len(x) - row, 5), panel_bytes + (row - start) // 5 * turns * pace
                if height == 5:
                    tile(5, PANEL, x[row:], panel, sums, ahead, pace)
                elif height == 4:
                    tile(4, PANEL, x[row:], panel, sums, ahead, pace)
                elif height == 3:
                    tile(3, PANEL, x[row:], panel, sums, ahead, pace)
                elif height == 2:
                    tile(2, PANEL, x[row:], panel, sums, ahead, pace)
                else:
                    tile(1, PANEL, x[row:], panel, sums, ahead, pace)
                for r in range(height):
                    scale, offset = (lines[row + r, 0], lines[row + r, 1]) if len(lines) else UNCHANGED
                    for j in range(np.uint64(min(PANEL, len(scales) - p * PANEL))):
                        out[row + r, column + j] = (
                            sums[r, j] * scale + offset * totals[column + j]
                        ) * scales[column + j]


@partial(kernel, parallel=True)
def _multiply_in_shares(
    x: np.ndarray,
    lines: np.ndarray,
    panels: np.ndarray,
    scales: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
    threads: int,
) -> None:
    for share in numba.prange(threads):
        first, end = len(panels) * share // threads, len(panels) * (share + 1) // threads
        _multiply(x, lines, panels, scales, totals, out, np.int64(first), np.int64(end))
