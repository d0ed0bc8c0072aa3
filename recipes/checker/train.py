"""Train the checker: python -m recipes.checker.train CORPORA OUT

It goes on from OUT/state.pt if that is there.
"""

import argparse
import gc
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from graph2text.checking.checker.encoding import EncodedPassage, PassageEncoder
from graph2text.checking.checker.model import Checker, by_length
from graph2text.checking.checker.network import CheckerLogits, PassageBatch
from graph2text.checking.passages import MARKS, Passage
from graph2text.core.devices import training_precision
from graph2text.graphs.facts import read_triples
from graph2text.nn.packed import is_x86
from recipes.checker.dev import read_cases
from recipes.checker.drafts import ANY_MARK, Sample
from recipes.checker.sampling import Sampler

BACKBONE = "cross-encoder/nli-deberta-v3-xsmall"
SORTED_BATCHES = 8  # so many batches' passages are sorted by length together
WARMUP, DECAY = 60, 0.6  # in steps, and as a share of the run
LOSS_WEIGHTS = {"statuses": 1, "marks": 1.5, "adds": 0.1, "places": 0.05}


class Lesson(NamedTuple):
    """A batch, with its labels laid out as its logits are."""

    passages: list[EncodedPassage]
    statuses: np.ndarray  # (triples,) sets of classes
    places: np.ndarray  # (triples, longest text) True where the text gives the object
    marks: np.ndarray  # (pieces of texts,) sets of classes
    adds: np.ndarray  # (passages,) True if some piece is unsupported, though its label does not say which


class Lessons(IterableDataset):
    def __init__(self, encoder: PassageEncoder, options: argparse.Namespace, seed: int) -> None:
        self.encoder, self.pieces, self.longest, self.seed = encoder, options.pieces, options.longest, seed
        self.sampler = Sampler(options.corpora, options.generations, seed)
        gc.freeze()  # or the collector would walk the corpora again and again

    def __iter__(self) -> Iterator[Lesson]:
        worker = get_worker_info()
        self.sampler.rng.seed(f"{self.seed} {worker.id if worker else 0}")
        pairs: list[tuple[Sample, EncodedPassage]] = []
        while True:
            while sum(len(encoded.pieces) for _, encoded in pairs) < SORTED_BATCHES * self.pieces:
                samples = [self.sampler.sample() for _ in range(self.pieces // 100 + 1)]
                encoded = [self.encoder.encode(Passage(sample.text, sample.triples)) for sample in samples]
                pairs += [
                    pair for pair in zip(samples, encoded, strict=True) if len(pair[1].pieces) <= self.longest
                ]
            groups = list(by_length([len(encoded.pieces) for _, encoded in pairs], self.pieces))
            for group in self.sampler.rng.sample(groups, len(groups)):
                yield lesson([pairs[i] for i in group])
            pairs = []


def lesson(pairs: Sequence[tuple[Sample, EncodedPassage]]) -> Lesson:
    statuses = [status for sample, _ in pairs for status in sample.statuses]
    places = np.zeros((len(statuses), max(len(encoded.spans) for _, encoded in pairs)), bool)
    marks, row = [], 0
    for sample, encoded in pairs:
        marks += [sample.marks[end - 1] for _, end in encoded.spans]
        ends = np.array([end for _, end in encoded.spans])
        for spans in sample.places:
            for start, end in spans:
                places[row, : len(ends)] |= (start < ends) & (ends <= end)
            row += 1
    adds = [sample.adds for sample, _ in pairs]
    return Lesson(
        [encoded for _, encoded in pairs], np.array(statuses), places, np.array(marks), np.array(adds)
    )


def set_losses(logits: Tensor, labels: Tensor) -> Tensor:
    """Minus the log of the probability of each label's classes together."""
    allowed = (labels[:, None] >> torch.arange(logits.shape[1], device=labels.device)) & 1
    return logits.logsumexp(1) - logits.masked_fill(allowed == 0, -torch.inf).logsumexp(1)


def losses(logits: CheckerLogits, batch: PassageBatch, lesson: Lesson) -> Tensor:
    """In the order of `LOSS_WEIGHTS`."""
    statuses, places, marks, adds = (
        torch.from_numpy(labels).to(logits.marks.device) for labels in lesson[1:]
    )
    unsupported = logits.marks.softmax(1)[:, MARKS.index("praise") :].sum(1)
    surest = batch.texts.pad(unsupported).amax(1).clamp(min=1e-6)
    pointing = -logits.places.log_softmax(1).masked_fill(~places, 0).sum(1) / places.sum(1).clamp(min=1)
    return torch.stack(
        [
            set_losses(logits.statuses, statuses).mean(),
            set_losses(logits.marks, marks).sum() / (marks != ANY_MARK).sum().clamp(min=len(marks) / 2),
            (-surest.log() * adds).mean(),
            pointing.mean(),
        ]
    )


def dev_scores(checker: Checker, corpora: Path, every: int) -> str:
    """The network's own area under the curve for triples that are not stated, on the tuning halves."""
    scores = []
    for name in ("chimera", "rel2text", "axelsson"):
        cases = read_cases(corpora, name, "tuning")[::every]
        judgements = checker.judge([Passage(case.text, read_triples(case.example.graph)) for case in cases])
        found = np.concatenate([judgement.statuses[:, 0] for judgement in judgements])
        stated = np.array([stated for case in cases for stated in case.stated or ()])
        scores.append(f"{name} {(found[stated][:, None] > found[~stated]).mean():.3f}")
    return ", ".join(scores)


def train(checker: Checker, options: argparse.Namespace) -> None:
    """The rate falls to nothing by the last step, or by the last second if that comes first."""
    device, path = torch.device(options.device), options.out / "state.pt"
    network = checker.network.to(device)
    precision = training_precision(device, network.roles.shape[1], True, is_x86(device))
    if precision == "int16":
        network.train_in_int16()
    trained = network.trained()
    optimizer = torch.optim.AdamW(trained.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    state = (
        torch.load(path, map_location=device) if path.exists() else {"step": 0, "seconds": 0, "passages": 0}
    )
    if state["step"]:
        network.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
    start, passages = time.monotonic() - state["seconds"], state["passages"]
    lessons = Lessons(checker.encoder, options, options.seed + state["step"])
    ahead = 2 * SORTED_BATCHES if options.workers else None
    loader = DataLoader(
        lessons, None, num_workers=options.workers, collate_fn=_as_it_is, prefetch_factor=ahead
    )
    weights = torch.tensor(list(LOSS_WEIGHTS.values()), device=device)
    totals, saved = torch.zeros_like(weights), 0
    for step, lesson in enumerate(loader, state["step"] + 1):
        seconds = time.monotonic() - start
        progress = max(step / options.steps, seconds / options.seconds)
        optimizer.param_groups[0]["lr"] = options.rate * max(0, min(step / WARMUP, 1, (1 - progress) / DECAY))
        batch = PassageBatch.of(lesson.passages, device)
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16"):
            logits = network(batch)
        parts = losses(logits, batch, lesson)
        (parts @ weights).backward()
        if torch.nn.utils.clip_grad_norm_(trained.values(), 1).isfinite():
            optimizer.step()
            totals += parts.detach()
        optimizer.zero_grad()
        passages += len(lesson.passages)
        if step % options.log == 0:
            means = ", ".join(
                f"{n} {t / options.log:.4f}" for n, t in zip(LOSS_WEIGHTS, totals.tolist(), strict=True)
            )
            print(f"step {step}, {seconds:.0f} s, {passages} passages; losses: {means}", flush=True)
            totals.zero_()
        if int(min(progress, 1) * options.saves) > saved:
            saved = int(min(progress, 1) * options.saves)
            checker.save(options.out / "model")
            state = {"step": step, "seconds": seconds, "passages": passages, "weights": trained}
            torch.save(state | {"optimizer": optimizer.state_dict()}, path.with_suffix(".new"))
            path.with_suffix(".new").replace(path)
            print(f"step {step}, dev: {dev_scores(checker, options.corpora, options.every)}", flush=True)
        if progress >= 1:
            print(f"trained for {step} steps, on {passages} passages", flush=True)
            return


def _as_it_is(lesson: Lesson) -> Lesson:
    return lesson


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--generations", type=Path, help="a file that recipes.checker.generated wrote")
    parser.add_argument("--backbone", default=BACKBONE)
    parser.add_argument("--start", type=Path, help="a checker's folder, to train further")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rank", type=int, default=32)
    parser.add_argument("--rate", type=float, default=5e-4)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--pieces", type=int, default=1000, help="in a batch, with its padding")
    parser.add_argument("--longest", type=int, default=300, help="the most pieces in a passage")
    parser.add_argument("--workers", type=int, default=0, help="processes that make passages")
    parser.add_argument("--saves", type=int, default=12, help="how often the run is saved and scored")
    parser.add_argument("--every", type=int, default=4, help="score every Nth dev text")
    parser.add_argument("--log", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan anew for each shape
    (options.out / "model").mkdir(parents=True, exist_ok=True)
    checker = Checker(options.backbone, options.rank)
    if options.start:
        checker.take_weights(options.start)
    train(checker, options)


if __name__ == "__main__":
    main()
