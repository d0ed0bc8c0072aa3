"""The formats. To add one, write its reader and give it a record here."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from graph2text.core.errors import UserError
from graph2text.core.plugins import READERS, Registry
from graph2text.core.sentence import View
from graph2text.formats.amr import amr, edges, umr
from graph2text.formats.datasets import json_records, jsonl, records, webnlg
from graph2text.formats.files import safe_xml, text, unread
from graph2text.formats.files.source import FileItems, Source
from graph2text.formats.networks import graph_xml, neo4j, node_link
from graph2text.formats.rdf import lexical, rdf, sparql
from graph2text.formats.tables import parquet, sheets, table
from graph2text.formats.tables.layouts import triple_columns
from graph2text.formats.tables.record import Record, find_key
from graph2text.formats.trees import conllu

Texts = Iterator[list[str]]
Sign = Callable[[Source, bool], bool]  # its second argument is whether the file may be plain sentences

ALL_OPTIONS = ("group", "subject", "graph_key", "text_key", "columns")


@dataclass(frozen=True)
class Format:
    """How a format is known and read. One with no reader only tells where an Example came from."""

    name: str
    tasks: tuple[str, ...] = ()  # the tasks that its graphs suit; empty for all tasks
    recognizes: Sign = lambda source, may_be_text: False  # by default, the user must name it
    read_graphs: Callable[[Source], FileItems] | None = None
    read_texts: Callable[[Source], Texts] | None = None
    read_words: Callable[[Source, View], Texts] | None = None  # for a format with word forms and lemmas
    options: tuple[str, ...] = ()  # the fields of a Selection that its graphs heed
    nests: bool = False  # its graphs may be written in other formats, and each Example says in which
    is_corpus: bool = False  # its sentences are references, and hardly a model's outputs
    read_records: Callable[[Source], Iterator[Record]] | None = None  # a table's rows, as they are
    # A test of the first line alone. Where sentences are expected, reading further would hold up a pipe.
    may_open: Callable[[Source], bool] = lambda source: True
    graphs_are_in: str = ""  # the format that reads the graphs of a file with this one's signs

    def examples(self, source: Source) -> FileItems:
        if self.read_graphs is None:
            raise UserError(f"this holds sentences ({self.name}) and no graphs", source.path)
        for item in self.read_graphs(source):
            yield item if self.nests or isinstance(item, UserError) else replace(item, format=self.name)

    def texts(self, source: Source, view: View = "text") -> Texts:
        if self.read_words:
            return self.read_words(source, view)
        if self.read_texts is None:
            raise UserError(f"this holds graphs ({self.name}) and no sentences", source.path)
        return self.read_texts(source)


def opens_with(pattern: str | re.Pattern[str]) -> Sign:
    """Return a sign in the comments at the top, or in the first line after them."""
    return lambda source, _: any(re.match(pattern, line) for line in source.opening)


def has_root(name: str) -> Sign:
    return lambda source, _: safe_xml.root_of(source) == name


def _is_own_json(source: Source, may_be_text: bool) -> bool:
    """Return whether the lines have nodes and edges, or only a text, or no keys at all."""
    if not (
        json_records.recognizes(source)
        and source.first_line.startswith("{")
        and json_records.is_lines(source)
    ):
        return False
    keys, selection = list(json_records.first_object(source)), source.selection
    if find_key(selection.keys, keys):
        return False
    if may_be_text and "text" in keys and not find_key(records.GRAPH_KEYS, keys):
        return not triple_columns(keys)
    return not keys or "nodes" in keys or "edges" in keys


def _trees(name: str, shuffled: bool | None) -> Format:
    return Format(
        name,
        ("sr", "nmt"),
        read_graphs=lambda source: conllu.read(source.lines, source.path, shuffled),
        read_words=lambda source, view: conllu.read_texts(source.lines, source.path, view, shuffled),
    )


def _records(name: str, recognizes: Sign, read_records: Callable[[Source], Iterator[Record]]) -> Format:
    return Format(
        name,
        ("kg",),
        recognizes,
        lambda source: records.read(read_records(source), source.path, source.selection),
        lambda source: records.read_texts(read_records(source), source.path, source.selection),
        options=ALL_OPTIONS,
        nests=True,
        read_records=read_records,
    )


_triples = partial(Format, tasks=("kg",), options=("group", "subject"))

# The first that recognises a file wins.
_FORMATS: tuple[Format, ...] = (
    _records("parquet", parquet.recognizes, parquet.read_records),
    replace(
        _records("workbook", sheets.recognizes, sheets.read_records),
        read_graphs=sheets.read,
        read_texts=sheets.read_texts,
        options=(*ALL_OPTIONS, "sheet"),
    ),
    replace(_trees("conllu", None), recognizes=opens_with(conllu.SIGN)),
    _trees("treebank", False),
    _trees("sr", True),
    Format(
        "umr",
        ("amr",),
        opens_with(umr.SIGN),
        lambda source: amr.read(umr.as_penman(source.lines), source.path),
        lambda source: amr.read_texts(umr.as_penman(source.lines), source.path),
        is_corpus=True,
    ),
    Format(
        "amr",
        ("amr",),
        opens_with(amr.SIGN),
        lambda source: amr.read(source.lines, source.path),
        lambda source: amr.read_texts(source.lines, source.path),
        is_corpus=True,
    ),
    _triples("rdf", recognizes=rdf.recognizes, read_graphs=rdf.read, options=("group",)),
    _triples(
        "sparql",
        recognizes=sparql.recognizes,
        read_graphs=sparql.read,
        options=("group", "subject", "text_key", "columns"),
    ),
    _triples(
        "conceptnet",
        recognizes=lexical.recognizes_assertions,
        read_graphs=lexical.read_assertions,
        options=("group",),
    ),
    _triples("neo4j", recognizes=neo4j.recognizes, read_graphs=neo4j.read),
    _triples("graphml", recognizes=has_root("graphml"), read_graphs=graph_xml.read_graphml),
    _triples("gexf", recognizes=has_root("gexf"), read_graphs=graph_xml.read_gexf),
    _triples("networkx"),  # a graph in Python
    _triples(
        "node-link",
        recognizes=lambda source, _: node_link.is_node_link(json_records.first_object(source)),
        read_graphs=node_link.read,
    ),
    Format(
        "jsonl",
        (),
        _is_own_json,
        lambda source: jsonl.read(source.lines, source.path),
        read_words=lambda source, view: jsonl.read_texts(source.lines, source.path, view),
    ),
    _records("records", json_records.recognizes, json_records.read_records),
    Format(
        "webnlg",
        ("kg",),
        lambda source, _: safe_xml.root_of(source) is not None,
        lambda source: webnlg.read(source.lines, source.path),
        lambda source: records.texts_of_items(webnlg.read(source.lines, source.path)),
        is_corpus=True,
    ),
    Format(
        "edges",
        ("amr", "nmt", "kg"),
        opens_with(edges.SIGN),
        lambda source: edges.read(source.lines, source.path),
    ),
    Format(
        "blocks",
        (),
        opens_with(text.BLOCK_LINE),
        read_texts=lambda source: text.read_blocks(source.lines, source.path),
        graphs_are_in="conllu",  # a treebank has the same comments
    ),
    replace(
        _records("table", table.recognizes, table.read_records),
        read_graphs=table.read,
        read_texts=table.read_texts,
        may_open=table.may_open_with,
    ),
    Format(
        "text",
        ("nmt",),
        read_graphs=lambda source: text.read_chains(source.lines, source.path),
        read_texts=lambda source: text.read_plain(source.lines),
    ),
    Format("tabs", read_texts=lambda source: text.read_tabbed(source.lines, source.path)),
    Format("groups", read_texts=lambda source: text.read_groups(source.lines)),
)
FORMATS: Registry[Format] = READERS
for _format in _FORMATS:
    FORMATS.register(_format.name, _format)


@dataclass(frozen=True)
class FormatNames(Iterable[str]):
    """Some of our own, and those of whichever plug-ins there are when they are listed."""

    own: list[str]

    def __iter__(self) -> Iterator[str]:
        return iter([*sorted(self.own), *FORMATS.plugin_names()])


GRAPH_FORMATS = FormatNames([format.name for format in _FORMATS if format.read_graphs])
TEXT_FORMATS = FormatNames([format.name for format in _FORMATS if format.read_texts or format.read_words])


def _plugin_format(source: Source) -> Format | None:
    """Return the plug-in that recognises the file. It comes before our own formats and refusals."""
    formats = (FORMATS[name] for name in FORMATS.plugin_names())
    return next((format for format in formats if format.recognizes(source, False)), None)


def format_of_graphs(source: Source, name: str | None, default: str) -> Format:
    """Return the format that is named, or else the one that the file shows, or else the default."""
    unread.refuse_binary(source)
    if name:
        return FORMATS[name]
    if plugin := _plugin_format(source):
        return plugin
    may_be_text = default == "text"
    if not may_be_text and not (parquet.recognizes(source, False) or sheets.recognizes(source, False)):
        unread.refuse_text(source)
    for format in _FORMATS:
        if (not may_be_text or format.may_open(source)) and format.recognizes(source, may_be_text):
            return FORMATS[format.graphs_are_in or format.name]
    return FORMATS[default]


def format_of_texts(source: Source, name: str | None, outputs: bool = False) -> Format:
    """Return the format of a file of texts. An output is one sentence even if it has a tab."""
    unread.refuse_binary(source)
    if name:
        return FORMATS[name]
    if plugin := _plugin_format(source):
        return plugin
    found = next((format for format in _FORMATS if format.recognizes(source, True)), None)
    return found or FORMATS["tabs" if not outputs and text.is_tabbed(source) else "text"]
