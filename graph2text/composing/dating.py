"""A row that gives an entity's figures at one time: "In 1957, Zorvia had a population of 900"."""

import re
from collections.abc import Sequence

from graph2text.composing.outline import OutlineFact
from graph2text.composing.rules.words import NUMERIC
from graph2text.composing.wording import Wording
from graph2text.values.keys import TIME_OF_ROW, YEAR_KEY

TIMELESS = ("origin", "place", "time", "end", "names", "codes", "contact", "notes")  # topics


def time_of_row(own: Sequence[int], facts: Sequence[OutlineFact]) -> int | None:
    """Of an entity's facts, the only one that is a table's year or date, if that time is past."""
    times = [i for i in own if facts[i].property.column and facts[i].property.words in TIME_OF_ROW]
    is_past = len(times) == 1 and facts[times[0]].look.types & {"year", "date"}
    return times[0] if is_past and not facts[times[0]].look.is_ahead else None


def is_figure(fact: OutlineFact, wording: Wording) -> bool:
    """Whether it is an amount that changes with time, and has no time of its own."""
    words = fact.property.words
    if fact.look.types.isdisjoint(NUMERIC) or YEAR_KEY.fullmatch(words) or re.search(r"\d{4}", words):
        return False
    return wording.source == "neutral" or (wording.source != "user" and wording.topic not in TIMELESS)
