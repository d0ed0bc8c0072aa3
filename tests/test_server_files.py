"""The routes that take a whole file."""

# ruff: noqa: F811

import base64
import csv
import gzip
import io
from pathlib import Path

import pytest
from checkers import checker, no_checker  # noqa: F401
from conftest import g2t
from servers import ask, folders, models, serving  # noqa: F401

import graph2text
from graph2text.server import limits

DATA = Path(__file__).parents[1] / "data"
TABLE = "id,name,wt,zq_2,foldable,salary\n7,Heron 🚲,10.9,A7,yes,5\n8,Tarn,9.6,,no,6\n"
TRIPLES = "subject,predicate,object\nMira,likes,Velm\nMira,wt,3\nVelm,borders,Osk\n"
GRAPH_FILES = """conceptnet.tsv entities.csv gexf graphml jsonld neo4j.jsonl node-link.json parquet
    records.jsonl sparql.json triples.csv tsv ttl webnlg.xml xlsx""".split()


@pytest.fixture(scope="module")
def port(models):
    with serving(models) as port:
        yield port


def carried(content):
    return {"base64": base64.b64encode(content).decode()}


def accepted(port, route, **body):
    status, content = ask(port, f"/file/{route}", body)
    assert status == 200, content
    return content


def refused(port, route, **body):
    status, content = ask(port, f"/file/{route}", body)
    assert status == 400, content
    return content["error"]


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode())))


@pytest.mark.parametrize("name", GRAPH_FILES)
def test_a_file_gives_the_commands_texts_and_table(port, name, tmp_path):
    path = DATA / f"example.{name}"
    body = carried(path.read_bytes()) | {"name": path.name}
    results = accepted(port, "describe", **body, draw=True)["results"]
    assert [result["text"] for result in results] == graph2text.load("en-kg").generate(path)
    g2t("decode", "en-kg", path, "--out", tmp_path / "out.csv")
    assert accepted(port, "table", **body) == (tmp_path / "out.csv").read_bytes()


def test_columns_and_cells(port):
    found = accepted(port, "describe", text=TABLE, templates={"columns": {"salary": {"skip": True}}})
    columns = {column["name"]: column for column in found["columns"]}
    assert found["columns"][0]["source"] == "neutral" and columns["zq_2"]["missing"] == 1
    assert [columns[name]["role"] for name in ("id", "name", "salary")] == ["id", "subject", "skipped"]
    assert columns["foldable"]["type"] == "flag" and set(columns["foldable"]["sentences"]) == {
        "true",
        "false",
    }
    text, cells = found["results"][0]["text"], found["results"][0]["cells"]
    assert [cell["value"] for cell in cells] == TABLE.split("\n")[1].split(",")
    values = {cell["name"]: {text[start:end] for start, end in cell["value_spans"]} for cell in cells}
    assert values == {**dict.fromkeys(values, set()), "name": {"Heron 🚲"}, "wt": {"10.9"}, "zq_2": {"A7"}}


def test_each_predicate_of_triples_is_a_column(port):
    templates = {"likes": "{subject} adores {object}.", "columns": {"wt": {"unit": "kg"}}}
    found = accepted(port, "describe", text=TRIPLES, templates=templates)
    assert {(column["name"], column["key"], column["unit"]) for column in found["columns"]} == {
        *(("likes", "likes", None), ("wt", "wt", "kg"), ("borders", "borders", None))
    }
    assert "adores Velm" in found["results"][0]["text"] and "3 kg" in found["results"][0]["text"]


@pytest.mark.parametrize("header", ["text", "columns", "a.b", 'a "b" c', "#", "Größe (cm)", "__proto__"])
def test_any_header_can_be_reworded_and_the_file_gives_the_same_texts(port, header, tmp_path):
    with (table := tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["name", header, "age"], ["Mira", "17", "40"], ["Osk", "4", "9"]])
    body, rules = (
        carried(table.read_bytes()),
        {"columns": {header: {"unit": "kg"}}, "text": {"subject": "dog"}},
    )
    [key] = [
        c["key"]
        for c in accepted(port, "describe", **body, templates=rules)["columns"]
        if c["name"] == header
    ]
    found = accepted(port, "describe", **body, templates={key: {"say": "{subject} hauls {object}."}, **rules})
    (templates := tmp_path / "t.toml").write_text(found["templates_file"], encoding="utf-8")
    texts = [result["text"] for result in found["results"]]
    assert "hauls 17 kg" in texts[0] and texts == graph2text.load("en-kg").generate(
        table, templates=templates
    )


def test_templates_come_back_as_they_were_given(port):
    entries = [{"say": "{subject} has {object}.", "value": "count"}, {"say": "{subject} hauls {object}."}]
    templates = {
        "columns": {"wt": {"missing": [-9.5]}},
        "wt": entries,
        "zq_2": "{subject} is of make {object}.",
    }
    found = accepted(port, "describe", text=TABLE, templates=templates)
    again = accepted(port, "describe", text=TABLE, templates=found["templates_file"])
    assert again["templates"] == found["templates"] == templates and again["results"] == found["results"]


def test_a_faulty_row_is_named_and_never_dropped_in_silence(port):
    text = "name,age\nMira,7\nOsk,8,9\nVelm,3\nTarn,4\n"
    found = accepted(port, "describe", text=text, name="t.csv")
    assert found["faulty"] == 1 and found["faults"][0].startswith("t.csv:3: this row has 3 cells")
    assert refused(port, "table", text=text, name="t.csv") == found["faults"][0]
    rows = rows_of(accepted(port, "table", text=text, skip_invalid=True))
    assert [row[0] in row[2] for row in rows[1:]] == [True, False, True, True] and rows[2][2] == ""


def test_a_file_goes_to_the_model_that_reads_it(port):
    found = accepted(port, "describe", text=(DATA / "example.sr.conllu").read_text(), alternatives=3)
    assert found["model"] == "trees" and "faithful" in found["results"][0]["alternatives"][-1]
    assert "holds triples, but amr reads AMR graphs" in refused(port, "describe", text=TABLE, model="amr")


@pytest.mark.usefixtures("checker")
def test_a_text_is_checked_against_all_the_triples_or_one_item(port):
    def check(text, **options):
        found = accepted(port, "check", text=text, texts=["Mira likes Velm."], **options)
        return found["item"], [fact["status"] for fact in found["results"][0]["facts"]]

    assert check(TRIPLES) == (None, ["stated", "omitted", "omitted"])
    assert check(TRIPLES, item=2) == (2, ["omitted"])
    assert check(TABLE)[0] == 1
    assert refused(port, "check", text=TABLE, texts=["A."], item=3) == "`item` is 3, but the last is 2"


def test_limits_and_bad_files(port, monkeypatch, tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE)
    assert "expected triples or a table" in refused(port, "describe", text=str(path), name=str(path))
    assert "either `text` or `base64`" in refused(port, "describe", name=str(path))
    assert "not in Base64" in refused(port, "describe", base64="é")
    assert "holds no graphs" in refused(port, "describe", base64="")
    assert "damaged or cut off" in refused(
        port, "describe", **carried((DATA / "example.xlsx").read_bytes()[:900])
    )
    assert accepted(port, "describe", **carried(gzip.compress(TABLE.encode())))["items"] == 2
    assert accepted(port, "describe", text=TABLE + "\n" * limits.BODY_BYTES, count=0)["items"] == 2
    for name, most, cause, body in (
        ("ROWS", 1, "1 rows", {"text": TABLE}),
        ("CELLS", 9, "9 cells", {"text": TABLE}),
        ("FILE_BYTES", 20, "20 bytes,", {"text": TABLE}),
        ("FILE_BYTES", 200, "200 bytes when unpacked", carried(gzip.compress(TABLE.encode() * 9))),
        ("WORKBOOK_BYTES", 99, "99 bytes when unpacked", carried((DATA / "example.xlsx").read_bytes())),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(limits, name, most)
            assert f"more than {cause}" in refused(port, "describe", **body, name=cause)
    monkeypatch.setattr(limits, "ALL_BODY_BYTES", 0)
    assert ask(port, "/file/describe", {"text": " " * limits.BODY_BYTES})[0] == 503
    assert accepted(port, "describe", text=TABLE)
