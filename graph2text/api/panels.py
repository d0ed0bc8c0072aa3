"""The pictures of one inspected item."""

from collections.abc import Iterator
from typing import Any

from graph2text.core.example import Example
from graph2text.drawing.graphs import draw, draw_links, draw_subgraph
from graph2text.drawing.plots import heat_map
from graph2text.drawing.svg import Picture, shorten
from graph2text.graphs.anonymize import SLOTS
from graph2text.graphs.levi import EDGE_TYPES


def panels(example: Example, view: dict[str, Any]) -> Iterator[tuple[str, str, Picture]]:
    """Yield each picture with its title and caption."""
    yield "Graph", shorten(example.texts[0] if example.texts else example.id, 120), draw(example.graph)
    filled = {slot: f"{slot} {filler}" for slot, filler in zip(SLOTS, view["slots"], strict=False)}
    nodes = [filled.get(label, label) for label in view["nodes"]]
    tree = [(source, target) for source, target in view["subgraphs"]["default"] if source != target]
    yield (
        "Levi graph",
        "The nodes that a model reads, and their default edges.",
        draw_subgraph(nodes, tree, tree),
    )
    if attention := view.get("attention"):
        caption = "Each word of the model's output, and the nodes that it attended to."
        yield "Attention", caption, heat_map(attention["words"], attention["nodes"], attention["weights"])
    yield "Subgraph: full", "Every node attends to every node.", draw_subgraph(nodes, tree, None)
    for name, links in view["subgraphs"].items():
        pairs = [(source, target) for source, target in links]
        caption = "A node attends to itself, and to the nodes whose arrows reach it."
        if name in ("connected", *EDGE_TYPES):
            yield f"Subgraph: {name}", caption, draw_subgraph(nodes, tree, pairs)
        else:
            yield (
                f"Subgraph: {name}",
                f"{caption} Nodes with no arrow are left out.",
                draw_links(nodes, pairs),
            )
