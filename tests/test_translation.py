"""Sentences as sources, and graphs that users bring."""

import json

import pytest
import spacy
from conftest import INPUTS, TOY, g2t, write_treebank
from spacy.training import Example as Annotated

from graph2text.core import trust
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.datasets.samples.pairs import translate
from graph2text.datasets.samples.trees import treebank
from graph2text.formats import read_items
from graph2text.formats.trees.parser import parse
from graph2text.graphs.heterograph import subgraph_edges
from graph2text.graphs.levi import levi_graph, linearize
from graph2text.graphs.trees import heads_of
from graph2text.models.folder import ModelConfig
from graph2text.prepared.corpus import PreparedCorpus

EXAMPLES = treebank(860)
TREEBANK = INPUTS / "conllu" / "header-comment.conllu"
SIX = ("full", "connected", "default", "reverse", "forward", "backward")


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def translator(trees, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nmt")
    targets = write(folder / "train.txt", (translate(example.graph) for example in EXAMPLES[:800]))
    g2t(
        "preprocess",
        "--task",
        "nmt",
        "--train",
        trees / "train.conllu",
        "--train-target",
        targets,
        "--out",
        folder / "data",
    )
    g2t("train", folder / "data", "--out", folder / "model", *TOY, "--steps", 60)
    return folder / "model"


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """A spaCy parser that has had a few steps on the synthetic treebank."""
    spacy.util.fix_random_seed(0)
    nlp, annotated = spacy.blank("en"), []
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    for example in EXAMPLES[:40]:
        words, labels = (
            [n.attributes["form"] for n in example.graph.nodes],
            {e.target: e.label for e in example.graph.edges},
        )
        heads = [i if head < 0 else head for i, head in enumerate(heads_of(example.graph))]
        facts = {"words": words, "heads": heads, "deps": [labels.get(i, "ROOT") for i in range(len(words))]}
        annotated.append(Annotated.from_dict(spacy.tokens.Doc(nlp.vocab, words), facts))
    nlp.initialize(lambda: annotated)
    for _ in range(5):
        nlp.update(annotated)
    nlp.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return folder


def test_a_sentences_levi_graph_has_words_first_and_joins_neighbours():
    nodes = [Node(word) for word in ("old", "otters", "swim")]
    graph = Graph(nodes, [Edge(1, "amod", 0), Edge(2, "nsubj", 1)], 2, ordered=True)
    levi = levi_graph(graph).split(lambda node: ["ot", "ters"] if node.label == "otters" else [node.label])
    edges = {
        kind: sorted((levi.nodes[s], levi.nodes[t]) for s, t in pairs) for kind, pairs in levi.edges().items()
    }
    assert levi.nodes == ["old", "ot", "ters", "swim", ":amod", ":nsubj"] and linearize(graph) == nodes
    assert edges["forward"] == [("old", "ot"), ("ot", "ters"), ("ters", "swim")]
    assert edges["backward"] == [("ot", "old"), ("swim", "ters"), ("ters", "ot")]
    assert edges["default"] == [
        (":amod", "old"),
        (":nsubj", "ot"),
        ("ot", "ters"),
        ("swim", ":nsubj"),
        ("ters", ":amod"),
    ]


def test_a_translator_reads_forms_over_six_subgraphs(translator):
    description = ModelConfig.load(translator)
    assert description.settings.subgraphs == SIX
    (example, _), codec = read_items([str(TREEBANK)]), description.codec
    item = codec.encode(example)
    assert codec.decode(item.linear.tolist(), item) == "Otters open gates ."
    graph = description.network().collate([item, item]).graph
    sizes = {name: len(subgraph_edges(graph, name)[0]) - graph.num_nodes() for name in SIX[1:]}
    assert sizes["forward"] == sizes["backward"] == 2 * (len(item.linear) - 1)
    assert sizes["connected"] > sizes["default"] + sizes["reverse"]


def test_targets_are_lines_or_a_treebank_and_must_match(tmp_path):
    preprocess = "preprocess", "--task", "nmt", "--out", tmp_path / "data", "--train"
    (tmp_path / "converted").write_bytes(g2t("inspect", TREEBANK, "--json").stdout_bytes)
    lines, stored = write(tmp_path / "lines", ["Otters open gates.", "The café closed."]), set()
    for source, target in [(TREEBANK, TREEBANK), (TREEBANK, lines), (tmp_path / "converted", lines)]:
        assert "no translations" in g2t(*preprocess, source, ok=False).stderr
        g2t(*preprocess, source, "--train-target", target)
        stored.add(PreparedCorpus(tmp_path / "data").fingerprint)
    assert len(stored) == 1
    message = g2t(*preprocess, TREEBANK, "--train-target", "-", stdin="a\nb\nc\n", ok=False).stderr
    assert "has 3 items but" in message and "has 2;" in message


def test_plain_text_is_a_chain(translator, tmp_path):
    source = write(tmp_path / "source", [example.texts[0] for example in EXAMPLES[:20]])
    g2t(
        "preprocess", "--task", "nmt", "--train", source, "--train-target", source, "--out", tmp_path / "data"
    )
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 1)
    decode = "decode", tmp_path / "model", "-", "--beam", 1
    assert g2t(*decode, "--skip-invalid", stdin="a\n\nb\n\n").stdout.split("\n")[1::2] == ["", ""]
    assert "-:2: this line is empty" in g2t(*decode, stdin="a\n\nb\n", ok=False).stderr
    assert "seems a table" in g2t(*decode, stdin="A dog.\tEin Hund.\n", ok=False).stderr
    assert len(g2t("decode", translator, "-", "--beam", 1, stdin="Hello\n").stdout.splitlines()) == 1
    assert "was a plain sentence" in g2t("decode", tmp_path / "model", TREEBANK, ok=False).stderr
    assert "--parser" in g2t("decode", translator, source, ok=False).stderr


def test_a_parser_gives_one_tree_a_line_and_the_model_remembers_it(parser, translator, tmp_path):
    texts = [f"{a.texts[0]}  {b.texts[0]}" for a, b in zip(EXAMPLES[:10], EXAMPLES[10:], strict=False)]
    source = write(tmp_path / "source", texts)
    trust.grant(str(parser))
    parsed = parse(list(read_items([str(source)], "text")), str(parser))
    for example, text in zip(parsed, texts, strict=True):
        assert heads_of(example.graph).count(-1) == 1
        assert "".join(node.label for node in example.graph.nodes) == text.replace(" ", "")
    flags = (
        "--task",
        "nmt",
        "--train",
        source,
        "--train-target",
        source,
        "--out",
        tmp_path / "data",
        "--parser",
    )
    assert "cannot be loaded" in g2t("preprocess", *flags, tmp_path / "absent", ok=False).stderr
    g2t("preprocess", *flags, parser)
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 1)
    trees = write_treebank(tmp_path / "trees", [Example(example.id, example.graph) for example in parsed])
    for model, told in [(tmp_path / "model", []), (translator, ["--parser", parser])]:
        score = "score", model, "--target", source
        assert g2t(*score, source, *told).stdout == g2t(*score, trees).stdout


def test_edge_lists_in_one_file_or_two(tmp_path):
    nodes, edges = (
        ["sleep :ARG0 cat gnode", "rain"],
        ["(0,1,d) (1,0,r) (1,2,d) (0,2,f) (3,0,g) (0,0,s)", "(0,0,s)"],
    )
    joined = write(tmp_path / "joined", map("\t".join, zip(nodes, edges, strict=True)))
    apart = [write(tmp_path / "nodes", nodes), write(tmp_path / "edges", edges)]
    converted = g2t("inspect", joined, "--json").stdout
    assert g2t("inspect", apart[0], "--edges", apart[1], "--json").stdout == converted
    (tmp_path / "jsonl").write_text(converted)
    example, _ = examples = list(read_items([str(joined)]))
    assert list(read_items([str(tmp_path / "jsonl")])) == examples
    assert levi_graph(example.graph).edges() == {
        "default": [(0, 1), (1, 2)], "reverse": [(1, 0), (2, 1)], "self": [(0, 0), (1, 1), (2, 2), (3, 3)],
        "forward": [(0, 2)], "backward": [(2, 0)], "global": [(3, 0)],
    }  # fmt: skip
    targets = write(tmp_path / "targets", ["the cat sleeps", "it rains"])
    flags = (
        "--train",
        apart[0],
        "--train-edges",
        apart[1],
        "--train-target",
        targets,
        "--dev",
        joined,
        "--dev-target",
        targets,
    )
    g2t("preprocess", *flags, "--out", tmp_path / "data")
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 40)
    assert ModelConfig.load(tmp_path / "model").settings.subgraphs == (*SIX, "global")
    assert g2t("decode", tmp_path / "model", apart[0], "--edges", apart[1]).stdout == targets.read_text()
    assert "was a Levi graph" in g2t("decode", tmp_path / "model", "-", stdin="(a / b)", ok=False).stderr


@pytest.mark.parametrize(
    "line, cause",
    [
        ("a b\t(0,2,d)", "no node 2"),
        ("a b\t(0,1,d) (0,1", "`(0,1` is no edge"),
        ("(0,1,d) (1,0,r)", "--edges"),
    ],
)
def test_bad_edge_lists(line, cause, tmp_path):
    assert cause in g2t("inspect", "-", stdin=line, ok=False).stderr
    short = write(tmp_path / "edges", ["(0,0,s)"])
    assert "has 1 lines but - has 2" in g2t("inspect", "-", "--edges", short, stdin="a\nb\n", ok=False).stderr


def test_an_edges_own_type_becomes_a_subgraph_that_the_model_uses(tmp_path):
    def graph(kind, **fields):
        return json.dumps({"nodes": ["rain", "flood"], "edges": [[0, "", 1, kind]], **fields})

    texts = {"cause": "rain makes a flood", "time": "first rain and then flood"}
    path = write(tmp_path / "graphs", [graph(kind, text=text) for kind, text in texts.items()])
    g2t("preprocess", "--task", "kg", "--train", path, "--dev", path, "--out", tmp_path / "data")
    train = "train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 80
    assert "did you mean `cause`" in g2t(*train, "--set", "subgraphs=full,caus", ok=False).stderr
    g2t(*train)
    assert g2t("decode", tmp_path / "model", path).stdout.splitlines() == list(texts.values())
    view = json.loads(g2t("inspect", path, "--item", 1, "--json").stdout)
    assert view["subgraphs"]["cause"] == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert "type `place`" in g2t("decode", tmp_path / "model", "-", stdin=graph("place"), ok=False).stderr
