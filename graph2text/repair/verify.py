"""Writing texts that pass the check of facts.

Each group of a graph's plan is written and checked alone. If none of the model's candidates passes, the group
is halved, and a single triple that fails gets its plain sentence. The verdict is that of the finished text.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from graph2text.checking.facts import Reader, Verdict, check_texts, has_facts
from graph2text.checking.mentions import Span
from graph2text.checking.passages import sentences
from graph2text.composing.plain import Templates, from_template, plain_sentence
from graph2text.core.example import Example, Graph
from graph2text.graphs.facts import read_triples
from graph2text.graphs.labels import read_property
from graph2text.kinds.interface import Output
from graph2text.repair.groups import Group, halves, later_names, plan
from graph2text.repair.lists import SHOWN, as_list, is_long_list
from graph2text.tasks import Task

CANDIDATES = 4
# The probability that each fact of a candidate needs. The first cut costs a text most of its fluency.
SURE_OF_WHOLE, SURE_OF_PART = 0.65, 0.9
ROUNDS = 4  # the most times that a text of several groups is checked whole
UNIT = r"(?:[ckm]?m[2²]?|\w*met(?:re|er)s?|feet|ft|miles?|square|sq|inhabitants per|kg|kilograms?|grams?)\b"

Writer = Callable[[Sequence[Example], int], Sequence[Output]]  # the number says how many of the best to give


class Verified(NamedTuple):
    output: Output  # its text is on one line
    paragraphs: list[str]
    verdict: Verdict
    plain: list[int]  # the edges for which the model failed, so that they have their plain sentence


@dataclass
class Part:
    """A group of triples, with its text once that is settled."""

    edges: Group
    text: str | None = None
    output: Output | None = None  # None for a plain sentence or a template's
    may_shorten: bool = True  # whether its subject may become a pronoun or a surname
    span: Span = (0, 0)  # in the whole text, as last assembled


class Document:
    """One item's plan, as it is filled in and cut finer."""

    def __init__(self, example: Example, templates: Templates) -> None:
        self.example, self.triples = example, read_triples(example.graph)
        self.later_names = later_names(self.triples)
        self.plain: list[int] = []
        self.first: dict[tuple[str, str, str], int] = {}  # a repeated triple is written once
        for i, triple in enumerate(self.triples):
            self.first.setdefault(triple, i)
        worded = {i: text for i in self.first.values() if (text := from_template(self.triples[i], templates))}
        self.paragraphs: list[list[Part]] = []
        for groups in plan(self.triples, list(self.first.values())):
            self.paragraphs.append([])
            for group in groups:
                if rest := [i for i in group if i not in worded]:
                    self.paragraphs[-1].append(Part(rest))
                self.paragraphs[-1] += [Part([i], worded[i]) for i in group if i in worded]

    @property
    def parts(self) -> list[Part]:
        return [part for paragraph in self.paragraphs for part in paragraph]

    def subgraph(self, edges: Group) -> Example:
        graph = self.example.graph
        if len(edges) == len(graph.edges):
            return self.example
        chosen = [graph.edges[i] for i in edges]
        ends = dict.fromkeys(end for edge in chosen for end in (edge.source, edge.target))
        new = {old: i for i, old in enumerate(ends)}
        renumbered = [edge._replace(source=new[edge.source], target=new[edge.target]) for edge in chosen]
        return replace(self.example, graph=Graph([graph.nodes[old] for old in ends], renumbered), texts=[])

    def shown(self, part: Part) -> Group:
        return part.edges[:SHOWN] if is_long_list([self.triples[i] for i in part.edges]) else part.edges

    def completed(self, part: Part, text: str) -> str:
        return as_list(text, [self.triples[i] for i in part.edges])

    def break_up(self, failed: Sequence[Part]) -> None:
        """Each gives way to its halves, which are yet to be written, or to its plain sentence."""
        replacements = {}
        for part in failed:
            if len(part.edges) > 1:
                replacements[id(part)] = [Part(half) for half in halves(part.edges, self.triples)]
            else:
                replacements[id(part)] = [Part(part.edges, plain_sentence(self.triples[part.edges[0]]))]
                self.plain += part.edges
        self.paragraphs = [
            [new for part in paragraph for new in replacements.get(id(part), [part])]
            for paragraph in self.paragraphs
        ]

    def assemble(self) -> list[str]:
        """The paragraphs' texts. The parts' spans are those of these, joined by spaces."""
        paragraphs, place = [], 0
        for parts in self.paragraphs:
            texts, topic = [], None
            for part in parts:
                subject, text = self.triples[part.edges[0]].subject, part.text or ""
                short = self._shortened(text, subject) if part.output and part.may_shorten else None
                texts.append(short if short and topic == subject else text)
                topic = subject if self._stays_on(part, subject) else None
                part.span = place, place + len(texts[-1])
                place = part.span[1] + 1
            paragraphs.append(" ".join(texts))
        return paragraphs

    def mend(self, verdict: Verdict) -> bool:
        """Step back in the parts where the whole text has a fault. False if no step is left."""
        unstated = {
            self.first[t] for t, fact in zip(self.triples, verdict.facts, strict=True) if not fact.stated
        }
        failed, changed = [], False
        for part in self.parts:
            adds = any(part.span[0] <= addition.span[0] < part.span[1] for addition in verdict.added)
            if part.output and (adds or unstated.intersection(part.edges)):
                changed = True
                if part.may_shorten and part.span[1] - part.span[0] != len(part.text or ""):
                    part.may_shorten = False
                else:
                    failed.append(part)
        self.break_up(failed)
        return changed

    def _shortened(self, text: str, subject: str) -> str | None:
        opening = re.match(
            rf"(?:The )?{re.escape(subject)}('s)? (?=[a-z])(?!and |or |are |were |have )", text
        )
        if not opening or subject not in self.later_names:
            return None
        name = self.later_names[subject]
        possessive = "Its" if name == "It" else f"{name}'s"
        return f"{possessive if opening[1] else name} {text[opening.end() :]}"

    def _stays_on(self, part: Part, subject: str) -> bool:
        """Whether each of its sentences is about the subject, so that a pronoun after it is clear."""
        text, opening = part.text or "", re.compile(rf"(The )?{re.escape(subject)}\b|(Its?|He|His|She|Her)\b")
        alone = all(self.triples[i].subject == subject for i in part.edges)
        return alone and all(opening.match(text, start) for start, _ in sentences(text))


def verify(
    examples: Sequence[Example],
    write: Writer,
    task: Task,
    templates: Templates | None = None,
    reader: Reader | None = None,
) -> list[Verified]:
    """A graph with no triples is only written and checked. `reader` is the ready checker unless given."""

    def check(graphs: Sequence[Example], texts: Sequence[str]) -> list[Verdict]:
        return check_texts(graphs, texts, task, reader, templates)

    done: dict[int, Verified] = {}
    documents = {i: Document(e, templates or {}) for i, e in enumerate(examples) if has_facts(e, task)}
    if others := [i for i in range(len(examples)) if i not in documents]:
        for i, output in zip(others, write([examples[i] for i in others], 1), strict=True):
            done[i] = Verified(output, [output.text], check([examples[i]], [output.text])[0], [])
    for round in range(1, ROUNDS + 1):
        known = _fill(list(documents.values()), write, check)
        texts = {i: document.assemble() for i, document in documents.items()}
        unknown = [i for i, document in documents.items() if document not in known]
        verdicts = check([examples[i] for i in unknown], [" ".join(texts[i]) for i in unknown])
        known |= {documents[i]: verdict for i, verdict in zip(unknown, verdicts, strict=True)}
        for i, document in list(documents.items()):
            verdict = known[document]
            done[i] = Verified(
                _output(document, " ".join(texts[i])), texts[i], verdict, sorted(document.plain)
            )
            if verdict.faithful or round == ROUNDS or not document.mend(verdict):
                del documents[i]
    return [done[i] for i in range(len(examples))]


def _fill(
    documents: Sequence[Document],
    write: Writer,
    check: Callable[[Sequence[Example], Sequence[str]], list[Verdict]],
) -> dict[Document, Verdict]:
    """Give every part a text. The verdicts are of the documents that were written in one piece."""
    verdicts = {}
    while waiting := [(d, part) for d in documents for part in d.parts if part.text is None]:
        outputs = write([document.subgraph(document.shown(part)) for document, part in waiting], CANDIDATES)
        candidates = [[one for one in (output, *output.others) if not one.truncated] for output in outputs]
        for rank in range(CANDIDATES):
            trials = [
                (document, part, ranked[rank], document.completed(part, ranked[rank].text))
                for (document, part), ranked in zip(waiting, candidates, strict=True)
                if part.text is None and rank < len(ranked)
            ]
            found = check([d.subgraph(part.edges) for d, part, _, _ in trials], [text for *_, text in trials])
            for (document, part, output, text), verdict in zip(trials, found, strict=True):
                is_whole = len(part.edges) == len(document.triples)
                if _is_good(text, verdict, is_whole):
                    part.text, part.output = text, output
                    if is_whole:
                        verdicts[document] = verdict
        for document in dict.fromkeys(document for document, _ in waiting):
            document.break_up([part for part in document.parts if part.text is None])
    return verdicts


def _is_good(text: str, verdict: Verdict, is_whole: bool) -> bool:
    """A candidate must do more than pass, as passing it over costs only a plainer text.

    A value that is unspelt or said twice, or a unit that the graph lacks, is a sign of a missed fault.
    """
    least = min(fact.probability for fact in verdict.facts)
    is_sure = least >= SURE_OF_WHOLE if is_whole else least >= SURE_OF_PART and not verdict.findings.missing
    labels = " ".join(read_property(label) for fact in verdict.facts for label in fact.triple)
    guesses_unit = re.search(rf"\d ?{UNIT}", text) and not re.search(rf"(?i)(?<![a-z]){UNIT}", labels)
    return verdict.faithful and is_sure and not (verdict.findings.repeated or guesses_unit)


def _output(document: Document, text: str) -> Output:
    """Its score is the mean of those that the model gave its parts."""
    outputs = [part.output for part in document.parts if part.output]
    if len(outputs) == 1 and outputs[0].text == text:
        return outputs[0]._replace(others=())
    return Output(text, fmean(output.score for output in outputs) if outputs else 0.0, truncated=False)
