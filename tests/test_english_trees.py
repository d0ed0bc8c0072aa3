"""The English rules on trees of any shape. tests/test_en_ud.py has the sentences that they lead to."""

import random

from graph2text.core.sentence import SPACE, TOUCH
from graph2text.graphs.trees import Tree, Word
from graph2text.kinds.tree.english.tokens import UnrealizableFeature
from graph2text.kinds.tree.language import English

LEMMAS = "be do have can will go I they who this half of to a _ 's"
TAGS = "VERB VERB AUX AUX NOUN PROPN PRON DET ADJ ADV PART PUNCT _"
RELATIONS = "aux aux aux:pass cop nsubj nsubj:pass conj obj nmod det mark acl:relcl advmod goeswith expl"
FEATURES = {
    "Aspect": "Prog Perf",
    "Degree": "Cmp",
    "Mood": "Cnd Imp Ind",
    "Number": "Plur",
    "Person": "1 9",
    "Polarity": "Neg",
    "Poss": "Yes",
    "Tense": "Fut Past Pqp",
    "Typo": "Yes",
    "VerbForm": "Fin Part Inf",
    "Voice": "Pass",
}


def random_tree(rng):
    def one_of(choices):
        return rng.choice(choices.split())

    def word():
        feats = "|".join(
            f"{name}={one_of(FEATURES[name])}" for name in rng.sample([*FEATURES], rng.randrange(3))
        )
        return Word(
            one_of(RELATIONS), one_of(LEMMAS), one_of(TAGS), one_of("_ _ VBZ VBN MD NNS"), feats or "_", 0
        )

    words = [word() for _ in range(rng.randint(1, 6))]
    return Tree(words, [rng.randrange(i) if i else -1 for i in range(len(words))])


def test_any_tree_is_completed_or_refused_and_no_negation_or_future_is_lost():
    rng, english, completed = random.Random(0), English(), 0
    for tree in (random_tree(rng) for _ in range(3000)):
        try:
            shown, read, settled, sources = english.complete(tree)
        except UnrealizableFeature:
            continue
        completed += 1
        forms = [
            form or english.forms(word, word, [])[0] for word, form in zip(read.words, settled, strict=True)
        ]
        assert all(head < i for i, head in enumerate(shown.heads))
        assert all(i in sources or word.relation == "goeswith" for i, word in enumerate(tree.words))
        stated = "|".join(word.feats for word in shown.words)
        assert "Polarity=Neg" not in stated or "not" in forms, tree
        assert "Tense=Fut" not in stated or {"will", "would"} & {*forms}, tree


def test_only_a_subject_with_marks_may_have_a_comma_before_its_verb():
    rows = ["root stay VERB", "nsubj ferry NOUN", "punct , PUNCT", "advmod however ADV", "punct , PUNCT"]
    words = [Word(*row.split(), "_", "_", 0) for row in rows]
    flat, nested = Tree(words, [-1, 0, 0, 0, 0]), Tree(words, [-1, 0, 1, 1, 0])
    assert [English().faults(flat, order) for order in ([3, 2, 1, 4, 0], [1, 2, 3, 4, 0])] == [1, 0]
    assert English().faults(nested, [1, 2, 3, 4, 0]) == 0


def test_a_dash_has_a_space_on_both_sides_or_on_neither():
    forms = ["rain", "—", "again"]
    words = [Word("dep", form, "X", "_", "_", 0) for form in forms]
    for chosen, join in [([TOUCH, SPACE], SPACE), ([SPACE, TOUCH], SPACE), ([TOUCH, TOUCH], TOUCH)]:
        assert English().fit_writing(words, forms, forms, [*chosen, SPACE])[1] == [join, join, SPACE]


def test_a_chain_of_thousands_of_words_needs_no_recursion():
    words = [Word("conj", "sing", "VERB", "_", "Tense=Pres", 0)] * 2000
    assert len(English().complete(Tree(words, list(range(-1, 1999)))).forms) == 2000
