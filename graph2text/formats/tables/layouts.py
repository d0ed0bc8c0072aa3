"""The roles of the columns in a table of triples, or of SPARQL results."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from graph2text.core.errors import option
from graph2text.formats.files.selection import Selection
from graph2text.formats.tables.record import Record, find_key, listed, require_key
from graph2text.formats.tables.rules import ColumnRules
from graph2text.formats.terms import IRI, Term, spell, term_of, unquoted
from graph2text.values.columns import Column, Role
from graph2text.values.keys import key_words

logger = logging.getLogger(__name__)

PARTS = ("subject", "predicate", "object")
PREDICATES = ("predicate", "property", "relation", "relationship", "pred", "rel", "p")
# The names of the three columns, best first. A vague name such as `type` counts only beside its partners.
NAMINGS = (
    (("subject", "head", "subj", "s"), PREDICATES, ("object", "tail", "obj", "o")),
    (("source", "from"), (*PREDICATES, "label", "type"), ("target", "to")),
    (("subject", "entity", "item"), (*PREDICATES, "prop", "attribute"), ("value", "object")),
)
DIRECTIONS = ("directed", "undirected")
IDS = ("id", "graph_id", "graph id")
TEXT = re.compile(r"text[ _]?[0-9]*")
OTHER_TEXT = re.compile(r"(sentence|reference|ref)[ _]?[0-9]*")
# What a further column may say of its triple, by the words of its header.
DETAILS = {
    "negated": re.compile("(is )?(negated|negative)|negation|neg|not"),
    "holds": re.compile("polarity|holds|(is )?(true|asserted)|truth( value)?"),
    "unit": re.compile("((object|value) )?(units?|currency)|uom"),
    "language": re.compile("lang(uage)?"),
    "datatype": re.compile("data ?type"),
    "from": re.compile("start( (date|time|year))?|since|valid from"),
    "until": re.compile("end( (date|time|year))?|until|valid (to|until)"),
    "at": re.compile("date|year|timestamp|point in time"),
}
# These are about the record and not about its fact, so the fact is true without them.
BOOKKEEPING = re.compile(
    r"weight|split|category|column 1|unnamed: 0|index|.+ (id|ID)"
    r"|(subject|head|object|tail|source|target) (type|class)"
)


class TermColumn(NamedTuple):
    """SPARQL results may give `item` as an IRI, and its name as `itemLabel`. Either may be missing."""

    name: str
    label_name: str | None = None

    def term(self, fields: Mapping[str, Any]) -> Term | None:
        term = term_of(fields.get(self.name))
        label = term_of(fields.get(self.label_name)) if self.label_name else None
        if label is None or label == term or label.kind == "iri":
            return term or label
        return Term(unquoted(label).label, "named", (term.key or term.label) if term else "")


class TripleLayout(NamedTuple):
    subject: TermColumn
    predicate: TermColumn | None  # None if each row is an entity, whose columns are its predicates
    objects: list[TermColumn]
    id: str | None
    texts: list[str]
    details: dict[str, str]  # the column of each of DETAILS
    skipped: list[str]

    def columns(self) -> list[Column]:
        """Return the columns that are not the objects of one predicate."""
        roles: dict[str | None, Role] = {self.id: "id", self.subject.name: "subject"}
        if self.predicate:
            roles |= {self.predicate.name: "predicate", self.objects[0].name: "object"}
        roles |= dict.fromkeys(self.texts, "reference")
        roles |= dict.fromkeys(self.skipped, "skipped")
        roles |= dict.fromkeys(self.details.values(), "detail")
        return [Column(name, role, kind="name") for name, role in roles.items() if name]


def triple_columns(keys: Sequence[str]) -> list[TermColumn] | None:
    return list(_triple_columns(tuple(keys))) or None


@lru_cache(maxsize=16)  # called several times for each row of a request
def _triple_columns(keys: tuple[str, ...]) -> list[TermColumn]:
    for naming_of_parts in NAMINGS:
        columns = [column for names in naming_of_parts if (column := _column(names, keys))]
        if len(columns) == 3 and not _are_transactions(columns, keys):
            return columns
    return []


def _are_transactions(columns: list[TermColumn], keys: Sequence[str]) -> bool:
    """Return whether `from`, `type` and `to` are columns of an entity, as they are beside `amount`."""
    others = [key_words(key) for key in keys if key not in (column.name for column in columns)]
    usual = [*DETAILS.values(), BOOKKEEPING, TEXT, OTHER_TEXT, re.compile("ID|graph ID")]
    is_vague = [column.name.lower() for column in columns] == ["from", "type", "to"]
    return is_vague and not all(any(header.fullmatch(words) for header in usual) for words in others)


def _column(names: Sequence[str], keys: Sequence[str]) -> TermColumn | None:
    for name in names:
        key = find_key([name], keys)
        label_key = find_key([f"{name}Label", f"{name}_label", f"{name} label"], keys)
        if key or label_key:
            return TermColumn(key or name, label_key)
    return None


def sparql_subject(first: Record, selection: Selection) -> str | None:
    """Return the subject's column if the rows are a query's results, which repeat their entities."""
    keys = list(first.fields)
    key = find_key([selection.subject], keys) if selection.subject else next(iter(keys), None)
    if key is None:
        return None
    cell, stem = first.fields[key], key.removesuffix("Label")
    is_iri = IRI.fullmatch(spell(cell)) and re.search(r"^<|/(resource|entity)/", spell(cell))
    is_labelled = f"{stem}Label" in keys and (
        stem not in keys or re.match("<|http|Q[0-9]", spell(first.fields[stem]))
    )
    return key if isinstance(cell, Term) or is_iri or is_labelled else None


def layout_of(
    record: Record, selection: Selection, rules: ColumnRules, is_first: bool = True
) -> TripleLayout | None:
    """Return the columns' roles, if they fit. With `selection.subject`, the rows are SPARQL results."""
    skipped = [key for key in record.fields if rules[key].skip]
    keys = [key for key in record.fields if key not in skipped]
    id_key, texts = find_key(IDS, keys), [key for key in keys if TEXT.fullmatch(key.lower())]
    if keys and selection.text_key and (is_first or find_key([selection.text_key], keys)):
        texts = [require_key("text_key", selection.text_key, keys, record)]
    if selection.subject:
        subject = find_key([selection.subject], keys)
        others = [key for key in keys if key not in texts]
        return _sparql_layout(others, subject, id_key, texts, skipped) if subject else None
    if not (columns := triple_columns(keys)):
        return None
    for column in columns:
        if f"{column.name} 2" in keys:
            raise record.error(
                f"the header has two columns `{column.name}`; give each triple a row of its own"
            )
    others = [key for key in keys if OTHER_TEXT.fullmatch(key.lower()) or TEXT.fullmatch(key.lower())]
    unread = [key for key in others if key not in texts]
    if texts and unread:
        cause = (
            f"the texts are in `{texts[0]}`, so `{unread[0]}` is not read; if it has more, name it `text2`"
        )
        logger.warning("%s: %s", record.path, cause)
    placed = {id_key, *texts, *others, *(name for column in columns for name in column)}
    details, left_out = _details([key for key in keys if key not in placed], record)
    return TripleLayout(
        columns[0], columns[1], [columns[2]], id_key, texts or others, details, skipped + left_out
    )


def _details(keys: list[str], record: Record) -> tuple[dict[str, str], list[str]]:
    """Return the further columns that are read, and those that are not.

    Any other might change a fact's meaning.
    """
    details: dict[str, str] = {}
    left_out, unplaced = [], []
    for key in keys:
        words, cell = key_words(key), spell(record.fields[key])
        role = next((role for role, header in DETAILS.items() if header.fullmatch(words)), None)
        role = "direction" if cell.lower() in DIRECTIONS else role
        if role and role not in details:
            details[role] = key
        elif BOOKKEEPING.fullmatch(words):
            left_out.append(key)
        elif not cell and re.fullmatch("column [0-9]+", key):
            details[key] = key  # a row that fills it is refused
        else:
            unplaced.append(key)
    if unplaced:
        raise record.error(
            f"each row is a triple, and it is unclear what {listed(unplaced)} says of it. If the triples "
            f"are true without that, remove it or give it `skip = true` with {option('columns')}. "
            f"If each row is an entity, name its column with {option('subject')}"
        )
    if left_out:
        logger.warning("%s: a triple has no place for %s, which is left out", record.path, listed(left_out))
    return details, left_out


def _sparql_layout(
    keys: list[str], subject: str, id_key: str | None, texts: list[str], skipped: list[str]
) -> TripleLayout:
    """`Label` ends a real name too, as in `recordLabel`. It is SPARQL's if the subject's column has it."""
    stem = subject.removesuffix("Label")
    columns = {}
    for key in keys:
        name = key.removesuffix("Label")
        if name and name != key and (f"{stem}Label" in keys or name in keys):
            columns[name] = TermColumn(name, key)
        else:
            columns.setdefault(key, TermColumn(key))
    subject_column = columns.pop(stem if stem in columns else subject, TermColumn(subject))
    objects = [column for column in columns.values() if column.name != id_key]
    return TripleLayout(subject_column, None, objects, id_key, texts, {}, skipped)
