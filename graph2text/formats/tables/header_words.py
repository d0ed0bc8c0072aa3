"""The words of a table's headers, as the other columns and the kind of its rows let them be read."""

import re
from collections import Counter
from collections.abc import Mapping

from graph2text.english.headers import of_numbers, spelt_out
from graph2text.english.inflection import PREPOSITIONS, is_adjective, is_plural
from graph2text.english.nouns import noun_class
from graph2text.values.columns import Column
from graph2text.values.keys import key_words
from graph2text.values.value import NUMERIC

OWN_LABELS = ("ID", "code", "key", "name", "no", "num", "number", "reference", "title")
SMALLER_UNIT = re.compile(r"(.+) (min|mins|minutes|sec|secs|seconds|in|inches|oz|ounces)")
# Columns such as `star1` and `star2` are one list. Those of `team1` and `address1` are not.
NUMBERED = re.compile(
    r"(ability|actor|author|category|colou?r|genre|ingredient|language|skill|star|tag|type) ?\d"
)
# `lat` may be a latency, and `pop` a chance of rain. Each is spelt out only beside one of these words.
COMPANIONS = {
    "lat": {"lng", "lon", "long", "longitude"},
    "pop": {"area", "capital", "continent", "county", "gdp", "income", "nation", "province"},
}


def header_words(columns: Mapping[str, Column], noun: str) -> dict[str, str]:
    """Return each column's words. `noun` is what each row is."""
    headers = [column.words for column in columns.values()]
    has_lower_case = any(not column.key.isupper() for column in columns.values())
    stems = Counter(found[1] for words in headers if (found := NUMBERED.fullmatch(words)))
    split = {found[1] for c in columns.values() if (found := SMALLER_UNIT.fullmatch(key_words(c.key)))}
    present = {word for words in headers for word in words.lower().split()}
    unsure = {word for word, companions in COMPANIONS.items() if present.isdisjoint(companions)}
    worded = {}
    for key, column in columns.items():
        words, numbered = column.words, NUMBERED.fullmatch(column.words)
        if column.unit and words in split and not SMALLER_UNIT.fullmatch(key_words(column.key)):
            words = key_words(column.key)  # `length_hrs` beside `length_min` is not the whole length
        elif numbered and stems[numbered[1]] > 1 and column.kind == "name":
            words = numbered[1]
        elif has_lower_case and re.fullmatch("[A-Z]{2,4}", column.key) and not _is_word(words):
            words = column.key
        elif column.key == "#":
            words = "number"
        if column.kind in NUMERIC and unsure.isdisjoint(spelt_out(words).split()):
            apart = spelt_out(words)  # `avgtemp` hides its abbreviation
            words = of_numbers(apart if of_numbers(words) == words and of_numbers(apart) != apart else words)
        worded[key] = _without_noun(words, noun, headers)
    return worded


def _is_word(words: str) -> bool:
    return bool(noun_class(words)) or spelt_out(of_numbers(words)) != words


def _without_noun(words: str, noun: str, headers: list[str]) -> str:
    """Return `type` for a brewery's `brewery type`."""
    rest = words.removeprefix(f"{noun} ")
    if not noun or is_plural(rest) or is_adjective(rest) or rest.partition(" ")[0] in PREPOSITIONS:
        return words
    return rest if noun_class(rest.rpartition(" ")[2]) and rest not in (*headers, *OWN_LABELS) else words
