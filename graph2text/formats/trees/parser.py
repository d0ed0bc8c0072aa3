"""Parsing plain sentences with a spaCy model, one tree a line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

from graph2text.core import trust
from graph2text.core.errors import UserError, missing_extra
from graph2text.core.example import Edge, Example, Graph, Node

AT_ONCE = 1024  # sentences


def parse(examples: Iterable[Example | None], name: str) -> list[Example | None]:
    return list(parse_lazily(examples, name))


def parse_lazily(examples: Iterable[Example | None], name: str) -> Iterator[Example | None]:
    """Give each plain sentence its tree, if a model is named. Other examples need no parser."""
    examples, load = iter(examples), cache(partial(_load, name))
    while name and (some := list(islice(examples, AT_ONCE))):
        yield from _parse(some, load)
    yield from examples


def _parse(examples: Sequence[Example | None], load: Callable[[], Any]) -> list[Example | None]:
    plain = {i: e for i, e in enumerate(examples) if e and e.graph.kind == "plain sentence"}
    parsed = list(examples)
    if plain:
        nlp = load()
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
    # spaCy would import any package of that name, or read any folder.
    if not (trust.granted(name) or name in spacy.util.get_installed_models()):
        raise trust.refusal("spaCy model", name, "install it with `python -m spacy download`")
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
