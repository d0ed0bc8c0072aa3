"""Lists too long for memory, and work on them by all cores.

Chunks are cut alike and results come in order, so the number of processes changes nothing.
"""

import io
import pickle
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any, Generic, NamedTuple, TypeVar

from graph2text.core.example import Edge, Graph, Node
from graph2text.corpus.workers import starmap, without_gc

T = TypeVar("T")
R = TypeVar("R")

SIZE = 500  # items in a chunk
IN_MEMORY = 2**22  # bytes of chunks that are held before they go to disk


class Chunk(NamedTuple):
    """Some items, packed to be stored or sent. Only the run that packed them ever unpacks them."""

    size: int  # items, without the skipped ones
    length: int  # items, with the skipped ones
    data: bytes

    @classmethod
    def of(cls, items: list[Any]) -> "Chunk":
        pickler = pickle.Pickler(data := io.BytesIO())
        pickler.dispatch_table = {Graph: _flattened}
        pickler.dump(items)
        return cls(sum(item is not None for item in items), len(items), zlib.compress(data.getvalue(), 1))

    def places(self) -> list[Any]:
        return pickle.loads(zlib.decompress(self.data))

    def items(self) -> list[Any]:
        return [item for item in self.places() if item is not None]


class Chunks(Generic[T]):
    """A list in a temporary file with no name. A None holds a place, and is otherwise passed over."""

    def __init__(self, items: Iterable[T | None] = ()) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._index: list[tuple[int, int, int, int]] = []  # each chunk's size, length, first byte and bytes
        items = iter(items)
        while (chunk := without_gc(lambda: Chunk.of(list(islice(items, SIZE))))).length:
            self.add(chunk)

    def add(self, chunk: Chunk) -> None:
        self._index.append((chunk.size, chunk.length, self._file.seek(0, 2), len(chunk.data)))
        self._file.write(chunk.data)

    def __len__(self) -> int:
        return sum(size for size, *_ in self._index)

    @property
    def length(self) -> int:
        """The number of places."""
        return sum(length for _, length, *_ in self._index)

    def __iter__(self) -> Iterator[T]:
        return (item for chunk in self.packed() for item in chunk.items())

    def places(self) -> Iterator[T | None]:
        return (item for chunk in self.packed() for item in chunk.places())

    def packed(self) -> Iterator[Chunk]:
        for size, length, start, count in self._index:
            self._file.seek(start)
            yield Chunk(size, length, self._file.read(count))

    def cut(self, values: Iterable[R]) -> Iterator[list[R]]:
        """Split one value for each item into one list for each chunk."""
        values = iter(values)
        return (list(islice(values, size)) for size, *_ in self._index)

    def map(self, function: Callable[..., R], *others: Iterable[Any]) -> Iterator[R]:
        """Call the function on each packed chunk, in several processes if there are many."""
        return starmap(function, zip(self.packed(), *others, strict=False), len(self._index))


def chunked(items: Iterable[T]) -> Chunks[T]:
    return items if isinstance(items, Chunks) else Chunks(items)


def _flattened(graph: Graph) -> tuple[Callable[..., Graph], tuple[Any, ...]]:
    """Reduce a graph to plain lists, which are pickled much faster than nodes and edges."""
    labels, attributes = [node.label for node in graph.nodes], [node.attributes for node in graph.nodes]
    values, edges = [node.value for node in graph.nodes], list(map(tuple, graph.edges))
    rest = graph.root, graph.ordered, graph.levi, graph.properties, graph.rows
    return _graph, (labels, attributes, values, edges, *rest)


def _graph(
    labels: list[str], attributes: list[Any], values: list[Any], edges: list[Any], *rest: Any
) -> Graph:
    return Graph(list(map(Node, labels, attributes, values)), list(map(Edge._make, edges)), *rest)
