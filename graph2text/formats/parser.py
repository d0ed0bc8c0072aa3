"""Parsing plain sentences with a spaCy model, one tree a line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graph2text.errors import UserError, missing_extra
from graph2text.example import Edge, Example, Graph, Node


def parse(examples: Sequence[Example | None], name: str) -> list[Example | None]:
    """Give each plain sentence its tree. Other examples stay as they are, and need no parser."""
    plain = {i: e for i, e in enumerate(examples) if e and e.graph.kind == "plain sentence"}
    parsed = list(examples)
    if plain:
        nlp = _load(name)
        docs = [nlp.make_doc(" ".join(node.label for node in e.graph.nodes)) for e in plain.values()]
        for token in (token for doc in docs for token in doc):
            token.is_sent_start = token.i == 0
        for i, doc in zip(plain, nlp.pipe(docs), strict=True):
            nodes = [Node(token.text, {"form": token.text}) for token in doc]
            edges = [Edge(token.head.i, token.dep_, token.i) for token in doc if token.head.i != token.i]
            parsed[i] = replace(plain[i], graph=Graph(nodes, edges, doc[:].root.i, ordered=True))
    return parsed


def _load(name: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise missing_extra(f"parsing with `{name}`", "parse") from None
    try:
        nlp = spacy.load(name, exclude=["ner", "lemmatizer"])
    except (OSError, ValueError, AttributeError):
        cause = (
            f"the spaCy model `{name}` cannot be loaded; install it with `python -m spacy download {name}`"
        )
        raise UserError(cause) from None
    if not any("token.dep" in nlp.get_pipe_meta(part).assigns for part in nlp.pipe_names):
        raise UserError(f"the spaCy model `{name}` has no parser; name another")
    return nlp
