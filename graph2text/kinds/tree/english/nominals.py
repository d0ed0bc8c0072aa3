"""Pronouns, determiners, nouns and adjectives, and the person and number that a verb agrees with."""

import re
from typing import NamedTuple

from graph2text.english.inflection import analysis_as, is_adjective, is_plural, listed_form
from graph2text.english.negation import ANY_NEGATION, NEGATIVE_AFFIX
from graph2text.kinds.tree.english.tokens import Token

SUBJECT, OBJECT, DETERMINER, INDEPENDENT, REFLEXIVE = range(5)


class Person(NamedTuple):
    person: str
    number: str
    gender: str = ""


PRONOUNS = {
    Person("1", "Sing"): ("I", "me", "my", "mine", "myself"),
    Person("1", "Plur"): ("we", "us", "our", "ours", "ourselves"),
    Person("2", "Sing"): ("you", "you", "your", "yours", "yourself"),
    Person("2", "Plur"): ("you", "you", "your", "yours", "yourselves"),
    Person("3", "Sing", "Masc"): ("he", "him", "his", "his", "himself"),
    Person("3", "Sing", "Fem"): ("she", "her", "her", "hers", "herself"),
    Person("3", "Sing", "Neut"): ("it", "it", "its", "its", "itself"),
    Person("3", "Plur"): ("they", "them", "their", "theirs", "themselves"),
}
# The first person and role that has each form.
BY_FORM = {
    form.lower(): (person, role)
    for person, forms in reversed(PRONOUNS.items())
    for role, form in reversed(list(enumerate(forms)))
}
THIRD, PLURAL = Person("3", "Sing"), Person("3", "Plur")
DEMONSTRATIVES = {"this": "these", "that": "those"}
PLURAL_WORDS = {"these", "those", "many", "several", "few", "both", "others"}
# Words of quantity, which take the number of what they measure: "half of the children are".
QUANTITIES = {"all", "any", "some", "most", "more", "none", "half", "lot", "plenty", "rest", "majority"}
QUANTITIES |= {"percent", "%", "third", "quarter", "couple", "number"}
PLURAL_TAGS = ("NNS", "NNPS")
DEGREES = {"Cmp": ("JJR", "more"), "Sup": ("JJS", "most")}
DEGREE_TAGS = {"JJR": "Cmp", "RBR": "Cmp", "JJS": "Sup", "RBS": "Sup"}
COMPARED = {"much": "more most", "many": "more most", "very": "more most", "little": "less least"}
COMPARED |= {"well": "better best", "badly": "worse worst", "far": "further furthest"}
ONE_SYLLABLE = re.compile(r"[^aeiouy]*[aeiouy]+[^aeiouy]*e?")


def complete_nominal(token: Token) -> None:
    """Anything but a verb. Its head must be complete."""
    features = token.features
    if token.upos in ("PRON", "DET") and (token.key in BY_FORM or token.key == "-pron-"):
        _complete_pronoun(token)
    elif token.upos in ("PRON", "DET") and token.key in DEMONSTRATIVES and token.head:
        if token.relation == "det" and "Number" not in features and (number := number_of(token.head)):
            features["Number"] = number
    elif token.key == "who":
        token.form = (
            "whose" if token.relation == "nmod:poss" else "whom" if features.get("Case") == "Acc" else None
        )
    elif token.upos in ("NOUN", "PROPN"):
        if number := number_of(token):
            features["Number"] = "Ptan" if features.get("Number") == "Ptan" else number
        is_possessor = features.pop("Case", "") == "Gen" and token.base == "nmod"
        if is_possessor and not token.below("case") and not token.key.endswith(("'s", "'")):
            token.add("case", "'s", "PART", "POS")
    elif token.upos in ("ADJ", "ADV"):
        _complete_degree(token)
    if features.get("Polarity") == "Neg" and not is_negative(token):
        if token.upos not in ("ADJ", "ADV"):
            raise token.refuse("Polarity=Neg", "it is no verb, predicate, adjective or adverb")
        negate(token)
    if features.get("Tense") == "Fut":
        raise token.refuse("Tense=Fut", "it is no verb and has no copula")


def is_negative(token: Token) -> bool:
    """Whether its lemma or a dependent is a negative word already."""
    if (
        ANY_NEGATION.fullmatch(token.key)
        or token.upos == "INTJ"
        or token.has("not", "never", "no", "neither")
    ):
        return True
    return (
        token.upos not in ("VERB", "AUX")
        and bool(NEGATIVE_AFFIX.fullmatch(token.key))
        and _is_derived(token.key)
    )


def negate(token: Token) -> None:
    token.features.pop("Polarity", None)
    token.add("advmod", "not", "PART", "RB", "Polarity=Neg").form = "not"


def number_of(noun: Token) -> str | None:
    """ "Sing" or "Plur", as far as its own tags and its dependents tell."""
    if stated := noun.features.get("Number"):
        return "Sing" if stated in ("Sing", "Coll") else "Plur"
    if noun.xpos.startswith("NN"):
        return "Plur" if noun.xpos in PLURAL_TAGS else "Sing"
    return _counted(noun) if noun.upos == "NOUN" and noun.base != "compound" else None


def agreement(subject: Token) -> Person | None:
    """What a verb takes from its subject, or None if the subject does not say."""
    if conjuncts := _conjuncts(subject):
        if not any(word.has("or", "nor") for word in (subject, *conjuncts)):
            return PLURAL
        return (
            PLURAL if PLURAL in map(_own_agreement, (subject, *conjuncts)) else _own_agreement(conjuncts[-1])
        )
    if subject.key in ("who", "which", "that") and subject.head:
        clause = subject.head
        while clause.base == "conj" and clause.head:
            clause = clause.head
        if clause.base == "acl" and clause.head:
            return _own_agreement(clause.head)
    return _own_agreement(subject)


def _own_agreement(word: Token) -> Person | None:
    if word.upos == "PRON" and (found := _pronoun(word)):
        person, role = found
        return None if role == INDEPENDENT else Person(person.person, person.number)
    if word.key in QUANTITIES and not (word.key == "number" and word.has("the")):
        wholes = [child for child in word.below("nmod") if child.has("of")]
        wholes += [whole for child in word.below("prep") if child.key == "of" for whole in child.children]
        return _own_agreement(wholes[0]) if wholes else None
    if word.key in PLURAL_WORDS or (
        word.upos == "NUM" and word.key not in ("one", "1") and word.below("nmod")
    ):
        return PLURAL
    if word.upos in ("NOUN", "PROPN", "PRON", "DET") and (number := number_of(word)):
        return Person("3", number)
    if word.upos == "NOUN":
        return PLURAL if is_plural(word.key) else None
    return THIRD if word.upos in ("PROPN", "VERB", "AUX") or word.key in ("this", "that", "one") else None


def _conjuncts(word: Token) -> list[Token]:
    """They may hang from it, or each from the one before."""
    found = word.below("conj")
    for conjunct in found:
        found += conjunct.below("conj")
    return found


def _counted(noun: Token) -> str | None:
    for child in noun.below("det", "nummod"):
        if child.key in ("a", "one", "1", "each", "every") or child.features.get("Number") == "Sing":
            return None if noun.has("few", "couple") else "Sing"
        if child.key in PLURAL_WORDS or child.features.get("Number") == "Plur":
            return "Plur"
        if child.base == "nummod" and child.key.isalpha():  # digits may be a label: "page 2"
            return "Plur"
    return None


def _pronoun(token: Token) -> tuple[Person, int] | None:
    """A personal pronoun's person and role. Its features win over its lemma."""
    features = token.features
    if token.key not in BY_FORM and not (token.key == "-pron-" and "Person" in features):
        return None
    own, role = BY_FORM.get(token.key, (Person("3", "Sing", "Neut"), SUBJECT))
    person, number = features.get("Person", own.person), features.get("Number", own.number)
    gender = features.get("Gender", own.gender) if (person, number) == ("3", "Sing") else ""
    if (stated := Person(person, number, gender)) not in PRONOUNS or (own == PLURAL and gender == "Neut"):
        stated = own  # as for the singular "they"
    return stated, _role(token, role)


def _role(token: Token, of_lemma: int) -> int:
    features, first = token.features, token
    while first.base == "conj" and first.head and first.head.upos in ("PRON", "DET", "NOUN", "PROPN"):
        first = first.head
    modifies = first.relation in ("nmod:poss", "det") or token.xpos == "PRP$"
    if features.get("Reflex") == "Yes" or of_lemma == REFLEXIVE:
        return REFLEXIVE
    if modifies and (first is token or features.get("Poss") == "Yes" or of_lemma == DETERMINER):
        return DETERMINER
    if (
        features.get("Poss") == "Yes"
        or features.get("Case") == "Gen"
        or of_lemma in (DETERMINER, INDEPENDENT)
    ):
        return DETERMINER if first.base == "nmod" and not first.below("case") else INDEPENDENT
    if case := features.get("Case"):
        return SUBJECT if case == "Nom" else OBJECT
    is_subject = first.base in ("nsubj", "expl") or (not first.head and not first.children)
    return SUBJECT if is_subject else OBJECT


def _complete_pronoun(token: Token) -> None:
    if not (found := _pronoun(token)):
        raise token.refuse("lemma=-PRON-", "no `Person` says which pronoun it is")
    person, role = found
    forms, features = PRONOUNS[person], {"Person": person.person, "PronType": "Prs"}
    features |= {"Gender": person.gender} if person.gender else {}
    features |= {"Number": person.number} if person.person != "2" or role == REFLEXIVE else {}
    features |= {"Case": ("Nom", "Acc", "Gen", "", "Acc")[role]} if role != INDEPENDENT else {}
    features |= {"Poss": "Yes"} if role in (DETERMINER, INDEPENDENT) else {}
    features |= {"Reflex": "Yes"} if role == REFLEXIVE else {}
    features |= {name: token.features[name] for name in ("Polarity", "Tense") if name in token.features}
    token.form, token.features, token.upos = forms[role], features, "PRON"
    token.lemma = forms[(SUBJECT, SUBJECT, DETERMINER, DETERMINER, REFLEXIVE)[role]]
    token.xpos = "PRP$" if role == DETERMINER else "PRP"


def _complete_degree(token: Token) -> None:
    """A word without a comparative of its own gets "more" or "most"."""
    degree = token.features.get("Degree") or DEGREE_TAGS.get(token.xpos)
    if degree not in DEGREES:
        if token.upos == "ADJ":
            token.features.setdefault("Degree", "Pos")
        elif token.relation == "advmod" and "NumType" not in token.features:
            token.lemma = _adverb(token.lemma)
        return
    token.features["Degree"], (tag, adverb), word = degree, DEGREES[degree], token.key
    if token.has("more", "most", "less", "least") or word in ("more", "most", "less", "least"):
        token.form = {"more": adverb, "less": {"Cmp": "less", "Sup": "least"}[degree]}.get(word, token.lemma)
    elif word in COMPARED:
        token.form = COMPARED[word].split()[degree == "Sup"]
    elif analysis_as(word, tag) or (
        word.endswith(("er", "est", "first", "last")) and not listed_form(word, tag)
    ):
        token.form = token.lemma
    elif not (listed_form(word, tag) or ONE_SYLLABLE.fullmatch(word) or re.search("[^aeioul]y$", word)):
        token.features["Degree"], token.xpos = "Pos", "JJ" if token.upos == "ADJ" else "RB"
        token.add("advmod", adverb, "ADV", "RB" + tag[-1], f"Degree={degree}").form = adverb


def _adverb(lemma: str) -> str:
    """Some treebanks give an adverb the lemma of its adjective."""
    if not is_adjective(lemma) or analysis_as(lemma, "RB"):
        return lemma
    spellings = lemma + "ly", lemma + "ally", lemma[:-1] + "y", lemma[:-1] + "ily"
    return next((word for word in spellings if analysis_as(word, "RB")), lemma)


def _is_derived(word: str) -> bool:
    """Whether it is a known word with a negative affix, as some treebanks mark "unclear" and "useless"."""
    match = NEGATIVE_AFFIX.fullmatch(word)
    return bool(
        match
        and not word.startswith("a")
        and analysis_as(match[1] or match[2], "JJ", "NN", "VBN", "VBG", "RB")
    )
