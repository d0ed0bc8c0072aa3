"""Wording a list: triples that differ only in their subject, or only in their object.

>>> born = [Triple(name, "birth place", "Velm") for name in ("Ada", "Bo", "Cy", "Di", "Ed")]
>>> as_list("Ada was born in Velm. Bo was born in Velm. Cy was born in Velm.", born)
'Ada, Bo, Cy, Di and Ed were born in Velm.'
"""

import re
from collections.abc import Sequence
from itertools import permutations

from graph2text.checking.passages import sentences
from graph2text.graphs.facts import Triple
from graph2text.repair.groups import GROUP, list_end

SHOWN = 3  # the items of a long list that the model is shown
PLURAL = {"is": "are", "was": "were", "has": "have"}


def is_long_list(triples: Sequence[Triple]) -> bool:
    """A model loses its way in one, so it writes the start and `as_list` adds the rest."""
    return len(triples) > GROUP and list_end(triples) is not None


def as_list(text: str, triples: Sequence[Triple]) -> str:
    """The model's text for these triples, with its list joined and complete where that can be done."""
    if not (end := list_end(triples)):
        return text
    items = [getattr(triple, end) for triple in triples]
    if end == "subject":
        text = _with_subjects_joined(text, items)
    return _completed(text, items) if is_long_list(triples) else text


def _with_subjects_joined(text: str, subjects: Sequence[str]) -> str:
    """Sentences that differ only in their subject become one, unless a noun would have to turn plural."""
    names = "|".join(map(re.escape, subjects))
    pattern = re.compile(rf"(The )?({names}) (is|was|has|took|\w+ed) (?!an? |the )(.+)")
    found = [pattern.fullmatch(text[start:end]) for start, end in sentences(text)]
    matches = [match for match in found if match]
    if len(found) < 2 or matches != found or len({match.group(3, 4) for match in matches}) > 1:
        return text
    first, *others = matches
    items = [(first[1] or "") + first[2], *((other[1] or "").lower() + other[2] for other in others)]
    return f"{_listed(items)} {PLURAL.get(first[3], first[3])} {first[4]}"


def _completed(text: str, items: Sequence[str]) -> str:
    for a, b, c in permutations(map(re.escape, items[:SHOWN])):
        if start := re.search(rf"{a}(?:[,;]| and) (?:the )?{b},? and (?:the )?{c}", text, re.IGNORECASE):
            return text[: start.start()] + _listed(items) + text[start.end() :]
    return text


def _listed(items: Sequence[str]) -> str:
    comma = "; " if any(", " in item for item in items) else ", "
    return f"{comma.join(items[:-1])} and {items[-1]}"
