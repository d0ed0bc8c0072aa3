"""Negative words and opposites as evidence against a fact, beside the checker's own reading.

>>> facts = [Triple("Cam", "waterproof", "false"), Triple("Cam", "maker", "Osk")]
>>> contradicted("Cam is waterproof and is not made by Osk.", facts)
{0, 1}
>>> contradicted("Cam is not waterproof and is made by Osk.", facts)
set()
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph2text.checking.passages import sentences, terms
from graph2text.english.negation import CLAUSE_NEGATION, NEGATIVE_LABEL
from graph2text.graphs.facts import BOOLEANS, Triple

CLAUSE_END = re.compile(
    r"(?s)(?P<words>.*?)(?P<end>[,;] |\b(?:and|but|while|though|although|which|who|where)\b)"
)
NOT_DENIAL = re.compile(r"\b(?:not (?:only|just)|non|no (?:more|less|fewer) than)\b")
SCOPE_END = re.compile(r"\b(?:with|despite|because|since|so)\b|[(:]")
FALSE = re.compile(r"(?i)\b(?:false|absent|missing|fail\w*|(?:in|im|dis)\w{4,}|out of|off)\b")
# The checker seldom notices when a property's word gives way to its opposite.
OPPOSITES = [
    ("min|minimum|minimal|lowest", "max|maximum|maximal|highest"),
    ("lower", "upper"),
    ("inner|internal", "outer|external"),
    ("male", "female"),
    ("net", "gross"),
    ("imports?", "exports?"),
    ("north", "south"),
    ("east", "west"),
]
HAS_OPPOSITE = re.compile(rf"(?i)\b(?:{'|'.join(words for pair in OPPOSITES for words in pair)})\b")


class TextClause(NamedTuple):
    words: str
    denied: set[str]  # the terms that surely stand under a negative word
    may_be_denied: bool


def contradicted(text: str, triples: Sequence[Triple]) -> set[int]:
    """The triples whose words stand only in clauses of the wrong polarity, or of the opposite property.

    A boolean is found by its property, and any other triple by its object.
    """
    clauses = [clause for span in sentences(text) for clause in _clauses(text[slice(*span)])]
    if not any(clause.denied for clause in clauses) and not any(map(_may_fail_affirmed, triples)):
        return set()
    places = defaultdict(set)
    for i, clause in enumerate(clauses):
        for term in terms(clause.words):
            places[term].add(i)

    def clauses_with(label: str) -> list[TextClause]:
        found = [places[term] for term in terms(label)]
        return [clauses[i] for i in set.intersection(*found)] if found else []

    found = set()
    for i, (subject, property, value) in enumerate(triples):
        label = property if value in BOOLEANS else value
        if (own := clauses_with(label)) and not NEGATIVE_LABEL.search(f"{subject} {property} {value}"):
            if value == "false":
                is_wrong = not any(clause.may_be_denied for clause in own)
            else:
                is_wrong = all(terms(label) <= clause.denied for clause in own)
            if is_wrong or all(_says_opposite(clause.words, triples[i]) for clause in own):
                found.add(i)
    return found


def _clauses(sentence: str) -> Iterator[TextClause]:
    """A negative word reaches to the end of its clause, and perhaps further: "no cream, nuts or eggs"."""
    reaches = False
    for part in CLAUSE_END.finditer(sentence + ", "):
        words = part["words"]
        negative = CLAUSE_NEGATION.search(NOT_DENIAL.sub(lambda found: "_" * len(found[0]), words))
        reaches = reaches or bool(negative)
        denied = terms(SCOPE_END.split(words[negative.end() :])[0]) if negative else set()
        yield TextClause(words, denied, reaches or bool(NEGATIVE_LABEL.search(words) or FALSE.search(words)))
        reaches = reaches and part["end"] == ", "


def _may_fail_affirmed(triple: Triple) -> bool:
    return triple.object == "false" or bool(HAS_OPPOSITE.search(triple.property))


def _says_opposite(clause: str, triple: Triple) -> bool:
    """Whether it has "maximum" for the property's "min", and the triple itself has no such word."""

    def has(words: str, text: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))

    return any(
        has(own, triple.property)
        and has(other, clause)
        and not has(own, clause)
        and not has(other, " ".join(triple))
        for pair in OPPOSITES
        for own, other in (pair, pair[::-1])
    )
