"""RDF and graph exports are read as their specifications mean them."""

import datetime
import json
import logging

import pytest
from conftest import INPUTS

import graph2text
from graph2text.core.errors import UserError
from graph2text.formats.rdf.wikibase import _julian
from graph2text.graphs.facts import typed_facts
from graph2text.values.value import Date

PREFIXES = """@prefix : <http://e.org/> . @prefix s: <https://schema.org/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wb: <http://wikiba.se/ontology#> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> . @prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> . @prefix prov: <http://www.w3.org/ns/prov#> .
@prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> .
@prefix pr: <http://www.wikidata.org/prop/reference/> .
@prefix wdno: <http://www.wikidata.org/prop/novalue/> . @prefix o: <http://schema.org/> .
"""


def shown(value, node):
    """Anything but a name has its type, and a nameless node its number."""
    if value.kind == "nameless":
        return f"{value.text}#{node}"
    text = value.text
    if value.date:
        text = "/".join(str(part) for part in value.date if part)
    if value.parts:
        text = " ".join(f"{part.text} {part.unit}" for part in value.parts)
    return text if value.kind == "name" else f"{value.kind} {text} {value.unit}".strip()


def facts(graphs, **options):
    return [
        f"{shown(f.subject, f.subject_node)} | {f.property.label} | {shown(f.object, f.object_node)}"
        for example in graph2text.read(graphs, **options)
        for f in typed_facts(example.graph)
    ]


FILES = {
    "rdf/iso-durations.jsonld": [
        "Barley Soup | cookTime | duration 1 h 30 min", "Barley Soup | prepTime | duration 15 min",
        "Barley Soup | type | Recipe",
    ],
    "rdf/literals-in-several-languages.ttl": ["Mira Holt | occupation | ferry pilot"],
    "rdf/nameless-nodes.ttl": [
        "Mira Holt | owns | dog#1", "Mira Holt | owns | dog#2", "dog#2 | age | number 11",
        "dog#1 | age | number 3", "dog#1 | colour | black", "dog#2 | colour | white",
    ],
    "rdf/namespace-entities.owl": ["Velm | country | Zorvia"],
    "rdf/owl-restrictions.ttl": ["Broth | hasIngredient | some barley", "Broth | is served in | only bowls"],
    "rdf/schema-offer.jsonld": [
        "Harbour Lamp | availability | in stock", "Harbour Lamp | price | money 49.99 USD",
        "Harbour Lamp | type | Product",
    ],
    "rdf/schema-unit-code.jsonld": ["Oak Bench | type | Product", "Oak Bench | weight | quantity 22 kg"],
    "rdf/sparql-tags-and-datatypes.tsv": ["Velm | motto | Hold fast", "Velm | population | number 8140"],
    "rdf/wikidata-bce-date.ttl": ["Theron of Velm | date of birth | date -384/3/12"],
    "rdf/wikidata-date-precision.ttl": ["Quill Press | inception | date 1921"],
    "rdf/wikidata-deprecated-statement.ttl": ["Velm | population | number 8140"],
    "rdf/wikidata-mul-label.ttl": ["Mira Holt | place of birth | Velm"],
    "rdf/wikidata-unknown-and-no-value.ttl": [
        "Mira Holt | child | missing none", "Mira Holt | place of birth | missing unknown",
    ],
    "graphs/attribute-default.gexf": [
        "Quill Press | supplies | Osk Air", "Quill Press | city | Dunmere", "Osk Air | city | Velm",
    ],
    "graphs/conceptnet-terms.tsv": [
        "a tea kettle | is used for | boiling water", "a tea kettle | is found in | a kitchen",
    ],
    "graphs/gremlin-labels.graphml": [
        "Mira Holt | worksFor | Osk Air", "Mira Holt | instance of | person",
        "Osk Air | instance of | company",
    ],
    "graphs/nameless-nodes.neo4j.jsonl": [
        "Mira Holt | PLACED | order#1", "Mira Holt | PLACED | order#2", "order#1 | total | number 40",
        "order#1 | status | paid", "order#2 | total | number 95", "order#2 | status | cancelled",
    ],
    "graphs/relation-is-a-description.graphml": [
        "Mira Holt | Mira Holt flies for Osk Air. | Osk Air", "Mira Holt | instance of | person",
        "Osk Air | instance of | organization",
    ],
    "graphs/undirected.graphml": ["Osk Air | owns (undirected) | Ina Morrel"],
    "graphs/wordnet-terms.tsv": ["a heron | is a kind of | wading bird", "a heron | has | a beak"],
}  # fmt: skip


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_facts(name):
    assert facts(INPUTS / name, subject="item" if "sparql" in name else None) == FILES[name]


@pytest.mark.parametrize(
    "turtle, expected",
    [
        ('"1"^^xsd:boolean', "flag true"),
        ('"0800"^^xsd:gYear', "date 800"),
        ('"1921-01-01T00:00:00+02:00"^^xsd:gYear', "date 1921"),
        ('"1921-05:00"^^xsd:gYear', "date 1921"),
        ('"0000"^^xsd:gYear', "date -1"),
        ('"2011-12"^^xsd:gYearMonth', "date 2011/12"),
        ('"--12-25"^^xsd:gMonthDay', "25 December"),
        ('"P1D"^^xsd:duration', "duration 1 day"),
        ('"soon"^^xsd:date', "soon"),
        ('"12"^^xsd:anyURI', "code 12"),
        ('"Point(-3.5 40.25)"^^<http://www.opengis.net/ont/geosparql#wktLiteral>', "40.25° N, 3.5° W"),
        ('"2.5"^^<http://dbpedia.org/datatype/squareKilometre>', "quantity 2.5 km2"),
        ('"4"^^:Rating', "number 4"),
        ('[ rdfs:label "1984" ]', "1984"),
        ('[ :givenName "Ina" ; :familyName "Morrel" ]', "Ina Morrel"),
        ('[ :name "Velm" ]', "Velm"),
        ("<http://e.org/people/17>", "person 17"),
        ('"colour"@en-GB, "color"@en, "Farbe"@de', "color"),
        ('"Farbe"@de, "couleur"@fr', "Farbe"),
        ('"<p>Oak &amp; steel</p>"^^rdf:HTML', "Oak & steel"),
        (':Broth . :Broth rdfs:label "Caldo"@pt . :a rdfs:label "a"@en', "Broth"),
        ('"x"@mul, "y"@de', "x"),
        ('[ s:value 5 ; s:unitCode "MTR" ]', "quantity 5 m"),
        ('[ s:value 5 ; s:unitCode "C62" ]', "number 5"),
        ('[ s:value 5 ; s:unitText "servings" ]', "quantity 5 servings"),
        ("[ :numericValue 5 ; :unit <http://qudt.org/vocab/unit/KiloGM> ]", "quantity 5 kg"),
        ('[ s:minValue 2 ; s:maxValue 4 ; s:unitCode "DAY" ]', "2 to 4 days"),
        ('[ s:maxValue 4 ; s:unitCode "KGM" ]', "at most 4 kg"),
        ('[ s:currency "EUR" ; s:value [ s:value 40 ; s:unitText "HOUR" ] ]', "quantity 40 EUR per hour"),
        ('[ a rdf:Alt ; rdf:_2 "y" ; rdf:_1 "x" ]', "x"),
    ],
)
def test_an_object(turtle, expected):
    assert facts([f"{PREFIXES}:a :b {turtle} ."]) == [f"a | b | {expected}"]


def time(value, precision, more=""):
    full = f'wb:timeValue "{value}T00:00:00Z"^^xsd:dateTime ; wb:timePrecision {precision} {more}'
    return f"p:P1 [ psv:P1 [ {full} ] ]"


@pytest.mark.parametrize(
    "turtle, expected",
    [
        (time("1921-01-01", 11), ["b | date 1921/1/1"]),
        (time("1964-05-01", 10), ["b | date 1964/5"]),
        (time("1925-01-01", 8), ["b | the 1920s"]),
        (time("1900-01-01", 7), ["b | the 19th century"]),
        (time("1901-01-01", 7), ["b | the 20th century"]),
        (time("-0500-01-01", 7), ["b | the 5th century BC"]),
        (time("-0383-01-01", 9), ["b | date -384"]),
        (time("1616-05-03", 11, "; wb:timeCalendarModel wd:Q1985786"), ["b | date 1616/4/23"]),
        ('wdt:P1 "1921-01-01T00:00:00Z"^^xsd:dateTime', ["b | date 1921"]),
        ('wdt:P1 "1921-03-04T00:00:00Z"^^xsd:dateTime', ["b | date 1921/3/4"]),
        ('wdt:P1 "113230702"', ["b | code 113230702"]),
        ('wdt:P1 "+8140"^^xsd:decimal', ["b | number 8140"]),
        (
            "wdt:P1 +1.96 ; p:P1 [ ps:P1 +1.96 ; "
            "psv:P1 [ wb:quantityAmount +1.96 ; wb:quantityUnit wd:Q11573 ] ]",
            ["b | quantity 1.96 m"],
        ),
        ("p:P1 [ psv:P1 [ wb:quantityAmount 7 ; wb:quantityUnit wd:Q199 ] ]", ["b | number 7"]),
        (
            "p:P1 [ ps:P1 1 ; wb:rank wb:PreferredRank ], [ ps:P1 2 ; wb:rank wb:NormalRank ]",
            ["b | number 1"],
        ),
        ("wdt:P1 :c, :d ; p:P1 [ ps:P1 :d ; wb:rank wb:DeprecatedRank ]", ["b | c"]),
        ("a wdno:P1 ; p:P1 [ a wdno:P1, wb:Statement ]", ["b | missing none"]),
        ("p:P1 [ ps:P1 :c ; pq:P582 [] ]", ["b (until an unknown date) | c"]),
        ("wdt:P1 [] ; p:P1 [ ps:P1 [] ]", ["b | missing unknown"]),
        (
            'wdt:P1 :c ; p:P1 [ ps:P1 :c ; pq:P1545 "1" ; pq:P582 "2005-03-04T00:00:00Z"^^xsd:dateTime ; '
            'pq:P580 "2001-02-03T00:00:00Z"^^xsd:dateTime ; prov:wasDerivedFrom [ pr:P1 :d ] ; '
            'pqv:P580 [ wb:timeValue "2001-02-03T00:00:00Z"^^xsd:dateTime ; wb:timePrecision 9 ] ]',
            ["b (from 2001, until 2005-03-04) | c"],
        ),
        (
            "a wb:Item ; wdt:P1 wd:Q2 ; wb:sitelinks 1 ; o:version 7 . "
            'wd:Q2 a wb:Item ; rdfs:label "c" ; o:description "d" . '
            '<https://e.org/wiki/A> a o:Article ; o:about wd:Q1 ; o:inLanguage "en" . '
            "wdt:P1 a owl:ObjectProperty . wd:P1 a wb:Property ; wb:directClaim wdt:P1 . "
            "wdno:P1 owl:complementOf [ owl:onProperty wdt:P1 ; owl:someValuesFrom owl:Thing ]",
            ["b | c"],
        ),
    ],
)
def test_wikidata(turtle, expected):
    labels = 'wd:Q1 rdfs:label "a"@en . wd:P1 rdfs:label "b"@en, "x"@de .'
    assert facts([f"{PREFIXES}{labels} wd:Q1 {turtle} ."]) == [f"a | {fact}" for fact in expected]


def test_the_julian_calendar_agrees_with_counting_days():
    gregorian, (year, month, day) = datetime.date(1582, 10, 15), (1582, 10, 5)
    for _ in range(45_000):  # past 1700, which is a leap year in only one of them
        assert _julian(Date(gregorian.year, gregorian.month, gregorian.day)) == (year, month, day)
        gregorian, day = gregorian + datetime.timedelta(1), day + 1
        if day > (31, 29 if year % 4 == 0 else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]:
            year, month, day = year + month // 12, month % 12 + 1, 1


def test_wikidatas_values_in_a_querys_results(tmp_path):
    (path := tmp_path / "results.csv").write_text(
        "item,itemLabel,born,father\n"
        "http://www.wikidata.org/entity/Q1,a,1921-01-01T00:00:00Z,"
        "http://www.wikidata.org/.well-known/genid/5c1f\n"
    )
    assert facts(path, subject="item") == ["a | born | date 1921", "a | father | missing unknown"]


def offer(price, **more):
    return {"@type": "Offer", "price": price, "priceCurrency": "EUR"} | more


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({"itemCondition": "http://schema.org/UsedCondition"}, ["a | itemCondition | used"]),
        ({"dateCreated": "1998"}, ["a | dateCreated | date 1998"]),
        ({"url": {"@id": "https://e.org/lamps/17"}}, ["a | url | code https://e.org/lamps/17"]),
        ({"birthPlace": {"@type": "Place", "address": "Velm"}}, ["a | birthPlace | Velm"]),
        ({"availability": "OutOfStock"}, ["a | availability | out of stock"]),
        ({"eventStatus": {"@id": "schema:EventCancelled"}}, ["a | eventStatus | cancelled"]),
        ({"isFree": "https://schema.org/False"}, ["a | isFree | flag false"]),
        (
            {"offers": offer(5, validFrom="2031-02-03")},
            ["a | offer validFrom | date 2031/2/3", "a | price | money 5 EUR"],
        ),
        (
            {"offers": [offer(5), offer(7)]},
            [
                "a | offers | offer#1",
                "a | offers | offer#2",
                "offer#1 | price | money 5 EUR",
                "offer#2 | price | money 7 EUR",
            ],
        ),
        (
            {"offers": {"priceSpecification": offer(5, unitCode="MON")}},
            ["a | price | quantity 5 EUR per month"],
        ),
        (
            {
                "aggregateRating": {
                    "@type": "AggregateRating",
                    "ratingValue": 87,
                    "bestRating": 100,
                    "ratingCount": 3,
                }
            },
            ["a | rating | 87 out of 100", "a | ratingCount | number 3"],
        ),
        (
            {"additionalProperty": {"@type": "PropertyValue", "name": "cord", "value": 2, "unitCode": "MTR"}},
            ["a | cord | quantity 2 m"],
        ),
        (
            {"member": {"@type": "OrganizationRole", "member": {"name": "c"}, "endDate": "1992"}},
            ["a | member (until 1992) | c"],
        ),
        (
            {"step": [{"@type": "HowToStep", "text": "Wash"}, {"@type": "HowToStep", "text": "Boil"}]},
            ["a | step | Wash", "a | step | Boil"],
        ),
    ],
)
def test_schema_org(fields, expected):
    assert facts([json.dumps({"@context": "https://schema.org", "name": "a"} | fields)]) == expected


def restriction(what):
    return f"[ a owl:Restriction ; owl:onProperty :has ; {what} ]"


@pytest.mark.parametrize(
    "turtle, expected",
    [
        (restriction("owl:hasValue :Velm"), ["has | Velm"]),
        (
            restriction("owl:minQualifiedCardinality 2 ; owl:onClass :FrontWheel"),
            ["has | at least 2 front wheels"],
        ),
        (restriction("owl:cardinality 1"), ["has | exactly 1 value"]),
        (restriction("owl:minCardinality 0") + ", :B", ["subClassOf | B"]),
        (restriction("owl:allValuesFrom [ owl:unionOf (:Wheel :Barley) ]"), ["has | only wheels or barley"]),
        (
            restriction("owl:allValuesFrom [ owl:complementOf :Wheel ]"),
            ["has | only things that are not wheels"],
        ),
        (
            restriction(
                "owl:someValuesFrom [ owl:onDatatype xsd:int ; "
                "owl:withRestrictions ([ xsd:minInclusive 4 ]) ]"
            ),
            ["has | at least 4"],
        ),
        (f"[ owl:complementOf {restriction('owl:someValuesFrom :Wheel')} ]", ["not has | any wheel"]),
        (
            f"[ owl:intersectionOf (:GuideDog {restriction('owl:someValuesFrom :Lead')}) ]",
            ["has | some lead", "subClassOf | Guide Dog"],
        ),
        ("[ owl:unionOf (:Cat :Dog) ]", ["subClassOf | cat or dog"]),
    ],
)
def test_owl(turtle, expected):
    turtle = f"{PREFIXES}:A a owl:Class ; rdfs:subClassOf owl:Thing, {turtle} ."
    assert facts([turtle]) == [f"A | {fact}" for fact in expected]


def test_owls_axioms_are_not_taken_for_facts(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("graph2text"), "propagate", True)
    turtle = """[] a owl:NegativePropertyAssertion ;
        owl:sourceIndividual :a ; owl:assertionProperty :owns ; owl:targetIndividual :c .
    [] a owl:Axiom ; owl:annotatedSource :a ; owl:annotatedProperty :owns ; rdfs:comment "d" .
    :uncle owl:propertyChainAxiom (:parent :brother) .
    [] a owl:AllDisjointClasses ; owl:members (:Cat :Dog) .
    :A rdfs:subClassOf _:x . _:x owl:intersectionOf (_:x _:x) ."""
    assert facts([PREFIXES + turtle]) == ["a | not owns | c"]
    assert "left out: 3" in caplog.text


def test_a_blank_node_after_a_verb_is_not_merged_into_its_owner():
    assert facts([PREFIXES + ":a :knows [ :age 3 ] ."]) == ["a | knows | #1", "#1 | age | number 3"]


def test_a_reified_statement_qualifies_its_triple():
    statement = "[] a rdf:Statement ; rdf:subject :a ; rdf:predicate :b ; rdf:object :c ; :since 2001 ."
    assert facts([f"{PREFIXES}:a :b :c . {statement}"]) == ["a | b (from 2001) | c"]
    assert not [fact for fact in facts([PREFIXES + statement]) if fact.startswith("a |")]


def test_an_article_about_an_entity_of_wikidata_is_no_sitelink():
    assert "a | about | c" in facts([PREFIXES + ':a o:about wd:Q1 . wd:Q1 a o:Place ; o:name "c" .'])


@pytest.mark.parametrize(
    "content", ['<?xml version="1.0"?><Ontology></Ontology>', "Prefix(:=<http://e.org/>)"]
)
def test_owls_own_syntaxes_are_named(content):
    with pytest.raises(UserError, match="save it as RDF/XML or Turtle"):
        facts([content])


def test_entities_are_bounded():
    def document(declarations, text):
        return [
            f'<!DOCTYPE r:RDF [{declarations}]><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
            f'xmlns="http://e.org/"><r:Description r:about="http://e.org/a">'
            f"<b>{text}</b></r:Description></r:RDF>"
        ]

    assert facts(document('<!ENTITY c "Ve"><!ENTITY d "&c;lm">', "&d;")) == ["a | b | Velm"]
    doubling = '<!ENTITY e0 "ab">' + "".join(f'<!ENTITY e{i + 1} "&e{i};&e{i};">' for i in range(12))
    for declarations, text, cause in [
        (doubling, "&e12;", "1,000 characters in one entity"),
        (f'<!ENTITY e "{"a" * 1000}">', "&e;" * 40_001, "characters in its expanded entities"),
        ('<!ENTITY e "&e;">', "&e;", "never expanded"),
    ]:
        with pytest.raises(UserError, match=cause):
            facts(document(declarations, text))


@pytest.mark.parametrize(
    "triple, expected",
    [
        (("/c/en/cat", "/r/NotDesires", "/c/en/water"), "a cat | not desires | water"),
        (("/c/en/cat", "/r/CapableOf", "/c/en/climb_trees"), "a cat | is capable of | climbing trees"),
        (("/c/fr/chat/n", "/r/Synonym", "/c/en/cat/n/wn/animal"), "“chat” (fr) | is a synonym of | “cat”"),
        (("sprint.v.01", "_hypernym", "run.v.01"), "sprinting | is a kind of | running"),
        (("Velm.n.01", "_instance_hypernym", "town%1:15:00::"), "Velm | is an instance of | town"),
    ],
)
def test_lexical_networks(triple, expected):
    assert facts([[triple]]) == [expected]


@pytest.mark.parametrize("separator", ["\t", '";"'])
def test_conceptnets_dump(separator, tmp_path):
    dump = (INPUTS.parents[1] / "data" / "example.conceptnet.tsv").read_text()
    (path := tmp_path / "assertions.csv").write_text("A title\n" + dump.replace("\t", separator))
    assert facts(path) == ["a ferry | is used for | crossing water", "a ferry | is found in | a harbour"]


def graphml(body, keys="", default="directed"):
    return [f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>']


def edge(more="", **data):
    cells = "".join(f'<data key="{key}">{value}</data>' for key, value in data.items())
    return f'<node id="a"/><node id="c"/><edge source="a" target="c" {more}>{cells}</edge>'


def gexf(body, more='defaultedgetype="directed"'):
    return [f"<gexf><graph {more}>{body}</graph></gexf>"]


def gexf_edge(more):
    nodes = '<nodes><node id="a"/><node id="c"/></nodes>'
    return f'{nodes}<edges><edge source="a" target="c" label="b" {more}/></edges>'


YED = '<data key="d"><y:Shape xmlns:y="y"><y:{0}Label>{1}</y:{0}Label></y:Shape></data>'.format


@pytest.mark.parametrize(
    "graph, expected",
    [
        (graphml(edge('directed="false"', label="b")), ["a | b (undirected) | c"]),
        (graphml(edge('directed="true"', label="b"), default="undirected"), ["a | b | c"]),
        (graphml(edge(weight="1.0"), default="undirected"), ["a | is connected to (undirected) | c"]),
        (graphml(edge(label="b", until="2005", role="d")), ["a | b (until 2005, role d) | c"]),
        (graphml(edge(label="b", negated="true")), ["a | not b | c"]),
        (
            graphml(edge(description="They met at sea.")),
            ["a | is connected to (description They met at sea.) | c"],
        ),
        (
            graphml(edge(), '<key id="k" attr.name="label" for="edge"><default>b</default></key>'),
            ["a | b | c"],
        ),
        (
            graphml(
                f'<node id="n0">{YED("Node", "a")}</node><node id="n1">{YED("Node", "c")}</node>'
                f'<edge source="n0" target="n1">{YED("Edge", "b")}</edge>'
            ),
            ["a | b | c"],
        ),
        (graphml('<node id="c"><graph><node id="a"/></graph></node>'), ["a | is part of | c"]),
        (
            graphml(
                '<node id="1"><data key="labelV">airport</data>'
                '<data key="code">VLM</data><data key="runways">2</data></node>'
            ),
            ["airport VLM | runways | number 2"],
        ),
        (gexf(gexf_edge(""), ""), ["a | b (undirected) | c"]),
        (gexf(gexf_edge('type="mutual"')), ["a | b | c", "c | b | a"]),
        (gexf(gexf_edge('start="2007.0" end="2009.0"')), ["a | b (from 2007, until 2009) | c"]),
        (
            gexf(
                '<attributes class="node"><attribute id="0" title="b" type="liststring"/></attributes>'
                '<nodes><node id="a">'
                '<attvalues><attvalue for="0" value="c|d" end="2009"/></attvalues></node></nodes>'
            ),
            ["a | b (until 2009) | c", "a | b (until 2009) | d"],
        ),
        (
            [
                {
                    "directed": False,
                    "nodes": [{"name": "a"}, {"name": "c"}],
                    "links": [{"source": 0, "target": 1, "type": "b"}],
                }
            ],
            ["a | b (undirected) | c"],
        ),
    ],
)
def test_property_graphs(graph, expected):
    assert facts(graph) == expected


def test_a_graph_that_a_language_model_extracted():
    body = """<node id='"OSK AIR"'><data key="entity_type">"ORGANIZATION"</data>
        <data key="source_id">chunk-1</data>
        <data key="description">"Osk Air is an airline."</data>
        <data key="clusters">[{"level": 0}]</data></node>
    <node id='"VELM"'><data key="entity_type">"UNKNOWN"</data></node>
    <edge source='"VELM"' target='"OSK AIR"'><data key="weight">8.0</data>
        <data key="description">"Osk Air flies to Velm."&lt;SEP&gt;"Osk Air has left Velm."</data></edge>"""
    assert facts(graphml(body, default="undirected")) == [
        "Velm | Osk Air flies to Velm. | Osk Air",
        "Velm | Osk Air has left Velm. | Osk Air",
        "Osk Air | description | text Osk Air is an airline.",
        "Osk Air | instance of | organization",
    ]
    (example,) = graph2text.read(graphml(body))
    assert example.graph.properties["Osk Air flies to Velm."].is_sentence


@pytest.mark.parametrize(
    "table, expected",
    [
        (
            "Source,Target,Type,Label,Weight\na,c,Undirected,,5",
            "a | is connected to (undirected, weight 5) | c",
        ),
        (
            "id,source,target,description,weight,text_unit_ids\n7,OSK AIR,VELM,Osk Air is in Velm,3,f1",
            "Osk Air | Osk Air is in Velm | Velm",
        ),
    ],
)
def test_a_table_of_edges_with_no_relation(table, expected, tmp_path):
    (path := tmp_path / "edges.csv").write_text(table)
    assert facts(path) == [expected]


def test_objects_in_an_attribute_keep_their_values_together():
    node = {"id": "a", "jobs": [{"role": "b", "at": "c"}, {"role": "d"}]}
    assert facts([{"nodes": [node], "links": []}]) == [
        "a | jobs | job#1", "a | jobs | job#2", "job#1 | role | b", "job#1 | at | c", "job#2 | role | d",
    ]  # fmt: skip


@pytest.mark.parametrize("empty", [None, ""])
def test_an_empty_binding_is_no_value(empty):
    values = {"item": "http://e.org/a", "itemLabel": empty, "b": "c"}
    row = {key: {"type": "uri" if key == "item" else "literal", "value": values[key]} for key in values}
    assert facts([json.dumps({"head": {"vars": list(row)}, "results": {"bindings": [row]}})]) == ["a | b | c"]


def test_rdf_star_is_named():
    with pytest.raises(UserError, match="RDF-star"):
        facts([PREFIXES + "<< :a :b :c >> :since 2001 ."])


def test_an_attribute_is_typed_for_all_nodes_together():
    nodes = [
        {"id": "a", "opened": "03/04/1998", "staff": "NA", "is_open": "0", "mass_kg": "4"},
        {"id": "b", "opened": "25/04/1998", "staff": "7", "is_open": "1"},
    ]
    assert facts([{"nodes": nodes, "links": []}]) == [
        "a | opened | date 1998/4/3", "a | is_open | flag false", "a | mass_kg | quantity 4 kg",
        "b | opened | date 1998/4/25", "b | staff | number 7", "b | is_open | flag true",
    ]  # fmt: skip


def test_a_nameless_node_stays_with_its_owner():
    items = graph2text.read(INPUTS / "graphs" / "nameless-nodes.neo4j.jsonl", group="subject")
    assert [(example.id, len(example.graph.edges)) for example in items] == [("Mira Holt", 6)]


@pytest.mark.parametrize(
    "name, said, unsaid",
    [
        ("rdf/iso-durations.jsonld", ["15 minutes", "1 hour 30 minutes"], "PT"),
        ("rdf/owl-restrictions.ttl", ["some barley", "is served in only bowls"], "restriction"),
        ("rdf/schema-offer.jsonld", ["49.99 USD", "is in stock"], "schema.org"),
        ("rdf/wikidata-bce-date.ttl", ["12 March 384 BC"], "383"),
        ("rdf/wikidata-date-precision.ttl", ["1921"], "January"),
        ("rdf/wikidata-unknown-and-no-value.ttl", ["no child", "place of birth is unknown"], "P40"),
        ("graphs/conceptnet-terms.tsv", ["A tea kettle is used for boiling water", "in a kitchen"], "/c/"),
        ("graphs/gremlin-labels.graphml", ["works for Osk Air"], "label"),
        ("graphs/nameless-nodes.neo4j.jsonl", ["Mira Holt placed", "second order"], "listed"),
        ("graphs/relation-is-a-description.graphml", ["Mira Holt flies for Osk Air."], "chunk"),
        ("graphs/undirected.graphml", ["linked"], "Osk Air owns"),
        ("graphs/wordnet-terms.tsv", ["A heron is a kind of wading bird", "has a beak"], ".n."),
    ],
)
def test_the_text_of_a_file(name, said, unsaid):
    (text,) = graph2text.load("en-kg").generate(INPUTS / name)
    assert [words for words in said if words not in text] == [] and unsaid not in text


def test_a_querys_results_that_a_spreadsheet_saved_again(tmp_path):
    name = "rdf/sparql-tags-and-datatypes.tsv"
    (path := tmp_path / "results.tsv").write_text((INPUTS / name).read_text().replace('"', ""))
    assert facts(path) == FILES[name]
