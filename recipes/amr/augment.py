"""Changes to a graph, and to its sentence where that must follow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from graph2text.core.example import Edge, Graph, Node
from graph2text.english import numerals
from graph2text.graphs import amr_words

NUMBERED = re.compile(r"(?:op|snt)([0-9]+)")
FIXED_NUMBERS = ("month", "day", "decade", "century", "time", "quarter", "li")


class Name(NamedTuple):
    node: int
    text: str
    concept: str  # of what bears it


class Slot(NamedTuple):
    """Names in one slot can stand in for each other: `the` Netherlands for `the` Philippines."""

    concept: str
    article: str


def shuffle_roles(graph: Graph, random: Random) -> Graph:
    """Each node's roles in a random order, in which :op1 still precedes :op2, and :snt1 :snt2."""
    edges = []
    for roles in graph.outgoing():
        if len(roles) > 1:
            numbered = iter(_numbered(roles))
            random.shuffle(roles)
            roles = [next(numbered) if NUMBERED.fullmatch(edge.label) else edge for edge in roles]
        edges += roles
    return replace(graph, edges=edges)


def _numbered(edges: Sequence[Edge]) -> list[Edge]:
    found = [(int(match[1]), edge) for edge in edges if (match := NUMBERED.fullmatch(edge.label))]
    return [edge for _, edge in sorted(found)]


def with_attributes(graph: Graph, attributes: Sequence[tuple[int, str, str]]) -> Graph:
    """Add constants, each given as its node, role and value."""
    nodes = [Node(value, {"constant": True}) for _, _, value in attributes]
    edges = [Edge(node, role, i) for i, (node, role, _) in enumerate(attributes, len(graph.nodes))]
    return replace(graph, nodes=graph.nodes + nodes, edges=graph.edges + edges)


def negations(graph: Graph) -> int:
    return sum(edge.label == "polarity" and graph.nodes[edge.target].label == "-" for edge in graph.edges)


def names(graph: Graph) -> Iterator[Name]:
    outgoing = graph.outgoing()
    for source, role, target, _ in graph.edges:
        parts = [graph.nodes[edge.target] for edge in _numbered(outgoing[target])] if role == "name" else []
        if parts and all(part.attributes.get("constant") for part in parts):
            yield Name(target, " ".join(part.label for part in parts), graph.nodes[source].label)


def replaceable_names(graph: Graph, text: str) -> Iterator[tuple[Name, Slot]]:
    """The names that the graph and the sentence each have just once, whole and in the same spelling."""
    labels = " ".join(node.label for node in graph.nodes).lower()
    for name in names(graph):
        parts = name.text.lower().split()
        if parts and all(text.lower().count(part) == labels.count(part) == 1 for part in parts):
            start = text.lower().find(name.text.lower())
            end = start + len(name.text)
            if start >= 0 and not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
                article = re.search(r"\b(the|an|a) $", text[:start].lower())
                # `Inc.` may share its stop with the sentence, and `Jones'` needs its s.
                if end < len(text) and not text.startswith("' ", end):
                    yield (
                        name._replace(text=text[start:end]),
                        Slot(name.concept, article[1] if article else ""),
                    )


def name_pools(found: Sequence[tuple[Name, Slot]]) -> dict[Slot, list[str]]:
    pools = defaultdict(set)
    for name, slot in found:
        if not name.text.islower() and not name.text.endswith("."):
            pools[slot].add(name.text)
    return {slot: sorted(pool) for slot, pool in pools.items()}


def swap_names(
    graph: Graph,
    text: str,
    found: Sequence[tuple[Name, Slot]],
    pools: Mapping[Slot, Sequence[str]],
    random: Random,
) -> tuple[Graph, str]:
    dropped: set[int] = set()
    for name, slot in found:
        new = random.choice(pools.get(slot) or [name.text])
        if new not in text and text.count(name.text) == 1:
            text = text.replace(name.text, new)
            dropped |= {
                e.target for e in graph.edges if e.source == name.node and NUMBERED.fullmatch(e.label)
            }
            parts = [(name.node, f"op{n}", part) for n, part in enumerate(new.split(), 1)]
            graph = with_attributes(graph, parts)
    return graph.without(dropped), text


def swap_numbers(graph: Graph, text: str, random: Random) -> tuple[Graph, str]:
    """Change each number that the sentence has once to another of its size, written in the same way."""
    nodes = list(graph.nodes)
    for source, role, target, _ in graph.edges:
        old = nodes[target].label
        if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", old) or old in ("0", "1") or role in FIXED_NUMBERS:
            continue
        new, labels = _similar_number(old, role, random), [node.label for node in nodes]
        if nodes[source].label in ("name", "ordinal-entity") or labels.count(old) > 1 or new in labels:
            continue
        for before, after in zip(_spellings(old), _spellings(new), strict=False):
            pattern = rf"(?<![\w.,/-])(?<!\ba )(?<!\ban ){re.escape(before)}(?![\w/]|[.,]\d)"
            changed, count = re.subn(pattern, after, text)
            if count == 1:
                text, nodes[target] = changed, Node(new, {"constant": True})
                break
    return replace(graph, nodes=nodes), text


def with_amounts_as_read(graph: Graph, text: str) -> str:
    """Write each large amount as the model reads it, so that it learns to copy and not to convert."""
    for _, role, target, _ in graph.edges:
        value = graph.nodes[target].label
        if amr_words.AMOUNT_ROLE.fullmatch(role) and re.fullmatch(r"[1-9][0-9]{3,14}", value):
            written = rf"(?<![\w.,/-])(?:{value}|{int(value):,})(?![\w/]|[.,]\d)"
            is_name = any(value in name.text for name in names(graph))
            text = text if is_name else re.sub(written, amr_words.amount(value), text)
    return text


def _similar_number(old: str, role: str, random: Random) -> str:
    if role == "year":
        return str(random.randint(1900, 2035))
    whole, point, fraction = old.partition(".")
    if whole != "0":
        whole = str(random.randint(max(2, 10 ** (len(whole) - 1)), 10 ** len(whole) - 1))
    return whole + point + "".join(random.choices("123456789", k=len(fraction)))


def _spellings(number: str) -> list[str]:
    if "." in number:
        return [number]
    value = int(number)
    return [number, f"{value:,}", numerals.words(value)] if value < 100 else [number, f"{value:,}"]
