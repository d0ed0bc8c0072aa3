"""A passage and its triples as one sequence of pieces.

    hypothesis: Mira Holt | birth place | Velm      segment 1
    hypothesis: Mira Holt | employer | Osk Air      segment 2
    premise: Mira Holt was born in Velm. </s>       segment 0

Every triple takes the positions just before the text, so the order of the triples changes nothing.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from graph2text.faithfulness.passages import Passage
from graph2text.faithfulness.triples import Triple

# T5 learnt entailment with these words.
TEXT_PROMPT, TRIPLE_PROMPT = "premise: ", "hypothesis: "
MAX_TRIPLE_PIECES = 128
WORD = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\W\d_]+")
PUNCTUATION = dict(zip("‘’“”–—−", "''\"\"---", strict=True))
# A piece's role is 2 * part + 1 if the other side has its word, and else 2 * part.
TEXT, SUBJECT, PROPERTY, OBJECT = range(4)
ROLES = 8


class Encoded(NamedTuple):
    pieces: np.ndarray  # (length,), as are the next three
    roles: np.ndarray
    segments: np.ndarray
    positions: np.ndarray
    spans: np.ndarray  # (text's pieces, 2) characters of the text; empty for the prompt and the end


def encode(passage: Passage, tokenizer: Tokenizer) -> Encoded:
    triples = [Triple(*map(_plain, triple)) for triple in passage.triples]
    graph_words = [word for triple in triples for label in triple for word in WORD.findall(label)]
    text = _recased(_plain(passage.text), graph_words)
    in_text, in_graph = set(map(_key, WORD.findall(text))), set(map(_key, graph_words))

    pieces, roles = [], []
    for subject, property, value in triples:
        parts = [f"{TRIPLE_PROMPT}{subject}", f" | {property}", f" | {value}"]
        line = "".join(parts)
        encoding = tokenizer.encode(line, add_special_tokens=False)
        ends = np.array(encoding.offsets)[:MAX_TRIPLE_PIECES, 1]
        part = np.repeat([SUBJECT, PROPERTY, OBJECT], [len(part) for part in parts])
        pieces.append(np.array(encoding.ids[:MAX_TRIPLE_PIECES]))
        roles.append((2 * part + _shared(line, in_text))[ends - 1])
    encoding = tokenizer.encode(TEXT_PROMPT + text)
    spans = (np.array(encoding.offsets) - len(TEXT_PROMPT)).clip(min=0)
    pieces.append(np.array(encoding.ids))
    roles.append(2 * TEXT + _shared(" " + text, in_graph)[spans[:, 1]])

    lengths = [len(segment) for segment in pieces]
    start = max(lengths[:-1], default=0)
    positions = [np.arange(start - length, start) for length in lengths[:-1]]
    return Encoded(
        pieces=np.concatenate(pieces),
        roles=np.concatenate(roles),
        segments=np.repeat([*range(1, len(lengths)), 0], lengths),
        positions=np.concatenate([*positions, start + np.arange(lengths[-1])]),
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
