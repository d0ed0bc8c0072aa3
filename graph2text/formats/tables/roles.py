"""The roles of the columns in a table with one entity a row, as a sample of its rows shows them."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from graph2text.core.errors import option
from graph2text.english.nouns import is_record, noun_class
from graph2text.formats.files.selection import NO_SUBJECT, Selection
from graph2text.formats.tables import nouns, subjects
from graph2text.formats.tables.cells import texts_in
from graph2text.formats.tables.dimensions import may_be_totals
from graph2text.formats.tables.inference import ALWAYS_MISSING
from graph2text.formats.tables.layouts import IDS, TEXT
from graph2text.formats.tables.record import Record, find_key, require_key
from graph2text.formats.tables.rules import NO_RULE
from graph2text.formats.tables.schema import Schema
from graph2text.values.columns import Column

logger = logging.getLogger(__name__)

NO_HEADER = re.compile(r"|column 1|Unnamed: 0|__index_level_[0-9]+__|\.\.\.1")
NOT_STATED = {"id": "an id", "index": "row numbers", "reference": "a text", "skipped": "for display only"}


class Roles:
    """Gives each column its role. One for which the user has a rule stays a fact, or is skipped."""

    def __init__(
        self,
        schema: Schema,
        sample: Mapping[str, Sequence[Any]],
        size: int,
        first: Record,
        selection: Selection,
        handle: str | None,
    ) -> None:
        """`sample` has each column's cells in `size` rows. `handle` is the id of a shop's products."""
        self.columns, self.selection = schema.columns, selection
        self._free = [key for key in self.columns if schema.catalogue.rules[key] is NO_RULE]
        for key in self._free:
            if _is_index(key, sample[key], size):
                self.columns[key].role = "index"
        self.headers = [subjects.words_of(c) for c in self.columns.values() if c.role == "fact"]
        self.may_be_totals = may_be_totals(self.columns, sample)
        self.noun = self._find_noun(sample, first.path)
        self.id = self._find_id(handle)
        self.texts = self._find_texts(first)
        self.subject = self._find_subject(sample, size, first)
        for key in self.subject:
            self.columns[key].role = "subject"
            self.columns[key].marks &= ALWAYS_MISSING | {"-", *(schema.catalogue.rules[key].missing or ())}
        if selection.subject and self.subject and self.columns[self.subject[0]].words.endswith(" ID"):
            self.id = self.id or self.subject[0]
        ids = [cell for cell in texts_in(sample[self.id]) if cell not in ALWAYS_MISSING] if self.id else []
        self.ids_repeat = len(set(ids)) < len(ids)
        if self.id in self._free and self.ids_repeat and not (self.subject or self.texts):
            self.columns[self.id].role = "fact"  # it is that of something that the rows refer to
            self.id, self.ids_repeat = None, False

    def _find_noun(self, sample: Mapping[str, Sequence[Any]], path: str) -> str:
        """Rows that share an order's id are its lines, and none is the order."""
        noun = nouns.noun_of_rows(self.headers, path, self.may_be_totals)
        for key, column in self.columns.items():
            if noun and subjects.noun_of(column).lower() == noun and is_record(noun) and noun != "flight":
                ids = texts_in(sample[key])
                if len(set(ids)) < len(ids):
                    return f"{noun} line" if noun in ("order", "invoice") else "record"
        return noun

    def _find_id(self, handle: str | None) -> str | None:
        kept = [key for key, column in self.columns.items() if column.role != "skipped"]
        key = find_key([handle] if handle else IDS, kept)
        if key and key in self._free:
            self.columns[key].role = "id"
        return key

    def _find_texts(self, first: Record) -> list[str]:
        """Return the columns of texts. Unless the user named the subject, they must hold sentences."""
        wanted, subject = self.selection.text_key, (self.selection.subject or "").casefold()
        found = [key for key in self._free if TEXT.fullmatch(key.lower()) and key.casefold() != subject]
        if wanted:
            found = [require_key("text_key", wanted, list(self.columns), first)]
        elif not subject:
            found = [key for key in found if _has_sentences(self.columns[key])]
        for key in found:
            self.columns[key].role = "reference"
        return found

    def _find_subject(self, sample: Mapping[str, Sequence[Any]], size: int, first: Record) -> list[str]:
        wanted = self.selection.subject
        if wanted == NO_SUBJECT and not find_key([wanted], self.columns):
            return []
        if wanted:
            return [require_key("subject", wanted, list(self.columns), first)]
        shares = {
            key: len(set(texts_in(sample[key])) - column.marks) / size
            for key, column in self.columns.items()
            if column.role in ("fact", "id") and not any(isinstance(cell, list) for cell in sample[key])
        }
        shares |= {
            key: 0 for key in shares if subjects.differ_by_chance(self.columns[key], texts_in(sample[key]))
        }
        for key in [key for key in shares if not subjects.TIMES.fullmatch(self.columns[key].words)][:1]:
            is_tracked = subjects.TRACKED.fullmatch(self.columns[key].words)
            if is_tracked and subjects.recurs(key, self.columns, sample):
                shares[key] = 1  # with its time, the name tells every row apart
        chosen = subjects.choose_subject(self.columns, shares, size, self.noun)
        is_other = len(chosen) == 1 and subjects.may_be_other_party(
            chosen[0], self.columns, sample, self.noun
        )
        if not is_other:
            return chosen
        is_where = self.noun and noun_class(subjects.words_of(self.columns[chosen[0]])) == "location"
        return [] if is_where or nouns.is_of_dealings(self.headers, first.path) else chosen

    def tell(self, path: str) -> None:
        """Say what was decided for the user: the subject, and the columns that are no facts."""
        notes, told = [], {"reference"} if self.selection.text_key else set()
        if not self.selection.subject:
            named = f"each row is named by {' and '.join(f'`{key}`' for key in self.subject)}"
            nameless = "no column names the rows"
            notes.append(f"{named if self.subject else nameless} (choose with {option('subject')})")
        roles = {key: self.columns[key].role for key in self._free}
        unstated = [
            f"`{key}` ({NOT_STATED[role]})" for key, role in roles.items() if role in NOT_STATED.keys() - told
        ]
        if unstated:
            notes.append(f"not stated: {', '.join(unstated)}")
        if notes:
            logger.info("%s: %s", path, "; ".join(notes))


def _is_index(key: str, cells: Sequence[Any], size: int) -> bool:
    """Return whether a program added this column to number the rows. `index` and `X` must count them."""
    if key in ("index", "X"):
        return list(cells) in ([str(n) for n in range(start, start + size)] for start in (0, 1))
    texts = texts_in(cells) if NO_HEADER.fullmatch(key) else []
    return len(set(texts)) == size and all(map(str.isdigit, texts))


def _has_sentences(column: Column) -> bool:
    lower_words = sum(map(str.islower, column.example.split()))
    return column.kind == "text" or lower_words > 1 or column.example.endswith((".", "!", "?", "。"))
