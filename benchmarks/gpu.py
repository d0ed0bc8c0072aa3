"""Speed and memory on a GPU, at the papers' sizes. It needs no corpus and no download.

Usage: python -m benchmarks.gpu

The graphs are synthetic: each joins five of the demo's, which makes it about as large as one in the LDC
corpora. T5-base and T5-large have their real sizes and random weights, and train on items of 512 pieces.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from graph2text import formats
from graph2text.core.devices import choose_device
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.prepared.preprocess import preprocess
from graph2text.samples.amr import as_file, sample
from graph2text.samples.trees import treebank
from graph2text.sequence.generation import generate
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer
from graph2text.tree.generation import realize

CUDA = choose_device("cuda")
T5_SIZES = {"T5-base": (768, 3072, 12, 12), "T5-large": (1024, 4096, 16, 24)}  # width, inner, heads, layers


def joined(examples: list[Example]) -> Example:
    nodes, edges = [Node("multi-sentence")], []
    for number, example in enumerate(examples, 1):
        first = len(nodes)
        edges.append(Edge(0, f"snt{number}", first + example.graph.root))
        edges += [Edge(first + e.source, e.label, first + e.target) for e in example.graph.edges]
        nodes += example.graph.nodes
    return Example(examples[0].id, Graph(nodes, edges), [" ".join(e.texts[0] for e in examples)])


def timed(name: str, work: Callable[[], int]) -> None:
    """`work` gives the number of graphs that it went through."""
    torch.cuda.synchronize()
    torch.cuda.reset_peak_memory_stats()
    start, count = time.perf_counter(), work()
    torch.cuda.synchronize()
    rate, peak = count / (time.perf_counter() - start), torch.cuda.max_memory_allocated() / 2**30
    print(f"{name:40}{rate:8.0f} graphs a second{peak:7.1f} GiB", flush=True)


def train(
    name: str, corpus: PreparedCorpus, folder: Path, preset: str, steps: int, **chosen: object
) -> Trainer:
    settings = choose_settings(corpus, None, preset, None, chosen | {"steps": 10**6})
    run = Trainer(corpus, folder / name, settings, CUDA)
    counts = run.steps()
    sum(islice(counts, 5))
    timed(f"{name}, training", lambda: sum(islice(counts, steps)))
    return run


def random_t5(folder: Path, width: int, inner: int, heads: int, layers: int) -> str:
    pieces = ["<pad>", "</s>", "<unk>", "▁a", *(f"<extra_id_{i}>" for i in range(100))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in [*pieces, "a", "▁"]], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    config = transformers.T5Config(d_model=width, d_ff=inner, num_heads=heads, num_layers=layers)
    with CUDA:
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


def main(folder: Path) -> None:
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    (folder / "sample.amr").write_text(as_file(sample(10_000), "sample"), encoding="utf-8")
    small = list(formats.read_items([str(folder / "sample.amr")]))
    graphs = [joined(small[start : start + 5]) for start in range(0, len(small), 5)]
    corpus = preprocess(graphs[:1500], folder / "amr", dev=graphs[1500:])
    pieces = (np.mean(corpus.train.lengths(field)) for field in ("nodes", "target"))
    print("A graph has {:.0f} pieces and its text {:.0f}.".format(*pieces))
    train("Transformer, paper", corpus, folder, "paper", 40, encoder="transformer")
    train("HetGT, paper, fp32", corpus, folder, "paper", 40, precision="fp32")
    # A short warm-up and more steps, so that the model learns to end its texts.
    model = train("HetGT, paper", corpus, folder, "paper", 250, warmup=200, dropout=0.1).state.model
    items = [corpus.codec.encode(example) for example in corpus.dev]
    decode = partial(generate, [model], corpus.codec, beam=5, length_penalty=1, batch_size=256)
    print(f"Its texts have {np.mean([len(output.pieces) for output in decode(items[:64])]):.0f} pieces.")
    timed("HetGT, paper, beam 5", lambda: len(decode(items)))

    trees = treebank(2500)
    corpus = preprocess(trees[:1500], folder / "sr", dev=trees[1500:], task="sr")
    model = train("Tree model, paper", corpus, folder, "paper", 60).state.model
    order = partial(realize, model, corpus.codec.lexicon, [example.graph for example in corpus.dev], 10)
    order(batch_size=256)
    timed("Tree model, paper, beam 10", lambda: len(order(batch_size=256)))

    chain = Graph([Node("a")] * 511, [Edge(i, "dep", i + 1) for i in range(510)], ordered=True)
    longest = [Example(str(i), chain, ["a " * 511]) for i in range(15)]
    for name, sizes in T5_SIZES.items():
        backbone = random_t5(folder / "t5" / name, *sizes)
        corpus = preprocess(longest[1:], folder / "t5-data", dev=longest[:1], task="nmt", backbone=backbone)
        train(f"{name}, large", corpus, folder, "large", 6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
