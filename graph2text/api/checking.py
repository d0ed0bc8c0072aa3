"""Checking anyone's texts against their graphs. Only graphs of triples need torch, for the checker."""

from collections.abc import Iterator, Sequence
from typing import Any

from graph2text.api.arguments import File, Items, choice, sort_out
from graph2text.api.reading import Columns, Reading
from graph2text.checking.facts import Verdict, check_texts, has_facts, load_checker
from graph2text.composing.plain import read_templates
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.evaluation.files import read_hypotheses
from graph2text.tasks import TASKS, likeliest_task

CHUNK = 256  # items that are checked, and given, together


def check(
    graphs: Items,
    texts: Items,
    *,
    task: str | None = None,
    templates: File | None = None,
    device: str = "auto",
    format: str | None = None,
    encoding: str = "utf-8",
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
) -> list[dict[str, Any]]:
    """Say which facts of its graph each text states, and what it adds: the objects of `g2t check --json`.

    `texts` is a file, or has a string for each graph. The keywords are the command's flags.
    """
    reading = Reading(
        format=format,
        encoding=encoding,
        group=group,
        subject=subject,
        graph_key=graph_key,
        text_key=text_key,
        sheet=sheet,
        columns=columns,
    ).with_templates(templates)
    examples = reading.for_task(graphs, task)
    paths, items = sort_out(texts, "texts")
    if len(paths) > 1:
        raise UserError("expected one file, or a list with a string for each graph", "texts")
    given = (
        read_hypotheses(paths[0], len(examples), "graphs", None, encoding, selection=reading.selection)
        if paths
        else _strings(items)
    )
    if len(given) != len(examples):
        counts = f"this has {len(given)} items but graphs has {len(examples)}"
        raise UserError(f"{counts}; they must match item for item", "texts")
    return [verdict.as_json() for verdict in verdicts(examples, given, task, templates, device) if verdict]


def verdicts(
    examples: Sequence[Example | None],
    texts: Sequence[str],
    task: str | None = None,
    templates: File | None = None,
    device: str = "auto",
) -> Iterator[Verdict | None]:
    """One for each item, as they are ready. That of a skipped graph is None."""
    choice("device", device, ("auto", "cpu", "cuda"))
    usable = [example for example in examples if example]
    chosen = TASKS[task] if task else likeliest_task(*usable) if usable else TASKS["kg"]
    for example in usable:
        chosen.validate_input(example)
    wordings = None if templates is None else read_templates(templates)
    reader = load_checker(device) if any(has_facts(example, chosen) for example in usable) else None
    for start in range(0, len(examples), CHUNK):
        chunk = list(zip(examples[start : start + CHUNK], texts[start : start + CHUNK], strict=True))
        kept = [(example, text) for example, text in chunk if example]
        found = iter(check_texts([e for e, _ in kept], [text for _, text in kept], chosen, reader, wordings))
        yield from (next(found) if example else None for example, _ in chunk)


def _strings(items: Sequence[object]) -> list[str]:
    texts = []
    for i, item in enumerate(items):
        if not isinstance(item, str):
            raise UserError(f"expected a string, not {item!r}", f"texts[{i}]")
        texts.append(item)
    return texts
