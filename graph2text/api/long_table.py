"""A long table with one entity a row, whose rows are sent to the workers as they are.

Typing a row's cells costs as much as composing its text, so the workers do both and one process only reads.
"""

import hashlib
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from graph2text import formats
from graph2text.api.decoding import GraphInput
from graph2text.api.reading import silenced
from graph2text.core.example import Example
from graph2text.corpus.chunks import SIZE
from graph2text.formats.datasets.records import are_entities
from graph2text.formats.files.lines import expand
from graph2text.formats.files.source import Source
from graph2text.formats.tables.entities import EntityTable, TableRow, read_groups
from graph2text.streaming.portions import Portion
from graph2text.values.value import Property

LONG = 4000  # the fewest rows for which workers do the typing


class RowBlock(NamedTuple):
    """Some items' rows, and all that is needed to read them."""

    table: EntityTable
    groups: list[list[TableRow]]
    validate: Callable[[Example], None]
    skip_invalid: bool

    def places(self) -> list[Example | None]:
        items = map(self.table.item, self.groups)
        return [formats.validated(item, self.validate, self.skip_invalid) for item in items]


class LongTable:
    def __init__(self, graphs: GraphInput, path: str, length: int) -> None:
        self.reading, self.length = graphs.reading, length
        digest = hashlib.sha256()
        for chunk in Source.of_file(path, self.reading.encoding, self.reading.selection).chunks:
            digest.update(chunk)
        options = (
            self.reading.selection,
            self.reading.format,
            self.reading.encoding,
            self.reading.skip_invalid,
        )
        self.contents = digest.hexdigest(), options  # identifies the input when an output resumes
        self._table, self._groups = read_groups(self.reading.records(path), path, self.reading.selection)

    @classmethod
    def of(cls, graphs: GraphInput) -> "LongTable | None":
        """None for any other input. The rows are all read once, so a faulty one is found before the work."""
        reading, files = graphs.reading, expand(graphs.paths)
        if len(files) != 1 or reading.edge_paths or reading.group or not reading.is_table(files[0]):
            return None
        length, keys = 0, None
        with silenced():
            for length, record in enumerate(reading.records(files[0]), 1):
                if length == 1 and are_entities(record, reading.selection):
                    keys = record.fields.keys()
                if record.fields.keys() != keys:
                    return None
                if record.fault and not reading.skip_invalid:
                    raise record.error(record.fault)
        return cls(graphs, files[0], length) if length >= LONG else None

    def portions(self) -> Iterator[Portion]:
        """In place of each item stand its rows."""
        start = 0
        while some := list[Any](islice(self._groups, SIZE)):
            yield Portion(start, some)
            start += len(some)

    def block(self, groups: list[Any], validate: Callable[[Example], None]) -> RowBlock:
        return RowBlock(self._table, groups, validate, self.reading.skip_invalid)

    def properties(self) -> list[Property]:
        return list(self._table.catalogue.properties.values())
