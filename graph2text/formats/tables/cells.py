"""A record's values as cells of text, with those that belong together put together.

{"size": {"width": 40}}                           size width: 40
{"weight": {"value": 22, "unit": "kg"}}           weight: 22 kg
{"weight": 22, "weight_unit": "kg"}               weight: 22 kg
{"Option1 Name": "Colour", "Option1 Value": ...}  Colour: ...
{"jobs": [{"role": "pilot"}, {"role": "cook"}]}   jobs: two objects, each with cells of its own
"""

import ast
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from graph2text.formats.files import limits
from graph2text.formats.files.json_text import DECODER
from graph2text.formats.tables.inference import ANY_MARK
from graph2text.formats.tables.lists import holds_many
from graph2text.formats.tables.record import find_key
from graph2text.formats.terms import WrittenFloat, is_absent, spell
from graph2text.values import keys
from graph2text.values.numbers import read_amount
from graph2text.values.units import CURRENCIES, find_unit

logger = logging.getLogger(__name__)


class Measured(NamedTuple):
    """A cell whose unit stands elsewhere in its row."""

    text: str
    unit: str


Cells = dict[str, Any]  # each is a string, a Measured, or a list of those and of further Cells

OBJECT_OPENINGS = ('{"', "{'", '[{"', "[{'")
NAME_KEYS = ("name", "title", "label")
# An object under one of these keys only gathers properties, and its key adds nothing to theirs.
HOLDER = re.compile(
    r"attributes|properties|props|specs|specifications|details|info|metadata|meta|fields|data"
)
VALUE_KEYS, UNIT_KEYS = (
    ("value", "amount", "quantity"),
    ("unit", "units", "unitText", "currency", "currencyCode"),
)
# These are matched against a header's words.
_STEM = (
    r"(?:option|attribute|attr|property|spec|specification|feature|field|parameter|metric|meta|custom field)"
)
PAIR_NAME = re.compile(
    rf"(?i)(?P<stem>{_STEM} ?[0-9]*) (?:name|key|label)(?P<number> ?[0-9]*)"
    rf"|(?:{_STEM}|key|variable|measure|indicator|characteristic)(?P<only_number> ?[0-9]*)"
)
# An amount that is scaled or converted is not in the currency of its row as it stands.
RESTATED = re.compile(
    r"\b((thousand|million|billion)s?|[kmb]|[mb]n|real|ppp|constant|adjusted|converted)\b", re.I
)
PLAIN_CELL = re.compile(r"[\w.-]+(?: [\w.-]+)*", re.ASCII)  # it needs no tidying
UNIT_COLUMN = re.compile(r"(?i)(?:(.+) )?(units?|uom|unit of measure(?:ment)?|currency(?: code)?)")
AMOUNT_KEY = re.compile(
    r"(?i)(.+ )?(value|amount|quantity|qty|result|measurement|reading|dose|size|concentration)"
)


def cells_of(fields: Mapping[str, Any]) -> Cells:
    cells: Cells = {}
    for key, value in fields.items():
        if type(value) is str and PLAIN_CELL.fullmatch(value) and key not in cells:
            cells[key] = value
        elif type(value) is str and isinstance(held := _held(key, value), str):
            put(cells, key, _text(held))
        else:
            _add(cells, key, held if type(value) is str else value, fields)
    return cells


def _held(key: str, cell: str) -> Any:
    """Return the objects that a cell spells in JSON or Python, or the members on its lines, or itself."""
    if cell.startswith(OBJECT_OPENINGS) and cell.count("{") + cell.count("[") < limits.NESTING:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            return DECODER.decode(cell) if '"' in cell[:3] else ast.literal_eval(cell)
    if "\n" in cell and holds_many(keys.key_words(key)):
        lines = [re.sub(r"^[-*•] ", "", line.strip()) for line in cell.strip().split("\n")]
        if len(lines) > 1 and all(len(line.split()) < 5 and not re.search("[<,.:;]", line) for line in lines):
            return [line for line in lines if line]
    return cell


def _text(cell: str) -> str:
    """Return a cell's text. Exports write `="00731"` so that a spreadsheet keeps the zeros."""
    text = spell(cell)
    return text[2:-1] if text.startswith('="') and text.endswith('"') and text.count('"') == 2 else text


def _add(cells: Cells, key: str, value: Any, siblings: Mapping[str, Any]) -> None:
    if type(value) in (int, WrittenFloat):
        put(cells, key, value.spelling if isinstance(value, WrittenFloat) else str(value))
        return
    if isinstance(value, list | tuple) and value and all(map(_is_pair, value)):
        pairs = [(spell(member.get("name", member.get("key"))), member["value"]) for member in value]
    elif isinstance(value, Mapping) and not (_measured(value) or _is_entity(key, value)):
        pairs = [(str(inner), member) for inner, member in value.items()]
    else:
        put(cells, key, _cell(key, value))
        return
    is_holder = isinstance(value, list | tuple) or HOLDER.fullmatch(key.lower())
    for inner, member in pairs:
        _add(cells, inner if is_holder and inner not in siblings else f"{key} {inner}", member, siblings)


def put(cells: Cells, key: str, cell: Any) -> None:
    """Add a cell. A key that comes twice keeps both values."""
    cells[key] = [*members(cells[key]), *members(cell)] if cells.get(key) else cell


def members(cell: Any) -> list[Any]:
    return cell if isinstance(cell, list) else [cell] if cell else []


def _cell(key: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return _measured(value) or ([cells_of({str(k): v for k, v in value.items()})] if value else "")
    if isinstance(value, list | tuple):
        return [member for inner in value for member in _as_members(key, inner)]
    text = spell(value)
    if not text and not is_absent(value):
        _warn_of_type(key, type(value).__name__)
    # A program that holds whole numbers beside gaps as floats gave them no spelling.
    return (
        text.removesuffix(".0") if isinstance(value, float) and not isinstance(value, WrittenFloat) else text
    )


def _as_members(key: str, value: Any) -> list[Any]:
    """Return a list's members. A list in a list is one, so that its values stay together: `(1, 2)`."""
    found = members(_cell(key, value))
    is_tuple = isinstance(value, list | tuple) and len(found) > 1 and all(isinstance(m, str) for m in found)
    return [f"({', '.join(found)})"] if is_tuple else found


@lru_cache(maxsize=1)  # so a column warns once
def _warn_of_type(key: str, type_name: str) -> None:
    logger.warning("`%s` holds a value of type %s, which is left out", key, type_name)


def _is_pair(value: Any) -> bool:
    is_shaped = isinstance(value, Mapping) and value.keys() in ({"name", "value"}, {"key", "value"})
    return is_shaped and bool(spell(value.get("name", value.get("key"))))


def _is_entity(key: str, value: Mapping[Any, Any]) -> bool:
    return not HOLDER.fullmatch(key.lower()) and bool(find_key(NAME_KEYS[:2], map(str, value)))


def _measured(value: Mapping[Any, Any]) -> Measured | None:
    names = [str(key) for key in value]
    amount, unit = find_key(VALUE_KEYS, names), find_key(UNIT_KEYS, names)
    if len(value) != 2 or not amount or not unit or not read_amount(spell(value[amount])):
        return None
    return Measured(spell(value[amount]), unit_id(spell(value[unit])))


def unit_id(spelling: str) -> str:
    """Return a unit's id, or the file's own words if the unit is not known."""
    unit = find_unit(spelling) or CURRENCIES.get(spelling.upper())
    return unit.id if unit else "" if spelling in ANY_MARK else spelling


def by_key(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Return each column's cells."""
    columns: dict[str, list[Any]] = {}
    for row in rows:
        for key, cell in row.items():
            columns.setdefault(key, []).append(cell)
    return columns


def texts_in(cells: Iterable[Any]) -> list[str]:
    """Return the texts of filled cells, or of their members. A nested object has none."""
    found = (member for cell in cells for member in members(cell))
    return [m.text if isinstance(m, Measured) else m for m in found if not isinstance(m, dict)]


def texts_of(rows: Iterable[Cells], key: str) -> list[str]:
    return texts_in(cells.get(key) for cells in rows)


def keys_of(sample: Sequence[Cells]) -> list[str]:
    return list(dict.fromkeys(key for cells in sample for key in cells))


def is_numeric(texts: Sequence[str]) -> bool:
    values = list({text for text in texts if text not in ANY_MARK})
    return 2 * sum(bool(read_amount(text) or read_amount(text, True)) for text in values) >= len(values) > 0


def units_of_row(row: Cells, below: Sequence[Cells]) -> dict[str, str]:
    """Return each column's unit if this row is a second header that gives units."""
    units, is_sure = {}, False
    for key, cell in row.items():
        if not isinstance(cell, str):
            return {}
        spelling = cell.strip("()[]").removeprefix("in ")
        if not spelling or re.fullmatch(r"(?i)units?:?|text|[-–]|[ymd/.-]{6,}", spelling):
            continue
        if read_amount(cell) or spelling in ANY_MARK or not is_numeric(texts_of(below[:100], key)):
            return {}
        units[key] = unit_id(spelling)
        is_sure = is_sure or bool(find_unit(spelling)) or spelling != cell or "/" in cell
    return units if is_sure else {}


class Companions:
    """The columns that complete others: those of units, and pairs of a name and a value."""

    def __init__(self, sample: Sequence[Cells], free: Sequence[str]) -> None:
        """Only the `free` columns may be taken, as the user has said nothing of them."""
        self.pairs = dict(_pairs(free))  # from the column of names to that of values
        self.units = dict(_unit_columns(sample, keys_of(sample), free))  # from the amounts' to the units'

    @property
    def keys(self) -> list[str]:
        return [*self.pairs, *self.pairs.values(), *dict.fromkeys(self.units.values())]

    def joined(self, cells: Cells) -> Cells:
        if not (self.pairs or self.units):
            return cells
        cells = dict(cells)
        for key, unit_key in self.units.items():
            text, unit = cells.get(key), cells.get(unit_key)
            if text and unit and isinstance(text, str) and isinstance(unit, str):
                cells[key] = Measured(text, unit_id(unit))
        for unit_key in set(self.units.values()):
            cells.pop(unit_key, None)
        return self._paired(cells) if self.pairs else cells

    def _paired(self, cells: Cells) -> Cells:
        """Put each value in the place of its pair, under the name beside it."""
        names = {value_key: cells.pop(name_key, "") for name_key, value_key in self.pairs.items()}
        paired: Cells = {}
        for key, cell in cells.items():
            if key not in names:
                put(paired, key, cell)
            elif cell and cell != "Default Title":  # which a shop gives a product that has no options
                put(paired, names[key] if names[key] and isinstance(names[key], str) else key, cell)
        return paired


def _pairs(free: Sequence[str]) -> Iterator[tuple[str, str]]:
    by_words = {keys.key_words(key).lower().replace(" ", "").replace("(s)", ""): key for key in free}
    for key in free:
        if found := PAIR_NAME.fullmatch(keys.key_words(key)):
            parts = found.groupdict("")
            wanted = [f"{parts['stem']}value{parts['number']}{parts['only_number']}", f"{found[0]}value"]
            if value_key := find_key((name.replace(" ", "") for name in wanted), by_words):
                yield key, by_words[value_key]


def _unit_columns(
    sample: Sequence[Cells], names: list[str], free: Sequence[str]
) -> Iterator[tuple[str, str]]:
    for unit_key in free:
        found = UNIT_COLUMN.fullmatch(keys.key_words(unit_key))
        spellings = set(texts_of(sample, unit_key)) - ANY_MARK if found else set()
        if not found or not spellings or any(re.match("[0-9]", spelling) for spelling in spellings):
            continue
        stem, is_currency = found[1], found[2].lower().startswith("currency")
        amounts = [key for key in names if _lacks_unit(key) and is_numeric(texts_of(sample, key))]
        if stem:
            wanted = [
                key for key in amounts if keys.key_words(key) in (stem, f"{stem} value", f"{stem} amount")
            ]
        elif is_currency:
            wanted = _in_currency(unit_key, names, amounts)
        else:
            wanted = _beside(unit_key, names, amounts, spellings)
        yield from ((key, unit_key) for key in wanted)


def _in_currency(unit_key: str, names: list[str], amounts: list[str]) -> list[str]:
    """Return the sums that a column `currency` is for: only its neighbours, if a header has another one."""
    sums = [key for key in amounts if keys.MONEY_KEY.fullmatch(keys.key_words(key))]
    sums = [key for key in sums if not RESTATED.search(keys.key_words(key))]
    if len(sums) > 1 and any(keys.split_unit(key)[1] in CURRENCIES for key in names):
        return [key for key in sums if abs(names.index(key) - names.index(unit_key)) == 1]
    return sums


def _lacks_unit(key: str) -> bool:
    words = keys.key_words(key)
    return not (keys.split_unit(key)[1] or keys.CODE_KEY.fullmatch(words) or keys.YEAR_KEY.fullmatch(words))


def _beside(unit_key: str, names: list[str], amounts: list[str], spellings: set[str]) -> list[str]:
    """Return what a column `unit` measures: a neighbour, or the only amount. A price is `per kg`."""
    units = [find_unit(spelling) for spelling in spellings]
    are_known = 2 * sum(map(bool, units)) > len(units)
    are_currencies = all(unit and unit.id in CURRENCIES for unit in units)
    place = names.index(unit_key)
    near = [
        key for key in [*names[max(place - 1, 0) : place], *names[place + 1 : place + 2]] if key in amounts
    ]
    for key in near[:1] or (amounts if len(amounts) == 1 else []):
        words = keys.key_words(key)
        is_amount = AMOUNT_KEY.fullmatch(words)
        if is_amount or (are_known and (are_currencies or not keys.MONEY_KEY.fullmatch(words))):
            return [key]
    return []
