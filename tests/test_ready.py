"""Low-rank tuning, export, and finding models by name. The backbones are tiny and random."""

import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest
import torch
import transformers
from conftest import g2t
from safetensors.torch import load_file, save_file
from sentencepiece import SentencePieceTrainer
from test_backbone import EXAMPLES, QUICK, make_backbone, network
from tokenizers import Tokenizer, models, pre_tokenizers

import graph2text
from graph2text import UserError
from graph2text.kinds.backbone.lora import LowRankLinear
from graph2text.kinds.backbone.pretrained import read_t5
from graph2text.models import locate

GRAPHS = Path(__file__).parent.parent / "data" / "example.amr"
SHIPPED = Path(__file__).parent.parent / "data" / "models" / locate.PACKAGE


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A folder with a backbone in `t5`, its low-rank tuning in `model`, and that exported in `shared`."""
    folder = tmp_path_factory.mktemp("lora")
    g2t("preprocess", "--backbone", make_backbone(folder / "t5"), "--train", GRAPHS, "--out", folder / "data")
    flags = *QUICK, "--preset=lora", "--set=rank=2", "--set=learning_rate=0.05", "--steps=4"
    g2t("train", folder / "data", "--out", folder / "model", *flags)
    g2t("export", folder / "model", "--out", folder / "shared")
    return folder


def scores(model):
    return graph2text.load(model, device="cpu").score(GRAPHS, ["the otter", "a gate", "the gate"])


@torch.no_grad()
def test_merging_changes_no_output(tuned):
    codec, model = network(str(tuned / "t5"), tuning="lora", rank=2)
    batch = model.collate([codec.encode(example, example.texts[0]) for example in EXAMPLES])
    untuned = model(batch)
    torch.testing.assert_close(untuned, network(str(tuned / "t5"))[1](batch))
    for layer in model.modules():
        if isinstance(layer, LowRankLinear):
            layer.b.normal_(std=0.1)
    unmerged = model(batch)
    model.optimize_for_inference()
    assert not any(isinstance(layer, LowRankLinear) for layer in model.modules())
    torch.testing.assert_close(model(batch), unmerged, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(unmerged, untuned, atol=1e-2)


def test_an_export_holds_nothing_of_the_backbone_and_scores_alike(tuned):
    files = {path.name for path in (tuned / "shared").iterdir()}
    assert files == {"README.md", "model.json", "vocabulary.json", "weights.safetensors"}
    weights = load_file(tuned / "shared" / "weights.safetensors")
    assert {x.dtype for x in weights.values()} == {torch.float16}
    assert not weights.keys() & read_t5(str(tuned / "t5")).weights().keys()
    assert weights["decoder.0.graph.query.b"].any()
    assert scores(tuned / "shared") == pytest.approx(scores(tuned / "model"), abs=1e-2)
    assert "not empty" in g2t("export", tuned / "model", "--out", tuned / "shared", ok=False).stderr


def test_an_export_can_be_tuned_further(tuned, tmp_path):
    g2t("preprocess", "--from", tuned / "shared", "--train", GRAPHS, "--out", tmp_path / "data")
    train = "train", tmp_path / "data", "--from", tuned / "shared", "--steps=2", "--out"
    g2t(*train, tmp_path / "model")
    assert len(graph2text.load(tmp_path / "model").generate(GRAPHS, beam=1)) == 3
    assert "to or from lora" in g2t(*train, tmp_path / "other", "--set=tuning=full", ok=False).stderr


@pytest.mark.parametrize("part", ["weights", "tokeniser"])
def test_a_changed_backbone_is_refused(part, tuned, tmp_path):
    for name in ("t5", "shared"):
        shutil.copytree(tuned / name, tmp_path / name)
    manifest = json.loads((tmp_path / "shared/model.json").read_bytes())
    manifest["preprocessing"]["backbone"] = str(tmp_path / "t5")
    (tmp_path / "shared/model.json").write_text(json.dumps(manifest))
    assert scores(tmp_path / "shared") == scores(tuned / "shared")
    if part == "weights":
        weights = {name: x.clone() for name, x in load_file(tuned / "t5/model.safetensors").items()}
        weights["encoder.final_layer_norm.weight"][0] += 1
        save_file(weights, tmp_path / "t5/model.safetensors")
    else:
        text = (tuned / "t5/tokenizer.json").read_text(encoding="utf-8")
        (tmp_path / "t5/tokenizer.json").write_text(text.replace("otter", "stoat"), encoding="utf-8")
    with pytest.raises(UserError, match=f"the {part} of .* not"):
        graph2text.load(tmp_path / "shared")


def test_a_backbone_in_the_older_file_format_has_the_same_checksum(tuned, tmp_path):
    shutil.copy(tuned / "t5/config.json", tmp_path)
    theirs = transformers.T5ForConditionalGeneration.from_pretrained(tuned / "t5")
    torch.save(theirs.state_dict(), tmp_path / "pytorch_model.bin")
    assert read_t5(str(tmp_path)).checksum() == read_t5(str(tuned / "t5")).checksum()


def test_a_model_is_found_by_name_and_on_the_hub(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(locate, "PACKAGE", "our_models")
    assert "pip install ./data/models" in g2t("decode", "en-ud", GRAPHS, ok=False).stderr
    assert "did you mean `en-ud`" in g2t("decode", "en_ud", GRAPHS, ok=False).stderr
    shutil.copytree(tuned / "shared", tmp_path / "our_models" / "en-ud")
    monkeypatch.syspath_prepend(tmp_path)
    assert scores("en-ud") == scores(tuned / "shared")
    listed = {line.split()[0]: line.split()[-1] for line in g2t("models").stdout.splitlines()}
    assert (listed["en-ud"], listed["en-kg"]) == ("yes", "no")

    def download(repository, local_dir, allow_patterns):
        assert repository == "owner/name"
        for pattern in allow_patterns:
            for path in (tuned / "shared").glob(pattern):
                shutil.copy(path, local_dir)
        return local_dir

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    assert scores("hf://owner/name") == scores(tuned / "shared")


@pytest.mark.parametrize("size", [0, 1000])
@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_off_file_of_a_backbone_is_named(name, size, tuned, tmp_path):
    shutil.copytree(tuned / "t5", tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-5][:size])
    t5 = read_t5(str(tmp_path))
    with pytest.raises(UserError, match=f"{name}: this is damaged or cut off"):
        assert t5.shape and t5.tokenizer and t5.weights()


def test_a_tokeniser_made_from_spiece_model_is_kept_in_an_export(tmp_path):
    """Another version of transformers would convert it to other JSON."""
    words = iter(["the otter opened the old gate", "A quick brown fox jumps over 12 lazy dogs."] * 5)
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    (t5 := tmp_path / "t5").mkdir()
    with (t5 / "spiece.model").open("wb") as file:
        SentencePieceTrainer.train(
            sentence_iterator=words, model_writer=file, vocab_size=35, minloglevel=2, **ids
        )
    config = transformers.T5Config(vocab_size=140, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    transformers.T5ForConditionalGeneration(config).save_pretrained(t5)
    g2t("preprocess", "--backbone", t5, "--train", GRAPHS, "--out", tmp_path / "data")
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *QUICK, "--preset=lora", "--steps=1")
    g2t("export", tmp_path / "model", "--out", tmp_path / "shared")
    (t5 / "spiece.model").unlink()
    assert scores(tmp_path / "shared") == pytest.approx(scores(tmp_path / "model"), abs=1e-2)


@torch.no_grad()
def test_mt5_is_read_as_transformers_reads_it(tmp_path):
    """Its sentinels start a word, it has pieces for bytes, and its output scores are not scaled."""
    pieces = ["<pad>", "</s>", "<unk>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "水獺", "水", "獺"]
    pieces += [*map(chr, range(33, 127)), *(f"▁<extra_id_{i}>" for i in reversed(range(100)))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2, byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 3}
    theirs = transformers.MT5ForConditionalGeneration(transformers.MT5Config(vocab_size=len(pieces), **sizes))
    theirs.lm_head.weight = torch.nn.Parameter(torch.randn_like(theirs.lm_head.weight))
    theirs.eval().save_pretrained(tmp_path)

    codec, model = network(str(tmp_path))
    item, rows = codec.encode(EXAMPLES[0], "水獺 opens it."), torch.tensor(codec.vocabulary.rows)
    embedded = torch.cat([theirs.shared.weight[rows], model.added])[item.nodes]
    logits = theirs(inputs_embeds=embedded[None], labels=rows[item.target][None]).logits[0, :, rows]
    torch.testing.assert_close(model(model.collate([item])), logits.log_softmax(dim=-1), atol=2e-4, rtol=1e-4)
    assert codec.decode(item.target[:-1], item) == "水獺 opens it."
    writable = set(codec.vocabulary.pieces) - {
        codec.vocabulary.pieces[i] for i in codec.vocabulary.unwritable
    }
    assert not [piece for piece in writable if "<0x" in piece or "extra_id" in piece]


@pytest.mark.parametrize("reader", ["bytes", "byte-level"])
def test_a_t5_that_does_not_read_sentencepiece_is_refused(reader, tuned, tmp_path):
    shutil.copy(tuned / "t5/config.json", tmp_path)
    if reader == "bytes":
        transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    else:
        pieces = ["<pad>", "</s>", "<unk>", *(f"<extra_id_{i}>" for i in range(100)), "Ġ", "a"]
        tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
        tokenizer.save(str(tmp_path / "tokenizer.json"))
    result = g2t(
        "preprocess", "--backbone", tmp_path, "--train", GRAPHS, "--out", tmp_path / "data", ok=False
    )
    assert "SentencePiece" in result.stderr


@pytest.mark.parametrize("name", locate.READY)
def test_a_shipped_model_is_as_the_list_says(name):
    ready, files = locate.READY[name], list((SHIPPED / name).iterdir())
    size = sum(path.stat().st_size for path in files)
    assert round(size / 1e6) == ready.megabytes and size <= 30e6
    card = (SHIPPED / name / "README.md").read_text(encoding="utf-8")
    assert ready.licence in card and ready.backbone in card and "<!--" not in card
    assert ready.backbone in "".join(path.read_text("utf-8") for path in files if path.suffix == ".json")
