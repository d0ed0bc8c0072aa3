"""A graph, and the subgraphs of a Levi graph, as pictures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from markupsafe import Markup

from graph2text.core.example import Edge, Graph, Node
from graph2text.drawing.placement import BEND, HEIGHT, PADDING, ROW, Box, Placement, place
from graph2text.drawing.svg import Picture, join, path, shorten, tag

NodePairs = Iterable[Sequence[int]]
WEB = 150  # with more nodes, the lines between all pairs are left out
BADGE = 13  # a badge's diameter


class Mark(NamedTuple):
    kind: str  # a class of drawing.css
    note: str = ""  # for the tooltip
    badges: Sequence[str] = ()  # the letters of the systems that it is about


def draw(
    graph: Graph, node_marks: Mapping[int, Mark] | None = None, edge_marks: Mapping[Edge, Mark] | None = None
) -> Picture:
    placement = place(graph)
    boxes, arcs, parts = placement.boxes, [], []
    for edge, parent, child in placement.branches:
        start, end, is_echo = boxes[parent], boxes[child], child >= len(graph.nodes)
        if is_echo or child == edge.target:
            pieces = [_branch(start, end), _tip(end.x, end.y, 0)]
        else:  # the tree follows this edge backwards
            pieces = [_branch(start, end), _tip(start.right + BEND - 6, end.y, 180)]
        if edge.label and not graph.levi:
            pieces.append(_label(edge.label, x=start.right + BEND + 3, y=end.y - 4, class_="role"))
        if edge_marks and edge in edge_marks:
            pieces = [_marked_edge(pieces, start, end, edge_marks[edge])]
        parts += pieces
        if is_echo:
            arcs.append(_arc(end, boxes[edge.target], "edge again faint")[0])
            parts.append(_node(graph.nodes[edge.target], end, Mark("echo", "the same node again")))
    arcs += [part for edge in placement.others for part in _arc(boxes[edge.source], boxes[edge.target])]
    return _picture(graph, placement, [*arcs, *parts], node_marks or {})


def draw_links(labels: Sequence[str], pairs: NodePairs) -> Picture:
    """Only the nodes that these edges join, laid out by them. It suits the edges of word order."""
    pairs = list(pairs)
    kept = sorted({end for source, target in pairs if source != target for end in (source, target)}) or [0]
    new = {old: i for i, old in enumerate(kept)}
    links = [(new[source], new[target]) for source, target in pairs if source in new]
    return draw_subgraph([labels[i] for i in kept], sorted({(min(pair), max(pair)) for pair in links}), links)


def draw_subgraph(labels: Sequence[str], skeleton: NodePairs, pairs: NodePairs | None) -> Picture:
    """The nodes stand where `skeleton` puts them, so that subgraphs line up. No `pairs` means all."""
    edges = [Edge(source, "", target) for source, target in skeleton if source != target]
    graph = Graph([Node(label) for label in labels], edges, levi=True)
    placement = place(graph)
    boxes, parts = placement.boxes, []
    if pairs is None and len(boxes) <= WEB:
        middles = [(box.x + box.width / 2, box.y) for box in boxes]
        steps = (step for a, b in combinations(middles, 2) for step in ("M", *a, "L", *b))
        parts.append(path(*steps, kind="web"))
    branches = {(parent, child) for _, parent, child in placement.branches}
    for source, target in pairs or ():
        start, end = boxes[source], boxes[target]
        if source == target:
            parts.append(path("M", start.x + 5, start.y - HEIGHT / 2, "c -3 -9 12 -9 9 0", kind="edge"))
        elif (source, target) in branches:
            parts += [_branch(start, end), _tip(end.x, end.y, 0)]
        elif (target, source) in branches:
            parts += [_branch(end, start), _tip(end.right, end.y, 180)]
        else:
            parts += _arc(start, end)
    return _picture(graph, placement, parts, {})


def _picture(graph: Graph, placement: Placement, edges: list[Markup], marks: Mapping[int, Mark]) -> Picture:
    nodes = (
        _node(node, box, marks.get(i) or Mark(_kind(node, graph.levi)))
        for i, (node, box) in enumerate(zip(graph.nodes, placement.boxes, strict=False))
    )
    return Picture(placement.width, placement.height, join([*edges, *nodes]))


def _kind(node: Node, levi: bool) -> str:
    if levi and node.label.startswith(":") and len(node.label) > 1:
        return "relation"
    return "constant" if node.attributes.get("constant") else ""


def _label(label: str, **attributes: float | str) -> Markup:
    """A label that is cut keeps its whole text in `data-label`, for a page to show and search."""
    shown = shorten(label)
    return tag("text", shown, data_label=label if shown != label else "", **attributes)


def _node(node: Node, box: Box, mark: Mark) -> Markup:
    top = box.y - HEIGHT / 2
    parts = [
        tag("rect", x=box.x, y=top, width=box.width, height=HEIGHT, rx=5),
        _label(node.label, x=box.x + PADDING, y=box.y + 4),
    ]
    if mark.note or shorten(node.label) != node.label:
        parts.append(tag("title", ": ".join(filter(None, [node.label, mark.note]))))
    parts += _badges(mark.badges, box.right - 3 - BADGE * (len(mark.badges) - 1), top - 2)
    return tag("g", *parts, class_=f"node {mark.kind}".strip())


def _marked_edge(pieces: Sequence[Markup], start: Box, end: Box, mark: Mark) -> Markup:
    """Draw an edge with a tick, a dash or a cross, so that its meaning does not depend on colour."""
    x, y, kind = end.x - 14, end.y, mark.kind
    if mark.kind == "stated":
        sign = path("M", x - 2.6, y, "l 1.8 2 3.4 -4", kind="sign")
    elif "contradicted" not in mark.note:
        sign, kind = path("M", x - 2.6, y, "h 5.2", kind="sign"), f"{kind} omitted"
    else:
        sign = path("M", x - 2.2, y - 2.2, "l 4.4 4.4 m 0 -4.4 l -4.4 4.4", kind="sign")
    parts = [*pieces, tag("circle", cx=x, cy=y, r=5.5, class_="verdict"), sign, tag("title", mark.note)]
    parts += _badges(mark.badges, start.right + BEND + 9, y + 8)
    return tag("g", *parts, class_=f"fact {kind}")


def _badges(letters: Sequence[str], left: float, y: float) -> list[Markup]:
    badges = []
    for i, letter in enumerate(letters):
        x = left + BADGE * i
        parts = tag("circle", cx=x, cy=y, r=BADGE / 2), tag("text", letter, x=x, y=y + 3)
        badges.append(tag("g", *parts, class_=f"badge {letter}"))
    return badges


def _branch(parent: Box, child: Box) -> Markup:
    x, middle = parent.right, parent.right + BEND * 0.6
    curve = "C", middle + 4, parent.y, middle - 6, child.y, x + BEND, child.y
    return path("M", x, parent.y, *curve, "H", child.x, kind="edge")


def _arc(source: Box, target: Box, kind: str = "edge again") -> tuple[Markup, Markup]:
    """A curve and its tip, between the facing sides of two boxes. In one row, it goes over or under."""
    level = abs(source.y - target.y) < ROW
    # The side at which the edge meets its target.
    side = 1 if (source.x > target.x if level else source.y > target.y) else -1
    leaves = side if level else -side
    start = source.x + source.width * 0.55, source.y + leaves * HEIGHT / 2
    x, y = target.x + target.width * 0.8, target.y + side * HEIGHT / 2
    pull = 18 if level else max(abs(start[1] - y) / 2, 12)
    curve = "C", start[0], start[1] + leaves * pull, x, y + side * pull, x, y
    return path("M", *start, *curve, kind=kind), _tip(x, y, -90 * side, "tip again")


def _tip(x: float, y: float, degrees: float, kind: str = "tip") -> Markup:
    """An arrowhead whose point is at (x, y). At 0 degrees it points right."""
    a, b = (math.radians(degrees + turn) for turn in (156, 204))
    corners = (value for angle in (a, b) for value in (x + 7.5 * math.cos(angle), y + 7.5 * math.sin(angle)))
    return path("M", x, y, "L", *corners, "Z", kind=kind)
