"""The spellings of dates, months and times of day.

>>> day = from_iso("1974-06-02")
>>> spell(day), spell(day, "{month} {nth}, {year}")
('2 June 1974', 'June 2nd, 1974')
>>> time_spellings("15:00")[:5]
['15:00', '3:00', '15.00', '3.00', '3 pm']
"""

import datetime
import re

from graph2text.english.numerals import nth, ordinal, words

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
# Stored models choose one of these by its position, so their order must not change.
USUAL_STYLES = [
    f"{day_and_month}{comma} {{year}}".replace("DAY", day)
    for day in ("{day}", "{nth}")
    for day_and_month in ("{month} DAY", "DAY {month}", "DAY of {month}")
    for comma in (",", "")
]
TIME_OF_DAY = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::00)?")  # its hour and its minutes
NAMED_STYLES = "{m} {d}, {y}", "{d} {m} {y}", "{d} of {m} {y}", "{m} the {d}, {y}", "{y}, {m} {d}"
NUMERIC_STYLES = "{y}-{m}-{d}", "{d}/{m}/{y}", "{m}/{d}/{y}", "{d}.{m}.{y}", "{y}.{m}.{d}"


def from_iso(value: str) -> datetime.date | None:
    """Return the date that YYYY-MM-DD names, or None for any other string."""
    try:
        return datetime.date.fromisoformat(value) if re.fullmatch(r"\d{4}-\d\d-\d\d", value) else None
    except ValueError:
        return None


def spell(date: datetime.date, style: str = "{day} {month} {year}") -> str:
    """Spell a date in one style, whose fields are `day`, `nth`, `month` and `year`."""
    return style.format(day=date.day, nth=nth(date.day), month=MONTHS[date.month - 1], year=date.year)


def spellings(date: datetime.date) -> list[str]:
    """Return every spelling by which a text may be recognised to give the date, the ISO one first."""
    days = str(date.day), nth(date.day), f"{date.day:02}", ordinal(date.day)
    forms = [
        style.format(y=date.year, m=month, d=day)
        for month in month_spellings(date.month)
        for day in (days[::2] if month.isdigit() else days)
        for style in (NUMERIC_STYLES if month.isdigit() else NAMED_STYLES)
    ]
    return list(dict.fromkeys([date.isoformat(), *forms]))


def month_number(text: str) -> int:
    """Return the month that a name, an abbreviation or a number stands for, or 0."""
    return _MONTH_NUMBERS.get(text.lower().removesuffix(".0").rstrip("."), 0)


def month_spellings(n: int) -> list[str]:
    return list(dict.fromkeys([MONTHS[n - 1], MONTHS[n - 1][:3], *["Sept"] * (n == 9), str(n), f"{n:02}"]))


_MONTH_NUMBERS = {spelling.lower(): n for n in range(1, 13) for spelling in month_spellings(n)}


def time_spellings(value: str) -> list[str]:
    """Return the spellings of a time of day, or an empty list for any other string."""
    if not (match := TIME_OF_DAY.fullmatch(value)):
        return []
    hour, minute = int(match[1]), int(match[2])
    short, half = (hour - 1) % 12 + 1, "pm" if 12 <= hour < 24 else "am"
    forms = [value, *(f"{h}{mark}{minute:02}" for mark in ":." for h in (hour, short))]
    if minute:
        forms += [f"{words(h)} {'oh ' * (minute < 10)}{words(minute)}" for h in (short, hour)]
    else:
        forms += [f"{h}{tail}" for tail in (f" {half}", "") for h in (short, words(short))]
        forms += {0: ["midnight"], 12: ["noon", "midday"], 24: ["midnight"]}.get(hour, [])
    return list(dict.fromkeys(forms))
