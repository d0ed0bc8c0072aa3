"""Which column names each row, in a table with one entity a row.

Every cell is told as a fact about the subject, so a wrong subject makes them all false, while a row with none
is still told rightly. A column is chosen only if it tells the rows apart, and its header or its place at the
start of the table shows that the rows are its things.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Any

from graph2text.english import nouns
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import is_common_word
from graph2text.english.names import given_name_first, is_surely_personal, may_be_personal
from graph2text.values import keys
from graph2text.values.columns import WORDS, Column
from graph2text.values.value import NUMERIC

# These are matched against a header's words.
PLAIN_NAMES = ("name", "full name", "display name", "title", "label")  # best first
FIRST_NAME = re.compile("(first|given|fore) ?name|name (first|given)")
LAST_NAME = re.compile("(last|family|sur) ?name|name (last|family)")
HOLDER = re.compile("(contact|employee|lead|person|staff)( name)?|(first|last) name")  # a `title` is theirs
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
# Beside one of these, a company or a person may only be who made, sold or bought it.
GOODS = re.compile(r"(product|item|book|film|movie|song|track|dish|model)( name| title)?")
ADDRESS = re.compile(r"(?i)(street )?address|street|(host|user|file) ?name|domain|login|slug")
# However varied their cells are, these describe an entity and do not name it.
DESCRIPTIVE = re.compile(
    r"(?i)(.+ )?(from|to|status|type|category|class|kind|colou?r|sex|gender|size|address|street|unit|currency"
    r"|reason|result|method|(job|official|contact|current) title|abbreviation|role|grade|level|condition"
    r"|weather|by|key|value|tags?|priority|occupation|profession|position|genre|origin|destination"
    r"|nationality|host|winner|champion|runner up|second|third|fourth|maker?|manufacturer|brand|publisher"
    r"|comment|note|description|message|question|answer|action|activity"
    r"|assignee|author|creator|inspector|observer|owner|reporter|(indicator|measure|metric|variable)( name)?)"
)
MEASURE = re.compile("(indicator|measure|metric|variable)( name| title)?")  # a name has a row for each
OPENING_NAMES = ("job title", "occupation", "profession", "genre")  # unless the table opens with them
# These name the rows of a table that opens with them. In any other they say where or what a row is.
SETTING = re.compile(r"(?i)(.+ )?(city|town|place|location|country|state|region|county|site|species)")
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
CODED = ("animal", "artifact", "food", "group", "location", "plant")  # classes of nouns that follow a code
MAKERS = ("make", "manufacturer", "brand")  # with a `model`, these make a name
NUMBERED_SIDE = re.compile(r"(team|player) ?([12ab])")
# A table that opens with one of these may have a row for each of them and each year or date.
TRACKED = re.compile(r"(country|state|province|region|county|city|entity|company|team|player)( name)?")
LASTING = re.compile(r"(country|state|province|region|county|entity)( name)?")  # no `year` is its own
TIMES = re.compile("date|day|weekday|month|quarter|year|time|period|hour|timestamp|date ?time")
SHORT = re.compile("[A-Z]{2,3}")
# The share of a column's cells that must differ. Less will do if it is headed as the rows' names.
DISTINCT, MOSTLY = 0.9, 0.6
KEYED = 0.95  # of the rows, which must differ in the columns that tell them apart
MANY_ROWS = 20  # in which names do not all differ by chance
FULL = 0.7  # of all pairs of a name and a year, which a table of yearly figures has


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
    if (nouns.is_record(noun) or noun == "entry") and not _has_own_name(list(words.values())):
        return own_ids[:1]
    names = _possible_names(columns, words)
    opening, second, *_ = *words, "", ""
    has_id = bool(own_ids) or opening in ids or any(column.role == "id" for column in columns.values())
    headed_as_rows = [
        key for key in names if words[key] in (noun, f"{noun} name") and (has_id or shares[key] >= MOSTLY)
    ]
    plain = _plainly_headed(columns, words, shares, names)
    if plain and not (headed_as_rows and words[plain[0]] == "label"):
        follows_date = "date" in list(words.values())[: list(words).index(plain[0])]
        is_referred_to = follows_date and shares[plain[0]] < (DISTINCT if own_ids else MOSTLY)
        is_measured = shares[plain[0]] < MOSTLY and any(map(MEASURE.fullmatch, words.values()))
        return own_ids[:1] if is_referred_to or is_measured else plain
    if headed_as_rows:
        return headed_as_rows[:1]
    if opening in names and words[opening] in MAKERS and words.get(second) == "model":
        return [opening, second] if columns[second].kind in WORDS else []
    if opening in ids and noun_of(columns[opening]).lower() not in ("", "sku"):
        return _by_opening_id(columns, words, ids, names, is_own=opening in own_ids)
    if leading := _leading_names(columns, words, shares, names):
        return [leading]
    addresses = [key for key in list(words)[:2] if shares[key] >= DISTINCT and ADDRESS.fullmatch(words[key])]
    early = [key for key in ids if key in (opening, second, *own_ids)]
    is_coded = opening and shares[opening] == 1 and keys.CODE_KEY.fullmatch(words[opening])
    return addresses[:1] or early[:1] or [opening] * bool(is_coded)


def words_of(column: Column) -> str:
    return spelt_out(column.words).lower()


def _has_own_name(headers: Sequence[str]) -> bool:
    """Return whether a record's name is its own, as a ride's is. An inspection's is that of a business."""
    is_dealt = any(re.search("date|time|amount|score|result|rating|quantity", h) for h in headers)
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
    columns: Mapping[str, Column], words: dict[str, str], ids: list[str], names: list[str], is_own: bool
) -> list[str]:
    """The table is of orders if it opens with `order_id`, whatever else has a name in it."""
    noun = noun_of(columns[ids[0]]).lower()
    own = [k for k in names if words[k] == noun or (NAME_OF.fullmatch(words[k]) and words[k][:3] == noun[:3])]
    if noun in TRADERS and any(header.startswith("contact") for header in words.values()):
        own += [key for key in names if words[key] in ("company", "company name")]
    own += [key for key in ids[1:] if noun in CARRIED and noun_of(columns[key])]
    is_dated = any(header in ("date", "timestamp") for header in words.values())
    is_referred_to = is_dated and not (
        is_own or nouns.is_record(noun) or nouns.is_occasion(noun) or noun == "sample"
    )
    return own[:1] or ([] if is_referred_to else ids[:1])


def _leading_names(
    columns: Mapping[str, Column], words: dict[str, str], shares: Mapping[str, float], names: list[str]
) -> str | None:
    """Return the first column whose names all differ, if only ids, ranks and groups stand before it."""
    leading = list(takewhile(lambda key: _may_precede_names(columns[key]), words))
    distinct = [key for key in names if shares[key] >= DISTINCT and not _describes(key, words)]
    if not distinct or _is_in_event(key := distinct[0], columns, list(words)):
        return None
    if key not in leading:
        return key if words[key] in ("product", "product name") else None
    header, groups = words[key], [words[other] for other in names[: names.index(key)]]
    if not GOODS.fullmatch(header) and any(GOODS.fullmatch(words[other]) for other in distinct):
        return None
    is_personal = any(map(PERSONAL.fullmatch, words.values()))
    if is_personal and GOODS.fullmatch(header) and any(map(nouns.is_role, words.values())):
        return None  # the age is the actor's, and not the film's
    if SETTING.fullmatch(header):  # only a wider place may stand before it
        is_sure = all(map(WIDER.fullmatch, groups)) and not is_personal
    else:
        codes = [
            k for k in leading[: leading.index(key)] if columns[k].kind == "code" and not is_id(columns[k])
        ]
        is_coded_thing = not groups and len(codes) == 1 and nouns.noun_class(header) in CODED
        is_sure = not (groups or codes) or is_coded_thing or (len(groups) < 3 and _is_of_things(header))
    return key if is_sure else None


def _describes(key: str, words: dict[str, str]) -> bool:
    opens_with_names = key == next(iter(words)) and words[key] in OPENING_NAMES
    return bool(DESCRIPTIVE.fullmatch(words[key])) and not opens_with_names


def _plainly_headed(
    columns: Mapping[str, Column], words: dict[str, str], shares: Mapping[str, float], names: list[str]
) -> list[str]:
    """Return the columns headed as names. Beside a first and a last name, `title` is none."""
    person = [key for part in (FIRST_NAME, LAST_NAME) for key in names if part.fullmatch(words[key])]
    for wanted in PLAIN_NAMES:
        if wanted == "title" and len(person) == 2:
            return person
        plain = [key for key in words if words[key] == wanted and (wanted != "label" or shares[key] == 1)]
        if wanted == "title" and plain and any(map(HOLDER.fullmatch, words.values())):
            continue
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


def may_be_other_party(
    key: str, columns: Mapping[str, Column], sample: Mapping[str, Sequence[Any]], noun: str
) -> bool:
    """Return whether only its place makes it the subject: it is no id, nor headed as the rows' name."""
    header = words_of(columns[key])
    is_own = (
        header in (*PLAIN_NAMES, noun, f"{noun} name") or header.endswith(" title") or is_id(columns[key])
    )
    return not (is_own or recurs(key, columns, sample))


def recurs(key: str, columns: Mapping[str, Column], sample: Mapping[str, Sequence[Any]]) -> bool:
    """Return whether each row has the figures of this column's name at the row's time.

    If not, a date may be that of a thing's making, and a year that of a founding or of a car's model.
    """
    names, header = list(map(str, sample[key])), columns[key].words
    timed = [other for other in sample if TIMES.fullmatch(columns[other].words)]
    if not timed or any(len(sample[other]) != len(names) for other in timed) or columns[key].kind != "name":
        return False
    times = list(zip(*(map(str, sample[other]) for other in timed), strict=True))
    if len(set(zip(names, times, strict=True))) < KEYED * len(names):
        return False
    units, opens_with_time = [columns[other].words for other in timed], next(iter(sample)) in timed
    is_lasting = bool(_is_lasting(header) or nouns.is_role(header) or are_people(set(names)))
    is_repeated = len(set(names)) <= MOSTLY * len(names)
    if units != ["year"]:
        is_logged = opens_with_time or not {"hour", "timestamp"}.isdisjoint(units)
        return is_lasting or is_repeated or (is_logged and header == "name")
    if is_repeated:
        return is_lasting or len(names) >= FULL * len(set(names)) * len(set(times))
    is_of_one_year = len(set(times)) == 1 and len(names) > 2
    return bool(LASTING.fullmatch(header)) or (is_lasting and (is_of_one_year or opens_with_time))


def are_people(cells: Collection[str]) -> bool | None:
    """What a column's names show together, so that one such as `Pierre Regional` misleads no text."""
    some = sorted(cells)[:: max(len(cells) // 200, 1)]
    some = [given_name_first(name.title() if name.isupper() else name) for name in some]
    if len(some) < 8:
        return None
    if sum(map(is_surely_personal, some)) >= len(some) / 2:
        return True
    is_rare = sum(map(may_be_personal, some)) < len(some) / 3
    return False if is_rare and 2 * sum(" " in name for name in some) >= len(some) else None


def _is_lasting(header: str) -> bool:
    """Return whether it heads places or organisations, which have figures for many a year."""
    noun = spelt_out(header).removesuffix(" name")
    return bool(TRACKED.fullmatch(header)) or nouns.noun_class(noun) in ("group", "location")


def _is_of_things(header: str) -> bool:
    """Return whether a header says that its cells name things."""
    return nouns.is_role(header) or any(kind.fullmatch(header) for kind in (NAME_OF, THING, GOODS, TRACKED))


def _may_precede_names(column: Column) -> bool:
    return column.kind not in NUMERIC or bool(
        is_id(column) or column.key.endswith("ID") or LEADING.fullmatch(column.words)
    )


def _is_in_event(key: str, columns: Mapping[str, Column], in_order: list[str]) -> bool:
    """Return whether this follows a row's date, as the city of a day's weather or a show's guest does."""
    before = [columns[other] for other in in_order[: in_order.index(key)]]
    times = [column for column in before if column.kind in ("date", "time") or column.words.endswith("date")]
    is_dated = any(column.words != "year" for column in times)
    return is_dated and not EVENT.fullmatch(re.sub(" (name|title)$", "", columns[key].words))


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
