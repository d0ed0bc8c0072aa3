import json
import random

import pytest
from conftest import INPUTS, g2t
from nltk import edit_distance
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu
from nltk.translate.nist_score import corpus_nist

from graph2text import evaluate
from graph2text.evaluation import sr19
from graph2text.formats import read_texts

TREEBANK = INPUTS / "conllu" / "header-comment.conllu"


def scores(text, *flags, reference=TREEBANK):
    result = g2t("evaluate", "-", "--ref", reference, "--protocol", "sr19", "--json", *flags, stdin=text)
    return {name: round(entry["score"], 2) for name, entry in json.loads(result.stdout).items()}


@pytest.mark.parametrize("seed", range(10))
def test_the_scores_equal_nltks(seed):
    rng = random.Random(seed)
    outputs = [rng.choices("abcd", k=rng.randint(0, 6 + seed)) for _ in range(30)]
    references = [[rng.choices("abcd", k=rng.randint(1, 10)) for _ in range(1 + seed % 3)] for _ in outputs]
    texts = [" ".join(words).upper() for words in outputs], [[" ".join(r) for r in rs] for rs in references]
    bleu, nist, dist = (result["score"] for result in evaluate(*texts, protocol="sr19").values())
    assert bleu == pytest.approx(
        100 * corpus_bleu(references, outputs, smoothing_function=SmoothingFunction().method2)
    )
    assert nist == pytest.approx(corpus_nist(references, outputs, 4))
    if seed % 3 == 0:
        pairs = [(output, options[0]) for output, options in zip(outputs, references, strict=True)]
        longer = sum(max(map(len, pair)) for pair in pairs)
        assert dist == pytest.approx(100 * (1 - sum(edit_distance(*pair) for pair in pairs) / longer))


def test_references_are_forms_or_lemmas():
    forms, lemmas = "otters open gates .\nThe café closed .\n", "otter open gate .\nthe café close .\n"
    assert scores(forms)["bleu"] == scores(lemmas, "--lemmas")["bleu"] == 100
    assert scores(lemmas)["dist"] == scores(forms, "--lemmas")["dist"] == 62.5
    assert scores("\n\n") == {"bleu": 0, "nist": 0, "dist": 0}
    assert scores("otters\ncafé\n")["nist"] < 0.01  # NLTK divides by zero here


def test_untokenised_output_gets_a_warning():
    result = g2t(
        "evaluate", "-", "--ref", TREEBANK, "--protocol", "sr19", stdin="Otters open gates.\nIt shut.\n"
    )
    assert "decode with --tokenized" in result.stderr


def test_the_bootstrap_tells_a_real_difference_from_none():
    references = [[f"word {i} is here now"] for i in range(50)]
    right, wrong = ([texts[0][:cut] for texts in references] for cut in (None, 9))
    mixed = wrong[:1] + right[1:]
    for name in sr19.DETAILS:
        p = [
            evaluate(right, references, metrics=[name], protocol="sr19", compare=rival)[name]["compare"][
                "p_value"
            ]
            for rival in (wrong, mixed, right)
        ]
        assert p[0] < 0.01 and 0.2 < p[1] < p[2] == 1


def test_the_known_value_on_ewt(corpora):
    path = corpora / "ud" / "en_ewt" / "dev.conllu.gz"
    lemmas = "".join(texts[0] + "\n" for texts in read_texts([str(path)], view="lemmas"))
    assert scores(lemmas, reference=path) == {"bleu": 64.84, "nist": 11.36, "dist": 85.27}
