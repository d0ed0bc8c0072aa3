"""RDF's triples as a reader of the text would want them: with names for IRIs, and with the notation undone.

ex:p1 foaf:name "Ina" ;                               Ina  weight      61 kg
      :weight [ :value 61 ; :unitText "kg" ] ;        Ina  occupation  pilot
      :occupation "pilot"@en, "Lotsin"@de .

A vocabulary with a notation of its own has a module with `is_used` and `simplified`.
"""

import logging
import re
from collections import defaultdict
from functools import cache

from graph2text.english.inflection import singular
from graph2text.formats import terms
from graph2text.formats.rdf import blanks, languages, lexical, measures, owl, schema_org, wikibase
from graph2text.formats.rdf.structure import RDF, RDFS, TYPE, by_subject, objects
from graph2text.formats.terms import Term
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.value import Property, Value

logger = logging.getLogger(__name__)

LABEL = RDFS + "label"
NAMES = (  # the predicates that name their subject, best first
    LABEL,
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "http://www.w3.org/2006/vcard/ns#fn",
    "http://purl.org/dc/terms/title",
    "http://purl.org/dc/elements/1.1/title",
    "http://schema.org/headline",
    "https://schema.org/headline",
)
OTHER_NAMES = ("name", "hasName", "fullName")  # in any vocabulary
GIVEN_NAMES, FAMILY_NAMES = ("givenName", "firstName", "givenname"), ("familyName", "lastName", "family_name")
DIRECT_CLAIM = wikibase.ONTOLOGY + "directClaim"  # from a property to the IRI that triples use for it
ANONYMOUS = re.compile(r"urn:uuid:.*|.*/\.well-known/genid/.*")  # IRIs that stand for blank nodes
NUMBERED = re.compile(r".*/(?!resource/|wiki/|id/)([A-Za-z]{3,})[/#]([0-9]+)/?")
INSTANCE_OF = Term("type", "iri", TYPE, meaning=Property("type", "instance of"))
HIERARCHY = (RDFS + "subClassOf", owl.OWL + "equivalentClass", owl.OWL + "disjointWith")
# A web address is known by its predicate, or by looking like that of a page.
LINK = re.compile(
    r"(?i:.*(homepage|website|web site|webpage|weblog|externallink))|(.*[ _])?(?i:url)|.*[a-z](Url|URL)"
    r"|page|link|image|logo|depiction|thumbnail|seeAlso|isPrimaryTopicOf|P856|sameAs|exactMatch|closeMatch"
)
PAGE = re.compile(
    r"(?!.*/resource/)https?://([^/#]*|.*/|.*\?.*|.*\.(?i:html?|php|aspx?|pdf|jpe?g|png|gif|svg))"
)
CONTACT = re.compile(r"(?:mailto|tel):(\S+)")


def readable(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    if any(map(lexical.is_used, triples)):
        triples = lexical.simplified(triples)
    if not any(_is_linked(term) for triple in triples for term in triple[:3]):
        return languages.in_one_language(triples)
    triples = _with_names([_unquoted(triple) for triple in triples])
    for vocabulary in (wikibase, owl):
        if any(map(vocabulary.is_used, triples)):
            triples = vocabulary.simplified(triples)
    triples = _with_reifications(triples)
    triples = blanks.without_lists(languages.in_one_language(_with_blanks(triples)))
    if any(map(schema_org.is_used, triples)):
        triples = schema_org.simplified(triples)
    triples = _with_local_names(_with_addresses(measures.with_measures(triples)))
    return _with_kinds(blanks.without_blanks(triples))


def warn_of_bare_ids(triples: list[TripleOfTerms], path: str) -> None:
    found = (term.key for triple in triples for term in triple[:3] if term.kind == "iri")
    bare = list(dict.fromkeys(filter(wikibase.ENTITY.fullmatch, map(wikibase.entity_of, found))))
    if bare:
        example = terms.local_name(bare[0])
        cause = f"{len(bare)} of Wikidata's ids, such as {example}, have no label and would be written as ids"
        logger.warning("%s: %s; export their labels too", path, cause)


def _is_linked(term: Term) -> bool:
    """Whether it is a node of RDF, and not a word of a table."""
    return term.kind in ("iri", "blank") or (term.kind == "named" and "://" in term.key)


def _unquoted(triple: TripleOfTerms) -> TripleOfTerms:
    """The results of a query spell their literals as Turtle does."""
    return triple._replace(object=terms.unquoted(triple.object)) if _is_linked(triple.subject) else triple


def _with_names(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """A triple that gives a name is no fact. Nor is one that gives the same name again."""
    names, used = _names(triples)
    properties = {t.object.key: t.subject.key for t in triples if t.predicate.key == DIRECT_CLAIM}

    @cache
    def named(term: Term) -> Term:
        if not _is_linked(term):
            return term
        entity = properties.get(term.key) or wikibase.entity_of(term.key)
        name = names.get(term.key) or names.get(entity) or wikibase.NAMES.get(entity)
        if term.kind == "named":
            name = term.label
        return terms.named(name, term.key) if name else term

    return [
        t._replace(subject=named(t.subject), predicate=named(t.predicate), object=named(t.object))
        for t in triples
        if t.predicate.key != LABEL
        and t not in used
        and (t.object.label.strip() or t.object.kind != "literal")
    ]


def _names(triples: list[TripleOfTerms]) -> tuple[dict[str, str], set[TripleOfTerms]]:
    """Each node's name by its key, and the triples that gave them."""
    rank = languages.ranking(triples)
    has_english = any(languages.language_of(triple.object) == "en" for triple in triples)
    offered: dict[str, list[TripleOfTerms]] = defaultdict(list)
    for triple in triples:
        is_words = triple.object.kind in ("literal", "plain") and triple.object.label.strip()
        if is_words and triple.subject.key and _rank_as_name(triple.predicate) is not None:
            offered[triple.subject.key].append(triple)

    def preference(offer: TripleOfTerms) -> tuple[object, ...]:
        is_part = offer.predicate.label in GIVEN_NAMES + FAMILY_NAMES
        return (
            is_part,
            rank(offer.object),
            _rank_as_name(offer.predicate),
            offer.object.key,
            offer.object.label,
        )

    names, used = {}, set()
    for key, offers in offered.items():
        offers.sort(key=preference)
        best = offers[0]
        given = [offer for offer in offers if offer.predicate.label in GIVEN_NAMES]
        family = [offer for offer in offers if offer.predicate.label in FAMILY_NAMES]
        if has_english and rank(best.object)[0] == languages.FOREIGN and _is_in_words(best.subject):
            used |= set(offers)  # they translate the IRI's own words
        elif best not in given + family:
            names[key] = " ".join(best.object.label.split())
            spellings = {offer.object.label for offer in offers if offer.predicate == best.predicate}
            used |= {offer for offer in offers if offer.object.label in spellings}
        elif len(given) == len(family) == 1:
            names[key] = f"{given[0].object.label} {family[0].object.label}"
            used |= {*given, *family}
    return names, used


def _is_in_words(term: Term) -> bool:
    return term.kind == "iri" and bool(re.fullmatch(r"[A-Za-z_-]{3,}", term.label))


def _rank_as_name(predicate: Term) -> int | None:
    if predicate.key in NAMES:
        return NAMES.index(predicate.key)
    is_name = predicate.kind == "iri" and predicate.label in OTHER_NAMES + GIVEN_NAMES + FAMILY_NAMES
    return len(NAMES) if is_name else None


def _with_reifications(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """What an `rdf:Statement` says of a triple qualifies it. It does not assert the triple by itself."""
    parts = [RDF + part for part in ("subject", "predicate", "object")]
    nodes = {triple.subject for triple in triples if triple.predicate.key == parts[1]}
    asserted = {triple[:3] for triple in triples} if nodes else set()
    notes, used = defaultdict(list), set()
    for node, facts in by_subject(triple for triple in triples if triple.subject in nodes).items():
        if (reified := tuple(term for part in parts for term in objects(facts, part))) in asserted:
            notes[reified].append(
                [(f.predicate.label, f.object) for f in facts if f.predicate.key not in (*parts, TYPE)]
            )
            used.add(node)
    return (
        [
            t._replace(predicate=terms.qualified(t.predicate, each))
            for t in triples
            if t.subject not in used
            for each in notes.get(t[:3], [[]])
        ]
        if used
        else triples
    )


def _with_blanks(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """An IRI that was made up for a blank node is one again, if the file says something of it."""
    made_up = {t.subject for t in triples if t.subject.kind == "iri" and ANONYMOUS.fullmatch(t.subject.key)}
    return _replaced(triples, {term: terms.blank(term.key) for term in made_up})


def _with_local_names(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """An IRI's last part may be a bare number, or a class's words run together, as in `GuideDog`."""
    classes = {t.object for t in triples if t.predicate.key == TYPE}
    classes |= {term for t in triples if t.predicate.key in HIERARCHY for term in (t.subject, t.object)}
    new = {}
    for term in {term for t in triples for term in (t.subject, t.object) if term.kind == "iri"}:
        if numbered := NUMBERED.fullmatch(term.key):
            new[term] = terms.named(f"{singular(numbered[1].lower())} {numbered[2]}", term.key)
        elif term in classes:  # only a class is split into words, so `MacAdam` stays whole
            new[term] = term._replace(value=Value("name", term.label, terms.spaced(term.label)))
    return _replaced(triples, new)


def _with_kinds(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """RDF's `type` says what a thing is, where a table's may mean anything. To be a `Thing` says nothing."""
    return [
        t._replace(predicate=INSTANCE_OF) if t.predicate.key == TYPE and not t.predicate.meaning else t
        for t in triples
        if not (t.predicate.key == TYPE and t.object.label == "Thing" and t.subject.kind == "named")
    ]


def _replaced(triples: list[TripleOfTerms], new: dict[Term, Term]) -> list[TripleOfTerms]:
    if not new:
        return triples
    return [
        t._replace(subject=new.get(t.subject, t.subject), object=new.get(t.object, t.object)) for t in triples
    ]


def _with_addresses(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    """An IRI that is a web address, and no entity, stays whole."""
    subjects = {triple.subject for triple in triples}

    def whole(triple: TripleOfTerms) -> TripleOfTerms:
        target = triple.object
        if target in subjects:
            return triple
        if contact := CONTACT.fullmatch(target.key if target.kind == "iri" else target.label):
            return triple._replace(object=terms.code(contact[1]))
        if target.kind != "iri":
            return triple
        among_words = triple.subject.kind == triple.predicate.kind == "plain"
        is_entity = "/resource/" in target.key or "/entity/" in target.key
        if (
            LINK.fullmatch(triple.predicate.label)
            or PAGE.fullmatch(target.key)
            or (among_words and not is_entity)
        ):
            return triple._replace(object=terms.code(target.key))
        return triple

    return [whole(triple) for triple in triples]
