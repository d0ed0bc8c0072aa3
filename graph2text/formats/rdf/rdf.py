"""RDF in any of its syntaxes. A file is one item, unless it is cut by subject or by triple."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from graph2text.core.errors import UserError, missing_extra
from graph2text.core.example import Example
from graph2text.formats import terms
from graph2text.formats.datasets import json_records
from graph2text.formats.files import safe_xml
from graph2text.formats.files.source import Source
from graph2text.formats.rdf import naming
from graph2text.formats.terms import Term
from graph2text.formats.triples import Origin, TripleOfTerms, items_of

IRI = r"<[^\s<>:]+:[^\s<>]+>"
OPENING = re.compile(
    rf"@prefix[\s:]|@base[\s<]|(?i:prefix\s+[^\s:]*:\s*<|base\s*<\S*[:>]|graph\s+{IRI})"
    rf"|({IRI}|_:[^\s<]+)(\s*{IRI}|\s+a\s|\s*\{{|\s*$)"
)
# A sentence could open in these ways too, as in `<unk> <unk>`.
RARE_OPENING = re.compile(
    r"<[^\s<>]*>\s*(<[^\s<>]*>|a\s|\{|$)|_:\S+\s+<|\[\s*(\]\s*)?(<|a\s|$)|[{(]\s*<[^\s<>]*[/#]"
)
OWL_SYNTAX = re.compile(r"Prefix\([\w-]*:=<|Prefix: [\w-]*: <")  # functional and Manchester syntax
BARE_TRIPLE = re.compile(rf"{IRI}\t{IRI}\t[^\t]*[^\s.;,]\s*")  # with no full stop, it is a row of a table


def recognizes(source: Source, may_be_text: bool) -> bool:
    line = source.first_line
    if safe_xml.root_of(source) is not None:
        return safe_xml.root_of(source) in ("RDF", "Ontology")
    if OWL_SYNTAX.match(line):
        return True
    if json_records.recognizes(source):
        return bool(json_records.first_object(source).keys() & {"@context", "@graph", "@id", "@type"})
    if BARE_TRIPLE.fullmatch(line) and all(
        BARE_TRIPLE.fullmatch(row) for row in source.peek(3) if row.strip()
    ):
        return False
    return bool(OPENING.match(line) or (not may_be_text and RARE_OPENING.match(line)))


def read(source: Source) -> Iterator[Example | UserError]:
    try:
        from graph2text.formats.rdf import rdf_parsers
    except ImportError:
        raise missing_extra("reading RDF", "rdf", source.path) from None
    path, group = source.path, source.selection.group or "file"
    if safe_xml.root_of(source) == "Ontology" or OWL_SYNTAX.match(source.first_line):
        raise UserError("this is one of OWL's own syntaxes, and not RDF; save it as RDF/XML or Turtle", path)
    if safe_xml.root_of(source) is not None:
        parse = rdf_parsers.parse_xml
    elif json_records.recognizes(source):
        parse = rdf_parsers.parse_json_ld
    else:
        parse = rdf_parsers.parse_text
    text = source.whole_graph()
    try:
        statements = parse(text, rdf_parsers.Collector(path, is_one_item=group == "file"))
    except UserError as error:
        yield error
    else:
        yield from read_statements(statements, path, group)


def read_statements(
    statements: Iterable[tuple[Any, Any, Any]], path: str, group: str
) -> Iterator[Example | UserError]:
    """RDF has no order, so the triples are sorted: every syntax then gives the same graph."""
    term, origin = cache(_term), Origin(path, 1)
    found = [TripleOfTerms(term(s), term(p), term(o), origin) for s, p, o in statements]
    triples = sorted(naming.readable(found), key=_place)
    if not triples:
        yield UserError("this file has no triples but labels" if found else "this file has no triples", path)
    naming.warn_of_bare_ids(triples, path)
    if group == "row":
        triples = [triple._replace(origin=Origin(path, 1, i)) for i, triple in enumerate(triples)]
    yield from items_of(triples, path, group)


def _place(triple: TripleOfTerms) -> tuple[str, str, int, str]:
    """The members of a list keep their order."""
    return triple.subject.label, triple.predicate.label, triple.origin.number, triple.object.label


def _term(node: Any) -> Term:
    import rdflib

    # Escapes may spell a character as two UTF-16 halves, which rdflib leaves apart.
    text = str(node).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if isinstance(node, rdflib.Literal):
        return terms.literal(text, node.language, node.datatype and str(node.datatype))
    return terms.iri(text) if isinstance(node, rdflib.URIRef) else terms.blank(f"_:{text}")
