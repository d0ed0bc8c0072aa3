"""The checker's network and its folder, on a tiny backbone with random weights."""

import copy
import json
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from graph2text.checking.checker.encoding import OBJECT
from graph2text.checking.checker.loading import load_judge
from graph2text.checking.checker.model import MANIFEST, WEIGHTS, Calibration, Checker
from graph2text.checking.checker.network import replace_layers
from graph2text.checking.passages import MARKS, Passage
from graph2text.core.errors import UserError
from graph2text.graphs.facts import Triple
from graph2text.nn.packed import PackedLinear

TRIPLES = [Triple("Zoë Holt", "birth place", "Velm"), Triple("Velm", "population", "4071")]
PASSAGE = Passage("Zoë Holt was born in Velm, a town of 4,071.", TRIPLES)


def make_deberta(folder):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "▁", *map(chr, range(33, 127))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    config = DebertaV2Config(
        vocab_size=len(pieces),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        pooler_hidden_size=16,
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
        label2id={"contradiction": 0, "entailment": 1, "neutral": 2},
    )
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    torch.manual_seed(0)
    checker = Checker(str(make_deberta(tmp_path_factory.mktemp("deberta"))), rank=2)
    for weight in checker.network.trained().values():
        weight.data = (weight.data + 0.05 * torch.randn_like(weight)).half().float()
    return checker


def test_a_judgement_depends_neither_on_the_batch_nor_on_the_order_of_triples(checker):
    (alone,) = checker.judge([PASSAGE])
    others = [Passage("水獺 " * 90, TRIPLES[:1]), Passage(PASSAGE.text, TRIPLES[::-1]), Passage("", TRIPLES)]
    turned = checker.judge(others)[1]
    assert turned.statuses[::-1] == pytest.approx(alone.statuses, abs=1e-5)
    assert turned.places[::-1] == pytest.approx(alone.places, abs=1e-5)
    assert turned.marks == pytest.approx(alone.marks, abs=1e-5)
    assert alone.statuses[0] != pytest.approx(alone.statuses[1], abs=1e-4)
    assert alone.spans[-1][1] == len(PASSAGE.text) and alone.places.sum(axis=1) == pytest.approx(1)


def test_the_compiled_attention_is_torchs(checker):
    passages = [PASSAGE, Passage("Velm. " * 40, TRIPLES[1:]), Passage("", TRIPLES)]
    compiled = copy.deepcopy(checker)
    compiled.network.merge()
    replace_layers(compiled.network.encoder, nn.Linear, lambda x: PackedLinear.of(x.weight, x.bias, "fp32"))
    for found, expected in zip(compiled.judge(passages), checker.judge(passages), strict=True):
        assert found.statuses == pytest.approx(expected.statuses, abs=1e-4)
        assert found.marks == pytest.approx(expected.marks, abs=1e-4)


def test_capitals_and_grouped_digits_are_known_as_the_graphs_and_rare_letters_differ(checker):
    encode = checker.encoder.encode
    shouted = Passage(PASSAGE.text.replace("Zoë Holt", "ZOË HOLT"), TRIPLES)
    assert list(encode(shouted).pieces) == list(encode(PASSAGE).pieces)
    assert OBJECT + 1 in encode(Passage("It has 4,071.", TRIPLES[1:])).roles
    assert OBJECT + 1 not in encode(Passage("It has 4,017.", TRIPLES[1:])).roles
    assert checker.encoder.cut("林小舟").ids != checker.encoder.cut("周望山").ids


def test_an_untrained_checker_gives_the_backbones_own_probabilities(checker):
    from transformers import DebertaV2ForSequenceClassification

    fresh, passage = Checker(checker.backbone, rank=2), Passage(PASSAGE.text, TRIPLES[:1])
    encoded = fresh.encoder.encode(passage)
    pieces = torch.from_numpy(encoded.pieces[encoded.positions.argsort()])[None]
    theirs = DebertaV2ForSequenceClassification.from_pretrained(checker.backbone).eval()
    expected = theirs(pieces).logits[0, [1, 2, 0]].softmax(0).detach().numpy()
    assert fresh.judge([passage])[0].statuses[0] == pytest.approx(expected, abs=1e-5)


def test_a_stored_checker_judges_alike_with_its_calibration(checker, tmp_path):
    (before,) = checker.judge([PASSAGE])
    checker.save(tmp_path)
    assert load_judge(tmp_path, "cpu")([PASSAGE])[0].statuses == pytest.approx(before.statuses, abs=0.03)
    shifted = Checker.load(tmp_path)
    shifted.calibration = Calibration(status_shifts=(1, 0, 0))
    shifted.save(tmp_path)
    odds = before.statuses * [np.e, 1, 1]
    assert Checker.load(tmp_path).judge([PASSAGE])[0].statuses == pytest.approx(
        odds / odds.sum(1)[:, None], abs=1e-5
    )


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors", "config.json", WEIGHTS, MANIFEST])
def test_a_cut_off_file_is_named(checker, tmp_path, name):
    backbone = shutil.copytree(checker.backbone, tmp_path / "backbone")
    Checker(str(backbone), rank=2).save(tmp_path / "own")
    path = tmp_path / "own" / name if name in (WEIGHTS, MANIFEST) else backbone / name
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(UserError, match=f"{name}.*damaged"):
        load_judge(tmp_path / "own", "cpu")


def test_a_checker_of_later_claims_is_refused(checker, tmp_path):
    checker.save(tmp_path)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    (tmp_path / MANIFEST).write_text(
        json.dumps(manifest | {"claims_version": manifest["claims_version"] + 1})
    )
    with pytest.raises(UserError, match="newer graph2text"):
        load_judge(tmp_path, "cpu")


@pytest.mark.parametrize(("version", "rounding"), [(1, 1e-4), (2, 0.01)])
def test_a_stored_checker_judges_as_it_did(tmp_path, monkeypatch, version, rounding):
    """Each format's own code made its archive, with a tiny backbone and its results. Never make one again."""
    with tarfile.open(Path(__file__).parent / "stored" / f"checker-v{version}.txz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    for case in json.loads(Path("expected.json").read_text()):
        passage = Passage(case["text"], [Triple(*triple) for triple in case["triples"]])
        (found,) = load_judge(Path("checker"), "cpu")([passage])
        assert found.statuses[:, 0] == pytest.approx(case["stated"], abs=rounding)
        assert found.marks[:, MARKS.index("added")] == pytest.approx(case["added"], abs=rounding)
