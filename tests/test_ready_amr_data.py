from itertools import islice
from random import Random

import pytest

from graph2text.checking.spelling import check
from graph2text.core.example import Example
from graph2text.tasks import TASKS
from recipes.amr import augment as amr_augment
from recipes.amr import constructions
from recipes.amr import corpus as amr_corpus
from recipes.amr import edits as amr_edits
from recipes.amr import grammar as amr_grammar
from recipes.amr import templates as amr_templates
from recipes.amr import text as amr_text
from recipes.amr.templates import parse


@pytest.mark.parametrize(
    ("corpus", "raw", "clean"),
    [
        ("little-prince", '" Grown - ups do n\'t know , " he said .', '"Grown-ups don\'t know," he said.'),
        ("little-prince", 'It is so small ! "', "It is so small!"),
        ("bio-2015", 'Sos @-@ 1 binds ( <xref rid="f">Fig. 1</xref>@ A )', "Sos-1 binds (Fig. 1A)."),
        ("bio", "<i>p53 </i>rose (p < 0.05, n > 3).", "p53 rose (p < 0.05, n > 3)."),
        ("massive", "what's the time", "What's the time?"),
    ],
)
def test_targets_are_ordinary_english(corpus, raw, clean):
    assert amr_text.ordinary(amr_corpus.reference(corpus, raw)) == clean


def test_shuffling_keeps_the_edges_and_the_order_of_operands():
    graph = parse("(a / and :op1 (b / boy) :op2 (g / girl) :time (n / now) :mod (t / too))")
    orders = {tuple(amr_augment.shuffle_roles(graph, Random(seed)).edges) for seed in range(20)}
    assert len(orders) > 5
    for edges in orders:
        assert sorted(edges) == sorted(graph.edges)
        assert [edge.label for edge in edges if edge.label.startswith("op")] == ["op1", "op2"]


def test_tense_and_number_come_from_the_sentence():
    graph = parse("(c / chase-01 :ARG0 (d / dog) :ARG1 (m / mouse))")
    found = amr_grammar.features(graph, "The dogs chased mice.", {"mouse": {"mice": {"NNS"}}})
    assert [feature[:3] for feature in found] == [
        (0, "tense", "past"),
        (1, "number", "plural"),
        (2, "number", "plural"),
    ]


def test_names_and_numbers_change_on_both_sides():
    graph = parse('(b / buy-01 :ARG0 (p / person :name (n / name :op1 "Ann")) :ARG1 (e / egg :quant 250))')
    text = "Ann bought 250 eggs."
    found = list(amr_augment.replaceable_names(graph, text))
    graph, text = amr_augment.swap_names(graph, text, found, {found[0][1]: ["Bo Li"]}, Random(0))
    graph, text = amr_augment.swap_numbers(graph, text, Random(0))
    [number] = [node.label for node in graph.nodes if node.label.isdigit()]
    assert number != "250"
    assert text == f"Bo Li bought {number} eggs."
    assert [name.text for name in amr_augment.names(graph)] == ["Bo Li"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("The poet sang, but the nun didn't greet the chef.", None),
        ("If the poet sings, the chef was not greeted by the nun.", None),
        ("The poet sang, but the nun was not greeted by the chef.", "the roles are wrong"),
        ("The poet sang, but the chef did not greet the nun.", "the roles are wrong"),
        ("The poet did not sing, but the nun greeted the chef.", "the negation is wrong"),
        ("The poet sang, but the nun will not greet the chef.", "the tense is wrong"),
        ("The nun did not greet the chef.", "a word is missing"),
    ],
)
def test_the_judge(text, fault):
    facts = {"verb": ["greet", "greeted", "greeted"], "agent": "nun", "patient": "chef", "needed": ["poet"]}
    assert amr_edits.fault(facts | {"negated": True, "tense": "past"}, text) == fault


def test_edit_pairs_differ_and_use_other_words_than_the_templates():
    edits = list(amr_edits.edit_pairs(Random(0), each=5))
    assert all(a.graph != b.graph for a, b in zip(edits[::2], edits[1::2], strict=True))
    for name in "VERBS", "NOUNS":
        assert set(getattr(amr_edits, name).split()).isdisjoint(getattr(amr_templates, name).split())


def test_the_grammar_defines_every_category_that_it_names():
    grammar = constructions.read_grammar()
    rules = [rule for rules in grammar.values() for rule in rules]
    slots = [slot for rule in rules for slot in constructions.SLOT.finditer(f"{rule.graph} {rule.text}")]
    named = {name.rstrip("123") for slot in slots for name in slot.group("name", "subject") if name}
    assert named - {"_"} == (grammar.keys() | constructions.VALUES.keys()) - {"Text"}


def test_the_grammars_texts_pass_the_check_and_use_no_word_of_the_edited_pairs():
    held_out = {verb.partition("-")[0] for verb in amr_edits.VERBS.split()} | set(amr_edits.NOUNS.split())
    for graph, text in islice(constructions.pairs(Random(1)), 150):
        assert check(Example("", graph), text, TASKS["amr"], literal=True).unmet == [], text
        assert held_out.isdisjoint(node.label.partition("-")[0] for node in graph.nodes)


def test_a_large_amount_is_written_as_it_is_read():
    graph = parse("(c / cost-01 :ARG2 3000000 :time (d / date-entity :year 2031) :ARG1 4500)")
    text = amr_augment.with_amounts_as_read(graph, "In 2031, 4500 boats cost 3,000,000.")
    assert text == "In 2031, 4,500 boats cost 3 million."
