"""The checker's dev sets: system texts that people labelled, and references made false by rule.

Rel2Text's dev set has other relations than its training set. Its references are spoilt here by rules of their
own, which `checker_samples` does not use: each changes the text, and the triple stays as it is.
"""

import gzip
import json
import re
from pathlib import Path
from typing import NamedTuple

from graph2text.core.example import Edge, Example, Graph, Node


class Case(NamedTuple):
    example: Example
    text: str
    stated: list[bool]
    adds: bool = False


def as_example(triples: list[list[str]]) -> Example:
    labels = list(dict.fromkeys(end for subject, _, value in triples for end in (subject, value)))
    edges = [Edge(labels.index(s), property, labels.index(o)) for s, property, o in triples]
    return Example("", Graph([Node(label) for label in labels], edges))


def chimera(corpora: Path) -> list[Case]:
    """A triple is stated unless it is omitted (`no`) or wrongly worded (`no-lex`)."""
    paths = sorted((corpora / "kg/chimera-labels").glob("*.json.gz"))
    return [
        Case(
            as_example([triple[:3] for triple in item["rdf"]]),
            re.sub("(?i)</?b>", "", item["sen"]),
            [triple[3] not in ("no", "no-lex") for triple in item["rdf"]],
            item["hal"] > 0,
        )
        for path in paths
        for item in json.loads(gzip.decompress(path.read_bytes()))
    ]


def rel2text(corpora: Path, split: str) -> list[tuple[list[str], str]]:
    items = json.loads(gzip.decompress((corpora / f"kg/rel2text/{split}.json.gz").read_bytes()))["data"]
    triples = [[part.strip() for part in re.split("<head>|<rel>|<tail>", item["in"])[1:]] for item in items]
    return [(triple, item["out"]) for triple, item in zip(triples, items, strict=True) if all(triple)]


def corruptions(corpora: Path) -> dict[str, list[Case]]:
    """The true references, and four kinds of false one. Only those that spell both entities are spoilt."""
    items = rel2text(corpora, "dev")
    cases = {"true": [Case(as_example([triple]), text, [True]) for triple, text in items]}
    usable = [(triple, frame) for triple, text in items if (frame := _frame(triple, text))]
    for i, (triple, frame) in enumerate(usable):
        subject, property, value = triple
        others = usable[i + 1 :] + usable[:i]
        rival = next(f for t, f in others if t[1] != property and t[2][0].isdigit() == value[0].isdigit())
        stranger = next(t[2] for t, _ in others if t[2] != value and t[2][0].isdigit() == value[0].isdigit())
        text = _filled(frame, subject, value)
        spoilt = {
            "swapped roles": _filled(frame, value, subject),
            "another property": _filled(rival, subject, value),
            "changed value": _filled(frame, subject, _changed(value, stranger)),
            "negation": _denied(text, i),
        }
        for kind, false in spoilt.items():
            cases.setdefault(kind, []).append(Case(as_example([triple]), false, [False]))
    return cases


def _frame(triple: list[str], text: str) -> str | None:
    subject, _, value = triple
    if text.count(subject) != 1 or text.count(value) != 1 or subject in value or value in subject:
        return None
    return text.replace(subject, "\1").replace(value, "\2")


def _filled(frame: str, subject: str, value: str) -> str:
    return frame.replace("\1", subject).replace("\2", value)


def _changed(value: str, stranger: str) -> str:
    """Its first number halved, or else its last word from the next reference's value."""
    if number := re.search("[1-9][0-9]*", value):
        return value[: number.start()] + str(int(number[0]) // 2) + value[number.end() :]
    changed = " ".join([*value.split()[:-1], stranger.split()[-1]])
    return stranger if changed == value else changed


def _denied(text: str, turn: int) -> str:
    """In turn by three wordings, none of which training has."""
    adverb = ["by no means", "in no way", None][turn % 3]
    if adverb and (verb := re.search(r" (is|are|was|were) ", text)):
        return f"{text[: verb.end()]}{adverb} {text[verb.end() :]}"
    return f"It is {'false' if turn % 2 else 'untrue'} that {re.sub('^The ', 'the ', text)}"


def f1(found: list[bool], wanted: list[bool]) -> str:
    right = sum(a and b for a, b in zip(found, wanted, strict=True))
    precision, recall = right / max(sum(found), 1), right / sum(wanted)
    return f"F1 {2 * right / (sum(found) + sum(wanted)):.3f} (precision {precision:.3f}, recall {recall:.3f})"
