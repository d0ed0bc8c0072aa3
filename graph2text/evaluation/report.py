"""One page that needs no network: the scores, their breakdowns, and every example.

The examples travel as compressed JSON, and the page builds only those in view, so its size hardly slows it.
"""

import base64
import gzip
import io
import json
from collections.abc import Iterable, Iterator
from string import ascii_uppercase
from typing import Any

from graph2text.core.shape import shape
from graph2text.drawing import pages
from graph2text.drawing.faults import draw_faults
from graph2text.evaluation import differences, tables
from graph2text.evaluation.metrics import METRICS
from graph2text.evaluation.scoring import Evaluation


def render(evaluation: Evaluation) -> bytes:
    letters = [_letter(i) for i in range(len(evaluation.names))]
    entries = {name: tables.systems(result) for name, result in evaluation.results.items()}
    html = pages.render(
        __package__,
        "report",
        scores={name: systems for name, systems in entries.items() if name in METRICS},
        rates={name: systems for name, systems in entries.items() if name not in METRICS},
        title=tables.title,
        letters=letters,
        names=evaluation.names,
        count=len(evaluation.runs[0]),
        setup=_packed([{"letters": letters, "groups": evaluation.groups}]),
        examples=_packed(_examples(evaluation, letters)),
    )
    return html.encode(errors="replace")


def _letter(system: int) -> str:
    """
    >>> _letter(0), _letter(25), _letter(26)
    ('A', 'Z', 'A2')
    """
    lap, place = divmod(system, len(ascii_uppercase))
    return f"{ascii_uppercase[place]}{lap + 1}" if lap else ascii_uppercase[place]


def _packed(records: Iterable[object]) -> str:
    """JSON Lines, compressed as they come, in Base64."""
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        for record in records:
            file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    return base64.b64encode(packed.getbuffer()).decode()


def _examples(evaluation: Evaluation, letters: list[str]) -> Iterator[dict[str, Any]]:
    """What the page shows of each item. A system's texts are those of its first seed."""
    runs = [runs.start for runs in evaluation.runs_of]
    scores = evaluation.sentence_scores() if evaluation.references else None
    for i in range(len(evaluation.runs[0])):
        references = evaluation.references[i] if evaluation.references else []
        example = evaluation.graphs[i] if evaluation.graphs else None
        systems = []
        for run in runs:
            text = evaluation.runs[run][i]
            system: dict[str, Any] = {"output": [("", text)], "check": {}}
            if scores is not None:
                closest = differences.closest(text, references)
                output, reference = differences.mark(text, closest, evaluation.options.ignores_case)
                system |= {"output": output, "reference": reference, "score": round(scores[run, i], 2)}
            if example and (text_check := evaluation.checked[run][i]):
                system["check"] = text_check.as_json()
            systems.append(system)
        entry: dict[str, Any] = {"id": "", "labels": [], "references": references, "systems": systems}
        if example:
            graph = example.graph
            checks = {letter: system["check"] for letter, system in zip(letters, systems, strict=True)}
            entry |= {
                "id": example.id,
                "labels": [node.label for node in graph.nodes] + [edge.label for edge in graph.edges],
                "svg": draw_faults(graph, checks).element(),
                **shape(graph)._asdict(),
            }
        yield entry
