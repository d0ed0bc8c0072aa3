"""Speed and memory on a GPU, at the papers' sizes. It needs no corpus and no download.

Usage: python -m benchmarks.gpu [--large] [--toy]

The graphs are synthetic: each joins five of the demo's, which makes it about as large as one in the LDC
corpora. T5-base, and with --large T5-large, has its real sizes and random weights, and trains on items of
512 pieces. --toy goes through the same steps on the CPU at tiny sizes, and its figures mean nothing.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from graph2text import formats
from graph2text.core.devices import choose_device
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.datasets.samples.amr import as_file, sample
from graph2text.datasets.samples.trees import treebank
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.prepared.preprocess import preprocess
from graph2text.settings import DecodeOptions
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer

T5_SIZES = {  # width, inner size, heads, layers
    "T5-toy": (16, 16, 2, 1),
    "T5-base": (768, 3072, 12, 12),
    "T5-large": (1024, 4096, 16, 24),
}
TOY_SETTINGS = {"width": 8, "heads": 2, "feed_forward": 8, "batch_tokens": 100, "accumulate": 1}
NEVER = 10**6  # steps


class Bench:
    def __init__(self, folder: Path, toy: bool) -> None:
        self.folder, self.toy = folder, toy
        self.device = choose_device("cpu" if toy else "cuda")

    def timed(self, name: str, work: Callable[[], int]) -> None:
        """`work` gives the number of graphs that it went through."""
        if not self.toy:
            torch.cuda.synchronize()
            torch.cuda.reset_peak_memory_stats()
        start, count, peak = time.perf_counter(), work(), 0.0
        if not self.toy:
            torch.cuda.synchronize()
            peak = torch.cuda.max_memory_allocated() / 2**30
        print(
            f"{name:44}{count / (time.perf_counter() - start):8.0f} graphs a second{peak:7.1f} GiB",
            flush=True,
        )

    def train(self, name: str, corpus: PreparedCorpus, preset: str, steps: int, **chosen: Any) -> Trainer:
        chosen |= {"steps": NEVER, "validate_every": NEVER} | (TOY_SETTINGS if self.toy else {})
        settings = choose_settings(corpus, None, preset, None, chosen)
        trainer = Trainer(corpus, self.folder / name, settings, self.device)
        counts = trainer.steps()
        sum(islice(counts, 0 if self.toy else 3))
        self.timed(f"{name}, training", lambda: sum(islice(counts, 1 if self.toy else steps)))
        return trainer

    def decode(self, name: str, trainer: Trainer, beam: int) -> None:
        config = trainer.config
        generator = config.kind.generator(config.codec, [trainer.state.model.eval()])
        options = DecodeOptions(beam=beam, batch_size=256).with_defaults(config.settings)
        words = np.mean([len(output.text.split()) for output in generator.generate(trainer.dev[:8], options)])
        name = f"{name}, beam {beam}, {words:.0f} words a text"
        self.timed(name, lambda: len(generator.generate(trainer.dev, options)))


def joined(examples: list[Example]) -> Example:
    nodes, edges = [Node("multi-sentence")], []
    for number, example in enumerate(examples, 1):
        first = len(nodes)
        edges.append(Edge(0, f"snt{number}", first + example.graph.root))
        edges += [Edge(first + e.source, e.label, first + e.target) for e in example.graph.edges]
        nodes += example.graph.nodes
    return Example(examples[0].id, Graph(nodes, edges), [" ".join(e.texts[0] for e in examples)])


def hetgt(bench: Bench) -> None:
    path, (train, dev) = bench.folder / "sample.amr", (8, 1) if bench.toy else (700, 200)
    path.write_text(as_file(sample(5 * (train + dev)), "sample"), encoding="utf-8")
    small = list(formats.read_items([str(path)]))
    graphs = (
        small[: train + dev] if bench.toy else [joined(small[i : i + 5]) for i in range(0, len(small), 5)]
    )
    corpus = preprocess(graphs[:train], bench.folder / "amr", dev=graphs[train:])
    pieces = (np.mean(corpus.train.lengths(field)) for field in ("nodes", "target"))
    print("A graph has {:.0f} pieces and its text {:.0f}.".format(*pieces))
    bench.train("Transformer, paper", corpus, "paper", 12, encoder="transformer")
    bench.train("HetGT, paper, fp32", corpus, "paper", 12, precision="fp32")
    bench.train("HetGT, paper, deterministic", corpus, "paper", 12, deterministic=True)
    # A short warm-up and more steps, so that the model learns to end its texts.
    bench.decode("HetGT", bench.train("HetGT, paper", corpus, "paper", 80, warmup=80, dropout=0.1), beam=5)


def tree_model(bench: Bench) -> None:
    train, dev = (8, 1) if bench.toy else (700, 500)
    trees = treebank(train + dev)
    corpus = preprocess(trees[:train], bench.folder / "sr", dev=trees[train:], task="sr")
    bench.decode("Tree model", bench.train("Tree model, paper", corpus, "paper", 30), beam=10)


def random_t5(folder: Path, name: str, device: torch.device) -> str:
    width, inner, heads, layers = T5_SIZES[name]
    pieces = ["<pad>", "</s>", "<unk>", "▁a", *(f"<extra_id_{i}>" for i in range(100))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in [*pieces, "a", "▁"]], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    config = transformers.T5Config(d_model=width, d_ff=inner, num_heads=heads, num_layers=layers)
    with device:
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


def backbone(bench: Bench, name: str) -> None:
    size = 7 if bench.toy else 511
    chain = Graph([Node("a")] * size, [Edge(i, "dep", i + 1) for i in range(size - 1)], ordered=True)
    longest = [Example(str(i), chain, ["a " * (size - 1)]) for i in range(15)]
    t5 = random_t5(bench.folder / "t5" / name, name, bench.device)
    corpus = preprocess(longest[1:], bench.folder / "t5-data", dev=longest[:1], task="nmt", backbone=t5)
    bench.train(f"{name}, large", corpus, "large", 6)
    bench.train(f"{name}, lora", corpus, "lora", 6, batch_tokens=4000)


def main() -> None:
    parser = argparse.ArgumentParser(description="Speed and memory on a GPU.")
    parser.add_argument("--large", action="store_true", help="also T5-large, which takes a minute more")
    parser.add_argument("--toy", action="store_true", help="tiny sizes, on the CPU")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.toy)
        print(f"{'CPU' if bench.toy else torch.cuda.get_device_name()}, torch {torch.__version__}")
        hetgt(bench)
        tree_model(bench)
        backbone(bench, "T5-toy" if bench.toy else "T5-base")
        if arguments.large:
            backbone(bench, "T5-large")


if __name__ == "__main__":
    main()
