"""Graphs that are Python objects. Most are written as a file would hold them, for that format's reader."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import penman
from penman.models.amr import model as amr_model

from graph2text.core.errors import UserError
from graph2text.core.example import Example, Graph
from graph2text.formats.datasets import jsonl, notations, records
from graph2text.formats.files import limits
from graph2text.formats.files.selection import DEFAULT_SELECTION, Selection
from graph2text.formats.files.source import Source
from graph2text.formats.networks import node_link
from graph2text.formats.rdf import rdf
from graph2text.formats.registry import FORMATS, format_of_graphs
from graph2text.formats.tables import entities
from graph2text.formats.tables.layouts import PARTS
from graph2text.formats.tables.record import Record
from graph2text.formats.terms import is_absent
from graph2text.formats.trees import conllu, tokens
from graph2text.formats.triples import Origin

KINDS = (
    "a string, a list of triples, a dict, a Graph, an Example, a DataFrame, "
    "or a graph or tree of penman, conllu, rdflib, NetworkX, spaCy or Stanza"
)
MALFORMED = (penman.PenmanError, RecursionError, AttributeError, LookupError, TypeError, ValueError)

ObjectItems = list[Example | UserError]


class Written(NamedTuple):
    text: str
    format: str


def is_frame(item: object) -> bool:
    return hasattr(item, "convert_dtypes") and hasattr(item, "columns")


def records_of_frame(frame: Any) -> list[dict[str, Any]]:
    """Return a frame's rows. An index is a column, unless it has no name and only numbers the rows.

    A gap makes pandas hold whole numbers as floats, which is undone. A short float keeps only its own digits.
    """
    if any(name is not None for name in frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(drop=bool(set(frame.index.names) & set(frame.columns)))
    short = [name for name, dtype in frame.dtypes.items() if str(dtype).lower() in ("float32", "float16")]
    frame = frame.astype(dict.fromkeys(short, "string")).astype(dict.fromkeys(short, "Float64"))
    if list(frame.columns) == [0, 1, 2]:
        frame = frame.set_axis(PARTS, axis="columns")
    return list(frame.convert_dtypes().to_dict("records"))


def read(
    items: Sequence[Any],
    name: str,
    format: str | None,
    default: str,
    selection: Selection = DEFAULT_SELECTION,
) -> Iterator[Example | UserError]:
    """Yield the objects' items.

    Item N has the path `name[N]`. `format` is that of any strings; one with no signs is `default`. Each
    object is one item, unless the objects are the rows of a table, or a `group` cuts them up.
    """
    if _may_be_rows(items, selection) and records.are_rows(_record(items[0], name), selection):
        rows = (_record(item, f"{name}[{i}]") for i, item in enumerate(items))
        yield from records.read(rows, name, selection)
        return
    prepared = [_prepare(item, f"{name}[{i}]", format, default, selection) for i, item in enumerate(items)]
    layout = _layout(each.text for each in prepared if isinstance(each, Written) and each.format == "conllu")
    for i, (item, each) in enumerate(zip(items, prepared, strict=True)):
        place = f"{name}[{i}]"
        found = _read_written(each, layout, place, selection) if isinstance(each, Written) else each
        for example in found if found and selection.group else [_only(found, place)]:
            if isinstance(example, UserError):  # a line means something only in a string
                yield example if isinstance(item, str) else UserError(example.cause, place)
            elif isinstance(item, Example):
                yield replace(example, format=item.format, path=item.path or place, line=item.line)
            else:  # with no id, it is numbered as in a file
                has_id = example.id not in ("1", Path(place).name)
                yield replace(example, id=example.id if has_id else str(i + 1), line=None)


def read_entities(items: Sequence[Any], name: str, selection: Selection) -> list[Example | UserError] | None:
    """Return an item for each object if all are rows with one entity each, and otherwise None."""
    if not _may_be_rows(items, selection):
        return None
    rows = [_record(item, f"{name}[{i}]") for i, item in enumerate(items)]
    if not all(records.are_entities(row, selection) for row in rows):
        return None
    try:
        table, _ = entities.read_groups(rows, name, selection)
        found = [table.item([row]) for row in table.rows(rows)]
    except UserError as error:
        return [error] * len(rows)
    return [*[UserError("this row gives the units of the others")] * table.start, *found]


def _may_be_rows(items: Sequence[Any], selection: Selection) -> bool:
    """Judged by the first one's keys, which spares a whole graph the conversion of its values."""
    are_records = bool(items) and all(isinstance(item, Mapping) for item in items)
    return are_records and (bool(selection.subject) or not {"nodes", "edges"} <= items[0].keys())


def _only(found: ObjectItems, place: str) -> Example | UserError:
    for item in found:
        if isinstance(item, UserError):
            return item
    if len(found) != 1:
        return UserError(f"this holds {len(found) or 'no'} graphs, and an item must be one", place)
    return found[0]


def _prepare(
    item: Any, place: str, format: str | None, default: str, selection: Selection
) -> Written | ObjectItems:
    """Return an object's text in some format, or else its items."""
    try:
        if isinstance(item, str):
            limits.require_characters([item], place)
            return Written(
                item, format_of_graphs(Source.of_text(item, place, selection), format, default).name
            )
        return _written(item, place) or list(_items(item, place, selection))
    except UserError as error:
        return [error]
    except MALFORMED as error:
        return [UserError(f"this {type(item).__name__} is malformed ({error})", place)]


def _written(item: Any, place: str) -> Written | None:
    if isinstance(item, Example | Graph):
        return Written(jsonl.dumps(item if isinstance(item, Example) else Example("1", item)), "jsonl")
    if isinstance(item, penman.Graph):  # AMR's model knows that `:consist-of` is not an inverse
        return Written(penman.encode(item, model=amr_model), "amr")
    if isinstance(item, penman.Tree):
        return Written(penman.format(item), "amr")
    if hasattr(item, "to_list") and hasattr(item, "children"):  # `conllu`'s tree
        item = item.to_list()
    if not is_frame(item) and tokens.is_tree(item):
        return Written(tokens.as_conllu(item, place), "conllu")
    return None


def _items(item: Any, place: str, selection: Selection) -> Iterable[Example | UserError]:
    if is_frame(item):
        rows = [_record(row, place) for row in records_of_frame(item)]
        if rows and records.are_rows(rows[0], selection):
            selection = replace(selection, group=selection.group or "file")
        return records.read(rows, place, selection)
    if node_link.is_graph(item):
        return _as("networkx", node_link.read_graph(item, place, selection))
    if node_link.is_node_link(item):
        return _as("node-link", node_link.of_node_link(item, place, selection))
    if hasattr(item, "triples") and hasattr(item, "serialize"):  # rdflib's graph
        statements = item.triples((None, None, None))
        return _as("rdf", rdf.read_statements(statements, place, selection.group or "file"))
    if isinstance(item, Mapping):
        return records.read([_record(item, place)], place, selection)
    if isinstance(item, list | tuple | set | frozenset):
        return notations.read_list(list(item), Origin(place), selection.group)
    raise UserError(f"a graph must be {KINDS}, and this is of type {type(item).__name__}", place)


def _as(format: str, items: Iterable[Example | UserError]) -> ObjectItems:
    return [replace(item, format=format) if isinstance(item, Example) else item for item in items]


def _record(item: Mapping[Any, Any], place: str) -> Record:
    try:
        return Record({str(key): _plain(value) for key, value in item.items()}, place)
    except RecursionError:
        return Record({}, place, fault=limits.too_many("levels of nesting", limits.NESTING))


def _plain(value: Any) -> Any:
    """Return the value with arrays as lists, and pandas' marks of a gap as None."""
    if type(value) in (str, int):
        return value
    if getattr(value, "ndim", 0) > 0:
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    return None if not isinstance(value, str) and is_absent(value) else value


def _layout(texts: Iterable[str]) -> str:
    """Return `sr` if the sentences' rows are shuffled, and otherwise `treebank`."""
    lines = (line for text in texts for line in Source.of_text(text + "\n\n", "").lines)
    first = next((item for item in conllu.read(lines, "") if isinstance(item, Example)), None)
    return "sr" if first and not first.graph.ordered else "treebank"


def _read_written(written: Written, layout: str, place: str, selection: Selection) -> ObjectItems:
    format = FORMATS[layout if written.format == "conllu" else written.format]
    try:
        limits.require_characters([written.text], place)
        return list(format.examples(Source.of_text(written.text, place, selection)))
    except UserError as error:
        return [error]
