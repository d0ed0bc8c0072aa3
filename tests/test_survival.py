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

from graph2text.training.state import TrainState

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
    monkeypatch.setattr("graph2text.sequence.objective.generate", lambda *_, **__: [])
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

    def spoil(self, parts, step):
        loss = update(self, parts, step)
        self.parameters[-1].detach().fill_(torch.nan if step == 2 else 0)
        return loss

    monkeypatch.setattr(TrainState, "update", spoil)
    assert "became nan" in g2t("train", data, *SHORT, "--set=average=0", "--out", tmp_path, ok=False).stderr
    assert not list(tmp_path.glob("*.safetensors"))
