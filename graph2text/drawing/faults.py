"""A graph drawn with what some texts got wrong."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from graph2text.core.example import Edge, Graph
from graph2text.drawing.graphs import Mark, draw
from graph2text.drawing.svg import Picture

# By system's letter, a record of `check --json` or `decode --json`. It may lack `facts` or `faithfulness`.
Checks = Mapping[str, Mapping[str, Any]]


def draw_faults(graph: Graph, checks: Checks) -> Picture:
    """With several systems, badges say whose fault each is."""
    return draw(graph, _node_marks(graph, checks), _edge_marks(graph, checks))


def _node_marks(graph: Graph, checks: Checks) -> dict[int, Mark]:
    """Return each faulty node's mark. The parts of an AMR name get the name's mark."""
    faults: dict[int, dict[str, str]] = defaultdict(dict)
    for letter, check in checks.items():
        for fault in ("repeated", "missing"):
            for finding in check.get("faithfulness", {}).get(fault, ()):
                faults[finding["node"]][letter] = fault
    marks = {}
    for node, by_letter in faults.items():
        kind = "missing" if "missing" in by_letter.values() else "repeated"
        note = ", ".join(f"{fault} in {letter}" for letter, fault in by_letter.items())
        marks[node] = Mark(kind, note, list(by_letter)) if len(checks) > 1 else Mark(kind, kind)
    for edge in graph.edges:
        if edge.source in faults and graph.nodes[edge.source].label == "name" and edge.label.startswith("op"):
            marks[edge.target] = marks[edge.source]._replace(badges=())
    return marks


def _edge_marks(graph: Graph, checks: Checks) -> dict[Edge, Mark]:
    if not checks or not all(check.get("facts") for check in checks.values()):
        return {}
    marks = {}
    for i, edge in enumerate(graph.edges):
        statuses = {letter: check["facts"][i]["status"] for letter, check in checks.items()}
        faults = {letter: status for letter, status in statuses.items() if status != "stated"}
        if not faults:
            marks[edge] = Mark("stated", "stated")
        elif len(checks) > 1:
            note = ", ".join(f"{status} in {letter}" for letter, status in faults.items())
            marks[edge] = Mark("unstated", note, list(faults))
        else:
            marks[edge] = Mark("unstated", *faults.values())
    return marks
