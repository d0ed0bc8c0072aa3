"""What is particular to AMR: simplifying a graph, and finding its entities.

before   (l / look-up-05 :ARG1 (c / city :wiki "Q60" :name (n / name :op1 "New" :op2 "York")))
after    (look up :ARG1 (city :name "New York"))
"""

import re
from dataclasses import replace

from graph2text.core.example import Example, Graph, Node
from graph2text.english.dates import MONTHS
from graph2text.graphs.anonymize import GraphEntity

# Labels that are AMR's own notation and not words of the text. Each is one piece.
SYMBOL = re.compile(
    r":[A-Za-z][\w-]*|[-+]|amr-[a-z]+|[a-z-]+-(entity|quantity)|have-[a-z-]+|multi-sentence|truth-value"
)
NUMBERED_ROLE = re.compile(r":?(ARG|op|snt)[0-9]+(-of)?")
SENSE = re.compile(r"(?<=[^\W\d])-\d{2,3}$")
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
DATE_PARTS = ("year", "month", "day", "decade", "century", "time")


def simplify(graph: Graph) -> Graph:
    """Drop senses and wiki links, spell concepts as words, and make each name one node."""
    outgoing = graph.outgoing()
    parents = graph.in_degrees()

    def is_leaf(i: int) -> bool:
        return not outgoing[i] and parents[i] == 1

    nodes = [node if node.attributes.get("constant") else _concept(node) for node in graph.nodes]
    dropped = {target for _, label, target, _ in graph.edges if label == "wiki" and is_leaf(target)}
    for i, node in enumerate(graph.nodes):
        ops = [edge for edge in outgoing[i] if re.fullmatch(r"op[0-9]{1,9}", edge.label)]
        if node.label == "name" and ops and all(is_leaf(edge.target) for edge in ops):
            parts = [graph.nodes[edge.target] for edge in sorted(ops, key=lambda edge: int(edge.label[2:]))]
            indices = [part.attributes.get("alignment") for part in parts]
            alignment = [index for some in indices for index in some or []] if all(indices) else []
            nodes[i] = Node(" ".join(part.label for part in parts), {"name": True, "alignment": alignment})
            dropped |= {edge.target for edge in ops}
    return replace(graph, nodes=nodes).without(dropped)


def entities(graph: Graph, example: Example) -> list[GraphEntity]:
    """The names, quantities, date parts and literal values of the example's simplified graph."""
    outgoing = graph.outgoing()
    parents = graph.in_degrees()
    tokens = str(example.metadata.get("tok", "")).split()
    found: dict[int, GraphEntity] = {}
    for source, role, target, _ in graph.edges:
        node = graph.nodes[target]
        indices = node.attributes.get("alignment", [])
        aligned = " ".join(tokens[min(indices) : max(indices) + 1]) if indices else ""
        if len(aligned.split()) > 2 * len(node.label.split()) + 2:  # aligned to two mentions far apart
            aligned = ""
        if not node.label.strip():
            continue
        if node.attributes.get("name"):
            alone = not outgoing[target] and parents[target] == 1
            if role == "name" and alone and source not in found:
                found[source] = GraphEntity(
                    source, graph.nodes[source].label, "name", [node.label], target, aligned
                )
            else:
                found[target] = GraphEntity(target, "name", "name", [node.label], None, aligned)
        elif not outgoing[target] and (kind := _kind(role, node)):
            found[target] = GraphEntity(target, kind, kind, _spellings(kind, node.label), None, aligned)
    return sorted(found.values(), key=lambda entity: entity.node)


def _concept(node: Node) -> Node:
    label = SENSE.sub("", node.label)
    if not SYMBOL.fullmatch(label):
        label = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", label)
    return Node(label, node.attributes)


def _kind(role: str, node: Node) -> str | None:
    number = NUMBER.fullmatch(node.label)
    if not number and not node.attributes.get("constant"):
        return None
    if role in DATE_PARTS:
        return role
    if number:
        return "quantity"
    return "value" if role == "value" else None


def _spellings(kind: str, value: str) -> list[str]:
    if kind == "month" and re.fullmatch(r"0?[1-9]|1[0-2]", value):
        return [MONTHS[int(value) - 1]]
    if kind == "quantity" and re.fullmatch(r"[1-9][0-9]{3,17}", value):
        return [value, f"{int(value):,}"]
    return [value]
