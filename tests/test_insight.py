"""`g2t attention` and its page, node states, and the encoder as a module."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from browsers import PHONE, chromium_page, said
from conftest import g2t
from helpers import parse
from test_backbone import make_backbone
from test_model import ITEMS, encoder, neighbours
from test_plugins import plugin  # noqa: F401

import graph2text
from graph2text.core import plugins
from graph2text.core.devices import CPU
from graph2text.core.example import Edge
from graph2text.datasets.samples import pairs
from graph2text.kinds.sequence.batch import collate
from graph2text.nn.watching import watching_subgraphs

AMR = """(w / want-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Mira" :op2 "<b>Holt"))
    :ARG1 (s / sell-01 :ARG0 p :ARG1 (b / boat)))"""
SMALL = {"steps": 1, "width": 8, "heads": 2, "feed_forward": 8, "beam": 1, "device": "cpu"}


@pytest.fixture(scope="module")
def models(files, model, tree_model, trees, tmp_path_factory):
    """Gives a model of each way of reading, with graphs for it."""
    folder = tmp_path_factory.mktemp("insight")
    (folder / "kg").write_text(pairs.as_table(pairs.biographies(6)), encoding="utf-8")
    t5, amr, treebank = make_backbone(folder / "t5"), files / "dev.amr", trees / "dev.conllu"
    ways = {
        "linear": (amr, {"subwords": False}, {"encoder": "transformer"}),
        "triples": (folder / "kg", {"task": "kg"}, {}),
        "backbone": (amr, {"backbone": t5, "prompt": "say:"}, {}),
        "backbone-triples": (folder / "kg", {"task": "kg", "backbone": t5}, {}),
        "tree-as-sequence": (treebank, {"task": "sr"}, {"mode": "sequence"}),
        "gat": (treebank, {"task": "sr"}, {"encoder": "gat"}),
    }
    made = {"sequence": (graph2text.load(model), amr), "tree": (graph2text.load(tree_model), treebank)}

    def get(name):
        if name not in made:
            graphs, preparing, settings = ways[name]
            data = graph2text.preprocess(graphs, folder / f"{name}-data", **preparing)
            made[name] = graph2text.train(data, folder / name, **SMALL, **settings), graphs
        return made[name][0], graph2text.read(made[name][1])[:3]

    return get


@pytest.mark.parametrize("backend", ["dense", "sparse"])
@pytest.mark.parametrize("attention", ["additive", "dot", "gatv2"])
@torch.no_grad()
def test_the_weights_are_those_that_the_layer_used(backend, attention, plugin):  # noqa: F811
    plugins.load_file(plugin)
    model, item = encoder(backend=backend, attention=attention, encoder_layers=2), ITEMS[0]
    graph, x, calls = collate([item], False, CPU).graph, torch.randn(len(item.nodes), 8), []
    expected = model(graph, x)
    for scorer in (scorer for layer in model.layers for scorer in layer.scorers):
        scorer.register_forward_hook(lambda _, inputs, z: calls.append((inputs[1], z)))
    with watching_subgraphs(model) as seen:
        assert torch.equal(model(graph, x), expected)
    watched = [(name, seen[name][layer]) for layer in range(2) for name in model.settings.subgraphs]
    for (name, weights), (values, z) in zip(watched, calls, strict=True):
        torch.testing.assert_close(torch.einsum("hij,jhd->ihd", weights, values), z, atol=1e-5, rtol=1e-4)
        for i in range(len(x)):
            assert weights[0, i].nonzero().flatten().tolist() == neighbours(item, name, i)


@pytest.mark.parametrize(
    "name, subgraphs",
    [
        ("sequence", "full connected default reverse"),
        ("linear", "full"),
        ("backbone", "default reverse backbone"),
        ("tree", "default reverse"),
        ("gat", "connected"),
    ],
)
def test_every_kind_gives_its_weights(name, subgraphs, models, tmp_path):
    model, examples = models(name)
    arrays = model.attention(examples, item=2, out=tmp_path / "weights.npz")
    assert arrays["text"] == model.generate(examples)[1]
    assert [key for key in arrays if "/" in key] == [f"encoder/{each}" for each in subgraphs.split()]
    nodes, steps, stored = len(arrays["nodes"]), len(arrays["steps"]), np.load(tmp_path / "weights.npz")
    for key, weights in arrays.items():
        assert np.array_equal(stored[key], weights)
        if weights.dtype.kind == "f":
            assert weights.shape[-2:] == (nodes if "/" in key else steps, nodes)
            assert np.allclose(weights.sum(axis=-1), 1, atol=1e-4)
    assert ("pointer" in arrays) == (name in ("tree", "gat")) != ("decoder" in arrays)


def test_the_pointers_steps_multiply_to_the_score_of_the_order(models):
    model, examples = models("tree")
    distinct = next(e for e in examples if len({n.label for n in e.graph.nodes}) == len(e.graph.nodes))
    arrays = model.attention([distinct])
    chances = arrays["pointer"][np.arange(len(arrays["picked"])), arrays["picked"]]
    assert sum(map(math.log, chances)) == pytest.approx(model.decode([distinct])[0]["score"], abs=1e-3)


def test_the_command_refuses_before_it_writes(model, files, tmp_path):
    command = "attention", model, files / "dev.amr", "--out"
    assert "ends in .html or .npz" in g2t(*command, tmp_path / "a.txt", ok=False).stderr
    assert "the last is 20" in g2t(*command, tmp_path / "a.npz", "--item", 21, ok=False).stderr
    assert not list(tmp_path.iterdir())


def test_the_page_draws_the_arrays_on_the_graph(model, tree_model, trees, tmp_path):
    command = "attention", model, "-", "--out"
    text = g2t(*command, tmp_path / "a.html", stdin=AMR).stdout.strip()
    g2t(*command, tmp_path / "a.npz", stdin=AMR)
    g2t("attention", tree_model, trees / "dev.conllu", "--out", tmp_path / "tree.html")
    arrays = np.load(tmp_path / "a.npz")

    def shows(page, weights):
        shown = [float(share.rstrip("%") or 0) / 100 for share in said(page, ".share")]
        return np.allclose(shown, weights, atol=0.016)

    with chromium_page() as page:
        page.goto((tmp_path / "a.html").as_uri())
        page.locator("#steps button").nth(2).click()
        assert said(page, "header .text") == [text] and "Mira <b>Holt" in said(page, ".node text")
        assert shows(page, arrays["decoder"][:, :, 2].mean(axis=(0, 1)))
        page.locator(".node").nth(3).click()
        assert shows(page, arrays["encoder/full"][:, :, 3].mean(axis=(0, 1)))
        page.select_option("#view", label="the encoder: connected")
        page.get_by_title("layer 2, head 3").click()
        assert shows(page, arrays["encoder/connected"][1, 2, 3])
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.goto((tmp_path / "tree.html").as_uri())
        page.locator("#steps button").first.click()
        assert said(page, "#status")[0].startswith("Step 1 picks") and "100%" in said(page, ".share")


def shuffled(example, order):
    """Node i of the result is node order[i] of the example."""
    graph, new = example.graph, {old: i for i, old in enumerate(order)}
    edges = [Edge(new[s], label, new[t], kind) for s, label, t, kind in graph.edges]
    nodes = [graph.nodes[i] for i in order]
    return replace(
        example, graph=replace(graph, nodes=nodes, edges=edges, root=new[graph.root], ordered=False)
    )


@pytest.mark.parametrize("name", ["triples", "backbone-triples", "tree", "tree-as-sequence"])
def test_states_follow_their_nodes_when_the_nodes_are_renumbered(name, models):
    model, examples = models(name)
    example = examples[0]
    order = random.Random(0).sample(range(size := len(example.graph.nodes)), size)
    before, *_, after = model.node_states([*examples, shuffled(example, order)])
    assert len(np.unique(before, axis=0)) == size and np.allclose(after, before[order], atol=1e-4)


@pytest.mark.parametrize("name", ["sequence", "linear", "backbone"])
def test_a_nodes_state_is_the_mean_over_its_own_pieces(name, models):
    (model, _), example = models(name), parse(AMR.replace("<b>", ""))
    loaded, labels = model._opened.network(), [node.label for node in example.graph.nodes]
    (network,), codec = loaded.networks, loaded.codec
    batch, owners = network.collate([codec.encode(example)]), np.array(codec.owners(example, network.linear))
    boat, (states,) = labels.index("boat"), model.node_states([example])
    spelt = "".join(codec.vocabulary.pieces[i] for i in batch.pieces[owners == boat])
    assert spelt.strip("▁") == "boat" or (name == "linear" and len(spelt.split()) == 1)
    with torch.no_grad():
        read = network.encode(batch).nodes.states[0]
    assert np.allclose(states[boat], read[owners == boat].mean(dim=0), atol=1e-5)
    assert np.array_equal(states[labels.index("Mira")], states[labels.index("name")])
    assert np.array_equal(states[labels.index("-")], states[labels.index("person")])


@pytest.mark.parametrize("name", ["sequence", "backbone", "tree"])
def test_the_encoder_starts_as_the_models_and_can_be_fine_tuned_apart_from_it(name, models):
    model, examples = models(name)
    before, module = model.node_states(examples), model.encoder()
    assert all(np.allclose(a.detach(), b, atol=1e-4) for a, b in zip(module(examples), before, strict=True))
    optimizer = torch.optim.Adam(module.train().parameters(), 0.02)
    for _ in range(5):
        optimizer.zero_grad()
        (torch.cat(module(examples))[:, 0] - 5).square().mean().backward()
        optimizer.step()
    assert module.network.training
    unused = [
        key for key, weight in module.named_parameters() if weight.requires_grad and weight.grad is None
    ]
    assert all("tagger" in key for key in unused)
    assert torch.cat(module.eval()(examples))[:, 0].mean() > np.concatenate(before)[:, 0].mean() + 0.1
    assert all(map(np.array_equal, model.node_states(examples), before))
