"""The project's own format: one JSON object a line.

{"id": "1", "nodes": ["sleep-01", "cat"], "edges": [[0, "ARG0", 1]], "text": "The cat sleeps."}
"""

import datetime
import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, StrictInt, ValidationError

from graph2text.core.errors import UserError, option
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.core.sentence import View, spelt
from graph2text.formats.datasets.typed_json import MeaningRecord, ValueRecord, meaning_as_json, value_as_json
from graph2text.formats.files import limits
from graph2text.formats.files.lines import Lines
from graph2text.formats.terms import spell

EXAMPLE = '{"nodes": ["kiln", "clay"], "edges": [[0, "fires", 1]]}'

T = TypeVar("T")
# Collecting all of a long list's errors would take gigabytes.
List = Annotated[list[T], Field(fail_fast=True)]


def _without_nulls(fields: Any) -> Any:
    """Drop the nulls that table libraries write for missing values."""
    if isinstance(fields, dict) and None in fields.values():
        return {key: value for key, value in fields.items() if value is not None}
    return fields


class NodeRecord(BaseModel, defer_build=True):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)
    label: str
    constant: bool = False
    alignment: List[NonNegativeInt] = []
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    relation: str = "root"
    lin: int = Field(default=0, gt=-(10**9), lt=10**9)
    form: str | None = None
    position: NonNegativeInt | None = None
    space_after: bool = True
    token: str | None = None
    token_words: int = Field(default=1, ge=1)
    omitted: bool = False


class TextRecord(BaseModel, defer_build=True):
    """All that scoring needs, and so all that a line of `decode --json` must have."""

    text: str | List[str] | None = None
    nodes: Any = None

    def texts(self) -> list[str]:
        texts = [self.text] if isinstance(self.text, str) else self.text or []
        return [" ".join(text.split()) for text in texts if text.strip()]


def _labelled(node: Any) -> Any:
    if isinstance(node, dict):
        return _without_nulls(node)
    return {"label": spell(node) if isinstance(node, bool | datetime.date) else node}


def _typed(edge: Any) -> Any:
    if isinstance(edge, list) and len(edge) == 4 and edge[3] in ("", "full", "connected"):
        raise ValueError(f"`{edge[3]}` cannot be an edge's type; choose another name")
    return [*edge, "default"] if isinstance(edge, list) and len(edge) == 3 else edge


class GraphRecord(TextRecord):
    id: str | int | None = None
    nodes: List[Annotated[NodeRecord, BeforeValidator(_labelled)]] = Field(
        min_length=1, max_length=limits.NODES
    )
    edges: List[Annotated[tuple[StrictInt, str, StrictInt, str], BeforeValidator(_typed)]]
    root: StrictInt | None = None
    ordered: bool | None = None
    levi: bool | None = None
    metadata: dict[str, Any] | None = None
    values: List[ValueRecord | None] | None = None  # one for each node
    meanings: dict[str, MeaningRecord] | None = None  # of the edges' labels


R = TypeVar("R", bound=TextRecord)


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    for count, (number, line) in enumerate(((n, line) for n, line in lines if line.strip()), 1):
        try:
            yield _example(_parse(GraphRecord, line, path, number), str(count), path, number)
        except UserError as error:
            yield error


def example_of(fields: Mapping[str, Any], count: str, path: str, number: int | None) -> Example:
    """Return a parsed record's example. It passes through JSON, so that it can be written again."""
    try:
        line = json.dumps(fields, default=_as_json)
    except (TypeError, ValueError) as error:
        raise UserError(f"this record is malformed ({error})", path, number) from None
    return _example(_parse(GraphRecord, line, path, number), count, path, number)


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's
        return value.tolist()
    if text := spell(value):
        return text
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def _example(record: GraphRecord, count: str, path: str, number: int | None) -> Example:
    graph, name = _graph(record, path, number), count if record.id is None else str(record.id)
    return Example(name, graph, record.texts() or spelt(graph, "text"), record.metadata or {}, path, number)


def read_texts(lines: Lines, path: str, view: View = "text") -> Iterator[list[str]]:
    for number, line in lines:
        if line.strip():
            record = _parse(TextRecord, line, path, number)
            if record.nodes and (view != "text" or record.text is None):
                graph = _graph(_parse(GraphRecord, line, path, number), path, number)
                if texts := spelt(graph, view):
                    yield texts
                    continue
            if record.nodes and view == "lemmas":
                raise UserError(
                    f"{option('lemmas', True)} needs the sentence's words in order, and this item has none",
                    path,
                    number,
                )
            if record.text is None:
                raise UserError("this item has no `text`; add its sentence", path, number)
            yield record.texts()


def dumps(example: Example) -> str:
    graph = example.graph
    record: dict[str, Any] = {
        "id": example.id,
        "nodes": [{"label": n.label, **n.attributes} if n.attributes else n.label for n in graph.nodes],
        "edges": [edge[:3] if edge.type == "default" else edge for edge in graph.edges],
    }
    text = example.texts[0] if len(example.texts) == 1 else example.texts
    values = [node.value and value_as_json(node.value, node.label) for node in graph.nodes]
    labels = [edge.label for edge in graph.edges if edge.label in graph.properties]
    optional = {
        "text": text,
        "root": graph.root,
        "ordered": graph.ordered,
        "levi": graph.levi,
        "metadata": example.metadata,
        "values": any(values) and values,
        "meanings": {label: meaning_as_json(graph.properties[label], label) for label in labels},
    }
    return json.dumps(record | {key: value for key, value in optional.items() if value}, ensure_ascii=False)


def _parse(kind: type[R], line: str, path: str, number: int | None) -> R:
    limits.check_size(len(line), path, number, "line")
    try:
        return kind.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "too_long" and fault["loc"] == ("nodes",):
        raise UserError(limits.too_many("nodes", limits.NODES), path, number)
    if "recursion limit" in fault["msg"]:
        raise UserError(limits.too_many("levels of nesting", limits.NESTING), path, number)
    if "surrogate" in fault["msg"] or "hex escape" in fault["msg"]:
        cause = (
            "an escape such as \\ud83d here is a lone surrogate, which is half a character; mend or remove it"
        )
        raise UserError(cause, path, number)
    if fault["type"] == "missing" and fault["loc"] in (("nodes",), ("edges",)):
        keys = ", ".join(f"`{key[:40]}`" for key in list(fault["input"])[:20]) or "none"
        cause = f"this record has no `{fault['loc'][0]}`; its keys are {keys}. Expected one such as {EXAMPLE}"
        raise UserError(
            f"{cause}, or give {option('format', 'records')} for a data set's layout", path, number
        )
    if fault["type"] == "json_invalid" or not fault["loc"]:
        cause = fault["msg"].replace("at line 1 column", "at column")
        if line.lstrip().startswith("["):
            cause = "this is an array, which `jq -c '.[]'` converts"
        raise UserError(f"each line must be one whole JSON object ({cause})", path, number)
    place = "".join(f"[{part}]" for part in fault["loc"][1:] if isinstance(part, int))
    hint = (
        "; an edge is [source index, label, target index], and may add a type"
        if fault["loc"][0] == "edges"
        else ""
    )
    raise UserError(f"`{fault['loc'][0]}{place}`: {fault['msg']}{hint}", path, number)


def _graph(record: GraphRecord, path: str, number: int | None) -> Graph:
    for place, node in enumerate(record.nodes if record.edges else ()):
        name = getattr(node, "id", place)
        if isinstance(name, int) and name != place:
            cause = (
                f"node {place} has the id {name}, so it is unclear whether edges name nodes by place or by id"
            )
            raise UserError(
                f"{cause}; edges count places from 0, so renumber the ids or remove them", path, number
            )
    for index in (
        record.root or 0,
        *(end for source, _, target, _ in record.edges for end in (source, target)),
    ):
        if not 0 <= index < len(record.nodes):
            cause = f"there is no node {index}; the nodes are numbered from 0 to {len(record.nodes) - 1}"
            raise UserError(cause, path, number)
    if record.values and len(record.values) != len(record.nodes):
        raise UserError(
            "`values` must have one entry for each node; remove it to type them by their labels", path, number
        )
    nodes = [
        Node(
            n.label,
            n.model_dump(exclude={"label"}, exclude_defaults=True),
            value.value(n.label) if value else None,
        )
        for n, value in zip(record.nodes, record.values or [None] * len(record.nodes), strict=True)
    ]
    return Graph(
        nodes,
        list(dict.fromkeys(Edge(*edge) for edge in record.edges)),
        record.root or 0,
        bool(record.ordered),
        bool(record.levi),
        properties={label: meaning.property(label) for label, meaning in (record.meanings or {}).items()},
    )
