"""The kinds behind the exports of test_exports.py: tables, records, RDF, property graphs, objects, pipes."""

import datetime
import io
import json
import logging
import os
import sys
from types import SimpleNamespace

import conllu
import networkx
import numpy as np
import pandas
import pytest
import rdflib
from helpers import triples

import graph2text
from graph2text.api.reading import Reading
from graph2text.core.errors import UserError
from graph2text.core.sentence import spell
from graph2text.corpus.inputs import Inputs
from graph2text.formats import Selection, read_items, read_texts
from graph2text.graphs.trees import heads_of
from graph2text.settings import Preprocessing

PREFIXES = """@prefix : <http://e.org/> . @prefix s: <http://schema.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""
ABC = [("a", "b", "c")]
ROWS = "subject,predicate,object,text\na,b,c,One.\nd,e,f,One.\na,g,h,Two.\n"
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="l" for="edge" attr.name="label" attr.type="string"/>
<key id="z" for="node" attr.name="zip" attr.type="int"/>
<graph edgedefault="directed"><node id="c"><data key="z">007</data></node><node id="a"/>
<edge source="a" target="c"><data key="l">b</data></edge></graph></graphml>"""
RDF_XML = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e.org/">
<r:Description r:about="http://e.org/a"><b>c</b></r:Description></r:RDF>"""
TREE = """# text = Hello, old otter.
1\tHello\thello\tINTJ\t_\t_\t4\tdiscourse\t_\tSpaceAfter=No
2\t,\t,\tPUNCT\t_\t_\t1\tpunct\t_\t_
3\told\told\tADJ\t_\tDegree=Pos\t4\tamod\t_\t_
4\totter\totter\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_
"""


@pytest.fixture
def read(tmp_path):
    def read(content, skip_invalid=False, **selection):
        (path := tmp_path / "a").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_items([str(path)], skip_invalid=skip_invalid, selection=Selection(**selection)))

    return read


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("graph2text"), "propagate", True)
    return caplog


def facts(examples):
    return [sorted(triples(example.graph)) for example in examples]


@pytest.mark.parametrize(
    "content",
    [
        "s,p,o\na,b,c",
        "head;relation;tail\na;b;c",
        "Source,Target,Type\na,c,b",
        "from\tto\tlabel\tweight\na\tc\tb\t2",
        "a,b,c",
        "a | b | c",
        "a,b,c,\n",
        "subject,subject label,predicate,object\nQ1,a,b,c",
        "sep=,\n_id,_labels,name,b,_start,_end,_type\n0,:X,a,c,,,",
        '["a", "b", "c"]\n["a", "b", "c"]',
        '["a | b | c"]',
        '?s\t?p\t?o\n<http://e.org/a>\t<http://e.org/b>\t"c"@en',
        "<http://e.org/a>\t<http://e.org/b>\t<http://e.org/c>",
        "item,itemLabel,propertyLabel,valueLabel\nhttp://e.org/Q1,a,b,c",
        "s,p,o\nhttp://e.org/1,http://www.w3.org/2000/01/rdf-schema#label,a\nhttp://e.org/1,http://e.org/b,c",
        "triples,text\n\"[['a', 'b', 'c']]\",A text.",
        'MR\n"name[a], b[c]"',
        '{"subject": "a", "predicate": "b", "object": "c", "text": null}',
        '[["a", "b", "c"]]',
        '[["a", "b", "c"]]\n\n',
        '{"data": [\n{"in": "<head> a <rel> b <tail> c"}]}',
        '{"source": "translate Graph to English: <H> a <R> b <T> c"}',
        '{\n"triples": [{"head": "a", "relation": "b", "tail": "c"}]\n}',
        '{"entries": [{"1": {"modifiedtripleset": [{"subject": "a", "property": "b", "object": "c"}]}}]}',
        '{"triples": null, "graph": "a|b|c"}',
        '{"amr": "(x / a :b (y / c))"}',
        '{"amr": "( <pointer:0> a :b <lit> c </lit> )"}',
        '[{"nodes": ["a", "c"], "edges": [[0, "b", 1]]}]',
        '{"nodes": [{"id": 0, "label": "a"}, {"id": 1, "label": "c", "upos": null}], "edges": [[0, "b", 1]]}',
        '{"nodes": [{"id": 7, "name": "c"}, {"id": 3, "name": "a"}],\n'
        '"links": [{"source": 3, "target": 7, "type": "b"}]}',
        '[{"n": {"identity": 1, "labels": ["X"], "properties": {"name": "a"}},\n'
        '"r": {"identity": 1, "start": 1, "end": 2, "type": "b", "properties": {}},\n'
        '"m": {"identity": 2, "labels": [], "properties": {"title": "c"}}}]',
        "# A note\nPREFIX : <#>\n:a :b :c .",
        '[\n  <http://schema.org/name> "a" ; <b> "c" ] .',
        "<http://e.org/g> {\n<http://e.org/a> <http://e.org/b> <http://e.org/c> . }",
        '<http://e.org/a> <http://e.org/b> "c" <http://e.org/g> .',
        f"<!-- <graphml> -->\n{RDF_XML}",
        '[{"@id": "http://e.org/a", "http://e.org/b": [{"@value": "c"}]}]',
        '{"@context": {"@version": 1.1}, "@id": "g", "@graph": [{"@id": "http://e.org/a", "b": "c"}]}',
        '<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head><variable name="s"/>'
        '<variable name="p"/><variable name="o"/></head><results><result>'
        '<binding name="s"><uri>http://e.org/a</uri></binding>'
        '<binding name="p"><uri>http://e.org/b</uri></binding>'
        '<binding name="o"><literal>c</literal></binding>'
        "</result></results></sparql>",
        '<gexf xmlns="http://gexf.net/1.3"><graph><nodes><node id="1" label="c"/><node id="0" label="a"/>'
        '</nodes><edges><edge type="directed" source="0" target="1" label="b"/></edges></graph></gexf>',
    ],
    ids=lambda content: content[:30],
)
def test_one_triple_in_many_forms(content, read):
    assert facts(read(content)) == [ABC]


@pytest.mark.parametrize(
    "group, items",
    [
        (None, [("a", 2, ["One."]), ("a", 1, ["Two."])]),
        ("subject", [("a", 2, []), ("d", 1, [])]),
        ("row", [("a", 1, []), ("d", 1, []), ("a", 1, ["Two."])]),
        ("file", [("a", 3, [])]),
    ],
)
def test_a_text_stays_only_with_the_triples_that_it_describes(group, items, read):
    assert [(e.id, len(e.graph.edges), e.texts) for e in read(ROWS, group=group)] == items


def test_a_bad_row_takes_its_subject_with_it(read):
    items = read("s,p,o\na,b,c\nd,e,f\na,,c\n", skip_invalid=True)
    assert [item and item.id for item in items] == [None, "d"]


def test_entities_with_other_keys_lists_and_labels(read):
    content = '{"Name": "a", "tags": ["x", "y"], "size": {"cm": 1.50}, "gone": null, "bio": "A text."}'
    (example,) = read(content, subject="name", text_key="bio")
    assert facts([example]) == [[("a", "size cm", "1.50"), ("a", "tags", "x"), ("a", "tags", "y")]]
    assert example.texts == ["A text."]
    content = "item,itemLabel,born,townLabel\nhttp://e.org/Q1,a,1974-06-02T00:00:00Z,Velm\n"
    for column in ("item", "itemLabel"):
        assert facts(read(content, subject=column)) == [[("a", "born", "1974-06-02"), ("a", "town", "Velm")]]
    assert facts(read("name,recordLabel\na,c", subject="name")) == [[("a", "recordLabel", "c")]]


def test_keys_that_the_user_names(read, tmp_path):
    (example,) = read("facts,summary\na | b | c,A text.", graph_key="facts", text_key="summary")
    assert (facts([example]), example.texts) == ([ABC], ["A text."])
    assert read_texts([str(tmp_path / "a")], selection=Selection(text_key="summary")) == [["A text."]]
    with pytest.raises(UserError, match="did you mean `facts`"):
        read('{"facts": "a | b | c"}', graph_key="fact")


def test_rows_with_one_graph_are_one_item(read):
    content = "mr,ref\nname[a],One.\nname[b],Two.\nname[a],Three.\n"
    assert [example.texts for example in read(content)] == [["One.", "Three."], ["Two."]]
    assert len(read(content, group="row")) == 3


def test_no_column_of_texts_is_dropped_in_silence(read, warnings):
    assert read("s,p,o,text,text\na,b,c,One.,Two.")[0].texts == ["One.", "Two."]
    assert read('{"triples": ["a | b | c"], "ref1": "One.", "ref2": "Two."}')[0].texts == ["One.", "Two."]
    assert not warnings.text
    read('{"triples": ["a | b | c"], "text": "One.", "target": "Two."}')
    read("s,p,o,text,reference\na,b,c,One.,A book")
    assert "not `target`" in warnings.text and "`reference` is not read" in warnings.text


@pytest.mark.parametrize(
    "turtle, expected",
    [
        (":a :likes (:b :c) .", [("a", "likes", "b"), ("a", "likes", "c")]),
        (":a :owns [ a :GuideDog ; :age 3 ] .", [("a", "owns", "guide dog"), ("guide dog", "age", "3")]),
        (":a :offer [ :price 1.50 ] .", [("a", "offer price", "1.50")]),
        (":a :job [ :at :b ], [ :at :c ] .", [("a", "job", "job")] * 2 + [("job", "at", x) for x in "bc"]),
        (":a :knows [] .", [("a", "knows", "something")]),
        (':a :knows [ foaf:name "b" ] .', [("a", "knows", "b")]),
        ("_:x :b _:y . _:y :b _:x .", [("b", "b", "b")] * 2),
        (':x rdfs:label "Roggen"@de ; s:name "rye"@en ; :b :c .', [("rye", "b", "c")]),
        (':x rdfs:label "a" ; s:name "a" ; foaf:name "c" .', [("a", "name", "c")]),
        (":a foaf:mbox <mailto:a@e.org> .", [("a", "mbox", "a@e.org")]),
        (":a s:url <https://e.com/shop/a> .", [("a", "url", "https://e.com/shop/a")]),
        (':a :at "1974-06-02T09:30:00Z" .', [("a", "at", "1974-06-02T09:30:00Z")]),
        (":a :b 1E3, -0, .50 .", [("a", "b", number) for number in ("-0", ".50", "1E3")]),
    ],
)
def test_what_rdf_says_survives(turtle, expected, read):
    assert facts(read(PREFIXES + turtle)) == [expected]


def test_every_syntax_of_rdf_gives_one_graph(read):
    turtle = PREFIXES + ':x s:name "a" ; :size "007"^^:km ; :home [ :town :Velm ] . :y :knows :x .'
    graph = rdflib.Graph().parse(data=turtle, format="turtle")
    for syntax in ("nt", "xml", "pretty-xml", "json-ld", "trig", "longturtle"):
        assert read(graph.serialize(format=syntax))[0].graph == read(turtle)[0].graph, syntax
    items = read(turtle, group="subject")
    assert [(e.id, len(e.graph.edges)) for e in items] == [("a", 2), ("y", 1)]
    assert len(read(turtle, group="row")) == 3


def test_a_blank_node_stays_with_its_owner(read):
    items = read(PREFIXES + ":a :owns [ a :Dog ; :toy [ a :Ball ; :size 2 ] ] . :b :c :d .", group="subject")
    assert {example.id: len(example.graph.edges) for example in items} == {"a": 3, "b": 1}


def test_addresses_and_namesakes_in_tables(read):
    assert facts(read("s,p,o\na,blog,https://e.org/a_b")) == [[("a", "blog", "https://e.org/a_b")]]
    content = "s,p,o\nhttp://e.org/god/Mercury,http://e.org/names,http://e.org/planet/Mercury"
    assert len(read(content)[0].graph.nodes) == 2


def test_a_graph_file_keeps_its_edges_and_numbers_as_written(read):
    assert facts(read(GRAPHML)) == [[("a", "b", "c"), ("c", "zip", "007")]]
    assert [example.id for example in read(GRAPHML, group="subject")] == ["a", "c"]


@pytest.mark.parametrize(
    "content",
    [
        '{"@context": "ADDRESS", "b": "c"}',
        '{"@context": [{}, ["ADDRESS"]], "b": "c"}',
        '{"@context": {"@import": "ADDRESS"}, "b": "c"}',
        '{"@context": {"b": {"@id": "x:b", "@context": "ADDRESS"}}, "b": {"d": "c"}}',
        '{"@id": "x:a", "x:b": {"@context": "ADDRESS", "d": "c"}}',
        '<!DOCTYPE r [<!ENTITY e SYSTEM "ADDRESS">]>' + RDF_XML.replace(">c<", ">&e;<"),
        '<!DOCTYPE r SYSTEM "ADDRESS">' + RDF_XML,
        '<!DOCTYPE graphml [<!ENTITY e SYSTEM "ADDRESS">]>' + GRAPHML.replace(">b<", ">&e;<"),
        '<!DOCTYPE gexf [<!ENTITY e "<b/>">]><gexf>&e;</gexf>',
        '<!DOCTYPE sparql [<!ENTITY % e "text">]><sparql></sparql>',
    ],
)
def test_nothing_is_fetched_or_expanded(content, read, tmp_path, monkeypatch):
    """The address is of a file made here, and the functions that would open it are mocks."""
    (other := tmp_path / "other").write_text('{"@context": {}}')
    opened = []
    for name in ("rdflib.plugins.shared.jsonld.context.source_to_json", "urllib.request.urlopen"):
        monkeypatch.setattr(name, lambda *arguments, **_: opened.append(arguments))
    with pytest.raises(UserError, match="never fetched|never expanded"):
        read(content.replace("ADDRESS", other.as_uri()))
    assert facts(read('{"@context": "https://schema.org/", "name": "a", "b": 0.10}')) == [
        [("a", "b", "0.10")]
    ]
    assert not opened


@pytest.mark.parametrize(
    "content, cause",
    [
        ("Q1\tP2\tQ3\t0.9\nQ4\tP2\tQ5\t0.8", "no header"),
        ("Route_19\tends\tVelm\tRoute 19 ends at Velm\nRoute_20\tends\tOsk\tIt ends at Osk.", "no header"),
        ("s,p,o,text\na,b,c,One.\na,d,e,", ":3: this row has no text"),
        ("s,p,o,o\na,b,c,d", "two columns `o`"),
        ('{"facts": [["a", "b", "c"]]}', "the keys `facts`.*`graph_key`"),
        ('{"input": "Say hello."}', "`input` holds 'Say hello.', which is no graph; expected PENMAN"),
        ('{"input": "a | b | c ; d | e | f"}', "which is no graph"),
        ('[\n{"triples": [["a", "b"]]}]', r"a\[0\]: expected a list of \(subject"),
        ('[\n{"triples": [],\n}]', ":[23]: this is not valid JSON"),
        ('{"edges": []}', "no `nodes`; its keys are `edges`"),
        ('{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": "a", "label": "b"}]}', "id of no node"),
        (GRAPHML.replace('<node id="a"/>', "<a>" * 300), "200 levels of nesting"),
        ('<?xml version="1.0"?>\n<rss><item/></rss>', "XML with the root <rss>"),
        ("mr,ref\n,A text.", ":2: `mr` holds '', which is no graph"),
        ('```json\n{"triples": []}\n```', "Markdown fence"),
        ("<a:a> <a:b> <a:c> <a:g> .\n<a:a> <a:b> c .", ":2: this is not valid N-Quads"),
        ("digraph G {\na -> b }", "a graph in DOT"),
        ("<!DOCTYPE html>\n<html>", "a web page"),
        (b"SQLite format 3\0", "an SQLite database"),
        (b"PAR1\x15\0\0", "Parquet file is damaged"),
        ('{"nodes": ["a\\ud83d"], "edges": []}', ":1: .*lone surrogate"),
        ('{"triples": [["a\\ud83d", "b", "c"]]}', r":1: `a\\ud83d` has a lone surrogate"),
        ('<a:a> <a:b> "\\uD83D" .', "lone surrogate"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_true_cause_is_named(content, cause, read):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_json_array_may_be_one_line_longer_than_any_item(read, monkeypatch):
    monkeypatch.setattr("graph2text.formats.files.limits.CHARACTERS", 100)
    assert len(read(json.dumps([{"triples": ABC}] * 20))) == 20


@pytest.mark.parametrize("limit, most", [("NODES", 2), ("EDGES", 1), ("CHARACTERS", None)])
def test_a_file_too_large_for_one_item_can_be_cut_up(limit, most, read, monkeypatch):
    content = "<a:a> <a:b> <a:c> .\n<a:d> <a:b> <a:e> .\n"
    if most:
        monkeypatch.setattr(f"graph2text.formats.files.limits.{limit}", most)
    else:
        content += f"#{' ' * 50_000}\n" * 81
    with pytest.raises(UserError, match="which is the limit.*`group='subject'`"):
        read(content)
    assert len(read(content, group="subject")) == 2


def test_a_name_that_is_not_utf8_is_refused():
    with pytest.raises(UserError, match=r"caf\\xe9.amr: this name is not valid UTF-8"):
        list(read_items([os.fsdecode(b"caf\xe9.amr")]))


def test_a_sentence_ends_at_a_usual_field(read):
    (example,) = read("# ::snt Go <ROOT> ::id 7 ::date 2020\n(g / go-02)")
    assert (example.id, example.texts, example.metadata) == ("7", ["Go"], {"date": "2020"})


def test_amr_is_not_taken_for_triples_in_silence(read, tmp_path, warnings):
    inputs = Inputs(Preprocessing(task="kg"))
    read('{"nodes": ["sleep-01", "cat"], "edges": [[0, "ARG0", 1]]}\n' * 2)
    list(inputs._read([str(tmp_path / "a")], ()))
    assert warnings.text.count("seems AMR") == 1
    read('{"amr": "(c / cat)"}')
    with pytest.raises(UserError, match="needs triples"):
        list(inputs._read([str(tmp_path / "a")], ()))


def test_an_option_that_cannot_apply_is_reported(read, warnings):
    read("(a / b)", group="subject")
    assert "`group` has no effect" in warnings.text


class Pipe(io.RawIOBase):
    """It has one item so far. To ask it for more would be to wait."""

    def __init__(self, content):
        self.content = content.encode()

    def readable(self):
        return True

    def readinto(self, buffer):
        assert self.content, "this would wait"
        count, buffer[: len(self.content)], self.content = len(self.content), self.content, b""
        return count


@pytest.mark.parametrize(
    "default, content",
    [
        ("amr", "# ::snt Hi\n(a / b)\n\n"),
        ("conllu", TREE + "\n"),
        ("table", '{"nodes": ["a"], "edges": []}\n'),
        ("table", '{"triples": [["a", "b {", "c"]]}\n'),
        ("table", '[["a", "b", "c"]]\n[["a", "b", "c"]]\n'),
        ("text", "The otter sleeps.\n"),
    ],
)
def test_a_pipes_first_item_is_read_as_it_comes(default, content, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe(content))))
    assert next(read_items(["-"], default=default)).graph.nodes


def test_values_in_python():
    values = [True, np.bool_(False), 4e-07, np.int64(7), datetime.date(1974, 6, 2)]
    values += [datetime.datetime(1974, 6, 3), pandas.Timestamp("1974-06-04 09:30")]
    (example,) = graph2text.read([[("a", "b", value) for value in values]])
    labels = ["true", "false", "0.0000004", "7", "1974-06-02", "1974-06-03", "1974-06-04 09:30:00"]
    assert [node.label for node in example.graph.nodes[1:]] == labels


@pytest.mark.parametrize(
    "item", ["(a / b\ud83d)", [("a", "b", "\ud83d")], {"nodes": ["\ud83d"], "edges": []}]
)
def test_a_lone_surrogate_in_python(item):
    with pytest.raises(UserError, match=r"graphs\[0\].*lone surrogate"):
        graph2text.read([item])


def test_a_frame_is_read_as_its_file_would_be():
    frame = pandas.DataFrame([("a", "b", "c"), ("d", "e", "f")])
    assert facts(graph2text.read(frame)) == [ABC, [("d", "e", "f")]]
    assert facts(graph2text.read([frame])) == [[*ABC, ("d", "e", "f")]]
    frame = pandas.DataFrame({"name": ["a", "d"], "b": ["c", "f"], "year": [None, 1931]}).set_index("name")
    examples = Reading(subject="name").for_task(frame, "kg")
    assert facts(examples) == [ABC, [("d", "b", "f"), ("d", "year", "1931")]]


def test_a_data_set_is_any_iterable_of_records():
    records = ({"input": np.array(["a | b | c"]), "target": text, "references": []} for text in ("A.", "B."))
    examples = graph2text.read(records)
    assert facts(examples) == [ABC, ABC] and [(e.id, *e.texts) for e in examples] == [
        ("1", "A."),
        ("2", "B."),
    ]


def test_a_networkx_graph(warnings):
    graph = networkx.MultiDiGraph()
    graph.add_node(0, name="a", born=datetime.date(1974, 6, 2), pos=(0, 1))
    graph.add_edge(0, "c", key="b")
    expected = [[*ABC, ("a", "born", "1974-06-02")]]
    assert facts(graph2text.read(graph)) == facts(graph2text.read([graph])) == expected
    assert not warnings.text
    assert graph2text.read(graph.to_undirected())[0].graph.properties["b (undirected)"].undirected


def test_a_filtered_token_list():
    (tree,) = conllu.parse(TREE)
    (example,) = graph2text.read([tree.filter(form=lambda form: form != ",")])
    assert (heads_of(example.graph), example.texts) == ([2, 2, -1, 2], ["Hello old otter."])
    assert tree[2]["id"] == 3
    with pytest.raises(UserError, match="the head of `,` is word 1, which is not in the tree"):
        graph2text.read([tree.filter(form=lambda form: form != "Hello")])


def test_spacys_and_stanzas_trees_equal_their_conllu():
    (words,), (expected,) = conllu.parse(TREE), graph2text.read([TREE])
    stanza_words = [SimpleNamespace(**word | {"text": word["form"], "feats": None}) for word in words]
    stanza_words[2].feats = "Degree=Pos"
    spaces = [not word["misc"] for word in words]
    tokens = [
        SimpleNamespace(words=[word], spaces_after=" " if space else "")
        for word, space in zip(stanza_words, spaces, strict=True)
    ]
    sentence = SimpleNamespace(words=stanza_words, tokens=tokens, text=expected.texts[0])
    assert graph2text.read([sentence]) == graph2text.read(SimpleNamespace(sentences=[sentence])) == [expected]

    class Doc(list):
        sents = vocab = None
        text = expected.texts[0]

    doc = Doc(
        SimpleNamespace(
            i=i, text=word.text, lemma_=word.lemma, pos_=word.upos, tag_="", morph=word.feats or "",
            dep_=word.deprel.replace("root", "ROOT"), whitespace_=token.spaces_after,
        )
        for i, (word, token) in enumerate(zip(stanza_words, tokens, strict=True))
    )  # fmt: skip
    for token, word in zip(doc, words, strict=True):
        token.head = doc[word["head"] - 1] if word["head"] else token
    assert graph2text.read([doc]) == [expected] and spell(expected.graph) == doc.text
