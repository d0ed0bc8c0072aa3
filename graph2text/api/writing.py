"""Decoding an input of any length to a stream or a file, in one process or in several."""

import hashlib
import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from torch.distributed import all_gather_object

from graph2text import __version__
from graph2text.api.decoding import Decoding
from graph2text.api.reading import is_pipe, is_standard_input
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.corpus.chunks import Chunks
from graph2text.formats.files.archives import find_archive
from graph2text.formats.files.lines import expand
from graph2text.models.folder import FILES
from graph2text.streaming.partial import partial_output
from graph2text.streaming.portions import Portion, portions, with_pauses
from graph2text.training.distributed import Distributed

logger = logging.getLogger(__name__)

Progress = Callable[[int, float], None]  # is told the items just finished, and the share of all now done
ALONE = Distributed()


class Delivery:
    """Every process reads the whole input and decodes its share of the portions. The main one writes."""

    def __init__(
        self,
        decoding: Decoding,
        as_json: bool = False,
        processes: Distributed = ALONE,
        progress: Progress = lambda count, share: None,
    ) -> None:
        self.decoding, self.as_json, self.processes, self.progress = decoding, as_json, processes, progress
        self.from_pipe = any(map(is_pipe, decoding.paths))
        self.total = self.done = 0  # items; a pipe's total is unknown
        if self.from_pipe and processes.size > 1:
            raise UserError("several processes cannot share a pipe; give a file", decoding.paths[0])

    def to_stream(self, put: Callable[[list[str]], None]) -> None:
        """A pipe's lines are put as soon as its writer pauses, unless that would change the samples."""
        if self.from_pipe and not self.decoding.options.sample:
            pending = portions(with_pauses(self.decoding.items()), self.decoding.portion_size)
        else:
            pending = self._portions()
        for _, lines in self._decode(pending):
            put(lines)

    def to_file(self, out: Path) -> None:
        """The file appears only when it is whole. Until then, finished portions are kept beside it."""
        if self.processes.is_main:
            _require_writable(out, self.decoding)
        pending = self._portions()
        if not self.processes.is_main:
            fingerprint, finished = self._gather(None)[0]
            for _ in self._decode(p for p in pending if _key(fingerprint, p) not in finished):
                pass
            return
        with partial_output(out) as partial:
            fingerprint = self._fingerprint()
            self._gather((fingerprint, partial.finished))

            def unfinished() -> Iterator[Portion]:
                for portion in pending:
                    if partial.place(_key(fingerprint, portion), len(portion.items)):
                        self.done += len(portion.items)
                    else:
                        yield portion

            for portion, lines in self._decode(unfinished()):
                partial.add(_key(fingerprint, portion), lines)

    def _portions(self) -> Iterator[Portion]:
        size = self.decoding.portion_size
        if self.from_pipe:
            return portions(self.decoding.items(), size)
        with _silenced(not self.processes.is_main):
            stored = Chunks[Example](self.decoding.items())  # its faults are found before the long work
        self.total = stored.length
        if len(set(self._gather(self.total))) > 1:
            raise UserError("the machines' copies of this differ", ", ".join(self.decoding.paths))
        most = 0 if self.decoding.options.sample else math.ceil(self.total / self.processes.size)
        return portions(stored.places(), size, most)

    def _decode(self, pending: Iterator[Portion]) -> Iterator[tuple[Portion, list[str]]]:
        """In order, and to the main process alone. In each round, every process takes one portion."""
        while round := list(islice(pending, self.processes.size)):
            shares = self._gather(self._lines(self.processes.share(round)))
            for lines in shares:
                if isinstance(lines, UserError):
                    raise lines
            if self.processes.is_main:
                yield from zip(round, shares, strict=False)
                if others := sum(len(portion.items) for portion in round[1:]):
                    self._advance(others)

    def _lines(self, share: Iterable[Portion]) -> list[str] | UserError:
        """An error is passed round like a result, so that no process is left waiting."""
        try:
            decoded = (item for portion in share for item in self.decoding.decode(portion, self._advance))
            return [self.decoding.line(item, self.as_json) for item in decoded]
        except UserError as error:
            return error

    def _advance(self, count: int) -> None:
        self.done += count
        if self.processes.is_main:
            self.progress(count, self.done / self.total if self.total else 0)

    def _gather(self, value: Any) -> list[Any]:
        """Each process's value, by rank."""
        values = [value] * self.processes.size
        if self.processes.size > 1:
            all_gather_object(values, value)
        return values

    def _fingerprint(self) -> str:
        """All but the graphs that the lines depend on."""
        model, options = self.decoding.model, self.decoding.options
        chosen = options.model_dump(exclude={"batch_size"}), options.lists_n_best, self.as_json
        loaded = model.stamps, [model.keywords[name] for name in ("parser", "precision", "language_model")]
        return repr((__version__, loaded, chosen, self.decoding.writer.templates))


def _key(fingerprint: str, portion: Portion) -> str:
    """Equal for two portions only if their lines are."""
    graphs = [item and (item.id, item.graph) for item in portion.items]
    digest = hashlib.sha256(ascii((fingerprint, graphs)).encode()).hexdigest()
    return f"{portion.start + 1:09}-{digest[:32]}"


@contextmanager
def _silenced(silent: bool) -> Iterator[None]:
    """For warnings that every process would give."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING if silent else before)
    try:
        yield
    finally:
        logging.disable(before)


def _require_writable(out: Path, decoding: Decoding) -> None:
    """Refuse now what would fail, or do harm, after all the work."""
    if not out.exists():
        if not next(parent for parent in out.absolute().parents if parent.exists()).is_dir():
            raise UserError(f"{option('out')} lies inside a file, not a folder", out)
        return
    if not out.is_file():
        raise UserError(f"{option('out')} must name an ordinary file", out)
    inputs, folders = expand([*decoding.paths, *decoding.reading.edge_paths]), decoding.model.folders
    precious = [find_archive(path) or Path(path) for path in inputs] + decoding.writer.files
    precious += [folder / name for folder in folders for name in FILES]
    precious += [file for folder in folders for file in folder.glob("*.safetensors")]
    is_redirected = "-" in inputs and is_standard_input(out)
    if is_redirected or any(other.exists() and out.samefile(other) for other in precious):
        raise UserError(f"{option('out')} would overwrite the input or the model; choose another file", out)
