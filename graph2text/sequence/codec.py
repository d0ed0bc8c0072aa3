"""Examples to arrays, and a model's output back to text. Training and decoding share this code."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import storage
from graph2text.core.errors import suggest
from graph2text.core.example import Example, Graph, Node
from graph2text.corpus.chunks import Chunk, chunked
from graph2text.corpus.vocabulary import END, FIRST_SLOT, SPECIAL, UNKNOWN, Vocabulary, learn_bpe
from graph2text.graphs.anonymize import SLOTS, Anonymizer, Entity, Placeholder, locate, slot_spans
from graph2text.graphs.levi import (
    CLOSE,
    EDGE_TYPES,
    OPEN,
    LeviGraph,
    levi_graph,
    linearize,
    sort_types,
    subgraphs,
)
from graph2text.settings import Preprocessing, T5Shape
from graph2text.tasks import TASKS, Task, analyze
from graph2text.text.spacing import mark
from graph2text.text.words import HIDE, join_words, split_words
from graph2text.tree.lexicon import Lexicon

VOCABULARY_FILE, SUBWORDS_FILE = "vocabulary.json", "subwords.model"
VERSION = 1


@dataclass(frozen=True)
class Item:
    """An example as piece ids."""

    nodes: np.ndarray  # of the extended Levi graph
    edges: np.ndarray  # rows of source, target, index in the codec's edge types
    linear: np.ndarray  # the baseline's input
    target: np.ndarray  # ends with END
    fillers: list[str] = field(default_factory=list)  # what each slot stands for


@dataclass(frozen=True)
class Counts:
    """What was seen in some training items."""

    symbols: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=lambda: set(EDGE_TYPES))  # of edges
    kinds: set[str] = field(default_factory=set)  # of graphs
    words: Counter[str] = field(default_factory=Counter)
    spread: Counter[str] = field(default_factory=Counter)  # how many items have each word

    @classmethod
    def sum(cls, parts: Iterable["Counts"]) -> "Counts":
        total = cls()
        for part in parts:
            for name, values in vars(part).items():
                getattr(total, name).update(values)
        return total


@dataclass(frozen=True)
class Codec:
    settings: Preprocessing
    anonymizer: Anonymizer
    vocabulary: Vocabulary
    lexicon: Lexicon | None = None  # for trees
    edge_types: Sequence[str] = EDGE_TYPES
    kinds: Sequence[str] = ()  # of the training graphs, unless they are trees to be ordered

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "Codec":
        chunks = chunked(examples)
        has_entities = settings.anonymize and TASKS[settings.task].entities is not Task.entities
        found = chunks.map(partial(_entities, settings)) if has_entities else ()
        anonymizer = Anonymizer.learn(pair for pairs in found for pair in pairs)
        seen = Counts.sum(chunks.map(partial(_tally, settings, anonymizer)))
        symbols = sorted({OPEN.label, CLOSE.label, *seen.symbols})
        if settings.subwords:
            merges = settings.merges or min(max(seen.words.total() // 50, 200), 8000)
            vocabulary = Vocabulary(symbols, bpe=learn_bpe(seen.words, merges))
        else:  # words of just one item are left out, so that training meets unknown words too
            vocabulary = Vocabulary(symbols, sorted(word for word in seen.words if seen.spread[word] > 1))
        lexicon = Lexicon.learn(e.graph for e in chunks) if TASKS[settings.task].realizes else None
        kinds = [] if lexicon else sorted(seen.kinds)
        return cls(settings, anonymizer, vocabulary, lexicon, sort_types(seen.types), kinds)

    @property
    def subgraphs(self) -> tuple[str, ...]:
        return "full", *subgraphs(self.edge_types)

    def validate_input(self, example: Example) -> None:
        """Refuse a graph that is unlike those of training."""
        TASKS[self.settings.task].validate_input(example)
        self.check_kind(example)
        unknown = {edge.type for edge in example.graph.edges} - {*self.edge_types}
        if unknown and not self.lexicon:
            cause = f"no training item had edges of type `{min(unknown)}`"
            raise example.error(f"{cause}; {suggest(min(unknown), self.edge_types)}")

    def check_kind(self, example: Example) -> None:
        """A sentence of one word is the same, parsed or plain."""
        kind = example.graph.kind
        parsed = kind == "plain sentence" and (self.settings.parser or len(example.graph.nodes) == 1)
        if self.kinds and kind not in self.kinds and not (parsed and "parsed sentence" in self.kinds):
            hint = (
                "give its edges with --edges" if "Levi graph" in self.kinds else "parse it, or use --parser"
            )
            cause = f"this is a {kind}, but each training item was a {' or '.join(self.kinds)}"
            raise example.error(f"{cause}; {hint}" if kind == "plain sentence" else cause)

    def identity(self) -> tuple[Any, ...]:
        """Equal for two codecs that encode alike."""
        return (
            self.vocabulary.pieces,
            self.anonymizer,
            self.lexicon,
            list(self.edge_types),
            self.settings.task,
            self.settings.simplify,
        )

    def encode(self, example: Example, text: str = "", training: bool = False) -> Item:
        """Unless `training`, neither `text` nor the example's references affect the model's input."""
        graph, fillers, words = _anonymize(example, text, self.settings, self.anonymizer, training)
        levi = levi_graph(graph)
        slots = self._slots_for_unknown_words(levi, fillers)

        spell = partial(_spell, self.vocabulary, slots) if slots else self._spell

        def pieces(node: Node) -> list[int]:
            if isinstance(node, Placeholder):
                return spell(node.kind) + self.vocabulary.encode([node.slot])
            return spell(node.label) or [UNKNOWN]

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

    @cached_property
    def _spell(self) -> Callable[[str], list[int]]:
        return lru_cache(maxsize=2**16)(partial(_spell, self.vocabulary, {}))

    def augment(self, item: Item, rng: np.random.Generator) -> Item:
        """Renumber the slots of half the training items, so that the last slots are learnt too."""
        if rng.random() < 0.5:
            return item
        shift = int(rng.integers(len(SLOTS)))

        def rotate(ids: np.ndarray) -> np.ndarray:
            slot = ids - FIRST_SLOT
            return np.where((slot >= 0) & (slot < len(SLOTS)), FIRST_SLOT + (slot + shift) % len(SLOTS), ids)

        return replace(item, nodes=rotate(item.nodes), linear=rotate(item.linear), target=rotate(item.target))

    def decode(self, ids: Iterable[int], item: Item) -> str:
        fillers = dict(zip(SLOTS, item.fillers, strict=False))
        return join_words([fillers.get(word, word) for word in self.vocabulary.decode(ids)])

    def _slots_for_unknown_words(self, levi: LeviGraph[Node], fillers: list[str]) -> dict[str, str]:
        """A vocabulary of whole words lends its spare slots to the graph's words that it lacks."""
        if self.settings.subwords:
            return {}
        labels = (_label(node) for node in levi.nodes if _label(node) not in self.vocabulary.symbol_ids)
        words = (word for label in labels for word in split_words(label) if not self.vocabulary.knows(word))
        return dict(zip(dict.fromkeys(words), SLOTS[len(fillers) :], strict=False))

    def stored_fields(self) -> dict[str, Any]:
        return {
            "symbols": self.vocabulary.symbols,
            "words": self.vocabulary.words,
            "entities": asdict(self.anonymizer),
            "edge_types": self.edge_types,
            "kinds": self.kinds,
        }

    def save(self, folder: Path) -> None:
        storage.write_manifest(folder / VOCABULARY_FILE, VERSION, self.stored_fields())
        if self.vocabulary.bpe:
            storage.write_bytes(folder / SUBWORDS_FILE, self.vocabulary.bpe)
        if self.lexicon:
            self.lexicon.save(folder)

    @classmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "Codec":
        stored = StoredVocabulary.load(folder)
        with storage.reading(folder / SUBWORDS_FILE):
            bpe = (folder / SUBWORDS_FILE).read_bytes() if settings.subwords else None
            vocabulary = Vocabulary(stored.symbols, stored.words, bpe)
        lexicon = Lexicon.load(folder) if TASKS[settings.task].realizes else None
        return cls(settings, stored.entities, vocabulary, lexicon, stored.edge_types, stored.kinds)


@dataclass(frozen=True)
class StoredVocabulary:
    """What `Codec.stored_fields` gave."""

    symbols: list[str]
    words: list[str]
    entities: Anonymizer
    edge_types: tuple[str, ...] = EDGE_TYPES
    kinds: tuple[str, ...] = ()
    backbone: T5Shape | None = None

    @classmethod
    def load(cls, folder: Path) -> "StoredVocabulary":
        fields = storage.read_manifest(folder / VOCABULARY_FILE, VERSION, "complete")
        with storage.reading(folder / VOCABULARY_FILE):
            stored = storage.typed(cls, fields)
            if not {*EDGE_TYPES} <= {*stored.edge_types}:
                raise ValueError(f"`edge_types` must include {', '.join(EDGE_TYPES)}")
            return stored


def kinds_of(examples: Iterable[Example]) -> set[str]:
    return {example.graph.kind for example in examples if len(example.graph.nodes) > 1}


def targets(example: Example, settings: Preprocessing) -> list[str]:
    """What a sequence model learns to write. From a treebank it learns the words and how they join."""
    marked = mark(example.graph) if TASKS[settings.task].realizes else ""
    return [marked] if marked else example.texts


def _entities(settings: Preprocessing, chunk: Chunk) -> list[tuple[list[Entity], str]]:
    found = ((example, analyze(example, settings)[1]) for example in chunk.items())
    return [(entities, text) for e, entities in found if entities for text in targets(e, settings)]


def _tally(settings: Preprocessing, anonymizer: Anonymizer, chunk: Chunk) -> Counts:
    examples, is_symbol = chunk.items(), TASKS[settings.task].symbol.fullmatch
    seen = Counts(kinds=kinds_of(examples))
    for example in examples:
        for text in targets(example, settings):
            graph, _, words = _anonymize(example, text, settings, anonymizer, training=True)
            levi = levi_graph(graph)
            seen.types.update(levi.types())
            for label in map(_label, levi.nodes):
                if is_symbol(label):
                    seen.symbols.add(label)
                else:
                    words += split_words(label)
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
