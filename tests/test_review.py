"""`g2t templates`."""

from types import SimpleNamespace

import pytest
import tomli
from click.testing import CliRunner

import graph2text as g2t
from graph2text.api import templates as api
from graph2text.cli import main

TABLE = """\
name,city,state,in stock,audited by,p_val2,type,columns,"odd {key}, ""x"" #1"
Trail 40,Velm,Ohio,yes,Osk,0.03,tent,3,a
City 12,Osk,,no,Velm Air,0.5,bag,1,b
"""
MODEL = g2t.load("en-kg")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_the_doubtful_come_first_each_with_its_source_and_an_example(table):
    text = run("templates", table).stdout
    assert text == g2t.templates(table)
    sources = [
        line.split()[1]
        for line in text.splitlines()
        if line.startswith(("# neutral:", "# rule:", "# lexicon:"))
    ]
    assert sources == sorted(sources, key=["neutral:", "rule:", "lexicon:"].index) and len(set(sources)) == 3
    assert "# rule: Trail 40 was audited by Osk.\n" in text
    assert tomli.loads(text)["audited by"]["say"] == "{subject} was audited by {object}."


@pytest.mark.parametrize(
    "name", ["table", "products.csv", "example.ttl", "example.webnlg.xml", "example.graphml"]
)
def test_unedited_it_changes_no_text(table, name, caplog):
    source = table if name == "table" else f"data/{name}"
    g2t.templates(source, out := table.with_name("mine.toml"))
    assert MODEL.generate(source, templates=out) == MODEL.generate(source)
    assert "matches no property" not in caplog.text


def test_an_edit_reaches_the_texts_and_is_never_overwritten(table):
    run("templates", table, "--out", out := table.with_name("mine.toml"))
    edited = out.read_text().replace("was audited by", "is checked by") + '[text]\nsubject = "product"\n'
    out.write_text(edited)
    assert "checked by Osk" in MODEL.generate(table, templates=out)[0]
    assert "may hold your edits" in run("templates", table, "--out", out).output and out.read_text() == edited
    again = tomli.loads(g2t.templates(table, templates=out))
    assert again["text"] == {"subject": "product"} and "checked" in again["audited by"]["say"]


def test_a_key_that_matches_nothing_is_reported_with_the_nearest(table):
    (out := table.with_name("mine.toml")).write_text('"auditd by" = "{subject} trusts {object}."')
    for command in (["templates"], ["decode", "en-kg"]):
        said = run(*command, table, "--templates", out).stderr
        assert "`auditd by` matches no property of the input; the nearest is `audited by`" in said


def test_a_proposal_is_a_comment_with_both_slots(table, monkeypatch):
    def decode(portion):
        for example in portion.items:
            subject, value = (node.label for node in example.graph.nodes)
            texts = [f"{value} vouches for {subject}.", f"{subject} is fine."]
            yield SimpleNamespace(candidates=[SimpleNamespace(output=SimpleNamespace(text=t)) for t in texts])

    network = SimpleNamespace(prepare=iter, decode=decode)
    monkeypatch.setattr(api.OpenModel, "decoder", lambda self, **options: network)
    text = g2t.templates(table, propose=True)
    assert '# proposed: say = "{object} vouches for {subject}."' in text and "is fine" not in text
    assert tomli.loads(text) == tomli.loads(g2t.templates(table))
