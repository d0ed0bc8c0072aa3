"""Linear layers whose weights no longer change, on our own kernel for x86 CPUs."""

from typing import Any

import torch
from torch import Tensor, nn


def is_x86(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


class PackedLinear(nn.Module):
    """x W^T + b, with no gradient. Numba is imported only when there is such a layer."""

    panels: Tensor
    scales: Tensor
    bias: Tensor | None

    def __init__(self, panels: Tensor, scales: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        for name, tensor in {"panels": panels, "scales": scales, "bias": bias}.items():
            self.register_buffer(name, tensor)

    @classmethod
    def of(cls, weight: Tensor, bias: Tensor | None, precision: str) -> "PackedLinear":
        """`precision` is fp32, int16 or int8."""
        from graph2text.kernels.products import pack

        arrays = pack(weight.detach().contiguous().numpy(), precision.replace("fp", "float"))
        panels, scales = (torch.from_numpy(array).clone() for array in arrays)  # torch aligns its memory
        return cls(panels, scales, None if bias is None else bias.detach().clone())

    def forward(self, x: Tensor) -> Tensor:
        from graph2text.kernels.products import multiply

        rows, threads = x.detach().reshape(-1, x.shape[-1]).contiguous(), torch.get_num_threads()
        y = rows.new_empty(*x.shape[:-1], len(self.panels) * self.panels.shape[2])
        multiply(
            rows.numpy(), self.panels.numpy(), self.scales.numpy(), y.view(-1, y.shape[-1]).numpy(), threads
        )
        if (
            torch.get_num_threads() != threads
        ):  # Numba's pool, as it starts, changes the count that they share
            torch.set_num_threads(threads)
        y = y[..., : len(self.scales)].detach()  # a view could not be changed in place
        return y if self.bias is None else y.add_(self.bias)


class Int16Linear:
    """A frozen layer in training. Both its product and that of its gradient are in 16-bit integers."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.forward = PackedLinear.of(weight, bias, "int16")
        self.backward = PackedLinear.of(weight.T, None, "int16")

    def __call__(self, x: Tensor) -> Tensor:
        return Int16Product.apply(x, self)


class Int16Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: Int16Linear) -> Tensor:
        context.layer = layer
        return layer.forward(x)

    @staticmethod
    def backward(context: Any, of_output: Tensor) -> tuple[Tensor, None]:
        return context.layer.backward(of_output), None
