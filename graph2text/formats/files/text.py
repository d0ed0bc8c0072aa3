"""Sentences: one a line, several to an item, or in `# sent_id` and `# text` blocks."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example, Graph, Node
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines, without_trailing_blanks
from graph2text.formats.files.source import Source

SAMPLE = 1000  # lines that tell whether tabs part references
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
        if graph.nodes:
            yield Example(str(number), graph, [], {}, path, number)
        else:
            cause = f"this line is empty; fill it in, or pass over it with {option('skip_invalid', True)}"
            yield UserError(cause, path, number)


def read_plain(lines: Lines) -> Iterator[list[str]]:
    return (_texts(line) for _, line in lines)


def is_tabbed(source: Source) -> bool:
    """Return whether tabs separate references, which needs them in half of the lines."""
    lines = [line for line in source.peek(SAMPLE) if line.strip()]
    return any("\t" in line.strip() for line in lines) and 2 * sum("\t" in line for line in lines) >= len(
        lines
    )


def read_tabbed(lines: Lines, path: str) -> Iterator[list[str]]:
    """An item's references between tabs, as sacreBLEU takes them."""
    for number, line in lines:
        texts = [text for cell in line.split("\t") for text in _texts(cell)]
        if number == 1 and len(texts) > 1 and texts[0].isdigit():
            cause = "tabs part an item's references, but this first column seems to be of ids; remove it"
            raise UserError(cause, path, number)
        yield texts


def read_groups(lines: Lines) -> Iterator[list[str]]:
    """An item's references on lines of their own, with blank lines between items, as E2E has them."""
    for is_filled, group in groupby(read_plain(lines), key=bool):
        if is_filled:
            yield [text for (text,) in group]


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
