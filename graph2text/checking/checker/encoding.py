"""Version 2 of the claims: a passage and its triples as one sequence of pieces.

    Mira Holt was born in Velm. [SEP]         segment 0
    [CLS] Mira Holt birth place Velm          segment 1
    [CLS] Mira Holt works for Osk Air         segment 2

A piece's role says whether it is of the text, a subject, a property or an object, and whether the other side
has its word. Each `[CLS]` has position 0, as in the backbone's training, and each triple takes the positions
just after the text. So the order of the triples changes nothing.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from tokenizers import Tokenizer

from graph2text.checking.passages import Passage

CLAIMS_VERSION = 2
TEXT, SUBJECT, PROPERTY, OBJECT, ROLES = 0, 2, 4, 6, 8  # add 1 for a word that the other side has
MAX_LABEL_PIECES = 64
STAND_INS = 5000  # the last pieces of the vocabulary, which stand in for letters that it lacks
WORD = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\W\d_]+")
PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")


class EncodedPassage(NamedTuple):
    pieces: np.ndarray  # (length,), as are the next three
    roles: np.ndarray
    segments: np.ndarray
    positions: np.ndarray
    spans: list[tuple[int, int]]  # the characters of each piece of the text


class CutString(NamedTuple):
    """A string cut into pieces."""

    ids: list[int]
    spans: list[tuple[int, int]]
    words: list[str | None]  # the word in which each piece ends, in the form by which words are compared


class PassageEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.size = tokenizer, tokenizer.get_vocab_size()
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a text's own "[CLS]" is text
        self.start, self.end, self.unknown = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self.label = lru_cache(maxsize=2**14)(self.cut)

    def encode(self, passage: Passage) -> EncodedPassage:
        triples = [[self.label(label) for label in triple] for triple in passage.triples]
        text = self.cut(_recased(passage.text, [label for triple in passage.triples for label in triple]))
        in_text = set(text.words) - {None}
        in_graph = {word for triple in triples for label in triple for word in label.words} - {None}

        pieces = [*text.ids, self.end]
        roles = [*(TEXT + (word in in_graph) for word in text.words), TEXT]
        segments, positions = [0] * len(pieces), list(range(1, len(pieces) + 1))
        after_text = len(pieces) + 1
        for number, triple in enumerate(triples, 1):
            claim = [self.start]
            roles.append(TEXT)
            for role, label in zip((SUBJECT, PROPERTY, OBJECT), triple, strict=True):
                claim += label.ids[:MAX_LABEL_PIECES]
                roles += [role + (word in in_text) for word in label.words[:MAX_LABEL_PIECES]]
            pieces += claim
            segments += [number] * len(claim)
            positions += [0, *range(after_text, after_text + len(claim) - 1)]
        return EncodedPassage(
            np.array(pieces), np.array(roles), np.array(segments), np.array(positions), text.spans
        )

    def cut(self, string: str) -> CutString:
        plain = _plain(string)
        encoding = self.tokenizer.encode(plain, add_special_tokens=False)
        spans, word_at = encoding.offsets, {}
        for word in WORD.finditer(plain):
            word_at.update(dict.fromkeys(range(word.start() + 1, word.end() + 1), _key(word[0])))
        ids = [
            self._stand_in(plain[start:end]) if piece == self.unknown else piece
            for piece, (start, end) in zip(encoding.ids, spans, strict=True)
        ]
        return CutString(ids, spans, [word_at.get(end) for _, end in spans])

    def _stand_in(self, letters: str) -> int:
        """Different letters get different pieces, so that two names in a rare script can be told apart."""
        return (
            self.size - 2 - crc32(letters.strip().encode(errors="replace")) % min(STAND_INS, self.size // 2)
        )


def _plain(text: str) -> str:
    """Without the accents of Latin letters, and with plain punctuation. Each character keeps its place."""
    if text.isascii():
        return text
    bases = (unicodedata.normalize("NFD", letter)[0] for letter in text)
    kept = (base if base.isascii() else letter for base, letter in zip(bases, text, strict=True))
    return "".join(kept).translate(PUNCTUATION)


def _recased(text: str, labels: Sequence[str]) -> str:
    """A word in capitals takes the case that it has in the graph."""
    if not re.search("[A-Z]{2}", text):
        return text
    words = WORD.findall(_plain(" ".join(labels)))
    forms = {word.upper(): word for word in sorted(words, reverse=True) if word.isascii()}
    return WORD.sub(lambda word: forms.get(word[0], word[0]), _plain(text))


@lru_cache(maxsize=2**16)
def _key(word: str) -> str:
    if not word[0].isdigit():
        return word.lower()
    number = word.replace(",", "").lstrip("0")
    return number.rstrip("0").rstrip(".") if "." in number else number
