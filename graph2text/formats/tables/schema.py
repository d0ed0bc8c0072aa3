"""The typed columns of a table with one entity a row, which turn its cells into nodes and edges."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from graph2text.core.example import Edge, Node
from graph2text.english.inflection import singular
from graph2text.english.names import given_name_first
from graph2text.english.nouns import is_role
from graph2text.formats.tables import inference
from graph2text.formats.tables.cells import (
    NAME_KEYS,
    Cells,
    Companions,
    Measured,
    by_key,
    keys_of,
    members,
    texts_in,
)
from graph2text.formats.tables.record import find_key
from graph2text.formats.tables.rules import NO_RULE, ColumnRule, ColumnRules
from graph2text.formats.terms import LITERAL, UNNAMED, term_of
from graph2text.values.columns import WORDS, Column, Role
from graph2text.values.markup import without_markup
from graph2text.values.units import find_unit, unit_of
from graph2text.values.value import NUMERIC, Property, Value, nameless

logger = logging.getLogger(__name__)

CACHED = 1024  # cells of each column whose nodes are kept
ENTITY_IRI = re.compile(r"<.*>|.*/(resource|entity)/.*")

_edge = lru_cache(2**12)(Edge)  # a table's rows have the same edges


@dataclass
class Draft:
    """A graph that is being built."""

    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # each edge's row

    def add(self, source: int, label: str, node: Node, row: int) -> int:
        """Return the new node's number."""
        target = len(self.nodes)
        self.edges.append(_edge(source, label, target))
        self.nodes.append(node)
        self.rows.append(row)
        return target


@dataclass
class Catalogue:
    """What a table's schemas and Examples share. A key that is first seen in a late row adds to it."""

    path: str
    rules: ColumnRules
    columns: list[Column] = field(default_factory=list)
    properties: dict[str, Property] = field(default_factory=dict)


class Schema:
    """The columns of a table's rows, or of the objects that are nested under one key."""

    def __init__(
        self,
        sample: Sequence[Cells],
        catalogue: Catalogue,
        prefix: str = "",
        given: Mapping[str, ColumnRule] | None = None,
    ) -> None:
        """`given` has what the file itself says of some columns, for which the user's rules come first."""
        self.catalogue, self.prefix, self._given = catalogue, prefix, given or {}
        self.columns: dict[str, Column] = {}
        self._readers: dict[str, Callable[[str | Measured], tuple[Node, ...]]] = {}
        self._nested: dict[str, Schema] = {}
        names = keys_of(sample)
        self.companions = Companions(
            sample, [key for key in names if catalogue.rules[prefix + key] is NO_RULE]
        )
        columns = by_key(map(self.companions.joined, sample))
        self._habits = inference.habits_of([texts_in(cells) for cells in columns.values()])
        for key, cells in columns.items():
            self._settle(key, cells)
        for key in self.companions.keys:
            role: Role = "unit" if key in self.companions.units.values() else "pair"
            catalogue.columns.append(Column(prefix + key, role, kind="name"))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_readers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _readers={key: _reader(column) for key, column in state["columns"].items()})

    def _settle(self, key: str, cells: Sequence[Any]) -> Column:
        name, texts = self.prefix + key, texts_in(cells)
        rule = self.catalogue.rules[name]
        if key in self._given:
            rule = self._given[key].model_copy(update=rule.model_dump(exclude_unset=True))
        is_listed = any(isinstance(cell, list) for cell in cells)
        if is_listed and rule.split is None:
            rule = rule.model_copy(update={"split": False})
        column = self.columns[key] = inference.settle(key, texts, rule, self._habits)
        column.name, column.role = name, "skipped" if rule.skip else "fact"
        if not rule.skip and not rule.type and inference.seem_serial_dates(column, texts):
            column.kind = "code"
            cause = f"`{name}` seems to hold a spreadsheet's serial dates, which are copied as they stand"
            logger.warning("%s: %s; format them as dates, and save it again", self.catalogue.path, cause)
        self._readers[key] = _reader(column)
        self.catalogue.columns.append(column)
        may_be_flag = not rule.type and inference.may_be_flags(column, texts)
        is_amount = inference.are_amounts(column, texts)
        self.catalogue.properties.setdefault(
            column.key,
            Property(
                column.key,
                column.words,
                column=name or column.key,
                may_be_flag=may_be_flag,
                is_amount=is_amount,
            ),
        )
        objects = [member for cell in cells for member in members(cell) if isinstance(member, dict)]
        if objects and not rule.skip:
            column.kind = column.kind if texts else "nameless"
            self._nested[key] = Schema(objects, self.catalogue, f"{name}.")
        return column

    def add_facts(self, draft: Draft, subject: int, cells: Cells, row: int) -> None:
        for key, cell in cells.items():
            column = self.columns.get(key) or self._settle(key, [cell])
            if column.role != "fact":
                continue
            if isinstance(cell, list):
                self._add_members(draft, subject, key, cell, row)
                continue
            nodes = self._readers[key](cell)
            if not nodes:
                column.missing += 1
            for node in nodes:
                draft.add(subject, column.key, node, row)
                if node.value and node.value.kind == "text" and column.kind not in WORDS:
                    self._note_misfit(column, node.label)

    def _add_members(self, draft: Draft, subject: int, key: str, listed: list[object], row: int) -> None:
        column = self.columns[key]
        column.missing += not listed
        for member in listed:
            if isinstance(member, dict):
                if key not in self._nested:
                    self._nested[key] = Schema([member], self.catalogue, f"{column.name}.")
                self._nested[key].add_object(draft, subject, column, member, row)
            else:
                self.add_facts(draft, subject, {key: member}, row)

    def add_object(self, draft: Draft, owner: int, under: Column, cells: Cells, row: int) -> None:
        """Add a nested object as an entity. With no name, it is known by its key: `jobs` has a `job`."""
        cells = dict(self.companions.joined(cells))
        named = [key for key, cell in cells.items() if cell and isinstance(cell, str)]
        name_key = find_key(
            NAME_KEYS, [key for key in named if not self.catalogue.rules[self.prefix + key].skip]
        )
        if name_key and cells[name_key] == draft.nodes[owner].label:
            name_key = None  # opening hours that are filed under their shop's name are not that shop
        if name_key:
            name = cells.pop(name_key)
            node = node_of(Value("name", name, without_markup(name) or name))
        else:
            is_unit = find_unit(under.words.rpartition(" ")[2])  # one of `opening hours` is no hour
            node = nameless_node(f"{under.words} entry" if is_unit else singular(under.words))
        target = draft.add(owner, under.key, node, row)
        self.add_facts(draft, target, cells, row)
        if not name_key and target == len(draft.nodes) - 1:  # all its cells are missing
            del draft.nodes[-1], draft.edges[-1], draft.rows[-1]

    def _note_misfit(self, column: Column, cell: str) -> None:
        column.misfits += 1
        if column.misfits == 1:
            cause = (
                f"`{column.name}` is of the type {column.kind}; cells such as `{cell[:40]}` are kept as text"
            )
            logger.warning("%s: %s", self.catalogue.path, cause, extra={"once_for": column.name})


def nameless_node(noun: str = "") -> Node:
    return Node(noun or UNNAMED, {}, nameless(noun))


def _reader(column: Column) -> Callable[[str | Measured], tuple[Node, ...]]:
    return lru_cache(CACHED)(partial(_nodes, column))


def _nodes(column: Column, cell: str | Measured) -> tuple[Node, ...]:
    text, unit = cell if isinstance(cell, Measured) else (cell, "")
    value = column.read(text, unit)
    if value.kind in NUMERIC and not unit:
        return (Node(text, {}, value),)
    if value.kind == "name" and ", " in text and is_role(column.words):
        value = value._replace(text=given_name_first(value.text, is_one_person=False))
    if value.kind not in ("list", "missing"):
        return (node_of(value, unit),)
    values = value.parts if value.kind == "list" else [value]
    return tuple(node_of(value, unit) for value in values if value.kind != "missing" or value.text)


def node_of(value: Value, unit: str = "") -> Node:
    """Return a value's node. Its label has no markup, and has any unit that another cell gave."""
    if unit and value.unit == unit:
        return Node(f"{value.written} {unit_of(unit).label}", {}, value)
    if unit and value.kind in ("name", "code"):
        text = f"{value.text} {unit_of(unit).label}"
        return Node(text, {}, value._replace(text=text))
    if value.kind in ("name", "text") and ("<" in value.written or "&" in value.written or unit):
        return Node(value.text, {}, value)
    is_stamp = value.kind == "date" and len(value.written) > len("1998-04-17")
    term = term_of(value.written) if is_stamp or value.written.startswith(("<", "http", '"')) else None
    if not (term and term.label) or (term.kind == "iri" and not ENTITY_IRI.fullmatch(value.written)):
        return Node(value.written, {}, value)
    is_notation = term.kind == "iri" or LITERAL.fullmatch(value.written)
    return Node(term.label, {}, None if is_notation and value.kind != "text" else value)
