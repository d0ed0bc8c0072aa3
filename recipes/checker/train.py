"""Train the checker: python -m recipes.checker.train CORPORA KG/train.jsonl OUT"""

import argparse
import gc
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from graph2text.checking.checker.encoding import Encoded, encode
from graph2text.checking.checker.model import Checker
from graph2text.checking.checker.network import Batch
from graph2text.checking.passages import Passage
from graph2text.core.devices import choose_device, prefers_bf16
from graph2text.formats import read_items
from graph2text.graphs.facts import read_triples
from recipes.checker import dev as checker_dev
from recipes.checker.samples import UNKNOWN, Pair, Sample, Sampler

SHARES = {"WebNLG": 0.35, "Rel2Text": 0.2, "en-kg's corpus": 0.45}
MAX_PIECES = 320
WARMUP = 0.04

Labels = tuple[np.ndarray, ...]  # for a passage's triples, for the pieces of its text, and for its whole text


def read_pairs(path: Path) -> list[Pair]:
    examples = [example for example in read_items([str(path)], skip_invalid=True) if example]
    return [Pair(read_triples(e.graph), text) for e in examples if e.graph.edges for text in e.texts]


def batches(sampler: Sampler, checker: Checker, pieces: int) -> Iterator[list[tuple[Encoded, Labels]]]:
    """Passages of like length. A filler rounds a batch's size up, as a CPU compiles for each shape."""
    while True:
        samples = [sampler.sample() for _ in range(pieces // 5)]
        encoded = [encode(Passage(sample.text, sample.triples), checker.tokenizer) for sample in samples]
        groups, size = [[]], 0
        for sample, one in sorted(zip(samples, encoded, strict=True), key=lambda pair: len(pair[1].pieces)):
            if len(one.pieces) <= MAX_PIECES:
                if size + len(one.pieces) > pieces - 2:
                    groups[-1].append(_filler(2 + (-size - 2) % 64))
                    groups.append([])
                    size = 0
                groups[-1].append((one, _labels(sample, one)))
                size += len(one.pieces)
        yield from sampler.random.sample(groups[:-1], len(groups) - 1)


def _filler(length: int) -> tuple[Encoded, Labels]:
    zeros, places = np.zeros(length, np.int64), np.arange(length)
    encoded = Encoded(zeros, zeros, places // (length - 1), places, np.zeros((length - 1, 2)))
    return encoded, tuple(np.full(count, UNKNOWN) for count in (1, length - 1, 1))


def _labels(sample: Sample, encoded: Encoded) -> Labels:
    added = np.array([0, *sample.added])[encoded.spans[:, 1]]
    return np.array(sample.stated), added, np.array([sample.adds])


def known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    losses = binary_cross_entropy_with_logits(logits, labels.clamp(min=0).float(), reduction="none")
    return (losses * known).sum() / known.sum().clamp(min=1)


def train(checker: Checker, sampler: Sampler, options: argparse.Namespace) -> None:
    """The rate falls to nothing by the last step, or by the last second if that comes first."""
    network, device = checker.network, torch.device(options.device)
    weights = list(network.trained().values())
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0, fused=True)
    in_bf16 = prefers_bf16(device, network.embedding.embedding_dim)
    for layer in network.modules():
        if in_bf16 and isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.weight.data = layer.weight.data.bfloat16()  # autocast would convert it at each step
    start, totals, passages = time.monotonic(), torch.zeros(3, device=device), 0
    for step, group in enumerate(batches(sampler, checker, options.pieces), 1):
        encoded = [one for one, _ in group]
        labels = map(np.concatenate, zip(*(own for _, own in group), strict=True))
        seconds = time.monotonic() - start
        progress = max(step / options.steps, seconds / options.seconds)
        if progress > 1:
            break
        rate = options.rate * min(step / options.steps / WARMUP, 1, (1 - progress) / 0.7)
        optimizer.param_groups[0]["lr"] = rate
        batch, lengths = (
            Batch.of(encoded, device),
            torch.tensor([len(e.spans) for e in encoded], device=device),
        )
        targets = [torch.from_numpy(kind).to(device) for kind in labels]
        with torch.autocast(device.type, torch.bfloat16, enabled=in_bf16):
            stated, added = network(batch)
        adds = torch.segment_reduce(added, "max", lengths=lengths, unsafe=True)
        losses = torch.stack([known_loss(*pair) for pair in zip((stated, added, adds), targets, strict=True)])
        (losses[0] + 0.4 * losses[1] + 0.1 * losses[2]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        totals += losses.detach()
        passages += len(encoded) - 1
        if step % options.log == 0:
            means = " ".join(f"{total / options.log:.4f}" for total in totals.tolist())
            times = f"{seconds:.0f} s, {time.process_time():.0f} s of CPU"
            print(f"step {step}, {times}, {passages} passages, losses {means}", flush=True)
            totals.zero_()
        if step % (2 * options.log) == 0:
            checker.save(options.out)
    checker.save(options.out)
    print(f"trained for {step - 1} steps, on {passages} passages", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpora", "kg", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--backbone", default="google/flan-t5-base")
    parser.add_argument("--start", type=Path, help="a checker to go on training")
    parser.add_argument("--shift", type=float, default=0, help="stored, to be added to the log-odds")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rank", type=int, default=16)
    parser.add_argument(
        "--first-tuned", type=int, default=4, help="the encoder's layers before it stay frozen"
    )
    parser.add_argument("--rate", type=float, default=8e-4)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--pieces", type=int, default=1024, help="in a batch")
    parser.add_argument("--log", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    begun = time.monotonic()
    gc.disable()  # it would walk the corpus again and again

    rel2text = checker_dev.rel2text(options.corpora, "train")
    corpora = [
        read_pairs(options.corpora / "webnlg/v3.0-en/train.tar.gz"),
        [Pair(read_triples(checker_dev.as_example([triple]).graph), text) for triple, text in rel2text],
        read_pairs(options.kg),
    ]
    print({name: len(pairs) for name, pairs in zip(SHARES, corpora, strict=True)}, flush=True)
    sampler = Sampler(list(zip(corpora, SHARES.values(), strict=True)))
    dev_properties = {
        read_triples(c.example.graph)[0].property for c in checker_dev.corruptions(options.corpora)["true"]
    }
    print("Rel2Text's dev relations in training:", sorted(dev_properties & sampler.by_property.keys()))

    gc.freeze()
    gc.enable()
    torch.manual_seed(options.seed)
    sampler.random.seed(options.seed)
    torch.set_flush_denormal(True)  # T5's sharp attention gives many such numbers, which a CPU is slow at
    if options.start:
        checker = Checker.load(options.start)
    else:
        checker = Checker(options.backbone, options.rank, options.first_tuned)
    checker.shift = options.shift
    checker.network.to(choose_device(options.device))
    options.seconds -= time.monotonic() - begun
    train(checker, sampler, options)


if __name__ == "__main__":
    main()
