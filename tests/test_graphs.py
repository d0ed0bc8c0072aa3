import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import parse, random_examples, random_graph, random_sentence, triples

from graph2text.core.example import Example, Node
from graph2text.corpus.batching import fill_batches, shuffled_batches
from graph2text.datasets.samples.amr import as_file, sample
from graph2text.formats.triples import graph_of
from graph2text.graphs import amr
from graph2text.graphs.anonymize import SLOTS, Anonymizer, locate
from graph2text.graphs.levi import levi_graph, linearize
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.settings import Preprocessing
from graph2text.tasks import analyze
from graph2text.text.words import join_words, split_words

WANT = "(w / want-01 :ARG0 (b / baker) :ARG1 (s / sleep-01 :ARG0 b :time (n / now)) :polarity -)"
VISIT = """# ::snt Mira Holt met 1,200 Velm pilots in March 1987.
(m / meet-03 :ARG0 (p / person :wiki "Q1" :name (n / name :op2 "Holt" :op1 "Mira"))
   :ARG1 (p2 / person :quant 1200 :source (c / world-region :name (n2 / name :op1 "Velm")))
   :time (d / date-entity :month 3 :year 1987))"""


def labels(nodes):
    return " ".join(node.label for node in nodes)


def entities(text):
    return analyze(parse(text), Preprocessing())[1]


def odd_text(rng):
    parts = [*"aB .,(\"'-_1éİßǅ水▁￭\u0301\u200b🙂", "The", "BRAF", "<cap>", "<0>", "</s>", " ", " ", "हिन्दी"]
    return " ".join("".join(rng.choices(parts, k=rng.randint(1, 12))).split())


def test_levi_graph_shares_a_reentrant_node_and_repeats_relations():
    levi = levi_graph(amr.simplify(parse(WANT).graph))
    assert labels(levi.nodes) == "want :ARG0 baker :ARG1 sleep :ARG0 :time now :polarity -"
    assert levi.default == [(0, 1), (1, 2), (0, 3), (3, 4), (4, 5), (5, 2), (4, 6), (6, 7), (0, 8), (8, 9)]


def test_linearisation():
    expected = "want :ARG0 baker :ARG1 :( sleep :ARG0 baker :time now :) :polarity -"
    assert labels(linearize(amr.simplify(parse(WANT).graph))) == expected


@pytest.mark.parametrize("seed", range(40))
def test_the_levi_graph_keeps_every_node_and_edge(seed):
    graph = random_graph(seed)
    graph = replace(graph, nodes=[Node(str(i)) for i in range(len(graph.nodes))])
    levi = levi_graph(graph)
    names = [node.label for node in levi.nodes]
    paths = [(a, b, c) for a, b in levi.default for b2, c in levi.default if b == b2 and names[b][0] == ":"]
    assert Counter((names[a], names[b][1:], names[c]) for a, b, c in paths) == Counter(triples(graph))
    assert len(names) == len(graph.nodes) + len(graph.edges)
    flat = labels(linearize(graph))
    assert flat.count(":(") == flat.count(":)")


def test_a_sentences_levi_graph_keeps_every_edge_when_split_into_pieces():
    for seed in range(40):
        graph = random_sentence(seed)
        levi = levi_graph(graph).split(lambda node: [(node.label, 0), (node.label, 1)])
        pairs = [(levi.nodes[a], levi.nodes[b], a, b) for a, b in levi.default]
        heads = {
            b + 1: source for (source, _), (target, first), _, b in pairs if target[0] == ":" and not first
        }
        found = [(heads[a], role[1:], target) for (role, _), (target, _), a, _ in pairs if a in heads]
        assert Counter(found) == Counter(triples(graph))


def test_edges_reach_the_first_piece_and_leave_the_last():
    levi = levi_graph(parse("(a / ab :r (c / cde :s (f / f)))").graph)
    split = levi.split(lambda node: [node.label] if node.label[0] == ":" else list(node.label))
    path = ["a", "b", ":r", "c", "d", "e", ":s", "f"]
    assert split.nodes == path
    assert sorted(split.default) == [(i, i + 1) for i in range(len(path) - 1)]


def test_simplification():
    text = '(l / look-up-05 :ARG1-of (x / 555-01) :mod (p / protein :wiki - :name (n / name :op1 "IL-10")))'
    assert triples(amr.simplify(parse(text).graph)) == [
        ("look up", "ARG1-of", "555-01"),
        ("look up", "mod", "protein"),
        ("protein", "name", "IL-10"),
    ]


def test_placeholders():
    example = parse(VISIT)
    graph, found = analyze(example, Preprocessing())
    graph, _, fillers = Anonymizer.learn([(found, example.texts[0])]).anonymize(graph, found)
    expected = "meet person_0 person quantity_0 world region_0 date-entity month_0 year_0"
    assert labels(graph.nodes) == expected
    assert fillers == ["Mira Holt", "1,200", "Velm", "March", "1987"]


def test_a_number_is_not_found_inside_another():
    assert locate(entities("(a / b :quant 5)"), "15, 5.2, 1,5 or x5; 5.") == {"quantity 5": [(20, 21)]}


def test_what_is_mostly_written_otherwise_stays():
    two, other, unseen = (entities(f"(d / dog :quant {n})") for n in (2, 31, 57))
    corpus = [(two, "two dogs"), (two, "two dogs"), (two, "2 dogs"), (other, "31 dogs")]
    anonymizer = Anonymizer.learn([*corpus, (entities("(d / dog :quant 40)"), "40 dogs")])
    assert [anonymizer.spelling(found[0]) for found in (two, other, unseen)] == [None, "31", "57"]


@pytest.mark.parametrize(
    "second, times, spelling", [("~e.1", 3, "U.I."), ("~e.1", 2, "United Isles"), ("", 3, None)]
)
def test_whole_and_repeated_alignments_teach_a_spelling(second, times, spelling):
    graph = f'(c / country :name (n / name :op1 "United"~e.1 :op2 "Isles"{second}))'
    anonymizer = Anonymizer.learn([(entities("# ::tok the U.I.\n" + graph), "the U.I.")] * times)
    assert anonymizer.spelling(entities(graph)[0]) == spelling


def test_splitting_and_joining_change_nothing():
    rng = random.Random(0)
    codec = SequenceCodec.learn(random_examples(20), Preprocessing())
    example = parse("(a / b)")
    for text in (odd_text(rng) for _ in range(1000)):
        assert join_words(split_words(text)) == text
        item = codec.encode(example, text)
        assert codec.decode(item.target[:-1].tolist(), item) == text


@pytest.mark.parametrize("options", [{}, {"anonymize": False}, {"simplify": False}, {"subwords": False}])
def test_unseen_names_are_restored(options):
    examples = [parse(as_file([pair], "a")) for pair in sample(700)]
    codec = SequenceCodec.learn(examples[:600], Preprocessing(**options))
    items = [codec.encode(example, example.texts[0]) for example in examples[600:]]
    assert [codec.decode(item.target[:-1].tolist(), item) for item in items] == [
        e.texts[0] for e in examples[600:]
    ]
    assert any(item.fillers for item in items) == codec.settings.anonymize == (options.keys() <= {"subwords"})


def test_any_entities_are_replaced_and_restored():
    rng, examples = random.Random(0), []
    for number in range(150):
        names = [f"N{i}{odd_text(rng)}x".replace("_", "") for i in range(3)]
        graph = graph_of([(names[0], "near", name) for name in names[1:]])
        text = " ".join(rng.sample([*names, odd_text(rng), "and"], 5))
        examples.append(Example(str(number), graph, [" ".join(text.split())]))
    codec = SequenceCodec.learn(examples[:50], Preprocessing(task="kg"))
    items = [codec.encode(example, example.texts[0]) for example in examples]
    assert [[codec.decode(item.target[:-1].tolist(), item)] for item in items] == [e.texts for e in examples]
    assert all(item.fillers for item in items)


def test_whole_words_lend_slots_to_unknown_words():
    codec = SequenceCodec.learn(random_examples(20), Preprocessing(subwords=False))
    item = codec.encode(parse("(o / open :ARG0 (a / axolotl))"), "open axolotl")
    assert [codec.vocabulary.pieces[i] for i in item.nodes] == ["open", ":ARG0", "<0>"]
    assert codec.decode(item.target[:-1].tolist(), item) == "open axolotl"


def test_more_names_than_slots_are_spelt_out():
    names = [f"N{i}x" for i in range(len(SLOTS) + 3)]
    ops = " ".join(f':op{i} (c{i} / city :name (n{i} / name :op1 "{name}"))' for i, name in enumerate(names))
    example = parse(f"# ::snt {', '.join(names)}\n(a / and {ops})")
    codec = SequenceCodec.learn([example], Preprocessing())
    item = codec.encode(example, example.texts[0])
    assert len(item.fillers) == len(SLOTS)
    assert codec.decode(item.target[:-1].tolist(), item) == example.texts[0]


def test_the_reference_never_reaches_the_input():
    example = parse(VISIT)
    codec = SequenceCodec.learn([example], Preprocessing())
    bare = codec.encode(replace(example, texts=[]))
    aligned = parse("# ::tok Somewhere else\n" + VISIT.replace('"Velm"', '"Velm"~e.0'))
    for item in (
        codec.encode(example, example.texts[0]),
        codec.encode(example, "No names."),
        codec.encode(aligned),
    ):
        assert item.fillers == bare.fillers
        for name in ("nodes", "edges", "linear"):
            assert np.array_equal(getattr(item, name), getattr(bare, name))
    assert codec.encode(example, "No names.", training=True).fillers == []


def test_rotating_slots_renames_them_alike_on_both_sides():
    example = parse(VISIT)
    codec = SequenceCodec.learn([example], Preprocessing())
    item = codec.encode(example, example.texts[0])
    rotated = [codec.augment(item, np.random.default_rng(seed)) for seed in range(10)]
    assert any(not np.array_equal(other.target, item.target) for other in rotated)
    for other in rotated:
        assert np.array_equal(other.nodes[:, None] == other.target, item.nodes[:, None] == item.target)


def test_batches_hold_each_item_once_within_the_budget():
    rng = np.random.default_rng(0)
    sizes, kept = rng.integers(1, 60, 300), np.arange(0, 300, 2)
    batches = shuffled_batches(sizes, kept, 50, rng)
    assert sorted(i for batch in batches for i in batch) == kept.tolist()
    assert all(sizes[batch].sum() <= 50 or len(batch) == 1 for batch in batches)
    assert fill_batches(range(5), [1] * 5, 50, most=2) == [[0, 1], [2, 3], [4]]
