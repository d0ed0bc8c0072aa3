"""Calling a function in several processes, which end when their parent does.

joblib's workers import the function's module but never `__main__`, so a user's script needs no guard.
"""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from itertools import islice
from typing import Any, TypeVar

from graph2text.core.errors import UserError

R = TypeVar("R")

MOST = 8  # processes; more would add much memory and little speed, as one alone reads the files
WORTH_A_PROCESS = 8  # the fewest calls that repay starting a process
AHEAD = 16  # calls for each process whose arguments and results are in memory at once
IDLE = 20  # seconds that a worker waits for more
TIDYING = 2  # the most seconds to wait for joblib to free what it held


def starmap(function: Callable[..., R], calls: Iterator[tuple[Any, ...]], count: int) -> Iterator[R]:
    """As `itertools.starmap`, in parallel if `count` is large. Workers are reused: give absolute paths."""
    if count < 2 * WORTH_A_PROCESS:
        yield from (without_gc(function, *call) for call in calls)
        return
    import joblib  # it takes a tenth of a second, which a short input should not wait for

    processes = min(joblib.cpu_count(), MOST, count // WORTH_A_PROCESS)
    while some := list(islice(calls, AHEAD * processes)):
        whole = [(function, *call) for call in some]
        yield from in_processes(without_gc, whole, processes, IDLE, "use fewer, as with LOKY_MAX_CPU_COUNT=1")


def in_processes(
    function: Callable[..., R], calls: Sequence[tuple[Any, ...]], processes: int, idle: float, remedy: str
) -> list[R]:
    """The workers then wait `idle` seconds for more. `remedy` says what to do if memory runs out."""
    import joblib

    parallel = joblib.Parallel(
        processes,
        "loky",
        batch_size=1,
        idle_worker_timeout=idle,
        initializer=serve_parent,
        initargs=(os.getpid(),),
    )
    try:
        return parallel(joblib.delayed(function)(*call) for call in calls)
    except BaseException as error:
        # joblib has ended the workers, but does not wait for the thread that fed them, which frees their
        # semaphores. If Python exits in the middle of that, it warns of leaks.
        for thread in threading.enumerate():
            if thread.name == "QueueFeederThread":
                thread.join(TIDYING)
        if isinstance(error, BrokenExecutor):
            raise UserError(f"a worker process was killed; if memory ran out, {remedy}") from error
        raise


def without_gc(function: Callable[..., R], *arguments: Any) -> R:
    """Call the function with garbage collection off, as it is slow on many small objects."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        return function(*arguments)
    finally:
        if enabled:
            gc.enable()


def serve_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, which ends its workers. If it is killed first, follow it."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
