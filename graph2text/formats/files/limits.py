"""What an item may hold, and how large it may be. Each limit is far above real data; see docs/speed.md."""

import re
from collections.abc import Iterable

from graph2text.core.errors import UserError
from graph2text.core.example import Example

CHARACTERS = 4_000_000  # of a line, and of an item as its file spells it
DOCUMENT = (
    100_000_000  # characters of a file that has many items and must be parsed whole, such as a JSON array
)
TRIPLES = 2_000_000  # of an RDF file that is cut into items
PREFIX = 1_000  # characters of a namespace in XML or JSON-LD
NODES = 10_000
EDGES = 100_000
LABEL = 10_000  # characters
ADDRESSES = 40_000_000  # characters of all a Turtle file's IRIs, with their prefixes spelt out
NESTING = 200  # of XML's elements and PENMAN's nodes. Pydantic's JSON parser has the same limit.
PACKING = 100  # how many times its own size a compressed file may hold

SURROGATE = re.compile(r"[\ud800-\udfff]")
BOMB = (
    f"this unpacks to over {PACKING} times its size, as real data does not; if you trust it, unpack it first"
)


def too_many(things: str, most: int) -> str:
    return f"this item has more than {most:,} {things}, which is the limit; split it or remove it"


def check_size(
    characters: int, path: str, line: int | None, what: str = "item", most: int = CHARACTERS
) -> None:
    """Refuse an item that is too long, even with `skip_invalid`, as it may never end."""
    if characters > most:
        cause = f"this {what} has more than {most:,} characters, which is the limit; split it or remove it"
        raise UserError(cause, path, line)


def require_characters(texts: Iterable[str], path: str | None, line: int | None = None) -> None:
    """Refuse half of a UTF-16 pair, which an escape in JSON, RDF or Python can spell."""
    for text in texts:
        if not text.isascii() and (half := SURROGATE.search(text)):
            shown = f"{text[: half.start()][-20:]}\\u{ord(half[0]):04x}"
            cause = f"`{shown}` has a lone surrogate, which is half a character; mend or remove it"
            raise UserError(cause, path, line)


def enforce(example: Example) -> None:
    graph = example.graph
    if len(graph.nodes) > NODES:
        raise example.error(too_many("nodes", NODES))
    if len(graph.edges) > EDGES:
        raise example.error(too_many("edges", EDGES))
    labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
    labels += [node.attributes.get("form", "") for node in graph.nodes if node.attributes]
    together = "".join(labels)  # one test of all labels clears most items
    if len(together) > LABEL and max(map(len, labels)) > LABEL:
        raise example.error(too_many("characters in one label", LABEL))
    suspects = [] if together.isascii() else labels
    require_characters([example.id, *suspects, *example.texts], example.path, example.line)
