"""What a network reads is input to stored weights, so these spellings may change only with a new version."""

import pytest

import graph2text
from graph2text.settings import Preprocessing
from graph2text.tasks import analyze


def read(graph, task, version):
    [example] = graph2text.read([graph])
    graph, _ = analyze(example, Preprocessing(task=task, readable_labels=True, label_version=version))
    return " ".join(
        f"{graph.nodes[s].label} :{role} {graph.nodes[t].label};" for s, role, t, _ in graph.edges
    )


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        ("(t / trout :quant 8000000)", "trout :quant 8 million;"),
        ("(a / about :op1 1250000000)", "about :op1 1.25 billion;"),
        ("(t / trout :quant 1234000)", "trout :quant 1,234,000;"),
        ("(t / trout :quant -4500.5)", "trout :quant -4,500.5;"),
        ("(r / room :mod 4500)", "room :mod 4500;"),
        ("(p / percentage-entity :value 62)", "percentage-entity :value 62%;"),
        ("(o / ordinal-entity :value -2)", "ordinal-entity :value second to last;"),
        ("(d / date-entity :day 6 :month 10 :year 2031)", "date-entity :value October 6, 2031;"),
        ("(d / date-entity :year 2031 :month 10)", "date-entity :value October 2031;"),
        ("(d / date-entity :year 2031)", "date-entity :year 2031;"),
        ("(d / date-entity :month 13)", "date-entity :month 13;"),
        (
            '(d / date-entity :time "17:30" :decade 1990)',
            "date-entity :time 5:30 pm; date-entity :decade 1990s;",
        ),
        ("(t / tenant :mod (a / all :polarity -))", "tenant :mod not all;"),
        ("(g / go-02 :ARG0 (w / we) :mode imperative)", "go :mode imperative; go :ARG0 we;"),
        ('(p / plane :name (n / name :op1 "Model" :op2 7000))', "plane :name Model 7000;"),
    ],
)
def test_version_2_spells_the_values_of_amr(graph, words):
    assert read(graph, "amr", 2) == words


def test_version_1_leaves_them():
    assert (
        read("(t / trout :quant 8000000 :polarity -)", "amr", 1) == "trout :quant 8000000; trout :polarity -;"
    )


@pytest.mark.parametrize(
    ("triple", "first", "second"),
    [
        (("Ada", "mass_kg", "4500"), "Ada :mass kg 4500;", "Ada :mass 4,500 kg;"),
        (("Ada", "price_usd", "4.50"), "Ada :price USD 4.50;", "Ada :price 4.50 USD;"),
        (("Ada_(ship)", "launchDate", "1974-06-02"), "Ada :launch date 2 June 1974;", None),
        (("Ada", "length", "24.0 (metres)"), "Ada :length 24 metres;", None),
        (("Ada", "hasWifi", "no"), "Ada :has wifi false;", None),
    ],
)
def test_triples(triple, first, second):
    assert (read([triple], "kg", 1), read([triple], "kg", 2)) == (first, second or first)
