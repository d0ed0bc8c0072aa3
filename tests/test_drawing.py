import json
import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
import torch
from conftest import INPUTS, g2t
from helpers import parse, random_graph
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from graph2text.api.loading import LoadedModel
from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Graph, Node
from graph2text.drawing.graphs import draw
from graph2text.drawing.placement import HEIGHT, place
from graph2text.kinds.interface import Output
from graph2text.kinds.sequence.attention import attend
from graph2text.training import curves
from graph2text.training.checkpoint import Validation

HISTORY = [
    Validation(100 * i, i / 2, 9.0 * i, 0.01 / i, 4 / i, 5 / i, bleu) for i, bleu in enumerate([3, 9, 7], 1)
]


def elements(document, kind):
    return [node for node in ElementTree.fromstring(document).iter() if kind in node.get("class", "").split()]


def texts(document, kind):
    return ["".join(node.itertext()) for node in elements(document, kind)]


@pytest.mark.parametrize("levi", [False, True])
def test_any_graph_is_drawn_whole_and_no_boxes_overlap(levi):
    for seed in range(100):
        graph = replace(random_graph(seed), levi=levi)
        placement, document = place(graph), draw(graph).document()
        for a, b in combinations(placement.boxes, 2):
            assert abs(a.y - b.y) >= HEIGHT or a.right < b.x or b.right < a.x
        assert all(
            box.right < placement.width and HEIGHT < box.y < placement.height for box in placement.boxes
        )
        assert texts(document, "node")[-len(graph.nodes) :] == [node.label for node in graph.nodes]
        assert len(elements(document, "tip")) == len(graph.edges)
        assert sorted(texts(document, "role")) == sorted(edge.label for edge in graph.edges if not levi)


def test_a_long_chain():
    graph = Graph([Node("a")] * 1500, [Edge(i, "mod", i + 1) for i in range(1499)])
    assert len({box.y for box in place(graph).boxes}) == 1


def test_inspect_draws_each_subgraph_and_labels_stay_text(tmp_path):
    label = '<script>"&\x07'
    item = {"nodes": [label, "b"], "edges": [[0, "</text>", 1]], "ordered": True, "text": "]]><i>"}
    g2t("inspect", "-", "--item", 1, "--svg", tmp_path / "a.svg", stdin=json.dumps(item))
    document = (tmp_path / "a.svg").read_bytes()
    names = ["full", "connected", "default", "reverse", "forward", "backward"]
    assert texts(document, "title") == ["Graph", "Levi graph", *(f"Subgraph: {name}" for name in names)]
    assert texts(document, "node")[0] == '<script>"& ' and texts(document, "role") == ["</text>"]
    assert texts(document, "caption")[0] == "]]><i>" and b"<script" not in document
    assert "ends in .svg" in g2t("inspect", "-", "--item", 1, "--svg", tmp_path / "a.amr", ok=False).stderr
    assert "--svg needs --item" in g2t("inspect", "-", "--svg", tmp_path / "b.svg", ok=False).stderr


def test_inspect_shows_attention(files, model, tmp_path):
    arguments = "inspect", files / "unseen.amr", "--item", 1, "--model", model
    view = json.loads(g2t(*arguments, "--json", "--svg", tmp_path / "a.svg").stdout)
    words, nodes, weights = (view["attention"][key] for key in ("words", "nodes", "weights"))
    assert "".join("".join(words).split()) == "".join(view["output"].split()) and words[-1] == "."
    assert [sum(row) for row in weights] == pytest.approx([1] * len(words), abs=1e-4)
    assert len(nodes) == len(weights[0]) == len(view["nodes"])
    assert texts((tmp_path / "a.svg").read_bytes(), "column") == nodes
    strongest = nodes[weights[0].index(max(weights[0]))]
    rows = g2t(*arguments).stdout.splitlines()[-len(words) :]
    assert rows[0].startswith(words[0]) and f"{max(weights[0]):.0%} {strongest} (" in rows[0]


def test_a_words_attention_is_that_of_its_own_pieces(model, monkeypatch):
    loaded, text = LoadedModel.open([model], device="cpu"), "Xylophones, 水獺."
    codec, example = loaded.codec, parse("(s / sleep-01)")
    target = codec.encode(example, text).target
    monkeypatch.setattr(loaded.networks[0], "attention", lambda batch: torch.eye(len(target)))
    words, _, weights = attend(loaded.networks[0], codec, example, Output(text, 0, False))
    assert words == ["Xylophones", ",", "水", "獺", "."]
    pieces = "".join(
        codec.vocabulary.pieces[i] for i, weight in zip(target, weights[0], strict=True) if weight
    )
    assert pieces.lstrip("▁").replace("<0x78>", "x") == "xylophones"


def test_a_tree_model_has_no_attention_to_show(tree_model, tmp_path):
    treebank = INPUTS / "conllu" / "header-comment.conllu"
    g2t("inspect", treebank, "--item", 1, "--model", tree_model, "--svg", tmp_path / "a.svg")
    assert texts((tmp_path / "a.svg").read_bytes(), "title")[1:3] == ["Levi graph", "Subgraph: full"]


@pytest.mark.parametrize("count, kept", [(1, "step 100, BLEU 3.00"), (3, "step 200, BLEU 9.00")])
def test_the_plot_of_a_run(tmp_path, count, kept):
    curves.plot(tmp_path, HISTORY[:count])
    document = (tmp_path / curves.PLOT).read_bytes()
    assert kept in texts(document, "caption")[0]
    heights = [float(dot.get("cy")) for dot in elements(document, "series")[0] if dot.get("cy")]
    assert sorted(range(count), key=heights.__getitem__) == [[0], [], [1, 2, 0]][count - 1]


def test_an_open_tensorboard_sees_each_step_once(tmp_path, monkeypatch):
    curves.log(tmp_path, HISTORY[:2])
    reader = EventAccumulator(str(tmp_path / curves.LOGS)).Reload()
    for _ in range(2):
        curves.log(tmp_path, HISTORY)
    assert [(e.step, e.value) for e in reader.Reload().Scalars("dev_bleu")] == [(100, 3), (200, 9), (300, 7)]
    monkeypatch.setitem(sys.modules, "torch.utils.tensorboard", None)
    with pytest.raises(UserError, match=r"\[tensorboard\]"):
        curves.log(tmp_path, [])
