"""Files as people export them. Each has its right result here, as a default model of triples would see it."""

import json
import re
import sys

import pytest
from conftest import INPUTS, g2t
from helpers import triples

from graph2text.core.errors import UserError
from graph2text.formats import GRAPH_FORMATS, TEXT_FORMATS, Selection, read_items, read_targets, read_texts
from graph2text.formats.files.source import Source
from graph2text.formats.registry import format_of_graphs, format_of_texts
from graph2text.settings import Preprocessing
from graph2text.tasks import analyze, likeliest_task

EXPORTS = INPUTS / "exports"
DATA = INPUTS.parents[1] / "data"
BRIDGE = "Tolva Bridge | crosses | River Esk"
OPENED = "Tolva Bridge | opening year | 1931"
BIRTH = "Ina Morrel | place of birth | Dunmere"
WORKS = "Priya Raman | works for | Nordlicht Robotics"
STAFF = ["Tomas Okafor | reports to | Helen Zhou", "Tomas Okafor | hire date | 1 September 2021"]
CROSSES = "Tolva Bridge crosses the River Esk."
LONG = "Tolva Bridge is 212 metres long."

# Each item's triples and texts.
READ = {
    "amr/next-sent-marker-in-tok.amr": [(
        ["document | snt1 | fish-01", "document | snt2 | leave-11", "fish-01 | ARG0 | heron",
         "leave-11 | ARG0 | heron"],
        ["The heron fished . It left ."],
    )],
    "amr/umr-blocks.umr": [
        (["fish-01 | ARG0 | heron", "fish-01 | aspect | activity"], ["The heron fished ."]),
        (["leave-11 | ARG0 | thing"], ["It left ."]),
    ],
    "graph/neo4j-apoc.csv": [(STAFF, [])],
    "graph/neo4j-apoc.jsonl": [(["Tomas Okafor | reports to (from 2022) | Helen Zhou", STAFF[1]], [])],
    "graph/networkx-node-link.json": [([BRIDGE], [])],
    "graph/networkx.graphml": [([BRIDGE], [])],
    "json/amr-and-sent-keys.jsonl": [(
        ["want-01 | ARG0 | heron", "want-01 | ARG1 | fish-01", "fish-01 | ARG0 | heron"],
        ["The heron wants to fish."],
    )],
    "json/dart-array.json": [
        (["Harwick Rovers | ground | Mill Lane", "Harwick Rovers | founded | 1904"],
         ["Harwick Rovers, founded in 1904, play at Mill Lane."]),
        (["Mill Lane | capacity | 3200"], ["Mill Lane holds 3200.", "3200 people fit into Mill Lane."]),
    ],
    "json/gem-input-target.jsonl": [
        ([BRIDGE, OPENED], ["Tolva Bridge, opened in 1931, crosses the River Esk.",
                            "The River Esk has been crossed by Tolva Bridge since 1931."]),
        (["Ina Morrel | occupation | Beekeeper"], ["Ina Morrel is a beekeeper."]),
    ],
    "json/hf-modified-triple-sets.jsonl": [
        (["Tolva Bridge | length | 212"], [LONG, "The length of Tolva Bridge is 212 metres."]),
    ],
    "json/null-optional-keys.jsonl": [
        (["kiln | fires | clay"], ["The kiln fires clay."]),
        (["pot | has | glaze"], ["The pot has a glaze."]),
    ],
    "json/triples-key.jsonl": [([WORKS], [])],
    "rdf/bare-numbers-keep-spelling.ttl": [
        (["Dunmere | postal code | 00731", "Dunmere | UTC offset | +2", "Dunmere | lead share | 0.0000004"],
         []),
    ],
    "rdf/homepage-and-unit.nt": [(
        ["Dunmere Mill | homepage | https://dunmere-mill.example/en/index.html",
         "Dunmere Mill | area | 2.5 hectare"],
        [],
    )],
    "rdf/midnight-datetime.ttl": [(["Ina Morrel | birth date | 2 June 1974"], [])],
    "rdf/names-and-blank-nodes.ttl": [(
        [WORKS, "Priya Raman | type | Person", "Priya Raman | birth date | 2 April 1988",
         "Nordlicht Robotics | type | Organization", "Nordlicht Robotics | address locality | Hamburg",
         "CargoBot 7 | manufacturer | Nordlicht Robotics", "CargoBot 7 | discontinued | false",
         "CargoBot 7 | weight | 250 kg"],
        [],
    )],
    "rdf/product.jsonld": [(["TrailCam Mini | type | Product", "TrailCam Mini | brand | Corvid"], [])],
    "rdf/rdf-xml.rdf": [([BRIDGE], [])],
    "rdf/relative-iris.ttl": [([BRIDGE], [])],
    "rdf/skos-preflabel.ttl": [(["rye | broader | cereal"], [])],
    "rdf/sparql-results.json": [([WORKS], [])],
    "rdf/wikidata-property-labels.ttl": [([BIRTH], [])],
    "table/bare-iris.csv": [([BRIDGE], [])],
    "table/dataset.parquet": [([BRIDGE], [CROSSES])],
    "table/e2e-mr-ref.csv": [(
        ["The Copper Kettle | food | Welsh", "The Copper Kettle | area | harbour"],
        ["The Copper Kettle serves Welsh food by the harbour."],
    )],
    "table/no-id-column.csv": [
        ([WORKS, "Priya Raman | job title | Engineer"], []),
        (["Kestrel Energy | parent company | Orion Holdings"], []),
    ],
    "table/one-entity-a-row.csv": [
        (["TrailCam Mini | in stock | true", "TrailCam Mini | manufacturer | Corvid",
          "TrailCam Mini | price | 129.99"], []),
    ],
    "table/sparql-label-columns.csv": [([BIRTH], [])],
    "table/sparql-s-p-o.csv": [([BRIDGE, OPENED], [])],
    "table/three-columns-no-header.tsv": [([BRIDGE], []), (["Ina Morrel | occupation | Beekeeper"], [])],
    "table/two-text-columns.csv": [([BRIDGE], [CROSSES, "The River Esk flows under Tolva Bridge."])],
    "webnlg/otriple-in-modified-set.xml": [(["Tolva Bridge | length | 212"], [LONG])],
}  # fmt: skip
REFUSED = {
    "amr/unquoted-slash.amr": (4, 'the value `24/7` has a slash; quote it, as in "24/7"'),
    "conllu/dummy-heads-unparsed.conllu": (3, "the heads are dummies, so this sentence has not been parsed"),
    "conllu/missing-blank-line-with-comments.conllu": (7, "no blank line before"),
    "conllu/seven-columns-corenlp.conll": (1, "another CoNLL layout; CoNLL-U is needed"),
    "conllu/tagged-not-parsed.conllu": (2, "no word has a head, so this sentence has not been parsed"),
    "json/node-ids-not-positions.jsonl": (1, "unclear whether edges name nodes by place or by id"),
    "table/no-id-subject-has-digit.tsv": (1, "no header, so it is unclear what they are; add a first line"),
}
HYPOTHESES = EXPORTS / "text" / "hyp-for-several-refs.txt"


def read(name, **options):
    return list(read_items([str(EXPORTS / name)], **options))


def seen(example):
    graph = example.graph
    if likeliest_task(example).name == "kg":
        graph, _ = analyze(example, Preprocessing(task="kg", readable_labels=True))
    return sorted(" | ".join(triple) for triple in triples(graph))


def test_every_file_has_a_verdict():
    names = {str(path.relative_to(EXPORTS)) for path in EXPORTS.glob("*/*") if path.parent.name != "text"}
    assert names == READ.keys() | REFUSED.keys()


@pytest.mark.parametrize("name", READ)
def test_an_export_gives_its_graphs_and_texts(name):
    expected = [(sorted(facts), texts) for facts, texts in READ[name]]
    assert [(seen(example), example.texts) for example in read(name)] == expected
    if READ[name][0][1]:
        assert read_texts([str(EXPORTS / name)]) == [texts for _, texts in expected]


@pytest.mark.parametrize("name", REFUSED)
def test_an_ambiguous_or_bad_export_gets_one_message(name):
    line, cause = REFUSED[name]
    message = g2t("inspect", EXPORTS / name, ok=False).stderr
    assert message.startswith(f"{EXPORTS / name}:{line}: ") and cause in message and message.count("\n") == 1


def test_a_missing_blank_line_gives_no_tree_the_next_ones_comments():
    items = read("conllu/missing-blank-line-with-comments.conllu", skip_invalid=True)
    found = [item and (item.id, *item.texts) for item in items]
    assert found == [("a", "Herons fish"), None, ("c", "Bells ring")]


def test_unparsed_sentences_still_serve_as_references():
    path = EXPORTS / "conllu" / "dummy-heads-unparsed.conllu"
    assert read_texts([str(path)]) == [["The heron fished quietly"]]


def test_a_null_root_is_the_first_node():
    assert [example.graph.root for example in read("json/null-optional-keys.jsonl")] == [0, 1]


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    message = g2t("inspect", EXPORTS / "table" / "dataset.parquet", ok=False).stderr
    assert "graph2text[parquet]" in message and "--encoding" not in message


def bleu(*references):
    flags = [part for path in references for part in ("--ref", EXPORTS / "text" / path)]
    return round(json.loads(g2t("evaluate", HYPOTHESES, *flags, "--json").stdout)["bleu"]["score"], 2)


def test_several_references_to_an_item():
    assert bleu("refs-tab-separated.txt") == bleu("refs-blank-line-groups.txt") == 78.8
    assert bleu("refs-folder/reference0", "refs-folder/reference1") == 78.8
    message = g2t("evaluate", HYPOTHESES, "--ref", EXPORTS / "text" / "refs-folder", ok=False).stderr
    assert "read end to end" in message and "one --ref for each" in message


def test_a_stray_tab_parts_no_references_and_an_output_is_never_parted(tmp_path):
    (path := tmp_path / "a").write_text("One.\nTwo\tboats.\nThree.\n")
    assert [target.texts for target in read_targets([str(path)])] == [["One."], ["Two boats."], ["Three."]]
    path.write_text("One.\tA boat.\n")
    assert read_texts([str(path)], outputs=True) == read_texts([str(path)], "text") == [["One. A boat."]]
    path.write_text("1\tOne boat.\n")
    with pytest.raises(UserError, match="seems to be of ids"):
        read_texts([str(path)])


def test_files_in_different_normal_forms_score_alike_with_a_warning(tmp_path):
    (tmp_path / "ref").write_text("The caf\u00e9 closed at nine.\n", encoding="utf-8")
    result = g2t("evaluate", "-", "--ref", tmp_path / "ref", "--json", stdin="The cafe\u0301 closed at nine.")
    assert round(json.loads(result.stdout)["bleu"]["score"]) == 100 and "normal form" in result.stderr


def test_there_is_an_example_of_each_format():
    paths, found = [str(path) for path in DATA.glob("example.*")], set()
    for path in paths:
        format = format_of_texts(Source.of_file(path, "utf-8"), None)
        if format.name == "text" and not path.endswith(".txt"):
            format = format_of_graphs(Source.of_file(path, "utf-8"), None, "table")
        found.add(format.name)
        selection = Selection(subject={"entities": "name", "sparql": "item"}.get(path.split(".")[-2]))
        if not path.endswith(".txt"):
            assert list(read_items([path], format.name, selection=selection))
    named_only = {"treebank", "sr", "groups"}  # their examples are detected as `conllu` and `text`
    assert found == {*GRAPH_FORMATS, *TEXT_FORMATS} - named_only


def test_the_guides_files_give_an_item_for_each_entity(monkeypatch):
    monkeypatch.chdir(DATA.parent)
    guide = (DATA.parent / "docs" / "describing.md").read_text(encoding="utf-8")
    commands = re.findall(r"^g2t decode en-kg (?!.*--out|.*--templates)(.*)", guide, re.MULTILINE)
    assert len(commands) == 5
    for arguments in commands:
        lines = g2t("inspect", *arguments.split(), "--task", "kg", "--json").stdout.splitlines()
        assert json.loads(lines[0])["id"] == "Mira Holt"


@pytest.mark.parametrize(
    "name, count, texts",
    [("rel2text/dev.json.gz", 326, 326), ("e2e-cleaned", 1484, 4299), ("chimera-labels", 582, 582)],
)
def test_public_data_sets_read_as_they_are(name, count, texts, corpora):
    examples = list(read_items([str(corpora / "kg" / name)]))
    assert (len(examples), sum(len(example.texts) for example in examples)) == (count, texts)
