"""Where a text mentions a graph's content."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex
from rapidfuzz.fuzz import ratio

from graph2text.checking.content import Content
from graph2text.english.forms import WORD, alike_pairs, initials, variants, words

Span = tuple[int, int]

TAG = regex.compile(r'</?[a-z][\w-]*(?: [\w:-]+="[^"<>]*")*/?>')  # markup is no part of what is said
NUMERAL = r"(?:(?<![\w.,)])\.)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)*"
# A name may start or end wherever one of these does: p|ERK|1, MEK|i, and in Chinese anywhere.
ATOM = regex.compile(
    rf"(?:(?<![\w)%])[-−](?=\d))?{NUMERAL}|(?:\p{{Lu}}\p{{M}}*){{2,}}|\p{{Lu}}?[\p{{Ll}}\p{{M}}]+|[\p{{L}}\p{{N}}\p{{S}}]"
)
TOKEN = regex.compile(rf"(?:{NUMERAL}|[\p{{L}}\p{{M}}])+")
ACCENT = regex.compile("[\u0300-\u036f]")
CLOSE = 80  # the percentage of its letters that a misspelling has right
SHORT = 2000  # letters of a text in which a plain search is faster than looking a place up
OPENING = 40  # letters by which a place in a text is looked up


@dataclass
class Squashed:
    """A text less its case, spacing and punctuation."""

    letters: str
    starts: dict[int, int]  # from each place in `letters` where an atom starts, to that place in the text
    ends: dict[int, int]

    @cached_property
    def _sorted_starts(self) -> list[int]:
        return sorted(self.starts, key=lambda at: self.letters[at : at + OPENING])

    def spans(self, part: str) -> Iterator[Span]:
        if len(self.letters) < SHORT and part not in self.letters:
            return
        places, opening = self._sorted_starts, part[:OPENING]
        first, last = (
            bisect(places, opening, key=lambda at: self.letters[at : at + len(opening)])
            for bisect in (bisect_left, bisect_right)
        )
        for at in places[first:last] if part else ():
            if at + len(part) in self.ends and self.letters.startswith(part, at):
                yield self.starts[at], self.ends[at + len(part)]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def without_tags(text: str) -> str:
    return TAG.sub(lambda tag: " " * len(tag[0]), text)


@lru_cache(maxsize=64)  # names and spellings are looked for in the same text
def squash(text: str, literal: bool) -> Squashed:
    """Unless `literal`, accents are dropped and a word may end before a plural's s."""
    letters, starts, ends = "", {}, {}
    for atom in ATOM.finditer(without_tags(text)):
        folded = unicodedata.normalize("NFKD", atom[0]).casefold().replace("−", "-").replace(",", "")
        folded = folded if literal else ACCENT.sub("", folded)
        letters += " " * (letters[-1:].isdigit() and folded[:1].isdigit())  # "2 5" is not 25
        starts[len(letters)] = atom.start()
        if folded.startswith("-"):  # perhaps a dash
            starts[len(letters) + 1] = atom.start() + 1
        letters += folded
        ends[len(letters)] = atom.end()
        if not literal and len(folded) > 4 and folded.endswith("s"):
            ends[len(letters) - 1] = atom.end()
    return Squashed(letters, starts, ends)


@lru_cache(maxsize=2**16)
def key(spelling: str, accents: bool = True) -> str:
    return squash(spelling, accents).letters


def head(concept: Content) -> str:
    """The word by which a concept is known: "look" for `look-up`."""
    return max(words(concept.spellings[0]), key=len, default="")


def find(contents: Sequence[Content], text: str, literal: bool = False) -> list[list[Span]]:
    """The mentions of each name, number and concept.

    Longer names and numbers choose first and never overlap, so "Agra Airport" does not mention Agra;
    but "Lee County, Alabama" will do for Alabama. Unless `literal`, a name may lose its accents,
    or be a plural, one of its variants or its initials.
    """
    squashed = squash(text, literal)
    matches: dict[Span, list[int]] = defaultdict(list)
    for i, content in enumerate(contents):
        spellings = content.spellings if content.kind in ("name", "number") else []
        spans = set()
        if content.kind == "name" and not literal:
            short = squashed.spans(key(initials(spellings[0]), literal))
            spans = {(start, end) for start, end in short if text[start:end].isupper()}
            spellings = [*spellings, *variants(spellings[0])]
        keys = {key(spelling, literal) for spelling in spellings}
        for span in spans.union(*map(squashed.spans, keys)):
            if not (literal and content.kind == "name" and _is_glued(text, span)):
                matches[span].append(i)
    found: list[list[Span]] = [[] for _ in contents]
    taken: set[int] = set()
    for span in sorted(matches, key=lambda span: (span[0] - span[1], len(matches[span]), span)):
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            said = key(text[slice(*span)], literal)  # in a tie, "Italians" is for Italians and not for Italy
            claims = (
                (len(found[i]) / contents[i].times, key(contents[i].spellings[0], literal) != said, i)
                for i in matches[span]
            )
            found[min(claims)[-1]].append(span)
    for span, (i, *_) in matches.items():
        if not found[i] and text.endswith(", ", 0, span[0]) and span[0] - 1 in taken and span[1] not in taken:
            found[i].append(span)
    free: dict[str, list[Span]] = defaultdict(list)
    for word in WORD.finditer(without_tags(text)):
        if word.start() not in taken:
            free[word[0].lower()].append(word.span())
    heads = {i: head(content) for i, content in enumerate(contents) if content.kind == "concept"}
    places: dict[str, list[Span]] = defaultdict(list)
    for lemma, form in alike_pairs(heads.values(), free):
        places[lemma] += free[form]
    for i, lemma in heads.items():
        found[i] = places[lemma]
    return [sorted(spans) for spans in found]


def _is_glued(text: str, span: Span) -> bool:
    """Whether a name of several words runs into another word. One word may well, as Ras does in RasGAP."""
    start, end = span
    neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
    return " " in text[start:end] and bool(regex.search(r"[\p{Lu}\p{Ll}]", neighbours))


def misspellings(contents: Sequence[Content], text: str) -> dict[Span, int]:
    """The stretches that nearly spell a missing name or number, each with that one's index."""
    mentions = find(contents, text, literal=True)
    taken = {place for spans in mentions for span in spans for place in range(*span)}
    tokens = [token.span() for token in TOKEN.finditer(without_tags(text))]
    near = []
    for i, content in enumerate(contents):
        if content.needed and content.kind in ("name", "number") and not mentions[i]:
            name = content.spellings[0]
            wanted, most = key(name, False), len(TOKEN.findall(name)) + 2
            meant = {key(variant, False) for variant in variants(name)} - {wanted}
            for start, end in ((a, b) for j, (a, _) in enumerate(tokens) for _, b in tokens[j : j + most]):
                said = key(text[start:end], False)
                varied = said in meant or any(said.endswith(form) and form not in wanted for form in meant)
                plausible = len(said) > 4 and not varied and text[start].islower() == name[0].islower()
                if (plausible or said == wanted) and (score := ratio(said, wanted)) >= CLOSE:
                    near.append((score, start, end, i))
    found: dict[Span, int] = {}
    for _, start, end, i in sorted(near, reverse=True):
        if i not in found.values() and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            found[start, end] = i
    return found
