"""Reading a task's graphs, alone or with their references."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

from graph2text import formats
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.core.sentence import in_order, spell
from graph2text.corpus.chunks import Chunk, Chunks
from graph2text.formats import DEFAULT_SELECTION, Selection
from graph2text.formats.trees.parser import parse_lazily
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS, Task

logger = logging.getLogger(__name__)

PathsOrExamples = Sequence[str] | Sequence[Example]  # paths, or graphs that are in memory already


@dataclass(frozen=True)
class Inputs:
    """How one command reads its files. A skipped item is None, so that the others keep their places."""

    settings: Preprocessing
    format: str | None = None
    encoding: str = "utf-8"
    skip_invalid: bool = False
    check: Callable[[Example], None] | None = None  # by default the task's
    target_format: str | None = None
    selection: Selection = DEFAULT_SELECTION

    @property
    def task(self) -> Task:
        return TASKS[self.settings.task]

    def _read(self, source: PathsOrExamples, edges: Sequence[str]) -> Iterator[Example | None]:
        validate, default = self.check or self.task.validate_input, self.task.default_format
        usable = warned = False
        if paths := _paths(source):
            items = formats.read_items(
                paths, self.format, self.encoding, self.skip_invalid, validate, default, edges, self.selection
            )
        else:
            examples = (example for example in source if isinstance(example, Example))
            items = (formats.validated(example, validate, self.skip_invalid) for example in examples)
        for item in items:
            usable = usable or item is not None
            if item and not warned and (doubt := self.task.doubt(item)):
                logger.warning("%s", item.error(doubt))
                warned = True
            yield item
        if not usable:
            raise UserError("no usable graph is left", _name(source))

    def pairs(
        self,
        source: PathsOrExamples,
        targets: Sequence[str],
        edges: Sequence[str] = (),
        training: bool = False,
    ) -> list[Example | None]:
        """Return each graph with its reference: its own text, or the same item of the target files."""
        return list(self.stored_pairs(source, targets, edges, training).places())

    def stored_pairs(
        self,
        source: PathsOrExamples,
        targets: Sequence[str],
        edges: Sequence[str] = (),
        training: bool = False,
    ) -> Chunks[Example]:
        """As `pairs`, but on disk. Faults of graphs are reported before those of targets and pairing."""
        graphs, needs_words = Chunks[Example](self._read(source, edges)), self.task.realizes and training
        if self.settings.parser:
            graphs = Chunks(parse_lazily(graphs.places(), self.settings.parser))
        hint = f"its line in {', '.join(targets)} is empty" if targets else self.task.text_hint
        references = self._references(targets, graphs, _name(source), needs_words) if targets else None
        if self.task.translates and not targets:
            untranslated = sum(graphs.map(partial(_untranslated, self.task.name, bool(_paths(source)))))
            if 2 * untranslated > len(graphs):
                raise UserError(f"these sentences have no translations; {hint}", _name(source))
        pairs, unpaired, textless = Chunks[Example](), Chunks[UserError](), Chunks[UserError]()
        join = partial(_join, self.task.name, needs_words, hint)
        packed = repeat(None) if references is None else references.packed()
        for joined, without_pair, without_text in graphs.map(join, packed):
            pairs.add(joined)
            unpaired.add(without_pair)
            textless.add(without_text)
        for error in chain(unpaired, textless):
            formats.reject(error, self.skip_invalid)
        if not pairs:
            raise UserError("no usable graph is left", _name(source))
        return pairs

    def _references(
        self, targets: Sequence[str], graphs: Chunks[Example], name: str, needs_words: bool
    ) -> Chunks[Example]:
        filled, some, none = [], ["text"], list[str]()

        def noted(reference: Example | None) -> Example | None:
            filled.append(none if reference and not reference.texts else some)
            return reference

        read = formats.read_targets(
            targets, self.target_format, self.encoding, self.skip_invalid, self.selection
        )
        references = Chunks[Example](map(noted, read))
        formats.fit(filled, graphs.length, ", ".join(targets), name)
        if needs_words and not any(in_order(reference.graph) for reference in references):
            cause = f"{option('train_target')} must be the treebank, to say which word each node is"
            raise UserError(f"{cause} (if it is, add {option('target_format', 'treebank')})", targets[0])
        return references


def _join(
    task: str, needs_words: bool, hint: str, graphs: Chunk, references: Chunk | None
) -> tuple[Chunk, Chunk, Chunk]:
    """Return three chunks: the paired graphs, the errors of pairing, and the errors of missing texts."""
    items, unpaired, textless = graphs.places(), [], []
    for i, (item, reference) in enumerate(
        zip(items, references.places() if references else (), strict=False)
    ):
        try:
            items[i] = item and reference and TASKS[task].paired(item, reference)
        except UserError as error:
            items[i] = None
            unpaired.append(error)
    for i, item in enumerate(items):
        if item and not (item.texts and (not needs_words or in_order(item.graph))):
            items[i] = None
            textless.append(item.error(f"this graph has no sentence to learn from; {hint}"))
        elif item:
            items[i] = TASKS[task].with_hints(item)
    return Chunk.of(items), Chunk.of(unpaired), Chunk.of(textless)


def _paths(source: PathsOrExamples) -> list[str]:
    return [str(path) for path in source if not isinstance(path, Example)]


def _name(source: PathsOrExamples) -> str:
    return ", ".join(_paths(source)) or "the list of graphs"


def _untranslated(task: str, from_files: bool, chunk: Chunk) -> int:
    """Count the graphs whose only text is their own source sentence."""
    count = 0
    for example in chunk.items():
        sentence = spell(example.graph) or "".join(node.label for node in example.graph.nodes)
        is_own = not example.texts or "".join(sentence.split()) == "".join(example.texts[0].split())
        if is_own or (from_files and not TASKS[task].holds_reference(example)):
            count += 1
    return count
