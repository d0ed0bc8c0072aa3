"""Training a model, and averaging its snapshots."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graph2text.api.arguments import DEVICES, File, choice, stringify_paths
from graph2text.api.model import Model, load
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError, option
from graph2text.formats.trees.unimorph import read_paradigms
from graph2text.kinds.registry import kind_for
from graph2text.models.locate import locate
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings.decoding import MODES
from graph2text.training import snapshots
from graph2text.training.choices import choose_settings, stored_run
from graph2text.training.distributed import init_distributed
from graph2text.training.trainer import Trainer

logger = logging.getLogger(__name__)


def train(
    data: File,
    out: File,
    *,
    preset: str | None = None,
    mode: str | None = None,
    start: File | None = None,
    forms: File | None = None,
    device: str = "auto",
    **settings: Any,
) -> Model:
    """Train on a prepared corpus, as `g2t train` does, and return the model in the folder `out`.

    The same call again resumes. `start` is a model to fine-tune, and `forms` a table of word forms for a
    tree model. `settings` are the keys of `--set`, such as `epochs=20` or `attention="dot"`.
    """
    layers = [stringify_paths(settings)]
    with open_trainer(
        data, out, layers, preset=preset, mode=mode, start=start, device=device, forms=forms
    ) as trainer:
        for _ in trainer.steps():
            if last := trainer.new_validation:
                logger.info("Step %d: loss %.3f, dev BLEU %.1f.", last.step, last.train_loss, last.dev_bleu)
        trainer.distributed.wait()  # for the main process to write the weights
    return load(out, device=device)


@contextmanager
def open_trainer(
    data: File,
    out: File,
    layers: Sequence[Mapping[str, Any]],
    *,
    preset: str | None,
    mode: str | None,
    start: File | None,
    device: str,
    forms: File | None = None,
) -> Iterator[Trainer]:
    """A run that is ready to begin or resume. Of the `layers` of settings, each overrides those before."""
    choice("device", device, DEVICES)
    choice("mode", mode, MODES)
    if preset and start:
        raise UserError(f"{option('start')} brings its own settings; leave out {option('preset')}")
    earlier = locate(start) if start else None
    corpus, place = PreparedCorpus(Path(data)), choose_device(device)
    settings = choose_settings(
        corpus, mode, preset, earlier, *layers, out=Path(out), on_cpu=place.type == "cpu"
    )
    kind = kind_for(corpus.settings, settings.mode)
    assert kind
    if stored_run(Path(out), corpus).get("mode") == kind.mode:  # a tree run may have stored a table of forms
        corpus.codecs[kind] = kind.codec.load(Path(out), corpus.settings)
    if forms:
        corpus.codecs[kind] = corpus.codecs[kind].with_forms(read_paradigms(str(forms)))
    with init_distributed(place) as distributed:
        yield Trainer(corpus, Path(out), settings, place, earlier, distributed)


def average(model: File, out: File, last: int | None = None) -> list[int]:
    """Write a new model with the mean of a model's `last` snapshots, or of all, and give their steps."""
    return snapshots.average(Path(model), Path(out), last)
