"""Negative words and opposites as evidence against a fact, beside the checker's own reading.

>>> facts = [Triple("Cam", "waterproof", "false"), Triple("Cam", "maker", "Osk")]
>>> contradicted("Cam is waterproof and is not made by Osk.", facts)
{0, 1}
>>> contradicted("Cam is not waterproof and is made by Osk.", facts)
set()
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from graph2text.checking.passages import sentences, terms
from graph2text.english.negation import CLAUSE_NEGATION, NEGATIVE_LABEL
from graph2text.graphs.facts import BOOLEANS, Triple

CLAUSE_END = re.compile(r"[,;] |\b(?:and|but|while|though|although|which|who|where)\b")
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


def contradicted(text: str, triples: Sequence[Triple]) -> set[int]:
    """The triples whose words stand only in clauses of the wrong polarity, or of the opposite property.

    A boolean is found by its property, and any other triple by its object.
    """
    clauses = [clause for span in sentences(text) for clause in CLAUSE_END.split(text[slice(*span)])]
    negative = {i for i, clause in enumerate(clauses) if CLAUSE_NEGATION.search(clause)}
    places = defaultdict(set)
    for i, clause in enumerate(clauses):
        for term in terms(clause):
            places[term].add(i)

    def clauses_with(label: str) -> set[int]:
        found = [places[term] for term in terms(label)]
        return set.intersection(*found) if found else set()

    denials = {i for triple in triples if triple.object == "false" for i in clauses_with(triple.property)}
    found = set()
    for i, (subject, property, value) in enumerate(triples):
        own = clauses_with(property if value in BOOLEANS else value)
        if own and not NEGATIVE_LABEL.search(f"{subject} {property} {value}"):
            if value == "false":
                is_wrong = own.isdisjoint(negative)
            else:
                is_wrong = own <= negative and (value == "true" or own.isdisjoint(denials))
            if is_wrong or all(_says_opposite(clauses[j], triples[i]) for j in own):
                found.add(i)
    return found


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
