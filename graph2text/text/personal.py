"""Words that may identify a person, which a shared model must not hold.

>>> [is_personal(word) for word in ("kim@example.org", "555-0142", "www.example.org/kim", "1984", "@")]
[True, True, True, False, False]
"""

import re
from collections.abc import Callable, Iterable

ADDRESS = re.compile(r"://|\w@\w|\bwww\.")
HANDLE = re.compile(r"@\w|\w\.(?:com|org|net|edu|gov)\b", re.IGNORECASE)
CLUE = re.compile(r"[\d@]|\.\w|://")  # a text without one has no personal token
MAX_DIGITS = 4  # a year has as many; a number with more may be a telephone's or an account's
MIN_TEXTS = 3  # different texts that a word must occur in, to have a place in a vocabulary


def is_personal(word: str) -> bool:
    """Whether it is an address, a handle or a long number."""
    return bool(ADDRESS.search(word) or HANDLE.search(word)) or sum(map(str.isdigit, word)) > MAX_DIGITS


def personal_tokens(texts: Iterable[str]) -> list[str]:
    return [token for text in texts if CLUE.search(text) for token in text.split() if is_personal(token)]


def blanked(words: Iterable[str], is_private: Callable[[str], bool] = is_personal) -> list[str]:
    """A vocabulary in which the private words keep their places, under names that match no word."""
    return [f"<removed {i}>" if is_private(word) else word for i, word in enumerate(words)]
