import signal
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import click

from graph2text.cli import options
from graph2text.cli.console import progress_bar, say
from graph2text.core.errors import UserError
from graph2text.formats.config import read_config
from graph2text.kinds import KINDS
from graph2text.models.locate import locate
from graph2text.settings import resolve

if TYPE_CHECKING:
    from graph2text.training.checkpoint import Progress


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
            with formatter.section(f"{title} for {kind.settings.purpose}"):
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
@options.mode
@options.device
def command(
    data: Path,
    out: Path,
    preset: str | None,
    start: Path | None,
    config: str | None,
    pairs: tuple[str, ...],
    mode: str | None,
    device: str,
    **flags: Any,
) -> None:
    """Train a model on a prepared corpus.

    The same command again resumes. A limit on epochs, steps or minutes replaces the preset's.
    """
    if preset and start:
        raise click.UsageError("--from brings its own settings; leave out --preset.")
    for pair in pairs:
        if "=" not in pair:
            raise UserError(f"--set takes KEY=VALUE, such as dropout=0.3, not `{pair}`")
    assigned = {key.strip(): value.strip() for key, value in (pair.split("=", 1) for pair in pairs)}
    chosen = read_config(config) if config else {}, assigned, options.given(flags)

    from graph2text.core.devices import choose_device
    from graph2text.prepared.corpus import PreparedCorpus
    from graph2text.training.choices import choose_settings
    from graph2text.training.distributed import init_distributed
    from graph2text.training.trainer import Trainer

    start = locate(start) if start else None
    corpus, place = PreparedCorpus(data), choose_device(device)
    settings = choose_settings(corpus, mode, preset, start, *chosen)
    with init_distributed(place) as team:
        run = Trainer(corpus, out, settings, place, start, team)
        with _stopping(run.interrupted):
            if not team.is_main:
                deque(run.steps(), maxlen=0)
                return
            with progress_bar("Training") as advance:
                for count in run.steps():
                    advance(count, max(run.shares().values(), default=0))
                    if run.progress.history and run.progress.history[-1].step == run.progress.step:
                        _show_validation(run.progress)
    if run.interrupted.is_set():
        say(f"Saved at step {run.progress.step}. The same command resumes.")
        sys.exit(130)
    best = run.progress.best
    say(f"Done: {run.stop_reason()}.")
    say(f"{out} holds the weights of step {best.step}, with greedy dev BLEU {best.dev_bleu:.1f}.")


def _show_validation(progress: "Progress") -> None:
    last = progress.history[-1]
    mark = "  best" if last is progress.best else ""
    say(
        f"step {last.step:>6}  epoch {last.epoch:5.1f}  loss {last.train_loss:.3f}"
        f"  dev loss {last.dev_loss:.3f}  dev BLEU {last.dev_bleu:4.1f}{mark}"
    )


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
