"""Negative words as evidence against a fact, beside the checker's own reading.

>>> facts = [Triple("Cam", "waterproof", "false"), Triple("Cam", "maker", "Osk")]
>>> contradicted("Cam is waterproof and is not made by Osk.", facts)
{0, 1}
>>> contradicted("Cam is not waterproof and is made by Osk.", facts)
set()
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from graph2text.faithfulness.passages import sentences, terms
from graph2text.faithfulness.triples import BOOLEANS, Triple

NEGATIVE = re.compile(r"\b(?:not|never|cannot|neither|nor|without|lacks?|non|no(?!\.| ?\d))\b|n['’]t\b")
CLAUSE_END = re.compile(r"[,;] |\b(?:and|but|while|though|although|which|who|where)\b")
# A label with one of these may itself call for a negative word.
NEGATIVE_LABEL = re.compile(r"(?i)\b(?:not?|non\w*|never|without|0|zero|n/a|un\w+|\w+less|free|\w+n['’]t)\b")


def contradicted(text: str, triples: Sequence[Triple]) -> set[int]:
    """The triples whose words stand only in clauses of the wrong polarity.

    A boolean is found by its property, and any other triple by its object.
    """
    clauses = [clause for span in sentences(text) for clause in CLAUSE_END.split(text[slice(*span)])]
    negative = {i for i, clause in enumerate(clauses) if NEGATIVE.search(clause)}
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
            if is_wrong:
                found.add(i)
    return found
