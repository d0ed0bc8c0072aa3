"""A run's validations as a plot, and as TensorBoard logs. Both are made anew from the whole history."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from graph2text.core import storage
from graph2text.core.errors import missing_extra
from graph2text.drawing.plots import line_chart
from graph2text.drawing.svg import sheet
from graph2text.training.checkpoint import Validation

PLOT, LOGS = "curves.svg", "tensorboard"


def plot(folder: Path, history: Sequence[Validation], best: Validation | None = None) -> None:
    """`best` is the validation whose weights are kept; by default, that of the highest BLEU."""
    if not history:
        return
    steps = [validation.step for validation in history]
    best = best or max(history, key=lambda validation: validation.dev_bleu)
    marked = steps.index(best.step) if best.step in steps else None
    kept = f"The dashed rule marks the weights kept: step {best.step:,}, BLEU {best.dev_bleu:.2f}."
    if marked is None:
        kept = f"The starting weights are kept: BLEU {best.dev_bleu:.2f}."
    charts = [
        ("Dev BLEU", kept, {"dev": [v.dev_bleu for v in history]}),
        (
            "Loss",
            "Per token. Only the training loss has dropout and label smoothing.",
            {"dev": [v.dev_loss for v in history], "training": [v.train_loss for v in history]},
        ),
        ("Learning rate", "At each validation.", {"rate": [v.learning_rate for v in history]}),
    ]
    panels = [
        (title, caption, line_chart(steps, series, "step", marked)) for title, caption, series in charts
    ]
    storage.write_bytes(folder / PLOT, sheet(panels).document())


def log(folder: Path, history: Sequence[Validation]) -> None:
    """With no history, this only checks that the extra is installed.

    The one file is rewritten in place, so a resumed run has no step twice, and a TensorBoard that has
    the file open finds the new steps where it stopped reading.
    """
    try:
        from torch.utils.tensorboard import SummaryWriter
    except ImportError:
        raise missing_extra("the `tensorboard` setting", "tensorboard") from None
    if not history:
        return
    began = time.time() - history[-1].seconds
    with storage.scratch(folder) as temporary:
        with SummaryWriter(str(temporary)) as writer:
            for validation in history:
                scalars = {k: v for k, v in asdict(validation).items() if k not in ("step", "seconds")}
                for name, value in scalars.items():
                    writer.add_scalar(name, value, validation.step, began + validation.seconds)
        (events,) = temporary.iterdir()
        (folder / LOGS).mkdir(exist_ok=True)
        (folder / LOGS / "events.out.tfevents.g2t").write_bytes(events.read_bytes())
