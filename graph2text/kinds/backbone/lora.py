"""Low-rank tuning (LoRA; Hu et al. 2022): a frozen matrix W acts as W + BA, and only A and B are trained."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from graph2text.nn.layers import downcast, pad_rows
from graph2text.nn.packed import Int16Linear


class LowRankProduct(torch.autograd.Function):
    """x W^T + x A^T B^T, with no gradient for W. Autograd would pass over the output three more times."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, a: Tensor, b: Tensor) -> Tensor:
        padded = pad_rows(x)
        low = padded @ a.T
        context.save_for_backward(padded, low, weight, a, b)
        return (padded @ weight.T).addmm_(low, b.T)[: len(x)].detach()  # a view could not be changed in place

    @staticmethod
    def backward(context: Any, of_output: Tensor) -> tuple[Tensor | None, None, Tensor, Tensor]:
        x, low, weight, a, b = context.saved_tensors
        padded, of_x = pad_rows(of_output), None
        of_low = padded @ b
        if context.needs_input_grad[0]:
            of_x = (padded @ weight).addmm_(of_low, a)[: len(of_output)]
        return of_x, None, of_low.T @ x, (low.T @ padded).T


class LowRankLinear(nn.Module):
    """y = (W + s BA) x. B starts at zero, so the layer starts as the pretrained one.

    s is the root mean square of W times sqrt(inputs). T5's matrices differ in size by a factor
    of a hundred, and with s one learning rate changes each by the same share.
    """

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight = layer.weight.requires_grad_(False)
        self.a = nn.Parameter(torch.randn(rank, layer.in_features) * layer.in_features**-0.5)
        self.b = nn.Parameter(torch.zeros(layer.out_features, rank))
        self._lowered: Tensor | None = None  # W in autocast's precision, which would convert it at each step
        self.in_int16: Int16Linear | None = None

    @cached_property
    def scale(self) -> float:
        """The factor s. It is computed at first use, when W has been loaded."""
        return float(self.weight.norm()) * len(self.weight) ** -0.5

    def merged_weight(self) -> Tensor:
        return torch.addmm(self.weight, self.b, self.a, alpha=self.scale)

    def forward(self, x: Tensor) -> Tensor:
        """(rows, inputs) -> (rows, outputs)"""
        if self.in_int16:
            return self.in_int16(x).addmm_(x @ self.a.T, self.b.T, alpha=self.scale)
        x = downcast(x)
        if x.dtype != self.weight.dtype and self._lowered is None:
            self._lowered = self.weight.to(x.dtype)
        weight = self.weight if x.dtype == self.weight.dtype else self._lowered
        return LowRankProduct.apply(x, weight, self.a.to(x.dtype), (self.b * self.scale).to(x.dtype))


def add_lora(network: nn.Module, rank: int) -> None:
    """Give each linear layer a low-rank part. The layers have no biases, as in T5."""
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear):
                setattr(parent, name, LowRankLinear(layer, rank))


@torch.no_grad()
def merge_lora(network: nn.Module) -> None:
    """Make plain linear layers again, which decode as fast as the backbone's own."""
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, LowRankLinear):
                setattr(parent, name, plain_linear(layer.merged_weight()))


def plain_linear(weight: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
    layer.weight = nn.Parameter(weight.detach(), requires_grad=False)
    return layer
