"""Which column names each row, in a table with one entity a row."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import Any

from graph2text.core.errors import option
from graph2text.english.names import is_surely_personal, may_be_personal
from graph2text.formats.tables.record import Record, listed
from graph2text.values import keys
from graph2text.values.columns import WORDS, Column
from graph2text.values.markup import without_markup
from graph2text.values.value import NUMERIC, Value

# These are matched against a header's words.
PLAIN_NAMES = ("name", "full name", "display name", "title", "label")  # best first
FIRST_NAME = re.compile("(first|given|fore) ?name|name (first|given)")
LAST_NAME = re.compile("(last|family|sur) ?name|name (last|family)")
NAME_OF = re.compile(r"(?i)(.*?) ?(?:name|title)|(?:name|title) of (?:the )?(.+)")
ID_OF = re.compile(r"(?i)(?:(.+?) )?(?:id|number|num|no\.?|nr|#|ref|reference)")
NUMBERED = re.compile(
    r"(?i)order|invoice|ticket|booking|room|gate|flight|sample|patient|case|episode|sku|lot"
)
ROW_NOUNS = ("key", "row", "index", "unique", "serial")  # before `id`, these say nothing of what a row is
CARRIED = ("tag", "badge", "collar", "tracker", "transmitter")  # beside its bearer's id, one names no row
TRADERS = ("customer", "client", "supplier", "vendor", "account")  # with a contact, each is a company
PARTY = re.compile(r"(?:user|customer|cust|client|member|buyer|reviewer|student|patient) (?:id|name)")
DEALT = re.compile(r"(?:product|item|order|invoice|transaction|movie|book|course|visit) id")
BODILY = re.compile(r".*\b(age|mass|weight|height|length|species|breed|birth|born|dob)\b.*")
THING = re.compile(r"(?i)product|item|company|firm|person|player|employee|student|book|film|movie|song|dish")
ADDRESS = re.compile(r"(?i)(street )?address|street|(host|user|file) ?name|domain|login|slug")
# However varied their cells are, these describe an entity and do not name it.
DESCRIPTIVE = re.compile(
    r"(?i)(.+ )?(from|to|status|type|category|class|kind|colou?r|sex|gender|size|address|street|unit|currency"
    r"|reason|result|method|job title|role|grade|level|condition|weather|by|key|value|tags?|priority"
    r"|occupation|profession|position|genre|origin|destination|nationality)"
)
OPENING_NAMES = ("job title", "occupation", "profession", "genre")  # unless the table opens with them
# These name the rows of a table that opens with them. In any other they say where or what a row is.
SETTING = re.compile(r"(?i)(.+ )?(city|town|place|location|country|state|region|county|site|species|brand)")
EVENT = re.compile(r"(?i)event|holiday|headline|episode|film|movie|song|book|album")  # a date is its own
LEADING = re.compile(r"(?i)(.+ )?(rank|ranking|position|pos|place|year)")  # numbers that may precede a name
# Where a row has two parties, it is about what passed between them, and neither names it.
SIDES = [
    *[
        ("home", "away"),
        ("home", "visitor"),
        ("home", "visiting"),
        ("winner", "loser"),
        ("winning", "losing"),
    ],
    *[("origin", "destination"), ("departure", "arrival"), ("pickup", "dropoff"), ("start", "end")],
    *[("sender", "recipient"), ("sender", "receiver"), ("buyer", "seller"), ("exporter", "importer")],
]
MAKERS = ("make", "manufacturer", "brand")  # with a `model`, these make a name
NUMBERED_SIDE = re.compile(r"(team|player) ?([12ab])")
# A table that opens with one of these may have a row for each of them and each year or date.
TRACKED = re.compile(r"(country|state|province|region|county|city|entity|company|team|player)( name)?")
# The share of a column's cells that must differ. Less will do if it comes first, or is headed as names.
DISTINCT, MOSTLY = 0.9, 0.6
MANY_ROWS = 20  # in which names do not all differ by chance


def choose_subject(
    columns: Mapping[str, Column], shares: Mapping[str, float], size: int, first: Record
) -> list[str]:
    """Return the column of names, or the two that make a name, or none. Refuse to choose among equals.

    `shares` has, for each column that may be chosen, its distinct values as a share of the `size` rows.
    """
    in_order = sorted(shares, key=lambda key: not key.startswith("__index"))  # pandas stores its index last
    words = {key: columns[key].words.lower() for key in in_order if shares[key]}
    names = [key for key in words if columns[key].kind == "name" and not columns[key].separator]
    if sides := [key for key in names if _is_one_side(words[key], words.values())]:
        later = in_order[in_order.index(sides[0]) :]
        names = [
            key for key in names if key not in sides and not (key in later and SETTING.fullmatch(words[key]))
        ]
    if plain := _plainly_headed(columns, words, shares, names):
        return plain
    opening = next(iter(words), "")
    if len(names) > 1 and opening == names[0] and words[opening] in MAKERS and words[names[1]] == "model":
        return names[:2]
    ids = [key for key in words if shares[key] == 1 and _is_id(columns[key])]
    names = [
        key
        for key in names
        if not DESCRIPTIVE.fullmatch(words[key]) or (key == opening and words[key] in OPENING_NAMES)
    ]
    headed = [key for key in names if NAME_OF.fullmatch(words[key]) and shares[key] >= MOSTLY]
    if _is_dealing(list(words.values())):
        return []
    if opening in ids and (noun := noun_of(columns[opening]).lower()) not in ("", "sku"):
        # The table is of orders if it opens with `order_id`, whatever else has a name in it.
        own = [key for key in names if words[key] == noun or (key in headed and words[key][:3] == noun[:3])]
        if noun in TRADERS and any(header.startswith("contact") for header in words.values()):
            own += [key for key in names if words[key] in ("company", "company name")]
        bearers = [key for key in ids[1:] if noun in CARRIED and noun_of(columns[key])]
        return own[:1] or bearers[:1] or [opening]
    leading = list(takewhile(lambda key: key in names or _may_precede_names(columns[key]), words))
    varied = [
        key
        for key in names
        if shares[key]
        >= (MOSTLY if key == names[0] and key in leading and _is_of_things(words[key]) else DISTINCT)
        and (size >= MANY_ROWS or key in leading or THING.fullmatch(words[key]))
        and not _is_in_event(key, columns, in_order)
    ]
    things = [key for key in varied if THING.fullmatch(words[key])]
    opens_with_names = varied and varied[0] == names[0] and (names[0] in leading or not (headed or things))
    candidates = names[:1] if opens_with_names else headed or things or varied
    addresses = [key for key in list(words)[:2] if shares[key] >= DISTINCT and ADDRESS.fullmatch(words[key])]
    if addresses and not headed and not (candidates and candidates[0] == opening):
        return addresses[:1]
    if len(candidates) > 1 and candidates[0] != names[0]:
        raise first.error(
            f"each row seems an entity, which any of {listed(candidates)} may name; say which, as in "
            f"{option('subject', candidates[0])}, or give {option('subject', 'none')} if none does"
        )
    codes = [opening] if opening and shares[opening] == 1 and keys.CODE_KEY.fullmatch(words[opening]) else []
    return candidates[:1] or ids[:1] or codes


def _plainly_headed(
    columns: Mapping[str, Column], words: dict[str, str], shares: Mapping[str, float], names: list[str]
) -> list[str]:
    """Return the columns headed as names. Beside a first and a last name, `title` is none."""
    person = [key for part in (FIRST_NAME, LAST_NAME) for key in names if part.fullmatch(words[key])]
    for wanted in PLAIN_NAMES:
        if wanted == "title" and len(person) == 2:
            return person
        plain = [key for key in words if words[key] == wanted and (wanted != "label" or shares[key] == 1)]
        if plain and columns[plain[0]].kind in WORDS:
            return plain[:1]
    return []


def _is_one_side(header: str, headers: Collection[str]) -> bool:
    """Return whether it is one of a pair such as `home team` and `away team`."""
    if NUMBERED_SIDE.fullmatch(header):
        return sum(bool(NUMBERED_SIDE.fullmatch(other)) for other in headers) == 2
    first, space, rest = header.partition(" ")
    others = [pair[pair[0] == first] for pair in SIDES if first in pair]
    return any(other + space + rest in headers for other in others)


def recurs(key: str, columns: Mapping[str, Column], sample: Mapping[str, Sequence[Any]]) -> bool:
    """Return whether this column's names come again and again, but each only once a year or date."""
    names = list(map(str, sample[key]))
    times = [list(map(str, sample[k])) for k in sample if columns[k].words in keys.TIME_OF_ROW]
    if len(times) != 1 or len(times[0]) != len(names) or columns[key].kind != "name":
        return False
    pairs = set(zip(names, times[0], strict=True))
    return len(pairs) == len(names) and len(set(names)) <= MOSTLY * len(names)


def noun_of_rows(headers: Collection[str]) -> str:
    """Return what a row with no name is, if the headers' words tell."""
    if "home team" in headers and "away team" in headers:
        return "match"
    if _is_dealing([header.lower() for header in headers]):
        return "entry"
    if "sex" in headers or "gender" in headers:  # a bill has the sex of whoever paid it
        return "individual" if any(map(BODILY.fullmatch, headers)) else "entry"
    return ""


def _is_dealing(headers: Sequence[str]) -> bool:
    """Return whether a row is what passed between a party, who opens it, and a thing with an id."""
    return bool(headers and PARTY.fullmatch(headers[0])) and any(map(DEALT.fullmatch, headers))


def _is_of_things(header: str) -> bool:
    """Return whether a header says that its cells name things, so that a few may come twice."""
    return any(kind.fullmatch(header) for kind in (NAME_OF, THING, TRACKED)) or header in ("model", "car")


def _may_precede_names(column: Column) -> bool:
    return column.kind not in NUMERIC or bool(_is_id(column) or LEADING.fullmatch(column.words))


def _is_in_event(key: str, columns: Mapping[str, Column], in_order: list[str]) -> bool:
    """Return whether this follows a row's date, as the city of a day's weather or a show's guest does."""
    before = [columns[other] for other in in_order[: in_order.index(key)]]
    is_dated = any(column.kind in ("date", "time") and column.words != "year" for column in before)
    return is_dated and not NAME_OF.fullmatch(columns[key].words) and not EVENT.fullmatch(columns[key].words)


def _is_id(column: Column) -> bool:
    if column.kind not in ("code", "number") or re.search("phone|fax", column.words):
        return False
    if "://" in column.example and not column.words.endswith("ID"):  # such a `reference` is a source
        return False
    return bool(ID_OF.fullmatch(column.words) or NUMBERED.fullmatch(column.words))


def noun_of(column: Column) -> str:
    """Return what a column of ids numbers, if its header says: `order` for `order_id`."""
    if NUMBERED.fullmatch(column.words):
        return column.words
    found = ID_OF.fullmatch(column.words)
    return found[1] if found and found[1] and found[1] not in ROW_NOUNS else ""


def are_people(cells: Collection[str]) -> bool | None:
    """What a column's names show together, so that one such as `Pierre Regional` misleads no text."""
    some = sorted(cells)[:: max(len(cells) // 200, 1)]
    if len(some) < 8:
        return None
    if sum(map(is_surely_personal, some)) >= len(some) / 2:
        return True
    is_rare = sum(map(may_be_personal, some)) < len(some) / 3
    return False if is_rare and 2 * sum(" " in name for name in some) >= len(some) else None


def name_of(cell: str, column: Column, is_person: bool | None = None, recurs: bool = False) -> Value:
    """A bare id takes the noun of its header, so that `7` under `order_id` is `Order 7`."""
    if _is_id(column) and cell[:1].isalnum():
        noun = noun_of(column) or "record"
        if not cell.lower().startswith(noun.lower()[:3]):
            return Value("name", cell, f"{noun[0].upper()}{noun[1:]} {cell}", noun=noun)
    if column.kind == "code":
        return Value("code", cell, cell)
    value = column.read(cell) if column.kind == "name" and not column.separator else None
    text = value.text if value and value.kind == "name" else without_markup(cell) or cell
    return Value("name", cell, text, noun=_named_by(column.words), is_person=is_person, recurs=recurs)


@cache
def _named_by(header: str) -> str:
    found = NAME_OF.fullmatch(header)
    return (found[1] or found[2] or header) if found else header
