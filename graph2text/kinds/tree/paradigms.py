"""Finding a word in the user's table of forms, whose features are UniMorph's and not UD's."""

import re
from functools import cache

from graph2text.graphs.trees import Word, features_of
from graph2text.kinds.tree.lexicon import Lexicon, tags_of
from graph2text.text.edits import fold

PARTS = {"NOUN": "N", "PROPN": "PROPN", "VERB": "V", "AUX": "V", "ADJ": "ADJ", "ADV": "ADV", "PRON": "PRO"}
PARTS |= {"DET": "DET", "NUM": "NUM", "ADP": "ADP"}
CASES = "Nom Acc Gen Dat Ins Voc Abl Ess Erg Abs Com Ben Equ"
# For each feature of UD, its values and UniMorph's names for them.
NAMES = {
    "Number": {"Sing": "SG", "Plur": "PL", "Dual": "DU"},
    "Person": {"1": "1", "2": "2", "3": "3"},
    "Case": {case: case.upper() for case in CASES.split()}
    | {"Loc": "ESS", "Par": "PRT", "Tra": "TRANS", "Abe": "PRIV", "Ter": "TERM"}
    | {"Ine": "IN+ESS", "Ill": "IN+ALL", "Ela": "IN+ABL", "Ade": "AT+ESS", "All": "AT+ALL"},
    "Tense": {"Pres": "PRS", "Past": "PST", "Imp": "PST", "Pqp": "PST", "Fut": "FUT"},
    "VerbForm": {"Inf": "NFIN", "Part": "V.PTCP", "Conv": "V.CVB", "Ger": "V.CVB", "Vnoun": "V.MSDR"},
    "Degree": {"Cmp": "CMPR", "Sup": "SPRL"},
    "Polarity": {"Neg": "NEG"},
    "Mood": {"Ind": "IND", "Sub": "SBJV", "Imp": "IMP", "Cnd": "COND", "Opt": "OPT", "Pot": "POT"},
    "Gender": {"Masc": "MASC", "Fem": "FEM", "Neut": "NEUT"},
    "Aspect": {"Imp": "IPFV", "Perf": "PFV", "Prog": "PROG"},
    "Voice": {"Act": "ACT", "Pass": "PASS", "Mid": "MID"},
    "Definite": {"Def": "DEF", "Ind": "INDF"},
    "Animacy": {"Anim": "ANIM", "Inan": "INAN"},
}
FEATURE_OF = {name: feature for feature, names in NAMES.items() for name in names.values()}
MARKED = ("VerbForm", "Degree", "Polarity")  # a row and a word must both have one of these, or neither
REQUIRED = ("Number", "Person", "Case")  # a row that has one of these fits only a word that states it
UNMARKED = {"IND", "PFV", "ACT", "INDF", "POS"}  # what a word is taken to be if it does not say
MIN_EVIDENCE = 3  # lemmas that the treebank and the table must share, before they can be said to disagree


class FormTable:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._is_trusted = lexicon, cache(self._agrees_with_treebank)

    def forms(self, word: Word) -> list[str]:
        """Those of the rows that fit it best."""
        forms = self._find(fold(word.lemma), word.upos, word.feats)
        return forms if forms and self._is_trusted(tags_of(word)) else []

    def _find(self, lemma: str, upos: str, feats: str) -> list[str]:
        rows = self.lexicon.paradigms.get(lemma, {})
        fits = {row: fit for row in rows if (fit := _fit(row, upos, feats)) is not None}
        best = max(fits.values(), default=None)
        return list(dict.fromkeys(form for row, fit in fits.items() if fit == best for form in rows[row]))

    def _agrees_with_treebank(self, tags: str) -> bool:
        """A table may lack a distinction that the treebank makes, such as the gender of participles."""
        upos, *_, feats = tags.split(" ")
        pairs = (
            (seen, self._find(lemma, upos, feats)) for lemma, seen in self.lexicon.forms.get(tags, {}).items()
        )
        agreed = [not {*seen}.isdisjoint(listed) for seen, listed in pairs if listed]
        return len(agreed) < MIN_EVIDENCE or 2 * sum(agreed) >= len(agreed)


@cache
def _fit(row: str, upos: str, feats: str) -> tuple[int, int] | None:
    """How many features a row shares with a word, and minus how many others it has. None if they conflict."""
    names, features = set(re.findall(r"[^;(),|]+", row)), features_of(feats)
    wanted = {feature: NAMES[feature].get(value) for feature, value in features.items() if feature in NAMES}
    if features.get("Tense") == "Imp":
        wanted["Aspect"] = "IPFV"
    if features.get("VerbForm") == "Ger" and "V.PTCP" in names:  # as in English
        wanted |= {"VerbForm": "V.PTCP", "Tense": "PRS"}
    if PARTS.get(upos) not in {name.partition(".")[0] for name in names}:
        return None
    for feature in NAMES:
        stated = {name for name in names if FEATURE_OF.get(name) == feature}
        must_agree = feature in MARKED or (stated and (feature in REQUIRED or feature in wanted))
        if must_agree and wanted.get(feature) not in (stated or {None}):
            return None
    shared = names & {*wanted.values()}
    return len(shared), -len(names - shared - UNMARKED)
