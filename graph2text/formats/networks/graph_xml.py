"""GraphML and GEXF. NetworkX's readers lose an edge's direction, a number's spelling and the defaults."""

import re
from collections.abc import Callable, Hashable
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from graph2text.core.errors import UserError
from graph2text.formats.files import safe_xml
from graph2text.formats.files.source import FileItems, Source
from graph2text.formats.networks import exporters
from graph2text.formats.networks.property_graphs import Link, Timed

XmlAttributes = dict[str, Any]
XmlNodes = list[tuple[str, XmlAttributes]]

PART_OF = "is part of"  # the relation of a nested node to its parent
TIMES = {"start": "from", "startopen": "from", "end": "until", "endopen": "until", "timestamp": "date"}


def read_graphml(source: Source) -> FileItems:
    return _read(source, "GraphML", _of_graphml)


def read_gexf(source: Source) -> FileItems:
    return _read(source, "GEXF", _of_gexf)


def _read(source: Source, name: str, parse: Callable[[Element], tuple[XmlNodes, list[Link]]]) -> FileItems:
    path, text = source.path, source.whole_graph()
    try:
        try:
            root = ElementTree.fromstring(safe_xml.vetted(text, path))
            nodes, links = parse(root)
        except (KeyError, ElementTree.ParseError) as error:
            reason = f"an element lacks {error}" if isinstance(error, KeyError) else error
            raise UserError(f"this is not valid {name}: {reason}", path) from None
        by_id: dict[Hashable, XmlAttributes] = dict(nodes)
        if len(by_id) < len(nodes):
            raise UserError("this has two nodes of one id; give each an id of its own", path)
        if root.find(".//{*}hyperedge") is not None:
            raise UserError("this has a hyperedge, which is no triple; save it with plain edges", path)
        yield from exporters.read(by_id, links, path, source.selection)
    except UserError as error:
        yield error


def _typed(text: str, type: str) -> Any:
    """A number stays text, so that it keeps its spelling."""
    if type == "boolean":
        return {"true": True, "1": True, "false": False, "0": False}.get(text.strip().lower(), text)
    if type.startswith("list"):  # GEXF 1.3 writes `[a, b]`, and earlier versions `a|b`
        separator = "," if text.startswith("[") else next((mark for mark in "|;" if mark in text), ",")
        return [member.strip().strip("'\"") for member in text.strip("[]").split(separator)]
    return text


def _of_graphml(root: Element) -> tuple[XmlNodes, list[Link]]:
    keys = {key.attrib["id"]: key for key in root.iterfind("{*}key")}
    names = {id: key.get("attr.name", id) for id, key in keys.items()}
    types = {id: key.get("attr.type", "") for id, key in keys.items()}
    defaults = {
        kind: {
            id: element
            for id, key in keys.items()
            if key.get("for", "all") in (kind, "all") and (element := key.find("{*}default")) is not None
        }
        for kind in ("node", "edge")
    }

    def attributes(element: Element, kind: str) -> XmlAttributes:
        found: XmlAttributes = {"label": element.get("label")}
        for id, data in (
            defaults[kind] | {data.attrib["key"]: data for data in element.iterfind("{*}data")}
        ).items():
            if len(data):  # yEd's drawing, which has the label
                found["label"] = data.findtext(f".//{{*}}{kind.title()}Label") or found["label"]
            else:
                found[names.get(id, id)] = _typed(data.text or "", types.get(id, ""))
        return found

    nodes, links = [], []
    for graph in root.iterfind(".//{*}graph"):
        for node in graph.iterfind("{*}node"):
            nodes.append((node.attrib["id"], attributes(node, "node")))
            inner = node.iterfind("{*}graph/{*}node")
            links += [Link(part.attrib["id"], node.attrib["id"], {}, PART_OF) for part in inner]
        default = "false" if graph.get("edgedefault") == "undirected" else "true"
        for edge in graph.iterfind("{*}edge"):
            undirected = edge.get("directed", default) in ("false", "0")
            links.append(
                Link(edge.attrib["source"], edge.attrib["target"], attributes(edge, "edge"), None, undirected)
            )
    return nodes, links


def _of_gexf(root: Element) -> tuple[XmlNodes, list[Link]]:
    declared: dict[str, dict[str, Element]] = {"node": {}, "edge": {}}
    for group in root.iterfind(".//{*}attributes"):
        declared[group.get("class", "node")] |= {
            each.attrib["id"]: each for each in group.iterfind("{*}attribute")
        }

    def attributes(element: Element, kind: str) -> XmlAttributes:
        given: dict[str, list[tuple[str, dict[str, str]]]] = {}
        for value in element.iterfind("{*}attvalues/{*}attvalue"):
            id = value.get("for") or value.attrib["id"]  # version 1.0 has `id`
            given.setdefault(id, []).append((value.get("value", ""), _times(value)))
        for id, declaration in declared[kind].items():
            if id not in given and (default := declaration.findtext("{*}default")):
                given[id] = [(default, {})]
        found: XmlAttributes = {"label": element.get("label")}
        for id, values in given.items():
            declaration = declared[kind].get(id, Element("attribute"))
            typed = [(_typed(text, declaration.get("type", "")), times) for text, times in values]
            is_constant = len(typed) == 1 and not typed[0][1]
            found[declaration.get("title", id)] = typed[0][0] if is_constant else Timed(list(typed))
        return found

    nodes, links = [], []
    for graph in root.iterfind("{*}graph"):
        for node in graph.iterfind(".//{*}node"):
            id, found = node.attrib["id"], attributes(node, "node")
            nodes.append((id, found | {"label": None} if found["label"] == id else found))
            links += [Link(part.attrib["id"], id, {}, PART_OF) for part in node.iterfind("{*}nodes/{*}node")]
            links += [Link(id, node.attrib["pid"], {}, PART_OF)] if "pid" in node.attrib else []
        for edge in graph.iterfind(".//{*}edge"):
            ends = edge.attrib["source"], edge.attrib["target"]
            direction = edge.get("type") or graph.get("defaultedgetype", "undirected")
            found = {"kind": edge.get("kind"), "weight": edge.get("weight")} | attributes(edge, "edge")
            for spell in edge.findall("{*}spells/{*}spell") or [edge]:
                for source, target in (ends, ends[::-1]) if direction == "mutual" else (ends,):
                    links.append(Link(source, target, found | _times(spell), None, direction == "undirected"))
    return nodes, links


def _times(element: Element) -> dict[str, str]:
    """Gephi writes a year as `2007.0`."""
    return {TIMES[key]: re.sub(r"\.0$", "", time) for key, time in element.attrib.items() if key in TIMES}
