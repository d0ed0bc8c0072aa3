"""Dates, times and durations as files write them.

>>> read_date("+1964-05-00T00:00:00Z").date, read_date("-0383-03-12").date
(Date(year=1964, month=5, day=None), Date(year=-384, month=3, day=12))
>>> read_date("3/4/1998"), read_date("3/4/1998", "day first").date
(None, Date(year=1998, month=4, day=3))
>>> [(part.text, part.unit) for part in read_duration("PT1H30M").parts]
[('1', 'h'), ('30', 'min')]
"""

import calendar
import re
from typing import Literal

from graph2text.values.value import Date, Time, Value

DateOrder = Literal["day first", "month first"]

_NAMES = "january february march april may june july august september october november december"
MONTH_NUMBERS = {name[:n]: i for i, name in enumerate(_NAMES.split(), 1) for n in (3, None)} | {"sept": 9}
CLOCK = re.compile(
    r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\.[0-9]+)?))?(?: ?([AaPp])\.?[Mm]\.?)?"
    r" ?(Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?)?"
)
_TIME = r"(?:(?:T|,? | at )(?P<time>[0-9]{1,2}:.{2,30})|Z|[-+][0-9]{2}:[0-9]{2})?"
_DAY, _MONTH = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<month>[A-Za-z]{3,9})\.?"
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{1,4}(?= (?:BC|AD|CE)))(?: (?P<era>BCE?|AD|CE))?"
ISO_DATE = re.compile(
    rf"(?P<year>[-+]?[0-9]{{4}}|[-+][0-9]{{5,11}})([-/.])(?P<month>[0-9]{{1,2}})\2(?P<day>[0-9]{{1,2}}){_TIME}"
)
ISO_MONTH = re.compile(r"(?P<year>[12][0-9]{3})-(?P<month>0[1-9]|1[0-2])")
ISO_BASIC = re.compile(r"(?P<year>(1[89]|20)[0-9]{2})(?P<month>0[1-9]|1[0-2])(?P<day>[0-3][0-9])")
IN_WORDS = (
    re.compile(rf"(?:{_DAY}(?: of |[ -]))?{_MONTH},?[ -]{_YEAR}{_TIME}"),
    re.compile(rf"{_MONTH} {_DAY},? {_YEAR}{_TIME}"),
    re.compile(r"(?P<year>[0-9]{1,6}) (?P<era>BCE?)"),
)
IN_FIGURES = re.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2(?P<year>[0-9]{{4}}|[0-9]{{2}}){_TIME}")
_AMOUNT = r"(?:([0-9]{{1,12}}(?:\.[0-9]+)?){})?".format
DURATION = re.compile(f"P{''.join(map(_AMOUNT, 'YMWD'))}(?:T{''.join(map(_AMOUNT, 'HMS'))})?")
DURATION_UNITS = ("year", "month", "week", "day", "h", "min", "s")


def read_date(text: str, order: DateOrder | None = None) -> Value | None:
    """Return the date, or None if it is none or if its day, month or century would be a guess."""
    if found := ISO_DATE.fullmatch(text):
        year = int(found["year"])  # ISO 8601 and XSD 1.1 count 1 BC as the year zero
        return _date(
            text, year if year > 0 else year - 1, int(found["month"]), int(found["day"]), found["time"]
        )
    if found := IN_FIGURES.fullmatch(text):
        order = order or order_shown_by(text)
        first, second = int(found[1]), int(found[3])
        if len(found["year"]) < 4 or not (first and second) or not (order or first == second):
            return None
        day, month = (first, second) if order == "day first" else (second, first)
        return _date(text, int(found["year"]), month, day, found["time"])
    for pattern in IN_WORDS:
        if found := pattern.fullmatch(text):
            parts = found.groupdict("")
            year = -int(parts["year"]) if parts["era"].startswith("B") else int(parts["year"])
            month = MONTH_NUMBERS.get(parts["month"].lower(), 13) if "month" in parts else 0
            return _date(text, year, month, int(parts.get("day") or 0), parts.get("time"))
    return None


def read_partial_date(text: str) -> Value | None:
    """`2011-12` or `20111225`, which may be a season or a number: the caller must expect a date."""
    found = ISO_MONTH.fullmatch(text) or ISO_BASIC.fullmatch(text)
    parts = found.groupdict() if found else {}
    return (
        _date(text, int(parts["year"]), int(parts["month"]), int(parts.get("day", 0)), None)
        if parts
        else None
    )


def order_shown_by(text: str) -> DateOrder | None:
    """Return the order of a date in figures, if one of them is too large for a month."""
    found = IN_FIGURES.fullmatch(text)
    if not found or (int(found[1]) > 12) == (int(found[3]) > 12):
        return None
    return "day first" if int(found[1]) > 12 else "month first"


def _date(text: str, year: int, month: int, day: int, clock: str | None) -> Value | None:
    """Return a valid date. A month or day of zero is not known, and midnight is no time."""
    if month > 12 or (day and not month) or (day > 28 and day > _days_in(year, month)):
        return None
    time = _time(clock) if clock else None
    if clock and time is None:
        return None
    if time and not (time.hour or time.minute or time.second.strip("0.")):
        time = None
    return Value("date", text, text, date=Date(year, month or None, day or None), time=time)


def _days_in(year: int, month: int) -> int:
    return calendar.monthrange(2000 if year < 0 or calendar.isleap(year) else 2001, month)[1]


def read_time(text: str) -> Value | None:
    """With no date and no seconds, `09:00-13:00` is a span of hours, and has no offset from UTC."""
    time = _time(text)
    is_span = time and time.zone.startswith("-") and not time.second
    return Value("time", text, text, time=time) if time and not is_span else None


def _time(text: str) -> Time | None:
    if not (found := CLOCK.fullmatch(text)):
        return None
    hours, minutes, second, half, zone = found.groups("")
    hour = int(hours)
    if hour > (12 if half else 23) or int(minutes) > 59 or float(second or 0) >= 61:
        return None
    if half:
        hour = hour % 12 + (12 if half in "Pp" else 0)
    is_utc = zone and not zone.strip("ZUTCGM+-0:")
    return Time(hour, int(minutes), second, "UTC" if is_utc else zone)


def read_duration(text: str) -> Value | None:
    """Read a duration in ISO 8601. Parts that are zero are left out, unless all are."""
    if not (found := DURATION.fullmatch(text)):
        return None
    parts = [
        Value("quantity", amount, re.sub(r"^0+(?=[0-9])", "", amount), unit)
        for amount, unit in zip(found.groups(), DURATION_UNITS, strict=True)
        if amount
    ]
    kept = [part for part in parts if part.number] or parts[-1:]
    return Value("duration", text, text, parts=tuple(kept)) if kept else None


def read_elapsed(text: str) -> Value | None:
    """Return a length of time in hours, minutes and seconds, such as `2:03:59`."""
    found = re.fullmatch(r"([0-9]{1,6}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)", text)
    duration = found and read_duration("PT{}H{}M{}S".format(*found.groups()))
    return duration._replace(written=text, text=text) if duration else None
