"""Typed values and properties in our JSON Lines, so that a converted file means what its source did.

{"nodes": ["Oak Bench", "22"], "edges": [[0, "mass_kg", 1]],
 "values": [{"type": "name"}, {"type": "quantity", "unit": "kg"}], "meanings": {"mass_kg": {"words": "mass"}}}
"""

from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from graph2text.values.numbers import PLAIN
from graph2text.values.value import NUMERIC, Date, Property, Time, Value, ValueKind

Month = Annotated[int, Field(ge=1, le=12)]
Day = Annotated[int, Field(ge=1, le=31)]
Hour = Annotated[int, Field(ge=0, le=23)]
Minute = Annotated[int, Field(ge=0, le=59)]


class ValueRecord(BaseModel, defer_build=True):
    """`written` and `text` are left out where they equal the node's label."""

    type: ValueKind
    written: str | None = None
    text: str | None = None
    unit: str = ""
    date: tuple[int, Month | None, Day | None] | None = None
    time: tuple[Hour, Minute, str, str] | None = None
    parts: list["ValueRecord"] = []
    noun: str = ""
    is_person: bool | None = None
    recurs: bool = False

    @model_validator(mode="after")
    def _is_whole(self) -> "ValueRecord":
        needed = {"date": "date", "time": "time", "duration": "parts", "quantity": "unit", "money": "unit"}
        if self.type in needed and not getattr(self, needed[self.type]):
            raise ValueError(f"a {self.type} needs `{needed[self.type]}`")
        if self.type == "list":
            raise ValueError("give each member of a list a node of its own")
        return self

    def value(self, label: str) -> Value | None:
        """Return the value, or None if the label was edited so that it is no longer of this type."""
        written, text = (label if part is None else part for part in (self.written, self.text))
        if (self.type in NUMERIC and not PLAIN.fullmatch(text)) or (
            self.type == "flag" and text not in ("true", "false")
        ):
            return None
        date, time = self.date and Date(*self.date), self.time and Time(*self.time)
        parts = tuple(filter(None, (part.value("") for part in self.parts)))
        return Value(
            self.type, written, text, self.unit, date, time, parts, self.noun, self.is_person, self.recurs
        )


class MeaningRecord(BaseModel, defer_build=True):
    """`key` is left out where it equals the edges' label."""

    words: str
    key: str | None = None
    negated: bool = False
    undirected: bool = False
    column: str | None = None
    qualifiers: list[tuple[str, ValueRecord]] = []
    is_sentence: bool = False
    may_be_flag: bool = False
    is_amount: bool = False
    is_dimension: bool = False

    def property(self, label: str) -> Property:
        qualifiers = tuple((words, value) for words, record in self.qualifiers if (value := record.value("")))
        fields: dict[str, Any] = dict(self) | {"key": self.key or label, "qualifiers": qualifiers}
        return Property(**fields)


def value_as_json(value: Value, label: str = "") -> dict[str, Any]:
    spellings: dict[str, Any] = {
        name: text for name, text in (("written", value.written), ("text", value.text)) if text != label
    }
    rest = {
        "unit": value.unit,
        "date": value.date,
        "time": value.time,
        "parts": [*map(value_as_json, value.parts)],
        "noun": value.noun,
        "recurs": value.recurs,
    }
    spellings |= {} if value.is_person is None else {"is_person": value.is_person}
    return {"type": value.kind} | spellings | {name: part for name, part in rest.items() if part}


def meaning_as_json(meaning: Property, label: str) -> dict[str, Any]:
    qualifiers = [(words, value_as_json(value)) for words, value in meaning.qualifiers]
    fields = meaning._asdict() | {"key": meaning.key != label and meaning.key, "qualifiers": qualifiers}
    return {name: part for name, part in fields.items() if part or name == "words"}
