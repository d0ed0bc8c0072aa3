"""What differs between kinds of graph. Nothing else branches on a task's name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from graph2text.example import Example, Graph
from graph2text.graphs import amr
from graph2text.graphs.anonymize import Entity
from graph2text.settings import Preprocessing


@dataclass(frozen=True)
class Task:
    simplify: Callable[[Graph], Graph]
    entities: Callable[[Graph, Example], list[Entity]]  # of the simplified graph
    symbol: re.Pattern[str]  # the labels that are notation, not words


TASKS = {"amr": Task(amr.simplify, amr.entities, amr.SYMBOL)}


def analyze(example: Example, settings: Preprocessing) -> tuple[Graph, list[Entity]]:
    """The graph that a model is to see, and those parts of it that placeholders could replace."""
    task = TASKS[settings.task]
    if not settings.simplify:
        return example.graph, []
    graph = task.simplify(example.graph)
    return graph, task.entities(graph, example) if settings.anonymize else []
