"""Time and memory against the size of a corpus, of an input and of one graph. See docs/speed.md.

The corpus is synthetic: Multi30k's 29,000 captions, with their parser-made trees and German translations,
repeated. So its sentences are short, and its set of words stops growing. Memory is the resident memory
of the command and all its processes added up, sampled ten times a second, or the system's own record of
the command's peak if that is more.
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from graph2text.core.example import Edge, Example, Graph
from graph2text.corpus.vocabulary import END
from graph2text.formats import read_items
from graph2text.formats.datasets import jsonl
from graph2text.models.weights import load_tensors, save_tensors
from graph2text.prepared.corpus import PreparedCorpus

DEV_SENTENCES, INPUTS, CONCEPTS, EDGES = 20, (10_000, 40_000), 2000, 3000
TINY = "--preset", "tiny", "--set", "warmup=30", "--device", "cpu"


def repeat(source, target, count, end):
    """Write `count` items, each of which finishes with `end`."""
    items = gzip.decompress(source.read_bytes()).removesuffix(end).split(end)
    with target.open("wb") as file:
        file.writelines(item + end for item in islice(cycle(items), count))
    return target


def g2t(*arguments, title=""):
    """Run a command, and print its figures if it has a title."""
    start, peak = time.monotonic(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([sys.executable, "-m", "graph2text", *map(str, arguments)], stderr=log)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(True))))
            time.sleep(0.1)
        _, status, usage = ended
        if status:
            log.seek(0)
            raise subprocess.SubprocessError(f"{arguments[0]} failed: {log.read().decode()}")
    peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    wall, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    if title:
        print(f"{title}: {wall:.0f} s, {cpu:.0f} s of CPU, {peak / 1e6:,.0f} MB at the peak", flush=True)


def prepare(corpora, out, count, title=""):
    multi30k, files = corpora / "nmt" / "multi30k", []
    for split, size in {"train": count, "dev": DEV_SENTENCES}.items():
        trees = repeat(multi30k / f"{split}.en.conllu.gz", out / f"{split}.conllu", size, b"\n\n")
        texts = repeat(multi30k / f"{split}.de.gz", out / f"{split}.de", size, b"\n")
        files += [f"--{split}", trees, f"--{split}-target", texts]
    g2t("preprocess", "--task", "nmt", "--merges", 4000, *files, "--out", out / "data", title=title)
    return out / "data"


def corpus(corpora, out, sentences):
    for count in sentences:
        data = prepare(corpora, out, count, f"preprocess, {count:,} sentences")
        g2t("train", data, "--out", out / str(count), *TINY, "--steps", 30, title=f"train, {count:,}")


def untrained(data, folder, preset):
    """Its output is tilted towards ending a text at once, as it would otherwise never end one."""
    brief = (f"--set={pair}" for pair in ("steps=1", "batch_tokens=50", "snapshots=0", "copying=false"))
    g2t("train", data, "--out", folder, "--preset", preset, "--device", "cpu", *brief)
    weights = load_tensors(folder / "weights.safetensors")
    weights["norm.bias"] += 20 * weights["embedding.weight"][END]
    save_tensors(folder / "weights.safetensors", weights)


def decode(corpora, out, _):
    untrained(prepare(corpora, out, 5000), out / "model", "tiny")
    for count in INPUTS:
        path = repeat(corpora / "nmt" / "multi30k" / "dev.en.conllu.gz", out / "input", count, b"\n\n")
        flags = "--beam", 1, "--device", "cpu", "--out", out / "output"
        g2t("decode", out / "model", path, *flags, title=f"decode, {count:,} sentences")


def document(examples):
    """A random tree of the examples' concepts and relations, with further edges between its nodes."""
    rng = random.Random(1)
    nodes = rng.choices([node for example in examples for node in example.graph.nodes], k=CONCEPTS)
    labels = [edge.label for example in examples for edge in example.graph.edges]
    pairs = [(rng.randrange(i), i) for i in range(1, CONCEPTS)]
    pairs += [sorted(rng.sample(range(CONCEPTS), 2)) for _ in range(EDGES - len(pairs))]
    return Example("document", Graph(nodes, [Edge(a, rng.choice(labels), b) for a, b in pairs]))


def graph(corpora, out, _):
    train = corpora / "amr" / "sick-silver" / "train.amr.gz"
    g2t("preprocess", "--train", train, "--dev-share", 0.0001, "--out", out / "data")
    untrained(out / "data", out / "model", "paper")
    example = document(list(read_items([str(train)])))
    (out / "input").write_text(jsonl.dumps(example), encoding="utf-8")
    pieces = len(PreparedCorpus(out / "data").codec.encode(example).nodes)
    title = f"decode, {CONCEPTS:,} concepts, {CONCEPTS + EDGES:,} Levi nodes, {pieces:,} pieces"
    g2t("decode", out / "model", out / "input", "--device", "cpu", "--out", out / "output", title=title)


def main():
    parts = {part.__name__: part for part in (corpus, decode, graph)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with nmt/multi30k and amr/sick-silver")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sentences", nargs="+", type=int, default=[25_000, 250_000], help="for `corpus`")
    flags = parser.parse_args()
    for name in flags.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](flags.corpora, Path(folder), flags.sentences)


if __name__ == "__main__":
    main()
