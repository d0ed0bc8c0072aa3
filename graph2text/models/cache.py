"""Networks in int8, kept in the user's cache so that each is merged and rounded only once.

A file is named for the model's checksums and for all else that its layout depends on. It is mapped into
memory, not read, so processes share it. One that is damaged is made again.
"""

import hashlib
import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from graph2text import __version__
from graph2text.core import storage
from graph2text.core.devices import CPU
from graph2text.core.errors import UserError
from graph2text.models import folder as model_folder
from graph2text.models.folder import ModelConfig
from graph2text.models.weights import load_tensors, save_tensors
from graph2text.nn.network import Network

logger = logging.getLogger(__name__)

VERSION = 2
KEPT = 4  # the files that were used last


def load_in_int8(folder: Path, checksums: Mapping[str, str]) -> tuple[ModelConfig, Network]:
    """`checksums` are those of the model's files. The network is for an x86 CPU."""
    path = _path(checksums)
    with suppress(OSError, UserError):
        tensors = load_tensors(path)
        config, network = model_folder.load_empty(folder)
        with storage.reading(path):
            network.load_optimized(tensors)
        with suppress(OSError):  # the cache may be read-only
            os.utime(path)
        return config, network.eval()
    config, network = model_folder.load(folder, CPU)
    network.optimize_for_inference("int8")
    if tensors := network.optimized_weights():
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a user's weights may be private
            save_tensors(path, tensors)
            files = sorted(path.parent.glob("*.safetensors"), key=lambda file: -file.stat().st_mtime)
            for file in files[KEPT:]:
                file.unlink()
        except (OSError, UserError) as error:
            logger.info("The rounded weights are not kept for next time: %s", error)
    return config, network


def _path(checksums: Mapping[str, str]) -> Path:
    from graph2text.kernels.products import PANEL

    key = hashlib.sha256(repr((VERSION, __version__, PANEL, checksums)).encode()).hexdigest()
    cache = Path(os.environ.get("G2T_CACHE") or user_cache_path("graph2text"))
    return cache / "int8" / f"{key[:32]}.safetensors"
