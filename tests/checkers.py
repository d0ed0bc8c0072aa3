"""A rule in place of the trained checker, for the tests of evaluation and of the server."""

import re

import pytest

from graph2text.checking.passages import Reading


def read(passages):
    """A sentence with a triple's property and object states it. The word "famous" is an addition."""
    readings = []
    for text, triples in passages:
        sentences = text.split(".")
        stated = [any(p in sentence and o in sentence for sentence in sentences) for _, p, o in triples]
        added = [(word.span(), 0.9 if word[0] == "famous" else 0.0) for word in re.finditer(r"\w+", text)]
        readings.append(Reading([0.98 if is_stated else 0.02 for is_stated in stated], added))
    return readings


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
    monkeypatch.setattr("graph2text.api.checking.load_checker", lambda device="auto": read)
