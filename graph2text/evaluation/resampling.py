"""A metric as counts for each item and a formula over their sums, and all that follows from that form.

A run is one system's output from one training seed.
"""

import math
from collections.abc import Callable, Sequence
from statistics import mean, stdev
from typing import Any, NamedTuple

import numpy as np

RESAMPLES, SEED = 1000, 12345  # sacreBLEU's, so that intervals and p-values equal its own

Runs = Sequence[Sequence[str]]
References = Sequence[Sequence[str]]  # for each item, one or more
MetricResults = dict[str, dict[str, Any]]  # keyed by metric


def sacrebleu_test(differences: np.ndarray, real: float) -> np.ndarray:
    """Mark the resamples that count against a real difference, by the rule of sacreBLEU and Moses."""
    return abs(differences) - abs(differences).mean() > abs(real)


def two_sided_test(differences: np.ndarray, real: float) -> np.ndarray:
    """Mark the resamples whose difference departs from the real one by at least its size."""
    return abs(differences - real) >= abs(real)


class Statistics(NamedTuple):
    """One metric's sufficient statistics for some runs: their sums over any items give those items' score."""

    counts: np.ndarray  # (runs, items, kinds of count)
    formula: Callable[[np.ndarray], float]  # NaN where there is nothing to measure
    signature: str
    test: Callable[[np.ndarray, float], np.ndarray] = sacrebleu_test
    is_rate: bool = False  # each item has a count of faults, and the total that it is out of

    def part(self, runs: slice = slice(None), items: slice | list[int] = slice(None)) -> "Statistics":
        return self._replace(counts=self.counts[runs, items])

    def summary(self) -> dict[str, Any]:
        """The `score`. Of several runs it is the mean, and comes with their `std` and each of the `runs`."""
        scores = [float(self.formula(sums)) for sums in self.counts.sum(axis=1)]
        if math.isnan(scores[0]):
            return {"score": None}
        if len(scores) == 1:
            return {"score": scores[0]}
        return {"score": mean(scores), "std": stdev(scores), "runs": scores}

    def fraction(self) -> dict[str, float]:
        """A rate's `count` and `total`. Of several runs, the count is their mean."""
        if not self.is_rate:
            return {}
        count, total = self.counts.sum(axis=1).mean(axis=0).tolist()
        return {"count": int(count) if count.is_integer() else count, "total": int(total)}

    def resample(self, system: int = 0) -> np.ndarray:
        """The scores of bootstrap samples. All systems get the same items, and each draws its own runs."""
        runs, size, _ = self.counts.shape
        items, seeds = np.random.default_rng(SEED), np.random.default_rng([SEED, 1 + system])
        scores = np.empty(RESAMPLES)
        for i in range(RESAMPLES):
            sums = np.bincount(items.integers(size, size=size), minlength=size) @ self.counts
            scores[i] = np.mean([self.formula(row) for row in sums[seeds.choice(runs, size=runs)]])
        return scores[~np.isnan(scores)]

    def p_value(self, differences: np.ndarray, real: float) -> float:
        """Equal scores give 1. sacreBLEU counts only larger differences, and would call them significant."""
        return (int(self.test(differences, real).sum()) + 1) / (len(differences) + 1) if real else 1.0


def interval(scores: np.ndarray) -> list[float]:
    """The middle 95%."""
    tail = len(scores) // 40
    return np.sort(scores)[[tail, -tail - 1]].tolist()
