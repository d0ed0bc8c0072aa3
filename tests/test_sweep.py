"""`g2t sweep`: its rows, its resuming, its processes and its test."""

import gzip
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import TOY, TREE_TOY, g2t
from helpers import task_input
from test_plugins import plugin  # noqa: F401

import graph2text
from graph2text.api import sweep_workers
from graph2text.evaluation import resampling
from graph2text.evaluation.resampling import Statistics
from graph2text.evaluation.variants import against_first

BRIEF = *TOY, "--steps", 4, "--set", "warmup=2", "--set", "beam=1", "--set", "width=16"
ROWS = "--vary", "attention=additive,dot", "--variant", "no <full>: subgraphs=-full copying=false"


@pytest.fixture(scope="module")
def swept(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    command = "sweep", data, *BRIEF, *ROWS, "--seeds", 2, "--jobs", 1
    return command, out, json.loads(g2t(*command, "--out", out, "--json").stdout)


def test_a_row_is_what_train_decode_and_evaluate_give(swept, data, files, tmp_path):
    _, out, found = swept
    assert [row["name"] for row in found["variants"]] == ["attention=additive", "attention=dot", "no <full>"]
    log = g2t("train", data, "--out", tmp_path, *BRIEF, "--set", "attention=dot", "--seed", 2).stderr
    outputs, row = [out / "attention=dot" / f"seed-{n}" / "output.txt" for n in (1, 2)], found["variants"][1]
    assert g2t("decode", tmp_path, files / "dev.amr").stdout == outputs[1].read_text(encoding="utf-8")
    assert f"{row['parameters']:,} parameters" in log and row["seconds"] > 0
    expected = graph2text.evaluate(outputs, graphs=files / "dev.amr", metrics="chrf++")["chrf++"]
    scored = row["scores"]["chrf++"]
    assert scored["runs"] == expected["runs"] and scored["std"] == expected["std"] > 0
    assert scored["difference"] == scored["score"] - found["variants"][0]["scores"]["chrf++"]["score"]
    assert {"nodes", "depth", "reentrancies"} == scored["by"].keys()
    for field, groups in scored["by"].items():
        assert [g["score"] for g in groups.values()] == [g["score"] for g in expected["by"][field].values()]


def test_the_tables_need_no_weights_and_keep_names_as_text(swept, tmp_path):
    command, out, _ = swept
    shutil.copytree(out, tmp_path / "out", ignore=shutil.ignore_patterns("model"))
    printed = {
        style: g2t(*command, "--out", tmp_path / "out", "--metrics", "bleu", "--table", style).stdout
        for style in ("text", "markdown", "latex")
    }
    assert not list(tmp_path.rglob("model"))
    assert "Holm's p" in printed["text"] and "BLEU by reentrancies" in printed["text"]
    assert r"no \<full\>" in printed["markdown"] and r"95\% interval" in printed["latex"]


def test_a_stopped_sweep_goes_on_seed_by_seed_to_the_same_scores(swept, tmp_path, monkeypatch):
    (command, _, found), steps = swept, sweep_workers.Trainer.steps
    command = *command, "--out", tmp_path, "--json"

    def stopping(trainer):
        for count in steps(trainer):
            if trainer.settings.seed == 2 and trainer.progress.step == 2:
                trainer._save()
                raise KeyboardInterrupt
            yield count

    with monkeypatch.context() as patch:
        patch.setattr(sweep_workers.Trainer, "steps", stopping)
        g2t(*command, ok=False)
    partial = g2t(*command, "--table-only")
    assert [row["seeds"] for row in json.loads(partial.stdout)["variants"]] == [[1]] * 3
    assert "3 of 6 runs are not finished" in partial.stderr
    result = g2t(*command)
    assert "3 of 6 runs are still to do" in result.stderr and "Resuming from step 2" in result.stderr
    assert [row["scores"] for row in json.loads(result.stdout)["variants"]] == [
        row["scores"] for row in found["variants"]
    ]


def test_finished_runs_are_never_passed_off_as_other_settings(swept):
    command, out, _ = swept
    assert "steps was 4, not 3" in g2t(*command, "--out", out, "--steps", 3, ok=False).stderr


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--vary", "dropout=0.1,2"], "in the variant `dropout=2`"),
        (["--vary", "subgraphs=,-ful"], "did you mean `full`"),
        (["--vary", "dropout=0.1,0.1"], "a name of its own"),
        (["--vary", "seed=1,2"], "--seeds"),
        (["--variant", "low, p=0: dropout=2"], "in the variant `low, p=0`"),
        (["--variant", "dropout"], "--variant takes KEY=VALUE"),
        (["--set", "jobs=2"], "no setting"),
        (["--table-only"], "3 of 3 runs are not finished"),
    ],
)
def test_slips_are_refused_before_any_work(flags, cause, data, tmp_path):
    assert cause in g2t("sweep", data, "--out", tmp_path / "out", *BRIEF, *flags, ok=False).stderr
    assert not (tmp_path / "out").exists()


def test_a_run_that_diverges_does_not_stop_the_others(data, tmp_path):
    flags = "--vary", "learning_rate=1e30,0.01", "--seeds", 1, "--jobs", 1
    message = g2t("sweep", data, "--out", tmp_path, *BRIEF, *flags, ok=False).stderr
    assert "learning_rate=1e30, seed 1 failed" in message and "1 of 2 runs are not finished" in message
    assert (tmp_path / "learning_rate=0.01" / "seed-1" / "output.txt").is_file()
    assert "something other than a sweep" in g2t("sweep", data, "--out", data, *BRIEF, ok=False).stderr


def test_trees_are_scored_on_other_graphs_by_a_protocol(trees, tmp_path):
    unseen, flags = trees / "unseen.conllu", ("--protocol", "sr19", "--lemmas", "--seeds", 1, "--json")
    result = g2t(
        "sweep", trees / "data", "--out", tmp_path, *TREE_TOY, "--steps", 2, "--input", unseen, *flags
    )
    texts = graph2text.load(tmp_path / "base" / "seed-1" / "model").generate(unseen, lemmas=True)
    expected = graph2text.evaluate(texts, unseen, protocol="sr19", lemmas=True)
    (row,) = json.loads(result.stdout)["variants"]
    assert {name: each["score"] for name, each in row["scores"].items()} == {
        name: each["score"] for name, each in expected.items()
    }


@pytest.mark.slow
def test_several_processes_get_the_plug_ins_and_an_edited_one_is_refused(plugin, data, tmp_path):  # noqa: F811
    from test_plugins import PLUGINS, forget

    rows = "--variant", "subgraphs=+two_hops attention=gatv2", "--seeds", 2, "--plugin", plugin
    command = "sweep", data, "--out", tmp_path / "out", *BRIEF, *rows, "--jobs", 2
    assert "subgraphs=+two_hops attention=gatv2" in g2t(*command).stdout
    forget()
    plugin.write_text(PLUGINS.replace("b == c", "a == c"))
    assert "`two_hops` has been edited" in g2t(*command, ok=False).stderr


def test_the_test_seldom_finds_a_difference_between_equals_and_finds_a_real_one(monkeypatch):
    """Each run has its own luck, and each item its own difficulty, which all runs share."""
    monkeypatch.setattr(resampling, "RESAMPLES", 100)
    rng = np.random.default_rng(0)

    def p_value(gain):
        scores = rng.normal(0, 20, 100) + rng.normal(0, 0.5, (2, 3, 1)) + rng.normal(0, 10, (2, 3, 100))
        counts = np.stack([scores + [[[0]], [[gain]]], np.ones_like(scores)], axis=-1)
        return against_first([Statistics(c, lambda sums: sums[0] / sums[1], "") for c in counts])[0][
            "p_value"
        ]

    assert sum(p_value(0) < 0.05 for _ in range(100)) <= 7
    assert sum(p_value(4) < 0.05 for _ in range(20)) >= 15


@pytest.mark.slow
@pytest.mark.parametrize("name, rows", [("amr-sick-ablations", 15), ("sr-ablations", 16)])
def test_an_ablation_recipe_runs(name, rows, files, trees, tmp_path):
    sentences, rng = graph2text.read(trees / "dev.conllu"), random.Random(0)
    amr, treebank = (path.read_text(encoding="utf-8") for path in (files / "dev.amr", trees / "dev.conllu"))
    corpora = {"sr/sr19-en_ewt/dev.t1.conllu": "".join(task_input(each, rng) for each in sentences)}
    for split in ("train", "dev"):
        corpora |= {f"amr/sick-silver/{split}.amr": amr, f"ud/en_ewt/{split}.conllu": treebank}
    for path, text in corpora.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{path}.gz").write_bytes(gzip.compress(text.encode()))
    recipe = Path(__file__).parent.parent / "recipes" / f"{name}.sh"
    flags = "--seeds", "1", "--steps", "1", "--jobs", "1", "--set", "width=16", "--set", "beam=1", "--json"
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run([recipe, tmp_path, tmp_path / "my out", *flags], capture_output=True, env=env)
    assert result.returncode == 0, result.stderr.decode()
    assert len(json.loads(result.stdout)["variants"]) == rows
