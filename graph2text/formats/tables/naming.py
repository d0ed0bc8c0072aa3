"""A row's name as a value, with what the whole table shows of it."""

from collections.abc import Collection
from typing import NamedTuple

from graph2text.english import nouns
from graph2text.english.headers import spelt_out
from graph2text.english.names import given_name_first, is_surely_personal
from graph2text.formats.tables.nouns import noun_of_named
from graph2text.formats.tables.subjects import LAST_NAME, NAME_OF, are_people, is_id, noun_of
from graph2text.values import keys
from graph2text.values.columns import Column
from graph2text.values.markup import without_markup
from graph2text.values.value import Value


class Naming(NamedTuple):
    """What a table shows of the names of all its rows."""

    column: Column
    noun: str  # what each row is
    are_ids: bool
    are_people: bool | None
    recurs: bool

    def value(self, cell: str) -> Value:
        """A bare id takes the noun, so that `7` under `order_id` is `Order 7`."""
        column, noun = self.column, self.noun
        if self.are_ids and cell[:1].isalnum():
            is_whole = cell.lower().startswith(noun.lower()) and len(cell) > len(noun)
            return Value("name", cell, cell if is_whole else f"{noun[0].upper()}{noun[1:]} {cell}", noun=noun)
        if column.kind == "code" and " " not in cell:
            return Value("code", cell, cell)
        value = column.read(cell) if column.kind == "name" and not column.separator else None
        text = value.text if value and value.kind == "name" else without_markup(cell) or cell
        if self.are_people:
            text = given_name_first(text)
        return Value("name", cell, text, "", None, None, (), noun, self.are_people, self.recurs)


def naming_of(column: Column, names: Collection[str], noun: str, unnamed: str, recurs: bool) -> Naming:
    """`noun` is what the file calls a row, and `unnamed` what it would be called with no name."""
    if is_id(column):
        return Naming(column, noun_of(column) or unnamed or "record", True, None, False)
    if keys.CODE_KEY.fullmatch(words := spelt_out(column.words)) and words.endswith((" code", " ID")):
        return Naming(column, "record" if words.endswith("ID") else words, True, None, False)
    found, people = NAME_OF.fullmatch(words), are_people(names)
    header = "last" if LAST_NAME.fullmatch(words) else (found[1] or found[2] or words) if found else words
    has_people = people is None and 2 * sum(map(is_surely_personal, names)) >= len(names)
    noun = noun_of_named(header, noun, has_people or people)
    return Naming(column, noun, False, True if people is None and nouns.is_role(noun) else people, recurs)
