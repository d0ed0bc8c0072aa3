"""What the decoder keeps between the steps of a search.

A graph's beams mostly share their texts' beginnings, so they share one pool of slots for keys and values:

    slot      0     1     2     3      4
    piece     The   otter stoat sleeps runs
    beam 0    x     x           x
    beam 1    x           x            x

Choosing the next beams then reorders only this table, and copies no key. A slot that no beam reads
any longer is used again.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

WAIT_EVERY = 8  # steps between waits for the GPU


def time_to_wait(step: int, device: torch.device) -> bool:
    """Return whether to read a result at this step. On a GPU that waits, so it is done seldom."""
    return device.type == "cpu" or step % WAIT_EVERY == 0


def keep_rows(x: Tensor, rows: Tensor) -> Tensor:
    """`x[rows]`, in x's own memory. Only the rows that change their place are copied."""
    moved = (rows != torch.arange(len(rows), device=rows.device)).nonzero().squeeze(1)
    return x.index_copy_(0, moved, x.index_select(0, rows[moved]))[: len(rows)]


class History:
    """The table above, for a batch of graphs. It serves every layer."""

    def __init__(self, batch: int, device: torch.device) -> None:
        self.length = 0  # of the texts, with START
        self.visible = torch.zeros(batch, 1, 0, dtype=torch.bool, device=device)  # (batch, beam, slots)
        self.positions = torch.zeros(batch, 0, dtype=torch.int64, device=device)  # (batch, slots) in the text
        self.newest = self.positions  # (batch, beam) the slot of each beam's last piece
        self.most_taken = 0  # no graph has more slots in use

    def advance(self, beam: int) -> None:
        """Give each beam a free slot for its next piece."""
        taken = self.visible.any(dim=1)
        if self.length and time_to_wait(self.length, taken.device):
            self.most_taken = int(taken.sum(dim=1).max())
        self.most_taken += beam
        more = 0, max(self.most_taken - taken.shape[1], 0)
        self.newest = pad(taken, more).argsort(dim=1, stable=True)[:, :beam]
        self.visible = pad(self.visible, more).expand(-1, beam, -1).scatter(2, self.newest[:, :, None], True)
        self.positions = pad(self.positions, more).scatter(1, self.newest, self.length)
        self.length += 1

    def select(self, graphs: Tensor, rows: Tensor) -> None:
        """Go on with these graphs, and with these rows of (batch * beam) as their beams."""
        self.visible = self.visible.flatten(0, 1)[rows].unflatten(0, (len(graphs), -1))
        self.positions = self.positions[graphs]

    def spread(self, bias: Tensor) -> Tensor:
        """From a score for each place in the text (heads, length) to one for (batch, heads, beam, slots)."""
        of_slots = bias[:, self.positions].transpose(0, 1)[:, :, None]
        return torch.where(self.visible[:, None], of_slots, -torch.inf).contiguous()


@dataclass
class Cache:
    """One layer's keys and values."""

    nodes: Tensor  # (batch, nodes, 2 * width)
    history: History
    past: Tensor | None = None  # (batch, slots and room for more, 2 * width)

    def extend(self, newest: Tensor) -> Tensor:
        """Add (batch, beam, 2 * width), and give (batch, slots, 2 * width)."""
        slots = self.history.visible.shape[2]
        past = newest[:, :0] if self.past is None else self.past
        if past.shape[1] < slots:
            expected = min(self.nodes.shape[1], 100) + 16  # a text is about as long as its graph
            past = pad(past, (0, 0, 0, max(slots * 3 // 2 + 8, expected) - past.shape[1]))
        self.past = past.scatter_(1, self.history.newest[:, :, None].expand_as(newest), newest)
        return past[:, :slots]

    def keep(self, graphs: Tensor) -> None:
        self.nodes = keep_rows(self.nodes, graphs)
        self.past = None if self.past is None else keep_rows(self.past, graphs)
