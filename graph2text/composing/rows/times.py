"""The cells that give a row's own time, which may be spread over several columns."""

from collections.abc import Sequence
from typing import NamedTuple

from graph2text.composing.outline import OutlineFact
from graph2text.composing.phrases import FactIds, Gap, Phrase, Words, joined
from graph2text.values.keys import TIME_OF_ROW


class RowTime(NamedTuple):
    """Each field is a fact, or None."""

    date: int | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None
    time: int | None = None
    hour: int | None = None

    @property
    def facts(self) -> FactIds:
        return tuple(i for i in self if i is not None)

    @property
    def is_year(self) -> bool:
        return self.facts == (self.year,)

    @property
    def noun(self) -> str:
        return "year" if self.is_year else "month" if self.date is None and self.day is None else "date"

    def phrase(self, has_preposition: bool) -> Phrase:
        """As in "on 2 June 1974 at 09:30"."""
        if self.date is not None:
            parts: list[Phrase] = [(Gap(self.date, "on" if has_preposition else "bare", (self.date,)),)]
        else:
            styles = (self.day, "day"), (self.month, "month"), (self.year, "bare")
            parts = [(Words("in" if self.day is None else "on", self.facts),)] * has_preposition
            parts += [(Gap(i, style, (i,)),) for i, style in styles if i is not None]
        for words, i in (("at ", self.time), ("at hour ", self.hour)):
            parts += [] if i is None else [(Words(words, (i,)), Gap(i, "bare", (i,)))]
        return joined(parts, " ")


def time_of_row(own: Sequence[int], facts: Sequence[OutlineFact]) -> RowTime | None:
    """None if no column is plainly headed as a date or a year."""
    headers = [facts[i].property.words for i in own]
    single = {header: i for header, i in zip(headers, own, strict=True) if headers.count(header) == 1}

    def find(header: str, *types: str) -> int | None:
        look = facts[single[header]].look if header in single else None
        return single[header] if look and (look.types.intersection(types) or look.shape in types) else None

    dates = [i for header in TIME_OF_ROW if (i := find(header, "date", "dating")) is not None]
    dates += [i for i in [find("year", "day")] if i is not None]
    year, month, day = find("year", "year", "date", "dating"), find("month", "month"), find("day", "day")
    if dates:
        time = RowTime(date=dates[0])
    elif year is None or (month is None and facts[year].within is not None):
        return None
    else:
        time = RowTime(year=year, month=month, day=None if month is None else day)
    is_day = time.day is not None or (bool(dates) and facts[dates[0]].look.shape in ("day", "dating"))
    clock = find("time", "time")
    return (
        time._replace(time=clock, hour=find("hour", "number") if clock is None else None) if is_day else time
    )
