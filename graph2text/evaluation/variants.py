"""A sweep's variants side by side: scores over seeds, and tests that allow for both items and seeds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from graph2text.evaluation.resampling import RESAMPLES, SEED, Statistics, interval, two_sided_test
from graph2text.evaluation.scoring import Evaluation
from graph2text.evaluation.tables import Table, formatted, note, title

TEST = (
    f"two-sided bootstrap against the first row, over the same items and each row's own seeds"
    f" ({RESAMPLES} samples, seed {SEED})"
)


def compare(evaluation: Evaluation) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Each system's entry for each metric, and each metric's signature."""
    scores: list[dict[str, Any]] = [{} for _ in evaluation.names]
    signatures = {}
    for metric in evaluation.options.chosen_metrics:
        statistics = evaluation.measure(metric)
        signatures[metric] = statistics.signature
        systems = [statistics.part(runs) for runs in evaluation.runs_of]
        for of_system, system, test in zip(scores, systems, [{}, *against_first(systems)], strict=True):
            by = {
                field: {
                    value: system.part(items=items).summary() | {"items": len(items)}
                    for value, items in values.items()
                }
                for field, values in evaluation.groups.items()
            }
            of_system[metric] = system.summary() | test | {"by": by}
    return scores, signatures


def against_first(systems: Sequence[Statistics]) -> list[dict[str, Any]]:
    """For each of the others, its `difference` from the first, with a 95% `interval` and p-values.

    sacreBLEU's own test is not used, as it finds a difference between equal systems too often.
    """
    first, *others = (system._replace(test=two_sided_test) for system in systems)
    samples, tests = first.resample(), []
    for i, other in enumerate(others, 1):
        real, differences = other.summary()["score"] - first.summary()["score"], other.resample(i) - samples
        p_value = first.p_value(differences, real)
        tests.append({"difference": real, "interval": interval(differences), "p_value": p_value})
    adjusted = holm([test["p_value"] for test in tests])
    return [test | {"p_holm": p_value} for test, p_value in zip(tests, adjusted, strict=True)]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) correction for making several comparisons.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    rising = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(rising, 1)[np.argsort(order)].tolist()


def lines(sweep: dict[str, Any], style: str = "text") -> Iterator[str]:
    """The object that `api.sweep` gives, as tables. The tests and breakdowns are of its first metric."""
    variants, metrics = sweep["variants"], list(sweep["signatures"])
    for table in (_summary(variants, metrics), *_breakdowns(variants, metrics[0])):
        yield from (formatted(table, style), "")
    for metric, signature in sweep["signatures"].items():
        yield note(title(metric), signature, style)
    yield note("Scores", f"mean ± standard deviation over seeds, on {sweep['items']} items", style)
    if len(variants) > 1:
        yield note("Test", sweep["test"], style)
    if min(len(variant["seeds"]) for variant in variants) == 1:
        yield note("Caution", "with one seed, the test cannot allow for the luck of training", style)


def _summary(variants: Sequence[dict[str, Any]], metrics: Sequence[str]) -> Table:
    tested = {"difference": "{:+.2f}".format, "interval": lambda ends: "[{:+.2f}, {:+.2f}]".format(*ends)}
    tested |= {"p_value": "{:.3f}".format, "p_holm": "{:.3f}".format}
    shown = {1: 0, 2: 3}.get(len(variants), 4)  # one comparison needs no correction
    header = ["variant", "seeds", title(metrics[0]), *["difference", "95% interval", "p", "Holm's p"][:shown]]
    rows = []
    for variant in variants:
        first, *others = (variant["scores"][metric] for metric in metrics)
        tests = [spell(first[key]) if key in first else "" for key, spell in list(tested.items())[:shown]]
        cost = [f"{variant['parameters']:,}", f"{variant['seconds'] / 60:.1f}"]
        rows.append(
            [variant["name"], str(len(variant["seeds"])), _mean(first), *tests, *map(_mean, others), *cost]
        )
    return Table([*header, *map(title, metrics[1:]), "parameters", "minutes"], rows)


def _breakdowns(variants: Sequence[dict[str, Any]], metric: str) -> Iterator[Table]:
    for field, groups in variants[0]["scores"][metric]["by"].items():
        rows = [["items", *(str(group["items"]) for group in groups.values())]]
        for variant in variants:
            rows.append([variant["name"], *map(_mean, variant["scores"][metric]["by"][field].values())])
        yield Table([f"{title(metric)} by {field}", *groups], rows)


def _mean(entry: dict[str, Any]) -> str:
    return f"{entry['score']:.2f}" + (f" ± {entry['std']:.2f}" if "std" in entry else "")
