"""Texts in, and the object of `g2t evaluate --json` out."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.evaluation import advice, faults, meteor, metrics, sr19
from graph2text.evaluation.groups import Groups, of_graphs
from graph2text.evaluation.options import ScoringOptions
from graph2text.evaluation.resampling import (
    RESAMPLES,
    SEED,
    MetricResults,
    References,
    Runs,
    Statistics,
    interval,
)
from graph2text.text.terminal import printable

logger = logging.getLogger(__name__)


class System(NamedTuple):
    name: str
    runs: Runs  # its outputs from each training seed


class Evaluation:
    """Some systems' outputs for the same items. The first system is compared with each of the others.

    There may be no `references`, or no `graphs`. A skipped graph is None.

    >>> system = System("ours", [["The cat sat on the mat."]])
    >>> evaluation = Evaluation([system], [["The cat sat on a mat."]], [], {}, ScoringOptions())
    >>> round(evaluation.results["bleu"]["score"], 1)
    48.9
    """

    def __init__(
        self,
        systems: Sequence[System],
        references: References,
        graphs: Sequence[Example | None],
        groups: Groups,
        options: ScoringOptions,
    ) -> None:
        self.names = [system.name for system in systems]
        self.runs: Runs = [run for system in systems for run in system.runs]
        ends = accumulate(len(system.runs) for system in systems)
        self.runs_of = [slice(end - len(s.runs), end) for s, end in zip(systems, ends, strict=True)]
        self.references, self.graphs, self.options = references, graphs, options
        self.groups = groups | of_graphs(graphs)
        self.normalized = False
        if references:
            self._unify_forms()
            self._advise()
        elif options.metrics or options.protocol or not any(graphs):
            cause = "these scores need references, and there are none"
            raise UserError(f"{cause}; give them with {option('references')}")

    @cached_property
    def results(self) -> MetricResults:
        chosen = self.options.chosen_metrics if self.references else ()
        measured = {name: self.measure(name) for name in chosen} | self._rates()
        return {name: self._result(statistics) for name, statistics in measured.items()}

    @cached_property
    def checked(self) -> faults.CheckedRuns:
        """What the check finds in each run's texts."""
        task = faults.task_of(self.graphs, self.options.task)
        return faults.check(self.runs, self.graphs, task, self.options.facts)

    def sentence_scores(self) -> np.ndarray:
        """Each text's own chrF++: (runs, items)."""
        return metrics.sentence_scores(self._chrf)

    def _unify_forms(self) -> None:
        """Normalise Unicode only if the texts disagree, so that other scores equal other scorers'."""
        item = advice.first_clash_of_forms(self.runs, self.references)
        if item is not None:
            logger.warning(
                "outputs and references use different Unicode normal forms, first in item %d; "
                "both are scored as NFC, where other scorers would count such letters as wrong",
                item + 1,
            )
            to_nfc = partial(normalize, "NFC")
            self.runs, self.references = _changed(self.runs, to_nfc), _changed(self.references, to_nfc)
            self.normalized = True

    def _advise(self) -> None:
        messages: list[str] = []
        if "bleu" in self.options.chosen_metrics:
            messages += advice.on_tokenizer(self.references, self.options)
        for i, (name, runs) in enumerate(zip(self.names, self.runs_of, strict=True)):
            side = f"the outputs of {printable(name)}" if i else "the outputs"
            messages += advice.on_outputs(side, self.runs[runs.start], self.references, self.options)
        for message in messages:
            logger.warning("%s", message)

    @cached_property
    def _prepared(self) -> tuple[Runs, References]:
        if prepare := self.options.rules.prepare:
            return _changed(self.runs, prepare), _changed(self.references, prepare)
        return self.runs, self.references

    @cached_property
    def _chrf(self) -> Statistics:
        """Count chrF++'s n-grams once, for two metrics and the report."""
        runs, references = self._prepared
        return metrics.measure("chrf++", runs, references, self.options.ignores_case, "none")

    def measure(self, name: str) -> Statistics:
        options, (runs, references) = self.options, self._prepared
        if name == "chrf++":
            statistics = self._chrf
        elif name == "chrf++-sentence":
            statistics = metrics.sentence_average(self._chrf)
        elif name == "meteor":
            statistics = meteor.measure(runs, references, options.meteor_language, options.meteor_jar)
        elif name == "bleu" and options.protocol != "sr19":
            statistics = metrics.measure(name, runs, references, options.ignores_case, options.tokenizer)
        else:
            statistics = sr19.measure(name, runs, references)
        signature = statistics.signature
        if options.protocol:
            signature = f"protocol:{options.protocol}|{signature.removeprefix('protocol:sr19|')}"
        if self.normalized:
            signature += "|unicode:nfc"
        return statistics._replace(signature=signature)

    def _rates(self) -> dict[str, Statistics]:
        if not any(self.graphs):
            return {}
        task = faults.task_of(self.graphs, self.options.task)
        rates = faults.measure(self.checked, task)
        concepts = rates.get("missing_concepts")
        if task.realizes and not self.options.task and concepts and concepts.summary()["score"] > 50:
            fix = f"for translations, add {option('task', 'nmt')}"
            logger.warning("the outputs lack most of the trees' words; %s", fix)
        return rates

    def _result(self, statistics: Statistics) -> dict[str, Any]:
        systems = [statistics.part(runs) for runs in self.runs_of]
        entries: list[dict[str, Any]] = [system.summary() | system.fraction() for system in systems]
        ours, *rivals = entries
        ours["signature"] = statistics.signature
        if self.options.confidence or rivals:
            ours["signature"] += f"|bs:{RESAMPLES}|seed:{SEED}"
            samples = [system.resample(i) for i, system in enumerate(systems)]
            for entry, scores in zip(entries, samples, strict=True):
                if self.options.confidence:
                    entry["interval"] = interval(scores)
                if entry is not ours:
                    entry["p_value"] = statistics.p_value(samples[0] - scores, ours["score"] - entry["score"])
        if rivals:
            ours["compare"] = rivals[0]
            ours["comparisons"] = dict(zip(self.names[1:], rivals, strict=True))
        if self.groups:
            for entry, system in zip(entries, systems, strict=True):
                entry["by"] = {
                    field: {value: _of_group(system, items) for value, items in values.items()}
                    for field, values in self.groups.items()
                }
        return ours


def _of_group(system: Statistics, items: list[int]) -> dict[str, Any]:
    part = system.part(items=items)
    return {"score": part.summary()["score"], "items": len(items)} | part.fraction()


def _changed(lists: Sequence[Sequence[str]], change: Callable[[str], str]) -> list[list[str]]:
    return [[change(text) for text in texts] for texts in lists]
