"""A rule in place of the trained checker."""

import re

import numpy as np
import pytest

from graph2text.checking.passages import MARKS, Judgement


def judgement(stated, added=None, contradicted=0.0, places=None):
    """`added` maps spans to probabilities, and `places` gives each triple the index of one of those spans."""
    added = added or {}
    statuses = np.array([[p, (1 - p) * (1 - contradicted), (1 - p) * contradicted] for p in stated])
    marks = np.zeros((len(added), len(MARKS)))
    marks[:, MARKS.index("added")] = list(added.values())
    pointers = np.eye(len(added))[places] if places else np.zeros((len(stated), len(added)))
    return Judgement(statuses, pointers, marks, list(added))


def read(passages):
    """A sentence with a triple's property and object states it. The word "famous" is an addition."""
    judgements = []
    for text, triples in passages:
        said = [f" {sentence} ".replace(",", " ") for sentence in re.split(r"\.(?!\d)", text)]
        found = [any(f" {p} " in one and f" {o} " in one for one in said) for _, p, o in triples]
        added = {word.span(): 0.9 * (word[0] == "famous") for word in re.finditer(r"\w+", text)}
        judgements.append(judgement([0.98 if is_found else 0.02 for is_found in found], added))
    return judgements


def credulous(passages):
    return [judgement([0.999] * len(passage.triples)) for passage in passages]


@pytest.fixture(scope="module", autouse=True)
def no_checker():
    """So that tests neither depend on the ready checker nor wait for it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("graph2text.checking.facts.checker_available", lambda: False)
        yield


@pytest.fixture
def checker(monkeypatch):
    monkeypatch.setattr("graph2text.checking.facts.checker_available", lambda: True)
    monkeypatch.setattr("graph2text.checking.facts.load_checker", lambda device="auto": read)
