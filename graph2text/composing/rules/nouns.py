"""Properties that are noun phrases: a thing that the subject has, a measure of it, or a count."""

import re

from graph2text.composing.rules.words import (
    DATED,
    EVENTS,
    INTRANSITIVE,
    NUMERIC,
    PLANS,
    is_chiefly_verb,
    is_noun_phrase,
    is_past,
    is_quality,
    is_verb,
)
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import (
    PREPOSITIONS,
    analysis_as,
    base_form,
    is_mass_noun,
    is_plural,
    parts_of_speech,
    plural,
    singular,
    split_at_head,
)
from graph2text.english.nouns import noun_class

# A number under one of these names or places its subject, and does not measure it.
LABELS = frozenset(
    """address category class classification code column day district division edition floor grade group ID
    identifier issue key line lot month no no. number order page period phase place position quarter rank
    ranking reference region room round row season section series stage status step tier type unit version
    ward week year zone account badge batch beat bin card extension flight invoice pin route seat serial
    ticket episode""".split()
)
# With a number, these read well as "has a ... of". So do WordNet's attributes, possessions and relations.
MEASURES = frozenset(
    """acceleration age altitude amount angle area attendance average balance capacity charge circulation
    clearance coefficient concentration consumption content count coverage deviation diameter displacement
    distance dose duration economy efficiency elevation energy enrollment enrolment error expectancy factor
    force frequency gain gradient growth index interval latency latitude level life lifespan limit load
    longitude loss magnitude margin mean median output payload percentage perimeter point population power
    pressure probability quantity quota radius range rate rating ratio resolution score share span speed
    thickness threshold throughput time tolerance torque total velocity voltage volume wavelength wheelbase
    wingspan yield""".split()
)
# These take no article: "has spending of $4".
UNCOUNTED = frozenset("employment funding inflation rainfall spending unemployment".split())
# A number of these is an amount in some unit, and not a count.
AMOUNTS = frozenset(
    """assets benefits carbs charges costs damages dividends donations earnings emissions expenses exports
    fees funds gains imports liabilities losses odds payments proceeds profits receipts reserves returns
    revenues sales savings sugars takings taxes tips tolls wages winds thousands millions billions""".split()
)
# As a property these have no singular, or one with another sense.
ALWAYS_PLURAL = frozenset(
    """arms characteristics clothes colors colours comments conditions contents coordinates credits criteria
    days details dimensions directions earnings goods headquarters hours instructions lyrics measures
    mechanics notes proceeds remarks requirements results rights rules sales services settings specifications
    statistics terms words""".split()
)
# After a noun, these have the subject as their agent: "award received".
UNDERGONE = frozenset(
    """accepted attended carried covered held kept offered operated owned played produced provided received
    required served sold spoken supported taught transported treated used won worn""".split()
)
# These often stand before another noun. Any other plural there may be a verb: "lists ingredient".
PLURAL_MODIFIERS = frozenset(
    "arms awards benefits claims parts points records results rights sports works".split()
)
LEFT = ("available", "due", "outstanding", "overdue", "remaining")  # these follow their noun
BOUNDS = {"max": "a maximum", "maximum": "a maximum", "minimum": "a minimum", "average": "an average"}
# Before "name", these are no other person: a "user name" is the subject's own.
OWN_NAMES = frozenset("author baby character child given host maiden native player saint user".split())
COUNT_OF = re.compile(r"(?:(total) )?(?:(?:number|count|no\.?|num|nr|nb|#) of|num|nb|n|#) (.+)")
PART_OF = re.compile(r"(percent|percentage|proportion|share) of ")
CLOCK = re.compile(r"(.+ )?(arrival|departure|start|end|opening|closing) time")
LAST_PAST_YEAR = 2025
PERIOD = re.compile(r"(.+?),? (?:in |\()?((?:1[5-9]|20)\d\d(?: ?[-–/] ?\d{2,4})?)\)?")


def sentences(words: list[str], types: frozenset[str]) -> list[str]:
    """Empty if in doubt."""
    phrase, period = " ".join(words), ""
    if not words or "this" in words:
        return []
    if (
        words[1:] == ["name"]
        and "name" in types
        and noun_class(words[0]) == "person"
        and words[0] not in OWN_NAMES
    ):
        return [_equation(words[0])]
    if (
        len(words) == 2
        and words[0] in ("date", "year")
        and types & DATED
        and is_noun_phrase(words[1:])
        and not is_past(words[1])
    ):
        return [_equation(f"{words[1]} {words[0]}")]
    if found := PERIOD.fullmatch(phrase):
        phrase, period = found.groups()
        words = phrase.split()
        if words[-1].isdigit():  # `change 1996 2001`
            return []
    if period and types & NUMERIC and words[:2] == ["change", "in"] and is_noun_phrase(words[2:]):
        return [f"The {' '.join(words[2:])} of {{subject}} changed by {{object}} in {period}."]
    if "number" in types and words[0] in BOUNDS and (counted := _count(" ".join(words[1:]))) and not period:
        return [f"{{subject}} has {BOUNDS[words[0]]} of {{object}} {counted}."]
    is_scaled = "count" not in types and noun_class(words[-1].removesuffix("s")) == "person"  # 7.5 viewers
    is_scaled |= "count" not in types and noun_class(split_at_head(phrase)[1]) in ("cognition", "feeling")
    if "number" in types and not is_scaled and (counted := _count(phrase)):
        return [_in_period(f"{{subject}} has {{object}} {counted}.", period)]
    if len(words) > 1 and is_past(words[-1]) and not COUNT_OF.fullmatch(phrase):
        return [] if period else _with_participle(words[:-1], words[-1], types)
    ends_in_verb = is_chiefly_verb(words[-1]) if "date" in types else is_verb(words[-1])
    if len(words) > 1 and not types & NUMERIC and ends_in_verb:
        return _with_verb(words[:-1], words[-1], types)
    head = split_at_head(phrase)[1]
    if not is_noun_phrase(words) or len(head) < 2 or _is_doubtful(words, head, types):
        return []
    if found := COUNT_OF.fullmatch(phrase):
        phrase = f"{found[1] or ''} number of {found[2]}".strip()
    if period and types & NUMERIC and (first := _measure(phrase, head, types)[0]).startswith("{subject} has"):
        return [_in_period(first, period)]
    phrase = f"{period} {phrase}".strip()
    if types & NUMERIC:
        return _measure(phrase, head, types)
    if (
        types & DATED
        and words[0] in ("first", "last", "maiden", "final")
        and noun_class(head) in ("act", "event")
    ):
        return [f"The {phrase} of {{subject}} was {{on object}}."]
    if (
        is_plural(phrase)
        and "name" in types
        and head not in ALWAYS_PLURAL
        and not re.search(" (and|or) ", phrase)
    ):
        return [f"The {{{singular(phrase)}|{phrase}}} of {{subject}} is {{object}}."]
    return [_equation(phrase)]


def _in_period(sentence: str, period: str) -> str:
    """A later year may be one of a forecast, so it gets no past tense."""
    if not period:
        return sentence
    if max(map(int, re.findall(r"\d{4}", period))) > LAST_PAST_YEAR:
        return f"{sentence[:-1]} for {period}."
    return f"{sentence[:-1].replace(' has ', ' had ', 1)} in {period}."


def plural_of(phrase: str) -> str:
    """Each of "A or B" takes it."""
    is_same = is_mass_noun(phrase) and not phrase.endswith(("work", "service"))
    return phrase if is_same else " or ".join(map(plural, phrase.split(" or ")))


def _equation(phrase: str) -> str:
    return f"The {phrase} of {{subject}} {'are' if is_plural(phrase) else 'is'} {{object}}."


def _count(phrase: str) -> str | None:
    """What a number counts, as a slot for its singular and its plural."""
    explicit = COUNT_OF.fullmatch(phrase)
    counted = explicit[2] if explicit else phrase
    noun, _, participle = counted.rpartition(" ")
    if not (noun and (is_past(participle) or participle in LEFT)):
        noun, participle = counted, ""
    before, head, after = split_at_head(noun)
    if (
        not is_plural(head)
        or not is_noun_phrase(noun.split())
        or head in AMOUNTS
        or not analysis_as(head, "NNS")
    ):
        return None
    is_amount = noun_class(head) in ("time", "substance") or singular(head) in LABELS - {
        "page",
        "room",
        "floor",
    }
    if (is_amount and not (explicit or after or participle)) or re.search(
        r"\b(min|max|avg|average|mean)", before
    ):
        return None
    if after and not explicit and not re.match(r" (per|of|in|on|above|below) (?!.*\b(days|hours)$)", after):
        return None
    one = " or ".join(map(singular, noun.split(" and ")))
    return f"{{{one}|{noun}}} {participle}".strip()


def _measure(phrase: str, head: str, types: frozenset[str]) -> list[str]:
    kind = noun_class(head)
    is_single = not is_plural(phrase) and not COUNT_OF.fullmatch(phrase)
    if "percentage" in types and ((kind == "person" and is_plural(phrase)) or kind == "substance"):
        return [f"{{subject}} has {{object}} {phrase}."]
    if "quantity" in types and kind in ("substance", "food") and head == phrase.split()[-1]:
        return [f"{{subject}} has {{object}} of {phrase}."]
    has_unit = "number" not in types
    is_measure = head in MEASURES or kind in ("attribute", "possession", "relation") or has_unit
    may_be_dated = ("year" in types and head in ("point", "time")) or bool(CLOCK.fullmatch(phrase))
    if phrase.split()[-1] == head and head in UNCOUNTED:
        return [f"{{subject}} has {phrase} of {{object}}.", _equation(phrase)]
    if is_single and is_measure and not PART_OF.match(phrase) and head not in LABELS and not may_be_dated:
        return [f"{{subject}} has {indefinite_article(phrase)} {phrase} of {{object}}.", _equation(phrase)]
    return [_equation(phrase)]


def _with_participle(noun: list[str], participle: str, types: frozenset[str]) -> list[str]:
    """As in "date added", "award received", "amount paid"."""
    phrase = " ".join(noun)
    if phrase in ("date", "year", "time") and types & DATED and participle in EVENTS - PLANS:
        return [f"{{subject}} was {participle} {{on object}}."]
    if not is_noun_phrase(noun) or PREPOSITIONS.intersection(noun):
        return []
    if participle in UNDERGONE and "name" in types:
        return [f"The {{{singular(phrase)}|{plural_of(phrase)}}} {participle} by {{subject}} is {{object}}."]
    if types & NUMERIC and noun[-1] in MEASURES | {"power", "price", "cost"}:
        return [f"The {phrase} {participle} for {{subject}} is {{object}}."]
    if "date" in types and participle in EVENTS and len(noun) == 1 and not is_plural(phrase):
        return [f"The {phrase} of {{subject}} was {participle} {{on object}}."]
    return []


def _with_verb(noun: list[str], verb: str, types: frozenset[str]) -> list[str]:
    """As in "warranty expires", "category contains". The last word of "power supplies" may be a verb too."""
    if not is_noun_phrase(noun):
        return []
    if types & DATED and base_form(verb) in INTRANSITIVE:
        return [f"The {' '.join(noun)} of {{subject}} {verb} {{on object}}."]
    is_sure = "name" in types and not analysis_as(verb, "NNS")
    return [f"The {' '.join(noun)} of {{subject}} {verb} {{object}}."] if is_sure else []


def _is_doubtful(words: list[str], head: str, types: frozenset[str]) -> bool:
    """Whether "its X is V" would misread: "its high is 7", "its supplier is 12", "its blocks are Y"."""
    if (
        len(words) == 1
        and is_quality(head)
        and head not in ("total", "average", "mean", "principal", "chief", "relative")
    ):
        return True
    starts_as_verb = len(words) > 1 and is_past(words[0]) and words[0] not in PLANS
    if starts_as_verb and (
        not analysis_as(words[0], "VBN") or ("date" in types and noun_class(head) != "time")
    ):
        return True  # "took office", "signed contract"
    if len(words) == 1 and parts_of_speech(head) == {"V"}:
        return True
    if types & NUMERIC:
        return "number" in types and noun_class(head) in ("person", "substance", "food", "animal", "plant")
    may_be_verb = analysis_as(words[0], "VBZ") and words[0] not in PLURAL_MODIFIERS
    if words[0] != head:
        has_verb = any(map(is_chiefly_verb, split_at_head(" ".join(words))[0].split()[1:]))
        return "name" in types and (has_verb or bool(may_be_verb and is_plural(words[0])))
    return "name" in types and is_chiefly_verb(head) and noun_class(head) != "person"
