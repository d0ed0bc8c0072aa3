"""Writing out ordered tokens: their forms, their case and their spacing."""

import math
import re
from collections.abc import Sequence
from itertools import islice

from torch import Tensor

from graph2text.core.devices import CPU
from graph2text.core.example import Edge, Graph, Node
from graph2text.graphs.trees import Tree, Word
from graph2text.nn.tensors import join
from graph2text.text.edits import CASES, apply_edits, find_edits
from graph2text.tree.batch import Sentences, Trees
from graph2text.tree.inflector import Speller
from graph2text.tree.items import END, encode_lemma, encode_spelling, outline
from graph2text.tree.lexicon import Lexicon
from graph2text.tree.network import Realizer

PASSES = 3  # a form depends on the next one, so it is chosen again when that one changes
SURE = 0.9  # the probability that a word in capitals needs, lest a sentence be half in them
ADDRESS = re.compile(r"://|\w@\w|\bwww\.")  # never edited or capitalised

Options = dict[int, dict[str, float]]  # by token: its possible forms, and the log-probability of their edits


def inflect(
    model: Realizer,
    lexicon: Lexicon,
    x: Tensor,
    g: Tensor,
    trees: Trees,
    batch: Sequence[Tree],
    tokens: Sequence[Sequence[int]],
) -> list[Graph]:
    graphs = [_arrange(tree, row, lexicon) for tree, row in zip(batch, tokens, strict=True)]
    lemmas = [[node.label for node in graph.nodes] for graph in graphs]
    sentences = Sentences(trees, tokens, lemmas)
    gathered = model.read_sentences(x, g, sentences)
    nodes = [node for graph in graphs for node in graph.nodes]
    words = [tree.words[i] if i >= 0 else None for tree, row in zip(batch, tokens, strict=True) for i in row]
    forms = stems = [node.attributes["form"] for node in nodes]

    def read(forms: list[str]) -> tuple[Tensor, Tensor]:
        rows = [outline(form, form != stem, lexicon) for form, stem in zip(forms, stems, strict=True)]
        outlines = join([rows], model.device)
        return model.context(gathered, outlines, sentences), outlines

    changed: Sequence[int] = range(len(forms))
    for _ in range(PASSES):
        chosen = _choose(model, lexicon, read(forms)[0], {i: word for i in changed if (word := words[i])})
        changed = [i - 1 for i, form in chosen.items() if i and form != forms[i]]
        forms = [chosen.get(i, form) for i, form in enumerate(forms)]

    context, outlines = read(forms)
    cases = model.context.case(context).softmax(dim=-1)
    cases[:, CASES.index(str.upper)] *= cases[:, CASES.index(str.upper)] > SURE
    for node, form, case in zip(nodes, forms, cases.argmax(dim=-1).tolist(), strict=True):
        node.attributes["form"] = (
            form if ADDRESS.search(form) or form[1:] != form[1:].lower() else CASES[case](form)
        )
    joins = iter(model.context.join_scores(context, outlines).argmax(dim=-1).tolist())
    for graph in graphs:
        lexicon.spacing.join(graph.nodes, list(islice(joins, len(graph.nodes))))
    return graphs


def _choose(model: Realizer, lexicon: Lexicon, context: Tensor, words: dict[int, Word]) -> dict[int, str]:
    """The likeliest form of each of these tokens."""
    odds = model.context.edited(context).log_softmax(dim=-1).tolist()  # of keeping a lemma, and of editing it
    known, unknown = {}, {}
    for i, word in words.items():
        if model.settings.form_table and (forms := lexicon.known_forms(word)):
            known[i] = word.lemma, forms
        elif (
            odds[i][1] > odds[i][0] and word.upos not in lexicon.invariant and not ADDRESS.search(word.lemma)
        ):
            unknown[i] = word.lemma
    chosen = {i: word.lemma for i, word in words.items()} | _spell(model.speller, lexicon, context, unknown)
    for i, options in _score(model.speller, lexicon, context, known).items():
        chosen[i] = max((score + odds[i][form != words[i].lemma], form) for form, score in options.items())[1]
    return chosen


def _score(
    speller: Speller, lexicon: Lexicon, context: Tensor, known: dict[int, tuple[str, list[str]]]
) -> Options:
    """The treebank's forms of each lemma. The speller scores them if there is a choice."""
    options: Options = {i: {} for i in known}
    spellings = {}
    for i, (lemma, forms) in known.items():
        for form in (apply_edits(lemma, find_edits(lemma, form)) for form in forms):
            options[i][form] = 0 if form == lemma else -math.inf
            if len(forms) > 1 and (spelling := encode_spelling(lemma, form, lexicon)):
                spellings[i, form] = spelling
    if spellings:
        letters, edits = join([list(spellings.values())], CPU).unbind(1)
        scores = speller(context[[i for i, _ in spellings]], letters, edits).tolist()
        for (i, form), score in zip(spellings, scores, strict=True):
            options[i][form] = score
    return options


def _spell(speller: Speller, lexicon: Lexicon, context: Tensor, lemmas: dict[int, str]) -> dict[int, str]:
    """What the speller freely makes of each lemma. Its numbers never change."""
    if not lemmas:
        return {}
    letters = join([[encode_lemma(lemma, lexicon) for lemma in lemmas.values()]], CPU)
    forms = {}
    for (i, lemma), ids in zip(
        lemmas.items(), speller.spell(context[list(lemmas)], letters).tolist(), strict=True
    ):
        edits = ids[: ids.index(END)] if END in ids else []
        form = apply_edits(lemma, (lexicon.letters[edit] for edit in edits)).strip()
        if form and re.findall(r"\d+", form) == re.findall(r"\d+", lemma):
            forms[i] = form
    return forms


def _arrange(tree: Tree, tokens: Sequence[int], lexicon: Lexicon) -> Graph:
    """The tree in order, with lemmas for forms. A function word hangs from the next word, or the last."""
    place = {word: i for i, word in enumerate(tokens) if word >= 0}
    nodes, edges = [], []
    for i, token in enumerate(tokens):
        if token < 0:
            form, lemma, upos = lexicon.function_words[-token - 1]
            nodes.append(Node(lemma, {"form": form, "upos": upos}))
            edges.append(
                Edge(min((j for j in place.values() if j > i), default=max(place.values())), "dep", i)
            )
            continue
        word, head = tree.words[token], tree.heads[token]
        nodes.append(
            Node(word.lemma, {"form": word.lemma, "upos": word.upos, "xpos": word.xpos, "feats": word.feats})
        )
        while head >= 0 and head not in place:
            head = tree.heads[head]
        if head >= 0:
            edges.append(Edge(place[head], word.relation, i))
    return Graph(nodes, edges, place[min(place)], ordered=True)
