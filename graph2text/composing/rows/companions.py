"""Columns that belong together.

year 1974 + date 1974-06-02                  on 2 June 1974
supplier Osk + supplier ID 7                 its supplier is Osk (ID 7)
Buses: riders 900 + Trams: riders 400        its riders are 900 for Buses and 400 for Trams
"""

import re
from collections import defaultdict
from dataclasses import replace

from graph2text.composing.phrases import FactIds, Gap, Phrase, Words, listed
from graph2text.composing.rows.frames import is_measure, quoted
from graph2text.composing.rows.row import RowCell, RowClauses
from graph2text.composing.rules.nouns import LABELS
from graph2text.composing.rules.words import NUMERIC
from graph2text.english.headers import spelt_out
from graph2text.english.inflection import PREPOSITIONS, is_plural
from graph2text.english.nouns import noun_class
from graph2text.values.keys import key_words

CODE_OF = re.compile(r"(?:(.+) )?(ID|code|number|abbreviation)")
OWN_CODES = re.compile(r"(?i)(IATA|ICAO|ISO|FAA)( code)?|SKU|ticker( symbol)?|symbol|abbreviation|code|ID")
GROUP_AND_MEASURE = re.compile(r"(.+?)(?::| -) +(.+)")
BOUNDS = ("average", "high", "low", "maximum", "mean", "median", "minimum", "total")  # of the next word
MOST_IN_FAMILY = 8


def take_repeats(row: RowClauses) -> dict[int, FactIds]:
    """Take out the cells that another states, as a date does its year. Return them by that other fact."""
    cells, time, repeats = row.cells(), row.entity.time, dict[int, FactIds]()
    parts = [cell for cell in cells if cell.header in ("year", "month", "day")]
    agree = len({row.facts[cell.fact].within for cell in parts}) == 1
    for cell in cells:
        host = row.facts[cell.fact].within
        is_repeat = agree or cell.header == "year" if cell in parts else "year" not in cell.look.types
        if host is None or not is_repeat or (time and cell.fact in time.facts):
            continue
        clause = next(clause for clause in row.clauses if host in clause.facts)
        if any(isinstance(part, Gap) and part.fact == host for part in clause.complement):
            repeats[host] = (*repeats.get(host, ()), cell.fact)
            row.remove([cell])
    return repeats


def take_own_code(row: RowClauses) -> Phrase:
    """Take out the code of the row's own subject, to stand after its name: "SKU A7"."""
    entity = row.entity
    for cell in row.cells() if "name" in entity.look.types and entity.look.shape != "odd" else ():
        found = CODE_OF.fullmatch(cell.noun)
        is_own = OWN_CODES.fullmatch(cell.noun) or (found and found[1] == entity.noun)
        is_own = is_own and (cell.noun != "code" or cell.fact in entity.facts[:3])
        if found and found[2] == "ID" and cell.fact == entity.facts[0]:
            is_own = is_own or (noun_class(found[1] or "") == "person") == entity.may_be_person
        if is_own and cell.value and cell.look.types & {"code", "number", "label"}:
            row.remove([cell])
            noun = cell.noun.removeprefix(f"{entity.noun} ") if entity.is_given_noun else cell.noun
            return Words(f"{noun} ", (cell.fact,)), cell.gap("bare")
    return ()


def attach_codes(row: RowClauses) -> None:
    names = {cell.header.removesuffix(" name"): cell for cell in row.cells() if "name" in cell.look.types}
    for cell in row.cells():
        found = CODE_OF.fullmatch(cell.header)
        if (
            found
            and (name := names.pop(found[1], None))
            and name.value
            and cell.look.types & {"code", "number"}
        ):
            aside = (Words(" ("), Words(f"{found[2]} ", (cell.fact,)), cell.gap("bare"), Words(")"))
            facts, complement = (name.fact, cell.fact), (*name.clause.complement, *aside)
            row.swap(name.clause, replace(name.clause, facts=facts, complement=complement))
            row.remove([cell])


def join_families(row: RowClauses) -> None:
    """Amounts of one measure, for several things that their headers name."""
    families: dict[str, list[tuple[RowCell, str]]] = defaultdict(list)
    for cell in row.cells():
        if cell.look.types & NUMERIC and (found := _measure_and_member(cell, row)):
            families[found[0]].append((cell, found[1]))
    for measure, members in families.items():
        if 1 < len(members) <= MOST_IN_FAMILY or (
            members and ":" in row.facts[members[0][0].fact].property.key
        ):
            items = [(cell.gap("amount"), Words(f" for {member}", (cell.fact,))) for cell, member in members]
            clause = row.equate([cell for cell, _ in members], measure, listed(items), "measures")
            row.swap(clause, replace(clause, stands_alone=len(members) > 1))


def _measure_and_member(cell: RowCell, row: RowClauses) -> tuple[str, str] | None:
    property = row.facts[cell.fact].property
    if (
        (found := GROUP_AND_MEASURE.fullmatch(property.key))
        and cell.is_neutral
        and "number" in cell.look.types
    ):
        return spelt_out(re.sub("^% ", "percentage ", key_words(found[2]))), found[1]
    measure, *member = cell.header.split()
    is_qualifier = member and not (
        is_measure(member[-1]) or member[-1] in LABELS or PREPOSITIONS.intersection(member)
    )
    if (
        cell.value
        and is_qualifier
        and is_measure(measure)
        and measure not in BOUNDS
        and not is_plural(member[-1])
    ):
        return measure, quoted(" ".join(member))
    return None
