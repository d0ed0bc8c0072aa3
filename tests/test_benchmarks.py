"""Every benchmark script runs at toy size, among the files of `toy`."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import g2t
from test_checker import make_deberta

from benchmarks.speed.__main__ import ROWS, Bench
from graph2text.checking.checker.model import Checker
from recipes.ud.universal import to_universal
from recipes.ud.vary import Word

ROOT = Path(__file__).parent.parent
PEERS = ROOT / ".venv-peers"
ARGUMENTS = {
    "backends": "8",
    "recipes.deep_inputs": "sr.gz",
    "composed": "corpora",
    "unseen_properties": "corpora",
    "recipes.amr.constructions": "3",
    "recipes.amr.faults": "amr",
    "recipes.ud.scores": "sr sr",
    "recipes.ud.vary": "sr.gz 1",
    "edited_trees": "{trees} sr sr",
    "evaluate_memory": "kg --items 40",
    "false_alarms": "corpora",
    "fuzz": "0.1",
    "gpu": "--toy",
    "tables": "50",
    "inflection": "{trees} sr",
    "kills": "2",
    "libraries": "sr",
    "limits": "flat header --scale 0.01",
    "load": "{sequences} amr --graphs 8 --mixed 20 --no-verify",
    "recipes.plain_t5": "amr.gz amr.gz plain/out.txt --model t5 --epochs 1",
    "realize_speed": "{trees} sr",
    "scale": "corpora --parts corpus --sentences 40",
    "speed.memory": "tiny",
}
IN_TESTS_OF_THEIR_OWN = {"verify", "speed.__main__", "speed.ours", "speed.peers", "speed.prepare"} | {
    f"recipes.{name}" for name in ("amr.corpus", "amr.scores", "kg.corpus")
}
IN_TESTS_OF_THEIR_OWN |= {"speed.composing", "speed.shares", "speed.rows", "recipes.amr.structure"}
NEEDS_A_DOWNLOAD = {"recipes.english.dictionary", "recipes.ud.parsed"}
IN_TESTS_OF_THEIR_OWN |= {"checker_speed"} | {
    f"recipes.checker.{name}"
    for name in ("sampling", "generated", "train", "judgements", "calibrate", "scores")
}


def run(folder, name, *arguments):
    module = name if name.startswith("recipes.") else f"benchmarks.{name}"
    command = [sys.executable, "-m", module, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_no_script_is_left_out():
    paths = [*(ROOT / "benchmarks").rglob("*.py"), *(ROOT / "recipes").rglob("*.py")]
    scripts = [path.relative_to(ROOT) for path in paths if '"__main__"' in path.read_text("utf-8")]
    names = {".".join(path.with_suffix("").parts).removeprefix("benchmarks.") for path in scripts}
    assert names <= ARGUMENTS.keys() | IN_TESTS_OF_THEIR_OWN | NEEDS_A_DOWNLOAD


@pytest.mark.slow
@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_benchmark_runs(name, toy, request):
    models = {"{trees}": "tree_model", "{sequences}": "model"}
    words = [request.getfixturevalue(models[w]) if w in models else w for w in ARGUMENTS[name].split()]
    printed = run(toy, name, *words)
    assert (toy / "plain" / "out.txt").read_text() if name == "recipes.plain_t5" else printed


def test_a_tree_of_spacy_gets_the_conventions_of_ewt():
    # A word, its part of speech, and its head and relation before and after.
    rows = [
        ("in", "ADP", 4, "prep", 1, "case"),
        ("May", "PROPN", 0, "pobj", 5, "obl"),
        (",", "PUNCT", 4, "punct", 1, "punct"),
        ("it", "PRON", 4, "nsubj", 5, "nsubj"),
        ("be", "AUX", None, "root", 5, "cop"),
        ("cold", "ADJ", 4, "acomp", None, "root"),
        (",", "PUNCT", 5, "punct", 7, "punct"),
        ("wet", "ADJ", 5, "conj", 5, "conj"),
        ("and", "CCONJ", 7, "cc", 9, "cc"),
        ("dark", "ADJ", 7, "conj", 5, "conj"),
        (".", "PUNCT", 4, "punct", 5, "punct"),
    ]
    words = [Word([], place, row[0], row[1], row[3]) for place, row in enumerate(rows)]
    for word, row in zip(words, rows, strict=True):
        word.head = None if row[2] is None else words[row[2]]
    to_universal(words)
    assert [(word.head and word.head.place, word.relation) for word in words] == [row[4:] for row in rows]


@pytest.fixture(scope="module")
def kg_model(toy):
    """A stand-in for en-kg."""
    data, model = toy / "kg-data", toy / "kg-model"
    g2t("preprocess", "--task", "kg", "--backbone", toy / "t5", "--train", toy / "kg", "--out", data)
    g2t("train", data, "--out", model, "--preset", "lora", "--steps", 1, "--set", "structure=false")
    return model


@pytest.mark.slow
def test_the_scripts_of_en_amr_run(toy, tmp_path):
    run(toy, "recipes.amr.corpus", "corpora", tmp_path, "--times", 0.1)
    for name in ("little-prince", "massive", "bio", "bio-shuffled", "edits"):
        items = map(json.loads, (tmp_path / f"{name}.jsonl").read_text().splitlines())
        (tmp_path / f"{name}.txt").write_text("".join(f"{item.get('text', 'No.')}\n" for item in items))
    printed = [line.split() for line in run(toy, "recipes.amr.scores", tmp_path, tmp_path).splitlines()]
    assert ["mean", "100.0"] in printed
    assert ["all", "0.0%", "(0", "of", "200)"] in printed
    (tmp_path / "runs" / "way" / "1").mkdir(parents=True)
    (tmp_path / "runs" / "corpus").symlink_to(tmp_path)
    texts = [(tmp_path / f"{name}.txt").read_text() for name in ("little-prince", "massive", "bio")]
    (tmp_path / "runs" / "way" / "1" / "shuffled.txt").write_text("".join(texts))
    assert "all graphs: 100.0" in run(toy, "recipes.amr.structure", tmp_path / "runs", "way")


@pytest.mark.slow
def test_the_scripts_of_en_kg_run(toy, kg_model, tmp_path):
    corpora, checker = toy / "corpora", tmp_path / "en-check"  # a folder comes before the ready model
    run(tmp_path, "recipes.kg.corpus", corpora, ".", "--times", 0.005)
    Checker(str(make_deberta(tmp_path / "deberta")), rank=2).save(checker)
    sizes = "--model", kg_model, "--every", 100, "--sizes", 9
    printed = run(tmp_path, "verify", corpora, "out", "webnlg", "read", "scale", *sizes)
    assert printed.count("texts marked faithful") == 6


@pytest.fixture
def race(toy, monkeypatch):
    """The work folder of the speed benchmark."""
    monkeypatch.setenv("G2T_T5", str(toy / "t5"))
    (toy / "race").mkdir(exist_ok=True)
    return toy / "race"


@pytest.mark.slow
@pytest.mark.parametrize("key", ["train_hetgt", "train_t5", "decode_transformers", "decode_ready"])
def test_our_side_of_the_speed_benchmark_runs(key, toy, kg_model, race):
    bench, row = Bench(str(toy / "corpora"), PEERS, str(kg_model), race, 1, 1, "seconds"), ROWS[key]
    bench.run("prepare", row.data, bench.corpora, *[kg_model] * (row.data == "ready"))
    (found,) = bench.race(replace(row, theirs={}), 2)["ours"]
    assert bench.summary(row, 2, [found])["rate"] > 0
    if key == "train_t5":
        assert re.match(r"\d+% of a peak .* products \d", bench.run("shares", key, 2))


@pytest.mark.slow
@pytest.mark.skipif(not PEERS.exists(), reason="`make bench` installs the peers")
def test_the_whole_speed_benchmark_runs(toy, kg_model, race):
    places = "--corpora", "corpora", "--peers", PEERS, "--ready", kg_model, "--work", race / "whole"
    results = json.loads(run(toy, "speed", *places, "--scale", 0.02, "--repeats", 1, "--json"))
    assert all(results[key] > 0 for key in [*ROWS, "first_text_seconds"])
