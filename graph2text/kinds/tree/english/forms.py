"""The forms of a word whose tags are complete. Where there are several, the network chooses."""

import re
from collections.abc import Sequence

from graph2text.english import numerals
from graph2text.english.inflection import analyses, analysis_as, inflect, is_plural
from graph2text.graphs.trees import Word, features_of
from graph2text.kinds.tree.english.nominals import DEGREES, DEMONSTRATIVES
from graph2text.text.edits import fold
from graph2text.text.personal import ADDRESS

BE = ("am", "is", "are", "was", "were", "been", "being")
OWN_PLURALS = {
    "bacteria",
    "cattle",
    "debris",
    "offspring",
    "people",
    "personnel",
    "police",
    "regalia",
    "shrimp",
}
# Lemmas that are plural already ("clothes", "earnings"), peoples ("Japanese"), and units ("km").
UNCHANGING = re.compile(r"(?!(?:lens|summons)$).*[^aiosu]s|[A-Z].*ese|.*fish|[kcm]?[mg]|m[lL]")
ORDINALS = {numerals.words(n): numerals.ordinal(n) for n in (*range(1, 20), *range(20, 100, 10))}


def forms(word: Word, attested: Sequence[str]) -> list[str]:
    """`attested` are the treebank's. They count if the dictionary agrees, or the tree asks for a style."""
    features = features_of(word.feats)
    if attested and word.upos != "PROPN" and (features.get("Abbr") == "Yes" or "Style" in features):
        return list(attested)
    if word.upos == "PROPN" and [*attested] == [fold(word.lemma)]:  # "the Taliban"
        return [word.lemma]
    tag = _tag(word.upos, features)
    form = _form(word, features, tag)
    if (fold(form), word.upos) == ("not", "PART"):
        return [form, "n't"]
    if (fold(word.lemma), tag) == ("bear", "VBN"):
        return [form if features.get("Voice") == "Pass" else "borne"]  # "was born", but "has borne"
    variants = [
        other
        for other in (attested if tag and word.upos != "PROPN" and fold(word.lemma) != "be" else ())
        if any((each.lemma, each.tag) == (fold(word.lemma), tag) for each in analyses(other))
    ]
    return variants or [form]


def _tag(upos: str, features: dict[str, str]) -> str | None:
    """The Penn tag of its form, or None for the lemma itself."""
    kind, tense = features.get("VerbForm"), features.get("Tense")
    if upos in ("NOUN", "PROPN"):
        return "NNS" if features.get("Number") == "Plur" else None
    if upos in ("ADJ", "ADV"):
        return DEGREES[features["Degree"]][0] if features.get("Degree") in DEGREES else None
    if upos not in ("VERB", "AUX") or kind == "Inf" or features.get("Mood") == "Imp":
        return None
    if kind in ("Part", "Ger"):
        return "VBN" if tense == "Past" else "VBG"
    is_third = (features.get("Person"), features.get("Number"), features.get("Mood")) == ("3", "Sing", "Ind")
    return "VBD" if tense == "Past" else "VBZ" if is_third else None


def _form(word: Word, features: dict[str, str], tag: str | None) -> str:
    lemma, key = word.lemma, fold(word.lemma)
    if word.upos in ("VERB", "AUX") and key in ("be", *BE):
        return _be(features, tag) if key == "be" else lemma
    if word.upos in ("DET", "PRON") and features.get("Number") == "Plur":
        return DEMONSTRATIVES.get(key, "others" if (key, word.upos) == ("other", "PRON") else lemma)
    if features.get("NumType") == "Ord" and key in ORDINALS:
        return ORDINALS[key]
    if tag is None or ADDRESS.search(lemma) or not lemma[-1:].isalnum():
        return lemma
    if tag == "NNS":
        return (
            _plural_name(lemma)
            if word.upos == "PROPN"
            else lemma
            if _is_own_plural(lemma)
            else inflect(lemma, tag)
        )
    return lemma if tag.startswith("VB") and _is_inflected(key, tag) else inflect(lemma, tag)


def _be(features: dict[str, str], tag: str | None) -> str:
    person, number, mood = (features.get(name) for name in ("Person", "Number", "Mood"))
    if tag == "VBD":
        return "was" if number == "Sing" and person != "2" and mood != "Sub" else "were"
    if tag is None and mood == "Ind":
        return "am" if (person, number) == ("1", "Sing") else "are"
    return {"VBZ": "is", "VBN": "been", "VBG": "being"}.get(tag or "", "be")


def _is_own_plural(noun: str) -> bool:
    return (
        fold(noun) in OWN_PLURALS
        or bool(UNCHANGING.fullmatch(noun))
        or (is_plural(fold(noun)) and not noun.isupper())
    )


def _plural_name(name: str) -> str:
    """Treebanks differ on whether the lemma of "Alps" is "Alp". A name's own letters stay: "Kennedys"."""
    if fold(name).endswith("s") or _is_own_plural(name):
        return name
    if analysis_as(name, "NN"):
        return inflect(name, "NNS")
    return name + ("es" if name.endswith(("x", "z", "ch", "sh")) else "s")


def _is_inflected(lemma: str, tag: str) -> bool:
    """Whether a verb's lemma is this form already, as where a file has no lemmas."""
    if analysis_as(lemma, "VB"):
        return False
    return bool(analysis_as(lemma, tag)) or (tag != "VBZ" and lemma.endswith("ing" if tag == "VBG" else "ed"))
