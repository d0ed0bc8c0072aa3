"""Tables with one entity a row. Each other cell is a fact, whose property is its column.

Each row is an item of its own, whatever its name. Only rows with one id, or a shop's variants, join.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph, Node
from graph2text.english.inflection import is_plural
from graph2text.formats.files import limits
from graph2text.formats.files.grouping import grouped
from graph2text.formats.files.selection import NO_SUBJECT, Selection
from graph2text.formats.tables import shops, subjects
from graph2text.formats.tables.cells import Cells, cells_of, keys_of, members, texts_of, units_of_row
from graph2text.formats.tables.inference import ALWAYS_MISSING
from graph2text.formats.tables.layouts import IDS, TEXT
from graph2text.formats.tables.record import Record, find_key, listed, require_key, sampled
from graph2text.formats.tables.rules import NO_RULE, ColumnRule, ColumnRules
from graph2text.formats.tables.schema import Catalogue, Draft, Schema, nameless_node
from graph2text.values import keys
from graph2text.values.columns import Column
from graph2text.values.value import Property

logger = logging.getLogger(__name__)

NO_HEADER = re.compile(r"column [0-9]+|Unnamed: [0-9]+|__index_level_[0-9]+__|index|X|\.\.\.1")
NOT_STATED = {
    "id": "an id",
    "index": "row numbers",
    "reference": "a text of the row",
    "skipped": "display only",
}


class TableRow(NamedTuple):
    number: int
    cells: Cells
    path: str
    line: int | None
    table: int
    fault: str | None


def read(records: Iterable[Record], path: str, selection: Selection) -> Iterator[Example | UserError]:
    table, groups = read_groups(records, path, selection)
    yield from map(table.item, groups)


def read_groups(
    records: Iterable[Record], path: str, selection: Selection
) -> tuple["EntityTable", Iterator[list[TableRow]]]:
    """The table, and the rows of each of its items."""
    sample, records = sampled(records)
    if handle := shops.handle_of(list(sample[0].fields)):
        sample, records = sampled(shops.with_option_names(records, handle))
    table = EntityTable(sample, path, selection, handle)
    return table, table.groups(table.rows(records))


class EntityTable:
    """The roles of its columns, as a sample of its rows shows them."""

    def __init__(
        self, records: Sequence[Record], path: str, selection: Selection, handle: str | None
    ) -> None:
        """`handle` is the id of a shop's products."""
        self.path, self.selection, self.handle = path, selection, handle
        self.catalogue = Catalogue(path, ColumnRules(selection.columns))
        sound = [record for record in records if not record.fault] or list(records)
        sample = [self._cells(record) for record in sound]
        units = units_of_row(sample[0], sample[1:]) if sound[0] is records[0] else {}
        self.start = 1 if units else 0  # the number of the first row that is no header
        given = (
            shops.rules_of(keys_of(sample)) if handle else _stored_codes(sound[self.start :], keys_of(sample))
        )
        given |= {key: ColumnRule(unit=unit) for key, unit in units.items()}
        self.schema = Schema(sample[self.start :], self.catalogue, given=given)
        self.catalogue.rules.check_names([column.name for column in self.catalogue.columns], path)
        self._find_index()
        self.id_key, self.text_keys = self._find_id(), self._find_texts(sound[0])
        self.subject_keys = self._find_subject(sound[0])
        ids = [cell for cells in self.schema.sample if (cell := self._id(cells))]
        self.ids_repeat = len(set(ids)) < len(ids)
        self._tell()

    def _cells(self, record: Record) -> Cells:
        """A skipped object goes with all that is nested in it."""
        rules, fields = self.catalogue.rules, record.fields
        if rules.names:
            fields = {
                k: "" if isinstance(v, Mapping | list) and rules[k].skip else v for k, v in fields.items()
            }
        return cells_of(fields)

    def _free(self) -> list[str]:
        """The columns of which the user has said nothing. One with a rule is a fact, or is skipped."""
        return [key for key in self.schema.columns if self.catalogue.rules[key] is NO_RULE]

    def _find_index(self) -> None:
        first = next(iter(self.schema.columns), None)
        for key in (key for key in self._free() if key in (first, "index") or key.startswith("__")):
            cells = texts_of(self.schema.sample, key)
            is_counted = all(map(str.isdigit, cells)) and len(set(cells)) == len(self.schema.sample)
            is_named = key in ("index", "X")  # which is an index only if it counts the rows
            if NO_HEADER.fullmatch(key) and is_counted and (not is_named or _are_consecutive(cells)):
                self.schema.columns[key].role = "index"

    def _find_id(self) -> str | None:
        kept = [key for key, column in self.schema.columns.items() if column.role != "skipped"]
        key = find_key([self.handle] if self.handle else IDS, kept)
        if key and key in self._free():
            self.schema.columns[key].role = "id"
        return key

    def _find_texts(self, first: Record) -> list[str]:
        wanted, subject = self.selection.text_key, (self.selection.subject or "").casefold()
        found = [key for key in self._free() if TEXT.fullmatch(key.lower()) and key.casefold() != subject]
        if not subject:  # a column `text` of a table that the user has not described may hold names
            found = [key for key in found if _has_sentences(self.schema.columns[key])]
        if wanted:
            found = [require_key("text_key", wanted, list(self.schema.columns), first)]
        for key in found:
            self.schema.columns[key].role = "reference"
        return found

    def _find_subject(self, first: Record) -> list[str]:
        columns, wanted = self.schema.columns, self.selection.subject
        if wanted == NO_SUBJECT and not find_key([wanted], columns):
            return []
        if wanted:
            found = [require_key("subject", wanted, list(columns), first)]
        else:
            found = subjects.choose_subject(columns, self.schema.sample, first)
        for key in found:
            columns[key].role = "subject"
            columns[key].marks &= ALWAYS_MISSING | {"-", *(self.catalogue.rules[key].missing or ())}
        if wanted and not self.id_key and re.search(r"\bID$", columns[found[0]].words):
            self.id_key = found[0]
        return found

    def _tell(self) -> None:
        notes = []
        if not self.selection.subject:
            named = f"each row is named by {' and '.join(f'`{key}`' for key in self.subject_keys)}"
            notes.append(named if self.subject_keys else "no column names the rows, so they have no names")
            notes[0] += f" (choose with {option('subject')})"
        for role, what in NOT_STATED.items():
            found = [key for key in self._free() if self.schema.columns[key].role == role]
            if found and not (role == "reference" and self.selection.text_key):
                notes.append(f"{listed(found)} is read as {what}, and is not stated")
        if notes:
            logger.info("%s: %s", self.path, "; ".join(notes))

    def rows(self, records: Iterable[Record]) -> Iterator[TableRow]:
        for number, record in islice(enumerate(records), self.start, None):
            cells = self.schema.companions.joined(self._cells(record))
            yield TableRow(number, cells, record.path, record.line, record.table, record.fault)

    def _id(self, cells: Cells) -> str:
        cell = cells.get(self.id_key) if self.id_key else ""
        return cell if isinstance(cell, str) and cell not in ALWAYS_MISSING else ""

    def _name(self, cells: Cells) -> str:
        parts = []
        for key in self.subject_keys:
            cell = cells.get(key)
            name = cell if isinstance(cell, str) else ", ".join(texts_of([cells], key))
            if name and name not in self.schema.columns[key].marks:
                parts.append(name)
        return " ".join(parts)

    def groups(self, rows: Iterator[TableRow]) -> Iterator[list[TableRow]]:
        """If no id comes twice in the sample, only neighbours can join, and no row has to wait."""
        group = self.selection.group

        def key(row: TableRow) -> object:
            if group == "subject":
                return self._name(row.cells) or row.number
            return group == "file" or ((row.table, id) if (id := self._id(row.cells)) else row.number)

        if group == "row" or not (group or self.id_key):
            return ([row] for row in rows)
        if group == "subject" or (self.ids_repeat and not group and not self.handle):
            return grouped(rows, key)
        return (list(islice(members, limits.EDGES + 1)) for _, members in groupby(rows, key))

    def item(self, rows: list[TableRow]) -> Example | UserError:
        fault = next((row for row in rows if row.fault), None)
        return UserError(fault.fault or "", fault.path, fault.line) if fault else self.example(rows)

    def example(self, rows: list[TableRow]) -> Example:
        draft, first = Draft(), rows[0]
        for entity in [rows] if len(rows) == 1 else self._entities(rows):
            subject = len(draft.nodes)
            draft.nodes.append(self._subject(entity[0].cells))
            if len(entity) == 1:
                self.schema.add_facts(draft, subject, entity[0].cells, entity[0].number)
            else:
                self._add_joined(draft, subject, entity)
        texts = [text for key in self.text_keys for text in texts_of([row.cells for row in rows], key)]
        return Example(
            self._item_id(first, draft.nodes[0]),
            Graph(draft.nodes, draft.edges, properties=self.catalogue.properties, rows=draft.rows),
            list(dict.fromkeys(texts)),
            {},
            first.path,
            first.line,
            "table",
            tuple(row.number for row in rows),
            self.catalogue.columns,
        )

    def _item_id(self, first: TableRow, subject: Node) -> str:
        if self.selection.group == "file":
            return Path(self.path).name
        if not self.selection.group and (id := self._id(first.cells)):
            return id
        is_nameless = subject.value and subject.value.kind == "nameless"
        return str(first.number + 1 - self.start) if is_nameless else subject.label

    def _entities(self, rows: list[TableRow]) -> list[list[TableRow]]:
        """An item's rows, by entity. Among those with one id, a row with no name continues the one above."""
        if self.selection.group == "subject":
            return [rows]
        entities: dict[object, list[TableRow]] = {}
        names: dict[str, str] = {}
        for row in rows:
            id = self._id(row.cells)
            names[id] = self._name(row.cells) or names.get(id, "")
            entities.setdefault((id, names[id]) if id else row.number, []).append(row)
        return list(entities.values())

    def _subject(self, cells: Cells) -> Node:
        name = self._name(cells)
        if not name:
            for key in self.subject_keys:
                self.schema.columns[key].missing += 1
            return nameless_node()
        value = subjects.name_of(name, self.schema.columns[self.subject_keys[0]])
        return Node(value.text if "<" in name or "&" in name else name, {}, value)

    def _add_joined(self, draft: Draft, subject: int, rows: list[TableRow]) -> None:
        """Where the rows differ in several columns, each row's cells stay together under a node."""
        own, noun = self._own_keys(rows), "variant" if self.handle else "entry"
        seen: set[object] = set()
        for row in rows:
            shared = {
                k: cell for k, cell in row.cells.items() if k not in own and (k, repr(cell)) not in seen
            }
            seen |= {(key, repr(cell)) for key, cell in shared.items()}
            self.schema.add_facts(draft, subject, shared, row.number)
        for row in rows:
            cells = {key: cell for key, cell in row.cells.items() if key in own and cell}
            if cells and repr(cells) not in seen:
                seen.add(repr(cells))
                self.catalogue.properties.setdefault(noun, Property(noun, noun))
                part = draft.add(subject, noun, nameless_node(noun), row.number)
                self.schema.add_facts(draft, part, cells, row.number)

    def _own_keys(self, rows: list[TableRow]) -> set[str]:
        columns = self.schema.columns
        facts = [
            k for k in keys_of([row.cells for row in rows]) if k not in columns or columns[k].role == "fact"
        ]
        if self.handle:
            facts = [key for key in facts if not shops.is_of_picture(key)]
            rows = [row for row in rows if any(row.cells.get(key) for key in facts)]
        own, conflicts = set(), False
        for key in facts:
            cells = [repr(members(row.cells.get(key))) for row in rows]
            filled = {cell for cell in cells if cell != "[]"}
            is_given_once = cells[1:].count("[]") == len(cells) - 1 and not self._name(rows[-1].cells)
            if len(set(cells)) > 1 and (not is_given_once or shops.is_of_variant(key)):
                own.add(key)
            conflicts = conflicts or len(filled) > 1
        return own if conflicts and len(own) > 1 else set()


def _are_consecutive(cells: list[str]) -> bool:
    return cells in ([str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _has_sentences(column: Column) -> bool:
    lower_words = sum(map(str.islower, column.example.split()))
    return column.kind == "text" or lower_words > 1 or column.example.endswith((".", "!", "?", "。"))


def _stored_codes(records: Sequence[Record], names: list[str]) -> dict[str, ColumnRule]:
    """Where a file stores numbers as numbers, long runs of digits in strings are codes."""
    if not any(type(value) in (int, float) for record in records[:100] for value in record.fields.values()):
        return {}
    rules = {}
    for key in names:
        values, words = [v for r in records if (v := r.fields.get(key)) is not None], keys.key_words(key)
        is_amount = is_plural(words) or keys.MONEY_KEY.fullmatch(words) or keys.COUNT_KEY.fullmatch(words)
        are_digits = values and all(isinstance(v, str) and v.isdigit() and len(v) > 4 for v in values)
        if are_digits and not (is_amount or keys.split_unit(key)[1] or keys.DATE_KEY.fullmatch(words)):
            rules[key] = ColumnRule(type="code")
    return rules
