"""True texts by people and by language models, with one value changed by rule.

The rules look only for a label's own digits in the text, and share no code with the check.
"""

import random
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from graph2text.formats import read_items
from recipes.checker.dev import Case, read_cases

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# How a unit or a currency may be spelt, and what takes its place
UNITS = {
    r"kg|kilograms?": "pounds",
    r"g|grams?": "ounces",
    r"m|met(?:re|er)s?": "feet",
    r"km|kilomet(?:re|er)s?": "miles",
    r"mm|millimet(?:re|er)s?": "cm",
    r"cm|centimet(?:re|er)s?": "inches",
    r"inch(?:es)?": "cm",
    r"square kilomet(?:re|er)s?": "square miles",
    r"square met(?:re|er)s?": "square feet",
    r"min(?:utes?)?": "hours",
    r"h|hours?": "days",
    r"days?": "years",
    r"GB": "MB",
    r"MB": "GB",
    r"GHz": "MHz",
    r"kelvins?": "degrees Celsius",
}
CURRENCIES = {r"EUR|euros?|€": "yen", r"USD|dollars?|\$": "euros", r"GBP|£": "dollars"}
KINDS = "unit", "currency", "sign", "digit", "exchanged numbers", "exchanged names"


class Change(NamedTuple):
    case: Case
    text: str
    spans: list[tuple[int, int]]  # of the new words


def changes(corpora: Path, half: str, count: int) -> dict[str, list[Change]]:
    """Up to `count` of each kind, and at most one of a kind for each text."""
    cases = [case for case in _true_cases(corpora) if case.half == half]
    rng, found = random.Random(1), {kind: list[Change]() for kind in KINDS}
    for case in rng.sample(cases, len(cases)):
        options = list(_changes(case, rng))
        for kind, change in dict(rng.sample(options, len(options))).items():
            if len(found[kind]) < count:
                found[kind].append(change)
    return found


def _true_cases(corpora: Path) -> Iterator[Case]:
    for name in ("references", "axelsson", "quintd", "d2t-eval"):
        yield from (
            case for case in read_cases(corpora, name) if case.adds is False and all(case.stated or ())
        )
    for path in ("webnlg/v3.0-en/dev.tar.gz", "kg/company/dev.jsonl.gz"):
        for example in filter(None, read_items([str(corpora / path)])):
            labels = [node.label for node in example.graph.nodes]
            triples = [[labels[edge.source], edge.label, labels[edge.target]] for edge in example.graph.edges]
            yield Case(triples, example.texts[0], None)


def _changes(case: Case, rng: random.Random) -> Iterator[tuple[str, Change]]:
    text, places = case.text, []
    for triple in case.triples:
        label = triple[2].replace("_", " ").strip('"')
        value = re.fullmatch(rf"(?:About )?(-?)([$€£]?)({NUMBER}) ?\(?([A-Za-z ]*)\)?(?:,.*| \(.*)?", label)
        words = re.escape(value[3]) if value else re.escape(label)
        found = list(re.finditer(rf"(?<![\w.,/-])(-?)([$€£]?)({words})(?![\d-]\d|[.,]\d|\d)", text))
        if len(found) != 1 or (not value and (not re.fullmatch(r"[A-Z][a-z]+( [A-Z][a-z]+)*", label))):
            continue
        (place,) = found
        places.append((triple, place, bool(value)))
        if not value:
            continue
        at = rng.choice([digit.start() for digit in re.finditer(r"\d", place[3])]) + place.start(3)
        yield "digit", _with(case, (at, at + 1, rng.choice("123456789".replace(text[at], ""))))
        if len(value[3]) != 4 and not re.match("[A-Z][a-z]", value[4]):  # but not a year, or a name
            yield "sign", _with(case, (*place.span(1), "" if place[1] else "-"))
        for kind, table in (("unit", UNITS), ("currency", CURRENCIES)):
            for spellings, other in table.items():
                after = re.compile(rf"[ -]?(?:{spellings})\b(?! per)").match(text, place.end())
                if re.fullmatch(spellings, value[2] or value[4].strip()) and (after or place[2]):
                    yield kind, _with(case, (place.start(2), (after or place).end(), f"{place[3]} {other}"))
    for (one, first, is_number), (other, second, is_also_number) in combinations(places, 2):
        is_apart = one[1] != other[1] and first[3] != second[3] and abs(first.start() - second.start()) > 12
        if is_apart and is_number == is_also_number:
            kind = "exchanged numbers" if is_number else "exchanged names"
            yield kind, _with(case, (*first.span(3), second[3]), (*second.span(3), first[3]))


def _with(case: Case, *edits: tuple[int, int, str]) -> Change:
    text, spans, position = "", [], 0
    for start, end, words in sorted(edits):
        text += case.text[position:start]
        spans.append((len(text), len(text) + len(words) + 1))
        text, position = text + words, end
    return Change(case, text + case.text[position:], spans)
