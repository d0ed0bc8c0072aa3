"""N-best lists, sampling, scoring, ensembles, averaging and fine-tuning, through the commands."""

import json
import math

import pytest
import torch
from conftest import TOY, TREE_TOY, g2t
from safetensors.torch import load_file

from graph2text.api.loading import LoadedModel
from graph2text.formats import read_items
from graph2text.kinds.sequence.batch import collate


def records(*arguments, **options):
    return [json.loads(line) for line in g2t(*arguments, "--json", **options).stdout.splitlines()]


@pytest.fixture(scope="module")
def young(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("young")
    settings = "--set=validate_every=10", "--set=snapshots=2", "--set=average=0", "--seed", 2
    g2t("train", data, "--out", folder, *TOY, "--steps", 30, *settings)
    return folder


def test_an_n_best_list_starts_with_the_output_and_descends(model, files):
    plain, listed = (records("decode", model, files / "dev.amr", *flags) for flags in ([], ["--n-best", 4]))
    for best, item in zip(plain, listed, strict=True):
        scores = [entry["score"] for entry in item["n_best"]]
        assert len(set(scores)) == 4 and scores == sorted(scores, reverse=True)
        assert item["n_best"][0]["text"] == item["text"] and item["score"] >= best["score"] - 1e-5


def test_samples_depend_on_the_seed_and_not_on_the_batch(model, files):
    def texts(*flags):
        items = records("decode", model, files / "dev.amr", "--sample", "--top-p", 1, "--n-best", 2, *flags)
        return [[entry["text"] for entry in item["n_best"]] for item in items]

    assert texts("--seed", 5) == texts("--seed", 5, "--batch-size", 3) != texts("--seed", 6)
    assert any(first != second for first, second in texts())
    greedy = g2t("decode", model, files / "dev.amr", "--beam", 1, "--length-penalty", 0).stdout
    assert g2t("decode", model, files / "dev.amr", "--sample", "--top-p", 0.01).stdout == greedy


@pytest.mark.parametrize("together", [False, True])
def test_scoring_an_output_gives_the_decoders_score(together, model, young, files):
    arguments = model, files / "dev.amr", *["--ensemble", young] * together
    decoded = records("decode", *arguments)
    scored = records(
        "score", *arguments, "--target", "-", stdin="".join(item["text"] + "\n" for item in decoded)
    )
    agree = [a["score"] == pytest.approx(b["score"], abs=1e-4) for a, b in zip(decoded, scored, strict=True)]
    assert sum(agree) >= 18  # search may spell a word in other pieces than the vocabulary's own
    wrong = records("score", *arguments, "--target", "-", stdin="Gate the the.\n" * 20)
    assert all(a["score"] > b["score"] for a, b in zip(scored, wrong, strict=True))


@torch.no_grad()
def test_an_ensemble_averages_probabilities(model, young, files):
    loaded = LoadedModel.open([model, young], device="cpu")
    example = next(read_items([str(files / "dev.amr")]))
    batch = collate([loaded.codec.encode(example, example.texts[0])], False, torch.device("cpu"))
    first, second = (network(batch).exp() for network in loaded.networks)
    expected = sum(
        math.log((a[piece] + b[piece]) / 2) for a, b, piece in zip(first, second, batch.target, strict=True)
    )
    actual = records("score", model, files / "dev.amr", "--ensemble", young)[0]["log_probability"]
    assert actual == pytest.approx(expected, abs=1e-3)


def test_averaging_takes_the_mean_of_the_last_snapshots(young, files, tmp_path):
    assert "steps 20, 30" in g2t("average", young, "--out", tmp_path / "mean").stderr
    first, second = map(load_file, sorted(young.glob("snapshot-*")))
    expected = {name: (first[name] + second[name]) / 2 for name in first}
    torch.testing.assert_close(load_file(tmp_path / "mean" / "weights.safetensors"), expected)
    assert len(records("score", tmp_path / "mean", files / "dev.amr")) == 20
    assert (
        "has 2 snapshots" in g2t("average", young, "--out", tmp_path / "other", "--last", 3, ok=False).stderr
    )
    assert "not empty" in g2t("average", young, "--out", young, ok=False).stderr


@pytest.mark.slow
def test_fine_tuning_learns_the_new_data_and_keeps_the_old(model, files, tmp_path):
    for name in ("dev", "unseen"):
        (tmp_path / name).write_text((files / f"{name}.amr").read_text().replace("::snt ", "::snt Lo! "))
    preprocess = (
        "preprocess",
        "--train",
        tmp_path / "unseen",
        "--dev",
        tmp_path / "dev",
        "--out",
        tmp_path / "data",
    )
    train = "train", tmp_path / "data", "--from", model, "--out", tmp_path / "model", "--steps", 160
    g2t(*preprocess)
    assert "prepare it with --from" in g2t(*train, ok=False).stderr
    assert "which --from keeps" in g2t(*preprocess, "--from", model, "--no-subwords", ok=False).stderr
    g2t(*preprocess, "--from", model)
    assert "width is 48, not 32" in g2t(*train, "--set", "width=32", ok=False).stderr
    g2t(*train)
    assert "began with other weights" in g2t(*train[:2], *train[4:], *TOY, ok=False).stderr
    outputs = g2t("decode", tmp_path / "model", tmp_path / "dev").stdout
    assert all(line.startswith("Lo! ") for line in outputs.splitlines())
    assert records("evaluate", "-", "--ref", tmp_path / "dev", stdin=outputs)[0]["bleu"]["score"] > 70


def test_a_tree_model_can_be_fine_tuned_and_averaged(trees, tree_model, tmp_path):
    dev = trees / "dev.conllu"
    g2t(
        "preprocess",
        "--from",
        tree_model,
        "--train",
        trees / "unseen.conllu",
        "--dev",
        dev,
        "--out",
        tmp_path / "data",
    )
    g2t("train", tmp_path / "data", "--from", tree_model, "--out", tmp_path / "model", "--steps", 2)
    g2t("average", tmp_path / "model", "--out", tmp_path / "mean")
    outputs = g2t("decode", tmp_path / "mean", dev).stdout
    assert records("evaluate", "-", "--ref", dev, stdin=outputs)[0]["bleu"]["score"] > 90


def test_flags_that_do_not_fit(model, tree_model, trees, files, tmp_path):
    amr, tree = ("decode", model, files / "dev.amr"), ("decode", tree_model, trees / "dev.conllu")
    g2t("preprocess", "--train", files / "dev.amr", "--out", tmp_path / "data")
    g2t("train", tmp_path / "data", "--out", tmp_path / "other", *TOY, "--steps", 1)
    mistakes = {
        (*amr, "--n-best", 2): "needs --json",
        (*amr, "--seed", 0): "needs --sample",
        (*amr, "--sample", "--beam", 2): "cannot go with --beam",
        (*amr, "--ensemble", tmp_path / "other"): "vocabulary is not that of",
        (*amr, "--ensemble", tree_model): str(tree_model),
        (*amr, "--parser", "any"): "for a translation model",
        (*tree, "--sample"): "--mode sequence",
        (*tree, "--derive-hints", "--no-hints"): "cannot go with",
        ("score", *tree[1:]): "cannot score",
        (
            "train",
            trees / "data",
            "--from",
            tree_model,
            "--out",
            tmp_path / "m",
            *TREE_TOY,
        ): "leave out --preset",
    }
    for command, remedy in mistakes.items():
        assert remedy in g2t(*command, ok=False).stderr, command
