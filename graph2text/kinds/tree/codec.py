"""Trees to arrays, by the lexicon of the training treebank."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core.example import Example
from graph2text.corpus.relations import relations_warning
from graph2text.corpus.store import Store, StoredItems
from graph2text.formats.trees.unimorph import Paradigms
from graph2text.graphs.levi import EDGE_TYPES, LeviGraph, subgraphs
from graph2text.graphs.trees import unordered
from graph2text.kinds.interface import Codec, InputView
from graph2text.kinds.tree.backoff import Backoff
from graph2text.kinds.tree.counting import learn_lexicon, without_personal_data
from graph2text.kinds.tree.english.tokens import UnrealizableFeature
from graph2text.kinds.tree.items import TreeItem, encode_sentence
from graph2text.kinds.tree.language import LANGUAGES, TreeLanguage
from graph2text.kinds.tree.lexicon import LEXICON_FILE, Lexicon
from graph2text.settings import Preprocessing

STRANGE = 0.03  # the share of words with unseen tags that gets a warning


@dataclass(frozen=True)
class TreeCodec(Codec):
    store = Store(TreeItem, "trees", ("attributes", "links", "order", "tokens", "spellings", "lemmas"))
    files = (LEXICON_FILE,)

    settings: Preprocessing
    lexicon: Lexicon

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "TreeCodec":
        return cls(settings, learn_lexicon((example.graph for example in examples), bool(settings.language)))

    @classmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "TreeCodec":
        return cls(settings, Lexicon.load(folder))

    def save(self, folder: Path) -> None:
        self.lexicon.save(folder)

    def with_settings(self, settings: Preprocessing) -> "TreeCodec":
        return replace(self, settings=settings)

    def identity(self) -> tuple[Any, ...]:
        return (replace(self.lexicon, paradigms={}),)

    def without_personal_data(self) -> "TreeCodec":
        return replace(self, lexicon=without_personal_data(self.lexicon))

    def with_forms(self, paradigms: Paradigms) -> "TreeCodec":
        merged = dict(self.lexicon.paradigms)
        for lemma, rows in paradigms.items():
            merged[lemma] = merged.get(lemma, {}) | rows
        return replace(self, lexicon=replace(self.lexicon, paradigms=merged))

    @property
    def language(self) -> TreeLanguage:
        """The deep track's trees lack the words that the rules read."""
        return LANGUAGES["" if self.lexicon.function_words else self.settings.language]

    def validate_input(self, example: Example) -> None:
        super().validate_input(example)
        self.validate_dev(example)

    def validate_dev(self, example: Example) -> None:
        if not self.settings.language:
            return
        try:
            self.language.complete(unordered(example.graph)[0])
        except UnrealizableFeature as error:
            raise example.error(str(error)) from None

    def summary(self) -> str:
        return f"a lexicon of {len(self.lexicon.attributes):,} attributes"

    @property
    def subgraphs(self) -> tuple[str, ...]:
        return "full", *subgraphs(EDGE_TYPES)

    def training_items(self, example: Example, draw: float) -> list[TreeItem]:
        return [encode_sentence(example.graph, self.lexicon)]

    @staticmethod
    def sizes(items: StoredItems) -> np.ndarray:
        return items.lengths("links")

    def unfamiliar(self, examples: Sequence[Example]) -> str | None:
        known, backoff = self.lexicon.attribute_ids, Backoff(self.lexicon)
        graphs = [example.graph for example in examples]
        if warning := relations_warning(
            graphs, lambda label: f"relation={backoff.relation(label)}" not in known
        ):
            return warning
        forest = [self.language.complete(unordered(graph)[0]).read for graph in graphs]
        strange = [unseen for tree in forest for unseen in backoff.unseen(tree)]
        words = sum(len(tree.words) for tree in forest)
        if len(strange) <= STRANGE * words:
            return None
        return (
            f"{len(strange) / words:.0%} of these words have features or relations that the model never saw "
            f"so used, such as {Counter(strange).most_common(1)[0][0]}; it reads the nearest it knows"
        )

    def view(self, example: Example) -> InputView:
        return self.plain_view(example, self.settings)

    @staticmethod
    def plain_view(example: Example, settings: Preprocessing) -> InputView:
        tree, _ = unordered(example.graph)
        nodes = []
        for word in tree.words:
            hint = f" lin={word.hint:+}" if word.hint else ""
            nodes.append(f"{word.lemma} {word.relation} {word.upos} {word.feats}{hint}")
        arcs = [(head, i) for i, head in enumerate(tree.heads) if head >= 0]
        return InputView(nodes, LeviGraph(nodes, arcs).edges())
