"""Writing out ordered tokens: their forms, their case and their spacing."""

import math
import re
from collections.abc import Sequence
from itertools import islice

from torch import Tensor

from graph2text.corpus.lexicon import Lexicon
from graph2text.corpus.tree_batch import Sentences, Trees, join
from graph2text.corpus.tree_items import END, encode_lemma, encode_spelling
from graph2text.example import Edge, Graph, Node
from graph2text.graphs.edits import CASES, apply_edits, find_edits, fold
from graph2text.graphs.trees import Tree
from graph2text.models.inflector import Speller
from graph2text.models.realizer import Realizer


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
    context = model.read_sentences(x, g, Sentences(trees, tokens, lemmas))
    edited, cases, joins = model.context.choices(context)
    odds = edited.log_softmax(dim=-1).tolist()  # of keeping the lemma, and of editing it
    nodes = [node for graph in graphs for node in graph.nodes]
    words = [tree.words[i] if i >= 0 else None for tree, row in zip(batch, tokens, strict=True) for i in row]
    known, unknown = {}, {}
    for i, word in enumerate(words):
        if word and model.settings.form_table and (forms := lexicon.known_forms(word)):
            known[i] = word.lemma, forms
        elif word and odds[i][1] > odds[i][0]:
            unknown[i] = word.lemma
    changed = _choose(model.speller, lexicon, context, known, odds) | _spell(
        model.speller, lexicon, context, unknown
    )
    for i, (node, case) in enumerate(zip(nodes, cases.argmax(dim=-1).tolist(), strict=True)):
        node.attributes["form"] = CASES[case](changed.get(i, node.attributes["form"]))
    chosen = iter(joins.argmax(dim=-1).tolist())
    for graph in graphs:
        lexicon.spacing.join(graph.nodes, list(islice(chosen, len(graph.nodes))))
    return graphs


def _choose(
    speller: Speller,
    lexicon: Lexicon,
    context: Tensor,
    known: dict[int, tuple[str, list[str]]],
    odds: list[list[float]],
) -> dict[int, str]:
    """For each token, the likeliest of its lemma's known forms."""
    scores, spellings = {}, {}
    for i, (lemma, forms) in known.items():
        for form in forms if len(forms) > 1 else ():
            scores[i, form] = odds[i][0] if form == fold(lemma) else -math.inf
            if spelling := encode_spelling(lemma, form, lexicon):
                spellings[i, form] = spelling
    if spellings:
        letters, edits = join([list(spellings.values())], context.device).unbind(1)
        spelt = speller(context[[i for i, _ in spellings]], letters, edits).tolist()
        scores |= {(i, form): odds[i][1] + score for (i, form), score in zip(spellings, spelt, strict=True)}
    best = {i: max(forms, key=lambda form: scores.get((i, form), 0)) for i, (_, forms) in known.items()}
    return {i: apply_edits(known[i][0], find_edits(known[i][0], form)) for i, form in best.items()}


def _spell(speller: Speller, lexicon: Lexicon, context: Tensor, lemmas: dict[int, str]) -> dict[int, str]:
    """Edit each lemma freely, except that its numbers never change."""
    if not lemmas:
        return {}
    letters = join([[encode_lemma(lemma, lexicon) for lemma in lemmas.values()]], context.device)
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
