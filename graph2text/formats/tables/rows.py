"""Rows that join into items: those with a triple in each, and the results of a SPARQL query."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.formats.files import limits
from graph2text.formats.files.selection import Selection
from graph2text.formats.rdf import naming
from graph2text.formats.tables import inference
from graph2text.formats.tables.cells import unit_id
from graph2text.formats.tables.layouts import PARTS, TripleLayout, layout_of
from graph2text.formats.tables.record import SAMPLE, Record, sampled
from graph2text.formats.tables.rules import ColumnRules
from graph2text.formats.terms import Term, is_absent, literal, spell, term_of, unquoted
from graph2text.formats.triples import NOTHING, Origin, TripleOfTerms, items_of, streamed_items
from graph2text.values import keys
from graph2text.values.columns import Column
from graph2text.values.numbers import read_amount, with_unit
from graph2text.values.reading import ANSWERS, read_text
from graph2text.values.units import unit_of
from graph2text.values.value import Property

logger = logging.getLogger(__name__)

# A label in the notation of RDF, WebNLG, ConceptNet or WordNet, which is typed by that notation.
NOTATION = re.compile(r'["/<].*|.*(_|\^\^|\.[nvasr]\.[0-9]).*|[a-z]+:\S+')
# Whether a cell negates its triple, in a column such as `negated`, and in one such as `polarity`.
_POLARITIES = dict.fromkeys(("neg", "negative", "negated", "not"), True)
_POLARITIES |= dict.fromkeys(("pos", "positive", "affirmed"), False)
NEGATES = {
    "negated": _POLARITIES | ANSWERS | {"x": True},
    "holds": _POLARITIES
    | {cell: not holds for cell, holds in ANSWERS.items()}
    | {"+": False, "-": True, "-1": True},
}


def read(records: Iterable[Record], path: str, selection: Selection) -> Iterator[Example | UserError]:
    """Yield the items. An item's rows may stand anywhere, so all are read before the first is given.

    They wait on disk, unless they are RDF, in which any triple may give another its names.
    """
    rules, columns = ColumnRules(selection.columns), list[Column]()
    sample, triples = sampled(_triples(records, selection, rules, columns))
    types = PredicateTypes(sample, rules, columns)
    rules.check_names([column.name for column in columns], path)
    triples = (typed for triple in triples for typed in types.typed(triple))
    is_rdf = any(t.predicate.kind == "iri" or "blank" in (t.subject.kind, t.object.kind) for t in sample)
    has_texts = any(triple.origin.texts for triple in sample)
    if len(sample) < SAMPLE or is_rdf or (has_texts and selection.group):
        whole = naming.readable(list(triples))
        naming.warn_of_bare_ids(whole, path)
        items = items_of(whole, path, selection.group)
    else:
        naming.warn_of_bare_ids(naming.readable(sample), path)
        items = streamed_items(triples, path, selection.group, has_texts, naming.readable)
    for item in items:
        if isinstance(item, Example):
            _warn_of_twins(item)
            item = replace(item, columns=columns)
        yield item


class PredicateTypes:
    """The objects of one predicate are typed together, as a column is."""

    def __init__(self, sample: Sequence[TripleOfTerms], rules: ColumnRules, columns: list[Column]) -> None:
        objects = defaultdict(list)
        for triple in filter(_is_plain, sample):
            objects[_key(triple.predicate)].append(triple.object.label)
        self.rules = rules
        self.columns = {key: self._settle(key, cells) for key, cells in objects.items()}
        columns += self.columns.values()

    def _settle(self, key: str, cells: list[str]) -> Column:
        rule = self.rules[key]
        column = inference.settle(
            key, cells, rule if rule.split else rule.model_copy(update={"split": False})
        )
        column.role = "skipped" if rule.skip else "fact"
        return column

    def typed(self, triple: TripleOfTerms) -> Iterator[TripleOfTerms]:
        """Yield the triple with a typed object. If that is missing, a blank triple holds its item's place."""
        predicate, key = triple.predicate, _key(triple.predicate)
        rule, column = self.rules[key], self.columns.get(key) if _is_plain(triple) else None
        value = column and column.read(triple.object.label)
        if rule.skip or (value and value.kind == "missing" and not value.text):
            if column:
                column.missing += not rule.skip
            yield triple._replace(predicate=NOTHING, object=NOTHING)
            return
        if predicate.meaning and (rule.rename or (column and value and value.unit)):
            name = rule.rename or key
            words = column.words if column and value and value.unit else keys.key_words(name)
            meaning = predicate.meaning._replace(key=name, words=words)
            triple = triple._replace(predicate=Term(meaning.label, meaning=meaning))
        if not column or not value:
            yield triple
            return
        for member in value.parts if value.kind == "list" else [value]:
            is_misfit = member.kind == "text" != column.kind
            is_notation = member.kind in ("name", "text", "code") and NOTATION.fullmatch(member.written)
            if member.kind != "missing" or member.text:
                yield triple._replace(
                    object=Term(member.written, value=None if is_misfit or is_notation else member)
                )


def _key(predicate: Term) -> str:
    return predicate.meaning.key if predicate.meaning else predicate.label


def _is_plain(triple: TripleOfTerms) -> bool:
    target = triple.object
    return bool(triple.predicate.meaning) and target.kind == "plain" and not target.value


def triples_of_list(rows: Iterable[Any], origin: Origin) -> list[TripleOfTerms]:
    """Read a list of (subject, predicate, object), or of objects with a table's keys."""
    triples = []
    for number, row in enumerate(rows):
        origin = origin._replace(number=number)
        record = Record({str(key): row[key] for key in row} if isinstance(row, Mapping) else {}, *origin[:2])
        if layout := layout_of(record, Selection(), ColumnRules(None)):
            found = list(_of_row(record.fields, layout, origin))
            if fault := found[0].origin.fault:
                raise origin.error(fault.replace("this row", f"the triple {row!r:.200}"))
            triples += found
            continue
        parts = [term for cell in row if (term := term_of(cell))] if isinstance(row, list | tuple) else []
        if len(parts) != 3 or len(row) != 3:
            raise origin.error(f"expected a list of (subject, predicate, object), but it holds {row!r:.200}")
        triples.append(_triple(parts[0], parts[1], parts[2], origin))
    return naming.readable(triples)


def _triples(
    records: Iterable[Record], selection: Selection, rules: ColumnRules, columns: list[Column]
) -> Iterator[TripleOfTerms]:
    """Add the table's own columns to `columns`."""
    layouts: dict[tuple[str, ...], TripleLayout | None] = {}
    layout, name = None, ""
    run, size, start = None, 0, None  # id, characters and first line of the current run of rows
    for number, record in enumerate(records):
        names = tuple(record.fields)
        if names not in layouts:
            layouts[names] = layout_of(record, selection, rules, is_first=layout is None)
            if new := layouts[names]:
                columns += [column for column in new.columns() if column not in columns]
        layout = layouts[names] or layout  # a JSON object may lack a key, as a row may lack a cell
        if layout is None:
            yield TripleOfTerms(
                NOTHING, NOTHING, NOTHING, Origin(record.path, record.line, number, fault=record.fault)
            )
            continue
        # A blank id continues the row above.
        name = (spell(record.fields.get(layout.id)) or name) if layout.id else ""
        texts = tuple(text for key in layout.texts for text in _texts(record.fields.get(key)))
        origin = Origin(record.path, record.line, number, (record.table, name) if name else None, texts)
        fault = record.fault or ("this row has no id" if layout.id and not name else None)
        if origin.id != run:
            run, size, start = origin.id, 0, record.line
        if origin.id:
            size += sum(len(cell) + 1 for cell in record.fields.values() if isinstance(cell, str))
            limits.check_size(size, record.path, start)
        yield from _of_row(record.fields, layout, origin._replace(fault=fault) if fault else origin)


def _texts(value: Any) -> list[str]:
    return [text for text in map(spell, value if isinstance(value, list) else [value]) if text]


def _of_row(fields: Mapping[str, Any], layout: TripleLayout, origin: Origin) -> Iterator[TripleOfTerms]:
    subject, fault = layout.subject.term(fields), None
    if layout.predicate is None:
        facts = list(_facts(fields, layout))
        missing = None if subject else f"`{layout.subject.name}`"
    else:
        predicate, target = layout.predicate.term(fields), layout.objects[0].term(fields)
        details = {role: text for role, key in layout.details.items() if (text := spell(fields.get(key)))}
        facts = [_detailed(predicate, target, details, layout)] if predicate and target else []
        missing = None if subject and facts else PARTS[(subject, predicate, target).index(None)]
        if origin.texts and origin.id and not (subject or predicate or target):
            missing = None  # a further text for its item
        for role in details:
            if role.startswith("column "):
                fault = f"this row has a value in {role}, which has no header; name that column or remove it"
            elif role in NEGATES and details[role].lower() not in NEGATES[role]:
                fault = (
                    f"`{layout.details[role]}` must be true or false, and here it is `{details[role][:40]}`"
                )
    if (missing or fault) and not origin.fault:
        origin = origin._replace(fault=fault or f"this row has no {missing}")
    for predicate, target in facts or [(NOTHING, NOTHING)]:
        yield _triple(subject or NOTHING, predicate, target, origin)


def _detailed(
    predicate: Term, target: Term, details: dict[str, str], layout: TripleLayout
) -> tuple[Term, Term]:
    """Return the predicate and the object, with what the row's other cells say of them."""
    negated = any(NEGATES[role].get(details[role].lower()) for role in NEGATES.keys() & details.keys())
    meaning = Property(
        predicate.label,
        keys.key_words(predicate.label),
        negated,
        details.get("direction", "").lower() == "undirected",
        layout.objects[0].name,
        tuple(
            (when, read_text(details[when], "date")) for when in ("from", "until", "at") if when in details
        ),
    )
    if meaning.label != predicate.label or predicate.kind == "plain":
        predicate = Term(meaning.label, meaning=meaning)
    if unit := unit_id(details.get("unit", "")):
        amount = read_amount(target.label)
        label = f"{target.label} {unit_of(unit).label}"
        if not (amount and amount.unit) and target.label not in inference.ANY_MARK:
            target = Term(label, value=amount and with_unit(amount, unit))
    elif "language" in details or "datatype" in details:
        target = literal(target.label, details.get("language"), details.get("datatype"))
    return predicate, target


def _triple(subject: Term, predicate: Term, target: Term, origin: Origin) -> TripleOfTerms:
    return TripleOfTerms(subject, predicate, unquoted(target) if predicate.kind == "iri" else target, origin)


def _facts(fields: Mapping[str, Any], layout: TripleLayout) -> Iterator[tuple[Term, Term]]:
    for column in layout.objects:
        if term := column.term(fields):
            meaning = Property(column.name, keys.key_words(column.name), column=column.name)
            yield Term(column.name, meaning=meaning), term
        else:
            yield from facts_of(column.name, fields.get(column.name))


def facts_of(name: str, value: Any) -> Iterator[tuple[Term, Term]]:
    """Yield a value's facts: one for each member of a list, and for each key of an object."""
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


def _warn_of_twins(example: Example) -> None:
    """Warn of two spellings of one name, which would split an entity in two."""
    seen: dict[str, str] = {}
    for node in example.graph.nodes:
        label = node.label
        first = seen.setdefault(normalize("NFKC", label).casefold().replace("_", " ").rstrip("."), label)
        if first != label and not (node.value and node.value.kind == "flag"):
            cause = f"`{first}` and `{label}` are read as two entities; if they are one, spell them alike"
            logger.warning("%s", example.error(cause))
