"""RDF's blank nodes: lists are unrolled, and any other node gets a noun or gives its facts to its owner.

:Ina :speaks ( :Finnish :Greek ) ;          Ina  speaks            Finnish;  Ina  speaks  Greek
     :address [ :locality "Dunmere" ] ;     Ina  address locality  Dunmere
     :owns [ a :Dog ; :age 3 ] .            Ina  owns              dog;      dog  age     3
"""

import re
from collections import Counter
from collections.abc import Iterator

from graph2text.english.inflection import analyses, singular
from graph2text.formats.rdf.structure import RDF, TYPE, Index, by_object, by_subject
from graph2text.formats.terms import UNNAMED, Term, words_of
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.value import nameless

CONTAINERS = {RDF + name for name in ("List", "Bag", "Seq", "Alt")}
MEMBER = re.compile(re.escape(RDF) + "_([0-9]{1,9})")


def without_lists(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """Each member of a list or a container becomes an object of the triple that held it, in order."""
    reaching = by_object(triples)
    contents = {
        node: found
        for node, facts in by_subject(triples).items()
        if node.kind == "blank" and len(reaching[node]) == 1 and (found := _contents(facts))
    }

    def unrolled(triple: TripleOfTerms) -> Iterator[TripleOfTerms]:
        waiting, place = [triple.object], triple.origin.number
        while waiting:
            term = waiting.pop()
            if term in contents:
                waiting += reversed(contents[term])
            elif term.key != RDF + "nil":
                yield triple._replace(object=term, origin=triple.origin._replace(number=place))
                place += 1

    return [member for triple in triples if triple.subject not in contents for member in unrolled(triple)]


def _contents(facts: list[TripleOfTerms]) -> list[Term]:
    """A list's first member and its rest, or a container's members. Of alternatives, only the first."""
    parts = {fact.predicate.key: fact.object for fact in facts if fact.object.key not in CONTAINERS}
    if parts.keys() == {RDF + "first", RDF + "rest"}:
        return [parts[RDF + "first"], parts[RDF + "rest"]]
    places = {int(found[1]): part for key, part in parts.items() if (found := MEMBER.fullmatch(key))}
    ordered = [places[place] for place in sorted(places)] if len(places) == len(parts) else []
    return ordered[:1] if any(fact.object.key == RDF + "Alt" for fact in facts) else ordered


def without_blanks(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """A blank node is called by its type. One with none gives its facts to its owner, if nothing is lost."""
    leaving = by_subject(triple for triple in triples if triple.subject.kind == "blank")
    reaching = by_object(triple for triple in triples if triple.object.kind == "blank")
    siblings = Counter(triple[:2] for triple in triples if triple.object.kind == "blank")
    nouns, merged, dropped = {}, {}, set()
    for blank in {*leaving, *reaching}:
        facts, links = leaving[blank], reaching[blank]
        types = [triple for triple in facts if triple.predicate.key == TYPE]
        if types and (links or len(facts) > 1):
            first = min(types, key=lambda triple: triple.object.label)
            nouns[blank] = words_of(first.object.label)
            dropped.add(first)
        elif facts and len(links) == 1 and _may_merge(links[0]) and siblings[links[0][:2]] == 1:
            merged[blank] = links[0]
            dropped.add(links[0])
        elif facts and links:
            nouns[blank] = _noun_of(links[0].predicate)
    owners = _owners(reaching)

    def called(term: Term) -> Term:
        if term.kind != "blank" or term.value:
            return term
        return term._replace(label=nouns.get(term) or UNNAMED, value=nameless(nouns.get(term, "")))

    def rewritten(triple: TripleOfTerms) -> TripleOfTerms:
        subject, predicate, target = triple[:3]
        if link := merged.get(subject):
            return TripleOfTerms(
                link.subject, joined(link.predicate, predicate), called(target), triple.origin
            )
        return TripleOfTerms(
            called(subject), predicate, called(target), triple.origin, called(owners.get(subject, subject))
        )

    return [rewritten(triple) for triple in triples if triple not in dropped]


def _may_merge(link: TripleOfTerms) -> bool:
    """`address` and `locality` make one property, but `knows` and `age` do not."""
    return link.subject.kind != "blank" and not link.predicate.meaning and bool(_noun_of(link.predicate))


def _noun_of(predicate: Term) -> str:
    """What its objects are, if it says: `hasJobs` gives `job`, and `knows` nothing."""
    words = words_of(predicate.meaning.key if predicate.meaning else predicate.label).removeprefix("has ")
    readings = analyses(words.rpartition(" ")[2].lower())
    is_verb = readings and (readings[0].tag == "VBZ" or not any(r.tag in ("NN", "NNS") for r in readings))
    return (
        "" if is_verb or re.search(r" (of|by|in|at|to|for|on|with|from)$", words.lower()) else singular(words)
    )


def joined(outer: Term, inner: Term) -> Term:
    """`address` and `locality` give `address locality`; `addressLocality` says both already."""
    noun = re.sub("^has(?=[A-Z_])_?", "", outer.label)
    if inner.label.lower().startswith(noun.lower()):
        return inner
    key = f"{noun} {re.sub('^has(?=[A-Z_])_?', '', inner.meaning.key if inner.meaning else inner.label)}"
    meaning = inner.meaning and inner.meaning._replace(key=key, words=words_of(key))
    return Term(meaning.label if meaning else key, meaning=meaning)


def _owners(reaching: Index) -> dict[Term, Term]:
    """For each blank node, the entity from which it is first reached."""
    owners: dict[Term, Term] = {}
    for term in list(reaching):
        chain = set()
        while reaching.get(term) and term not in owners and term not in chain:
            chain.add(term)
            term = reaching[term][0].subject
        owners |= dict.fromkeys(chain, owners.get(term, term))
    return owners
