"""Writing with a network, and composing whatever it gets wrong.

A large graph is cut into parts as the composer would order it. Each part is written and checked alone. If
none of the network's candidates passes, the part is halved, and a single fact that fails is composed.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

from graph2text.checking.facts import check_texts, has_facts
from graph2text.checking.passages import Judge
from graph2text.checking.verdicts import Verdict
from graph2text.composing.composer import Composer
from graph2text.composing.records import composed_record
from graph2text.core.example import Example
from graph2text.graphs.facts import typed_facts
from graph2text.graphs.labels import read_property
from graph2text.kinds.interface import Output
from graph2text.tasks import Task

CANDIDATES = 4
WHOLE = 7  # the most facts that the network is given at once, as in WebNLG
PART = 4  # the most in a part of a larger graph; the network loses its way in a longer list
# The probability that each fact needs. Whole texts get a lower threshold, because splitting hurts fluency.
SURE_OF_WHOLE, SURE_OF_PART = 0.65, 0.9
UNIT = r"(?:[ckm]?m[2²]?|\w*met(?:re|er)s?|feet|ft|miles?|square|sq|inhabitants per|kg|kilograms?|grams?)\b"

Writer = Callable[[Sequence[Example], int], Sequence[Output]]  # the int is the n of an n-best list


class Verified(NamedTuple):
    output: Output  # its text is on one line
    record: dict[str, Any]  # the keys that it adds to `decode --json`
    faults: Sequence[str] = ()


@dataclass
class Part:
    """Some of a graph's facts, with the network's text once one has passed."""

    edges: list[int]
    is_composed: bool = False
    output: Output | None = None
    verdict: Verdict | None = None


class Document:
    """One item's parts, as they are written and cut finer."""

    def __init__(self, example: Example, composer: Composer) -> None:
        self.example, self.composer = example, composer
        self.facts = typed_facts(example.graph)
        self.failed: list[int] = []
        plan, self.firsts = composer.order(self.facts)
        sources = composer.compose_facts(self.facts).sources
        if len(set(self.firsts)) <= WHOLE:
            plan = [[[i for sentences in plan for sentence in sentences for i in sentence]]]
        self.paragraphs = []
        for sentences in plan:
            written = [[i for i in sentence if sources[i] != "user"] for sentence in sentences]
            worded = [i for sentence in sentences for i in sentence if sources[i] == "user"]
            parts = _packed(written, WHOLE if len(set(self.firsts)) <= WHOLE else PART)
            self.paragraphs.append([*parts, *[Part(worded, is_composed=True)] * bool(worded)])

    @property
    def waiting(self) -> list[Part]:
        return [part for parts in self.paragraphs for part in parts if not (part.is_composed or part.output)]

    def is_whole(self, part: Part) -> bool:
        return len(part.edges) == len(set(self.firsts))

    def subgraph(self, edges: Sequence[int]) -> Example:
        graph = self.example.graph
        chosen = [graph.edges[i] for i in sorted(edges)]
        ends = dict.fromkeys(end for edge in chosen for end in (edge.source, edge.target))
        new = {old: i for i, old in enumerate(ends)}
        part = replace(
            graph,
            nodes=[graph.nodes[old] for old in ends],
            edges=[edge._replace(source=new[edge.source], target=new[edge.target]) for edge in chosen],
            root=0,
            rows=tuple(graph.rows[i] for i in sorted(edges)) if graph.rows else (),
        )
        return replace(self.example, graph=part, texts=[])

    def split_failed(self) -> None:
        """Halve each part that has no text yet. A single fact is composed."""
        self.paragraphs = [[new for part in parts for new in self._split(part)] for parts in self.paragraphs]

    def verified(self) -> Verified:
        """Its score is the mean of those that the network gave its parts."""
        paragraphs, place = [], 0
        facts: dict[int, dict[str, Any]] = {}
        findings: dict[str, list[Any]] = {"missing": [], "repeated": [], "invented": []}
        for parts in self.paragraphs:
            texts = []
            for edges, text, record in self._written(parts):
                for i, fact in zip(sorted(edges), record["facts"], strict=True):
                    spans = [[start + place, end + place] for start, end in fact.get("spans", ())]
                    facts[i] = {"source": "network", **fact, "spans": spans}
                for name, found in record["faithfulness"].items():
                    findings[name] += [self._in_whole_graph(finding, edges) for finding in found]
                texts.append(text)
                place += len(text) + 1
            paragraphs.append(" ".join(texts))
        graph = self.example.graph
        triples = [[graph.nodes[e.source].label, e.label, graph.nodes[e.target].label] for e in graph.edges]
        record = {
            "faithfulness": findings,
            "faithful": True,
            "faithfulness_score": round(fmean(facts[i]["probability"] for i in self.firsts), 4),
            "facts": [facts[i] | {"triple": triple} for i, triple in zip(self.firsts, triples, strict=True)],
            "added": [],
            "added_spans": [],
            "paragraphs": paragraphs,
            "plain": sorted(self.failed),
        }
        outputs = [part.output for parts in self.paragraphs for part in parts if part.output]
        text = " ".join(paragraphs)
        if len(outputs) == 1 and outputs[0].text == text:
            return Verified(outputs[0]._replace(others=()), record)
        return Verified(Output(text, fmean(o.score for o in outputs) if outputs else 0.0, False), record)

    def _split(self, part: Part) -> list[Part]:
        edges = part.edges
        if part.is_composed or part.output:
            return [part]
        if len(edges) == 1:
            self.failed += edges
            return [Part(edges, is_composed=True)]

        def cost(cut: int) -> float:
            """Near the middle: between subjects if possible, and not within a list."""
            before, after = self.facts[edges[cut - 1]], self.facts[edges[cut]]
            same_subject = before.subject_node == after.subject_node
            in_list = same_subject and before.property == after.property
            return abs(cut - len(edges) / 2) + 1.5 * same_subject + len(edges) * in_list

        cut = min(range(1, len(edges)), key=cost)
        return [Part(edges[:cut]), Part(edges[cut:])]

    def _written(self, parts: Sequence[Part]) -> Iterator[tuple[list[int], str, dict[str, Any]]]:
        """The facts, the text and the record of each part. Neighbours that are composed make one."""
        for is_composed, run in groupby(parts, key=lambda part: part.is_composed):
            if is_composed:
                edges = [i for part in run for i in part.edges]
                graph = self.subgraph(edges).graph
                composed = self.composer.compose(graph)
                yield edges, composed.text, composed_record(graph, composed)
            else:
                yield from (
                    (p.edges, p.output.text, p.verdict.as_json()) for p in run if p.output and p.verdict
                )

    def _in_whole_graph(self, finding: dict[str, Any], edges: Sequence[int]) -> dict[str, Any]:
        """A part's finding, with its node numbered as in the whole graph."""
        chosen = (self.example.graph.edges[i] for i in sorted(edges))
        nodes = list(dict.fromkeys(end for edge in chosen for end in (edge.source, edge.target)))
        return finding | {"node": nodes[finding["node"]]} if "node" in finding else finding


def verify(
    examples: Sequence[Example],
    write: Writer,
    task: Task,
    composer: Composer | None = None,
    judge: Judge | None = None,
) -> list[Verified]:
    """A graph with no triples is only written and checked. Without a `judge`, relations are not checked."""
    documents = {i: Document(e, composer or Composer()) for i, e in enumerate(examples) if has_facts(e, task)}
    while waiting := [(document, part) for document in documents.values() for part in document.waiting]:
        _write_parts(waiting, write, task, judge)
        for document in documents.values():
            document.split_failed()
    done = {i: document.verified() for i, document in documents.items()}
    if others := [i for i in range(len(examples)) if i not in documents]:
        for i, output in zip(others, write([examples[i] for i in others], 1), strict=True):
            done[i] = as_checked(output, check_texts([examples[i]], [output.text], task, judge)[0])
    return [done[i] for i in range(len(examples))]


def as_checked(output: Output, verdict: Verdict) -> Verified:
    """A text as the network wrote it, whatever the check found."""
    record = {key: value for key, value in verdict.as_json().items() if key != "id"}
    record["facts"] = [fact | {"source": "network"} for fact in record["facts"]]
    return Verified(output, record | {"paragraphs": [output.text], "plain": []}, verdict.faults())


def _packed(sentences: Sequence[list[int]], most: int) -> list[Part]:
    """Neighbouring sentences share a part while they fit. One that is too long for any part is composed."""
    parts: list[Part] = []
    for edges in filter(None, sentences):
        if parts and len(parts[-1].edges) + len(edges) <= most:
            parts[-1].edges += edges
        else:
            parts.append(Part(list(edges), is_composed=len(edges) > max(most, WHOLE)))
    return parts


def _write_parts(
    waiting: Sequence[tuple[Document, Part]], write: Writer, task: Task, judge: Judge | None
) -> None:
    """Give each part the first of its candidates that is good, if any is."""
    graphs = [document.subgraph(part.edges) for document, part in waiting]
    candidates = [[one for one in (o, *o.others) if not one.truncated] for o in write(graphs, CANDIDATES)]
    for rank in range(CANDIDATES):
        open = [i for i, (_, part) in enumerate(waiting) if not part.output and rank < len(candidates[i])]
        verdicts = check_texts(
            [graphs[i] for i in open], [candidates[i][rank].text for i in open], task, judge
        )
        for i, verdict in zip(open, verdicts, strict=True):
            document, part = waiting[i]
            if _is_good(candidates[i][rank].text, verdict, document.is_whole(part)):
                part.output, part.verdict = candidates[i][rank], verdict


def _is_good(text: str, verdict: Verdict, is_whole: bool) -> bool:
    """A candidate must do more than pass, as passing it over costs only a plainer text.

    A value that is unspelt or said twice, or a unit that the graph lacks, is a sign of a missed fault.
    """
    least = min(fact.probability for fact in verdict.facts)
    is_sure = least >= SURE_OF_WHOLE if is_whole else least >= SURE_OF_PART and not verdict.findings.missing
    labels = " ".join(read_property(label) for fact in verdict.facts for label in fact.triple)
    guesses_unit = re.search(rf"\d ?{UNIT}", text) and not re.search(rf"(?i)(?<![a-z]){UNIT}", labels)
    return verdict.faithful and is_sure and not (verdict.findings.repeated or guesses_unit)
