"""The ready model for English trees, on the example of docs/language.md."""

from pathlib import Path

import pytest

import graph2text

FOLDER = Path(__file__).parent.parent / "data" / "models" / "graph2text_models" / "en-ud"
THIS, COMES = "Number=Sing|PronType=Dem", "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def tree(this=THIS, story="Number=Sing", comes=COMES):
    rows = [
        f"1 This this DET DT {this} 2 det",
        f"2 story story NOUN NN {story} 3 nsubj",
        f"3 comes come VERB VBZ {comes} 0 root",
        "4 from from ADP IN _ 5 case",
        "5 Wales Wales PROPN NNP Number=Sing 3 obl",
        "6 . . PUNCT . _ 3 punct",
    ]
    return "".join(row.replace(" ", "\t") + "\t_\t_\n" for row in rows)


@pytest.mark.skipif(not FOLDER.is_dir(), reason="the ready models are a distribution of their own")
def test_edits_of_features_are_followed(tmp_path):
    trees = tree(), tree(comes=COMES.replace("Pres", "Past")), tree("_", "Number=Plur", "_")
    (tmp_path / "trees.conllu").write_text("\n".join(trees))
    assert graph2text.load(FOLDER, device="cpu").generate(tmp_path / "trees.conllu") == [
        "This story comes from Wales.",
        "This story came from Wales.",
        "These stories come from Wales.",
    ]
