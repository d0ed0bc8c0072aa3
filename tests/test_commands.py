import json
import shutil
import subprocess
import sys

import pytest
from conftest import INPUTS, g2t

from graph2text.cli import demo
from graph2text.kinds.sequence import generation as generate
from graph2text.kinds.sequence.graph2seq import Graph2Seq
from graph2text.tasks import TASKS

AMR = INPUTS / "amr"


def fingerprint(data):
    return json.loads((data / "corpus.json").read_text())["fingerprint"]


def test_the_model_learns_and_restores_unseen_names(model, files, tmp_path):
    moved = shutil.copytree(model, tmp_path / "moved", ignore=shutil.ignore_patterns("checkpoint*", "log*"))
    assert not g2t("decode", moved, files / "unseen.amr", "--out", tmp_path / "out").stdout
    result = json.loads(g2t("evaluate", tmp_path / "out", "--ref", files / "unseen.amr", "--json").stdout)
    assert result["bleu"]["score"] > 85
    graph = """(f / find-01 :ARG0 (p / person :name (n / name :op1 "Øyvind" :op2 "Qu"))
                  :ARG1 (b / boat :quant 9051))"""
    assert g2t("decode", moved, "-", stdin=graph).stdout == "Øyvind Qu found 9051 boats.\n"


def test_output_follows_input_order_and_ignores_references(model, files):
    lines = g2t("inspect", files / "unseen.amr", "--json").stdout.splitlines()
    bare = [json.dumps(json.loads(line) | {"text": None}) for line in reversed(lines)]
    forward = [
        json.loads(line) for line in g2t("decode", model, files / "unseen.amr", "--json").stdout.splitlines()
    ]
    assert [record["id"] for record in forward] == [f"unseen.{i}" for i in range(1, 41)]
    assert all(record["score"] < 0 and not record["truncated"] for record in forward)
    backward = g2t("decode", model, "-", stdin="\n".join(bare)).stdout.splitlines()
    assert backward[::-1] == [record["text"] for record in forward]


@pytest.mark.parametrize("name, count", [("one-per-line-no-sentences", 3), ("shapes", 4), ("strings", 2)])
def test_odd_graphs_decode(model, name, count):
    assert g2t("decode", model, AMR / f"{name}.amr").stdout.count("\n") == count


def test_a_graph_too_long_for_training_is_decoded(model, files, tmp_path, monkeypatch):
    sizes, encode = [], Graph2Seq.encode
    monkeypatch.setattr(generate, "length_limit", lambda item: 20)
    monkeypatch.setattr(Graph2Seq, "encode", lambda self, b: sizes.append(len(b.pieces)) or encode(self, b))
    ops = " ".join(f":op{i} (b{i} / boat)" for i in range(250))
    (tmp_path / "long").write_text(f"# ::snt Boats.\n(a / and {ops})")
    assert g2t("decode", model, tmp_path / "long", "--beam", 1).stdout.count("\n") == 1
    assert sizes[0] > 500
    inputs = "--train", tmp_path / "long", "--dev", files / "dev.amr"
    assert "too long for training" in g2t("preprocess", *inputs, "--out", tmp_path / "data").stderr


def test_a_text_cut_short_is_flagged(model, monkeypatch):
    monkeypatch.setattr(generate, "length_limit", lambda item: 2)
    result = g2t("decode", model, "-", "--json", stdin="(f / find-01 :ARG0 (o / otter) :ARG1 (b / boat))")
    assert json.loads(result.stdout)["truncated"] and "-:1: the model did not end" in result.stderr


def test_a_bad_graph_writes_nothing_or_leaves_an_empty_line(model, tmp_path):
    command = "decode", model, AMR / "stray-close-paren.amr", "--out", tmp_path / "out"
    g2t(*command, ok=False)
    assert not list(tmp_path.iterdir())
    assert ":12: " in g2t(*command, "--skip-invalid").stderr
    assert [bool(line) for line in (tmp_path / "out").read_text().splitlines()] == [True, False, True]
    assert "BLEU" in g2t("evaluate", tmp_path / "out", "--ref", AMR / "stray-close-paren.amr").stdout
    assert "no usable graph" in g2t("decode", model, "-", "--skip-invalid", stdin="Hello", ok=False).stderr


def test_decoding_never_overwrites_its_input(model, tmp_path):
    path = shutil.copy(AMR / "shapes.amr", tmp_path)
    assert "overwrite" in g2t("decode", model, path, "--out", path, ok=False).stderr
    assert "overwrite" in g2t("decode", model, path, "--out", model / "log.jsonl", ok=False).stderr


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "vocabulary.json", "subwords.model"])
def test_a_damaged_model(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes()[:101])
    assert "damaged or cut off" in g2t("decode", copy, AMR / "shapes.amr", ok=False).stderr
    (copy / name).unlink()
    assert name in g2t("decode", copy, AMR / "shapes.amr", ok=False).stderr


def test_a_newer_format(model, tmp_path):
    path = shutil.copytree(model, tmp_path / "copy") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    assert "upgrade graph2text" in g2t("decode", path.parent, AMR / "shapes.amr", ok=False).stderr


def test_a_converted_file_gives_the_same_corpus(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(g2t("inspect", AMR / "alignments.amr", "--json").stdout_bytes)
    for name, path in {"a": tmp_path / "a.jsonl", "b": AMR / "alignments.amr"}.items():
        g2t("preprocess", "--train", path, "--dev", path, "--out", tmp_path / name)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b")


def test_dev_is_set_aside_by_seed(files, tmp_path):
    prints = []
    for seed in (1, 1, 2):
        result = g2t(
            "preprocess", "--train", files / "unseen.amr", "--out", tmp_path / "data", "--seed", seed
        )
        assert "38 training items, 2 dev items" in result.stderr
        prints.append(fingerprint(tmp_path / "data"))
    assert prints[0] == prints[1] != prints[2]


def test_training_data_needs_sentences(tmp_path):
    bare, text = AMR / "one-per-line-no-sentences.amr", INPUTS / "text"
    command = "preprocess", "--train", bare, "--out", tmp_path / "data"
    assert g2t(*command, ok=False).stderr.startswith(f"{bare}:1: this graph has no sentence")
    assert "has 2 items" in g2t(*command, "--train-target", text / "hyp-too-few-lines.txt", ok=False).stderr
    assert not list(tmp_path.iterdir())
    assert "2 training items, 1 dev" in g2t(*command, "--train-target", text / "ref.txt").stderr


def test_a_skipped_graph_takes_its_sentence_with_it(tmp_path):
    graphs, targets = AMR / "stray-close-paren.amr", INPUTS / "text" / "ref.txt"
    inputs = "--train", AMR / "shapes.amr", "--dev", graphs, "--dev-target", targets
    g2t("preprocess", *inputs, "--skip-invalid", "--out", tmp_path)
    dev = [json.loads(line)["text"] for line in (tmp_path / "dev.jsonl").read_text().splitlines()]
    assert dev == targets.read_text().splitlines()[::2]


def test_preprocess_into_the_working_folder_and_over_an_earlier_corpus(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for flag, subwords in (("--subwords", True), ("--no-subwords", False)):
        g2t("preprocess", "--train", files / "dev.amr", "--out", ".", flag)
        assert (tmp_path / "subwords.model").exists() == subwords


def test_preprocess_spares_other_folders(data, files, tmp_path):
    copy = shutil.copytree(data, tmp_path / "data")
    (copy / "notes.txt").write_text("mine")
    assert (
        "something other" in g2t("preprocess", "--train", files / "dev.amr", "--out", copy, ok=False).stderr
    )
    assert (copy / "notes.txt").read_text() == "mine"


def test_inspect(model):
    assert g2t("inspect", AMR / "shapes.amr").stdout.split()[:2] == ["graphs", "4"]
    rows = [row.split() for row in g2t("inspect", AMR / "ldc-header.amr", "--item", 1).stdout.splitlines()]
    assert ["1", ":ARG0", "all", "0", "1", "2", "0", "1", "1", "2"] in rows
    view = json.loads(g2t("inspect", AMR / "alignments.amr", "--item", 1, "--model", model, "--json").stdout)
    assert view["slots"] == ["Zorvia", "3"] and "<1>" in view["nodes"]


@pytest.mark.parametrize("task", TASKS)
def test_demo(task, tmp_path, monkeypatch):
    monkeypatch.setattr("graph2text.api.demo.SIZES", {"train": 50, "dev": 2, "unseen": 5})
    monkeypatch.setattr(demo, "STEPS", {task: 3})
    output = g2t("demo", "--task", task, "--out", tmp_path).stdout
    assert output.count("reference: ") == 5 and "synthetic" in output and "BLEU" in output
    for line in (tmp_path / "unseen.txt").read_text(encoding="utf-8").split("\n")[:5]:
        assert f"model:     {line}" in output
    assert f"g2t decode {tmp_path / 'model'} {tmp_path / 'unseen.'}" in output
    assert "not empty" in g2t("demo", "--out", tmp_path, ok=False).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["inspect", AMR / "shapes.amr", "--item", "2"],
        ["evaluate", INPUTS / "text" / "ref.txt", "--ref", INPUTS / "text" / "ref.txt"],
    ],
)
def test_light_commands_do_not_import_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "graph2text", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in imported and "torch" not in imported
