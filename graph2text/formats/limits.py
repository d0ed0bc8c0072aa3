"""How large an item may be. Each limit is far above real data; docs/promises.md lists them."""

from graph2text.core.errors import UserError
from graph2text.core.example import Example

CHARACTERS = 4_000_000  # of a line, and of an item as its file spells it
NODES = 10_000
EDGES = 100_000
LABEL = 10_000  # characters
ADDRESSES = 40_000_000  # characters of all a Turtle file's IRIs, with their prefixes spelt out
NESTING = 200  # of XML's elements. Pydantic's JSON parser has the same limit.
PACKING = 100  # how many times its own size a compressed file may hold

BOMB = (
    f"this unpacks to over {PACKING} times its size, as real data does not; if you trust it, unpack it first"
)


def too_many(things: str, most: int) -> str:
    return f"this item has more than {most:,} {things}, which is the limit; split it or remove it"


def check_size(characters: int, path: str, line: int, what: str = "item") -> None:
    """This ends the reading even with --skip-invalid, as there may be no end to skip to."""
    if characters > CHARACTERS:
        cause = (
            f"this {what} has more than {CHARACTERS:,} characters, which is the limit; split it or remove it"
        )
        raise UserError(cause, path, line)


def enforce(example: Example) -> None:
    graph = example.graph
    if len(graph.nodes) > NODES:
        raise example.error(too_many("nodes", NODES))
    if len(graph.edges) > EDGES:
        raise example.error(too_many("edges", EDGES))
    labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
    labels += [node.attributes.get("form", "") for node in graph.nodes]
    if max(map(len, labels), default=0) > LABEL:
        raise example.error(too_many("characters in one label", LABEL))
