"""Choosing where, and in what precision, a network runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from graph2text.core.errors import UserError

CPU = torch.device("cpu")


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        cause = (
            "no GPU is visible" if torch.version.cuda else f"torch {torch.__version__} was built without CUDA"
        )
        raise UserError(f"--device cuda cannot be used, as {cause}; use --device cpu")
    if name == "cpu" or not torch.cuda.is_available():
        return CPU
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, and our shapes rarely recur
    return torch.device("cuda")


def batch_multiplier(device: torch.device) -> int:
    """How many times as large as on a CPU a search's batches are, as a step on a GPU costs little more."""
    return 4 if device.type == "cuda" else 1


@contextmanager
def enough_memory(advice: str) -> Iterator[None]:
    """On a CPU, torch says that memory ran out only in the words of a RuntimeError."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(error):
            raise UserError(f"there is not enough memory; {advice}") from None
        raise


def send(x: torch.Tensor, device: torch.device) -> torch.Tensor:
    """From the CPU, without waiting for the work that the GPU has yet to do."""
    return x.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else x.to(device)


def prefers_bf16(device: torch.device, width: int) -> bool:
    """It needs the instructions and, on a CPU, matrices large enough to repay converting them."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return width >= 256 and torch.cpu._is_avx512_bf16_supported()
