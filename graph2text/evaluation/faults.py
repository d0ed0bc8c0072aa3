"""The rates of faithfulness as metrics, which gives them seeds, intervals, tests and breakdowns."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from graph2text.core.example import Example
from graph2text.evaluation.resampling import Runs, Statistics, two_sided_test
from graph2text.faithfulness import spelling
from graph2text.tasks import TASKS, Task, likeliest_task

Checked = Sequence[Sequence[spelling.Findings | None]]  # for each run and item; None where it has no graph


def task_of(graphs: Sequence[Example | None], name: str | None) -> Task:
    return TASKS[name] if name else likeliest_task(*filter(None, graphs))


def check(runs: Runs, graphs: Sequence[Example | None], task: Task) -> Checked:
    return [
        [
            spelling.check(graph, text, task) if graph else None
            for graph, text in zip(graphs, run, strict=True)
        ]
        for run in runs
    ]


def measure(checked: Checked, task: Task) -> dict[str, Statistics]:
    """A rate is left out if the graphs have no content of its kind."""
    fractions: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(checked), len(checked[0]), 2)))
    for run, found in enumerate(checked):
        for item, findings in enumerate(found):
            for name, rate in spelling.rates([findings] if findings else []).items():
                fractions[name][run, item] = rate["count"], rate["total"]
    rates = {}
    for name, counts in fractions.items():
        _, total = counts[0].sum(axis=0)
        if total:
            signature = f"task:{task.name}|of:{total:.0f}"
            rates[name] = Statistics(counts, _rate, signature, two_sided_test, is_rate=True)
    return rates


def _rate(sums: np.ndarray) -> float:
    count, total = sums
    return float(100 * count / total) if total else math.nan


def title(name: str) -> str:
    """
    >>> title("missing_names"), title("repetitions")
    ('Missing names (%)', 'Repetitions (per 100 texts)')
    """
    return f"{name.replace('_', ' ').capitalize()} ({'%' if name.startswith('missing') else 'per 100 texts'})"
