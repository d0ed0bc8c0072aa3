from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit, say
from graph2text.cli.reading import selection_options
from graph2text.formats import Selection


@click.command("attention", epilog=options.MODEL_HELP)
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT", type=options.PATH)
@click.option(
    "--item", type=click.IntRange(1), default=1, metavar="N", help="Which item; the first by default."
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="FILE",
    help="FILE.html for a page that draws the weights on the graph, or FILE.npz for arrays.",
)
@click.option("--beam", type=int, metavar="N", help="The beam size; the default is the model's.")
@options.edges
@options.format
@options.encoding
@options.skip_invalid
@options.device
@selection_options
def command(model: Path, path: Path, out: Path, device: str, selection: Selection, **flags: Any) -> None:
    """Show what a model attends to in one item.

    That is the encoder's weights by layer, head and subgraph, and the decoder's over the graph or, for a tree
    model, its pointer at each step. It prints the model's text.
    """
    from graph2text.api.model import load

    arrays = load(model, device=device).attention(path, out=out, **asdict(selection), **flags)
    emit([str(arrays["text"])])
    say(f"Wrote {out}.")
