"""Checking anyone's texts against their graphs. Only the network that reads relations needs torch."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from graph2text.api.arguments import DEVICES, File, Items, choice, sort_out
from graph2text.api.beside import Beside, require_one_table, rereadable, write_beside
from graph2text.api.decoding import GraphInput
from graph2text.api.reading import Columns, Reading
from graph2text.api.writing import require_writable
from graph2text.checking import facts
from graph2text.checking.summary import CheckSummary
from graph2text.checking.verdicts import SKIPPED, Verdict
from graph2text.composing.templates import Templates, as_templates
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.evaluation.files import read_hypotheses
from graph2text.formats import TEXT_FORMATS
from graph2text.formats.tables.writers import SUFFIXES, is_table
from graph2text.tasks import TASKS, likeliest_task

logger = logging.getLogger(__name__)

CHUNK = 128  # items that are checked, and given, together
COLUMNS = "faithful", "faithfulness_score", "faults"  # that are written beside the rows
NO_NETWORK = (
    f"`{facts.CHECKER}` is not installed, so relations were not checked: only values and names "
    "are compared. To install it, run in a clone of graph2text: pip install ./data/models"
)

Pair = tuple[Example | None, str]  # a graph, or None if it was skipped, and its text


class CheckOptions(NamedTuple):
    task: str | None = None
    templates: File | Templates | None = None
    device: str = "auto"
    allow_omissions: bool = False


class CheckRecords(list[dict[str, Any]]):
    """The objects of `g2t check --json`, with what they come to."""

    summary: CheckSummary


def check(
    graphs: Items,
    texts: Items | None = None,
    *,
    allow_omissions: bool = False,
    doubtful_first: bool = False,
    out: File | None = None,
    task: str | None = None,
    templates: File | None = None,
    device: str = "auto",
    format: str | None = None,
    text_format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
) -> CheckRecords:
    """Say which facts of its graph each text states, omits or contradicts, and what it adds.

    `texts` is a file, or has a string for each graph. Without it, the texts are under `text_key`.
    The keywords are the command's flags. `.summary.share` is the share of faithful texts.
    """
    reading = Reading.among(locals())
    options = CheckOptions(task, templates, device, allow_omissions)
    run = CheckRun(graphs, texts, reading.with_templates(templates), options, text_format)
    records = CheckRecords(record_of(verdict) for verdict in run.verdicts(doubtful_first, out))
    records.summary = run.summary
    return records


def record_of(verdict: Verdict | None) -> dict[str, Any]:
    return verdict.as_json() if verdict else deepcopy(SKIPPED)


class CheckRun:
    """One input's check. `summary` is complete once `verdicts` has been read to its end."""

    def __init__(
        self,
        graphs: Items,
        texts: Items | None,
        reading: Reading,
        options: CheckOptions,
        text_format: str | None,
    ) -> None:
        choice("text_format", text_format, TEXT_FORMATS)
        self.graphs, self.texts, self.text_format = GraphInput(graphs, reading), texts, text_format
        self.options, self.summary = options, CheckSummary()

    def verdicts(self, doubtful_first: bool = False, out: File | None = None) -> Iterator[Verdict | None]:
        """That of a skipped graph is None. The table `out` gets the input's rows and verdicts."""
        found = (verdict for _, verdict in self._checked()) if out is None else self._written(Path(out))
        if doubtful_first:
            return iter(sorted(found, key=lambda one: (one.faithful, one.score) if one else (False, -1.0)))
        return found

    def _checked(self) -> Iterator[tuple[Example | None, Verdict | None]]:
        for example, verdict in check_pairs(self._pairs(), self.options):
            self.summary.add(verdict)
            yield example, verdict
        if self.graphs.paths and self.summary.texts == self.summary.skipped:
            raise UserError("no usable graph is left", ", ".join(self.graphs.paths))

    def _written(self, out: Path) -> Iterator[Verdict | None]:
        if not is_table(out):
            raise UserError(
                f"{option('out')} writes a table, so its name must end in {', '.join(SUFFIXES)}", out
            )
        require_one_table(self.graphs.paths, out)
        texts = [] if self.texts is None else sort_out(self.texts, "texts")[0]
        read = [*texts, as_templates(self.options.templates).path]
        require_writable(out, self.graphs, [Path(path) for path in read if path])
        items = []
        with rereadable(self.graphs.paths) as self.graphs.paths:
            for example, verdict in self._checked():
                if example and verdict:
                    cells = verdict.faithful, round(verdict.score, 4), "; ".join(verdict.faults())
                    items.append(Beside(example.id, example.rows, cells))
                yield verdict
            write_beside(out, COLUMNS, lambda: items, self.graphs)

    def _pairs(self) -> Iterator[Pair]:
        reading, task = self.graphs.reading, self.options.task
        choice("task", task, TASKS)
        validate = TASKS[task].validate_input if task else lambda example: None
        examples = reading.items(self.graphs.paths, self.graphs.objects, task, validate)
        if self.texts is None:
            return _with_own_texts(examples, is_named=reading.text_key is not None)
        listed, (paths, items) = list(examples), sort_out(self.texts, "texts")
        if len(paths) > 1:
            raise UserError("expected one file, or a list with a string for each graph", "texts")
        if paths:
            name, selection = ", ".join(self.graphs.paths) or "graphs", reading.selection
            texts = read_hypotheses(
                paths[0], len(listed), name, self.text_format, reading.encoding, "text", selection
            )
        elif len(texts := _strings(items)) != len(listed):
            counts = f"this has {len(texts)} items but graphs has {len(listed)}"
            raise UserError(f"{counts}; they must match item for item", "texts")
        return zip(listed, texts, strict=True)


def check_pairs(
    pairs: Iterable[Pair], options: CheckOptions
) -> Iterator[tuple[Example | None, Verdict | None]]:
    """Each graph with its verdict, as they are ready. Unless a task is named, the first graphs show it."""
    choice("device", options.device, DEVICES)
    templates = None if options.templates is None else as_templates(options.templates)
    task, waiting = TASKS[options.task] if options.task else None, iter(pairs)
    judge, is_loaded = None, False
    while chunk := list(islice(waiting, CHUNK)):
        examples, texts = [e for e, _ in chunk if e], [text for e, text in chunk if e]
        task = task or (likeliest_task(*examples) if examples else None)
        found: list[Verdict] = []
        if task:
            for example in examples:
                task.validate_input(example)
            if not is_loaded and any(facts.has_facts(example, task) for example in examples):
                judge, is_loaded = (
                    facts.load_checker(options.device) if facts.checker_available() else None,
                    True,
                )
                if not judge:
                    logger.warning(NO_NETWORK)
            found = facts.check_texts(examples, texts, task, judge, templates, options.allow_omissions)
        verdicts = iter(found)
        yield from ((example, next(verdicts) if example else None) for example, _ in chunk)


def _with_own_texts(examples: Iterable[Example | None], is_named: bool) -> Iterator[Pair]:
    """An empty cell is an empty text. If no column is named, the first graph must show that there is one."""
    for example in examples:
        if example and len(example.texts) > 1:
            advice = (
                f"name one column with {option('text_key')}, or part the rows with {option('group', 'row')}"
            )
            raise example.error(f"this has {len(example.texts)} texts, and must have one; {advice}")
        if example and not example.texts and not is_named:
            raise example.error(
                f"this has no text; give the texts too, or name their column with {option('text_key')}"
            )
        is_named = is_named or example is not None
        yield example, "".join(example.texts) if example else ""


def _strings(items: Sequence[object]) -> list[str]:
    texts = []
    for i, item in enumerate(items):
        if not isinstance(item, str):
            raise UserError(f"expected a string, not {item!r}", f"texts[{i}]")
        texts.append(item)
    return texts
