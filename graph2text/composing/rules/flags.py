"""Properties whose value is true or false. Each gives a statement and its denial."""

from graph2text.composing.rules.words import (
    BE,
    DETERMINERS,
    DO,
    EVENTS,
    HAVE,
    INTRANSITIVE,
    MODALS,
    STATES,
    is_adverb,
    is_base_verb,
    is_noun_phrase,
    is_past,
    is_quality,
    is_verb,
    with_article,
)
from graph2text.english.inflection import (
    PREPOSITIONS,
    analysis_as,
    base_form,
    inflect,
    is_mass_noun,
    is_plural,
)
from graph2text.english.nouns import noun_class

Answers = tuple[str, str]

# With a noun before them, these still describe the subject: "gluten free", and unlike "parking available".
COMPOUNDING = frozenset(
    """accessible approved based bound capable certified compatible compliant controlled dependent driven
    efficient eligible exempt free friendly funded grown made neutral only operated owned powered proof
    protected ready related resistant reviewed run safe sensitive tested tolerant washable wrapped""".split()
)
# After a noun, these make the noun the object of a verb: "pets allowed" is "allows pets".
TAKEN = frozenset("accepted allowed included needed offered permitted provided required supported".split())
# A noun alone may be what the subject is or what it has. People are the first, and mass nouns the second.
KINDS = frozenset(
    """admin bestseller bug capital charity convertible coupe draft duplicate fork franchise gift hatchback
    holiday hybrid island minivan nonprofit outlier pickup remake sedan sequel startup SUV suv template truck
    van wagon weekend""".split()
)
FITTINGS = frozenset(
    """airbag alarm attic backlight balcony basement bathtub battery camera cellar dishwasher doorman driveway
    dryer elevator fence fireplace freezer fridge garage garden GPS guestroom gym keyboard kitchen lid lift
    microphone microwave mortgage oven patio playground pool porch radio sauna shower spa sunroof terrace
    timer touchscreen TV warranty washer webcam yard""".split()
)
SET_PHRASES = ("first class", "full time", "open source", "part time", "read only", "real time", "sold out")
NEGATIVE = frozenset("no non not never without cannot".split())


def sentences(words: list[str]) -> Answers | None:
    """None if in doubt."""
    words = words[:-1] if words[-1] in ("flag", "indicator", "ind", "yn", "bool") else words
    if not words or NEGATIVE.intersection(words) or words[-1] in PREPOSITIONS - {"in", "off", "on"}:
        return None
    first, rest = words[0], words[1:]
    if first in BE and rest:
        return _be("was" if first in ("was", "were") else "is", _complement(rest))
    if first in HAVE and rest:
        return _have(first, rest)
    if first in (*DO, *MODALS) and rest and analysis_as(rest[0], "VB"):
        if first in DO:
            return _verb(inflect(rest[0], "VBD" if first == "did" else "VBZ"), rest[1:])
        denial = "cannot" if first == "can" else f"{first} not"
        return _answers(" ".join(words), " ".join([denial, *rest]))
    if rest and (is_verb(first) or is_adverb(rest[0]) and analysis_as(first, "VBZ")):
        return _verb(first, rest)
    if len(words) == 1:
        return _word(first)
    if is_base_verb(first):
        return _verb(inflect(first, "VBZ"), rest)
    return _phrase(words)


def _word(word: str) -> Answers | None:
    if is_past(word):
        return _participle(word, [])
    if word in KINDS:
        return _be("is", with_article([word]))
    if is_quality(word):
        return _be("is", word)
    if is_verb(word) or (word.endswith("s") and base_form(word) in ("smoke", "drink", "exercise", "travel")):
        return _verb(word, [])
    return _noun([word])


def _phrase(words: list[str]) -> Answers | None:
    *before, last = words
    phrase = " ".join(words)
    is_placed = words[0] in ("in", "on", "at", "under", "for", "out", "off", "over") and not is_past(last)
    if is_placed or last in COMPOUNDING or phrase in SET_PHRASES:
        return _be("is", phrase)
    if all(map(is_adverb, before)) and (is_past(last) or analysis_as(last, "JJ")):
        return _be("was" if before[0] in ("previously", "formerly", "recently") else "is", phrase)
    if words[1] in PREPOSITIONS:
        if is_past(words[0]):
            return _participle(words[0], words[1:])
        return _be("is", phrase) if is_quality(words[0]) else None
    if is_noun_phrase(before) and not is_quality(before[-1]):
        noun = " ".join(before)
        if last in TAKEN:
            return _verb(inflect(base_form(last), "VBZ"), before)
        if last in ("available", "enabled", "disabled", "installed", "present"):
            return _have(
                "has", [noun if last.endswith("abled") else with_article(before), last], is_whole=True
            )
        if is_past(last) or is_quality(last):
            be = "are" if is_plural(noun) else "is"
            return f"The {noun} of {{subject}} {be} {last}.", f"The {noun} of {{subject}} {be} not {last}."
    return _noun(words) if is_noun_phrase(words) and not is_past(words[0]) else None


def _noun(words: list[str]) -> Answers | None:
    head, phrase = words[-1], " ".join(words)
    if head in FITTINGS or is_mass_noun(phrase) and noun_class(head) not in ("act", "cognition", "group"):
        return _have("has", words)
    if is_plural(head) and noun_class(head) == "artifact":
        return _have("has", words)
    if head in ("parking", "shipping", "heating", "seating", "conditioning", "delivery", "access"):
        return _have("has", words)
    is_kind = head in KINDS or head == "car" and len(words) > 1 or noun_class(head) == "person"
    return _be("is", with_article(words)) if is_kind and not is_plural(phrase) else None


def _participle(word: str, rest: list[str]) -> Answers | None:
    verb = analysis_as(word, "VBD")
    is_active = verb and (
        verb.lemma in (*INTRANSITIVE, "survive", "attend", "fail", "win", "churn", "default", "exit", "opt")
    )
    if is_active and word not in (EVENTS | STATES | {"retired"}) - {"passed", "won"} and rest[:1] != ["by"]:
        return _verb(word, rest)
    if not analysis_as(word, "VBN"):
        return _verb(word, rest)
    phrase = " ".join([word, *rest])
    if word in EVENTS:
        return _answers(f"has been {phrase}", f"has not been {phrase}")
    return _be("is", phrase)


def _complement(words: list[str]) -> str:
    """What follows "is": a noun takes an article."""
    head = words[-1] if not PREPOSITIONS.intersection(words) else ""
    is_noun = head and analysis_as(head, "NN") and not (analysis_as(head, "JJ", "VBG") or is_past(head))
    is_noun = is_noun or head in KINDS or (noun_class(head) == "person" and not is_quality(head))
    is_set_phrase = " ".join(words) in SET_PHRASES
    has_verb = analysis_as(words[0], "VBG") and not analysis_as(words[0], "NN")
    return with_article(words) if is_noun and not (is_set_phrase or has_verb) else " ".join(words)


def _be(be: str, complement: str) -> Answers:
    return _answers(f"{be} {complement}", f"{be} not {complement}")


def _have(have: str, words: list[str], is_whole: bool = False) -> Answers | None:
    have, do = ("had", "did") if have == "had" else ("has", "does")
    core = [word for word in words if not is_adverb(word)] or words
    is_verb_first = is_past(core[0]) and (len(core) == 1 or core[0] in EVENTS or core[1] in PREPOSITIONS)
    if not is_whole and (core[0] == "been" or is_verb_first):
        phrase = " ".join(word for word in words if word != "ever")
        return _answers(f"{have} {phrase}", f"{have} not {phrase}")
    thing = " ".join(words) if is_whole else _object(words)
    return _answers(f"{have} {thing}", f"{do} not have {thing}")


def _verb(verb: str, rest: list[str]) -> Answers:
    do = "does" if analysis_as(verb, "VBZ") else "did"
    ending = f" {_object(rest)}" if rest else ""
    return _answers(verb + ending, f"{do} not {base_form(verb)}{ending}")


def _object(words: list[str]) -> str:
    """A common noun takes an article. A word that the dictionary lacks may be a name, and takes none."""
    is_common = words[-1] in FITTINGS or (analysis_as(words[-1], "NN") and not words[-1].isupper())
    if words[0] in DETERMINERS or PREPOSITIONS.intersection(words) or is_adverb(words[-1]) or not is_common:
        return " ".join(words)
    return with_article(words)


def _answers(true: str, false: str) -> Answers:
    return f"{{subject}} {true}.", f"{{subject}} {false}."
