"""Gathering the items of requests that arrive together, so that a model is called once for all of them."""

import asyncio
import logging
import time
import traceback
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from graph2text.core.errors import UserError

logger = logging.getLogger(__name__)

BATCH_SIZE = 64
PATIENCE = 0.25  # the most seconds that a batch waits for the clients of the last

Record = dict[str, Any]


class Work(Hashable, Protocol):
    """A call of the API with its options. The items of equal ones can share a batch."""

    def __call__(self, items: Sequence[Any], /) -> list[Record]: ...


class QueueFull(Exception):
    pass


@dataclass(frozen=True)
class Job:
    work: Work
    items: Sequence[Any]  # they stay in one batch
    results: asyncio.Future[list[Record | UserError]]  # cancelled if its client leaves


class Batcher:
    """One thread does all the work, a batch at a time, as torch already gives each batch every core."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.admitted = 0  # the items of the requests that are not yet answered
        self._waiting: list[Job] = []
        self._arrived = asyncio.Event()

    @contextmanager
    def admitting(self, count: int) -> Iterator[None]:
        """Hold places in the queue for a request's items."""
        if self.admitted + count > self.capacity:
            raise QueueFull
        self.admitted += count
        try:
            yield
        finally:
            self.admitted -= count

    async def submit(self, work: Work, items: Sequence[Any], whole: bool = False) -> list[Record | UserError]:
        """A result for each item. With `whole` they are not split. Cancelling drops what has not begun."""
        size = max(len(items), 1) if whole else BATCH_SIZE
        loop = asyncio.get_running_loop()
        jobs = [Job(work, items[i : i + size], loop.create_future()) for i in range(0, len(items), size)]
        self._waiting += jobs
        self._arrived.set()
        try:
            parts = await asyncio.gather(*(job.results for job in jobs))
        except asyncio.CancelledError:
            self._waiting = [job for job in self._waiting if not job.results.cancelled()]
            raise
        return [result for part in parts for result in part]

    async def run(self) -> None:
        """Work until cancelled.

        A batch's clients are likely to ask again, so the next batch waits a little for as many requests.
        Otherwise steady clients would stay split into small groups that take turns.
        """
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            while True:
                await self._until_waiting(1)
                batch, start = self._take_batch(), time.monotonic()
                if not batch:
                    continue
                items = [item for job in batch for item in job.items]
                results = await loop.run_in_executor(thread, _each_result, batch[0].work, items)
                for job in batch:
                    own, results = results[: len(job.items)], results[len(job.items) :]
                    if not job.results.cancelled():
                        job.results.set_result(own)
                expected, patience = len(self._waiting) + len(batch), min(time.monotonic() - start, PATIENCE)
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._until_waiting(expected), patience)

    async def _until_waiting(self, jobs: int) -> None:
        """Or until there is a full batch."""
        while len(self._waiting) < jobs and sum(len(job.items) for job in self._waiting) < BATCH_SIZE:
            self._arrived.clear()
            await self._arrived.wait()

    def _take_batch(self) -> list[Job]:
        """The oldest job, and as many others of the same work as fit."""
        batch: list[Job] = []
        others, size = [], 0
        for job in self._waiting:
            if job.results.cancelled():
                continue
            if not batch or (job.work == batch[0].work and size + len(job.items) <= BATCH_SIZE):
                batch.append(job)
                size += len(job.items)
            else:
                others.append(job)
        self._waiting = others
        return batch


def _each_result(work: Work, items: Sequence[Any]) -> list[Record | UserError]:
    """A batch that fails is halved until the item at fault is alone."""
    try:
        return list(work(items))
    except Exception as error:
        if len(items) == 1:
            return [as_user_error(error)]
    half = len(items) // 2
    return _each_result(work, items[:half]) + _each_result(work, items[half:])


def as_user_error(error: Exception) -> UserError:
    """A fault of our own is logged, and the client learns nothing of the server from it."""
    if isinstance(error, UserError):
        return UserError(str(error))  # without the traceback, which holds the whole batch
    logger.error("an item failed:\n%s", "".join(traceback.format_exception(error)))
    return UserError("the server failed on this item; its log says why")
