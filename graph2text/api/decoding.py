"""What every decoder offers. One is made once, from a model and options, and owns no input.

    examples -> Decoder.write -> candidates -> Decoded -> a Result or a line

The command, Python and the server each hand it their own examples. Nothing here needs torch.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from graph2text.api.arguments import Items
from graph2text.api.reading import Reading, source_of
from graph2text.api.results import Candidate, Decoded, Result, json_line
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.corpus.chunks import SIZE as CHUNK_SIZE
from graph2text.kinds.interface import Advance
from graph2text.settings import DecodeOptions
from graph2text.streaming.memory import within_memory
from graph2text.streaming.portions import Portion, portions
from graph2text.tasks import Task
from graph2text.values.value import Property

logger = logging.getLogger(__name__)

PORTION = 2**16  # nodes that are held at once, and sorted into batches: a few thousand sentences' worth
LOOKED_AT = 200  # an input's first graphs, which are examined for a warning


class Decoder(ABC):
    """Examples to texts. Its constructor refuses the options that it cannot obey."""

    in_workers: ClassVar[bool] = False  # a long file is shared among processes, each given a pickle of it
    task: Task
    mode: str
    options: DecodeOptions  # with the model's defaults filled in
    gives_n_best: bool = False
    takes_templates: bool = False  # whether its current options allow templates
    uses_checker: bool = False  # whether any options make it run the fact checker
    files: Sequence[Path] = ()  # its model and templates, which an output must not overwrite

    @abstractmethod
    def write(self, examples: Sequence[Example], seed: int, advance: Advance) -> list[list[Candidate]]:
        """Return each example's texts, best first. It may tell `advance` how many are finished meanwhile."""

    @abstractmethod
    def fingerprint(self) -> object:
        """Return what the texts depend on besides the graphs and options, by content and never by path.

        An interrupted output is resumed only if the `repr` of this is unchanged.
        """

    @property
    def portion_size(self) -> int:
        return PORTION

    def validate(self, example: Example) -> None:
        """Refuse a graph that it cannot write."""
        self.task.validate_input(example)

    def prepare(self, items: Iterable[Example | None]) -> Iterator[Example | None]:
        """Turn valid graphs into those that `decode` takes. A skipped item is None."""
        return iter(items)

    def warn_of_properties(self, properties: Iterable[Property]) -> None:  # noqa: B027
        """Is given all those of an input that does not pass through `prepare`."""

    def warn_of_input(self, examples: Sequence[Example]) -> None:
        for example in examples:
            if doubt := self.task.doubt(example):
                logger.warning("%s", example.error(doubt))
                break

    def decode(
        self,
        portion: Portion,
        skip_invalid: bool = False,
        advance: Advance = lambda count: None,
        warns_of_input: bool = True,
    ) -> list[Decoded]:
        """Return one for each item. If memory runs out, the portion is decoded in parts."""
        examples = [item for item in portion.items if item]
        if warns_of_input and portion.start == 0 and examples:
            self.warn_of_input(examples[:LOOKED_AT])
        seed, finished = self.options.seed + (portion.start << 64), 0  # a portion has its own random numbers

        def write(some: Sequence[Example]) -> list[list[Candidate]]:
            nonlocal seed
            seed, own_seed = seed + 2**32, seed  # each part of a split portion gets its own seed
            return self.write(some, own_seed, count)

        def count(items: int) -> None:
            nonlocal finished
            new = min(items, len(portion.items) - finished)  # a portion that was split is decoded twice
            finished += new
            advance(new)

        advice = f"split it, lower {option('beam')} or {option('n_best')}"
        found = iter(within_memory(write, examples, skip_invalid, advice))
        count(len(portion.items))
        decoded = []
        for number, item in enumerate(portion.items, portion.start + 1):
            if item and (candidates := next(found)):
                _warn_of_text(item, candidates[0])
                decoded.append(Decoded(number, item, candidates))
            else:
                decoded.append(Decoded(number))
        return decoded

    def decode_all(self, graphs: "GraphInput") -> Iterator[Decoded]:
        """The whole input is read first, so that its faults are found before the long work begins."""
        # Portions are cut as the command cuts them, so both draw the same samples.
        most = CHUNK_SIZE if self.in_workers else 0
        for portion in portions(list(graphs.items(self)), self.portion_size, most):
            yield from self.decode(portion, graphs.reading.skip_invalid)

    def result(self, decoded: Decoded) -> Result:
        return decoded.result(self.options, self.task)

    def line(self, decoded: Decoded, as_json: bool) -> str:
        return json_line(self.result(decoded)) if as_json else decoded.formatted(self.options)


class GraphInput:
    """A user's files or objects, and how to read them."""

    def __init__(self, graphs: Items, reading: Reading) -> None:
        self.reading = reading
        self.paths, self.objects = source_of(graphs)

    def items(self, decoder: Decoder) -> Iterator[Example | None]:
        """Validated and prepared for the decoder. A file must have at least one usable graph."""
        usable = False
        for item in decoder.prepare(
            self.reading.items(self.paths, self.objects, decoder.task.name, decoder.validate)
        ):
            usable = usable or item is not None
            yield item
        if self.paths and not usable:
            raise UserError("no usable graph is left", ", ".join(self.paths))


def _warn_of_text(item: Example, candidate: Candidate) -> None:
    output = candidate.output
    if output.truncated:
        logger.warning("%s", item.error("the model did not end this text, so it stops at the length limit"))
    if candidate.verdict and not candidate.verdict["faithful"]:
        logger.warning("%s", item.error(f"this text fails the check ({'; '.join(candidate.faults)})"))
    if output.unmet:
        labels = ", ".join(f"`{label}`" for label in output.unmet)
        logger.warning("%s", item.error(f"this text is still wrong about {labels} after searching again"))
