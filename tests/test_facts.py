"""The check of facts, and the texts that `verify` writes. A rule stands in for the trained checker."""

import json
import random
import re

import pytest
from click.testing import CliRunner
from helpers import parse

from graph2text.api import checking
from graph2text.checking import facts, passages
from graph2text.checking.facts import check_texts
from graph2text.checking.passages import Reading
from graph2text.cli.check import command
from graph2text.composing import planning
from graph2text.composing.plain import plain_sentence, read_templates
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import Triple, read_triples
from graph2text.kinds.interface import Output
from graph2text.repair.lists import as_list
from graph2text.repair.verify import verify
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


def model(most, never=()):
    """It states only the first few triples of a graph, and gets some properties wrong."""

    def write(examples, n_best):
        texts = []
        for one in examples:
            values = {}
            for subject, property, value in read_triples(one.graph)[:most]:
                values.setdefault((subject, "thing" if property in never else property), []).append(value)
            lists = {key: re.sub(r", (\w+)$", r" and \1", ", ".join(items)) for key, items in values.items()}
            texts.append(" ".join(f"{s} got {p} {items}." for (s, p), items in lists.items()))
        return [Output(text, -1.0, False) for text in texts]

    return write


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


@pytest.mark.parametrize(
    "property, value, sentence",
    [
        ("deadline", "3 May 2026", "The deadline of X is 3 May 2026."),
        ("placed by", "Acme Inc.", "X was placed by Acme Inc."),
        ("reports to", "{0}", "X reports to {0}."),
        ("studied by", "Y", "X was studied by Y."),
        ("given name", "Y", "The given name of X is Y."),
        ("located in time zone", "Y", "X is located in the time zone Y."),
        ("manages", "Y", "X manages Y."),
        ("capital of", "Y", "X is the capital of Y."),
        ("founded", "1999", "X was founded in 1999."),
        ("acquired", "Y", 'For X, "acquired" is Y.'),
        ("waterproof", "false", "X is not waterproof."),
        ("has wifi", "false", "X does not have wifi."),
        ("has heated pool", "false", "X does not have heated pool."),
        ("has expired", "false", "X has not expired."),
        ("supports IPv6", "true", "X supports IPv6."),
        ("wifi", "false", 'For X, "wifi" is false.'),
    ],
)
def test_plain_sentences(property, value, sentence):
    assert plain_sentence(Triple("X", property, value)) == sentence


def test_a_text_that_passes_is_kept_and_a_later_candidate_is_preferred_to_splitting():
    good = model(9)([example(MIRA)], 1)[0]
    assert verify([example(MIRA)], model(9), KG, reader=reader)[0].output == good
    bad = Output("Mira Holt got birth place Velm.", 0.0, False, others=(good,))
    assert verify([example(MIRA)], lambda examples, n: [bad], KG, reader=reader)[0].output == good


@pytest.mark.parametrize(
    "property, first, is_kept",
    [
        ("height", "Velm has a height of 18.", True),
        ("height", "Velm has a height of 18, which is 18.", False),
        ("height", "Velm has a height of 18 metres.", False),
        ("heightM", "Velm has a height of 18 metres.", True),
    ],
)
def test_a_candidate_that_repeats_a_value_or_guesses_a_unit_is_passed_over(property, first, is_kept):
    graph, second = example([("Velm", property, "18")]), Output("Velm rises to 18.", -1.0, False)
    best = Output(first, 0.0, False, others=(second,))
    (found,) = verify([graph], lambda examples, n: [best], KG, reader=credulous)
    assert found.output.text == (first if is_kept else second.text)


def test_a_part_of_a_text_must_spell_its_names_though_a_whole_text_need_not():
    def write(examples, n_best):
        return [Output("She came from a town.", 0.0, False) for _ in examples]

    many = [
        ("Mira", f"place{i}", name)
        for i, name in enumerate(["Velm", "Osk", "Aln", "Ebb", "Ure", "Tay", "Wye", "Dee"])
    ]
    small, large = verify([example(many[:1]), example(many)], write, KG, reader=credulous)
    assert small.plain == [] and large.plain == list(range(8))


@pytest.mark.parametrize(
    "text, joined",
    [
        ("The Mill is in Velm. The Inn is in Velm.", "The Mill and the Inn are in Velm."),
        ("Mill opened in Velm. Inn opened in Velm.", "Mill and Inn opened in Velm."),
        ("Mill is a part of Velm. Inn is a part of Velm.", None),
        ("Mill is in Velm. Inn is near Velm.", None),
        ("Mill is in Velm. Velm has Inn.", None),
    ],
)
def test_sentences_that_differ_only_in_their_subject_are_joined(text, joined):
    assert as_list(text, [Triple(name, "place", "Velm") for name in ("Mill", "Inn")]) == (joined or text)


def test_groups_shrink_until_they_pass_and_a_stubborn_fact_gets_its_plain_sentence():
    (found,) = verify([example([*MIRA, MIRA[0]])], model(1, never=["death place"]), KG, reader=reader)
    assert found.output.text == "Mira Holt got birth place Velm. The death place of Mira Holt is Osk."
    assert found.plain == [1] and found.verdict.faithful


def test_a_fault_that_cannot_be_repaired_stays_in_the_verdict():
    lonely = Example("1", graph_of(MIRA).without({1, 2}))
    (found,) = verify([lonely], lambda examples, n: [Output("Otto.", 0.0, False)], KG, reader=reader)
    assert not found.verdict.faithful


def test_a_large_graph_has_paragraphs_whole_lists_and_pronouns():
    rivers = [("Velm", "river", f"River{i}") for i in range(9)]
    triples = [("Velm", "population", "Many"), ("Velm", "type", "Town"), *rivers, *town_facts(27)]
    random.Random(0).shuffle(triples)
    (found,) = verify([example(triples)], model(4), KG, reader=reader)
    assert found.verdict.faithful and not found.plain and len(found.paragraphs) == 4
    assert re.fullmatch(
        r"Velm got type Town\. It got river (River\d, ){7}River\d and River\d\. It got population Many\.",
        found.paragraphs[0],
    )
    assert found.verdict == verdict(triples, found.output.text)


def test_a_plan_has_every_triple_once():
    rng = random.Random(0)
    for size in (1, 7, 8, 30, 200):
        triples = list({Triple(*(f"{kind}{rng.randrange(9)}" for kind in "epe")) for _ in range(size)})
        groups = [group for paragraph in planning.plan(triples, range(len(triples))) for group in paragraph]
        assert sorted(i for group in groups for i in group) == list(range(len(triples)))
        assert all(0 < len(group) <= planning.LIST for group in groups)


def test_only_a_surname_that_is_one_persons_stands_for_them():
    people = [Triple(name, "birth place", "Velm") for name in ("Mira Holt", "Jon Holt", "Ada Quax")]
    assert planning.later_names([*people, Triple("Osk", "owner", "Bo")]) == {"Ada Quax": "Quax"}


def test_templates_word_their_properties(tmp_path):
    path = tmp_path / "templates.toml"
    path.write_text(
        'death_place = "{object} saw the end of {subject}"\nisAlive.false = "{subject} is gone."\n'
    )
    graph = example([*MIRA, ("Mira_Holt", "isAlive", "FALSE")])
    (found,) = verify([graph], model(9), KG, read_templates(path), reader)
    assert (
        found.output.text
        == "Mira Holt got birth place Velm. Mira Holt is gone. Osk saw the end of Mira Holt."
    )
    assert found.verdict.faithful and not found.plain


@pytest.mark.parametrize(
    "line, message",
    [
        ('a = "{subject} is"', "lacks `{object}`"),
        ('a = "{subject} {object.__class__}"', "only `{subject}` and `{object}`"),
        ("a = 3", "must be a string"),
        ('a.b = "{subject}"', "only `true` and `false`"),
        ("a = {subject}", "not valid TOML"),
        ('B = "{object} {subject}"', "second spelling"),
    ],
)
def test_a_bad_template_is_refused(line, message, tmp_path):
    (tmp_path / "t.toml").write_text(f'b = "{{subject}} {{object}}"\n{line}\n')
    with pytest.raises(UserError, match=rf"t\.toml:2: .*{re.escape(message)}"):
        read_templates(tmp_path / "t.toml")
