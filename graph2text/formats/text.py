"""Sentences: one a line, or in the surface-realisation task's `# sent_id` and `# text` blocks."""

import re
from collections.abc import Iterator
from itertools import chain

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph, Node
from graph2text.formats import limits
from graph2text.formats.lines import Lines, without_trailing_blanks

BLOCK_LINE = re.compile(r"\s*#\s*(sent_id|text)\s*=(.*)")


def read_chains(lines: Lines, path: str) -> Iterator[Example | UserError]:
    """Sentences to translate, as words in order with no syntax."""
    lines, head = without_trailing_blanks(lines), []
    for number, line in lines:
        head.append((number, line))
        if "\t" not in line.strip():
            break
    if head and "\t" in head[-1][1].strip():
        cause = (
            "every line has a tab, so this seems a table; give the source sentences alone, as `cut -f1` would"
        )
        raise UserError(cause, path, 1)
    for number, line in chain(head, lines):
        graph = Graph([Node(word) for word in line.split(maxsplit=limits.NODES)], [], ordered=True)
        empty = UserError("this line is empty; fill it in, or pass over it with --skip-invalid", path, number)
        yield Example(str(number), graph, [], {}, path, number) if graph.nodes else empty


def read_plain(lines: Lines, path: str) -> Iterator[list[str]]:
    return (_texts(line) for _, line in lines)


def read_blocks(lines: Lines, path: str) -> Iterator[list[str]]:
    count, opened = 0, None  # the line of a `sent_id` that still waits for its text
    for number, line in lines:
        match = BLOCK_LINE.match(line)
        if match and match[1] == "text":
            count, opened = count + 1, None
            yield _texts(match[2])
        elif match and opened:
            break
        elif match:
            opened = number
        elif line.strip() and not line.lstrip().startswith("#"):
            raise UserError(
                "expected `# sent_id = ...` or `# text = ...`, as in the lines above", path, number
            )
    if opened:
        raise UserError(f"block {count + 1} has no text line; add `# text = ...`", path, opened)


def _texts(line: str) -> list[str]:
    return [" ".join(line.split())] if line.strip() else []
