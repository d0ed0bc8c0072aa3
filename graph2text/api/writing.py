"""Decoding an input of any length to a stream or a file, in one process or in several."""

import hashlib
import json
import logging
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Literal

from graph2text import __version__
from graph2text.api.beside import Beside, require_one_table, rereadable, write_beside
from graph2text.api.decoding import Decoder, GraphInput
from graph2text.api.long_table import LongTable, RowBlock
from graph2text.api.processes import Processes
from graph2text.api.reading import is_pipe, is_standard_input, silenced
from graph2text.api.results import Decoded
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.corpus import chunks
from graph2text.corpus.chunks import Chunk, Chunks
from graph2text.corpus.workers import starmap
from graph2text.formats.files.archives import find_archive
from graph2text.formats.files.lines import expand
from graph2text.formats.tables import writers
from graph2text.streaming.partial import PartialOutput, partial_output
from graph2text.streaming.portions import Portion, portions, with_pauses

logger = logging.getLogger(__name__)

# Called with the number of items just finished, and the share of the input that is done.
ReportProgress = Callable[[int, float], None]
LineForm = Literal["text", "json", "row"]  # a row's line has an item's id, its rows and its text
ALONE = Processes()


class Delivery:
    """Every process reads the whole input and decodes its share of the portions. The main one writes."""

    def __init__(
        self,
        decoder: Decoder,
        graphs: GraphInput,
        as_json: bool = False,
        processes: Processes = ALONE,
        progress: ReportProgress = lambda count, share: None,
    ) -> None:
        self.decoder, self.graphs = decoder, graphs
        self.form: LineForm = "json" if as_json else "text"
        self.processes, self.progress, self.skip_invalid = processes, progress, graphs.reading.skip_invalid
        self.from_pipe = any(map(is_pipe, graphs.paths))
        self.in_workers = decoder.in_workers and processes.size == 1 and not self.from_pipe
        self.total = self.done = 0  # items; a pipe's total is unknown
        self._table: LongTable | None = None
        if self.from_pipe and processes.size > 1:
            raise UserError("several processes cannot share a pipe; give a file", graphs.paths[0])

    def to_stream(self, put: Callable[[list[str]], None]) -> None:
        """A pipe's lines are put as soon as its writer pauses, unless that would change the samples."""
        if self.from_pipe and not self.decoder.options.sample:
            pending = portions(with_pauses(self.graphs.items(self.decoder)), self.decoder.portion_size)
        else:
            pending = self._portions()
        for _, lines in self._decode(pending):
            put(lines)

    def to_file(self, out: Path) -> None:
        """The file appears only when it is whole. Until then, finished portions are kept beside it.

        A file with the suffix of a table gets the input's rows, each with its text.
        """
        if self.processes.is_main:
            require_writable(out, self.graphs, self.decoder.files)
        if self.form == "text" and self.decoder.options.out_format == "text" and writers.is_table(out):
            self.form = "row"
            require_one_table(self.graphs.paths, out)
            with rereadable(self.graphs.paths) as self.graphs.paths:
                self._to_file(out)
        else:
            self._to_file(out)

    def _to_file(self, out: Path) -> None:
        pending = self._portions()
        if not self.processes.is_main:
            fingerprint, finished = self.processes.gather(None)[0]
            for _ in self._decode(p for p in pending if self._key(fingerprint, p) not in finished):
                pass
            return
        with partial_output(out) as partial:
            fingerprint = self._fingerprint()
            self.processes.gather((fingerprint, partial.finished))

            def unfinished() -> Iterator[Portion]:
                for portion in pending:
                    if partial.place(self._key(fingerprint, portion), len(portion.items)):
                        self.done += len(portion.items)
                    else:
                        yield portion

            for portion, lines in self._decode(unfinished()):
                partial.add(self._key(fingerprint, portion), lines)
            partial.tell()
            if self.form == "row":
                write_beside(out, ["text"], lambda: _rows_and_texts(partial), self.graphs)
            else:
                partial.join(out)

    def _portions(self) -> Iterator[Portion]:
        size = self.decoder.portion_size
        if self.from_pipe:
            return portions(self.graphs.items(self.decoder), size)
        self._table = LongTable.of(self.graphs) if self.in_workers else None
        if self._table:
            self.total = self._table.length
            self.decoder.warn_of_properties(self._table.properties())
            return self._table.portions()
        with silenced(not self.processes.is_main):  # the input's faults are found before the long work
            stored = Chunks[Example](self.graphs.items(self.decoder))
        self.total = stored.length
        if len(set(self.processes.gather(self.total))) > 1:
            raise UserError("the machines' copies of this differ", ", ".join(self.graphs.paths))
        if self.in_workers:
            return portions(stored.places(), size, chunks.SIZE)
        most = 0 if self.decoder.options.sample else math.ceil(self.total / self.processes.size)
        return portions(stored.places(), size, most)

    def _decode(self, pending: Iterator[Portion]) -> Iterator[tuple[Portion, list[str]]]:
        """Yield each portion with its lines, in order, and to the main process alone."""
        return self._decode_in_workers(pending) if self.in_workers else self._decode_in_rounds(pending)

    def _decode_in_rounds(self, pending: Iterator[Portion]) -> Iterator[tuple[Portion, list[str]]]:
        """In each round, every process takes one portion."""
        rank, size = self.processes
        while round := list(islice(pending, size)):
            shares = self.processes.gather(self._lines(round[rank::size]))
            for lines in shares:
                if isinstance(lines, UserError):
                    raise lines
            if self.processes.is_main:
                yield from zip(round, shares, strict=False)
                if others := sum(len(portion.items) for portion in round[1:]):
                    self._advance(others)

    def _decode_in_workers(self, pending: Iterator[Portion]) -> Iterator[tuple[Portion, list[str]]]:
        pending, sent = tee(pending)
        calls = ((self.decoder, p.start, self._packed(p), self.skip_invalid, self.form) for p in sent)
        results = starmap(_lines_in_worker, calls, self.total // chunks.SIZE)
        warned: set[str] = set()
        for portion, (lines, warnings) in zip(pending, results, strict=True):
            for warning, once_for in warnings:
                if not once_for or once_for not in warned:
                    logger.warning("%s", warning)
                warned.add(once_for)
            self._advance(len(portion.items))
            yield portion, lines

    def _packed(self, portion: Portion) -> Chunk | RowBlock:
        return (
            self._table.block(portion.items, self.decoder.validate)
            if self._table
            else Chunk.of(portion.items)
        )

    def _key(self, fingerprint: str, portion: Portion) -> str:
        """Equal for two portions only if their lines are."""
        contents = (
            self._table.contents if self._table else [item and _contents(item) for item in portion.items]
        )
        digest = hashlib.sha256(ascii((fingerprint, contents)).encode()).hexdigest()
        return f"{portion.start + 1:09}-{digest[:32]}"

    def _lines(self, share: Iterable[Portion]) -> list[str] | UserError:
        """An error is passed round like a result, so that no process is left waiting."""
        try:
            decoded = (self.decoder.decode(portion, self.skip_invalid, self._advance) for portion in share)
            return [_line(self.decoder, item, self.form) for items in decoded for item in items]
        except UserError as error:
            return error

    def _advance(self, count: int) -> None:
        self.done += count
        if self.processes.is_main:
            self.progress(count, self.done / self.total if self.total else 0)

    def _fingerprint(self) -> str:
        """Everything but the graphs that the lines depend on."""
        options = self.decoder.options
        chosen = options.model_dump(exclude={"batch_size"}), options.lists_n_best, self.form
        return repr((__version__, self.decoder.mode, self.decoder.fingerprint(), chosen))


def _lines_in_worker(
    decoder: Decoder, start: int, chunk: Chunk | RowBlock, skip_invalid: bool, form: LineForm
) -> tuple[list[str], list[tuple[str, str]]]:
    """Return a portion's lines, and its warnings for the main process to give, each with any `once_for`."""
    package, handler = logging.getLogger("graph2text"), BufferingHandler(sys.maxsize)
    before = package.handlers, package.propagate
    package.handlers, package.propagate = [handler], False
    try:
        decoded = decoder.decode(Portion(start, chunk.places()), skip_invalid)
    finally:
        package.handlers, package.propagate = before
    warnings = [(note.getMessage(), getattr(note, "once_for", "")) for note in handler.buffer]
    return [_line(decoder, item, form) for item in decoded], warnings


def _line(decoder: Decoder, item: Decoded, form: LineForm) -> str:
    if form != "row":
        return decoder.line(item, form == "json")
    example = item.example
    return json.dumps(example and [example.id, example.rows, decoder.line(item, False)], ensure_ascii=False)


def _rows_and_texts(partial: PartialOutput) -> Iterator[Beside]:
    return (Beside(id, rows, [text]) for id, rows, text in filter(None, map(json.loads, partial.lines())))


def _contents(item: Example) -> object:
    """A graph's `repr` leaves out its typed values and properties."""
    graph = item.graph
    return item.id, item.rows, item.metadata, graph, [node.value for node in graph.nodes], graph.properties


def require_writable(out: Path, graphs: GraphInput, others: Iterable[Path]) -> None:
    """Refuse now what would fail, or do harm, after all the work. `others` must not be overwritten either."""
    if not out.exists():
        if not next(parent for parent in out.absolute().parents if parent.exists()).is_dir():
            raise UserError(f"{option('out')} lies inside a file, not a folder", out)
        return
    if not out.is_file():
        raise UserError(f"{option('out')} must name an ordinary file", out)
    inputs = expand([*graphs.paths, *graphs.reading.edge_paths])
    precious = [*(find_archive(path) or Path(path) for path in inputs), *others]
    is_redirected = "-" in inputs and is_standard_input(out)
    if is_redirected or any(other.exists() and out.samefile(other) for other in precious):
        raise UserError(f"{option('out')} would overwrite the input or the model; choose another file", out)
