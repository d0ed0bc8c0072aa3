"""RDF's triples as a reader of the text would want them: with names for IRIs, and without blank nodes.

ex:p1 foaf:name "Ina" ;                               Ina  weight            61 kg
      :weight [ :value 61 ; :unitText "kg" ] ;        Ina  address locality  Dunmere
      :address [ :locality "Dunmere" ] ;              Ina  owns              dog
      :owns [ a :Dog ; :age 3 ] .                     dog  age               3
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from graph2text.formats.terms import Term, literal, words_of
from graph2text.formats.triples import Triple

logger = logging.getLogger(__name__)

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
NAMES = (  # the predicates that name their subject, best first
    LABEL,
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
)
DIRECT_CLAIM = "http://wikiba.se/ontology#directClaim"  # from a property to the IRI that triples use for it
WIKIDATA = re.compile(r"https?://www\.wikidata\.org/(?:entity|prop/direct)/([PQ][0-9]+)")
# A web address is known by its predicate, or by looking like that of a page.
LINK = re.compile(
    r"(?i:.*(homepage|website|web site|webpage|weblog|externallink))|(.*[ _])?(?i:url)|.*[a-z](Url|URL)"
    r"|page|link|image|logo|depiction|thumbnail|seeAlso|isPrimaryTopicOf|P856"
)
PAGE = re.compile(
    r"(?!.*/resource/)https?://([^/#]*|.*/|.*\?.*|.*\.(?i:html?|php|aspx?|pdf|jpe?g|png|gif|svg))"
)
CONTACT = re.compile(r"(?:mailto|tel):(.+)")
VALUES, UNITS = ("value", "numericValue"), ("unitText", "unit", "currency", "unitCode")


def readable(triples: list[Triple]) -> list[Triple]:
    kinds = {term.kind for triple in triples for term in triple[:3]}
    if kinds & {"iri", "blank"}:
        triples = _with_addresses(_with_names(triples))
    if "blank" in kinds:
        triples = _without_blanks(_without_lists(_with_measures(triples)))
    return triples


def warn_of_bare_ids(triples: list[Triple], path: str) -> None:
    terms = dict.fromkeys(term for triple in triples for term in triple[:3] if term.kind == "iri")
    bare = [term.label for term in terms if WIKIDATA.fullmatch(term.key)]
    if bare:
        cause = f"{len(bare)} of Wikidata's ids, such as {bare[0]}, have no label and would be written as ids"
        logger.warning("%s: %s; export their labels too", path, cause)


def _with_names(triples: list[Triple]) -> list[Triple]:
    """A triple that gives a name is no fact. Nor is one that gives the same name again."""
    offered: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        if (
            triple.predicate.key in NAMES
            and triple.object.kind in ("literal", "plain")
            and triple.subject.key
        ):
            offered[triple.subject.key].append(triple)
    names, used = {}, set()
    for key, offers in offered.items():
        best = min(offers, key=_preference)
        names[key] = best.object.label
        spellings = {offer.object.label for offer in offers if offer.predicate == best.predicate}
        used |= {offer for offer in offers if offer.object.label in spellings}
    properties = {t.object.key: t.subject.key for t in triples if t.predicate.key == DIRECT_CLAIM}
    described = set(properties.values())

    def named(term: Term) -> Term:
        if term.kind not in ("iri", "blank"):
            return term
        entity = properties.get(term.key) or term.key.replace("/prop/direct/", "/entity/")
        name = names.get(term.key, names.get(entity))
        return term if name is None else Term(name, "named", term.key)

    return [
        Triple(named(t.subject), named(t.predicate), named(t.object), t.origin)
        for t in triples
        if t.predicate.key != LABEL and t not in used and t.subject.key not in described
    ]


def _preference(offer: Triple) -> tuple[bool, int, bool, str]:
    """A name with no language, or else an English one."""
    has_language = offer.object.key.startswith("@")
    foreign = has_language and not offer.object.key.startswith("@en")
    return foreign, NAMES.index(offer.predicate.key), has_language, offer.object.label


def _with_addresses(triples: list[Triple]) -> list[Triple]:
    """An IRI that is a web address, and no entity, stays whole."""
    subjects = {triple.subject for triple in triples}

    def whole(triple: Triple) -> Triple:
        target = triple.object
        if target.kind != "iri" or target in subjects:
            return triple
        if contact := CONTACT.fullmatch(target.key):
            return triple._replace(object=literal(contact[1]))
        among_words = triple.subject.kind == triple.predicate.kind == "plain"
        is_entity = "/resource/" in target.key or "/entity/" in target.key
        if (
            LINK.fullmatch(triple.predicate.label)
            or PAGE.fullmatch(target.key)
            or (among_words and not is_entity)
        ):
            return triple._replace(object=literal(target.key))
        return triple

    return [whole(triple) for triple in triples]


def _of_blanks(triples: list[Triple]) -> tuple[dict[Term, list[Triple]], dict[Term, list[Triple]]]:
    """For each blank node, the triples that leave it and those that reach it."""
    leaving, reaching = defaultdict(list), defaultdict(list)
    for triple in triples:
        if triple.subject.kind == "blank":
            leaving[triple.subject].append(triple)
        if triple.object.kind == "blank":
            reaching[triple.object].append(triple)
    return leaving, reaching


def _with_measures(triples: list[Triple]) -> list[Triple]:
    """A blank node that has only a value and its unit becomes one literal."""
    leaving, reaching = _of_blanks(triples)
    measures = {}
    for blank in reaching:
        facts = [triple for triple in leaving[blank] if triple.predicate.key != RDF + "type"]
        parts = {triple.predicate.label: triple.object.label for triple in facts}
        values = [parts[name] for name in VALUES if name in parts]
        units = [parts[name] for name in UNITS if name in parts]
        if len(values) == 1 and len(facts) == 1 + len(units) and all(t.object.kind != "blank" for t in facts):
            measures[blank] = literal(" ".join(values + units[:1]))
    return [t._replace(object=measures.get(t.object, t.object)) for t in triples if t.subject not in measures]


def _without_lists(triples: list[Triple]) -> list[Triple]:
    """Each member of a list becomes an object of the triple that held the list."""
    leaving, reaching = _of_blanks(triples)
    cells = {}  # each one's member, and the rest of its list
    for blank, facts in leaving.items():
        parts = {triple.predicate.key: triple.object for triple in facts}
        if len(facts) == 2 and parts.keys() == {RDF + "first", RDF + "rest"} and len(reaching[blank]) == 1:
            cells[blank] = parts[RDF + "first"], parts[RDF + "rest"]

    def members(head: Term) -> Iterator[Term]:
        waiting = [head]
        while waiting:
            term = waiting.pop()
            if term in cells:
                waiting += reversed(cells[term])
            elif term.key != RDF + "nil":
                yield term

    return [
        t._replace(object=member) for t in triples if t.subject not in cells for member in members(t.object)
    ]


def _without_blanks(triples: list[Triple]) -> list[Triple]:
    """A blank node is named by its type. One with none gives its facts to its owner, if nothing is lost."""
    leaving, reaching = _of_blanks(triples)
    siblings = Counter(triple[:2] for triple in triples if triple.object.kind == "blank")
    names, merged, dropped = {}, {}, set()
    for blank in {*leaving, *reaching}:
        facts, links = leaving[blank], reaching[blank]
        types = [triple for triple in facts if triple.predicate.key == RDF + "type"]
        if types and (links or len(facts) > 1):
            names[blank] = words_of(types[0].object.label)
            dropped.add(types[0])
        elif facts and len(links) == 1 and links[0].subject.kind != "blank" and siblings[links[0][:2]] == 1:
            merged[blank] = links[0]
            dropped.add(links[0])
        elif facts and links:
            names[blank] = words_of(links[0].predicate.label)
    owners = _owners(reaching)

    def named(term: Term) -> Term:
        return term._replace(label=names[term]) if term in names else term

    def rewritten(triple: Triple) -> Triple:
        subject, predicate, target, origin, _ = triple
        if link := merged.get(subject):
            return Triple(link.subject, _joined(link.predicate, predicate), named(target), origin)
        return Triple(named(subject), predicate, named(target), origin, named(owners.get(subject, subject)))

    return [rewritten(triple) for triple in triples if triple not in dropped]


def _joined(outer: Term, inner: Term) -> Term:
    """`address` and `locality` give `address locality`; `addressLocality` says both already."""
    return inner if inner.label.startswith(outer.label) else Term(f"{outer.label} {inner.label}")


def _owners(reaching: dict[Term, list[Triple]]) -> dict[Term, Term]:
    """For each blank node, the entity from which it is first reached."""
    owners: dict[Term, Term] = {}
    for term in list(reaching):
        chain = set()
        while reaching.get(term) and term not in owners and term not in chain:
            chain.add(term)
            term = reaching[term][0].subject
        owners |= dict.fromkeys(chain, owners.get(term, term))
    return owners
