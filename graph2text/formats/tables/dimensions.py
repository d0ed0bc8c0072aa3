"""The columns that say what a row of measurements is for, in a table whose rows have no names.

country  food  year  consumption        the first three are dimensions, and the last is a measure
"""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from graph2text.formats.tables.cells import Cells
from graph2text.formats.tables.subjects import KEYED, TIMES, words_of
from graph2text.values.columns import Column
from graph2text.values.keys import CODE_KEY

NUMBERED = re.compile(r"(.+ )?(id|season|series|episode|round|week|district|station|store|site|zone|group)")
MADE = ("make", "model", "title", "wine")  # beside one of these, a `year` is that of its making
MOST_DIMENSIONS = 3  # besides the time
FEWEST_ROWS = 5  # in which labels do not all differ by chance
FEW_MEASURES = 2  # these may stand before the dimensions


def find_dimensions(columns: Mapping[str, Column], sample: Sequence[Cells]) -> list[str]:
    """Return none unless they tell the rows apart. If not, a row's measure would seem its group's."""
    words = {key: words_of(column) for key, column in columns.items() if column.role == "fact"}
    times = [key for key in words if TIMES.fullmatch(words[key]) and _is_time(columns[key], words[key])]
    labels = [key for key in words if key not in times and _is_label(columns[key], words[key])]
    measures = [key for key in words if key not in (*times, *labels)]
    flags = [key for key in measures if columns[key].kind == "flag"]
    if not measures or len(flags) > 1 or len(labels) > MOST_DIMENSIONS + 2 * bool(times):
        return []  # so many labels or flags describe a thing
    choices = [[key for key in takewhile(lambda key: key not in measures, words) if key in labels]]
    choices += [labels] * (len(measures) <= FEW_MEASURES and bool(times))
    choices += [[]] * (next(iter(words)) in times)
    own = next(
        (own for own in choices if len(own) <= MOST_DIMENSIONS and _differ([*own, *times], sample)), None
    )
    if own is None:
        return []
    if not times:
        is_numbered = any(CODE_KEY.fullmatch(words[key]) and _differ([key], sample) for key in own)
        return own if len(sample) >= FEWEST_ROWS and not is_numbered else []
    is_year = [words[key] for key in times] == ["year"] and len({str(c.get(times[0])) for c in sample}) > 1
    is_made_then = is_year and (
        (len(own) == 1 and _differ(own, sample)) or any(words[key] in MADE for key in own)
    )
    return [] if is_made_then else [*own, *times]


def may_be_totals(columns: Mapping[str, Column], sample: Mapping[str, Sequence[Any]]) -> bool:
    """Return whether each row may sum up a group. A few labels, or its first number, then tell it apart."""
    words = {key: words_of(column) for key, column in columns.items() if column.role == "fact"}
    times = [key for key in words if TIMES.fullmatch(words[key])]
    labels = [key for key in words if key not in times and _is_label(columns[key], words[key])]
    first = [key for key in list(words)[:1] if columns[key].example.isdigit()]
    rows = list(zip(*(map(str, sample[key]) for key in (*labels, *times, *first)), strict=False))
    return bool(rows) and len(labels) <= MOST_DIMENSIONS and len(set(rows)) >= KEYED * len(rows)


def _is_time(column: Column, words: str) -> bool:
    return words != "time" or column.kind in ("date", "time", "code")


def _is_label(column: Column, words: str) -> bool:
    is_word = column.kind in ("name", "code") and not column.separator and "://" not in column.example
    return is_word or (column.kind == "number" and bool(NUMBERED.fullmatch(words)))


def _differ(keys: Sequence[str], sample: Sequence[Cells]) -> bool:
    """Return whether these cells tell the rows apart, but for a few that are repeated."""
    return bool(keys) and len({tuple(str(row.get(k)) for k in keys) for row in sample}) >= KEYED * len(sample)
