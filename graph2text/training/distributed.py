"""The processes of one run, as `torchrun` starts them. A plain run has just one.

Every process plans the same batches and takes its share of each, so their number does not change
the update. The main process alone validates, writes and decides when to stop.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor, distributed

logger = logging.getLogger(__name__)

T = TypeVar("T")
LONGEST_WAIT = timedelta(hours=2)  # for the main process's validation
SLOW_SAVE = 20  # seconds; after a SIGTERM, torchrun gives its workers 30


@dataclass(frozen=True)
class Distributed:
    rank: int = 0
    size: int = 1
    joined: bool = False

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def share(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.rank :: self.size]

    def sum(self, x: Tensor) -> Tensor:
        if self.joined:
            distributed.all_reduce(x)
        return x

    def any(self, flag: object) -> bool:
        """Return whether any process has the flag. It waits for every process, but not for a GPU."""
        return bool(self.sum(torch.tensor(int(bool(flag)), device="cpu")))

    def wait(self) -> None:
        self.any(False)

    def warn_of_slow_save(self, seconds: float) -> None:
        if self.joined and seconds > SLOW_SAVE:
            logger.warning(
                "a checkpoint takes %.0f s to save, and torchrun kills its workers 30 s after a SIGTERM, so"
                " the steps since the last validation may then be lost; a recent torchrun waits longer with"
                " TORCH_ELASTIC_SHUTDOWN_TIMEOUT=%.0f",
                seconds,
                3 * seconds,
            )


@contextmanager
def init_distributed(device: torch.device) -> Iterator[Distributed]:
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield Distributed()
        return
    if device.type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group(
        "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=LONGEST_WAIT
    )
    try:
        yield Distributed(distributed.get_rank(), distributed.get_world_size(), joined=True)
    finally:
        distributed.destroy_process_group()
