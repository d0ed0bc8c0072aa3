"""The amounts that a text gives, and whether one of them is a graph's.

>>> [stool] = read_amounts("It weighs about 4.5 kg.")
>>> stool.number, set(stool.units), stool.hedge
(Decimal('4.5'), {'kg'}, 'about')
>>> [agreement(Decimal(grams), {"g"}, stool) for grams in (4500, 4520, 5400)]
['same', 'same', None]

Where words can be read in several ways, as `5m` and `a loss of $12` can, each reading is an amount.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from graph2text.checking.mentions import Span
from graph2text.english import numerals
from graph2text.values.units import CURRENCIES, UNITS, convert, find_unit

Agreement = Literal["same", "vague"] | None  # vague: true, but too loose to state the value
OTHER_UNIT = "?"  # one that the table of units lacks

SMALL = {word: n for n, word in enumerate(numerals.UNITS)}
SMALL |= {word: 20 + 10 * n for n, word in enumerate(numerals.TENS)}
SCALES = {word: size for size, word in numerals.SCALES.items()} | {"dozen": 12, "lakh": 10**5, "crore": 10**7}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
IDIOMS = {word: Decimal(value) for value, words in numerals.IDIOMS.items() for word in words if value != "-1"}
IDIOMS |= {numerals.ordinal(n): Decimal(n) for n in range(1, 32)}
IDIOMS |= {word: Decimal(n) for word, n in {"dual": 2, "twin": 2, "pair": 2, "quad": 4, "octa": 8}.items()}
PARTS = {"a half": Decimal("0.5"), "a quarter": Decimal("0.25"), "three quarters": Decimal("0.75")}
HEDGES = {
    "about": "about|around|approximately|approx\\.?|roughly|circa|ca?\\.|some|close to|an estimated|~|≈",
    "at least": "at least|no (?:less|fewer) than|≥",
    "at most": "at most|no more than|≤",
    "over": "(?<!spread )(?<!extends )(?<!stretches )(?<!held )over|more than|above|exceed(?:s|ing)"
    "|(?:greater|higher|longer|larger) than|in excess of|upwards of|>",
    "under": "under|below|(?:less|fewer|lower|shorter|smaller) than|nearly|almost|<",
}
DOLLARS = frozenset(id for id, unit in CURRENCIES.items() if "dollar" in unit.singular)
AMBIGUOUS_UNITS = {
    "$": DOLLARS,
    "¥": frozenset({"¥", "JPY", "CNY"}),
    "deg": frozenset({"deg", "degC", "degF", "K"}),
    "pound": frozenset({"lb", "GBP"}),
    "ton": frozenset({"ton", "t"}),
    "ounce": frozenset({"oz", "floz"}),
    "calorie": frozenset({"kcal"}),
    '"': frozenset({"in"}),
    "″": frozenset({"in"}),
}
AMBIGUOUS_UNITS |= dict.fromkeys(
    ("stone", "furlong", "pint", "quart", "carat", "bit"), frozenset({OTHER_UNIT})
)
for _name in (
    "peso",
    "franc",
    "rupee",
    "rouble",
    "won",
    "lira",
    "shekel",
    "dirham",
    "rand",
    "kronor",
    "kroner",
):
    _ids = frozenset(id for id, unit in CURRENCIES.items() if _name in unit.plural)
    AMBIGUOUS_UNITS[_name] = _ids or frozenset({OTHER_UNIT})
AMBIGUOUS_UNITS["ruble"] = AMBIGUOUS_UNITS["rouble"]

_SMALL, _SCALE = "|".join(sorted(SMALL, key=len, reverse=True)), "|".join(SCALES)
_PART = "|".join(PARTS).replace(" ", "[ -]")
NUMBER = re.compile(
    rf"""
      (?P<digits>\d{{1,3}}(?:(?:,\d\d)*,\d{{3}}|[\u00a0\u2009\u202f'’]\d{{3}})+(?!\d)(?:\.\d+)?
        | \d+(?:\.\d+)*(?:e[-+]?\d\d?\b)? | (?<![\w.)])\.\d+)(?P<fraction>[ ]?[¼½¾])?
    | \b(?P<part>{_PART}|half)(?:[ ]of)?[ ]an?\b
    | \b(?P<words>(?:{_SMALL}|a(?=[ ](?:{_SCALE})\b))
        (?:(?:[ -]|(?:(?<=hundred)|(?<=thousand)|(?<=illion))[ ]and[ ]|[ ]point[ ])
           (?:{_SMALL}|{_SCALE})\b)*)\b
    | \b(?P<idiom>{"|".join(sorted(IDIOMS, key=len, reverse=True))})\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?![\d,])(?:\.\d+)?")
BEFORE = re.compile(
    rf"""(?:(?<!\w)(?i:{"|".join(f"(?P<hedge{i}>{p})" for i, p in enumerate(HEDGES.values()))})\s?)?"""
    r"(?P<sign>(?<![^\s(\[:=~])[-–]|−|(?i:\bminus |\bnegative ))?"
    rf"(?P<currency>\b(?:{'|'.join(filter(str.isalpha, CURRENCIES))}) ?"
    r"|(?:\b[A-Z]{1,2})?[$€£¥₹₩₽₺₪₴₦₱฿₫] ?)?"
    r"(?P<inner_sign>(?(currency)[-−]?))$"
)
SCALE = re.compile(
    rf"(?:[ -]and[ -](?P<part>{_PART}))?(?:[ -]?(?P<long>{_SCALE})\b|(?P<short>{'|'.join(SHORT_SCALES)})\b)?",
    re.IGNORECASE,
)
UNIT_WORDS = re.compile(r"""[ -]?\(?((?:[^\W\d]|[°º%‰"″$€£¥℃℉])(?:[\w°/²³$]|[ -](?=[^\W\d])){0,40})""")
AFTER = re.compile(r"(?P<more>\+(?!\d)| or more\b)|(?P<less> or (?:less|fewer)\b)")
# Words by which an amount without a sign may be negative
FALLS = re.compile(
    r"(?i)\b(?:los[ts]|losing|deficit|debt|declin|decreas|drop|f[ae]ll|down|shr[ai]nk)\D{0,25}$"
)
BELOW = re.compile(r" ?(?:(?i:below|loss|deficit|decline|decrease|drop|south|west)|[SW])\b")
SHARES_UNIT = re.compile(r" ?[-–x×/] ?| (?:to|and|or|by) ")
ADDS_UP = re.compile(r",? ?| and ")


class Amount(NamedTuple):
    span: Span  # with its hedge, sign and unit
    number: Decimal
    units: frozenset[str]  # those that its words may mean; none if it has no unit
    step: Decimal  # the worth of its last digit that is no trailing zero
    hedge: str = ""  # a key of `HEDGES`
    is_sure: bool = True  # false for a word that is often no number: "one", "second", "double"


def read_amounts(text: str) -> list[Amount]:
    """In the order of the text."""
    amounts = [amount for found in NUMBER.finditer(text) for amount in _readings(text, found)]
    for i in reversed(range(len(amounts) - 1)):  # "2 to 3 kg"
        this, following = amounts[i : i + 2]
        if (
            following.units
            and not this.units
            and SHARES_UNIT.fullmatch(text, this.span[1], following.span[0])
        ):
            amounts[i] = this._replace(units=following.units)
    sums = [total for pair in pairwise(amounts) if (total := _sum(text, *pair))]
    spaced = [
        amount
        for found in SPACED.finditer(text)
        for amount in _in_context(text, found.span(), Decimal(found[0].replace(" ", "")), is_sure=True)
    ]
    return sorted(amounts + sums + spaced, key=lambda amount: amount.span)


def agreement(number: Decimal, units: Collection[str], said: Amount) -> Agreement:
    """Whether what is said is that number, in one of those units.

    An amount that was converted may be rounded. Any other rounding needs a word such as "about".
    """
    if not units or not said.units or not said.units.isdisjoint(units) or not all(u in UNITS for u in units):
        is_share = said.units == {"%"} and not units and abs(number) <= 1 and number != said.number
        return _compare(100 * number if is_share else number, said, is_converted=False)
    converted = (convert(number, ours, theirs) for ours in units for theirs in said.units)
    found = {_compare(one, said, is_converted=True) for one in converted if one is not None}
    return "same" if "same" in found else "vague" if "vague" in found else None


def units_meant(id: str) -> frozenset[str]:
    """A graph's `$` may be any dollar, and so may a text's."""
    return AMBIGUOUS_UNITS[id] if id in ("$", "¥") else frozenset({id} if id else ())


def _compare(number: Decimal, said: Amount, is_converted: bool) -> Agreement:
    error = number - said.number
    is_rounded = 2 * abs(error) <= said.step and abs(error) <= abs(number) * Decimal("0.03")
    if not said.hedge:
        return "same" if not error or (is_converted and is_rounded) else None
    if said.hedge == "about":
        is_near = abs(error) <= min(said.step * Decimal("0.7"), abs(number) * Decimal("0.15"))
        return "same" if is_near or (is_converted and abs(error) <= abs(number) / 50) else None
    beyond = error if said.hedge in ("over", "at least") else -error
    if beyond < 0 or (not beyond and said.hedge in ("over", "under")):
        return None
    return "same" if beyond <= min(said.step, abs(number) / 4) or beyond <= abs(number) / 20 else "vague"


def _readings(text: str, found: re.Match[str]) -> Iterator[Amount]:
    if found["idiom"]:
        yield Amount(found.span(), IDIOMS[found["idiom"].lower()], frozenset(), Decimal(1), is_sure=False)
    elif found["part"]:  # "a quarter of a mile", "half a million"
        yield from _in_context(text, found.span(), _part(found["part"]), is_sure=False)
    elif found["words"]:
        number = _from_words(found["words"].lower())
        yield from _in_context(text, found.span(), number, is_sure=number != 1)
    elif found["digits"].count(".") > 1:  # a version: each part is a number
        for part in re.finditer(r"\d+", found["digits"]):
            span = found.start() + part.start(), found.start() + part.end()
            yield Amount(span, Decimal(part[0]), frozenset(), Decimal(1))
    else:
        number = Decimal(re.sub(r"[^\d.eE+-]", "", found["digits"]))
        if found["fraction"]:
            number += Decimal(unicodedata.numeric(found["fraction"][-1]))
        yield from _in_context(text, found.span(), number, is_sure=True)


def _in_context(text: str, span: Span, number: Decimal, is_sure: bool) -> Iterator[Amount]:
    """The readings of a number with the words around it."""
    before = BEFORE.search(text, max(span[0] - 32, 0), span[0])
    scale = SCALE.match(text, span[1])
    assert before and scale  # each matches the empty string
    hedge = next((name for i, name in enumerate(HEDGES) if before[f"hedge{i}"]), "")
    currency = _units_of(before["currency"].strip()) if before["currency"] else frozenset()
    step = Decimal(1).scaleb(int((number if "." in str(number) else number.normalize()).as_tuple().exponent))
    number += _part(scale["part"]) if scale["part"] else 0
    sizes = [(SCALES[scale["long"].lower()] if scale["long"] else 1, scale.end())]
    if scale["short"]:
        sizes = [(SHORT_SCALES[scale["short"].lower()], scale.end()), *[(1, span[1])] * (not currency)]
    for size, end in sizes:
        units, end = _unit_after(text, end)
        if after := AFTER.match(text, end):
            hedge, end = "at least" if after["more"] else "at most", after.end()
        units = units if units and (not currency or units <= CURRENCIES.keys()) else currency
        amount = Amount(
            (before.start(), end), number * size, units, step * size, hedge, is_sure or bool(units)
        )
        if before["sign"] or before["inner_sign"]:
            yield amount._replace(number=-amount.number)
            continue
        yield amount
        if FALLS.search(text, max(span[0] - 35, 0), span[0]) or BELOW.match(text, end):
            turned = {"over": "under", "under": "over", "at least": "at most", "at most": "at least"}
            yield amount._replace(number=-amount.number, hedge=turned.get(hedge, hedge))


def _part(words: str) -> Decimal:
    return PARTS.get(words.lower().replace("-", " "), PARTS["a half"])


def _unit_after(text: str, start: int) -> tuple[frozenset[str], int]:
    """The longest unit that follows, and where it ends."""
    if found := UNIT_WORDS.match(text, start):
        ends = [gap.start() for gap in re.finditer("[ /-]|(?<=[a-z])x(?=\\d)|$", found[1])]
        for end in reversed(ends[:5]):
            is_preposition = found[1][:end].lower() == "in" and re.match(
                r" (?!x )\w", text[found.start(1) + 2 :][:3]
            )
            if not is_preposition and (units := _units_of(found[1][:end])):
                return units, found.start(1) + end + text.startswith(")", found.start(1) + end) * (
                    "(" in found[0]
                )
    return frozenset(), start


@lru_cache(maxsize=2**14)
def _units_of(words: str) -> frozenset[str]:
    if ambiguous := AMBIGUOUS_UNITS.get(words.lower().removesuffix("s")):
        return ambiguous
    hourly = re.fullmatch(r"(?i)(km|kilomet\w+|miles)(?: per | an |/)(?:hour|hr)", words)
    unit = find_unit(("mph" if hourly[1] == "miles" else "km/h") if hourly else words)
    return AMBIGUOUS_UNITS.get(unit.id, frozenset({unit.id})) if unit else frozenset()


def _from_words(words: str) -> Decimal:
    """
    >>> print(*map(_from_words, ("two hundred and five thousand", "nineteen ninety-four", "one point five")))
    205000 1994 1.5
    """
    whole, _, rest = words.partition(" point ")
    total, group = Decimal(0), Decimal(0)
    for word in re.findall("[a-z]+", whole):
        if word in SCALES:
            group = (group or Decimal(1)) * SCALES[word]
            total, group = (total + group, Decimal(0)) if SCALES[word] > 100 else (total, group)
        elif word in SMALL:
            is_year = 10 < group < 21 and SMALL[word] >= 10
            group = group * (100 if is_year else 1) + SMALL[word]
    fraction = Decimal("0." + "".join(str(SMALL[word]) for word in rest.split() if word in SMALL) + "0")
    size = next((SCALES[word] for word in rest.split() if word in SCALES), 1)
    return (total + group + fraction.normalize()) * size


def _sum(text: str, first: Amount, second: Amount) -> Amount | None:
    """Such as "1 hour and 30 minutes", in the smaller unit."""
    if first.units and second.units and first.span[1] <= second.span[0]:
        large, small = (min(amount.units - CURRENCIES.keys(), default="") for amount in (first, second))
        ratio = (
            convert(Decimal(1), large, small)
            if ADDS_UP.fullmatch(text, first.span[1], second.span[0])
            else None
        )
        if ratio and ratio > 1 and ratio > second.number:
            span = first.span[0], second.span[1]
            return Amount(span, first.number * ratio + second.number, second.units, Decimal(1), first.hedge)
    return None
