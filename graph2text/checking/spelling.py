"""Does a text say what its graph says? The check needs no reference; docs/checking.md gives its rules."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from string import digits
from typing import Any, NamedTuple

import regex

from graph2text.checking.constructions import unmarked
from graph2text.checking.content import CONTENT, Content, ContentKind, of_words
from graph2text.checking.gaps import gaps
from graph2text.checking.mentions import NUMERAL, Span, find, head, key, without_tags
from graph2text.checking.scope import Scopes, negated_nodes
from graph2text.checking.slips import misspelt_verbs
from graph2text.core.example import Example, Graph
from graph2text.english import numerals
from graph2text.english.forms import WORD, alike_pairs, words
from graph2text.graphs import kg
from graph2text.graphs.amr import SENSE
from graph2text.tasks import Task

KINDS: tuple[ContentKind, ...] = ("name", "number", "negation", "concept")
GUARANTEED = ("name", "number", "negation", "construction")  # by `decode --faithful`
NUMBER_WORDS = "|".join([*numerals.UNITS[2:], *numerals.TENS, *numerals.SCALES.values()])
NUMBER = regex.compile(rf"(?<![\p{{L}}\d]){NUMERAL}|(?i:\b(?:{NUMBER_WORDS})\b)")
# A word with a capital that the start of a sentence does not explain.
NAME = regex.compile(r"""\b(?:\w+\p{Lu}|\p{Lu}\p{L}*\d|(?<!(?:^|[.!?:"“])\W*)\p{Lu}\w)[\w\p{M}]*""")
GRAMMAR = regex.compile("the|an|of|in|on|at|to|for|and|is|it|its|he|his|she|her|they|this|we")


class Finding(NamedTuple):
    kind: ContentKind
    label: str  # the graph's or, for what is invented, the text's
    node: int | None  # its index in the example's graph; None for what is invented
    spans: tuple[Span, ...] = ()  # where the text has it, in characters
    extra: int = 0  # mentions beyond those that the graph licenses


@dataclass(frozen=True)
class Findings:
    missing: list[Finding]
    repeated: list[Finding]
    invented: list[Finding]
    checked: Counter[ContentKind]  # how many of each kind were looked for

    @property
    def lacking(self) -> list[Finding]:
        """The missing names, numbers, negations and constructions."""
        return [finding for finding in self.missing if finding.kind in GUARANTEED]

    @property
    def unmet(self) -> list[Finding]:
        """What makes a text unsafe: what it lacks, and each negation, false word or numeral that it adds."""
        added = [f for f in self.invented if f.kind in ("negation", "concept") or f.label[0].isdigit()]
        return self.lacking + added

    @property
    def repetitions(self) -> int:
        return sum(finding.extra for finding in self.repeated)

    def as_json(self) -> dict[str, list[dict[str, Any]]]:
        def records(findings: list[Finding], *fields: str) -> list[dict[str, Any]]:
            return [{name: getattr(f, name) for name in ("kind", "label", *fields)} for f in findings]

        return {
            "missing": records(self.missing, "node"),
            "repeated": records(self.repeated, "node", "extra"),
            "invented": records(self.invented),
        }


def contents(graph: Graph, task: Task) -> list[Content]:
    """The graph's content, in which what several nodes say is one entry, at the first of them."""
    return _merged(graph, _listed(graph, task))


def _listed(graph: Graph, task: Task) -> list[Content]:
    return (of_words if graph.levi else CONTENT[task.content])(graph)


def _merged(graph: Graph, listed: Sequence[Content]) -> list[Content]:
    merged: dict[tuple[str, str | int], Content] = {}
    for content in listed:
        name = head(content) if content.kind == "concept" else key(content.spellings[0])
        if regex.search(r"[\p{L}\p{N}]", name):
            place = _identity(content)
            if other := merged.get(place):
                first = content if content.needed > other.needed else other
                spellings = list(dict.fromkeys(other.spellings + content.spellings))
                content = first._replace(spellings=spellings, times=other.times + content.times)
            merged[place] = content
    # Every label that a word could stand for licenses it: "cell" by `cell-line`, "active" by `activate`.
    said = Counter(word for edge in graph.edges for word in words(kg.property_label(edge.label)))
    for concept in (c for c in listed if c.kind == "concept"):
        for word in words(concept.spellings[0]):
            said[word] += concept.times
    heads, licensed = [head(c) for c in merged.values() if c.kind == "concept"], Counter[str]()
    for lemma, word in {*alike_pairs(heads, said), *((b, a) for a, b in alike_pairs(said, heads))}:
        licensed[lemma] += said[word]
    return [c._replace(times=licensed[head(c)]) if c.kind == "concept" else c for c in merged.values()]


def check(example: Example, text: str, task: Task, literal: bool = False) -> Findings:
    """If `literal`, a name must keep all but its case, spacing and punctuation."""
    listed = _listed(example.graph, task)
    wanted = _merged(example.graph, listed)
    mentions = find(wanted, text, literal)
    is_amr = task.content == "concepts" and not example.graph.levi
    missing, invented = _grammar_faults(example.graph, text, listed, wanted, mentions) if is_amr else ([], [])
    repeated = []
    for content, spans in zip(wanted, mentions, strict=True):
        if content.kind != "negation" and content.needed and not spans:
            missing.append(Finding(content.kind, content.label, content.node))
        elif content.needed and (extra := len(spans) - content.times) > 0:
            repeated.append(Finding(content.kind, content.label, content.node, tuple(spans), extra))
    invented += _invented(example.graph, without_tags(text), list(chain(*mentions)), task)
    checked = Counter(content.kind for content in wanted if content.needed)
    return Findings(sorted(missing, key=lambda finding: finding.node or 0), repeated, invented, checked)


def rates(findings: Sequence[Findings]) -> dict[str, dict[str, Any]]:
    """Each fault's `count`, the `total` that it is out of, and that as a `rate` in percent (None for 0 of 0).

    What is missing is out of the graphs' content of its kind. The other faults are per text.
    """
    checked = sum((some.checked for some in findings), Counter[ContentKind]())
    missing = Counter(finding.kind for some in findings for finding in some.missing)
    invented = Counter(finding.kind for some in findings for finding in some.invented)
    counts = {f"missing_{kind}s": (missing[kind], checked[kind]) for kind in KINDS}
    counts["repetitions"] = sum(some.repetitions for some in findings), len(findings)
    counts |= {f"invented_{kind}s": (invented[kind], len(findings)) for kind in KINDS[:2]}
    return {
        name: {"count": count, "total": total, "rate": 100 * count / total if total else None}
        for name, (count, total) in counts.items()
    }


def _grammar_faults(
    graph: Graph,
    text: str,
    listed: Sequence[Content],
    wanted: Sequence[Content],
    mentions: Sequence[list[Span]],
) -> tuple[list[Finding], list[Finding]]:
    """What a text lacks of an AMR graph's grammar; and the negations and misspelt verbs that it adds."""
    spans = {_identity(content): own for content, own in zip(wanted, mentions, strict=True)}
    negated = set(negated_nodes(graph).values())
    by_node = {
        content.node: spans.get(_identity(content), [])
        for content in listed
        if content.kind != "negation" and (content.needed or content.node in negated)
    }
    for source, role, target, _ in graph.edges:
        if role == "name":
            by_node[source] = by_node.get(source, []) + by_node.get(target, [])
    scopes = Scopes(graph, without_tags(text), by_node)
    labels = {content.node: content.label for content in wanted if content.kind == "negation"}
    missing = [Finding("negation", labels[node], node) for node in scopes.unstated() if node in labels]
    missing += [Finding("construction", label, node) for node, label in unmarked(graph, text)]
    unsaid = {c.node: c.label for c in wanted if c.kind == "concept" and c.needed and not by_node.get(c.node)}
    for gap in gaps(graph, [node for node, own in by_node.items() if own], unsaid):
        missing.append(Finding("construction", " ".join(unsaid[node] for node in gap), gap[0]))
    added = [Finding("negation", text[slice(*span)], None, (span,)) for span in scopes.surplus()]
    added += [
        Finding("concept", text[slice(*span)], None, (span,)) for span, _ in misspelt_verbs(graph, text)
    ]
    return missing, added


def _identity(content: Content) -> tuple[str, str | int]:
    """What two contents share if a text cannot tell them apart."""
    if content.kind == "negation":
        return content.kind, content.node
    return content.kind, head(content) if content.kind == "concept" else key(content.spellings[0])


def _invented(graph: Graph, text: str, mentions: Sequence[Span], task: Task) -> Iterator[Finding]:
    """Outside the mentions, the numbers and capitalised words that no part of any label accounts for."""
    labels = [SENSE.sub("", node.attributes.get("form", node.label)) for node in graph.nodes]
    labels += [kg.property_label(edge.label).rstrip(digits) for edge in graph.edges]  # not the 1 of `ARG1`
    known = {key(part, False) for label in labels for part in (*words(label), *NUMBER.findall(label))}
    known |= {part for label in labels for part in regex.findall(r"\d+", label)}
    taken = {place for span in mentions for place in range(*span)}
    for match in NUMBER.finditer(text):
        foreign = task.translates and match[0].isalpha()
        if not (match.start() in taken or key(match[0]) in known or foreign):
            yield Finding("number", match[0], None, (match.span(),))
    names = {
        name.span(): _parts(text, name.span(), taken)
        for name in (() if task.translates or graph.levi else NAME.finditer(text))
    }
    spans: list[Span] = []
    ordered = sorted(known)
    unknown = {part for part in chain(*names.values()) if not _begins_any(part, ordered)}
    unknown -= {part for _, part in alike_pairs(known if unknown else (), unknown)}
    for start, end in (span for span, parts in names.items() if unknown.intersection(parts)):
        joined = spans and text[spans[-1][1] : start] in (" ", "-")
        spans.append((spans.pop()[0] if joined else start, end))
    for start, end in spans:
        yield Finding("name", text[start:end], None, ((start, end),))


def _parts(text: str, name: Span, taken: set[int]) -> list[str]:
    """The words of a name that need accounting for."""
    parts = [key(w[0], False) for w in WORD.finditer(text, *name) if taken.isdisjoint(range(*w.span()))]
    return [part for part in parts if len(part) > 1 and not GRAMMAR.fullmatch(part)]


def _begins_any(part: str, ordered: Sequence[str]) -> bool:
    at = bisect_left(ordered, part)
    return at < len(ordered) and ordered[at].startswith(part)
