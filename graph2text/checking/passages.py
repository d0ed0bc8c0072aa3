"""A text cut into passages for the checker, each with the triples that it may state.

A short text is one passage. A long one is cut between sentences, and each triple goes to the few passages
that share most words with it. So the work grows in step with the text and the graph.
"""

import math
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from graph2text.checking.mentions import Span
from graph2text.english.forms import FUNCTION_WORDS
from graph2text.graphs.facts import Triple

STATUSES = ("stated", "omitted", "contradicted")
# What a word of a text may be. A `comment` is mild, and rests on a fact: "a large 8-inch screen".
MARKS = ("supported", "comment", "praise", "added", "wrong")

MAX_TRIPLES = 12  # in a passage; a checker of version 1 was trained on no more
SHORT = 700  # characters of a text that is read whole
WINDOW = 250  # characters to which a longer text's sentences are joined
LONGEST = 1000  # characters at which even a sentence is cut
CHOICES = 3  # the most passages that are tried for a triple
NEAR = 0.7  # the share of the best passage's overlap that another needs
COMMON = 200  # a word in more passages than this is not looked up

BOUNDARY = re.compile(r"""(?<=[.!?])["”')]?\s+(?![a-z])|(?<= \.)\s+|\s*\n\s*""")
ABBREVIATION = re.compile(r"\b([A-Z]|St|Dr|Mr|Mrs|Ms|Prof|No|Mt|vs|Gen|Lt|Col)\.$")
ANAPHOR = re.compile(r"(?i:its?|he|his|she|her|they|their|this|these)\b|The [a-z]")
TERM = re.compile(r"\d+|[^\W\d_]+")


class Passage(NamedTuple):
    text: str
    triples: Sequence[Triple]


class Judgement(NamedTuple):
    """What a network makes of a passage. Each row of an array holds probabilities that sum to 1."""

    statuses: np.ndarray  # (triples, STATUSES)
    places: np.ndarray  # (triples, pieces) where the text gives each triple's object; zeros if unknown
    marks: np.ndarray  # (pieces, MARKS)
    spans: list[Span]  # the characters of each piece


Judge = Callable[[Sequence[Passage]], list[Judgement]]


class Window(NamedTuple):
    """A stretch of a text, and the triples that are asked of it."""

    span: Span
    context: str  # an earlier sentence, which says whom its pronouns mean
    triples: list[int]


def windows(text: str, triples: Sequence[Triple]) -> list[Window]:
    """Every stretch of the text has a triple. A triple that shares no word with it may be in no window."""
    if not text.strip() or not triples:
        return []
    if len(text) <= SHORT and len(triples) <= MAX_TRIPLES:
        return [Window((0, len(text)), "", list(range(len(triples))))]
    stretches = list(_stretches(text))
    if len({triple.subject for triple in triples}) == 1:  # every pronoun means it, and its name tells nothing
        about = f"This is about {triples[0].subject}. "
        stretches = [(span, context and about) for span, context in stretches]
        passages = [text[slice(*span)] for span, _ in stretches]
        asked = _assign(passages, [triple._replace(subject="") for triple in triples])
    else:
        asked = _assign([context + text[slice(*span)] for span, context in stretches], triples)
    found = []
    for (span, context), chosen in zip(stretches, asked, strict=True):
        count = math.ceil(len(chosen) / MAX_TRIPLES)
        found += [Window(span, context, chosen[i::count]) for i in range(count)]
    return found


def sentences(text: str) -> list[Span]:
    spans, start = [], 0
    for gap in BOUNDARY.finditer(text):
        end = gap.start() + len(gap[0].rstrip())
        ends_abbreviation = ABBREVIATION.search(text, max(end - 6, 0), end) and "\n" not in gap[0]
        if not ends_abbreviation or ANAPHOR.match(text, gap.end()):
            spans.append((start, end))
            start = gap.end()
    spans.append((start, len(text)))
    return [(start, end) for start, end in spans if text[start:end].strip()]


def terms(text: str) -> set[str]:
    """Its words, cut short so that the forms of one word agree."""
    found = TERM.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text.lower()))
    return {word if word.isdigit() else word[:5] for word in found if word not in FUNCTION_WORDS}


def _stretches(text: str) -> Iterator[tuple[Span, str]]:
    """Runs of sentences. One that opens with a pronoun has the last sentence that does not as its context."""
    run: Span | None = None
    context = antecedent = ""
    for start, end in (part for span in sentences(text) for part in _cut(text, span)):
        refers_back = ANAPHOR.match(text, start)
        if run and end - run[0] <= WINDOW:
            run = run[0], end
        else:
            if run:
                yield run, context
            run, context = (start, end), antecedent if refers_back else ""
        if not refers_back:
            antecedent = text[start:end] + " "
    if run:
        yield run, context


def _cut(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    if end - start <= LONGEST:
        yield span
        return
    lines = textwrap.wrap(text[start:end], LONGEST, expand_tabs=False, drop_whitespace=False)
    for line in lines:
        yield start, start + len(line)
        start += len(line)


def _assign(passages: Sequence[str], triples: Sequence[Triple]) -> list[list[int]]:
    """Each passage's triples. A shared word counts by its rarity, and double if it is the object's.

    A triple goes to its best passages. A passage then takes a triple for each word that those lack.
    """
    vocabularies = [terms(passage) for passage in passages]
    places: dict[str, list[int]] = defaultdict(list)
    for place, vocabulary in enumerate(vocabularies):
        for term in vocabulary:
            places[term].append(place)
    asked: list[list[int]] = [[] for _ in passages]
    owners: dict[str, list[tuple[int, Counter[str]]]] = defaultdict(list)
    covered: list[set[str]] = [set() for _ in passages]
    for i, triple in enumerate(triples):
        shares = Counter[str]()
        for label, weight in zip(triple, (1.5, 1, 2), strict=True):
            for term in (found := terms(label)):
                shares[term] += weight / len(found) ** 0.5
        weights = {
            t: n * math.log(1 + len(passages) / len(places[t])) for t, n in shares.items() if t in places
        }
        for term in weights:
            owners[term].append((i, shares))
        candidates = {place for term in weights if len(places[term]) <= COMMON for place in places[term]}
        overlap = {
            place: sum(weight for term, weight in weights.items() if term in vocabularies[place])
            for place in sorted(candidates) or range(min(len(passages), COMMON))
        }
        best = nlargest(CHOICES, overlap, key=overlap.__getitem__)
        for place in best:
            if overlap[place] > NEAR * overlap[best[0]]:
                asked[place].append(i)
                covered[place].update(shares)
    for vocabulary, chosen, words in zip(vocabularies, asked, covered, strict=True):
        for term in sorted(vocabulary & owners.keys()):
            if term not in words:
                i, shares = max(owners[term][:COMMON], key=lambda owner: sum(owner[1][t] for t in vocabulary))
                chosen.append(i)
                words.update(shares)
    return [chosen or [0] for chosen in asked]
