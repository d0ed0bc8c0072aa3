"""A batch for each core. Threads suit work that spends its time in kernels, and they share the weights."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

_own = threading.local()  # `crew`, in a thread that works for one


@dataclass
class Crew:
    cores: int
    working: set[int] = field(default_factory=set)  # threads
    dismissed: bool = False


def on_each_core(function: Callable[[T], R], batches: Sequence[T]) -> Iterator[R]:
    """As `map`. In each call torch has one thread, so its sums are the same on any number of cores."""
    crew = Crew(torch.get_num_threads())

    def work(batch: T) -> R:
        _own.crew = crew
        set_torch_threads(1)
        crew.working.add(threading.get_ident())
        try:
            with torch.inference_mode():
                return function(batch)
        finally:
            crew.working.remove(threading.get_ident())

    pool = ThreadPoolExecutor(crew.cores)
    try:
        yield from pool.map(work, batches)
    finally:
        crew.dismissed = True
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(crew.cores)  # a new thread takes the count that was set last


def set_torch_threads(count: int) -> None:
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)


def free_cores() -> int:
    """How many cores a kernel may use now. The last thread at work has them all.

    After Ctrl-C or another thread's error, this ends the work.
    """
    if not (crew := getattr(_own, "crew", None)):
        return torch.get_num_threads()
    if crew.dismissed:
        raise CancelledError
    return crew.cores if len(crew.working) == 1 else 1
