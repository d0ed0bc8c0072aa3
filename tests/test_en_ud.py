"""The ready model for English trees, and the English rules that it runs with."""

from pathlib import Path

import pytest
from conftest import INPUTS, g2t

import graph2text

FOLDER = Path(__file__).parent.parent / "data" / "models" / "graph2text_models" / "en-ud"
pytestmark = pytest.mark.skipif(
    not FOLDER.is_dir(), reason="the ready models are a distribution of their own"
)

PAST, PRESENT = "Mood=Ind|Tense=Past|VerbForm=Fin", "Mood=Ind|Tense=Pres|VerbForm=Fin"
ONE, MANY, NOT = "Number=Sing", "Number=Plur", "Polarity=Neg"
# A word is `lemma UPOS head relation [features [XPOS]]`. A full stop hangs from the root.
SENTENCES = {
    # Agreement.
    "These stories come from Wales.": f"this DET 2 det; story NOUN 3 nsubj {MANY}; come VERB 0 root _ VBZ; "
    f"from ADP 5 case; Wales PROPN 3 obl {ONE}",
    "I am late.": "I PRON 3 nsubj; be AUX 3 cop Tense=Pres; late ADJ 0 root",
    "You were late.": "you PRON 3 nsubj; be AUX 3 cop Tense=Past; late ADJ 0 root",
    "Ann or Ben sings.": f"Ann PROPN 4 nsubj; or CCONJ 3 cc; Ben PROPN 1 conj; sing VERB 0 root {PRESENT}",
    "There are geese.": f"there PRON 2 expl; be VERB 0 root {PRESENT}; goose NOUN 2 nsubj {MANY}",
    "Half of the eggs were bad.": f"half NOUN 6 nsubj {ONE}; of ADP 4 case; the DET 4 det; "
    f"egg NOUN 1 nmod {MANY}; be AUX 6 cop {PAST}; bad ADJ 0 root",
    "Dogs that bark sleep.": f"dog NOUN 4 nsubj {MANY}; that PRON 3 nsubj PronType=Rel; "
    f"bark VERB 1 acl:relcl {PRESENT}; sleep VERB 0 root {PRESENT}",
    # The chain of verbs.
    "It has been eaten.": f"it PRON 4 nsubj:pass; have AUX 4 aux {PRESENT}; be AUX 4 aux:pass; "
    "eat VERB 0 root",
    "It is being eaten.": f"it PRON 4 nsubjpass; be AUX 4 aux {PRESENT}; be AUX 4 auxpass; eat VERB 0 root",
    "They will have swum.": "they PRON 4 nsubj; will AUX 4 aux; have AUX 4 aux; swim VERB 0 root",
    "She was running.": "she PRON 3 nsubj; be AUX 3 aux; run VERB 0 root Tense=Past|VerbForm=Fin",
    "He wants to go.": f"he PRON 2 nsubj; want VERB 0 root {PRESENT}; to PART 4 mark; go VERB 2 xcomp",
    "The cup was broken.": f"the DET 2 det; cup NOUN 3 nsubj:pass {ONE}; break VERB 0 root {PAST}|Voice=Pass",
    # Features that need words.
    "She does not sing.": f"she PRON 2 nsubj; sing VERB 0 root {NOT}|{PRESENT}",
    "Do not run.": f"run VERB 0 root Mood=Imp|{NOT}|VerbForm=Fin",
    "They will not come.": f"they PRON 2 nsubj; come VERB 0 root {NOT}|Tense=Fut",
    "Ann has not left.": f"Ann PROPN 3 nsubj; have AUX 3 aux {PRESENT}; leave VERB 0 root {NOT}",
    "Ann never sang.": f"Ann PROPN 3 nsubj; never ADV 3 advmod; sing VERB 0 root {NOT}|{PAST}",
    "Ann is not a vet.": f"Ann PROPN 4 nsubj; be AUX 4 cop {PRESENT}; a DET 4 det; "
    f"vet NOUN 0 root {ONE}|{NOT}",
    "Ann is unhappy.": f"Ann PROPN 3 nsubj; be AUX 3 cop {PRESENT}; unhappy ADJ 0 root {NOT}",
    "Ann will be late.": "Ann PROPN 3 nsubj; be AUX 3 cop Tense=Fut; late ADJ 0 root",
    "It will be sold.": "it PRON 3 nsubj:pass; be AUX 3 aux:pass; sell VERB 0 root Tense=Fut",
    "Ann would agree.": "Ann PROPN 2 nsubj; agree VERB 0 root Mood=Cnd",
    "Ann had gone.": "Ann PROPN 2 nsubj; go VERB 0 root Tense=Pqp",
    "Ann is singing.": f"Ann PROPN 2 nsubj; sing VERB 0 root Aspect=Prog|{PRESENT}",
    "Ann could swim.": f"Ann PROPN 3 nsubj; can AUX 3 aux {PAST}; swim VERB 0 root",
    "Ann is more careful.": f"Ann PROPN 3 nsubj; be AUX 3 cop {PRESENT}; careful ADJ 0 root Degree=Cmp",
    # Forms, under the lemmas of several treebanks.
    "He hurt himself.": f"he PRON 2 nsubj; hurt VERB 0 root {PAST}; he PRON 2 obj Reflex=Yes",
    "We saw them.": f"I PRON 2 nsubj {MANY}; see VERB 0 root {PAST}; they PRON 2 obj",
    "The cup is hers.": f"the DET 2 det; cup NOUN 4 nsubj {ONE}; be AUX 4 cop {PRESENT}; "
    "she PRON 0 root Poss=Yes",
    "The twins' dog barked.": f"the DET 2 det; twin NOUN 4 nmod:poss {MANY}; 's PART 2 case; "
    f"dog NOUN 5 nsubj {ONE}; bark VERB 0 root {PAST}",
    "The Kennedys waited an hour.": f"the DET 2 det; Kennedy PROPN 3 nsubj {MANY}; wait VERB 0 root {PAST}; "
    f"a DET 5 det; hour NOUN 3 obl:tmod {ONE}",
    "The clothes dried.": f"the DET 2 det; clothes NOUN 3 nsubj {MANY}; dry VERB 0 root {PAST}",
    "Ann drank tea.": f"Ann PROPN 2 nsubj; drank VERB 0 root {PAST}; tea NOUN 2 obj {ONE}",
    "eBay grew.": f"eBay PROPN 2 nsubj Abbr=Yes|{ONE}; grow VERB 0 root {PAST}|Typo=Yes",
    "Ann taught Weasley XML.": f"ann PROPN 2 nsubj {ONE}; teach VERB 0 root {PAST}; "
    f"weasley PROPN 2 iobj {ONE}; xml PROPN 2 obj {ONE}",
    "It snowed on Tuesday.": f"it PRON 2 nsubj; snow VERB 0 root {PAST}; on ADP 4 case; "
    f"tuesday NOUN 2 obl {ONE}",
    "Ann sat on the mat.": "Ann PROPN 2 nsubj _ NNP; sit VERB 0 ROOT _ VBD; on ADP 2 prep _ IN; "
    "the DET 5 det _ DT; mat NOUN 3 pobj _ NN",
}
REFUSED = {
    "`Polarity=Neg` on `dog`": f"dog NOUN 2 nsubj {NOT}; bark VERB 0 root {PAST}",
    "`Tense=Fut` on `can`": "Ann PROPN 3 nsubj; can AUX 3 aux Tense=Fut; swim VERB 0 root",
    "`Tense=Fut` on `go`": "to PART 2 mark; go VERB 0 root Tense=Fut|VerbForm=Inf",
    "`Mood=Opt` on `go`": "Ann PROPN 2 nsubj; go VERB 0 root Mood=Opt",
    "`Voice=Cau` on `go`": f"Ann PROPN 2 nsubj; go VERB 0 root {PAST}|Voice=Cau",
    "`Tense=Past` on `must`": f"Ann PROPN 3 nsubj; must AUX 3 aux {PAST}; go VERB 0 root",
}


def conllu(tree):
    words = [(*word.split(), "_", "_")[:6] for word in tree.split(";")]
    root = next(i for i, word in enumerate(words, 1) if word[2] == "0")
    rows = [
        [i, "_", lemma, upos, xpos, feats, head, relation, "_", "_"]
        for i, (lemma, upos, head, relation, feats, xpos) in enumerate(
            [*words, (".", "PUNCT", root, "punct", "_", ".")], 1
        )
    ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


@pytest.fixture(scope="module")
def model():
    return graph2text.load(FOLDER, device="cpu")


@pytest.mark.parametrize("name", ["agreement", "features", "forms"])
def test_small_trees_give_their_own_sentences(name, model):
    path = INPUTS / "english-trees" / f"{name}.conllu"
    assert model.generate(path) == [example.texts[0] for example in graph2text.read(path)]


def test_the_grammar_that_a_tree_implies(model, tmp_path):
    (tmp_path / "trees.conllu").write_text("".join(map(conllu, SENTENCES.values())))
    assert model.generate(tmp_path / "trees.conllu") == list(SENTENCES)


def test_conllu_output_keeps_the_given_tags_and_shows_added_words(model, tmp_path):
    (tmp_path / "tree.conllu").write_text(conllu(SENTENCES["She does not sing."]))
    (block,) = model.generate(tmp_path / "tree.conllu", out_format="conllu")
    rows = [line.split("\t") for line in block.splitlines()[2:]]
    assert [(row[2], row[6], row[7]) for row in rows[1:3]] == [("do", "4", "aux"), ("not", "4", "advmod")]
    assert rows[0][5] == "_" and NOT in rows[3][5]


@pytest.mark.parametrize("cause", REFUSED)
def test_a_feature_that_cannot_be_expressed_fails_its_item(cause, model, tmp_path):
    path = tmp_path / "trees.conllu"
    path.write_text(conllu(SENTENCES["I am late."]) + conllu(REFUSED[cause]))
    with pytest.raises(graph2text.UserError, match=f"trees.conllu:6: {cause} cannot be expressed"):
        model.generate(path)


def test_such_an_item_can_be_skipped(tmp_path):
    (tmp_path / "trees.conllu").write_text(
        conllu(REFUSED["`Mood=Opt` on `go`"]) + conllu(SENTENCES["I am late."])
    )
    assert g2t("decode", FOLDER, tmp_path / "trees.conllu", "--skip-invalid").stdout == "\nI am late.\n"
