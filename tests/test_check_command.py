"""`g2t check` and `graph2text.check`, end to end."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from checkers import checker  # noqa: F401
from click.testing import CliRunner
from helpers import parse

import graph2text
from graph2text.cli import main
from graph2text.core.errors import UserError
from graph2text.models.locate import installed

INPUTS = Path(__file__).parent / "inputs" / "check"
ROWS = [
    ["name", "colour", "price", "blurb"],
    ["Lamp", "red", "$5", "Lamp has colour red and price $5."],
    ["Stool", "blue", "$7", "Stool has colour blue."],
    ["Desk", "green", "$9", "The famous Desk has colour green and price 9 yen."],
    ["Shelf", "black", "$4", ""],
]


def run(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def table(tmp_path, checker):  # noqa: F811
    (tmp_path / "shop.csv").write_text("".join(",".join(row) + "\n" for row in ROWS))
    return tmp_path / "shop.csv"


def test_the_command_and_the_function_give_the_same_records(table):
    printed = run(table, "--text-key", "blurb", "--json")
    records = graph2text.check(table, text_key="blurb")
    assert records == [json.loads(line) for line in printed.stdout.splitlines()]
    assert [record["faithful"] for record in records] == [True, False, False, False]
    assert records.summary.share == 0.25 and records.summary.failing_properties[0] == ("price", 2, 1, 4)
    assert printed.exit_code == 0 and "price: 1 contradicted and 2 omitted, of 4" in printed.stderr


def test_texts_may_be_in_a_file_of_their_own_or_in_a_list(table, tmp_path):
    table.write_text("".join(",".join(row[:3]) + "\n" for row in ROWS))
    texts = [row[3] for row in ROWS[1:]]
    (tmp_path / "texts.txt").write_text("".join(text + "\n" for text in texts))
    assert graph2text.check(table, texts) == graph2text.check(
        table, tmp_path / "texts.txt", text_format="text"
    )
    printed = run(table, tmp_path / "texts.txt").stdout
    assert '  contradicted: Desk | price | $9 (by "9 yen")\n  added: famous\n' in printed
    assert "--text-key" in run(table).stderr


@pytest.mark.parametrize(
    "flags, status",
    [
        ("--fail-under 0.25", 0),
        ("--fail-under 26%", 1),
        ("--fail-under 0.5 --allow-omissions", 0),
        ("--fail-under 95", 2),
    ],
)
def test_the_exit_status_follows_the_share_of_faithful_texts(table, flags, status):
    assert run(table, "--text-key", "blurb", *flags.split()).exit_code == status


def test_doubtful_texts_come_first(table):
    records = graph2text.check(table, text_key="blurb", doubtful_first=True)
    assert [record["id"] for record in records] == ["Shelf", "Desk", "Stool", "Lamp"]


def test_verdicts_are_written_beside_their_rows(table, tmp_path):
    assert (
        run(table, "--text-key", "blurb", "--out", tmp_path / "checked.csv", "--doubtful-first").stdout == ""
    )
    with (tmp_path / "checked.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert [row[:4] for row in rows] == ROWS and rows[0][4:] == ["faithful", "faithfulness_score", "faults"]
    assert [row[4] for row in rows[1:]] == ["true", "false", "false", "false"]
    assert rows[2][6] == "omitted: Stool | price | $7"
    for out, message in ((table, "overwrite"), (tmp_path / "checked.txt", ".csv")):
        assert message in run(table, "--text-key", "blurb", "--out", out).stderr


def test_a_skipped_graph_keeps_its_place_and_counts_as_a_failure(tmp_path):
    (tmp_path / "g.amr").write_text("(c / cat)\n\n(d / dog :ARG0)\n")
    records = graph2text.check(tmp_path / "g.amr", ["A cat.", "A dog."], skip_invalid=True)
    assert [record["faithful"] for record in records] == [True, None] and records.summary.share == 0.5


@pytest.mark.parametrize("texts, message", [(["a", "b"], "2 items but graphs has 1"), ([None], "a string")])
def test_texts_must_match_the_graphs(texts, message):
    with pytest.raises(UserError, match=message):
        graph2text.check([[("Ada", "likes", "Bo")]], texts)


def test_amr_is_checked_by_spelling_and_a_lost_negation_is_no_mere_omission():
    graph = parse("(s / sleep-01 :polarity - :ARG0 (c / cat))")
    texts = ["The cat does not sleep.", "The cat sleeps.", "It does not sleep."]
    assert [record["faithful"] for record in graph2text.check([graph] * 3, texts)] == [True, False, False]
    lenient = graph2text.check([graph] * 3, texts, allow_omissions=True)
    assert [record["faithful"] for record in lenient] == [True, False, True]


def test_with_no_network_values_are_still_compared_and_torch_is_not_imported():
    code = (
        "import sys, graph2text.models.locate as locate; locate.PACKAGE = 'no_such_package'\n"
        "from graph2text.cli import main\n"
        "main(sys.argv[1:], standalone_mode=False); assert 'torch' not in sys.modules"
    )
    files = INPUTS / "wrong-numbers.csv", INPUTS / "wrong-numbers.txt"
    done = subprocess.run(
        [sys.executable, "-c", code, "check", *files, "--json"], capture_output=True, text=True
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["facts"][0]["status"] for record in records] == ["contradicted"] * 5
    assert records[0]["relations_checked"] is False
    assert done.returncode == 0 and "Relations were not checked." in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not installed("en-check"), reason="the ready models are a distribution of their own")
def test_the_ready_checkers_own_weights(monkeypatch):
    monkeypatch.setattr("graph2text.checking.facts.checker_available", lambda: True)

    def checked(name):
        return graph2text.check(INPUTS / f"{name}.csv", INPUTS / f"{name}.txt")

    assert [record["faithful"] for record in checked("true-paraphrases")] == [True, True]
    assert [record["added"] for record in checked("added-praise")] == [["award-winning"], ["renowned"]]
    assert checked("wrong-numbers").summary.share == checked("exchanged-values").summary.share == 0
    assert checked("false-passives").summary.share == 0
    assert graph2text.check([[("Order 7", "shippedTo", "Velm")]], ["Order 7 was shipped to Velm."])[0][
        "faithful"
    ]
    row = {"name": "Osk Ales", "brewery_type": "micro"}
    records = graph2text.check([row] * 2, ["Osk Ales is a microbrewery.", "Osk Ales is not a microbrewery."])
    assert [record["faithful"] for record in records] == [True, False]
    graph = [("Mira_Holt", "birthPlace", "Velm"), ("Mira_Holt", "employer", "Osk_Air")]
    texts = {
        "Mira Holt, a native of Velm, works for Osk Air.": [True, True],
        "Mira Holt died in Velm and works for Osk Air.": [False, True],
        "Mira Holt was born in Velm and sued Osk Air.": [True, False],
    }
    records = graph2text.check([graph] * 3, list(texts))
    assert [[fact["stated"] for fact in record["facts"]] for record in records] == list(texts.values())
