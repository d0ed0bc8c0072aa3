"""A passage and its triples as one sequence of pieces.

    Mira Holt was born in Velm. Can we infer the following?      segment 0
    The birth place of Mira Holt is Velm. </s>                   segment 1
    Mira Holt works for Osk Air. </s>                            segment 2

A triple is asked as its plain sentence. Each takes the positions just after the question, so the order of the
triples changes nothing.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from graph2text.checking.checker.v1.claims import claim
from graph2text.checking.passages import Passage

QUESTION = " Can we infer the following?"  # Flan-T5 learnt entailment with these words
MAX_TRIPLE_PIECES = 128
WORD = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\W\d_]+")
PUNCTUATION = dict(zip("‘’“”–—−", "''\"\"---", strict=True))
# A piece's role is its side, plus 1 if the other side has its word.
TEXT, TRIPLE, ROLES = 0, 2, 4


class T5Passage(NamedTuple):
    pieces: np.ndarray  # (length,), as are the next three
    roles: np.ndarray
    segments: np.ndarray
    positions: np.ndarray
    spans: np.ndarray  # (text's pieces, 2) characters of the text; empty for the question


def encode(passage: Passage, tokenizer: Tokenizer) -> T5Passage:
    claims = [_plain(claim(triple)) for triple in passage.triples]
    graph_words = WORD.findall(_plain(" ".join(label for triple in passage.triples for label in triple)))
    text = _recased(_plain(passage.text), graph_words)
    in_text, in_graph = set(map(_key, WORD.findall(text))), set(map(_key, graph_words))

    encoding = tokenizer.encode(text + QUESTION, add_special_tokens=False)
    spans = np.array(encoding.offsets)
    spans[spans[:, 1] > len(text)] = 0
    pieces, roles = [np.array(encoding.ids)], [TEXT + _shared(" " + text, in_graph)[spans[:, 1]]]
    for sentence in claims:
        encoding = tokenizer.encode(sentence)
        pieces.append(np.array(encoding.ids[:MAX_TRIPLE_PIECES]))
        ends = np.array(encoding.offsets)[:MAX_TRIPLE_PIECES, 1]
        roles.append(TRIPLE + _shared(" " + sentence, in_text)[ends])

    lengths = [len(segment) for segment in pieces]
    positions = [np.arange(lengths[0]), *(lengths[0] + np.arange(length) for length in lengths[1:])]
    return T5Passage(
        pieces=np.concatenate(pieces),
        roles=np.concatenate(roles),
        segments=np.repeat(np.arange(len(lengths)), lengths),
        positions=np.concatenate(positions),
        spans=spans,
    )


def _plain(text: str) -> str:
    """Less the accents and typography that T5 has no pieces for. Each character keeps its place."""
    if text.isascii():
        return text
    return "".join(PUNCTUATION.get(letter) or unicodedata.normalize("NFD", letter)[0] for letter in text)


def _recased(text: str, graph_words: Sequence[str]) -> str:
    """A word in capitals takes the case that it has in the graph."""
    forms = {word.upper(): word for word in sorted(graph_words, reverse=True) if word.isascii()}
    return WORD.sub(lambda word: forms.get(word[0], word[0]), text)


@lru_cache(maxsize=2**16)
def _key(word: str) -> str:
    if not word[0].isdigit():
        return word.lower()
    number = word.replace(",", "").lstrip("0")
    return number.rstrip("0").rstrip(".") if "." in number else number


def _shared(text: str, others: set[str]) -> np.ndarray:
    """(characters,) 1 within each word that is among the others."""
    marks = np.zeros(len(text), np.int64)
    for word in WORD.finditer(text):
        if _key(word[0]) in others:
            marks[word.start() : word.end()] = 1
    return marks
