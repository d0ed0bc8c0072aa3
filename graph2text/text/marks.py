"""Brackets, quotation marks and commas, known by their Unicode properties alone.

>>> pair_marks(["«", "a", "(", "b", ")", "»", '"', "c", '"'])
[(2, 4), (0, 5), (6, 8)]
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

QUOTE = regex.compile(r"\p{Quotation_Mark}{1,2}|``?")
OPENING, CLOSING = regex.compile(r"\p{Ps}"), regex.compile(r"\p{Pe}")
# Marks that part a sentence and do not end it: commas, colons and semicolons, in any script.
DIVIDING = regex.compile(r"(?!\p{Sentence_Terminal})\p{Terminal_Punctuation}")
ENDING = regex.compile(r"(?!\.\.)\p{Sentence_Terminal}+")  # but no ellipsis
DASHES = regex.compile(r"\p{Pd}+")

# The sorts of token. Brackets and quotation marks have the sorts `(`, `)` and `"`.
WORD, START, END = "w^$"
SEPARATORS = STOP, DASH, PAUSE = ".", "-", ","
CLASHES = {START: ",.)", "(": ",.-)$", PAUSE: ",.-)$", DASH: ",.-)$", STOP: ",-"}  # what cannot follow each


@lru_cache(maxsize=2**14)
def mark_kind(word: str) -> str | None:
    """Return a mark's kind. It does not say whether a quote opens or closes, which varies by language."""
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


def can_pair(placed: Sequence[str], left: Sequence[str]) -> bool:
    """Whether a phrase that begins so can end with each of its pairs of marks around some word.

    Both list punctuation as it is, and any word as "". Marks that cannot all be paired may stand anywhere.

    >>> can_pair(['"', '"'], [""]), can_pair([""], ["(", ")"]), can_pair(["(", ""], [")"])
    (False, False, True)
    """
    counts = Counter(map(_pairing, (*placed, *left)))
    paired = {sort for sort, count in counts.items() if sort and count % 2 == 0} - {"opening", "closing"}
    if counts["opening"] == counts["closing"]:
        paired |= {"opening", "closing"}
    opened: list[str] = []
    is_empty = False  # whether the last opened pair has no words yet
    for mark in placed:
        sort = _pairing(mark)
        if sort not in paired:
            is_empty = is_empty and bool(mark)
        elif sort == "opening" or (sort != "closing" and sort not in opened):
            opened.append("closing" if sort == "opening" else sort)
            is_empty = True
        elif is_empty or not opened or opened.pop() != sort:
            return False
    unopened = sum(_pairing(mark) in paired for mark in left) > len(opened)
    return "" in left or not (is_empty or unopened)


@lru_cache(maxsize=2**10)
def sort_of(mark: str, dashes_touch: bool = False) -> str:
    """Any other mark stands where a word can. So does a dash, if `dashes_touch` other marks.

    >>> [sort_of(mark) for mark in (";", "、", "?!", "--", "«", "]", "...")]
    [',', ',', '.', '-', '"', ')', 'w']
    """
    if kind := mark_kind(mark):
        return {"quote": '"', "opening": "(", "closing": ")"}[kind]
    if DASHES.fullmatch(mark):
        return WORD if dashes_touch else DASH
    return PAUSE if DIVIDING.fullmatch(mark) else STOP if ENDING.fullmatch(mark) else WORD


def is_clash(first: str, second: str) -> bool:
    """Whether two sorts in a row part or enclose nothing, as in ", .", "( )" or a comma at the start."""
    return second in CLASHES.get(first, "")


def read_after(before: str, sort: str) -> str:
    """What the next token must not clash with. A quotation mark hides only a stop: `"Why?", I asked`."""
    return sort if sort != '"' else WORD if before == STOP else before


def _pairing(mark: str) -> str:
    """A straight quote pairs only with its like."""
    return mark if _is_straight(mark) else mark_kind(mark) or ""


def _is_straight(quote: str) -> bool:
    return quote in ('"', "'")


def _closes(first: str, second: str) -> bool:
    return first == second or not (_is_straight(first) or _is_straight(second))
