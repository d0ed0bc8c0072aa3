"""A tree from one of spaCy's English parsers, changed by rule to the conventions of EWT."""

from recipes.ud.vary import PASSIVES, Sentence, Word, below, promote

RELATIONS = {clear: universal for universal, clear in PASSIVES.items()} | dict(
    pair.split("=")
    for pair in """dobj=obj dative=iobj relcl=acl:relcl prt=compound:prt poss=nmod:poss predet=det:predet
    preconj=cc:preconj intj=discourse neg=advmod quantmod=advmod acomp=xcomp attr=xcomp oprd=xcomp pobj=obl
    prep=advmod agent=advmod pcomp=advcl meta=parataxis npadvmod=obl:unmarked""".split()
)
NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM")
CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”"}


def to_universal(words: Sentence) -> None:
    demote_prepositions(words)
    demote_copulas(words)
    flatten_conjuncts(words)
    for word in words:
        if word.relation == "aux" and word.lemma == "to":
            word.relation = "mark"
        elif word.relation == "nmod" and word.head and word.place < word.head.place:
            word.relation = "compound"
        elif word.relation == "attr" and word.head and below(word.head, words, "expl"):
            word.relation = "nsubj"
        word.relation = RELATIONS.get(word.relation, word.relation)
    hang_marks(words)


def replace_head(word: Word, relation: str, words: Sentence) -> None:
    """The word takes its head's place, with all that hung from it."""
    assert word.head
    others = [other for other in below(word.head, words) if other is not word]
    promote(word, relation)
    for other in others:
        other.head = word


def demote_prepositions(words: Sentence) -> None:
    for word in words:
        objects = [other for other in below(word, words, "pobj", "pcomp") if word.upos != "NOUN"]
        if not objects or not word.head:
            continue
        first, is_agent, modifies_noun = objects[0], word.relation == "agent", word.head.upos in NOMINAL
        is_clause = first.relation == "pcomp" and first.upos in ("VERB", "AUX")
        replace_head(first, "mark" if is_clause else "case", words)
        if first.relation in ("prep", "agent", "dative"):
            choices = ("acl", "advcl") if is_clause else ("nmod", "obl:agent" if is_agent else "obl")
            first.relation = choices[not modifies_noun]


def demote_copulas(words: Sentence) -> None:
    for word in words:
        if word.lemma == "be" and not below(word, words, "expl"):
            later = below(word, words[word.place :], "obl")
            if predicates := below(word, words, "attr", "acomp") or later:
                replace_head(predicates[0], "cop", words)
                word.upos = "AUX"


def flatten_conjuncts(words: Sentence) -> None:
    """Each hangs from the first, and a conjunction from the conjunct after it."""
    for word in words:
        if word.relation == "cc" and word.head:
            word.head = next(iter(below(word.head, words[word.place :], "conj")), word.head)
    for word in words:
        if word.relation == "conj" and word.head and word.head.relation == "conj":
            word.head = word.head.head


def ancestors(word: Word) -> Sentence:
    """From the root down to the word itself."""
    return [*ancestors(word.head), word] if word.head else [word]


def hang_marks(words: Sentence) -> None:
    """A pair hangs from what it encloses, and another mark from the phrase that it sets off."""
    marks = [word for word in words if word.relation == "punct" and not below(word, words)]
    others = [word for word in words if word not in marks]
    while marks:
        mark = marks.pop(0)
        before = [word for word in others if word.place < mark.place]
        after = [word for word in others if word.place > mark.place]
        closer = next((other for other in marks if other.lemma == CLOSERS.get(mark.lemma)), None)
        if closer and (inside := [word for word in after if word.place < closer.place]):
            marks.remove(closer)
            mark.head = closer.head = min(inside, key=lambda word: len(ancestors(word)))
        elif before and after:
            left, right = ancestors(before[-1]), ancestors(after[0])
            shared = sum(one is other for one, other in zip(left, right, strict=False))
            away_from_head = right if left[shared - 1].place < mark.place else left
            mark.head = away_from_head[min(shared, len(away_from_head) - 1)]
