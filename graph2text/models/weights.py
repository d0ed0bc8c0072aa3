"""Tensors in a safetensors file, with a checksum of their names, their values and the file's metadata."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from graph2text.core import storage


def save_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    on_cpu = {name: x.cpu() for name, x in tensors.items()}
    storage.write_bytes(path, safetensors.torch.save(on_cpu, {"crc32": checksum(on_cpu)}))


def load_tensors(path: Path) -> dict[str, Tensor]:
    """Files of format version 1 have no checksum."""
    with storage.reading(path):
        with safetensors.safe_open(path, "pt") as file:
            stored = (file.metadata() or {}).get("crc32")
        tensors = safetensors.torch.load_file(path)
        if stored is not None and stored != checksum(tensors):
            raise ValueError("its checksum is wrong")
    return tensors


def checksum(tensors: Mapping[str, Tensor], metadata: str = "") -> str:
    crc = zlib.crc32(f"{metadata} {sorted(tensors)}".encode())
    for name in sorted(tensors):
        crc = zlib.crc32(tensors[name].contiguous().view(-1).view(torch.uint8).numpy().data, crc)
    return str(crc)
