"""Tables of edges that name no relation: GraphRAG's `relationships`, and Gephi's edges with no label."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.files.selection import Selection
from graph2text.formats.networks import exporters
from graph2text.formats.networks.property_graphs import LABEL_KEYS, Link
from graph2text.formats.tables.layouts import DIRECTIONS
from graph2text.formats.tables.record import Record
from graph2text.formats.terms import spell


def _cells(record: Record) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.fields.items()}


def recognizes(first: Record) -> bool:
    cells = _cells(first)
    labels = [spell(cells.get(key)).lower() for key in LABEL_KEYS]
    if not {"source", "target"} <= cells.keys() or any(label not in ("", *DIRECTIONS) for label in labels):
        return False
    return any(labels) or {"description", "weight"} <= cells.keys()


def read(records: Iterable[Record], path: str, selection: Selection) -> Iterator[Example | UserError]:
    """As in any table, each subject is an item. GraphRAG's edges have no direction, and do not say so."""
    nodes: dict[Hashable, dict[str, Any]] = {}
    links = []
    for row, record in enumerate(records):
        cells = _cells(record)
        source, target = spell(cells.pop("source", None)), spell(cells.pop("target", None))
        if record.fault or not (source and target):
            raise record.error(record.fault or "this edge lacks its `source` or its `target`")
        nodes |= {source: {}, target: {}}
        undirected = spell(cells.get("type")).lower() != "directed"
        links.append(Link(source, target, cells, None, undirected, record.line, row))
    return exporters.read(nodes, links, path, replace(selection, group=selection.group or "subject"))
