"""Triples from any format, cut into items, and the graph that a set of triples makes."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from graph2text.core.errors import UserError, option
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats.files import limits
from graph2text.formats.files.grouping import grouped
from graph2text.formats.terms import Term

logger = logging.getLogger(__name__)

NOTHING = Term("")  # in place of a part that a row lacks


class Origin(NamedTuple):
    """The row or record that gave a triple, and what else it says."""

    path: str
    line: int | None = None
    number: int = 0  # of the row in its file
    id: tuple[int, str] | None = None  # after the number of its table, as each has ids of its own
    texts: tuple[str, ...] = ()
    fault: str | None = None

    def error(self, cause: str) -> UserError:
        return UserError(cause, self.path, self.line)


class TripleOfTerms(NamedTuple):
    subject: Term
    predicate: Term
    object: Term
    origin: Origin
    owner: Term | None = None  # if the subject is a blank node, the entity that it is a part of

    @property
    def topic(self) -> Term:
        return self.owner or self.subject


def graph_of(triples: Iterable[tuple[str, str, str]]) -> Graph:
    """Return the graph. An entity is one node however often it comes, and a triple counts once."""
    index: dict[str, int] = {}
    edges = [Edge(index.setdefault(s, len(index)), p, index.setdefault(o, len(index))) for s, p, o in triples]
    return Graph([Node(label) for label in index], list(dict.fromkeys(edges)))


def graph_of_terms(triples: Sequence[TripleOfTerms]) -> Graph:
    """Return the graph, in which two entities of one name stay two nodes."""
    index: dict[Term, int] = {}
    subjects = {triple.subject for triple in triples}
    rows: dict[Edge, int] = {}
    for s, p, o, origin, _ in triples:
        if o.value and (untyped := o._replace(value=None)) in subjects:
            o = untyped
        edge = Edge(index.setdefault(s, len(index)), p.label, index.setdefault(o, len(index)))
        rows.setdefault(edge, origin.number)
    nodes = [Node(term.label, {"constant": True} if term.verbatim else {}, term.value) for term in index]
    properties = {p.label: p.meaning for _, p, *_ in triples if p.meaning}
    are_rows = any(property.column for property in properties.values())
    return Graph(nodes, list(rows), properties=properties, rows=list(rows.values()) if are_rows else ())


def items_of(triples: Sequence[TripleOfTerms], path: str, group: str | None) -> Iterator[Example | UserError]:
    """Yield the items, in the order in which they begin.

    With no `group`, ids or else texts say what is one.
    """
    has_texts = any(triple.origin.texts for triple in triples)
    groups: dict[Hashable, list[TripleOfTerms]] = defaultdict(list)
    for triple in triples:
        groups[_key(triple, group, has_texts)].append(triple)
    described = Counter(_described(triple) for triple in triples) if group and has_texts else None
    return _items(groups.values(), path, group, has_texts, described)


def streamed_items(
    triples: Iterable[TripleOfTerms],
    path: str,
    group: str | None,
    has_texts: bool,
    rewrite: Callable[[list[TripleOfTerms]], list[TripleOfTerms]],
) -> Iterator[Example | UserError]:
    """Yield the items of more triples than memory holds. Each item's go to `rewrite` first."""
    groups = map(rewrite, grouped(triples, lambda triple: _key(triple, group, has_texts)))
    return _items(filter(None, groups), path, group, has_texts, None)


def _items(
    groups: Iterable[list[TripleOfTerms]],
    path: str,
    group: str | None,
    has_texts: bool,
    described: Counter[Hashable] | None,
) -> Iterator[Example | UserError]:
    warned = False
    for members in groups:
        origin = members[0].origin
        texts = list(dict.fromkeys(text for triple in members for text in triple.origin.texts))
        if described and texts and not _is_whole(members, described):
            if not warned:
                cause = (
                    f"{option('group', group)} makes items that the texts do not describe; those have none"
                )
                logger.warning("%s", origin.error(cause))
            texts, warned = [], True
        if has_texts and not (texts or group or origin.id):
            yield origin.error(
                "this row has no text, so its item is not known; repeat the text in each of an item's rows, "
                f"add an `id` column, or give {option('group', 'subject')}"
            )
        else:
            item = _item(members, _name(members[0], group, path), texts)
            if group == "file" and isinstance(item, Example) and len(item.graph.nodes) > limits.NODES:
                item = item.error(
                    f"{limits.too_many('nodes', limits.NODES)}, or give {option('group', 'subject')}"
                )
            yield item


def _described(triple: TripleOfTerms) -> Hashable:
    """Return what is common to the triples that one text describes."""
    return triple.origin.id or triple.origin.texts


def _is_whole(members: list[TripleOfTerms], described: Counter[Hashable]) -> bool:
    """Return whether these are all the triples of their texts, and no others' triples."""
    found = Counter(filter(None, map(_described, members)))
    return len(found) == 1 and all(described[key] == count for key, count in found.items())


def _key(triple: TripleOfTerms, group: str | None, has_texts: bool) -> Hashable:
    if group == "file":
        return None
    if group == "row":
        return triple.origin.number
    if group is None and (has_texts or triple.origin.id):
        return _described(triple) or triple.origin.number
    return triple.origin.number if triple.topic == NOTHING else triple.topic


def _name(first: TripleOfTerms, group: str | None, path: str) -> str:
    if group == "file":
        return Path(path).name
    return first.origin.id[1] if first.origin.id and group is None else first.topic.label


def _item(members: list[TripleOfTerms], name: str, texts: list[str]) -> Example | UserError:
    for triple in members:
        if triple.origin.fault:
            return triple.origin.error(triple.origin.fault)
    origin = members[0].origin
    whole = [triple for triple in members if triple.predicate != NOTHING]
    subject = members[0].subject
    if not whole and not subject.label:
        return origin.error(f"item {name} has {'a text but ' if texts else ''}no triple")
    graph = graph_of_terms(whole) if whole else Graph([Node(subject.label)], [])  # its values are all missing
    rows = tuple(dict.fromkeys(triple.origin.number for triple in members))
    return Example(name, graph, texts, {}, origin.path, origin.line, "table", rows)
