"""Deciding whether a column's cells are lists, and what separates their members."""

import re
from collections import Counter

from graph2text.english.inflection import is_adjective, is_plural
from graph2text.english.names import is_country
from graph2text.formats.tables.record import share
from graph2text.formats.tables.rules import ColumnRule
from graph2text.values import dates
from graph2text.values.columns import BRACKETS, bracketed_members, members_of
from graph2text.values.keys import NAME_KEY, TEXT_KEY
from graph2text.values.markup import without_markup
from graph2text.values.numbers import read_amount
from graph2text.values.reading import is_prose

NO_LIST_KEY = re.compile(r"(?i)(.+ )?(address|coordinates|headquarters|hours|details|status|series|news)")
LIST_KEY = re.compile(
    r"(?i)(.+ )?(genre|cast|listed in|temperament|language|skill|tag|keyword|cuisine|list)|.*\(s\)"
)
PLACE_KEY = re.compile("location|place|city|town|site|venue|origin")
MAX_MEMBER_WORDS = 8
NAME_SUFFIX = re.compile(r"(?i)(jr|sr|inc|ltd|llc|co|ii|iii|phd|the)\.?")


def holds_many(words: str) -> bool:
    """Return whether a header calls for a list."""
    is_other = TEXT_KEY.fullmatch(words) or NO_LIST_KEY.fullmatch(words)
    return not is_other and (is_plural(words) or bool(LIST_KEY.fullmatch(words)))


def separator_of(words: str, values: Counter[str], rule: ColumnRule) -> str:
    """Return the mark between a list's members, or an empty string if the cells are no lists."""
    if rule.split is not None:
        return rule.split or ""
    if share(values, lambda value: bracketed_members(value) is not None) >= 0.5:
        return BRACKETS
    if rule.type == "list":
        return next((mark for mark in "|;" if any(mark in value for value in values)), ",")
    if rule.type or NAME_KEY.fullmatch(words) or TEXT_KEY.fullmatch(words) or NO_LIST_KEY.fullmatch(words):
        return ""
    return next((mark for mark in "|;," if _parts_lists(mark, words, values)), "")


def _parts_lists(mark: str, words: str, values: Counter[str]) -> bool:
    """Return whether the mark separates members.

    A bar with no spaces does so between short members. A semicolon needs more, and a comma most.
    """
    split = [members_of(value, mark) for value in values if mark in value and without_markup(value) == value]
    members = [member for parts in split for member in parts if member]
    if not members or any(mark in value and without_markup(value) != value for value in values):
        return False
    if any(len(m.split()) > MAX_MEMBER_WORDS or m.count("(") != m.count(")") for m in members):
        return False
    if all(map(is_country, members)):
        return True
    is_many = holds_many(words)
    if mark == "|" and (is_many or not any(" | " in value for value in values)):
        return True
    if mark != ",":
        return not any(map(is_prose, values)) and (is_many or any(member in values for member in members))
    is_tight = all(member[0].isalpha() for member in members) and not any(", " in value for value in values)
    are_qualities = all(member.islower() and is_adjective(member) for member in members)  # `creamy, firm`
    if are_qualities or (is_tight and max(map(len, split)) > 2 and not PLACE_KEY.search(words)):
        return True
    if not is_many or any(map(NAME_SUFFIX.fullmatch, members)) or share(values, _is_sentence) > 0.2:
        return False
    if any(read_amount(value.rstrip("+")) or dates.read_date(value) for value in values if "," in value):
        return False
    if all(len(parts) == 2 for parts in split):  # `Holt, Mira`, `Velm, Zorvia` and `1,5` are no lists
        are_words = all(member.islower() for member in members) or LIST_KEY.fullmatch(words)
        return bool(are_words) or any(parts[1] in values for parts in split)
    return True


def _is_sentence(value: str) -> bool:
    return value.endswith((".", "!", "?")) and is_prose(value)
