"""JSON files as records: one a line, an array of them, or an object that holds such an array."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

import pydantic_core

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.datasets import records
from graph2text.formats.files import limits
from graph2text.formats.files.lines import whole
from graph2text.formats.files.source import Source
from graph2text.formats.tables.layouts import PARTS
from graph2text.formats.tables.record import Record, find_key
from graph2text.formats.terms import WrittenFloat

OPENING = re.compile(r'(\[\s*)?\{\s*("|$)|\[\s*$|\[\s*\[\s*(\[\s*)?"|\[\s*"[^"]*"\s*(,\s*"|\]\s*$)')
HOLDERS = ("data", "rows", "records", "items", "examples", "entries", "instances")
SPACE = re.compile(r"\s*")
DECODER = json.JSONDecoder(parse_float=WrittenFloat)


def recognizes(source: Source, may_be_text: bool = True) -> bool:
    if source.first_line.strip() == "[":  # as Turtle may open too
        return all(line.lstrip()[0] in '{["]' for line in _first_lines(source, 2)[1:])
    return bool(OPENING.match(source.first_line))


def first_object(source: Source) -> dict[str, Any]:
    """As much of the first object as the opening shows, to tell the kinds of JSON apart."""
    if not recognizes(source):
        return {}
    lines = _first_lines(source, 1) if is_lines(source) else source.peek()
    value = _partly("\n".join(lines)[: limits.CHARACTERS])
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=1)  # each kind of JSON asks
def _partly(text: str) -> Any:
    text = text.replace("\\u", "u")  # a lone surrogate is a fault of its item, not of the file
    with suppress(ValueError):
        return pydantic_core.from_json(text.encode(errors="replace"), allow_partial=True)
    try:  # up to the fault
        DECODER.decode(text)
    except json.JSONDecodeError as error:
        with suppress(ValueError):
            return pydantic_core.from_json(text[: error.pos].encode(errors="replace"), allow_partial=True)
    except (ValueError, RecursionError):
        pass
    return None


def _first_lines(source: Source, count: int) -> list[str]:
    return list(islice(filter(str.strip, source.peek()), count))


def is_lines(source: Source) -> bool:
    """Whether each line is a value. The first may be a broken one, and then the second tells."""
    first = "".join(_first_lines(source, 1)).strip()
    if first.startswith("{") and first.endswith("}") and _is_whole(first):
        return True
    following = _first_lines(source, 2)[1:]
    if first.startswith("["):
        return first.endswith("]") and bool(following) and following[0].startswith("[")
    return not following or (following[0].startswith("{") and not first.endswith(("[", ",", ":")))


@lru_cache(maxsize=1)
def _is_whole(line: str) -> bool:
    try:
        DECODER.raw_decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def read(source: Source) -> Iterator[Example | UserError]:
    return records.read(read_records(source), source.path, source.selection)


def read_texts(source: Source) -> Iterator[list[str]]:
    return records.read_texts(read_records(source), source.path, source.selection)


def read_records(source: Source) -> Iterator[Record]:
    """A record in an array has no line of its own, so its place is `FILE[INDEX]`."""
    by_line = is_lines(source)
    for line, value in read_values(source):
        if isinstance(value, UserError):
            yield Record({}, source.path, line, fault=value.cause)
        elif (members := _members(value, by_line, source)) is None:
            yield record_of(value, source.path, line)
        else:
            yield from (record_of(member, f"{source.path}[{i}]") for i, member in enumerate(members))


def _members(value: Any, by_line: bool, source: Source) -> list[Any] | None:
    if isinstance(value, list):
        return None if by_line else value
    if not isinstance(value, dict):
        return None
    if find_key([*records.GRAPH_KEYS, *records.TEXT_KEYS, "nodes", *source.selection.keys], value):
        return None
    held = value.get(find_key(HOLDERS, value))
    return held if isinstance(held, list) and held and isinstance(held[0], dict) else None


def record_of(value: Any, path: str, line: int | None = None) -> Record:
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        if key.isdigit() and isinstance(inner, dict):  # WebNLG's JSON numbers its entries in this way
            value = inner
    if isinstance(value, dict):
        return Record(value, path, line)
    if isinstance(value, str):
        return Record({"graph": value}, path, line)
    if isinstance(value, list) and value and all(isinstance(m, list) or " | " in str(m) for m in value):
        return Record({"triples": value}, path, line)
    if (
        isinstance(value, list)
        and len(value) == 3
        and not any(isinstance(part, dict | list) for part in value)
    ):
        return Record(dict(zip(PARTS, value, strict=True)), path, line)
    return Record({}, path, line, fault=f"expected a JSON object or triples, but found {value!r:.60}")


def read_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value with its line. A bad line gives its error, as the others can still be read."""
    if not is_lines(source):
        yield from parse(whole(source.lines, source.path, limits.DOCUMENT), source.path)
        return
    for number, line in source.lines:
        try:
            values = [value for _, value in parse(line, source.path)]
        except UserError as error:
            values = [UserError(error.cause, source.path, number)]
        yield from ((number, value) for value in values)


def parse(text: str, path: str, decode: Callable[..., Any] = DECODER.raw_decode) -> Iterator[tuple[int, Any]]:
    """Values may follow each other, as `jq` prints them."""
    line, counted, position = 1, 0, _after_space(text, 0)
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = decode(text, position)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
            raise UserError(cause, path, min(error.lineno, text.rstrip().count("\n") + 1)) from None
        except RecursionError:
            raise UserError(limits.too_many("levels of nesting", limits.NESTING), path, line) from None
        except ValueError:
            raise UserError("a number here has too many digits; put it in quotes", path, line) from None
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
