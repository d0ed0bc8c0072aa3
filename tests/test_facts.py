"""The check of facts, and the texts that `verify` writes. A rule stands in for the trained checker."""

import json
import re

import pytest
from click.testing import CliRunner
from helpers import parse

from graph2text.api import checking
from graph2text.checking import facts, passages
from graph2text.checking.facts import check_texts
from graph2text.checking.passages import Reading
from graph2text.cli.check import command
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import Triple, read_triples
from graph2text.tasks import TASKS

KG = TASKS["kg"]
MIRA = [("Mira_Holt", "birthPlace", "Velm"), ("Mira_Holt", "deathPlace", "Osk")]


def example(triples):
    return Example("1", graph_of(triples))


def reader(batch):
    """A triple is stated by a sentence with its property and object. The word "famous" is an addition."""
    readings = []
    for text, triples in batch:
        assert 0 < len(triples) <= passages.MAX_TRIPLES
        said = [f" {sentence} ".replace(",", " ") for sentence in text.split(".")]
        found = [any(f" {p} " in one and f" {o} " in one for one in said) for _, p, o in triples]
        added = [(word.span(), 0.9 if word[0] == "famous" else 0.0) for word in re.finditer(r"\w+", text)]
        readings.append(Reading([0.98 if is_found else 0.02 for is_found in found], added))
    return readings


@pytest.fixture
def fake_checker(monkeypatch):
    monkeypatch.setattr(facts, "load_checker", lambda device="auto": reader)
    monkeypatch.setattr(checking, "load_checker", lambda device="auto": reader)


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def verdict(triples, text):
    return check_texts([example(triples)], [text], KG, reader)[0]


def test_the_command_and_the_function_give_the_same_records(fake_checker, tmp_path):
    text = "The famous Mira Holt has the birth place Velm."
    (tmp_path / "graphs.tsv").write_text("".join("1\t" + "\t".join(triple) + "\n" for triple in MIRA))
    (tmp_path / "texts.txt").write_text(text + "\n")
    files = tmp_path / "graphs.tsv", tmp_path / "texts.txt"
    (record,) = checking.check([MIRA], [text])
    assert record == json.loads(run(*files, "--json").stdout) == checking.check(*files)[0]
    assert [(fact["triple"], fact["stated"]) for fact in record["facts"]] == [
        (list(MIRA[0]), True),
        (list(MIRA[1]), False),
    ]
    assert not record["faithful"] and record["added"] == ["famous"] and 0 < record["faithfulness_score"] < 0.5
    assert "not stated: Mira_Holt | deathPlace | Osk\n  added: famous" in run(*files).stdout


@pytest.mark.parametrize("texts, message", [(["a", "b"], "2 items but graphs has 1"), ([None], "a string")])
def test_texts_must_match_the_graphs(texts, message):
    with pytest.raises(UserError, match=message):
        checking.check([MIRA], texts)


def test_without_the_ready_models_triples_are_refused_and_amr_is_checked(monkeypatch):
    monkeypatch.setattr("graph2text.models.locate.PACKAGE", "no_such_package")
    with pytest.raises(UserError, match="pip install"):
        checking.check([MIRA], ["Mira Holt."])
    graph = parse("(s / sleep-01 :polarity - :ARG0 (c / cat))")
    good, bad = checking.check([graph, graph], ["The cat does not sleep.", "The cat sleeps."])
    assert good["faithful"] and good["faithfulness_score"] == 1 and not facts.checker_available()
    assert not bad["faithful"] and bad["faithfulness"]["missing"][0]["kind"] == "negation"


def test_an_empty_text_states_nothing():
    assert [fact.probability for fact in verdict(MIRA, " ").facts] == [0, 0]


def credulous(batch):
    return [Reading([0.999] * len(passage.triples), []) for passage in batch]


def test_the_spelling_check_overrules_a_checker_that_misses_a_digit():
    (found,) = check_texts(
        [example([("Velm", "population", "4071")])], ["Velm has 4,017 people."], KG, credulous
    )
    assert not found.facts[0].stated and [addition.text for addition in found.added] == ["4,017"]


@pytest.mark.parametrize(
    "text, stated",
    [
        ("Cam, made by Osk, is not waterproof.", [True, True]),
        ("The Osk camera Cam isn't waterproof.", [True, True]),
        ("Cam, made by Osk, is waterproof.", [False, True]),
        ("Cam is not waterproof. It was never made by Osk.", [True, False]),
    ],
)
def test_negative_words_overrule_a_checker_that_misses_them(text, stated):
    graph = example([("Cam", "waterproof", "false"), ("Cam", "maker", "Osk")])
    (found,) = check_texts([graph], [text], KG, credulous)
    assert [fact.stated for fact in found.facts] == stated


@pytest.mark.parametrize(
    "text, stated",
    [
        ("Cam has a minimum speed of 3 and a maximum speed of 9.", [True, True]),
        ("Cam has a maximum speed of 3 and a maximum speed of 9.", [False, True]),
        ("Cam has a highest speed of 3, and a lowest of 9.", [False, False]),
        ("Cam has speeds from a minimum of 3 to a maximum of 9.", [True, True]),
    ],
)
def test_a_propertys_opposite_overrules_a_checker_that_misses_it(text, stated):
    graph = example([("Cam", "minSpeed", "3"), ("Cam", "maxSpeed", "9")])
    (found,) = check_texts([graph], [text], KG, credulous)
    assert [fact.stated for fact in found.facts] == stated


def test_a_plain_sentence_counts_only_as_a_whole_sentence():
    triple = [("Ada", "isPaid", "false")]
    assert verdict(triple, "Ada is not paid.").facts[0].probability == 1
    assert not verdict(triple, "It is a lie that Ada is not paid.").faithful


def town_facts(count):
    return [(f"Town{i // 9}", f"trait{i % 9}", f"Value{i}") for i in range(count)]


def test_a_long_text_is_read_in_passages_and_its_faults_are_placed():
    triples = town_facts(300)
    said = [f"{s} got {p} {o}." for s, p, o in triples]
    said[250] = said[250].replace("got", "got a famous")
    del said[123]
    text = " ".join(said)
    found = verdict(triples, text)
    assert [i for i, fact in enumerate(found.facts) if not fact.stated] == [123]
    assert [text[slice(*addition.span)] for addition in found.added] == ["famous"]
    windows = passages.windows(text, read_triples(graph_of(triples)))
    assert sum(len(window.triples) for window in windows) <= passages.CHOICES * len(triples)


def test_a_passage_that_opens_with_a_pronoun_has_its_antecedent():
    text = "Dr. J. Holt is a pilot. " + "She flew to one more of the islands. " * 30
    *_, last = passages.windows(text, [Triple("Holt", "flew to", "islands")])
    assert last.context == "Dr. J. Holt is a pilot. "
