"""Writing with a network whose texts are checked. Rules stand in for the network and the checker."""

import random
import re

import pytest
from checkers import credulous, read
from test_facts import KG, MIRA, example

from graph2text.composing.composer import Composer
from graph2text.composing.templates import read_templates
from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.facts import read_triples
from graph2text.kinds.interface import Output
from graph2text.repair.verify import verify


def model(most, never=()):
    """It states only the first few triples of a graph, and gets some properties wrong."""

    def write(examples, n_best):
        texts = []
        for one in examples:
            values = {}
            for subject, property, value in read_triples(one.graph)[:most]:
                values.setdefault((subject, "thing" if property in never else property), []).append(value)
            lists = {key: re.sub(r", (\w+)$", r" and \1", ", ".join(items)) for key, items in values.items()}
            texts.append(" ".join(f"{s} got {p} {items}." for (s, p), items in lists.items()))
        return [Output(text, -1.0, False) for text in texts]

    return write


def test_a_text_that_passes_is_kept_and_a_later_candidate_is_preferred_to_splitting():
    good = model(9)([example(MIRA)], 1)[0]
    assert verify([example(MIRA)], model(9), KG, judge=read)[0].output == good
    bad = Output("Mira Holt got birth place Velm.", 0.0, False, others=(good,))
    assert verify([example(MIRA)], lambda examples, n: [bad], KG, judge=read)[0].output == good


@pytest.mark.parametrize(
    "property, first, is_kept",
    [
        ("height", "Velm has a height of 18.", True),
        ("height", "Velm has a height of 18, which is 18.", False),
        ("height", "Velm has a height of 18 metres.", False),
        ("heightM", "Velm has a height of 18 metres.", True),
    ],
)
def test_a_candidate_that_repeats_a_value_or_guesses_a_unit_is_passed_over(property, first, is_kept):
    graph, second = example([("Velm", property, "18")]), Output("Velm rises to 18.", -1.0, False)
    best = Output(first, 0.0, False, others=(second,))
    (found,) = verify([graph], lambda examples, n: [best], KG, judge=credulous)
    assert found.output.text == (first if is_kept else second.text)


def test_a_part_of_a_text_must_spell_its_names_though_a_whole_text_need_not():
    def write(examples, n_best):
        return [Output("She came from a town.", 0.0, False) for _ in examples]

    many = [
        ("Mira", f"place{i}", name)
        for i, name in enumerate(["Velm", "Osk", "Aln", "Ebb", "Ure", "Tay", "Wye", "Dee"])
    ]
    small, large = verify([example(many[:1]), example(many)], write, KG, judge=credulous)
    assert small.record["plain"] == [] and large.record["plain"] == list(range(8))


def test_parts_shrink_until_they_pass_and_a_stubborn_fact_is_composed():
    (found,) = verify([example(MIRA)], model(1, never=["death place"]), KG, judge=read)
    text, facts = found.output.text, found.record["facts"]
    assert text == "Mira Holt got birth place Velm. Mira Holt died in Osk."
    assert found.record["plain"] == [1] and found.record["faithful"]
    assert [fact["source"] for fact in facts] == ["network", "lexicon"]
    assert [text[start:end] for start, end in facts[1]["spans"]] == ["died in Osk"]


def test_a_fault_that_cannot_be_repaired_stays_in_the_verdict():
    lonely = Example("1", graph_of(MIRA).without({1, 2}))
    (found,) = verify([lonely], lambda examples, n: [Output("Otto.", 0.0, False)], KG, judge=read)
    assert not found.record["faithful"] and found.faults


def test_a_large_graph_has_paragraphs_and_its_long_list_is_composed():
    rivers = [("Velm", "river", f"River{i}") for i in range(9)]
    triples = [*rivers, *((f"Town{i // 9}", f"trait{i % 9}", f"Value{i}") for i in range(27))]
    random.Random(0).shuffle(triples)
    (found,) = verify([example(triples)], model(4), KG, judge=read)
    assert not found.record["plain"] and len(found.record["paragraphs"]) > 1
    assert re.search(r"(River\d, ){7}River\d and River\d", found.output.text)
    for (_, property, value), fact in zip(triples, found.record["facts"], strict=True):
        assert fact["triple"][2] == value and len(re.findall(rf"{value}\b", found.output.text)) == 1
        assert (fact["source"] == "network") == (property != "river")


def test_templates_word_their_properties(tmp_path):
    path = tmp_path / "templates.toml"
    path.write_text('death_place = "{object} saw the end of {subject}"\n')
    (found,) = verify([example(MIRA)], model(9), KG, Composer(read_templates(path)), read)
    assert found.output.text == "Mira Holt got birth place Velm. Osk saw the end of Mira Holt."
    assert [fact["source"] for fact in found.record["facts"]] == ["network", "user"]
