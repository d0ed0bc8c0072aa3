"""Graphs whose nodes and edges have attributes, as NetworkX's and Neo4j's do, turned into triples."""

import logging
import re
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.english.inflection import singular
from graph2text.formats import terms
from graph2text.formats.files.selection import Selection
from graph2text.formats.rdf import naming
from graph2text.formats.rdf.structure import TYPE
from graph2text.formats.tables.layouts import DIRECTIONS
from graph2text.formats.tables.record import find_key, listed
from graph2text.formats.tables.rows import PredicateTypes, facts_of
from graph2text.formats.tables.rules import ColumnRules
from graph2text.formats.terms import Term, is_absent, spell, words_of
from graph2text.formats.triples import NOTHING, Origin, TripleOfTerms, items_of
from graph2text.values.keys import key_words
from graph2text.values.value import Property, Value

logger = logging.getLogger(__name__)

NAME_KEYS = ("name", "title", "label", "full name", "display name")  # as `key_words` spells them
LABEL_KEYS = (
    *("label", "labelE", "relation", "predicate", "relationship", "type", "rel", "name", "kind"),
    *("relation_type", "relationship_type", "rel_type", "edge_type", "interaction"),
)
UNLABELLED = "is connected to"
SENTENCE = re.compile(r"(\S+ ){2,}\S+[.!?]|(\S+ ){7,}\S+|.+[。！？]")
VECTOR = re.compile(r"(?i).*embeddings?")
OPAQUE_ID = re.compile(r"[nv]?[0-9]+|[0-9a-f-]{32,36}")

TermTriple = tuple[Term, Term, Term]


class Vertex(NamedTuple):
    attributes: Mapping[str, Any]
    id: Term | None  # None if the format's ids mean nothing
    kind: str = ""  # a noun for it


class Link(NamedTuple):
    source: Hashable
    target: Hashable
    attributes: Mapping[str, Any]
    label: Any = None  # if it has none, an attribute may be its label
    undirected: bool = False
    line: int | None = None
    row: int | None = None  # if it is a row of a table


class Timed(NamedTuple):
    """The values that an attribute had at different times, each with its qualifiers."""

    values: list[tuple[Any, Mapping[str, str]]]


def read(
    vertices: Mapping[Hashable, Vertex], links: Sequence[Link], path: str, selection: Selection
) -> Iterator[Example | UserError]:
    """Each edge is a triple, and so is each attribute of a node but its name."""
    origin = Origin(path)
    if selection.subject and not any(find_key([selection.subject], v.attributes) for v in vertices.values()):
        keys = list(dict.fromkeys(key for vertex in vertices.values() for key in vertex.attributes))
        cause = f"{option('subject', selection.subject)} names no attribute"
        raise origin.error(f"{cause}; the nodes have {listed(keys) or 'none'}")
    vertices, links = _with_nested(vertices, links)
    nodes, of_nodes, kinds = {}, [], []
    for number, (key, vertex) in enumerate(vertices.items()):
        attributes = _present(vertex.attributes)
        nodes[key] = node = _node(vertex, attributes, f"node {number}", selection.subject)
        of_nodes += [(node, *fact) for name, value in attributes.items() for fact in _facts(name, value)]
        if node.kind == "blank" and vertex.kind:
            kinds.append((node, terms.iri(TYPE), Term(vertex.kind)))
    facts = [*(_of_link(link, nodes, path) for link in links), *_typed(of_nodes, selection)]
    if not facts:
        raise origin.error("this graph has no edges, and its nodes have no attributes but names")
    if alone := set(nodes.values()) - {term for fact in facts for term in fact}:
        example = min(term.label for term in alone)
        logger.warning(
            "%s: nodes with no edge or attribute are left out: %d, such as `%s`", path, len(alone), example
        )
    facts += [fact for fact in kinds if fact[0] not in alone]
    rows = {number: link.row for number, link in enumerate(links) if link.row is not None}
    triples = [TripleOfTerms(*fact, Origin(path, None, rows.get(i, i))) for i, fact in enumerate(facts)]
    return items_of(naming.readable(triples), path, selection.group or "file")


def _with_nested(
    vertices: Mapping[Hashable, Vertex], links: Sequence[Link]
) -> tuple[dict[Hashable, Vertex], list[Link]]:
    """Each object in a list of several becomes a node, so that its values stay together."""
    found, links, waiting = {}, list(links), deque(vertices.items())
    while waiting:
        id, vertex = waiting.popleft()
        attributes = dict(vertex.attributes)
        for key, members in vertex.attributes.items():
            if isinstance(members, list) and len(members) > 1 and all(isinstance(m, dict) for m in members):
                for member in attributes.pop(key):
                    fields = {str(name): value for name, value in member.items()}
                    waiting.append((inner := object(), Vertex(fields, None, singular(key_words(key)))))
                    links.append(Link(id, inner, {}, key))
        found[id] = vertex._replace(attributes=attributes)
    return found, links


def _present(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value for key, value in attributes.items() if not is_absent(value) and not VECTOR.fullmatch(key)
    }


def _node(vertex: Vertex, attributes: dict[str, Any], key: str, subject: str | None) -> Term:
    """The attributes that name it are taken out."""
    keys = {key_words(name): name for name, value in attributes.items() if spell(value)}
    kind = words_of(vertex.kind)
    for wanted in (*([key_words(subject)] if subject else []), *NAME_KEYS, f"{kind} name"):
        if wanted in keys:
            return terms.named(spell(attributes.pop(keys[wanted])), key)
    for given, family in (("first name", "last name"), ("given name", "family name")):
        if given in keys and family in keys:
            return terms.named(
                f"{spell(attributes.pop(keys[given]))} {spell(attributes.pop(keys[family]))}", key
            )
    if vertex.id and not OPAQUE_ID.fullmatch(vertex.id.label):
        return vertex.id._replace(key=vertex.id.key or key)
    for wanted in ("ID", f"{kind} ID", "code"):
        if kind and wanted in keys:  # `order 7`, though some tools keep a name in `id`
            id = spell(attributes.pop(keys[wanted]))
            return terms.named(id if re.fullmatch(r"\D*[a-z]\D*", id) else f"{kind} {id}", key)
    if vertex.id and not kind:
        return Term(vertex.id.label, key=key, value=Value("name", vertex.id.label, f"node {vertex.id.label}"))
    return Term(kind or terms.UNNAMED, "blank", key)


def _facts(name: str, value: Any) -> Iterator[tuple[Term, Term]]:
    """An attribute is a literal, even if it looks like an IRI."""
    for each, times in value.values if isinstance(value, Timed) else [(value, {})]:
        notes = [(key, Term(time)) for key, time in times.items()]
        for predicate, term in facts_of(name, each):
            text = term.key if term.kind == "iri" else term.label
            yield terms.qualified(predicate, notes), terms.literal(text)


def _typed(facts: list[TermTriple], selection: Selection) -> Iterator[TermTriple]:
    """The values of one attribute are typed together, as a table's column is."""
    cells = [
        TripleOfTerms(
            node, key._replace(meaning=key.meaning or _meaning(key.label)), Term(value.label), Origin("")
        )
        for node, key, value in facts
    ]
    types = PredicateTypes(cells, ColumnRules(selection.columns), [])
    for cell in cells:
        for node, key, value, *_ in types.typed(cell):
            if key != NOTHING:
                yield node, key, value._replace(kind="literal")


def _meaning(key: str) -> Property:
    return Property(key, key_words(key))


def _of_link(link: Link, nodes: Mapping[Hashable, Term], path: str) -> TermTriple:
    for end in (link.source, link.target):
        if end not in nodes:
            cause = f"an edge leads to `{end}`, which is the id of no node; export its node too"
            raise UserError(cause, path, link.line)
    source, target, attributes = nodes[link.source], nodes[link.target], _present(link.attributes)
    if re.fullmatch(r"1(\.0*)?", spell(attributes.get("weight"))):  # tools write 1 for an edge with no weight
        del attributes["weight"]
    predicate = terms.term_of(link.label) or _take_label(attributes) or Term(UNLABELLED)
    text = predicate.label.lower()
    has_names = " " in text and all(
        re.search(rf"\b{re.escape(end.label.lower())}\b", text) for end in (source, target)
    )
    is_sentence = has_names or bool(SENTENCE.fullmatch(text))
    if is_sentence and _names_both(predicate.label, source, target):
        meaning = Property(predicate.label, predicate.label, is_sentence=True)
        return source, predicate._replace(meaning=meaning), target
    if is_sentence:
        predicate, attributes = Term(UNLABELLED), {"description": predicate.label} | attributes
    notes = [(key.label, term) for name, value in attributes.items() for key, term in _facts(name, value)]
    return source, terms.qualified(predicate, notes, undirected=link.undirected), target


def _take_label(attributes: dict[str, Any]) -> Term | None:
    """Gephi's tables give an edge's direction as its `type`."""
    for key in [key for key, value in attributes.items() if spell(value).lower() in DIRECTIONS]:
        del attributes[key]
    found = find_key((*LABEL_KEYS, "description"), [key for key, value in attributes.items() if spell(value)])
    return terms.term_of(attributes.pop(found)) if found else None


def _names_both(sentence: str, source: Term, target: Term) -> bool:
    """Whether it has a word of each name, as `Holt flies for Osk.` does for Mira Holt and Osk Air."""
    words = set(re.findall(r"\w+", sentence.lower())) - {"the", "of", "a", "and"}
    names = (term.label.lower() for term in (source, target))
    return all(name in sentence.lower() or words & set(re.findall(r"\w+", name)) for name in names)
