"""Python and the commands give the same results, and refuse the same mistakes in their own words."""

import json
import math
import os
import pickle
import shutil
import sys
from types import SimpleNamespace

import pytest
import torch
from checkers import judgement
from conftest import g2t

import graph2text
from graph2text import UserError
from graph2text.api import reading
from graph2text.cli import console, decode
from graph2text.cli.options import as_flag
from graph2text.kinds.interface import Output, Score
from graph2text.kinds.sequence.generation import SequenceGenerator
from graph2text.settings import DecodeOptions

OTTER = "(o / open-01 :ARG0 (o2 / otter) :ARG1 (g / gate))"


def flags_of(options):
    return [word for name, value in options.items() for word in as_flag(name, value).split()]


def records(*arguments, **keywords):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    lines = g2t(*arguments, "--json", **keywords).stdout.splitlines()
    return [json.loads(line, parse_constant=refuse) for line in lines]


@pytest.fixture(scope="module")
def loaded(model):
    return graph2text.load(model)


@pytest.fixture(scope="module")
def few(files, tmp_path_factory):
    """Four graphs, of which the third is broken."""
    graphs = (files / "dev.amr").read_text().split("\n\n")[1:4]
    path = tmp_path_factory.mktemp("few") / "few.amr"
    path.write_text("\n\n".join([*graphs[:2], "(c / cut :ARG0 )", graphs[2]]))
    return path


def test_every_flag_of_decode_is_a_keyword():
    of_load = {"model", "device", "ensemble", "parser", "precision", "language_model"}
    keywords = {*DecodeOptions.model_fields, *reading.KEYWORDS, "templates"}
    of_command = {"path", "out", "as_json", "plugin"}
    assert {flag.name for flag in decode.command.params} - of_load - of_command == keywords
    assert all(name in graph2text.Model.decode.__doc__ for name in keywords)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"n_best": 1, "beam": 2, "length_penalty": 0, "break_loops": False},
        {"n_best": 2, "sample": True, "seed": 3, "temperature": 2, "top_p": 0.9},
        {"faithful": True, "batch_size": 2},
        {"verify": True, "n_best": 2},
    ],
)
def test_decoding(loaded, model, few, options):
    options |= {"skip_invalid": True}
    results = loaded.decode(few, **options)
    assert results == records("decode", model, few, *flags_of(options))
    assert [bool(result.text) for result in results] == [True, True, False, True]
    assert loaded.generate(few, **options) == [result["text"] for result in results]
    assert ("n_best" in results[0]) == ("n_best" in options)
    assert ("facts" in results[0]) == ("verify" in options)


@pytest.mark.parametrize(
    "options",
    [
        {"derive_hints": True, "tokenized": True, "out_format": "submission"},
        {"no_hints": True, "lifting": False, "out_format": "conllu"},
        {"lemmas": True, "mode": "tree"},
    ],
)
def test_realizing(tree_model, trees, options, tmp_path):
    path, realizer = trees / "dev.conllu", graph2text.load(tree_model)
    printed = g2t("decode", tree_model, path, *flags_of(options)).stdout
    key = options.get("out_format", "text")
    assert "".join(result[key] + "\n" for result in realizer.decode(path, **options)) == printed
    realizer.decode_to_file(path, tmp_path / "out", **options)
    assert (tmp_path / "out").read_text() == printed != g2t("decode", tree_model, path).stdout


def test_a_bad_item_of_a_list_keeps_its_place(loaded):
    results = loaded.decode(["(a / otter", OTTER, [("a", "b", "c")]], skip_invalid=True)
    assert [result.id for result in results] == [None, "2", None] and "otter" in results[1].text


def test_scoring(loaded, model, few, tmp_path):
    texts = ["The otter slept.", "A gate.", "Cut.", "Boats."]
    (tmp_path / "texts").write_text("\n".join(texts))
    options = {"skip_invalid": True, "length_penalty": 0}
    assert loaded.score_details(few, **options) == records("score", model, few, *flags_of(options))
    printed = records("score", model, few, "--target", tmp_path / "texts", *flags_of(options))
    for given in (texts, tmp_path / "texts"):
        assert loaded.score_details(few, given, **options) == printed
    scores = loaded.score(few, texts, **options)
    assert math.isnan(scores[2]) and scores[3] == printed[3]["log_probability"]


def test_inspecting(model, few, tmp_path):
    view = graph2text.inspect(few, item=2, model=model, svg=tmp_path / "a.svg", skip_invalid=True)
    flags = "--item", 2, "--model", model, "--svg", tmp_path / "b.svg", "--skip-invalid"
    assert [view] == records("inspect", few, *flags) and view["attention"]
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    lines = g2t("inspect", few, "--skip-invalid", "--json").stdout.splitlines()
    assert graph2text.convert(few, skip_invalid=True) == lines and len(lines) == 3
    summary = graph2text.inspect([OTTER, "(a / a1 :mod a", "(s / sleep-01)"], skip_invalid=True)
    assert (summary["graphs"], summary["skipped"]) == (2, 1)
    assert summary["nodes"] == {"mean": 2, "min": 1, "max": 3}


def test_an_exports_keys_are_chosen_wherever_graphs_are_read(loaded, model, tmp_path):
    path, options = tmp_path / "export.jsonl", {"graph_key": "b", "text_key": "said"}
    record = {"a": "(s / sleep-01)", "b": OTTER, "said": "It opened.", "other": "No."}
    path.write_text((json.dumps(record) + "\n") * 2)
    flags = flags_of(options)
    assert [example.texts for example in graph2text.read(path, **options)] == [["It opened."]] * 2
    assert records("decode", model, path, *flags) == loaded.decode(path, **options)
    assert loaded.generate(path, **options) == loaded.generate([OTTER] * 2)
    assert records("score", model, path, *flags)[0]["text"] == "It opened."
    assert "otter" in g2t("inspect", path, "--item", 1, *flags).stdout
    g2t("preprocess", "--train", path, "--out", tmp_path / "data", *flags)
    assert "otter" in (tmp_path / "data" / "dev.jsonl").read_text()


def test_a_ready_model_is_named_wherever_a_model_is(model, few, tmp_path, monkeypatch):
    monkeypatch.setattr("graph2text.models.locate.installed", lambda name: model)
    inputs = few, "--skip-invalid"
    assert records("score", "en-ud", *inputs, "--ensemble", "en-ud")[0]["pieces"]
    assert records("inspect", *inputs, "--item", 1, "--model", "en-ud")[0]["attention"]
    g2t("preprocess", "--train", *inputs, "--from", "en-ud", "--out", tmp_path / "data")
    assert (tmp_path / "data" / "subwords.model").read_bytes() == (model / "subwords.model").read_bytes()


@pytest.mark.parametrize(
    "options, name",
    [
        ({"sample": True, "temperature": math.nan}, "temperature"),
        ({"sample": True, "top_p": math.nan}, "top_p"),
        ({"length_penalty": math.inf}, "length_penalty"),
        ({"beam": 10**20}, "beam"),
        ({"batch_size": 0}, "batch_size"),
        ({"top_p": 0.5}, "top_p"),
        ({"sample": True, "faithful": True}, "faithful"),
        ({"lifting": True}, "lifting"),
        ({"no_hints": True}, "no_hints"),
        ({"templates": "any.toml"}, "templates"),
    ],
)
def test_a_mistake_names_the_keyword_or_the_flag(loaded, model, few, options, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "any.toml").write_text('name = "{subject} is called {object}."')
    with pytest.raises(UserError, match=f"`{name}") as raised:
        loaded.decode([OTTER], **options)
    assert "--" not in str(raised.value)
    assert as_flag(name) in g2t("decode", model, few, *flags_of(options), ok=False).stderr


def test_mistakes_that_only_python_can_make(loaded):
    with pytest.raises(UserError, match="graphs: expected a list"):
        loaded.generate(None)
    with pytest.raises(UserError, match="did you mean `n_best`"):
        loaded.decode([OTTER], nbest=2)
    with pytest.raises(AttributeError, match="no `facts`"):
        _ = loaded.decode([OTTER])[0].facts


def test_a_score_that_is_no_number_is_null(model, monkeypatch):
    monkeypatch.setattr(SequenceGenerator, "generate", lambda *_: [Output("A.", -math.inf, False)])
    monkeypatch.setattr(SequenceGenerator, "score", lambda *_: [Score(math.nan, -math.inf, 2)])
    for command in ("decode", "score"):
        assert records(command, model, "-", stdin=f"# ::snt A.\n{OTTER}")[0]["score"] is None


def test_escape_codes_do_not_reach_a_terminal(model, capsys, monkeypatch):
    label = "\x1b]0;x\x07\x9b2J"
    line = json.dumps({"id": label, "nodes": [label, "b"], "edges": [[0, "mod", 1, "kind"]], "text": label})
    for shown in (
        g2t("inspect", "-", "--item", 1, stdin=line).stdout,
        g2t("decode", model, "-", stdin=line.replace("kind", json.dumps(label)[1:-1]), ok=False).stderr,
    ):
        assert "\\u001b" in shown and not {*"\x1b\x07\x9b"} & {*shown}
    console.emit([label])
    assert capsys.readouterr().out == label + "\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    console.emit([json.dumps(label, ensure_ascii=False)])
    assert (shown := capsys.readouterr().out).isascii() and json.loads(shown) == label


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_paths_that_are_not_utf8(loaded, model, few, tmp_path):
    odd = tmp_path / os.fsdecode(b"caf\xe9")
    odd.mkdir()
    g2t("decode", model, few, "--skip-invalid", "--out", odd / "out")
    assert (odd / "out").read_text().splitlines() == loaded.generate(few, skip_invalid=True)
    assert "UTF-8" in g2t("decode", model, shutil.copy(few, odd), ok=False).stderr
    copy = shutil.copytree(model, odd / "model", ignore=shutil.ignore_patterns("checkpoint*", "snap*"))
    assert "UTF-8" in g2t("decode", copy, few, ok=False).stderr


def test_no_training_graph_is_unfamiliar(model, files):
    codec, examples = (
        graph2text.load(model)._opened.network().codec,
        graph2text.read(files / "train.amr")[:50],
    )
    assert any(edge.label == "name" for example in examples for edge in example.graph.edges)
    assert not any(codec.unfamiliar([example]) for example in examples)
    assert "`purpose`" in codec.unfamiliar(graph2text.read(["(o / open-01 :purpose (s / see-01))"]))


def test_loading_leaves_the_random_state_alone(model, tree_model):
    before = torch.get_rng_state()
    for folder in (model, tree_model):
        graph2text.load(folder)
    assert torch.equal(torch.get_rng_state(), before)


def test_a_pickle_stands_alone(model, tree_model, trees, tmp_path):
    for name, original, graphs in (("a", model, [OTTER]), ("b", tree_model, trees / "dev.conllu")):
        copy = shutil.copytree(original, tmp_path / name, ignore=shutil.ignore_patterns("checkpoint*"))
        opened = graph2text.load(copy)
        results, pickled = opened.decode(graphs), pickle.dumps(opened)
        shutil.rmtree(copy)
        twice = pickle.loads(pickle.dumps(pickle.loads(pickled)))
        assert twice.decode(graphs) == results == pickle.loads(pickle.dumps(results))
        with pytest.raises(UserError, match="changed since it was loaded"):
            pickle.dumps(opened)


def test_a_model_of_triples_verifies_by_its_setting_and_takes_templates(tmp_path, monkeypatch):
    def doubting(passages):
        return [judgement([0.02] * len(passage.triples)) for passage in passages]

    monkeypatch.setattr("graph2text.api.network_decoder.load_checker", lambda device: doubting)
    graphs = [[("Mira_Holt", "birthPlace", town)] for town in ("Velm", "Osk")]
    data = graph2text.preprocess(graphs, tmp_path / "data", task="kg", train_target=["A b."] * 2)
    sizes = {"width": 16, "encoder_layers": 1, "decoder_layers": 1}
    trained = graph2text.train(data, tmp_path / "model", preset="tiny", steps=1, verify=True, **sizes)
    assert "facts" not in trained.decode(graphs[:1], verify=False, beam=1)[0]
    (plain,) = trained.decode(graphs[:1], n_best=2)
    assert plain.text == "Mira Holt was born in Velm." and plain.plain == [0]
    assert [text.faithful for text in plain.n_best] == [True, False]
    (path := tmp_path / "own.toml").write_text('birthPlace = "{subject} hails from {object}."')
    (worded,) = trained.decode(graphs[:1], templates=path)
    assert worded.text == "Mira Holt hails from Velm." and worded.facts[0]["stated"]
    line = graph2text.convert(graphs)[0]
    assert records("decode", tmp_path / "model", "-", "--templates", path, stdin=line) == [worded]


@pytest.mark.parametrize(("graphs", "rate"), [(10, "0.25"), (50_000, "1,250")])
def test_progress_gives_slow_and_fast_rates(graphs, rate, monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=iter([0, 0, 40]).__next__)
    monkeypatch.setattr(console, "time", clock)
    with console.progress_bar("Decoding") as advance:
        advance(0, 0)
        advance(graphs, 0.5)
    assert capsys.readouterr().err.strip() == f"Decoding: 50%, {rate} graphs/s, 0:00:40 left"
