"""A training text with tags that say what each stretch is, and the labels that follow from them.

    ‹k0 was born in ‹v0 Velm››     the clause of fact 0, and its value
    ‹c large›  ‹p famous›          a comment, and praise
    ‹n ...›  ‹w ...›  ‹x ...›      new (added), wrong, and one of the two
    ‹u ...›                        unknown

A label is a set of classes, as a bit mask: the truth is one of them. Rules are often sure only of that much.
"""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from graph2text.checking.passages import MARKS, STATUSES
from graph2text.graphs.facts import Triple

STATED, OMITTED, CONTRADICTED = (1 << i for i in range(len(STATUSES)))
SUPPORTED, COMMENT, PRAISE, ADDED, WRONG = (1 << i for i in range(len(MARKS)))
NOT_STATED, ANY_STATUS = OMITTED | CONTRADICTED, (1 << len(STATUSES)) - 1
UNSUPPORTED, ANY_MARK = ADDED | WRONG, (1 << len(MARKS)) - 1
TAGS = {"c": COMMENT, "p": PRAISE, "n": ADDED, "w": WRONG, "x": UNSUPPORTED, "u": ANY_MARK}
TAG = re.compile(r"‹([a-z])([\d,]*) |›")


@dataclass
class Told:
    """A fact of the graph, and how the text treats it."""

    triple: Triple | None  # None if the text has it and the graph does not
    status: int = STATED
    mark: int = SUPPORTED  # of its value in the text
    other_values: list[str] = field(default_factory=list)  # that its property could have
    other_properties: list[str] = field(default_factory=list)  # that could have its value, and mean otherwise
    several: bool = False  # whether its property may have several values at once


@dataclass
class Draft:
    text: str  # with tags
    facts: list[Told]
    untagged: int = SUPPORTED
    unsaid: list[Triple] = field(default_factory=list)  # more facts of its subjects, which the text lacks
    adds: bool = False  # whether some word is unsupported, though no tag says which

    def __post_init__(self) -> None:
        self.originals = {fact.triple for fact in self.facts}  # before any is spoilt

    def copy(self) -> "Draft":
        return replace(self, facts=[replace(fact) for fact in self.facts], unsaid=list(self.unsaid))


class Sample(NamedTuple):
    text: str
    triples: list[Triple]
    statuses: list[int]
    places: list[list[tuple[int, int]]]  # where the text gives each triple's object
    marks: list[int]  # for each character
    adds: bool


def tag(name: str, words: str, *facts: int) -> str:
    return f"‹{name}{','.join(map(str, facts))} {words}›"


def untag(text: str) -> str:
    return TAG.sub("", text)


def capitalised(text: str) -> str:
    """Its first word, unless that is a code."""
    return re.sub(r"^((?:‹\S+ )*)([a-z])(?=[a-z-]*[ ',›])", lambda m: m[1] + m[2].upper(), text)


def finish(draft: Draft) -> Sample:
    text, marks, position = "", list[int](), 0
    places: list[list[tuple[int, int]]] = [[] for _ in draft.facts]
    open_tags = [
        (draft.untagged, 0, list[int]())
    ]  # each with its mark, its start and the facts whose value it is
    for found in [*TAG.finditer(draft.text), None]:
        words = draft.text[position : found.start() if found else None]
        text += words
        marks += [open_tags[-1][0]] * len(words)
        if found is None:
            break
        position = found.end()
        if found[1]:
            facts = [int(number) for number in found[2].split(",") if number]
            mark = _mark(found[1], [draft.facts[i] for i in facts], open_tags[-1][0])
            open_tags.append((mark, len(text), facts if found[1] == "v" else []))
        else:
            _, start, facts = open_tags.pop()
            for i in facts:
                places[i].append((start, len(text)))
    kept = [
        (fact.triple, fact.status, place)
        for fact, place in zip(draft.facts, places, strict=True)
        if fact.triple
    ]
    triples, statuses, spans = map(list, zip(*kept, strict=True))
    return Sample(text, triples, statuses, spans, marks, draft.adds)


def _mark(name: str, facts: list[Told], around: int) -> int:
    if name in TAGS:
        return TAGS[name]
    if name == "v":
        return facts[0].mark
    return around if all(fact.mark == SUPPORTED for fact in facts) else ANY_MARK
