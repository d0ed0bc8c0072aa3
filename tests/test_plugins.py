"""Plug-ins, from a file or an installed package, and edge types that stay in their own subgraph."""

import json
import shutil
import sys
from dataclasses import replace

import pytest
import torch
from conftest import TOY, TREE_TOY, g2t
from helpers import random_examples, random_graph

import graph2text
from graph2text.core import plugins
from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.graphs.heterograph import subgraph_edges
from graph2text.graphs.levi import levi_graph
from graph2text.kinds.backbone.flatten import flatten
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.kinds.sequence.network import HetGTModel
from graph2text.prepared.corpus import stored_preprocessing
from graph2text.settings import Architecture

PLUGINS = """
import torch
import graph2text

@graph2text.register_subgraph("same_role")
def same_role(graph):
    roles = [(i, label) for i, label in enumerate(graph.labels) if label.startswith(":")]
    return [(i, j) for i, first in roles for j, second in roles if first == second]

@graph2text.register_subgraph("two_hops")
def two_hops(graph):
    edges = graph.edges["default"]
    return {(a, d) for a, b in edges for c, d in edges if b == c}

@graph2text.register_attention("gatv2")
class GATv2(torch.nn.Module):
    def __init__(self, settings):
        super().__init__()
        self.own = torch.nn.Linear(settings.width, settings.width)
        self.a = torch.nn.Parameter(torch.randn(settings.heads, settings.width // settings.heads))

    def forward(self, x, values, subgraph):
        own, other = subgraph.ends(self.own(x).view_as(values), values)
        return subgraph.attend_by_edges((torch.relu(own + other) * self.a).sum(dim=-1), values)
"""
CHOSEN = "--set", "subgraphs=+same_role,-full", "--set", "attention=gatv2"


def forget():
    """As in a new process."""
    for registry in plugins.REGISTRIES.values():
        for name in list(registry.plugins):
            del registry.parts[name], registry.plugins[name]
    plugins._loaded.clear()
    plugins._installed.cache_clear()


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGINS)
    yield tmp_path / "mine.py"
    forget()


def pairs(graph, name):
    return {(s, t) for s, t in zip(*(end.tolist() for end in subgraph_edges(graph, name)), strict=True)}


def test_a_derived_subgraph_is_found_graph_by_graph_and_changes_no_other(plugin):
    amrs = ["(a / a :ARG0 (b / b) :ARG1 (c / c :ARG0 b))", "(d / d :ARG0 (e / e))"]
    graph, labels = graph2text.heterograph(amrs)
    assert labels == ["a", ":ARG0", "b", ":ARG1", "c", ":ARG0", "d", ":ARG0", "e"]
    before, loops = pairs(graph, "connected"), {(i, i) for i in range(9)}
    plugins.load_file(plugin)
    assert pairs(graph, "same_role") == {(1, 5), (5, 1)} | loops
    assert pairs(graph, "two_hops") == {(0, 2), (0, 4), (3, 5), (4, 2), (6, 8)} | loops
    assert pairs(graph, "connected") == before


def test_the_back_ends_agree_on_plug_ins_and_only_neighbours_count(plugin):
    plugins.load_file(plugin)
    graph, _ = graph2text.heterograph(random_examples(4), simplify=False)
    x, results = torch.randn(graph.num_nodes(), 8), []
    for backend in ("dense", "sparse"):
        torch.manual_seed(0)
        encoder = graph2text.HetGTEncoder(
            8, subgraphs=["two_hops"], attention="gatv2", backend=backend, encoder_layers=1, dropout=0
        )
        jacobian = torch.autograd.functional.jacobian(lambda x, f=encoder: f(graph, x)[:, 0], x)
        assert {(j, i) for i, j in jacobian.any(dim=-1).nonzero().tolist()} == pairs(graph, "two_hops")
        encoder(graph, x)[:, 0].sum().backward()
        results.append([encoder(graph, x), *(weight.grad for weight in encoder.parameters())])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_a_model_trains_resumes_and_decodes_with_its_plug_ins_and_never_without(
    plugin, data, files, tmp_path, monkeypatch
):
    model, graphs = tmp_path / "model", files / "dev.amr"
    train = "train", data, "--out", model, *TOY
    assert "unless a plug-in is given" in g2t(*train, *CHOSEN, ok=False).stderr
    g2t(*train, *CHOSEN, "--steps", 2, "--plugin", plugin)
    manifest = json.loads((model / "model.json").read_bytes())
    assert manifest["settings"]["subgraphs"] == ["connected", "default", "reverse", "same_role"]
    assert [(p["name"], p["origin"]) for p in manifest["plugins"]] == [
        ("same_role", "mine.py"),
        ("gatv2", "mine.py"),
    ]
    forget()
    shutil.copy(plugin, model)
    monkeypatch.chdir(model)
    for command in (("decode", model, graphs), (*train, "--steps", 3)):
        message = g2t(*command, ok=False).stderr
        assert "needs the subgraph `same_role`, a plug-in from mine.py" in message and "--plugin" in message
    assert "Resuming from step 2" in g2t(*train, "--steps", 3, "--plugin", plugin).stderr
    forget()
    monkeypatch.setenv(plugins.VARIABLE, str(plugin))
    plugin.write_text(PLUGINS.replace("== second]", "== second]  # a comment"))
    result = g2t("decode", model, graphs, "--beam", 1)
    assert len(result.stdout.splitlines()) == 20 and "edited" not in result.stderr
    forget()
    plugin.write_text(PLUGINS.replace("first == second", "first != second"))
    assert "`same_role` has been edited" in g2t("decode", model, graphs, "--beam", 1).stderr


def test_a_tree_model_takes_plug_ins_which_see_its_relations(plugin, trees, tmp_path):
    seen = set()
    graph2text.register_subgraph("spy")(lambda graph: seen.update(graph.labels) or [])
    flags = "--set", "subgraphs=+spy,+same_role", "--set", "attention=gatv2", "--plugin", plugin
    g2t("train", trees / "data", "--out", tmp_path / "model", *TREE_TOY, "--steps", 1, *flags)
    assert {":root", ":nsubj"} <= seen


def test_an_installed_package_is_loaded_only_when_its_name_is_asked_for(plugin, tmp_path, monkeypatch):
    info = tmp_path / "mine-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[graph2text.attention]\ngatv2 = mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    forget()
    with pytest.raises(UserError, match="did you mean `gatv2`"):
        graph2text.HetGTEncoder(8, attention="gat2")
    assert "mine" not in sys.modules
    graph2text.HetGTEncoder(8, attention="gatv2")
    assert plugins.ATTENTION.plugins["gatv2"].origin == sys.modules.pop("mine").__name__


@pytest.mark.parametrize(
    "code, cause",
    [
        ("\nimport nothing_of_this_name", "mine.py:2: ModuleNotFoundError"),
        ("def f(:", "mine.py:1: SyntaxError"),
        (PLUGINS.replace('"two_hops"', '"default"'), "graph2text and mine.py both have a subgraph `default`"),
        (PLUGINS.replace('("two_hops")', ""), "a subgraph needs a name"),
        (PLUGINS.replace("(i, j) for", "(i, 99) for"), "`same_role` names node 99"),
        (PLUGINS.replace("(i, j) for", "i for"), "`same_role` must give pairs"),
    ],
    ids=range(6),
)
def test_a_faulty_plug_in_gets_one_message(code, cause, plugin, data, tmp_path):
    plugin.write_text(code)
    train = "train", data, "--out", tmp_path / "model", *TOY, "--steps", 1
    assert cause in g2t(*train, *CHOSEN, "--plugin", plugin, ok=False).stderr


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("label", ["", "near"])
def test_edges_of_an_own_type_change_nothing_else(seed, label):
    graph = random_graph(seed)
    extra = [Edge(0, label, len(graph.nodes) - 1, "mine"), Edge(len(graph.nodes) // 2, label, 0, "mine")]
    extended = replace(graph, edges=[*extra, *graph.edges])
    before, after = levi_graph(graph), levi_graph(extended)
    assert after.nodes[: len(before.nodes)] == before.nodes and after.default == before.default
    assert after.others["mine"] and len(after.nodes) == len(before.nodes) + 2 * bool(label)
    (_, text), (levi, longer) = flatten(graph), flatten(extended)
    assert longer[: len(text)] == text and set(range(len(levi.nodes))) <= {
        i for i in longer if type(i) is int
    }


@pytest.mark.parametrize("stored, shared", [({"types_apart": True}, False), ({}, True)])
def test_a_model_from_before_types_were_kept_apart_reads_as_it_did(stored, shared):
    example = Example("1", Graph([Node("a"), Node("b")], [Edge(0, "", 1, "cause")]), ["a b"])
    settings = stored_preprocessing({"preprocessing": {"simplify": False, "subwords": False, **stored}})
    codec = SequenceCodec.learn([example], settings)
    graph = HetGTModel.build(codec, Architecture(width=8)).collate([codec.encode(example)]).graph
    assert (0, 1) in pairs(graph, "cause")
    assert [(0, 1) in pairs(graph, name) for name in ("default", "connected")] == [shared, shared]


READER = """
from graph2text import Edge, Example, Graph, Node, UserError, register_reader

@register_reader("arrows", opening=r"\\w+ -\\w+-> ")
def arrows(lines):
    for line in lines:
        if line == "?":
            yield UserError("this one is unknown")
            continue
        source, label, target, text = line.split(maxsplit=3)
        yield Example(source, Graph([Node(source), Node(target)], [Edge(0, label[1:-2], 1)]), [text])
"""


def test_a_reader_serves_every_command(plugin, tmp_path):
    plugin.write_text(READER)
    graphs, texts = tmp_path / "graphs", tmp_path / "texts"
    texts.write_text("Otters like to eat fish.\nRain causes a great flood.\n")
    graphs.write_text(
        "otter -eats-> fish Otters like to eat fish.\nrain -causes-> flood Rain causes a great flood.\n"
    )
    assert "is not one of" in g2t("inspect", graphs, "--format", "arrows", ok=False).stderr
    listed = g2t("inspect", graphs, "--json", "--format", "arrows", "--plugin", plugin).stdout
    assert json.loads(listed.splitlines()[1])["edges"] == [[0, "causes", 1]]
    g2t("preprocess", "--task", "kg", "--train", graphs, "--dev", graphs, "--out", tmp_path / "data")
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 1)
    assert len(g2t("decode", tmp_path / "model", graphs, "--beam", 1).stdout.splitlines()) == 2
    assert graph2text.evaluate(texts, graphs)["bleu"]["score"] == pytest.approx(100)
    assert graph2text.read(["a -b-> c d"], format="arrows")[0].texts == ["d"]
    graphs.write_text("a -b-> c d\n?\ne -f-> g h\n")
    assert "graphs:2: this one is unknown (skipped)" in g2t("inspect", graphs, "--skip-invalid").stderr
    graphs.write_text("a -b-> c d\nshort\n")
    assert "graphs:2: the reader `arrows` failed here (ValueError" in g2t("inspect", graphs, ok=False).stderr
