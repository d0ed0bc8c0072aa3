"""The dates and times of day that a text gives.

>>> [found.date for found in read_dates("on the 3rd of May, 1990")][0]
Date(year=1990, month=5, day=3)
>>> [(found.hour, found.minute) for found in read_times("from 9:30 until 5 pm")]
[(9, 30), (21, 30), (17, 0)]

Each possible reading is given, and so is each part of a date: its month and year, and its year alone.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graph2text.checking.amounts import Agreement
from graph2text.checking.mentions import Span
from graph2text.english import numerals
from graph2text.values.dates import MONTH_NUMBERS
from graph2text.values.value import Date

DAYS = {numerals.ordinal(n): n for n in range(31, 0, -1)}
MONTH_NAME = re.compile(rf"\b(?:{'|'.join(sorted(MONTH_NUMBERS, key=len, reverse=True))})\b", re.IGNORECASE)
_DAY = rf"(?<![\d.:])(?P<day>\d\d?(?:st|nd|rd|th)?|{'|'.join(DAYS)})\b"
_MONTH = rf"(?P<month>{MONTH_NAME.pattern})\.?"
_YEAR = (
    r"(?<![\d.])(?<!\d,)(?P<year>\d{3,4}|\d{1,6}(?= ?(?:BC|B\.C|AD|CE)))(?!\d|[.,]\d)"
    r"(?P<era> ?B\.?C(?:\.?E)?)?"
)
_GAP = r"(?: ?,? (?:in |of )?(?:the year )?|[-,])"
NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_DAY}(?: day)?(?: of | ?,? |-){_MONTH}(?:{_GAP}{_YEAR})?",
        rf"{_MONTH},? (?:the )?{_DAY}(?:{_GAP}{_YEAR})?",
        rf"{_YEAR},? (?:on )?{_MONTH}(?: {_DAY})?",
        rf"{_MONTH}{_GAP}{_YEAR}",
    )
]
YEAR = re.compile(_YEAR, re.IGNORECASE)
FIGURES = re.compile(r"(?<![\d.])(\d{4}|\d\d?) ?([-/.年]) ?(\d\d?)(?: ?(?:\2|月) ?(\d{4}|\d\d?))?(?!\d)")
CLOCK = re.compile(
    r"(?<![\d.:])(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"|(?= ?(?:[ap]\.?m\b|o['’]clock)))"
    r"(?: ?(?P<half>[ap])\.?m\b| o['’]clock)?|\b(?P<word>noon|midday|midnight)\b",
    re.IGNORECASE,
)
NO_YEAR = 0


class SaidDate(NamedTuple):
    span: Span
    date: Date  # its year may be `NO_YEAR`
    lacks_century: bool = False


class SaidTime(NamedTuple):
    span: Span
    hour: int
    minute: int
    second: str


def read_dates(text: str) -> list[SaidDate]:
    """The longest first."""
    patterns = [*NAMED, YEAR] if MONTH_NAME.search(text) else [YEAR]
    dates = [_named(found) for pattern in patterns for found in pattern.finditer(text)]
    dates += [date for found in FIGURES.finditer(text) for date in _in_figures(found)]
    return sorted(dates, key=lambda said: said.span[0] - said.span[1])


def date_agreement(date: Date, said: SaidDate) -> Agreement:
    """A year agrees only with the year in a fuller date, so that the rest is left to be accounted for."""
    year = date.year % 100 if said.lacks_century else date.year
    if (year, *date[1:]) == said.date:
        return "same"
    return (
        "vague" if all(not part or part == own for part, own in zip(said.date, date, strict=True)) else None
    )


def read_times(text: str) -> Iterator[SaidTime]:
    for found in CLOCK.finditer(text):
        if found["word"]:
            yield SaidTime(found.span(), 0 if found["word"].lower() == "midnight" else 12, 0, "")
            continue
        hours = [hour := int(found["hour"])]
        if found["half"]:
            hours = [hour % 12 + 12 * (found["half"].lower() == "p")]
        elif hour < 12 and found["hour"][0] != "0":
            hours.append(hour + 12)
        yield from (
            SaidTime(found.span(), h, int(found["minute"] or 0), found["second"] or "") for h in hours
        )


def _named(found: re.Match[str]) -> SaidDate:
    parts = found.groupdict()
    day, month = (parts.get("day") or "").lower(), MONTH_NUMBERS.get(parts.get("month", "").lower())
    year = int(parts["year"] or NO_YEAR) * (-1 if parts["era"] else 1)
    return SaidDate(
        found.span(), Date(year, month, DAYS.get(day) or int(re.sub(r"\D", "", day) or 0) or None)
    )


def _in_figures(found: re.Match[str]) -> Iterator[SaidDate]:
    first, second = int(found[1]), int(found[3])
    if len(found[1]) == 4 and 0 < second <= 12 and (found[4] or found[2] != "."):
        yield SaidDate(found.span(), Date(first, second, int(found[4]) if found[4] else None))
    elif len(found[1]) < 4 and found[4]:
        for month, day in ((first, second), (second, first)):
            yield SaidDate(found.span(), Date(int(found[4]), month, day), lacks_century=len(found[4]) < 4)
