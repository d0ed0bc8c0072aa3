"""Our additions to Du and Black's pointer. With each turned off in the settings, it is theirs."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from graph2text.kinds.tree.batch import ROLES, Families
from graph2text.kinds.tree.du_black import Pointer
from graph2text.nn.hetgt import HetGTLayer
from graph2text.nn.layers import mlp, with_zero_row, without_autocast
from graph2text.nn.layout import Layout
from graph2text.nn.subgraphs import DenseSubgraph
from graph2text.settings import TreeSettings


class Members(NamedTuple):
    """Padded: (batch, members, ...)"""

    vectors: Tensor
    precedes: Tensor | None  # (batch, members, members) log P(i comes before j)
    family: Tensor  # -1 for padding
    rank: Tensor  # the hint, or NaN


class SameFamily(DenseSubgraph):
    """Each member's neighbours are those of its own family."""

    def __init__(self, layout: Layout, family: Tensor) -> None:
        self.layout, self.mask = layout, (family[:, None, :, None] == family[:, None, None]).float().log()


class FamilyPointer(Pointer):
    """u_it = the paper's u_it + sum_{j in C_t} log P(i before j)

    Where the paper points at a word's one vector g_i, a member's vector here depends on its role, on its
    family's head and on the other members. Orders that break a hint are masked.
    """

    def __init__(self, settings: TreeSettings) -> None:
        super().__init__(settings)
        width = settings.width
        self.obey_hints = settings.obey_hints
        self.pair = nn.Linear(width, width) if settings.pair_term else None
        self.roles = nn.Embedding(len(ROLES), width) if settings.roles else None
        self.in_family = (
            mlp(2 * width, settings.feed_forward, width, settings.dropout) if settings.roles else None
        )
        one_subgraph = settings.model_copy(update={"subgraphs": ("full",)})
        self.layers = nn.ModuleList(HetGTLayer(one_subgraph) for _ in range(settings.family_layers))
        self.norm = nn.LayerNorm(width) if self.layers else None

    def read(self, g: Tensor, families: Families, layout: Layout) -> Members:
        vectors = g.index_select(0, families.word)
        if self.roles and self.in_family:
            vectors = vectors + self.roles(families.role)
            heads = with_zero_row(g).index_select(0, families.family)
            vectors = vectors + self.in_family(torch.cat([vectors, heads], dim=-1))
        family, rank = layout.pad(families.family + 1) - 1, layout.pad(families.rank)
        if self.norm:
            relatives = [SameFamily(layout, family)]
            for layer in self.layers:
                vectors = layer(vectors, relatives)
            vectors = self.norm(vectors)
        vectors, precedes = self.dropout(vectors), None
        if self.pair:
            early, late = layout.pad(self.pair(vectors)).float().chunk(2, dim=-1)
            wins = early @ late.mT * early.shape[-1] ** -0.5
            precedes = nn.functional.logsigmoid(wins - wins.mT)
        return Members(layout.pad(vectors), precedes, family, rank)

    def scores(self, h: Tensor, members: Members, remaining: Tensor) -> Tensor:
        """(batch, steps, width) and C_t as (batch, steps, members) -> u, of the latter shape."""
        u = self.point(h, members.vectors, remaining)
        return u if members.precedes is None else u + remaining.float() @ members.precedes.mT

    def allowed(self, members: Members, remaining: Tensor) -> Tensor:
        """Candidate masking. A member with a hint also waits for all those of lower rank."""
        if not self.obey_hints:
            return remaining
        rank = members.rank[:, None]
        lowest = torch.where(remaining, rank.nan_to_num(torch.inf), torch.inf).amin(dim=-1, keepdim=True)
        return remaining & ~(rank > lowest)

    def forward(self, g: Tensor, families: Families) -> tuple[Tensor, Tensor]:
        """Each step's scores (steps, members), and its right pick (steps,).

        The members come in their true order, so step t is to pick member t. Nothing else tells it.
        """
        layout = Layout(families.lengths, g.device)
        members = self.read(g, families, layout)
        with without_autocast(g):
            h, _ = self.lstm(nn.functional.pad(members.vectors.float(), (0, 0, 1, -1)))
        remaining = (members.family[:, :, None] == members.family[:, None]).triu()
        right = torch.eye(layout.length, dtype=torch.bool, device=g.device)  # even if a hint is wrong
        u = self.scores(h, members, remaining).masked_fill(
            ~(self.allowed(members, remaining) | right), -torch.inf
        )
        return layout.pack(u), layout.positions
