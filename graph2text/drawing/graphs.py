"""A graph, and the subgraphs of a Levi graph, as pictures."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from markupsafe import Markup

from graph2text.drawing.layout import BEND, HEIGHT, PADDING, Box, Layout, lay_out
from graph2text.drawing.svg import Picture, join, path, shorten, tag
from graph2text.example import Edge, Graph, Node

Pairs = Iterable[Sequence[int]]


class Mark(NamedTuple):
    kind: str  # a class of drawing.css
    note: str = ""  # for the tooltip
    badge: str = ""  # a letter or two on the node's corner


def draw(graph: Graph, marks: Mapping[int, Mark] | None = None) -> Picture:
    layout = lay_out(graph)
    boxes, parts = layout.boxes, []
    for edge, parent, child in layout.branches:
        start, end, outside = boxes[parent], boxes[child], child >= len(graph.nodes)
        parts.append(_branch(start, end, "edge again" if outside else "edge"))
        if outside:
            parts += _detour(end, boxes[edge.target])
        else:
            parts.append(_tip(end.x, end.y, 0) if edge.target == child else _tip(start.right, start.y, 180))
        if edge.label and not graph.levi:
            place = {"x": start.right + BEND + 3, "y": end.y - 4}
            parts.append(tag("text", shorten(edge.label), **place, class_="role" + " again" * outside))
    for edge in layout.others:
        parts += _detour(boxes[edge.source], boxes[edge.target])
    return _picture(graph, layout, parts, marks or {})


def draw_subgraph(labels: Sequence[str], skeleton: Pairs, pairs: Pairs | None) -> Picture:
    """The nodes stand where `skeleton` puts them, so that subgraphs line up. No `pairs` means all."""
    edges = [Edge(source, "", target) for source, target in skeleton if source != target]
    graph = Graph([Node(label) for label in labels], edges, levi=True)
    layout = lay_out(graph)
    boxes, parts = layout.boxes, []
    if pairs is None:
        middles = [(box.x + box.width / 2, box.y) for box in boxes]
        steps = (step for a, b in combinations(middles[:200], 2) for step in ("M", *a, "L", *b))
        parts.append(path(*steps, kind="web"))
    branches = {(parent, child) for _, parent, child in layout.branches}
    for source, target in pairs or ():
        start, end = boxes[source], boxes[target]
        if source == target:
            parts.append(path("M", start.x + 5, start.y - HEIGHT / 2, "c -3 -9 12 -9 9 0", kind="edge"))
        elif (source, target) in branches:
            parts += [_branch(start, end), _tip(end.x, end.y, 0)]
        elif (target, source) in branches:
            parts += [_branch(end, start), _tip(end.right, end.y, 180)]
        else:
            parts += _detour(start, end)
    return _picture(graph, layout, parts, {})


def _picture(graph: Graph, layout: Layout, edges: list[Markup], marks: Mapping[int, Mark]) -> Picture:
    nodes = (
        _node(node, box, marks.get(i) or Mark(_kind(node, graph.levi)))
        for i, (node, box) in enumerate(zip(graph.nodes, layout.boxes, strict=False))
    )
    return Picture(layout.width, layout.height, join([*edges, *nodes]))


def _kind(node: Node, levi: bool) -> str:
    if levi and node.label.startswith(":") and len(node.label) > 1:
        return "relation"
    return "constant" if node.attributes.get("constant") else ""


def _node(node: Node, box: Box, mark: Mark) -> Markup:
    label, top = shorten(node.label), box.y - HEIGHT / 2
    parts = [
        tag("rect", x=box.x, y=top, width=box.width, height=HEIGHT, rx=5),
        tag("text", label, x=box.x + PADDING, y=box.y + 4),
    ]
    if mark.note or label != node.label:
        parts.append(tag("title", ": ".join(filter(None, [node.label, mark.note]))))
    for i, letter in enumerate(reversed(mark.badge)):
        x = box.right - 3 - 13 * i
        badge = tag("circle", cx=x, cy=top - 2, r=6.5), tag("text", letter, x=x, y=top + 1)
        parts.append(tag("g", *badge, class_=f"badge {letter}"))
    return tag("g", *parts, class_=f"node {mark.kind}".strip())


def _branch(parent: Box, child: Box, kind: str = "edge") -> Markup:
    x, middle = parent.right, parent.right + BEND * 0.6
    curve = "C", middle + 4, parent.y, middle - 6, child.y, x + BEND, child.y
    return path("M", x, parent.y, *curve, "H", child.x, kind=kind)


def _detour(source: Box, target: Box) -> Iterator[Markup]:
    """From the right of one box to the top or bottom of another, whichever is nearer."""
    side = 1 if source.y > target.y else -1
    x, y = target.x + target.width * 0.7, target.y + side * HEIGHT / 2
    if source.y == target.y:  # in one row: over the boxes between them
        rise = "C", source.right + 24, source.y, source.right + 24, y - 12, source.right, y - 12
        yield path("M", source.right, source.y, *rise, "H", x + 12, "Q", x, y - 12, x, y, kind="edge again")
    else:
        pull = side * min(16 + abs(source.y - y) / 2, 70)
        curve = "C", source.right + 46, source.y, x, y + pull, x, y
        yield path("M", source.right, source.y, *curve, kind="edge again")
    yield _tip(x, y, -90 * side, "tip again")


def _tip(x: float, y: float, degrees: float, kind: str = "tip") -> Markup:
    """An arrowhead whose point is at (x, y). At 0 degrees it points right."""
    a, b = (math.radians(degrees + turn) for turn in (156, 204))
    corners = (value for angle in (a, b) for value in (x + 7.5 * math.cos(angle), y + 7.5 * math.sin(angle)))
    return path("M", x, y, "L", *corners, "Z", kind=kind)
