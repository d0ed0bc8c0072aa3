"""A graph's values and names, found in a text by code.

>>> from graph2text.formats.triples import graph_of
>>> from graph2text.graphs.facts import typed_facts
>>> text = "Oak Stool weighs 4.5 kg and costs 30 yen."
>>> graph = graph_of([("Oak Stool", "weight", "4500 g"), ("Oak Stool", "price", "$30")])
>>> search = ValueSearch(text, typed_facts(graph))
>>> [evidence.outcome for evidence in search.objects], [text[slice(*span)] for span in search.foreign]
(['found', 'changed'], ['30 yen'])
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from graph2text.checking.amounts import (
    SCALES,
    SHORT_SCALES,
    Agreement,
    Amount,
    agreement,
    read_amounts,
    units_meant,
)
from graph2text.checking.content import Content
from graph2text.checking.mentions import Span, find, overlap, without_tags
from graph2text.checking.moments import MONTH_NAME, SaidDate, date_agreement, read_dates, read_times
from graph2text.graphs.facts import TypedFact
from graph2text.values.dates import MONTH_NUMBERS
from graph2text.values.units import Unit, convert, unit_of
from graph2text.values.value import NUMERIC, Date, Time, Value

#   found     the text has the value
#   changed   it has the value with another unit, sign or hedge, or with one digit or part of a date changed
#   absent    it lacks a number or a date of the value, and so cannot state it
#   unspelt   it lacks the value's words, and may have others for them
#   wordless  no words are to be expected: a flag, or a zero as in "out of stock"
Outcome = Literal["found", "changed", "absent", "unspelt", "wordless"]
EXACT = (*NUMERIC, "date", "time", "duration")
LIST_NUMBER = re.compile(r"(?m)^\s*\d\d?[.)](?= )")
HEADER_SCALE = re.compile(r"(?<!per )\b(thousand|million|billion)s?\b|[ (€$£](k|m|mn|bn)\b")
BRACKETED = re.compile(r"\s*\([^()]*\)")


class Evidence(NamedTuple):
    outcome: Outcome
    spans: Sequence[Span] = ()  # where the text has the value, or the changed value


class ValueSearch:
    """`objects` and `subjects` have an entry for each fact. `foreign` are the values that no fact has."""

    def __init__(self, text: str, facts: Sequence[TypedFact]) -> None:
        self.text, self.facts = LIST_NUMBER.sub(lambda found: " " * len(found[0]), without_tags(text)), facts
        self.amounts = read_amounts(self.text)
        self._by_size: dict[Decimal, list[Amount]] = defaultdict(list)
        self._by_dimension: dict[str, list[tuple[float, Amount]]] = defaultdict(list)  # in its base unit
        self._loose = [amount for amount in self.amounts if amount.hedge or "%" in amount.units]
        for amount in self.amounts:
            self._by_size[abs(amount.number)].append(amount)
            for unit in map(unit_of, amount.units):
                self._by_dimension[unit.dimension].append((_in_base(amount.number, unit), amount))
        self._agreed: set[Span] = set()  # amounts that are some value of the graph
        self._known: set[int] = set()  # the characters that some value of the graph accounts for
        self._in_names: set[int] = set()
        self._certain: set[Span] = set()  # amounts whose unit agrees with the graph's
        self._mismatched: set[Span] = set()  # amounts with the digits or the unit of one that is lacking
        self._plain_numbers = {fact.object.number for fact in facts if fact.object.kind == "number"}
        self._names = self._find_names()
        values = {value: self._evidence(value) for fact in facts for value in (fact.subject, fact.object)}
        self.subjects = [values[fact.subject] for fact in facts]
        self.objects = [self._scaled(fact) or values[fact.object] for fact in facts]
        for property in {fact.property for fact in facts}:
            self._numbers_of(property.words)
            for _, value in property.qualifiers:
                self._evidence(value) if value.kind in EXACT else self._numbers_of(value.text)
        self.foreign = list(dict.fromkeys(map(self._whole_date, self._foreign())))

    def changed(self, fact: int) -> list[Span]:
        """Where the text has the fact's value, so changed that it is no fact's."""
        outcome, spans = self.objects[fact]
        spans = spans if outcome == "changed" else ()
        hedged = {amount.span for amount in self._loose} - self._agreed if spans else ()
        return [span for span in spans if span in self.foreign or span in hedged]

    def is_known(self, span: Span) -> bool:
        return all(place in self._known or place in self._in_names for place in range(*span))

    def resembles(self, value: Value, span: Span) -> bool:
        """Whether the text's value at that place is of the same sort: a date, or of that dimension."""
        if value.date:
            return any(overlap(span, said.span) for said in self._dates)
        dimensions = {
            unit_of(unit).dimension for a in self.amounts if overlap(span, a.span) for unit in a.units
        }
        return unit_of(value.unit).dimension in dimensions if value.unit else not dimensions

    @cached_property
    def _dates(self) -> list[SaidDate]:
        return read_dates(self.text)

    @cached_property
    def _by_blurred(self) -> dict[str, list[Amount]]:
        amounts = defaultdict(list)
        for amount in self.amounts:
            for key in _blurred(amount.number):
                amounts[key].append(amount)
        return amounts

    def _whole_date(self, span: Span) -> Span:
        """That of the date of which the span is a part, if there is one."""
        return next((said.span for said in self._dates if said.date.month and overlap(span, said.span)), span)

    def _find_names(self) -> dict[str, list[Span]]:
        values = (value for fact in self.facts for value in (fact.subject, fact.object))
        times = Counter(
            value.text for value in values if value.kind in ("name", "text", "code") and value.text
        )
        contents = [Content("name", name, 0, _spellings(name), count) for name, count in times.items()]
        return dict(zip(times, find(contents, self.text), strict=True))

    def _evidence(self, value: Value) -> Evidence:
        if value.kind not in EXACT:
            return self._words(value)
        matches = list(self._matches(value))
        if value.kind not in NUMERIC or re.search(r"\d,\d\d?(?!\d)", value.written):  # "4,5"
            as_written = re.finditer(rf"(?<![\w.,−-]){re.escape(value.written)}(?!\w|[.,]\d)", self.text)
            matches += [(found.span(), "same") for found in as_written]
        self._known.update(place for span, _ in matches for place in range(*span))
        if spans := sorted({span for span, found in matches if found == "same"}):
            return Evidence("found", spans)
        if value.date and (
            changed := [said.span for said in self._dates if _is_near_date(value.date, said.date)]
        ):
            return Evidence("changed", changed)
        if value.kind not in NUMERIC:
            return Evidence("absent")
        if changed := [amount.span for amount in self._by_size.get(abs(value.number), ()) if amount.is_sure]:
            return Evidence("changed", changed)
        near = (a for key in _blurred(value.number) for a in self._by_blurred.get(key, ()))
        units = units_meant(value.unit)
        if changed := sorted({a.span for a in near if not a.hedge and (a.units & units or a.units == units)}):
            return Evidence("changed", changed)
        return Evidence("wordless" if value.number in (0, 1) else "absent")

    def _scaled(self, fact: TypedFact) -> Evidence | None:
        """Where the text has in full what the header counts in thousands or more: `revenue_eur_m`."""
        value, scale = fact.object, HEADER_SCALE.search(fact.property.words.lower())
        if not scale or value.kind not in ("number", "money"):
            return None
        size = (SCALES | SHORT_SCALES)[scale[1] or scale[2]]
        matches = self._amounts(value.number * size, units_meant(value.unit))
        spans = sorted(span for span, found in matches if found == "same")
        self._known.update(place for span in spans for place in range(*span))
        return Evidence("found", spans) if spans else None

    def _matches(self, value: Value) -> Iterator[tuple[Span, Agreement]]:
        if value.time:
            found = list(self._times(value.time))
            yield from ((span, "vague" if value.date else "same") for span in found)
        if value.date:
            fuller: list[Span] = []
            for said in self._dates:
                result = date_agreement(value.date, said)
                if result == "same" or (result and not any(overlap(said.span, span) for span in fuller)):
                    yield said.span, result
                fuller.append(said.span)
            decade = re.compile(rf"\b{value.date.year // 10}0['’]?s\b")
            yield from ((found.span(), "vague") for found in decade.finditer(self.text))
            if not value.date.month:
                yield from self._amounts(Decimal(value.date.year), (), is_exact=True)
        elif value.kind == "duration":
            yield from self._duration(value.parts)
        elif value.kind in NUMERIC:
            yield from self._amounts(value.number, units_meant(value.unit))

    def _amounts(
        self, number: Decimal, units: Collection[str], is_exact: bool = False, hedge: str = ""
    ) -> list[tuple[Span, Agreement]]:
        """Those that agree with the number. `hedge` is the graph's own."""
        loose = [] if is_exact else [*self._loose, *self._convertible(number, units)]
        alike, matches = self._by_size.get(abs(number), ()), list[tuple[Span, Agreement]]()
        for amount in {*alike, *loose}:
            is_repeated = hedge and amount.hedge in (hedge, "about") and amount.number == number
            found = agreement(number, units, amount._replace(hedge="") if is_repeated else amount)
            is_comparable = bool(units) == bool(amount.units)  # or any bound would be true of some number
            if found == "same" or (found and is_comparable):
                matches.append((amount.span, found))
                if units and amount.units:
                    self._certain.add(amount.span)
        if units and self._certain.isdisjoint(span for span, _ in matches):
            self._mismatched.update(amount.span for amount in alike if amount.units)
            if any(amount.is_sure for amount in alike) and number not in self._plain_numbers:
                # Another may have taken the unit that it lost: "a 4.0-inch screen, Bluetooth 5.0"
                self._mismatched.update(amount.span for amount in self.amounts if amount.units & set(units))
        same = [match for match in matches if match[1] == "same"]
        self._agreed.update(span for span, _ in same)
        return same or matches

    def _convertible(self, number: Decimal, units: Collection[str]) -> Iterator[Amount]:
        """The amounts of about that size, in any unit."""
        for unit in map(unit_of, units):
            size, amounts = _in_base(number, unit), self._by_dimension.get(unit.dimension, ())
            yield from (amount for own, amount in amounts if abs(own - size) <= abs(size) / 20)

    def _duration(self, parts: Sequence[Value]) -> Iterator[tuple[Span, Agreement]]:
        """As one amount, or part by part."""
        sizes = [convert(part.number, part.unit, parts[-1].unit) for part in parts]
        if None not in sizes:
            yield from self._amounts(sum(filter(None, sizes), Decimal(0)), {parts[-1].unit})
        found = [
            [span for span, _ in self._amounts(part.number, {part.unit}, is_exact=True)] for part in parts
        ]
        if all(found):
            spans = [min(own) for own in found]
            yield (min(spans)[0], max(spans)[1]), "same"

    def _times(self, time: Time) -> Iterator[Span]:
        for said in read_times(self.text):
            same_second = not said.second or Decimal(said.second) == Decimal(time.second or 0)
            if (said.hour, said.minute) == time[:2] and same_second:
                zone = re.compile(rf" ?\(?(?:UTC ?)?{re.escape(time.zone)}").match(self.text, said.span[1])
                yield said.span[0], zone.end() if zone and time.zone else said.span[1]

    def _words(self, value: Value) -> Evidence:
        if value.kind not in ("name", "text", "code") or value.text.lower() == "none":
            return Evidence("wordless")
        has_numbers = self._numbers_of(value.text)
        if spans := self._names[value.text]:
            self._in_names.update(place for span in spans for place in range(*span))
            return Evidence("found", spans)
        return Evidence("unspelt" if has_numbers else "absent")

    def _numbers_of(self, label: str) -> bool:
        """Account for a label's numbers. Return whether the text has all that are not in brackets."""
        if not self.amounts and not re.search(r"\d", label):
            return True
        said = set[int]()
        for own in _amounts_of(label):
            matches = self._amounts(own.number, own.units, hedge=own.hedge)
            spans = [span for span, found in matches if found == "same"]
            self._known.update(place for span in spans for place in range(*span))
            if spans or own.number in self._months:
                said.update(range(*own.span))
        needed = BRACKETED.sub(lambda found: " " * len(found[0]), label)
        return all(digit.start() in said for digit in re.finditer(r"\d", needed))

    @cached_property
    def _months(self) -> set[int]:
        return {
            MONTH_NUMBERS[name.lower()] for name in MONTH_NAME.findall(self.text) if name.lower() != "may"
        }

    def _foreign(self) -> Iterator[Span]:
        """A number in words may count the values of one property: "three colours"."""
        counts = set(Counter((fact.subject, fact.property) for fact in self.facts).values())
        counts |= {fact.object.text.count(", ") + 1 for fact in self.facts}
        end = 0
        for amount in self.amounts:
            digits = [
                amount.span[0] + found.start() for found in re.finditer(r"\d", self.text[slice(*amount.span)])
            ]
            is_count = not digits and not amount.units and amount.number in counts
            is_known = self._known.issuperset(digits or [amount.span[1] - 1])
            if amount.span in self._mismatched and amount.span not in self._certain:
                is_known = False  # though some bare number of the graph has its digits
            if amount.is_sure and not is_count and not is_known and amount.span[0] >= end:
                yield amount.span
                end = amount.span[1]


@lru_cache(maxsize=2**14)
def _amounts_of(label: str) -> list[Amount]:
    return read_amounts(label)


def _blurred(number: Decimal) -> list[str]:
    """Its digits with each hidden in turn. Numbers of one or two digits are too often alike by chance."""
    digits = f"{number.normalize():f}"
    places = [found.start() for found in re.finditer(r"\d", digits)]
    return [f"{digits[:at]}?{digits[at + 1 :]}" for at in places] if 2 < len(places) < 20 else []


def _is_near_date(ours: Date, theirs: Date) -> bool:
    """Whether both have a month, and just one part differs."""
    is_as_precise = (
        ours.month and theirs.year and [bool(part) for part in ours] == [bool(part) for part in theirs]
    )
    return bool(is_as_precise) and sum(a != b for a, b in zip(ours, theirs, strict=True)) == 1


def _in_base(number: Decimal, unit: Unit) -> float:
    return (float(number) + float(unit.offset)) * float(unit.factor)


def _spellings(name: str) -> list[str]:
    short = BRACKETED.sub("", name) or name
    forms = [short, name, short.replace(" & ", " and "), short.replace(" and ", " & ")]
    return list(dict.fromkeys([*forms, re.sub("^The (?=.)", "", short)]))
