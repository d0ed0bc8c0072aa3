"""The results of `evaluate` as plain text, Markdown or LaTeX."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tabulate import tabulate

from graph2text.evaluation import faults
from graph2text.evaluation.metrics import METRICS
from graph2text.evaluation.resampling import MetricResults
from graph2text.text.terminal import printable

STYLES = ("text", "markdown", "latex")


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def lines(results: MetricResults, name: str, style: str = "text") -> Iterator[str]:
    """`name` is the first system's. Plain text gives each metric a line, if that says all."""
    first = next(iter(results.values()))
    if style == "text" and "name" not in first and len(systems(first)) <= 2:
        yield from _metric_lines(results)
        for table in _breakdowns(results):
            yield from ("", formatted(table, style))
        return
    scores = {metric: result for metric, result in results.items() if metric in METRICS}
    rates = {metric: result for metric, result in results.items() if metric not in METRICS}
    for table in (*(_system_rows(part, name) for part in (scores, rates) if part), *_breakdowns(results)):
        yield from (formatted(table, style), "")
    for metric, result in results.items():
        yield note(title(metric), result["signature"], style)


def note(subject: str, text: str, style: str) -> str:
    """A line below a table."""
    return {"text": "{}: {}", "markdown": "- {}: `{}`", "latex": "% {}: {}"}[style].format(subject, text)


def title(metric: str) -> str:
    return METRICS.get(metric) or faults.title(metric)


def systems(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Each system's entry for one metric."""
    return [result, *result.get("comparisons", {}).values()]


def _spread(entry: dict[str, Any]) -> str:
    spread = f" ± {entry['std']:.2f}" if "std" in entry else ""
    if "interval" in entry:
        spread += " [{:.2f}, {:.2f}]".format(*entry["interval"])
    return spread


def _metric_lines(results: MetricResults) -> list[str]:
    rows = []
    for metric, result in results.items():
        row = [title(metric), f"{result['score']:.2f}{_spread(result)}"]
        for name, rival in result.get("comparisons", {}).items():
            figures = f"{rival['score']:6.2f}{_spread(rival)}"
            row.append(f"against {figures} for {_label(name)}, p = {rival['p_value']:.3f}")
        rows.append([*row, result["signature"]])
    return str(
        tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=["left", "right"])
    ).splitlines()


def _system_rows(results: MetricResults, name: str) -> Table:
    """A row for each system, and then one with the p-values of each comparison with the first."""
    rivals = list(next(iter(results.values())).get("comparisons", {}))
    by_system = list(zip(*map(systems, results.values()), strict=True))
    rows = [
        [label, *(f"{entry['score']:.2f}{_spread(entry)}" for entry in entries)]
        for label, entries in zip([name, *rivals], by_system, strict=True)
    ]
    for rival, entries in zip(rivals, by_system[1:], strict=True):
        label = "p-value" if len(rivals) == 1 else f"p-value against {rival}"
        rows.append([label, *(f"{entry['p_value']:.3f}" for entry in entries)])
    return Table(["system", *map(title, results)], rows)


def _breakdowns(results: MetricResults) -> Iterator[Table]:
    """Return the tables by group, with a column for each metric and system. Rates are left out."""
    headings, columns = [], []
    for metric, result in results.items():
        if "by" in result and metric in METRICS:
            headings += [title(metric), *result.get("comparisons", {})]
            columns += [entry["by"] for entry in systems(result)]
    if not columns:
        return
    for field, groups in columns[0].items():
        rows = [
            [group, str(entry["items"]), *(f"{by[field][group]['score']:.2f}" for by in columns)]
            for group, entry in groups.items()
        ]
        yield Table([field, "items", *headings], rows)


def formatted(table: Table, style: str) -> str:
    header = [_label(heading, style) for heading in table.header]
    rows = [[_label(label, style), *cells] for label, *cells in table.rows]
    alignment = ["left"] + ["right"] * (len(header) - 1)
    options = {"disable_numparse": True, "colalign": alignment}
    if style == "text":  # as a row, the header gets no padding of its own
        return str(tabulate([header, *rows], tablefmt="plain", **options))
    if style == "markdown":
        return str(tabulate(rows, header, "pipe", **options))
    text = str(tabulate(rows, header, "latex_booktabs", **options))
    text = re.sub(r"(?m)^ (?=[\[*])", " {}", text)  # LaTeX would read `[` or `*` as part of the \\ before it
    return text.replace("±", r"$\pm$").replace("|", r"\textbar{}")


def _label(text: str, style: str = "text") -> str:
    """Escape a name for the table's markup. `tabulate` escapes most of LaTeX, and none of Markdown."""
    label = printable(" ".join(text.split()))
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", label) if style == "markdown" else label
