"""Of a literal that is given in several languages, only one is a fact for the text."""

from collections import Counter
from collections.abc import Callable, Hashable

from graph2text.formats.terms import Term, unquoted
from graph2text.formats.triples import TripleOfTerms

Rank = tuple[int, int, str]
RANKS = {"en": 0, "": 0, "mul": 2}  # `mul` marks a spelling that many languages share; `en-GB` ranks 1
FOREIGN = 3


def language_of(term: Term) -> str:
    key = unquoted(term).key if term.label.startswith('"') else term.key
    return key[1:] if key.startswith("@") else ""


def ranking(triples: list[TripleOfTerms]) -> Callable[[Term], Rank]:
    """English and no language come first, then `mul`, and then the languages that the file uses most."""
    counts = Counter(language_of(triple.object) for triple in triples)

    def rank(term: Term) -> Rank:
        language = language_of(term)
        tier = RANKS.get(language, 1 if language.startswith("en-") else FOREIGN)
        return (tier, -counts[language], language) if tier else (0, 0, "")

    return rank


def in_one_language(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """A value with no language is always kept, but only one that is words can stand for those with one."""
    rank = ranking(triples)
    best: dict[Hashable, Rank] = {}
    for triple in triples:
        if language_of(triple.object) or (triple.object.kind == "literal" and not triple.object.key):
            best[_slot(triple)] = min(rank(triple.object), best.get(_slot(triple), rank(triple.object)))
    return [t for t in triples if not language_of(t.object) or rank(t.object) == best[_slot(t)]]


def _slot(triple: TripleOfTerms) -> Hashable:
    """A data set may give one subject and predicate in several items."""
    return (
        triple.subject,
        triple.predicate.key or triple.predicate.label,
        triple.origin.id,
        triple.origin.texts,
    )
