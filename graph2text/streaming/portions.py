"""Cutting an input of any length into the portions that are held, batched and finished together."""

import queue
import threading
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from graph2text.core.example import Example

PAUSE = 0.2  # seconds without a new item, after which those that wait are decoded
READ_AHEAD = 4096  # items of a pipe


class Signal(Enum):
    PAUSE = "no item has come for a while"
    END = "there are no more"


class Portion(NamedTuple):
    start: int  # the number of items before it
    items: list[Example | None]


def portions(items: Iterable[Example | None | Signal], nodes: int, most: int = 0) -> Iterator[Portion]:
    """A portion ends when it has that many nodes, or `most` items if that is given, or at a pause."""
    portion, size = Portion(0, []), 0
    for item in items:
        if not isinstance(item, Signal):
            portion.items.append(item)
            size += len(item.graph.nodes) if item else 1
        if portion.items and (item is Signal.PAUSE or size >= nodes or len(portion.items) == most):
            yield portion
            portion, size = Portion(portion.start + len(portion.items), []), 0
    if portion.items:
        yield portion


def with_pauses(items: Iterable[Example | None]) -> Iterator[Example | None | Signal]:
    """The items of a pipe, and a PAUSE whenever its writer keeps us waiting. A thread reads them."""
    arrivals: queue.Queue[Example | None | Signal | Exception] = queue.Queue(READ_AHEAD)

    def read() -> None:
        try:
            for item in items:
                arrivals.put(item)
        except Exception as error:
            arrivals.put(error)
        arrivals.put(Signal.END)

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            arrival = arrivals.get(timeout=PAUSE)
        except queue.Empty:
            arrival = Signal.PAUSE
        if isinstance(arrival, Exception):
            raise arrival
        if arrival is Signal.END:
            return
        yield arrival
