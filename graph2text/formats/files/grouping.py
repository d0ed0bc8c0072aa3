"""Gathering the rows of each item, wherever they stand, in memory that does not grow with the table."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

IN_ORDER = """
    SELECT first, item
    FROM (SELECT min(rowid) OVER (PARTITION BY key) AS first, rowid AS place, item FROM items)
    ORDER BY first, place
"""


def grouped(items: Iterable[T], key: Callable[[T], object]) -> Iterator[list[T]]:
    """Yield the groups, in the order in which they begin. They wait in a temporary database with no name."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE items (key TEXT, item BLOB)")
        rows = ((ascii(key(item)), pickle.dumps(item)) for item in items)
        database.executemany("INSERT INTO items VALUES (?, ?)", rows)
        for _, members in groupby(database.execute(IN_ORDER), key=lambda row: row[0]):
            yield [pickle.loads(item) for _, item in members]
