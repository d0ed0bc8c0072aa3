import itertools
import random
from dataclasses import replace

import pytest
import torch
from helpers import random_sentence

from graph2text.core.example import Edge, Graph, Node
from graph2text.graphs.trees import derive_hints, unordered
from graph2text.kinds.tree.batch import Families, Gaps, Trees, collate_trees
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.counting import learn_lexicon
from graph2text.kinds.tree.generation import realize
from graph2text.kinds.tree.items import END, encode_sentence
from graph2text.kinds.tree.network import Realizer
from graph2text.kinds.tree.ordering import Search, find_orders
from graph2text.kinds.tree.treesort import tree_linearize, tree_sort
from graph2text.settings import Preprocessing, TreeSettings, resolve
from graph2text.settings.tree import PRESETS

CPU = torch.device("cpu")
GRAPHS = [random_sentence(seed, roots=1 + seed % 2) for seed in range(12)]
LEXICON = learn_lexicon(GRAPHS * 2)
CODEC = TreeCodec(Preprocessing(task="sr"), LEXICON)
SIZES = {"width": 16, "heads": 2, "feed_forward": 24, "encoder_layers": 2, "dropout": 0, "word_dropout": 0}
GAT = {"encoder": "gat"}
VARIANTS = [
    {}, PRESETS["paper"] | SIZES, GAT | {"encoder_layers": 0}, GAT | {"neighbours": "all"},
    GAT | {"neighbours": "dependents"}, GAT | {"combine": "concat"}, {"candidate_term": False},
    {"pointing": "sentence"}, {"family_layers": 1, "sentence_lstm": True, "tagging": True},
]  # fmt: skip


def pointer_loss(pointer, g, families):
    return torch.nn.functional.cross_entropy(*pointer(g, families), reduction="sum")


def network(lexicon=LEXICON, **changes):
    torch.manual_seed(0)
    model = Realizer(lexicon, resolve(TreeSettings, SIZES, changes)).eval()
    torch.nn.init.normal_(model.embedding.weight, std=0.1)
    return model


def batch_of(graphs, model):
    return collate_trees([encode_sentence(graph, LEXICON) for graph in graphs], model.settings, False, CPU)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_batch_equals_its_items_and_every_weight_learns(variant):
    model, graphs = network(**variant), [*GRAPHS[:3], *map(derive_hints, GRAPHS[3:6])]
    together = model(batch_of(graphs, model))
    torch.testing.assert_close(together, sum(model(batch_of([graph], model)) for graph in graphs))
    together.backward()
    assert not [name for name, weight in model.named_parameters() if weight.grad is None]
    outputs = realize(model, CODEC, graphs, 3)
    alone = realize(model, CODEC, graphs, 3, batch_size=1)
    assert [output.score for output in outputs] == pytest.approx([output.score for output in alone], abs=1e-4)
    assert [output.text for output in outputs] == [output.text for output in alone]


@torch.no_grad()
@pytest.mark.parametrize("neighbours", ["both", "dependents", "all"])
@pytest.mark.parametrize("backend", ["dense", "sparse"])
def test_graph_attention_follows_the_papers_equations(neighbours, backend):
    model = network(**GAT, neighbours=neighbours, backend=backend)
    trees, heads = batch_of(GRAPHS[:1], model).trees, unordered(GRAPHS[0])[0].heads
    g = torch.stack([sum(model.embedding.weight[i] for i in row if i) * 4 for row in trees.attributes])
    total = g
    for layer in model.encoder.layers:
        rows = []
        for i in range(len(g)):
            near = [j for j in range(len(g)) if j == i or heads[j] == i or neighbours == "all"]
            near += [heads[i]] * (neighbours == "both" and heads[i] >= 0)
            parts = []
            for k in (slice(0, 8), slice(8, 16)):
                e = torch.stack([layer.w(g[i])[k] @ layer.w(g[j])[k] / 8**0.5 for j in near])
                parts.append(e.softmax(dim=0) @ g[near, k])
            rows.append(torch.cat(parts))
        g = torch.stack(rows) + layer.feed_forward(torch.stack(rows))
        total = total + g
    torch.testing.assert_close(model.encode(trees)[1], model.encoder.norm(total), atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_the_pointer_follows_the_papers_equations():
    model = network(pair_term=False, roles=False, lifting=False)
    batch, pointer = batch_of(GRAPHS[:1], model), model.pointer
    g, words, families = model.encode(batch.trees)[1], batch.families.word, batch.families.family
    last, state, loss = torch.zeros(16), None, 0
    for t in range(len(words)):
        h, state = pointer.lstm(last[None], state)
        candidates = g[words[t:][families[t:] == families[t]]]
        u = candidates @ pointer.w1(h[0]) + candidates @ pointer.w2(candidates.sum(dim=0))
        loss, last = loss - (u / 4).log_softmax(dim=0)[0], g[words[t]]
    torch.testing.assert_close(pointer_loss(pointer, g, batch.families), loss)


@torch.no_grad()
@pytest.mark.parametrize("seed", range(8))
def test_a_wide_beam_finds_the_best_of_all_orders(seed):
    model, graph = network(family_layers=seed % 2), random_sentence(100 + seed, 5, roots=1 + seed % 2)
    trees = Trees([encode_sentence(graph, LEXICON)], CPU)
    g, heads = model.encode(trees)[1], unordered(graph)[0].heads
    orders = {tuple(tree_sort(heads, places)) for places in itertools.permutations(range(len(heads)))}
    scores = {order: -float(pointer_loss(model.pointer, g, Families(trees, [order]))) for order in orders}
    (found,) = find_orders([(model.pointer, g)], trees, [Search(unordered(graph)[0], heads, 120, torch.inf)])
    expected = {tuple(tree_linearize(order)): score for order, score in scores.items()}
    assert {tuple(order.tokens): order.score for order in found} == pytest.approx(expected, abs=1e-4)
    assert found[0].score == pytest.approx(max(scores.values()), abs=1e-3)
    assert torch.tensor(list(scores.values())).exp().sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("variant", [{}, {"pointing": "sentence"}])
@pytest.mark.parametrize("beam", [1, 4])
def test_every_word_comes_out_once_however_odd_the_tree(variant, beam):
    rng = random.Random(0)

    def with_wild_hints(graph):
        return replace(graph, nodes=[Node(n.label, {"lin": rng.randint(-3, 3)}) for n in graph.nodes])

    nodes = [Node(f"w{i}") for i in range(60)]
    graphs = [random_sentence(seed, 25, roots=1 + seed % 3) for seed in range(20)]
    graphs += [
        *map(with_wild_hints, graphs),
        Graph(nodes[:1], []),
        Graph(nodes, []),
        Graph([Node(""), Node("_")], []),
    ]
    graphs += [
        Graph(nodes, [Edge(head(i), "x", i) for i in range(1, 60)]) for head in (lambda i: 0, lambda i: i - 1)
    ]
    for graph, output in zip(graphs, realize(network(**variant), CODEC, graphs, beam), strict=True):
        assert sorted(node.label for node in output.sentence.nodes) == sorted(
            node.label for node in graph.nodes
        )
        assert -torch.inf < output.score <= 0


def test_an_untrained_model_obeys_hints_and_keeps_numbers():
    graphs = [derive_hints(random_sentence(seed, 15)) for seed in range(30)]
    for graph, output in zip(graphs, realize(network(), CODEC, graphs, 2), strict=True):
        place = {node.label: i for i, node in enumerate(output.sentence.nodes)}
        for head, node in enumerate(graph.nodes):
            family = [graph.nodes[edge.target] for edge in graph.edges if edge.source == head]
            ranks = {node.label: 0} | {n.label: n.attributes["lin"] for n in family if "lin" in n.attributes}
            assert sorted(ranks, key=ranks.get) == sorted(ranks, key=place.get)
        for node in output.sentence.nodes:
            assert [*filter(str.isdigit, node.label)] == [*filter(str.isdigit, node.attributes["form"])]


@torch.no_grad()
def test_spelling_step_by_step_equals_teacher_forcing():
    speller, captured = network().speller, []
    speller.output[-1].bias[END] += 0.05
    letters, context = batch_of(GRAPHS, network()).letters, torch.randn(1, 16)
    speller.output.register_forward_hook(lambda module, inputs, output: captured.append(output))
    edits = speller.spell(context, letters[:1])
    edits[0, -1] = END
    speller(context, letters[:1], edits)
    assert len(captured) > 2
    torch.testing.assert_close(torch.cat(captured[:-1], dim=1)[0], captured[-1])


def test_gaps_know_where_phrases_begin_and_end():
    nodes = [Node(word, {"form": word}) for word in ("old", "otters", "mend", "nets")]
    graph = Graph(nodes, [Edge(1, "amod", 0), Edge(2, "nsubj", 1), Edge(2, "obj", 3)], 2, ordered=True)
    item = encode_sentence(graph, LEXICON)
    gaps = Gaps(Trees([item, item], CPU), [item.token_words.tolist()] * 2)
    edges = torch.tensor([[0, 0, 1, 1], [0, 1, 2, 2], [0, 2, 3, 4], [3, 3, 4, 4]])
    assert torch.equal(gaps.edges, torch.cat([edges, edges + 5]))


def test_no_tensor_is_made_on_the_default_device(monkeypatch):
    lexicon = replace(LEXICON, function_words=[["the", "the", "DET"]])
    model = network(lexicon, backend="dense", dropout=0.1, word_dropout=0.1, form_table=False)
    items = [encode_sentence(graph, lexicon) for graph in GRAPHS]
    expected = realize(model, replace(CODEC, lexicon=lexicon), GRAPHS, 2)
    from graph2text.kinds.tree import batch as tree_batch

    def on_the_cpu(*arguments, build=tree_batch.heterograph):  # DGL builds on the default device
        with torch.device("cpu"):
            return build(*arguments)

    monkeypatch.setattr(tree_batch, "heterograph", on_the_cpu)
    with torch.device("meta"):
        assert realize(model, replace(CODEC, lexicon=lexicon), GRAPHS, 2) == expected
        assert model.train()(collate_trees(items, model.settings, True, CPU)).device == CPU


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_agrees_with_the_cpu():
    expected, actual = (realize(network().to(device), CODEC, GRAPHS, 3) for device in ("cpu", "cuda"))
    assert [output.score for output in actual] == pytest.approx(
        [output.score for output in expected], abs=1e-2
    )
