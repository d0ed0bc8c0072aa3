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
from graph2text.core.devices import deterministic_algorithms, enough_memory
from graph2text.core.errors import UserError
from graph2text.corpus.batching import shuffled_batches
from graph2text.kinds import kind_for
from graph2text.models import folder as model_folder
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import Training
from graph2text.training import checkpoint, curves, snapshots
from graph2text.training.checkpoint import Progress, Validation
from graph2text.training.distributed import Distributed
from graph2text.training.folder import claim
from graph2text.training.optimizers import learning_rate
from graph2text.training.state import MicroBatch, TrainState
from graph2text.training.validation import dev_bleu

logger = logging.getLogger(__name__)

READ_EVERY = 50  # steps
LOWER = "lower batch_tokens (and raise accumulate to match) or max_length, with a new --out"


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
        team: Distributed | None = None,
    ) -> None:
        self.folder, self.settings, self.team = folder, settings, team or Distributed()
        if settings.tensorboard:
            curves.log(folder, [])
        kind = kind_for(corpus.settings, settings.mode)
        assert kind
        config = model_folder.ModelConfig(kind, settings, corpus.codecs[kind], corpus.fingerprint)
        self.objective = kind.objective(config.codec, corpus.items[kind], corpus.dev, settings)
        self.dev = corpus.dev
        self.kept = _short_enough(self.objective.sizes, settings.max_length)
        torch.manual_seed(settings.seed)
        with enough_memory(f"this model is too large for the {'GPU' if device.type == 'cuda' else 'CPU'}"):
            model = config.network()
            self.config = model_folder.initialize(config, model, start)
            pretrained = bool(config.codec.pretrained_files)
            self.state = TrainState(model.to(device), settings, self.objective.loss, self.team, pretrained)
        self.progress = Progress()
        self.batches: list[np.ndarray] = []  # of the current epoch
        self.unread: list[torch.Tensor] = []  # the latest losses; reading one waits for the GPU
        self.interrupted = Event()

    def steps(self) -> Iterator[int]:
        """Train until a limit is reached, giving the number of items after each step."""
        team = self.team
        with claim(self.folder, self.config) if team.is_main else nullcontext(), enough_memory(LOWER):
            progress = self._resume()
            self._plan_epoch()
            started = time.monotonic() - progress.seconds
            while not team.any(team.is_main and self.stop_reason()):
                count = self._step()
                progress.seconds = time.monotonic() - started
                if team.is_main and (progress.step % self.settings.validate_every == 0 or self.stop_reason()):
                    self._validate()
                yield count
                if team.any(self.interrupted.is_set()):
                    self.interrupted.set()
                    if team.is_main:
                        self._check()
                        checkpoint.save(self.folder, self.state, progress)
                    return
            if team.is_main and (progress.losses or self.unread):  # it resumed with a limit already passed
                self._validate()

    def _resume(self) -> Progress:
        team = self.team
        if team.is_main:
            logger.info("Training %s on %s items.", self.state, f"{len(self.kept):,}")
        if team.any(team.is_main and checkpoint.exists(self.folder)):
            if team.any(not checkpoint.exists(self.folder)):
                raise UserError("to resume, every machine must see this folder", self.folder)
            if not team.is_main:
                self.progress = checkpoint.restore(self.folder, self.state, repair=False)
            team.wait()  # before the leader may delete a damaged file
            if team.is_main:
                self.progress = checkpoint.restore(self.folder, self.state)
                logger.info("Resuming from step %d.", self.progress.step)
                self._publish()
        return self.progress

    @property
    def epochs(self) -> float:
        return self.progress.epoch + self.progress.batch / len(self.batches)

    def shares(self) -> dict[str, float]:
        """How much of each limit is used up."""
        used = {"epochs": self.epochs, "steps": self.progress.step, "minutes": self.progress.seconds / 60}
        return {name: done / limit for name, done in used.items() if (limit := getattr(self.settings, name))}

    def stop_reason(self) -> str | None:
        for name, share in self.shares().items():
            if share >= 1:
                return f"reached the limit of {getattr(self.settings, name):g} {name}"
        if self.settings.patience and self.progress.history:
            since = max(self.progress.best.step, self.settings.warmup)
            if (
                self.progress.history[-1].step - since
                >= self.settings.patience * self.settings.validate_every
            ):
                return f"no gain in {self.settings.patience} validations"
        return None

    def _plan_epoch(self) -> None:
        rng = np.random.default_rng([self.settings.seed, 0, self.progress.epoch])
        self.batches = shuffled_batches(self.objective.sizes, self.kept, self.settings.batch_tokens, rng)

    def _step(self) -> int:
        progress, objective = self.progress, self.objective
        rng = np.random.default_rng([self.settings.seed, 1, progress.step])
        group = self.batches[progress.batch : progress.batch + self.settings.accumulate]
        progress.step += 1
        tokens, parts = sum(int(objective.tokens[indices].sum()) for indices in group), []
        for indices in group:
            items = [objective.item(i, rng) for i in indices]
            ours = self.team.share(items)  # with none, a process still joins the exchange of gradients
            parts.append(
                MicroBatch(objective.batch(self.state.model, ours or items[:1]), bool(ours) / tokens)
            )
        self.unread.append(self.state.update(parts, progress.step))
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

    def _check(self) -> None:
        """Called before anything is saved, so that a run that has diverged never is."""
        self._read_losses()
        self._finite(
            float(torch.nn.utils.get_total_norm([p.detach() for p in self.state.parameters], math.inf))
        )

    def _validate(self) -> None:
        progress = self.progress
        self._check()
        with torch.inference_mode(), deterministic_algorithms(self.settings.deterministic):
            loss, outputs = self.objective.validate(self.state.averaged.eval())
        result = Validation(
            step=progress.step,
            epoch=self.epochs,
            seconds=progress.seconds,
            learning_rate=learning_rate(progress.step, self.settings),
            train_loss=float(np.mean(progress.losses)),
            dev_loss=self._finite(loss),
            dev_bleu=dev_bleu(outputs, self.dev),
        )
        progress.history.append(result)
        progress.losses = []
        snapshots.save(self.folder, self.state.model, progress.step, self.settings.snapshots)
        checkpoint.save(self.folder, self.state, progress)
        self._publish()

    def _publish(self) -> None:
        """Write what follows from the checkpoint. Resuming does so again, in case a kill came between."""
        if self.progress.history and self.progress.best.step == self.progress.step:
            model_folder.save_weights(self.folder, self.state.averaged)
        lines = "".join(json.dumps(asdict(validation)) + "\n" for validation in self.progress.history)
        storage.write_bytes(self.folder / model_folder.LOG, lines.encode())
        curves.plot(self.folder, self.progress.history)
        if self.settings.tensorboard:
            curves.log(self.folder, self.progress.history)

    def _finite(self, loss: float) -> float:
        if not math.isfinite(loss):
            cause = f"the loss or a weight became {loss} by step {self.progress.step}, and that was not saved"
            remedy = "precision=fp32" if self.state.precision == "fp16" else "a lower learning_rate"
            raise UserError(f"{cause}; train again with {remedy} and another --out", self.folder)
        return loss


def _short_enough(sizes: np.ndarray, most: int) -> np.ndarray:
    kept = np.flatnonzero(sizes <= most)
    if not len(kept):
        raise UserError(
            f"every training graph is too long for max_length={most}; the shortest has {sizes.min()} pieces"
        )
    if len(kept) < len(sizes):
        message = (
            "%d of %d training graphs are too long and are left out; --set max_length=%d would keep them"
        )
        logger.warning(message, len(sizes) - len(kept), len(sizes), sizes.max())
    return kept
