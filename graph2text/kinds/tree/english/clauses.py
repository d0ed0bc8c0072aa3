"""The verbs of a clause: the words that its features call for, and the form of each.

They make a chain, in which only the first can be finite and each decides the form of the next:

    will > have > been > being > eaten
"""

from graph2text.kinds.tree.english.nominals import THIRD, agreement, is_negative, negate
from graph2text.kinds.tree.english.tokens import Token

# The features of each form that is not finite.
NONFINITE = {
    "VB": {"VerbForm": "Inf"},
    "VBN": {"Tense": "Past", "VerbForm": "Part"},
    "VBG": {"Tense": "Pres", "VerbForm": "Part"},
}
FINITE = {"VBD": "Past", "VBP": "Pres", "VBZ": "Pres"}  # with the tense of each
MODAL_PASTS = {"can": "could", "may": "might", "shall": "should", "will": "would"}
MODALS = {*MODAL_PASTS, *MODAL_PASTS.values(), "must", "ought"}
MOODS = {"Cnd": "would", "Pot": "can", "Nec": "must"}
OF_FORM = ("Aspect", "Mood", "Number", "Person", "Tense", "VerbForm", "Voice")  # these features are set anew
OF_FINITE = ("Mood", "Number", "Person", "Tense")


def is_verb(token: Token) -> bool:
    return token.upos in ("VERB", "AUX")


def _is_modal(verb: Token) -> bool:
    """It is not, in "they can fruit"."""
    return verb.key in MODALS and (verb.upos == "AUX" or verb.xpos == "MD" or verb.base == "aux")


def is_auxiliary(token: Token) -> bool:
    return is_verb(token) and token.base in ("aux", "cop") and token.head is not None


def complete_clause(head: Token) -> None:
    """A verb or a predicate, with its auxiliaries."""
    copulas = [word for word in head.below("cop") if is_verb(word)]
    verbs = [word for word in head.below("aux") if is_verb(word)]
    is_main = is_verb(head) and not is_auxiliary(head)  # an auxiliary was completed with its own head
    for verb in (*verbs, *copulas, *[head] * is_main):
        _spell_out(verb, head)
    if is_auxiliary(head) or len(copulas) + is_main > 1:  # as in "the plan would be to go"
        for verb in (*verbs, *copulas, *[head] * is_main):
            _complete_alone(verb, head)
        return
    chain = sorted(verbs, key=_rank) + ([head] if is_main else copulas)
    if not chain:
        return
    if not is_main:  # a predicate's features are its clause's
        for name in ("Tense", "Mood") if "VerbForm" not in head.features else ():
            if name in head.features and chain[0].features.get(name) != "Fut":
                chain[0].features[name] = head.features.pop(name)
    is_negated = _take_negation(head, chain)
    _move_finite_features(chain)
    _add_auxiliaries(head, chain)
    if is_negated:
        if chain == [head] and head.key != "be" and not _is_modal(head) and _may_be_finite(head, head):
            _prepend(head, chain, "do")
        negate(head)
    for governor, verb in zip([None, *chain], chain, strict=False):
        _complete_verb(verb, _form_after(governor, verb, head) if governor else None, head)


def _spell_out(verb: Token, head: Token) -> None:
    """Some treebanks leave "'s" and "'d" as lemmas."""
    is_perfect = verb.base == "aux" and _stated_form(head) == "VBN" and not _is_passive(head)
    if verb.key in ("'s", "'d"):
        verb.features.setdefault("Tense", "Pres" if verb.key == "'s" else "Past")
        verb.lemma = "have" if is_perfect else "be" if verb.key == "'s" else "would"


def _complete_alone(verb: Token, head: Token) -> None:
    """A verb whose chain is not known."""
    if verb.features.get("Polarity") == "Neg" and not is_negative(head):
        raise verb.refuse("Polarity=Neg", "the tree does not show which verbs share its clause")
    if verb.features.get("Tense") == "Fut" and not head.has("will", "shall"):
        raise verb.refuse("Tense=Fut", "the tree does not show which verbs share its clause")
    _complete_verb(verb, _stated_form(verb), head)


def _rank(verb: Token) -> tuple[bool, int, bool]:
    """Its place in the chain."""
    kind = 0 if verb.key in MODALS else {"do": 1, "have": 2}.get(verb.key, 3 + (verb.relation == "aux:pass"))
    return verb.key not in MODALS and not _is_finite(verb), kind, _stated_form(verb) == "VBG"


def _is_finite(verb: Token) -> bool:
    """Whether its own tags say so."""
    features = verb.features
    if "VerbForm" in features:
        return features["VerbForm"] == "Fin"
    if "Mood" in features or features.get("Tense") in ("Fut", "Pqp"):
        return True
    return verb.xpos not in NONFINITE if "Tense" in features else verb.xpos in (*FINITE, "MD")


def _stated_form(verb: Token) -> str | None:
    """The form that its own tags give it, if they say that it is not finite."""
    kind, tense = verb.features.get("VerbForm"), verb.features.get("Tense")
    if _is_finite(verb):
        return None
    if kind == "Part":
        if tense or verb.features.get("Voice") == "Pass":
            return "VBG" if tense == "Pres" else "VBN"
        return verb.xpos if verb.xpos in ("VBG", "VBN") else None
    if kind:
        return "VB" if kind == "Inf" else "VBG"
    return verb.xpos if verb.xpos in NONFINITE else None


def _is_past(verb: Token) -> bool:
    return verb.features.get("Tense") in ("Past", "Imp")


def _has_to(head: Token) -> bool:
    return any(word.key == "to" for word in head.below("mark", "aux"))


def _is_passive(head: Token) -> bool:
    return head.features.get("Voice") == "Pass" or bool(head.below("nsubj:pass", "csubj:pass", "aux:pass"))


def _may_be_finite(verb: Token, head: Token) -> bool:
    """For the first verb of a chain."""
    if _is_finite(verb) or _stated_form(verb) or "VerbForm" in verb.features:
        return _is_finite(verb)
    return not _has_to(head) and (_subject(verb, head) is not None or head.head is None)


def _take_negation(head: Token, chain: list[Token]) -> bool:
    """Whether a feature negates the clause, and no word does so yet."""
    marked = [word for word in (head, *chain) if word.features.get("Polarity") == "Neg"]
    is_said = any(map(is_negative, marked)) or head.has("not", "never")
    for word in marked:
        word.features.pop("Polarity", None)
    return bool(marked) and not is_said


def _move_finite_features(chain: list[Token]) -> None:
    """A tense or a mood on a later verb is the clause's, so the first verb must show it."""
    first, was_finite = chain[0], _is_finite(chain[0])
    for verb in chain[1:]:
        gives_all = _is_finite(verb) and not was_finite and first.key not in MODALS
        for name in OF_FINITE:
            if (value := verb.features.get(name)) and (gives_all or value in ("Fut", *MOODS)):
                first.features[name] = "Fut" if first.features.get(name) == "Fut" else value
        if (
            was_finite and _is_finite(verb) and _is_past(verb)
        ):  # a participle that was tagged as a past: "was kept"
            verb.features |= NONFINITE["VBN"]


def _add_auxiliaries(head: Token, chain: list[Token]) -> None:
    """For the features that English expresses by a word."""
    first, last = chain[0], chain[-1]
    features, is_finite = dict(first.features), _is_finite(first)
    mood, tense, voice = features.get("Mood", "Ind"), features.get("Tense"), last.features.get("Voice", "Act")
    if mood not in ("Ind", "Imp", "Sub", *MOODS):
        raise first.refuse(f"Mood={mood}", "English has no such mood")
    if voice not in ("Act", "Pass", "Mid"):
        raise last.refuse(f"Voice={voice}", "English has no such voice")
    if chain == [head] and _may_be_finite(head, head):
        is_inherited = head.base == "conj" and head.head and head.head.below("aux:pass") and not is_finite
        if _is_passive(head) and not is_inherited:
            _prepend(head, chain, "be", "aux:pass")
        if is_finite and features.get("Aspect") == "Prog":
            _prepend(head, chain, "be")
    if (
        is_finite
        and (tense == "Pqp" or features.get("Aspect") == "Perf")
        and chain[0].key not in ("have", *MODALS)
    ):
        _prepend(head, chain, "have")
    if tense == "Pqp":
        chain[0].features["Tense"] = "Past"
    if modal := MOODS.get(mood) or ("will" if tense == "Fut" else None):
        feature = f"Mood={mood}" if mood in MOODS else "Tense=Fut"
        if not _may_be_finite(chain[0], head) or mood == "Imp":
            raise first.refuse(feature, "it is an imperative, an infinitive or a participle")
        if chain[0].key == "do" and chain[0] is not head:
            chain[0].lemma, chain[0].given = modal, chain[0].given._replace(lemma=modal)
        elif not _is_modal(chain[0]):
            _prepend(head, chain, modal)
        elif modal == "will" and chain[0].key not in ("will", "shall"):
            raise first.refuse(feature, f"`{chain[0].lemma}` has no future")


def _prepend(head: Token, chain: list[Token], lemma: str, relation: str = "aux") -> None:
    """The new auxiliary takes over the finite features."""
    old, new = chain[0], head.add(relation, lemma, "AUX", "_")
    new.features = {name: old.features.pop(name) for name in OF_FINITE if name in old.features}
    if old.xpos in FINITE:
        new.features.setdefault("Tense", FINITE[old.xpos])
    new.features["VerbForm"], old.xpos = "Fin", "_"
    old.features.pop("VerbForm", None)
    if lemma == "be" and relation == "aux":
        old.features |= NONFINITE["VBG"]
    chain.insert(0, new)


def _form_after(governor: Token, verb: Token, head: Token) -> str:
    stated = _stated_form(verb)
    if stated == "VB" and _has_to(head):  # "is to go"
        return stated
    if governor.key in ("do", *MODALS):
        return "VB"
    if governor.key in ("have", "get") or governor.relation == "aux:pass":
        return "VBN"
    if stated in ("VBG", "VBN"):
        return stated
    return "VBN" if verb is head and (_is_passive(head) or head.below("obl:agent")) else "VBG"


def _complete_verb(verb: Token, tag: str | None, head: Token) -> None:
    """Give it the tags that EWT would. `tag` is the form that the verb before it calls for."""
    stated, is_finite = dict(verb.features), _may_be_finite(verb, head)
    tag = tag or _stated_form(verb) or (None if is_finite else _implied_form(verb, head))
    if _is_modal(verb):
        verb.lemma = MODAL_PASTS.get(verb.key, verb.lemma) if _is_past(verb) else verb.lemma
        if _is_past(verb) and verb.key in ("must", "ought"):
            raise verb.refuse("Tense=Past", f"`{verb.lemma}` has no past")
        xpos, features = "MD", {"VerbForm": "Fin"}
    elif tag:
        xpos, features = tag, dict(NONFINITE[tag])
        if tag == "VBG" and stated.get("VerbForm") == "Ger" and not head.below("aux"):
            features = {"VerbForm": "Ger"}
        if tag == "VBN" and verb is head and (_is_passive(head) or not head.below("aux")):
            features["Voice"] = "Pass"
    elif is_finite:
        xpos, features = _finite_tags(verb, head)
    else:
        return
    verb.xpos, verb.features = xpos, {k: v for k, v in stated.items() if k not in OF_FORM} | features


def _implied_form(verb: Token, head: Token) -> str | None:
    """For a first verb that is not finite and does not state its form."""
    if _has_to(head):
        return "VB"
    if _is_passive(head) or head.below("obl:agent"):
        return "VBN"
    if head.base == "conj" and head.head and head.head.xpos in NONFINITE:
        return head.head.xpos
    return None


def _finite_tags(verb: Token, head: Token) -> tuple[str, dict[str, str]]:
    """An XPOS and features. Without a tense they are incomplete, and the model's tagger chooses one."""
    stated, subject = verb.features, _subject(verb, head)
    tense = "Past" if _is_past(verb) else stated.get("Tense") or FINITE.get(verb.xpos)
    if not tense and head.base == "conj" and head.head:
        tense = next((FINITE[w.xpos] for w in (*head.head.children, head.head) if _leads(w, head.head)), None)
    mood = stated.get("Mood") or ("Ind" if subject or tense or "Person" in stated else "Imp")
    if mood == "Imp":
        return "VB", {"Mood": "Imp", "VerbForm": "Fin"}
    own = {"VBZ": THIRD, "VBP": THIRD._replace(number="Plur")}.get(verb.xpos)
    implied = agreement(subject) if subject else None
    if (
        verb.given.feats == "_"
        and own
        and not any(word.given.feats != "_" for word in (head, *head.children))
    ):
        implied = implied if implied and (implied == THIRD) == (own == THIRD) else own  # only XPOS is known
    implied = implied or own or THIRD
    person, number = stated.get("Person", implied.person), stated.get("Number", implied.number)
    features = {"Mood": mood, "Number": number, "Person": person, "VerbForm": "Fin"}
    if not tense:
        return "_", features
    is_third = (person, number, mood) == ("3", "Sing", "Ind")
    xpos = "VBD" if tense == "Past" else "VBZ" if is_third else "VBP" if mood == "Ind" else "VB"
    return xpos, features | {"Tense": tense}


def _leads(verb: Token, head: Token) -> bool:
    """Whether it is the finite verb of that head's clause."""
    return verb.xpos in FINITE and (verb is head or is_auxiliary(verb))


def _subject(verb: Token, head: Token) -> Token | None:
    """A conjoined clause may share it with the first."""
    while True:
        subjects = head.below("nsubj", "csubj") or (head.below("attr") if head.has("there") else [])
        is_outer = verb.base == "cop"
        subjects.sort(key=lambda subject: subject.relation.endswith(":outer") != is_outer)
        dummies = [word for word in head.below("expl") if word.key == "it"]
        if found := dummies or subjects:
            return found[0]
        if head.base != "conj" or head.head is None:
            return None
        head = head.head
