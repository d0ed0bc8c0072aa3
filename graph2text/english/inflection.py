"""The parts of speech and the forms of English words, by Penn Treebank tags.

>>> inflect("write", "VBN"), inflect("ship", "VBD"), plural("place of birth"), singular("grandchildren")
('written', 'shipped', 'places of birth', 'grandchild')
>>> [(analysis.lemma, analysis.tag) for analysis in analyses("likes")]
[('like', 'VBZ'), ('like', 'NNS')]

The words are in `dictionary.tsv`, which `recipes/english/dictionary.py` builds. The file is searched and not
parsed, so it is ready in a millisecond.
"""

import re
from functools import cache, lru_cache
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

DICTIONARY = Path(__file__).with_name("dictionary.tsv")
TAGS = {
    "N": ("NN", "NNS"),
    "V": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "A": ("JJ", "JJR", "JJS"),
    "Adv": ("RB",),
}
PART_OF_SPEECH = {tag: part for part, tags in TAGS.items() for tag in tags}
DEGREES = ("JJR", "JJS")  # these forms exist only where the dictionary lists them
ENDINGS = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "JJS": "est"}
PREPOSITIONS = frozenset(
    """aboard about above across after against along alongside amid among around as at before behind below
    beneath beside between beyond by despite during for from in inside into near of off on onto opposite
    outside over past per since than through throughout to toward towards under until upon versus via with
    within without""".split()
)
# A compound that the dictionary lacks is inflected as its last part is: "co-wrote", "bookshelves".
VERB_START = re.compile(
    r".+-|mis|(?:re|un|out|over|under|pre|fore|inter|up|back|de|co|dis|in|retro)(?=.{3})"
    r"|.{3,}?(?=(?:write|read|ride|cast|feed|bag|strap|stop)$)"
)
NOUN_START = re.compile(
    r".+[- ]|.{3,}?(?=(?:(?<!hu)man|woman|child|person|knife|wife|shelf|wolf|loaf|tooth|foot|mouse|hero)$)"
)
SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]*|.*qu)[aeiou][bdfgklmnprtvz]")
# The head of a noun phrase is its last word before one of these.
AFTER_HEAD = re.compile(rf" (?=[a-z(])(?:(?:{'|'.join(sorted(PREPOSITIONS))}) |\()|,")


class Analysis(NamedTuple):
    lemma: str
    tag: str
    frequency: int  # of the lemma in this part of speech, in WordNet's tagged texts
    # Of a noun: WordNet's class, such as "person" or "time", and perhaps "mass".
    # Of a verb: "transitive", "intransitive" or both.
    features: frozenset[str]


class Headword(NamedTuple):
    frequency: int
    features: frozenset[str]
    irregular: dict[str, list[str]]  # by tag, the usual spelling first


def inflect(lemma: str, tag: str) -> str:
    """The dictionary's form, or else the regular one. "be" has those of the third person singular."""
    return listed_form(lemma, tag) or regular_form(lemma, tag)


@lru_cache(maxsize=2**14)
def listed_form(lemma: str, tag: str) -> str | None:
    """The form of a lemma that the dictionary has, alone or as the last part of a compound.

    The stem keeps its capitals.
    """
    word = lemma.lower()
    if lemma.isupper() and tag == "NNS":  # an abbreviation
        return None
    if headword := _headwords(word).get(PART_OF_SPEECH[tag]):
        if tag not in headword.irregular:
            return None if tag in DEGREES else regular_form(lemma, tag)
        form = headword.irregular[tag][0]
        stem = len(commonprefix([word, form]))
        return lemma[:stem] + form[stem:] if stem else form.capitalize() if lemma.istitle() else form
    start = compound_start(word, tag)
    last_part = listed_form(lemma[len(start) :], tag) if start else None
    return last_part and lemma[: len(start)] + last_part


def compound_start(word: str, tag: str) -> str:
    """What stands before the part that is inflected; empty if the word does not look like a compound."""
    start = NOUN_START.match(word) if tag == "NNS" else tag in TAGS["V"] and VERB_START.match(word)
    return start[0] if start else ""


def regular_form(lemma: str, tag: str) -> str:
    word, ending = lemma.lower(), ENDINGS.get(tag)
    if ending is None:
        return lemma
    if ending != "ing" and re.search("[^aeiou]y$", word) and not lemma.isupper():
        return lemma[:-1] + ("ies" if ending == "s" else f"i{ending}")
    if tag == "NNS" and lemma.endswith("sis"):
        return lemma[:-2] + "es"
    if ending == "s":
        takes_e = re.search("(s|x|z|ch|sh)$", lemma) or (tag == "VBZ" and re.search("[^aeiou]o$", lemma))
        return lemma + ("es" if takes_e else "s")
    if ending == "ing" and word.endswith("ie"):
        return lemma[:-2] + "ying"
    if lemma.endswith("e") and not (ending == "ing" and re.search("[eoy]e$", word)):
        return lemma[:-1] + ending
    return lemma + lemma[-1:] * bool(SHORT_SYLLABLE.fullmatch(word) and not lemma.isupper()) + ending


@lru_cache(maxsize=2**16)
def analyses(form: str) -> tuple[Analysis, ...]:
    """Every reading that the dictionary allows, the commonest first."""
    form = form.lower()
    found = [
        Analysis(lemma, tag, headword.frequency, headword.features)
        for lemma in _possible_lemmas(form)
        for part, headword in _headwords(lemma).items()
        for tag in TAGS[part]
        if form in headword.irregular.get(tag, [] if tag in DEGREES else [regular_form(lemma, tag)])
    ]
    return tuple(sorted(found, key=lambda analysis: -analysis.frequency))


def parts_of_speech(word: str) -> frozenset[str]:
    """Some of "N", "V", "A", "Adv" and "P"."""
    parts = {PART_OF_SPEECH[analysis.tag] for analysis in analyses(word)}
    return frozenset(parts | {"P"} if word.lower() in PREPOSITIONS else parts)


def analysis_as(word: str, *tags: str) -> Analysis | None:
    """The commonest reading that has one of these tags."""
    return next((analysis for analysis in analyses(word) if analysis.tag in tags), None)


def is_common_word(word: str) -> bool:
    """Whether the dictionary has it in lower case. Some names are such words too: Bill, China."""
    return bool(parts_of_speech(word))


def is_adjective(word: str) -> bool:
    """Whether it is an adjective at least as often as it is a noun."""
    adjective, noun = analysis_as(word, *TAGS["A"]), analysis_as(word, *TAGS["N"])
    return adjective is not None and (noun is None or adjective.frequency >= noun.frequency)


def is_participle(word: str) -> bool:
    return analysis_as(word, "VBN") is not None


def base_form(verb: str) -> str:
    """The base of a verb in the third person singular or the past, or else the word as it is."""
    finite = analysis_as(verb, "VBZ", "VBD")
    return finite.lemma if finite else verb


@lru_cache(maxsize=2**10)
def split_at_head(phrase: str) -> tuple[str, str, str]:
    """What stands before a noun phrase's head, the head, and what follows it.

    >>> split_at_head("main place of work")
    ('main ', 'place', ' of work')
    """
    end = found.start() if (found := AFTER_HEAD.search(phrase)) else len(phrase)
    start = phrase.rfind(" ", 0, end) + 1
    return phrase[:start], phrase[start:end], phrase[end:]


def is_plural(phrase: str) -> bool:
    head = split_at_head(phrase)[1]
    return _singular_word(head) != head or _is_listed_plural(head)


def _is_listed_plural(word: str) -> bool:
    """Whether it is a plural that the dictionary has as a noun of its own: `viewers`, `troops`."""
    if not re.fullmatch(r"[a-z]{3,}[^\Wsuica]s", word) or word.endswith(
        ("species", "means", "works", "corps")
    ):
        return False
    return bool(analysis_as(word[:-1], "NN")) and not is_mass_noun(word)


def singular(phrase: str) -> str:
    before, head, after = split_at_head(phrase)
    return before + _singular_word(head) + after


def plural(phrase: str) -> str:
    """A phrase stays as it is if it is plural already, or does not end in a letter."""
    before, head, after = split_at_head(phrase)
    if not head[-1:].isalpha() or is_plural(phrase):
        return phrase
    return before + inflect(head, "NNS") + after


def is_mass_noun(phrase: str) -> bool:
    """Whether it usually goes without "a": parking, sodium, free shipping."""
    noun = analysis_as(split_at_head(phrase)[1], "NN")
    return noun is not None and "mass" in noun.features


def _singular_word(word: str) -> str:
    prefix, hyphen, last = word.rpartition("-")
    if noun := analysis_as(last, "NN", "NNS"):
        lemma = last if noun.lemma == last.lower() else noun.lemma
        return prefix + hyphen + (lemma.capitalize() if last.istitle() else lemma)
    return re.sub(r"(?<=\w[^\Wsuia])s$", "", word)


def _possible_lemmas(form: str) -> list[str]:
    lemmas = [form, *(fields[1] for fields in _lines(form) if fields[0] == "see")]
    for ending in ("s", "es", "ed", "ing"):
        if form.endswith(ending) and (stem := form.removesuffix(ending)):
            lemmas += [stem, stem + "e", stem[:-1], stem[:-1] + "y", stem[:-1] + "ie", stem + "is"]
    return list(dict.fromkeys(lemmas))


@lru_cache(maxsize=2**16)
def _headwords(lemma: str) -> dict[str, Headword]:
    """By part of speech."""
    found = {}
    for part, *fields in _lines(lemma):
        if part != "see":
            frequency, features, *forms = fields
            irregular = {tag: spellings for tag, *spellings in map(str.split, forms)}
            found[part] = Headword(int(frequency), frozenset(features.split()), irregular)
    return found


def _lines(word: str) -> list[list[str]]:
    """The other fields of the lines that start with this word, found by bisection."""
    text, key = _dictionary(), f"{word}\t"
    low, high = text.index("\n\n") + 2, len(text)  # a blank line ends the notice of copyright
    while low < high:
        start = text.rfind("\n", 0, (low + high) // 2) + 1
        if text[start : start + len(key)] < key:
            low = text.index("\n", start) + 1
        else:
            high = start
    lines = []
    while text.startswith(key, low):
        end = text.index("\n", low)
        lines.append(text[low + len(key) : end].split("\t"))
        low = end + 1
    return lines


@cache
def _dictionary() -> str:
    return DICTIONARY.read_text("ascii")
