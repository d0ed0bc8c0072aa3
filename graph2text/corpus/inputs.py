"""Reading a task's graphs, alone or with their references."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from graph2text import formats
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.formats.parser import parse_lazily
from graph2text.graphs.pairing import pair
from graph2text.graphs.trees import derive_hints
from graph2text.sentence import in_order, spell
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS, Task

Source = Sequence[str] | Sequence[Example]  # paths, or graphs that are in memory already


@dataclass(frozen=True)
class Inputs:
    """How one command reads its files. A skipped item is None, so that the others keep their places."""

    settings: Preprocessing
    format: str | None = None
    encoding: str = "utf-8"
    skip_invalid: bool = False
    check: Callable[[Example], None] | None = None  # by default the task's
    target_format: str | None = None

    @property
    def task(self) -> Task:
        return TASKS[self.settings.task]

    def graphs(self, source: Source, edges: Sequence[str] = ()) -> list[Example | None]:
        return list(self.stream(source, edges))

    def stream(self, source: Source, edges: Sequence[str] = ()) -> Iterator[Example | None]:
        """The graphs, read as they are needed. So a fault is raised only when its place is reached."""
        return parse_lazily(self._read(source, edges), self.settings.parser)

    def _read(self, source: Source, edges: Sequence[str]) -> Iterator[Example | None]:
        check, default, usable = self.check or self.task.check, self.task.formats[0], False
        if paths := _paths(source):
            items = formats.read_items(
                paths, self.format, self.encoding, self.skip_invalid, check, default, edges
            )
        else:
            examples = (example for example in source if isinstance(example, Example))
            items = (formats.accept(e, e.format, check, self.skip_invalid) for e in examples)
        for item in items:
            usable = usable or item is not None
            yield item
        if not usable:
            raise UserError("no usable graph is left", _name(source))

    def pairs(
        self, source: Source, targets: Sequence[str], edges: Sequence[str] = (), training: bool = False
    ) -> list[Example | None]:
        """Each has a reference: its own, or the same item of the target files."""
        items, needs_words = self.graphs(source, edges), self.task.realizes and training
        hint = f"its line in {', '.join(targets)} is empty" if targets else self.task.text_hint
        if targets:
            references = formats.read_targets(targets, self.target_format, self.encoding, self.skip_invalid)
            texts = [reference.texts if reference else ["skipped"] for reference in references]
            formats.fit(texts, len(items), ", ".join(targets), _name(source))
            if needs_words and not any(in_order(reference.graph) for reference in references if reference):
                cause = "--train-target must be the treebank, to say which word each node is"
                raise UserError(f"{cause} (if it is, add --target-format treebank)", targets[0])
            items = [a and b and self._paired(a, b) for a, b in zip(items, references, strict=False)]
        elif self.task.translates and _untranslated([item for item in items if item]):
            raise UserError(f"these sentences have no translations; {hint}", _name(source))
        for i, item in enumerate(items):
            if item and not (item.texts and (in_order(item.graph) or not needs_words)):
                formats.reject(
                    item.error(f"this graph has no sentence to learn from; {hint}"), self.skip_invalid
                )
                items[i] = None
            elif item and self.task.realizes:
                items[i] = replace(item, graph=derive_hints(item.graph))
        if not any(items):
            raise UserError("no usable graph is left", _name(source))
        return items

    def _paired(self, example: Example, reference: Example) -> Example | None:
        if not (self.task.realizes and in_order(reference.graph)):
            return replace(example, texts=reference.texts)
        try:
            return pair(replace(example, graph=derive_hints(example.graph)), reference)
        except UserError as error:
            formats.reject(error, self.skip_invalid)
            return None


def _paths(source: Source) -> list[str]:
    return [str(path) for path in source if not isinstance(path, Example)]


def _name(source: Source) -> str:
    return ", ".join(_paths(source)) or "the list of graphs"


def _untranslated(examples: Sequence[Example]) -> bool:
    """A treebank's text is the source's own, also after it was converted to JSON Lines."""

    def own(example: Example) -> bool:
        source = spell(example.graph) or "".join(node.label for node in example.graph.nodes)
        return example.format != "jsonl" or "".join(source.split()) == "".join(
            "".join(example.texts[:1]).split()
        )

    return 2 * sum(map(own, examples)) > len(examples)
