import json
import shutil
import signal

import numpy as np
import pytest
import torch
from conftest import TOY, g2t
from filelock import FileLock
from safetensors.torch import load_file

from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import SequenceSettings, resolve
from graph2text.settings.sequence import PRESETS
from graph2text.training.choices import choose_settings
from graph2text.training.state import TrainState
from graph2text.training.trainer import Trainer


def log(model):
    return [json.loads(line) for line in (model / "log.jsonl").read_text().splitlines()]


def assert_same_state(first, second):
    states = [load_file(model / "checkpoint.safetensors") for model in (first, second)]
    torch.testing.assert_close(*states, atol=0, rtol=0)


@pytest.fixture
def bleus(monkeypatch):
    """Stands in for the slow part of validation. Append the scores that it is to give."""
    scores = []
    monkeypatch.setattr("graph2text.kinds.sequence.objective.generate", lambda *_, **__: [])
    monkeypatch.setattr("graph2text.training.trainer.dev_bleu", lambda *_: scores.pop(0) if scores else 0.0)
    return scores


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_resuming_equals_an_unbroken_run(optimizer, data, tmp_path, bleus):
    common = "train", data, *TOY, f"--set=optimizer={optimizer}", "--set", "accumulate=2", "--out"
    g2t(*common, tmp_path / "whole", "--epochs", 2)
    g2t(*common, tmp_path / "first", "--steps", 7)
    (tmp_path / "first").rename(tmp_path / "moved")
    assert "Resuming from step 7" in g2t(*common, tmp_path / "moved", "--epochs", 2).stderr
    assert_same_state(tmp_path / "whole", tmp_path / "moved")
    assert log(tmp_path / "moved")[-1]["epoch"] == 2


def test_ctrl_c_saves_and_the_same_command_goes_on(data, tmp_path, monkeypatch, bleus):
    command = "train", data, *TOY, "--steps", 8, "--out"
    g2t(*command, tmp_path / "whole")
    update = TrainState.update

    def interrupt(self, batches, step):
        if step == 3:
            signal.raise_signal(signal.SIGINT)
        return update(self, batches, step)

    monkeypatch.setattr(TrainState, "update", interrupt)
    assert "Saved at step 3" in g2t(*command, tmp_path / "broken", ok=False).stderr
    g2t(*command, tmp_path / "broken")
    assert_same_state(tmp_path / "whole", tmp_path / "broken")


def test_early_stopping_keeps_the_best_weights(data, tmp_path, bleus):
    common = (
        "train",
        data,
        *TOY,
        "--set",
        "warmup=2",
        "--set",
        "validate_every=2",
        "--set",
        "patience=2",
        "--out",
    )
    bleus += [1, 5, 4, 3]
    assert "no gain in 2 validations" in g2t(*common, tmp_path / "long", "--steps", 100).stderr
    assert [line["step"] for line in log(tmp_path / "long")] == [2, 4, 6, 8]
    bleus += [1, 5]
    g2t(*common, tmp_path / "short", "--steps", 4)
    weights = [(tmp_path / name / "weights.safetensors").read_bytes() for name in ("long", "short")]
    assert weights[0] == weights[1]


def test_a_time_limit(data, tmp_path, bleus):
    assert "limit of 1e-06 minutes" in g2t("train", data, *TOY, "--minutes", 1e-6, "--out", tmp_path).stderr
    assert [line["step"] for line in log(tmp_path)] == [1]


def test_long_graphs_are_counted(data, tmp_path, bleus):
    command = "train", data, *TOY, "--steps", 1, "--out", tmp_path, "--set"
    assert "every training graph is too long" in g2t(*command, "max_length=2", ok=False).stderr
    assert " of 800 training graphs are too long" in g2t(*command, "max_length=12").stderr


@pytest.mark.parametrize(
    "setting", ["encoder=transformer", "subgraphs=reverse,default", "average=0", "precision=bf16"]
)
def test_variants_train_and_decode(setting, data, tmp_path, bleus):
    g2t("train", data, *TOY, "--set", setting, "--steps", 2, "--out", tmp_path)
    assert g2t("decode", tmp_path, "-", stdin="(r / rain-01)").stdout.count("\n") == 1


def test_a_diverged_run_saves_nothing(data, tmp_path):
    result = g2t(
        "train", data, *TOY, "--set", "learning_rate=1e30", "--steps", 50, "--out", tmp_path, ok=False
    )
    assert "lower learning_rate" in result.stderr and not list(tmp_path.glob("*.safetensors"))


def test_a_folder_is_never_taken_from_another_use(data, model, files, tmp_path):
    def refusal(corpus, folder, *more):
        before = {path: path.read_bytes() for path in folder.iterdir()}
        message = g2t("train", corpus, *TOY, "--out", folder, *more, ok=False).stderr
        assert before == {path: path.read_bytes() for path in folder.iterdir()}
        return message

    copy = shutil.copytree(model, tmp_path / "copy")
    assert "width was 48, not 64" in refusal(data, copy, "--set", "width=64")
    g2t("preprocess", "--train", files / "dev.amr", "--out", tmp_path / "other")
    assert "another corpus" in refusal(tmp_path / "other", copy)
    assert "something other than a model" in refusal(data, data)
    with FileLock(copy / ".g2t-lock"):
        assert "another run" in refusal(data, copy)
    for path in copy.glob("checkpoint*"):
        path.unlink()
    assert "no checkpoint" in refusal(data, copy)


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("dropuot=0.1", "did you mean `dropout`?"),
        ("attention=aditive", "did you mean `additive`?"),
        ("subgraphs=full,revers", "did you mean `reverse`?"),
        ("dropout=1.5", "`dropout` cannot be `1.5`"),
        ("learning_rate=nan", "`learning_rate` cannot be `nan`"),
        ("heads=7", "multiple of heads (7)"),
        ("anonymize=false", "chosen by `g2t preprocess`"),
        ("width=1000000", "not enough memory"),
        (f"batch_tokens={10**30}", "far too large"),
        ("encoder_layers=5000", "at most 1000 layers"),
        ("dropout", "KEY=VALUE"),
    ],
)
def test_bad_settings_are_refused_before_any_work(setting, cause, data, tmp_path):
    assert cause in g2t("train", data, "--out", tmp_path / "m", "--set", setting, ok=False).stderr
    assert not (tmp_path / "m").exists()


def test_flags_override_the_config_which_overrides_the_preset(data, tmp_path, bleus):
    config = tmp_path / "a.toml"
    config.write_bytes(b'\xef\xbb\xbfdropout = 0.25\r\nseed = 5\r\nsubgraphs = ["default"]\r\nwidth = 64\r\n')
    g2t("train", data, *TOY, "--config", config, "--seed", 6, "--steps", 1, "--out", tmp_path / "m")
    stored = json.loads((tmp_path / "m" / "model.json").read_text())["settings"]
    assert [stored[key] for key in ("dropout", "seed", "subgraphs", "width")] == [0.25, 6, ["default"], 48]
    config.write_text("dropout = 0.2\nattention = dot\n")
    assert g2t("train", data, "--config", config, "--out", tmp_path, ok=False).stderr.startswith(
        f"{config}:2: "
    )


def test_a_limit_replaces_the_presets():
    assert resolve(SequenceSettings, PRESETS["paper"]).steps == 250_000
    assert resolve(SequenceSettings, PRESETS["paper"], {"epochs": 3}).steps == 0


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_cuda_without_it(data, model, tmp_path):
    assert "use --device cpu" in g2t("train", data, "--out", tmp_path, "--device", "cuda", ok=False).stderr
    assert (
        "use --device cpu" in g2t("decode", model, "-", "--device", "cuda", stdin="(a / b)", ok=False).stderr
    )


@pytest.mark.parametrize("mode", ["sequence", "tree"])
def test_a_loss_and_its_gradient_read_nothing_back_from_the_device(mode, data, trees, tmp_path):
    """A `meta` tensor has no values, so what would wait for a GPU fails on it."""
    corpus = PreparedCorpus(data if mode == "sequence" else trees / "data")
    settings = choose_settings(corpus, mode, "tiny", None, {"encoder_layers": 1})
    trainer, rng = Trainer(corpus, tmp_path, settings, torch.device("meta")), np.random.default_rng(0)
    model, objective = trainer.state.model, trainer.objective
    objective.loss(model, objective.batch(model, [objective.item(i, rng) for i in range(8)])).backward()
    assert all(parameter.grad.is_meta for parameter in model.parameters())
