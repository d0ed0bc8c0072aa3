import random
from dataclasses import replace

import pytest
from helpers import WORDS, random_sentence, task_input

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import FUSE, SPACE, spell
from graph2text.datasets.samples.trees import treebank
from graph2text.formats import read_items
from graph2text.formats.trees import conllu
from graph2text.graphs.pairing import match, pair
from graph2text.graphs.trees import Word, derive_hints, heads_of, labelled_graph, unordered
from graph2text.kinds.tree.counting import learn_lexicon
from graph2text.kinds.tree.lifting import find_lifts, hosts_after
from graph2text.kinds.tree.treesort import Member, tree_linearize, tree_sort
from graph2text.text.edits import CASES, apply_edits, find_case, find_edits, fold
from graph2text.text.spacing import Spacing, mark


def parse(text):
    return list(conllu.read(enumerate(text.split("\n"), 1), "input", shuffled=True))


def words(*forms, **attributes):
    return [Node(form, {"form": form, **attributes}) for form in forms]


def test_hints_are_ranks_outwards_and_a_lone_conj_has_none():
    relations = {0: "punct", 1: "nsubj", 2: "compound:prt", 4: "conj", 5: "obj", 6: "punct"}
    edges = [Edge(3, label, i) for i, label in relations.items()] + [Edge(6, "conj", 7)]
    graph = derive_hints(Graph(words(*"abcdefgh"), edges, 3, ordered=True))
    assert [node.attributes.get("lin") for node in graph.nodes] == [-2, None, -1, None, 1, None, 2, None]


@pytest.mark.parametrize("seed", range(30))
def test_the_input_ignores_order_and_forms(seed):
    """Equal lemmas force the canonical order to look into subtrees."""
    rng, graph = random.Random(seed), random_sentence(seed, 14, roots=1 + seed % 2)
    graph = replace(graph, nodes=[Node(rng.choice("ab"), node.attributes) for node in graph.nodes])
    new = rng.sample(range(len(graph.nodes)), len(graph.nodes))
    nodes = [Node(graph.nodes[new.index(i)].label, {"upos": "NOUN"}) for i in range(len(new))]
    edges = [Edge(new[s], label, new[t]) for s, label, t, _ in rng.sample(graph.edges, len(graph.edges))]
    shuffled = Graph(nodes, edges, new[graph.root])
    assert unordered(shuffled)[0] == unordered(graph)[0]
    assert labelled_graph(shuffled) == labelled_graph(graph)


def test_tree_sort_on_the_papers_figure():
    # Both of my dogs like eating sausages
    members = tree_sort([4, 3, 3, 0, -1, 4, 5], range(7))
    families = [(-1, [4]), (4, [0, 4, 5]), (0, [0, 3]), (3, [1, 2, 3]), (5, [5, 6])]
    assert members == [Member(word, head) for head, family in families for word in family]


def test_lifting_reaches_orders_that_are_not_projective():
    reached = {False: 0, True: 0}
    for seed in range(200):
        heads = heads_of(random_sentence(seed, 5))
        places = list(range(len(heads)))
        lifts = find_lifts(heads, places, [False] * len(heads))
        projective = tree_linearize(tree_sort(heads, places)) == places
        assert any(lifts) != projective
        assert tree_linearize(tree_sort(hosts_after(heads, lifts), places)) == places
        assert not any(find_lifts(heads, places, [True] * len(heads)))
        reached[projective] += 1
    assert min(reached.values()) > 20


@pytest.mark.parametrize("seed", range(20))
def test_any_lifts_give_a_permutation(seed):
    rng, heads = random.Random(seed), heads_of(random_sentence(seed, 30, roots=1 + seed % 3))
    hosts = hosts_after(heads, [rng.randrange(4) for _ in heads])
    assert sorted(tree_linearize(tree_sort(hosts, rng.sample(range(99), len(heads))))) == list(
        range(len(heads))
    )


def test_edits_turn_any_lemma_into_any_form():
    rng = random.Random(0)
    pairs = [
        ("가깝+ㄴ", "가까운"),
        ("γράφω", "έγραψα"),
        ("be", "Is"),
        ("İz", "İzi"),
        ("usa", "USA"),
        ("a", ""),
    ]
    pairs += [(rng.choice(WORDS), "".join(rng.sample(WORDS, 2))[rng.randrange(3) :]) for _ in range(200)]
    for lemma, form in pairs:
        assert fold(apply_edits(lemma, find_edits(lemma, form))) == fold(form)
    for lemma, form in pairs[:5]:
        assert CASES[find_case(lemma, form)](apply_edits(lemma, find_edits(lemma, form))) == form


def test_the_table_holds_forms_only_where_tags_decide_them():
    def sentence(lemma, form, upos):
        return Graph([Node(lemma, {"form": form, "upos": upos})], [], ordered=True)

    seen = [("goose", "geese", "NOUN")] * 2 + [
        ("使う", "使わ", "VERB"),
        ("使う", "使っ", "VERB"),
        ("見る", "見", "VERB"),
    ]
    lexicon = learn_lexicon([sentence(*word) for word in seen])
    assert lexicon.known_forms(Word("obj", "Goose", "NOUN", "_", "_", 0)) == ["geese"]
    assert lexicon.known_forms(Word("root", "見る", "VERB", "_", "_", 0)) == []
    lexicon = learn_lexicon([sentence(*word) for word in seen * 5])
    assert lexicon.known_forms(Word("root", "使う", "VERB", "_", "_", 0)) == ["使わ", "使っ"]


def test_contractions_and_clitics_are_learnt():
    seen = words("de", token="du", token_words=2) + words("le") + words("dar", token="darle", token_words=2)
    spacing = Spacing.learn([Graph([*seen, *words("le", space_after=False), *words(".")], [], ordered=True)])
    nodes = words("De", "le", "ver", "le", "de", "la", "fin")
    spacing.join(nodes, [FUSE, SPACE] * 3 + [FUSE])
    assert spell(Graph(nodes, [], ordered=True)) == "Du verle de la fin"


@pytest.mark.parametrize("text", ["水獺|打開|Port| Velm|的|門|,|好|。", "Rain|,| (|not| snow|)|."])
def test_spacing_follows_the_characters_if_the_treebank_has_none(text):
    nodes = words(*text.replace(" ", "").split("|"))
    Spacing.learn([Graph(words("a", "b"), [], ordered=True)]).join(nodes, [SPACE] * len(nodes))
    assert spell(Graph(nodes, [], ordered=True)) == text.replace("|", "")


def test_a_sequence_models_target_gives_both_text_and_forms():
    graphs = [example.graph for example in treebank(40)]
    spacing = Spacing.learn(graphs)
    for view in ("text", "forms"):
        assert [spell(spacing.unmark(mark(graph)), view) for graph in graphs] == [
            spell(g, view) for g in graphs
        ]


@pytest.mark.parametrize("deep", [False, True])
@pytest.mark.parametrize("positions", [False, True])
def test_pairing_restores_the_sentence_and_leaves_the_input_alone(deep, positions):
    rng = random.Random(0)
    for reference in treebank(60):
        (example,) = parse(task_input(reference, rng, positions, deep))
        paired = pair(example, reference)
        assert spell(paired.graph) == reference.texts[0]
        assert unordered(paired.graph)[0] == unordered(example.graph)[0]


@pytest.mark.parametrize("positions", [False, True])
def test_another_sentence_is_no_pair(positions):
    (example,) = parse(task_input(treebank(1)[0], random.Random(0), positions))
    with pytest.raises(UserError, match="is not the sentence at other:7"):
        pair(example, Example("1", random_sentence(1), path="other", line=7))


@pytest.mark.parametrize("track, least", [("t1", 0.995), ("t2", 0.99)])
def test_matching_by_lemma_finds_the_official_positions(track, least, corpora):
    paths = corpora / f"sr/sr19-en_partut/train.{track}.conllu.gz", corpora / "ud/en_partut/train.conllu.gz"
    right = []
    for example, reference in zip(*(read_items([str(path)]) for path in paths), strict=True):
        found = match(example.graph, reference.graph)
        right += [
            found.get(i) == node.attributes.get("position") for i, node in enumerate(example.graph.nodes)
        ]
    assert sum(right) / len(right) > least
