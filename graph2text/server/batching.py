"""Gathering the items of requests that arrive together into batches, and sharing the turns among them."""

import asyncio
import logging
import time
import traceback
from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from graph2text.core.errors import UserError

logger = logging.getLogger(__name__)

BATCH_SIZE = 64


class Work(Hashable, Protocol):
    """A call of the API with its options. The items of equal ones can share a batch."""

    def __call__(self, items: Sequence[Any], /) -> Sequence[Any]: ...


class Pace(NamedTuple):
    turn: float  # the seconds that one request's share of a batch should take
    least: int  # the fewest items in a share, and those in the first
    patience: float = 0  # the most seconds that a batch waits for the clients of the last


@dataclass(eq=False)
class Job:
    work: Work
    items: Sequence[Any]
    share: int  # how many of them its next turn takes
    done: asyncio.Future[None]  # cancelled if its client leaves
    results: list[Any] = field(default_factory=list)

    def next_items(self) -> Sequence[Any]:
        return self.items[len(self.results) : len(self.results) + self.share]


class Batcher:
    """One thread works a batch at a time. A request that has had a turn goes behind all that wait."""

    def __init__(self, pace: Pace) -> None:
        self.pace = pace
        self._waiting: list[Job] = []
        self._arrived = asyncio.Event()

    async def submit(self, work: Work, items: Sequence[Any], whole: bool = False) -> list[Any]:
        """A result or a UserError for each item. With `whole` they take one turn. Cancelling drops them."""
        if not items:
            return []
        share = len(items) if whole else self.pace.least
        job = Job(work, items, share, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._arrived.set()
        try:
            await job.done
        except asyncio.CancelledError:
            self._waiting = [other for other in self._waiting if other is not job]
            raise
        return job.results

    async def run(self) -> None:
        """Work until cancelled.

        A batch's clients are likely to ask again, so the next batch may wait a little for as many requests.
        Otherwise steady clients would stay split into small groups that take turns.
        """
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            while True:
                await self._until_waiting(1)
                if not (batch := self._take_batch()):
                    continue
                items, start = [item for job in batch for item in job.next_items()], time.monotonic()
                results = await loop.run_in_executor(thread, _each_result, batch[0].work, items)
                seconds, expected = time.monotonic() - start, len(self._waiting) + len(batch)
                self._hand_out(batch, results, seconds)
                if patience := min(seconds, self.pace.patience):
                    with suppress(asyncio.TimeoutError):
                        await asyncio.wait_for(self._until_waiting(expected), patience)

    async def _until_waiting(self, jobs: int) -> None:
        while len(self._waiting) < min(jobs, BATCH_SIZE):
            self._arrived.clear()
            await self._arrived.wait()

    def _take_batch(self) -> list[Job]:
        """The job whose turn it is, and as many others of the same work as fit."""
        batch: list[Job] = []
        others, size = [], 0
        for job in self._waiting:
            if job.done.cancelled():
                continue
            count = len(job.next_items())
            if not batch or (size + count <= BATCH_SIZE and job.work == batch[0].work):
                batch.append(job)
                size += count
            else:
                others.append(job)
        self._waiting = others
        return batch

    def _hand_out(self, batch: list[Job], results: list[Any], seconds: float) -> None:
        in_a_turn = int(len(results) * self.pace.turn / max(seconds, 1e-6))
        for job in batch:
            count = len(job.next_items())
            job.results += results[:count]
            results = results[count:]
            job.share = min(max(in_a_turn, self.pace.least), BATCH_SIZE)
            if job.done.cancelled():
                continue
            if len(job.results) == len(job.items):
                job.done.set_result(None)
            else:
                self._waiting.append(job)


def _each_result(work: Work, items: Sequence[Any]) -> list[Any]:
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
