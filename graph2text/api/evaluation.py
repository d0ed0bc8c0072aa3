"""Scoring texts. None of it needs torch."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from graph2text.api.arguments import File, Items, choice, sort_out, texts_of
from graph2text.api.data import read
from graph2text.core.errors import UserError
from graph2text.formats.lines import refuse_overwrite

Outputs = Iterable[str] | Iterable[Sequence[str]]


def evaluate(
    outputs: Outputs,
    references: Items | None = None,
    *,
    graphs: Items | None = None,
    task: str | None = None,
    metrics: Sequence[str] | None = None,
    protocol: str | None = None,
    lowercase: bool = False,
    tokenize: str | None = None,
    confidence: bool = False,
    compare: Outputs | None = None,
    report: File | None = None,
    meteor_language: str = "en",
    meteor_jar: File | None = None,
) -> dict[str, Any]:
    """Score texts, and return the object of `g2t evaluate --json`. The keywords are its flags.

    `outputs` has a text for each item, or is several such lists from different seeds. `references` is a
    file, or has a text or a list of texts for each item. `graphs` add faithfulness and scores by size,
    and their sentences are the default references.
    """
    from graph2text.evaluation import files, scoring
    from graph2text.evaluation.protocols import PROTOCOLS

    choice("protocol", protocol, PROTOCOLS)
    view = PROTOCOLS[protocol].view if protocol else "text"
    (paths, items), groups = sort_out(references, "references"), None
    graph_paths, graph_items = sort_out(graphs, "graphs")
    if report is not None:
        refuse_overwrite([*paths, *graph_paths], Path(report), "`report`")
    examples = None if graphs is None else read([*map(Path, graph_paths), *graph_items], task=task)
    if paths:
        wanted = files.read_references(paths, None, "utf-8", view)
        groups = files.read_groups(paths[0], len(wanted), None, "utf-8")
    elif references is None:
        wanted = files.own_references(examples, task, view) if examples else []
    else:
        wanted = [texts_of(item, f"references[{i}]") for i, item in enumerate(items)]
    return scoring.evaluate(
        _runs(outputs, "outputs"),
        wanted if wanted or references is not None else None,
        graphs=examples,
        task=task,
        metrics=[metrics] if isinstance(metrics, str) else metrics,
        protocol=protocol,
        lowercase=lowercase,
        tokenize=tokenize,
        confidence=confidence,
        compare=None if compare is None else _runs(compare, "compare"),
        groups=groups,
        report=None if report is None else Path(report),
        meteor_language=meteor_language,
        meteor_jar=None if meteor_jar is None else Path(meteor_jar),
    )


def _runs(outputs: Outputs, name: str) -> list[list[str]]:
    """A list of texts for each seed."""
    items: list[Any] = list(outputs) if isinstance(outputs, Iterable) and not isinstance(outputs, str) else []
    runs = items if all(isinstance(item, list | tuple) for item in items) else [items]
    if not any(runs) or not all(isinstance(text, str) for run in runs for text in run):
        raise UserError("expected a list with a string for each item", name)
    return [[" ".join(text.split()) for text in run] for run in runs]
