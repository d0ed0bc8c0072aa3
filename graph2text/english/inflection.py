"""English parts of speech and word forms.

They come from the lexicon of pyrealb (Guy Lapalme; CC BY 4.0), which is read as data. A word that it
lacks follows the regular rules. Forms are named by their Penn Treebank tags.

>>> inflect("sink", "VBD"), inflect("goose", "NNS"), inflect("blog", "VBG"), inflect("Salesman", "NNS")
('sank', 'geese', 'blogging', 'Salesmen')
>>> sorted(parts_of_speech("drink")), analyses("drank")
(['N', 'V'], [('drink', 'VBD')])
"""

import json
import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib.metadata import distribution
from os.path import commonprefix
from typing import Any, Literal

Tag = Literal["NNS", "VBZ", "VBD", "VBN", "VBG", "JJR", "JJS"]
VERB_TAGS: tuple[Tag, ...] = ("VBZ", "VBD", "VBN", "VBG")
TAGS: tuple[Tag, ...] = ("NNS", *VERB_TAGS, "JJR", "JJS")

# Where the lexicon lacks a verb, or has a wrong or archaic form: the lemma, its past and its participle.
VERBS = """awake awoke awoken, babysit babysat babysat, beget begot begotten, bespeak bespoke bespoken,
    bestride bestrode bestridden, bid bid bid, cleave cleaved cleft, dwell dwelt dwelt,
    forbid forbade forbidden, format formatted formatted, hang hung hung, input input input,
    kneel knelt knelt, knit knitted knitted, lie lay lain, light lit lit, mow mowed mown,
    output output output, overlie overlay overlain, sew sewed sewn, shit shat shat, sow sowed sown,
    stride strode stridden, strew strewed strewn, swell swelled swollen, tread trod trodden,
    typeset typeset typeset, unbend unbent unbent"""
# Regular verbs, to which the lexicon gives a wrong or archaic form.
REGULAR = """appall baa bless brake chide clothe crow distill embargo hew instill plummet rendezvous rosin ski
    torpedo veto whiz"""
# A noun and its plural, likewise.
NOUNS = """appendix appendices, antenna antennas, bureau bureaus, chile chiles, cilium cilia, denier deniers,
    die dice, dingo dingoes, fish fish, formula formulas, matrix matrices, medium media, modulus moduli,
    passerby passersby, phylum phyla, plateau plateaus, quiz quizzes, series series, shaman shamans,
    species species, standby standbys, tempo tempos"""
# A compound that the lexicon lacks is inflected as its last part is: "co-wrote", "backlogged", "bookshelves".
VERB_START = re.compile(
    r".+-|mis|(?:re|un|out|over|under|pre|fore|inter|up|back|de|co|dis|in|retro)(?=.{3})"
    r"|.{3,}?(?=(?:write|read|ride|cast|feed|bag|strap|stop)$)"
)
NOUN_START = re.compile(
    r".+[- ]|.{3,}?(?=(?:(?<!hu)man|woman|child|person|knife|wife|shelf|wolf|loaf|tooth|foot|mouse|hero)$)"
)
SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]*|.*qu)[aeiou][bdfgklmnprtvz]")


def parts_of_speech(word: str) -> frozenset[str]:
    """Those of a lemma, among N, V, A, Adv, P, D, Pro and C."""
    return frozenset(name for name, entry in _entries(word).items() if isinstance(entry, dict))


def is_countable(noun: str) -> bool:
    """False only for a noun that the lexicon knows as a mass noun."""
    return bool(_entries(noun).get("N", {}).get("cnt") != "no")


def inflect(lemma: str, tag: Tag) -> str:
    """The lexicon's form, or else the regular one. The stem keeps its capitals."""
    return listed_form(lemma, tag) or regular_form(lemma, tag)


@lru_cache(maxsize=2**14)
def listed_form(lemma: str, tag: Tag) -> str | None:
    """The form of a lemma that the lexicon has, alone or as the last part of a compound."""
    word = lemma.lower()
    if lemma.isupper() and tag == "NNS":  # an abbreviation
        return None
    if form := _forms(word).get(tag):
        stem = len(commonprefix([word, form]))
        return lemma[:stem] + form[stem:] if stem else form.capitalize() if lemma.istitle() else form
    start = NOUN_START.match(word) if tag == "NNS" else tag in VERB_TAGS and VERB_START.match(word)
    if start and (form := listed_form(lemma[start.end() :], tag)):
        return lemma[: start.end()] + form
    return None


def regular_form(lemma: str, tag: Tag) -> str:
    word = lemma.lower()
    has_final_y = re.search("[^aeiou]y$", word) and not lemma.isupper()
    if tag in ("NNS", "VBZ"):
        if has_final_y:
            return lemma[:-1] + "ies"
        if lemma.endswith("sis"):
            return lemma[:-2] + "es"
        takes_e = re.search("(s|x|z|ch|sh)$", lemma) or (tag == "VBZ" and re.search("[^aeiou]o$", lemma))
        return lemma + ("es" if takes_e else "s")
    ending = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "JJS": "est"}[tag]
    if tag == "VBG" and word.endswith("ie"):
        return lemma[:-2] + "ying"
    if lemma.endswith("e") and not (tag == "VBG" and re.search("[eoy]e$", word)):
        return lemma[:-1] + ending
    if has_final_y and tag != "VBG":
        return lemma[:-1] + "i" + ending
    return lemma + lemma[-1:] * bool(SHORT_SYLLABLE.fullmatch(word) and not lemma.isupper()) + ending


def analyses(form: str) -> list[tuple[str, Tag]]:
    """Each lemma of the lexicon that has this inflected form, with the form's tag."""
    return _by_form().get(form.lower(), [])


@cache
def _data(name: str) -> dict[str, Any]:
    """Importing pyrealb would load its French data too."""
    return dict(json.loads(distribution("pyrealb").locate_file(f"pyrealb/data/{name}-en.json").read_bytes()))


def _entries(word: str) -> dict[str, Any]:
    return dict(_data("lexicon").get(word) or _data("lexicon").get(word.lower(), {}))


@cache
def _corrections() -> dict[str, dict[Tag, str]]:
    forms: dict[str, dict[Tag, str]] = defaultdict(dict)
    for lemma, past, participle in map(str.split, VERBS.split(",")):
        forms[lemma] |= {"VBD": past, "VBN": participle}
    for lemma in REGULAR.split():
        forms[lemma] |= {tag: regular_form(lemma, tag) for tag in VERB_TAGS}
    for lemma, plural in map(str.split, NOUNS.split(",")):
        forms[lemma]["NNS"] = plural
    return dict(forms)


def _forms(word: str) -> dict[Tag, str]:
    """A table of the lexicon says what to cut from a lemma, and what each form adds."""
    entries, rules = _data("lexicon").get(word, {}), _data("rules")
    forms: dict[Tag, str] = {}
    if table := rules["conjugation"].get(entries.get("V", {}).get("tab")):
        for tag, tense in zip(VERB_TAGS, ("p", "ps", "pp", "pr"), strict=True):
            ending = table["t"].get(tense)
            ending = ending[2] if isinstance(ending, list) else ending  # the third person singular
            if ending is not None:
                forms[tag] = word.removesuffix(table["ending"]) + ending
    declined: dict[str, Tag] = {"p": "NNS", "co": "JJR", "su": "JJS"}
    for part in ("Adv", "A", "N"):
        table = rules["declension"].get(entries.get(part, {}).get("tab"), {})
        for row in table.get("declension", []):
            if name := declined.get(row.get("n") or row.get("f")):
                forms[name] = word.removesuffix(table["ending"]) + row["val"]
    return forms | _corrections().get(word, {})


@cache
def _by_form() -> dict[str, list[tuple[str, Tag]]]:
    found = defaultdict(list)
    for lemma in {**_data("lexicon"), **_corrections()}:
        for tag, form in _forms(lemma).items():
            found[form].append((lemma, tag))
    return dict(found)
