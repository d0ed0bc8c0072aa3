"""Writing out ordered tokens: their forms, their case and their spacing."""

import math
import re
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter

from torch import Tensor

from graph2text.corpus.lexicon import Lexicon
from graph2text.corpus.tree_batch import Sentences, Trees, join
from graph2text.corpus.tree_items import END, encode_lemma, encode_spelling, outline
from graph2text.example import Edge, Graph, Node
from graph2text.graphs.edits import CASES, apply_edits, find_edits
from graph2text.graphs.trees import Tree
from graph2text.models.inflector import Speller
from graph2text.models.realizer import Realizer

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
    context = model.read_sentences(x, g, sentences)
    nodes = [node for graph in graphs for node in graph.nodes]
    words = [tree.words[i] if i >= 0 else None for tree, row in zip(batch, tokens, strict=True) for i in row]
    odds = model.context.edit_scores(context).log_softmax(dim=-1).tolist()
    known, unknown = {}, {}
    for i, word in enumerate(words):
        if word and model.settings.form_table and (forms := lexicon.known_forms(word)):
            known[i] = word.lemma, forms
        elif word and any(edit > keep for keep, edit in odds[i]):
            unknown[i] = word.lemma
    options = _score(model.speller, lexicon, context, known) | _spell(
        model.speller, lexicon, context, unknown
    )

    cases, first = model.context.case(context).argmax(dim=-1).tolist(), sentences.first.tolist()
    outlines, edited = [], False
    for i, node in enumerate(nodes):
        stem = node.attributes["form"]
        keep, edit = odds[i][edited and not first[i]]
        scored = (
            (score + (keep if form == stem else edit), form) for form, score in options.get(i, {}).items()
        )
        _, form = max(scored, key=itemgetter(0), default=(0, stem))
        edited = form != stem
        node.attributes["form"] = CASES[cases[i]](form)
        outlines.append(outline(form, edited, lexicon))

    joins = iter(model.joiner(context, join([outlines], model.device), sentences).argmax(dim=-1).tolist())
    for graph in graphs:
        lexicon.spacing.join(graph.nodes, list(islice(joins, len(graph.nodes))))
    return graphs


def _score(
    speller: Speller, lexicon: Lexicon, context: Tensor, known: dict[int, tuple[str, list[str]]]
) -> Options:
    """Offer the treebank's forms of each lemma. The speller scores them if there is a choice."""
    options: Options = {i: {} for i in known}
    spellings = {}
    for i, (lemma, forms) in known.items():
        for form in (apply_edits(lemma, find_edits(lemma, form)) for form in forms):
            options[i][form] = 0 if form == lemma else -math.inf
            if len(forms) > 1 and (spelling := encode_spelling(lemma, form, lexicon)):
                spellings[i, form] = spelling
    if spellings:
        letters, edits = join([list(spellings.values())], context.device).unbind(1)
        scores = speller(context[[i for i, _ in spellings]], letters, edits).tolist()
        for (i, form), score in zip(spellings, scores, strict=True):
            options[i][form] = score
    return options


def _spell(speller: Speller, lexicon: Lexicon, context: Tensor, lemmas: dict[int, str]) -> Options:
    """Offer each lemma, and what the speller freely makes of it. Its numbers never change."""
    if not lemmas:
        return {}
    letters = join([[encode_lemma(lemma, lexicon) for lemma in lemmas.values()]], context.device)
    options: Options = {}
    for (i, lemma), ids in zip(
        lemmas.items(), speller.spell(context[list(lemmas)], letters).tolist(), strict=True
    ):
        edits = ids[: ids.index(END)] if END in ids else []
        form = apply_edits(lemma, (lexicon.letters[edit] for edit in edits)).strip()
        if form and re.findall(r"\d+", form) == re.findall(r"\d+", lemma):
            options[i] = {lemma: 0, form: 0}
    return options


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
