"""Brackets and quotation marks, known by their Unicode properties alone.

>>> pair_marks(["«", "a", "(", "b", ")", "»", '"', "c", '"'])
[(2, 4), (0, 5), (6, 8)]
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

QUOTE = regex.compile(r"\p{Quotation_Mark}{1,2}|``?")
OPENING, CLOSING = regex.compile(r"\p{Ps}"), regex.compile(r"\p{Pe}")


@lru_cache(maxsize=2**14)
def mark_kind(word: str) -> str | None:
    """Which side of a quotation a mark stands on differs between languages, so its kind does not say."""
    if QUOTE.fullmatch(word):
        return "quote"
    if OPENING.fullmatch(word):
        return "opening"
    return "closing" if CLOSING.fullmatch(word) else None


def pair_marks(words: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the marks that open and close each other. One of an odd number of quotes has no pair."""
    counts = Counter(words)
    pairs: list[tuple[int, int]] = []
    brackets: list[int] = []
    quotes: list[int] = []
    for i, word in enumerate(words):
        kind = mark_kind(word)
        if kind == "opening":
            brackets.append(i)
        elif kind == "closing" and brackets:
            pairs.append((brackets.pop(), i))
        elif kind == "quote" and not (_is_straight(word) and counts[word] % 2):
            if quotes and _closes(words[quotes[-1]], word):
                pairs.append((quotes.pop(), i))
            else:
                quotes.append(i)
    return pairs


def _is_straight(quote: str) -> bool:
    return quote in ('"', "'")


def _closes(first: str, second: str) -> bool:
    return first == second or not (_is_straight(first) or _is_straight(second))
