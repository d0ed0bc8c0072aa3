import gzip
import io
import itertools
import json
import lzma
import random
import tarfile
import zipfile
from collections import Counter

import pytest
from conftest import g2t

from benchmarks import fuzz
from benchmarks.limits import document, tree
from graph2text.core.errors import UserError
from graph2text.corpus.vocabulary import Vocabulary, learn_bpe
from graph2text.english.forms import alike, alike_pairs
from graph2text.formats import FORMATS, read_items
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source

GRAPH = b"(a / otter)\n"
ROW = "{0}\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"
# Each gives an item of so many nodes.
ITEMS = {
    "amr": lambda n: "".join(f"(v{i} / a :b " for i in range(n - 1)) + "1" + ")" * (n - 1) + "\n",
    "conllu": lambda n: "".join(ROW.format(i + 1) for i in range(n)) + "\n",
    "jsonl": lambda n: json.dumps({"nodes": ["a"] * n, "edges": []}) + "\n",
    "table": lambda n: "".join(f"{n}\ta\tb\t{i}\n" for i in range(n - 1)),
    "edges": lambda n: "a " * n + "\t(0,1,d)\n",
    "text": lambda n: "a " * n + "\n",
}


def refusal(path, content, *flags):
    path.write_bytes(content)
    message = g2t("inspect", path, *flags, ok=False).stderr
    assert message.startswith(f"{path}") and message.count("\n") == 1
    return message


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name in links:
            member = tarfile.TarInfo(f"link-{name}")
            member.type, member.linkname = tarfile.LNKTYPE, name
            archive.addfile(member)
    return file.getvalue()


@pytest.mark.parametrize("reader", fuzz.READERS)
def test_a_mutated_file_gives_items_or_our_error(reader, tmp_path):
    inputs = (fuzz.mutated(reader, seed, long=300) for seed in range(40))
    verdicts = {fuzz.attempt(reader, data, tmp_path / str(i)) for i, data in enumerate(inputs)}
    assert verdicts == {"read", "refused"}


@pytest.mark.parametrize(
    "task, make", [("amr", lambda: document(2500)), ("sr", lambda: tree(500, lambda i, rng: i))]
)
def test_a_document_and_a_deep_tree_are_fine(task, make, tmp_path):
    content, text = make()
    (path := tmp_path / "graph").write_text(content)
    assert len(json.loads(g2t("inspect", path, "--item", 1, "--json").stdout)["nodes"]) >= 500
    result = g2t("preprocess", "--task", task, "--train", path, "--dev", path, "--out", tmp_path / "data")
    assert "1 training items" in result.stderr
    scores = json.loads(g2t("evaluate", "-", "--input", path, "--json", stdin=text).stdout)
    assert round(scores["bleu"]["score"]) == 100 and scores["missing_concepts"]["score"] == 0


@pytest.mark.parametrize("format", ITEMS)
def test_an_item_with_too_many_nodes_can_be_skipped(format, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 50)
    (path := tmp_path / "a").write_text("".join(map(ITEMS[format], (2, limits.NODES + 1, limits.NODES))))
    with pytest.raises(UserError, match="more than 50 nodes"):
        list(read_items([str(path)], format))
    items = read_items([str(path)], format, skip_invalid=True)
    assert [item and len(item.graph.nodes) for item in items] == [2, None, limits.NODES]


@pytest.mark.parametrize(
    "format, start, line",
    [
        ("amr", "(a / b", ":c " + "d" * 1000),
        ("conllu", "", ROW.format(2).strip() * 40),
        ("table", "1\ta\tb\tc", "1\ta\tb\t" + "c" * 1000),
        ("webnlg", "<benchmark><entry>", "a" * 1000),
        ("rdf", "", "#" * 1000),
    ],
)
def test_an_endless_item_is_refused(format, start, line):
    lines = enumerate(itertools.chain([start] * bool(start), itertools.repeat(line)), 1)
    with pytest.raises(UserError, match="a:1: .* more than 4,000,000 characters"):
        list(FORMATS[format].examples(Source(lines, "a")))


@pytest.mark.parametrize(
    "content, cause",
    [
        (lambda: b"(a / b)\n" + b"a" * 4_000_001, ":2: this line has more than 4,000,000 characters"),
        (lambda: ITEMS["jsonl"](10_001).encode(), "more than 10,000 nodes"),
        (lambda: b"(a / " + b"b" * 10_001 + b")", "10,000 characters in one label"),
        (lambda: b"a\t" + b"".join(b"(0,0,%d)" % i for i in range(100_001)), "100,000 edges"),
        (lambda: b"<benchmark>" + b"<a>" * 200, "200 levels of nesting"),
        (lambda: b'{"metadata": ' + b"[" * 300, "200 levels of nesting"),
        (lambda: b"<a:a> <a:b> " + b"(" * 2000, "nests too deeply"),
        (lambda: gzip.compress(GRAPH * 400_000), "over 100 times its size"),
        (lambda: lzma.compress(b"\n" * 5_000_000, preset=0), "over 100 times its size"),
        (lambda: gzip.compress(tarred({"a": b"\n" * 5_000_000})), "over 100 times its size"),
        (lambda: zipped(dict.fromkeys("abcde", b"\n" * 10**6)), "over 100 times its size"),
        (lambda: zipped({"a": gzip.compress(b"\n" * 5_000_000)}), "over 100 times its size"),
        (lambda: zipped({"a": GRAPH}, zipfile.ZIP_BZIP2), "unpack it first"),
        (lambda: zipped({"a": zipped({"b": GRAPH})}), "another archive"),
        (lambda: zipped({"a": GRAPH})[:-30], "damaged or cut off"),
        (lambda: zipped({"a": GRAPH}, zipfile.ZIP_STORED).replace(b"otter", b"outer"), "damaged or cut off"),
        (lambda: tarred({"a": GRAPH, "b": GRAPH})[:1024], "damaged or cut off"),
        (lambda: tarred({"a": GRAPH, "second": GRAPH}).replace(b"second", b"broken"), "damaged or cut off"),
        (lambda: tarred({"a": GRAPH}, ["absent"]), "damaged or cut off"),
    ],
)
def test_one_message_past_a_limit_or_for_a_bad_archive(content, cause, tmp_path):
    assert cause in refusal(tmp_path / "a", content())


def test_a_large_compressed_file_is_no_bomb(tmp_path):
    rng = random.Random(0)
    content = "".join(f"(a / {rng.randbytes(100).hex() * 25})\n" for _ in range(1000)).encode()
    (tmp_path / "a").write_bytes(gzip.compress(tarred({"a": content}), 1))
    assert len(content) > limits.CHARACTERS and len(list(read_items([str(tmp_path / "a")]))) == 1000


def test_an_archives_links_count_and_its_backups_do_not(tmp_path):
    files = {"a.amr": GRAPH, "a.amr~": GRAPH, "a.amr.bak": GRAPH, "Thumbs.db": b"\0", "~$a.amr": b"\0"}
    (tmp_path / "a").write_bytes(lzma.compress(tarred(files, ["a.amr"]), preset=0))
    assert len(list(read_items([str(tmp_path / "a")]))) == 2


def test_entries_and_faults_keep_their_lines_far_into_a_file(tmp_path):
    entry = "<entry><modifiedtripleset><mtriple>é | b | c</mtriple></modifiedtripleset></entry>\n"
    content = f'<?xml version="1.0"?>\n<benchmark>\n{entry * 1000}</benchmark>'.encode()
    (tmp_path / "a").write_bytes(content)
    assert [example.line for example in read_items([str(tmp_path / "a")])] == list(range(3, 1003))
    for byte in (b"\xff", b"\0", b"&"):
        assert ":1003: " in refusal(tmp_path / "a", content.replace(b"</bench", byte + b"</bench"))


def test_the_index_of_alike_words_misses_none():
    rng = random.Random(0)
    parts = [
        "",
        "",
        "a",
        "e",
        "y",
        "s",
        "in",
        "go",
        "ing",
        "ed",
        "ion",
        "went",
        "hibit",
        "depend",
        "tr",
        "ie",
    ]
    words = {"".join(rng.choices(parts, k=3)) for _ in range(150)}
    expected = {(lemma, word) for lemma in words for word in words if alike(lemma, word)}
    assert sorted(alike_pairs(words, words)) == sorted(expected) and len(expected) > len(words) + 20


def test_subwords_are_learnt_even_if_every_word_is_huge():
    word = "a" * 8000
    vocabulary = Vocabulary([], bpe=learn_bpe(Counter([word]), 10))
    assert vocabulary.decode(vocabulary.encode([word])) == [word]


def test_a_long_prefix_cannot_blow_up_a_turtle_file(tmp_path):
    content = f"@prefix : <a:{'b' * 10**6}> . :a :b ({':c ' * 100}) .".encode()
    assert "more than 40,000,000 characters in its full IRIs" in refusal(tmp_path / "graph.ttl", content)
