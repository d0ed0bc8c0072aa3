"""What depends on a word's neighbours in the finished sentence: clitics, "a" or "an", and capitals."""

import re
from collections.abc import Sequence

from graph2text.core.sentence import FUSE, SPACE
from graph2text.english.articles import indefinite_article
from graph2text.english.names import PARTICLES, SMALL_WORDS, is_demonym
from graph2text.graphs.trees import Word
from graph2text.text.edits import fold
from graph2text.text.personal import is_personal
from graph2text.text.words import capitalize

NEGATABLE = {
    "is",
    "are",
    "was",
    "were",
    "do",
    "does",
    "did",
    "have",
    "has",
    "had",
    "could",
    "would",
    "should",
}
NEGATABLE |= {"must", "need", "can", "will"}
BEFORE_NOT = {"can": "ca", "will": "wo"}
# Words that have a capital whatever their tag
CAPITALISED = re.compile(r"(?:mr|mrs|dr)\.?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
INITIALS = re.compile(
    r"(?!(?:ms|st|jr|sr|ltd|mt|ft|rd|blvd)$)[b-df-hj-np-tv-xz]{2,5}"
)  # a name with no vowel
DASHES = ("–", "—", "--")


def with_neighbours(words: Sequence[Word], chosen: Sequence[str]) -> list[str]:
    """Fit "n't", a possessive ending and "who" to the word before."""
    forms = list(chosen)
    for i, word in enumerate(words):
        before, form = fold(forms[i - 1]) if i else "", fold(forms[i]).replace("’", "'")
        if form == "n't":
            if before not in NEGATABLE:
                forms[i] = "not"
            elif before in BEFORE_NOT:
                forms[i - 1] = BEFORE_NOT[before]
        elif word.upos == "PART" and form in ("'s", "'") and i:
            is_plural = before.endswith("s") and "Number=Sing" not in words[i - 1].feats
            forms[i] = "'" if is_plural else "'s"
        elif (
            form == "who"
            and i
            and words[i - 1].relation == "case"
            and word.relation.startswith(("obl", "nmod"))
        ):
            forms[i] = "whom"
        elif form == "not" and before in ("do", "does", "did") and _is_subject(words, i + 1):
            forms[i] = "n't"  # "Do not you agree?"
    return forms


def with_articles(words: Sequence[Word], cased: Sequence[str]) -> list[str]:
    forms = list(cased)
    for i, word in enumerate(words[:-1]):
        if word.upos == "DET" and fold(word.lemma) in ("a", "an"):
            article = indefinite_article(" ".join(forms[i + 1 : i + 4]))
            forms[i] = forms[i][0] + article[1:]
    return forms


def with_capitals(words: Sequence[Word], plain: Sequence[str], cased: Sequence[str]) -> list[str]:
    """A name keeps the capitals of its `plain` form or gets one, as a sentence does. A clitic has none."""
    forms = list(cased)
    for i, word in enumerate(words):
        if (word.upos == "PROPN" and not plain[i].islower()) or _is_clitic(word, plain[i]):
            forms[i] = plain[i]
        elif word.upos == "PROPN" and INITIALS.fullmatch(plain[i]):
            forms[i] = plain[i].upper()
        elif forms[i].islower() and _is_name(word, forms[i]):
            forms[i] = capitalize(forms[i])
        elif (word.upos, plain[i]) == ("PRON", "i"):
            forms[i] = "I"
        elif forms[i] in ("A.M.", "P.M.") and plain[i].islower():
            forms[i] = forms[i].replace(".", "")
    first = next((i for i, word in enumerate(words) if not word.is_mark), 0)
    if forms[first].islower() and not is_personal(forms[first]) and words[first].upos not in ("X", "SYM"):
        forms[first] = capitalize(forms[first])
    return forms


def with_spaces(words: Sequence[Word], forms: Sequence[str], chosen: Sequence[int]) -> list[int]:
    """A clitic is written onto the word before it. Other words stay apart, but for "cannot" and "gonna".

    A dash has a space on both sides or on neither.
    """
    joins = list(chosen)
    for i in range(len(words) - 1):
        left, right = forms[i], forms[i + 1]
        if _is_clitic(words[i + 1], right):
            joins[i] = FUSE
        elif left[-1:].isalpha() and right[:1].isalpha() and (fold(left), fold(right)) != ("can", "not"):
            joins[i] = joins[i] if "Abbr=Yes" in words[i + 1].feats else SPACE
        elif left in DASHES and i and joins[i - 1] != joins[i]:
            joins[i - 1] = joins[i] = SPACE
    return joins


def _is_name(word: Word, form: str) -> bool:
    if CAPITALISED.fullmatch(form) or (word.upos == "ADJ" and is_demonym(capitalize(form))):
        return True
    is_small = form in SMALL_WORDS or re.fullmatch(f"{PARTICLES}|al|bin|der|den", form)
    return word.upos == "PROPN" and form.isalpha() and not is_small


def _is_clitic(word: Word, form: str) -> bool:
    return word.upos in ("AUX", "PART", "PRON", "ADV") and form.replace("’", "'").startswith(("'", "n't"))


def _is_subject(words: Sequence[Word], i: int) -> bool:
    return i < len(words) and words[i].upos == "PRON" and words[i].relation.startswith("nsubj")
