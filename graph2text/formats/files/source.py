"""One input, opened: what a reader is given."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines, decode_lines, read_chunks, whole
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection

FileItems = Iterator[Example | UserError]  # what a reader yields
MAX_OPENING = 10_000  # comments and blank lines to look at


class Source:
    """Its lines can be looked at before they are read. None is taken from a pipe before it is needed."""

    def __init__(self, lines: Lines, path: str, selection: Selection = DEFAULT_SELECTION) -> None:
        self.path, self.selection = path, selection
        self.start = b""  # a file's first bytes
        self.chunks: Iterable[bytes] = ()  # all its bytes; a reader takes either these or the lines
        self._seen: list[tuple[int, str]] = []
        self._rest = iter(lines)

    @classmethod
    def of_file(cls, path: str, encoding: str, selection: Selection = DEFAULT_SELECTION) -> "Source":
        return cls.of_chunks(read_chunks(path), path, encoding, selection)

    @classmethod
    def of_chunks(cls, rest: Iterator[bytes], path: str, encoding: str, selection: Selection) -> "Source":
        """`path` only names it."""
        start = next(rest, b"")
        chunks = itertools.chain([start], rest)
        source = cls(decode_lines(chunks, path, encoding), path, selection)
        source.start, source.chunks = start, chunks
        return source

    @classmethod
    def of_text(cls, text: str, path: str, selection: Selection = DEFAULT_SELECTION) -> "Source":
        lines = text.split("\n" if "\n" in text else "\r")
        return cls(enumerate((line.rstrip("\r").lstrip("\ufeff") for line in lines), 1), path, selection)

    @property
    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line, once."""
        return itertools.chain(self._seen, self._rest)

    def peek(self, count: int | None = None) -> Iterator[str]:
        """Yield the first lines, which stay to be read. They end after as much text as one item may have."""
        size = 0
        for index in itertools.islice(itertools.count(), count):
            if index == len(self._seen):
                self._seen += itertools.islice(self._rest, 1)
            if index == len(self._seen):
                return
            line = self._seen[index][1]
            yield line
            size += len(line) + 1
            if size > limits.CHARACTERS:
                return

    def whole_graph(self) -> str:
        """Return the text of a file that is one item, or that may be far larger if a `group` cuts it up."""
        if self.selection.group in ("subject", "row"):
            return whole(self.lines, self.path, limits.DOCUMENT)
        return whole(self.lines, self.path, advice=f", or give {option('group', 'subject')}")

    @cached_property
    def opening(self) -> list[str]:
        """The comments at the top, and the first line after them."""
        lines = []
        for line in filter(str.strip, self.peek(MAX_OPENING)):
            lines.append(line.lstrip())
            if not lines[-1].startswith(("#", '"#')):
                break
        return lines

    @property
    def first_line(self) -> str:
        """The first that is neither blank nor a comment."""
        return self.opening[-1] if self.opening else ""
