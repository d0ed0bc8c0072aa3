"""Approximate deep-track inputs of an English treebank, as extra training data. They are made by rule.

Usage: python recipes/deep_inputs.py TREEBANK.conllu.gz > TRAIN.t2.conllu

Function words and punctuation are removed, and what they expressed becomes features of their heads.
Unlike the shared task's converter, this adds no node for an unsaid argument. Every word gets the
feature `Derived=Yes`, so that a model can tell these trees from the task's own.
"""

import gzip
import sys

import conllu
from conllu import Token

RELATIONS = {
    "ROOT": "root",
    "A1": "nsubj csubj",
    "A2": "obj ccomp xcomp nsubj:pass csubj:pass",
    "A3": "iobj",
    "A1INV": "amod advmod det nummod acl:relcl",
    "A2INV": "cc mark acl",
    "LIST": "conj list",
    "NAME": "flat compound fixed",
    "PARATAXIS": "parataxis",
    "ADDRESSEE": "vocative",
    "GOESWITH": "goeswith",
}
DEEP = {relation: deep for deep, relations in RELATIONS.items() for relation in relations.split()}
EXPRESSED = {
    "the": {"Definite": "Def"},
    "a": {"Definite": "Ind"},
    "have": {"Aspect": "Perf"},
    "will": {"Tense": "Fut"},
    **{modal: {"Mood": "Pot"} for modal in ("can", "could", "may", "might")},
    **{modal: {"Mood": "Nec"} for modal in ("shall", "should", "must")},
    "would": {"Mood": "Cnd"},
}
KEPT_FEATURES = {"Number", "Degree", "Tense", "PronType", "NumType", "Poss", "Person"}


def is_omitted(word: Token, head: Token) -> bool:
    relation = word["deprel"].split(":")[0]
    if relation == "mark":
        return word["lemma"] == "that" or (word["lemma"] == "to" and head["deprel"] != "advcl")
    if relation == "det":
        return word["lemma"] in ("a", "the")
    is_relative = (word["feats"] or {}).get("PronType") == "Rel"
    return is_relative or relation in ("punct", "case", "aux", "cop", "expl")


def features(word: Token, omitted: list[Token]) -> dict[str, str]:
    """A word's own, and those of its omitted dependents."""
    feats = {name: value for name, value in (word["feats"] or {}).items() if name in KEPT_FEATURES}
    if word["upos"] in ("VERB", "AUX"):
        feats = {name: value for name, value in feats.items() if name == "Tense"}
    for dependent in omitted:
        own = dependent["feats"] or {}
        if dependent["deprel"] in ("aux", "aux:pass", "cop") and own.get("VerbForm") == "Fin":
            feats["Tense"] = own.get("Tense", "Pres")
        if (dependent["deprel"], dependent["lemma"]) == ("aux", "be"):
            feats["Aspect"] = "Prog"
        feats |= EXPRESSED.get(dependent["lemma"], {})
    return feats


def deep_rows(words: dict[int, Token]) -> list[str]:
    gone = {i for i, word in words.items() if word["head"] and is_omitted(word, words[word["head"]])}
    gone |= {i for i, word in words.items() if word["head"] in gone and word["deprel"] == "fixed"}
    heads = {i: word["head"] for i, word in words.items() if i not in gone}
    for i in heads:
        while heads[i] in gone:
            heads[i] = words[heads[i]]["head"]
    relations = {
        i: DEEP.get(words[i]["deprel"]) or DEEP.get(words[i]["deprel"].split(":")[0], "AM") for i in heads
    }
    ids = {old: new for new, old in enumerate([0, *heads])}
    rows = []
    for i, head in heads.items():
        word = words[i]
        feats = features(word, [words[j] for j in sorted(gone) if words[j]["head"] == i])
        feats["Derived"] = "Yes"
        if not head:
            feats["ClauseType"] = "Int" if words[len(words)]["form"] == "?" else "Dec"
        side = [j for j in heads if heads[j] == head and (j < head) == (i < head)]
        hinted = sorted((j for j in side if relations[j] in ("NAME", "LIST")), key=lambda j: abs(j - head))
        if i in hinted and [relations[j] for j in hinted] != ["LIST"]:
            feats["lin"] = f"{'-' if i < head else '+'}{hinted.index(i) + 1}"
        cell = "|".join(f"{name}={value}" for name, value in feats.items())
        cells = (
            ids[i],
            word["lemma"],
            "_",
            word["upos"],
            "_",
            f"{cell}|original_id={i}",
            ids[head],
            relations[i],
        )
        rows.append("\t".join(map(str, cells)) + "\t_\t_\n")
    return rows


if __name__ == "__main__":
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            print("".join(deep_rows({word["id"]: word for word in sentence if isinstance(word["id"], int)})))
