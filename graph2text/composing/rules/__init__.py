"""A wording from a property's own grammar. It has the property's words and adds only function words.

>>> def say(property, *types):
...     wording = by_rule(property, frozenset(types))
...     return wording and wording.say[0]
>>> say("likes", "name"), say("likes", "number", "count")
('{subject} likes {object}.', '{subject} has {object} {like|likes}.')
>>> say("employed by", "name"), say("audited on", "date")
('{subject} is employed by {object}.', '{subject} was audited {on object}.')
>>> say("p val2", "number") is None
True
"""

import re
from functools import lru_cache

from graph2text.composing.rules import flags, nouns, predicates, questions
from graph2text.composing.rules.words import NUMERIC
from graph2text.composing.wording import Wording
from graph2text.english.inflection import split_at_head
from graph2text.english.nouns import noun_class

# Anything else in a property could be taken for the notation of a wording, or is not English.
PLAIN = re.compile(r"[A-Za-zÀ-ÿ0-9 ,'’()/&#.–-]+")
TOPIC_OF_TYPE = {
    "flag": "features",
    "url": "contact",
    "code": "codes",
    "text": "notes",
    "money": "money",
    "date": "time",
    "time": "time",
}


@lru_cache(maxsize=2**14)
def by_rule(property: str, types: frozenset[str]) -> Wording | None:
    """The wording for a value of these types, or None if the property's grammar or sense is in doubt."""
    phrase = questions.as_statement(property.replace("(s)", "").rstrip("?:* "))
    if not phrase or not PLAIN.fullmatch(phrase):
        return None
    topic = _topic(phrase, types)
    if "flag" in types:
        answers = flags.sentences(phrase.split())
        if answers is None:
            return None
        true, false = answers
        return Wording("rule", when={"true": (true,), "false": (false,)}, topic=topic)
    words = phrase.split()
    say = (
        predicates.sentences(words, types)
        if predicates.is_predicate(words, types)
        else nouns.sentences(words, types)
    )
    return Wording("rule", say=tuple(say), topic=topic) if say else None


def _topic(phrase: str, types: frozenset[str]) -> str:
    if listed := [topic for type, topic in TOPIC_OF_TYPE.items() if type in types]:
        return listed[0]
    head = split_at_head(phrase)[1]
    if head in nouns.LABELS and not types.isdisjoint(NUMERIC):
        return "time" if noun_class(head) == "time" else "codes"
    if types & NUMERIC:
        return "measures"
    return {"person": "people", "location": "place"}.get(noun_class(head), "other")
