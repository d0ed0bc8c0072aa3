"""What `decode --json` says of a composed text."""

from typing import Any

from graph2text.composing.filling import Composed
from graph2text.core.example import Graph
from graph2text.graphs.facts import typed_facts


def composed_record(graph: Graph, composed: Composed) -> dict[str, Any]:
    """It has the keys of a checked text's record. Every fact was put in, so none was checked."""
    facts = []
    for edge, fact, spans, source in zip(
        graph.edges, typed_facts(graph), composed.spans, composed.sources, strict=True
    ):
        record = {
            "triple": [graph.nodes[edge.source].label, edge.label, graph.nodes[edge.target].label],
            "stated": True,
            "probability": 1.0,
            "status": "stated",
            "spans": [list(span) for span in spans],
            "source": source,
        }
        cell = {"row": fact.row, "column": fact.property.column}
        facts.append(record if fact.property.column is None else record | cell)
    return {
        "faithfulness": {"missing": [], "repeated": [], "invented": []},
        "faithful": True,
        "faithfulness_score": 1.0,
        "facts": facts,
        "added": [],
        "added_spans": [],
        "paragraphs": composed.paragraphs,
        "plain": [],
    }
