"""Deciding what a row is, and so whose its cells are and in which tense they are told."""

import re
from collections.abc import Sequence

from graph2text.composing import lexicon
from graph2text.composing.choosing import users_own
from graph2text.composing.entities import Entity
from graph2text.composing.outline import OutlineFact
from graph2text.composing.rows.times import time_of_row
from graph2text.composing.templates import Templates
from graph2text.english import nouns

OF_RECORDS = frozenset({"journey", "order", "review", "task", "transaction"})  # kinds
STATUS = re.compile(r"(.+ )?(status|cancell?ed|postponed|no.?show|attended)")
PERIOD = re.compile(r"(?!birth|born|hire|join|last|per|start)(\w+ )?(year|season)")


def frame_row(entity: Entity, facts: Sequence[OutlineFact], templates: Templates) -> None:
    own, time = [facts[i] for i in entity.facts], time_of_row(entity.facts, facts)
    entity.is_row = True
    is_worded = time and any(users_own(facts[i].property, facts[i].look.types, templates) for i in time.facts)
    entity.time = None if is_worded else time
    is_over = time is not None and not any(facts[i].look.is_ahead for i in time.facts)
    dates = [fact.look for fact in own if "date" in fact.look.types]
    has_happened = is_over or (bool(dates) and not any(look.is_ahead for look in dates))
    entity.may_be_off = any(STATUS.fullmatch(fact.property.words) for fact in own)
    entity.has_time = time is not None or any(PERIOD.fullmatch(fact.property.words) for fact in own)
    if entity.is_nameless and any(fact.property.is_dimension for fact in own) and not templates.subject:
        entity.is_observation, entity.noun = True, "entry"
        entity.kinds = entity.kinds - {"person"} | {"entry", "record"}
        entity.is_dated = time is not None and facts[time.facts[0]].property.is_dimension
        entity.is_past, entity.pronoun = entity.is_dated and is_over, "it"
    elif _is_record(entity):
        guessed = entity.kinds & OF_RECORDS if entity.noun != "record" else frozenset()
        entity.kinds = lexicon.kinds_of(entity.noun) | guessed | {"record"}
        entity.is_past = entity.takes_place and (has_happened or entity.is_past)
        entity.pronoun = None if entity.keeps_name else templates.pronoun or "it"
    elif entity.takes_place:
        entity.is_past |= has_happened
    else:
        entity.is_dated = is_over and entity.time is not None and entity.look.recurs


def _is_record(entity: Entity) -> bool:
    """One with a name of its own, such as the flight `Velm Express`, is a thing like any other."""
    has_no_name = entity.is_nameless or "code" in entity.look.types
    return has_no_name and (entity.noun == "entry" or nouns.is_record(entity.noun))
