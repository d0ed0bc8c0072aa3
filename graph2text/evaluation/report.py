"""One page that needs no network: the scores, their breakdowns, and every example.

The examples travel as compressed JSON, and the page builds only those in view, so its size hardly slows it.
"""

import base64
import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2

from graph2text import __version__
from graph2text.core.example import Example, Graph
from graph2text.core.shape import shape
from graph2text.drawing import svg
from graph2text.drawing.graphs import Mark, draw
from graph2text.evaluation import differences, metrics, tables
from graph2text.evaluation.faults import Checked
from graph2text.evaluation.groups import Groups
from graph2text.evaluation.resampling import References, Results, Runs
from graph2text.faithfulness.spelling import Findings

LETTERS = "AB"
FAULTS = ("missing", "repeated", "invented")


def render(results: Results, names: Sequence[str], groups: Groups, shown: list[dict[str, Any]]) -> bytes:
    data = {"names": names, "groups": groups, "examples": shown}
    style, script, page = (
        files(__package__).joinpath(f"templates/report.{kind}").read_text(encoding="utf-8")
        for kind in ("css", "js", "html")
    )
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    html = environment.from_string(page).render(
        scores={name: tables.systems(r) for name, r in results.items() if name in metrics.METRICS},
        rates={name: tables.systems(r) for name, r in results.items() if name not in metrics.METRICS},
        title=tables.title,
        systems=list(zip(LETTERS, names, strict=False)),
        count=len(shown),
        version=__version__,
        style=svg.STYLE + style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode(),
    )
    return html.encode(errors="replace")


def examples(
    outputs: Runs, references: References, graphs: Sequence[Example | None], checked: Checked, lowercase: bool
) -> list[dict[str, Any]]:
    """What the page shows of each item, for one system or two. `references` or `graphs` may be empty."""
    scores = metrics.tally("chrf++-sentence", outputs, references, lowercase).counts if references else None
    shown = []
    for i, texts in enumerate(zip(*outputs, strict=True)):
        systems: list[dict[str, Any]] = [{"output": [("", text)], "faults": []} for text in texts]
        entry = {"id": "", "references": references[i] if references else [], "systems": systems}
        if scores is not None:
            for system, text, (score, _) in zip(systems, texts, scores[:, i], strict=True):
                marked = differences.mark(text, differences.closest(text, references[i]), lowercase)
                system.update(output=marked[0], reference=marked[1], score=round(score, 2))
        if graphs and (example := graphs[i]):
            found = [findings for run in checked if (findings := run[i])]
            for system, findings in zip(systems, found, strict=True):
                system["faults"] = [(fault, f.label) for fault in FAULTS for f in getattr(findings, fault)]
            graph = example.graph
            labels = [*(node.label for node in graph.nodes), *(edge.label for edge in graph.edges)]
            entry |= {"id": example.id, "labels": " ".join(labels), **shape(graph)._asdict()}
            entry["svg"] = draw(graph, _marks(graph, found)).element()
        shown.append(entry)
    return shown


def _marks(graph: Graph, found: Sequence[Findings]) -> dict[int, Mark]:
    """With two systems, a node's badges say whose fault it is. An AMR name takes its parts with it."""
    blame: dict[int, dict[str, str]] = defaultdict(dict)
    for letter, findings in zip(LETTERS, found, strict=False):
        for fault in ("repeated", "missing"):
            for finding in getattr(findings, fault):
                blame[finding.node][letter] = fault
    marks = {}
    for node, whose in blame.items():
        kind = "missing" if "missing" in whose.values() else "repeated"
        note = ", ".join(f"{fault} in {letter}" for letter, fault in whose.items())
        marks[node] = Mark(kind, note, "".join(whose)) if len(found) > 1 else Mark(kind, kind)
    for source, role, target, _ in graph.edges:
        if source in blame and graph.nodes[source].label == "name" and role.startswith("op"):
            marks[target] = marks[source]._replace(badge="")
    return marks
