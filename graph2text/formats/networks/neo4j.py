"""Neo4j's exports: APOC's CSV and JSON, and the Browser's JSON of nodes, relationships and paths."""

import json
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.datasets import json_records
from graph2text.formats.files.source import Source
from graph2text.formats.networks import property_graphs
from graph2text.formats.networks.property_graphs import Link, Vertex
from graph2text.formats.tables import table
from graph2text.formats.tables.headers import NEO4J
from graph2text.formats.terms import spell


def recognizes(source: Source, may_be_text: bool) -> bool:
    if json_records.recognizes(source):
        return next(_elements(json_records.first_object(source)), None) is not None
    lines = [source.first_line] if may_be_text else source.peek(table.HEAD)  # a title may precede the header
    headers = (table.header_of(line) for line in lines if "_labels" in line)
    return any(header and set(header.names) >= NEO4J for header in headers)


def read(source: Source) -> Iterator[Example | UserError]:
    """An id is never a label. A node with no name is called by its first Neo4j label, such as `order`."""
    vertices: dict[Hashable, Vertex] = {}
    links = []
    for line, element in _of_json(source) if json_records.recognizes(source) else _of_csv(source):
        properties = element.get("properties")
        properties = properties if isinstance(properties, dict) else {}
        if _is_relationship(element):
            label = element.get("label") or element.get("type")
            links.append(Link(_id(element["start"]), _id(element["end"]), properties, label, line=line))
        elif properties or _id(element) not in vertices:  # a relationship may repeat its ends without them
            labels = [label for label in map(spell, element["labels"]) if not label.startswith("_")]
            vertices[_id(element)] = Vertex(properties, None, labels[0] if labels else "")
    return property_graphs.read(vertices, links, source.path, source.selection)


def _type(value: dict[str, Any]) -> str:
    return spell(value.get("type")).lower()


def _is_relationship(value: dict[str, Any]) -> bool:
    is_labelled = _type(value) == "relationship" or ("type" in value and "identity" in value)
    return is_labelled and "start" in value and "end" in value


def _is_node(value: dict[str, Any]) -> bool:
    is_marked = (_type(value) == "node" and "id" in value) or {"identity", "labels"} <= value.keys()
    return is_marked and isinstance(value.get("labels", []), list)


def _id(value: Any) -> str:
    return str(value.get("identity", value.get("id")) if isinstance(value, dict) else value)


def _elements(value: Any) -> Iterator[dict[str, Any]]:
    """The nodes and relationships, however deep in a query's result they lie."""
    if isinstance(value, list):
        for member in value:
            yield from _elements(member)
    elif isinstance(value, dict) and _is_relationship(value):
        ends = (value["start"], value["end"])  # APOC writes them in full
        yield from (
            {"labels": []} | end
            for end in ends
            if isinstance(end, dict) and isinstance(end.get("labels", []), list)
        )
        yield value
    elif isinstance(value, dict) and _is_node(value):
        yield {"labels": []} | value
    elif isinstance(value, dict):
        yield from _elements(list(value.values()))


def _of_json(source: Source) -> Iterator[tuple[int | None, dict[str, Any]]]:
    for line, value in json_records.read_values(source):
        if isinstance(value, UserError):
            raise value
        elements = list(_elements(value))
        if not elements:
            raise UserError("expected a node or a relationship, as Neo4j exports them", source.path, line)
        yield from ((line, element) for element in elements)


def _of_csv(source: Source) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """The columns after `_type` are the relationships' properties, and may have the names of the nodes'."""
    for record in table.read_records(source):
        if record.fault or not record.fields.keys() >= NEO4J:
            raise record.error(
                record.fault or "expected APOC's columns `_id`, `_labels`, `_start`, `_end` and `_type`"
            )
        cells = {key: value.strip() for key, value in record.fields.items()}
        properties = {key: _listed(cell) for key, cell in cells.items() if cell and key not in NEO4J}
        if cells["_id"]:
            labels = [label for label in cells["_labels"].split(":") if label]
            yield record.line, {"id": cells["_id"], "labels": labels, "properties": properties}
        elif cells["_start"] and cells["_end"]:
            ends = {"start": cells["_start"], "end": cells["_end"]}
            yield (
                record.line,
                {"type": "relationship", "label": cells["_type"] or " ", "properties": properties} | ends,
            )
        else:
            raise record.error(
                "this row is neither a node, with `_id`, nor a relationship, with `_start` and `_end`"
            )


def _listed(cell: str) -> Any:
    """APOC writes a list as JSON in its cell."""
    if cell.startswith("[") and cell.count("[") == 1 and "{" not in cell:
        with suppress(ValueError):
            return json.loads(cell, parse_float=str)
    return cell
