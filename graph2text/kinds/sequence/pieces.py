"""What the codecs of all models that write piece by piece share, whoever made their vocabulary."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from graph2text.core import storage
from graph2text.core.errors import option, suggest
from graph2text.core.example import Example, Graph
from graph2text.corpus.relations import relations_warning
from graph2text.corpus.store import Store, StoredItems
from graph2text.corpus.vocabulary import FIRST_SLOT
from graph2text.graphs.anonymize import SLOTS
from graph2text.graphs.levi import EDGE_TYPES, levi_graph, subgraphs
from graph2text.kinds.interface import Codec, InputView
from graph2text.kinds.sequence.items import Item
from graph2text.settings import Preprocessing
from graph2text.tasks import analyze

VOCABULARY_FILE = "vocabulary.json"
VERSION = 2

S = TypeVar("S", bound="StoredPieces")


class Pieces(Protocol):
    """A vocabulary that starts with the special pieces of corpus/vocabulary.py."""

    pieces: list[str]
    symbols: list[str]
    words: list[str]
    symbol_ids: dict[str, int]
    unwritable: list[int]

    def __len__(self) -> int: ...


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


@dataclass(frozen=True, kw_only=True)
class StoredPieces:
    """The fields of vocabulary.json that every such codec has."""

    symbols: list[str]
    words: list[str]
    edge_types: tuple[str, ...] = EDGE_TYPES
    kinds: tuple[str, ...] = ()

    @classmethod
    def load(cls: type[S], folder: Path) -> S:
        fields = storage.read_manifest(folder / VOCABULARY_FILE, VERSION, "complete")
        with storage.reading(folder / VOCABULARY_FILE):
            stored = storage.typed(cls, fields)
            if not {*EDGE_TYPES} <= {*stored.edge_types}:
                raise ValueError(f"`edge_types` must include {', '.join(EDGE_TYPES)}")
            return stored


@dataclass(frozen=True)
class PieceCodec(Codec):
    store = Store(Item, "train", ("nodes", "edges", "linear", "target"))

    settings: Preprocessing
    vocabulary: Pieces
    edge_types: Sequence[str]
    graph_kinds: Sequence[str]  # the kinds of graph seen in training; empty if any is accepted

    @abstractmethod
    def encode(self, example: Example, text: str = "", training: bool = False) -> Item:
        """Unless `training`, neither `text` nor the example's references affect the model's input."""

    @abstractmethod
    def owners(self, example: Example, linear: bool) -> list[int]:
        """For each piece that the encoder reads, the example's node that it spells, or else NO_NODE."""

    @abstractmethod
    def decode(self, ids: Iterable[int], item: Item) -> str: ...

    def targets(self, example: Example) -> list[str]:
        """What a model learns to write."""
        return example.texts

    def sentence(self, text: str) -> Graph | None:
        """The words of what `decode` gave, if the model writes them one by one."""
        return None

    def training_items(self, example: Example, draw: float) -> list[Item]:
        return [self.encode(example, text, training=True) for text in self.targets(example)]

    @staticmethod
    def sizes(items: StoredItems) -> np.ndarray:
        """Return the longer of each item's graph and text. Both encoders batch by it."""
        return np.maximum(items.lengths("nodes"), items.lengths("target"))

    def augment(self, item: Item, rng: np.random.Generator) -> Item:
        """Renumber the slots of half the training items, so that the last slots are learnt too."""
        if rng.random() < 0.5:
            return item
        shift = int(rng.integers(len(SLOTS)))

        def rotate(ids: np.ndarray) -> np.ndarray:
            slot = ids - FIRST_SLOT
            return np.where((slot >= 0) & (slot < len(SLOTS)), FIRST_SLOT + (slot + shift) % len(SLOTS), ids)

        return replace(item, nodes=rotate(item.nodes), linear=rotate(item.linear), target=rotate(item.target))

    def with_settings(self, settings: Preprocessing) -> "PieceCodec":
        return replace(self, settings=settings)

    def identity(self) -> tuple[Any, ...]:
        settings = self.settings
        reading = settings.task, settings.simplify, settings.readable_labels and settings.label_version
        return self.vocabulary.pieces, list(self.edge_types), self.subgraph_types, reading

    def summary(self) -> str:
        return f"a vocabulary of {len(self.vocabulary):,}"

    @property
    def subgraphs(self) -> tuple[str, ...]:
        return "full", *self.subgraph_types

    @property
    def subgraph_types(self) -> dict[str, tuple[str, ...]]:
        return subgraphs(self.edge_types, self.settings.types_apart)

    @property
    def takes_parser(self) -> bool:
        return "parser" in self.task.options and "parsed sentence" in self.graph_kinds

    def validate_input(self, example: Example) -> None:
        super().validate_input(example)
        self.validate_dev(example)
        unknown = {edge.type for edge in example.graph.edges} - {*self.edge_types}
        if unknown and not self.task.realizes:  # a tree's edges are made anew
            cause = f"no training item had edges of type `{min(unknown)}`"
            raise example.error(f"{cause}; {suggest(min(unknown), self.edge_types)}")

    def validate_dev(self, example: Example) -> None:
        kind, known = example.graph.kind, self.graph_kinds
        if not known or kind in known:
            return
        cause = f"this is a {kind}, but each training item was a {' or '.join(known)}"
        if kind != "plain sentence":
            raise example.error(cause)
        # A sentence of one word is the same, parsed or plain.
        if "parsed sentence" in known and (self.settings.parser or len(example.graph.nodes) == 1):
            return
        if "Levi graph" in known:
            raise example.error(f"{cause}; give its edges with {option('edges')}")
        raise example.error(f"{cause}; parse it, or use {option('parser')}")

    def unfamiliar(self, examples: Sequence[Example]) -> str | None:
        def is_unknown(label: str) -> bool:
            symbol = ":" + label.removeprefix(":")
            return bool(self.task.symbol.fullmatch(symbol)) and symbol not in self.vocabulary.symbol_ids

        def as_read(example: Example) -> Graph:
            """Without the relations that placeholders swallow, such as `:name`, which no model ever sees."""
            graph, entities = analyze(example, self.settings)
            return graph.without({entity.absorbs for entity in entities if entity.absorbs is not None})

        return relations_warning(map(as_read, examples), is_unknown)

    def view(self, example: Example) -> InputView:
        item = self.encode(example)
        edges: dict[str, list[tuple[int, int]]] = {name: [] for name in self.edge_types}
        for source, target, edge_type in item.edges.tolist():
            edges[self.edge_types[edge_type]].append((source, target))
        return InputView([self.vocabulary.pieces[i] for i in item.nodes], edges, item.fillers)

    @staticmethod
    def plain_view(example: Example, settings: Preprocessing) -> InputView:
        levi = levi_graph(analyze(example, settings)[0])
        return InputView([node.label for node in levi.nodes], levi.edges())

    def save_vocabulary(self, folder: Path, **own_fields: Any) -> None:
        fields = {
            "symbols": self.vocabulary.symbols,
            "words": self.vocabulary.words,
            "edge_types": self.edge_types,
            "kinds": self.graph_kinds,
        }
        storage.write_manifest(folder / VOCABULARY_FILE, VERSION, fields | own_fields)


def kinds_of(examples: Iterable[Example]) -> set[str]:
    return {example.graph.kind for example in examples if len(example.graph.nodes) > 1}
