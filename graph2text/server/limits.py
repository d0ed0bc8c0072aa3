"""How much a request may ask for. docs/python.md lists these."""

from dataclasses import dataclass

from graph2text.core.example import Example

BODY_BYTES = 1_000_000
BODY_SECONDS = 30
CONNECTIONS = 512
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
        return {"body_bytes": BODY_BYTES, "beam": TEXTS, "n_best": TEXTS} | {
            n: getattr(self, n) for n in names
        }
