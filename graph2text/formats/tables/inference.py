"""Deciding a column's type from its header and a sample of its cells.

>>> settle("is_vegan", ["1", "0"]).kind, settle("portions", ["1", "0"]).kind, settle("zip", ["10115"]).kind
('flag', 'number', 'code')
>>> "NA" in settle("country", ["KE", "NA"]).marks, "NA" in settle("staff", ["64", "NA"]).marks
(False, True)
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from graph2text.english.inflection import is_adjective, is_common_word, is_participle, is_plural
from graph2text.formats.tables.lists import separator_of
from graph2text.formats.tables.record import share
from graph2text.formats.tables.rules import NO_RULE, ColumnRule
from graph2text.values import dates, keys
from graph2text.values.columns import Column, members_of
from graph2text.values.markup import without_markup
from graph2text.values.numbers import kind_of, read_amount
from graph2text.values.reading import is_prose, read_words, read_year
from graph2text.values.units import find_unit
from graph2text.values.value import NUMERIC, ValueKind

# Marks of a missing cell: in any column; in any but one of codes or signs; and only among numbers or dates.
ALWAYS_MISSING = frozenset(
    r"""NULL null (null) <null> (blank) (empty) #NA N/A n/a N/a NaN nan NaT <NA> \N undefined
    #N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!""".split()
)
USUALLY_MISSING = frozenset("NA n.a. N.A. n.a N.A - -- --- – — ?".split())
MISSING_AMONG_NUMBERS = frozenset("None NONE Null na Na NAN . .. ... … missing Missing nd ND n.d.".split())
ANY_MARK = ALWAYS_MISSING | USUALLY_MISSING | MISSING_AMONG_NUMBERS

# These are matched against a header's words.
ACCOUNT_KEY = re.compile(r"(?i)(.+ )?((user|file|host) ?name|login|handle|slug|e ?mail|password|path)")
PLACE_CODE_KEY = re.compile(r"(?i)\b(country|iso|alpha|region|continent|territory|market)")
ELAPSED_KEY = re.compile(
    r"(?i).*\b(duration|length|runtime|elapsed|pace|(lap|finish|run|race|total) time)\b.*"
)
MAY_BE_YEAR_KEY = re.compile(
    r"(?i)start|end|from|to|until|birth|death|debut|release|elected|joined|first ascent"
)
DATE_FORMAT = re.compile(r"(?i)\s*[(\[](dd?|mm?)[-/. ](dd?|mm?)[-/. ]y+[)\]]")
LEADING_ZERO = re.compile(r"0[0-9]+|\+[0-9]{7,}")
SCALED = re.compile(
    r"(?i)(?P<words>.+?)(?<!per)(?<!of)(?<![ _])[ _]*[( _](?:in[ _])?(?P<sign>\$ ?)?"
    r"(?P<scale>(?<=\$)[BM]|(?:thousand|[mb]illion)s)\)?"
)
SCALES = {"t": "thousand", "m": "million", "b": "billion"}
LAST_YEAR = 2100
COUNTED = frozenset("gold silver bronze red yellow won lost drawn tied played sold scored".split())
FLAG_PAIRS = (
    {"true", "false"},
    {"yes", "no"},
    {"y", "n"},
    {"t", "f"},
    {"1", "0"},
    {"1.0", "0.0"},
    {"✓", "✗"},
)


class Habits(NamedTuple):
    """What a table's columns show together, for one that cannot show it alone."""

    flags: bool = False  # several are long runs of 0 and 1
    decimal_comma: bool = False  # some have one, and none has a decimal point


def habits_of(columns: Collection[Sequence[str]]) -> Habits:
    marks = {_decimal_mark(set(cells[:1000])) for cells in columns}
    binary = sum(map(_is_binary, columns))
    is_long = max(map(len, columns), default=0) >= 20
    return Habits(binary >= 3 and (is_long or 4 * binary >= len(columns)), marks - {None} == {","})


NO_HABITS = Habits()


def settle(name: str, cells: Sequence[str], rule: ColumnRule = NO_RULE, habits: Habits = NO_HABITS) -> Column:
    if len(cells) == 1 and rule is NO_RULE and len(name) + len(cells[0]) < 100:
        return replace(_settle_lone_cell(name, cells[0], habits))
    return _settle(name, cells, rule, habits)


@lru_cache(maxsize=2**12)  # a server is sent rows one at a time, and many of their cells repeat
def _settle_lone_cell(name: str, cell: str, habits: Habits) -> Column:
    return _settle(name, [cell], NO_RULE, habits)


def _settle(name: str, cells: Sequence[str], rule: ColumnRule, habits: Habits) -> Column:
    key = rule.rename or name.strip() or "column 1"  # JSON made from a table has "" for a blank header
    column = Column(name, key=key, words=keys.key_words(DATE_FORMAT.sub("", key)) or key)
    counts = Counter(cell for cell in cells if cell)
    values = Counter({c: n for c, n in counts.items() if c not in ANY_MARK and c not in (rule.missing or ())})
    column.example = next(iter(values), "")
    column.separator = separator_of(column.words, values, rule)
    if column.separator:
        members = (member for cell in values.elements() for member in members_of(cell, column.separator))
        values = Counter(member for member in members if member and member not in ANY_MARK)
    column.order = rule.order or _date_order(key, values)
    mark = rule.decimal or _decimal_mark(values)
    column.decimal_comma = mark == "," if mark else habits.decimal_comma
    if rule.type and rule.type != "list":
        column.kind = rule.type
    else:
        column.kind = "number" if rule.unit else _kind(column, values, habits.flags)
    if column.kind in NUMERIC:
        _settle_unit(column, values, rule)
    else:
        column.decimal_comma = False
    column.has_times = column.kind == "date" and any(
        (d := column.fit(v)) and d.time for v in values if ":" in v
    )
    column.words = _with_capitals(column.words, key)
    column.marks = frozenset() if rule.missing == [] else _marks(column, values).union(rule.missing or ())
    return column


def _with_capitals(words: str, key: str) -> str:
    """Return the words with the capitals of the names in their header: `distance to London`."""
    names = {
        word.lower(): word for word in re.findall(r"(?<= )[A-Z][a-z]{4,}\b", key) if not is_common_word(word)
    }
    return " ".join(names.get(word, word) for word in words.split())


def _is_binary(cells: Sequence[str]) -> bool:
    """Return whether these are too many cells of 0 and 1 to be small counts by chance."""
    values = [cell for cell in cells if cell and cell not in ANY_MARK]
    return len(values) >= 10 and set(values) <= {"0", "1"} and (len(values) >= 20 or "1" in values)


def may_be_flags(column: Column, cells: Sequence[str]) -> bool:
    """Return whether a column's 0 and 1 may mean no and yes, as those of `quarter finals` do."""
    values = [cell for cell in cells if cell and cell not in ANY_MARK]
    is_binary = set(values) == {"0", "1"} or (len(values) >= 10 and set(values) <= {"0", "1"})
    is_open = column.kind == "number" and not keys.NO_FLAG_KEY.fullmatch(column.words)
    return is_binary and is_open


def are_amounts(column: Column, cells: Sequence[str]) -> bool:
    """Return whether its numbers are no years, as some cannot be."""
    return column.kind == "number" and not all(read_year(cell) for cell in cells if cell[:1].isdigit())


def _kind(column: Column, values: Counter[str], among_flags: bool) -> ValueKind:
    words = column.words
    if not values:
        return "name"
    if _is_flag(words, values, among_flags):
        return "flag"
    if keys.NAME_KEY.fullmatch(words):
        return "name"
    is_identifier = keys.CODE_KEY.fullmatch(words) or ACCOUNT_KEY.fullmatch(words)
    if is_identifier and share(values, lambda value: " " in value and re.search("[a-z]{3}", value)) < 0.5:
        return "code"
    if kind := _kind_of_time(column, values):
        return kind
    if _is_numeric(column, values):
        return "number"
    if share(values, lambda value: read_words(value).kind == "code") > 0.5:
        return "code"
    prose = share(values, lambda value: is_prose(without_markup(value)))
    return "text" if prose >= 0.3 or keys.TEXT_KEY.fullmatch(words) else "name"


def _is_flag(words: str, values: Counter[str], among_flags: bool) -> bool:
    lower = {value.lower() for value in values}
    if share(values, lambda value: value.lower() in ("true", "false")) > 0.8:
        return not re.search(r"\b(answer|response)$", words)
    asks = bool(keys.QUESTION.fullmatch(words)) and not re.match(
        r"how |(?!is|has|was|does)\w+[^s]s avail", words
    )
    if set(values) <= {"NO", "N", "T", "F"} and keys.CODE_KEY.fullmatch(words):
        return False
    if not any(lower <= pair for pair in FLAG_PAIRS):
        is_answered = asks or ({"yes", "no"} <= lower and not keys.NO_FLAG_KEY.fullmatch(words))
        return is_answered and share(values, lambda value: value.lower() in ("yes", "no", "y", "n")) > 0.5
    if asks and (len(lower) > 1 or keys.asks_plainly(words) or set(values) <= {"yes", "no", "Yes", "No"}):
        return True
    if keys.NO_FLAG_KEY.fullmatch(words) or keys.NAME_KEY.fullmatch(words):
        return False
    if lower <= {"yes", "no", "✓", "✗"}:
        return set(values) != {"NO"} or not PLACE_CODE_KEY.search(words)
    if not lower & {"0", "1", "0.0", "1.0"}:
        return len(lower) == 2 or _is_quality(words)
    return (among_flags and not (is_plural(words) or keys.MEASURE_KEY.search(words))) or _is_quality(words)


def _is_quality(words: str) -> bool:
    """Return whether a header ends in an adjective or a participle, and counts nothing."""
    *others, last = words.split()
    if last in COUNTED or any(map(is_plural, others)) or keys.MONEY_KEY.fullmatch(words):
        return False
    return is_adjective(last) or (last.endswith("ed") and is_participle(last))


def _date_order(key: str, values: Counter[str]) -> dates.DateOrder | None:
    if notation := DATE_FORMAT.search(key):
        return "day first" if notation[1][0] in "dD" else "month first"
    shown = {order for value in values if (order := dates.order_shown_by(value))}
    return shown.pop() if len(shown) == 1 else None


def _kind_of_time(column: Column, values: Counter[str]) -> ValueKind | None:
    """Return date, time or duration; or code for dates whose order or century is not known."""
    words = column.words
    if share(values, dates.IN_FIGURES.fullmatch) >= 0.5:
        readable = share(values, lambda value: dates.read_date(value, column.order))
        is_shown = column.order or any(map(dates.order_shown_by, values))
        return "date" if is_shown and readable >= 0.5 else "code"
    has_days = any(map(dates.read_date, values))
    is_headed = keys.YEAR_KEY.fullmatch(words) or (
        MAY_BE_YEAR_KEY.fullmatch(words) and all(map(read_year, values))
    )
    has_counts = any(value.isdigit() and int(value) > LAST_YEAR for value in values if value.isascii())
    is_headed = is_headed and not (has_counts and not re.search("year|yr|date", words))  # `opened` may count
    may_be_year = has_days or (is_headed and not keys.split_unit(column.key)[1])
    are_seasons = all(
        v[:4].isdigit() and v[4:] == f"-{(int(v[:4]) + 1) % 100:02}" for v in values if v.isascii()
    )
    may_be_month = not are_seasons and (has_days or is_headed or keys.DATE_KEY.fullmatch(words))

    def is_date(value: str) -> object:
        partial = (may_be_year and read_year(value)) or (may_be_month and dates.read_partial_date(value))
        return partial or (has_days and dates.read_date(value))

    if share(values, is_date) >= 0.5:
        return "date"
    if share(values, dates.read_duration) >= 0.5 and (
        ELAPSED_KEY.fullmatch(words) or re.search("time|period|term", words) or any("T" in v for v in values)
    ):
        return "duration"
    if ELAPSED_KEY.fullmatch(words):
        return "duration" if share(values, dates.read_elapsed) > 0.9 else None
    is_clock = share(values, dates.read_time) >= 0.5 and not re.search("score|ratio|result|verse", words)
    return "time" if is_clock else None


def _decimal_mark(values: Collection[str]) -> str | None:
    """Return the mark by which more of the cells are numbers, if most of them are."""
    marked = [value for value in values if "," in value or "." in value]
    readings = Counter((bool(read_amount(value, True)), bool(read_amount(value))) for value in marked)
    commas, points = readings[True, False], readings[False, True]
    if commas == points or readings[False, False] > max(commas, points) + readings[True, True]:
        return None
    return "," if commas > points else "."


def rules_of_types(columns: Mapping[str, Sequence[Any]]) -> dict[str, ColumnRule]:
    """Return what follows where a file stores numbers as numbers.

    Their mark is a point, and long runs of digits that it stores as strings are codes.
    """
    numeric = [
        key
        for key, values in columns.items()
        if any(isinstance(value, float | Decimal) or type(value) is int for value in values)
    ]
    rules = dict.fromkeys(numeric, ColumnRule(decimal="."))
    for key, values in columns.items() if numeric else ():
        words, filled = keys.key_words(key), [value for value in values if value is not None]
        are_digits = filled and all(isinstance(v, str) and v.isdigit() and len(v) > 4 for v in filled)
        is_amount = any(header.fullmatch(words) for header in (keys.MONEY_KEY, keys.COUNT_KEY, keys.DATE_KEY))
        if are_digits and not (is_amount or is_plural(words) or keys.split_unit(key)[1]):
            rules[key] = ColumnRule(type="code")
    return rules


def seem_serial_dates(column: Column, cells: Sequence[str]) -> bool:
    """Return whether these may be a spreadsheet's counts of days, which start from 1900 or from 1904."""
    is_dated = keys.YEAR_KEY.fullmatch(column.words) and column.kind == "number"
    return bool(is_dated) and all(
        re.fullmatch(r"[2-5][0-9]{4}(\.[0-9]+)?", c) for c in cells if c and c not in ANY_MARK
    )


def _is_numeric(column: Column, values: Counter[str]) -> bool:
    trial = replace(column, kind="number")
    amounts = {value: trial.fit(value) for value in values}
    misfits = [value for value, amount in amounts.items() if amount is None]
    if any(LEADING_ZERO.fullmatch(value) for value in values) or share(values, amounts.get) < 0.5:
        return False
    if any(amount and keys.rules_out(column.words, amount.unit) for amount in amounts.values()):
        return False
    if column.decimal_comma and any(re.fullmatch(r"[0-9]+(,[0-9]+){2,}", value) for value in misfits):
        return False  # `1,2` beside `1,2,3`
    codes = {value for value in misfits if re.fullmatch(r"(?=.*[0-9])(?=.*[A-Z]|.*\..*\.)[\w.-]+", value)}
    return share(values, codes.__contains__) < 0.1


def _settle_unit(column: Column, values: Counter[str], rule: ColumnRule) -> None:
    """Give the column its unit, take that off its words, and set the kind that most cells have."""
    words, unit = keys.split_unit(column.key)
    amounts = [amount for value in values if (amount := column.fit(value))]
    if unit == "%" and "(" not in column.key and all(abs(amount.number) <= 1 for amount in amounts):
        unit = ""  # a `win_pct` of .625 is a fraction
    if not unit and (scaled := SCALED.fullmatch(column.key)) and amounts and not any(a.unit for a in amounts):
        scale = SCALES[scaled["scale"][0].lower()]
        words, unit = keys.key_words(scaled["words"]), f"{scale} dollars" if scaled["sign"] else scale
    if rule.unit is not None or (rule.type == "percentage" and not unit):
        given = "%" if rule.unit is None else rule.unit.strip()
        unit = found.id if (found := find_unit(given)) else given
    if unit:
        column.words, column.unit = words, unit
    kinds = Counter(kind_of(amount.unit or unit) for amount in amounts)
    column.kind = kinds.most_common(1)[0][0] if kinds else kind_of(unit)


def _marks(column: Column, values: Counter[str]) -> frozenset[str]:
    if column.kind not in ("name", "text", "code"):
        return ANY_MARK
    marks = ALWAYS_MISSING | USUALLY_MISSING
    if share(values, lambda value: re.fullmatch("[A-Z]{2,5}", value)) > 0.8 or not values:
        is_among_pairs = share(values, lambda value: len(value) == 2) > 0.5
        if PLACE_CODE_KEY.search(column.words) or (is_among_pairs and "state" not in column.words):
            marks -= {"NA"}  # Namibia, or North America
    if "+" in values:
        marks -= {"-", "--", "–"}
    return marks | {"None"} if column.kind == "code" else marks
