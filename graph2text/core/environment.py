"""Environment variables that a library reads once, and that a user's child processes should not inherit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

# torch then asks Linux for huge pages, which spares a search most of its page faults.
# It looks at the variable when it makes its first tensor.
HUGE_PAGES = {"THP_MEM_ALLOC_ENABLE": "1"}


@contextmanager
def temporary_variables(**defaults: str) -> Iterator[None]:
    """Set the variables that the user has not set. Remove every new variable after the block."""
    before = set(os.environ)
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    try:
        yield
    finally:
        for name in set(os.environ) - before:
            del os.environ[name]
