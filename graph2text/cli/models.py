import click
from tabulate import tabulate

from graph2text.cli.console import emit
from graph2text.models.locate import READY, installed


@click.command("models")
def command() -> None:
    """List the ready models.

    Give one's name where a command takes a model. Its backbone is downloaded at the first use.
    """
    rows = [
        (
            name,
            m.task,
            m.backbone or "none",
            f"{m.megabytes} MB",
            m.licence,
            "yes" if installed(name) else "no",
        )
        for name, m in READY.items()
    ]
    emit([tabulate(rows, ("name", "task", "backbone", "size", "licence", "installed"), "plain")])
    note = "en-kg's row is that of its network. It composes by default: no download, and the MIT licence."
    click.echo(note, err=True)
