"""The flags that say how to read an export."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from graph2text.api.reading import Reading
from graph2text.formats.files.selection import GROUPS, Selection

OPTIONS = (
    click.option(
        "--group",
        type=click.Choice(GROUPS),
        help="Make one item of each subject's triples, of each row, or of the whole file.",
    ),
    click.option(
        "--subject",
        metavar="COLUMN",
        help="The column that names each row's entity, or `none`. Default: detected.",
    ),
    click.option("--graph-key", metavar="KEY", help="The key or column that holds each record's graph."),
    click.option("--text-key", metavar="KEY", help="The key or column that holds each record's texts."),
    click.option(
        "--sheet", metavar="NAME", help="The sheet of a workbook, by name or number. Default: the first."
    ),
    click.option(
        "--columns",
        metavar="FILE.toml",
        help="A file with rules for columns, in [columns.NAME] tables. Default: --templates.",
    ),
)


def selection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add these flags to a command, which receives them as the one argument `selection`."""

    @wraps(command)
    def with_selection(*args: Any, **flags: Any) -> Any:
        reading = Reading(**{field.name: flags.pop(field.name) for field in fields(Selection)})
        return command(*args, selection=reading.with_templates(flags.get("templates")).selection, **flags)

    for add_option in reversed(OPTIONS):
        add_option(with_selection)
    return with_selection
