"""Kills, full disks and damage. benchmarks/kills.py does the first with real processes."""

import errno
import os
import random
import shutil
from pathlib import Path

import pytest
import torch
from conftest import TOY, g2t
from safetensors.torch import load_file

from graph2text.nn.network import Network
from graph2text.settings import SequenceSettings
from graph2text.training.state import FIRST_LOSS_SCALE, MicroBatch, TrainState

SHORT = (
    *TOY,
    "--set=validate_every=2",
    "--set=snapshots=2",
    "--set=width=8",
    "--set=encoder_layers=1",
    "--steps",
    6,
)


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    monkeypatch.setattr("graph2text.kinds.sequence.objective.generate", lambda *_, **__: [])
    monkeypatch.setattr("graph2text.training.trainer.dev_bleu", lambda *_: 0.0)


@pytest.fixture
def whole(data, tmp_path):
    g2t("train", data, *SHORT, "--out", tmp_path / "whole")
    return tmp_path / "whole"


def assert_same_run(first, second):
    assert {path.name for path in first.iterdir()} == {path.name for path in second.iterdir()}
    for path in first.glob("*.safetensors"):
        torch.testing.assert_close(load_file(path), load_file(second / path.name), atol=0, rtol=0)


def test_a_kill_at_any_rename_loses_nothing(data, whole, tmp_path, monkeypatch):
    """Files change only by renaming, so a copy of the folder before each is what a kill would leave."""
    folder, left, replace = tmp_path / "run", [], Path.replace

    def copy_first(source, target):
        left.append(shutil.copytree(folder, tmp_path / f"killed-{len(left)}"))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_first)
        g2t("train", data, *SHORT, "--out", folder)
    assert len(left) > 18
    between = [
        copy
        for copy in left
        if [p.name for p in copy.glob("checkpoint*")] == ["checkpoint-before.safetensors"]
    ]
    for copy in {*left[:3], *between, *random.Random(0).sample(left, 5)}:
        g2t("train", data, *SHORT, "--out", copy)
        assert_same_run(whole, copy)
    assert between


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-100], lambda b: b[:-9000] + bytes(100) + b[-8900:], lambda b: b""]
)
def test_a_damaged_checkpoint_falls_back_to_the_one_before(damage, data, whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy")
    newest, earlier = copy / "checkpoint.safetensors", copy / "checkpoint-before.safetensors"
    newest.write_bytes(damage(newest.read_bytes()))
    assert "goes back to step 4" in g2t("train", data, *SHORT, "--out", copy).stderr
    assert_same_run(whole, copy)
    for path in (newest, earlier):
        path.write_bytes(damage(path.read_bytes()))
    assert "damaged or cut off" in g2t("train", data, *SHORT, "--out", copy, ok=False).stderr


def test_a_full_disk_leaves_the_last_good_checkpoint(data, whole, tmp_path, monkeypatch):
    folder, fsync = tmp_path / "run", os.fsync

    def full(descriptor):
        if (folder / "checkpoint.safetensors").exists() and list(folder.glob(".g2t-*/checkpoint*")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        message = g2t("train", data, *SHORT, "--out", folder, ok=False).stderr
    assert "checkpoint.safetensors: cannot be written: No space left" in message
    assert "Resuming from step 2" in g2t("train", data, *SHORT, "--out", folder).stderr
    assert_same_run(whole, folder)


def test_running_out_of_memory_says_what_to_lower(data, tmp_path, monkeypatch):
    monkeypatch.setattr(TrainState, "update", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    assert (
        "not enough memory; lower batch_tokens"
        in g2t("train", data, *SHORT, "--out", tmp_path, ok=False).stderr
    )


def test_a_weight_that_is_not_finite_is_never_saved(data, tmp_path, monkeypatch):
    update = TrainState.update

    def spoil(self, micro_batches, step):
        loss = update(self, micro_batches, step)
        self.parameters[-1].detach().fill_(torch.nan if step == 2 else 0)
        return loss

    monkeypatch.setattr(TrainState, "update", spoil)
    assert "became nan" in g2t("train", data, *SHORT, "--set=average=0", "--out", tmp_path, ok=False).stderr
    assert not list(tmp_path.glob("*.safetensors"))


def test_a_failed_validation_loses_no_step(data, whole, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("graph2text.kinds.sequence.objective.generate", lambda *_, **__: torch.empty(2**60))
        message = g2t("train", data, *SHORT, "--out", tmp_path / "run", ok=False).stderr
    assert "in validation, where the largest graph is `dev" in message
    assert "Resuming from step 2" in g2t("train", data, *SHORT, "--out", tmp_path / "run").stderr
    assert_same_run(whole, tmp_path / "run")


def test_a_huge_dev_graph_is_named_and_left_out(files, tmp_path):
    star = " ".join(f":ARG1 (o{i} / otter)" for i in range(600))
    (tmp_path / "dev.amr").write_text(
        f"# ::snt Rain.\n(r / rain-01)\n\n# ::id big\n# ::snt Hi.\n(s / see-01 {star})\n"
    )
    sides = "--train", files / "dev.amr", "--dev", tmp_path / "dev.amr"
    assert "dev.amr:4: the dev graph `big`" in g2t("preprocess", *sides, "--out", tmp_path / "data").stderr
    said = g2t("train", tmp_path / "data", *SHORT, "--out", tmp_path / "model").stderr
    assert "the dev graph `big`" in said and "Done" in said


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_lost_weights_are_replaced_and_not_claimed(lose, data, tmp_path, monkeypatch):
    scores = iter([9.0, 2.0, 1.0])
    monkeypatch.setattr("graph2text.training.trainer.dev_bleu", lambda *_: next(scores))
    command = "train", data, *SHORT, "--out", tmp_path
    assert "holds the weights of step 2" in g2t(*command).stderr
    lose(tmp_path / "weights.safetensors")
    said = g2t(*command).stderr
    assert "of step 2, are missing or damaged" in said and "holds the weights of step 6" in said
    assert load_file(tmp_path / "weights.safetensors")
    assert "holds the weights of step 6" in g2t(*command).stderr


def test_an_overflow_in_fp16_skips_the_step_for_every_optimizer():
    model = Network()
    model.layer, model.width = torch.nn.Linear(16, 16), 16
    settings = SequenceSettings(precision="fp16", optimizer="muon", average=0)
    state = TrainState(model, settings, lambda model, x: model.layer(x).float().sum())
    before = [parameter.clone() for parameter in state.parameters]
    state.update([MicroBatch(torch.full((1, 16), 1000.0), 1)], 1)  # only the matrix's gradient overflows
    assert all(map(torch.equal, before, state.parameters))
    resumed = TrainState(model, settings, state.loss)
    resumed.restore(state.state())
    assert resumed.scaler.get_scale() == FIRST_LOSS_SCALE / 2
    state.update([MicroBatch(torch.ones(1, 16), 1)], 2)
    assert not any(map(torch.equal, before, state.parameters))
