"""Which column names each row, in a table with one entity a row."""

import re
from collections.abc import Mapping, Sequence

from graph2text.core.errors import option
from graph2text.formats.tables.cells import Cells
from graph2text.formats.tables.record import Record, listed
from graph2text.values import keys
from graph2text.values.columns import Column
from graph2text.values.markup import without_markup
from graph2text.values.value import Value

# These are matched against a header's words.
PLAIN_NAMES = ("name", "full name", "display name", "title", "label")  # best first
FIRST_NAME = re.compile("(first|given|fore) ?name|name (first|given)")
LAST_NAME = re.compile("(last|family|sur) ?name|name (last|family)")
NAME_OF = re.compile(r"(?i)(.*?) ?(?:name|title)|(?:name|title) of (?:the )?(.+)")
ID_OF = re.compile(r"(?i)(?:(.+?) )?(?:id|number|num|no\.?|nr|#|ref|reference)")
NUMBERED = re.compile(
    r"(?i)order|invoice|ticket|booking|room|gate|flight|sample|patient|case|episode|sku|lot"
)
# However varied their cells are, these describe an entity and do not name it.
DESCRIPTIVE = re.compile(
    r"(?i)(.+ )?(from|to|status|type|category|class|kind|colou?r|sex|gender|size|address|street|unit|currency"
    r"|reason|result|method|job title|role|grade|level|condition|weather|by|key|value|tags?)"
)
# The share of a column's cells that must differ. Less will do if it comes first, or is headed as names.
DISTINCT, MOSTLY = 0.9, 0.6


def choose_subject(columns: Mapping[str, Column], sample: Sequence[Cells], first: Record) -> list[str]:
    """The column of names, or the two of a person's. None if the rows have no names; an error if unclear."""
    shares = {key: _distinct_share(column, key, sample) for key, column in columns.items()}
    words = {key: column.words.lower() for key, column in columns.items() if shares[key]}
    names = [key for key in words if columns[key].kind == "name" and not columns[key].separator]
    ids = [key for key in words if shares[key] == 1 and _is_id(columns[key])]
    person = [key for part in (FIRST_NAME, LAST_NAME) for key in names if part.fullmatch(words[key])]
    for wanted in PLAIN_NAMES:
        if wanted == "title" and len(person) == 2:
            return person
        plain = [key for key in words if words[key] == wanted and (wanted != "label" or shares[key] == 1)]
        if plain and columns[plain[0]].kind in ("name", "code", "text"):
            return plain[:1]
    names = [key for key in names if not DESCRIPTIVE.fullmatch(words[key])]
    headed = [key for key in names if NAME_OF.fullmatch(words[key]) and shares[key] >= MOSTLY]
    varied = [key for key in names if shares[key] >= (MOSTLY if key == names[0] else DISTINCT)]
    if ids and ids[0] == next(iter(words)) and (noun := noun_of(columns[ids[0]])):
        # The table is of orders if it opens with `order_id`, whatever else has a name in it.
        own = [key for key in names if re.fullmatch(rf"{re.escape(noun.lower())} ?(name|title)?", words[key])]
        return own[:1] or ids[:1]
    candidates = headed or varied
    if names and names[0] in varied and names[0] not in headed:
        candidates = names[:1]
    if len(candidates) > 1 and candidates[0] != names[0]:
        raise first.error(
            f"each row seems an entity, which any of {listed(candidates)} may name; say which, as in "
            f"{option('subject', candidates[0])}, or give {option('subject', 'none')} if none does"
        )
    codes = [key for key in list(words)[:1] if shares[key] == 1 and keys.CODE_KEY.fullmatch(words[key])]
    return candidates[:1] or ids[:1] or codes


def _distinct_share(column: Column, key: str, sample: Sequence[Cells]) -> float:
    cells = {cell for row in sample if isinstance(cell := row.get(key), str)}
    return len(cells - column.marks - {""}) / len(sample) if column.role in ("fact", "id") else 0


def _is_id(column: Column) -> bool:
    if column.kind not in ("code", "number") or re.search("phone|fax", column.words):
        return False
    return bool(ID_OF.fullmatch(column.words) or NUMBERED.fullmatch(column.words))


def noun_of(column: Column) -> str:
    """What a column of ids numbers: `order` for `order_id`. It is empty if the header does not say."""
    if NUMBERED.fullmatch(column.words):
        return column.words
    found = ID_OF.fullmatch(column.words)
    return found[1] or "" if found else ""


def name_of(cell: str, column: Column) -> Value:
    """A bare id takes the noun of its header, so that `7` under `order_id` is `Order 7`."""
    if _is_id(column) and cell[:1].isalnum():
        noun = noun_of(column) or "record"
        if not cell.lower().startswith(noun.lower()[:3]):
            return Value("name", cell, f"{noun[0].upper()}{noun[1:]} {cell}")
    if column.kind == "code":
        return Value("code", cell, cell)
    value = column.read(cell) if column.kind == "name" and not column.separator else None
    return value if value and value.kind == "name" else Value("name", cell, without_markup(cell) or cell)
