"""Tables with one entity a row. Each other cell is a fact, whose property is its column.

Each row is an item of its own, whatever its name. Only rows with one id, or a shop's variants, join.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph, Node
from graph2text.formats.files import limits
from graph2text.formats.files.grouping import grouped
from graph2text.formats.files.selection import Selection
from graph2text.formats.tables import inference, joining, nouns, shops, subjects
from graph2text.formats.tables.cells import Cells, by_key, cells_of, keys_of, texts_of, units_of_row
from graph2text.formats.tables.dimensions import find_dimensions
from graph2text.formats.tables.header_words import header_words
from graph2text.formats.tables.naming import Naming, naming_of
from graph2text.formats.tables.record import Record, sampled
from graph2text.formats.tables.roles import Roles
from graph2text.formats.tables.rules import NO_RULE, ColumnRules
from graph2text.formats.tables.schema import Catalogue, Draft, Schema
from graph2text.formats.terms import UNNAMED
from graph2text.values.value import nameless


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
    """Return the table, and the rows of each of its items."""
    rest = (record for record in records if not record.is_note)
    first = next(rest)
    records = chain([first], rest)
    if handle := shops.handle_of(list(first.fields)):
        records = shops.with_option_names(records, handle)
    sample, records = sampled(records, len(first.fields))
    table = EntityTable(sample, path, selection, handle)
    return table, table.groups(table.rows(records))


class EntityTable:
    """What a sample of a table's rows showed, by which all its rows become items."""

    def __init__(
        self, records: Sequence[Record], path: str, selection: Selection, handle: str | None
    ) -> None:
        """`handle` is the id of a shop's products."""
        self.path, self.group, self.is_shop = path, selection.group, handle is not None
        self.catalogue = Catalogue(path, ColumnRules(selection.columns))
        sound = [record for record in records if not record.fault] or list(records)
        sample = [self._cells(record) for record in sound]
        units = units_of_row(sample[0], sample[1:]) if sound[0] is records[0] else {}
        self.start = 1 if units else 0  # the number of the first row that is no header
        sample, names = sample[self.start :], keys_of(sample)
        given = shops.rules_of(names) if handle else inference.rules_of_types(by_key(r.fields for r in sound))
        given |= {
            key: given.get(key, NO_RULE).model_copy(update={"unit": unit}) for key, unit in units.items()
        }
        self.schema = Schema(sample, self.catalogue, given=given)
        self.catalogue.rules.check_names([column.name for column in self.catalogue.columns], path)
        columns = by_key(map(self.schema.companions.joined, sample))
        self.roles = Roles(self.schema, columns, len(sample), sound[0], selection, handle)
        self.roles.tell(path)
        self.noun = nouns.noun_of_nameless(self.roles.headers, self.roles.noun, self.roles.may_be_totals)
        self.naming = self._naming(sample, columns) if self.roles.subject else None
        has_noun = self.naming or self.noun
        dimensions = [] if has_noun else find_dimensions(self.schema.columns, sample)
        noun = self.naming.noun.removesuffix(" title") if self.naming else self.noun
        for key, words in header_words(self.schema.columns, noun).items():
            column = self.schema.columns[key]
            self.catalogue.properties[column.key] = self.catalogue.properties[column.key]._replace(
                words=words, is_dimension=key in dimensions
            )
        # A table that has only a property and its value in each row lists the properties of one entity.
        is_of_pairs = set(names) <= set(self.schema.companions.keys)
        self.is_one_entity = is_of_pairs and all(len(cells) == 1 for cells in columns.values())

    def _naming(self, sample: Sequence[Cells], columns: Mapping[str, Sequence[Any]]) -> Naming:
        key = self.roles.subject[-1]
        names = {self._name(cells) for cells in sample} - {""}
        recurs = subjects.recurs(key, self.schema.columns, columns)
        return naming_of(self.schema.columns[key], names, self.roles.noun, self.noun, recurs)

    def _cells(self, record: Record) -> Cells:
        """Return a record's cells. A skipped object goes with all that is nested in it."""
        rules, fields = self.catalogue.rules, record.fields
        if rules.names:
            fields = {
                k: "" if isinstance(v, Mapping | list) and rules[k].skip else v for k, v in fields.items()
            }
        return cells_of(fields)

    def rows(self, records: Iterable[Record]) -> Iterator[TableRow]:
        for number, record in islice(enumerate(records), self.start, None):
            cells = self.schema.companions.joined(self._cells(record))
            yield TableRow(number, cells, record.path, record.line, record.table, record.fault)

    def groups(self, rows: Iterator[TableRow]) -> Iterator[list[TableRow]]:
        """Return each item's rows. If no id comes twice in the sample, only neighbours join."""
        group = self.group or ("file" if self.is_one_entity else None)

        def key(row: TableRow) -> object:
            if group == "subject":
                return self._name(row.cells) or row.number
            return group == "file" or ((row.table, id) if (id := self._id(row.cells)) else row.number)

        if group == "row" or not (group or self.roles.id):
            return ([row] for row in rows)
        if group == "subject" or (self.roles.ids_repeat and not group and not self.is_shop):
            return grouped(rows, key)
        return (list(islice(members, limits.EDGES + 1)) for _, members in groupby(rows, key))

    def item(self, rows: list[TableRow]) -> Example | UserError:
        for row in rows:
            if row.fault:
                return UserError(row.fault, row.path, row.line)
        if len(rows) > limits.EDGES:
            return UserError(limits.too_many("rows", limits.EDGES), rows[0].path, rows[0].line)
        draft, first = Draft(), rows[0]
        for entity in [rows] if len(rows) == 1 else self._entities(rows):
            self._add_entity(draft, entity)
        texts = [text for key in self.roles.texts for text in texts_of([row.cells for row in rows], key)]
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

    def _id(self, cells: Cells) -> str:
        cell = cells.get(self.roles.id) if self.roles.id else ""
        return cell if isinstance(cell, str) and cell not in inference.ALWAYS_MISSING else ""

    def _name(self, cells: Cells) -> str:
        parts = []
        for key in self.roles.subject:
            cell = cells.get(key)
            name = cell if isinstance(cell, str) else ", ".join(texts_of([cells], key))
            if name and name not in self.schema.columns[key].marks:
                parts.append(name)
        repeats_first = len(parts) == 2 and parts[1].startswith(f"{parts[0]} ")  # a model with its make
        return " ".join(parts[repeats_first:])

    def _item_id(self, first: TableRow, subject: Node) -> str:
        if self.group == "file":
            return Path(self.path).name
        if not self.group and (id := self._id(first.cells)):
            return id
        is_nameless = subject.value and subject.value.kind == "nameless"
        return str(first.number + 1 - self.start) if is_nameless else subject.label

    def _entities(self, rows: list[TableRow]) -> list[list[TableRow]]:
        """Return an item's rows by entity. Within one id, a row with no name continues the one above."""
        if self.group == "subject" or self.is_one_entity:
            return [rows]
        entities: dict[object, list[TableRow]] = {}
        names: dict[str, str] = {}
        for row in rows:
            id = self._id(row.cells)
            names[id] = self._name(row.cells) or names.get(id, "")
            entities.setdefault((id, names[id]) if id else row.number, []).append(row)
        return list(entities.values())

    def _add_entity(self, draft: Draft, rows: list[TableRow]) -> None:
        subject = len(draft.nodes)
        if len(rows) == 1:
            draft.nodes.append(self._subject(self._name(rows[0].cells)))
            self.schema.add_facts(draft, subject, rows[0].cells, rows[0].number)
            return
        cells, columns = [row.cells for row in rows], self.schema.columns
        draft.nodes.append(self._subject(next(filter(None, map(self._name, cells)), "")))
        facts = [key for key in keys_of(cells) if key not in columns or columns[key].role == "fact"]
        if self.is_shop:
            facts = [key for key in facts if not shops.is_of_picture(key)]
            cells = [row for row in cells if any(map(row.get, facts))]
        own = joining.own_keys(cells, facts, continues=not self._name(rows[-1].cells))
        numbered = {row.number: row.cells for row in rows}
        joining.add_joined(draft, subject, numbered, own, "variant" if self.is_shop else "entry", self.schema)

    def _subject(self, name: str) -> Node:
        if not (name and self.naming):
            for key in self.roles.subject:
                self.schema.columns[key].missing += 1
            return Node(UNNAMED, {}, nameless(self.noun))
        value = self.naming.value(name)
        return Node(value.text if "<" in name or "&" in name else name, {}, value)
