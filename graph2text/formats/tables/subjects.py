"""Which column names each row, in a table with one entity a row."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Any

from graph2text.english import nouns
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import is_common_word
from graph2text.values import keys
from graph2text.values.columns import WORDS, Column
from graph2text.values.value import NUMERIC

# These are matched against a header's words.
PLAIN_NAMES = ("name", "full name", "display name", "title", "label")  # best first
FIRST_NAME = re.compile("(first|given|fore) ?name|name (first|given)")
LAST_NAME = re.compile("(last|family|sur) ?name|name (last|family)")
NAME_OF = re.compile(r"(?i)(.*?) ?(?:name|title)|(?:name|title) of (?:the )?(.+)")
ID_OF = re.compile(r"(?i)(?:(.+?) )?(?:id|number|num|no\.?|nr|#|ref|reference|(?<=unique )key)")
NUMBERED = re.compile(
    r"(?i)order|invoice|ticket|booking|room|gate|flight|sample|patient|case|episode|sku|lot"
)
# Before `id`, these say nothing of what a row is.
ROW_NOUNS = ("ID", "key", "object", "row", "index", "unique", "serial")
CARRIED = ("tag", "badge", "collar", "tracker", "transmitter")  # beside its bearer's id, one names no row
TRADERS = ("customer", "client", "supplier", "vendor", "account")  # with a contact, each is a company
# Before `number`, these say what kind of number a row has, and not what the row is.
NUMBERINGS = frozenset(
    """bib chassis licence license line model page plate reference registration sequence tail
    tracking""".split()
)
THING = re.compile(r"(?i)product|item|company|firm|person|player|employee|student|book|film|movie|song|dish")
ADDRESS = re.compile(r"(?i)(street )?address|street|(host|user|file) ?name|domain|login|slug")
# However varied their cells are, these describe an entity and do not name it.
DESCRIPTIVE = re.compile(
    r"(?i)(.+ )?(from|to|status|type|category|class|kind|colou?r|sex|gender|size|address|street|unit|currency"
    r"|reason|result|method|(job|official|contact|current) title|abbreviation|role|grade|level|condition"
    r"|weather|by|key|value|tags?|priority|occupation|profession|position|genre|origin|destination"
    r"|nationality|host|winner|champion|runner up|second|third|fourth"
    r"|assignee|author|creator|inspector|observer|owner|reporter|(indicator|measure|metric|variable)( name)?)"
)
OPENING_NAMES = ("job title", "occupation", "profession", "genre")  # unless the table opens with them
# These name the rows of a table that opens with them. In any other they say where or what a row is.
SETTING = re.compile(r"(?i)(.+ )?(city|town|place|location|country|state|region|county|site|species|brand)")
WIDER = re.compile(r"(continent|region|country|state|province|iso\w*)( (name|code))?")
ORDERED = re.compile("customer|item|product|quantity|ship|total$|^date|status|amount")
PERSONAL = re.compile("sex|gender|age")
EVENT = re.compile(r"(?i)event|holiday|headline|episode|film|movie|song|book|album")  # a date is its own
LEADING = re.compile(
    r"(?i)(.+ )?(rank|ranking|position|pos|place|year|lat|lon|long|lng|latitude|longitude)"
)  # numbers that may precede a name
# Where a row has two parties, it is about what passed between them, and neither names it.
SIDES = [
    *[
        ("home", "away"),
        ("home", "visitor"),
        ("home", "visiting"),
        ("winner", "loser"),
        ("winning", "losing"),
    ],
    *[
        ("origin", "destination"),
        ("source", "destination"),
        ("departure", "arrival"),
        ("pickup", "dropoff"),
        ("start", "end"),
    ],
    *[("sender", "recipient"), ("sender", "receiver"), ("buyer", "seller"), ("exporter", "importer")],
]
MAKERS = ("make", "manufacturer", "brand")  # with a `model`, these make a name
NUMBERED_SIDE = re.compile(r"(team|player) ?([12ab])")
# A table that opens with one of these may have a row for each of them and each year or date.
TRACKED = re.compile(r"(country|state|province|region|county|city|entity|company|team|player)( name)?")
LASTING = re.compile(r"(country|state|province|region|county|entity)( name)?")  # no `year` is its own
TIMES = re.compile("date|day|weekday|month|quarter|year|time|period|hour|timestamp|date ?time")
SHORT = re.compile("[A-Z]{2,3}")
# The share of a column's cells that must differ. Less will do if it comes first, or is headed as names.
DISTINCT, MOSTLY = 0.9, 0.6
KEYED = 0.95  # of the rows, which must differ in the columns that tell them apart
MANY_ROWS = 20  # in which names do not all differ by chance


def choose_subject(
    columns: Mapping[str, Column], shares: Mapping[str, float], size: int, noun: str
) -> list[str]:
    """Return the column of names, or the two that make a name, or none.

    `shares` has, for each column that may be chosen, its distinct values as a share of the `size` rows.
    `noun` is what the file's name or its headers call a row.
    """
    in_order = sorted(shares, key=lambda key: not key.startswith("__index"))  # pandas stores its index last
    words = {key: words_of(columns[key]) for key in in_order if shares[key]}
    ids = [key for key in words if shares[key] == 1 and is_id(columns[key])]
    if size > 1 and not any(map(ORDERED.search, words.values())):  # a bare `order` is then a rank
        ids = [key for key in ids if words[key] != "order"]
    own_ids = [key for key in ids if noun_of(columns[key]).lower() in ("", noun.rpartition(" ")[2])]
    if nouns.is_record(noun) and not _has_own_name(list(words.values())):
        return own_ids[:1]
    names = _possible_names(columns, words)
    headed_as_rows = [key for key in names if words[key] in (noun, f"{noun} name")]
    plain = _plainly_headed(columns, words, shares, names)
    if plain and not (headed_as_rows and words[plain[0]] == "label"):
        follows_date = "date" in list(words.values())[: list(words).index(plain[0])]
        is_referred_to = follows_date and shares[plain[0]] < (DISTINCT if own_ids else MOSTLY)
        return own_ids[:1] if is_referred_to else plain
    opening, second, *_ = *words, "", ""
    if headed_as_rows or (opening in names and nouns.is_role(words[opening])):
        return headed_as_rows[:1] or [opening]
    if opening in names and words[opening] in MAKERS and words.get(second) == "model":
        return [opening, second] if columns[second].kind in WORDS else []
    names = [
        key
        for key in names
        if not DESCRIPTIVE.fullmatch(words[key]) or (key == opening and words[key] in OPENING_NAMES)
    ]
    headed = [key for key in names if NAME_OF.fullmatch(words[key]) and shares[key] >= MOSTLY]
    if noun:  # the rows of `turbines.csv` are not the projects that several of them share
        names = [key for key in names if shares[key] >= DISTINCT or key not in headed]
        headed = [key for key in headed if key in names]
    if opening in ids and noun_of(columns[opening]).lower() not in ("", "sku"):
        return _by_opening_id(columns, words, ids, names, headed, is_own=opening in own_ids)
    candidates = _varied_names(columns, words, shares, size, names, headed)
    addresses = [key for key in list(words)[:2] if shares[key] >= DISTINCT and ADDRESS.fullmatch(words[key])]
    if addresses and not headed and not (candidates and candidates[0] == opening):
        return addresses[:1]
    if candidates and (len(candidates) == 1 or candidates[0] == names[0]):
        return candidates[:1]
    early = [key for key in ids if key in (opening, second, *own_ids) or NUMBERED.fullmatch(words[key])]
    is_coded = opening and shares[opening] == 1 and keys.CODE_KEY.fullmatch(words[opening])
    return early[:1] or [opening] * bool(is_coded)


def words_of(column: Column) -> str:
    return spelt_out(column.words).lower()


def _has_own_name(headers: Sequence[str]) -> bool:
    """Return whether a record's name is its own, as a ride's is. An inspection's is that of a business."""
    is_dealt = any(re.search("date|time|amount|score|result", header) for header in headers)
    is_dealt = is_dealt or any(header.endswith(" id") for header in headers[1:])
    return not is_dealt and not {"name", "title"}.isdisjoint(headers[:2])


def _possible_names(columns: Mapping[str, Column], words: dict[str, str]) -> list[str]:
    """Return the columns of names, without times, the two sides of a pair, and abbreviations of the next."""
    names = [key for key in words if columns[key].kind == "name" and not columns[key].separator]
    names = [key for key in names if not TIMES.fullmatch(words[key])]
    if len(names) > 1 and words[names[0]] not in PLAIN_NAMES and SHORT.fullmatch(columns[names[0]].example):
        names = names[
            TRACKED.fullmatch(words[names[1]]) is not None and not is_common_word(words[names[0]]) :
        ]
    if sides := [key for key in names if _is_one_side(words[key], words.values())]:
        own = [key for key in names if NAME_OF.fullmatch(words[key]) or EVENT.fullmatch(words[key])]
        return [key for key in own if key not in sides and not SETTING.match(words[key])]
    return names


def _by_opening_id(
    columns: Mapping[str, Column],
    words: dict[str, str],
    ids: list[str],
    names: list[str],
    headed: list[str],
    is_own: bool,
) -> list[str]:
    """The table is of orders if it opens with `order_id`, whatever else has a name in it."""
    noun = noun_of(columns[ids[0]]).lower()
    own = [key for key in names if words[key] == noun or (key in headed and words[key][:3] == noun[:3])]
    if noun in TRADERS and any(header.startswith("contact") for header in words.values()):
        own += [key for key in names if words[key] in ("company", "company name")]
    own += [key for key in ids[1:] if noun in CARRIED and noun_of(columns[key])]
    is_dated = any(header in ("date", "timestamp") for header in words.values())
    is_referred_to = is_dated and not (
        is_own or nouns.is_record(noun) or nouns.is_occasion(noun) or noun == "sample"
    )
    return own[:1] or ([] if is_referred_to else ids[:1])


def _varied_names(
    columns: Mapping[str, Column],
    words: dict[str, str],
    shares: Mapping[str, float],
    size: int,
    names: list[str],
    headed: list[str],
) -> list[str]:
    """Return the columns whose names differ enough to be those of the rows, if no other is likelier."""
    leading = list(takewhile(lambda key: key in names or _may_precede_names(columns[key]), words))

    def may_name(key: str) -> bool:
        header, earlier = words[key], names[: names.index(key)]
        if SETTING.fullmatch(header):  # only a wider place may stand before it
            is_first = key in leading and all(WIDER.fullmatch(words[other]) for other in earlier)
            return is_first and shares[key] >= DISTINCT and not any(map(PERSONAL.fullmatch, words.values()))
        is_first = not earlier and key in leading and _is_of_things(header)
        is_likely = size >= MANY_ROWS or key in leading or THING.fullmatch(header)
        return bool(is_likely) and shares[key] >= (MOSTLY if is_first else DISTINCT)

    varied = [key for key in names if may_name(key) and not _is_in_event(key, columns, list(words))]
    things = [key for key in varied if THING.fullmatch(words[key])]
    headed = [key for key in headed if key in leading or size >= MANY_ROWS or THING.match(words[key])]
    opens_with_names = varied and varied[0] == names[0] and (names[0] in leading or not (headed or things))
    return names[:1] if opens_with_names else headed or things or varied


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


def differ_by_chance(column: Column, cells: Sequence[str]) -> bool:
    """Return whether a few rows' codes of places may all differ though the rows are not those places."""
    is_code = SHORT.fullmatch(column.example) and SETTING.fullmatch(column.words)
    return bool(is_code) and len(cells) < MANY_ROWS and list(cells) != sorted(cells)


def recurs(key: str, columns: Mapping[str, Column], sample: Mapping[str, Sequence[Any]]) -> bool:
    """Return whether this column's names come again and again, but each only once a year or date."""
    names = list(map(str, sample[key]))
    times = [list(map(str, sample[k])) for k in sample if TIMES.fullmatch(columns[k].words)]
    if not times or any(len(cells) != len(names) for cells in times) or columns[key].kind != "name":
        return False
    header, opening = columns[key].words, next(iter(sample))
    is_listed_by_time = TIMES.fullmatch(columns[opening].words) and _is_lasting(header)
    is_repeated = len(set(names)) <= MOSTLY * len(names) or LASTING.fullmatch(header) or is_listed_by_time
    return len(set(zip(names, *times, strict=True))) >= KEYED * len(names) and bool(is_repeated)


def _is_lasting(header: str) -> bool:
    """Return whether it heads places or organisations, which have figures for many a year."""
    noun = spelt_out(header).removesuffix(" name")
    return bool(TRACKED.fullmatch(header)) or nouns.noun_class(noun) in ("group", "location")


def _is_of_things(header: str) -> bool:
    """Return whether a header says that its cells name things, so that a few may come twice."""
    return any(kind.fullmatch(header) for kind in (NAME_OF, THING, TRACKED)) or header in ("model", "car")


def _may_precede_names(column: Column) -> bool:
    return column.kind not in NUMERIC or bool(
        is_id(column) or column.key.endswith("ID") or LEADING.fullmatch(column.words)
    )


def _is_in_event(key: str, columns: Mapping[str, Column], in_order: list[str]) -> bool:
    """Return whether this follows a row's date, as the city of a day's weather or a show's guest does."""
    before = [columns[other] for other in in_order[: in_order.index(key)]]
    is_dated = any(column.kind in ("date", "time") and column.words != "year" for column in before)
    return is_dated and not NAME_OF.fullmatch(columns[key].words) and not EVENT.fullmatch(columns[key].words)


def is_id(column: Column) -> bool:
    words = spelt_out(column.words)
    if column.kind not in ("code", "number") or re.search("phone|fax", words):
        return False
    if "://" in column.example and not words.endswith("ID"):  # such a `reference` is a source
        return False
    noun = (found := ID_OF.fullmatch(words)) and (found[1] or "").rpartition(" ")[2]
    is_of_row = found and (not noun or (is_common_word(noun) and noun not in NUMBERINGS) or noun.isupper())
    return bool(is_of_row or NUMBERED.fullmatch(words))


def noun_of(column: Column) -> str:
    """Return what a column of ids numbers, if its header says: `order` for `order_id`."""
    words = spelt_out(column.words)
    if NUMBERED.fullmatch(words):
        return words
    found = ID_OF.fullmatch(words)
    return found[1] if found and found[1] and found[1] not in ROW_NOUNS else ""
