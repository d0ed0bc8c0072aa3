"""The memory that it takes to read a corpus's arrays, and to save a checkpoint. See docs/speed.md.

Usage: python -m benchmarks.storage [MEGABYTES]

Each figure is the growth of the peak resident memory, in a process of its own, on Linux or macOS.
"""

import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from graph2text.corpus.arrays import Reader, append

ROWS_IN_A_MEGABYTE, ITEM, ITEMS = 250_000, 50, 20_000  # an item is so many rows


def growth(work: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work()
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return grown * (1 if sys.platform == "darwin" else 1024) / 1e6


def read(path: Path, mapped: bool) -> float:
    reader, array = Reader(path), np.load(path, mmap_mode="r")
    starts = np.random.default_rng(0).integers(len(array) - ITEM, size=ITEMS).tolist()
    if mapped:
        return growth(lambda: sum(array[start : start + ITEM].sum() for start in starts))
    return growth(lambda: sum(reader.rows(start, start + ITEM).sum() for start in starts))


def save(path: Path, megabytes: int) -> float:
    import torch

    from graph2text.models.weights import save_tensors

    tensors = {str(i): torch.ones(ROWS_IN_A_MEGABYTE) for i in range(megabytes)}
    return growth(partial(save_tensors, path, tensors))


def main(folder: Path, megabytes: int) -> None:
    array = folder / "array.npy"
    for _ in range(megabytes):
        append(array, np.ones(ROWS_IN_A_MEGABYTE, np.int32))
    measures = {
        f"reading {ITEMS:,} items with our reader": partial(read, array, mapped=False),
        f"reading {ITEMS:,} items from a memory map": partial(read, array, mapped=True),
        "saving tensors": partial(save, folder / "checkpoint", megabytes),
    }
    for name, measure in measures.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(f"{megabytes} MB, {name}: {process.submit(measure).result():.0f} MB more", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 400)
