"""Linear layers whose weights no longer change, on our own kernel for x86 CPUs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn

from graph2text.core.threads import free_cores, set_torch_threads

if TYPE_CHECKING:
    from graph2text.kernels.products import PackedMatrix


def is_x86(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


class PackedLinear(nn.Module):
    """x W^T + b, with no gradient. Numba is imported only when there is such a layer."""

    bias: Tensor | None

    def __init__(self, matrix: "PackedMatrix", bias: Tensor | None = None) -> None:
        super().__init__()
        self.matrix = matrix
        self.register_buffer("bias", bias)

    @classmethod
    def of(cls, weight: Tensor, bias: Tensor | None, precision: str) -> "PackedLinear":
        """`precision` is fp32, int16 or int8."""
        from graph2text.kernels.products import pack

        matrix = pack(weight.detach().numpy(), precision.replace("fp", "float"))
        return cls(matrix, None if bias is None else bias.detach().clone())

    def forward(self, x: Tensor) -> Tensor:
        rows, y = x.detach().reshape(-1, x.shape[-1]), x.new_empty(*x.shape[:-1], len(self.matrix.scales))
        self.multiply(rows.contiguous().numpy(), y.view(len(rows), -1).numpy())
        return y if self.bias is None else y.add_(self.bias)

    def multiply(self, x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """x W^T, for (rows, inputs)."""
        from graph2text.kernels.products import multiply

        out = np.empty((len(x), len(self.matrix.scales)), np.float32) if out is None else out
        threads = torch.get_num_threads()
        multiply(x, self.matrix, out, free_cores())
        set_torch_threads(threads)  # Numba's pool, as it starts, changes the count that they share
        return out


def packed_weights(network: nn.Module) -> dict[str, Tensor]:
    """Its `state_dict`, and each packed layer's arrays, as `layer:array`."""
    layers = {name: layer for name, layer in network.named_modules() if isinstance(layer, PackedLinear)}
    return network.state_dict() | {
        f"{name}:{field}": torch.from_numpy(array)
        for name, layer in layers.items()
        for field, array in layer.matrix._asdict().items()
    }


def load_packed_weights(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Put in the layers that `packed_weights` describes. No weight is copied."""
    from graph2text.kernels.products import PackedMatrix

    for name in {key.split(":")[0] for key in weights if ":" in key}:
        matrix = PackedMatrix(*(weights[f"{name}:{field}"].numpy() for field in PackedMatrix._fields))
        parent, _, child = name.rpartition(".")
        setattr(network.get_submodule(parent), child, PackedLinear(matrix, weights.get(f"{name}.bias")))
    network.load_state_dict({key: x for key, x in weights.items() if ":" not in key}, assign=True)


class Int16Linear:
    """A frozen layer in training. Its product is in 16-bit integers, and by default its gradient's too."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, exact_gradient: bool = False) -> None:
        self.forward = PackedLinear.of(weight, bias, "int16")
        self.backward: Callable[[Tensor], Tensor] = partial(torch.matmul, other=weight)
        if not exact_gradient:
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
