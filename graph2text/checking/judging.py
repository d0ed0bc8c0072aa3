"""One text against its triples: what code found and what the network read, joined into a verdict."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from graph2text.checking import spelling
from graph2text.checking.claims import as_own_sentence, claims_of, templated
from graph2text.checking.exchanges import exchanged, labelled
from graph2text.checking.mentions import Span, overlap
from graph2text.checking.passages import MARKS, Judgement, Passage, Window, terms, windows
from graph2text.checking.polarity import contradicted
from graph2text.checking.praise import PRAISE
from graph2text.checking.values import EXACT, ValueSearch
from graph2text.checking.verdicts import Addition, CheckedFact, Verdict
from graph2text.composing.composer import Composer
from graph2text.core.example import Example
from graph2text.graphs.facts import Triple, typed_facts
from graph2text.tasks import Task
from graph2text.values.value import Value

LIKELY = 0.5  # the probability from which a fact is stated or contradicted, and words are added
# What is taken from the log-odds that a fact is stated, if the text lacks the words of its object or subject
UNSPELT_NAME, UNSPELT_WORD, UNSPELT_CODE, UNSPELT_SUBJECT = 1.5, 0.5, 6.0, 0.5
DENIED = 4.0  # likewise, if a negative word or a number is out of place
LABELLED = 3.0  # added to them, if a value stands beside its property's words
UNKNOWN_NAME = 1.5  # added to the log-odds that a word is added, if it has a capital and no label has it
SUREST = 0.98  # the most that the network is believed against such evidence
SMALL = 20  # the largest number that a text may well have by chance
ADDITION_COST = 0.25  # the share of the score that a sure addition takes
WORD = re.compile(r"[^\W_]+(?:[-.,'’][^\W_]+)*")


class JudgedAnswer(NamedTuple):
    """The network's, to one claim in one window."""

    stated: float
    contradicted: float
    window: Window
    judgement: Judgement
    row: int

    def pointed(self) -> list[Span]:
        """The pieces that give the claim's object."""
        weights, shift = self.judgement.places[self.row], self.window.span[0] - len(self.window.context)
        spans = (self.judgement.spans[i] for i in np.flatnonzero(weights > 0.2 * weights.max(initial=0)))
        return [(start + shift, end + shift) for start, end in spans if end + shift > self.window.span[0]]


class FactCheck:
    """Give `passages()` to a network, and its judgements to `verdict`."""

    def __init__(self, example: Example, text: str, task: Task, composer: Composer | None) -> None:
        self.example, self.text = example, text
        self.facts = typed_facts(example.graph)
        self.search = ValueSearch(text, self.facts)
        self.findings = self._agreeing(spelling.check(example, text, task))
        worded = [templated(fact, composer) for fact in self.facts]
        places = ((i, as_own_sentence(text, sentence)) for i, own in enumerate(worded) for sentence in own)
        self.vouched = {i: span for i, span in places if span}  # sentences of the user's own templates
        self.claims = list(claims_of(text, self.facts, worded))
        self.windows = windows(text, [claim.triple for claim in self.claims])
        own_claims = {claim.fact: claim.triple for claim in reversed(self.claims)}
        self.triples = [own_claims[i] for i in range(len(self.facts))]
        self.denied = contradicted(text, self.triples) | exchanged(self.search)
        self.labelled = labelled(self.search) - self.denied

    def passages(self) -> list[Passage]:
        return [
            Passage(
                window.context + self.text[slice(*window.span)],
                [self._asked(i, window) for i in window.triples],
            )
            for window in self.windows
        ]

    def verdict(self, judgements: Sequence[Judgement] | None, allow_omissions: bool) -> Verdict:
        """Without `judgements`, only values, names and negative words are compared."""
        answers: list[list[JudgedAnswer]] = [[] for _ in self.facts]
        for window, judgement in zip(self.windows, judgements or (), strict=judgements is not None):
            for row, (stated, _, denied) in enumerate(judgement.statuses.tolist()):
                answers[self.claims[window.triples[row]].fact].append(
                    JudgedAnswer(stated, denied, window, judgement, row)
                )
        graph, facts, risks = self.example.graph, [], [0.0]
        false = self._marks(judgements or (), "added")
        for i, edge in enumerate(graph.edges):
            if i in self.vouched:
                stated, denied, spans = 1.0, 0.0, [self.vouched[i]]
            else:
                stated, denied, spans = (
                    self._by_code(i) if judgements is None else self._by_network(i, answers[i], false)
                )
            status = "stated" if stated >= LIKELY else "contradicted" if denied >= LIKELY else "omitted"
            triple = graph.nodes[edge.source].label, edge.label, graph.nodes[edge.target].label
            facts.append(CheckedFact(triple, status, stated, spans if status != "omitted" else ()))
            risks.append(denied if status != "stated" else 0.0)
        for i, spans in self._misused(facts) if judgements is not None else ():
            facts[i] = CheckedFact(facts[i].triple, "contradicted", facts[i].probability, spans)
            risks.append(1 - facts[i].probability)

        explained = [span for fact in facts if fact.status == "contradicted" for span in fact.spans]
        explained += self.vouched.values()
        runs = [
            run
            for run in self._runs(judgements, facts)
            if not any(overlap(run.span, span) for span in explained)
        ]
        added = [run for run in runs if run.probability >= LIKELY]
        surest = max((run.probability for run in runs), default=0.0)
        if allow_omissions:
            score = (1 - max(*risks, surest)) * bool(self.text.strip())
        else:
            score = fmean(fact.probability for fact in facts) * (1 - ADDITION_COST * surest)
        faulty = ("contradicted",) if allow_omissions else ("contradicted", "omitted")
        faithful = bool(self.text.strip()) and not added and not any(fact.status in faulty for fact in facts)
        checked = judgements is not None
        return Verdict(
            self.example.id, self.text, faithful, score, facts, added, self.findings, allow_omissions, checked
        )

    def _agreeing(self, findings: spelling.Findings) -> spelling.Findings:
        """The spelling check knows no conversions, so it takes back what was found by value."""
        outcomes = zip(self.facts, self.search.objects, strict=True)
        found = {fact.object_node for fact, evidence in outcomes if evidence.outcome in ("found", "wordless")}
        return replace(
            findings,
            missing=[finding for finding in findings.missing if finding.node not in found],
            invented=[finding for finding in findings.invented if not self.search.is_known(finding.spans[0])],
        )

    def _asked(self, number: int, window: Window) -> Triple:
        """The claim, with a number or a date as the window spells it."""
        i, triple = self.claims[number]
        evidence = self.search.objects[i]
        if evidence.outcome == "found" and self.facts[i].object.kind in EXACT:
            own = self.triples[i].object
            for span in evidence.spans:
                if overlap(span, window.span):
                    return Triple(*(self.text[slice(*span)] if part == own else part for part in triple))
        return triple

    def _by_code(self, i: int) -> tuple[float, float, list[Span]]:
        """The probabilities that a fact is stated and that it is contradicted, and its spans."""
        value, (outcome, spans) = self.facts[i].object, self.search.objects[i]
        if outcome == "wordless":
            wanted = terms(self.triples[i].property)
            spans = [word.span() for word in WORD.finditer(self.text) if terms(word[0]) & wanted]
        if i in self.denied or self.search.changed(i):
            return 0.0, 1.0, self.search.changed(i) or list(spans)
        if outcome == "found" or (outcome == "wordless" and spans):
            return 1.0, 0.0, list(spans)
        rivals = [
            span for span in self.search.foreign if value.kind in EXACT and self.search.resembles(value, span)
        ]
        return 0.0, float(len(rivals) == 1), rivals

    def _by_network(
        self, i: int, answers: Sequence[JudgedAnswer], false: np.ndarray
    ) -> tuple[float, float, list[Span]]:
        """`false` has each character's probability of being added or wrong."""
        if changed := self.search.changed(i):
            return 0.0, 1.0, changed
        if not answers:
            return 0.0, 0.0, []
        evidence, best = self.search.objects[i], max(answers, key=lambda answer: answer.stated)
        shift = LABELLED * (i in self.labelled) - DENIED * (i in self.denied) - self._doubt(i)
        stated = _shifted(best.stated, shift)
        if stated >= LIKELY:
            pointed = best.pointed()
            near = [span for span in evidence.spans if overlap(span, best.window.span)] or evidence.spans
            chosen = [span for span in near if any(overlap(span, piece) for piece in pointed)]
            return stated, 0.0, chosen or list(near[:1]) or self._whole_words(pointed)
        worst = max(answers, key=lambda answer: answer.contradicted)
        denied, spans = min(worst.contradicted, 1 - stated), self._whole_words(worst.pointed())
        pointed, spoken = best.pointed(), min(best.stated + best.contradicted, 1.0)  # of the property at all
        rivals = [span for span in self.search.foreign if any(overlap(span, piece) for piece in pointed)]
        if evidence.outcome in ("absent", "changed") and rivals and spoken > denied:
            return stated, spoken, rivals
        if i in self.denied:
            return stated, max(denied, spoken - stated), spans or list(evidence.spans)
        # What the text has in the fact's place may be another fact, and then this one is only omitted.
        doubts = {span: float(false[slice(*span)].max()) for span in spans}
        denied = min(denied, max(doubts.values(), default=0.0))
        return stated, denied, [span for span in spans if doubts[span] >= denied]

    def _misused(self, facts: Sequence[CheckedFact]) -> list[tuple[int, list[Span]]]:
        """The omitted facts whose own name or amount the text has, and so has given some other role.

        A small number may be there by chance, and in a long text the network may have missed the place.
        """
        if len(self.windows) != 1:
            return []
        taken = [span for evidence in self.search.subjects for span in evidence.spans]
        for fact, evidence in zip(facts, self.search.objects, strict=True):
            taken += evidence.spans if fact.stated else ()
        found = []
        for i, (outcome, spans) in enumerate(self.search.objects):
            value = self.facts[i].object
            is_amount = value.kind in EXACT and (value.kind != "number" or abs(value.number) > SMALL)
            if facts[i].status == "omitted" and outcome == "found" and (is_amount or _is_name(value)):
                found.append((i, [span for span in spans if not any(overlap(span, one) for one in taken)]))
        return [(i, spans) for i, spans in found if spans]

    def _doubt(self, i: int) -> float:
        value, outcome = self.facts[i].object, self.search.objects[i].outcome
        if outcome in ("absent", "changed"):
            return math.inf
        doubt = UNSPELT_SUBJECT * (self.search.subjects[i].outcome in ("unspelt", "absent"))
        if outcome == "unspelt":
            return doubt + (
                UNSPELT_CODE if value.kind == "code" else UNSPELT_NAME if _is_name(value) else UNSPELT_WORD
            )
        return doubt

    def _whole_words(self, pieces: Sequence[Span]) -> list[Span]:
        """The words that the pieces are of. Neighbours are joined."""
        spans: list[Span] = []
        start, end = (max(pieces[0][0] - 40, 0), pieces[-1][1] + 40) if pieces else (0, 0)
        for word in WORD.finditer(self.text, start, end):
            if any(overlap(word.span(), piece) for piece in pieces):
                is_next = spans and word.start() - spans[-1][1] <= 2
                spans.append((spans.pop()[0] if is_next else word.start(), word.end()))
        return spans

    def _runs(
        self, judgements: Sequence[Judgement] | None, facts: Sequence[CheckedFact]
    ) -> Iterator[Addition]:
        """Each run of words that are likely added, and each other word, with its probability."""
        marks = self._marks(judgements or (), "praise")
        for start, end in self._spelt(facts):
            marks[start:end] = 0.0
        for finding in self.findings.invented:
            if finding.kind == "name":
                name = slice(*finding.spans[0])
                marks[name] = 1.0 if judgements is None else _shifted(marks[name].max(), UNKNOWN_NAME)
        for start, end in [*self.search.foreign, *self._misspelt_codes(), *self._praise()]:
            marks[start:end] = 1.0
        runs: list[Addition] = []
        probabilities = marks.tolist()
        for word in WORD.finditer(self.text):
            start, end = word.span()
            probability = max(probabilities[start:end])
            while start and probabilities[start - 1] == 1 and not self.text[start - 1].isalnum():
                start -= 1  # a sign or a currency
            last = runs[-1] if runs else None
            if (
                last
                and min(last.probability, probability) >= LIKELY
                and not self.text[last.span[1] : start].strip()
            ):
                start, probability = runs.pop().span[0], max(probability, last.probability)
            runs.append(Addition(self.text[start:end], (start, end), probability))
        # A window has only some of the triples, so there a run needs a word that the whole graph lacks.
        is_whole = len(self.windows) == 1 and len(self.windows[0].triples) == len(self.claims)
        known = set() if is_whole else terms(" ".join(label for triple in self.triples for label in triple))
        return (
            run
            for run in runs
            if run.probability == 1 or (run.probability > 0.01 and terms(run.text) - known)
        )

    def _spelt(self, facts: Sequence[CheckedFact]) -> Iterator[Span]:
        """Where code found a stated fact's subject or value, if just once. That can be no addition."""
        for fact, *ends in zip(facts, self.search.subjects, self.search.objects, strict=True):
            for outcome, spans in ends:
                if fact.stated and outcome == "found" and len(spans) == 1:
                    yield spans[0]

    def _praise(self) -> Iterator[Span]:
        labels = " ".join(label for triple in self.triples for label in triple)
        return (
            found.span() for found in PRAISE.finditer(self.text) if terms(found[0]).isdisjoint(terms(labels))
        )

    def _misspelt_codes(self) -> Iterator[Span]:
        """Words that are nearly a code which the text lacks."""
        outcomes = zip(self.facts, self.search.objects, strict=True)
        codes = [
            f.object.text for f, found in outcomes if f.object.kind == "code" and found.outcome == "unspelt"
        ]
        for word in WORD.finditer(self.text) if codes else ():
            if not self.search.is_known(word.span()) and any(_is_near(word[0], code) for code in codes):
                yield word.span()

    def _marks(self, judgements: Sequence[Judgement], mildest: str) -> np.ndarray:
        """For each character, the probability of that mark or a graver one: the least over its windows."""
        marks = np.full(len(self.text), np.inf)
        for window, judgement in zip(self.windows, judgements, strict=False):
            own = np.zeros(len(window.context) + window.span[1] - window.span[0])
            unsupported = judgement.marks[:, MARKS.index(mildest) :].sum(axis=1).clip(max=0.9999)
            for (start, end), probability in zip(judgement.spans, unsupported.tolist(), strict=True):
                own[start:end] = probability
            stretch = marks[slice(*window.span)]
            np.minimum(stretch, own[len(window.context) :], out=stretch)
        return np.where(np.isinf(marks), 0, marks)


def _is_name(value: Value) -> bool:
    return value.kind == "name" and not value.text.islower()


def _is_near(word: str, code: str) -> bool:
    return len(word) == len(code) > 3 and 0 < sum(a != b for a, b in zip(word, code, strict=True)) <= 2


def _shifted(probability: float, log_odds: float) -> float:
    if not log_odds:
        return probability
    odds = min(probability, SUREST) / (1 - min(probability, SUREST)) * math.exp(log_odds)
    return odds / (1 + odds)
