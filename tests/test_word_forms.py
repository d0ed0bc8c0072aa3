"""Where a tree model's forms come from in any language: the user's table, and spellings that keep a stem."""

import json
from dataclasses import replace

import pytest
import torch
from conftest import TREE_TOY, g2t, write_treebank
from test_tree_model import network
from test_tree_search import generate, phrase

from graph2text.core.errors import UserError
from graph2text.datasets.samples.trees import treebank
from graph2text.formats.trees.unimorph import read_paradigms
from graph2text.graphs.trees import Word
from graph2text.kinds.tree.counting import learn_lexicon
from graph2text.kinds.tree.items import END
from graph2text.kinds.tree.paradigms import FormTable
from graph2text.kinds.tree.stems import Stems
from graph2text.text.edits import find_edits

PASTS = {"know": "knew", "grow": "grew", "cry": "cried", "try": "tried", "think": "thought"}
PASTS |= {verb: f"{verb}ed" for verb in ("allow", "follow", "show", "link", "blink")}
LEXICON = learn_lexicon(phrase(f"{form} {lemma} VERB _ Tense=Past") for lemma, form in PASTS.items())
TABLE = """aimer aimer V;NFIN, aimer aimé V.PTCP;PST, aimer aimais V;IND;PST;1;SG;IPFV,
    aimer aimai V;IND;PST;1;SG;PFV, aimer aime V;IND;PRS;3;SG, aimer aimerait V;COND;3;SG,
    talo talossa N;IN+ESS;SG, talo talot N;NOM;PL,
    big big ADJ, big bigger ADJ;CMPR, go goes V;PRS;3;SG, go went V;PST, go going V;V.PTCP;PRS"""


def table_file(folder, rows=TABLE):
    (folder / "forms.tsv").write_text(
        "".join("\t".join(row.split()) + "\n" for row in rows.split(",")), "utf-8"
    )
    return folder / "forms.tsv"


def test_only_what_most_lemmas_lose_may_be_lost():
    stems = LEXICON.stems["VERB"]
    pairs = "borrow borrew, sink sought, spy spied, borrow borrowed, borrow geborrowt, borrow bórrowed"
    assert [stems.keeps(*pair.split()) for pair in pairs.split(",")] == [False, False, True, True, True, True]
    assert stems.regular_forms("borrow") == ["borrowed"] and "spied" in stems.regular_forms("spy")
    assert Stems.learn({}).regular_forms("spy") == []


@torch.no_grad()
@pytest.mark.parametrize(
    "lemma, spelt, written",
    [("borrow", "borrew", "borrowed"), ("spy", "spied", "spied"), ("FLY", "flied", "flyed")],
)
def test_a_spelling_that_breaks_the_stem_gives_way_to_a_regular_one(lemma, spelt, written, monkeypatch):
    model = network(LEXICON)
    model.context.edited.bias[1] = 99
    edits = [LEXICON.letter_ids[edit] for edit in find_edits(lemma, spelt)]
    monkeypatch.setattr(model.speller, "spell", lambda *_: torch.tensor([[*edits, END]]))
    (output,) = generate([model], [phrase(f"_ {lemma} VERB _ Tense=Past")], LEXICON)
    assert output.text.lower() == written


@pytest.mark.parametrize(
    "word, forms",
    [
        ("aimer VERB VerbForm=Inf", ["aimer"]),
        ("aimer VERB Mood=Ind|Number=Sing|Person=1|Tense=Imp|VerbForm=Fin", ["aimais"]),
        ("aimer VERB Mood=Ind|Number=Sing|Person=1|Tense=Past|VerbForm=Fin", ["aimai"]),
        ("aimer VERB Mood=Cnd|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", ["aimerait"]),
        ("aimer VERB Gender=Masc|Number=Sing|Tense=Past|VerbForm=Part", ["aimé"]),
        ("aimer VERB Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin", []),
        ("aimer NOUN Number=Sing", []),
        ("talo NOUN Case=Ine|Number=Sing", ["talossa"]),
        ("talo NOUN Case=Ill|Number=Sing", []),
        ("big ADJ Degree=Pos", ["big"]),
        ("big ADJ Degree=Cmp", ["bigger"]),
        ("big ADJ Degree=Sup", []),
        ("Go VERB Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin", ["went"]),
        ("go VERB Mood=Ind|Tense=Pres|VerbForm=Fin", []),
        ("go VERB VerbForm=Ger", ["going"]),
    ],
)
def test_features_of_ud_find_their_row(word, forms, tmp_path):
    lemma, upos, feats = word.split()
    table = FormTable(replace(LEXICON, paradigms=read_paradigms(str(table_file(tmp_path)))))
    assert table.forms(Word("root", lemma, upos, "_", feats, 0)) == forms


def test_a_table_is_not_used_for_tags_on_which_it_contradicts_the_treebank():
    paradigms = {lemma: {"V;PST": [lemma]} for lemma in ("know", "grow", "cry", "fry")}
    word = Word("root", "fry", "VERB", "_", "Tense=Past", 0)
    assert FormTable(replace(LEXICON, paradigms=paradigms)).forms(word) == []
    del paradigms["know"]
    assert FormTable(replace(LEXICON, paradigms=paradigms)).forms(word) == ["fry"]


@pytest.mark.parametrize(
    "content, cause",
    [("go went V;PST\n", ":1: a row needs"), ("\ngo\twent\tTense=Past\n", ":2: `Tense"), ("", "no forms")],
)
def test_a_bad_table_names_its_line(content, cause, tmp_path):
    (tmp_path / "forms.tsv").write_text(content)
    with pytest.raises(UserError, match=cause):
        read_paradigms(str(tmp_path / "forms.tsv"))


def test_a_table_may_be_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "forms.tsv").write_text(
        'Lemma\tForm\tTags\r\n"Go"\t"went"\t"v; pst"\tnote\r\n\t\t\r\n', "utf-16"
    )
    assert read_paradigms(str(tmp_path / "forms.tsv")) == {"go": {"V;PST": ["went"]}}


def test_both_commands_take_a_table_and_resuming_keeps_it(tmp_path):
    train, data, model = (
        write_treebank(tmp_path / "train.conllu", treebank(40)),
        tmp_path / "data",
        tmp_path / "m",
    )
    (tmp_path / "tree.conllu").write_text(
        "".join(f"1\t_\t{lemma}\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n\n" for lemma in ("zib", "zob"))
    )
    g2t(
        "preprocess",
        "--task=sr",
        "--train",
        train,
        "--out",
        data,
        "--forms",
        table_file(tmp_path, "zib zeeb N;PL"),
    )
    g2t(
        "train",
        data,
        "--out",
        model,
        *TREE_TOY,
        "--steps=1",
        "--forms",
        table_file(tmp_path, "zob zoob N;PL"),
    )
    assert "Resuming" in g2t("train", data, "--out", model, *TREE_TOY, "--steps=2").stderr
    assert g2t("decode", model, tmp_path / "tree.conllu").stdout.lower().split() == ["zeeb", "zoob"]
    assert [*json.loads((data / "lexicon.json").read_bytes())["lexicon"]["paradigms"]] == ["zib"]

    forms = "--forms", tmp_path / "forms.tsv"
    refused = g2t("train", data, "--out", tmp_path / "x", "--mode=sequence", *forms, ok=False)
    assert "--forms is for tree models" in refused.stderr
    refused = g2t("preprocess", "--task=nmt", "--train", train, "--out", tmp_path / "x", *forms, ok=False)
    assert "--forms is for tree models" in refused.stderr


def test_training_refuses_a_language_model_that_decoding_would(trees, tmp_path):
    pytest.importorskip("transformers")
    result = g2t("train", trees / "data", "--out", tmp_path / "m", "--set=language_model=no/such", ok=False)
    assert "hf download" in result.stderr and not (tmp_path / "m").exists()
