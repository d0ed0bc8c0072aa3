"""How much a request may ask for. docs/python.md lists these."""

from dataclasses import dataclass, replace

from graph2text.core.example import Example

BODY_BYTES = 1_000_000
FILE_BODY_BYTES = 15_000_000  # of a request that carries a file, which Base64 makes a third longer
ALL_BODY_BYTES = 300_000_000  # of all the requests that are not yet answered
BODY_SECONDS = 30
IDLE_SECONDS = 10  # in which a client must send a request's headers, or read some of its answer
CONNECTIONS = 512
FILES = 16  # requests with a file that fill the queue
FILE_BYTES, WORKBOOK_BYTES = 10_000_000, 100_000_000  # the second is of a workbook's unpacked XML
ROWS, CELLS = 50_000, 500_000  # of a file
TEMPLATE_CHARACTERS, SENTENCE_CHARACTERS, SAME_SLOTS = 50_000, 1000, 5
GRAPHS = 256  # in one request
TEXTS = 16  # for one graph: the most for `beam` and for `n_best`


@dataclass(frozen=True)
class Limits:
    """Those that whoever starts the server may set."""

    nodes: int = 200  # of one graph
    queue: int = 1024  # the graphs that may wait, or be worked on

    @property
    def graphs(self) -> int:
        return min(GRAPHS, self.queue)

    @property
    def edges(self) -> int:
        return 2 * self.nodes

    @property
    def label_characters(self) -> int:
        """Of all of a graph's labels together."""
        return 40 * self.nodes

    @property
    def text_characters(self) -> int:
        return 100 * self.nodes

    @property
    def for_composing_files(self) -> "Limits":
        """Composing costs far less than a network, so a file's graphs may be larger."""
        return replace(self, nodes=10 * self.nodes)

    def enforce(self, example: Example, text: str = "") -> None:
        graph = example.graph
        labels = [max(node.label, node.attributes.get("form", ""), key=len) for node in graph.nodes]
        labels += [edge.label for edge in graph.edges]
        for things, count, most in (
            ("nodes", len(graph.nodes), self.nodes),
            ("edges", len(graph.edges), self.edges),
            ("characters in its labels", sum(map(len, labels)), self.label_characters),
            ("characters in its text", len(text), self.text_characters),
        ):
            if count > most:
                raise example.error(
                    f"this item has {count:,} {things}, and this server takes {most:,}; split it"
                )

    def as_json(self) -> dict[str, int]:
        names = "graphs", "nodes", "edges", "label_characters", "text_characters", "queue"
        fixed = {"body_bytes": BODY_BYTES, "beam": TEXTS, "n_best": TEXTS}
        fixed |= {"file_bytes": FILE_BYTES, "rows": ROWS, "cells": CELLS}
        fixed |= {"template_characters": TEMPLATE_CHARACTERS}
        return fixed | {name: getattr(self, name) for name in names}
