"""Time the encoder, forwards and backwards, on each attention back end as graphs grow.

Usage: python benchmarks/backends.py [NODES ...]
"""

import random
import sys
import timeit

import numpy as np
import torch

from graph2text.graphs.heterograph import heterograph
from graph2text.graphs.levi import LeviGraph
from graph2text.nn.hetgt import HetGTStack
from graph2text.settings import Architecture

BATCH_NODES = 640


def milliseconds(size: int, backend: str) -> float:
    """For a batch of random trees of one size, with the small preset."""
    rng = random.Random(0)
    count = max(BATCH_NODES // size, 1)
    trees = [
        LeviGraph(list(range(size)), [(rng.randrange(i), i) for i in range(1, size)]) for _ in range(count)
    ]
    graph = heterograph([size] * count, [np.array(tree.edge_rows()) for tree in trees])
    settings = Architecture.model_validate({"backend": backend})
    encoder, x = HetGTStack(settings), torch.randn(size * count, settings.width)
    return 1000 * min(timeit.repeat(lambda: encoder(graph, x).sum().backward(), number=1, repeat=10))


if __name__ == "__main__":
    print("nodes  dense ms  sparse ms")
    for size in [int(size) for size in sys.argv[1:]] or (8, 16, 32, 64, 128, 640):
        print(f"{size:5}  {milliseconds(size, 'dense'):8.0f}  {milliseconds(size, 'sparse'):9.0f}")
