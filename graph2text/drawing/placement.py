"""Placing a graph's nodes: a tree that spans it grows to the right, and each of its leaves has a row.

A labelled edge outside the tree leads to an echo of its target, so that no two labels can overlap:

    want ─┬─ ARG0 ─> boy ┄┄┄┄┄┄┄┄┄┄┄┐
          └─ ARG1 ─> go ── ARG0 ─> (boy)
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from graph2text.core.example import Edge, Graph
from graph2text.core.shape import stated_edges, tops
from graph2text.drawing.svg import shorten, width_of

ROW, HEIGHT, PADDING = 30, 22, 7  # a row's height, a box's height, and the space beside its label
BEND, TIP = 22, 17  # an edge's lengths before and after its label
ROLE_SIZE = 10.5


@dataclass
class Box:
    width: float
    x: float = 2  # its left side
    y: float = 0  # its middle

    @property
    def right(self) -> float:
        return self.x + self.width


class Branch(NamedTuple):
    """An edge from a parent's box to a child's. The child of an edge outside the tree is an echo."""

    edge: Edge
    parent: int
    child: int


class Placement(NamedTuple):
    boxes: list[Box]  # the nodes', and then the echoes
    branches: list[Branch]
    others: list[Edge]  # outside the tree, with no label
    width: float
    height: float


def place(graph: Graph) -> Placement:
    boxes = [Box(width_of(shorten(node.label)) + 2 * PADDING) for node in graph.nodes]
    edges = stated_edges(graph)
    roots, in_tree = _span(graph, edges)
    below: list[list[Branch]] = [[] for _ in range(len(boxes) + len(edges))]
    others = []
    for i, edge in enumerate(edges):
        if i in in_tree:
            below[in_tree[i].parent].append(in_tree[i])
        elif edge.label and not graph.levi:
            below[edge.source].append(Branch(edge, edge.source, len(boxes)))
            boxes.append(Box(boxes[edge.target].width))
        else:
            others.append(edge)
    order, stack, rows = [], roots[::-1], 0
    while stack:
        node = stack.pop()
        order.append(node)
        labels = ["" if graph.levi else shorten(branch.edge.label) for branch in below[node]]
        gap: float = BEND
        if any(labels):
            gap += max(width_of(label, ROLE_SIZE) for label in labels) + TIP
        for branch in reversed(below[node]):
            boxes[branch.child].x = boxes[node].right + gap + 6
            stack.append(branch.child)
        if not below[node]:
            rows += 1
            boxes[node].y = rows * ROW - 2
    for node in reversed(order):
        if below[node]:
            boxes[node].y = (boxes[below[node][0].child].y + boxes[below[node][-1].child].y) / 2
    branches = [branch for some in below for branch in some]
    return Placement(boxes, branches, others, max(box.right for box in boxes) + 12, (rows + 1) * ROW - 4)


def _span(graph: Graph, edges: list[Edge]) -> tuple[list[int], dict[int, Branch]]:
    """The roots, and the edges in the tree by index. An edge is followed backwards only as a last resort."""
    ahead: list[list[tuple[int, Branch]]] = [[] for _ in graph.nodes]
    behind: list[list[tuple[int, Branch]]] = [[] for _ in graph.nodes]
    for i, edge in enumerate(edges):
        ahead[edge.source].append((i, Branch(edge, edge.source, edge.target)))
        behind[edge.target].append((i, Branch(edge, edge.target, edge.source)))
    roots, in_tree, seen = [], {}, set()
    for top in tops(graph):
        if top in seen:
            continue
        roots.append(top)
        seen.add(top)
        forwards, backwards = deque(ahead[top]), deque(behind[top])
        while forwards or backwards:
            i, branch = (forwards or backwards).popleft()
            if branch.child not in seen:
                in_tree[i] = branch
                seen.add(branch.child)
                forwards += ahead[branch.child]
                backwards += behind[branch.child]
    return roots, in_tree
