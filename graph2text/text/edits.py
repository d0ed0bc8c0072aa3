"""A form as edits to its lemma, made from the last letter backwards. What they do not reach is kept.

So most scripts are short, and a stem keeps its spelling even in letters that a model never saw.

>>> find_edits("Study", "studies")
('<skip>', 's', 'e', 'i')
>>> apply_edits("Zorvy", _)
'Zorvies'
"""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from graph2text.text.words import capitalize

COPY, SKIP = "<copy>", "<skip>"  # any other edit writes a letter

# Edits ignore case, which is chosen afterwards.
CASES: tuple[Callable[[str], str], ...] = (str, capitalize, str.upper)


def fold(word: str) -> str:
    """Lower case, letter for letter."""
    lower = word.lower()
    return lower if len(lower) == len(word) else "".join(letter.lower()[0] for letter in word)


@lru_cache(maxsize=2**16)
def find_edits(lemma: str, form: str) -> tuple[str, ...]:
    lemma, form = fold(lemma), fold(form)
    if lemma == form:
        return ()
    steps = SequenceMatcher(None, lemma, form, autojunk=False).get_opcodes()
    edits: list[str] = []
    for kind, start, end, first, last in reversed(steps[1:] if steps[0][0] == "equal" else steps):
        edits += (
            [COPY] * (end - start) if kind == "equal" else [*[SKIP] * (end - start), *form[first:last][::-1]]
        )
    return tuple(edits)


def apply_edits(lemma: str, edits: Iterable[str]) -> str:
    stem, ending = lemma, ""
    for edit in edits:
        if edit in (COPY, SKIP):
            stem, edit = stem[:-1], stem[-1:] * (edit == COPY)
        ending = edit + ending
    return stem + ending


def find_case(lemma: str, form: str) -> int:
    edited = apply_edits(lemma, find_edits(lemma, form))
    return next((i for i, case in enumerate(CASES) if case(edited) == form), 0)
