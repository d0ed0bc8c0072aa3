from pathlib import Path

import click

from graph2text.cli import options
from graph2text.cli.console import say


@click.command("export")
@click.argument("model")
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The folder to write.")
def command(model: str, out: Path) -> None:
    """Copy what decoding needs of a model, to share it.

    The weights are stored in half precision, beside a model card for a hub.
    """
    from graph2text.models.export import CARD, export
    from graph2text.models.locate import locate

    export(locate(model), out)
    size = sum(path.stat().st_size for path in out.iterdir())
    say(f"Wrote {out} ({size / 1e6:.1f} MB). Describe its data and licence in {CARD} before you share it.")
