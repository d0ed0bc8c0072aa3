"""Typed values in words.

>>> from graph2text.values.reading import read_text
>>> [spell(read_text(text)) for text in ("2130 lbs", "-1200.5 USD", "$4.50", "1 (days)", "1974-06-02")]
['2,130 lb', '-1,200.5 USD', '$4.50', '1 day', '2 June 1974']
>>> [time_preposition(read_text(text)) for text in ("1974-06-02", "1974", "09:30")]
['on', 'in', 'at']
"""

import re
from decimal import Decimal

from graph2text.english.dates import MONTHS
from graph2text.values.units import unit_of
from graph2text.values.value import NUMERIC, Date, Time, Value

EXPONENT = re.compile(r"[-+]?[\d.]+[eE][-+]?\d+")
SHORT_NUMBER = re.compile(r"\d{1,3}(\.\d+)?")
DAY = re.compile(r"\d+[-/.]\d+[-/.]\d|(?<![-/.\w])\d\d?(st|nd|rd|th)?(?![-/.\w])(?! century)|day\b")
JOINED_SYMBOLS = ("%", "‰", "°")  # no space stands before these


def spell(value: Value) -> str:
    if value.kind in NUMERIC:
        return _with_unit(spell_number(value), value) if value.unit else spell_number(value)
    if value.date:
        return f"{_date(value.date)} at {_time(value.time)}" if value.time else _date(value.date)
    if value.time:
        return _time(value.time)
    if value.kind == "duration":
        return " ".join(map(spell, value.parts)) or value.text
    return value.text


def spell_bare(value: Value) -> str:
    """As `spell`, but a plain number gains no separators, since it may be a year or an identifier."""
    if value.kind == "number" and "," not in value.written:
        return spell_number(value).replace(",", "")
    return spell(value)


def spell_number(value: Value) -> str:
    """The number alone, with the digits that were written. From 1,000 on, a final `.0` is left out."""
    if value.written == value.text and SHORT_NUMBER.fullmatch(value.text):  # as most are
        return value.text
    if "e" in value.written.lower() and EXPONENT.fullmatch(value.written):
        return value.written
    whole, point, fraction = value.text.partition(".")
    if len(whole.lstrip("-")) > 3 and fraction == "0":
        point = fraction = ""
    if len(whole) > 3 and not (value.kind == "number" and is_year(value) and "," not in value.written):
        whole = f"{int(whole):,}" if whole.isdecimal() and len(whole) < 19 else format(Decimal(whole), ",f")
    return ("+" if value.written.startswith("+") else "") + whole + point + fraction


def is_year(value: Value) -> bool:
    """Whether it is a year, or a number that could be one."""
    if value.kind == "number":
        digits = value.text.removesuffix(".0")
        return len(digits) == 4 and digits.isdigit() and "1000" <= digits <= "2100"
    return value.date is not None and value.date.month is None


def time_preposition(value: Value) -> str:
    if value.date:
        return "on" if value.date.day else "in"
    if value.time:
        return "at"
    return "on" if DAY.search(value.text) else "in"


def _with_unit(number: str, value: Value) -> str:
    unit = unit_of(value.unit)
    if value.kind == "money":
        if not unit.symbol or (unit.id.isalpha() and (unit.id in value.written or len(unit.symbol) > 1)):
            return f"{number} {unit.id}"
        sign = number[0] if number[0] in "+-" else ""
        return sign + unit.symbol + number.removeprefix(sign)
    name = unit.singular if number == "1" else unit.plural
    if not unit.symbol or (name in value.written and name != unit.symbol) or unit.id == "in":
        return f"{number} {name}"
    return number + unit.symbol if unit.symbol in JOINED_SYMBOLS else f"{number} {unit.symbol}"


def _date(date: Date) -> str:
    year = f"{-date.year} BC" if date.year < 0 else f"AD {date.year}" if date.year < 100 else str(date.year)
    month = f"{MONTHS[date.month - 1]} " if date.month else ""
    return f"{date.day} {month}{year}" if date.day else month + year


def _time(time: Time) -> str:
    second = f":{time.second}" if time.second.strip("0.") else ""
    zone = "" if not time.zone else " UTC" if time.zone == "UTC" else f" UTC{time.zone}"
    return f"{time.hour:02}:{time.minute:02}{second}{zone}"
