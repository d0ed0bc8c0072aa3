"""The flags that say how to read an export."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from graph2text.formats.files.selection import GROUPS, Selection

OPTIONS = (
    click.option(
        "--group",
        type=click.Choice(GROUPS),
        help="Make one item of each subject's triples, of each row, or of the whole file.",
    ),
    click.option(
        "--subject", metavar="COLUMN", help="In a table with one entity a row, the column of names."
    ),
    click.option("--graph-key", metavar="KEY", help="The key or column that holds each record's graph."),
    click.option("--text-key", metavar="KEY", help="The key or column that holds each record's texts."),
)


def selection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the four flags to a command, which receives them as the one argument `selection`."""

    @wraps(command)
    def with_selection(
        *args: Any,
        group: str | None,
        subject: str | None,
        graph_key: str | None,
        text_key: str | None,
        **flags: Any,
    ) -> Any:
        return command(*args, selection=Selection(group, subject, graph_key, text_key), **flags)

    for add_option in reversed(OPTIONS):
        add_option(with_selection)
    return with_selection
