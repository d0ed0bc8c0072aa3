"""A backbone on the compiled kernels, against the same network in torch."""

import json
import pickle
import threading
import time

import pytest
import torch
from conftest import g2t
from test_backbone import EXAMPLES, QUICK, disturbed, make_backbone, network
from test_ready import GRAPHS

import graph2text
from graph2text.core.threads import free_cores, on_each_core
from graph2text.kinds.sequence.generation import generate, log_probabilities
from graph2text.models import cache, locate
from graph2text.nn import inference
from graph2text.nn.packed import is_x86

pytestmark = pytest.mark.skipif(not is_x86(torch.device("cpu")), reason="needs an x86 CPU")


@pytest.fixture(autouse=True)
def small_layers_are_packed(monkeypatch):
    monkeypatch.setattr(inference, "SMALLEST", 0)


@pytest.fixture(scope="module", params=[False, True], ids=["t5", "flan"])
def backbone(request, tmp_path_factory):
    return make_backbone(tmp_path_factory.mktemp("t5"), request.param)


def prepared(backbone, precision=None):
    codec, model = network(backbone, tuning="adapters", neighbour_embeddings=True)
    disturbed(model)
    if precision:
        model.optimize_for_inference(precision)
    assert model.is_compiled == bool(precision)
    return codec, model, [codec.encode(example, example.texts[0]) for example in EXAMPLES]


@torch.inference_mode()
def test_each_step_is_that_of_torch_as_beams_split_and_graphs_leave(backbone):
    (codec, eager, items), (_, compiled, _) = prepared(backbone), prepared(backbone, "fp32")
    scorers, graphs, beam = [model.scorer(items) for model in (compiled, eager)], len(items), 1
    for step in range(24):
        previous = torch.randint(len(codec.vocabulary), (graphs, beam))
        torch.testing.assert_close(*(scorer.step(previous) for scorer in scorers), atol=2e-4, rtol=1e-4)
        kept = torch.arange(graphs - (step % 5 == 4))
        if len(kept) < graphs:
            kept[0] = graphs - 1
        rows = (kept[:, None] * beam + torch.randint(beam, (len(kept), 3))).flatten()
        for scorer in scorers:
            scorer.select(kept, rows)
        graphs, beam = len(kept), 3


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_a_text_and_its_score_are_the_same_in_any_batch_on_any_cores(
    backbone, precision, threads, monkeypatch
):
    monkeypatch.setattr("graph2text.kinds.sequence.generation.length_limit", lambda item: 6)
    codec, model, items = prepared(backbone, precision)

    def results(items):
        outputs = generate([model], codec, items, beam=3, length_penalty=1)
        return list(zip(outputs, log_probabilities([model], items), strict=True))

    threads(1)
    together = results(items)
    assert [results([item])[0] for item in items] == together
    threads(2)
    assert results(items[::-1]) == together[::-1]
    assert torch.get_num_threads() == 2


def test_an_error_in_one_batch_ends_the_others(threads):
    begun, ended = threading.Event(), []

    def work(batch):
        if batch == "bad":
            begun.wait()
            raise ValueError
        begun.set()
        for _ in range(1000):
            time.sleep(0.01 * free_cores())
        ended.append(batch)

    threads(2)
    with pytest.raises(ValueError):
        list(on_each_core(work, ["bad", "long", "waiting"]))
    assert not ended and torch.get_num_threads() == 2


@pytest.fixture(scope="module")
def tuned(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lora")
    g2t("preprocess", "--backbone", backbone, "--train", GRAPHS, "--out", folder / "data")
    for precision in "int16", "fp32":
        flags = *QUICK, "--preset=lora", "--set=rank=2", "--steps=3", f"--set=precision={precision}"
        g2t("train", folder / "data", "--out", folder / precision, *flags, "--set=learning_rate=0.02")
    return folder


def test_tuning_in_int16_learns_as_in_fp32_and_is_refused_where_nothing_is_frozen(tuned):
    rounded, exact = (json.loads((tuned / name / "log.jsonl").read_text()) for name in ("int16", "fp32"))
    assert rounded["dev_loss"] == pytest.approx(exact["dev_loss"], rel=2e-3)
    assert rounded["dev_loss"] != exact["dev_loss"]
    command = "train", tuned / "data", "--out", tuned / "whole", *QUICK, "--set=precision=int16"
    assert "tuning=lora" in g2t(*command, ok=False).stderr


def scored(model):
    return graph2text.load(model, device="cpu", precision="int8").score(GRAPHS, ["the otter", "a gate", "er"])


def test_rounded_weights_are_kept_and_a_damaged_copy_is_made_again(tuned, tmp_path, monkeypatch):
    monkeypatch.setenv("G2T_CACHE", str(tmp_path))
    first = scored(tuned / "fp32")
    (file,) = tmp_path.glob("int8/*")
    content = file.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(cache.model_folder, "load", None)
        assert scored(tuned / "fp32") == first
    for damaged in content[:-9], content[:-9] + bytes(byte ^ 1 for byte in content[-9:]):
        file.unlink()
        file.write_bytes(damaged)
        assert scored(tuned / "fp32") == first
        assert file.read_bytes()[-99:] == content[-99:]


def test_another_model_has_its_own_file_and_only_the_latest_stay(tuned, tmp_path, monkeypatch):
    monkeypatch.setenv("G2T_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "KEPT", 1)
    scored(tuned / "fp32")
    (first,) = tmp_path.glob("int8/*")
    scored(tuned / "int16")
    (second,) = tmp_path.glob("int8/*")
    assert first != second


def test_a_cache_that_cannot_be_written_changes_nothing(tuned, tmp_path, monkeypatch):
    expected = scored(tuned / "fp32")
    (tmp_path / "file").touch()
    monkeypatch.setenv("G2T_CACHE", str(tmp_path / "file"))
    assert scored(tuned / "fp32") == expected


def test_a_ready_model_is_rounded_by_default_and_so_is_its_pickle(tuned, monkeypatch):
    monkeypatch.setattr(locate, "installed", lambda name: tuned / "fp32")
    ready, texts = graph2text.load("en-amr", device="cpu"), ["the otter", "a gate", "er"]
    rounded = scored(tuned / "fp32")
    assert ready.score(GRAPHS, texts) == pickle.loads(pickle.dumps(ready)).score(GRAPHS, texts) == rounded
    assert graph2text.load(tuned / "fp32", device="cpu").score(GRAPHS, texts) != rounded
