"""Graphs that are Python objects. Most are written as a file would hold them, for that format's reader."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from unicodedata import normalize

import penman
from penman.models.amr import model as amr_model

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.formats import GRAPH_READERS, conllu, jsonl, triples
from graph2text.formats.detect import detect

KINDS = "a string, a `penman` graph, a `conllu` token list, a list of triples, a dict, a Graph or an Example"


class Written(NamedTuple):
    text: str
    format: str


def read(
    items: Sequence[object], name: str, format: str | None, default: str
) -> Iterator[Example | UserError]:
    """Item N has the path `name[N]`. `format` is that of any strings; one with no signs is `default`."""
    written = [_written(item, f"{name}[{i}]", format, default) for i, item in enumerate(items)]
    layout = _layout(each.text for each in written if isinstance(each, Written) and each.format == "conllu")
    for i, (item, each) in enumerate(zip(items, written, strict=True)):
        place = f"{name}[{i}]"
        example = _read_one(each, layout, place) if isinstance(each, Written) else each
        if isinstance(example, UserError):  # a line means something only in a string
            yield example if isinstance(item, str) else UserError(example.cause, place)
        elif isinstance(item, Example):
            yield replace(example, format=item.format, path=item.path or place, line=item.line)
        else:  # with no id, it is numbered as in a file
            yield replace(example, id=str(i + 1) if example.id == "1" else example.id, line=None)


def _written(item: object, place: str, format: str | None, default: str) -> Written | Example | UserError:
    if isinstance(item, list | tuple | set | frozenset) and not hasattr(item, "serialize"):
        return _of_triples(item, place)
    try:
        text, known = _write(item, place)
    except (penman.PenmanError, RecursionError, AttributeError, TypeError, ValueError) as error:
        return UserError(f"this {type(item).__name__} is malformed ({error})", place)
    except UserError as error:
        return error
    found = known or detect(_lines(text))[0]
    return Written(text, known or format or {"text": default, "blocks": "conllu"}.get(found, found))


def _write(item: object, place: str) -> tuple[str, str | None]:
    """The text, and its format if the object's type tells."""
    if isinstance(item, str):
        return item, None
    if isinstance(item, Example | Graph):
        return jsonl.dumps(item if isinstance(item, Example) else Example("1", item)), "jsonl"
    if isinstance(item, Mapping):
        return json.dumps(dict(item)), "jsonl"
    if isinstance(item, penman.Graph):  # AMR's model knows that `:consist-of` is not an inverse
        return penman.encode(item, model=amr_model), "amr"
    if isinstance(item, penman.Tree):
        return penman.format(item), "amr"
    if hasattr(item, "serialize"):  # what `conllu` and `rdflib` make; neither need be installed
        return item.serialize(), None
    raise UserError(f"a graph must be {KINDS}, and this is of type {type(item).__name__}", place)


def _of_triples(rows: Iterable[Any], place: str) -> Example | UserError:
    """Each part is cleaned as a table's cell is."""
    found = []
    for row in rows:
        parts = row if isinstance(row, list | tuple) else ()
        cells = [" ".join(str(part).split()) if isinstance(part, str | int | float) else "" for part in parts]
        if len(cells) != 3 or not all(cells) or any(part != part for part in parts):  # pandas' NaN
            return UserError(f"expected a list of (subject, predicate, object), but it holds {row!r}", place)
        subject, predicate, value = (normalize("NFC", cell) for cell in cells)
        found.append((subject, predicate, value))
    if not found:
        return UserError("this holds no triples", place)
    return Example("1", triples.graph_of(found), path=place, format="table")


def _layout(texts: Iterable[str]) -> str:
    """As in a file, all the sentences together tell whether their rows are shuffled."""
    lines = (line for text in texts for line in _lines(text + "\n\n"))
    first = next((item for item in conllu.read(lines, "") if isinstance(item, Example)), None)
    return "sr" if first and not first.graph.ordered else "treebank"


def _read_one(written: Written, layout: str, place: str) -> Example | UserError:
    format = layout if written.format == "conllu" else written.format
    try:
        found = list(GRAPH_READERS[format](_lines(written.text), place))
    except UserError as error:
        return error
    examples = [item for item in found if isinstance(item, Example)]
    if len(examples) < len(found):
        return next(item for item in found if isinstance(item, UserError))
    if len(examples) != 1:
        return UserError(f"this holds {len(examples) or 'no'} graphs, and an item must be one", place)
    return replace(examples[0], format=format)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = text.split("\n" if "\n" in text else "\r")
    return enumerate((line.rstrip("\r").lstrip("\ufeff") for line in lines), 1)
