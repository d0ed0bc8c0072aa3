"""Where tensors are, and what a GPU's faults lead to, with the GPU mocked. test_cuda.py needs a real one."""

# ruff: noqa: F811

import copy
import random

import numpy as np
import pytest
import torch
from helpers import task_input
from mock_gpu import gpu  # noqa: F401
from test_backbone import make_backbone
from test_checker import PASSAGE, checker  # noqa: F401
from test_faithful import GRAPH
from test_plugins import plugin  # noqa: F401

import graph2text
from graph2text.core import devices
from graph2text.core.errors import UserError
from graph2text.core.memory import is_out_of_memory
from graph2text.core.plugins import load_file
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.search import constraints
from graph2text.training.choices import choose_settings
from graph2text.training.trainer import Trainer


@pytest.fixture
def v100(monkeypatch):
    answers = {"is_available": True, "device_count": 1, "is_bf16_supported": False}
    answers |= {"get_device_capability": (7, 0), "get_device_name": "Tesla V100"}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)


@pytest.mark.parametrize(
    ("error", "advice"),
    [("no kernel image is available for execution", "cu126"), ("out of memory", "memory is full")],
)
def test_a_gpu_that_fails_is_passed_over_with_advice(error, advice, v100, monkeypatch, caplog):
    def fail(index):
        raise torch.AcceleratorError(f"CUDA error: {error}")

    monkeypatch.setattr(devices, "_try_gpu", fail)
    assert devices.choose_device("auto") == devices.CPU and advice in caplog.text
    with pytest.raises(UserError, match=advice):
        devices.choose_device("cuda")


def test_without_bf16_only_a_model_from_scratch_gets_fp16(v100):
    found = [
        devices.training_precision(torch.device("cuda"), 512, pretrained) for pretrained in (False, True)
    ]
    assert found == ["fp16", "fp32"]


def test_lack_of_memory_is_told_from_other_errors():
    assert is_out_of_memory(torch.OutOfMemoryError()) and is_out_of_memory(MemoryError())
    assert is_out_of_memory(
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate`")
    )
    assert not is_out_of_memory(torch.AcceleratorError("CUDA error: device-side assert triggered"))


pytestmark = pytest.mark.filterwarnings("ignore:PyTorch was compiled without cuDNN")
SMALL = {"steps": 1, "width": 8, "heads": 2, "feed_forward": 8, "beam": 2, "device": "cpu"}
AMRS = [GRAPH, "(r / rain-01)"]  # a toy model leaves out some of the first, unless it is constrained


@pytest.mark.parametrize(
    "slip",
    [
        lambda x: x + torch.ones(2),
        lambda x: torch.ones(2)[x.long()],
        lambda x: x.index_select(0, torch.tensor([0])),
        lambda x: (x * 2).numpy(),
        lambda x: torch.nn.LSTM(2, 2)(x[None]),
        lambda x: torch.nn.LSTM(2, 2).to(x.device)(x[None], (torch.zeros(1, 2), torch.zeros(1, 2))),
    ],
)
def test_the_mock_refuses_what_cuda_does(slip, gpu):
    x = torch.ones(2, device="cuda")
    assert (x[torch.tensor([0])] * torch.tensor(2)).is_cuda and x.cpu().numpy().tolist() == x.tolist()
    with pytest.raises((RuntimeError, TypeError), match="same device|cuda tensor"):
        slip(x)


def test_the_mock_finds_a_table_of_constraints_left_on_the_cpu(model, gpu, monkeypatch):
    make = constraints.Tables.of
    monkeypatch.setattr(constraints.Tables, "of", lambda rules, device: make(rules, devices.CPU))
    with pytest.raises(RuntimeError, match="same device"):
        graph2text.load(model, device="cuda").generate(AMRS, faithful=True)


def assert_agree(folder, graphs, ensemble=(), **options):
    """Decoding, states and attention are on the GPU what they are on the CPU."""
    ours, theirs = (graph2text.load(folder, device=name, ensemble=ensemble) for name in ("cuda", "cpu"))
    for found, expected in zip(*(each.decode(graphs, **options) for each in (ours, theirs)), strict=True):
        assert found["text"] == expected["text"] and found["score"] == pytest.approx(
            expected["score"], abs=1e-3
        )
    if not options and not ensemble:
        assert np.allclose(ours.node_states(graphs)[0], theirs.node_states(graphs)[0], atol=1e-3)
        assert ours.attention(graphs)["text"] == theirs.generate(graphs)[0]
        assert ours.encoder()(graphs)[0].is_cuda


@pytest.mark.parametrize("options", [{}, {"faithful": True}, {"n_best": 3}, {"sample": True}], ids=str)
def test_beam_search_constraints_and_sampling(options, model, gpu):
    assert_agree(model, AMRS, **options)
    assert ("scatter_reduce_" in gpu.ran) >= ("faithful" in options) and "linear" in gpu.ran


@pytest.mark.slow
def test_a_backbone_with_plug_ins_and_constraints(files, plugin, tmp_path, request):
    load_file(plugin)
    data = graph2text.preprocess(
        files / "dev.amr", tmp_path / "data", backbone=make_backbone(tmp_path / "t5")
    )
    graph2text.train(
        data, tmp_path / "model", **SMALL, tuning="lora", subgraphs="+two_hops", attention="gatv2"
    )
    request.getfixturevalue("gpu")
    assert_agree(tmp_path / "model", AMRS[1:])
    assert_agree(tmp_path / "model", AMRS[:1], faithful=True)


def test_a_tree_models_lstms_and_search(tree_model, trees, gpu):
    graphs = graph2text.read(trees / "dev.conllu")[:3]
    assert_agree(tree_model, graphs)
    assert_agree(tree_model, graphs, [tree_model], n_best=2, derive_hints=True)
    assert "lstm" in gpu.ran


def test_a_deep_tree_models_loss_and_filler(trees, tmp_path, request):
    rng, deep = random.Random(0), tmp_path / "deep"
    sentences = graph2text.read(trees / "dev.conllu")
    deep.write_text("".join(task_input(each, rng, True, True) for each in sentences), encoding="utf-8")
    data = graph2text.preprocess(deep, tmp_path / "data", task="sr", train_target=trees / "dev.conllu")
    graph2text.train(data, tmp_path / "model", **SMALL, family_layers=1)
    request.getfixturevalue("gpu")
    assert_agree(tmp_path / "model", [task_input(sentences[0], rng, deep=True)])
    corpus = PreparedCorpus(data)
    settings = choose_settings(corpus, None, "tiny", None, {"precision": "fp32", "average": 0})
    trainer = Trainer(corpus, tmp_path / "other", settings, torch.device("cuda"))
    network, objective = trainer.state.model, trainer.objective
    items = [objective.item(i, np.random.default_rng(0)) for i in range(4)]
    assert network.filler and objective.loss(network, objective.batch(network, items)).is_cuda


def test_the_checker(checker, request):
    (expected,), other = checker.judge([PASSAGE]), copy.deepcopy(checker)
    mock = request.getfixturevalue("gpu")
    (found,) = other.for_inference("cuda").judge([PASSAGE])
    assert found.statuses == pytest.approx(expected.statuses, abs=1e-3) and "linear" in mock.ran
