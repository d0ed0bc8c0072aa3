"""Records that are rows of a table, with one triple or one entity in each."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from graph2text.core.errors import UserError, option, suggest
from graph2text.core.example import Example
from graph2text.formats.files import limits
from graph2text.formats.files.selection import Selection
from graph2text.formats.rdf import naming
from graph2text.formats.terms import Term, is_absent, spell, term_of, unquoted
from graph2text.formats.triples import NOTHING, Origin, Triple, items_of

logger = logging.getLogger(__name__)

PARTS = ("subject", "predicate", "object")
PREDICATES = ("predicate", "property", "relation", "relationship", "pred", "rel", "p")
# The names of the three columns, best first. Vague names such as `type` count only in their usual company.
NAMINGS = (
    (("subject", "head", "subj", "s"), PREDICATES, ("object", "tail", "obj", "o")),
    (("source", "from"), (*PREDICATES, "label", "type"), ("target", "to")),
    (("subject", "entity", "item"), (*PREDICATES, "prop", "attribute"), ("value", "object")),
)
IDS = ("id", "graph_id", "graph id")
TEXT = re.compile(r"text[ _]?[0-9]*")
OTHER_TEXT = re.compile(r"(sentence|reference|ref)[ _]?[0-9]*")


class Record(NamedTuple):
    """A row of a table, or an object of a JSON file."""

    fields: Mapping[str, Any]
    path: str
    line: int | None = None
    table: int = 0  # which table of its file it is in
    fault: str | None = None

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.line)


class Column(NamedTuple):
    """SPARQL results may give `item` as an IRI, and its name as `itemLabel`. Either may be missing."""

    name: str
    label_name: str | None = None

    def term(self, fields: Mapping[str, Any]) -> Term | None:
        term = term_of(fields.get(self.name))
        label = term_of(fields.get(self.label_name)) if self.label_name else None
        if label is None or label == term or label.kind == "iri":
            return term or label
        return Term(unquoted(label).label, "named", (term.key or term.label) if term else "")


class Layout(NamedTuple):
    subject: Column
    predicate: Column | None  # None if each row is an entity, whose columns are its predicates
    objects: list[Column]
    id: str | None
    texts: list[str]


def find_key(wanted: Iterable[str], keys: Iterable[str]) -> str | None:
    """The first wanted key that is there, as it is spelt there."""
    found = {key.casefold(): key for key in keys}
    return next((found[key.casefold()] for key in wanted if key.casefold() in found), None)


def require_key(name: str, wanted: str, keys: Sequence[str], record: Record) -> str:
    """The key that an option names."""
    if wanted in keys:
        return wanted
    if found := find_key([wanted], keys):
        return found
    raise record.error(f"{option(name, wanted)} names no key or column here; {suggest(wanted, keys[:50])}")


def triple_columns(keys: Sequence[str]) -> list[Column] | None:
    for naming_of_parts in NAMINGS:
        columns = [column for names in naming_of_parts if (column := _column(names, keys))]
        if len(columns) == 3:
            return columns
    return None


def _column(names: Sequence[str], keys: Sequence[str]) -> Column | None:
    for name in names:
        key, label_key = (
            find_key([name], keys),
            find_key([f"{name}Label", f"{name}_label", f"{name} label"], keys),
        )
        if key or label_key:
            return Column(key or name, label_key)
    return None


def read(records: Iterable[Record], path: str, selection: Selection) -> Iterator[Example | UserError]:
    """An item's rows may stand anywhere, so all are read before the first item is given."""
    triples = naming.readable(list(_triples(records, selection)))
    naming.warn_of_bare_ids(triples, path)
    for item in items_of(triples, path, selection.group):
        if isinstance(item, Example):
            _warn_of_twins(item)
        yield item


def triples_of_list(rows: Iterable[Sequence[Any]], origin: Origin) -> list[Triple]:
    """Of a graph that is a list of (subject, predicate, object)."""
    triples = []
    for number, row in enumerate(rows):
        parts = [term for cell in row if (term := term_of(cell))] if isinstance(row, list | tuple) else []
        if len(parts) != 3 or len(row) != 3:
            raise origin.error(f"expected a list of (subject, predicate, object), but it holds {row!r:.200}")
        triples.append(_triple(parts[0], parts[1], parts[2], origin._replace(number=number)))
    return naming.readable(triples)


def _triples(records: Iterable[Record], selection: Selection) -> Iterator[Triple]:
    layouts: dict[tuple[str, ...], Layout | None] = {}
    layout, name = None, ""
    sizes, starts = Counter[tuple[int, str]](), dict[tuple[int, str], int | None]()
    for number, record in enumerate(records):
        keys = tuple(record.fields)
        if keys not in layouts:
            layouts[keys] = _layout(record, selection, is_first=layout is None)
        layout = layouts[keys] or layout  # a JSON object may lack a key, as a row may lack a cell
        if layout is None:
            yield Triple(
                NOTHING, NOTHING, NOTHING, Origin(record.path, record.line, number, fault=record.fault)
            )
            continue
        name = (spell(record.fields.get(layout.id)) or name) if layout.id else ""  # or that of the row above
        texts = tuple(text for key in layout.texts for text in _texts(record.fields.get(key)))
        origin = Origin(record.path, record.line, number, (record.table, name) if name else None, texts)
        fault = record.fault or ("this row has no id" if layout.id and not name else None)
        if origin.id:
            sizes[origin.id] += sum(len(cell) + 1 for cell in record.fields.values() if isinstance(cell, str))
            limits.check_size(sizes[origin.id], record.path, starts.setdefault(origin.id, record.line))
        yield from _of_row(record.fields, layout, origin._replace(fault=fault) if fault else origin)


def _texts(value: Any) -> list[str]:
    return [text for text in map(spell, value if isinstance(value, list) else [value]) if text]


def _of_row(fields: Mapping[str, Any], layout: Layout, origin: Origin) -> Iterator[Triple]:
    subject = layout.subject.term(fields)
    if layout.predicate is None:
        facts = list(_facts(fields, layout.objects))
        missing = None if subject else f"`{layout.subject.name}`"
    else:
        predicate, target = layout.predicate.term(fields), layout.objects[0].term(fields)
        facts = [(predicate, target)] if predicate and target else []
        missing = None if subject and facts else PARTS[(subject, predicate, target).index(None)]
        if origin.texts and origin.id and not (subject or predicate or target):
            missing = None  # a further text for its item
    if missing and not origin.fault:
        origin = origin._replace(fault=f"this row has no {missing}")
    for predicate, target in facts or [(NOTHING, NOTHING)]:
        yield _triple(subject or NOTHING, predicate, target, origin)


def _triple(subject: Term, predicate: Term, target: Term, origin: Origin) -> Triple:
    return Triple(subject, predicate, unquoted(target) if predicate.kind == "iri" else target, origin)


def _facts(fields: Mapping[str, Any], columns: list[Column]) -> Iterator[tuple[Term, Term]]:
    for column in columns:
        if term := column.term(fields):
            yield Term(column.name), term
        else:
            yield from facts_of(column.name, fields.get(column.name))


def facts_of(name: str, value: Any) -> Iterator[tuple[Term, Term]]:
    """A list gives a fact for each member, and an object a fact for each key."""
    if term := term_of(value):
        yield Term(name), term
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from facts_of(f"{name} {key}", inner)
    elif isinstance(value, list | tuple):
        for member in value:
            yield from facts_of(name, member)
    elif not is_absent(value):
        logger.warning("`%s` holds a value of type %s, which is left out", name, type(value).__name__)


def _layout(record: Record, selection: Selection, is_first: bool) -> Layout | None:
    keys = list(record.fields)
    if not keys:
        return None
    id_key, texts = find_key(IDS, keys), [key for key in keys if TEXT.fullmatch(key.lower())]
    if selection.text_key and (is_first or find_key([selection.text_key], keys)):
        texts = [require_key("text_key", selection.text_key, keys, record)]
    if selection.subject:
        if not is_first and not find_key([selection.subject], keys):
            return None
        subject = require_key("subject", selection.subject, keys, record)
        return _entity_layout([key for key in keys if key not in texts], subject, id_key, texts)
    if not (columns := triple_columns(keys)):
        return None
    for column in columns:
        if f"{column.name} 2" in keys:
            raise record.error(
                f"the header has two columns `{column.name}`; give each triple a row of its own"
            )
    others = [] if selection.text_key else [key for key in keys if OTHER_TEXT.fullmatch(key.lower())]
    if texts and others:
        cause = (
            f"the texts are in `{texts[0]}`, so `{others[0]}` is not read; if it has more, name it `text2`"
        )
        logger.warning("%s: %s", record.path, cause)
    return Layout(columns[0], columns[1], [columns[2]], id_key, texts or others)


def _entity_layout(keys: list[str], subject: str, id_key: str | None, texts: list[str]) -> Layout:
    """`Label` ends a real name too, as in `recordLabel`. It is SPARQL's if the subject's column has it."""
    stem = subject.removesuffix("Label")
    is_sparql = f"{stem}Label" in keys
    columns = {}
    for key in keys:
        name = key.removesuffix("Label")
        if name and name != key and (is_sparql or name in keys):
            columns[name] = Column(name, key)
        elif key:
            columns.setdefault(key, Column(key))
    subject_column = columns.pop(stem if stem in columns else subject, Column(subject))
    return Layout(subject_column, None, [c for c in columns.values() if c.name != id_key], id_key, texts)


def _warn_of_twins(example: Example) -> None:
    """Tables are typed, and a slip would split an entity in two."""
    seen: dict[str, str] = {}
    for node in example.graph.nodes:
        label = node.label
        first = seen.setdefault(normalize("NFKC", label).casefold().replace("_", " ").rstrip("."), label)
        if first != label:
            cause = f"`{first}` and `{label}` are read as two entities; if they are one, spell them alike"
            logger.warning("%s", example.error(cause))
