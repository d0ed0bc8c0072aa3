"""Carrying out a sweep's runs. Each process goes down the list, and takes every run that it can lock.

So processes pay for starting once, and several machines that share a folder can share a sweep.
"""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import joblib
import torch
from filelock import FileLock, Timeout

from graph2text.api.model import load
from graph2text.core import plugins, storage
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.core.sentence import View
from graph2text.corpus.workers import in_processes
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.training.runs import OUTPUT, SweepRun
from graph2text.training.trainer import Trainer

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exam:
    """What every model decodes."""

    examples: Sequence[Example]
    view: View

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(self.view.encode())
        for graph in (example.graph for example in self.examples):
            nodes = [(node.label, sorted(node.attributes.items())) for node in graph.nodes]
            digest.update(ascii((nodes, [tuple(edge) for edge in graph.edges], graph.root)).encode())
        return digest.hexdigest()

    @property
    def options(self) -> dict[str, Any]:
        return {"text": {}, "forms": {"tokenized": True}, "lemmas": {"lemmas": True}}[self.view]


def carry_out(runs: Sequence[SweepRun], exam: Exam, device: torch.device, jobs: int | None) -> None:
    """By default there is a process for each GPU, or else for each core."""
    waiting = [run for run in runs if not run.result(exam.checksum)]
    places = torch.cuda.device_count() if device.type == "cuda" else joblib.cpu_count()
    jobs = min(jobs or places, len(waiting))
    if waiting:
        logger.info("%d of %d runs are still to do, %d at a time.", len(waiting), len(runs), jobs)
    if jobs <= 1:
        _work(waiting, exam, device.type)
        return
    shared = waiting, exam, device.type, plugins.snapshot(), logger.getEffectiveLevel()
    calls = [(index, *shared) for index in range(jobs)]
    in_processes(_work_apart, calls, jobs, idle=1, remedy=f"resume with fewer {option('jobs')}")


def _work_apart(
    index: int, runs: Sequence[SweepRun], exam: Exam, device: str, parts: Any, level: int
) -> None:
    """In a process of its own, among which joblib shares the cores."""
    plugins.restore(parts)
    logging.basicConfig(format="%(message)s")
    logger.setLevel(level)
    if device == "cuda":
        torch.cuda.init()
        torch.cuda.set_device(index % torch.cuda.device_count())
    _work(runs, exam, device)


def _work(runs: Sequence[SweepRun], exam: Exam, device: str) -> None:
    """A run that fails, as by diverging, does not stop the others."""
    for run in runs:
        run.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(run.folder / storage.LOCK, timeout=0):
                if not run.result(exam.checksum):
                    _train_and_decode(run, exam, device)
        except Timeout:
            continue
        except UserError as error:
            logger.warning("%s failed: %s", run, error)


def _train_and_decode(run: SweepRun, exam: Exam, device: str) -> None:
    place = choose_device(device)
    run.save(run.plan)
    trainer = Trainer(PreparedCorpus(run.data), run.model, run.settings, place, run.start)
    for _ in trainer.steps():
        if last := trainer.new_validation:
            logger.info(
                "%s: step %d, dev loss %.3f, dev BLEU %.1f", run, last.step, last.dev_loss, last.dev_bleu
            )
    record = replace(
        run.plan,
        decoded=exam.checksum,
        parameters=sum(weight.numel() for weight in trainer.state.parameters),
        seconds=trainer.progress.seconds,
        device=torch.cuda.get_device_name()
        if device == "cuda"
        else f"CPU, {torch.get_num_threads()} threads",
    )
    del trainer  # frees its memory for decoding
    texts = load(run.model, device=device).generate(exam.examples, **exam.options)
    storage.write_bytes(run.folder / OUTPUT, "".join(text + "\n" for text in texts).encode())
    run.save(record)
