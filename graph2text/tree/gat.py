"""The encoder of Du and Black 2019, "Learning to Order Graph Elements", section 3.2."""

import torch
from torch import Tensor, nn

from graph2text.core.devices import send
from graph2text.graphs._dgl import dgl
from graph2text.nn.layers import Dropout, full_precision
from graph2text.nn.layout import Layout
from graph2text.nn.subgraphs import Subgraph, read_subgraph
from graph2text.settings import TreeSettings
from graph2text.tree.lexicon import COLUMNS, PAPER_COLUMNS

NEIGHBOURS = {"both": "connected", "dependents": "reverse", "all": "full"}  # the subgraph for each setting
LEXICAL = torch.tensor(
    [COLUMNS.index(name) for name in ("lemma", "end3", "end2", "end1", "start")], device="cpu"
)


class AttributeEmbedding(nn.Module):
    """g_i0 = sum over attributes a of E[a(v_i)]. An unknown attribute adds nothing."""

    def __init__(self, attributes: int, settings: TreeSettings) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(attributes, settings.width) * 0.01)
        self.word_dropout = settings.word_dropout

    def forward(self, ids: Tensor, paper_only: bool = False) -> Tensor:
        """(words, columns) -> (words, width)"""
        if self.training and self.word_dropout:  # so that rare lemmas are not learnt by heart
            lexical = send(LEXICAL, ids.device)
            ids = ids.clone()
            ids[:, lexical] *= torch.rand(len(ids), len(lexical), device=ids.device) >= self.word_dropout
        ids = ids[:, :PAPER_COLUMNS] if paper_only else ids
        summed = nn.functional.embedding_bag(
            ids, self.weight, mode="sum", per_sample_weights=(ids > 0).float()
        )
        return summed * self.weight.shape[1] ** 0.5


class GraphAttentionLayer(nn.Module):
    """e_ij = <W g_i, W g_j> / sqrt(d)
    g'_i = concat over heads of sum_j softmax(e_ij) g_j
    g = g' + FFN(g')
    """

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__()
        self.heads = settings.heads
        self.w = nn.Linear(settings.width, settings.width, bias=False)
        self.feed_forward = nn.Sequential(
            nn.Linear(settings.width, settings.feed_forward),
            nn.ReLU(),
            nn.Linear(settings.feed_forward, settings.width),
            Dropout(settings.dropout),
        )

    def forward(self, g: Tensor, subgraph: Subgraph) -> Tensor:
        keys, values = (x.unflatten(-1, (self.heads, -1)).float() for x in (self.w(g), g))
        with full_precision():
            g = subgraph.attend(subgraph.dot(keys * keys.shape[-1] ** -0.5, keys), values).flatten(1)
        return g + self.feed_forward(g)


class GraphAttentionEncoder(nn.Module):
    """g_i = sum over layers l of g_il. We normalise the sum, so that its size does not grow with depth."""

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__()
        self.settings = settings
        self.layers = nn.ModuleList(GraphAttentionLayer(settings) for _ in range(settings.encoder_layers))
        joined = (settings.encoder_layers + 1) * settings.width
        self.projection = nn.Linear(joined, settings.width) if settings.combine == "concat" else None
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, graph: "dgl.DGLGraph", x: Tensor) -> Tensor:
        """(words, width) -> (words, width)"""
        layout = Layout(graph.batch_num_nodes(), x.device)
        subgraph = read_subgraph(graph, NEIGHBOURS[self.settings.neighbours], layout, self.settings.backend)
        states = [x]
        for layer in self.layers:
            states.append(layer(states[-1], subgraph))
        return self.norm(self.projection(torch.cat(states, dim=-1)) if self.projection else sum(states))
