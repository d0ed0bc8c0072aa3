import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from graph2text.cli import options
from graph2text.cli.console import progress_bar, say
from graph2text.core.errors import UserError
from graph2text.formats.files.config import read_config
from graph2text.kinds.registry import KINDS
from graph2text.settings import resolve

if TYPE_CHECKING:
    from graph2text.training.trainer import Trainer


class TrainCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shown: list[tuple[str, str]] = []
        for kind in KINDS.values():
            small = resolve(kind.settings, kind.presets["small"])
            rows = [
                (f"{key}={_spell(value)}", kind.settings.model_fields[key].description or "")
                for key, value in small
            ]
            title = (
                "Further or different settings"
                if shown
                else "Settings, with their values in the small preset,"
            )
            with formatter.section(f"{title} for {kind.settings.purpose()}"):
                formatter.write_dl([row for row in rows if row not in shown])
            shown = shown or rows


@click.command("train", cls=TrainCommand)
@click.argument("data", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, metavar="MODEL", help="The model's folder.")
@click.option(
    "--preset",
    type=click.Choice(list({name: None for kind in KINDS.values() for name in kind.presets})),
    help="Sizes and schedule; small by default. A backbone has small, large and lora.",
)
@click.option(
    "--from", "start", type=options.PATH, metavar="MODEL", help="Fine-tune this model, with its settings."
)
@click.option("--config", metavar="FILE.toml", help="Settings, which override the preset's.")
@click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="One setting; overrides --config.")
@options.setting("epochs")
@options.setting("steps")
@options.setting("minutes")
@options.setting("seed")
@options.forms
@options.mode
@options.device
def command(
    data: Path,
    out: Path,
    preset: str | None,
    start: Path | None,
    config: str | None,
    pairs: tuple[str, ...],
    forms: Path | None,
    mode: str | None,
    device: str,
    **flags: Any,
) -> None:
    """Train a model on a prepared corpus.

    The same command again resumes. A limit on epochs, steps or minutes replaces the preset's.
    On a small corpus, the schedule that you leave open is fitted to it.
    """
    layers = [read_config(config) if config else {}, assignments(pairs), options.given(flags)]

    from graph2text.api.training import open_trainer

    with (
        open_trainer(
            data, out, layers, preset=preset, mode=mode, start=start, device=device, forms=forms
        ) as trainer,
        _stopping(trainer.interrupted),
    ):
        if trainer.distributed.is_main:
            _follow(trainer)
            _conclude(trainer)
        else:
            for _ in trainer.steps():
                pass


def assignments(pairs: Iterable[str], flag: str = "--set") -> dict[str, str]:
    assigned = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"{flag} takes KEY=VALUE, such as dropout=0.3, not `{pair}`")
        assigned[key.strip()] = value.strip()
    return assigned


def _follow(trainer: "Trainer") -> None:
    with progress_bar("Training") as advance:
        for count in trainer.steps():
            advance(count, max(trainer.shares().values(), default=0))
            if last := trainer.new_validation:
                mark = "  best" if last is trainer.progress.best else ""
                say(
                    f"step {last.step:>6}  epoch {last.epoch:5.1f}  loss {last.train_loss:.3f}"
                    f"  dev loss {last.dev_loss:.3f}  dev BLEU {last.dev_bleu:4.1f}{mark}"
                )


def _conclude(trainer: "Trainer") -> None:
    if trainer.interrupted.is_set():
        say(f"Saved at step {trainer.progress.step}. The same command resumes.")
        sys.exit(130)
    best = trainer.progress.best
    weights = (
        f"the weights of step {best.step}" if best.step else "the starting weights, which no step improved"
    )
    say(f"Done: {trainer.stop_reason()}.")
    say(f"{trainer.folder} holds {weights}, with greedy dev BLEU {best.dev_bleu:.1f}.")


@contextmanager
def _stopping(event: Event) -> Iterator[None]:
    """Let Ctrl-C or SIGTERM set the event. A second Ctrl-C acts at once.

    A second SIGTERM does not: a scheduler sends one to every process, and torchrun passes its own on.
    """

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def stop(*_: object) -> None:
        event.set()
        signal.signal(signal.SIGINT, before[signal.SIGINT])

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        restore()


def _spell(value: Any) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value).lower()
