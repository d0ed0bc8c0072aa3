"""The `g2t` command. Each command reads its flags, calls the library and prints.

Modules that need torch are imported inside the commands that use them.
"""

import errno
import logging
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import click

from graph2text import __version__
from graph2text.cli import options
from graph2text.cli.console import LogHandler, say
from graph2text.core.environment import HUGE_PAGES
from graph2text.core.errors import DISK_FULL, UserError, spelling_options

COMMANDS = """preprocess train sweep decode templates check evaluate inspect attention score serve average
    export models fetch demo""".split()
WITHOUT_PLUGINS = ("models", "fetch", "demo")


class CommandModules(Mapping[str, click.Command]):
    """A command's module is imported when it is asked for, so that none waits for the others' libraries."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in COMMANDS:
            raise KeyError(name)
        return _command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


@cache
def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    return command if name in WITHOUT_PLUGINS else options.plugin(command)


class Commands(click.Group):
    """Turns a user's mistake into one message, with no traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with spelling_options(options.as_flag):
                return super().invoke(ctx)
        except UserError as error:
            say(str(error))
        except MemoryError:
            say("there is not enough memory; split the input, or use a machine with more")
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly
            if error.filename:
                say(f"{error.filename}: {error.strerror}")
            elif error.errno in DISK_FULL:  # every other file that we write is named in its error
                cause = f"a temporary file cannot be written: {error.strerror}"
                say(f"{tempfile.gettempdir()}: {cause}; make room, or set TMPDIR to another folder")
            else:
                say(str(error))
        sys.exit(1)


@click.group(
    cls=Commands,
    commands=CommandModules(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="graph2text")
def main() -> None:
    """Turn graphs into text: preprocess, train, decode, evaluate. To see it work, run `g2t demo`."""
    for name, value in HUGE_PAGES.items():
        os.environ.setdefault(name, value)
    logger = logging.getLogger("graph2text")
    logger.handlers = [LogHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
