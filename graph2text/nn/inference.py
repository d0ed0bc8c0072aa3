"""Linear layers for decoding alone. Their weights are rounded, or laid out for the CPU's kernels, once."""

import torch
from torch import Tensor, nn

from graph2text.core.errors import UserError, option
from graph2text.nn.packed import PackedLinear, is_x86

SMALLEST = 512 * 512  # weights; a network with no larger layer gains less than it takes to load the kernels
HALVES = {"bf16": torch.bfloat16, "fp16": torch.float16}


class HalfLinear(nn.Module):
    """Only the product is in half precision, so norms, attention and the residual stream stay in fp32."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = layer.weight.detach().to(dtype)
        self.bias = None if layer.bias is None else layer.bias.detach().to(dtype)

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x.to(self.weight.dtype), self.weight, self.bias).float()


def pack_linear_layers(network: nn.Module, precision: str, small_too: bool = False) -> None:
    """Replace the network's large linear layers. It can then be neither trained nor saved."""
    _require_support(precision, next(network.parameters()).device)
    for parent in list(network.modules()):
        # A plug-in might read its layers' weights.
        is_ours = type(parent).__module__.startswith("graph2text.")
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and is_ours and (small_too or layer.weight.numel() >= SMALLEST):
                overflows = precision == "fp16" and name == "outer"  # T5's feed-forward layers pass 65,504
                setattr(parent, name, layer if overflows else _packed(layer, precision))


def _packed(layer: nn.Linear, precision: str) -> nn.Module:
    if precision in HALVES:
        return HalfLinear(layer, HALVES[precision])
    return PackedLinear.of(layer.weight, layer.bias, precision) if is_x86(layer.weight.device) else layer


def _require_support(precision: str, device: torch.device) -> None:
    chosen = option("precision", precision)
    if precision == "int8" and not is_x86(device):
        raise UserError(f"{chosen} is for x86 CPUs; add {option('device', 'cpu')}, or leave it out")
    if precision in HALVES and device.type == "cpu":
        raise UserError(f"{chosen} is for GPUs; on a CPU, use {option('precision', 'int8')}")
    if precision == "bf16" and not torch.cuda.is_bf16_supported(including_emulation=False):
        raise UserError(f"this GPU lacks the instructions for {chosen}; use {option('precision', 'fp16')}")
