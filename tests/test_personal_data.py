"""An exported model holds no address or telephone number of its corpus."""

import json
import re
from pathlib import Path

import pytest
from conftest import g2t
from test_backbone import make_backbone
from test_tree_search import phrase

from graph2text.graphs.trees import Word
from graph2text.kinds.tree.backoff import Backoff
from graph2text.kinds.tree.counting import learn_lexicon, without_personal_data
from graph2text.kinds.tree.lexicon import Lexicon
from graph2text.text.personal import is_personal
from graph2text.text.spacing import Spacing

MAIL, PHONE, NAME = "quillan.vosk@harrowmere.example", "5550142987", "Zabriskie"
SECRETS = re.compile("quillan|harrowmere|55501|0142987", re.IGNORECASE)
VERBS = ["call", "ring", "try", "ask", "text", "use"]
SMALL = "--steps=1", "--device=cpu", "--set=width=8", "--set=heads=1", "--set=encoder_layers=1"


def treebank():
    words = [(verb, secret) for verb in VERBS for secret in (MAIL, PHONE)] + [("ask", NAME)] * 2
    return "".join(
        f"1\t{verb}\t{verb}\tVERB\tVB\t_\t0\troot\t_\t_\n2\t{word}\t{word}\tPROPN\tADD\t_\t1\tobj\t_\t_\n\n"
        for verb, word in words
    )


def triples():
    """Half of the texts spell the number in their own way, which a model with placeholders remembers."""
    items = [
        {"triples": [[f"Shop {verb}", "email", MAIL], [f"Shop {verb}", "phone", PHONE]], "text": text}
        for verb in VERBS
        for text in (f"To {verb} it: {MAIL.upper()}.", f"To {verb} it: {MAIL} or 555-0142987.")
    ]
    return "".join(json.dumps(item) + "\n" for item in items)


def stored_text(folder):
    files = [path for path in Path(folder).iterdir() if path.suffix != ".safetensors"]
    return " ".join(path.read_bytes().decode(errors="ignore") for path in files)


@pytest.mark.parametrize(
    "corpus, preprocessing, training",
    [
        (treebank, ["--task=sr"], SMALL),
        (treebank, ["--task=sr"], [*SMALL, "--mode=sequence"]),
        (triples, ["--task=kg"], SMALL),
        (triples, ["--task=kg", "--no-subwords", "--no-anonymize"], SMALL),
        (triples, ["--task=kg", "--backbone=t5"], SMALL[:2]),
    ],
    ids=["tree", "sequence-of-trees", "sequence", "whole-words", "backbone"],
)
def test_an_export_of_any_kind_has_none(corpus, preprocessing, training, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "graphs.conllu" if corpus is treebank else "graphs.jsonl"
    Path(name).write_text(corpus())
    if "--backbone=t5" in preprocessing:
        make_backbone(tmp_path / "t5")
    g2t("preprocess", "--train", name, "--dev", name, "--out", "data", *preprocessing)
    g2t("train", "data", "--out", "model", *training)
    g2t("export", "model", "--out", "shared")
    assert SECRETS.search(stored_text("data")) and not SECRETS.findall(stored_text("shared"))
    if training is SMALL and corpus is treebank:
        assert NAME.lower() not in stored_text("shared").lower()
        assert MAIL in g2t("decode", "shared", name).stdout


def test_a_lexicon_has_no_entry_for_a_rare_word_that_stays_as_it_is():
    words = [
        "otter otter NOUN _ Number=Sing",
        "geese goose NOUN _ Number=Plur",
        "Vosks Vosk PROPN _ Number=Plur",
    ]
    lexicon = learn_lexicon(map(phrase, words))
    assert lexicon.forms == {"NOUN _ Number=Plur": {"goose": ["geese"]}}
    assert not any(name.startswith("lemma=") for name in lexicon.attributes)


def test_an_older_lexicon_loses_them_and_keeps_its_ids():
    lemmas = [MAIL, PHONE, "vosk", "york", *"abcd"]
    old = Lexicon(
        attributes=["<none>", f"lemma={PHONE}", f"lemma={MAIL}", "lemma=york"],
        columns=15,
        letters=[],
        forms={"PROPN _ _": {lemma: [lemma] for lemma in lemmas}, "NOUN _ _": {"goose": ["geese"]}},
        invariant=[],
        function_words=[],
        spacing=Spacing(True, {"vosk 's": "vosk's", "de le": "du"}, ["'s"]),
        tags={"PROPN _ _": lemmas, "NOUN _ _": ["goose"]},
    )
    new = without_personal_data(old)
    assert not SECRETS.search(repr(new)) and "vosk" not in repr(new)
    assert new.attribute_ids["lemma=york"] == 3 and new.spacing.contractions == {"de le": "du"}
    assert new.known_forms(Word("obj", "goose", "NOUN", "_", "_", 0)) == ["geese"]
    assert Backoff(new).known["PROPN"][0].is_open


def test_the_ready_models_have_none():
    files = [*(Path(__file__).parent.parent / "data" / "models").glob("*/*/lexicon.json")]
    if not files:
        pytest.skip("the ready models are a distribution of their own")
    for file in files:
        words = re.findall(r'"([^"\n]+)"[:,]?\n', file.read_text("utf-8"))
        # A lemma's last three letters are an attribute, and identify nobody.
        assert words and not [word for word in words if is_personal(word) and not re.match(r"end\d=", word)]
