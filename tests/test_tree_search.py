"""Decoding trees as people have them: unseen tags, equal words, paired marks, n-best lists and ensembles."""

import itertools
import random
import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from test_tree_model import GRAPHS, LEXICON, network

from graph2text.core.errors import UserError
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import SPACE, TOUCH, spell
from graph2text.graphs.trees import Tree, Word, dependents, unordered
from graph2text.kinds.tree.backoff import Backoff
from graph2text.kinds.tree.batch import FEATS, XPOS, hide_tags
from graph2text.kinds.tree.codec import TreeCodec
from graph2text.kinds.tree.counting import learn_lexicon
from graph2text.kinds.tree.generation import Pipeline, TreeGenerator
from graph2text.kinds.tree.items import encode_sentence
from graph2text.kinds.tree.lexicon import HIDDEN
from graph2text.kinds.tree.ordering import Search
from graph2text.kinds.tree.placing import Placing
from graph2text.kinds.tree.rehanging import ANYWHERE, HIGH, PHRASE, hang_marks, rehang
from graph2text.settings import DecodeOptions, Preprocessing
from graph2text.text.marks import can_pair, pair_marks
from graph2text.text.spacing import Spacing

SR = Preprocessing(task="sr")
PRESENT, THIRD, PAST = "Tense=Pres", "Number=Sing|Person=3|Tense=Pres", "Tense=Past"
FIRST = "Number=Sing|Person=1|Tense=Pres"  # which only "be" has here


def phrase(*words, head=0, relation="dep"):
    """Each word is `form lemma upos xpos feats`, or a mark, and hangs from the head."""
    nodes = []
    for word in words:
        form, lemma, upos, xpos, feats = word.split() if " " in word else (word, word, "PUNCT", "_", "_")
        nodes.append(Node(lemma, {"form": form, "upos": upos, "xpos": xpos, "feats": feats}))
    return Graph(nodes, [Edge(head, relation, i) for i in range(len(nodes)) if i != head], head, ordered=True)


def treebank():
    words = [f"am be VERB VBP {FIRST}", "this this DET DT Number=Sing", "these this DET DT Number=Plur"]
    for verb in ("walk", "talk", "look", "cook", "kick", "pick", "lock", "rock"):
        words += [f"{verb} {verb} VERB VBP {PRESENT}", f"{verb}s {verb} VERB VBZ {THIRD}"]
        words += [f"{verb}ed {verb} VERB VBD {PAST}", f"{verb} {verb} DET DT _"]
    return [phrase(word, ".", relation=relation) for word in words for relation in ("obl", "nmod:poss")]


ENGLISH = learn_lexicon(treebank())


def generate(models, graphs, lexicon=LEXICON, **options):
    examples = [Example(str(i), graph) for i, graph in enumerate(graphs)]
    return TreeGenerator(TreeCodec(SR, lexicon), models).generate(examples, DecodeOptions(**options))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "given, expected",
    [
        (f"think VERB VBP {FIRST}", f"VBP {PRESENT}"),
        (f"be VERB VBP {FIRST}", f"VBP {FIRST}"),
        ("think VERB VBD Style=Coll|Tense=Past", f"VBD {PAST}"),
        (f"think VERB VBZ {PAST}", f"VBD {PAST}"),
        (f"think VERB _ {THIRD}", f"VBZ {THIRD}"),
        ("think VERB VBZ _", f"VBZ {THIRD}"),
        ("other DET DT _", "DT _"),
        ("think NEW XX Mood=Odd", "XX Mood=Odd"),
    ],
)
def test_unseen_tags_back_off_to_known_ones(given, expected, version):
    lexicon = ENGLISH if version == 2 else replace(ENGLISH, tags={})
    ((word, _),) = Backoff(lexicon).read(Tree([Word("root", *given.split(), 0)], [-1]))
    assert f"{word.xpos} {word.feats}" == expected


@pytest.mark.parametrize("number, verb", [("Number=Sing", THIRD), ("Number=Plur", PRESENT)])
def test_blank_words_agree_with_their_noun(number, verb):
    words = [Word("root", "walk", "VERB", "VBZ", "_", 0), Word("nsubj", "cat", "NOUN", "NN", number, 0)]
    words.append(Word("det", "this", "DET", "DT", "_", 0))
    walk, _, this = (reading.word for reading in Backoff(ENGLISH).read(Tree(words, [-1, 0, 1])))
    assert (this.feats, walk.feats) == (number, verb)


def test_a_pronouns_form_may_be_its_lemma_and_gains_no_typo():
    seen = ["our we PRON PRP$ Poss=Yes", "out our PRON PRP$ Poss=Yes|Typo=Yes"]
    lexicon = learn_lexicon([phrase(word) for word in seen * 3])
    for feats in "Poss=Yes", "_":
        ((word, _),) = Backoff(lexicon).read(Tree([Word("root", "our", "PRON", "PRP$", feats, 0)], [-1]))
        assert lexicon.known_forms(word) == ["our"]


def test_unseen_subtypes_back_off():
    relations = ["obl:agent", "nmod", "nmod:poss", "A1"]
    assert [*map(Backoff(ENGLISH).relation, relations)] == ["obl", "nmod:poss", "nmod:poss", "A1"]


def test_many_unseen_tags_get_a_warning():
    codec = TreeCodec(SR, ENGLISH)
    assert codec.unfamiliar([Example("1", graph) for graph in treebank()]) is None
    assert "`Number=Sing` on VERB" in codec.unfamiliar(
        [Example("1", phrase(f"think think VERB VBP {FIRST}"))]
    )


@torch.no_grad()
@pytest.mark.parametrize("feats, form", [("Number=Sing", "this"), ("Number=Plur", "these")])
def test_the_tagger_fills_in_blank_features(feats, form):
    model = network(ENGLISH, tagging=True, tag_dropout=0.2)
    wanted = torch.tensor([ENGLISH.attribute_ids[f"feats={name}"] for name in (feats, PAST)])
    model.tagger.output[-1].bias[model.tagger.classes(wanted)] = torch.tensor(
        [50.0, 99.0]
    )  # no DET has a tense
    graph = phrase("_ this DET DT _", f"_ walk VERB VBZ {PAST}", head=1)
    (tree,) = Pipeline([model], TreeCodec(SR, ENGLISH)).encode([unordered(graph)[0]]).forest
    assert [(word.xpos, word.feats) for word in tree.words] == [("VBD", PAST), (HIDDEN, feats)]
    (output,) = generate([model], [graph], ENGLISH)
    said = {node.attributes["form"].lower(): node.attributes["feats"] for node in output.sentence.nodes}
    assert said == {form: "_", "walked": PAST}


def test_training_hides_tags_and_keeps_the_answers():
    item = encode_sentence(phrase(*[f"walks walk VERB VBZ {THIRD}"] * 40), ENGLISH)
    hidden = hide_tags(item, 1, np.random.default_rng(0))
    assert not hidden.attributes[:, XPOS].any() and 0 < np.count_nonzero(hidden.attributes[:, FEATS]) < 40
    assert (hidden.feats == item.attributes[:, FEATS]).all() and hidden.feats.all()
    assert (hidden.attributes[:, :XPOS] == item.attributes[:, :XPOS]).all()


def test_a_form_is_not_put_before_a_letter_that_it_avoids():
    pairs = [("la", "maison"), ("l'", "aide")] * 10
    lexicon = learn_lexicon(phrase(f"{a} le DET _ _", f"{b} {b} NOUN _ _", head=1) for a, b in pairs)
    forms = ["la", "l'"]
    assert [lexicon.fit_before(forms, letter) for letter in "amz"] == [["l'"], ["la"], forms]


@pytest.mark.parametrize("marks", ['""', "()", "«»", '""()', "()()", "\"\"''"])
def test_pairing_agrees_with_trying_every_order(marks):
    def is_paired(order):
        pairs = pair_marks(order)
        crossing = any(a < c < b < d for a, b in pairs for c, d in pairs)
        return 2 * len(pairs) == len(marks) and not crossing and all("" in order[a:b] for a, b in pairs)

    orders = set(itertools.permutations([*marks, ",", ""]))
    for order in orders:
        allowed = all(can_pair(order[:i], order[i:]) for i in range(1, len(order) + 1))
        assert allowed == is_paired(order), order


def test_an_untrained_model_puts_marks_around_words():
    graph = phrase("a a NOUN _ _", "b b NOUN _ _", '"', '"', "(", ")")
    (best,) = generate([network()], [graph], n_best=30)
    assert len(best.others) > 10
    for output in (best, *best.others):
        lemmas = [node.label for node in output.sentence.nodes]
        assert [bool({"a", "b"} & {*lemmas[a:b]}) for a, b in pair_marks(lemmas)] == [True, True]


@pytest.mark.parametrize("inner, expected", [(TOUCH, 'a "a" a'), (SPACE, 'a " a " a')])
def test_paired_marks_are_spaced_as_in_the_treebank(inner, expected):
    def sentence():
        return phrase("a a X _ _", '"', "a a X _ _", '"', "a a X _ _")

    example, ours = sentence(), sentence()
    for i in (1, 2):
        example.nodes[i].attributes["space_after"] = inner == SPACE
    spacing = replace(Spacing.learn([example] * 5), recorded=True)
    spacing.join(ours.nodes, spacing.beside_paired_marks(ours.nodes, [TOUCH, SPACE, TOUCH, TOUCH, SPACE]))
    assert spell(ours) == expected


def test_equal_words_make_one_choice():
    (best,) = generate([network()], [phrase("a a NOUN _ _", "/", "/")], n_best=10)
    assert len(best.others) == 2
    assert sum(np.exp(output.score) for output in (best, *best.others)) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "tokens, allowed",
    [
        ("a b , .", {"a , b .", "b , a ."}),
        ("a b , ,", {"a , b ,", "b , a ,"}),
        ("a 、 b 。", {"a 、 b 。", "b 、 a 。"}),
        ("a ? !", {"a ? !", "a ! ?"}),
    ],
)
def test_only_orders_without_misplaced_marks_are_searched(tokens, allowed):
    graph = phrase(*(f"{token} {token} NOUN _ _" if token.isalpha() else token for token in tokens.split()))
    (best,) = generate([network()], [graph], n_best=30)
    assert {spell(output.sentence, "lemmas") for output in (best, *best.others)} == allowed


def random_marked_tree(rng):
    words = rng.randint(2, 4)
    lemmas = [*"abcd"[:words], *rng.choices(",,,:-", k=rng.randint(1, words - 1)), "."]
    heads = [-1, *(rng.randrange(min(i, words)) for i in range(1, len(lemmas) - 1)), 0]
    return Tree([Word("dep", x, "X" if x.isalpha() else "PUNCT", "_", "_", 0) for x in lemmas], heads)


def projective_orders(word, children):
    for family in itertools.permutations([word, *children[word]]):
        parts = [[[i]] if i == word else list(projective_orders(i, children)) for i in family]
        yield from (sum(choice, []) for choice in itertools.product(*parts))


def test_random_picks_misplace_no_mark_if_any_order_avoids_it():
    def is_right(tree, order):
        text = "".join(tree.words[i].lemma for i in order)
        return not re.search(r"^[,:.]|[,:.-][,:.-]|[,:-]$", text)

    rng, solvable = random.Random(0), 0
    for tree in (random_marked_tree(rng) for _ in range(200)):
        if any(is_right(tree, order) for order in projective_orders(0, dependents(tree.heads))):
            solvable += 1
            search = Search(tree, tree.heads, beam=1, margin=0)
            for _ in search.members:
                search.step([[-rng.random() for _ in search.hypotheses[0].candidates]])
            assert is_right(tree, search.orders()[0].tokens), tree
    assert solvable > 100


def test_a_mark_that_its_family_has_no_room_for_moves_to_the_largest_phrase():
    lemmas, heads = ["a", "b", "c", "d", ",", ",", "."], [-1, 0, 1, 1, 0, 0, 0]
    tree = Tree([Word("dep", x, "X" if x.isalpha() else "PUNCT", "_", "_", 0) for x in lemmas], heads)
    mended = Placing(tree, heads).mend([0, 1, 2, 3, 4, 5, 6])
    assert "".join(lemmas[i] for i in mended) in ("a,b,cd.", "a,bc,d.")


@torch.no_grad()
def test_the_deep_track_fills_in_no_misplaced_comma():
    lexicon = replace(LEXICON, function_words=[[",", ",", "PUNCT"]])
    model = network(lexicon)
    model.filler.output[-1].bias[1] = 99
    (output,) = generate([model], [phrase("a a X _ _", "a a X _ _")], lexicon)
    assert spell(output.sentence, "lemmas") == "a , a ,"


@pytest.mark.parametrize("style, expected", [(HIGH, {4}), (PHRASE, {1, 3}), (ANYWHERE, {1, 3, 4})])
def test_a_mark_is_hung_anew_from_the_path_between_its_neighbours(style, expected):
    heads, rng = [1, 4, 1, 4, -1, 3], np.random.default_rng(0)  # After lunch , we left .
    is_mark = [False, False, True, False, False, True]
    found = [hang_marks(heads, range(6), is_mark, style, rng) for _ in range(30)]
    assert {new[2] for new in found} == expected
    assert {(*new[:2], *new[3:]) for new in found} == {(1, 4, 4, -1, 4)}


def test_a_rehung_item_equals_that_of_the_rehung_tree():
    low = phrase("a a X _ _", ",", "b b X _ _", "c c X _ _", head=3)
    low.edges[1] = Edge(0, "dep", 1)
    high = phrase("a a X _ _", ",", "b b X _ _", "c c X _ _", head=3)
    lexicon, rng = learn_lexicon([low, high] * 2), np.random.default_rng(0)

    def by_place(item):
        return item.attributes[np.argsort(item.places)].tolist()

    found = [by_place(rehang(encode_sentence(low, lexicon), lexicon, rng)) for _ in range(20)]
    assert by_place(encode_sentence(high, lexicon)) in found


def test_words_that_look_alike_keep_one_order_in_any_batch():
    graphs = [phrase("a a X _ _", *(f"_ я{c}яяя X _ _" for c in "гвба"[:count])) for count in (2, 3, 4)]
    for batch_size in (1, 2, 64):
        for output in generate([network()], graphs + GRAPHS, beam=3, batch_size=batch_size)[:3]:
            lemmas = [node.label for node in output.sentence.nodes if node.label != "a"]
            assert lemmas == sorted(lemmas)


@pytest.mark.parametrize("function_words", [[], [["the", "the", "DET"], ["of", "of", "ADP"]]])
def test_n_best_lists_are_ranked_and_begin_with_the_best(function_words):
    lexicon = replace(LEXICON, function_words=function_words)
    models = [network(lexicon)]
    lists = generate(models, GRAPHS[:4], lexicon, n_best=4)
    for best, alone in zip(lists, generate(models, GRAPHS[:4], lexicon, beam=4), strict=True):
        scores = [output.score for output in (best, *best.others)]
        assert best.text == alone.text and scores == pytest.approx(sorted(scores, reverse=True), abs=2e-3)
        assert len({output.text for output in (best, *best.others)}) == len(scores)
    assert max(len(best.others) for best in lists) == 3


def test_an_ensemble_averages_probabilities():
    first, second, graph = network(), network(width=8), phrase("a a X _ _", "b b X _ _")

    def chances(*models):
        (best,) = generate(models, [graph], n_best=2)
        return {output.sentence.nodes[0].label: np.exp(output.score) for output in (best, *best.others)}

    assert chances(first) != pytest.approx(chances(second), abs=1e-3)
    assert chances(first, second) == pytest.approx(
        {k: (p + chances(second)[k]) / 2 for k, p in chances(first).items()}
    )
    with pytest.raises(UserError, match="same `pointing`"):
        chances(first, network(pointing="sentence"))


@pytest.fixture(scope="module")
def tiny_gpt(tmp_path_factory):
    """Random weights over single characters."""
    transformers, folder = pytest.importorskip("transformers"), tmp_path_factory.mktemp("gpt")
    pieces = ["<|endoftext|>", "Ġ", "Ċ", *map(chr, range(33, 127))]
    transformers.GPT2Tokenizer(vocab={p: i for i, p in enumerate(pieces)}, merges=[]).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=len(pieces), n_positions=32, n_embd=8, n_layer=1, n_head=1, initializer_range=1.0
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


def test_a_language_model_ranks_the_beams_texts(tiny_gpt):
    from graph2text.kinds.tree.pretrained import LanguageModel

    scorer, texts = LanguageModel(tiny_gpt, torch.device("cpu")), ["ab c", "a", "c" * 99]
    pieces = torch.tensor([[0, *scorer.tokenizer("a\n").input_ids]])
    assert scorer(texts)[1] == pytest.approx(-2 * scorer.model(pieces, labels=pieces).loss.item(), abs=1e-4)

    graph = phrase("a a X _ _", "b b X _ _", "c c X _ _")
    (plain,) = generate([network()], [graph], n_best=6)
    texts = [output.text for output in (plain, *plain.others)]
    models = [network(language_model=tiny_gpt, language_model_weight=1000)]
    (best,) = generate(models, [graph], n_best=6)  # a list keeps the orders that a beam's margin would drop
    assert best.text == texts[np.argmax(scorer(texts))] != plain.text
    assert not generate(models, [graph], beam=6)[0].others


def test_word_vectors_are_the_means_of_their_pieces(tiny_gpt):
    from graph2text.kinds.tree.pretrained import WordVectors

    vectors = WordVectors(tiny_gpt)
    mean = vectors.table[vectors.tokenizer("ab").input_ids].mean(dim=0)
    found = vectors(["c", "", "ab"], torch.device("cpu"))
    torch.testing.assert_close(found[2], torch.nn.functional.layer_norm(mean, [8]))
    assert not found[1].any()


@pytest.mark.parametrize("setting", ["bert", "word_vectors", "language_model"])
def test_a_stored_name_of_a_pretrained_model_needs_trust(setting, tmp_path):
    pytest.importorskip("transformers")
    settings = network().settings.model_copy(update={setting: str(tmp_path / "unasked")})
    with pytest.raises(UserError, match="G2T_TRUST"):
        settings.require_trusted(tmp_path)
