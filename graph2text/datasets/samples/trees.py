"""The demo's treebank: synthetic sentences with their dependency trees, from a seeded grammar.

It has inflection, `a` and `an`, names that training never saw, a contraction, and questions whose
trees are not projective.
"""

import random
from dataclasses import dataclass

from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import spell
from graph2text.datasets.samples.amr import AGENTS, CONTROL_VERBS, QUALITIES, SYLLABLES, THINGS, VERBS
from graph2text.graphs.trees import unordered
from graph2text.text.words import capitalize

PAST, BARE = "Tense=Past", "VerbForm=Inf"


@dataclass(eq=False)
class SampleWord:
    form: str
    upos: str
    relation: str
    head: "SampleWord | None" = None
    lemma: str = ""  # if it is not the form
    feats: str = "_"


class Grammar:
    """Each rule gives its words in order."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def sentence(self) -> list[SampleWord]:
        lemma, kind = self.random.choice(list(VERBS)), self.random.random()
        verb = root = SampleWord(lemma, "VERB", "root", feats=BARE)
        place = self.name("obl", verb) if self.random.random() < 0.3 else []
        place = place and [SampleWord("in", "ADP", "case", place[0]), *place]
        if kind < 0.2:  # "what" belongs to the second verb, across the first
            root = SampleWord(self.random.choice(list(CONTROL_VERBS)), "VERB", "root", feats=BARE)
            verb.head, verb.relation = root, "xcomp"
            opening = [
                SampleWord("what", "PRON", "obj", verb),
                SampleWord("did", "AUX", "aux", root, "do", PAST),
            ]
            rest = [
                root,
                SampleWord("to", "PART", "mark", verb),
                verb,
                *place,
                SampleWord("?", "PUNCT", "punct", root),
            ]
            return [*opening, *self.subject(root), *rest]
        modal = (
            [SampleWord("can", "AUX", "aux", verb), SampleWord("not", "PART", "advmod", verb)]
            if kind < 0.4
            else []
        )
        if not modal:
            verb.form, verb.lemma, verb.feats = VERBS[lemma], lemma, PAST
        thing = self.noun(THINGS, "obj", verb)
        return [*self.subject(verb), *modal, verb, *thing, *place, SampleWord(".", "PUNCT", "punct", verb)]

    def subject(self, verb: SampleWord) -> list[SampleWord]:
        return self.name("nsubj", verb) if self.random.random() < 0.5 else self.noun(AGENTS, "nsubj", verb)

    def noun(self, nouns: list[str], relation: str, head: SampleWord) -> list[SampleWord]:
        lemma, kind = self.random.choice(nouns), self.random.random()
        words = [noun := SampleWord(lemma, "NOUN", relation, head, lemma, "Number=Sing")]
        if self.random.random() < 0.4:
            words.insert(
                0,
                SampleWord(
                    self.random.choice(QUALITIES if nouns is THINGS else ["old"]), "ADJ", "amod", noun
                ),
            )
        if kind < 0.3:
            noun.form, noun.feats = lemma + "s", "Number=Plur"
            return [SampleWord(str(self.random.randint(2, 500)), "NUM", "nummod", noun), *words]
        if kind < 0.6:
            return [SampleWord("an" if words[0].form[0] in "aeiou" else "a", "DET", "det", noun, "a"), *words]
        return [SampleWord("the", "DET", "det", noun), *words]

    def name(self, relation: str, head: SampleWord) -> list[SampleWord]:
        parts = ["".join(self.random.sample(SYLLABLES, 2)).title() for _ in range(self.random.randint(1, 2))]
        first = SampleWord(parts[0], "PROPN", relation, head)
        return [first, *(SampleWord(part, "PROPN", "flat", first) for part in parts[1:])]


def _graph(words: list[SampleWord]) -> Graph:
    nodes = [Node(w.lemma or w.form, {"form": w.form, "upos": w.upos, "feats": w.feats}) for w in words]
    nodes[0].attributes["form"] = capitalize(words[0].form)
    nodes[-2].attributes["space_after"] = False
    for node in nodes:
        if node.label == "can":
            node.attributes.update(token="cannot", token_words=2)
    edges = [Edge(words.index(word.head), word.relation, i) for i, word in enumerate(words) if word.head]
    return Graph(nodes, edges, [word.head for word in words].index(None), ordered=True)


def treebank(count: int, seed: int = 1) -> list[Example]:
    """Distinct sentences."""
    grammar = Grammar(seed)
    graphs: dict[str, Graph] = {}
    while len(graphs) < count:
        graph = _graph(grammar.sentence())
        graphs[spell(graph)] = graph
    return [Example(f"synthetic-{i}", graph, [text]) for i, (text, graph) in enumerate(graphs.items(), 1)]


def outline(graph: Graph) -> str:
    """The tree as a model gets it, with each word indented under its head."""
    tree, depths, lines = unordered(graph)[0], {-1: -1}, []
    for i, (word, head) in enumerate(zip(tree.words, tree.heads, strict=True)):
        depths[i] = depths[head] + 1
        lines.append(f"{'   ' * depths[i]}{word.lemma} ({word.relation}) {word.feats.strip('_')}".rstrip())
    return "\n".join(lines)
