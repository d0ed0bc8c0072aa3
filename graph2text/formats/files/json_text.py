"""JSON text to values, within the limits. A number keeps its spelling, and a fault gets its line."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from graph2text.core.errors import UserError
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines
from graph2text.formats.terms import WrittenFloat

BLOCK = 2**18  # characters of an array that are read at a time
SPACE = re.compile(r"\s*")
DECODER = json.JSONDecoder(parse_float=WrittenFloat)


def parse(text: str, path: str, decode: Callable[..., Any] = DECODER.raw_decode) -> Iterator[tuple[int, Any]]:
    """Yield each value with its line. Values may follow each other, as `jq` prints them."""
    line, counted, position = 1, 0, _after_space(text, 0)
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = decode(text, position)
        except (ValueError, RecursionError) as error:
            raise _fault(error, text, path, line, first_line=1) from None
        _check_nesting(value, path, line)
        yield line, value
        position = _after_space(text, end)


def _after_space(text: str, position: int) -> int:
    found = SPACE.match(text, position)
    return found.end() if found else position


def _check_nesting(value: Any, path: str, line: int) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        inner = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [member for members in inner for member in members]
        if not level:
            return
    raise UserError(limits.too_many("levels of nesting", limits.NESTING), path, line)


def array_members(lines: Lines, path: str) -> Iterator[Any]:
    """Yield the members of one array or of several, of which no more than a block of text is held."""
    blocks, text, position, line = _blocks(lines), "", 0, 1
    expected = "["  # the marks that may come next; `{` stands for any member
    while True:
        position = _after_space(text, position)
        mark, failure = text[position : position + 1], None
        if mark and mark in expected.replace("{", ""):
            position, expected = position + 1, {"[": "{]", ",": "{", "]": "["}[mark]
            continue
        try:
            if mark and "{" not in expected:
                raise json.JSONDecodeError(f"Expecting {' or '.join(expected)}", text, position)
            value, end = DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            failure = error
        else:
            if end < len(text):  # a number at the block's end may continue in the next
                _check_nesting(value, path, line)
                position, expected = end, ",]"
                yield value
                continue
        block = next(blocks, None) if len(text) - position <= limits.CHARACTERS else None
        if block is None:
            if expected == "[" and not mark:
                return
            raise _fault(failure or json.JSONDecodeError("Expecting ]", text, len(text)), text, path, line)
        start = max(text.rfind("\n", 0, position) + 1, position - BLOCK)  # so that columns stay true
        line, text, position = line + text.count("\n", 0, start), text[start:] + block, position - start


def _blocks(lines: Lines) -> Iterator[str]:
    """Join lines into blocks. A very long line comes in pieces that have one number."""
    pieces, size, last = [], 0, 1
    for number, line in lines:
        pieces.append("\n" * (number - last) + line)
        size, last = size + len(line) + 1, number
        if size > BLOCK:
            yield "".join(pieces)
            pieces, size = [], 0
    yield "".join(pieces) + "\n"


def _fault(error: Exception, text: str, path: str, line: int, first_line: int | None = None) -> UserError:
    """`line` is that of the value, and `first_line` that of the text if it starts elsewhere."""
    if isinstance(error, json.JSONDecodeError):
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        return UserError(
            cause, path, (first_line or line) - 1 + min(error.lineno, text.rstrip().count("\n") + 1)
        )
    if isinstance(error, RecursionError):
        return UserError(limits.too_many("levels of nesting", limits.NESTING), path, line)
    return UserError("a number here has too many digits; put it in quotes", path, line)
