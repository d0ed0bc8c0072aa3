"""What differs between kinds of graph. Nothing else branches on a task's name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from graph2text.core.example import Example, Graph, Node
from graph2text.graphs import amr, kg, labels, trees
from graph2text.graphs.anonymize import Entity
from graph2text.settings import Preprocessing

MUON = {"optimizer": "muon", "batch_tokens": 1500, "warmup": 80, "learning_rate": 5e-3, "average": 0.98}
TREEBANKS = ("conllu", "treebank", "sr")


@dataclass(frozen=True)
class Task:
    name: str
    reads: str  # in words
    formats: tuple[str, ...]  # besides JSON Lines; the first is tried when a file shows no signs
    simplify: Callable[[Graph], Graph]
    symbol: re.Pattern[str]  # the labels that are notation, not words
    content: Literal["concepts", "triples", "lemmas", "numbers"]  # what a text must say; see faithfulness/
    entities: Callable[[Graph, Example], list[Entity]] = lambda graph, example: []  # of the simplified graph
    text_hint: str = "give sentences with --train-target and --dev-target"  # for a graph that has none
    realizes: bool = False  # the nodes are the sentence's own words, so a tree model can order them
    translates: bool = False  # the nodes are the words of another sentence
    readable: Callable[[Graph], Graph] | None = None  # takes the place of `simplify` with `readable_labels`
    small: Mapping[str, Any] = field(default_factory=dict)  # its changes to the `small` preset

    def validate_input(self, example: Example) -> None:
        """Refuse a graph that is meant for another task."""
        format, graph = example.format, example.graph
        if format == "jsonl":  # it may have been converted from a treebank
            format = "conllu" if trees.has_words(graph) else self.formats[0]
        if format not in self.formats:
            others = " or ".join(task.name for task in TASKS.values() if format in task.formats)
            raise example.error(
                f"--task {self.name} needs {self.reads}; this input ({format}) is for --task {others}"
            )
        if self.realizes:
            trees.require_tree(example)
        if self.translates and graph.kind == "graph":
            hint = 'set "ordered": true' if example.format == "jsonl" else "add --format treebank"
            raise example.error(
                f"--task {self.name} needs words in order, and these seem not to be; if they are, {hint}"
            )


def _forms(graph: Graph) -> Graph:
    return replace(graph, nodes=[Node(node.attributes.get("form", node.label)) for node in graph.nodes])


TASKS = {
    task.name: task
    for task in (
        Task(
            "amr",
            "AMR graphs",
            ("amr", "edges"),
            amr.simplify,
            amr.SYMBOL,
            "concepts",
            amr.entities,
            "add it (in PENMAN, as a `# ::snt` line), or give sentences with --train-target and --dev-target",
        ),
        Task(
            "nmt",
            "sentences",
            ("text", *TREEBANKS, "edges"),
            _forms,
            re.compile(r":[A-Za-z][\w:-]*"),
            "numbers",
            translates=True,
            small=MUON,
        ),
        Task(
            "kg",
            "triples",
            ("table", "webnlg", "rdf", "edges"),
            kg.simplify,
            kg.SYMBOL,
            "triples",
            kg.entities,
            readable=labels.simplify,
            small=MUON,
        ),
        Task(
            "sr",
            "dependency trees",
            TREEBANKS,
            trees.labelled_graph,
            trees.SYMBOL,
            "lemmas",
            text_hint="its rows seem shuffled; give its treebank with --train-target and --dev-target, "
            "or add --format treebank",
            realizes=True,
        ),
    )
}


def likeliest_task(example: Example, *others: Example) -> Task:
    """By the format or, as JSON Lines may hold anything, by whether any graph has AMR's numbered roles."""
    if trees.has_words(example.graph):
        return TASKS["sr"]
    format = "text" if example.graph.ordered else example.format
    if format == "jsonl" and not example.graph.levi:
        roles = (edge.label for each in (example, *others) for edge in each.graph.edges)
        return TASKS["amr" if any(map(amr.NUMBERED_ROLE.fullmatch, roles)) else "kg"]
    return next((task for task in TASKS.values() if format in task.formats), TASKS["amr"])


def analyze(example: Example, settings: Preprocessing) -> tuple[Graph, list[Entity]]:
    """The graph that a model is to see, and those parts of it that placeholders could replace.

    A tree is always simplified, as it would otherwise give lemmas to translate or betray its order.
    """
    task = TASKS[settings.task]
    if not task.realizes and (example.graph.levi or not (settings.simplify or task.translates)):
        return example.graph, []
    simplify = task.readable if task.readable and settings.readable_labels else task.simplify
    graph = simplify(example.graph)
    return graph, task.entities(graph, example) if settings.anonymize else []
