"""The processes that torchrun starts to decode one input. A plain run has one, and needs no torch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class Processes(NamedTuple):
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def gather(self, value: Any) -> list[Any]:
        """Return each process's value, by rank."""
        values = [value] * self.size
        if self.size > 1:
            from torch.distributed import all_gather_object

            all_gather_object(values, value)
        return values


@contextmanager
def join_processes(device: str) -> Iterator[Processes]:
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        yield Processes()
        return
    from graph2text.core.devices import choose_device
    from graph2text.training.distributed import init_distributed

    with init_distributed(choose_device(device)) as group:
        yield Processes(group.rank, group.size)
