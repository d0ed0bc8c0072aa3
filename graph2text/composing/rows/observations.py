"""A row of measurements, told with no subject: "In Velm in 2018, the yield was 3 and there were 8 farms"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graph2text.composing import joining
from graph2text.composing.clauses import Clause
from graph2text.composing.listing import as_attribute
from graph2text.composing.merging import as_one
from graph2text.composing.phrases import Gap, Phrase, Words, ends_in_comma_name, joined, listed, without_words
from graph2text.composing.rows.dating import take_time
from graph2text.composing.rows.frames import FIGURES, MOST_VALUES, in_parts, naming
from graph2text.composing.rows.row import RowClauses
from graph2text.english.verbs import Verb

PLACE_CODE = re.compile(r"(?i)(fips|iso\w*|geoid)( code)?|(country|state|county) (code|ID)|code")
THERE = (Words("there"),)


def take_scope(row: RowClauses, where: Clause | None) -> Phrase:
    """Take out what the row is for: its labels, its place and its time."""
    place = row.take(where) if where else ()
    time = take_time(row) if row.entity.is_dated else ()
    cells = [cell for cell in row.cells() if row.facts[cell.fact].property.is_dimension]
    cells = [cell for cell in cells if not (place and PLACE_CODE.fullmatch(cell.header))]
    row.remove(cells)
    labels = (Words("for "), *listed([naming(cell, len(cells) == 1) for cell in cells])) if cells else ()
    place += (Words(","),) * bool(time and ends_in_comma_name(place))
    return joined(filter(None, [labels, place, time]), " ")


def without_subject(row: RowClauses) -> list[Clause]:
    """From "has a speed of 3" and "has 8 inns", "the speed is 3" and "there are 8 inns"."""
    clauses = [as_attribute(clause) or clause for clause in row.clauses]
    counts = list(filter(_is_count, clauses))
    rest = [clause for clause in clauses if clause not in counts]
    be = Verb("be", row.entity.is_past, is_auxiliary=True)
    for some in in_parts(counts, MOST_VALUES):
        whole = as_one(some, listed([clause.complement for clause in some]))
        is_one = row.facts[some[0].facts[0]].look.is_one
        rest.append(replace(whole, noun=THERE, verb=be, has_plural_noun=not is_one))
    return rest


def unowned(attributes: Sequence[Clause]) -> list[Phrase]:
    """As in "the rain was 3, the wind 4 and the snow 0", in which a verb that all share is said once."""
    first, phrases = attributes[0], list[Phrase]()
    are_alike = all(_is_figure(clause) and clause.verb == first.verb for clause in attributes)
    for clause in attributes:
        rest = joining.attribute_predicate(clause)
        if clause is not first and joining.is_listing(first) and joining.is_listing(clause):
            rest = without_words(clause.complement, 1)
        elif clause is not first and are_alike and len(attributes) > 2:
            rest = clause.complement
        phrases.append((*(() if clause.noun == THERE else (Words("the "),)), *clause.noun, Words(" "), *rest))
    return phrases


def _is_count(clause: Clause) -> bool:
    first = clause.complement[0] if clause.complement else None
    return clause.is_possession and not clause.is_users and isinstance(first, Gap) and first.style == "count"


def _is_figure(clause: Clause) -> bool:
    gap = clause.last_gap
    return clause.is_equation and gap is not None and gap.style in FIGURES
