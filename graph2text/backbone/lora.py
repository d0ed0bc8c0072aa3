"""Low-rank tuning (LoRA; Hu et al. 2022): a frozen matrix W acts as W + BA, and only A and B are trained."""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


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

    @cached_property
    def scale(self) -> float:
        """s. It is first asked for when W has been loaded."""
        return float(self.weight.norm()) * len(self.weight) ** -0.5

    def merged_weight(self) -> Tensor:
        return torch.addmm(self.weight, self.b, self.a, alpha=self.scale)

    def forward(self, x: Tensor) -> Tensor:
        """(rows, inputs) -> (rows, outputs)"""
        weight: Tensor = self.weight
        if torch.is_autocast_enabled(x.device.type):
            x = x.to(torch.get_autocast_dtype(x.device.type))
            if self._lowered is None:
                self._lowered = weight.to(x.dtype)
            weight = self._lowered
        return torch.addmm(linear(x, weight), linear(x, self.a), self.b.T, alpha=self.scale)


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
                merged = nn.Linear(layer.weight.shape[1], len(layer.weight), bias=False, device="meta")
                merged.weight = nn.Parameter(layer.merged_weight(), requires_grad=False)
                setattr(parent, name, merged)
