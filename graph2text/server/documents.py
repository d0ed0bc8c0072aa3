"""Reading a whole file that a request carries. Its name only stands in messages, and nothing is opened."""

import base64
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.formats import Selection
from graph2text.formats.files import compression
from graph2text.formats.files.source import Source
from graph2text.formats.registry import FORMATS, format_of_graphs
from graph2text.formats.tables import table
from graph2text.formats.tables.record import Record
from graph2text.server import limits
from graph2text.server.messages import FileRequest
from graph2text.server.notices import collecting_warnings

KEPT = 3  # files, so that a change of wording or the next rows need no second reading
FIRST_EXAMINED, MOST_EXAMINED = 30, 300  # graphs, for their wordings
ADVICE = "split it, or use the g2t command"


class Upload(NamedTuple):
    """A file, and all that its rows and their warnings depend on."""

    content: bytes
    name: str
    format: str | None
    default_format: str
    encoding: str
    selection: Selection  # without rules for columns
    labels: str

    @classmethod
    def of(cls, request: FileRequest, default_format: str) -> "Upload":
        if request.base64 is None:
            content, encoding = (request.text or "").encode(errors="surrogatepass"), "utf-8"
        else:
            content, encoding = _decoded(request.base64), request.encoding
        if len(content) > limits.FILE_BYTES:
            raise UserError(f"this has more than {limits.FILE_BYTES:,} bytes, which is the limit; {ADVICE}")
        selection = Selection(
            request.group, request.subject, request.graph_key, request.text_key, request.sheet
        )
        labels = repr(request.labels)
        return cls(content, request.name, request.format, default_format, encoding, selection, labels)

    def source(self, columns: Mapping[str, Any] | None = None) -> Source:
        chunks = compression.unpacked(io.BufferedReader(io.BytesIO(self.content)), self.name)
        selection = replace(self.selection, columns=columns or None)
        return Source.of_chunks(self._bounded(chunks), self.name, self.encoding, selection)

    def _bounded(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            size += len(chunk)
            self.require_at_most(size, limits.FILE_BYTES, "bytes when unpacked")
            yield chunk

    def require_at_most(self, count: int, most: int, things: str) -> None:
        if count > most:
            raise UserError(f"this has more than {most:,} {things}, which is the limit; {ADVICE}", self.name)


@dataclass(frozen=True, eq=False)
class ServedDocument:
    format: str
    rows: list[Record]  # as they were, if it is a table
    items: list[Example | UserError]
    warnings: list[str]

    @cached_property
    def examples(self) -> list[Example]:
        return [item for item in self.items if isinstance(item, Example)]

    @cached_property
    def varied_graphs(self) -> list[Graph]:
        """The first few, and each that has a property which none before it has."""
        graphs, labels = list[Graph](), set[str]()
        for example in self.examples:
            own = {edge.label for edge in example.graph.edges}
            if len(graphs) < FIRST_EXAMINED or not own <= labels:
                graphs.append(example.graph)
                labels |= own
        return graphs[:MOST_EXAMINED]


def read_document(upload: Upload, columns: Mapping[str, Any]) -> ServedDocument:
    return _read_document(upload, json.dumps(columns, default=str))


@lru_cache(KEPT)
def _read_document(upload: Upload, columns: str) -> ServedDocument:
    format, rows, row_warnings = _read_rows(upload)
    items, facts = list[Example | UserError](), 0
    with collecting_warnings() as warnings:
        source = upload.source(json.loads(columns))
        is_slow = format == "workbook"  # so its rows are not read again
        for item in table.items_of(rows, source) if is_slow else FORMATS[format].examples(source):
            items.append(item)
            facts += len(item.graph.edges) if isinstance(item, Example) else 0
            upload.require_at_most(len(items), limits.ROWS, "graphs")
            upload.require_at_most(facts, limits.CELLS, "facts")
    if not items:
        raise UserError("this holds no graphs", upload.name)
    document = ServedDocument(format, rows, items, list(dict.fromkeys([*row_warnings, *warnings])))
    if not document.examples:
        raise UserError(str(items[0]))
    return document


@lru_cache(KEPT)
def _read_rows(upload: Upload) -> tuple[str, list[Record], list[str]]:
    """Return its format, its rows if it is a table, and the warnings."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(upload.content)) as zipped:
        size = sum(member.file_size for member in zipped.infolist())
        upload.require_at_most(size, limits.WORKBOOK_BYTES, "bytes when unpacked")
    rows, cells = list[Record](), 0
    with collecting_warnings() as warnings:
        source = upload.source()
        format = format_of_graphs(source, upload.format, upload.default_format)
        for row in format.read_records(source) if format.read_records else ():
            rows.append(row)
            cells += len(row.fields)
            upload.require_at_most(len(rows), limits.ROWS, "rows")
            upload.require_at_most(cells, limits.CELLS, "cells")
    return format.name, rows, warnings


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise UserError("`base64` is not in Base64") from None
