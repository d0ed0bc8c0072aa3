"""Surface realisation through the commands."""

import json
import random
import shutil

import pytest
import torch
from conftest import INPUTS, TOY, TREE_TOY, g2t, write_treebank
from helpers import task_input
from safetensors.torch import load_file

from graph2text.core.sentence import spell
from graph2text.datasets.samples.amr import SYLLABLES
from graph2text.formats import read_items


def read(path):
    return list(read_items([str(path)]))


def lines(*arguments, **options):
    return g2t("decode", *arguments, **options).stdout.splitlines()


def share_right(outputs, path, view="text"):
    return sum(a == spell(b.graph, view) for a, b in zip(outputs, read(path), strict=True)) / len(outputs)


def convert(path, out, **options):
    rng = random.Random(0)
    out.write_text("".join(task_input(example, rng, **options) for example in read(path)), encoding="utf-8")
    return out


@pytest.fixture(scope="module")
def sequence_model(trees):
    g2t("train", trees / "data", "--out", trees / "sequence", *TOY, "--mode", "sequence", "--steps", 120)
    return trees / "sequence"


@pytest.mark.parametrize("flags, view", [([], "text"), (["--tokenized"], "forms"), (["--lemmas"], "lemmas")])
def test_the_model_learns_the_grammar(trees, tree_model, flags, view):
    unseen = trees / "unseen.conllu"
    assert share_right(lines(tree_model, unseen, *flags), unseen, view) > 0.9


def test_lifting_is_what_fronts_question_words(trees, tree_model):
    unseen = trees / "unseen.conllu"
    counts = [
        sum(text.startswith("What did") for text in lines(tree_model, unseen, *flag))
        for flag in ([], ["--no-lifting"])
    ]
    assert counts == [sum(example.texts[0].startswith("What did") for example in read(unseen)), 0] != [0, 0]


def test_n_best_lists_and_ensembles(trees, tree_model):
    dev = trees / "dev.conllu"
    items = [json.loads(line) for line in lines(tree_model, dev, "--json", "--n-best", 3)]
    assert [item["text"] for item in items] == lines(tree_model, dev, "--ensemble", tree_model)
    assert max(len({other["text"] for other in item["n_best"]}) for item in items) == 3


def test_a_language_model_is_named_when_decoding(trees, tree_model, files, model, tmp_path):
    pytest.importorskip("transformers")
    flag = "--language-model", tmp_path
    assert "cannot be loaded" in g2t("decode", tree_model, trees / "dev.conllu", *flag, ok=False).stderr
    assert "--mode tree" in g2t("decode", model, files / "dev.amr", *flag, ok=False).stderr


def test_unseen_words_keep_their_spelling(tree_model):
    rows = [
        "1 Žofia-Ω _ PROPN _ _ 2 nsubj",
        "2 sell _ VERB _ Tense=Past 0 root",
        "3 quøkka _ NOUN _ Number=Plur 2 obj",
    ]
    rows += ["4 90,210.5 _ NUM _ _ 3 nummod", "5 . _ PUNCT _ lin=+1 2 punct"]
    text = "".join(row.replace(" ", "\t") + "\t_\t_\n" for row in rows)
    assert lines(tree_model, "-", stdin=text) == ["Žofia-Ω sold 90,210.5 quøkkas."]


@pytest.fixture(scope="module")
def unsure_tree_model(trees):
    """A trained one is so sure of this grammar that all its scores are 0, whatever it is told."""
    g2t("train", trees / "data", "--out", trees / "unsure", *TREE_TOY, "--steps", 2)
    return trees / "unsure"


@pytest.mark.parametrize("which", ["unsure_tree_model", "sequence_model"])
def test_neither_order_nor_forms_leak(which, trees, request):
    """Shuffle and renumber the rows, and blank FORM, DEPS, MISC and the comments."""
    model, unseen, rng = request.getfixturevalue(which), trees / "unseen.conllu", random.Random(0)
    blocks = []
    for block in unseen.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        rng.shuffle(rows)
        new = {"0": "0"} | {row[0]: str(number) for number, row in enumerate(rows, 1)}
        blocks.append(
            "".join("\t".join([new[r[0]], "_", *r[2:6], new[r[6]], r[7], "_", "_\n"]) for r in rows)
        )

    def outputs(*arguments, **options):
        return [
            (item["text"], item["score"])
            for item in map(json.loads, lines(model, *arguments, "--json", **options))
        ]

    assert outputs("-", stdin="\n".join(blocks)) == outputs(unseen) != outputs(unseen, "--derive-hints")
    for positions in (False, True):
        task = convert(unseen, trees / "unseen.t1", positions=positions)
        assert outputs(task) == outputs(unseen, "--derive-hints")
        assert outputs(task, "--no-hints") == outputs(unseen)


def test_every_output_format_scores_the_same(trees, tree_model, tmp_path):
    unseen, scores = trees / "unseen.conllu", []
    for flags in ([], ["--json"], ["--out-format", "submission"], ["--out-format", "conllu"]):
        g2t("decode", tree_model, unseen, "--tokenized", "--no-lifting", "--out", tmp_path / "out", *flags)
        scores.append(
            json.loads(
                g2t("evaluate", tmp_path / "out", "--ref", unseen, "--protocol", "sr19", "--json").stdout
            )
        )
    assert scores == scores[:1] * 4 and 50 < scores[0]["bleu"]["score"] < 100
    for ours, theirs in zip(read(tmp_path / "out"), read(unseen), strict=True):
        assert ours.id == theirs.id and (ours.texts != theirs.texts or ours.graph == theirs.graph)


@pytest.mark.parametrize("format", ["text", "submission", "conllu"])
def test_a_skipped_tree_keeps_its_place(format, tree_model):
    path = INPUTS / "conllu"
    output = g2t("decode", tree_model, path / "cycle.conllu", "--skip-invalid", "--out-format", format).stdout
    assert g2t("evaluate", "-", "--ref", path / "header-comment.conllu", stdin=output).stdout.startswith(
        "BLEU"
    )


@pytest.mark.parametrize("positions", [True, False])
def test_the_tasks_files_and_json_lines_prepare_the_same_trees(positions, trees, tmp_path):
    dev = trees / "dev.conllu"
    (tmp_path / "dev.jsonl").write_bytes(g2t("inspect", dev, "--json").stdout_bytes)
    inputs = [
        [dev],
        [tmp_path / "dev.jsonl"],
        [convert(dev, tmp_path / "t1", positions=positions), "--train-target", dev],
    ]
    stored = []
    for flags in inputs:
        g2t("preprocess", "--task", "sr", "--train", *flags, "--dev", dev, "--out", tmp_path / "data")
        stored.append(json.loads((tmp_path / "data" / "corpus.json").read_text())["fingerprint"])
    assert len(set(stored)) == 1


@pytest.mark.slow
def test_the_deep_track_puts_function_words_back(trees, tmp_path):
    train, dev, unseen = (trees / f"{name}.conllu" for name in ("train", "dev", "unseen"))
    (tmp_path / "dev.txt").write_text("".join(example.texts[0] + "\n" for example in read(dev)))
    flags = ["--train", convert(train, tmp_path / "train.t2", positions=True, deep=True)]
    flags += ["--dev", convert(dev, tmp_path / "dev.t2", deep=True), "--dev-target", tmp_path / "dev.txt"]
    preprocess = "preprocess", "--task", "sr", *flags, "--out", tmp_path / "data"
    assert "--train-target" in g2t(*preprocess, ok=False).stderr
    assert (
        "must be the treebank" in g2t(*preprocess, "--train-target", "-", stdin="a\n" * 800, ok=False).stderr
    )
    g2t(*preprocess, "--train-target", train)
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TREE_TOY, "--steps", 200)
    deep = convert(unseen, tmp_path / "unseen.t2", deep=True)
    assert share_right(lines(tmp_path / "model", deep), unseen) > 0.9
    g2t("decode", tmp_path / "model", deep, "--out-format", "conllu", "--out", tmp_path / "out")
    assert share_right([example.texts[0] for example in read(tmp_path / "out")], unseen) > 0.9


def test_a_sequence_model_writes_text_or_forms(trees, sequence_model):
    text, forms = (lines(sequence_model, trees / "dev.conllu", *flags) for flags in ([], ["--tokenized"]))
    assert sum(a[-1] in ".?" and a[-2] != " " and b[-2] == " " for a, b in zip(text, forms, strict=True)) > 15


def test_resuming_equals_an_unbroken_run(trees, tmp_path):
    for name, steps in [("whole", 6), ("broken", 3), ("broken", 6)]:
        g2t("train", trees / "data", "--out", tmp_path / name, *TREE_TOY, "--steps", steps)
    states = [load_file(tmp_path / name / "checkpoint.safetensors") for name in ("whole", "broken")]
    torch.testing.assert_close(*states, atol=0, rtol=0)


def test_a_language_with_no_inflection_trains_and_resumes(tmp_path):
    path = INPUTS / "conllu" / "no-lemmas-no-comments.conllu"
    g2t(
        "preprocess",
        "--task",
        "sr",
        "--train",
        path,
        "--train",
        path,
        "--dev",
        path,
        "--out",
        tmp_path / "data",
    )
    for steps in (30, 40):
        g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TREE_TOY, "--steps", steps)
    assert lines(tmp_path / "model", path) == ["水獺打開木門。"]


def test_bert_informs_inflection(trees, tmp_path):
    """The BERT here is random and tiny; the recipes use a real one."""
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", *SYLLABLES, *(f"##{piece}" for piece in SYLLABLES)]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    bert = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces) + 1, **sizes)).eval()
    bert.save_pretrained(tmp_path / "bert")

    from graph2text.kinds.tree.pretrained import Bert

    states = bert(torch.tensor([[2, 4, pieces.index("ka"), pieces.index("##ren"), 3]])).last_hidden_state[0]
    vectors = Bert(str(tmp_path / "bert"))([["the", "Karen"], ["the"] * 300], torch.device("cpu"), False)
    torch.testing.assert_close(
        vectors[:2], torch.stack([states[1], states[2:4].mean(dim=0)]), atol=5e-3, rtol=0
    )
    assert len(vectors) == 302

    model = tmp_path / "model"
    g2t("train", trees / "data", "--out", model, *TREE_TOY, "--steps", 2, f"--set=bert={tmp_path / 'bert'}")
    assert load_file(model / "checkpoint.safetensors")["adam.exp_avg/from_bert.weight"].any()
    assert len(lines(model, trees / "dev.conllu")) == 20
    shutil.rmtree(tmp_path / "bert")
    assert (
        "cannot be loaded for the `bert` setting"
        in g2t("decode", model, trees / "dev.conllu", ok=False).stderr
    )


def test_mistakes_name_their_remedy(trees, tree_model, sequence_model, files, data, model, tmp_path):
    dev, amr, out = trees / "dev.conllu", files / "dev.amr", ("--out", tmp_path / "out")
    mistakes = {
        ("decode", tree_model, dev, "--mode", "sequence"): "g2t train DATA --out MODEL --mode sequence",
        ("decode", sequence_model, dev, "--mode", "tree"): "g2t train DATA --out MODEL --mode tree",
        ("decode", sequence_model, dev, "--lemmas"): "g2t train DATA --out MODEL --mode tree",
        ("decode", tree_model, dev, "--length-penalty", 1): "only for models of --mode sequence",
        ("decode", model, amr, "--tokenized"): "--task sr",
        ("decode", model, dev): "needs AMR graphs; this input (conllu) is for --task sr or --task nmt",
        ("decode", tree_model, amr): "needs dependency trees",
        ("preprocess", "--train", dev, *out): "--task sr or --task nmt",
        (
            "preprocess",
            "--task",
            "sr",
            "--train",
            dev,
            "--train-target",
            trees / "unseen.conllu",
            *out,
        ): "40 items",
        ("train", data, *out, "--mode", "tree"): "--task sr",
        ("train", data, *out, "--set", "lifting=false"): "only for models of --mode tree",
        ("train", trees / "data", "--out", tree_model, "--mode", "sequence"): "a model of --mode tree",
    }
    for command, remedy in mistakes.items():
        assert remedy in g2t(*command, ok=False).stderr, command
    other = write_treebank(tmp_path / "other", read(dev)[::-1])
    assert (
        "is not the sentence"
        in g2t("preprocess", "--task", "sr", "--train", dev, "--train-target", other, *out, ok=False).stderr
    )


def test_another_tracks_input_gets_a_warning(tree_model):
    text = "1\tsell\t_\tVERB\t_\t_\t0\tROOT\t_\t_\n2\tnet\t_\tNOUN\t_\t_\t1\tA2\t_\t_\n"
    assert "another track" in g2t("decode", tree_model, "-", stdin=text).stderr


def test_inspect_shows_the_tree_that_a_model_gets(tree_model):
    path = INPUTS / "conllu" / "sr19-t1-train.conllu"
    view = json.loads(g2t("inspect", path, "--item", 1, "--json", "--model", tree_model).stdout)
    assert view["nodes"][::4] == ["open root VERB Tense=Past", ". punct PUNCT _ lin=+1"]


@pytest.mark.parametrize("nodes, edges", [([], []), (["b"], [[0, "obj", 1]])])
def test_omitted_nodes_stand_alone(nodes, edges, tree_model):
    line = json.dumps({"nodes": [{"label": "a", "omitted": True}, *nodes], "edges": edges})
    assert "`omitted`" in g2t("decode", tree_model, "-", stdin=line, ok=False).stderr


def test_names_and_addresses_are_neither_edited_nor_capitalised(tree_model):
    for label, upos in [("eBay", "PROPN"), ("http://x.org/a", "NOUN")]:
        nodes = [{"label": label, "upos": upos, "feats": "Number=Plur"}, {"label": "sell", "upos": "VERB"}]
        line = json.dumps({"nodes": nodes, "edges": [[1, "nsubj", 0]]})
        assert label in lines(tree_model, "-", "--tokenized", stdin=line)[0].split()


def test_a_bad_target_is_skipped_with_its_input(tmp_path):
    good, bad = (INPUTS / "conllu" / f"{name}.conllu" for name in ("header-comment", "cycle"))
    flags = "--train", good, "--train-target", bad, "--dev", good, "--out", tmp_path, "--skip-invalid"
    assert "1 training items" in g2t("preprocess", "--task", "sr", *flags).stderr
