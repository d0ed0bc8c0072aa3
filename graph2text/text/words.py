"""Text to words and back, with case and spacing kept.

Copying needs a word to look the same in the graph and in the text. So punctuation is split off
and carries the mark for a missing space, and a leading capital becomes a word of its own:

>>> split_words("The otter (Lutra) slept.")
['the', '<cap>', 'otter', '(￭', 'lutra', '<cap>', '￭)', 'slept', '￭.']
>>> join_words(_)
'The otter (Lutra) slept.'
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

JOINER = "￭"
CAPITAL = "<cap>"
LETTER = r"[\p{L}\p{M}\p{N}]"
RUN = regex.compile(rf"{LETTER}+|(?P<punctuation>[^\p{{L}}\p{{M}}\p{{N}}\s\x1c-\x1f]+)")

# Our mark and SentencePiece's may occur in a text. They hide as characters that count as spaces there.
HIDE, SHOW = str.maketrans("￭▁", "\x1c\x1d"), str.maketrans("\x1c\x1d", "￭▁")


class Substitution(NamedTuple):
    """A stretch of text, and the words that stand for it."""

    start: int
    end: int
    words: list[str]
    punctuation: bool = False


def split_words(text: str, replaced: Sequence[Substitution] = ()) -> list[str]:
    if replaced:
        return _split(text, replaced)
    return [word for token in text.split(" ") for word in _split_token(token)]


@lru_cache(maxsize=2**16)
def _split_token(token: str) -> tuple[str, ...]:
    return tuple(_split(token, ()))


def _split(text: str, replaced: Iterable[Substitution]) -> list[str]:
    spans, position = [], 0
    for span in sorted(replaced):
        spans += [*_runs(text, position, span.start), span]
        position = span.end
    spans += _runs(text, position, len(text))

    words: list[str] = []
    for i, span in enumerate(spans):
        touching = i > 0 and spans[i - 1].end == span.start
        if touching and span.punctuation:
            words.append(JOINER + span.words[0])
            continue
        if touching and spans[i - 1].punctuation:
            words[-1] += JOINER
        elif touching:
            words.append(JOINER)
        words += span.words
    return words


def join_words(words: Sequence[str]) -> str:
    cased: list[str] = []
    for word in words:
        if word != CAPITAL:
            cased.append(word)
        elif cased:
            cased[-1] = capitalize(cased[-1])
    text = regex.sub(f" *{JOINER} *", "", " ".join(cased)).translate(SHOW)
    return " ".join(text.split())


def capitalize(word: str) -> str:
    return word[:1].upper() + word[1:]


def _runs(text: str, start: int, end: int) -> Iterator[Substitution]:
    for match in RUN.finditer(text, start, end):
        word = match[0].translate(HIDE)
        capitalized = not match["punctuation"] and word.lower() != word == capitalize(word.lower())
        words = [word.lower(), CAPITAL] if capitalized else [word]
        yield Substitution(match.start(), match.end(), words, bool(match["punctuation"]))
