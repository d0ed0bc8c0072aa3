"""Which dev graphs validation can afford. Attention's memory grows with the square of a graph's pieces."""

import logging
from collections.abc import Sequence

from graph2text.core.example import Example
from graph2text.kinds.interface import Codec

logger = logging.getLogger(__name__)

MAX_PIECES = 1000  # unless max_length is higher
MAX_NAMED = 5


def affordable(codec: Codec, dev: Sequence[Example], max_length: int = 0) -> list[Example]:
    """Leave out the dev graphs that are too large, with a warning. If all are, keep them all."""
    limit = max(MAX_PIECES, max_length)
    sizes = [len(codec.view(example).nodes) if _characters(example) > limit / 4 else 0 for example in dev]
    large = [(example, size) for example, size in zip(dev, sizes, strict=True) if size > limit]
    if len(large) == len(dev):
        return list(dev)
    for example, size in large[:MAX_NAMED]:
        cause = f"the dev graph `{example.id}` has {size:,} pieces, and validation leaves out those with over"
        logger.warning("%s", example.error(f"{cause} {limit:,}; a higher max_length would keep it"))
    if len(large) > MAX_NAMED:
        logger.warning("%d more dev graphs are left out likewise", len(large) - MAX_NAMED)
    return [example for example, size in zip(dev, sizes, strict=True) if size <= limit]


def _characters(example: Example) -> int:
    """Count a graph's characters, which bound its pieces: a character is at most four."""
    graph = example.graph
    return sum(len(node.label) + 1 for node in graph.nodes) + sum(len(edge.label) + 1 for edge in graph.edges)
