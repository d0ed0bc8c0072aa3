"""What a client is told besides its results: the readers' warnings, and options by the names that it uses."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from graph2text.core.errors import as_keyword

READERS = logging.getLogger("graph2text.formats")
MOST_WARNINGS = 50

_warnings: ContextVar[list[str]] = ContextVar("warnings")
_labels: ContextVar[Mapping[str, str]] = ContextVar("labels")


class WarningCollector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warnings, message = _warnings.get([]), record.getMessage()
        if message not in warnings and len(warnings) < MOST_WARNINGS:
            warnings.append(message)


COLLECTOR = WarningCollector(logging.INFO)
READERS.addHandler(COLLECTOR)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    token = _warnings.set(warnings := list[str]())
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def use_labels(labels: Mapping[str, str]) -> None:
    """For the rest of this request, which has a context of its own."""
    _labels.set(labels)


def as_label(name: str, value: object = None) -> str:
    """Spell an option as the request's own form calls it, or else as a key of the request."""
    if label := _labels.get({}).get(name):
        return f"“{label}”" if value is None else f"“{label}: {value}”"
    return as_keyword(name, value)
