import io
import json
import random
import tarfile
import zipfile

import pytest
from conftest import TOY, g2t
from helpers import triples

from graph2text.core.example import Example
from graph2text.datasets.samples.pairs import as_table, biographies
from graph2text.formats import read_items
from graph2text.formats.triples import graph_of
from graph2text.graphs import kg
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.settings import Preprocessing

FACTS = [("Mira_Holt", "birthPlace", "Velm,_Zorvia"), ("Mira_Holt", "height", '"1.70"^^xsd:double')]
TEXT = "Mira Holt, born in Velm, is 1.70 m tall."
ROWS = [("7", *FACTS[0], TEXT), ("7", *FACTS[1], ""), ("8", "Velm", "partOf", "Velm", "Velm is Velm.")]
TURTLE = """@prefix ex: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:Q1 rdfs:label "Mira Holt"@en, "Mira Holtová"@cs ;
    ex:P2 ex:Velm%2C_Zorvia ; ex:height 1.70 ; ex:login "m_holt" .
ex:P2 rdfs:label "place of birth" .
"""


def xml(category="Pilot", facts=FACTS, lex=f"<lex>{TEXT}</lex><lex>Holt &amp; Velm.</lex>", doctype=""):
    rows = "\n".join(f"<mtriple>{' | '.join(fact)}</mtriple>" for fact in facts)
    return f"""<?xml version="1.0" encoding="utf-8"?>{doctype}
<benchmark><entries>
<entry category="{category}" eid="Id1">
<originaltripleset><otriple>a | b | c</otriple></originaltripleset>
<modifiedtripleset>{rows}</modifiedtripleset>{lex}
</entry></entries></benchmark>
"""


def read(path, content=None, encoding="utf-8"):
    if content is not None:
        path.write_bytes(content.encode(encoding))
    return list(read_items([str(path)], default="table"))


def refusal(content):
    return g2t("inspect", "-", "--task", "kg", stdin=content, ok=False).stderr


def table(separator, header="id,subject,predicate,object,text", rows=ROWS):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if separator in text or '"' in text else text

    return "".join(separator.join(map(cell, row)) + "\n" for row in [header.split(","), *rows])


@pytest.mark.parametrize("separator", "\t,;|")
def test_tables_as_people_save_them(separator, tmp_path):
    clean = read(tmp_path / "t", table("\t"))
    assert [(e.id, triples(e.graph), e.texts) for e in clean][0] == ("7", FACTS, [TEXT]) and len(clean) == 2
    blank, plain = separator * 4 + "\n", table(separator)
    saved = [
        plain.replace("\n", "\r\n").rstrip(),
        table(separator, "ID, Subject ,PROPERTY,Object,Text"),
        f"Pilots of Velm{blank}{blank}" + plain.replace("\n", "\n" + blank) + "\n",
        f"sep={separator}\n{plain}",
        table(separator, "text,object,predicate,subject,id", [row[::-1] for row in ROWS]),
        table(separator, rows=[ROWS[0], ROWS[2], ROWS[1]]),
        table(separator, rows=[ROWS[0], ("", *ROWS[1][1:]), ROWS[2]]),
        table(separator, rows=ROWS[:2]) + table(separator, rows=ROWS[2:]),
    ]
    for content in saved:
        assert read(tmp_path / "t", content) == clean, content
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(tmp_path / "t", plain, encoding) == clean
    assert read(tmp_path / "t", table("\t").split("\n", 1)[1]) == clean


@pytest.mark.parametrize(
    "content, message",
    [
        ("id,subject,predicate,object\n1,a,b,c\n1,a,,c\n", "-:3: this row has no predicate"),
        ("id,subject,predicate,object\n1,a,b,Velm, Zorvia\n", "-:2: this row has 5 cells for 4 columns"),
        ('id,subject,predicate,object\n1,a,b,"c\n2,a,b,c\n', "-:2: a quote that opens"),
        ("a b c\n", "-:1: expected triples"),
        ("Mira\tbirthPlace\tVelm\tMira was born in Velm.\n", "-:1: this table has 4 columns and no header"),
        (xml()[:-30], "-:7: this is not well-formed XML"),
        (xml(facts=[("a", "b")]), "-:5: a triple must be"),
        (xml(facts=[]), "-:3: this entry has no <mtriple>"),
        (xml(doctype='<!DOCTYPE b [<!ENTITY e "text">]>', lex="<lex>&e;</lex>"), "-:1: XML entities"),
        (
            xml(doctype='<!DOCTYPE b [<!ENTITY e SYSTEM "note.txt">]>', lex="<lex>&e;</lex>"),
            "-:1: XML entities",
        ),
        (xml(doctype='<!DOCTYPE b SYSTEM "other.dtd">', lex="<lex>&e;</lex>"), "-:6: XML entities"),
        (TURTLE.replace("ex:height", "other:height"), "-:4: this is not valid Turtle"),
        (TURTLE[:-12], "this is not valid Turtle"),
    ],
)
def test_bad_files_get_one_message(content, message):
    assert message in refusal(content) and refusal(content).count("\n") == 1


def test_quotes_that_are_not_csvs_are_text(tmp_path):
    rows = [
        ("1", '"Help"@en', "a", "b", '"Help" is a song.'),
        ("2", "c", "d", "e", '"Open.'),
        ("3", "f", "g", "h", 'It is 12"'),
    ]
    content = "".join("\t".join(row) + "\n" for row in rows)
    found = read(
        tmp_path / "t",
        content + '4\ti\tj\tk\t"Two\nlines."\n'.join(["id\tsubject\tpredicate\tobject\ttext\n", ""]),
    )
    assert [(e.id, *triples(e.graph)[0], *e.texts) for e in read(tmp_path / "t", content)] == rows
    assert found[-1].texts == ["Two lines."]


def test_joined_tables_keep_their_own_ids_and_a_text_column_beats_its_synonym(tmp_path):
    one = "|id|subject|predicate|object|text|reference|\n|--|--|--|--|--|--|\n|1|a|b|c|Text.|A book|\n"
    assert [example.texts for example in read(tmp_path / "t", one * 2)] == [["Text."], ["Text."]]


def test_a_folders_files_are_in_the_order_of_their_numbers(tmp_path):
    for number in (1, 2, 10):
        (tmp_path / f"{number}.nt").write_text('<http://e.org/a><http://e.org/p>"\\uD83D\\uDE00".')
    assert [(e.id, e.graph.nodes[1].label) for e in read(tmp_path)] == [(f"{n}.nt", "😀") for n in (1, 2, 10)]


def test_units_and_namesakes_keep_their_spelling():
    labels = [
        "120 (km/h)",
        "100 (kWh)",
        "Mercury_(god)",
        "Mercury_(planet)",
        "dbr:Holt_(pilot)",
        "m_holt@e.org",
        "<http://e.org/resource/AC/DC>",
    ]
    graph = kg.simplify(graph_of([("Velm", "has", label) for label in labels]))
    expected = {
        "Velm",
        "120 km/h",
        "100 kWh",
        "Mercury (god)",
        "Mercury (planet)",
        "Holt",
        "m_holt@e.org",
        "AC/DC",
    }
    assert {entity.spellings[0] for entity in kg.entities(graph, None)} == expected


def test_an_entity_spelt_in_two_ways():
    result = g2t("inspect", "-", "--json", stdin="1\tCaf\u00e9\tin\tVelm\n1\tCafe\u0301\tnear\tVELM.\n")
    assert json.loads(result.stdout)["nodes"] == ["Café", "Velm", "VELM."]
    assert "-:1: `Velm` and `VELM.` are read as two entities" in result.stderr


def test_webnlg_in_its_releases(tmp_path):
    (entry,) = read(tmp_path / "x", xml())
    assert (entry.id, triples(entry.graph), entry.texts) == ("Pilot/2/Id1", FACTS, [TEXT, "Holt & Velm."])
    assert read(tmp_path / "x", "\n" + xml().replace("utf-8", "utf-16"), "utf-16") == [entry]
    enriched = xml(lex="<lex><template>AGENT-1</template><text>One.</text></lex><lex/>")
    assert read(tmp_path / "x", enriched)[0].texts == ["One."]
    assert read(tmp_path / "x", xml(lex='<lex lang="en">One.</lex><lex lang="ru">Один.</lex>'))[0].texts == [
        "Один."
    ]


def test_folders_and_archives_hold_the_same_items(tmp_path):
    files = {"en/dev/2triples/Pilot.xml": xml(), "en/dev/1triples/City.xml": xml("City", FACTS[:1])}
    files |= {
        "en/dev/README.md": "Notes",
        "en/dev/._City.xml": "\0",
        "en/train/1triples/City.xml": xml("City"),
    }
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as zipped, tarfile.open(tmp_path / "r.tgz", "w:gz") as tar:
        for name, content in files.items():
            zipped.writestr(name, content)
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content.encode()))
        zipped.extractall(tmp_path / "r")
    for release in ("r", "r.zip", "r.tgz"):
        assert [example.id for example in read(tmp_path / release / "en/dev")] == [
            "City/1/Id1",
            "Pilot/2/Id1",
        ]
        assert (
            f"name one, such as {tmp_path / release}/en/train"
            in g2t("inspect", tmp_path / release, ok=False).stderr
        )
    output = f"Something else entirely here.\n{TEXT}\n"
    scores = json.loads(
        g2t("evaluate", "-", "--ref", tmp_path / "r.zip/en/dev", "--json", stdin=output).stdout
    )
    by = scores["bleu"]["by"]
    assert by["category"]["Pilot"] == by["triples"]["2"] == {"score": pytest.approx(100), "items": 1}
    assert by["category"]["City"]["score"] < 20
    assert (
        "\nPilot         1  100.00"
        in g2t("evaluate", "-", "--ref", tmp_path / "r/en/dev", stdin=output).stdout
    )
    (tmp_path / "cut.tgz").write_bytes((tmp_path / "r.tgz").read_bytes()[:-200])
    assert "copy it again" in g2t("inspect", tmp_path / "cut.tgz", ok=False).stderr


def test_rdf_labels_name_opaque_ids(tmp_path):
    (turtle,) = read(tmp_path / "g", TURTLE)
    expected = [("height", "1.70"), ("login", "m_holt"), ("place of birth", "Velm, Zorvia")]
    assert sorted(triples(kg.simplify(turtle.graph))) == [("Mira Holt", *fact) for fact in expected]
    lines = '<http://e.org/A_B> <http://e.org/v#birthYear> "01"^^<http://www.w3.org/2001/XMLSchema#int> .\n'
    assert triples(kg.simplify(read(tmp_path / "g", lines)[0].graph)) == [("A B", "birth year", "01")]


@pytest.mark.parametrize(
    "raw, label",
    [
        ("Alan_Bean", "Alan Bean"),
        ('"1932-03-15"', "1932-03-15"),
        ('"a_b"@en', "a_b"),
        ('"52.0"(minutes)', "52.0(minutes)"),
    ]
    + [
        ("1.5^^xsd:double", "1.5"),
        ("<http://e.org/Caf%C3%A9_Velm>", "Café Velm"),
        ("http://e.org/a_b",) * 2,
        ("_", "_"),
    ],
)
def test_entities_become_readable(raw, label):
    assert kg.entity_label(raw) == label


def test_properties_become_words():
    raw = [
        "1stRunwaySurfaceType",
        "associatedBand/associatedArtist",
        "ICAO_Location",
        "LCCNNumber",
        "http://e.org/v#isPartOf",
    ]
    words = [
        "1st runway surface type",
        "associated band associated artist",
        "ICAO location",
        "LCCN number",
        "is part of",
    ]
    assert [kg.property_label(label) for label in raw] == words


def test_the_order_of_triples_does_not_matter():
    """Among these are cycles, loops, repeated triples and separate parts."""
    rng, examples = random.Random(0), []
    for _ in range(40):
        facts = [(rng.choice("ABCDE"), rng.choice(["knows", "owns"]), rng.choice("ABCDE")) for _ in range(5)]
        examples.append([Example("1", graph_of(rng.sample(facts, 5)), ["A B C D E"]) for _ in range(2)])
    codec = SequenceCodec.learn([first for first, _ in examples], Preprocessing(task="kg"))
    for pair in examples:
        first, second = (codec.encode(example) for example in pair)
        assert (first.nodes.tolist(), first.edges.tolist()) == (second.nodes.tolist(), second.edges.tolist())
        assert first.fillers == second.fillers and sorted(first.fillers) == sorted(
            n.label for n in pair[0].graph.nodes
        )


def test_unseen_dates_and_numbers_are_written_as_the_corpus_writes_them():
    def example(date, text=""):
        return Example(
            "1",
            graph_of([("Holt_(pilot)", "born", date), ("Holt_(pilot)", "area", "8.0 (squareMetres)")]),
            [text],
        )

    for style, expected in [("{}nd of May 1950", "3rd of June 1987"), ("1950-05-{:02}", "1987-06-03")]:
        seen = [
            example(f"1950-05-{day:02}", f"Holt, {style.format(day)}, 8 square metres") for day in (2, 22)
        ]
        fillers = SequenceCodec.learn(seen, Preprocessing(task="kg")).encode(example("1987-06-03")).fillers
        assert sorted(fillers) == [expected, "8 square metres", "Holt"]


@pytest.mark.slow
def test_a_model_describes_unseen_entities(tmp_path):
    items = biographies(640)
    (tmp_path / "train.tsv").write_text(as_table(items[:600]))
    g2t("preprocess", "--task", "kg", "--train", tmp_path / "train.tsv", "--out", tmp_path / "data")
    g2t("train", tmp_path / "data", "--out", tmp_path / "model", *TOY, "--steps", 300)
    outputs = g2t("decode", tmp_path / "model", "-", stdin=as_table(items[600:])).stdout.splitlines()
    assert sum(output == text for output, (_, text) in zip(outputs, items[600:], strict=True)) > 30
    rdf = '<http://e.org/Žofia_Ω> <http://e.org/employer> "水獺 Ltd" .'
    assert g2t("decode", tmp_path / "model", "-", stdin=rdf).stdout == "Žofia Ω works for 水獺 Ltd.\n"
    assert (
        "--task kg needs triples" in g2t("decode", tmp_path / "model", "-", stdin="(a / b)", ok=False).stderr
    )
