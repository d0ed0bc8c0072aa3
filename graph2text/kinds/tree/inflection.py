"""Writing out ordered tokens: their forms, their case and their spacing."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from torch import Tensor

from graph2text.core.devices import CPU
from graph2text.core.example import Edge, Graph, Node
from graph2text.graphs.trees import Tree, Word
from graph2text.kinds.tree.batch import Outlines, Sentences
from graph2text.kinds.tree.context import Context
from graph2text.kinds.tree.encoded import Encoded
from graph2text.kinds.tree.items import END, encode_lemma, encode_spelling, outline
from graph2text.kinds.tree.language import Completed, TreeLanguage
from graph2text.kinds.tree.lexicon import Lexicon
from graph2text.kinds.tree.ordering import average
from graph2text.kinds.tree.paradigms import FormTable
from graph2text.nn.tensors import join
from graph2text.text.edits import CASES, apply_edits, find_edits, fold
from graph2text.text.personal import ADDRESS

PASSES = 3  # a form depends on the next one, so it is chosen again when that one changes
SURE = 0.9  # the probability that a word in capitals needs, lest a sentence be half in them

Options = dict[int, dict[str, float]]  # by token: its possible forms, and the log-probability of their edits


class Choice(NamedTuple):
    word: Word
    forms: Sequence[str]  # that it may have; with none, the network spells one


class Morphology:
    """Where a word's forms come from: the user's table, the language's rules, or the treebank."""

    def __init__(self, lexicon: Lexicon, language: TreeLanguage, uses_treebank: bool = True) -> None:
        self.lexicon, self.language, self.uses_treebank = lexicon, language, uses_treebank
        self.table = FormTable(lexicon)

    def choice(self, word: Word, tagged: Word, settled: str | None) -> Choice:
        """`tagged` is the word with the tags that the network read."""
        attested = self.lexicon.known_forms(tagged) if self.uses_treebank else []
        forms = [settled] if settled else self.language.forms(word, tagged, attested)
        listed = self.table.forms(word) or self.table.forms(tagged)
        return Choice(tagged, listed if listed and {*listed}.isdisjoint(map(fold, forms)) else forms)


def inflect(
    encoded: Encoded, given: Sequence[Completed], tokens: Sequence[Sequence[int]], morphology: Morphology
) -> dict[int, Graph]:
    """The sentence of each tree that has tokens. It keeps the tags of the tree as it was `given`."""
    lexicon, language = encoded.lexicon, morphology.language
    graphs = {i: _arrange(given[i].shown, row, lexicon) for i, row in enumerate(tokens) if row}
    words, choices = [], []
    for tree, tagged, row in zip(given, encoded.forest, tokens, strict=True):
        for token in row:
            if token >= 0:
                words.append(tree.read.words[token])
                choices.append(morphology.choice(words[-1], tagged.words[token], tree.forms[token]))
            else:
                form, lemma, upos = lexicon.function_words[-token - 1]
                words.append(Word("dep", lemma, upos, "_", "_", 0))
                choices.append(Choice(words[-1]._replace(lemma=form), [form]))
    spans = [
        slice(*ends) for ends in pairwise(accumulate((len(g.nodes) for g in graphs.values()), initial=0))
    ]
    sentences = Sentences(encoded.trees, tokens, [[word.lemma for word in words[span]] for span in spans])
    inflector = Inflector(encoded, sentences, choices)
    forms = inflector.settle()
    for span in spans:
        forms[span] = language.fit_forms(words[span], forms[span])
    if forms != inflector.forms:
        inflector.read(forms)
    cased, joins = inflector.cased_forms(), inflector.joins()
    for graph, span in zip(graphs.values(), spans, strict=True):
        _set_forms(graph, cased[span])
        chosen = lexicon.spacing.beside_paired_marks(graph.nodes, joins[span])
        written, chosen = language.fit_writing(words[span], forms[span], cased[span], chosen)
        _set_forms(graph, written)
        lexicon.spacing.join(graph.nodes, chosen)
    return graphs


def _set_forms(graph: Graph, forms: Sequence[str]) -> None:
    for node, form in zip(graph.nodes, forms, strict=True):
        node.attributes["form"] = form


class Inflector:
    """A batch's tokens with their forms so far, and each model's context for them."""

    def __init__(self, encoded: Encoded, sentences: Sentences, choices: list[Choice]) -> None:
        self.lexicon, self.sentences, self.choices = encoded.lexicon, sentences, choices
        self.stems = [choice.word.lemma for choice in choices]
        self.models = [state.model for state in encoded.states]
        self.gathered = [model.read_sentences(x, g, sentences) for model, x, g in encoded.states]
        self.is_last = sentences.last.tolist()
        self.read(self.stems)

    def read(self, forms: list[str]) -> None:
        rows = [
            outline(form, form != stem, self.lexicon) for form, stem in zip(forms, self.stems, strict=True)
        ]
        self.forms, self.outlines = forms, Outlines(*join([rows], self.models[0].device).unbind(1))
        self.contexts = [
            model.context(gathered, self.outlines, self.sentences)
            for model, gathered in zip(self.models, self.gathered, strict=True)
        ]

    def settle(self) -> list[str]:
        """Every token's form, before its case is chosen."""
        changed: Sequence[int] = range(len(self.forms))
        for _ in range(PASSES):
            if not (new := {i: form for i, form in self._choose(changed).items() if form != self.forms[i]}):
                break
            self.read([new.get(i, form) for i, form in enumerate(self.forms)])
            changed = [i - 1 for i in new if i]
        return list(self.forms)

    def _log_probs(self, classify: Callable[[Context, Tensor], Tensor]) -> Tensor:
        pairs = zip(self.models, self.contexts, strict=True)
        return average([classify(model.context, context).log_softmax(dim=-1) for model, context in pairs])

    def cased_forms(self) -> list[str]:
        cases = self._log_probs(lambda network, context: network.case(context)).exp()
        cases[:, CASES.index(str.upper)] *= cases[:, CASES.index(str.upper)] > SURE
        return [
            form if ADDRESS.search(form) or form[1:] != form[1:].lower() else CASES[case](form)
            for form, case in zip(self.forms, cases.argmax(dim=-1).tolist(), strict=True)
        ]

    def joins(self) -> list[int]:
        scores = self._log_probs(lambda network, context: network.join_scores(context, self.outlines))
        return scores.argmax(dim=-1).tolist()

    def _choose(self, places: Sequence[int]) -> dict[int, str]:
        """The likeliest form of each of these tokens."""
        kept, edited = self._log_probs(lambda network, context: network.edited(context)).T.tolist()
        known, unknown = {}, []
        for i in places:
            word, forms = self.choices[i]
            if len(forms) > 1 and not self.is_last[i]:
                forms = self.lexicon.fit_before(forms, fold(self.forms[i + 1][:1]))
            if forms:
                known[i] = forms
            elif (
                edited[i] > kept[i] and not self.lexicon.is_invariant(word) and not ADDRESS.search(word.lemma)
            ):
                unknown.append(i)
        chosen = {i: self.stems[i] for i in places}
        for i, form in self._spell(unknown).items():
            if self.lexicon.may_become(self.choices[i].word, form):
                chosen[i] = form
            elif regular := self.lexicon.regular_forms(self.choices[i].word):
                known[i] = regular
        for i, options in self._score(known).items():
            totals = {
                form: score + (kept if form == self.stems[i] else edited)[i]
                for form, score in options.items()
            }
            chosen[i] = max(totals, key=lambda form: (totals[form], form))
        return chosen

    def _score(self, known: dict[int, Sequence[str]]) -> Options:
        """The given forms of each token's lemma. The speller scores them if there is a choice."""
        options: Options = {i: {} for i in known}
        spellings = {}
        for i, forms in known.items():
            lemma = self.stems[i]
            for form in (apply_edits(lemma, find_edits(lemma, form)) for form in forms):
                options[i][form] = 0 if form == lemma else -math.inf
                if len(forms) > 1 and (spelling := encode_spelling(lemma, form, self.lexicon)):
                    spellings[i, form] = spelling
        if spellings:
            letters, edits = join([list(spellings.values())], CPU).unbind(1)
            places, pairs = [i for i, _ in spellings], zip(self.models, self.contexts, strict=True)
            scores = average([model.speller(context[places], letters, edits) for model, context in pairs])
            for (i, form), score in zip(spellings, scores.tolist(), strict=True):
                options[i][form] = score
        return options

    def _spell(self, places: list[int]) -> dict[int, str]:
        """What the first model's speller freely makes of each lemma. Its numbers never change."""
        if not places:
            return {}
        letters = join([[encode_lemma(self.stems[i], self.lexicon) for i in places]], CPU)
        written = self.models[0].speller.spell(self.contexts[0][places], letters).tolist()
        forms = {}
        for i, ids in zip(places, written, strict=True):
            edits = ids[: ids.index(END)] if END in ids else []
            form = apply_edits(self.stems[i], (self.lexicon.letters[edit] for edit in edits)).strip()
            if form and re.findall(r"\d+", form) == re.findall(r"\d+", self.stems[i]):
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
