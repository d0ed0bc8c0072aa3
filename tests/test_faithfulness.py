"""The check that needs no reference."""

import json

import pytest
from conftest import g2t
from helpers import parse, random_graph

from graph2text.checking.spelling import check, rates
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.english import numerals
from graph2text.formats.triples import graph_of
from graph2text.tasks import TASKS

VISIT = parse("""(v / visit-01 :polarity -
    :ARG0 (p / person :wiki "Holt" :name (n / name :op1 "Mira" :op2 "Holt"))
    :ARG1 (h / harbour :quant 21) :time (d / date-entity :month 3 :year 1987))""")
GOOD = "Mira Holt did not visit 21 harbours in March 1987."


def faults(example, text, task="amr", **options):
    found = check(example, text, TASKS[task], **options).as_json()
    return [f"{fault} {entry['label']}" for fault, entries in found.items() for entry in entries]


def test_a_tense_or_a_number_that_a_graph_asks_for_is_no_word_to_find():
    example = parse("(s / sleep-01 :tense past :ARG0 (o / otter :number plural))")
    assert faults(example, "The otters slept.") == []
    assert faults(example, "They slept.") == ["missing otter"]


def triples(*objects):
    return Example("1", graph_of(("Port_Velm", f"has{i}", label) for i, label in enumerate(objects)))


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ("21", "twenty one", []),
        ("Mira Holt", "<i>MIRA</i>-HOLT", []),
        ("did not visit", "never visited", []),
        ("March ", "03/", []),
        ("Mira Holt", "Mira", ["missing Mira Holt"]),
        ("Holt", "Holton", ["missing Mira Holt", "invented Holton"]),
        ("21", "2.1", ["missing 21", "invented 2.1"]),
        ("21", "2 1", ["missing 21", "invented 2", "invented 1"]),
        ("21", "210", ["missing 21", "invented 210"]),
        ("did not", "did", ["missing not visit"]),
        ("harbours", "boats", ["missing harbour"]),
        ("harbours", "harbours and harbours", ["repeated harbour"]),
        (" in ", " with Mira Holt in ", ["repeated Mira Holt"]),
        (" in ", " of Port Velm in ", ["invented Port Velm"]),
    ],
)
def test_each_fault_is_found(old, new, expected):
    assert faults(VISIT, GOOD.replace(old, new)) == expected


def test_findings_point_at_nodes_and_add_up():
    found = [check(VISIT, text, TASKS["amr"]) for text in (GOOD, "Visits, visits and visits of Otto.")]
    labels = [VISIT.graph.nodes[finding.node].label for finding in found[1].missing + found[1].repeated]
    assert labels == ["-", "name", "harbour", "21", "3", "1987", "visit-01"]
    assert found[1].repeated[0].spans == ((0, 6), (8, 14), (19, 25))
    counts = [(rate["count"], rate["total"]) for rate in rates(found).values()]
    assert counts == [(1, 2), (3, 6), (1, 2), (1, 4), (2, 2), (1, 2), (0, 2)]
    assert rates([])["missing_names"]["rate"] is None


@pytest.mark.parametrize("name", ["A Mira holts", "Mira HoltMira", "theMira Holt"])
def test_a_literal_name_is_whole(name):
    assert "missing Mira Holt" in faults(VISIT, GOOD.replace("Mira Holt", name), literal=True)


def test_the_lost_negation_is_the_one_furthest_from_a_negative_word():
    example = parse("(a / and :op1 (e / eat-01 :polarity -) :op2 (s / sleep-01 :polarity -))")
    assert faults(example, "They eat here and do not sleep.") == ["missing not eat"]
    assert faults(example, "They do not eat here and sleep.") == ["missing not sleep"]


def test_a_re_entrancy_licenses_a_second_mention():
    example = parse('(w / want-01 :ARG0 (p / cat :name (n / name :op1 "Tib")) :ARG1 (e / eat-01 :ARG0 p))')
    assert faults(example, "Tib wants Tib to eat.") == []
    assert faults(example, "Tib wants Tib to eat Tib.") == ["repeated Tib"]


@pytest.mark.parametrize(
    "label, said, literal",
    [
        ("São_Paulo", "SÃO-PAULO", True),
        ("São_Paulo", "Sao Paulo", False),
        ("United_States", "the U.S.", False),
        ("Canada", "a Canadian", False),
        ("Abilene,_Texas", "Abilene", False),
        ("Mira_Holt_(pilot)", "Mira Holt", True),
        ('"2702.0"^^xsd:double', "2,702", True),
        ("2500000", "2.5 million", True),
        ("-7", "minus seven", True),
        ("1987-09-03", "the 3rd of Sept. 1987", True),
        ("東京", "北の東京で", True),
        ("750000 GBP", "750,000 GBP", True),
        ("750000 GBP", "£750,000", True),
        ("$1299.50", "1,299.5 dollars", True),
        ("45 km", "45 kilometres", True),
        ("Route_10000", "Route 10,000", True),
        ("2025-03-01T09:30:00Z", "1 March 2025 at 09:30", True),
        ("1927-07-23", "the 23rd of July in 1927", True),
        ("true", "a harbour", True),
        ("FALSE", "no harbour", True),
        ("Holt_&_Sons", "Holt and Sons", True),
        ("Flour, Sugar, Eggs", "flour, sugar and eggs", False),
        ("May 1950 - June 1956", "May 1950 to June 1956", False),
    ],
)
def test_spellings_and_variants(label, said, literal):
    assert faults(triples(label), f"Port Velm has {said}.", "kg") == []
    assert (faults(triples(label), f"Port Velm has {said}.", "kg", literal=True) == []) == literal


@pytest.mark.parametrize(
    "label, said",
    [
        ("Velm", "it"),
        ("United_States", "us"),
        ("Tomas_Okafor", "REPORTS TO"),
        ("-7", "7"),
        ("C++", "C"),
        ("1987-09-03", "September 1987"),
        ("750000 GBP", "75,000 GBP"),
        ("$12.5 million", "$12.5"),
    ],
)
def test_what_is_no_mention(label, said):
    assert check(triples(label), f"Port Velm has {said}.", TASKS["kg"]).lacking


def test_translation_checks_only_numbers():
    example = Example(
        "1", Graph([Node(word) for word in ["Rome", "has", "1,200.5", "cats"]], [], ordered=True)
    )
    assert faults(example, "Rom hat 1.200,5 Katzen.", "nmt") == faults(example, "Má 1 200,5.", "nmt") == []
    assert faults(example, "Rom hat 12 Katzen.", "nmt") == ["missing 1,200.5", "invented 12"]


def test_a_tree_is_checked_by_its_lemmas():
    nodes = [Node("sleep", {"upos": "VERB"}), Node("Tib", {"upos": "PROPN"}), Node("the", {"upos": "DET"})]
    example = Example("1", Graph(nodes, [Edge(0, "nsubj", 1), Edge(1, "det", 2)]))
    assert faults(example, "Tib slept.", "sr") == []
    assert faults(example, "The cat.", "sr") == ["missing sleep", "missing Tib"]


def test_a_short_lemma_is_found_in_its_participle():
    nodes = [Node("do", {"upos": "VERB"}), Node("you", {"upos": "PRON"})]
    assert faults(Example("1", Graph(nodes, [Edge(0, "nsubj", 1)])), "How are you doing?", "sr") == []


def test_numbers_in_words():
    assert numerals.words(2_000_115) == "two million one hundred and fifteen"
    assert [numerals.nth(n) for n in (1, 2, 3, 11, 12, 20, 22, 103)] == (
        ["1st", "2nd", "3rd", "11th", "12th", "20th", "22nd", "103rd"]
    )


@pytest.mark.parametrize("task", TASKS)
def test_odd_graphs_and_texts_are_checked(task):
    odd = Graph([Node(label) for label in ("", "...", "9" * 5000, "-.5", "²", "name", "0", "-0")], [])
    for graph in (odd, *map(random_graph, range(20))):
        for text in ("", "12 <b> \u0301 -", "水獺 Otter otter"):
            found = check(Example("1", graph), text, TASKS[task])
            words = [finding for finding in found.missing if finding.kind != "construction"]
            assert json.dumps(found.as_json()) and len(words) <= found.checked.total()


@pytest.mark.parametrize("role, task", [("birthPlace", "kg"), ("ARG1", "amr")])
def test_json_lines_are_checked_as_what_any_of_their_graphs_shows(role, task, tmp_path):
    lines = ({"nodes": ["Mira_Holt", "Oslo"], "edges": [[0, label, 1]]} for label in ("mod", role))
    (tmp_path / "graphs.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    result = g2t("evaluate", "-", "--input", tmp_path / "graphs.jsonl", stdin="Mira Holt\nOslo\n")
    assert f"task:{task}" in result.stdout


def test_a_name_as_written_comes_before_anothers_variant():
    example = Example("1", graph_of([("Italy", "demonym", "Italians")]))
    found = check(example, "The people of Italy are Italians.", TASKS["kg"])
    assert not found.missing and not found.repeated
