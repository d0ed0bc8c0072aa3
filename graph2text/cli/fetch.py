import sys
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

from graph2text.cli import options
from graph2text.cli.console import emit, say
from graph2text.core.errors import UserError, suggest
from graph2text.datasets.catalogue import CORPORA, Corpus


@click.command("fetch")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--out",
    type=options.PATH,
    default="corpora",
    metavar="CORPORA",
    help="Write each corpus to CORPORA/NAME; `corpora` by default.",
)
def command(names: tuple[str, ...], out: Path) -> None:
    """List free corpora, or download those named.

    Each has a licence of its own, and most allow no commercial use.
    """
    if not names:
        emit(line for name, corpus in CORPORA.items() for line in (*_describe(name, corpus), ""))
        emit([f"To download one: g2t fetch {next(iter(CORPORA))} --out {out}"])
        return
    for name in names:
        if name not in CORPORA:
            raise UserError(f"there is no corpus `{name}` to fetch; {suggest(name, CORPORA)}")

    from graph2text.datasets.fetch import add_trees, download, missing

    for name in names:
        corpus, folder = CORPORA[name], out / name
        say("\n".join(_describe(name, corpus)))
        if missing(corpus, folder):
            with _bar() as bar:
                download(corpus, folder, partial(bar.advance, bar.add_task(name, total=corpus.size)))
        add_trees(corpus, folder)
        say(f"{folder} holds {', '.join(sorted(path.name for path in folder.glob('*.gz')))}.")


def _describe(name: str, corpus: Corpus) -> list[str]:
    return [
        f"{name}: {corpus.title} ({corpus.size / 1e6:.1f} MB)",
        f"  Licence: {corpus.licence}",
        f"  Credit:  {corpus.credit}",
        f"  Source:  github.com/{'/'.join(corpus.origin.split('/')[:2])}",
    ]


def _bar() -> Progress:
    columns = "Downloading", BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
