"""A batch of Levi graphs as one DGL heterograph, the model's only source of structure, and its subgraphs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graph2text.core import plugins
from graph2text.core.errors import UserError
from graph2text.core.plugins import register_subgraph
from graph2text.graphs._dgl import dgl
from graph2text.graphs.levi import EDGE_TYPES, PAPER_TYPES, Pairs

Edges = tuple[Tensor, Tensor]  # sources and targets


class Structure(NamedTuple):
    """One graph of a batch, as a plug-in sees it."""

    labels: Sequence[str]
    edges: dict[str, Pairs]  # by type


def heterograph(
    sizes: Sequence[int],
    edges: Sequence[np.ndarray],
    types: Sequence[str] = EDGE_TYPES,
    connected: Sequence[str] = PAPER_TYPES,
) -> "dgl.DGLGraph":
    """Join graphs, each given by its size and its rows of (source, target, index in `types`).

    `connected` are the types in the subgraph of that name. The caller may set `labels`, for plug-ins.
    Building a heterograph costs the same whatever its size, so there is one for the whole batch.
    It stays on the CPU, as DGL's wheels have no CUDA.
    """
    starts = np.cumsum(sizes) - sizes
    owner = np.repeat(np.arange(len(sizes)), [len(rows) for rows in edges])
    source, target, kind = np.concatenate(edges).astype(np.int64).T
    source, target = source + starts[owner], target + starts[owner]
    masks = {("node", name, "node"): kind == i for i, name in enumerate(types)}
    graph = dgl.heterograph(
        {
            name: (torch.from_numpy(source[mask]), torch.from_numpy(target[mask]))
            for name, mask in masks.items()
        },
        {"node": sum(sizes)},
    )
    graph.set_batch_num_nodes(torch.from_numpy(np.array(sizes)))
    graph.set_batch_num_edges(
        {
            name: torch.from_numpy(np.bincount(owner[mask], minlength=len(sizes)))
            for name, mask in masks.items()
        }
    )
    graph.connected = [name for name in types if name in connected]
    return graph


@register_subgraph("full", batched=True)
def _full(graph: "dgl.DGLGraph") -> None:
    """None stands for every pair of nodes within a graph."""


@register_subgraph("connected", batched=True)
def _connected(graph: "dgl.DGLGraph") -> Edges:
    """In a heterograph that the user built, it has every type."""
    return _of_types(getattr(graph, "connected", graph.etypes), graph)


def _of_types(types: Iterable[str], graph: "dgl.DGLGraph") -> Edges:
    sources, targets = zip(*(graph.edges(etype=name) for name in types), strict=True)
    return torch.cat(sources), torch.cat(targets)


for _type in PAPER_TYPES:
    plugins.SUBGRAPHS.register(_type, plugins.Derivation(partial(_of_types, [_type]), batched=True))


def subgraph_edges(graph: "dgl.DGLGraph", name: str) -> Edges | None:
    """Section 2.3.2. Each pair counts once, and each node has a loop. None stands for all pairs.

    An edge type of the corpus is a subgraph too, and hides any plug-in of its name.
    """
    if name in graph.etypes:
        edges = _of_types([name], graph)
    else:
        function, batched = plugins.SUBGRAPHS[name]
        edges = function(graph) if batched else _derive(function, name, graph)
    if edges is None:
        return None
    size, loops = graph.num_nodes(), graph.edges(etype="self")
    codes = torch.cat([target * size + source for source, target in (edges, loops)]).unique()
    return codes % size, codes // size


def _derive(function: Callable[[Structure], Pairs], name: str, graph: "dgl.DGLGraph") -> Edges:
    parts, start = [], 0
    for structure in _structures(graph):
        size, found = len(structure.labels), function(structure)
        pairs = np.array(list(found) or np.empty((0, 2), np.int64)) if found is not None else np.empty(0)
        if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
            raise UserError(f"the subgraph `{name}` must give pairs (source, target) of nodes' indices")
        if len(strays := pairs[(pairs < 0) | (pairs >= size)]):
            raise UserError(f"the subgraph `{name}` names node {strays[0]}, in a graph of {size} nodes")
        parts.append(pairs.astype(np.int64) + start)
        start += size
    source, target = torch.from_numpy(np.concatenate(parts)).unbind(1)
    return source, target


def _structures(graph: "dgl.DGLGraph") -> Iterator[Structure]:
    sizes = graph.batch_num_nodes().tolist()
    labels, start = getattr(graph, "labels", [""] * sum(sizes)), 0
    rows = {}
    for name in graph.etypes:
        pairs = np.stack([end.numpy() for end in graph.edges(etype=name)], axis=1)
        rows[name] = np.split(pairs, graph.batch_num_edges(name).numpy().cumsum())
    for i, size in enumerate(sizes):
        edges = {name: list(map(tuple, (parts[i] - start).tolist())) for name, parts in rows.items()}
        yield Structure(labels[start : start + size], edges)
        start += size
