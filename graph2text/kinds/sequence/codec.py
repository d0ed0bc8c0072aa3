"""Examples to arrays for a model from scratch, and its output back to text."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import storage
from graph2text.core.example import Example, Graph, Node
from graph2text.corpus.chunks import Chunk, chunked
from graph2text.corpus.vocabulary import END, SPECIAL, UNKNOWN, Vocabulary, learn_bpe
from graph2text.graphs.anonymize import SLOTS, Anonymizer, GraphEntity, Placeholder, locate, slot_spans
from graph2text.graphs.levi import CLOSE, OPEN, LeviGraph, levi_graph, linearize, sort_types
from graph2text.graphs.origins import marked, origin, traced
from graph2text.graphs.trees import without_hints
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import VOCABULARY_FILE, Counts, PieceCodec, StoredPieces, kinds_of
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS, Task, analyze
from graph2text.text.personal import blanked, is_personal, personal_tokens
from graph2text.text.spacing import Spacing, mark
from graph2text.text.words import HIDE, join_words, split_words

SUBWORDS_FILE = "subwords.model"
WITHOUT_HINTS = 0.25  # the share of dependency trees that are trained without hints


@dataclass(frozen=True, kw_only=True)
class StoredVocabulary(StoredPieces):
    entities: Anonymizer
    spacing: Spacing | None = None


@dataclass(frozen=True)
class SequenceCodec(PieceCodec):
    files = VOCABULARY_FILE, SUBWORDS_FILE

    vocabulary: Vocabulary
    anonymizer: Anonymizer
    spacing: Spacing | None  # from a treebank, a model learns the words and how they join

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "SequenceCodec":
        chunks = chunked(examples)
        has_entities = settings.anonymize and TASKS[settings.task].entities is not Task.entities
        found = chunks.map(partial(_entities, settings)) if has_entities else ()
        anonymizer = Anonymizer.learn(pair for pairs in found for pair in pairs)
        seen = Counts.sum(chunks.map(partial(_count, settings, anonymizer)))
        symbols = sorted({OPEN.label, CLOSE.label, *seen.symbols})
        if settings.subwords:
            merges = settings.merges or min(max(seen.words.total() // 50, 200), 8000)
            vocabulary = Vocabulary(symbols, bpe=learn_bpe(seen.words, merges))
        else:  # words of just one item are left out, so that training meets unknown words too
            vocabulary = Vocabulary(symbols, sorted(word for word in seen.words if seen.spread[word] > 1))
        spacing = Spacing.learn(e.graph for e in chunks) if TASKS[settings.task].realizes else None
        graph_kinds = [] if spacing else sorted(seen.kinds)
        return cls(settings, vocabulary, sort_types(seen.types), graph_kinds, anonymizer, spacing)

    def identity(self) -> tuple[Any, ...]:
        return *super().identity(), self.anonymizer, self.spacing

    def without_personal_data(self) -> "SequenceCodec":
        entities = self.anonymizer.exceptions.items()
        exceptions = {
            key: spelling
            for key, spelling in entities
            if not is_personal(key) and not is_personal(spelling or "")
        }
        vocabulary = Vocabulary(self.vocabulary.symbols, blanked(self.vocabulary.words), self.vocabulary.bpe)
        return replace(
            self,
            vocabulary=vocabulary,
            anonymizer=replace(self.anonymizer, exceptions=exceptions),
            spacing=self.spacing and self.spacing.without_personal_data(),
        )

    def targets(self, example: Example) -> list[str]:
        return _targets(example, self.settings)

    def training_items(self, example: Example, draw: float) -> list[Item]:
        if self.spacing and draw < WITHOUT_HINTS:
            example = replace(example, graph=without_hints(example.graph))
        return super().training_items(example, draw)

    def encode(self, example: Example, text: str = "", training: bool = False) -> Item:
        graph, fillers, words = _anonymize(example, text, self.settings, self.anonymizer, training)
        levi = levi_graph(graph, self.settings.types_apart)
        slots = self._slots_for_unknown_words(levi, fillers)
        pieces = self._speller(slots)
        extended = levi.split(pieces)
        linear = [piece for node in linearize(graph) for piece in pieces(node)]
        target = [*self.vocabulary.encode(map(slots.get, words, words)), END]
        edges = chain.from_iterable(extended.edge_rows(self.edge_types))
        nodes, ends, linear_ids, target_ids = (
            np.fromiter(values, np.int32) for values in (extended.nodes, edges, linear, target)
        )
        return Item(
            nodes,
            ends.reshape(-1, 3),
            linear_ids,
            target_ids,
            [f.translate(HIDE) for f in fillers] + list(slots),
        )

    def owners(self, example: Example, linear: bool) -> list[int]:
        graph, fillers, _ = _anonymize(traced(example), "", self.settings, self.anonymizer, training=False)
        graph = marked(graph)
        levi = levi_graph(graph, self.settings.types_apart)
        pieces = self._speller(self._slots_for_unknown_words(levi, fillers))
        return [origin(node) for node in (linearize(graph) if linear else levi.nodes) for _ in pieces(node)]

    def _speller(self, slots: dict[str, str]) -> Callable[[Node], list[int]]:
        spell = partial(_spell, self.vocabulary, slots) if slots else self._spell

        def pieces(node: Node) -> list[int]:
            if isinstance(node, Placeholder):
                return spell(node.kind) + self.vocabulary.encode([node.slot])
            return spell(node.label) or [UNKNOWN]

        return pieces

    @cached_property
    def _spell(self) -> Callable[[str], list[int]]:
        return lru_cache(maxsize=2**16)(partial(_spell, self.vocabulary, {}))

    def decode(self, ids: Iterable[int], item: Item) -> str:
        fillers = dict(zip(SLOTS, item.fillers, strict=False))
        return join_words([fillers.get(word, word) for word in self.vocabulary.decode(ids)])

    def sentence(self, text: str) -> Graph | None:
        return self.spacing.unmark(text) if self.spacing else None

    def _slots_for_unknown_words(self, levi: LeviGraph[Node], fillers: list[str]) -> dict[str, str]:
        """A vocabulary of whole words lends its spare slots to the graph's words that it lacks."""
        if self.settings.subwords:
            return {}
        labels = (_label(node) for node in levi.nodes if _label(node) not in self.vocabulary.symbol_ids)
        words = (word for label in labels for word in split_words(label) if not self.vocabulary.knows(word))
        return dict(zip(dict.fromkeys(words), SLOTS[len(fillers) :], strict=False))

    def save(self, folder: Path) -> None:
        spacing = asdict(self.spacing) if self.spacing else None
        self.save_vocabulary(folder, entities=asdict(self.anonymizer), spacing=spacing)
        if self.vocabulary.bpe:
            storage.write_bytes(folder / SUBWORDS_FILE, self.vocabulary.bpe)

    @classmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "SequenceCodec":
        stored = StoredVocabulary.load(folder)
        with storage.reading(folder / SUBWORDS_FILE):
            bpe = (folder / SUBWORDS_FILE).read_bytes() if settings.subwords else None
            vocabulary = Vocabulary(stored.symbols, stored.words, bpe)
        spacing = stored.spacing
        if TASKS[settings.task].realizes and not spacing:
            spacing = _spacing_of_version_1(folder)
        return cls(settings, vocabulary, stored.edge_types, stored.kinds, stored.entities, spacing)


def _spacing_of_version_1(folder: Path) -> Spacing:
    """Read the spacing from the tree model's lexicon, where format version 1 kept it."""
    path = folder / "lexicon.json"
    stored = storage.read_manifest(path, 1, "complete")
    with storage.reading(path):
        return storage.typed(Spacing, stored["lexicon"]["spacing"])


def _targets(example: Example, settings: Preprocessing) -> list[str]:
    marked = mark(example.graph) if TASKS[settings.task].realizes else ""
    return [marked] if marked else example.texts


def _entities(settings: Preprocessing, chunk: Chunk) -> list[tuple[list[GraphEntity], str]]:
    found = ((example, analyze(example, settings)[1]) for example in chunk.items())
    return [(entities, text) for e, entities in found if entities for text in _targets(e, settings)]


def _count(settings: Preprocessing, anonymizer: Anonymizer, chunk: Chunk) -> Counts:
    examples, is_symbol = chunk.items(), TASKS[settings.task].symbol.fullmatch
    seen = Counts(kinds=kinds_of(examples))
    for example in examples:
        for text in _targets(example, settings):
            graph, _, words = _anonymize(example, text, settings, anonymizer, training=True)
            levi = levi_graph(graph, settings.types_apart)
            seen.types.update(levi.types())
            labels = list(map(_label, levi.nodes))
            for label in labels:
                if is_symbol(label):
                    seen.symbols.add(label)
                else:
                    words += split_words(label)
            personal = {word for token in personal_tokens([text, *labels]) for word in split_words(token)}
            words = [word for word in words if not (word in personal and word.isalnum())]
            seen.words.update(words)
            if not settings.subwords:
                seen.spread.update(set(words))
    for word in SPECIAL:
        del seen.words[word]
    return seen


def _anonymize(
    example: Example, text: str, settings: Preprocessing, anonymizer: Anonymizer, training: bool
) -> tuple[Graph, list[str], list[str]]:
    """The graph with placeholders, what fills their slots, and the text's words with those slots."""
    graph, entities = analyze(example, settings)
    found = locate(entities, text) if text else {}
    if training:  # a placeholder that the text lacks would teach the model to leave names out
        entities = [entity for entity in entities if entity.key in found]
    if not entities:
        return graph, [], split_words(text)
    graph, slots, fillers = anonymizer.anonymize(graph, entities)
    return graph, fillers, split_words(text, slot_spans(text, found, slots, fillers))


def _spell(vocabulary: Vocabulary, slots: dict[str, str], label: str) -> list[int]:
    if symbol := vocabulary.symbol_ids.get(label):
        return [symbol]
    return vocabulary.encode(slots.get(word, word) for word in split_words(label))


def _label(node: Node) -> str:
    return node.kind if isinstance(node, Placeholder) else node.label
