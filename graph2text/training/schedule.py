"""Fitting a preset's schedule to a small corpus. What the user chose is never changed."""

import logging
import math
from collections.abc import Collection
from typing import Any

import numpy as np

from graph2text.corpus.batching import fill_batches
from graph2text.settings import LIMITS, Training

logger = logging.getLogger(__name__)

FEW_ITEMS = 500  # the presets suit a corpus of at least so many
MIN_BATCHES = 8  # in an epoch
MIN_STEPS, MAX_EPOCHS = 60, 100  # of a run whose limit the user left open
VALIDATIONS = 6  # the fewest validations in a run
WARMUP_SHARE = 0.1


def is_few(sizes: np.ndarray) -> bool:
    return len(sizes) < FEW_ITEMS


def steps_per_epoch(settings: Training, sizes: np.ndarray) -> int:
    """Estimate an epoch's steps. They vary, as each epoch's batches are drawn anew."""
    if is_few(sizes):
        batches = len(fill_batches(np.argsort(sizes), sizes.tolist(), settings.batch_tokens))
    else:
        batches = math.ceil(np.minimum(sizes, settings.batch_tokens).sum() / settings.batch_tokens)
    return math.ceil(batches / settings.accumulate)


def run_length(settings: Training, sizes: np.ndarray) -> int:
    """The steps until a limit is reached; 0 if only the clock or early stopping ends the run."""
    limits = settings.steps, settings.epochs * steps_per_epoch(settings, sizes)
    return min((limit for limit in limits if limit), default=0)


def fit_schedule(settings: Training, chosen: Collection[str], sizes: np.ndarray) -> Training:
    """`chosen` names the settings that the user gave, and `sizes` are those of the training items."""

    def change(**values: Any) -> Training:
        return settings.model_copy(update={key: value for key, value in values.items() if key not in chosen})

    if not is_few(sizes):
        # A limit in steps is often a trial that goes on later, and so leaves the warm-up as it is.
        length = 0 if settings.steps else run_length(settings, sizes)
        return change(warmup=_share(length, WARMUP_SHARE)) if 0 < length < 2 * settings.warmup else settings

    batch_tokens = max(math.ceil(sizes.sum() / MIN_BATCHES), int(sizes.max()))
    settings = change(batch_tokens=min(settings.batch_tokens, batch_tokens), accumulate=1)
    most = MAX_EPOCHS * steps_per_epoch(settings, sizes)
    length = run_length(settings, sizes) or most
    if not any(key in chosen for key in LIMITS):
        length = max(min(length, most), MIN_STEPS)
        settings = change(steps=length, epochs=0)
    return change(
        warmup=min(settings.warmup, _share(length, WARMUP_SHARE)),
        validate_every=min(settings.validate_every, max(length // VALIDATIONS, MIN_STEPS // VALIDATIONS)),
        decay_until=length if settings.decay_until else 0,
    )


def warn_of_misfit(settings: Training, chosen: Collection[str], sizes: np.ndarray) -> None:
    length = run_length(settings, sizes)
    if 0 < length < settings.warmup:
        level = logging.WARNING if "warmup" in chosen else logging.INFO
        message = "The run ends at about step %d, before its warm-up of %d steps does; warmup=%d would fit."
        logger.log(level, message, length, settings.warmup, _share(length, WARMUP_SHARE))
    if 0 < settings.decay_until < 0.9 * length:
        message = "The rate is zero after step %d (decay_until), but the run goes on to about step %d."
        logger.warning(message, settings.decay_until, length)


def _share(steps: int, share: float) -> int:
    return max(round(steps * share), 1)
