"""Tensors in a safetensors file, with a checksum of their names, their values and any note beside them."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from graph2text.core import storage

MAX_ZEROS = 1 / 3  # of all values; training leaves hardly any, and a broken copy long runs


def save_tensors(
    path: Path,
    tensors: Mapping[str, Tensor],
    metadata: Mapping[str, str] | None = None,
    backup: Path | None = None,
) -> None:
    """Tensors on the CPU are written from where they lie. The checksum covers `metadata["progress"]`."""
    on_cpu, metadata = {name: x.cpu() for name, x in tensors.items()}, dict(metadata or {})
    metadata["crc32"] = checksum(on_cpu, metadata.get("progress", ""))
    with storage.replacing(path, backup) as new:
        try:
            safetensors.torch.save_file(on_cpu, new, metadata)
        except safetensors.SafetensorError as error:  # such as a full disk
            raise OSError(None, str(error)) from error


def load_metadata(path: Path) -> dict[str, str]:
    with storage.reading(path), safetensors.safe_open(path, "pt") as file:
        return file.metadata() or {}


def load_tensors(path: Path) -> dict[str, Tensor]:
    metadata = load_metadata(path)
    with storage.reading(path):
        tensors = safetensors.torch.load_file(path)
        if "crc32" not in metadata:
            _require_plausible(tensors)
        elif metadata["crc32"] != checksum(tensors, metadata.get("progress", "")):
            raise ValueError("its checksum is wrong")
    return tensors


def _require_plausible(tensors: Mapping[str, Tensor]) -> None:
    """Weights of format version 1 have no checksum, so only gross damage shows."""
    for name, x in tensors.items():
        if not x.isfinite().all():
            raise ValueError(f"`{name}` is not finite")
    total = sum(x.numel() for x in tensors.values())
    zeros = total - sum(int(x.count_nonzero()) for x in tensors.values())
    if zeros > MAX_ZEROS * total:
        raise ValueError(f"{zeros / total:.0%} of its values are zero")


def checksum(tensors: Mapping[str, Tensor], note: str = "") -> str:
    crc = zlib.crc32(f"{note} {sorted(tensors)}".encode())
    for name in sorted(tensors):
        crc = zlib.crc32(tensors[name].contiguous().view(-1).view(torch.uint8).numpy().data, crc)
    return str(crc)
