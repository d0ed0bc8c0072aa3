"""The keywords that say how graphs are read, which every function that takes graphs shares."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from graph2text import formats
from graph2text.api.arguments import File, Items, choice, sort_out
from graph2text.core.errors import UserError, option, require_known_options
from graph2text.core.example import Example
from graph2text.formats import Selection
from graph2text.formats.files.source import Source
from graph2text.formats.objects import read as read_objects
from graph2text.formats.registry import format_of_graphs
from graph2text.formats.tables.record import Record
from graph2text.formats.tables.rules import read_columns
from graph2text.tasks import TASKS

Columns = Mapping[str, Any] | File | None  # rules by column, or a TOML file with [columns.NAME] tables


@dataclass(frozen=True)
class Reading:
    edges: Items | None = None  # files of edge lists, if the graphs' own files have only node labels
    format: str | None = None
    encoding: str = "utf-8"
    skip_invalid: bool = False
    group: str | None = None
    subject: str | None = None
    graph_key: str | None = None
    text_key: str | None = None
    sheet: str | int | None = None
    columns: Columns = None

    @classmethod
    def take(cls, keywords: dict[str, Any]) -> "Reading":
        """Remove the keywords of reading from `keywords`, and return them as a record."""
        return cls(**{name: keywords.pop(name) for name in KEYWORDS if name in keywords})

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Reading":
        require_known_options(keywords, KEYWORDS)
        return cls(**keywords)

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Reading":
        """Return those of a function's arguments that are keywords of reading."""
        return cls.take(dict(arguments))

    @property
    def selection(self) -> Selection:
        columns = read_columns(self.columns) if isinstance(self.columns, str | os.PathLike) else self.columns
        return Selection(self.group, self.subject, self.graph_key, self.text_key, self.sheet, columns)

    def with_templates(self, templates: File | None) -> "Reading":
        """Return this with the templates' rules for columns, unless others were given."""
        return replace(self, columns=read_columns(templates)) if templates and self.columns is None else self

    def is_table(self, path: str) -> bool:
        choice("format", self.format, formats.GRAPH_FORMATS)
        source = Source.of_file(path, self.encoding, self.selection)
        return format_of_graphs(source, self.format, "table").read_records is not None

    def records(self, path: str) -> Iterator[Record]:
        """Yield a table's rows as they are, in the order in which `Example.rows` numbers them."""
        return formats.read_records(path, self.format, self.encoding, self.selection)

    @property
    def edge_paths(self) -> list[str]:
        return files_of(self.edges, "edges")

    def items(
        self,
        paths: list[str],
        objects: list[object],
        task: str | None,
        validate: Callable[[Example], None] = lambda example: None,
        name: str = "graphs",
    ) -> Iterator[Example | None]:
        """Yield each item, or None if it is skipped.

        Files are read lazily, so a fault is raised at its place.
        """
        choice("task", task, TASKS)
        choice("format", self.format, formats.GRAPH_FORMATS)
        default = TASKS[task or "amr"].default_format
        if paths:
            yield from formats.read_items(
                paths,
                self.format,
                self.encoding,
                self.skip_invalid,
                validate,
                default,
                self.edge_paths,
                self.selection,
            )
        elif self.edge_paths:
            raise UserError(f"{option('edges')} is for graphs that are in files")
        else:
            for item in read_objects(objects, name, self.format, default, self.selection):
                yield formats.validated(item, validate, self.skip_invalid)

    def for_task(self, graphs: Items, task: str | None) -> list[Example | None]:
        return list(self.stream(graphs, task))

    def stream(self, graphs: Items, task: str | None) -> Iterator[Example | None]:
        """Yield the items. If a task is named, each must suit it."""
        choice("task", task, TASKS)
        validate = TASKS[task].validate_input if task else lambda example: None
        return self.items(*source_of(graphs), task, validate)


KEYWORDS = tuple(field.name for field in fields(Reading))


def source_of(graphs: Items) -> tuple[list[str], list[object]]:
    """Return the paths, or else the objects."""
    if graphs is None:
        raise UserError("expected a list or a file's name, not None", "graphs")
    return sort_out(graphs, "graphs")


def files_of(given: Items | None, name: str) -> list[str]:
    """Return the paths of an argument that can only be files, so a string in a list is a path too."""
    if given is None:
        return []
    paths: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise UserError("expected a file's name, or a list of them", name)
    return [os.fspath(path) for path in paths]


def is_pipe(path: str) -> bool:
    """Return whether it can be read only once."""
    return path == "-" or Path(path).is_fifo()


def is_standard_input(path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    except (AttributeError, OSError, ValueError):  # there is no such file, or no real standard input
        return False


@contextmanager
def silenced(silent: bool = True) -> Iterator[None]:
    """Hold back warnings, for an input that is read again with them."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING if silent else before)
    try:
        yield
    finally:
        logging.disable(before)
