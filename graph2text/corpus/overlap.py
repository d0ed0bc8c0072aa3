"""Finding dev items that training has too, which would flatter the dev scores."""

import hashlib
import logging
from collections.abc import Sequence

from graph2text.core.example import Example
from graph2text.corpus.chunks import Chunk, Chunks

logger = logging.getLogger(__name__)


def warn_of_overlap(train: Chunks[Example], dev: Sequence[Example]) -> None:
    unseen = {key for example in dev for key in _keys(example)}
    for keys in train.map(_all_keys):
        unseen.difference_update(keys)
    if seen := [example for example in dev if not unseen.issuperset(_keys(example))]:
        cause = f"this dev item is also a training item, as {len(seen):,} of the {len(dev):,} are"
        logger.warning("%s", seen[0].error(f"{cause}; dev scores will be too high"))


def _keys(example: Example) -> list[bytes]:
    """Two items are the same if they share a sentence and have the same nodes, in whatever order."""
    labels = sorted(node.label for node in example.graph.nodes)
    return [hashlib.sha256(repr((labels, text.split())).encode()).digest() for text in example.texts]


def _all_keys(chunk: Chunk) -> list[bytes]:
    return [key for example in chunk.items() for key in _keys(example)]
