"""Choosing where, and in what precision, a network runs."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from graph2text.core.environment import HUGE_PAGES, temporary_variables
from graph2text.core.errors import UserError, option
from graph2text.core.memory import is_out_of_memory

logger = logging.getLogger(__name__)

with temporary_variables(**HUGE_PAGES):
    torch.empty(1)

CPU = torch.device("cpu")
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
WIDE = 256  # a narrower network gains nothing from a lower precision on a CPU
TURING = (7, 5)  # torch's default wheels have no kernels for older GPUs, such as the V100


def choose_device(name: str) -> torch.device:
    """`auto` takes a GPU only if a sum can be computed on it."""
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return CPU
    if fault := _gpu_fault():
        if name == "cuda":
            raise UserError(
                f"{option('device', 'cuda')} cannot be used, as {fault}; or use {option('device', 'cpu')}"
            )
        logger.warning("This runs on the CPU, as %s.", fault)
        return CPU
    torch.backends.cuda.enable_cudnn_sdp(False)  # cuDNN plans again for each shape, and ours rarely recur
    return torch.device("cuda")


def _gpu_fault() -> str | None:
    """Why this process cannot use its GPU, and what would help."""
    if not torch.cuda.is_available():
        if torch.version.cuda:
            return "no GPU is visible; check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
        return f"torch {torch.__version__} was built without CUDA; install a CUDA build"
    index = int(
        os.environ.get("LOCAL_RANK", torch.cuda.current_device() if torch.cuda.is_initialized() else 0)
    )
    if index >= torch.cuda.device_count():
        return "there are more processes than GPUs; lower torchrun's --nproc-per-node"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch's own warning about a GPU that it has no kernels for
            _try_gpu(index)
    except RuntimeError as error:
        if is_out_of_memory(error):
            return "the GPU's memory is full; see what holds it with `nvidia-smi`"
        if "no kernel image" not in str(error):
            return f"the GPU fails ({str(error).strip().splitlines()[0]}); check `nvidia-smi`"
        build = "cu126" if torch.cuda.get_device_capability(index) < TURING else "cu130"
        command = f"pip install --force-reinstall torch --index-url https://download.pytorch.org/whl/{build}"
        gpu = torch.cuda.get_device_name(index)
        return (
            f"torch {torch.__version__} has no kernels for the {gpu}; get the {build} wheel with `{command}`"
        )
    return None


def _try_gpu(index: int) -> None:
    torch.ones(2, device=torch.device("cuda", index)).sum().item()


def batch_multiplier(device: torch.device) -> int:
    """Return the factor by which batches grow on this device. A GPU does a large step almost as fast."""
    return 4 if device.type == "cuda" else 1


def send(x: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy a tensor from the CPU without waiting for the GPU's queued work."""
    return x.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else x.to(device)


def prefers_bf16(device: torch.device, width: int) -> bool:
    """Return whether bf16 is faster. A CPU needs the instructions, and matrices large enough."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return width >= WIDE and torch.cpu._is_avx512_bf16_supported()


def training_precision(device: torch.device, width: int, pretrained: bool, allows_int16: bool = False) -> str:
    """Return the precision for `auto`. A pretrained network never gets fp16, as T5 overflows it."""
    if prefers_bf16(device, width):
        return "bf16"
    if allows_int16 and width >= WIDE:
        return "int16"
    has_tensor_cores = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (7, 0)
    return "fp16" if has_tensor_cores and not pretrained else "fp32"


@contextmanager
def deterministic_algorithms(wanted: bool) -> Iterator[None]:
    """Make torch's results repeatable. Otherwise a GPU adds in whatever order its threads finish."""
    if not wanted or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)
