"""What differs between kinds of graph. Nothing else branches on a task's name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph, Node
from graph2text.core.sentence import View, in_order
from graph2text.formats import FORMATS
from graph2text.graphs import amr, amr_words, kg, labels, trees, typed_labels
from graph2text.graphs.anonymize import GraphEntity
from graph2text.graphs.pairing import pair
from graph2text.settings import Preprocessing

MUON = {"optimizer": "muon", "batch_tokens": 1500, "warmup": 80, "learning_rate": 5e-3, "average": 0.98}


@dataclass(frozen=True)
class Task:
    name: str
    reads: str  # its graphs, as a message names them
    default_format: str  # used if detection finds no format
    simplify: Callable[[Graph], Graph]
    symbol: re.Pattern[str]  # the labels that are notation, not words
    content: Literal["concepts", "triples", "lemmas", "numbers"]  # what a text must say; see checking/
    # Finds the parts of a simplified graph that placeholders may replace.
    entities: Callable[[Graph, Example], list[GraphEntity]] = lambda graph, example: []
    text_advice: str = "give sentences with {targets}"  # said of a graph with no text
    realizes: bool = False  # the nodes are the sentence's own words, so a tree model can order them
    translates: bool = False  # the nodes are the words of another sentence
    # What takes the place of `simplify` with `readable_labels`, by `label_version`.
    readable: Mapping[int, Callable[[Graph], Graph]] = field(default_factory=dict)
    options: frozenset[str] = frozenset()  # allowed here, and refused by tasks that do not list them
    small: Mapping[str, Any] = field(default_factory=dict)  # settings that override the `small` preset

    @property
    def text_hint(self) -> str:
        targets = f"{option('train_target')} and {option('dev_target')}"
        return self.text_advice.format(targets=targets, treebank=option("format", "treebank"))

    def validate_input(self, example: Example) -> None:
        """Refuse a graph that is meant for another task."""
        tasks = _tasks_for(example)
        if tasks and self.name not in tasks:
            others = " or ".join(option("task", name) for name in tasks)
            cause = f"{option('task', self.name)} needs {self.reads}"
            raise example.error(f"{cause}; this input ({example.format}) is for {others}")
        if self.realizes:
            trees.require_tree(example)
        if self.translates and example.graph.kind == "graph":
            hint = (
                'set "ordered": true' if example.format == "jsonl" else f"add {option('format', 'treebank')}"
            )
            cause = f"{option('task', self.name)} needs words in order, and these seem not to be"
            raise example.error(f"{cause}; if they are, {hint}")

    def require_option(self, name: str, spelt: str, model: Path | str | None = None) -> None:
        """Refuse an option that only other tasks allow. `spelt` is how the user wrote it."""
        others = [task for task in TASKS.values() if name in task.options]
        if others and name not in self.options:
            task = others[0]
            raise UserError(f"{spelt} is for models of {task.reads}, of {option('task', task.name)}", model)

    def require_scorable(self, model: Path | str) -> None:
        """Refuse to score given texts where a model orders the graph's own words."""
        if self.realizes:
            raise UserError(f"a model of {option('task', self.name)} cannot score a given text", model)

    def output_view(self, wanted: View) -> View:
        """Return the view in which outputs are written. Only a tree's have forms and lemmas."""
        return wanted if self.realizes else "text"

    def holds_reference(self, example: Example) -> bool:
        """Whether a file's own sentence is what a model should write. In translation it is the source."""
        return not self.translates or example.format == "jsonl"

    def paired(self, example: Example, reference: Example) -> Example:
        """Give a graph its reference. A tree also learns from a treebank which word each node is."""
        if self.realizes and in_order(reference.graph):
            return pair(self.with_hints(example), reference)
        return replace(example, texts=reference.texts)

    def with_hints(self, example: Example) -> Example:
        """Give a tree the `lin` hints that its true order implies."""
        return replace(example, graph=trees.derive_hints(example.graph)) if self.realizes else example

    def doubt(self, example: Example) -> str | None:
        """Why a graph that may be for any task seems meant for another."""
        if self.content == "triples" and not _tasks_for(example) and _has_numbered_roles(example):
            cause = "this graph has roles such as ARG0, so it seems AMR"
            return f"{cause}, but it is read as triples; AMR needs a model of {option('task', 'amr')}"
        return None


def _tasks_for(example: Example) -> tuple[str, ...]:
    """Return the tasks that its format suits, or () for any. A converted treebank counts as one."""
    format = FORMATS.get(example.format)
    if format and format.tasks:
        return format.tasks
    return FORMATS["conllu"].tasks if trees.has_words(example.graph) else ()


def _has_numbered_roles(example: Example) -> bool:
    return any(amr.NUMBERED_ROLE.fullmatch(edge.label) for edge in example.graph.edges)


def _forms(graph: Graph) -> Graph:
    return replace(graph, nodes=[Node(node.attributes.get("form", node.label)) for node in graph.nodes])


TASKS = {
    task.name: task
    for task in (
        Task(
            "amr",
            "AMR graphs",
            "amr",
            amr.simplify,
            amr.SYMBOL,
            "concepts",
            amr.entities,
            "add it (in PENMAN, as a `# ::snt` line), or give sentences with {targets}",
            readable={2: amr_words.simplify},
        ),
        Task(
            "nmt",
            "sentences",
            "text",
            _forms,
            re.compile(r":[A-Za-z][\w:-]*"),
            "numbers",
            translates=True,
            options=frozenset({"parser"}),
            small=MUON,
        ),
        Task(
            "kg",
            "triples",
            "table",
            kg.simplify,
            kg.SYMBOL,
            "triples",
            kg.entities,
            readable={1: labels.simplify, 2: typed_labels.simplify},
            options=frozenset({"templates", "compose"}),
            small=MUON,
        ),
        Task(
            "sr",
            "dependency trees",
            "conllu",
            trees.labelled_graph,
            trees.SYMBOL,
            "lemmas",
            text_advice="its rows seem shuffled; give its treebank with {targets}, or add {treebank}",
            realizes=True,
            options=frozenset({"derive_hints", "no_hints", "tokenized", "lemmas", "conllu"}),
        ),
    )
}


def likeliest_task(example: Example, *others: Example) -> Task:
    """By the format or, as JSON Lines may hold anything, by whether any graph has AMR's numbered roles."""
    if trees.has_words(example.graph):
        return TASKS["sr"]
    if example.graph.ordered:
        return TASKS["nmt"]
    if tasks := _tasks_for(example):
        return TASKS[tasks[0]]
    is_amr = example.graph.levi or any(map(_has_numbered_roles, (example, *others)))
    return TASKS["amr" if is_amr else "kg"]


def analyze(example: Example, settings: Preprocessing) -> tuple[Graph, list[GraphEntity]]:
    """The graph that a model is to see, and those parts of it that placeholders could replace.

    A tree is always simplified, as it would otherwise give lemmas to translate or betray its order.
    """
    task = TASKS[settings.task]
    if not task.realizes and (example.graph.levi or not (settings.simplify or task.translates)):
        return example.graph, []
    readable = task.readable.get(settings.label_version) if settings.readable_labels else None
    graph = (readable or task.simplify)(example.graph)
    return graph, task.entities(graph, example) if settings.anonymize else []
