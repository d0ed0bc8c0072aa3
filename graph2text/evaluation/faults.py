"""The rates of faithfulness as metrics, which gives them seeds, intervals, tests and breakdowns."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from graph2text.checking import facts, spelling
from graph2text.checking.passages import Judge
from graph2text.checking.verdicts import Verdict
from graph2text.core.errors import option
from graph2text.core.example import Example
from graph2text.evaluation.resampling import Runs, Statistics, two_sided_test
from graph2text.tasks import TASKS, Task, likeliest_task

logger = logging.getLogger(__name__)

FACT_RATES = ("unstated_facts", "contradicted_facts", "texts_with_additions", "unfaithful_texts")
CHUNK = 256  # the texts that the checker is given together


class TextCheck(NamedTuple):
    findings: spelling.Findings
    verdict: Verdict | None = None  # None if the fact checker did not run

    def fractions(self) -> dict[str, tuple[int, int]]:
        """For each rate, the faults and what they are out of."""
        found = {}
        if verdict := self.verdict:
            found["unstated_facts"] = sum(not fact.stated for fact in verdict.facts), len(verdict.facts)
            statuses = [fact.status for fact in verdict.facts]
            found["contradicted_facts"] = statuses.count("contradicted"), len(statuses)
            found["texts_with_additions"] = int(bool(verdict.added)), 1
            found["unfaithful_texts"] = int(not verdict.faithful), 1
        rates = spelling.rates([self.findings])
        return found | {name: (rate["count"], rate["total"]) for name, rate in rates.items()}

    def as_json(self) -> dict[str, Any]:
        """Where the network has read the text, its verdict takes in the spelling check's findings."""
        record = self.verdict.as_json() if self.verdict else {"faithfulness": self.findings.as_json()}
        if self.verdict and self.verdict.relations_checked:
            del record["faithfulness"]
        return record


CheckedRuns = Sequence[Sequence[TextCheck | None]]  # for each run and item; None where it has no graph


def task_of(graphs: Sequence[Example | None], name: str | None) -> Task:
    return TASKS[name] if name else likeliest_task(*filter(None, graphs))


def check(runs: Runs, graphs: Sequence[Example | None], task: Task, with_facts: bool) -> CheckedRuns:
    of_triples = {i: e for i, e in enumerate(graphs) if with_facts and e and facts.has_facts(e, task)}
    judge = facts.load_checker() if of_triples and facts.checker_available() else None
    if of_triples and not judge:
        logger.info(
            "The ready models are not installed, so values and names are compared, but not relations."
        )
    elif of_triples:
        triples = len(runs) * sum(len(example.graph.edges) for example in of_triples.values())
        logger.info("Checking %s facts; %s leaves this out.", f"{triples:,}", option("facts", False))
    return [_check_run(run, graphs, of_triples, task, judge) for run in runs]


def _check_run(
    texts: Sequence[str],
    graphs: Sequence[Example | None],
    of_triples: dict[int, Example],
    task: Task,
    judge: Judge | None,
) -> list[TextCheck | None]:
    checks: list[TextCheck | None] = [None] * len(graphs)
    items = list(of_triples)
    for start in range(0, len(items), CHUNK):
        chunk = items[start : start + CHUNK]
        verdicts = facts.check_texts([of_triples[i] for i in chunk], [texts[i] for i in chunk], task, judge)
        for i, verdict in zip(chunk, verdicts, strict=True):
            checks[i] = TextCheck(verdict.findings, verdict)
    for i, example in enumerate(graphs):
        if example and i not in of_triples:
            checks[i] = TextCheck(spelling.check(example, texts[i], task))
    return checks


def measure(checked: CheckedRuns, task: Task) -> dict[str, Statistics]:
    """A rate is left out if the graphs have no content of its kind."""
    fractions: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(checked), len(checked[0]), 2)))
    for run, checks in enumerate(checked):
        for item, text_check in enumerate(checks):
            if text_check:
                for name, fraction in text_check.fractions().items():
                    fractions[name][run, item] = fraction
    verdicts = [one.verdict for one in checked[0] if one and one.verdict]
    checker = facts.CHECKER if all(verdict.relations_checked for verdict in verdicts) else "none"
    rates = {}
    for name, counts in fractions.items():
        _, total = counts[0].sum(axis=0)
        if total:
            signature = f"task:{task.name}|of:{total:.0f}"
            if name in FACT_RATES:
                signature += f"|checker:{checker}"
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
    unit = "%" if name.startswith("missing") or name in FACT_RATES else "per 100 texts"
    return f"{name.replace('_', ' ').capitalize()} ({unit})"
