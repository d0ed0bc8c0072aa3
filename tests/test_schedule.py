"""Schedules fit a small corpus, and a run keeps its own settings."""

import json
import logging
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import g2t
from safetensors.torch import load_file
from stored.make import KINDS as STORED
from stored.make import TINY

from graph2text.kinds.registry import KINDS
from graph2text.settings import resolve
from graph2text.training.schedule import fit_schedule, run_length, warn_of_misfit

PRESETS = [(kind, name) for kind in KINDS.values() for name in kind.presets]
V1 = Path(__file__).parent / "stored" / "v1"


def fitted(kind, preset, items, **chosen):
    sizes = np.random.default_rng(0).integers(10, 60, items)
    settings = resolve(kind.settings, kind.presets[preset], chosen)
    return settings, fit_schedule(settings, chosen, sizes), sizes


@pytest.mark.parametrize("items", [1, 30, 400])
def test_few_items_get_enough_steps_and_a_short_warm_up(items):
    for kind, preset in PRESETS:
        _, settings, sizes = fitted(kind, preset, items)
        length = run_length(settings, sizes)
        assert (
            60 <= length <= 3000 and settings.warmup <= length / 9 and settings.validate_every <= length / 6
        )
        assert settings.decay_until in (0, length)


@pytest.mark.parametrize("chosen", [{"epochs": 4}, {"steps": 25}])
def test_a_chosen_limit_sets_the_warm_up(chosen):
    _, settings, sizes = fitted(KINDS["backbone"], "small", 30, **chosen)
    assert settings.warmup <= 4 and 25 <= run_length(settings, sizes) <= 45


def test_ordinary_runs_and_chosen_settings_are_left_alone():
    chosen = {"warmup": 60, "batch_tokens": 5000, "decay_until": 2400, "validate_every": 600, "steps": 2400}
    for kind, preset in PRESETS:
        for items, given in (
            (20_000, {}),
            (20_000, {"steps": 3}),
            (20_000, chosen),
            (30, chosen | {"accumulate": 2}),
        ):
            before, after, _ = fitted(kind, preset, items, **given)
            assert after == before


def test_a_chosen_warm_up_longer_than_the_run_gets_a_warning(caplog):
    for warmup, warned in ((100, True), (10, False)):
        _, settings, sizes = fitted(KINDS["backbone"], "small", 30, warmup=warmup, epochs=4)
        caplog.clear()
        warn_of_misfit(settings, {"warmup", "epochs"}, sizes)
        assert [record.levelno for record in caplog.records] == ([logging.WARNING] if warned else [])


def stored_settings(model="model"):
    return json.loads(Path(model, "model.json").read_bytes())["settings"]


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Work among the folders that the release made of one kind."""
    monkeypatch.chdir(tmp_path)
    return lambda kind: shutil.unpack_archive(V1 / f"{kind}.txz", tmp_path)


@pytest.mark.parametrize("kind", ["sequence", "tree", "backbone"])
def test_the_releases_command_line_resumes_though_presets_have_changed(kind, released, monkeypatch):
    released(kind)
    before = stored_settings()
    monkeypatch.setitem(KINDS[kind].presets["small"], "weight_decay", 0.123)
    flags = [f"--set={key}={value}" for key, value in (TINY | STORED[kind][2]).items()]
    command = "train", "data", "--out", "model", "--steps", 3, "--device", "cpu", *flags
    assert "Resuming from step 2" in g2t(*command).stderr
    assert stored_settings().items() >= (before | {"steps": 3}).items()
    assert "dropout was" in g2t(*command, "--set=dropout=0.77", ok=False).stderr
    assert "width was 4" in g2t("train", "data", "--out", "model", "--preset", "small", ok=False).stderr


def test_a_fitted_schedule_is_kept_on_resuming(released):
    released("backbone")
    command = "train", "data", "--from", "model", "--out", "tuned", "--device", "cpu", "--steps"
    g2t(*command, 1)
    first = stored_settings("tuned")
    assert first["warmup"] == 1 and first["learning_rate"] == stored_settings()["learning_rate"] / 2
    g2t(*command, 16, "--set=validate_every=16")
    assert stored_settings("tuned") == first | {"steps": 16, "validate_every": 16}


@pytest.mark.parametrize(("dev_losses", "kept"), [([1, 2, 3], True), ([2, 1, 3], False)])
def test_fine_tuning_keeps_the_starting_weights_until_they_are_beaten(
    dev_losses, kept, released, monkeypatch
):
    released("sequence")
    losses = iter(dev_losses)
    monkeypatch.setattr(
        "graph2text.kinds.sequence.objective.SequenceObjective.validate", lambda *_: (next(losses), [])
    )
    monkeypatch.setattr("graph2text.training.trainer.dev_bleu", lambda *_: 0.0)
    for steps in (1, 2):
        said = g2t("train", "data", "--from", "model", "--out", "tuned", "--steps", steps).stderr
    assert ("holds the starting weights" if kept else "holds the weights of step 1") in said
    start, tuned = (load_file(f"{name}/weights.safetensors") for name in ("model", "tuned"))
    assert all(torch.equal(start[name], tuned[name]) for name in start) == kept
