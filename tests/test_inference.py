"""The layers that only decode, against those that they replace."""

import json

import pytest
import torch
from conftest import g2t
from test_backbone import EXAMPLES, disturbed, make_backbone, network

from graph2text.core.errors import UserError
from graph2text.kinds.backbone import adapters, t5
from graph2text.nn import inference

pytestmark = pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="needs an x86 CPU"
)


@pytest.mark.parametrize("flan", [False, True])
@torch.inference_mode()
def test_a_frozen_backbone_scores_as_before(flan, tmp_path, monkeypatch):
    codec, model = network(make_backbone(tmp_path, flan))
    batch = disturbed(model).collate([codec.encode(example, example.texts[0]) for example in EXAMPLES])
    expected = model(batch)
    monkeypatch.setattr(inference, "SMALLEST", 0)
    model.optimize_for_inference("fp32")
    assert isinstance(model.output, inference.PackedLinear)
    torch.testing.assert_close(model(batch), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("precision, error", [("bf16", 0.2), ("fp16", 0.03)])
@torch.inference_mode()
def test_half_precision_scores_nearly_as_fp32_and_is_refused_on_a_cpu(
    precision, error, tmp_path, monkeypatch
):
    codec, model = network(make_backbone(tmp_path, False))
    batch = disturbed(model).collate([codec.encode(example, example.texts[0]) for example in EXAMPLES])
    model.decoder[0].feed_forward.outer.weight.mul_(1e6)  # beyond fp16, as in the real T5
    expected = model(batch)
    with pytest.raises(UserError, match="is for GPUs"):
        inference.pack_linear_layers(model, precision)
    monkeypatch.setattr(inference, "SMALLEST", 0)
    monkeypatch.setattr(inference, "_require_support", lambda *_: None)
    model.optimize_for_inference(precision)
    assert model.output.weight.dtype == inference.HALVES[precision]
    torch.testing.assert_close(model(batch), expected, atol=error, rtol=0)


@torch.inference_mode()
def test_a_long_graph_is_read_in_blocks_to_the_same_effect(tmp_path, monkeypatch):
    codec, model = network(make_backbone(tmp_path))
    batch = disturbed(model).collate([codec.encode(example, example.texts[0]) for example in EXAMPLES])
    expected = model(batch)
    monkeypatch.setattr(t5, "BLOCK", 7)
    monkeypatch.setattr(adapters, "SPARSE_FROM", 7)
    torch.testing.assert_close(model(batch), expected, atol=1e-4, rtol=1e-4)


def test_int8_decodes_nearly_as_fp32(model, files, monkeypatch):
    monkeypatch.setattr(inference, "SMALLEST", 0)
    command = "decode", model, files / "unseen.amr", "--json", "--device", "cpu", "--precision"
    exact, rounded = ([*map(json.loads, g2t(*command, p).stdout.splitlines())] for p in ("fp32", "int8"))
    assert sum(a["text"] == b["text"] for a, b in zip(exact, rounded, strict=True)) >= 0.9 * len(exact)
    assert [a["score"] for a in exact] != [b["score"] for b in rounded]


def test_a_tree_model_refuses_int8(tree_model, trees):
    result = g2t("decode", tree_model, trees / "unseen.conllu", "--precision", "int8", ok=False)
    assert "--mode sequence" in result.stderr
