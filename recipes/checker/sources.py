"""Texts that people wrote, from corpora that allow commercial use, as drafts to train on."""

import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graph2text.checking.passages import terms
from graph2text.composing import lexicon
from graph2text.english.inflection import PREPOSITIONS, analysis_as, is_participle
from graph2text.graphs.facts import Triple
from graph2text.graphs.labels import read_property, read_value
from recipes.checker.drafts import (
    ANY_MARK,
    ANY_STATUS,
    COMMENT,
    NOT_STATED,
    PRAISE,
    STATED,
    SUPPORTED,
    Draft,
    Told,
    tag,
)
from recipes.checker.words import may_mean_alike, stems
from recipes.kg.composer import Property

FILES = [
    "kg/rel2text-raw/train.tsv.gz",
    "kg/e2e-enriched/train.jsonl.gz",
    "kg/viggo/train.csv.gz",
    "kg/knowledgenet/train.jsonl.gz",
    "kg/tekgen/train.jsonl.gz",
    "kg/infotabs/train.jsonl.gz",
    "lexicons/rel2text-templates/train.tsv.gz",
    "lexicons/wikidata-properties/train.jsonl.gz",
]
REL2TEXT, E2E, VIGGO, KNOWLEDGENET, TEKGEN, INFOTABS, TEMPLATES, WIKIDATA = FILES
OPINIONATED = SUPPORTED | COMMENT | PRAISE  # the words of writers who were free to recommend
NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*|\b\d[\d,.]*\d\b")
PRONOUN = re.compile("(?i)he|she|his|her|him|it|its|they|their|i|my|we|our|who|which|that|whose|the [a-z]+")
WIKIDATA_KINDS = {
    "WikibaseItem": ["name", "org", "person", "place", "concept"],
    "Quantity": ["count", "measure", "small"],
    "Time": ["date", "year"],
    "String": ["code", "name"],
}

LEXICON_KINDS = {"money": "money", "count": "count", "number": "measure", "date": "date", "name": "name"}


def read_rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        if ".jsonl" in path.suffixes:
            return [json.loads(line) for line in file]
        dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if ".tsv" in path.suffixes else {}
        return list(csv.DictReader(file, **dialect))


def read_triple(subject: str, property: str, value: str) -> Triple:
    return Triple(read_value(subject), read_property(property), read_value(value))


def tagged(text: str, facts: list[Told], marks_additions: bool = False) -> str:
    """With a tag on each value that stands once, and perhaps on the names and numbers that no fact has."""
    text, tags = " ".join(text.replace("‹", "").replace("›", "").split()), {}
    triples = [fact.triple for fact in facts if fact.triple]
    for i, triple in enumerate(triples):
        found = list(re.finditer(rf"(?<!\w){re.escape(triple.object)}(?!\w)", text, re.IGNORECASE))
        if len(found) == 1 and triple.object.lower() not in ("yes", "no"):
            tags[found[0].span()] = f"v{i}"
    known = terms(" ".join(label for triple in triples for label in triple))
    for word in NAME_OR_NUMBER.finditer(text) if marks_additions else ():
        if known.isdisjoint(terms(word[0])):
            tags[word.span()] = "x"
    limit = len(text)
    for (start, end), name in sorted(tags.items(), reverse=True):
        if end <= limit:
            text, limit = text[:start] + tag(name, text[start:end]) + text[end:], start
    return text


def rel2text(corpora: Path) -> Iterator[Draft]:
    """With the verdicts of its people."""
    for row in read_rows(corpora / REL2TEXT):
        fact = Told(read_triple(row["head"], row["relation"], row["tail"]), several=True)
        if row["state"] == "corrupted":
            fact.status, fact.mark = NOT_STATED, ANY_MARK
        if row["response"].strip():
            untagged = SUPPORTED if row["state"] == "ok" else ANY_MARK
            yield Draft(tagged(row["response"], [fact]), [fact], untagged, adds=row["state"] == "extra")


def e2e(corpora: Path) -> Iterator[Draft]:
    for row in read_rows(corpora / E2E):
        attributes, said = (
            dict(row["attributes"]),
            {name for sentence in row["sentences"] for name in sentence},
        )
        name = attributes.pop("name")
        facts = [
            Told(read_triple(name, key, value), STATED if key in said or value in row["text"] else ANY_STATUS)
            for key, value in attributes.items()
        ]
        if name in row["text"]:
            yield Draft(tagged(row["text"], facts), facts, OPINIONATED if len(facts) > 3 else ANY_MARK)


def viggo(corpora: Path) -> Iterator[Draft]:
    for row in read_rows(corpora / VIGGO):
        slots = dict(re.findall(r"(\w+)\[([^\]]*)\]", row["mr"]))
        if row["mr"].startswith("inform(") and (name := slots.pop("name", "")):
            facts = [
                Told(read_triple(name, key, item), several=key.endswith(("s", "perspective")))
                for key, value in slots.items()
                for item in value.split(", ")
            ]
            yield Draft(tagged(row["ref"], facts), facts, OPINIONATED)


def wikipedia(corpora: Path) -> Iterator[Draft]:
    """Sentences that say more than their triples: KnowledgeNet's, and TekGen's verified ones."""
    rows = read_rows(corpora / KNOWLEDGENET) + [row for row in read_rows(corpora / TEKGEN) if row["verified"]]
    for row in rows:
        triples = dict.fromkeys(read_triple(*triple) for triple in row["triples"])
        named = [t for t in triples if not PRONOUN.fullmatch(t.subject) and not PRONOUN.fullmatch(t.object)]
        facts = [Told(t, several=True) for t in named if t.subject in row["text"] and t.object in row["text"]]
        if facts and len(row["text"]) < 400:
            yield Draft(tagged(row["text"], facts, marks_additions=True), facts, ANY_MARK)


def infotabs(corpora: Path) -> Iterator[Draft]:
    """Each statement, with the rows of its infobox that share most words with it. People judged the whole."""
    for row in read_rows(corpora / INFOTABS):
        triples = [Triple(s, p.lower(), " ".join(o.split())[:120]) for s, p, o in row["triples"] if o.strip()]
        words = [terms(f"{triple.property} {triple.object}") for triple in triples]
        for text, label in row["statements"]:
            said = terms(text)
            best = sorted(range(len(triples)), key=lambda i: -len(words[i] & said))[:8]
            needs_sums = re.search(r"\b(than|over|under|before|after|ago|century|old(er)?|years)\b", text)
            if best and not needs_sums and (label == "N" or words[best[0]] & said):
                facts = [Told(triples[i], ANY_STATUS, ANY_MARK) for i in best]
                untagged = SUPPORTED | COMMENT if label == "E" else ANY_MARK
                yield Draft(tagged(text, []), facts, untagged, adds=label != "E")


def with_rivals(drafts: list[Draft]) -> list[Draft]:
    """Give each fact values and properties from the other drafts, with which it can be spoilt."""
    facts = [(fact, fact.triple, draft) for draft in drafts for fact in draft.facts if fact.triple]
    values, properties = defaultdict(list), defaultdict(list)
    for _, triple, _ in facts:
        values[triple.property].append(triple.object)
        properties[triple.object[0].isdigit()].append(triple.property)
    for i, (fact, triple, draft) in enumerate(facts):
        rivals, others = values[triple.property], properties[triple.object[0].isdigit()]
        if not re.search("price|rating|esrb", triple.property):  # "cheap" may be "less than £20"
            fact.other_values = [rivals[(i * 31 + step) % len(rivals)] for step in (7, 101, 997)]
        fact.other_properties = [
            other
            for other in (others[(i * 31 + step) % len(others)] for step in (53, 1009))
            if not may_mean_alike(triple.property, other) and stems(other).isdisjoint(stems(draft.text))
        ]
    return drafts


def foreign_properties(corpora: Path) -> list[Property]:
    """Rel2Text's relations with people's wordings, and Wikidata's with their labels and first aliases."""
    found = []
    for row in read_rows(corpora / TEMPLATES):
        wording = row["template"].removesuffix(".")
        if re.fullmatch(r"(\[HEAD\]|\[TAIL\]|[A-Z])?([a-z' -]|\[HEAD\]|\[TAIL\])+", wording):
            wording = wording.replace("[TAIL]", "#").removeprefix("[HEAD] ").replace("[HEAD]", "@")
            wording = wording[0].lower() + wording[1:]
            found.append(Property(read_property(row["relation"]), "=" + read_value(row["tail"]), (wording,)))
    for row in read_rows(corpora / WIKIDATA):
        names = [
            name
            for name in [row["label"], row["label"], *row["aliases"][:2]]
            if re.fullmatch("[a-z ]+", name)
        ]
        if row["datatype"] in WIKIDATA_KINDS and row["label"] in names and row["count"] > 100:
            kinds = WIKIDATA_KINDS[row["datatype"]]
            found.append(Property(row["label"], kinds[len(found) % len(kinds)], tuple(map(_wording, names))))
    return found


def _wording(name: str) -> str:
    first, *rest = name.split()
    if first in ("is", "was", "has") or (first.endswith("s") and analysis_as(first, "VBZ")):
        return f"{name} #"
    if rest and rest[-1] in PREPOSITIONS:
        return f"is {name} #" if is_participle(first) else f"is the {name} #"
    return f"={name}"


def lexicon_properties() -> Iterator[Property]:
    """Those of the composer's lexicon, with each sentence that has no slot for another property."""
    for name in lexicon.properties():
        for entry in lexicon.entries(name):
            kinds = [kind for type, kind in LEXICON_KINDS.items() if type in entry.value]
            wordings = [_notation(sentence.replace("{property}", name)) for sentence in entry.say]
            if kinds and (usable := tuple(w for w in wordings if "#" in w and not re.search("[{|]", w))):
                kind = next((kind for kind in ("person", "place") if kind in entry.object), kinds[0])
                yield Property(read_property(name), kind, usable)


def _notation(sentence: str) -> str:
    """
    >>> _notation("{subject} has {object} {page|pages}."), _notation("{a object} runs {subject}.")
    ('has # pages', 'a # runs @')
    """
    words = re.sub(r"\{(?:(a |on )|\w+ )?object\}", r"\1#", sentence.removesuffix("."))
    words = re.sub(r"\{[^{}|]*\|([^{}]*)\}", r"\1", words)
    return re.sub("^The ", "the ", words.removeprefix("{subject} ").replace("{subject}", "@"))


def real_names(corpora: Path) -> list[str]:
    """Capitalised words of real subjects, of which invented names are made."""
    subjects = (triple[0] for row in read_rows(corpora / TEKGEN) for triple in row["triples"])
    words = {word for subject in subjects for word in re.findall(r"\b[A-Z][a-zà-ÿ]{3,}\b", subject)}
    return sorted(word for word in words if not analysis_as(word.lower(), "NN", "NNS", "VB", "JJ", "RB"))
