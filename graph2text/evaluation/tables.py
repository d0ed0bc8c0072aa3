"""The results of `evaluate` as plain text, Markdown or LaTeX."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tabulate import tabulate

from graph2text.evaluation import faults
from graph2text.evaluation.metrics import METRICS
from graph2text.evaluation.resampling import Results

STYLES = ("text", "markdown", "latex")


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def lines(results: Results, names: Sequence[str], style: str = "text") -> Iterator[str]:
    """`names` are those of the system and, if there is one, its rival."""
    if style == "text":
        yield from _plain_scores(results, names)
        yield from (line for table in _breakdowns(results) for line in ("", *_plain(table)))
        return
    scores = ({name: r for name, r in results.items() if (name in METRICS) == kind} for kind in (True, False))
    for table in (*(_scores(part, names) for part in scores if part), *_breakdowns(results)):
        yield from (_markup(table, style), "")
    for name, result in results.items():
        signature = result["signature"]
        yield f"% {title(name)}: {signature}" if style == "latex" else f"- {title(name)}: `{signature}`"


def title(name: str) -> str:
    return METRICS.get(name) or faults.title(name)


def systems(result: dict[str, Any]) -> list[dict[str, Any]]:
    return [result, result["compare"]] if "compare" in result else [result]


def _cell(result: dict[str, Any], width: int = 0) -> str:
    cell = f"{result['score']:{width}.2f}"
    cell += f" ± {result['std']:.2f}" if "std" in result else ""
    return cell + (" [{:.2f}, {:.2f}]".format(*result["interval"]) if "interval" in result else "")


def _plain_scores(results: Results, names: Sequence[str]) -> Iterator[str]:
    rows = []
    for name, result in results.items():
        row = [title(name), _cell(result, 6)]
        if other := result.get("compare"):
            row += [f"against {_cell(other, 6)} for {names[1]}, p = {other['p_value']:.3f}"]
        rows.append([*row, result["signature"]])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _scores(results: Results, names: Sequence[str]) -> Table:
    columns = [systems(result) for result in results.values()]
    rows = [[name, *(_cell(column[i]) for column in columns)] for i, name in enumerate(names)]
    if len(names) > 1:
        rows.append(["p-value", *(f"{column[1]['p_value']:.3f}" for column in columns)])
    return Table(["system", *(title(name) for name in results)], rows)


def _breakdowns(results: Results) -> Iterator[Table]:
    """With a rival, its column follows each of ours. The faithfulness rates would make them too wide."""
    columns = [
        (heading, system["by"])
        for name, result in results.items()
        if "by" in result and name in METRICS
        for heading, system in zip((title(name), "compared"), systems(result), strict=False)
    ]
    for field, groups in columns[0][1].items() if columns else ():
        rows = [
            [group, str(entry["items"]), *(f"{by[field][group]['score']:6.2f}" for _, by in columns)]
            for group, entry in groups.items()
        ]
        yield Table([field, "items", *(heading for heading, _ in columns)], rows)


def _plain(table: Table) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(table.header, *table.rows, strict=True))
    for label, *cells in (table.header, *table.rows):
        yield "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])


def _markup(table: Table, style: str) -> str:
    """Names of files and categories stay text. `tabulate` escapes most of LaTeX, and none of Markdown."""
    rows = [[" ".join(label.split()), *cells] for label, *cells in table.rows]
    options = {"disable_numparse": True, "colalign": ["left"] + ["right"] * (len(table.header) - 1)}
    if style == "markdown":
        rows = [[re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", label), *cells] for label, *cells in rows]
        return str(tabulate(rows, table.header, "pipe", **options))
    latex = tabulate(rows, table.header, "latex_booktabs", **options)
    latex = re.sub(r"(?m)^ (?=[\[*])", " {}", latex)  # either would be read as part of the \\ before it
    return latex.replace("±", r"$\pm$").replace("|", r"\textbar{}")
