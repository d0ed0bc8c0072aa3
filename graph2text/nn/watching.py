"""Recording attention's weights, which the fused and the sparse kernels never hold.

Attention is linear in its values. So attending over one-hot values, with the same scores, gives the weights.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.nn.decoder import Attention
from graph2text.nn.subgraphs import DenseSubgraph, SparseSubgraph, Subgraph


class WatchedSubgraph:
    """It attends as its subgraph does, and appends the weights (heads, nodes, nodes) of each call."""

    def __init__(self, subgraph: Subgraph, seen: list[Tensor]) -> None:
        self.subgraph, self.seen = subgraph, seen
        self.add, self.ends = subgraph.add, subgraph.ends

    def attend(self, scores: Tensor, values: Tensor) -> Tensor:
        self._note(self.subgraph.attend(scores.clone(), _one_hot(values)))
        return self.subgraph.attend(scores, values)

    def attend_by_dot(self, query: Tensor, key: Tensor, values: Tensor) -> Tensor:
        self._note(self.subgraph.attend_by_dot(query, key, _one_hot(values)))
        return self.subgraph.attend_by_dot(query, key, values)

    def attend_by_edges(self, scores: Tensor, values: Tensor) -> Tensor:
        self._note(self.subgraph.attend_by_edges(scores, _one_hot(values)))
        return self.subgraph.attend_by_edges(scores, values)

    def _note(self, weights: Tensor) -> None:
        self.seen.append(weights.transpose(0, 1))


def _one_hot(values: Tensor) -> Tensor:
    nodes, heads, _ = values.shape
    return torch.eye(nodes, dtype=values.dtype, device=values.device)[:, None].repeat(1, heads, 1)


@contextmanager
def watching_subgraphs(network: nn.Module) -> Iterator[dict[str, list[Tensor]]]:
    """Give each subgraph's weights by layer, as the network runs. Its batch must be one graph."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def watched(argument: Any) -> Any:
        if isinstance(argument, DenseSubgraph | SparseSubgraph) and argument.name:
            return WatchedSubgraph(argument, seen[argument.name])
        return list(map(watched, argument)) if isinstance(argument, list) else argument

    def hook(module: nn.Module, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(map(watched, arguments))

    hooks = [module.register_forward_pre_hook(hook) for module in network.modules()]
    try:
        yield seen
    finally:
        for handle in hooks:
            handle.remove()


@contextmanager
def watching_heads(parts: Sequence[Attention]) -> Iterator[list[list[Tensor]]]:
    """Give for each part the weights (batch, heads, length, keys) of each call."""
    seen: list[list[Tensor]] = [[] for _ in parts]
    for part, calls in zip(parts, seen, strict=True):
        part.seen = calls
    try:
        yield seen
    finally:
        for part in parts:
            part.seen = None
