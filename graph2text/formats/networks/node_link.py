"""Node-link JSON, as NetworkX and D3 write it, and NetworkX's graphs themselves."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.datasets import json_records
from graph2text.formats.files.selection import Selection
from graph2text.formats.files.source import FileItems, Source
from graph2text.formats.networks import exporters
from graph2text.formats.networks.property_graphs import LABEL_KEYS, Link
from graph2text.formats.tables.record import find_key


def is_graph(item: object) -> bool:
    return all(hasattr(item, name) for name in ("nodes", "edges", "is_multigraph"))


def is_node_link(value: Any) -> bool:
    """Our own JSON has `nodes` and `edges` too, but its edges are lists."""
    if not isinstance(value, dict) or "nodes" not in value:
        return False
    edges = value.get("edges")
    has_objects = (
        isinstance(edges, list) and bool(edges) and isinstance(edges[0], dict) and "source" in edges[0]
    )
    return has_objects or (not edges and bool(value.keys() & {"links", "multigraph"}))


def read_graph(graph: Any, path: str, selection: Selection) -> FileItems:
    nodes = {node: _attributes(attributes) for node, attributes in graph.nodes(data=True)}
    if graph.is_multigraph():
        edges = [
            (s, t, {"key": key} | attributes) for s, t, key, attributes in graph.edges(keys=True, data=True)
        ]
    else:
        edges = list(graph.edges(data=True))
    links = [_link(s, t, _attributes(attributes), not graph.is_directed()) for s, t, attributes in edges]
    return exporters.read(nodes, links, path, selection)


def _attributes(fields: dict[Any, Any]) -> dict[str, Any]:
    """Some tools keep them in an object of their own."""
    flat = {str(key): value for key, value in fields.items()}
    for key in ("attributes", "properties"):
        if isinstance(flat.get(key), dict):
            flat |= flat.pop(key)
    return flat


def _link(source: Hashable, target: Hashable, attributes: dict[str, Any], undirected: bool) -> Link:
    """In a multigraph, an edge's key may be its label."""
    key = attributes.get("key")
    is_label = isinstance(key, str) and not key.isdigit() and not find_key(LABEL_KEYS, attributes)
    return Link(source, target, attributes, key if is_label else None, undirected)


def read(source: Source) -> FileItems:
    """A file may have one such graph a line."""
    for count, (line, value) in enumerate(json_records.read_values(source), 1):
        graphs = value if isinstance(value, list) else [value]
        for index, data in enumerate(graphs):
            try:
                if isinstance(data, UserError):
                    raise data
                for item in of_node_link(data, source.path, source.selection):
                    if isinstance(item, Example) and count + index > 1 and not source.selection.group:
                        item = replace(item, id=str(count + index))
                    yield item
            except UserError as error:
                yield UserError(error.cause, source.path, line)


def of_node_link(data: Any, path: str, selection: Selection) -> FileItems:
    """A node with no id is known by its place. Edges run as written, unless `directed` is false."""
    records = (
        [data.get("nodes"), data.get("links", data.get("edges", []))] if isinstance(data, dict) else [None]
    )
    if not all(
        isinstance(each, list) and all(isinstance(record, dict) for record in each) for each in records
    ):
        raise UserError(
            "this is not valid node-link JSON: `nodes` and `links` must be lists of objects", path
        )
    node_records, edge_records = data["nodes"], records[1] or []
    nodes = {
        _id(node.get("id", node.get("key", i))): _attributes(node) for i, node in enumerate(node_records)
    }
    if len(nodes) < len(node_records):
        raise UserError("this has two nodes of one id; give each an id of its own", path)
    links = []
    for edge in edge_records:
        if not {"source", "target"} <= edge.keys():
            raise UserError("this is not valid node-link JSON: an edge lacks its `source` or `target`", path)
        attributes = _attributes(
            {key: value for key, value in edge.items() if key not in ("source", "target")}
        )
        links.append(
            _link(_id(edge["source"]), _id(edge["target"]), attributes, data.get("directed") is False)
        )
    return exporters.read(nodes, links, path, selection)


def _id(value: Any) -> Hashable:
    """D3 replaces an edge's end by the node itself, and NetworkX writes a tuple as a list."""
    if isinstance(value, dict):
        value = value.get("id", value.get("index"))
    return str(value) if isinstance(value, list | dict) else value
