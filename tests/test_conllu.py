import csv
import random
import re

import conllu as library
import pytest
from conftest import INPUTS, g2t, write_treebank
from helpers import random_sentence, task_input

from graph2text.core.example import Example
from graph2text.core.sentence import spell
from graph2text.datasets.samples.trees import treebank
from graph2text.formats import read_items, read_texts
from graph2text.graphs.trees import derive_hints, heads_of, unordered

SIZES = {
    "header-comment": [4, 4], "utf8-bom-crlf-no-final-newline": [4, 4], "multiword-and-empty-nodes": [7, 6],
    "odd-tokens": [5, 3], "two-spaces-in-form": [2], "no-lemmas-no-comments": [4], "several-roots": [6],
    "conllu-plus": [3], "sr19-t1-train": [5], "sr19-t1-dev": [4, 3], "one-word-range": [2],
}  # fmt: skip
REFUSALS = {
    "cycle": (10, "words 1 and 2 head each other"),
    "head-out-of-range": (11, "head 9 does not exist in a sentence of 4 words"),
    "truncated": (12, "4 columns instead of 10"),
    "nine-columns": (11, "9 columns instead of 10"),
    "spaces-for-tabs": (3, "separated by tabs, and this line has only spaces"),
    "missing-blank-line": (5, "start again at 1 with no blank line"),
    "newline-token": (5, "a line break"),
}


def sample(name):
    return INPUTS / "conllu" / f"{name}.conllu"


def read(path, **options):
    return list(read_items([str(path)], **options))


def labels(example):
    return [node.label for node in example.graph.nodes]


def test_every_sample_file_has_a_verdict():
    assert {path.stem for path in (INPUTS / "conllu").iterdir()} == SIZES.keys() | REFUSALS.keys()


@pytest.mark.parametrize("name", SIZES)
def test_odd_files_are_read_and_convert_without_loss(name, tmp_path):
    assert [len(example.graph.nodes) for example in read(sample(name))] == SIZES[name]
    (tmp_path / "converted").write_bytes(g2t("inspect", sample(name), "--json").stdout_bytes)
    assert read(tmp_path / "converted") == read(sample(name))


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_files_get_one_message(name):
    line, cause = REFUSALS[name]
    result = g2t("inspect", sample(name), ok=False)
    assert result.stderr.startswith(f"{sample(name)}:{line}: ")
    assert cause in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


@pytest.mark.parametrize("name, kept", [("missing-blank-line", [True, False]), ("newline-token", [False])])
def test_a_skipped_sentence_keeps_its_place(name, kept):
    assert [bool(item) for item in read(sample(name), skip_invalid=True)] == kept


def test_what_the_odd_files_hold():
    assert read(sample("utf8-bom-crlf-no-final-newline")) == read(sample("header-comment"))
    assert read(sample("header-comment"))[0].id == "demo-1"
    spanish = read(sample("multiword-and-empty-nodes"))[0].graph
    assert (spell(spanish), spell(spanish, "forms")) == (
        "La nutria va al molino.",
        "La nutria va a el molino .",
    )
    first, second = read(sample("odd-tokens"))
    assert labels(first) == ["#", "mark", '"', "and", "_"] and labels(second)[1] == "12 000"
    (spaced,) = read(sample("two-spaces-in-form"))
    assert labels(spaced)[0] == "Port  Velm" and spaced.graph.edges == [(1, "nsubj", 0, "default")]
    (chinese,) = read(sample("no-lemmas-no-comments"))
    assert labels(chinese) == ["水獺", "打開", "木門", "。"] and chinese.texts == ["水獺打開木門。"]
    assert heads_of(read(sample("conllu-plus"))[0].graph) == [1, -1, 1]
    assert read(sample("sr19-t1-train"))[0].texts == ["The otter opened gates ."]
    shuffled = read(sample("sr19-t1-dev"))[0]
    assert labels(shuffled) == ["Velm", ".", "Port", "flood"] and not shuffled.texts
    assert shuffled.graph.nodes[0].attributes["lin"] == 1
    assert (
        "give no sentence"
        in g2t("evaluate", "-", "--ref", sample("sr19-t1-dev"), stdin="a\nb\n", ok=False).stderr
    )


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("3\tgates", "2\tgates", "two words with the id 2"),
        ("4\t.", "5\t.", "expected word 4, not 5"),
        ("3\tgates", "x\tgates", "`x` is no id"),
        ("2\tobj", "_\tobj", "the head of word 3 is `_`"),
        ("2\tobj", "3\tobj", "word 3 is its own head"),
        ("3\tgates", "3-7\tx" + "\t_" * 8 + "\n3\tgates", "the range 3-7 does not fit"),
    ],
)
def test_other_faults(old, new, cause):
    text = sample("header-comment").read_text(encoding="utf-8").replace(old, new, 1)
    assert cause in g2t("inspect", "-", stdin=text, ok=False).stderr


def test_a_spreadsheets_padding_changes_nothing(tmp_path):
    lines = sample("header-comment").read_text(encoding="utf-8").split("\n")
    (tmp_path / "padded").write_text(
        "\n".join(line + "\t" * (10 - line.count("\t")) for line in lines), "utf-8"
    )
    assert read(tmp_path / "padded") == read(sample("header-comment"))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
def test_a_spreadsheets_quotes_change_nothing(quoting, tmp_path):
    rows = [line.split("\t") for line in sample("odd-tokens").read_text(encoding="utf-8").split("\n")]
    rows = [
        [int(cell) if cell.isdigit() else cell for cell in row] + [None] * (10 - len(row)) for row in rows
    ]
    with (tmp_path / "saved").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab", quoting=quoting).writerows(rows)
    (tmp_path / "saved").write_bytes(
        re.sub(rb'(?<![^\t\n])""(?=[\t\r])', b"", (tmp_path / "saved").read_bytes())
    )
    assert read(tmp_path / "saved") == read(sample("odd-tokens"))
    assert read_texts([str(tmp_path / "saved")]) == read_texts([str(sample("odd-tokens"))])


def test_what_we_write_is_read_back_by_us_and_by_the_conllu_package(tmp_path):
    examples = [
        Example(str(i), graph := random_sentence(i, roots=1 + i % 2), [spell(graph)]) for i in range(40)
    ]
    path = write_treebank(tmp_path / "written", examples)
    assert read(path) == examples
    for example, tokens in zip(examples, library.parse(path.read_text(encoding="utf-8")), strict=True):
        assert [token["head"] - 1 for token in tokens] == heads_of(example.graph)
        assert [token["lemma"] for token in tokens] == labels(example)
    assert [spell(e.graph) for e in read(write_treebank(path, treebank(40)))] == [
        e.texts[0] for e in treebank(40)
    ]


@pytest.mark.parametrize("shuffle", [False, True])
def test_bare_rows_are_a_sentence_only_if_they_are_in_order(shuffle, tmp_path):
    """With no lemmas, comments or hints, the two layouts differ in nothing else."""
    rng = random.Random(0)
    if not shuffle:
        rng.shuffle = lambda rows: None
    text = "".join(task_input(example, rng) for example in treebank(60))
    (tmp_path / "bare").write_text(text.replace("lin=+1", "_"), encoding="utf-8")
    assert all(bool(example.texts) != shuffle for example in read(tmp_path / "bare"))
    assert all(example.texts for example in read(tmp_path / "bare", format="treebank"))
    assert not any(example.texts for example in read(tmp_path / "bare", format="sr"))


def test_a_treebank_gives_text_forms_or_lemmas():
    path = [str(sample("header-comment"))]
    views = [read_texts(path, view=view)[1] for view in ("text", "forms", "lemmas")]
    assert views == [["The café closed."], ["The café closed ."], ["the café close ."]]


@pytest.mark.parametrize(
    "name", ["en_ewt", "en_partut", "fr_sequoia", "ko_gsd", "es_ancora", "zh_gsd", "ja_gsd"]
)
def test_derived_inputs_equal_the_official_ones(name, corpora):
    official = corpora / "sr" / f"sr19-{name}"
    path = official / "dev.ref.conllu.gz" if name == "ja_gsd" else corpora / "ud" / name / "dev.conllu.gz"
    derived = [unordered(derive_hints(example.graph))[0] for example in read(path)]
    assert derived == [unordered(example.graph)[0] for example in read(official / "dev.t1.conllu.gz")]


def test_hints_in_a_treebank_do_not_swap_its_columns(tmp_path):
    (tmp_path / "hinted").write_text(
        "1\tslept\tsleep\tVERB\t_\t_\t0\troot\t_\t_\n2\t.\t.\tPUNCT\t_\tlin=+1\t1\tpunct\t_\t_\n"
    )
    assert [(labels(example), example.texts) for example in read(tmp_path / "hinted")] == [
        (["sleep", "."], ["slept ."])
    ]


def test_a_sentence_with_numbers_is_no_row_and_a_short_first_row_is_one(tmp_path):
    (tmp_path / "text").write_text(text := "1 person died in the May 2019 floods in Texas")
    assert read_texts([str(tmp_path / "text")]) == [[text]]
    assert "4 columns" in g2t("inspect", "-", stdin="# sent_id = 1\n1\ta\ta\tX\n", ok=False).stderr
