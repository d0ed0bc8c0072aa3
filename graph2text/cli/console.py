"""Standard output carries results, in UTF-8. Standard error carries everything else."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from graph2text.text.terminal import printable

PLAIN_INTERVAL = 30  # seconds between lines of progress where there is no terminal

_bars: list[Progress] = []  # the bars now shown on the terminal


def emit(lines: Iterable[str]) -> None:
    """Write lines to standard output. Control characters are escaped only for a terminal."""
    for bar in _bars:
        bar.stop()  # hide it until its next step, as standard output may share its terminal
    is_terminal = sys.stdout.isatty()
    for line in lines:
        try:
            click.echo((printable(line) if is_terminal else line).encode(errors="backslashreplace"))
        except OSError as error:
            error.filename = "standard output"
            raise


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)  # a progress bar takes over sys.stderr


class LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, float], None]]:
    """Give a function to call with the graphs just finished and the share of all work now done."""
    columns = (TextColumn(title), BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
    terminal = sys.stderr.isatty()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)
    start: tuple[float, float] | None = None  # time and share at the first call, so that set-up is left out
    graphs, printed = 0, time.monotonic()

    def advance(count: int, share: float) -> None:
        nonlocal start, graphs, printed
        now = time.monotonic()
        if terminal:
            bar.start()
        if start is None or now == start[0]:
            start = now, share
            return
        graphs += count
        rate = graphs / (now - start[0])
        status = f"{rate:,.0f} graphs/s" if rate >= 10 else f"{rate:.2f} graphs/s"
        if share > start[1]:
            left = (now - start[0]) * max(1 - share, 0) / (share - start[1])
            status += f", {timedelta(seconds=round(left))} left"
        bar.update(task, completed=share, description=status)
        if not terminal and now - printed > PLAIN_INTERVAL:
            say(f"{title}: " + (f"{share:.0%}, " if share else "") + status)
            printed = now

    if terminal:
        _bars.append(bar)
        bar.start()
    try:
        yield advance
    finally:
        if terminal:
            _bars.pop().stop()
