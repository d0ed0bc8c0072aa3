"""Train the checker: python -m benchmarks.ready.checker_train CORPORA KG/train.jsonl OUT"""

import argparse
import gc
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from benchmarks.ready import checker_dev
from benchmarks.ready.checker_samples import UNKNOWN, Pair, Sample, Sampler
from graph2text.core.devices import choose_device
from graph2text.faithfulness.checker.encoding import Encoded, encode
from graph2text.faithfulness.checker.model import Checker, by_length
from graph2text.faithfulness.checker.network import Batch
from graph2text.faithfulness.passages import Passage
from graph2text.faithfulness.triples import read_triples
from graph2text.formats import read_items

SHARES = {"WebNLG": 0.3, "Rel2Text": 0.1, "en-kg's corpus": 0.6}
MAX_PIECES = 420
WARMUP = 0.04


def read_pairs(path: Path) -> list[Pair]:
    examples = [example for example in read_items([str(path)], skip_invalid=True) if example]
    return [Pair(read_triples(e.graph), text) for e in examples if e.graph.edges for text in e.texts]


class Batches(IterableDataset):
    """Passages of like length, with their labels: for triples, for pieces of texts, and for whole texts."""

    def __init__(self, sampler: Sampler, checker: Checker, pieces: int, seed: int) -> None:
        self.sampler, self.tokenizer, self.pieces, self.seed = sampler, checker.tokenizer, pieces, seed

    def __iter__(self) -> Iterator[tuple[list[Encoded], list[np.ndarray]]]:
        worker = get_worker_info()
        self.sampler.random.seed(100 * self.seed + (worker.id if worker else 0))
        while True:
            samples = [self.sampler.sample() for _ in range(self.pieces // 16)]
            encoded = [encode(Passage(s.text, s.triples), self.tokenizer) for s in samples]
            groups = [g for g in by_length(encoded, self.pieces) if len(encoded[g[-1]].pieces) <= MAX_PIECES]
            self.sampler.random.shuffle(groups)
            for group in groups:
                if len(group) * len(encoded[group[-1]].pieces) > self.pieces / 3:
                    labels = zip(*(_labels(samples[i], encoded[i]) for i in group), strict=True)
                    yield [encoded[i] for i in group], [np.concatenate(kind) for kind in labels]


def _labels(sample: Sample, encoded: Encoded) -> tuple[np.ndarray, ...]:
    added = np.array([0, *sample.added])[encoded.spans[:, 1]]
    return np.array(sample.stated), added, np.array([sample.adds])


def known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    losses = binary_cross_entropy_with_logits(logits, labels.clamp(min=0).float(), reduction="none")
    return (losses * known).sum() / known.sum().clamp(min=1)


def train(checker: Checker, batches: Batches, options: argparse.Namespace) -> None:
    """The rate falls to nothing by the last step, or by the last second if that comes first."""
    network, device = checker.network, torch.device(options.device)
    weights = list(network.trained().values())
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0, fused=True)
    loader = DataLoader(
        batches,
        batch_size=None,
        collate_fn=tuple,
        num_workers=options.workers,
        prefetch_factor=12 if options.workers else None,
        multiprocessing_context="fork" if options.workers else None,
    )
    start, totals, passages = time.monotonic(), torch.zeros(3, device=device), 0
    for step, (encoded, labels) in enumerate(loader, 1):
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
        with torch.autocast(device.type, torch.bfloat16):
            stated, added = network(batch)
        adds = torch.segment_reduce(added, "max", lengths=lengths, unsafe=True)
        losses = torch.stack([known_loss(*pair) for pair in zip((stated, added, adds), targets, strict=True)])
        (losses[0] + 0.5 * losses[1] + 0.2 * losses[2]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        optimizer.zero_grad()
        totals += losses.detach()
        passages += len(encoded)
        if step % options.log == 0:
            means = " ".join(f"{total / options.log:.4f}" for total in totals.tolist())
            print(f"step {step}, {seconds:.0f} s, {passages} passages, losses {means}", flush=True)
            totals.zero_()
        if step % (10 * options.log) == 0:
            checker.save(options.out)
    checker.save(options.out)
    print(f"trained for {step - 1} steps, on {passages} passages", flush=True)


def score(checker: Checker, corpora: Path, out: Path) -> None:
    """The network alone. `checker_scores` scores the whole check."""
    sets = {"chimera": checker_dev.chimera(corpora), **checker_dev.corruptions(corpora)}
    raw = {}
    for name, cases in sets.items():
        readings = checker.read([Passage(case.text, read_triples(case.example.graph)) for case in cases])
        raw[name] = [{"stated": r.stated, "added": max(p for _, p in r.added)} for r in readings]
        stated = [probability for reading in readings for probability in reading.stated]
        for threshold in (0.3, 0.5, 0.7, 0.9):
            found = [probability < threshold for probability in stated]
            if name == "chimera":
                result = checker_dev.f1(found, [not label for case in cases for label in case.stated])
            else:
                result = f"{sum(found) / len(found):.1%} of {len(found)} flagged"
            print(f"{name}, below {threshold}: {result}")
    (out / "dev.json").write_text(json.dumps(raw))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpora", "kg", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--backbone", default="google-t5/t5-base")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--rank", type=int, default=32)
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--pieces", type=int, default=12000, help="in a batch")
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--log", type=int, default=100)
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
    checker = Checker(options.backbone, options.rank)
    checker.network.to(choose_device(options.device))
    options.seconds -= time.monotonic() - begun
    train(checker, Batches(sampler, checker, options.pieces, options.seed), options)
    score(checker, options.corpora, options.out)


if __name__ == "__main__":
    main()
