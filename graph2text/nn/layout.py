"""Moving between packed rows and a padded batch."""

import torch
from torch import Tensor

from graph2text.core.devices import send


class Layout:
    """Where each packed row lies in a (batch, length) grid. The lengths are on the CPU."""

    def __init__(self, lengths: Tensor, device: torch.device) -> None:
        self.lengths, self.batch, self.length = lengths, len(lengths), int(lengths.max())
        mask = torch.arange(self.length, device=lengths.device) < lengths[:, None]
        cells = mask.flatten().nonzero().squeeze(1)
        self.mask = send(mask, device)  # (batch, length)
        self.cells = send(cells, device)  # (rows,)
        self.positions = self.cells % self.length  # (rows,)

    def pad(self, x: Tensor) -> Tensor:
        """(rows, ...) -> (batch, length, ...), filled out with zeros."""
        grid = x.new_zeros(self.batch * self.length, *x.shape[1:])
        return grid.index_copy_(0, self.cells, x).unflatten(0, (self.batch, self.length))

    def pack(self, x: Tensor) -> Tensor:
        """(batch, length, ...) -> (rows, ...)"""
        return x.flatten(0, 1).index_select(0, self.cells)


class Grid(Layout):
    """A layout with no padding, which therefore copies nothing."""

    def __init__(self, batch: int, length: int) -> None:
        self.batch, self.length = batch, length

    def pad(self, x: Tensor) -> Tensor:
        return x.unflatten(0, (self.batch, self.length))

    def pack(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)
