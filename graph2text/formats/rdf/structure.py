"""What the readers of RDF's vocabularies share: the triples of each node, and the members of a list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from graph2text.formats.terms import Term
from graph2text.formats.triples import TripleOfTerms

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
TYPE = RDF + "type"
BASE = "file:///document"  # the base of relative IRIs
NO_CONTEXT = f"{BASE}#"  # the vocabulary of the keys that no context of JSON-LD defines

Index = dict[Term, list[TripleOfTerms]]  # any other node has an empty list


def by_subject(triples: Iterable[TripleOfTerms]) -> Index:
    index: Index = defaultdict(list)
    for triple in triples:
        index[triple.subject].append(triple)
    return index


def by_object(triples: Iterable[TripleOfTerms]) -> Index:
    index: Index = defaultdict(list)
    for triple in triples:
        index[triple.object].append(triple)
    return index


def objects(facts: Iterable[TripleOfTerms], predicate: str) -> list[Term]:
    """`predicate` is an IRI."""
    return [fact.object for fact in facts if fact.predicate.key == predicate]


def parts_of(facts: list[TripleOfTerms]) -> dict[str, Term]:
    """A node's objects by their predicates' names, less its types. Empty if a predicate has several."""
    untyped = [fact for fact in facts if fact.predicate.key != TYPE]
    parts = {fact.predicate.label: fact.object for fact in untyped}
    return parts if len(parts) == len(untyped) else {}


def members(head: Term, leaving: Index) -> Iterator[Term]:
    """Those of an `rdf:List`, in order."""
    seen = set()
    while head not in seen and (first := objects(leaving[head], RDF + "first")):
        seen.add(head)
        yield from first
        head = next(iter(objects(leaving[head], RDF + "rest")), head)
