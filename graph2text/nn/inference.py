"""Linear layers for decoding alone. Their weights are rounded, or laid out for the CPU's kernels, once."""

import torch
from torch import Tensor, nn

from graph2text.core.errors import UserError, option

SMALLEST = 512 * 512  # weights; below that, oneDNN's set-up for each new shape costs more than it saves
WHOLE = 2.0**23  # adding this to a small fp32 number leaves the rounded number in the lowest bits
HALVES = {"bf16": torch.bfloat16, "fp16": torch.float16}


class PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 256)
        self.bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.packed, self.bias, "none", [], "")


class Int8Linear(nn.Module):
    """Each row of the weights and of the input has its own scale, so that none is rounded to suit another."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, self.bias = layer.weight.detach(), None if layer.bias is None else layer.bias.detach()
        top = 127 if torch.cpu._is_vnni_supported() else 63  # older CPUs add pairs of products in 16 bits
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / top
        self.zeros = torch.zeros_like(self.scales, dtype=torch.int64)
        rounded = (weight / self.scales[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)

    def forward(self, x: Tensor) -> Tensor:
        largest = torch.maximum(x.amax(dim=-1, keepdim=True), x.amin(dim=-1, keepdim=True).neg_())
        scale = largest.clamp_(min=1e-12).div_(127)
        rounded = x.div(scale).add_(WHOLE + 128).view(torch.int32).to(torch.uint8)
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


class HalfLinear(nn.Module):
    """Only the product is in half precision, so norms, attention and the residual stream stay in fp32."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = layer.weight.detach().to(dtype)
        self.bias = None if layer.bias is None else layer.bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x.to(self.weight.dtype), self.weight, self.bias).float()


def pack_linear_layers(network: nn.Module, precision: str) -> None:
    """Replace the network's large linear layers. It can then be neither trained nor saved."""
    device = next(network.parameters()).device
    _require_support(precision, device)
    for parent in list(network.modules()):
        for name, layer in parent.named_children():
            overflows = precision == "fp16" and name == "outer"  # T5's feed-forward layers pass 65,504
            if isinstance(layer, nn.Linear) and layer.weight.numel() >= SMALLEST and not overflows:
                setattr(parent, name, _packed(layer, precision))


def _packed(layer: nn.Linear, precision: str) -> nn.Module:
    if precision in HALVES:
        return HalfLinear(layer, HALVES[precision])
    if precision == "int8":
        return Int8Linear(layer)
    return PackedLinear(layer) if is_x86(layer.weight.device) else layer


def is_x86(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _require_support(precision: str, device: torch.device) -> None:
    chosen = option("precision", precision)
    if precision == "int8" and not is_x86(device):
        raise UserError(f"{chosen} is for x86 CPUs; add {option('device', 'cpu')}, or leave it out")
    if precision in HALVES and device.type == "cpu":
        raise UserError(f"{chosen} is for GPUs; on a CPU, use {option('precision', 'int8')}")
    if precision == "bf16" and not torch.cuda.is_bf16_supported(including_emulation=False):
        raise UserError(f"this GPU lacks the instructions for {chosen}; use {option('precision', 'fp16')}")
