"""The training loop. Batches follow from the seed and the step, so a resumed run equals an unbroken one."""

import json
import logging
import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from threading import Event

import numpy as np
import torch

from graph2text.core import storage
from graph2text.core.devices import deterministic_algorithms
from graph2text.core.errors import UserError, option
from graph2text.core.memory import enough_memory
from graph2text.corpus.batching import shuffled_batches
from graph2text.kinds.registry import kind_for
from graph2text.models import folder as model_folder
from graph2text.models.weights import load_tensors
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.prepared.dev import affordable
from graph2text.settings import Training
from graph2text.training import checkpoint, curves, snapshots
from graph2text.training.checkpoint import Progress, Validation
from graph2text.training.distributed import Distributed
from graph2text.training.folder import claim
from graph2text.training.optimizers import learning_rate
from graph2text.training.size import require_buildable
from graph2text.training.state import MicroBatch, TrainState
from graph2text.training.validation import dev_bleu

logger = logging.getLogger(__name__)

READ_EVERY = 50  # steps between readings of the losses
MIN_DEV_FOR_BLEU = 20  # items; with fewer, BLEU is too noisy to say whether fine-tuning helped


class Trainer:
    """Iterate over `steps()` to train. Setting `interrupted` saves and stops after the current step.

    A new run begins with the weights of the model at `start`, if that is given.
    """

    def __init__(
        self,
        corpus: PreparedCorpus,
        folder: Path,
        settings: Training,
        device: torch.device,
        start: Path | None = None,
        distributed: Distributed | None = None,
    ) -> None:
        self.folder, self.settings, self.start = folder, settings, start
        self.distributed = distributed or Distributed()
        if settings.tensorboard:
            curves.log(folder, [])
        require_buildable(settings, device)
        kind = kind_for(corpus.settings, settings.mode)
        assert kind
        config = model_folder.ModelConfig(kind, settings, corpus.codecs[kind], corpus.fingerprint)
        self.dev = affordable(config.codec, corpus.dev, settings.max_length)
        self.objective = kind.objective(config.codec, corpus.items[kind], self.dev, settings)
        self.kept = _short_enough(self.objective.sizes, settings.max_length)
        torch.manual_seed(settings.seed)
        with enough_memory(f"this model is too large for the {'GPU' if device.type == 'cuda' else 'CPU'}"):
            model = config.network()
            self.config = model_folder.initialize(config, model, start)
            pretrained = config.codec.is_pretrained
            self.state = TrainState(
                model.to(device), settings, self.objective.loss, self.distributed, pretrained
            )
        self.progress = Progress()
        self.batches: list[np.ndarray] = []  # of the current epoch
        self.unread: list[torch.Tensor] = []  # the latest losses; reading one waits for the GPU
        self.saved_step: int | None = None  # the step of the newest checkpoint
        self.interrupted = Event()

    def steps(self) -> Iterator[int]:
        """Train until a limit is reached, giving the number of items after each step."""
        distributed, is_main = self.distributed, self.distributed.is_main
        advice = (
            f"lower batch_tokens (and raise accumulate to match) or max_length, with a new {option('out')}"
        )
        with claim(self.folder, self.config) if is_main else nullcontext(), enough_memory(advice):
            self._begin()
            started = time.monotonic() - self.progress.seconds
            while not distributed.any(is_main and self.stop_reason()):
                count = self._step()
                self.progress.seconds = time.monotonic() - started
                if distributed.any(self.interrupted.is_set()):  # no validation, as a kill may follow soon
                    self.interrupted.set()
                    if is_main:
                        self._save()
                    return
                if is_main and self._validation_is_due():
                    self._validate()
                yield count

    @property
    def epochs(self) -> float:
        return self.progress.epoch + self.progress.batch / len(self.batches)

    @property
    def new_validation(self) -> Validation | None:
        """That of the current step, if it had one."""
        history = self.progress.history
        return history[-1] if history and history[-1].step == self.progress.step else None

    def shares(self) -> dict[str, float]:
        """How much of each limit is used up."""
        used = {"epochs": self.epochs, "steps": self.progress.step, "minutes": self.progress.seconds / 60}
        return {name: done / limit for name, done in used.items() if (limit := getattr(self.settings, name))}

    def stop_reason(self) -> str | None:
        settings, progress = self.settings, self.progress
        for name, share in self.shares().items():
            if share >= 1:
                return f"reached the limit of {getattr(settings, name):g} {name}"
        if settings.patience and progress.history and progress.candidates:
            waited = progress.history[-1].step - max(progress.best.step, settings.warmup)
            if waited >= settings.patience * settings.validate_every:
                return f"no gain in {settings.patience} validations"
        return None

    def _begin(self) -> None:
        distributed = self.distributed
        if distributed.is_main:
            logger.info("Training %s on %s items.", self.state, f"{len(self.kept):,}")
        resuming = distributed.any(distributed.is_main and checkpoint.exists(self.folder))
        if resuming:
            if distributed.any(not checkpoint.exists(self.folder)):
                raise UserError("to resume, every machine must see this folder", self.folder)
            if not distributed.is_main:
                self.progress = checkpoint.restore(self.folder, self.state, repair=False)
            distributed.wait()  # before the main process may delete a damaged file
            if distributed.is_main:
                self.progress = checkpoint.restore(self.folder, self.state)
        self._plan_epoch()
        if distributed.is_main and resuming:
            self._catch_up()
        elif distributed.is_main and self.start:
            self._measure_baseline()

    def _catch_up(self) -> None:
        """Finish writes that a kill interrupted after the checkpoint, and replace lost weights."""
        progress = self.progress
        logger.info("Resuming from step %d.", progress.step)
        self.saved_step = progress.step
        lost = bool(progress.candidates) and progress.best.step < progress.step and not self._has_weights()
        if lost:
            message = (
                "the best weights, of step %d, are missing or damaged; those of step %d take their place"
            )
            logger.warning(message, progress.best.step, progress.step)
            progress.first_candidate = progress.step
            self._save()
        if not self.new_validation and (lost or self._validation_is_due()):
            self._validate()
        else:
            self._publish()

    def _has_weights(self) -> bool:
        try:
            load_tensors(self.folder / model_folder.WEIGHTS)
        except UserError:
            return False
        return True

    def _measure_baseline(self) -> None:
        """The weights that fine-tuning begins with are kept until a validation beats them."""
        self.progress.select_by_loss = len(self.dev) < MIN_DEV_FOR_BLEU
        self.progress.baseline = baseline = self._measure()
        logger.info("Before fine-tuning: dev loss %.3f, dev BLEU %.1f.", baseline.dev_loss, baseline.dev_bleu)
        self._save()
        self._publish()

    def _plan_epoch(self) -> None:
        rng = np.random.default_rng([self.settings.seed, 0, self.progress.epoch])
        self.batches = shuffled_batches(self.objective.sizes, self.kept, self.settings.batch_tokens, rng)

    def _step(self) -> int:
        progress, objective = self.progress, self.objective
        rng = np.random.default_rng([self.settings.seed, 1, progress.step])
        group = self.batches[progress.batch : progress.batch + self.settings.accumulate]
        progress.step += 1
        tokens, micro_batches = sum(int(objective.tokens[indices].sum()) for indices in group), []
        for indices in group:
            items = [objective.item(i, rng) for i in indices]
            ours = self.distributed.share(items)  # a process with no items still exchanges gradients
            batch = objective.batch(self.state.model, ours or items[:1])
            micro_batches.append(MicroBatch(batch, 1 / tokens if ours else 0.0))
        self.unread.append(self.state.update(micro_batches, progress.step))
        if len(self.unread) == READ_EVERY:
            self._read_losses()
        progress.batch += len(group)
        if progress.batch == len(self.batches):
            progress.epoch, progress.batch = progress.epoch + 1, 0
            self._plan_epoch()
        return sum(len(indices) for indices in group)

    def _read_losses(self) -> None:
        self.progress.losses += [self._finite(float(loss)) for loss in self.unread]
        self.unread = []

    def _save(self) -> None:
        """A run that has diverged is never saved."""
        self._read_losses()
        weights = [parameter.detach() for parameter in self.state.parameters]
        self._finite(float(torch.nn.utils.get_total_norm(weights, math.inf)))
        began, step = time.monotonic(), self.progress.step
        checkpoint.save(self.folder, self.state, self.progress, same_step=step == self.saved_step)
        if self.saved_step is None:
            self.distributed.warn_of_slow_save(time.monotonic() - began)
        self.saved_step = step

    def _validation_is_due(self) -> bool:
        if not self.progress.losses and not self.unread:
            return False
        return self.progress.step % self.settings.validate_every == 0 or bool(self.stop_reason())

    def _validate(self) -> None:
        """Save a checkpoint and then validate, so that a failed validation loses no steps."""
        progress = self.progress
        if progress.step != self.saved_step:
            self._save()
        progress.history.append(self._measure())
        progress.losses = []
        snapshots.save(self.folder, self.state.model, progress.step, self.settings.snapshots)
        self._save()
        self._publish()

    def _measure(self) -> Validation:
        progress = self.progress
        largest = max(self.dev, key=lambda example: len(example.graph.nodes) + len(example.graph.edges))
        advice = (
            f"it ran out in validation, where the largest graph is `{largest.id}`; the steps so far are saved"
        )
        with (
            enough_memory(advice),
            torch.inference_mode(),
            deterministic_algorithms(self.settings.deterministic),
        ):
            loss, outputs = self.objective.validate(self.state.averaged.eval())
        return Validation(
            step=progress.step,
            epoch=self.epochs,
            seconds=progress.seconds,
            learning_rate=learning_rate(progress.step, self.settings),
            train_loss=float(np.mean(progress.losses)) if progress.losses else 0.0,
            dev_loss=self._finite(loss),
            dev_bleu=dev_bleu(outputs, self.dev),
        )

    def _publish(self) -> None:
        """Write the files that derive from the checkpoint. Resuming writes them again."""
        progress = self.progress
        if progress.candidates and progress.best.step == progress.step:
            model_folder.save_weights(self.folder, self.state.averaged)
        lines = "".join(json.dumps(asdict(validation)) + "\n" for validation in progress.history)
        storage.write_bytes(self.folder / model_folder.LOG, lines.encode())
        curves.plot(self.folder, progress.history, progress.best if progress.candidates else None)
        if self.settings.tensorboard:
            curves.log(self.folder, progress.history)

    def _finite(self, value: float) -> float:
        if not math.isfinite(value):
            cause = (
                f"the loss or a weight became {value} by step {self.progress.step}, and that was not saved"
            )
            remedy = "precision=fp32" if self.state.precision == "fp16" else "a lower learning_rate"
            raise UserError(f"{cause}; train again with {remedy} and another {option('out')}", self.folder)
        return value


def _short_enough(sizes: np.ndarray, most: int) -> np.ndarray:
    kept = np.flatnonzero(sizes <= most)
    if not len(kept):
        raise UserError(
            f"every training graph is too long for max_length={most}; the shortest has {sizes.min()} pieces"
        )
    if len(kept) < len(sizes):
        message = "%d of %d training graphs are too long and are left out; max_length=%d keeps them"
        logger.warning(message, len(sizes) - len(kept), len(sizes), sizes.max())
    return kept
