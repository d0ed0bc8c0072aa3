"""NetworkX's graphs, and the files that it reads: GraphML, GEXF and node-link JSON.

NetworkX forgets which way an undirected edge was written, so every file is read as directed.
"""

import io
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from graph2text.core.errors import UserError, missing_extra
from graph2text.core.example import Example
from graph2text.formats import terms
from graph2text.formats.datasets import json_records
from graph2text.formats.files import safe_xml
from graph2text.formats.files.selection import Selection
from graph2text.formats.files.source import Source
from graph2text.formats.networks import property_graphs
from graph2text.formats.networks.property_graphs import Link, Vertex
from graph2text.formats.tables.rows import find_key
from graph2text.formats.terms import Term

logger = logging.getLogger(__name__)

Items = Iterator[Example | UserError]

LABEL_KEYS = ("label", "relation", "predicate", "relationship", "type", "rel", "name")
BOOKKEEPING = {"id", "key", "networkx_key", "labels", "viz", "pos", "shape_type"}
DRAWING = {"x", "y", "z", "r", "g", "b", "size", "vx", "vy", "index"}  # of a node that has x and y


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


def read_graph(graph: Any, path: str, selection: Selection) -> Items:
    if not graph.is_directed():
        logger.warning(
            "%s: this graph is undirected, so a triple may come out the wrong way round; use a DiGraph", path
        )
    vertices = {}
    for node, attributes in graph.nodes(data=True):
        ignored = BOOKKEEPING | DRAWING if {"x", "y"} <= attributes.keys() else BOOKKEEPING
        kept = {str(key): value for key, value in attributes.items() if key not in ignored}
        vertices[node] = Vertex(kept, terms.term_of(node) or Term(str(node)))
    edges = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    return property_graphs.read(vertices, (_link(*edge) for edge in edges), path, selection)


def _link(source: Any, target: Any, *rest: Any) -> Link:
    """In a multigraph, an edge's key may be its label."""
    attributes = {str(key): value for key, value in rest[-1].items() if key not in BOOKKEEPING}
    if label_key := find_key(LABEL_KEYS, [key for key, value in attributes.items() if terms.spell(value)]):
        return Link(source, attributes.pop(label_key), target, attributes)
    return Link(source, rest[0] if isinstance(rest[0], str) else None, target, attributes)


def read_graphml(source: Source) -> Items:
    def parse(networkx: Any, root: ElementTree.Element) -> Any:
        for graph in root.iterfind(".//{*}graph"):
            graph.set("edgedefault", "directed")
        for key in root.iterfind("{*}key"):
            if key.get("attr.type") != "boolean":
                key.set("attr.type", "string")  # so that numbers keep their spelling
        if not root.tag.startswith("{"):
            root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
        graph = networkx.parse_graphml(ElementTree.tostring(root), force_multigraph=True)
        for _, attributes in graph.nodes(data=True):
            attributes.update(graph.graph["node_default"] | attributes)
        for *_, attributes in graph.edges(data=True):
            attributes.update(graph.graph["edge_default"] | attributes)
        return graph

    return _read_xml(source, "GraphML", parse)


def read_gexf(source: Source) -> Items:
    def parse(networkx: Any, root: ElementTree.Element) -> Any:
        for graph in root.iterfind("{*}graph"):
            graph.set("defaultedgetype", "directed")
        for attribute in root.iterfind(".//{*}attribute"):
            if attribute.get("type") != "boolean":
                attribute.set("type", "string")
        for element in root.iter():  # NetworkX knows few of GEXF's versions, which differ in nothing we read
            if "/viz}" not in element.tag:
                element.tag = "{http://www.gexf.net/1.2draft}" + element.tag.rpartition("}")[2]
        return networkx.read_gexf(io.BytesIO(ElementTree.tostring(root)))

    return _read_xml(source, "GEXF", parse)


def _read_xml(source: Source, name: str, parse: Callable[[Any, ElementTree.Element], Any]) -> Items:
    path = source.path
    networkx = _import(name, path)
    text = source.whole_graph()
    try:
        with _parsing(name, path):
            root = ElementTree.fromstring(safe_xml.vetted(text, path))
            edges = root.findall(".//{*}edge")
            for edge in edges:
                for attribute in ("id", "directed", "type"):  # an id would become a key, and so a label
                    edge.attrib.pop(attribute, None)
            graph = parse(networkx, root)
        _check_counts(graph, len(root.findall(".//{*}node")), len(edges), path)
        yield from read_graph(graph, path, source.selection)
    except UserError as error:
        yield error


def read_node_link(source: Source) -> Items:
    """A file may have one such graph a line."""
    for count, (line, value) in enumerate(json_records.read_values(source), 1):
        graphs = value if isinstance(value, list) else [value]
        for index, data in enumerate(graphs):
            try:
                if isinstance(data, UserError):
                    raise data
                for item in of_node_link(data, source.path, source.selection):
                    is_later = isinstance(item, Example) and count + index > 1 and not source.selection.group
                    yield (
                        replace(item, id=str(count + index))
                        if is_later and isinstance(item, Example)
                        else item
                    )
            except UserError as error:
                yield UserError(error.cause, source.path, line)


def of_node_link(data: Any, path: str, selection: Selection) -> Items:
    networkx = _import("node-link JSON", path)
    with _parsing("node-link JSON", path):
        key = "links" if "links" in data else "edges"
        graph = networkx.node_link_graph({**data, "directed": True, "multigraph": True}, edges=key)
    _check_counts(graph, len(data["nodes"]), len(data[key]), path)
    return read_graph(graph, path, selection)


def _check_counts(graph: Any, nodes: int, edges: int, path: str) -> None:
    """NetworkX makes up a node that an edge names, merges those of one id, and passes over further graphs."""
    if len(graph) > nodes:
        raise UserError(f"an edge leads to `{list(graph)[-1]}`, which is the id of no node", path)
    if len(graph) < nodes or graph.number_of_edges() != edges:
        cause = (
            "this has two nodes or edges of one id, or several or nested graphs; save it as one plain graph"
        )
        raise UserError(cause, path)


def _import(name: str, path: str) -> Any:
    try:
        import networkx
    except ImportError:
        raise missing_extra(f"this is {name}, and reading it", "networkx", path) from None
    return networkx


@contextmanager
def _parsing(name: str, path: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except UserError:
        raise
    except Exception as error:  # NetworkX raises many kinds
        reason = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise UserError(f"this is not valid {name}: {reason:.200}", path) from None
