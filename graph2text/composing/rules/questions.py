"""A survey's header is a question to its subject. As a statement, it is a property like any other.

>>> as_statement("do you own a car"), as_statement("what is your favourite colour")
('does own a car', 'favourite colour')
>>> as_statement("how many pets do you have"), as_statement("why did you leave")
('number of pets', '')
"""

import re

SUBJECT = "(?:you|it|they|this)"
RESTATED = [
    (r"what(?: is| are|'s) (?:your|its|their|the) (.+)", r"\1"),
    (rf"how many (.+) (?:do|does) {SUBJECT} have", r"number of \1"),
    (r"your (.+)", r"\1"),
    (rf"(?:do|does) {SUBJECT} have (.+)", r"has \1"),
    (rf"(?:do|does) {SUBJECT} (.+)", r"does \1"),
    (rf"(?:are|is) {SUBJECT} (.+)", r"is \1"),
    (rf"(?:were|was) {SUBJECT} (.+)", r"was \1"),
    (rf"(?:have|has) {SUBJECT} (.+)", r"has \1"),
    (rf"(did|can|will|would) {SUBJECT} (.+)", r"\1 \2"),
]
STILL_A_QUESTION = re.compile(
    r"^(what|which|who|when|where|why|how)\b|\b(you|your|yourself|any|ever|i|we|us|our)\b|\?"
)


def as_statement(property: str) -> str:
    """Empty if it is a question that no rule restates."""
    for question, statement in RESTATED:
        if found := re.fullmatch(question, property):
            property = re.sub("^has ever ", "has ", found.expand(statement))
            break
    return "" if STILL_A_QUESTION.search(property) else property
