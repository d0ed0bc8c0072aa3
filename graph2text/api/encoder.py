"""The HetGT encoder and its input, for use in other people's models."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from graph2text.api.arguments import Items
from graph2text.api.reading import Columns, Reading
from graph2text.core.errors import UserError
from graph2text.graphs import heterograph as batching
from graph2text.graphs import levi
from graph2text.graphs._dgl import dgl
from graph2text.nn import hetgt
from graph2text.nn.layers import initialize
from graph2text.nn.parts import require_attention, require_parts
from graph2text.settings import Encoder, Preprocessing, build_settings
from graph2text.tasks import TASKS, analyze, likeliest_task

SMALL = Encoder()


def heterograph(
    graphs: Items,
    *,
    task: str | None = None,
    simplify: bool = True,
    edge_types: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    group: str | None = None,
    subject: str | None = None,
    graph_key: str | None = None,
    text_key: str | None = None,
    sheet: str | int | None = None,
    columns: Columns = None,
) -> tuple["dgl.DGLGraph", list[str]]:
    """The graphs' extended Levi graphs as one batched DGL heterograph, and the label of each node.

    `ndata["position"]` is a node's place in its own graph. The batch has the edge types of its graphs
    and any further `edge_types`. `task` says how to simplify them, and by default their format tells.
    """
    reading = Reading.among(locals())
    examples = [example for example in reading.for_task(graphs, task) if example]
    if not examples:
        raise UserError("there are no graphs here", "graphs")
    chosen = TASKS[task] if task else likeliest_task(*examples)
    for example in examples:
        chosen.validate_input(example)
    settings = Preprocessing(task=chosen.name, simplify=simplify, anonymize=False)
    levis = [levi.levi_graph(analyze(example, settings)[0]) for example in examples]
    types = levi.sort_types([*edge_types, *(name for each in levis for name in each.types())])
    sizes = [len(each.nodes) for each in levis]
    graph = batching.heterograph(sizes, [np.array(each.edge_rows(types)) for each in levis], types)
    graph.ndata["position"] = torch.cat([torch.arange(size) for size in sizes])
    graph.labels = [node.label for each in levis for node in each.nodes]
    return graph, list(graph.labels)


class HetGTEncoder(hetgt.HetGTStack):
    """The encoder of Yao, Wang and Wan 2020. The keywords and defaults are those of `g2t train --set`."""

    def __init__(
        self,
        width: int = SMALL.width,
        *,
        heads: int = SMALL.heads,
        encoder_layers: int = SMALL.encoder_layers,
        feed_forward: int = SMALL.feed_forward,
        dropout: float = SMALL.dropout,
        subgraphs: Sequence[str] = SMALL.subgraphs,
        attention: str = SMALL.attention,
        aggregation: Literal["residual", "jump", "dense"] = SMALL.aggregation,
        backend: Literal["auto", "dense", "sparse"] = SMALL.backend,
    ) -> None:
        given = locals()
        settings = build_settings(Encoder, {key: given[key] for key in Encoder.model_fields})
        require_attention(settings.attention)
        super().__init__(settings)
        initialize(self)

    def forward(self, graph: "dgl.DGLGraph", x: Tensor) -> Tensor:
        """(nodes, width) -> (nodes, width). The graph stays on the CPU, wherever `x` is."""
        if len(graph.ntypes) != 1 or "self" not in graph.etypes or not graph.in_degrees(etype="self").all():
            raise UserError("the heterograph needs one node type, and an edge of type `self` at every node")
        require_parts(self.settings, ["full", *levi.subgraphs(graph.etypes)], "this heterograph")
        if x.shape != (shape := (graph.num_nodes(), self.settings.width)):
            raise UserError(f"`x` must have a row for each node, as {shape}, and it is {tuple(x.shape)}")
        return super().forward(graph.long(), x)
