"""Run by `make gpu-check`, and skipped where there is no GPU. Each test makes only what it needs."""

import json
import warnings
from functools import cache

import pytest
import torch
from conftest import TOY, TREE_TOY, g2t
from safetensors.torch import load_file
from test_team import torchrun

from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError
from graph2text.core.memory import enough_memory
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
GPU = "cuda"
KINDS = "scratch", "muon", "backbone", "lora", "tree"


@pytest.fixture(scope="module")
def training(files, data, trees, tmp_path_factory):
    """Gives the start of a train command for a kind of model."""
    folder = tmp_path_factory.mktemp("cuda")

    @cache
    def backbone():
        from test_backbone import QUICK, make_backbone

        name = make_backbone(folder / "t5")
        g2t("preprocess", "--backbone", name, "--train", files / "dev.amr", "--out", folder / "data")
        return folder / "data", *QUICK, "--set=batch_tokens=600"

    return lambda kind: {
        "scratch": lambda: (data, *TOY),
        "muon": lambda: (data, *TOY, "--set=optimizer=muon"),
        "backbone": lambda: (*backbone(), "--set=checkpointing=true"),
        "lora": lambda: (*backbone(), "--set=tuning=lora", "--set=rank=4"),
        "tree": lambda: (trees / "data", *TREE_TOY),
    }[kind]()


@pytest.fixture(scope="module")
def trained(training, tmp_path_factory):
    """Gives a model that was trained on the GPU."""

    @cache
    def train(kind):
        out, steps = tmp_path_factory.mktemp(kind), {"scratch": 300, "tree": 100}.get(kind, 10)
        g2t(
            "train",
            *training(kind),
            "--device",
            GPU,
            "--steps",
            steps,
            "--set=validate_every=500",
            "--out",
            out,
        )
        return out

    return train


def losses(folder):
    last = json.loads((folder / "log.jsonl").read_text().splitlines()[-1])
    return last["train_loss"], last["dev_loss"]


def without_dropout(kind):
    return ["--set=dropout=0", "--set=word_dropout=0"] if kind == "tree" else ["--set=dropout=0"]


@pytest.mark.parametrize("kind", KINDS)
def test_training_agrees_with_the_cpu_in_every_precision(kind, training, tmp_path):
    def train(device, precision):
        out, flags = tmp_path / f"{device}-{precision}", ("--device", device, f"--set=precision={precision}")
        g2t("train", *training(kind), *without_dropout(kind), *flags, "--steps", 6, "--out", out)
        return losses(out)

    expected = train("cpu", "fp32")
    assert train(GPU, "fp32") == pytest.approx(expected, rel=5e-3)
    assert train(GPU, "bf16") == pytest.approx(expected, rel=3e-2)
    assert train(GPU, "fp16") == pytest.approx(expected, rel=3e-2)


@pytest.mark.parametrize(("kind", "precision"), [*((kind, "auto") for kind in KINDS), ("scratch", "fp16")])
def test_a_deterministic_run_with_dropout_resumes_exactly(kind, precision, training, tmp_path):
    flags = *training(kind), "--device", GPU, "--set=dropout=0.2", "--set=deterministic=true"
    flags += f"--set=precision={precision}", "--out"
    g2t("train", *flags, tmp_path / "whole", "--steps", 8)
    g2t("train", *flags, tmp_path / "resumed", "--steps", 4)
    g2t("train", *flags, tmp_path / "resumed", "--steps", 8)
    whole, resumed = (load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "resumed"))
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)
    assert not torch.are_deterministic_algorithms_enabled()


def decode(*command):
    return [json.loads(line) for line in g2t("decode", *command, "--json").stdout.splitlines()]


def assert_alike(found, expected, share, tolerance):
    """Rounding may turn a near tie between two texts, so a `share` of them must be the same."""
    same = [(a, b) for a, b in zip(found, expected, strict=True) if a["text"] == b["text"]]
    assert len(same) >= share * len(expected) > 0
    assert [a["score"] for a, _ in same] == pytest.approx([b["score"] for _, b in same], abs=tolerance)


@pytest.mark.parametrize("flags", [(), ("--sample",), ("--n-best", 3), ("--faithful",)], ids=str)
def test_sequences_agree_with_the_cpu(flags, trained, files):
    command = trained("scratch"), files / "unseen.amr", *flags, "--device"
    assert_alike(decode(*command, GPU), decode(*command, "cpu"), 0.95, 1e-2)


def test_trees_agree_with_the_cpu(trained, trees):
    command = trained("tree"), trees / "unseen.conllu", "--device"
    assert_alike(decode(*command, GPU), decode(*command, "cpu"), 0.95, 1e-2)


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_decoding_in_half_precision_gives_much_the_same(precision, trained, files):
    command = trained("scratch"), files / "unseen.amr", "--device", GPU, "--precision"
    assert_alike(decode(*command, precision), decode(*command, "fp32"), 0.7, 0.1)
    assert len(decode(*command, precision, "--faithful")) == 40


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
def test_a_backbone_decodes_as_on_the_cpu(precision, trained, tmp_path):
    """Its texts are near random, and so only their scores are compared."""
    (tmp_path / "in.amr").write_text("(r / rain-01)\n\n(o / open-01 :ARG0 (a / otter) :ARG1 (g / gate))\n")
    command = trained("lora"), tmp_path / "in.amr", "--device"
    found, expected = decode(*command, GPU, "--precision", precision), decode(*command, "cpu")
    assert [line["score"] for line in found] == pytest.approx([line["score"] for line in expected], rel=0.1)


def trainer(command, out, **chosen):
    corpus = PreparedCorpus(command[0])
    return Trainer(corpus, out, choose_settings(corpus, None, None, None, chosen), choose_device(GPU))


@pytest.mark.parametrize("kind", KINDS)
def test_a_training_step_never_waits_for_the_gpu(kind, training, tmp_path):
    chosen = {"muon": {"optimizer": "muon"}, "lora": {"tuning": "lora"}}.get(kind, {})
    steps = trainer(
        training(kind), tmp_path, precision="bf16", steps=100, validate_every=50, **chosen
    ).steps()
    next(steps)
    torch.cuda.set_sync_debug_mode("error")
    try:
        assert next(steps) > 0
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_the_averaged_copy_has_flat_lstm_weights(training, tmp_path):
    started = trainer(training("tree"), tmp_path, steps=2)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "RNN module weights are not part of single contiguous chunk")
        list(started.steps())
    lstms = [module for module in started.state.averaged.modules() if isinstance(module, torch.nn.LSTM)]
    assert {len({p.untyped_storage().data_ptr() for p in lstm.parameters()}) for lstm in lstms} == {1}


def test_auto_takes_the_gpu_and_a_full_one_gives_a_message():
    assert choose_device("auto").type == GPU
    with pytest.raises(UserError, match="not enough memory; use less"), enough_memory("use less"):
        torch.empty(2**42, device=GPU)


def test_torchrun_trains_through_nccl(training, tmp_path):
    flags = *training("scratch"), "--device", GPU, "--set=dropout=0", "--steps", 3, "--out"
    g2t("train", *flags, tmp_path / "alone")
    torchrun(torch.cuda.device_count(), *flags, tmp_path / "together")
    assert losses(tmp_path / "together") == pytest.approx(losses(tmp_path / "alone"), rel=2e-3)
