"""Flags that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from graph2text.core.plugins import load_file
from graph2text.formats import GRAPH_FORMATS, TEXT_FORMATS
from graph2text.settings import Preprocessing, SequenceSettings
from graph2text.settings.decoding import MODES

PATH = click.Path(path_type=Path)
MODEL_HELP = "MODEL is a folder, the name of a ready model (see `g2t models`), or hf://OWNER/NAME."
FLAGS = {"start": "from", "references": "ref", "graphs": "input"}  # flags that differ from their keyword


class Formats(click.Choice):
    """Its choices are listed only when they are needed, by when any plug-ins have added theirs."""

    case_sensitive = True

    def __init__(self, names: Iterable[str]) -> None:
        self.names = names

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self.names)


format = click.option(
    "--format", type=Formats(GRAPH_FORMATS), help="The graphs' format, if its detection is wrong."
)
target_format = click.option(
    "--target-format", type=Formats(TEXT_FORMATS), help="The targets' format, if its detection is wrong."
)
edges = click.option(
    "--edges", multiple=True, metavar="FILE", help="Edge lists, if INPUT has only node labels."
)
ensemble = click.option(
    "--ensemble", type=PATH, multiple=True, metavar="MODEL2", help="Average with this model; may repeat."
)
length_penalty = click.option(
    "--length-penalty",
    type=float,
    metavar="A",
    help="Score by log-probability / length^A. Default: the model's setting.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The files' encoding, if it is not UTF-8 or UTF-16 with a byte-order mark.",
)
skip_invalid = click.option("--skip-invalid", is_flag=True, help="Report each bad item and go on without it.")
forms = click.option(
    "--forms",
    type=PATH,
    metavar="FILE",
    help="For a tree model: a table of word forms, in UniMorph's layout.",
)
device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    help="`auto` takes a GPU if there is one.",
)
mode = click.option(
    "--mode",
    type=click.Choice(list(MODES)),
    help="Write piece by piece, or order a tree's words (the default for sr).",
)
plugin = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    is_eager=True,  # runs before --format, since a plug-in may add a format
    expose_value=False,
    callback=lambda context, flag, paths: list(map(load_file, paths)),
    help="Run this file, which registers subgraphs, attention functions or readers; may repeat.",
)


def files(flag: str, help: str) -> Callable[[Any], Any]:
    """A flag that names a file, and may repeat."""
    return click.option(flag, type=PATH, multiple=True, metavar="FILE", help=help)


def setting(
    name: str, kind: type[Preprocessing | SequenceSettings] = SequenceSettings
) -> Callable[[Any], Any]:
    """A flag for a setting, whose definition gives its help and checks its value. It is None unless given."""
    field, flag = kind.model_fields[name], name.replace("_", "-")
    if field.annotation is bool:
        return click.option(
            f"--{flag}/--no-{flag}",
            default=None,
            help=f"{field.description}{' On by default.' if field.default else ''}",
        )
    metavar = "NAME" if field.annotation is str else "N"
    return click.option(f"--{flag}", type=field.annotation, metavar=metavar, help=field.description)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def as_flag(name: str, value: object = None) -> str:
    """How a message spells an option on the command line.

    >>> as_flag("format", "treebank"), as_flag("skip_invalid", True), as_flag("simplify", False)
    ('--format treebank', '--skip-invalid', '--no-simplify')
    """
    flag = FLAGS.get(name, name).replace("_", "-")
    if value is False:
        return f"--no-{flag}"
    return f"--{flag}" if value is None or value is True else f"--{flag} {value}"
