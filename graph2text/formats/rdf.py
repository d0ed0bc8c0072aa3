"""Turtle, and N-Triples, which is a part of it. A file is one graph."""

import logging
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from graph2text.core.errors import UserError, missing_extra
from graph2text.core.example import Edge, Example, Graph, Node
from graph2text.formats import limits
from graph2text.formats.lines import Lines, whole
from graph2text.formats.triples import local_name


def read(lines: Lines, path: str) -> Iterator[Example | UserError]:
    """`rdfs:label` names its subject, and is no triple of the graph."""
    try:
        import rdflib
        from rdflib.plugins.parsers import notation3
    except ImportError:
        raise missing_extra("reading RDF", "rdf", path) from None
    rdflib.NORMALIZE_LITERALS = False  # or "1.50" would become "1.5"
    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it warns of each literal that does not fit its type

    class Sink(notation3.RDFSink):
        triples = spelt = 0  # each use of a prefix spells it out, so a small file can fill the memory

        def makeStatement(self, *args: Any, **kwargs: Any) -> None:
            self.triples += 1
            if self.triples > limits.EDGES:
                raise UserError(limits.too_many("triples", limits.EDGES), path, 1)
            super().makeStatement(*args, **kwargs)

        def newSymbol(self, *args: str) -> Any:
            self.spelt += len(args[0])
            if self.spelt > limits.ADDRESSES:
                raise UserError(limits.too_many("characters in its full IRIs", limits.ADDRESSES), path, 1)
            return super().newSymbol(*args)

    text, store = whole(lines, path), rdflib.Graph()
    try:
        notation3.SinkParser(Sink(store), baseURI="file:///document", turtle=True).loadBuf(text)
    except UserError as error:
        yield error
        return
    except Exception as error:  # rdflib has no error type of its own for a cut-off file
        cause = getattr(
            error, "_why", "it nests too deeply" if isinstance(error, RecursionError) else "it ends too early"
        )
        line = min(getattr(error, "lines", len(text)) + 1, text.count("\n"))
        yield UserError(f"this is not valid Turtle or N-Triples: {cause}", path, line)
        return

    @cache
    def name(term: Any) -> str:
        """Escapes may spell a character as two UTF-16 halves, which rdflib leaves apart."""
        return spelling(term).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def verbatim(term: Any) -> bool:
        return isinstance(term, rdflib.Literal) or (term, rdflib.RDFS.label, None) in store

    def spelling(term: Any) -> str:
        labels = [
            label for label in store.objects(term, rdflib.RDFS.label) if isinstance(label, rdflib.Literal)
        ]
        if labels:  # one with no language, or else in English
            return str(min(labels, key=lambda x: (bool(x.language), (x.language or "")[:2] != "en", str(x))))
        if isinstance(term, rdflib.URIRef):
            return local_name(term)
        return str(term) if isinstance(term, rdflib.Literal) else "_"

    triples = sorted((t for t in store if t[1] != rdflib.RDFS.label), key=lambda triple: [*map(name, triple)])
    if not triples:
        yield UserError("this file has no triples but labels", path)
        return
    index: dict[Any, int] = {}
    edges = [
        Edge(index.setdefault(s, len(index)), name(p), index.setdefault(o, len(index))) for s, p, o in triples
    ]
    nodes = [Node(name(term), {"constant": True} if verbatim(term) else {}) for term in index]
    yield Example(Path(path).name, Graph(nodes, list(dict.fromkeys(edges))), [], {}, path, 1)
