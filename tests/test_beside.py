"""Texts beside their rows, in files and in DataFrames."""

import csv
import datetime
import json

import openpyxl
import pandas
import pyarrow
import pyarrow.parquet
import pytest
from click.testing import CliRunner

import graph2text as g2t
from graph2text.api import beside, writing
from graph2text.api import long_table as long_tables
from graph2text.cli import main
from graph2text.corpus import workers

TABLE = """\
name,zip,price ($),change,note,
Trail 40,02134,89.00,-24%,"Two lines,
and a ""quote"".",a
=1+1,90210,5,+13%,=SUM(A1:A9),
@ada,10001,NA,-5,+cmd|' /C calc'!A0,#N/A
"""
ROWS = list(csv.reader(TABLE.splitlines(keepends=True)))
MODEL = g2t.load("en-kg")


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


def decode(*arguments, status=0, **keywords):
    result = CliRunner().invoke(main, ["decode", "en-kg", *map(str, arguments)], **keywords)
    assert result.exit_code == status, result.output
    return result


def interrupt(*arguments):
    raise KeyboardInterrupt


def rows_of(path, separator=","):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("TSV", "\t")])
def test_every_cell_stays_and_no_formula_runs(table, suffix, separator):
    decode(table, "--out", out := table.with_name(f"out.{suffix}"))
    right = [[*row, text] for row, text in zip(ROWS, ["text", *MODEL.generate(table)], strict=True)]
    for row, column in [(2, 0), (2, 4), (2, 6), (3, 4), (3, 6)]:
        right[row][column] = "'" + right[row][column]
    assert rows_of(out, separator) == right
    assert sorted(path.name for path in table.parent.iterdir()) == [out.name, table.name]


def test_a_workbook_has_numbers_only_where_they_read_the_same(table):
    decode(table, "--out", out := table.with_name("out.xlsx"))
    sheet = openpyxl.load_workbook(out).active
    assert [[cell.value for cell in row[:4]] for row in sheet.rows][1:] == [
        ["Trail 40", "02134", "89.00", "-24%"],
        ["=1+1", 90210, 5, "+13%"],
        ["@ada", 10001, "NA", -5],
    ]
    assert {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
    assert [cell.value for cell in sheet["G"]] == ["text", *MODEL.generate(table)]


def test_a_workbook_keeps_its_dates_and_formats(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "discount", "released", "in stock"])
    book.active.append(["Trail 40", 0.25, datetime.datetime(2021, 3, 4), True])
    book.active["B2"].number_format = "0%"
    book.save(tmp_path / "in.xlsx")
    decode(tmp_path / "in.xlsx", "--out", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[2]][:4] == [cell.value for cell in book.active[2]]
    assert sheet["B2"].number_format == "0%" and "25%" in sheet["E2"].value


def test_parquet_keeps_its_types(tmp_path):
    columns = {
        "name": ["Trail 40", "City 12"],
        "weight_kg": pyarrow.array([0.1, None], pyarrow.float32()),
        "doors": pyarrow.array([4, 2], pyarrow.int8()),
        "released": [datetime.date(2021, 3, 4), None],
        "colours": [["red", "blue"], []],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), source := tmp_path / "in.parquet")
    decode(source, "--out", tmp_path / "out.parquet")
    written = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert written.drop_columns("text") == pyarrow.parquet.read_table(source)
    assert written["text"].to_pylist() == MODEL.generate(source)


def test_objects_with_different_keys_share_one_header(tmp_path):
    objects = [{"name": "Trail 40", "size": 3}, {"name": "City 12", "size": "XL", "tags": ["a", "b"]}]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, objects)))
    decode(source, "--out", tmp_path / "out.csv")
    assert [row[:3] for row in rows_of(tmp_path / "out.csv")] == [
        ["name", "size", "tags"],
        ["Trail 40", "3", ""],
        ["City 12", "XL", '["a", "b"]'],
    ]
    MODEL.decode_to_file(objects, tmp_path / "out.parquet")
    written = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert (written["size"], written["tags"]) == (["3", "XL"], [None, ["a", "b"]])


def test_each_row_of_an_item_has_its_text_and_a_skipped_row_has_none(tmp_path):
    lines = [
        "id,subject,predicate,object,text",
        "1,Ada,likes,Bo,x",
        "2,Cy,,Di,y",
        "3,Ed,owns,Fo,z",
        "1,Ada,knows,Cy,",
    ]
    (source := tmp_path / "in.csv").write_text("\n".join(lines))
    decode(source, "--out", tmp_path / "out.csv", status=1)
    assert not (tmp_path / "out.csv").exists()
    decode(source, "--out", tmp_path / "out.csv", "--skip-invalid")
    ada, skipped, ed = MODEL.generate(source, skip_invalid=True)
    assert [row[5] for row in rows_of(tmp_path / "out.csv")] == ["text_2", ada, skipped, ed, ada]


def test_a_pipe_gives_the_same_table(table):
    decode(table, "--out", table.with_name("a.csv"))
    decode("-", "--out", table.with_name("b.csv"), input=TABLE)
    assert table.with_name("a.csv").read_bytes() == table.with_name("b.csv").read_bytes()


def test_an_input_that_is_no_table_gets_ids(tmp_path):
    decode("data/example.ttl", "--out", tmp_path / "out.csv")
    right = [[result.id, result.text] for result in MODEL.decode("data/example.ttl")]
    assert rows_of(tmp_path / "out.csv") == [["id", "text"], *right]


def test_what_cannot_be_written_is_refused(table):
    assert "would overwrite the input" in decode(table, "--out", table, status=1).output
    table.write_text("name,a,b,c,d\nAda" + f",{'word ' * 1900}" * 4)
    assert "too long for Excel" in decode(table, "--out", table.with_name("out.xlsx"), status=1).output
    assert not table.with_name("out.xlsx").exists()


def test_an_interrupted_table_resumes(table, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(beside, "write_table", interrupt)
        decode(table, "--out", out := table.with_name("out.csv"), status=1)
    assert not out.exists()
    monkeypatch.setattr(writing, "_line", interrupt)
    assert "Resuming after 3 finished items" in decode(table, "--out", out).output
    assert rows_of(out)[1][-1] == MODEL.generate(table)[0]


def test_a_frame_gets_a_column():
    frame = pandas.DataFrame({"name": ["Trail 40", "City 12"], "doors": [4, 2]}, index=[7, 3])
    described = MODEL.describe(frame)
    assert described.drop(columns="text").equals(frame) and "text" not in frame
    assert described.text.to_dict() == {7: "Trail 40 has 4 doors.", 3: "City 12 has 2 doors."}
    rows = MODEL.describe(frame.to_dict("records"), column="blurb")
    assert rows[1] == {"name": "City 12", "doors": 2, "blurb": "City 12 has 2 doors."}
    with pytest.raises(g2t.UserError, match="expected a DataFrame"):
        MODEL.describe("data/products.csv")


def long_table(path):
    """Some ids have two rows, one row is faulty, and a price in each portion is no number."""
    rows = [
        f"{n // 2 if n < 40 else n},Lamp {n // 2 if n < 40 else n},{n if n % 400 else 'ask'},{n % 2}"
        for n in range(1200)
    ]
    rows[700] += ",surplus"
    path.write_text("\n".join(["id,name,price,in stock", *rows]))
    return path


@pytest.mark.parametrize("in_processes", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_long_table_takes_a_shorter_way_to_the_same_file(tmp_path, monkeypatch, in_processes):
    source = long_table(tmp_path / "in.csv")
    (templates := tmp_path / "mine.toml").write_text('prise = "{subject} sells for {object}."')
    flags = ["--skip-invalid", "--sample", "--templates", templates]
    usual = decode(source, "--out", tmp_path / "usual.csv", *flags)
    monkeypatch.setattr(long_tables, "LONG", 1000)
    monkeypatch.setattr(writing, "Chunks", None)
    if in_processes:
        monkeypatch.setattr(workers, "WORTH_A_PROCESS", 1)
    long = decode(source, "--out", tmp_path / "long.csv", *flags)
    assert (tmp_path / "long.csv").read_bytes() == (tmp_path / "usual.csv").read_bytes()
    texts = MODEL.generate(source, skip_invalid=True, sample=True, templates=templates)
    assert rows_of(tmp_path / "long.csv")[-1][-1] == texts[-1]
    assert sorted(long.stderr.splitlines()) == sorted(usual.stderr.splitlines())
    assert "in.csv:702: this row has 5 cells" in decode(source, status=1).stderr


def test_a_long_table_resumes_only_if_it_is_unchanged(tmp_path, monkeypatch):
    source, flags = long_table(tmp_path / "in.csv"), ["--out", tmp_path / "out.csv", "--skip-invalid"]
    monkeypatch.setattr(long_tables, "LONG", 1000)
    monkeypatch.setattr(beside, "write_table", interrupt)
    decode(source, *flags, status=1)
    assert "Resuming after 1,180" in decode(source, *flags, status=1).stderr
    source.write_text(source.read_text().replace("Lamp 1199", "Lamp X"))
    assert "Starting again" in decode(source, *flags, status=1).stderr
