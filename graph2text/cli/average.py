from pathlib import Path

import click

from graph2text.cli import options
from graph2text.cli.console import say


@click.command("average")
@click.argument("model", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, metavar="MODEL2", help="The new model's folder.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="How many snapshots; by default all.")
def command(model: Path, out: Path, last: int | None) -> None:
    """Average a model's last checkpoints into a new model."""
    from graph2text.api.training import average

    steps = ", ".join(map(str, average(model, out, last)))
    say(f"Wrote {out}: the mean of the weights at steps {steps}.")
