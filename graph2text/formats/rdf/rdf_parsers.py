"""rdflib's parsers, set up so that they keep spellings, stay within the limits and fetch nothing.

This module imports rdflib, so it is imported only when RDF is read.
"""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import rdflib
from rdflib.plugins.parsers import jsonld, notation3, trig
from rdflib.store import Store

from graph2text.core.errors import UserError, option
from graph2text.formats.datasets import json_records
from graph2text.formats.files import limits, safe_xml
from graph2text.formats.rdf.structure import BASE, NO_CONTEXT

Statements = list[tuple[Any, Any, Any]]

ANY_KEY = {"@vocab": NO_CONTEXT}  # a context in which every key has a meaning
NODE = r"(?:<[^\s<>]*>|_:[^\s<]+)"
LITERAL = r'"(?:[^"\\\n]|\\.)*"(?:@[\w-]+|\^\^<[^\s<>]*>)?'
QUAD = re.compile(
    rf"^[ \t]*{NODE}[ \t]*<[^\s<>]*>[ \t]*(?:{NODE}|{LITERAL})[ \t]+{NODE}[ \t]*\.", re.MULTILINE
)
SCHEMA_ORG = re.compile(r"(https?://)?([\w-]+\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
SCHEMA_CONTEXT = {
    "@vocab": "http://schema.org/",
    "schema": "http://schema.org/",
    "id": "@id",
    "type": "@type",
    # An array has no order in JSON-LD, but the authors of these mean one.
    **{key: {"@container": "@list"} for key in ("recipeInstructions", "step", "itemListElement", "author")},
}

logging.getLogger("rdflib").setLevel(logging.ERROR)  # it warns of each literal that does not fit its type


class Collector(Store):
    """A store that only lists the triples of all its graphs, in the order of the file."""

    context_aware = graph_aware = True

    def __init__(self, path: str, is_one_item: bool) -> None:
        super().__init__()
        self.path, self.is_one_item = path, is_one_item
        self.statements: dict[tuple[Any, Any, Any], None] = {}
        self.count = self.characters = 0

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.count += 1
        if self.count > (limits.EDGES if self.is_one_item else limits.TRIPLES):
            if self.is_one_item:
                cause = f"{limits.too_many('triples', limits.EDGES)}, or give {option('group', 'subject')}"
            else:
                cause = f"this file has more than {limits.TRIPLES:,} triples, which is the limit; split it"
            raise UserError(cause, self.path, 1)
        self.statements[triple] = None

    def addN(self, quads: Any) -> None:
        for *triple, context in quads:
            self.add(tuple(triple), context)

    def count_characters(self, count: int) -> None:
        """Each use of a prefix spells it out, so a small file can fill the memory."""
        self.characters += count
        most = limits.ADDRESSES if self.is_one_item else 10 * limits.ADDRESSES
        if self.characters > most:
            raise UserError(limits.too_many("characters in its full IRIs", most), self.path, 1)

    def add_graph(self, graph: Any) -> None:
        """Named graphs are not told apart."""

    def remove_graph(self, graph: Any) -> None:
        """Nor is the default graph, which the parser of N-Quads replaces."""


class Sink(notation3.RDFSink):
    def __init__(self, collector: Collector) -> None:
        super().__init__(rdflib.Graph(collector))
        self.collector = collector

    def newSymbol(self, *args: str) -> Any:
        self.collector.count_characters(len(args[0]))
        return super().newSymbol(*args)


class TurtleParser(trig.TrigSinkParser):
    """TriG is Turtle with named graphs. A bare number keeps its spelling, as `00731` must."""

    def nodeOrLiteral(self, argstr: str, i: int, res: Any) -> int:
        end = super().nodeOrLiteral(argstr, i, res)
        if end >= 0 and type(res[-1]) in (int, Decimal):
            datatype = rdflib.XSD.integer if isinstance(res[-1], int) else rdflib.XSD.decimal
            res[-1] = rdflib.Literal(argstr[i:end].split()[-1], datatype=datatype)
        return end


@contextmanager
def _parsing(syntax: str, text: str, path: str) -> Iterator[None]:
    before, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False  # or "1.50" would become "1.5"
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # rdflib raises many kinds, and none of its own for a cut-off file
        reason, line = _reason(error, text)
        raise UserError(f"this is not valid {syntax}: {reason}", path, line) from None
    finally:
        rdflib.NORMALIZE_LITERALS = before


def _reason(error: Exception, text: str) -> tuple[str, int | None]:
    last = text.count("\n")
    if isinstance(error, notation3.BadSyntax):
        is_star = error._i >= 0 and re.search(
            r"<<|\{\|", text[max(error._i - 200, 0) : error._i + 3].rpartition("\n")[2]
        )
        reason = (
            "it has RDF-star's quoted triples, which are not read; write each as an rdf:Statement"
            if is_star
            else error._why
        )
        return reason, min(text.count("\n", 0, error._i) + 1, last) if error._i >= 0 else last
    if isinstance(error, RecursionError):
        return "it nests too deeply", None
    if isinstance(error, IndexError | AssertionError):
        return "it ends too early", last
    message = " ".join(str(error).split())[:200]
    if place := re.match(r"\S*:([0-9]+):[0-9]+: ", message):
        return message[place.end() :], int(place[1])
    shown = str(error).rpartition("\n")[2]  # the parser of N-Quads ends with the line itself
    return message, next((n for n, line in enumerate(text.split("\n"), 1) if repr(line) == shown), None)


def parse_text(text: str, collector: Collector) -> Statements:
    """Turtle, with N-Triples and TriG; or N-Quads."""
    if QUAD.search(text) and not re.search(r"^\s*(@prefix|PREFIX)", text[:10_000], re.MULTILINE):
        with _parsing("N-Quads", text, collector.path):
            rdflib.Graph(collector).parse(data=text, format="nquads")
    else:
        with _parsing("Turtle or N-Triples", text, collector.path):
            TurtleParser(Sink(collector), baseURI=BASE, turtle=True).loadBuf(text)
    return list(collector.statements)


def parse_xml(text: str, collector: Collector) -> Statements:
    text = safe_xml.vetted(text, collector.path)
    with _parsing("RDF/XML", text, collector.path):
        rdflib.Graph(collector).parse(data=text, format="xml", publicID=BASE)
    return list(collector.statements)


def parse_json_ld(text: str, collector: Collector) -> Statements:
    """A key that no context defines is kept, where JSON-LD itself would drop it."""
    path = collector.path

    def with_local_contexts(node: dict[str, Any]) -> dict[str, Any]:
        if "@import" in node:
            raise _remote(node["@import"], path)
        if "@context" in node:
            node["@context"] = _local(node["@context"], path) or dict(ANY_KEY)
        node.pop("@version", None)  # numbers are strings here, and the version is given below
        return node

    decoder = json.JSONDecoder(object_hook=with_local_contexts, parse_float=str)
    for _, document in json_records.parse(text, path, decoder.raw_decode):
        with _parsing("JSON-LD", text, path):
            jsonld.to_rdf(document, rdflib.Graph(collector), BASE, dict(ANY_KEY), version=1.1)
    return list(collector.statements)


def _local(context: Any, path: str) -> Any:
    """rdflib would fetch any context that is a string."""
    if isinstance(context, list):
        return [_local(member, path) for member in context]
    if isinstance(context, str):
        if not SCHEMA_ORG.fullmatch(context):
            raise _remote(context, path)
        return dict(SCHEMA_CONTEXT)
    if isinstance(context, dict) and any(
        len(str(value)) > limits.PREFIX for value in context.values() if isinstance(value, str)
    ):
        raise UserError(limits.too_many("characters in one namespace", limits.PREFIX), path)
    return context


def _remote(address: Any, path: str) -> UserError:
    cause = f"the context `{address!s:.200}` is never fetched; put its content in this file, under `@context`"
    return UserError(cause, path)
