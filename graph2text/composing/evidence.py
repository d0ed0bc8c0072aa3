"""When a wording of ours says more than a table's header does, with nothing to support it.

A triple says whose its property is. A column does not: a `category` beside a buyer's name may be that of
the goods. Such a wording gives way to the header's own words, as in "Its category is Toys".
"""

import re

from graph2text.composing.choosing import GENDER, as_noun
from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.rules.words import BE, HAVE, is_past, is_quality
from graph2text.composing.wording import Wording
from graph2text.english.inflection import analysis_as, is_plural
from graph2text.english.nouns import noun_class

RECORDS = frozenset({"entry", "order", "record"})  # kinds whose columns may tell of anything that took part
ACHIEVED = re.compile(r"\{subject\} has (?!been )(\w+ed|won|lost|hit) ")  # by whoever took part in a record
UNTOLD = frozenset({"thing"})
# Beside a person's name, these may be of what the person bought, made or entered.
OF_THINGS = frozenset("category subcategory type kind color colour material feature owner use rating".split())
LIVING = ("character", "individual", "pet", "subject")
PLACES = ("city", "country", "location", "state", "town")  # of a person, or of the row's occasion
# Their verbs assume too much: an award may be a nomination, a degree unfinished, and a year that of a chart.
UNSURE = ("award", "degree", "instrument", "languages", "mission", "year")
# As a flag, one of these may be what the subject has, and not what it is.
RELATIONS = frozenset(
    "agent assistant child coach dependent driver guardian guide mentor partner sponsor spouse tutor".split()
)


def lacks_evidence(fact: OutlineFact, wording: Wording, subject: Entity) -> bool:
    if fact.property.column is None:
        return False
    is_entry = bool(subject.kinds & {"entry", "record"})
    if (is_entry or _is_lifeless(subject)) and _is_personal(fact, wording, is_entry):
        return True
    if wording.source == "lexicon" and _may_be_anothers(fact.property.words, wording, subject):
        return True
    if subject.is_record and not wording.subject and ACHIEVED.match("".join(wording.say[:1])):
        return wording.source == "lexicon"
    if subject.is_record and subject.takes_place and "flag" in fact.look.types and not wording.subject:
        is_ours = wording.source in ("lexicon", "rule")  # an arrest is not `employed`
        return is_ours and not fact.property.words.startswith(("is ", "was ", "has "))
    if subject.is_person and fact.property.words in ("price", "cost") and wording.source == "lexicon":
        return True
    if wording.source == "lexicon":
        return _is_unfounded_entry(fact, wording, subject)
    return wording.source == "rule" and "flag" in fact.look.types and _is_guessed_flag(fact, wording, subject)


def _is_lifeless(subject: Entity) -> bool:
    """Whether its noun is that of a thing, such as a course with its teacher's `gender`."""
    is_living = subject.kinds & {"person", "species", "individual"} or subject.noun in LIVING
    return bool(subject.noun) and not (
        is_living or noun_class(subject.noun.split()[-1]) in ("person", "animal")
    )


def _may_be_anothers(words: str, wording: Wording, subject: Entity) -> bool:
    """Whether the entry's verb gives the subject what may belong to an occasion, or to something else."""
    if not wording.say or wording.say[0].startswith("The "):
        return False
    if subject.may_be_person and subject.has_time:
        return words in PLACES or (words == "age" and not subject.is_dated) or words in UNSURE
    is_shown_there = words == "location" and "work" in subject.kinds
    return words in UNSURE or is_shown_there or (subject.is_territory and words in ("city", "town"))


def _is_personal(fact: OutlineFact, wording: Wording, is_entry: bool) -> bool:
    """Whether it says of its subject what only a living thing can be: "is male", "smokes"."""
    if wording.source == "lexicon" and GENDER.fullmatch(fact.property.words):
        return "product" not in wording.subject
    is_flag = "flag" in fact.look.types and wording.source in ("lexicon", "rule")
    has_verb = bool(wording.say) and not wording.say[0].startswith(("The ", "{subject} has a"))
    if "person" in wording.implies and (is_flag or has_verb):
        return True
    return is_entry and is_flag and noun_class(fact.property.words.rpartition(" ")[2]) == "person"


def _is_unfounded_entry(fact: OutlineFact, wording: Wording, subject: Entity) -> bool:
    """An entry for any subject may turn a noun into a verb only if the kind of either end is known."""
    words = fact.property.words
    is_named = "name" in fact.look.types or ("code" in fact.look.types and subject.noun == "entry")
    if wording.subject or not is_named or not wording.say or not as_noun(words):
        return False
    if wording.say[0].startswith(("The ", "{subject} has ")):
        return False
    if subject.is_person:
        return words in OF_THINGS
    if subject.kinds & RECORDS:
        return True
    if f" the {words} " in wording.say[0] or (wording.topic == "place" and subject.has_position):
        return False
    is_telling = bool(fact.look.types & (wording.value & {"noun", "adjective"} | {"country"}))
    return not (is_telling or subject.kinds - UNTOLD or subject.may_be_person)


def _is_guessed_flag(fact: OutlineFact, wording: Wording, subject: Entity) -> bool:
    """Whether a header with no verb can be read otherwise: `final`, `food other`, a person's `camera`."""
    words, sentence = fact.property.words.split(), "".join(wording.when.get("true", ())[:1])
    if sentence == f"{{subject}} is {fact.property.words}.":
        return len(words) == 1 and not is_past(words[0]) and bool(analysis_as(words[0], "NN", "RB", "VB"))
    if words[-1] in RELATIONS and words[0] not in (*BE, *HAVE):
        return True
    if words[0] in HAVE and is_quality(words[-1]):  # `has medical`
        return True
    if sentence.startswith("The "):
        return not is_past(words[-1])
    is_had = sentence.startswith("{subject} has a") or (
        sentence.startswith("{subject} has") and is_plural(words[-1])
    )
    return subject.may_be_person and is_had and set(HAVE).isdisjoint(words)
