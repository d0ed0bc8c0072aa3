"""The backbones here are tiny and random, but for one test of the real t5-small."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
import torch
import transformers
from conftest import g2t
from helpers import parse, random_examples, random_graph
from safetensors.torch import load_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.corpus.vocabulary import FIRST_SLOT, UNKNOWN
from graph2text.graphs.levi import EDGE_TYPES, linearize
from graph2text.kinds.backbone.codec import BackboneCodec
from graph2text.kinds.backbone.flatten import flatten, spell_out
from graph2text.kinds.backbone.network import GraphT5
from graph2text.nn.losses import summed_loss
from graph2text.settings import BackboneSettings, Preprocessing

ADAPTERS = {"width": 8, "heads": 2, "feed_forward": 8, "subgraphs": "default,reverse", "dropout": 0}
QUICK = [f"--set={key}={value}" for key, value in ADAPTERS.items()] + ["--device", "cpu", "--set=warmup=2"]
EXAMPLES = [Example(e.id, e.graph, ["An otter opens the gate."]) for e in random_examples(6)]


def make_backbone(folder, flan=False, decoder_layers=3):
    letters = [chr(code) for code in range(33, 127) if chr(code) not in "<{^~"]
    pieces = ["<pad>", "</s>", "<unk>", "▁", *letters, "▁the", "▁otter", "▁gate", "er"]
    pieces += [f"<extra_id_{i}>" for i in reversed(range(100))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    tokenizer.decoder = decoders.Metaspace()
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 3}
    sizes |= {"num_decoder_layers": decoder_layers}
    sizes |= {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 12}
    kind = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False} if flan else {}
    torch.manual_seed(0)
    config = transformers.T5Config(vocab_size=len(pieces) + 5, decoder_start_token_id=0, **sizes, **kind)
    model = transformers.T5ForConditionalGeneration(config)
    if flan:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight))
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return make_backbone(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="module")
def corpus(backbone, files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5-corpus")
    (folder / "dev.amr").write_text("# ::snt It rains.\n(r / rain-01)\n")
    sides = "--train", files / "dev.amr", "--dev", folder / "dev.amr"
    g2t("preprocess", "--backbone", backbone, *sides, "--out", folder / "data")
    return folder / "data"


def network(name, examples=EXAMPLES, task="amr", **settings):
    codec = BackboneCodec.learn(examples, Preprocessing(backbone=name, task=task))
    model = GraphT5(codec, BackboneSettings(**ADAPTERS | settings))
    model.load_pretrained()
    return codec, model.eval()


def disturbed(model):
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        if name.startswith(("adapters", "text_adapters", "biases", "neighbours")):
            torch.nn.init.normal_(parameter, std=0.3)
    return model


@torch.no_grad()
def assert_equals_backbone(name, codec, model, examples):
    items = [codec.encode(example, example.texts[0]) for example in examples]
    theirs = transformers.T5ForConditionalGeneration.from_pretrained(name).eval()
    rows, expected = torch.tensor(codec.vocabulary.rows), []
    table = torch.cat([theirs.shared.weight[rows], model.added])
    for item in items:
        logits = theirs(inputs_embeds=table[item.nodes][None], labels=rows[item.target][None]).logits
        expected.append(logits[0, :, rows].log_softmax(dim=-1))
    torch.testing.assert_close(model(model.collate(items)), torch.cat(expected), atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("flan, tuning", [(False, "layers"), (True, "adapters")])
def test_the_untrained_model_equals_the_backbone(flan, tuning, tmp_path):
    name = make_backbone(tmp_path, flan)
    assert_equals_backbone(name, *network(name, tuning=tuning, neighbour_embeddings=flan), EXAMPLES)


def test_the_real_t5_small_is_read_as_transformers_reads_it(real_t5):
    text = "Two dogs (both brown) play in the snow, 3.5 km from Zürich."
    examples = [Example("1", Graph([*map(Node, text.split())], [], ordered=True), ["Zwei Hunde spielen."])]
    codec, model = network(real_t5, examples, "nmt")
    ids = [codec.vocabulary.rows[i] for i in codec.encode(examples[0]).nodes]
    assert ids == transformers.AutoTokenizer.from_pretrained(real_t5)(text).input_ids
    assert_equals_backbone(real_t5, codec, model, examples)


@torch.no_grad()
def test_cached_steps_equal_the_whole_text_and_a_batch_equals_its_items(backbone):
    codec, model = network(backbone, tuning="adapters", neighbour_embeddings=True)
    items, alone = [codec.encode(example, example.texts[0]) for example in EXAMPLES[:3]], []
    for item in items:
        batch = disturbed(model).collate([item])
        alone.append(model(batch))
        state = model.encode(batch)
        steps = [model.step(piece.view(1, 1), state)[0, 0] for piece in batch.previous]
        torch.testing.assert_close(torch.stack(steps), alone[-1], atol=1e-4, rtol=1e-4)
    batch = model.collate(items)
    with torch.device("meta"):
        model.settings = model.settings.model_copy(update={"backend": "dense"})
        together = model(batch)
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(model.attention(batch).sum(dim=1), torch.ones(len(together)))


@pytest.mark.parametrize("structure", [True, False])
@torch.no_grad()
def test_edges_matter_only_with_structure(structure, backbone):
    words = [Node(word) for word in ("the", "otter", "gate")]
    examples = [Example("1", Graph(words, [Edge(head, "det", 0)], ordered=True), ["a"]) for head in (1, 2)]
    codec, model = network(backbone, examples, "nmt", structure=structure)
    first, second = (disturbed(model)(model.collate([codec.encode(example, "a")])) for example in examples)
    assert torch.equal(first, second) != structure


@pytest.mark.parametrize("example", EXAMPLES)
@torch.no_grad()
def test_neighbour_embeddings_are_means_over_one_and_two_edges(example, backbone):
    codec, model = network(backbone, neighbour_embeddings=True)
    batch, seen = model.collate([codec.encode(example, "a")]), {}
    layer = disturbed(model).neighbours
    layer.register_forward_hook(lambda _, inputs, output: seen.update(x=inputs[0], output=output))
    model(batch)
    one = set(zip(*(ends.tolist() for ends in batch.graph.edges(etype="default")), strict=True))
    two = {(a, d) for a, b in one for c, d in one if b == c}
    kinds = [one, two, {(b, a) for a, b in one}, {(b, a) for a, b in two}]
    for i, x in enumerate(seen["x"]):
        means = []
        for pairs, weight in zip(kinds, layer.down.weight.chunk(4), strict=True):
            near = [weight @ seen["x"][j] for j, target in pairs if target == i]
            means.append(torch.stack(near).mean(dim=0) if near else torch.zeros(len(weight)))
        torch.testing.assert_close(seen["output"][i], x + layer.up(torch.cat(means)), atol=1e-4, rtol=1e-4)


def test_the_baseline_without_edges_has_no_neighbour_embeddings(backbone):
    assert network(backbone, neighbour_embeddings=True, structure=False)[1].neighbours is None


def test_checkpointing_leaves_the_gradients_alone(backbone):
    gradients = []
    for checkpointing in (False, True):
        codec, model = network(backbone, checkpointing=checkpointing, dropout=0.2)
        batch = model.collate([codec.encode(example, example.texts[0]) for example in EXAMPLES])
        summed_loss(disturbed(model).train()(batch), batch.target).backward()
        gradients.append([parameter.grad for parameter in model.parameters() if parameter.requires_grad])
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("seed", range(20))
def test_the_text_is_the_linearisation_and_its_places_keep_every_edge(seed):
    graph = random_graph(seed)
    levi, text = flatten(graph)
    labels = [(levi.nodes[entry] if isinstance(entry, int) else entry).label for entry in text]
    assert [label for label in labels if label != ":;"] == [node.label for node in linearize(graph)]
    pieces, rows = spell_out(graph, lambda node: [0, 0], EDGE_TYPES)
    places = [(i, entry) for i in range(len(pieces)) if isinstance(entry := text[i // 2], int)]
    expected = {(i, j) for i, a in places for j, b in places if (a, b) in levi.default}
    assert {(i, j) for i, j, kind in rows if kind == 0} == expected
    assert {i for i, j, kind in rows if kind == 2 and i == j} == set(range(len(pieces)))


@pytest.mark.parametrize(
    "name",
    ["Dvořák", "Łódź", "Dvor\u030cak", "Peña Pena à a", "水獺 Ltd", "a<b>{c}", "km² ~x^2", "</s>", "ﬁn▁"],
)
def test_characters_that_the_backbone_lacks_survive_in_names(name, backbone):
    codec = BackboneCodec.learn(EXAMPLES, Preprocessing(backbone=backbone))
    example, text = parse(f'(p / person :name (n / name :op1 "{name}"))'), f"The otter, {name}, sleeps."
    item = codec.encode(example, text)
    assert codec.decode(item.target[:-1], item) == text and UNKNOWN not in item.nodes


@pytest.mark.parametrize("name", ["王 水獺 3", "Юрий 水 Щукин"])
def test_a_name_in_another_script_is_one_slot(name, backbone):
    codec = BackboneCodec.learn(EXAMPLES, Preprocessing(backbone=backbone, label_version=2))
    example, text = parse(f'(p / person :name (n / name :op1 "{name}"))'), f"The otter, {name}, sleeps."
    item = codec.encode(example, text)
    assert item.fillers == [name] and codec.decode(item.target[:-1], item) == text
    assert list(item.target).count(FIRST_SLOT) == list(item.nodes).count(FIRST_SLOT) == 1


def test_training_hides_the_same_pieces_of_a_graph_and_its_text(backbone):
    codec = BackboneCodec.learn(EXAMPLES, Preprocessing(backbone=backbone))
    item = codec.encode(parse("(g / gates :mod (o / otters))"), "Two otters' gates, gates.")
    rng, spell = np.random.default_rng(0), codec.vocabulary.decode_text
    hidden = (codec.hide_pieces(item, rng) for _ in range(200))
    spelt = Counter((spell(one.nodes[:-1], "水火"), spell(one.target[:-1], "水火")) for one in hidden)
    assert spelt.pop((spell(item.nodes[:-1], ""), "Two otters' gates, gates.")) > 150
    assert {(graph.replace(" ", ""), text) for graph, text in spelt} == {
        (f"{gates}:mod{otters}", f"Two {otters}' {gates}, {gates}.")
        for gates in ("gate水", "水")
        for otters in ("otter火", "火")
    }
    taken = codec.encode(parse("(g / gates :mod (w / 火))"), "gates")
    assert all(codec.hide_pieces(taken, rng) is taken for _ in range(50))


def test_a_name_is_read_and_written_without_its_accents(backbone):
    codec = BackboneCodec.learn(EXAMPLES, Preprocessing(backbone=backbone))
    accented, bare = (
        codec.encode(parse(f'(p / person :name (n / name :op1 "{name}"))'), f"{name}'s Penarols")
        for name in ("Peñarol", "Penarol")
    )
    assert accented.nodes.tolist() == bare.nodes.tolist()
    assert codec.decode(bare.target[:-1], accented) == "Peñarol's Penarols"


def test_characters_of_the_texts_alone_become_pieces(backbone):
    examples = [Example("1", EXAMPLES[0].graph, ["Příliš žluťoučký"])]
    codec, model = network(backbone, examples)
    item = codec.encode(examples[0], examples[0].texts[0])
    assert codec.decode(item.target[:-1], item) == "Příliš žluťoučký"
    assert model(model.collate([item])).shape[1] == len(codec.vocabulary) > codec.shape.vocabulary


@pytest.mark.parametrize("tuning, changed", [("adapters", [0, 0]), ("layers", [0, 1]), ("full", [1, 1])])
def test_each_way_of_tuning_changes_its_own_weights(tuning, changed, backbone, corpus, tmp_path):
    for steps in (1, 2):
        g2t(
            "train",
            corpus,
            *QUICK,
            f"--set=tuning={tuning}",
            "--steps",
            steps,
            "--out",
            tmp_path / str(steps),
        )
    first, second = (load_file(tmp_path / steps / "weights.safetensors") for steps in "12")
    names = "embedding.weight", "decoder.0.text.query.weight", "adapters.0.up.weight"
    assert [not torch.equal(first[name], second[name]) for name in names] == [*changed, 1]


def test_a_run_resumes_and_its_model_needs_no_backbone(backbone, files, tmp_path):
    copy = shutil.copytree(backbone, tmp_path / "t5")
    data, train = tmp_path / "data", ("train", tmp_path / "data", *QUICK, "--set=snapshots=2", "--out")
    g2t("preprocess", "--backbone", copy, "--train", files / "dev.amr", "--out", data)
    for name, steps in (("whole", 3), ("model", 1), ("model", 3)):
        g2t(*train, tmp_path / name, "--steps", steps)
    states = [load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "model")]
    torch.testing.assert_close(*states, atol=0, rtol=0)
    shutil.rmtree(copy)
    g2t("average", tmp_path / "model", "--out", tmp_path / "mean")
    g2t("train", data, "--from", tmp_path / "mean", "--steps", 1, "--out", tmp_path / "tuned")
    assert (
        json.loads(g2t("decode", tmp_path / "tuned", "-", "--json", stdin="(r / rain-01)").stdout)["score"]
        < 0
    )
    assert "neither a folder nor a hub name" in g2t(*train, tmp_path / "new", ok=False).stderr


def test_flags_that_do_not_fit_are_refused(backbone, corpus, data, files, tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path / "bert")
    prepare = "preprocess", "--train", files / "dev.amr", "--out", tmp_path / "data"
    refused = {
        "its own pieces": (*prepare, "--backbone", backbone, "--merges", 5),
        "--prompt needs --backbone": (*prepare, "--prompt", "Say:"),
        "not for --task sr": (*prepare, "--backbone", backbone, "--task", "sr"),
        "is a bert": (*prepare, "--backbone", tmp_path / "bert"),
        "no preset `paper`": ("train", corpus, "--out", tmp_path / "m", "--preset", "paper"),
        "no preset `large`": ("train", data, "--out", tmp_path / "m", "--preset", "large"),
        "train from scratch": ("train", corpus, "--out", tmp_path / "m", "--set", "encoder_layers=2"),
        "preprocess --backbone": ("train", data, "--out", tmp_path / "m", "--set", "tuning=full"),
    }
    for cause, command in refused.items():
        assert cause in g2t(*command, ok=False).stderr
