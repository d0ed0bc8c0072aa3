"""The terms and relations of ConceptNet and WordNet, in words.

/c/en/tea_kettle/n  /r/UsedFor  /c/en/boil_water          a tea kettle  is used for   boiling water
heron.n.02          _hypernym   wading_bird.n.01          a heron       is a kind of  wading bird
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.english.articles import indefinite_article
from graph2text.english.inflection import analyses, inflect, is_mass_noun, is_plural
from graph2text.formats import terms
from graph2text.formats.files.source import Source
from graph2text.formats.terms import Term
from graph2text.formats.triples import Origin, TripleOfTerms, streamed_items

_CONCEPTNET = r"(?:https?://(?:api\.)?conceptnet\.io)?"
CONCEPT = re.compile(rf"{_CONCEPTNET}/c/(?P<language>[a-z-]+)/(?P<words>[^/]+)(?:/(?P<pos>[nvasr])\b)?.*")
CONCEPTNET_RELATION = re.compile(rf"{_CONCEPTNET}/r/(?:dbpedia/)?(\w+)")
ASSERTION = re.compile(r"/a/\[(/r/[\w/]{1,60})/,(/[^\s\]]{1,500}?)/,([^\s\]]{1,500}?)/\]")
TITLE_LINES = 5
SYNSETS = (
    re.compile(r"(?P<words>\S+)\.(?P<pos>[nvasr])\.[0-9]{2}"),  # NLTK's names
    re.compile(r"(?P<words>\S+)%(?P<pos>[1-5]):[0-9]{2}:[0-9]{2}:\S*"),  # sense keys
    re.compile(r"__(?P<words>\S+)_(?P<pos>NN|VB|JJ|RB)_[0-9]+"),  # WN18's
)
PARTS_OF_SPEECH = {"1": "n", "NN": "n", "2": "v", "VB": "v"}


class Relation(NamedTuple):
    """A form is `thing` (a kitchen), `bare` (kitchen), `doing` (boiling water) or `word` (“kitchen”)."""

    words: str
    object_form: str = "thing"
    subject_form: str = "thing"


RELATIONS = {
    "IsA": Relation("is a kind of", "bare"),
    "InstanceOf": Relation("is an instance of", "bare", "bare"),
    "PartOf": Relation("is part of"),
    "HasA": Relation("has"),
    "UsedFor": Relation("is used for", "doing"),
    "CapableOf": Relation("is capable of", "doing"),
    "AtLocation": Relation("is found in"),
    "LocatedNear": Relation("is found near"),
    "MadeOf": Relation("is made of", "bare"),
    "CreatedBy": Relation("is created by"),
    "HasProperty": Relation("is", "bare"),
    "ReceivesAction": Relation("can be", "bare"),
    "Causes": Relation("causes"),
    "CausesDesire": Relation("causes a desire for", "doing"),
    "Desires": Relation("desires"),
    "HasPrerequisite": Relation("requires"),
    "HasSubevent": Relation("involves"),
    "HasFirstSubevent": Relation("begins with"),
    "HasLastSubevent": Relation("ends with"),
    "MotivatedByGoal": Relation("is motivated by"),
    "ObstructedBy": Relation("is obstructed by"),
    "Entails": Relation("entails"),
    "MannerOf": Relation("is a way of", "doing"),
    "DefinedAs": Relation("is defined as"),
    "SymbolOf": Relation("is a symbol of"),
    "DistinctFrom": Relation("is distinct from"),
    "SimilarTo": Relation("is similar to", "word", "word"),
    "RelatedTo": Relation("is related to", "word", "word"),
    "Synonym": Relation("is a synonym of", "word", "word"),
    "Antonym": Relation("is an antonym of", "word", "word"),
    "FormOf": Relation("is a form of", "word", "word"),
    "DerivedFrom": Relation("is derived from", "word", "word"),
    "EtymologicallyDerivedFrom": Relation("is etymologically derived from", "word", "word"),
    "EtymologicallyRelatedTo": Relation("is etymologically related to", "word", "word"),
    "HasContext": Relation("is used in the context of", "bare", "word"),
    # WordNet's. The object of `member_meronym` is the member.
    "hyponym": Relation("is more general than", "word", "word"),
    "instance_hyponym": Relation("has the instance", "bare", "word"),
    "member_meronym": Relation("has the member", "bare", "bare"),
    "member_holonym": Relation("is a member of", "bare"),
    "substance_holonym": Relation("is a substance in"),
    "derivationally_related_form": Relation("is derivationally related to", "word", "word"),
    "verb_group": Relation("is close in meaning to", "word", "word"),
    "synset_domain_region_of": Relation("is used in", "bare", "word"),
    "synset_domain_usage_of": Relation("is used as", "thing", "word"),
    "member_of_domain_topic": Relation("is the topic of", "word", "bare"),
    "member_of_domain_region": Relation("is the region of", "word", "bare"),
    "member_of_domain_usage": Relation("is the usage of", "word", "word"),
}
_SAME = {
    "hypernym": "IsA", "instance_hypernym": "InstanceOf", "has_part": "HasA", "part_meronym": "HasA",
    "part_of": "PartOf", "part_holonym": "PartOf", "substance_meronym": "MadeOf", "also_see": "RelatedTo",
    "similar_to": "SimilarTo", "antonym": "Antonym", "entailment": "Entails", "cause": "Causes",
    "synset_domain_topic_of": "HasContext",
}  # fmt: skip
RELATIONS |= {name: RELATIONS[other] for name, other in _SAME.items()}


def is_used(triple: TripleOfTerms) -> bool:
    return _parse(triple.subject) is not None


def simplified(triples: list[TripleOfTerms]) -> list[TripleOfTerms]:
    return [_in_words(triple) if is_used(triple) else triple for triple in triples]


def _spelling(term: Term) -> str:
    return term.key if term.kind == "iri" else term.label


def _parse(term: Term) -> re.Match[str] | None:
    if term.kind not in ("plain", "iri"):
        return None
    found = (pattern.fullmatch(term.label) for pattern in SYNSETS)
    return CONCEPT.fullmatch(_spelling(term)) or next(filter(None, found), None)


def _in_words(triple: TripleOfTerms) -> TripleOfTerms:
    found = CONCEPTNET_RELATION.fullmatch(_spelling(triple.predicate))
    name = found[1] if found else triple.predicate.label.strip("_")
    is_negated = name.startswith("Not") and name[3:] in RELATIONS
    relation = RELATIONS.get(name[3:] if is_negated else name) or RELATIONS.get(name.removesuffix("s"))
    relation = relation or Relation(name, "bare", "bare")
    subject = _phrase(triple.subject, relation.subject_form)
    return triple._replace(
        subject=subject,
        predicate=terms.qualified(Term(relation.words), negated=is_negated),
        object=_phrase(triple.object, relation.object_form),
        owner=_phrase(triple.subject, "bare"),  # keeps a term's facts in one item, whatever their forms
    )


def _phrase(term: Term, form: str) -> Term:
    if not (found := _parse(term)):
        return term
    words, language = found["words"].replace("_", " "), found.groupdict().get("language", "en")
    first, space, rest = words.partition(" ")
    pos = PARTS_OF_SPEECH.get(found["pos"], found["pos"]) or _likeliest_pos(words, form)
    if language != "en":
        words = f"“{words}” ({language})"
    elif form == "word":
        words = f"“{words}”"
    elif pos == "v" and not first.endswith("ing"):
        words = inflect(first, "VBG") + space + rest
    elif pos == "n" and form != "bare" and _takes_article(words):
        words = f"{indefinite_article(words)} {words}"
    return terms.named(words, found[0])


def _likeliest_pos(words: str, form: str) -> str:
    """ConceptNet often gives none. The first word decides, and so does a relation that expects a verb."""
    tags = [reading.tag for reading in analyses(words.partition(" ")[0])]
    is_surely_verb = tags[:1] == ["VB"] and (" " in words or "NN" not in tags)
    if "VB" in tags and (form == "doing" or (form == "thing" and is_surely_verb)):
        return "v"
    return "" if tags and tags[0] == "VBG" else "n"


def _takes_article(words: str) -> bool:
    """Only a singular count noun does. A word that the dictionary lacks may be a name in lower case."""
    readings = analyses(words.rpartition(" ")[2])
    is_noun = any(reading.tag == "NN" for reading in readings[:2])
    has_determiner = words.partition(" ")[0] in ("a", "an", "the", "your", "my", "some")
    return is_noun and not (has_determiner or is_mass_noun(words) or is_plural(words))


def recognizes_assertions(source: Source, may_be_text: bool) -> bool:
    """It may have a title. To look below one would hold up a pipe of sentences."""
    lines = [source.first_line] if may_be_text else source.peek(TITLE_LINES)
    return not source.first_line.startswith(("{", "[")) and any(map(ASSERTION.search, lines))


def read_assertions(source: Source) -> Iterator[Example | UserError]:
    """ConceptNet's own dump. An edge's id spells its relation and its ends, so no other cell is needed."""
    return streamed_items(_assertions(source), source.path, source.selection.group, False, simplified)


def _assertions(source: Source) -> Iterator[TripleOfTerms]:
    count = 0
    for line, text in source.lines:
        origin = Origin(source.path, line, count)
        if found := ASSERTION.search(text):
            yield TripleOfTerms(Term(found[2]), Term(found[1]), Term(found[3]), origin)
            count += 1
        elif count and text.strip(" \t,;"):
            raise origin.error("expected an edge's id, such as /a/[/r/IsA/,/c/en/heron/,/c/en/bird/]")
