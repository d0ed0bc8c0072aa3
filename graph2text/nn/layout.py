"""Moving between packed rows and a padded batch."""

import torch
from torch import Tensor

from graph2text.core.devices import send


class Layout:
    """Where each packed row lies in a (batch, length) grid. The lengths are on the CPU.

    `groups` are the items that are computed together, each with its length. Padding changes the order of
    a sum, and so its last digits; with `apart`, each item is a group of its own, and has none.
    """

    def __init__(self, lengths: Tensor, device: torch.device, apart: bool = False) -> None:
        self.lengths, self.batch, self.length = lengths, len(lengths), int(lengths.max())
        mask = torch.arange(self.length, device=lengths.device) < lengths[:, None]
        cells = mask.flatten().nonzero().squeeze(1)
        self.mask = send(mask, device)  # (batch, length)
        self.cells = send(cells, device)  # (rows,)
        self.positions = self.cells % self.length  # (rows,)
        self.groups = [(slice(None), self.length)]
        if apart:
            self.groups = [(slice(i, i + 1), length) for i, length in enumerate(lengths.tolist())]

    def pad(self, x: Tensor) -> Tensor:
        """(rows, ...) -> (batch, length, ...), filled out with zeros."""
        grid = x.new_zeros(self.batch * self.length, *x.shape[1:])
        return grid.index_copy_(0, self.cells, x).unflatten(0, (self.batch, self.length))

    def pack(self, x: Tensor) -> Tensor:
        """(batch, length, ...) -> (rows, ...)"""
        return x.flatten(0, 1).index_select(0, self.cells)

    def pack_groups(self, parts: list[Tensor]) -> Tensor:
        """From each group's (items, length, ...) to (rows, ...)."""
        return self.pack(parts[0]) if len(parts) == 1 else torch.cat(parts, dim=1)[0]


class Grid(Layout):
    """A layout with no padding, which therefore copies nothing."""

    def __init__(self, batch: int, length: int) -> None:
        self.batch, self.length = batch, length

    def pad(self, x: Tensor) -> Tensor:
        return x.unflatten(0, (self.batch, self.length))

    def pack(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)
