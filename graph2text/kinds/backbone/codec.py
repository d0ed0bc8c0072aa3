"""Examples to arrays for a pretrained model. It reads and writes natural text, with no placeholders."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph, Node
from graph2text.corpus.chunks import Chunk, chunked
from graph2text.corpus.vocabulary import END, FIRST_SLOT, UNKNOWN
from graph2text.graphs.levi import CLOSE, OPEN, sort_types
from graph2text.graphs.origins import NO_NODE, marked, origin, traced
from graph2text.kinds.backbone.flatten import BREAK, flatten, spell_out
from graph2text.kinds.backbone.pretrained import read_t5
from graph2text.kinds.backbone.vocabulary import BackboneVocabulary
from graph2text.kinds.sequence.items import Item
from graph2text.kinds.sequence.pieces import VOCABULARY_FILE, Counts, PieceCodec, StoredPieces, kinds_of
from graph2text.settings import Preprocessing, T5Shape
from graph2text.tasks import TASKS, analyze

TOKENIZER_FILE = "tokenizer.json"
MAX_PIECES = 2**21  # far more than any T5 has
HIDING, MAX_HIDDEN = 0.15, 4  # the share of training items in which slots hide pieces, and how many
AROUND_RELATION = ":", ":="  # one that is no symbol is spelt out between these


@dataclass(frozen=True, kw_only=True)
class StoredBackbone(StoredPieces):
    backbone: T5Shape
    tokenizer_checksum: str = ""  # in place of a copy of the tokeniser


@dataclass(frozen=True)
class BackboneCodec(PieceCodec):
    files = VOCABULARY_FILE, TOKENIZER_FILE
    is_pretrained = True

    vocabulary: BackboneVocabulary
    shape: T5Shape

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "BackboneCodec":
        backbone = read_t5(settings.backbone, settings.revision)
        shape, tokenizer = backbone.shape, backbone.tokenizer
        seen = Counts.sum(chunked(examples).map(partial(_count, settings, tokenizer, shape.vocabulary)))
        _plain.cache_clear()
        symbols = sorted({OPEN.label, CLOSE.label, BREAK.label, *AROUND_RELATION, *seen.symbols})
        vocabulary = BackboneVocabulary(tokenizer, shape.vocabulary, symbols, sorted(seen.words))
        return cls(settings, vocabulary, sort_types(seen.types), sorted(seen.kinds), shape)

    def identity(self) -> tuple[Any, ...]:
        return *super().identity(), self.shape, self.settings.prompt

    def encode(self, example: Example, text: str = "", training: bool = False) -> Item:
        graph, vocabulary = analyze(example, self.settings)[0], self.vocabulary
        fillers = _fillers(graph, vocabulary, self.settings)
        pieces, prompt = self._speller(graph, fillers), vocabulary.encode_text(self.settings.prompt)
        nodes, edges = spell_out(graph, pieces, self.edge_types, prompt, self.settings.types_apart)
        end_loop = np.array([[len(nodes), len(nodes), self.edge_types.index("self")]], np.int32)
        return Item(
            nodes=np.array([*nodes, END], np.int32),
            edges=np.concatenate([edges, end_loop]),
            linear=np.array([], np.int32),
            target=np.array([*vocabulary.encode_text(text, fillers), END], np.int32),
            fillers=fillers,
        )

    def owners(self, example: Example, linear: bool) -> list[int]:
        graph = marked(analyze(traced(example), self.settings)[0])
        pieces = self._speller(graph, _fillers(graph, self.vocabulary, self.settings))
        prompt = [NO_NODE for _ in self.vocabulary.encode_text(self.settings.prompt)]

        def origins(node: Node) -> list[int]:
            return [origin(node) for _ in pieces(node)]

        return [*spell_out(graph, origins, self.edge_types, prompt, self.settings.types_apart)[0], NO_NODE]

    def _speller(self, graph: Graph, fillers: list[str]) -> Callable[[Node], list[int]]:
        vocabulary = self.vocabulary
        symbols = {} if graph.ordered else vocabulary.symbol_ids

        def pieces(node: Node) -> list[int]:
            if node.label in symbols:
                return [symbols[node.label]]
            if symbols and node.label.startswith(":"):
                before, after = (symbols[mark] for mark in AROUND_RELATION)
                return [before, *vocabulary.encode_text(node.label[1:], fillers), after]
            return vocabulary.encode_text(node.label, fillers) or [UNKNOWN]

        return pieces

    def augment(self, item: Item, rng: np.random.Generator) -> Item:
        return super().augment(self.hide_pieces(item, rng), rng)

    def hide_pieces(self, item: Item, rng: np.random.Generator) -> Item:
        """Now and then, put slots for parts of words that both the graph and the text have.

        Few corpora have enough characters that the backbone lacks to teach it to copy slots, and which.
        """
        if rng.random() >= HIDING or FIRST_SLOT in item.nodes:
            return item
        pieces, written = self.vocabulary.pieces, set(pairwise(item.target))
        shared = [pair for pair in dict.fromkeys(pairwise(item.nodes)) if pair in written]
        pairs = [pair for pair in shared if pieces[pair[1]].isalpha()]  # with no ▁, so inside a word
        nodes, target, slot = item.nodes.copy(), item.target.copy(), FIRST_SLOT
        for first, second in (pairs[i] for i in sorted(rng.permutation(len(pairs))[:MAX_HIDDEN])):
            whole = pieces[first].startswith("▁") and rng.random() < 0.5  # as for a word in another script
            places = [np.flatnonzero((ids[:-1] == first) & (ids[1:] == second)) for ids in (nodes, target)]
            if all(map(len, places)):  # an earlier pair may have overlapped this one
                for ids, at in zip((nodes, target), places, strict=True):
                    ids[at], ids[at + 1] = self.vocabulary.space if whole else first, slot
                slot += 1
        return replace(item, nodes=nodes, target=target)

    def decode(self, ids: Iterable[int], item: Item) -> str:
        return self.vocabulary.decode_text(list(ids), item.fillers)

    def save(self, folder: Path) -> None:
        self.save_vocabulary(folder, backbone=self.shape.model_dump())
        storage.write_bytes(folder / TOKENIZER_FILE, self.vocabulary.tokenizer.encode())

    def save_own(self, folder: Path) -> None:
        """A tokeniser that was converted from spiece.model is kept, as a later conversion might differ."""
        tokenizer = self.vocabulary.tokenizer
        if tokenizer == read_t5(self.settings.backbone, self.settings.revision).own_tokenizer:
            checksum = _checksum(tokenizer)
            self.save_vocabulary(folder, backbone=self.shape.model_dump(), tokenizer_checksum=checksum)
        else:
            self.save(folder)

    @classmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "BackboneCodec":
        stored = StoredBackbone.load(folder)
        with storage.reading(folder / VOCABULARY_FILE):
            if not 0 < stored.backbone.vocabulary <= MAX_PIECES:
                raise ValueError("`backbone` must have the sizes of a T5")
        with storage.reading(folder / TOKENIZER_FILE):
            tokenizer = _tokenizer(folder, settings, stored.tokenizer_checksum)
            vocabulary = BackboneVocabulary(
                tokenizer, stored.backbone.vocabulary, stored.symbols, stored.words
            )
        return cls(settings, vocabulary, stored.edge_types, stored.kinds, stored.backbone)


def _tokenizer(folder: Path, settings: Preprocessing, checksum: str) -> str:
    """The folder's own copy or, where an export has only its checksum, the backbone's."""
    if not checksum:
        return (folder / TOKENIZER_FILE).read_bytes().decode()
    tokenizer = read_t5(settings.backbone, settings.revision).tokenizer
    if _checksum(tokenizer) != checksum:
        cause = f"the tokeniser of `{settings.backbone}` is not the one that this was made with"
        raise UserError(cause, folder)
    return tokenizer


def _checksum(tokenizer: str) -> str:
    return hashlib.sha256(tokenizer.encode()).hexdigest()


@lru_cache(maxsize=1)
def _plain(tokenizer: str, size: int) -> BackboneVocabulary:
    return BackboneVocabulary(tokenizer, size, [], [])


def _count(settings: Preprocessing, tokenizer: str, size: int, chunk: Chunk) -> Counts:
    """Count what a chunk has. Its `words` are the characters that neither backbone nor slots supply."""
    examples, plain = chunk.items(), _plain(tokenizer, size)
    seen, is_symbol = Counts(kinds=kinds_of(examples)), TASKS[settings.task].symbol.fullmatch
    for example in examples:
        graph = analyze(example, settings)[0]
        levi, fillers = flatten(graph, settings.types_apart)[0], _fillers(graph, plain, settings)
        seen.types.update(levi.types())
        seen.symbols.update(node.label for node in levi.nodes if is_symbol(node.label) and not graph.ordered)
        gaps = plain.gaps(plain.stripped(" ".join(example.texts), fillers))
        seen.words.update("".join(gap for gap in set(gaps) if not any(gap in filler for filler in fillers)))
    return seen


def _fillers(graph: Graph, vocabulary: BackboneVocabulary, settings: Preprocessing) -> list[str]:
    """Return what must be restored in the text. In translation, only names get their accents back."""
    labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
    carries_names = settings.label_version > 1 and not graph.ordered
    whole = [node.label for node in graph.nodes if carries_names and vocabulary.is_foreign(node.label)]
    rest = " ".join(label for label in labels if label not in whole)
    return vocabulary.fillers(rest, graph.ordered, whole)
