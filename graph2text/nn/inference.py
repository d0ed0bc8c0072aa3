"""Linear layers for decoding alone, whose weights are laid out once for the CPU's matrix kernels (oneDNN)."""

import torch
from torch import Tensor, nn

from graph2text.core.errors import UserError, option

SMALLEST = 512 * 512  # weights; below that, oneDNN's set-up for each new shape costs more than it saves


class PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 256)
        self.bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


class Int8Linear(nn.Module):
    """Each row of the weights and of the input has its own scale, so that no text depends on its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, self.bias = layer.weight.detach(), None if layer.bias is None else layer.bias.detach()
        top = 127 if torch.cpu._is_vnni_supported() else 63  # older CPUs add pairs of products in 16 bits
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / top
        self.zeros = torch.zeros_like(self.scales, dtype=torch.int64)
        rounded = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def forward(self, x: Tensor) -> Tensor:
        scale = x.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-12).div_(127)
        rounded = x.div(scale).add_(128.5).to(torch.int16).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            128,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        ).mul_(scale)
        return y if self.bias is None else y.add_(self.bias)


def pack_linear_layers(network: nn.Module, precision: str) -> None:
    """Replace the network's large linear layers. It can then be neither trained nor saved."""
    packable = next(network.parameters()).is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if precision == "int8" and not packable:
        raise UserError(
            f"{option('precision', 'int8')} is for x86 CPUs; add {option('device', 'cpu')}, or leave it out"
        )
    for parent in list(network.modules()) if packable else ():
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer.weight.numel() >= SMALLEST:
                setattr(parent, name, Int8Linear(layer) if precision == "int8" else PackedLinear(layer))
