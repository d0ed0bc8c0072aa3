"""Whether a text's negative words stand where an AMR graph has its negations.

A negative word governs the first concept that is mentioned after it in its clause. It states a negation if
that is the negated concept. A concept below the negated one will also do, where English moves the word:

    graph                                   right                       wrong
    (want :polarity - :ARG1 go)             does not want to go         wants not to go
    (sign :ARG0 (tenant :mod (all -)))      not all tenants signed      all tenants did not sign
    (object :polarity - :ARG0 juror)        no juror objected           the juror objected, not the judge
    (possible :polarity - :ARG1 go)         cannot go                   might not go
"""

from collections.abc import Iterator, Mapping, Sequence

import regex

from graph2text.checking.mentions import Span
from graph2text.core.example import Graph
from graph2text.english.forms import WORD, alike
from graph2text.english.negation import ANY_NEGATION, NEGATIVE_AFFIX
from graph2text.graphs.amr import SENSE

NOT = r"(?: (?:\w+ ){0,2}?not\b|n['’]t\b)"  # "can not", and in a question "can the boy not"
# What negates a modal itself, and not the event below it.
NEGATED_MODALS = {
    concept: regex.compile(rf"\b(?:{pattern})", regex.IGNORECASE)
    for concept, pattern in {
        "possible": rf"cannot|can['’]?t|(?:can|could)(?:{NOT}| never| no longer| hardly)|unable|impossible"
        r"|(?:not|never|\w+n['’]t) (?:\w+ ){0,2}(?:possible|able)|(?:un|in|im|ir)\w+[ai]ble",
        "obligate": rf"need{NOT}"
        r"|(?:not|never|no|\w+n['’]t) (?:\w+ ){0,2}(?:have to|need|oblig|requir|necess)\w*",
    }.items()
}
SURE = regex.compile(r"\b(?:not(?! only| just)|never|cannot)\b|n['’]t\b", regex.IGNORECASE)
UNIVERSAL = regex.compile(r"\b(?:all|every\w*|always|each)\b", regex.IGNORECASE)
ADVERBS = ("not", "n't", "n’t", "never", "cannot")  # they stand before their verb; "no" stands before a noun
CLAUSE_END = regex.compile(r"[.;:!?](?:\s|$)|, |\b(?:but|because|if|although|while|when)\b")
# Concepts for which a text may use a negative word, although the graph has no `:polarity -`.
NEGATIVE_CONCEPT = regex.compile(
    r"no|not|never|no-.*|nobody|nothing|none|nowhere|neither|nor|without|lack|fail|absent|hardly|refuse|stop|"
    r"instead-of|except|regardless|request-confirmation|truth-value|amr-choice|rather|yet|-|0"
)


def negated_nodes(graph: Graph) -> dict[int, int]:
    """From each `-` to the node whose polarity it is."""
    return {t: s for s, role, t, _ in graph.edges if role == "polarity" and graph.nodes[t].label == "-"}


class Scopes:
    """`mentions` gives the places in the text of those nodes that it is seen to mention."""

    def __init__(self, graph: Graph, text: str, mentions: Mapping[int, Sequence[Span]]) -> None:
        self.graph, self.text, self.mentions = graph, text, mentions
        self.concepts = [SENSE.sub("", node.label) for node in graph.nodes]
        self.outgoing, self.negations = graph.outgoing(), negated_nodes(graph)
        self.words = [match.span() for match in ANY_NEGATION.finditer(text)]

    def unstated(self) -> Iterator[int]:
        """Each `-` that no negative word states. A word states one only, and the surest pairs go first."""
        negations = {mark: node for mark, node in self.negations.items() if not self._affixed(node)}
        pairs = [
            (distance, mark, word)
            for mark, node in negations.items()
            for word in self.words
            if (distance := self._distance(word, node)) is not None
        ]
        used: set[Span] = set()
        for _, mark, word in sorted(pairs):
            if mark in negations and word not in used:
                used.add(word)
                del negations[mark]
        for mark, node in negations.items():  # "does not bind or activate Ras" has one word for two
            if not any(word in used and self._shares(word, node) for word in self.words):
                yield mark

    def surplus(self) -> list[Span]:
        """The text's last negations, as far as it has more than the graph can account for."""
        labels = (concept.lower() for concept in self.concepts)
        allowed = sum(bool(NEGATIVE_CONCEPT.fullmatch(label) or SURE.search(label)) for label in labels)
        return [match.span() for match in SURE.finditer(self.text)][allowed:]

    def _affixed(self, node: int) -> bool:
        lemma = self.concepts[node].partition("-")[0].removesuffix("ful")
        affixed = (NEGATIVE_AFFIX.fullmatch(word) for word in WORD.findall(self.text.lower()))
        return any(match and alike(lemma, match[1] or match[2]) for match in affixed)

    def _distance(self, word: Span, node: int) -> int | None:
        """0 if the word negates this node, 1 if it may, and None if it does not."""
        said = self.text[slice(*word)].lower()
        modals = {concept for concept, pattern in NEGATED_MODALS.items() if self._within(word, pattern)}
        if self.concepts[node] in NEGATED_MODALS:
            return 0 if self.concepts[node] in modals else None if said in ADVERBS else 1
        parents = {edge.source for edge in self.graph.edges if edge.target == node}
        if any(self.concepts[parent] in modals for parent in parents.difference(self.negations.values())):
            return None  # "cannot go" for what might not happen
        governed, own = self._governed(word), self.mentions.get(node, ())
        if node in governed:
            return 0
        if self.concepts[node] in ("all", "every", "always"):
            return None if self._ends(word, [found.span() for found in UNIVERSAL.finditer(self.text)]) else 1
        if said == "without" and own and not governed:
            return None
        if said not in ADVERBS or not governed or not own:
            return 1 if not own or not governed or self._is_near(governed, node, parents) else None
        if governed.isdisjoint(self._below(node)):
            return None if self._is_verb(governed) or self._ends(word, own) else 1
        is_elliptical = regex.search(r"(?:\bbut|\band|\bor|,|\() ?$", self.text[: word[0]])
        return 1 if is_elliptical or any(start > word[0] for start, _ in own) or self._repeats(node) else None

    def _shares(self, word: Span, node: int) -> bool:
        own = [start for start, _ in self.mentions.get(node, ()) if start > word[0]] or [len(self.text)]
        return bool(regex.search(r"\bn?or\b", self.text[word[1] : min(own)]))

    def _within(self, word: Span, pattern: regex.Pattern) -> bool:
        return any(m.start() < word[1] and word[0] < m.end() for m in pattern.finditer(self.text))

    def _governed(self, word: Span) -> set[int]:
        """The nodes of the first mention after the word, if its clause has one."""
        end = found.start() if (found := CLAUSE_END.search(self.text, word[1])) else len(self.text)
        later = [(s, node) for node, spans in self.mentions.items() for s, _ in spans if word[1] <= s < end]
        first = min((start for start, _ in later), default=None)
        return {node for start, node in later if start == first}

    def _ends(self, word: Span, mentions: Sequence[Span]) -> bool:
        """Whether the word's clause ends before any of these mentions."""
        later = [start for start, _ in mentions if start > word[0]]
        return not later or bool(CLAUSE_END.search(self.text, word[1], min(later)))

    def _below(self, node: int) -> set[int]:
        found, ring = set[int](), {node}
        while ring:
            ring = {edge.target for one in ring for edge in self.outgoing[one]} - found
            found |= ring
        return found

    def _is_near(self, governed: set[int], node: int, parents: set[int]) -> bool:
        return not governed.isdisjoint(self._below(node).union(parents, *map(self._below, parents)))

    def _is_verb(self, nodes: set[int]) -> bool:
        """Whether they are events with an agent, which a negative word before them would negate."""
        return all(any(edge.label == "ARG0" for edge in self.outgoing[node]) for node in nodes)

    def _repeats(self, node: int) -> bool:
        """Whether another node has its concept, so that the text may have left this one out."""
        return self.concepts.count(self.concepts[node]) > 1
