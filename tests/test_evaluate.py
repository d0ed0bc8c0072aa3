import json
import statistics

import pytest
import sacrebleu
from conftest import INPUTS, g2t
from sacrebleu.significance import PairedTest

from graph2text.samples.amr import sample

TEXT = INPUTS / "text"


def scores(hyp, *arguments):
    return json.loads(g2t("evaluate", hyp, *arguments, "--json").stdout)


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "name, bleu",
    [
        ("ref", 100),
        ("hyp-bom-crlf-no-final-newline", 72.46),
        ("hyp-separators-inside-lines", 72.46),
        ("hyp-empty-line", 32.99),
        ("hyp-sr-blocks", 72.46),
    ],
)
def test_known_scores(name, bleu):
    assert round(scores(TEXT / f"{name}.txt", "--ref", TEXT / "ref.txt")["bleu"]["score"], 2) == bleu


def test_unequal_files_are_refused():
    short, ref = TEXT / "hyp-too-few-lines.txt", TEXT / "ref.txt"
    assert (
        f"{short}: this has 2 items but {ref} has 3" in g2t("evaluate", short, "--ref", ref, ok=False).stderr
    )
    assert (
        f"{ref}: this has 3 items but {short} has 2" in g2t("evaluate", ref, "--ref", short, ok=False).stderr
    )
    assert "has 2 items" in g2t("evaluate", ref, "--ref", ref, "--ref", short, ok=False).stderr
    assert "has 2 items" in g2t("evaluate", ref, "--ref", ref, "--compare", short, ok=False).stderr


def test_a_block_without_text_is_refused():
    hyp = TEXT / "hyp-sr-block-without-text.txt"
    assert (
        f"{hyp}:4: block 2 has no text line"
        in g2t("evaluate", hyp, "--ref", TEXT / "ref.txt", ok=False).stderr
    )


def test_chinese():
    arguments = TEXT / "hyp-zh.txt", "--ref", TEXT / "ref-zh.txt"
    assert round(scores(*arguments, "--tokenize", "zh")["bleu"]["score"], 2) == 65.61
    assert "--tokenize zh" in g2t("evaluate", *arguments).stderr
    assert not g2t("evaluate", *arguments, "--tokenize", "zh").stderr


def test_blank_lines_at_the_end(tmp_path):
    ref, padded = write(tmp_path / "r", ["a b c d", "e f"]), write(tmp_path / "p", ["a b c d", "e f", "", ""])
    assert scores(padded, "--ref", ref) == scores(ref, "--ref", padded) == scores(ref, "--ref", ref)
    assert scores(write(tmp_path / "e", ["a b c d", ""]), "--ref", ref)["chrf++-sentence"]["score"] == 50


def test_scores_are_sacrebleus_and_a_blank_reference_is_none(tmp_path):
    hyp, first, second = (
        ["The cat sat on it.", "a"],
        ["the cat sat on a mat.", "A dog ran far."],
        ["A cat sat.", ""],
    )
    paths = [write(tmp_path / str(i), lines) for i, lines in enumerate((hyp, first, second))]
    result = scores(paths[0], "--ref", paths[1], "--ref", paths[2], "--lowercase")
    references = [first, [second[0], None]]
    bleu, chrf = sacrebleu.BLEU(lowercase=True), sacrebleu.CHRF(word_order=2, lowercase=True)
    assert result["bleu"] == {
        "score": bleu.corpus_score(hyp, references).score,
        "signature": str(bleu.get_signature()),
    }
    assert result["chrf++"]["score"] == chrf.corpus_score(hyp, references).score
    each = [chrf.sentence_score(hyp[0], [first[0], second[0]]), chrf.sentence_score(hyp[1], [first[1]])]
    assert result["chrf++-sentence"]["score"] == pytest.approx(statistics.mean(s.score for s in each))


def test_references_from_a_corpus(tmp_path):
    hyp = write(tmp_path / "h", ["The otter opened the gate.", "The café closed."])
    assert round(scores(hyp, "--ref", INPUTS / "amr" / "utf16-bom.amr")["bleu"]["score"]) == 100
    bare = INPUTS / "amr" / "one-per-line-no-sentences.amr"
    assert (
        f"{bare}:1: this graph has no sentence"
        in g2t("evaluate", TEXT / "ref.txt", "--ref", bare, ok=False).stderr
    )


def test_compare(tmp_path):
    texts = [text for _, text in sample(40)]
    ours = [text.replace("the", "a") for text in texts]
    close = [*ours[:-2], texts[-2], "no"]
    ref, good, near, bad = (
        write(tmp_path / str(i), t) for i, t in enumerate((texts, ours, close, texts[::-1]))
    )
    assert all(r["compare"]["p_value"] < 0.01 for r in scores(good, "--ref", ref, "--compare", bad).values())
    assert all(r["compare"]["p_value"] == 1 for r in scores(good, "--ref", ref, "--compare", good).values())
    _, table = PairedTest([("a", ours), ("b", close)], {"BLEU": sacrebleu.BLEU()}, [texts], test_type="bs")()
    expected = {"score": table["BLEU"][1].score, "p_value": table["BLEU"][1].p_value}
    assert scores(good, "--ref", ref, "--compare", near)["bleu"]["compare"] == expected


def test_an_unknown_metric():
    ref = TEXT / "ref.txt"
    assert (
        "did you mean `chrf++`?" in g2t("evaluate", ref, "--ref", ref, "--metrics", "chrf", ok=False).stderr
    )


def test_outputs_and_references_in_different_encodings(tmp_path):
    hyp = write(tmp_path / "h", ["The otter opened the gate.", "The café closed."])
    arguments = hyp, "--ref", INPUTS / "amr" / "latin1.amr", "--encoding", "latin1"
    assert "--hyp-encoding utf-8" in g2t("evaluate", *arguments).stderr
    assert round(scores(*arguments, "--hyp-encoding", "utf-8")["bleu"]["score"]) == 100


def test_a_corpus_given_as_the_output_is_pointed_out():
    corpus = INPUTS / "amr" / "shapes.amr"
    assert "swapped" in g2t("evaluate", corpus, "--ref", corpus).stderr
