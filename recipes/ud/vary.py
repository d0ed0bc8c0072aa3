"""A treebank's trees, annotated as other treebanks and parsers would. The sentences stay as they are.

Usage: python -m recipes.ud.vary TREEBANK SEED >varied.conllu

Each variation is made to a share of the trees. Training itself varies features and the heads of marks.
"""

import gzip
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass

VERSION_1 = {"obj": "dobj", "obl": "nmod", "fixed": "mwe", "flat": "name", "obl:agent": "nmod"}
PASSIVES = {"nsubj:pass": "nsubjpass", "csubj:pass": "csubjpass", "aux:pass": "auxpass"}
CLEAR = {"obj": "dobj", "iobj": "dative", "acl:relcl": "relcl", "compound:prt": "prt", "nmod:poss": "poss"}
CLEAR |= {"det:predet": "predet", "cc:preconj": "preconj", "discourse": "intj", "vocative": "npadvmod"}
CLEAR |= {"nmod:desc": "compound", "nsubj:outer": "nsubj", "advcl:relcl": "advcl", "list": "appos"}
# What belongs to a clause, and so hangs from its copula if that is the head.
OF_CLAUSE = {"nsubj", "csubj", "aux", "advcl", "mark", "punct", "parataxis", "discourse", "expl", "vocative"}


@dataclass(eq=False)
class Word:
    cells: list[str]
    place: int
    lemma: str
    upos: str
    relation: str
    head: "Word | None" = None

    @property
    def base(self) -> str:
        return self.relation.partition(":")[0]

    def line(self) -> str:
        head = str(self.head.place + 1 if self.head else 0)
        cells = self.cells
        return "\t".join([*cells[:2], self.lemma, self.upos, *cells[4:6], head, self.relation, "_", cells[9]])


Sentence = list[Word]


def below(head: Word, words: Sentence, *relations: str) -> Sentence:
    return [word for word in words if word.head is head and (not relations or word.base in relations)]


def promote(word: Word, relation: str) -> None:
    """Make a word the head of its head, which gets this relation."""
    assert (old := word.head)
    word.head, word.relation, old.head, old.relation = old.head, old.relation, word, relation


def lower_case_lemmas(words: Sentence) -> None:
    for word in words:
        word.lemma = word.lemma.lower()


def few_subtypes(words: Sentence) -> None:
    for word in words:
        is_kept = word.relation in (*PASSIVES, "acl:relcl", "compound:prt")
        if not is_kept and (word.relation != "nmod:poss" or word.upos != "PRON"):
            word.relation = word.base


def no_subtypes(words: Sentence) -> None:
    for word in words:
        word.relation = word.base


def compounds_as_modifiers(words: Sentence) -> None:
    for word in words:
        if word.relation == "compound":
            word.relation = "nmod"


def possessives_as_determiners(words: Sentence) -> None:
    for word in words:
        if word.upos == "PRON" and word.relation == "nmod:poss":
            word.upos = "DET"


def titles_as_heads(words: Sentence) -> None:
    """ "Mr" heads "Mr Smith", as the first word of any other name does."""
    for word in words:
        head = word.head
        is_name = head and word.upos == head.upos == "PROPN" and word.relation in ("compound", "nmod:desc")
        if (
            head
            and is_name
            and word.place + 1 == head.place
            and not below(head, words[: word.place], "compound")
        ):
            others = below(head, words)
            promote(word, "flat")
            for other in others:
                other.head = other.head if other is word else word


def version_1(words: Sentence) -> None:
    """The labels of UD 1, where a conjunction hangs from the first conjunct."""
    for word in words:
        if word.relation == "cc" and word.head and word.head.relation == "conj":
            word.head = word.head.head
    for word in words:
        relation = (VERSION_1 | PASSIVES).get(word.relation, word.relation.replace("obl:", "nmod:"))
        word.relation = "neg" if word.lemma == "not" and word.base == "advmod" else relation


def clear_style(words: Sentence) -> None:
    """As spaCy's English parsers annotate: prepositions and copulas are heads, and conjuncts form a chain."""
    for word in words:
        if word.relation == "cop" and (old := word.head):
            moved = [
                other
                for other in below(old, words)
                if other.base in OF_CLAUSE
                or other.place < word.place
                or other.lemma == "not"
                or (
                    other.base == "conj"
                    and below(other, words, "nsubj", "cop") + [other] * (other.upos == "VERB")
                )
            ]
            promote(word, "obl" if below(old, words, "case") else "acomp" if old.upos == "ADJ" else "attr")
            for other in moved:
                other.head = word if other is not word else word.head
    for head in words:
        parts = [word for word in below(head, words, "flat") if word.place > head.place]
        if parts and head.upos == "PROPN":
            others = below(head, words)
            promote(last := parts[-1], "compound")
            for other in others:
                if other is not last:
                    other.head, other.relation = last, "compound" if other in parts else other.relation
    for head in words:
        previous = head
        for conjunct in below(head, words, "conj") if head.relation != "conj" else []:
            for word in below(conjunct, words[: conjunct.place], "cc", "punct"):
                word.head = previous if word.base == "cc" or word.lemma in ",;" else conjunct
            conjunct.head, previous = previous, conjunct
    for word in words:
        if word.relation == "case" and word.upos != "PART" and (old := word.head):
            outside = [other for other in below(old, words) if other.place < word.place]
            promote(word, "pobj")
            if word.base in ("obl", "nmod", "pobj"):
                word.relation = "agent" if word.relation == "obl:agent" else "prep"
            for other in outside:
                other.head = word
    for word in words:
        if word.lemma == "not" and word.base == "advmod":
            word.relation = "neg"
        elif word.relation == "mark" and word.upos == "PART":
            word.relation = "aux"
        relation = (CLEAR | PASSIVES).get(word.relation, word.relation)
        word.relation = "npadvmod" if relation.startswith(("obl", "nmod:")) else relation


# At most one scheme of relations is chosen for a tree, with these chances.
SCHEMES = {few_subtypes: 0.25, no_subtypes: 0.05, version_1: 0.05, clear_style: 0.15}
VARIATIONS: dict[Callable[[Sentence], None], float] = {
    lower_case_lemmas: 0.25,
    titles_as_heads: 0.15,
    compounds_as_modifiers: 0.2,
    possessives_as_determiners: 0.15,
}


def vary(block: str, rng: random.Random) -> str:
    rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
    rows = [row for row in rows if "." not in row[0]]  # empty nodes
    words = [Word(row, int(row[0]) - 1, row[2], row[3], row[7]) for row in rows if row[0].isdigit()]
    for word in words:
        word.head = words[int(word.cells[6]) - 1] if word.cells[6] != "0" else None
    for variation, share in VARIATIONS.items():
        if rng.random() < share:
            variation(words)
    (scheme,) = rng.choices([*SCHEMES, None], [*SCHEMES.values(), 1 - sum(SCHEMES.values())])
    if scheme:
        scheme(words)
    lines = {word.cells[0]: word.line() for word in words}
    return "".join(lines.get(row[0], "\t".join(row)) + "\n" for row in rows)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    random_numbers = random.Random(int(sys.argv[2]))
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as file:
        for sentence in file.read().strip().split("\n\n"):
            print(vary(sentence, random_numbers))
