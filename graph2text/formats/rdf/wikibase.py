"""The RDF of Wikidata and other Wikibase sites, as "Wikibase/Indexing/RDF Dump Format" describes it.

A fact is there twice: as a direct triple, and as a statement node with a rank, qualifiers and a full value.
The statement wins, as only it has a date's precision and a quantity's unit.

wd:Q1 wdt:P571 "1921-01-01T00:00:00Z" ; p:P571 s:1 .                Q1  inception  1921
s:1 psv:P571 [ wikibase:timeValue "1921-01-01T00:00:00Z" ; wikibase:timePrecision 9 ] .
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from graph2text.english.numerals import nth
from graph2text.formats import terms
from graph2text.formats.rdf.structure import TYPE, Index, by_subject, objects
from graph2text.formats.terms import Term
from graph2text.formats.triples import TripleOfTerms
from graph2text.values.dates import read_date
from graph2text.values.reading import read_words
from graph2text.values.value import Date

ONTOLOGY = "http://wikiba.se/ontology#"
ENTITY = re.compile(r"https?://www\.wikidata\.org/entity/[PQ][0-9]+")
PROPERTY = re.compile(r"(.*)/prop/(?:([a-z/-]+)/)?(P[0-9]+)")
SCHEMA = "http://schema.org/"
RANKS = {f"{ONTOLOGY}PreferredRank": 2, f"{ONTOLOGY}NormalRank": 1, f"{ONTOLOGY}DeprecatedRank": 0}
JULIAN = "http://www.wikidata.org/entity/Q1985786"
NO_UNIT = "http://www.wikidata.org/entity/Q199"
MILLENNIUM, CENTURY, DECADE, YEAR, MONTH, DAY = range(6, 12)  # the precisions of a time
# Qualifiers about the statement and not the world: its rank, its place, and its source's spellings.
EDITORIAL = {"P7452", "P2241", "P1545", "P1810", "P1932"}
# These predicates describe an entity's page or its storage, and are left out.
PAGE_FACTS = {SCHEMA + "version", SCHEMA + "dateModified", "http://www.w3.org/ns/prov#wasDerivedFrom"}
GLOSSES = {SCHEMA + "description", "http://www.w3.org/2004/02/skos/core#altLabel"}
# The names that the rules here need, for a file that lacks them.
_NAMES = {
    "P31": "instance of", "P580": "start time", "P582": "end time", "P585": "point in time",
    "Q11573": "metre", "Q828224": "kilometre", "Q174728": "centimetre", "Q25343": "square metre",
    "Q712226": "square kilometre", "Q11570": "kilogram", "Q41803": "gram", "Q11574": "second",
    "Q7727": "minute", "Q25235": "hour", "Q573": "day", "Q577": "year",
    "Q4917": "United States dollar", "Q4916": "euro",
}  # fmt: skip
NAMES = {f"http://www.wikidata.org/entity/{id}": name for id, name in _NAMES.items()}


class WikibaseStatement(NamedTuple):
    rank: int
    fact: TripleOfTerms
    direct_value: Term  # as a direct triple would have it


@lru_cache(maxsize=2**14)
def _role(iri: str) -> tuple[str, str]:
    """A predicate's use, such as `direct` or `qualifier/value`, and its property; or two empty strings."""
    found = PROPERTY.fullmatch(iri)
    return (found[2] or "claim", found[3]) if found else ("", "")


def entity_of(iri: str) -> str:
    """A property has its label under one IRI, and is used under several others."""
    return f"{found[1]}/entity/{found[3]}" if "/prop/" in iri and (found := PROPERTY.fullmatch(iri)) else iri


def is_used(triple: TripleOfTerms) -> bool:
    return bool(_role(triple.predicate.key)[0] or ENTITY.fullmatch(triple.subject.key))


def simplified(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    leaving = by_subject(triples)
    statement_nodes = {triple.object for triple in triples if _role(triple.predicate.key)[0] == "claim"}
    claimants = {
        triple.subject for triple in triples if _role(triple.predicate.key)[0] in ("direct", "claim")
    }
    left_out = statement_nodes | {node for node in leaving.keys() - claimants if _is_apparatus(leaving[node])}
    statements: dict[tuple[Term, str], list[WikibaseStatement]] = defaultdict(list)
    for triple in triples:
        role, property = _role(triple.predicate.key)
        if role == "claim":
            statements[triple.subject, property] += _statement(triple, leaving)
    told = {(*key, statement.direct_value) for key, found in statements.items() for statement in found}

    facts = []
    for triple in triples:
        if triple.subject in left_out or _is_bookkeeping(triple):
            continue
        if claimants and triple.subject not in claimants and triple.predicate.key in GLOSSES:
            continue  # an entity's page comes with a gloss of each entity that it mentions
        if _role(triple.object.key)[0] == "novalue":
            triple = triple._replace(predicate=triple.object, object=terms.missing("none"))
        role, property = _role(triple.predicate.key)
        if role == "claim":
            facts += _best(statements.pop((triple.subject, property), []))
        elif (triple.subject, property, _simple(triple.object, leaving)) not in told:
            is_claim = role or (triple.predicate.kind == "plain" and ENTITY.fullmatch(triple.subject.key))
            facts.append(triple._replace(object=_value(triple.object, leaving, role)) if is_claim else triple)
    return facts


def _is_apparatus(facts: list[TripleOfTerms]) -> bool:
    """Whether it is a value, a reference, a property's definition, a wiki's page, or the dump itself."""
    return bool(_role(facts[0].subject.key)[0]) or any(
        _role(fact.predicate.key)[0].startswith("reference")
        or (fact.predicate.key.startswith(ONTOLOGY) and not ENTITY.fullmatch(fact.subject.key))
        or fact.predicate.key in (ONTOLOGY + "directClaim", SCHEMA + "softwareVersion")
        or (fact.predicate.key == SCHEMA + "about" and "/wiki/" in fact.subject.key)
        or (fact.predicate.key.endswith("#onProperty") and bool(_role(fact.object.key)[0]))
        or fact.object.key in (ONTOLOGY + "Reference", ONTOLOGY + "Dump")
        for fact in facts
    )


def _is_bookkeeping(triple: TripleOfTerms) -> bool:
    predicate = triple.predicate.key
    return (
        predicate.startswith(ONTOLOGY)
        or triple.object.key.startswith(ONTOLOGY)
        or _role(predicate)[0].endswith("normalized")
        or (predicate in PAGE_FACTS and "/entity/" in triple.subject.key)
    )


def _best(statements: list[WikibaseStatement]) -> list[TripleOfTerms]:
    """The preferred ones if there are any, and never the deprecated."""
    top = max((statement.rank for statement in statements), default=0)
    return [statement.fact for statement in statements if statement.rank == top > 0]


def _statement(claim: TripleOfTerms, leaving: Index) -> Iterator[WikibaseStatement]:
    """Nothing, if the file lacks the statement's value."""
    facts = leaving[claim.object]
    rank = next((RANKS[term.key] for term in objects(facts, ONTOLOGY + "rank") if term.key in RANKS), 1)
    values, qualifiers = _snaks(facts, "statement", leaving), _snaks(facts, "qualifier", leaving)
    for absent in objects(facts, TYPE):
        if _role(absent.key) == ("novalue", _role(claim.predicate.key)[1]):
            values.append((absent, terms.missing("none"), terms.missing("none")))
    notes = [(key.label, value) for key, value, _ in qualifiers if _role(key.key)[1] not in EDITORIAL]
    predicate = terms.qualified(claim.predicate, sorted(notes, key=lambda note: (note[0], note[1].label)))
    for _, value, direct_value in values:
        yield WikibaseStatement(rank, claim._replace(predicate=predicate, object=value), direct_value)


def _snaks(facts: list[TripleOfTerms], role: str, leaving: Index) -> list[tuple[Term, Term, Term]]:
    """Each property that has this role, with its full value and its simple one."""
    found = {}
    for wanted in (role, f"{role}/value"):  # a full value replaces the simple one that it repeats
        for fact in facts:
            use, property = _role(fact.predicate.key)
            if use == wanted and (use == role or leaving[fact.object]):
                simple = _simple(fact.object, leaving)
                if use == role or simple != fact.object:
                    found[property, simple] = fact.predicate, _value(fact.object, leaving, use), simple
    return list(found.values())


def _part(node: Term, name: str, leaving: Index) -> Term | None:
    return next(iter(objects(leaving[node], ONTOLOGY + name)), None)


def _simple(term: Term, leaving: Index) -> Term:
    if "/.well-known/genid/" in term.key or (term.kind == "blank" and not leaving[term]):
        return terms.missing("unknown")
    return _part(term, "timeValue", leaving) or _part(term, "quantityAmount", leaving) or term


def _value(term: Term, leaving: Index, role: str) -> Term:
    """`role` is empty for a column of a query's results."""
    simple = _simple(term, leaving)
    if simple.kind not in ("literal", "plain"):
        return simple
    if role and not simple.key and not simple.value:  # a string, such as an identifier, is never a number
        return simple._replace(value=read_words(simple.label))
    if terms.NUMBER.fullmatch(simple.label):
        unit = _part(term, "quantityUnit", leaving)
        amount = simple.label.removeprefix("+")
        return (
            terms.measure(amount, unit.label)
            if unit and unit.key != NO_UNIT
            else simple._replace(label=amount)
        )
    value = simple.value or read_date(simple.label)
    if not (value and value.date) or value.time:
        return simple
    precision, calendar = _part(term, "timePrecision", leaving), _part(term, "timeCalendarModel", leaving)
    if precision is None or not re.fullmatch("[0-9]{1,2}", precision.label):
        return _to_precision(value.date, _sure_precision(value.date))
    is_julian = calendar and calendar.key == JULIAN and int(precision.label) >= DAY
    return _to_precision(_julian(value.date) if is_julian else value.date, int(precision.label))


def _sure_precision(date: Date) -> int:
    """Wikibase writes an unknown month or day as 01, so with no precision given a 01 may be either."""
    return DAY if date.day != 1 else MONTH if date.month != 1 else YEAR


def _to_precision(date: Date, precision: int) -> Term:
    if precision >= YEAR:
        month, day = date.month if precision >= MONTH else None, date.day if precision >= DAY else None
        return terms.dated(Date(date.year, month, day))
    # Wikibase shifts a year BC to XSD's numbering only if the year itself is known.
    years, era = (date.year, "") if date.year > 0 else (-date.year - 1, " BC")
    if precision == DECADE:
        return terms.named(f"the {years // 10 * 10}s{era}")
    if precision in (CENTURY, MILLENNIUM):
        size, noun = (100, "century") if precision == CENTURY else (1000, "millennium")
        return terms.named(f"the {nth(max(-(-years // size), 1))} {noun}{era}")
    return terms.named(f"about {years:,}{era}")


def _julian(date: Date) -> Date:
    """The dump converts a Julian date to the Gregorian calendar. This converts it back.

    >>> _julian(Date(1616, 5, 3)), _julian(Date(-44, 3, 13))
    (Date(year=1616, month=4, day=23), Date(year=-44, month=3, day=15))
    """
    # Years start in March here, so that a leap day is the last of its year.
    year, month = divmod(12 * (date.year + (date.year < 0)) + (date.month or 1) - 3, 12)
    days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + (date.day or 1) + 1
    year = (4 * days + 3) // 1461
    days -= 1461 * year // 4
    month = (5 * days + 2) // 153
    day = days - (153 * month + 2) // 5 + 1
    year, month = divmod(12 * year + month + 2, 12)
    return Date(year if year > 0 else year - 1, month + 1, day)
