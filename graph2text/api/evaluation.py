"""Scoring texts: reading each argument, from files or lists, so that all match item for item."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graph2text import formats
from graph2text.api.arguments import File, Items, choice, sort_out, texts_of
from graph2text.api.reading import Columns, Reading
from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.evaluation import files
from graph2text.evaluation.groups import Groups
from graph2text.evaluation.options import ScoringOptions
from graph2text.evaluation.scoring import Evaluation, System
from graph2text.formats import Selection
from graph2text.formats.files.lines import refuse_overwrite

logger = logging.getLogger(__name__)

Outputs = File | Iterable[str] | Iterable[Sequence[str] | os.PathLike[str]]
Run = Path | list[str]  # one seed's outputs


def evaluate(
    outputs: Outputs,
    references: Items | None = None,
    *,
    graphs: Items | None = None,
    task: str | None = None,
    metrics: Sequence[str] | None = None,
    protocol: str | None = None,
    lemmas: bool = False,
    lowercase: bool = False,
    tokenize: str | None = None,
    confidence: bool = False,
    facts: bool = True,
    compare: Outputs | Mapping[str, Outputs] | None = None,
    name: str | None = None,
    report: File | None = None,
    meteor_language: str = "en",
    meteor_jar: File | None = None,
    format: str | None = None,
    hyp_format: str | None = None,
    encoding: str = "utf-8",
    hyp_encoding: str | None = None,
    skip_invalid: bool = False,
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
) -> dict[str, Any]:
    """Score texts, and return the object of `g2t evaluate --json`. The keywords are its flags.

    `outputs` is a file or a list with a text for each item. Several seeds are a list of such lists, or of
    `Path`s. `compare` is another system in the same form, or a dict of systems by name.
    `references` is a file, a list of `Path`s with alternatives, or has a text or a list of texts for each
    item. `graphs` add faithfulness and scores by size, and their sentences are the default references.
    """
    options = ScoringOptions(
        task=task,
        metrics=[metrics] if isinstance(metrics, str) else list(metrics or ()),
        protocol=protocol,
        lemmas=lemmas,
        lowercase=lowercase,
        tokenize=tokenize,
        confidence=confidence or report is not None,
        facts=facts,
        meteor_language=meteor_language,
        meteor_jar=None if meteor_jar is None else Path(meteor_jar),
    )
    choice("format", format, formats.TEXT_FORMATS)
    choice("hyp_format", hyp_format, formats.TEXT_FORMATS)
    reader = _Reader(
        options=options,
        selection=Reading.among(locals()).selection,
        format=format,
        hyp_format=hyp_format,
        encoding=encoding,
        hyp_encoding=hyp_encoding,
        skip_invalid=skip_invalid,
        report=None if report is None else Path(report),
    )
    ours = _runs(outputs, "outputs")
    systems = [(name or _default_name(ours, "system"), ours), *_rivals(compare).items()]
    try:
        evaluation = reader.read(systems, references, graphs)
        results = evaluation.results
        if report is not None:
            from graph2text.evaluation.report import render

            storage.write_bytes(Path(report), render(evaluation))
    except MemoryError:
        raise UserError("there is not enough memory to score these; score fewer items at once") from None
    return {metric: {"name": name, **result} for metric, result in results.items()} if name else results


def _rivals(compare: Outputs | Mapping[str, Outputs] | None) -> dict[str, list[Run]]:
    if compare is None:
        return {}
    if isinstance(compare, Mapping):
        return {str(name): _runs(outputs, f"compare[{name!r}]") for name, outputs in compare.items()}
    runs = _runs(compare, "compare")
    return {_default_name(runs, "compared system"): runs}


def _default_name(runs: Sequence[Run], otherwise: str) -> str:
    return str(runs[0]) if isinstance(runs[0], Path) else otherwise


def _runs(outputs: Outputs, place: str) -> list[Run]:
    """A string is a path when it stands alone, and a text in a list."""
    wanted = "expected a list with a string for each item, or a file's name"
    if isinstance(outputs, str | os.PathLike):
        try:
            sort_out(outputs, place)
        except UserError:
            raise UserError(f"{wanted}, and there is no such file", place) from None
        return [Path(outputs)]
    items: list[Any] = list(outputs) if isinstance(outputs, Iterable) else []
    seeds = (
        items if items and all(isinstance(item, list | tuple | os.PathLike) for item in items) else [items]
    )
    runs: list[Run] = []
    for seed in seeds:
        if isinstance(seed, os.PathLike):
            runs.append(Path(seed))
        elif seed and all(isinstance(text, str) for text in seed):
            runs.append([" ".join(text.split()) for text in seed])
        else:
            raise UserError(wanted, place)
    return runs


@dataclass(frozen=True, kw_only=True)
class _Reader:
    options: ScoringOptions
    selection: Selection
    format: str | None
    hyp_format: str | None
    encoding: str
    hyp_encoding: str | None
    skip_invalid: bool
    report: Path | None

    def read(
        self, systems: Sequence[tuple[str, list[Run]]], references: Items | None, graphs: Items | None
    ) -> Evaluation:
        if references is None and graphs is None:
            raise UserError(f"scores need references; give {option('references')} or {option('graphs')}")
        reference_paths, reference_items = sort_out(references, "references")
        graph_paths, graph_items = sort_out(graphs, "graphs")
        output_paths = [str(run) for _, runs in systems for run in runs if isinstance(run, Path)]
        self._validate_report([*output_paths, *reference_paths, *graph_paths])
        if output_paths and self.encoding != "utf-8" and not self.hyp_encoding:
            fix = f"if `g2t decode` wrote it, add {option('hyp_encoding', 'utf-8')}"
            logger.warning("%s is read as %s too; %s", output_paths[0], self.encoding, fix)

        examples = self._graphs(graph_paths, graph_items)
        groups: Groups = {}
        if references is None:
            wanted = files.own_references(examples, self.options.task, self.options.view) if examples else []
        elif reference_paths:
            wanted = files.read_references(
                reference_paths, self.format, self.encoding, self.options.view, self.selection
            )
            groups = files.read_groups(
                reference_paths[0], len(wanted), self.format, self.encoding, self.selection
            )
        else:
            wanted = self._listed_references(reference_items)

        # The references, or else the graphs, say how many items every other argument must have.
        kind, paths, count = "references", reference_paths, len(wanted)
        if references is None:
            kind, paths, count = "graphs", graph_paths, len(examples)
        anchor = paths[0] if paths else option(kind)
        if graphs is not None:
            formats.fit([["graph"]] * len(examples), count, (graph_paths or ["graphs"])[0], anchor)
        read = [
            System(name, [self._outputs(run, count, kind, anchor) for run in runs]) for name, runs in systems
        ]
        return Evaluation(read, wanted, examples, groups, self.options)

    def _validate_report(self, inputs: Sequence[str]) -> None:
        if self.report is None:
            return
        refuse_overwrite(inputs, self.report, option("report"))
        if self.report.suffix.lower() not in (".html", ".htm"):  # so a typo cannot overwrite an input
            raise UserError("a report's name must end in .html", self.report)

    def _graphs(self, paths: list[str], items: list[object]) -> list[Example | None]:
        task, examples = self.options.task, []
        for path in paths:
            examples += files.read_graphs(path, task, self.encoding, self.skip_invalid, self.selection)
        reading = Reading(skip_invalid=self.skip_invalid, **vars(self.selection))
        examples += reading.for_task(items, task)
        if examples and not any(examples):
            raise UserError("no usable graph is left", "graphs")
        return examples

    def _listed_references(self, items: Sequence[object]) -> list[list[str]]:
        if self.options.lemmas:
            raise UserError(f"{option('lemmas', True)} needs a treebank, and this is a list", "references")
        references = [texts_of(item, f"references[{i}]") for i, item in enumerate(items)]
        if [] in references:
            raise UserError(f"item {references.index([]) + 1} has no reference")
        return references

    def _outputs(self, run: Run, count: int, kind: str, anchor: str) -> list[str]:
        if isinstance(run, Path):
            encoding = self.hyp_encoding or self.encoding
            return files.read_hypotheses(
                str(run), count, anchor, self.hyp_format, encoding, self.options.view
            )
        if len(run) != count:
            raise UserError(f"there are {len(run)} outputs but {count} {kind}; they must match")
        return run
