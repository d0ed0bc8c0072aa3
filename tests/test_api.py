import inspect
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import conllu
import penman
import pytest
import tomli
import torch
from conftest import g2t

import graph2text
from graph2text import Edge, Example, Graph, Node, UserError
from graph2text.core.errors import EXTRAS
from graph2text.formats.files import limits
from graph2text.graphs._dgl import dgl

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
OTTER = "(o / open-01 :ARG0 (o2 / otter) :ARG1 (g / gate))"


@pytest.fixture(scope="module")
def loaded(model):
    return graph2text.load(model, device="cpu")


def graphs_of(items, **keywords):
    return [example.graph for example in graph2text.read(items, **keywords)]


def test_the_pages_examples(files, model, tmp_path, monkeypatch):
    shutil.copytree(model, tmp_path / "demo" / "model")
    shutil.copy(files / "unseen.amr", tmp_path / "demo")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    made = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, made)
    assert made["texts"] == ["The otter found the gate."] and made["same"] == made["texts"] * 3
    assert len(made["likelihoods"]) == len(made["outputs"]) == 40
    assert made["scores"]["bleu"]["score"] > 50 and made["checked"]["missing_names"]["score"] < 50
    assert len(made["alternatives"]) == 3 and [bool(result.text) for result in made["kept"]] == [False, True]
    assert made["born"] == ["Ilsa Renn was born in Dunmere."]
    assert made["pooled"].shape == (3, 64) and made["own"].shape == (3, 32)
    assert all(parameter.grad is not None for parameter in made["encoder"].parameters())
    assert made["embed"].weight.grad.any()


def test_the_page_lists_each_name_and_keyword():
    rows = dict(re.findall(r"^\| `([\w.]+)\(.*?\)` \| (.*?) \|", PAGE, re.MULTILINE))
    records = {"Edge", "Example", "Graph", "Node", "UserError"}
    assert {name.split(".")[0] for name in rows} | records == set(graph2text.__all__)
    for name, row in rows.items():
        owner = graph2text.Model if "." in name else graph2text
        parameters = inspect.signature(getattr(owner, name.split(".")[-1])).parameters.values()
        listed = re.findall(r"`(\w+)`", row.split(";")[0])
        assert listed == [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]


def test_importing_is_light_and_sets_no_variable_and_scoring_needs_no_torch():
    code = """if True:
        import os, sys
        before, variables = set(sys.modules), dict(os.environ)
        import graph2text
        assert set(sys.modules) - before == {"graph2text"}
        graph2text.evaluate(["The otter sleeps."], graphs=["(s / sleep-01 :ARG0 (o / otter))"])
        graph2text.preprocess, graph2text.read
        assert not {"torch", "dgl"} & set(sys.modules)
        graph2text.load, graph2text.HetGTEncoder
        assert dict(os.environ) == variables
    """
    ours = "THP_MEM_ALLOC_ENABLE", "DGLBACKEND", "KMP_INIT_AT_FORK"
    clean = {name: value for name, value in os.environ.items() if name not in ours}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=clean)
    assert result.returncode == 0, result.stderr


def test_each_kind_of_amr_gives_the_commands_lines(loaded, model, files):
    path = files / "dev.amr"
    lines = g2t("decode", model, path, "--beam", 2).stdout.splitlines()
    text = path.read_text(encoding="utf-8")
    examples = graph2text.read(path)
    assert loaded.generate(path, beam=2) == lines == loaded.generate(iter(examples), beam=2)
    for items in (
        text.strip().split("\n\n")[1:],
        penman.loads(text),
        penman.iterparse(text),
        [json.loads(line) for line in g2t("inspect", path, "--json").stdout.splitlines()],
        [example.graph for example in examples],
    ):
        assert graphs_of(items) == [example.graph for example in examples]
    assert loaded.generate([]) == loaded.score([], []) == []


def test_a_penman_graph_keeps_roles_that_only_look_inverted():
    text = "(g / gate :consist-of (w / wood) :ARG1-of (o / open-01))"
    assert graphs_of([penman.decode(text)]) == graphs_of([text])


def test_token_lists_give_the_commands_lines(trees, tree_model):
    path = trees / "dev.conllu"
    sentences = conllu.parse(path.read_text(encoding="utf-8"))
    realizer = graph2text.load(tree_model)
    assert realizer.generate(sentences) == g2t("decode", tree_model, path).stdout.splitlines()
    with pytest.raises(UserError, match="`faithful` is only for models of `mode='sequence'`"):
        realizer.generate(sentences, faithful=True)
    with pytest.raises(UserError, match="cannot score"):
        realizer.score(sentences[:1], ["A text."])


def test_triples_equal_their_table():
    rows = [line.split("\t") for line in (ROOT / "data" / "example.tsv").read_text().splitlines()[1:]]
    items = [[tuple(row[1:4]) for row in rows if row[0] == f"example.{i}"] for i in (1, 2, 3)]
    assert graphs_of(items, task="kg") == graphs_of(ROOT / "data" / "example.tsv")
    (graph,) = graphs_of([[('"Help!', "a\tb, c", 1.5), ("subject", "predicate", "object")]])
    assert [node.label for node in graph.nodes] == ['"Help!', "1.5", "subject", "object"]


def test_an_rdflib_graph_equals_its_turtle():
    rdflib = pytest.importorskip("rdflib")
    turtle = '@prefix x: <http://example.org/> .\nx:Mira_Holt x:birthPlace x:Q1 ; x:boats "12" .'
    assert graphs_of([rdflib.Graph().parse(data=turtle, format="turtle")]) == graphs_of([turtle])


def test_scores_are_the_commands(loaded, model, files):
    path = files / "dev.amr"
    texts = [example.texts[0] for example in graph2text.read(path)]
    printed = [float(line) for line in g2t("score", model, path).stdout.splitlines()]
    assert loaded.score(path, texts) == pytest.approx(printed, abs=1e-4)
    outputs = texts[:10] + texts[:10]
    command = g2t("evaluate", "-", "--input", path, "--lowercase", "--json", stdin="\n".join(outputs))
    assert graph2text.evaluate(outputs, graphs=path, lowercase=True) == json.loads(command.stdout)
    seeds = graph2text.evaluate([texts, outputs], texts, metrics="bleu", compare=outputs)["bleu"]
    assert seeds["runs"] == pytest.approx([100, seeds["compare"]["score"]])


def test_preprocessing_objects_gives_the_commands_corpus(files, data, tmp_path):
    examples = graph2text.read(files / "train.amr")
    graphs, texts = [e.graph for e in examples], [e.texts[0] for e in examples]
    out = graph2text.preprocess(graphs, tmp_path / "data", train_target=texts, dev=str(files / "dev.amr"))
    assert {p.name: p.read_bytes() for p in out.iterdir()} == {p.name: p.read_bytes() for p in data.iterdir()}


@pytest.mark.parametrize("name", ["example.conllu", "example.txt"])
def test_translations_may_come_in_a_list_or_in_records(name, tmp_path):
    source, texts = ROOT / "data" / name, ["Eins.", "Zwei Boote.", "Drei im März."]
    (tmp_path / "de.txt").write_text("\n".join(texts), encoding="utf-8")
    examples = graph2text.read(source, task="nmt")
    records = [replace(example, texts=[text]) for example, text in zip(examples, texts, strict=True)]
    ways = (source, tmp_path / "de.txt"), (source, texts), (examples, texts), (records, None)
    made = [
        graph2text.preprocess(graphs, tmp_path / str(i), task="nmt", train_target=target)
        for i, (graphs, target) in enumerate(ways)
    ]
    assert len({(folder / "corpus.json").read_bytes() for folder in made}) == 1
    with pytest.raises(UserError, match="`train_target`"):
        graph2text.preprocess(examples, tmp_path / "none", task="nmt")


def test_fine_tuning_and_resuming(model, files, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("graph2text"), "propagate", True)
    items = [*graph2text.read(files / "dev.amr"), "(b / broken"]
    data = graph2text.preprocess(items, tmp_path / "data", start=model, skip_invalid=True)
    assert "train[20]:1:" in caplog.text
    for steps in (2, 3):
        tuned = graph2text.train(data, tmp_path / "tuned", start=model, steps=steps)
    log = (tmp_path / "tuned" / "log.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in log] == [2, 3]
    assert "otter" in tuned.generate([OTTER])[0]


def test_no_input_is_written_over(data, tmp_path):
    prepared, page = shutil.copytree(data, tmp_path / "prepared"), tmp_path / "texts.html"
    with pytest.raises(UserError, match="`out` would overwrite this input"):
        graph2text.preprocess(prepared / "dev.jsonl", prepared)
    page.write_text("A text.\n")
    with pytest.raises(UserError, match="`report` would overwrite this input"):
        graph2text.evaluate(["A text."], page, report=page)


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_string_may_have_any_line_ends(end):
    text = (ROOT / "data" / "example.conllu").read_text().split("\n\n")[0]
    assert graph2text.read(["\ufeff" + text.replace("\n", end)]) == graph2text.read([text])


def test_objects_have_the_limits_of_files():
    with pytest.raises(UserError, match=r"graphs\[0\]: .*nodes"):
        graph2text.read([[("hub", "joins", i) for i in range(limits.NODES)]])


@pytest.mark.parametrize(
    "graphs, message",
    [
        (OTTER, "graphs: there is no file .*put it in a list"),
        (penman.decode(OTTER), "put this Graph in a list"),
        ({"nodes": ["a"], "edges": []}, "put this dict in a list"),
        ([OTTER, "(a / otter\n  :mod (b / old)"], r"graphs\[1\]:\d: "),
        ([OTTER, ""], r"graphs\[1\]: this holds no graphs"),
        ([f"{OTTER}\n{OTTER}"], r"graphs\[0\]: this holds 2 graphs"),
        ([None], r"graphs\[0\]: a graph must be"),
        ([("a", "b", "c")], r"graphs\[0\]: expected a list of \(subject"),
        ([[("a", "b", None)]], r"graphs\[0\]: expected a list of \(subject"),
        ([[("a", "b", float("nan"))]], r"graphs\[0\]: expected a list of \(subject"),
        ([[]], r"graphs\[0\]: this holds no triples"),
        ([[("a", "b", "c")]], r"graphs\[0\]: .* is for `task='kg'`"),
        ([Graph([Node("a")], [Edge(0, "mod", 1)])], r"graphs\[0\]: there is no node 1"),
        ([Example("x", Graph(["a"], []))], r"graphs\[0\]: this Example is malformed"),
        ([str(ROOT / "data" / "example.amr")], "give several files as `pathlib.Path`s"),
    ],
)
def test_bad_graphs_are_named(loaded, graphs, message):
    with pytest.raises(UserError, match=message):
        loaded.generate(graphs)


def test_bad_arguments_are_named(loaded, model, data, tmp_path):
    out = tmp_path / "out"
    for call, message in (
        (lambda: graph2text.load(model, device="gpu"), "`device` cannot be `gpu`"),
        (lambda: loaded.generate([OTTER], beam=0), "`beam` cannot be `0`"),
        (lambda: loaded.score([OTTER], []), "texts: this has 0 items but graphs has 1"),
        (lambda: loaded.score([OTTER], [" "]), r"texts\[0\]: expected one text"),
        (lambda: graph2text.preprocess([OTTER], out, train_target=["a", "b"]), "2 items but train has 1"),
        (lambda: graph2text.preprocess([OTTER], out, merge=9), "did you mean `merges`"),
        (lambda: graph2text.train(data, out, epoch=1), "did you mean `epochs`"),
        (lambda: graph2text.evaluate("A text.", ["A text."]), "outputs: expected a list"),
        (lambda: graph2text.evaluate(["A text.", None], ["a", "b"]), "outputs: expected a list"),
        (lambda: graph2text.evaluate(["A text."], ["a", "b"]), "1 outputs but 2 references"),
        (lambda: graph2text.HetGTEncoder(30, heads=4), "must be a multiple of heads"),
    ):
        with pytest.raises(UserError, match=message):
            call()
    assert not out.exists()


@pytest.mark.parametrize("backend", ["dense", "sparse"])
def test_the_encoder_treats_a_graph_alike_in_any_batch(backend):
    items = [OTTER, "(s / sleep-01 :ARG0 (c / cat))"]
    graph, labels = graph2text.heterograph(items)
    assert labels == ["open", ":ARG0", "otter", ":ARG1", "gate", "sleep", ":ARG0", "cat"]
    assert graph.ndata["position"].tolist() == [0, 1, 2, 3, 4, 0, 1, 2]
    torch.manual_seed(0)
    encoder, x = graph2text.HetGTEncoder(16, backend=backend).eval(), torch.randn(8, 16)
    parts = [graph2text.heterograph([item])[0] for item in items]
    alone = torch.cat([encoder(parts[0], x[:5]), encoder(parts[1], x[5:])])
    for batch in (graph, dgl.batch(parts), graph.int()):
        torch.testing.assert_close(encoder(batch, x), alone)


def test_the_encoder_says_what_a_graph_lacks():
    graph, _ = graph2text.heterograph([OTTER])
    encoder, x = graph2text.HetGTEncoder(16, subgraphs=["forward"]), torch.zeros(5, 16)
    with pytest.raises(UserError, match="no subgraph `forward`"):
        encoder(graph, x)
    wider, _ = graph2text.heterograph([OTTER], edge_types=["forward"])
    assert encoder(wider, x).isfinite().all()
    with pytest.raises(UserError, match="a row for each node"):
        encoder(wider, x[1:])
    with pytest.raises(UserError, match="`self` at every node"):
        encoder(dgl.graph(([0], [4])), x)


def test_every_imported_package_is_declared():
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [name for extra in EXTRAS for name in project["optional-dependencies"][extra]]
    declared = {re.split("[<>=;]", name)[0].replace("-", "_") for name in project["dependencies"] + extras}
    declared |= {
        "graph2text",
        "pydantic_core",
        "starlette",
    }  # pydantic and fastapi fix the last two's versions
    code = "\n".join(path.read_text("utf-8") for path in (ROOT / "graph2text").rglob("*.py"))
    imported = re.findall(r"(?m)^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", code)
    assert not set(map("".join, imported)) - declared - sys.stdlib_module_names


def test_messages_know_the_packages_of_each_extra():
    declared = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert {name: packages for name, packages in declared.items() if name != "dev"} == EXTRAS
