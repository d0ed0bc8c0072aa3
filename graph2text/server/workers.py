"""The threads that do a server's work, and the queue of requests for them."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

from graph2text.core.errors import UserError
from graph2text.server.batching import Batcher, Pace, as_user_error

T = TypeVar("T")

FILE_THREADS = 4


class QueueFull(Exception):
    pass


class Workers:
    """Each kind of work has a thread of its own, so that a slow kind never holds up a quick one."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.admitted = 0  # the graphs of the requests that are not yet answered
        self.code = Batcher(Pace(turn=0.02, least=1))  # reading, composing and drawing
        self.networks = Batcher(Pace(turn=1, least=8, patience=0.25))  # torch gives each batch every core
        self.checks = Batcher(Pace(turn=1, least=8))
        self._files = ThreadPoolExecutor(FILE_THREADS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(one.run()) for one in (self.code, self.networks, self.checks)]
        with self._files:
            yield
        for task in tasks:
            task.cancel()

    @contextmanager
    def admitting(self, count: int) -> Iterator[None]:
        """Hold places in the queue for a request's graphs."""
        if self.admitted + count > self.capacity:
            raise QueueFull
        self.admitted += count
        try:
            yield
        finally:
            self.admitted -= count

    async def each(self, function: Callable[[Any], T], items: Sequence[Any]) -> list[T | UserError]:
        """Call a quick function on each item, in turns with other requests and in the caller's context."""
        context = contextvars.copy_context()
        return await self.code.submit(_call_each, [(context, function, item) for item in items])

    async def on_file(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function that works on a whole file, in the caller's context."""
        call = contextvars.copy_context().run, function, *arguments
        try:
            return await asyncio.get_running_loop().run_in_executor(self._files, *call)
        except Exception as error:
            raise as_user_error(error) from None


def _call_each(calls: Sequence[tuple[contextvars.Context, Callable[[Any], Any], Any]]) -> list[Any]:
    results = []
    for context, function, item in calls:
        try:
            results.append(context.run(function, item))
        except Exception as error:
            results.append(as_user_error(error))
    return results
