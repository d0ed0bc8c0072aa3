"""The columns that say what a row of measurements is for, in a table whose rows have no names.

country  food  year  consumption        the first three are dimensions, and the last is a measure
"""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from graph2text.formats.tables.cells import Cells
from graph2text.formats.tables.subjects import TIMES, words_of
from graph2text.values.columns import Column

NUMBERED = re.compile(r"(.+ )?(id|season|series|episode|round|week|district|station|store|site|zone|group)")
MOST_DIMENSIONS = 3  # besides the time
FEWEST_ROWS = 5  # in which labels do not all differ by chance
FEW_MEASURES = 2  # these may stand before the dimensions


def find_dimensions(columns: Mapping[str, Column], sample: Sequence[Cells]) -> list[str]:
    """Return none unless they tell the rows apart. If not, a row's measure would seem its group's."""
    words = {key: words_of(column) for key, column in columns.items() if column.role == "fact"}
    times = [key for key in words if TIMES.fullmatch(words[key]) and _is_time(columns[key], words[key])]
    labels = [key for key in words if key not in times and _is_label(columns[key], words[key])]
    measures = [key for key in words if key not in (*times, *labels)]
    leading = list(takewhile(lambda key: key not in measures, words))
    choices = [[key for key in labels if key in leading]]
    choices += [labels] * (len(measures) <= FEW_MEASURES and bool(times))
    if (
        len(labels) > MOST_DIMENSIONS + 2 * bool(times)
        or sum(columns[key].kind == "flag" for key in measures) > 1
    ):
        return []  # so many labels or flags describe a thing
    for own in choices if measures else ():
        found = [*own, *times]
        if (
            (times or (own and len(sample) >= FEWEST_ROWS))
            and len(own) <= MOST_DIMENSIONS
            and _count(found, sample) == len(sample)
        ):
            is_made_then = _count(own, sample) == len(sample) and [words[key] for key in times] == ["year"]
            return own if is_made_then and _count(times, sample) > 1 else found
    return []


def _is_time(column: Column, words: str) -> bool:
    return words != "time" or column.kind in ("date", "time", "code")


def _is_label(column: Column, words: str) -> bool:
    is_word = column.kind in ("name", "code") and not column.separator and "://" not in column.example
    return is_word or (column.kind == "number" and bool(NUMBERED.fullmatch(words)))


def _count(keys: Sequence[str], sample: Sequence[Cells]) -> int:
    return len({tuple(str(cells.get(key)) for key in keys) for cells in sample})
