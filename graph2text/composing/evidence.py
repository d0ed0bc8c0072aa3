"""When a wording of ours says more than a table's header does, with nothing to support it.

A triple says whose its property is. A column does not: a `category` beside a buyer's name may be that of
the goods. Such a wording gives way to the header's own words, as in "Its category is Toys".
"""

import re

from graph2text.composing.choosing import GENDER, as_noun
from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.rules.words import HAVE, is_past
from graph2text.composing.wording import Wording
from graph2text.english.inflection import analysis_as
from graph2text.english.nouns import noun_class

RECORDS = frozenset({"entry", "order", "record"})  # kinds whose columns may tell of anything that took part
ACHIEVED = re.compile(r"\{subject\} has (?!been )(\w+ed|won|lost|hit) ")  # by whoever took part in a record
UNTOLD = frozenset({"thing"})
# Beside a person's name, these may be of what the person bought, made or entered.
OF_THINGS = frozenset("category subcategory type kind color colour material feature use rating".split())


def lacks_evidence(fact: OutlineFact, wording: Wording, subject: Entity) -> bool:
    if fact.property.column is None:
        return False
    if subject.kinds & {"entry", "record"} and _is_personal(fact, wording):
        return True
    if subject.is_record and not wording.subject and ACHIEVED.match("".join(wording.say[:1])):
        return wording.source == "lexicon"
    if subject.is_person and fact.property.words in ("price", "cost") and wording.source == "lexicon":
        return True
    if wording.source == "lexicon":
        return _is_unfounded_entry(fact, wording, subject)
    return wording.source == "rule" and "flag" in fact.look.types and _is_guessed_flag(fact, wording, subject)


def _is_personal(fact: OutlineFact, wording: Wording) -> bool:
    """Whether it says of its subject what only a living thing can be: "is male", "smokes"."""
    if wording.source == "lexicon" and GENDER.fullmatch(fact.property.words):
        return True
    is_flag = "flag" in fact.look.types and wording.source in ("lexicon", "rule")
    has_verb = bool(wording.say) and not wording.say[0].startswith(("The ", "{subject} has a"))
    if "person" in wording.implies and (is_flag or has_verb):
        return True
    return is_flag and noun_class(fact.property.words.rpartition(" ")[2]) == "person"


def _is_unfounded_entry(fact: OutlineFact, wording: Wording, subject: Entity) -> bool:
    """An entry for any subject may turn a noun into a verb only if the kind of either end is known."""
    words = fact.property.words
    if wording.subject or "name" not in fact.look.types or not wording.say or not as_noun(words):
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
        return len(words) == 1 and not is_past(words[0]) and bool(analysis_as(words[0], "NN", "RB"))
    if sentence.startswith("The "):
        return not is_past(words[-1])
    return subject.may_be_person and sentence.startswith("{subject} has a") and set(HAVE).isdisjoint(words)
