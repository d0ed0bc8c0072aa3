"""Writing out ordered tokens: their forms, their case and their spacing."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import islice

from torch import Tensor

from graph2text.core.devices import CPU
from graph2text.core.example import Edge, Graph, Node
from graph2text.graphs.trees import Tree, Word
from graph2text.kinds.tree.batch import Outlines, Sentences
from graph2text.kinds.tree.context import Context
from graph2text.kinds.tree.encoded import Encoded
from graph2text.kinds.tree.items import END, encode_lemma, encode_spelling, outline
from graph2text.kinds.tree.lexicon import Lexicon
from graph2text.kinds.tree.ordering import average
from graph2text.nn.tensors import join
from graph2text.text.edits import CASES, apply_edits, find_edits, fold

PASSES = 3  # a form depends on the next one, so it is chosen again when that one changes
SURE = 0.9  # the probability that a word in capitals needs, lest a sentence be half in them
ADDRESS = re.compile(r"://|\w@\w|\bwww\.")  # never edited or capitalised

Options = dict[int, dict[str, float]]  # by token: its possible forms, and the log-probability of their edits


def inflect(encoded: Encoded, given: Sequence[Tree], tokens: Sequence[Sequence[int]]) -> dict[int, Graph]:
    """The sentence of each tree that has tokens. It keeps the tags of the tree as it was `given`."""
    graphs = {i: _arrange(given[i], row, encoded.lexicon) for i, row in enumerate(tokens) if row}
    nodes = [node for graph in graphs.values() for node in graph.nodes]
    lemmas = [[node.label for node in graph.nodes] for graph in graphs.values()]
    words = {
        place: tree.words[token]
        for place, (tree, token) in enumerate(
            (tree, token) for tree, row in zip(encoded.forest, tokens, strict=True) for token in row
        )
        if token >= 0
    }
    stems = [node.attributes["form"] for node in nodes]
    inflector = Inflector(encoded, Sentences(encoded.trees, tokens, lemmas), stems)

    changed: Sequence[int] = range(len(nodes))
    for _ in range(PASSES):
        chosen = inflector.choose({i: words[i] for i in changed if i in words})
        if not (new := {i: form for i, form in chosen.items() if form != inflector.forms[i]}):
            break
        inflector.read([new.get(i, form) for i, form in enumerate(inflector.forms)])
        changed = [i - 1 for i in new]

    for node, form in zip(nodes, inflector.cased_forms(), strict=True):
        node.attributes["form"] = form
    joins = iter(inflector.joins())
    for graph in graphs.values():
        encoded.lexicon.spacing.join(graph.nodes, list(islice(joins, len(graph.nodes))))
    return graphs


class Inflector:
    """A batch's tokens with their forms so far, and each model's context for them."""

    def __init__(self, encoded: Encoded, sentences: Sentences, stems: list[str]) -> None:
        self.lexicon, self.sentences, self.stems = encoded.lexicon, sentences, stems
        self.models = [state.model for state in encoded.states]
        self.gathered = [model.read_sentences(x, g, sentences) for model, x, g in encoded.states]
        self.is_last = sentences.last.tolist()
        self.read(stems)

    def read(self, forms: list[str]) -> None:
        rows = [
            outline(form, form != stem, self.lexicon) for form, stem in zip(forms, self.stems, strict=True)
        ]
        self.forms, self.outlines = forms, Outlines(*join([rows], self.models[0].device).unbind(1))
        self.contexts = [
            model.context(gathered, self.outlines, self.sentences)
            for model, gathered in zip(self.models, self.gathered, strict=True)
        ]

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

    def choose(self, words: dict[int, Word]) -> dict[int, str]:
        """The likeliest form of each of these tokens."""
        kept, edited = self._log_probs(lambda network, context: network.edited(context)).T.tolist()
        known, unknown = {}, {}
        for i, word in words.items():
            if self.models[0].settings.form_table and (forms := self.lexicon.known_forms(word)):
                if len(forms) > 1 and not self.is_last[i]:
                    forms = self.lexicon.fit_before(forms, fold(self.forms[i + 1][:1]))
                known[i] = forms
            elif (
                edited[i] > kept[i]
                and word.upos not in self.lexicon.invariant
                and not ADDRESS.search(word.lemma)
            ):
                unknown[i] = word.lemma
        chosen = {i: word.lemma for i, word in words.items()} | self._spell(unknown)
        for i, options in self._score(known).items():
            totals = {
                form: score + (kept if form == self.stems[i] else edited)[i]
                for form, score in options.items()
            }
            chosen[i] = max(totals, key=lambda form: (totals[form], form))
        return chosen

    def _score(self, known: dict[int, list[str]]) -> Options:
        """The treebank's forms of each token's lemma. The speller scores them if there is a choice."""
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

    def _spell(self, lemmas: dict[int, str]) -> dict[int, str]:
        """What the first model's speller freely makes of each lemma. Its numbers never change."""
        if not lemmas:
            return {}
        letters = join([[encode_lemma(lemma, self.lexicon) for lemma in lemmas.values()]], CPU)
        written = self.models[0].speller.spell(self.contexts[0][list(lemmas)], letters).tolist()
        forms = {}
        for (i, lemma), ids in zip(lemmas.items(), written, strict=True):
            edits = ids[: ids.index(END)] if END in ids else []
            form = apply_edits(lemma, (self.lexicon.letters[edit] for edit in edits)).strip()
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
