"""Does a text state each fact of its graph, and nothing else? docs/checking.md explains the check.

For triples it joins the trained checker with the spelling check. Other graphs get the spelling check alone.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from graph2text.checking import spelling
from graph2text.checking.mentions import Span
from graph2text.checking.passages import Passage, Reading, Window, terms, windows
from graph2text.checking.polarity import contradicted
from graph2text.checking.spelling import Findings
from graph2text.composing.plain import Templates, from_template, plain_sentence
from graph2text.core.example import Example
from graph2text.graphs.facts import Triple, read_triples
from graph2text.models.locate import installed, locate
from graph2text.tasks import Task

CHECKER = "en-check"
STATED, ADDED = 0.5, 0.5  # the probabilities from which a fact counts as stated, and words as added
# What the spelling check's evidence takes from a fact's log-odds, when it cannot find the subject or object.
UNSPELT = {"number": 4.0, "name": 2.0, "concept": 1.0}
CONTRADICTED = 3.0  # likewise, when a negative word is lacking or is out of place
DOUBTED = 0.95  # the most that the checker is believed against such evidence
ADDITION_COST = 0.25  # the share of the score that a sure addition takes

Reader = Callable[[Sequence[Passage]], list[Reading]]


class Fact(NamedTuple):
    triple: tuple[str, str, str]  # as the graph spells it
    probability: float

    @property
    def stated(self) -> bool:
        return self.probability >= STATED


class Addition(NamedTuple):
    """Words that no triple accounts for."""

    text: str
    span: Span
    probability: float


@dataclass(frozen=True)
class Verdict:
    id: str
    faithful: bool
    score: float  # from 0 to 1
    facts: list[Fact]  # in the order of the edges; none unless the graph is of triples
    added: list[Addition]
    findings: Findings  # of the spelling check

    def faults(self) -> list[str]:
        """Why the text is not faithful, in words."""
        faults = [f"not stated: {' | '.join(fact.triple)}" for fact in self.facts if not fact.stated]
        if not self.facts:
            faults += [f"missing {finding.kind}: {finding.label}" for finding in self.findings.missing]
            faults += [f"repeated: {finding.label}" for finding in self.findings.repeated]
        return faults + [f"added: {addition.text}" for addition in self.added]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "faithful": self.faithful,
            "faithfulness_score": round(self.score, 4),
            "facts": [
                {
                    "triple": list(fact.triple),
                    "stated": fact.stated,
                    "probability": round(fact.probability, 4),
                }
                for fact in self.facts
            ],
            "added": [addition.text for addition in self.added],
            "faithfulness": self.findings.as_json(),
        }


def has_facts(example: Example, task: Task) -> bool:
    """Whether the graph is of triples, and so needs the checker."""
    return task.content == "triples" and not example.graph.levi and bool(example.graph.edges)


def checker_available() -> bool:
    return installed(CHECKER) is not None


def load_checker(device: str = "auto") -> Reader:
    """It is loaded once. If the ready models are not installed, the error says how to install them."""
    return _load(locate(CHECKER).resolve(), device)


@cache
def _load(folder: Path, device: str) -> Reader:
    from graph2text.checking.checker.model import Checker

    return Checker.load(folder).for_inference(device).read


def check_texts(
    examples: Sequence[Example],
    texts: Sequence[str],
    task: Task,
    reader: Reader | None = None,
    templates: Templates | None = None,
) -> list[Verdict]:
    """`reader` is the ready checker unless given. A sentence from `templates` states its triple."""
    checks = [
        FactCheck(example, text, task, templates or {}) if has_facts(example, task) else None
        for example, text in zip(examples, texts, strict=True)
    ]
    passages = [passage for check in checks if check for passage in check.passages()]
    readings = iter((reader or load_checker())(passages) if passages else [])
    return [
        check.verdict(list(islice(readings, len(check.windows))))
        if check
        else _by_spelling(example, text, task)
        for check, example, text in zip(checks, examples, texts, strict=True)
    ]


def _by_spelling(example: Example, text: str, task: Task) -> Verdict:
    """The score is the content found, out of the content wanted and the surplus."""
    findings = spelling.check(example, text, task)
    wanted, surplus = findings.checked.total(), findings.repetitions + len(findings.invented)
    faithful = not findings.missing and not surplus and bool(text.strip())
    score = (wanted - len(findings.missing)) / (wanted + surplus) if wanted else float(faithful)
    added = [Addition(finding.label, finding.spans[0], 1.0) for finding in findings.invented]
    return Verdict(example.id, faithful, score, [], added, findings)


class FactCheck:
    """One text against its triples. A sentence that is a triple's plain one needs no checker."""

    def __init__(self, example: Example, text: str, task: Task, templates: Templates) -> None:
        self.example, self.text = example, text
        self.triples = read_triples(example.graph)
        self.findings = spelling.check(example, text, task)
        self.certain = _plain_sentences(text, self.triples, templates)
        self.certain_places = {place for span in self.certain.values() for place in range(*span)}
        self.windows = [
            window
            for window in windows(text, self.triples)
            if any(text[i].isalnum() and i not in self.certain_places for i in range(*window.span))
        ]

    def passages(self) -> list[Passage]:
        return [window.passage(self.text, self.triples) for window in self.windows]

    def verdict(self, readings: Sequence[Reading]) -> Verdict:
        graph, probabilities = self.example.graph, [0.0] * len(self.triples)
        for window, reading in zip(self.windows, readings, strict=True):
            for i, probability in zip(window.triples, reading.stated, strict=True):
                probabilities[i] = max(probabilities[i], probability)
        unspelt = {finding.node: UNSPELT[finding.kind] for finding in self.findings.missing}
        facts, denied = [], contradicted(self.text, self.triples)
        for i, edge in enumerate(graph.edges):
            doubt = max(unspelt.get(edge.source, 0), unspelt.get(edge.target, 0))
            if i in denied:
                doubt += CONTRADICTED
            triple = graph.nodes[edge.source].label, edge.label, graph.nodes[edge.target].label
            facts.append(Fact(triple, 1.0 if i in self.certain else _lowered(probabilities[i], doubt)))
        added = self._additions(readings)
        surest = max((addition.probability for addition in added), default=0)
        score = fmean(fact.probability for fact in facts) * (1 - ADDITION_COST * surest)
        faithful = all(fact.stated for fact in facts) and not added
        return Verdict(self.example.id, faithful, score, facts, added, self.findings)

    def _additions(self, readings: Sequence[Reading]) -> list[Addition]:
        """Runs of words that the checker marks, or that the spelling check calls invented.

        A run needs a word that the graph lacks, as a passage is read with only some of the triples.
        """
        marks = _marks(self.windows, readings)
        for finding in self.findings.invented:
            if finding.kind == "name" or finding.label[0].isdigit():
                marks |= dict.fromkeys(range(*finding.spans[0]), 1.0)
        runs: list[Addition] = []
        for word in re.finditer(r"\w+(?:[-.,'’]\w+)*", self.text):
            probability = max(marks.get(place, 0) for place in range(*word.span()))
            if probability >= ADDED and word.start() not in self.certain_places:
                start = word.start()
                if runs and self.text[runs[-1].span[1] : start].isspace():
                    earlier = runs.pop()
                    start, probability = earlier.span[0], max(probability, earlier.probability)
                runs.append(Addition(self.text[start : word.end()], (start, word.end()), probability))
        known = terms(" ".join(label for triple in self.triples for label in triple))
        return [run for run in runs if terms(run.text) - known]


def _marks(windows: Sequence[Window], readings: Sequence[Reading]) -> dict[int, float]:
    """For each character of the text, the probability that it is added: the least over its windows."""
    marks: dict[int, float] = defaultdict(lambda: 1.0)
    for window, reading in zip(windows, readings, strict=True):
        shift = window.span[0] - len(window.context)
        for (start, end), probability in reading.added:
            for place in range(max(start + shift, window.span[0]), end + shift):
                marks[place] = min(marks[place], probability)
    return dict(marks)


def _plain_sentences(text: str, triples: Sequence[Triple], templates: Templates) -> dict[int, Span]:
    """Where each triple's plain sentence stands in the text, as a sentence of its own."""
    found = {}
    for i, triple in enumerate(triples):
        sentence = from_template(triple, templates) or plain_sentence(triple)
        start = text.find(sentence)
        while start >= 0:
            end = start + len(sentence)
            opens = start == 0 or text.endswith((". ", "! ", "? ", '." ', "\n"), 0, start)
            if opens and not text[end : end + 1].strip():
                found[i] = start, end
            start = text.find(sentence, end)
    return found


def _lowered(probability: float, log_odds: float) -> float:
    if log_odds:
        probability = min(probability, DOUBTED)
    return probability / (probability + (1 - probability) * math.exp(log_odds))
