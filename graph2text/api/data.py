"""Reading, preparing and scoring. None of it needs torch."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph2text import formats
from graph2text.api.arguments import (
    File,
    Items,
    choice,
    examples_of,
    read_all,
    sort_out,
    stringify_paths,
    texts_of,
    with_texts,
)
from graph2text.core.errors import UserError, suggest
from graph2text.core.example import Example
from graph2text.formats.lines import refuse_overwrite
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS

Outputs = Iterable[str] | Iterable[Sequence[str]]


def read(
    graphs: Items, *, task: str | None = None, format: str | None = None, encoding: str = "utf-8"
) -> list[Example]:
    """The graphs of a file or a list, with their references. With `task`, each must suit that task."""
    examples = examples_of(graphs, task, format, encoding)
    for example in examples:
        if task:
            TASKS[task].validate_input(example)
    return examples


def preprocess(
    train: Items,
    out: File,
    *,
    task: str | None = None,
    dev: Items | None = None,
    train_target: Items | None = None,
    dev_target: Items | None = None,
    start: File | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    **settings: Any,
) -> Path:
    """Prepare a corpus in the folder `out`, as `g2t preprocess` does, and return that folder.

    A target is a file, or a list with a text or a list of texts for each graph. `start` is a model to
    fine-tune. `settings` are the command's, such as `merges=2000` or `anonymize=False`.
    """
    from graph2text.prepared import preprocess as library

    choice("task", task, TASKS)
    choice("format", format, formats.GRAPH_READERS)
    for key in (key for key in settings if key not in Preprocessing.model_fields):
        raise UserError(f"there is no setting `{key}`; {suggest(key, Preprocessing.model_fields)}")
    flags: dict[str, Any] = stringify_paths(settings) | ({"task": task} if task else {})
    if start:
        from graph2text.models.folder import ModelConfig

        codec = ModelConfig.load(Path(start)).codec
        flags["start"], task = (Path(start), codec), codec.settings.task
    reading = task, format, encoding, skip_invalid
    source, flags["train_target"] = _split("train", train, train_target, Path(out), *reading)
    if dev is not None or dev_target is not None:
        flags["dev"], flags["dev_target"] = _split("dev", dev, dev_target, Path(out), *reading)
    library.preprocess(
        source, Path(out), format=format, encoding=encoding, skip_invalid=skip_invalid, **flags
    )
    return Path(out)


def _split(
    name: str,
    graphs: Items | None,
    target: Items | None,
    out: Path,
    task: str | None,
    format: str | None,
    encoding: str,
    skip_invalid: bool,
) -> tuple[list[str] | list[Example], list[str]]:
    """Its graphs, and any files of targets. Graphs in files stay there, unless texts must join them."""
    place = f"{name}_target"
    (paths, items), (target_paths, texts) = sort_out(graphs, name), sort_out(target, place)
    if not (paths or items):
        raise UserError("there are no graphs here", name)
    refuse_overwrite([*paths, *target_paths], out, "`out`")
    listed = target is not None and not target_paths
    if paths and not listed:
        return paths, target_paths
    examples = read_all(paths, items, name, task, format, encoding, skip_invalid)
    if listed:
        examples = with_texts(examples, texts, place, name)
    if not any(examples):
        raise UserError("no usable graph is left", name)
    usable = [example for example in examples if example]
    if task and TASKS[task].translates:  # as in JSON Lines, a sentence's text may now be its translation
        usable = [e if e.graph.kind == "graph" else replace(e, format="jsonl") for e in usable]
    return usable, target_paths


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
