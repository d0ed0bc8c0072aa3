"""Data sets: records with a graph under one key and texts under another, in JSON, Parquet or a table.

    {"input": ["Mira_Holt | birthPlace | Velm"], "target": "Mira Holt was born in Velm."}

The keys of the first record tell whether records are whole graphs, or the rows of a table.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.formats.amr import amr
from graph2text.formats.datasets import jsonl, notations
from graph2text.formats.files.selection import Selection
from graph2text.formats.networks import edge_tables
from graph2text.formats.tables import entities, layouts, rows
from graph2text.formats.tables.record import Record, find_key, listed, require_key
from graph2text.formats.terms import is_absent, spell

logger = logging.getLogger(__name__)

# The keys that data sets use, best first.
GRAPH_KEYS = (
    *("triples", "tripleset", "modified_triple_sets", "modifiedtripleset", "amr", "penman", "graph"),
    *("mr", "meaning_representation", "rdf", "input", "in", "src", "source"),
)
TEXT_KEYS = (
    *("text", "texts", "references", "refs", "target", "reference", "ref", "human_reference", "lex"),
    *("lexicalisations", "annotations", "sentence", "sent", "snt", "sen", "output", "out", "tgt"),
)
ID_KEYS = ("id", "gem_id")


def read(records: Iterable[Record], path: str, selection: Selection) -> Iterator[Example | UserError]:
    first, records = _first(records)
    if first and are_rows(first, selection):
        yield from _read_rows(first, records, path, selection)
        return
    if first and "nodes" not in first.fields and not _graph_key(first, selection):
        raise _no_graph(first)
    if selection.group in ("subject", "file"):
        raise UserError(
            f"each record here is a whole item, so {option('group', selection.group)} cannot apply", path
        )
    texts = TextFinder(selection)
    for number, record in enumerate(records, 1):
        try:
            yield replace(_example(record, str(number), selection, texts), rows=(number - 1,))
        except UserError as error:
            yield error


def _read_rows(
    first: Record, records: Iterable[Record], path: str, selection: Selection
) -> Iterator[Example | UserError]:
    if not selection.subject and edge_tables.recognizes(first):
        return edge_tables.read(records, path, selection)
    if not selection.subject and layouts.triple_columns(list(first.fields)):
        return rows.read(records, path, selection)
    if subject := layouts.sparql_subject(first, selection):
        if not selection.subject:
            logger.info("%s: the rows are about `%s` (choose with %s)", path, subject, option("subject"))
        return rows.read(records, path, replace(selection, subject=subject))
    return entities.read(records, path, selection)


def read_texts(records: Iterable[Record], path: str, selection: Selection) -> Iterator[list[str]]:
    """Yield each item's texts. A record needs no graph here, unless it is a row of a table."""
    first, records = _first(records)
    if first and _are_named_rows(list(first.fields), selection):
        yield from texts_of_items(_read_rows(first, records, path, selection))
        return
    finder = TextFinder(selection)
    for record in records:
        if record.fault:
            raise record.error(record.fault)
        texts, keys = finder.texts(record), list(record.fields)
        if not texts and not find_key([selection.text_key] if selection.text_key else TEXT_KEYS, keys):
            raise record.error(
                f"this has no text among {listed(keys)}; name its key with {option('text_key')}"
            )
        yield texts


def texts_of_items(items: Iterable[Example | UserError]) -> Iterator[list[str]]:
    for item in items:
        if isinstance(item, UserError):
            raise item
        yield item.texts


def are_rows(first: Record, selection: Selection) -> bool:
    """Return whether the records are a table's triples or entities, and not each a whole graph."""
    keys = list(first.fields)
    if selection.graph_key or _are_named_rows(keys, selection):
        return not selection.graph_key
    key = find_key(
        ["nodes", "edges", *GRAPH_KEYS[: GRAPH_KEYS.index("graph")], "meaning_representation"], keys
    )
    if key and not str(first.fields[key]).isdigit():  # a batter's `triples` are a count
        return False
    others = {key.casefold() for key in keys}.difference(GRAPH_KEYS, TEXT_KEYS, ID_KEYS, ["category"])
    is_lone = len(keys) < 2 and not (first.header and others)  # a table may have only one column
    if (find_key(GRAPH_KEYS, keys) and not others) or {"entity", "properties"} <= set(keys) or is_lone:
        return False
    return not any(
        notations.is_graph(value, key.casefold() in GRAPH_KEYS) for key, value in first.fields.items()
    )


def are_entities(first: Record, selection: Selection) -> bool:
    """Return whether the records are a table with one entity a row."""
    are_triples = not selection.subject and (
        edge_tables.recognizes(first) or layouts.triple_columns(list(first.fields))
    )
    return are_rows(first, selection) and not (are_triples or layouts.sparql_subject(first, selection))


def _are_named_rows(keys: Sequence[str], selection: Selection) -> bool:
    return bool(selection.subject or (not selection.graph_key and layouts.triple_columns(keys)))


def _no_graph(record: Record) -> UserError:
    keys = list(record.fields)
    example = find_key(("name", "title", "itemLabel", "label"), keys) or next(iter(keys), "name")
    return record.error(
        f"this record has the keys {listed(keys) or '(none)'}, and no graph is known by those. "
        f"If each row is an entity, say which of them names it, as in {option('subject', example[:40])}. "
        f"If one holds a whole graph, name it with {option('graph_key')}. If each row is a triple, "
        "call them `subject`, `predicate` and `object`"
    )


def _first(records: Iterable[Record]) -> tuple[Record | None, Iterator[Record]]:
    """Return the first record that could be read, and all of them again but the notes."""
    rest, seen = (record for record in records if not record.is_note), []
    for record in rest:
        seen.append(record)
        if record.fields:
            return record, chain(seen, rest)
    return None, iter(seen)


def _graph_key(record: Record, selection: Selection) -> str | None:
    keys = list(record.fields)
    if selection.graph_key:
        return require_key("graph_key", selection.graph_key, keys, record)
    if {"entity", "properties"} <= record.fields.keys():
        return "properties"
    filled = [key for key in keys if not is_absent(record.fields[key])]
    return find_key(GRAPH_KEYS, filled) or find_key(GRAPH_KEYS, keys)


def _example(record: Record, number: str, selection: Selection, finder: "TextFinder") -> Example:
    if record.fault:
        raise record.error(record.fault)
    if not is_absent(record.fields.get("nodes")) and not selection.graph_key:
        example = jsonl.example_of(record.fields, number, record.path, record.line)
        return replace(example, texts=finder.texts(record)) if selection.text_key else example
    if not (key := _graph_key(record, selection)):
        raise _no_graph(record)
    example = notations.read(record.fields[key], key, record)
    texts = finder.texts(record) or example.texts
    name, metadata = spell(record.fields.get(find_key(ID_KEYS, record.fields) or "")), example.metadata
    if example.format == "amr":
        texts = [text for text in map(amr.without_markers, texts) if text]
    elif category := spell(record.fields.get("category")):
        metadata = {"category": category, "triples": len(example.graph.edges)}  # as in WebNLG's XML
    return replace(example, id=name or number, texts=texts, metadata=metadata)


class TextFinder:
    """Finds the texts of one file's records. It warns, once, if a second key holds other texts."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.is_first = True
        self.has_warned = False

    def texts(self, record: Record) -> list[str]:
        keys, wanted = list(record.fields), self.selection.text_key
        if wanted:
            key = require_key("text_key", wanted, keys, record) if self.is_first else find_key([wanted], keys)
            self.is_first = False
            return _texts(record.fields[key], key, record) if key else []
        present = {key.lower(): key for key in keys if key != self.selection.graph_key}
        names = [present[name] for name in TEXT_KEYS if name in present]
        found = [(key, texts) for key in names if (texts := _texts(record.fields[key], key, record))]
        for key, texts in found[1:]:
            if not self.has_warned and not set(texts) <= set(found[0][1]):
                self.has_warned = True
                cause = (
                    f"the texts are taken from `{found[0][0]}`, not `{key}`; choose with {option('text_key')}"
                )
                logger.warning("%s", record.error(cause))
        texts = found[0][1] if found else []
        for key in keys:  # further columns, such as `ref2`
            if key[-1:].isdigit() and key.lower().rstrip("0123456789_ ") in TEXT_KEYS:
                texts = texts + _texts(record.fields[key], key, record)
        return texts


def _texts(value: Any, key: str, record: Record) -> list[str]:
    """Return the texts of a string, a list, or WebNLG's and DART's objects with a `text`."""
    if is_absent(value):
        return []
    if isinstance(value, list | tuple):
        return [text for member in value for text in _texts(member, key, record)]
    if isinstance(value, Mapping) and (inner := find_key(("text", "lex"), map(str, value))):
        texts, languages = value[inner], value.get("lang")
        if isinstance(texts, list) and isinstance(languages, list):  # a translation has the English beside it
            pairs = zip(texts, languages, strict=False)
            texts = [text for text, language in pairs if language not in ("en", "", None)] or texts
        return _texts(texts, key, record)
    if not isinstance(value, str):
        raise record.error(
            f"`{key}` holds {value!r:.80}, which is no text; name the texts' key with {option('text_key')}"
        )
    return [" ".join(value.split())]
