"""Run by `make gpu-check`, and skipped where there is no GPU."""

import json

import pytest
import torch
from conftest import TOY, TREE_TOY, g2t
from test_backbone import QUICK, make_backbone
from test_team import torchrun

from graph2text.prepared.corpus import PreparedCorpus
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
KINDS = "scratch", "muon", "backbone", "tree"


@pytest.fixture(scope="module")
def trainings(files, data, trees, tmp_path_factory):
    """The start of a train command for each kind of model."""
    folder = tmp_path_factory.mktemp("cuda")
    g2t(
        "preprocess",
        "--backbone",
        make_backbone(folder / "t5"),
        "--train",
        files / "dev.amr",
        "--out",
        folder / "data",
    )
    return {
        "scratch": (data, *TOY),
        "muon": (data, *TOY, "--set=optimizer=muon"),
        "backbone": (folder / "data", *QUICK, "--set=checkpointing=true"),
        "tree": (trees / "data", *TREE_TOY, "--set=word_dropout=0"),
    }


def losses(folder):
    last = json.loads((folder / "log.jsonl").read_text().splitlines()[-1])
    return last["train_loss"], last["dev_loss"]


@pytest.mark.parametrize("kind", KINDS)
def test_training_agrees_with_the_cpu_and_resumes(kind, trainings, tmp_path):
    runs = {"cpu": ("cpu", "fp32", [6]), "cuda": ("cuda", "fp32", [6]), "bf16": ("cuda", "bf16", [6])}
    runs["resumed"] = "cuda", "fp32", [3, 6]
    for name, (device, precision, limits) in runs.items():
        flags = (
            "--device",
            device,
            "--set=dropout=0",
            f"--set=precision={precision}",
            "--out",
            tmp_path / name,
        )
        for steps in limits:
            g2t("train", *trainings[kind], *flags, "--steps", steps)
    expected = losses(tmp_path / "cpu")
    assert losses(tmp_path / "cuda") == pytest.approx(expected, rel=2e-3)
    assert losses(tmp_path / "resumed")[1] == pytest.approx(expected[1], rel=2e-3)
    assert losses(tmp_path / "bf16") == pytest.approx(expected, rel=3e-2)


@pytest.mark.parametrize("flags", [(), ("--sample",), ("--n-best", 3)])
def test_sequences_agree_with_the_cpu(flags, model, files):
    assert_same_outputs("decode", model, files / "unseen.amr", *flags)


def test_trees_agree_with_the_cpu(tree_model, trees):
    assert_same_outputs("decode", tree_model, trees / "unseen.conllu")


def assert_same_outputs(*command):
    cpu, cuda = (
        [*map(json.loads, g2t(*command, "--json", "--device", device).stdout.splitlines())]
        for device in ("cpu", "cuda")
    )
    assert [line["text"] for line in cuda] == [line["text"] for line in cpu]
    assert [line["score"] for line in cuda] == pytest.approx([line["score"] for line in cpu], abs=1e-2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_training_step_never_waits_for_the_gpu(kind, trainings, tmp_path):
    corpus, chosen = PreparedCorpus(trainings[kind][0]), {"optimizer": "muon"} if kind == "muon" else {}
    settings = choose_settings(corpus, None, None, None, chosen)
    steps = Trainer(corpus, tmp_path, settings, torch.device("cuda")).steps()
    next(steps)
    torch.cuda.set_sync_debug_mode("error")
    try:
        assert next(steps) > 0
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_torchrun_trains_through_nccl(trainings, tmp_path):
    flags = *trainings["scratch"], "--device", "cuda", "--set=dropout=0", "--steps", 3, "--out"
    g2t("train", *flags, tmp_path / "alone")
    torchrun(torch.cuda.device_count(), *flags, tmp_path / "team")
    assert losses(tmp_path / "team") == pytest.approx(losses(tmp_path / "alone"), rel=2e-3)
