"""OWL's class expressions as noun phrases, by the W3C's "OWL 2 Mapping to RDF Graphs".

:Broth rdfs:subClassOf
    [ owl:onProperty :hasIngredient ; owl:someValuesFrom :Barley ] ,       Broth  hasIngredient  some barley
    [ owl:onProperty :servedIn ; owl:allValuesFrom :Bowl ] .               Broth  servedIn       only bowls

Every fact that comes out follows from the ontology. An axiom with no such reading is left out, and counted.
"""

import logging
import re
from collections.abc import Iterator
from typing import Literal

from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import (
    PREPOSITIONS,
    analyses,
    is_common_word,
    is_mass_noun,
    is_participle,
    plural,
)
from graph2text.formats import terms
from graph2text.formats.rdf.structure import RDFS, TYPE, Index, by_subject, members
from graph2text.formats.terms import Term
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.keys import key_words

logger = logging.getLogger(__name__)

OWL = "http://www.w3.org/2002/07/owl#"
SUBCLASS = terms.iri(RDFS + "subClassOf")
MEMBERSHIP = {SUBCLASS.key, TYPE, OWL + "equivalentClass"}
CONNECTIVES = {OWL + name for name in ("intersectionOf", "unionOf", "complementOf", "oneOf")}
# As a type, these only say what a name is for. As a superclass, `Thing` says nothing.
DECLARATIONS = {OWL + name for name in ("Class", "NamedIndividual", "Thing", "AnnotationProperty")}
DECLARATIONS |= {OWL + "ObjectProperty", OWL + "DatatypeProperty"}
UNREAD = {OWL + name for name in ("propertyChainAxiom", "hasKey", "disjointUnionOf")}
BOUNDS = {"min": "at least", "max": "at most", "": "exactly"}
CARDINALITY = re.compile(r"(min|max|)(?:[qQ]ualified)?[cC]ardinality")
FACETS = {"minInclusive": "at least", "maxInclusive": "at most", "minExclusive": "more than"}
FACETS |= {"maxExclusive": "less than"}
DEEPEST = 6  # levels of an expression; no sentence could carry more
WIDEST = 200  # classes in an expression

Number = Literal["a", "bare", "plural"]


class Unreadable(Exception):
    """An expression has no plain reading."""


def is_used(triple: TripleOfTerms) -> bool:
    return triple.predicate.key.startswith(OWL) or triple.object.key.startswith(OWL)


def simplified(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    leaving = by_subject(triples)
    notation, facts, unread = _notation(leaving), [], 0
    for triple in triples:
        subject, predicate, target = triple[:3]
        try:
            if target.key == OWL + "NegativePropertyAssertion" and predicate.key == TYPE:
                facts.append(_denial(triple, leaving))
            elif subject in notation:
                is_axiom = predicate.key in MEMBERSHIP - {TYPE} or predicate.key == OWL + "disjointWith"
                unread += is_axiom or target.key.startswith(OWL + "All") or target.key.endswith("swrl#Imp")
            elif predicate.key in UNREAD:
                unread += 1
            elif predicate.key in CONNECTIVES:  # OWL 1 defines a named class in this way too
                definition = Term("", "blank", f"definition of {subject.key}")
                leaving[definition] = [triple]
                facts += list(Expressions(leaving).entailed(triple._replace(predicate=SUBCLASS), definition))
            elif target in notation and predicate.key in MEMBERSHIP:
                facts += list(Expressions(leaving).entailed(triple, target))
            elif target in notation:
                facts.append(triple._replace(object=terms.named(Expressions(leaving).phrase(target, "a"))))
            elif not (target.key in DECLARATIONS and predicate.key in MEMBERSHIP):
                facts.append(triple)
        except Unreadable:
            unread += 1
    if unread:
        path = triples[0].origin.path
        logger.warning("%s: OWL axioms that have no plain reading are left out: %d", path, unread)
    return facts


def _notation(leaving: Index) -> set[Term]:
    """The nodes that only spell an expression, an axiom or a rule, with the lists that they hold."""
    waiting = [node for node, facts in leaving.items() if any(map(_is_notation, facts))]
    waiting += [
        f.object for facts in leaving.values() for f in facts if f.predicate.key in UNREAD | CONNECTIVES
    ]
    found = set()
    while waiting:
        node = waiting.pop()
        if node not in found and (node.kind == "blank" or any(map(_is_notation, leaving.get(node, [])))):
            found.add(node)
            waiting += [fact.object for fact in leaving.get(node, [])]
    return found


def _is_notation(fact: TripleOfTerms) -> bool:
    if "/swrl#" in fact.object.key and fact.predicate.key == TYPE:
        return True
    is_anonymous = fact.subject.kind == "blank" and fact.object.key not in (
        OWL + "Thing",
        OWL + "NamedIndividual",
    )
    return (
        is_anonymous and is_used(fact) and fact.predicate.key not in (OWL + "sameAs", OWL + "differentFrom")
    )


def _parts(node: Term, leaving: Index) -> dict[str, Term]:
    facts = leaving[node] if node.kind == "blank" else []
    return {f.predicate.key.removeprefix(OWL): f.object for f in facts if f.predicate.key.startswith(OWL)}


def _denial(triple: TripleOfTerms, leaving: Index) -> TripleOfTerms:
    parts = _parts(triple.subject, leaving)
    target = parts.get("targetIndividual") or parts.get("targetValue")
    if not (target and {"sourceIndividual", "assertionProperty"} <= parts.keys()):
        raise Unreadable
    predicate = terms.qualified(parts["assertionProperty"], negated=True)
    return TripleOfTerms(parts["sourceIndividual"], predicate, target, triple.origin)


class Expressions:
    """The reading of one axiom. It counts its steps, as expressions may share parts or form a cycle."""

    def __init__(self, leaving: Index) -> None:
        self.leaving, self.steps = leaving, 0

    def entailed(self, link: TripleOfTerms, node: Term, depth: int = 0) -> Iterator[TripleOfTerms]:
        """What is true of the link's subject, given that it falls under the expression."""
        parts = self.parts(node, depth)
        predicate = link.predicate if link.predicate.key == TYPE else SUBCLASS
        if "intersectionOf" in parts:
            for member in members(parts["intersectionOf"], self.leaving):
                yield from self.entailed(link, member, depth + 1)
        elif "onProperty" in parts:
            if fact := self.restriction(parts, depth):
                yield link._replace(predicate=fact[0], object=fact[1])
        elif other := parts.get("complementOf"):
            inner = self.parts(other, depth + 1)
            if "someValuesFrom" in inner and inner.get("onProperty", other).kind != "blank":
                predicate, text = (
                    inner["onProperty"],
                    f"any {self.phrase(inner['someValuesFrom'], 'bare', depth)}",
                )
                other = terms.named(text)
            elif inner:
                raise Unreadable
            yield link._replace(predicate=terms.qualified(predicate, negated=True), object=other)
        elif parts:
            yield link._replace(predicate=predicate, object=terms.named(self.phrase(node, "bare", depth)))
        elif node.key not in DECLARATIONS:
            yield link._replace(predicate=predicate, object=node)

    def restriction(self, parts: dict[str, Term], depth: int) -> tuple[Term, Term] | None:
        """Its predicate and object; None if it asks for nothing, as "at least 0" does."""
        if parts["onProperty"].kind == "blank":
            raise Unreadable
        predicate = _timeless(parts["onProperty"])
        if "hasValue" in parts:
            return predicate, parts["hasValue"]
        if "hasSelf" in parts:
            return predicate, terms.named("itself")
        if filler := parts.get("someValuesFrom"):
            text = self.phrase(filler, "bare", depth + 1)
            is_values = self.parts(filler, depth).keys() & {"oneOf", "withRestrictions"}
            return predicate, terms.named(text if is_values else f"some {text}")
        if filler := parts.get("allValuesFrom"):
            return predicate, terms.named(f"only {self.phrase(filler, 'plural', depth + 1)}")
        for name, count in parts.items():
            if bound := CARDINALITY.fullmatch(name):
                filler = parts.get("onClass") or parts.get("onDataRange") or Term("value")
                noun = self.phrase(filler, "bare" if count.label == "1" else "plural", depth + 1)
                is_empty = bound[1] == "min" and count.label == "0"
                return (
                    None if is_empty else (predicate, terms.named(f"{BOUNDS[bound[1]]} {count.label} {noun}"))
                )
        raise Unreadable

    def phrase(self, node: Term, number: Number, depth: int = 0) -> str:
        parts = self.parts(node, depth)
        if not parts:
            return _counted(_noun(node), number)
        if "unionOf" in parts:
            return " or ".join(
                self.phrase(m, number, depth + 1) for m in members(parts["unionOf"], self.leaving)
            )
        if "oneOf" in parts:
            return " or ".join(member.label for member in members(parts["oneOf"], self.leaving))
        if "withRestrictions" in parts:
            facets = [f for m in members(parts["withRestrictions"], self.leaving) for f in self.leaving[m]]
            if facets and all(facet.predicate.label in FACETS for facet in facets):
                return " and ".join(f"{FACETS[f.predicate.label]} {f.object.label}" for f in facets)
            raise Unreadable
        conjuncts = (
            list(members(parts["intersectionOf"], self.leaving)) if "intersectionOf" in parts else [node]
        )
        head = next((each for each in conjuncts if each.kind != "blank"), Term("thing"))
        clauses = [self.clause(each, number, depth + 1) for each in conjuncts if each != head]
        return " ".join(filter(None, [_counted(_noun(head), number), " and ".join(clauses)]))

    def clause(self, node: Term, number: Number, depth: int) -> str:
        """What follows a noun to narrow it."""
        parts = self.parts(node, depth)
        verb = "are" if number == "plural" else "is"
        number = "a" if number == "bare" else number
        if "onProperty" in parts and (fact := self.restriction(parts, depth)):
            words = key_words(fact[0].label)
            if words.startswith("has ") and not words.endswith((" of", " in", " to")):
                return f"with {fact[1].label} as {words.removeprefix('has ')}"
            return f"related by “{words}” to {fact[1].label}"
        if "complementOf" in parts:
            return f"that {verb} not {self.phrase(parts['complementOf'], number, depth + 1)}"
        if not parts or parts.keys() & {"unionOf", "oneOf"}:
            return f"that {verb} {self.phrase(node, number, depth + 1)}"
        raise Unreadable

    def parts(self, node: Term, depth: int) -> dict[str, Term]:
        self.steps += 1
        parts = _parts(node, self.leaving)
        if depth > DEEPEST or self.steps > WIDEST or (node.kind == "blank" and not parts):
            raise Unreadable
        return parts


def _timeless(predicate: Term) -> Term:
    """A restriction holds at all times, so `servedIn` is a passive and no past."""
    first, _, rest = (words := key_words(predicate.label)).partition(" ")
    return Term(f"is {words}") if rest in PREPOSITIONS and is_participle(first) else predicate


def _noun(term: Term) -> str:
    """A class's name as a common noun. A word that the dictionary lacks keeps its capital."""
    words = terms.spaced(term.label).split()
    return " ".join(w.lower() if w.istitle() and is_common_word(w.lower()) else w for w in words)


def _counted(noun: str, number: Number) -> str:
    """A food may be counted or not, and "only tomato" is as good as "only barley"."""
    is_food = any("food" in reading.features for reading in analyses(noun.rpartition(" ")[2])[:1])
    if number == "bare" or is_food or is_mass_noun(noun):
        return noun
    return plural(noun) if number == "plural" else f"{indefinite_article(noun)} {noun}"
