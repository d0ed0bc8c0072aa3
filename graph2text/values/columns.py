"""What was understood of a column, and how that turns its cells into values.

>>> Column("weight (kg)", kind="quantity", unit="kg", decimal_comma=True).read("1,5")[:4]
('quantity', '1,5', '1.5', 'kg')
>>> [member.text for member in Column("skills", kind="name", separator="|").read("sailing|welding").parts]
['sailing', 'welding']
"""

import ast
import re
from dataclasses import dataclass
from typing import Any, Literal

from graph2text.values import dates, keys
from graph2text.values.markup import without_markup
from graph2text.values.numbers import PLAIN, kind_of, read_amount, with_unit
from graph2text.values.reading import ANSWERS, read_year
from graph2text.values.units import unit_of
from graph2text.values.value import NUMERIC, Value, ValueKind, flag

Role = Literal[
    "subject",
    "fact",
    "id",
    "reference",  # the row's own text
    "index",  # row numbers that a program added
    "unit",  # of another column's values
    "pair",  # the names, or the values, of further columns
    "skipped",
    "predicate",  # this and those below are of tables with a triple in each row
    "object",
    "detail",  # such as its unit, its time, or that it is negated
]
TYPED_ROLES = ("subject", "fact", "id", "reference", "index")  # the cells of the others have no one type
BRACKETS = "[]"  # the separator of lists that are written as in JSON or Python
WORDS = ("name", "text", "code")  # the kinds that any cell fits
SNAKE_CASE = re.compile(r"[^\W\d_]+(_[^\W\d_]+)+")
BARE_LIST = re.compile(r"""\[([^][{}"':]*)\]|\{([^][{}"':]*)\}""")  # [a, b] and {a,b}
MIDNIGHT = re.compile(r"(?<=[T ])[0-9]{1,2}:00.*")
ACCOUNTING = re.compile(r"\(([$€£¥][0-9.,]+|[0-9]+[.,][0-9.,]+)\)")  # a loss


@dataclass
class Column:
    name: str  # as the header spells it
    role: Role = "fact"
    key: str = ""  # of its property, which is the name unless the user gave another
    words: str = ""
    kind: ValueKind = "missing"  # of its cells, or of their members if they are lists
    unit: str = ""  # of the cells that give none of their own
    separator: str = ""  # between a list's members
    order: dates.DateOrder | None = None
    has_times: bool = False  # its dates do, so midnight is a time too
    decimal_comma: bool = False
    marks: frozenset[str] = frozenset()  # of a missing cell
    example: str = ""
    # Counted as the rows are read.
    missing: int = 0
    misfits: int = 0  # cells that are not of the kind, and were kept as text

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "role": self.role,
            "property": self.words or None,
            "type": self.kind if self.role in TYPED_ROLES else None,
            "list": bool(self.separator),
            "unit": unit_of(self.unit).label or None,
            "order": self.order,
            "decimal": "," if self.decimal_comma else ".",
            "missing": self.missing,
            "kept_as_text": self.misfits,
            "example": self.example,
        }

    def read(self, cell: str, unit: str = "") -> Value:
        """`unit` is one that the cell's row gives it."""
        if self.separator and cell not in self.marks:
            members = (self._read_one(member, unit) for member in members_of(cell, self.separator))
            return Value("list", cell, cell, parts=tuple(members))
        return self._read_one(cell, unit)

    def _read_one(self, cell: str, unit: str) -> Value:
        if not cell or cell in self.marks:
            return Value("missing", cell, "")
        if self.kind not in WORDS and (value := self.fit(cell, unit)):
            return value
        if self.kind == "code":
            return Value("code", cell, cell)
        if not (text := without_markup(cell)):
            return Value("missing", cell, "")
        if self.kind == "name":
            return Value(
                "name", cell, text.replace("_", " ") if "_" in text and SNAKE_CASE.fullmatch(text) else text
            )
        if self.kind != "text" and text.lower() == "unknown":
            return Value("missing", cell, "unknown")
        if (unit or self.unit) and text[-1].isdigit():  # `about 30`
            text = f"{text} {unit_of(unit or self.unit).label}"
        return Value("text", cell, text)

    def fit(self, cell: str, unit: str = "") -> Value | None:
        """Return the cell as a value of the column's kind, which is none of WORDS."""
        if self.kind in NUMERIC:
            if not (unit or self.decimal_comma) and PLAIN.fullmatch(cell):  # as most are
                return Value(kind_of(self.unit), cell, cell, self.unit)
            if self.kind == "number" and keys.is_code(self.words, cell):
                return None
            amount = read_amount(cell, self.decimal_comma)
            if amount is None and (loss := ACCOUNTING.fullmatch(cell)):
                amount = read_amount(f"-{loss[1]}", self.decimal_comma)
                amount = amount and amount._replace(written=cell)
            unit = unit or self.unit
            return with_unit(amount, unit) if amount and unit and not amount.unit else amount
        if self.kind == "date":
            date = dates.read_date(cell, self.order)
            if date and self.has_times and not date.time and (clock := MIDNIGHT.search(cell)):
                return date._replace(time=(dates.read_time(clock[0]) or date).time)
            return date or read_year(cell, sure=True) or dates.read_partial_date(cell)
        if self.kind == "flag":
            return flag(cell, ANSWERS[cell.lower()]) if cell.lower() in ANSWERS else None
        if self.kind == "time":
            return dates.read_time(cell)
        return dates.read_duration(cell) or dates.read_elapsed(cell) if self.kind == "duration" else None


def members_of(cell: str, separator: str) -> list[str]:
    if separator != BRACKETS:
        return [member.strip() for member in cell.split(separator)]
    members = bracketed_members(cell)
    return [cell] if members is None else members


def bracketed_members(cell: str) -> list[str] | None:
    """Return the members of a flat list in JSON's or Python's notation. Numbers keep their spelling."""
    if bare := BARE_LIST.fullmatch(cell):
        listed_bare = (member.strip() for member in (bare[1] or bare[2] or "").split(","))
        return ["" if member == "None" else member for member in listed_bare]
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        listed = ast.parse(cell, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None
    if not isinstance(listed, ast.List):
        return None
    members, source = [], cell.encode()
    for member in listed.elts:
        written = source[member.col_offset : member.end_col_offset].decode()
        if isinstance(member, ast.Constant) and isinstance(member.value, str):
            # JSON escapes a character beyond U+FFFF as two halves.
            whole = member.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            members.append(" ".join(whole.replace("\\/", "/").split()))
        elif written in ("None", "null", "nan"):
            members.append("")
        elif written.lower() in ("true", "false") or read_amount(written):
            members.append(written)
        else:
            return None
    return members
