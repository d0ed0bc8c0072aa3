"""Muon (Jordan et al. 2024): momentum whose singular values are all pushed to one before each step.

torch's own works a matrix at a time in bf16, which most CPUs only emulate. This one stacks the
matrices of each shape, in fp32.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = (3.4445, -4.7750, 2.0315)


def orthogonalize(x: Tensor) -> Tensor:
    """U S V^T -> about U V^T for each of (matrices, rows, columns), by five Newton-Schulz steps."""
    if x.shape[1] > x.shape[2]:
        return orthogonalize(x.mT).mT
    a, b, c = QUINTIC
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of AdamW's (Liu et al. 2025), so the two share a rate and a decay."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__([{"params": list(matrices)}], {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,), alike = self.param_groups, defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                alike[matrix.shape].append((matrix, matrix.grad.lerp(momentum, MOMENTUM)))
        for shape, pairs in alike.items():
            matrices, directions = zip(*pairs, strict=True)
            for matrix, update in zip(matrices, orthogonalize(torch.stack(directions)), strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(update, alpha=group["lr"] * 0.2 * max(shape) ** 0.5)
