import gzip
import random
import re

import penman
import pytest
from conftest import INPUTS, g2t
from helpers import parse, random_graph, triples

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.datasets.samples.amr import as_file, sample
from graph2text.formats import read_items, read_texts
from graph2text.formats.amr import amr
from graph2text.formats.datasets import jsonl
from graph2text.formats.files.lines import read_lines

COUNTS = {
    "ldc-header": 2, "utf8-bom-crlf": 2, "utf16-bom": 2, "no-blank-lines-no-final-newline": 3,
    "one-per-line-no-sentences": 3, "alignments": 2, "strings": 2, "constants": 2,
    "double-colon-in-sentence": 2, "consist-of": 2, "shapes": 4, "parser-output": 1, "repeated-edge": 1,
    "bracketed-reentrancy": 1, "quoted-concept": 1,
}  # fmt: skip
REFUSALS = {
    "stray-close-paren": (12, "extra `)`"),
    "missing-close-paren": (9, "never closed"),
    "duplicate-variable": (11, "`b` is defined twice"),
    "duplicate-variable-same-concept": (5, "`n` is defined twice"),
    "missing-concept": (10, "`b` has no concept"),
    "role-without-value": (5, "`:ARG1` has no value"),
    "sentence-without-graph": (7, "a sentence but no graph"),
    "curly-quotes": (5, "typographic quotes"),
    "no-variables": (2, "expected a PENMAN graph starting with `(`"),
    "latin1": (8, "not valid UTF-8; save it as UTF-8, or name its encoding with --encoding"),
    "colon-after-role": (5, "a role starting with a colon, but found `op2:`"),
    "empty": (None, "holds no graphs"),
}


def read(name, **options):
    return list(read_items([str(INPUTS / "amr" / f"{name}.amr")], **options))


def labels(example):
    return [node.label for node in example.graph.nodes]


def test_every_sample_file_has_a_verdict():
    assert {path.stem for path in (INPUTS / "amr").iterdir()} == COUNTS.keys() | REFUSALS.keys()


@pytest.mark.parametrize("name", COUNTS)
def test_odd_files_are_read_and_convert_without_loss(name, tmp_path):
    assert len(read(name)) == COUNTS[name]
    converted = tmp_path / "converted"
    converted.write_bytes(g2t("inspect", INPUTS / "amr" / f"{name}.amr", "--json").stdout_bytes)
    assert list(read_items([str(converted)])) == read(name)


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_files_get_one_message(name):
    path = INPUTS / "amr" / f"{name}.amr"
    line, cause = REFUSALS[name]
    result = g2t("inspect", path, ok=False)
    assert result.stderr.startswith(f"{path}:{line}: " if line else f"{path}: ")
    assert cause in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


@pytest.mark.parametrize(
    "name, ids",
    [
        ("stray-close-paren", ["demo.1", None, "demo.3"]),
        ("missing-close-paren", ["demo.1", None, "demo.3"]),
        ("sentence-without-graph", ["demo.1", None, "demo.2"]),
    ],
)
def test_a_skipped_graph_keeps_its_place_and_its_neighbours(name, ids):
    assert [item and item.id for item in read(name, skip_invalid=True)] == ids


@pytest.mark.parametrize(
    "text, valid",
    [
        ("(a / otter :ARG0\n(e / boat)\n(g / lamp)", [False, True, True]),
        ("  (a / otter\n\n  (e / boat)", [False, True]),
        ("# ::snt a long\nsentence\n(a / otter)\n\n# ::snt b\n(e / boat)", [False, True]),
        ("(a / otter)\nfailed\nfailed\n(e / boat)", [True, False, False, True]),
    ],
)
def test_each_entry_is_one_item_however_it_is_broken(text, valid):
    assert [isinstance(item, Example) for item in amr.read(enumerate(text.split("\n"), 1), "a")] == valid


def test_sentences_and_ids():
    assert [example.id for example in read("ldc-header")] == ["demo.1", "demo.2"]
    for name in ("utf8-bom-crlf", "utf16-bom", "no-blank-lines-no-final-newline"):
        assert read(name)[-1].texts == ["The café closed."]
    assert read("no-blank-lines-no-final-newline")[1].texts == ["The baker wants to sleep."]
    assert read("latin1", encoding="latin1")[1].texts == ["The café closed."]
    sentences = [example.texts[0] for example in read("double-colon-in-sentence")]
    assert sentences == ["The script calls pond::drain twice.", "Menu :: soups"]
    assert parse("# ::id 7 ::snt a ::b c\n(a / b)").texts == ["a ::b c"]


def test_alignments_never_reach_a_label():
    first, second = read("alignments")
    assert labels(first) == ["sell-01", "-", "country", "name", "Zorvia", "boat", "3"]
    assert first.texts == ["Zorvia did not sell 3 boats ."]
    assert labels(second) == ["wake-up-02", "baker", "dawn", "~dawn"]
    assert ("wake-up-02", "ARG1", "baker") in triples(second.graph)


def test_strings_and_constants():
    first, second = read("strings")
    assert {"Tin_Owls_(band)", "(Live)", "19:30", ":)"} <= set(labels(first))
    assert {"http://example.org/a#b", '5" nail'} <= set(labels(second))
    assert ("string-entity", "value", "s") in triples(second.graph)
    constants = [n.label for e in read("constants") for n in e.graph.nodes if n.attributes.get("constant")]
    assert constants == ["-", "imperative", "2", "-3.50", "-", "+", "imperative", "-", "007"]
    assert labels(read("quoted-concept")[0]) == ["grid", "4x4", '"']
    assert labels(read("parser-output")[0]) == ["dial-01", "555-01", "now"]


def test_shapes():
    def shapes(name):
        return [(len(example.graph.nodes), len(example.graph.edges)) for example in read(name)]

    assert shapes("shapes") == [(1, 0), (2, 2), (1, 1), (5, 5)]
    assert ("sing-01", "ARG0", "pilot") in triples(read("shapes")[3].graph)
    assert shapes("repeated-edge") == [(3, 2)]
    assert shapes("bracketed-reentrancy") == [(3, 3)]
    raft, sign = read("consist-of")
    assert ("raft", "consist-of", "reed") in triples(raft.graph)
    assert ("sign-01", "prep-on-behalf-of", "guild") in triples(sign.graph)


@pytest.mark.parametrize(
    "text",
    [
        "# ::snt Hi\n\n(a / b\n\n  :c (d / e))",
        "(a / b\n:c\n (d / e)\n)",
        "(a / b # a remark (\n  # another\n  :c (d / e))",
        "  (a\u00a0/ b :c (d / e)) # done",
    ],
)
def test_layout_does_not_matter(text):
    assert triples(parse(text).graph) == [("b", "c", "e")]


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ('(a / b\n :c "d)', 2, "this string is never closed"),
        ("(a / b\n\n :c 1/2)", 3, 'the value `1/2` has a slash; quote it, as in "1/2"'),
        ("(a / b\n : c)", 2, "this role has no name"),
        ("(a / b\n :c (d))", 2, "`d` has no concept"),
        ("(a / ~b)", 1, "`a` has no concept"),
        ("(a / b\n :c ~e.3)", 2, "the role `:c` has no value"),
        ("(a / b\n # a remark\n :c d e)", 3, "a role starting with a colon, but found `e)`"),
        ("(a / b\n :c ())", 2, "expected a variable after `(`"),
        ("(a / b)\n :c d)", 2, "`:c` follows the end of the graph"),
    ],
)
def test_a_fault_of_notation_is_named_at_its_line(text, line, cause):
    [error] = amr.read(enumerate(text.split("\n"), 1), "a")
    assert error.line == line and cause in error.cause


def test_an_unquoted_time_and_a_line_separator_in_a_string_are_values():
    assert labels(parse('(a / b :time 19:30:05 :c "d\u2028e")')) == ["b", "19:30:05", "d\u2028e"]


def test_deep_nesting():
    def nested(depth):
        text = "".join(f"(v{i} / x :r " for i in range(depth)) + "1" + ")" * depth
        return next(amr.read([(1, text)], "a"))

    assert len(nested(200).graph.nodes) == 201
    assert "more than 200 levels deep" in nested(5000).cause


def assert_agrees_with_penman(path):
    trees = penman.iterparse(line for _, line in read_lines(str(path)))
    for example, tree in zip(read_items([str(path)]), trees, strict=True):
        branches = [
            (
                variable,
                role.split("~")[0],
                value[0] if isinstance(value, tuple) else re.sub(r"~e.[\d,]+$", "", value),
            )
            for variable, children in tree.nodes()
            for role, value in children
        ]
        concepts = {variable: value for variable, role, value in branches if role == "/"}
        name = {atom: concepts.get(atom, atom).strip('"') for s, _, t in branches for atom in (s, t)}
        assert set(triples(example.graph)) == {(name[s], r[1:], name[t]) for s, r, t in branches if r != "/"}
        assert sum("constant" not in node.attributes for node in example.graph.nodes) == len(concepts)


def test_the_parser_agrees_with_penman(tmp_path):
    (tmp_path / "a.amr").write_text(as_file(sample(200), "a"))
    assert_agrees_with_penman(tmp_path / "a.amr")


def test_the_parser_agrees_with_penman_on_real_corpora(corpora):
    paths = [*corpora.glob("amr/*/train*.gz"), *corpora.glob("amr/*/dev*.gz")]
    assert paths
    for path in paths:
        assert_agrees_with_penman(path)


def test_damaged_penman_gives_items_or_our_errors():
    rng = random.Random(0)
    source = (INPUTS / "amr" / "strings.amr").read_text() + (INPUTS / "amr" / "alignments.amr").read_text()
    kinds = set()
    for _ in range(500):
        text = list(source)
        for _ in range(4):
            text[rng.randrange(len(text))] = rng.choice(["", "(", ")", '"', ":", "/", "~", "\n", "#", " "])
        kinds |= {type(item) for item in amr.read(enumerate("".join(text).split("\n"), 1), "a")}
    assert kinds == {Example, UserError}


def test_json_lines_round_trip():
    for seed in range(50):
        example = Example(str(seed), random_graph(seed), ["a", "b"][: seed % 3], {"n": seed})
        assert list(jsonl.read([(1, jsonl.dumps(example))], "a")) == [example]


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"nodes": ["a"], "edges": [[0, "r", 1]]}', "there is no node 1"),
        ('{"nodes": ["a"], "edges": [[0, "r", -1]]}', "there is no node -1"),
        ('{"nodes": ["a"], "edges": [[0, 0]]}', "an edge is [source index, label, target index]"),
        ('[{"nodes": ["a"], "edges": []}]', "this is an array"),
        ('{"nodes": ["a"], "edges": [[0, "r", 0, "default"], [0, "r", 0, "full"]]}', "`edges[1]`"),
        ('{"nodes": [], "edges": []}', "`nodes`"),
        ('{"nodes": ["a"], "edges": []', "one whole JSON object"),
    ],
)
def test_bad_json_lines(line, cause, tmp_path):
    (tmp_path / "a").write_text('{"nodes": ["a"], "edges": []}\n\n' + line)
    message = g2t("inspect", tmp_path / "a", ok=False).stderr
    assert message.startswith(f"{tmp_path / 'a'}:3: ") and cause in message


def test_gzip_folders_and_standard_input(tmp_path):
    content = (INPUTS / "amr" / "utf8-bom-crlf.amr").read_bytes()
    (tmp_path / "b").write_bytes(gzip.compress(content))
    (tmp_path / "a").write_bytes(content + content)  # as `cat` joins them
    (tmp_path / ".hidden").write_bytes(b"\xff")
    assert list(read_items([str(tmp_path)])) == read("utf8-bom-crlf") * 3
    assert g2t("inspect", "-", "--json", stdin=gzip.compress(content)).stdout.count("\n") == 2
    (tmp_path / "b").write_bytes(gzip.compress(content)[:-20])
    assert "cut off" in g2t("inspect", tmp_path / "b", ok=False).stderr


def test_carriage_returns_end_lines_if_nothing_else_does(tmp_path):
    (tmp_path / "a").write_bytes((INPUTS / "amr" / "shapes.amr").read_bytes().replace(b"\n", b"\r"))
    assert list(read_items([str(tmp_path / "a")])) == read("shapes")


def test_unmarked_utf16_names_the_flag(tmp_path):
    (tmp_path / "a").write_bytes("(a / b)\n".encode("utf-16-le"))
    assert "--encoding" in g2t("inspect", tmp_path / "a", ok=False).stderr
    assert '"b"' in g2t("inspect", tmp_path / "a", "--encoding", "utf-16", "--json").stdout


@pytest.mark.parametrize("first", ["(calibrate)", "# of moons", "(and/or) so on", "{sic} it went", "[1] See"])
def test_sentences_are_not_taken_for_another_format(first, tmp_path):
    (tmp_path / "a").write_text(f"{first}\nok\n")
    assert read_texts([str(tmp_path / "a")]) == [[first], ["ok"]]
