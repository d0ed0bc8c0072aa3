"""The checker's network and its folder, on a tiny backbone with random weights."""

import json

import pytest
import torch
from test_backbone import make_backbone

from graph2text.checking.checker.encoding import TRIPLE, encode
from graph2text.checking.checker.model import MANIFEST, WEIGHTS, Checker
from graph2text.checking.passages import Passage
from graph2text.core.errors import UserError
from graph2text.graphs.facts import Triple

TRIPLES = [Triple("Zoë Holt", "birth place", "Velm"), Triple("Velm", "population", "4071")]
PASSAGE = Passage("Zoë Holt was born in Velm, a town of 4,071.", TRIPLES)


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    torch.manual_seed(0)
    checker = Checker(str(make_backbone(tmp_path_factory.mktemp("checker") / "t5")), rank=2, first_tuned=0)
    for weight in checker.network.trained().values():
        weight.data = (weight.data + 0.05 * torch.randn_like(weight)).half().float()
    return checker


def test_a_reading_depends_neither_on_the_batch_nor_on_the_order_of_triples(checker):
    (alone,) = checker.read([PASSAGE])
    others = [Passage("水獺 " * 30, TRIPLES[:1]), Passage(PASSAGE.text, TRIPLES[::-1]), Passage("", TRIPLES)]
    turned = checker.read(others)[1]
    assert turned.stated[::-1] == pytest.approx(alone.stated, abs=1e-5)
    assert alone.stated[0] != pytest.approx(alone.stated[1], abs=1e-4)
    assert max(end for (_, end), _ in alone.added) == len(PASSAGE.text)


def test_names_in_capitals_and_grouped_digits_are_known_as_the_graphs(checker):
    shouted = Passage(PASSAGE.text.replace("Zoë Holt", "ZOË HOLT"), TRIPLES)
    assert checker.read([shouted]) == checker.read([PASSAGE])
    assert TRIPLE + 1 in encode(Passage("It has 4,071.", TRIPLES[1:]), checker.tokenizer).roles
    assert TRIPLE + 1 not in encode(Passage("It has 4,017.", TRIPLES[1:]), checker.tokenizer).roles


def test_an_untrained_checker_gives_the_backbones_own_odds_of_yes(checker):
    from transformers import T5ForConditionalGeneration

    fresh, passage = Checker(checker.backbone, rank=2, first_tuned=0), Passage(PASSAGE.text, TRIPLES[:1])
    pieces = torch.from_numpy(encode(passage, fresh.tokenizer).pieces)[None]
    theirs = T5ForConditionalGeneration.from_pretrained(checker.backbone).eval()
    logits = theirs(pieces, decoder_input_ids=torch.zeros(1, 1, dtype=torch.long)).logits[0, 0].detach()
    yes, no = (fresh.tokenizer.encode(word, add_special_tokens=False).ids[-1] for word in ("yes", "no"))
    assert yes != no
    expected = float((logits[yes] - logits[no]).sigmoid())
    assert fresh.read([passage])[0].stated == pytest.approx([expected], abs=1e-4)


def test_a_stored_checker_reads_alike_and_a_changed_one_is_refused(checker, tmp_path):
    checker.save(tmp_path)
    (again,) = Checker.load(tmp_path).for_inference("cpu").read([PASSAGE])
    assert again.stated == pytest.approx(checker.read([PASSAGE])[0].stated, abs=1e-4)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"backbone_checksum": "0"}))
    with pytest.raises(UserError, match="not the backbone"):
        Checker.load(tmp_path)
    (tmp_path / WEIGHTS).write_bytes((tmp_path / WEIGHTS).read_bytes()[:-1] + b"\x01")
    with pytest.raises(UserError, match="damaged"):
        Checker.load(tmp_path)
