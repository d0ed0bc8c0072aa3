"""Which letters of a lemma inflection may take away. The rest is its stem, which a new form must keep.

A letter is named with up to three that follow it, and `$` for the end. An ending is easily lost: some French
verbs lose the "e" of "er$", so any may. A letter inside a word needs more: only a few English verbs lose the
"o" of "ow$", so "borrow" cannot become "borrew".
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from os.path import commonprefix

from graph2text.text.edits import fold

CONTEXT = 4  # letters in a name, at most
MIN_LEMMAS = 2  # that must show a change
USUAL = 0.5  # the share of the lemmas with some letters that must lose the first of them
MANY = 8  # or so many lemmas, if all the letters of a name are the same
SOMETIMES = 0.1  # the share that is enough for an ending
MAX_ENDINGS = 200


@dataclass(frozen=True)
class Stems:
    """For one part of speech."""

    losable: list[str]
    endings: list[list[str]]  # the commonest changes that keep the stem: what is cut, and what is added
    losable_last: list[str] = field(default_factory=list)  # if all that follows is lost too

    @classmethod
    def learn(cls, forms: Mapping[str, Collection[str]]) -> "Stems":
        """From the forms of each lemma that has any but itself."""
        seen, lost = Counter[str](), Counter[str]()
        endings: dict[tuple[str, str], set[str]] = defaultdict(set)
        for lemma, some in forms.items():
            letters = _letters(lemma)
            seen.update({name for place in range(len(letters)) for name in _names(letters, place)})
            places = {place for form in some for place in _lost(letters, _letters(form))}
            lost.update({name for place in places for name in _names(letters, place)})
            for form in some:
                kept = len(commonprefix([lemma, form]))
                endings[lemma[kept:], form[kept:]].add(lemma)
        shown = {name: count for name, count in lost.items() if count >= MIN_LEMMAS}
        usual = {
            name
            for name, n in shown.items()
            if n >= USUAL * seen[name] or (n >= MANY and len(name) == CONTEXT)
        }
        last = {
            name for name, count in shown.items() if count >= SOMETIMES * seen[name] and name.endswith("$")
        }
        common = sorted(endings, key=lambda ending: (-len(endings[ending]), ending))[:MAX_ENDINGS]
        kept_endings = [list(each) for each in common if len(endings[each]) >= MIN_LEMMAS]
        return cls(_shortest(usual), kept_endings, sorted(last))

    def keeps(self, lemma: str, form: str) -> bool:
        letters = _letters(lemma)
        lost = _lost(letters, _letters(form))
        ending = len(letters)
        while ending - 1 in lost:
            ending -= 1
        inner, last = self._losable
        return all(
            not (last if place >= ending else inner).isdisjoint(_names(letters, place)) for place in lost
        )

    def regular_forms(self, lemma: str) -> list[str]:
        """What the usual endings make of a lemma."""
        lemma = fold(lemma)
        forms = (lemma.removesuffix(cut) + added for cut, added in self.endings if lemma.endswith(cut))
        return [form for form in dict.fromkeys(forms) if form and self.keeps(lemma, form)]

    @cached_property
    def _losable(self) -> tuple[frozenset[str], frozenset[str]]:
        return frozenset(self.losable), frozenset(self.losable + self.losable_last)


def _shortest(names: set[str]) -> list[str]:
    return sorted(name for name in names if not any(name[:end] in names for end in range(1, len(name))))


def _letters(word: str) -> str:
    """Without accents, which may move or change, and with Korean syllables taken apart."""
    return "".join(c for c in unicodedata.normalize("NFKD", fold(word)) if not unicodedata.combining(c))


def _lost(lemma: str, form: str) -> list[int]:
    if lemma in form:
        return []
    steps = SequenceMatcher(None, lemma, form, autojunk=False).get_opcodes()
    return [place for kind, start, end, _, _ in steps if kind != "equal" for place in range(start, end)]


def _names(letters: str, place: int) -> Iterator[str]:
    rest = letters[place : place + CONTEXT] + "$"
    return (rest[:end] for end in range(1, min(len(rest), CONTEXT) + 1))
