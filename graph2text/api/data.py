"""Reading and preparing. None of it needs torch."""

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
    with_texts,
)
from graph2text.core.errors import UserError, suggest
from graph2text.core.example import Example
from graph2text.formats.lines import refuse_overwrite
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS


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
