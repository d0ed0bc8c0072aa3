"""Muon (Jordan et al. 2024): momentum whose singular values are all pushed to one before each step.

torch's own works a matrix at a time in bf16, which most CPUs only emulate. This one stacks the
matrices of each shape, and uses bf16 only where that is faster.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from graph2text.core.devices import prefers_bf16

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

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            alike = defaultdict(list)
            for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
                alike[matrix.shape].append(matrix)
                if "momentum" not in self.state[matrix]:
                    self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            for shape, matrices in alike.items():
                momenta, gradients = [self.state[m]["momentum"] for m in matrices], [m.grad for m in matrices]
                torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
                directions = torch.stack(torch._foreach_lerp(gradients, momenta, MOMENTUM))
                short = prefers_bf16(directions.device, min(shape))
                updates = orthogonalize(directions.bfloat16() if short else directions).float().contiguous()
                torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_sub_(matrices, updates.unbind(), alpha=group["lr"] * 0.2 * max(shape) ** 0.5)
