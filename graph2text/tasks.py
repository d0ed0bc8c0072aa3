"""What differs between kinds of graph. Nothing else branches on a task's name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from graph2text.example import Example, Graph
from graph2text.graphs import amr, trees
from graph2text.graphs.anonymize import Entity
from graph2text.settings import Preprocessing


@dataclass(frozen=True)
class Task:
    simplify: Callable[[Graph], Graph]
    entities: Callable[[Graph, Example], list[Entity]]  # of the simplified graph
    symbol: re.Pattern[str]  # the labels that are notation, not words
    check: Callable[[Example], None]  # refuses a graph of another kind
    realizes: bool = False  # the nodes are the sentence's own words, so a tree model can order them

    @property
    def modes(self) -> tuple[str, ...]:
        """The first is the default."""
        return ("tree", "sequence") if self.realizes else ("sequence",)


def _refuse_words(example: Example) -> None:
    if trees.has_words(example.graph):
        raise example.error(
            "this is a dependency tree, not an AMR graph; it needs a corpus or model of --task sr"
        )


TASKS = {
    "amr": Task(amr.simplify, amr.entities, amr.SYMBOL, _refuse_words),
    "sr": Task(trees.labelled_graph, lambda graph, example: [], trees.SYMBOL, trees.check, realizes=True),
}


def analyze(example: Example, settings: Preprocessing) -> tuple[Graph, list[Entity]]:
    """The graph that a model is to see, and those parts of it that placeholders could replace."""
    task = TASKS[settings.task]
    if not settings.simplify and not task.realizes:  # as it stands, a tree would betray its order
        return example.graph, []
    graph = task.simplify(example.graph)
    return graph, task.entities(graph, example) if settings.anonymize else []
