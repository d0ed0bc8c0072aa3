"""Graphs whose nodes and edges have attributes, as NetworkX's and Neo4j's do, turned into triples."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.formats import terms
from graph2text.formats.datasets import records
from graph2text.formats.files.selection import Selection
from graph2text.formats.rdf import naming
from graph2text.formats.tables.rows import facts_of, find_key
from graph2text.formats.terms import Term, is_absent, spell
from graph2text.formats.triples import Origin, Triple, items_of

logger = logging.getLogger(__name__)

NAME_KEYS = ("name", "title", "label")


class Vertex(NamedTuple):
    attributes: Mapping[str, Any]
    fallback: Term  # what it is called if no attribute names it


class Link(NamedTuple):
    source: Hashable
    label: Any
    target: Hashable
    attributes: Mapping[str, Any]
    line: int | None = None


def read(
    vertices: Mapping[Hashable, Vertex], links: Iterable[Link], path: str, selection: Selection
) -> Iterator[Example | UserError]:
    """Each edge is a triple, and so is each attribute of a node but its name."""
    origin, wanted = Origin(path), (selection.subject, *NAME_KEYS) if selection.subject else NAME_KEYS
    if selection.subject and not any(find_key([selection.subject], v.attributes) for v in vertices.values()):
        keys = list(dict.fromkeys(key for vertex in vertices.values() for key in vertex.attributes))
        cause = f"{option('subject', selection.subject)} names no attribute"
        raise origin.error(f"{cause}; the nodes have {records.listed(keys) or 'none'}")
    named, of_nodes = {}, []
    for number, (key, vertex) in enumerate(vertices.items()):
        attributes = {name: value for name, value in vertex.attributes.items() if not is_absent(value)}
        name_key = find_key(wanted, [name for name, value in attributes.items() if spell(value)])
        if name_key:
            named[key] = Term(spell(attributes.pop(name_key)), "named", f"node {number}")
        else:
            named[key] = vertex.fallback._replace(key=vertex.fallback.key or f"node {number}")
        for name, value in attributes.items():
            of_nodes += [(named[key], predicate, _value(term)) for predicate, term in facts_of(name, value)]
    facts = [*_of_links(links, named, path), *of_nodes]
    if not facts:
        raise origin.error("this graph has no edges, and its nodes have no attributes but names")
    if alone := set(named.values()) - {term for fact in facts for term in fact}:
        example = min(term.label for term in alone)
        logger.warning(
            "%s: nodes with no edge or attribute are left out: %d, such as `%s`", path, len(alone), example
        )
    triples = [Triple(*fact, Origin(path, None, number)) for number, fact in enumerate(facts)]
    return items_of(naming.readable(triples), path, selection.group or "file")


def _value(term: Term) -> Term:
    return terms.literal(term.key if term.kind == "iri" else term.label)


def _of_links(
    links: Iterable[Link], named: Mapping[Hashable, Term], path: str
) -> Iterator[tuple[Term, Term, Term]]:
    left_out: dict[str, None] = {}
    for link in links:
        for end in (link.source, link.target):
            if end not in named:
                raise UserError(
                    f"an edge leads to `{end}`, which is the id of no node; export its node too",
                    path,
                    link.line,
                )
        source, target = named[link.source], named[link.target]
        keys = [key for key, value in link.attributes.items() if not is_absent(value)]
        if not (predicate := terms.term_of(link.label)):
            has = f"has only {records.listed(keys)}" if keys else "has no label"
            cause = f"the edge from `{source.label}` to `{target.label}` {has}"
            raise UserError(f"{cause}; give its relation as the attribute `label`", path, link.line)
        left_out |= dict.fromkeys(keys)
        yield source, predicate, target
    if left_out:
        logger.warning(
            "%s: a triple has no attributes, so the edges' %s are left out",
            path,
            records.listed(list(left_out)),
        )
