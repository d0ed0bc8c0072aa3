"""JSON files as records: one a line, an array of them, or an object that holds such an array."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

import pydantic_core

from graph2text.core.errors import UserError
from graph2text.formats.datasets import records
from graph2text.formats.files import limits
from graph2text.formats.files.json_text import DECODER, array_members, parse
from graph2text.formats.files.lines import whole
from graph2text.formats.files.source import Source
from graph2text.formats.tables.layouts import PARTS, triple_columns
from graph2text.formats.tables.record import Record, find_key

OPENING = re.compile(r'(\[\s*)?\{\s*("|$)|\[\s*$|\[\s*\[\s*(\[\s*)?"|\[\s*"[^"]*"\s*(,\s*"|\]\s*$)')
OBJECTS = re.compile(r"\s*\[\s*\{")
HOLDERS = ("data", "rows", "records", "items", "examples", "entries", "instances", "results")
# What stands beside the array in an API's response, and is about the response.
ENVELOPE = re.compile(
    r"(?i)_.*|\$schema|schema|meta(data)?|links?|info|version|kind|object|ok|success|status|errors?|message|source"
    r"|count|total(_?(count|results|rows|pages|items))?|limit|skip|offset|(per_?|next_?)?page.*|paging|pagination"
    r"|next|previous|has_?more|cursor|features|num_rows.*|partial|(generated|updated|exported)(_?at)?"
)


def recognizes(source: Source, may_be_text: bool = True) -> bool:
    if source.first_line.strip() == "[":  # Turtle may also start with `[`
        return all(line.lstrip()[0] in '{["]' for line in _first_lines(source, 2)[1:])
    return bool(OPENING.match(source.first_line))


def first_object(source: Source) -> dict[str, Any]:
    """Return as much of the first object as the opening shows, to tell the kinds of JSON apart."""
    if not recognizes(source):
        return {}
    lines = _first_lines(source, 1) if is_lines(source) else source.peek()
    value = _partly("\n".join(lines)[: limits.CHARACTERS])
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=1)  # every JSON format's detector parses the same opening
def _partly(text: str) -> Any:
    text = text.replace("\\u", "u")  # a lone surrogate is a fault of its item, not of the file
    with suppress(ValueError):
        return pydantic_core.from_json(text.encode(errors="replace"), allow_partial=True)
    try:  # parse the text before its first fault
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
    """Return whether each line is a value. The first may be a broken one, and then the second tells."""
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


def read_records(source: Source) -> Iterator[Record]:
    """Yield the file's records. One in an array has no line, so its place is `FILE[INDEX]`."""
    by_line = is_lines(source)
    if not by_line and OBJECTS.match("".join(line[:100] for line in _first_lines(source, 2))):
        members = array_members(source.lines, source.path)
        yield from (record_of(member, f"{source.path}[{i}]") for i, member in enumerate(members))
        return
    for line, value in read_values(source):
        if isinstance(value, UserError):
            yield Record({}, source.path, line, fault=value.cause)
        elif (held := _members(value, by_line, source)) is None:
            yield record_of(value, source.path, line)
        else:
            yield from (record_of(member, f"{source.path}[{i}]") for i, member in enumerate(held))


def _members(value: Any, by_line: bool, source: Source) -> list[Any] | None:
    if isinstance(value, list):
        return None if by_line else value
    if not isinstance(value, dict):
        return None
    if find_key([*records.GRAPH_KEYS[:-1], *records.TEXT_KEYS, "nodes", *source.selection.keys], value):
        return None
    lists = [
        key for key, held in value.items() if isinstance(held, list) and held and isinstance(held[0], dict)
    ]
    key = find_key(HOLDERS, lists) or (lists[0] if len(lists) == 1 else None)
    if key is None:
        return _keyed_members(value)
    first, others = value[key][0], [other for other in value if other != key]
    is_wanted = find_key([*records.GRAPH_KEYS[:-1], *source.selection.keys, "1", "row"], first)
    is_envelope = all(ENVELOPE.fullmatch(other) for other in others) or first.get("type") == "Feature"
    return value[key] if is_wanted or is_envelope or triple_columns(list(first)) else None


def _keyed_members(value: dict[str, Any]) -> list[Any] | None:
    """Return the rows of an object whose values are like objects. Each key names its row."""
    rows = list(value.values())
    if len(rows) < 2 or not all(isinstance(row, dict) and row.keys() & rows[0].keys() for row in rows):
        return None
    if all(key.isdigit() for key in rows[0]):  # pandas writes a column under each key
        return [{key: column.get(index) for key, column in value.items()} for index in rows[0]]
    key = "id" if find_key(("name", "title"), rows[0]) or next(iter(value)).isdigit() else "name"
    return [{key: name} | row for name, row in value.items()]


def _of_feature(feature: dict[str, Any]) -> dict[str, Any]:
    """Return a GeoJSON feature's properties, with a point's position. Another shape has only its type."""
    geometry, properties = feature.get("geometry"), feature.get("properties")
    if not isinstance(geometry, dict) or not isinstance(properties, dict):
        return feature
    position = geometry.get("coordinates") if geometry.get("type") == "Point" else None
    axes = ("longitude", "latitude", "altitude")
    place = (
        dict(zip(axes, position, strict=False))
        if isinstance(position, list)
        else {"shape": geometry.get("type")}
    )
    others = {
        key: value for key, value in feature.items() if key not in ("type", "geometry", "properties", "bbox")
    }
    return others | properties | {key: value for key, value in place.items() if key not in properties}


def record_of(value: Any, path: str, line: int | None = None) -> Record:
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        if key.isdigit() and isinstance(inner, dict):  # WebNLG's JSON numbers its entries in this way
            value = inner
    if isinstance(value, dict):
        return Record(_of_feature(value) if value.get("type") == "Feature" else value, path, line)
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
    """Yield each value with its line. A bad line gives its error, as the others can still be read."""
    if not is_lines(source):
        yield from parse(whole(source.lines, source.path, limits.DOCUMENT), source.path)
        return
    for number, line in source.lines:
        try:
            values = [value for _, value in parse(line, source.path)]
        except UserError as error:
            values = [UserError(error.cause, source.path, number)]
        yield from ((number, value) for value in values)
