"""One vocabulary for graphs and text: special pieces, slots, symbols, then subwords or whole words."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from graph2text.graphs.anonymize import SLOTS
from graph2text.text.words import CAPITAL

SPECIAL = ["<unk>", "<s>", "</s>", CAPITAL, *SLOTS]
UNKNOWN, START, END = 0, 1, 2
FIRST_SLOT = SPECIAL.index(SLOTS[0])
LONGEST_LEARNT = 1000  # characters; SentencePiece skips longer words, and fails if that leaves none
MAX_REMEMBERED = 2**17  # words whose pieces are kept


class Vocabulary:
    """Symbols, such as `:ARG0`, are whole labels of nodes. They are never written into a text."""

    def __init__(self, symbols: Sequence[str], words: Sequence[str] = (), bpe: bytes | None = None) -> None:
        self.symbols, self.words, self.bpe = list(symbols), list(words), bpe
        self.first_word = len(SPECIAL) + len(symbols)
        self.symbol_ids = {symbol: i for i, symbol in enumerate(symbols, len(SPECIAL))}
        self._ids = {word: i for i, word in [*enumerate(SPECIAL), *enumerate(words, self.first_word)]}
        self.pieces = SPECIAL + self.symbols + self.words
        self.unwritable = [UNKNOWN, START, *self.symbol_ids.values()]
        self._spelt: dict[str, list[int]] = {}
        if bpe is not None:
            self._bpe = SentencePieceProcessor()
            self._bpe.load_from_serialized_proto(bpe)
            self.pieces += self._bpe.id_to_piece(list(range(len(self._bpe))))
            # A NUL would make our own output unreadable as text.
            self.unwritable += [self.first_word + i for i in self._bpe.piece_to_id(["<unk>", "<0x00>"])]

    def __len__(self) -> int:
        return len(self.pieces)

    def knows(self, word: str) -> bool:
        return self.bpe is not None or word in self._ids

    def encode(self, words: Iterable[str]) -> list[int]:
        ids = []
        for word in words:
            if self.bpe and word not in self._ids:
                ids += self._spelt.get(word) or self._subwords(word)
            else:
                ids.append(self._ids.get(word, UNKNOWN))
        return ids

    def _subwords(self, word: str) -> list[int]:
        ids = [self.first_word + i for i in self._bpe.encode(word)]
        if len(self._spelt) < MAX_REMEMBERED:
            self._spelt[word] = ids
        return ids

    def decode(self, ids: Iterable[int]) -> list[str]:
        words = []
        for subwords, run in groupby(ids, key=lambda i: self.bpe is not None and i >= self.first_word):
            if subwords:
                words += self._bpe.decode([i - self.first_word for i in run]).split(" ")
            else:
                words += [self.pieces[i] for i in run]
        return [word for word in words if word]


def learn_bpe(words: Counter[str], merges: int) -> bytes:
    """Train SentencePiece so that it never changes or loses a character."""
    model = io.BytesIO()
    words = Counter({word: count for word, count in words.items() if len(word) <= LONGEST_LEARNT})
    characters = {character for word in words for character in word}
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in (words or Counter("a")).items()),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=256 + 2 + len(characters) + merges,  # bytes, <unk> and the mark of a word's start
        hard_vocab_limit=False,
        character_coverage=1.0,
        byte_fallback=True,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
