"""The rates of faithfulness.py as metrics, which gives them seeds, intervals, tests and breakdowns."""

import math
from collections.abc import Sequence

import numpy as np

from graph2text.core.example import Example
from graph2text.evaluation.resampling import Runs, Tally, two_sided_test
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


def tallies(checked: Checked, task: Task) -> dict[str, Tally]:
    """A rate is left out if the graphs have no content of its kind."""
    rates = [[spelling.rates([findings] if findings else []) for findings in run] for run in checked]
    found = {
        name: np.array([[(item[name]["count"], item[name]["total"]) for item in run] for run in rates], float)
        for name in rates[0][0]
    }
    return {
        name: Tally(counts, _rate, f"task:{task.name}|of:{total:.0f}", two_sided_test)
        for name, counts in found.items()
        if (total := counts[0, :, 1].sum())
    }


def _rate(sums: np.ndarray) -> float:
    return float(100 * sums[0] / sums[1]) if sums[1] else math.nan


def title(name: str) -> str:
    """
    >>> title("missing_names"), title("repetitions")
    ('Missing names (%)', 'Repetitions (per 100 texts)')
    """
    return f"{name.replace('_', ' ').capitalize()} ({'%' if name.startswith('missing') else 'per 100 texts'})"
