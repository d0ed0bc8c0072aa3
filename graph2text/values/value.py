"""What a cell or a literal means, beside how its file spells it."""

from decimal import Decimal
from typing import Literal, NamedTuple

ValueKind = Literal[
    "name",  # of an entity or a category: `Mira Holt`, `green`
    "text",  # a sentence or more, to be quoted
    "code",  # an id, an address or a version, which is copied letter for letter
    "number",
    "quantity",
    "money",
    "percentage",
    "date",
    "time",
    "duration",
    "flag",
    "list",
    "missing",
    "nameless",  # an entity with no name, such as a row of measurements or a blank node
]
NUMERIC = ("number", "quantity", "money", "percentage")


class Date(NamedTuple):
    """The parts that are None show its precision. There is no year zero: -384 is 384 BC."""

    year: int
    month: int | None = None
    day: int | None = None


class Time(NamedTuple):
    hour: int  # 0 to 23
    minute: int
    second: str = ""  # as written, such as `07` or `07.25`
    zone: str = ""  # `UTC` or an offset such as `+02:00`


class Value(NamedTuple):
    """`text` is the value without its notation. By kind:

    name, text, code   the words, with no markup, quotes or identifier's underscores
    the NUMERIC kinds  a plain decimal with the digits written: `-1200.50` for `-$1,200.50`
    flag               `true` or `false`
    nameless           the noun for what it is, such as `dog`; empty if nothing tells
    missing            `unknown` or `none` where the source asserts that; otherwise empty
    any other          as written
    """

    kind: ValueKind
    written: str
    text: str
    unit: str = ""  # of a quantity or of money; `units.unit_of` gives its names
    date: Date | None = None
    time: Time | None = None  # of a time, or of a date that has one
    parts: tuple["Value", ...] = ()  # a list's members; a duration's quantities, largest first
    noun: str = ""  # of a row's name: what its header calls such a thing, as `player` or `product name` do
    is_person: bool | None = None  # of a row's name: what its whole column shows, if that is clear
    recurs: bool = False  # of a row's name: its table has a row for each name and year, or name and date

    @property
    def number(self) -> Decimal:
        return Decimal(self.text)


class Property(NamedTuple):
    """What an edge's label means."""

    key: str  # as the file spells it: `Weight_in_lbs`
    words: str  # `weight`; the unit is taken off only if the values were given it
    negated: bool = False
    undirected: bool = False
    column: str | None = None  # of a table, as its header spells it
    # What limits or details the fact, in words and values. Its time is under `from`, `until` and `at`.
    qualifiers: tuple[tuple[str, Value], ...] = ()
    is_sentence: bool = False  # `words` is the source's own sentence, which states the whole fact
    may_be_flag: bool = False  # its column has only 0 and 1, which may count or may mean no and yes
    is_amount: bool = False  # its column has numbers that are no years, so 1532 is none either
    is_dimension: bool = False  # with the others that are, its column tells a table's nameless rows apart

    @property
    def label(self) -> str:
        """The label of its edges, which is true even to a reader that sees only labels."""
        label = f"not {self.key}" if self.negated else self.key
        notes = ["undirected"] if self.undirected else []
        notes += [f"{words} {value.written or value.text}" for words, value in self.qualifiers]
        return f"{label} ({', '.join(notes)})" if notes else label


def flag(written: str, is_true: bool) -> Value:
    return Value("flag", written, "true" if is_true else "false")


def nameless(noun: str = "") -> Value:
    return Value("nameless", "", noun)
