from itertools import permutations

import pytest

from graph2text.formats.triples import graph_of
from graph2text.graphs.labels import read_property, read_value, simplify

PROPERTIES = {
    "worksFor": "works for",
    "REPORTS_TO": "reports to",
    ":OWNS": "owns",
    "has_part": "has part",
    "is part of": "is part of",
    "depends-on": "depends on",
    "<http://schema.org/birthDate>": "birth date",
    "ISBN": "ISBN",
    "HAS_CEO": "has CEO",
    "price_usd": "price USD",
}
VALUES = {
    "Mira_Holt_(pilot)": "Mira Holt",
    "dbr:Apollo_12": "Apollo 12",
    "http://dbpedia.org/resource/A.C._Milan": "A.C. Milan",
    "ALCO_RS-3": "ALCO RS-3",
    "in_progress": "in progress",
    "approved_(pending_review)": "approved (pending review)",
    '"Main course"@en': "Main course",
    "TRUE": "true",
    '"0"^^xsd:boolean': "false",
    "24.0": "24",
    "17.28 (square kilometres)": "17.28 square kilometres",
    '"52.0"(minutes)': "52 minutes",
    "0.5 (kilometrePerSeconds)": "0.5 kilometre per seconds",
    "1974-06-02": "2 June 1974",
    "1974-06-02 00:00:00": "2 June 1974",
    "1974-06-02T14:30:00Z": "2 June 1974 at 14:30:00 UTC",
}
UNCHANGED = [
    *("AB_12_X", "user_42", "mira_holt@example.org", "https://example.org/resource/a_b", "annual_report.pdf"),
    *("approved (pending legal review)", "Approved (for now)", "24 (estimated)", "250 kg"),
    *("24", "007", "19.90", "10.00", "1.2.0", "2024-13-45", "Yes", "NO", "_"),
]


def triples(*rows):
    graph = simplify(graph_of(rows))
    return [(graph.nodes[e.source].label, e.label, graph.nodes[e.target].label) for e in graph.edges]


@pytest.mark.parametrize(("label", "words"), PROPERTIES.items())
def test_properties(label, words):
    assert read_property(label) == words
    assert triples(("A", label, "B")) == [("A", words, "B")]


@pytest.mark.parametrize(("label", "words"), [*VALUES.items(), *zip(UNCHANGED, UNCHANGED, strict=True)])
def test_values(label, words):
    assert read_value(label) == words


def test_a_literal_is_no_identifier():
    assert read_value("Mira_Holt_(pilot)", literal=True) == "Mira_Holt_(pilot)"
    assert read_value("1974-06-02T00:00:00+00:00", literal=True) == "2 June 1974"


def test_the_rest_of_the_graph_decides():
    assert triples(("A", "hasWifi", "No")) == [("A", "has wifi", "false")]
    assert triples(("A", "language", "no")) == [("A", "language", "no")]
    assert triples(("A", "version", "2.0")) == [("A", "version", "2.0")]
    assert triples(("Mars_(planet)", "namedAfter", "Mars_(god)")) == [
        ("Mars (planet)", "named after", "Mars (god)")
    ]


def test_any_order_of_triples_gives_one_graph():
    rows = [("A", "open", "True"), ("A", "free", "true"), ("B", "OWNS", "A"), ("B", "size", "2")]
    first, *others = [simplify(graph_of(order)) for order in permutations(rows)]
    assert all(other == first for other in others)
