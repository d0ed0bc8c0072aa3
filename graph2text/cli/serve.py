import os
from importlib.util import find_spec
from typing import Any

import click

from graph2text.cli import options
from graph2text.core.errors import missing_extra
from graph2text.server.limits import Limits
from graph2text.settings.decoding import PRECISIONS


@click.command("serve")
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option("--host", default="127.0.0.1", metavar="H", help="The address; by default, this machine only.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The port; 8000 by default. 0 takes a free one.",
)
@click.option(
    "--token",
    default=lambda: os.environ.get("G2T_TOKEN"),
    metavar="SECRET",
    help="Require this bearer token. Prefer the variable G2T_TOKEN, which `ps` does not show.",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(1),
    default=Limits.nodes,
    metavar="N",
    help=f"The most nodes in a graph; {Limits.nodes} by default. The other size limits scale with it.",
)
@click.option(
    "--max-queue",
    type=click.IntRange(1),
    default=Limits.queue,
    metavar="N",
    help=f"The most graphs that may wait before requests get 503; {Limits.queue} by default.",
)
@click.option("--templates", metavar="FILE.toml", help="Your own wording, for requests that bring none.")
@click.option("--precision", type=click.Choice(PRECISIONS), default="auto", help="As in `g2t decode`.")
@options.device
def command(models: tuple[str, ...], max_nodes: int, max_queue: int, **keywords: Any) -> None:
    """Put models and the check behind HTTP, with a page to describe a spreadsheet and check texts."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("serving", "serve")
    from graph2text.server.run import serve

    serve(models, limits=Limits(nodes=max_nodes, queue=max_queue), **keywords)
