"""schema.org's ways of wrapping a value in a node, undone.

:lamp :offers [ :price 49.99 ; :priceCurrency "USD" ;               lamp  price         49.99 USD
                :availability schema:InStock ] ;                    lamp  availability  in stock
      :additionalProperty [ :name "bulbs" ; :value 2 ] .            lamp  bulbs         2
"""

import re
from collections import Counter
from collections.abc import Iterator

from graph2text.formats import terms
from graph2text.formats.rdf import measures
from graph2text.formats.rdf.blanks import joined
from graph2text.formats.rdf.structure import NO_CONTEXT, TYPE, Index, by_object, by_subject, objects, parts_of
from graph2text.formats.terms import Term
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.keys import key_words

TERM = re.compile(r"(?:https?://(?:www\.)?schema\.org/|schema:)(\w+)")
# The properties whose values are enumerations. People also write those bare, as in "InStock".
ENUMERATED = re.compile(
    r"availability|itemCondition|\w+Status|eventAttendanceMode|bookFormat|suitableForDiet|gender|\w+Category"
    r"|playMode"
)
PROPER = re.compile(r"[A-Z][a-z]+day|EBook")
PRICES = ("price", "lowPrice", "highPrice", "minPrice", "maxPrice")
# The nodes under these only group some facts of their owner.
GROUPS = {"offers", "priceSpecification", "address", "geo", "aggregateRating", "reviewRating", "nutrition"}
# An offer or a price with one of these properties is conditional, so it stays a node of its own.
CONDITIONS = {"itemOffered", "priceType", "priceComponentType", "businessFunction", "eligibleQuantity"}
CONDITIONS |= {"referenceQuantity", "validForMemberTier", "eligibleTransactionVolume", "billingDuration"}
OF_THE_ITEM = {*PRICES, "priceCurrency", "priceValidUntil", "availability", "itemCondition", "seller", "sku"}
# A node with only one of these properties is replaced by its value, as a step is by its text.
WRAPPED = ({"text"}, {"url"}, {"contentUrl"}, {"item"}, {"address"}, {"price"}, {"audienceType"})


def is_used(triple: TripleOfTerms) -> bool:
    """People also paste schema.org's JSON without its context."""
    return bool(TERM.fullmatch(triple.predicate.key)) or triple.predicate.key.startswith(NO_CONTEXT)


def simplified(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    triples = [_typed(triple) if is_used(triple) else triple for triple in triples]
    triples = [fact for facts in by_subject(triples).values() for fact in _with_scale(_with_currency(facts))]
    return _without_groups(_without_wrappers(triples))


def _typed(triple: TripleOfTerms) -> TripleOfTerms:
    """JSON-LD spells dates and enumerations as strings. `NewCondition` after `itemCondition` is `new`."""
    predicate, target = triple.predicate.label, triple.object
    if re.search("^date|Date$", predicate) and re.fullmatch(r"[0-9]{4}(-[0-9]{2})?", target.label):
        return triple._replace(object=terms.literal(target.label, None, "xsd:gYearMonth"))
    found = TERM.fullmatch(target.key if target.kind == "iri" else target.label)
    is_bare = target.kind == "literal" and re.fullmatch(r"([A-Z][a-z]+){2,}", target.label)
    if not (found or (is_bare and ENUMERATED.fullmatch(predicate))):
        return triple
    name = found[1] if found else target.label
    if name in ("True", "False"):
        return triple._replace(object=terms.literal(name.lower()))
    words, repeated = key_words(name).split(), key_words(predicate).split()
    text = name if PROPER.fullmatch(name) else " ".join([w for w in words if w not in repeated] or words)
    return triple._replace(object=terms.named(text))


def _folded(
    facts: list[TripleOfTerms], values: dict[TripleOfTerms, TripleOfTerms], used: tuple[str, ...]
) -> list[TripleOfTerms]:
    """The facts with some replaced, and then without those that the replacements took in."""
    return [values.get(fact, fact) for fact in facts if not (values and fact.predicate.label in used)]


def _only(facts: list[TripleOfTerms], names: tuple[str, ...]) -> dict[str, Term]:
    return parts_of([fact for fact in facts if fact.predicate.label in names])


def _with_currency(facts: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """One node's prices take in its currency, and the unit that they are for."""
    used = ("priceCurrency", "unitText", "unitCode")
    if "priceCurrency" not in (units := _only(facts, used)):
        return facts
    prices = {
        fact: fact._replace(object=money)
        for fact in facts
        if fact.predicate.label in PRICES and re.fullmatch(r"[0-9][0-9.,]*", fact.object.label)
        if (money := measures.amount_of(units | {"value": fact.object}, by_subject([])))
    }
    return _folded(facts, prices, used)


def _with_scale(facts: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """A rating takes in its scale, if that starts where scales usually do."""
    scale = _only(facts, ("bestRating", "worstRating"))
    worst = scale.get("worstRating", Term("1")).label
    best = f" out of {scale['bestRating'].label}" if "bestRating" in scale and worst in ("0", "1") else ""
    ratings = {
        fact: fact._replace(predicate=Term("rating"), object=terms.literal(fact.object.label + best))
        for fact in facts
        if fact.predicate.label == "ratingValue"
    }
    return _folded(facts, ratings, ("bestRating", "worstRating") if best else ())


def _without_wrappers(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    leaving, reaching = by_subject(triples), by_object(triples)
    replaced: Index = {}  # for each wrapper, the triples that take the place of the one that reaches it
    for node, links in reaching.items():
        if len(links) == 1 and is_used(links[0]) and (found := list(_unwrapped(links[0], leaving))):
            replaced[node] = found
    kept = [triple for triple in triples if triple.subject not in replaced]
    # A wrapper may hold another, as a list's item holds an image.
    return [fact for triple in kept for fact in _resolved(triple, replaced)]


def _resolved(triple: TripleOfTerms, replaced: Index) -> Iterator[TripleOfTerms]:
    waiting = [triple]
    while waiting:
        fact = waiting.pop()
        if fact.object in replaced:
            inner = replaced[fact.object]
            waiting += [
                each._replace(subject=triple.subject, origin=triple.origin) for each in reversed(inner)
            ]
        else:
            yield fact


def _unwrapped(link: TripleOfTerms, leaving: Index) -> Iterator[TripleOfTerms]:
    """What the link comes to, if its object is a `PropertyValue`, a `Role` or a mere holder of a value."""
    node, facts = link.object, leaving[link.object]
    parts, types = parts_of(facts), [term.label for term in objects(facts, TYPE)]
    inner = [fact for fact in facts if fact.predicate == link.predicate]
    if inner and any(name.endswith("Role") for name in types):
        notes = [
            (f.predicate.label, f.object) for f in facts if f.predicate.key not in (TYPE, link.predicate.key)
        ]
        if not any(term.kind == "blank" for _, term in notes):
            notes += [("role", node)] if node.kind == "named" else []
            predicate = terms.qualified(link.predicate, notes)
            yield from (link._replace(predicate=predicate, object=fact.object) for fact in inner)
    elif "PropertyValue" in types or link.predicate.label in ("additionalProperty", "amenityFeature"):
        key = parts.pop("propertyID", None)
        name = node if node.kind == "named" else key
        if name and (value := measures.amount_of(parts, leaving)):
            yield link._replace(predicate=Term(name.label), object=value)
    elif node.kind == "blank" and (names := parts.keys() - {"position"}) in WRAPPED:
        value = parts[names.pop()]
        if link.predicate.label not in GROUPS and value.kind != "blank":
            yield link._replace(object=value)


def _without_groups(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """The only offer of a thing, or its only address, gives it its facts. Several stay apart."""
    leaving, reaching = by_subject(triples), by_object(triples)
    siblings = Counter(triple[:2] for triple in triples)
    links = {
        link.object: link
        for link in triples
        if is_used(link) and link.predicate.label in GROUPS and link.object.kind in ("blank", "iri")
        if siblings[link[:2]] == len(reaching[link.object]) == 1
        if (names := {fact.predicate.label for fact in leaving[link.object]} - {"type"})
        and not names & CONDITIONS
    }

    def lifted(triple: TripleOfTerms) -> TripleOfTerms:
        seen = set()
        while (link := links.get(triple.subject)) and link not in seen:
            seen.add(link)
            predicate = triple.predicate
            if (
                link.predicate.label in ("offers", "priceSpecification")
                and predicate.label not in OF_THE_ITEM
            ):
                predicate = joined(Term("offer"), predicate)
            triple = triple._replace(subject=link.subject, predicate=predicate)
        return triple

    kept = (
        t for t in triples if t.object not in links and not (t.subject in links and t.predicate.key == TYPE)
    )
    return [lifted(triple) for triple in kept]
