"""Examples to arrays for a pretrained model. It reads and writes natural text, with no placeholders."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.backbone.flatten import BREAK, flatten, spell_out
from graph2text.backbone.vocabulary import BackboneVocabulary
from graph2text.core import storage
from graph2text.core.example import Example, Graph, Node
from graph2text.core.pretrained import describe_t5
from graph2text.corpus.chunks import Chunk, chunked
from graph2text.corpus.vocabulary import END, FIRST_SLOT, UNKNOWN
from graph2text.graphs.anonymize import Anonymizer
from graph2text.graphs.levi import CLOSE, OPEN, sort_types
from graph2text.sequence.codec import VOCABULARY_FILE, Codec, Counts, Item, StoredVocabulary, kinds_of
from graph2text.settings import Preprocessing, T5Shape
from graph2text.tasks import TASKS, analyze

TOKENIZER_FILE = "tokenizer.json"
MAX_PIECES = 2**21  # far more than any T5 has
HIDING, MAX_HIDDEN = 0.15, 4  # the share of training items in which slots hide pieces, and how many
AROUND_RELATION = ":", ":="  # one that is no symbol is spelt out between these


@dataclass(frozen=True)
class BackboneCodec(Codec):
    vocabulary: BackboneVocabulary
    shape: T5Shape = field(kw_only=True)

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Preprocessing) -> "BackboneCodec":
        shape, tokenizer = describe_t5(settings.backbone)
        seen = Counts.sum(chunked(examples).map(partial(_tally, settings, tokenizer, shape.vocabulary)))
        _plain.cache_clear()
        symbols = sorted({OPEN.label, CLOSE.label, BREAK.label, *AROUND_RELATION, *seen.symbols})
        vocabulary = BackboneVocabulary(tokenizer, shape.vocabulary, symbols, sorted(seen.words))
        types, kinds = sort_types(seen.types), sorted(seen.kinds)
        return cls(settings, Anonymizer(), vocabulary, None, types, kinds, shape=shape)

    def identity(self) -> tuple[Any, ...]:
        return *super().identity(), self.shape, self.settings.prompt

    def encode(self, example: Example, text: str = "", training: bool = False) -> Item:
        graph, vocabulary = analyze(example, self.settings)[0], self.vocabulary
        fillers, symbols = _fillers(graph, vocabulary), {} if graph.ordered else vocabulary.symbol_ids

        def pieces(node: Node) -> list[int]:
            if node.label in symbols:
                return [symbols[node.label]]
            if symbols and node.label.startswith(":"):
                before, after = (symbols[mark] for mark in AROUND_RELATION)
                return [before, *vocabulary.encode_text(node.label[1:], fillers), after]
            return vocabulary.encode_text(node.label, fillers) or [UNKNOWN]

        nodes, edges = spell_out(graph, pieces, self.edge_types, vocabulary.encode_text(self.settings.prompt))
        edges.append((len(nodes), len(nodes), self.edge_types.index("self")))
        arrays: list[Any] = [[*nodes, END], edges, [], [*vocabulary.encode_text(text, fillers), END]]
        node_ids, edge_rows, linear, target = (np.array(values, np.int32) for values in arrays)
        return Item(node_ids, edge_rows, linear, target, fillers)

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

    def stored_fields(self) -> dict[str, Any]:
        return super().stored_fields() | {"backbone": self.shape.model_dump()}

    def save(self, folder: Path) -> None:
        super().save(folder)
        storage.write_bytes(folder / TOKENIZER_FILE, self.vocabulary.tokenizer.encode())

    @classmethod
    def load(cls, folder: Path, settings: Preprocessing) -> "BackboneCodec":
        stored = StoredVocabulary.load(folder)
        with storage.reading(folder / VOCABULARY_FILE):
            if not (shape := stored.backbone) or not 0 < shape.vocabulary <= MAX_PIECES:
                raise ValueError("`backbone` must have the sizes of a T5")
        with storage.reading(folder / TOKENIZER_FILE):
            tokenizer = (folder / TOKENIZER_FILE).read_bytes().decode()
            vocabulary = BackboneVocabulary(tokenizer, shape.vocabulary, stored.symbols, stored.words)
        return cls(settings, Anonymizer(), vocabulary, None, stored.edge_types, stored.kinds, shape=shape)


def codec_class(backbone: str | None) -> type[Codec]:
    return BackboneCodec if backbone else Codec


def load_codec(manifest: Path, fields: dict[str, Any]) -> Codec:
    """That of a corpus or a model, given its manifest's path and content."""
    with storage.reading(manifest):
        settings = Preprocessing.model_validate(storage.typed(dict[str, Any], fields["preprocessing"]))
        if settings.task not in TASKS:
            raise ValueError(f"the task `{settings.task}` is unknown, unless to a newer graph2text")
    return codec_class(settings.backbone).load(manifest.parent, settings)


@lru_cache(maxsize=1)
def _plain(tokenizer: str, size: int) -> BackboneVocabulary:
    return BackboneVocabulary(tokenizer, size, [], [])


def _tally(settings: Preprocessing, tokenizer: str, size: int, chunk: Chunk) -> Counts:
    """Its words are the characters that the backbone lacks and that no slot supplies."""
    examples, plain = chunk.items(), _plain(tokenizer, size)
    seen, is_symbol = Counts(kinds=kinds_of(examples)), TASKS[settings.task].symbol.fullmatch
    for example in examples:
        graph = analyze(example, settings)[0]
        levi, fillers = flatten(graph)[0], _fillers(graph, plain)
        seen.types.update(levi.types())
        seen.symbols.update(node.label for node in levi.nodes if is_symbol(node.label) and not graph.ordered)
        gaps = plain.gaps(plain.stripped(" ".join(example.texts), fillers))
        seen.words.update("".join(set(gaps) - set(fillers)))
    return seen


def _fillers(graph: Graph, vocabulary: BackboneVocabulary) -> list[str]:
    """In translation, a common word without its accents may be some other word of the target language."""
    labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
    return vocabulary.fillers(" ".join(labels), only_names=graph.ordered)
