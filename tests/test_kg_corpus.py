import random
import re

from graph2text.core.example import Example
from graph2text.formats.triples import graph_of
from graph2text.graphs.labels import read_nodes
from recipes.kg.composer import Composer, read_lexicon
from recipes.kg.references import Swapper, is_faithful, mend
from recipes.kg.values import Values

BOOLEAN = re.compile("true|false|yes|no|y|n|0|1")
GRAPH = graph_of([("Mira_Holt", "birthDate", "1974-06-02"), ("Mira_Holt", "weight", "64.0 (kilograms)")])


def test_a_composed_text_has_every_value():
    composer = Composer(read_lexicon(), Values(random.Random(1)))
    for _ in range(200):
        graph, text = composer.draw()
        for value in map(str.lower, read_nodes(graph)):
            assert BOOLEAN.fullmatch(value) or value in text.lower()


def test_references_are_mended_or_dropped():
    text = mend("Mira Holt, born 1974-06-02, weighs 64.0 (kilograms)", GRAPH)
    assert text == "Mira Holt, born 2 June 1974, weighs 64 kilograms."
    assert is_faithful(text, GRAPH)
    assert not is_faithful("Mira Holt weighs 64 kilograms.", GRAPH)


def test_graph_and_text_are_swapped_alike():
    text = "Mira Holt, born on June 2nd, 1974, weighs 64 kilograms."
    copy = Swapper([GRAPH], Values(random.Random(1))).swap(Example("1", GRAPH), text)
    assert copy.texts != [text]
    assert is_faithful(copy.texts[0], copy.graph)
