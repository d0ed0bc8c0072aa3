"""Time and memory of `g2t preprocess` and of a few training steps, on a corpus of any size.

Usage: python benchmarks/scale.py CORPORA SENTENCES

The corpus is synthetic: Multi30k's 29,000 captions, with their parser-made trees and German translations,
repeated. So its sentences are short, and its set of words stops growing. Memory is the resident memory
of the command and all its processes added up, sampled ten times a second.
"""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

DEV_SENTENCES, STEPS = 20, 30


def repeat(source, target, count, end):
    """Write `count` items, each of which finishes with `end`."""
    items = gzip.decompress(source.read_bytes()).removesuffix(end).split(end)
    with target.open("wb") as file:
        file.writelines(item + end for item in islice(cycle(items), count))
    return target


def measure(command, *arguments):
    before, start, peak = os.times(), time.monotonic(), 0
    process = psutil.Popen([sys.executable, "-m", "graph2text", command, *map(str, arguments)])
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    wall, after = time.monotonic() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{command}: {wall:.0f} s, {cpu:.0f} s of CPU, {peak / 1e6:.0f} MB at the peak", flush=True)


def main(corpora, count):
    multi30k, files = corpora / "nmt" / "multi30k", []
    print(f"{count:,} sentences: Multi30k's captions, repeated", flush=True)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        for split, size in {"train": count, "dev": DEV_SENTENCES}.items():
            trees = repeat(multi30k / f"{split}.en.conllu.gz", out / f"{split}.conllu", size, b"\n\n")
            texts = repeat(multi30k / f"{split}.de.gz", out / f"{split}.de", size, b"\n")
            files += [f"--{split}", trees, f"--{split}-target", texts]
        measure("preprocess", "--task", "nmt", "--merges", 4000, *files, "--out", out / "data")
        few_steps = "--preset", "tiny", "--steps", STEPS, "--device", "cpu"
        measure("train", out / "data", "--out", out / "model", *few_steps)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]))
