"""The constructions of AMR that English marks with function words, and whether a text has those words.

They have no word of their own to look for, yet a text that drops one is false: "It hails" for `possible-01`.
"""

from collections.abc import Iterator

import regex

from graph2text.core.example import Graph
from graph2text.english.inflection import is_adjective
from graph2text.graphs.amr import SENSE


def _any_of(words: str) -> regex.Pattern:
    return regex.compile(rf"(?<![\p{{L}}])(?:{words})", regex.IGNORECASE)


CONDITION = _any_of(
    r"(?:if|unless|when|whenever|once|provided|otherwise|as long as|upon|under|with|without|should|had|"
    r"taken together|in (?:\w+ )?(?:presence|absence|event|context))\b|case|condition"
)
BY_CONCEPT = {
    "possible": _any_of(
        r"(?:can|cannot|cant|could|couldn|may|might|maybe|perhaps)\b|possib|potential|probab|(?:un|cap|incap)?able\b|\w*abilit"
    ),
    "obligate": _any_of(
        r"(?:must|mustn|should|gotta|(?:have|has|had|having|got|is|are) to)\b|need|oblig|requir|necess"
    ),
    "recommend": _any_of(r"(?:should|shouldn|shall|ought|better|must)\b|recommend|suggest|advis|supposed"),
    "percentage-entity": regex.compile(r"%|per ?cent", regex.IGNORECASE),
    "have-condition": CONDITION,
}
QUESTION = _any_of(r"(?:wh(?:at|o|om|ose|ich|en|ere|y|ether)|how|if|tell|give|list|show)\b|.*\?")
WHOSE, LETS = _any_of(r"whose\b|of wh|who\b.*\b(?:own|belong)"), _any_of(r"let['’]?s\b|let us\b")
ABLE = regex.compile(r"\w{3,}[ai]ble\b")  # "visible" says that something can be seen
SENTENCE_END = regex.compile(r"""[.!?;:,–—]["”')]*\s+(?=\S)|\s-+\s|\band\b""")


def unmarked(graph: Graph, text: str) -> Iterator[tuple[int, str]]:
    """The node and the name of each construction that the text does not show."""
    concepts, outgoing = [SENSE.sub("", node.label) for node in graph.nodes], graph.outgoing()
    for node, concept in enumerate(concepts):
        roles = {(edge.label, concepts[edge.target]) for edge in outgoing[node]}
        names = {role for role, _ in roles}
        is_suffixed = concept == "possible" and any(map(is_adjective, ABLE.findall(text.lower())))
        if concept in BY_CONCEPT and not BY_CONCEPT[concept].search(text) and not is_suffixed:
            yield node, graph.nodes[node].label
        if "condition" in names and not CONDITION.search(text):
            yield node, ":condition"
        if concept == "amr-unknown" and not QUESTION.search(text):
            yield node, concept
        if ("poss", "amr-unknown") in roles and not WHOSE.search(text):
            yield node, ":poss amr-unknown"
        if {("mode", "imperative"), ("ARG0", "we")} <= roles and not LETS.search(text):
            yield node, ":mode imperative"
        sentences = sum(name.startswith("snt") for name in names)
        if sentences > len(SENTENCE_END.findall(text)) + 1:
            yield node, concept
