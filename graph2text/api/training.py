"""Training a model."""

import logging
from pathlib import Path
from typing import Any

from graph2text.api.arguments import File, choice, stringify_paths
from graph2text.api.model import DEVICES, Model, load
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError
from graph2text.kinds import MODES
from graph2text.models.locate import locate
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer

logger = logging.getLogger(__name__)


def train(
    data: File,
    out: File,
    *,
    preset: str | None = None,
    mode: str | None = None,
    start: File | None = None,
    device: str = "auto",
    **settings: Any,
) -> Model:
    """Train on a prepared corpus, as `g2t train` does, and return the model in the folder `out`.

    The same call again resumes. `start` is a model to fine-tune. `settings` are the keys of `--set`,
    such as `epochs=20` or `attention="dot"`.
    """
    choice("device", device, DEVICES)
    choice("mode", mode, MODES)
    if preset and start:
        raise UserError("`start` brings its own settings; leave out `preset`")
    corpus, earlier = PreparedCorpus(Path(data)), locate(start) if start else None
    chosen = choose_settings(corpus, mode, preset, earlier, stringify_paths(settings))
    run = Trainer(corpus, Path(out), chosen, choose_device(device), earlier)
    for _ in run.steps():
        for last in run.progress.history[-1:]:
            if last.step == run.progress.step:
                logger.info("Step %d: loss %.3f, dev BLEU %.1f.", last.step, last.train_loss, last.dev_bleu)
    return load(out, device=device)
