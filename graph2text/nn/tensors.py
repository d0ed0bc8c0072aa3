"""From items' arrays to a batch's tensors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from graph2text.core.devices import send


def join(arrays: Sequence, device: torch.device) -> Tensor:
    return send(torch.from_numpy(np.concatenate(arrays).astype(np.int64)), device)


def lengths_of(rows: Sequence) -> Tensor:
    """Return the rows' lengths, as a tensor on the CPU."""
    return torch.from_numpy(np.array([len(row) for row in rows]))
