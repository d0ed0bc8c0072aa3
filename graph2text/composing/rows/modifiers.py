"""The cells that can stand round a row's noun: "a routine inspection of business 41 in Velm"."""

import re
from dataclasses import replace

from graph2text.composing.clauses import Clause
from graph2text.composing.entities import IS_A
from graph2text.composing.lexicon import kinds_of
from graph2text.composing.phrases import Phrase, Words, joined, leading_words
from graph2text.composing.rows.dating import take_time, time_cells
from graph2text.composing.rows.frames import naming
from graph2text.composing.rows.row import RowCell, RowClauses

# What a record is for. The first group is also what an inspection or a sale is of.
OBJECTS = """book building business company establishment facility film item movie name product property
    restaurant vehicle""".split()
PARTIES = """account applicant client club customer employee invoice member order organisation organization
    patient project recipient school sensor shop station store student team""".split()
TAKES_OF = ("audit", "inspection", "launch", "purchase", "rating", "review", "sale")
PARTY = re.compile(r"(.+?)(?: (?:ID|name|number))?")


def record_phrase(row: RowClauses, where: Clause | None) -> Phrase:
    """Take out what stands round the noun of a record with no name, and return it all, with no article."""
    entity, before, after = row.entity, list[Phrase](), list[Phrase]()
    if cell := _type_cell(row):
        before.append((cell.gap("lower"),))
        row.remove([cell])
    for clause in [c for c in row.clauses if c.is_be and leading_words(c.complement)[:1] == ["between"]]:
        after.append(row.take(clause))
    whole, _, noun = entity.noun.rpartition(" ")
    if noun == "line" and (
        ids := [cell for cell in row.cells() if cell.header in (f"{whole} ID", f"{whole} number")]
    ):
        entity.noun = noun
        after.append((Words("of "), *naming(ids[0], True)))
        row.remove(ids[:1])
        say_party(row)
    elif party := _party(row):
        after.append(party[1])
        row.remove(party[:1])
    if where:
        after.append(row.take(where))
    if entity.takes_place:
        after.append(take_time(row))
    elif entity.time and entity.time.noun == "date" and (date := take_time(row, has_preposition=False)):
        after.append((Words("dated ", entity.time.facts), *date))
    return joined([*before, (Words(entity.noun),), *filter(None, after)], " ")


def say_party(row: RowClauses) -> None:
    """As in "Order 7 is for customer 41"."""
    if party := _party(row):
        row.say(party[:1], "be", party[1], "identity")


def mark_modifiers(row: RowClauses) -> None:
    """Let a type stand before the noun of the opening."""
    typed = _type_cell(row)
    row.entity.is_given_noun |= bool(typed) and "name" in row.entity.look.types
    if any(_is_narrower_noun(cell, row.entity.noun) for cell in row.cells()):
        row.entity.is_given_noun = False  # "is a brewpub" says more than "is a brewery"
    if typed:
        statement = typed.clause.statement
        statement = replace(statement, wording=replace(statement.wording, before="{lower object}"))
        row.swap(typed.clause, replace(typed.clause, statement=statement))


def take_year(row: RowClauses) -> Phrase:
    """Take out a year to stand after a name: "Low Tide (1994)". After a person's it would be a birth's."""
    entity, cells = row.entity, time_cells(row)
    is_living = entity.may_be_person or entity.kinds & {"organisation", "place"} or entity.takes_place
    if is_living or not (entity.time and entity.time.is_year and cells and cells[0].value):
        return ()
    if (
        "name" not in entity.look.types
        or entity.look.shape == "odd"
        or not any(c.is_predicate for c in row.clauses)
    ):
        return ()
    return take_time(row, has_preposition=False)


def _is_narrower_noun(cell: RowCell, noun: str) -> bool:
    """Whether its clause says in fixed words what kind of such a thing the row is."""
    clause = cell.clause
    is_noun = clause.is_be and clause.starts_with_article and len(clause.complement) == 1
    is_kind = not kinds_of(noun).isdisjoint(kinds_of(" ".join(leading_words(clause.complement)[1:])))
    return is_noun and not clause.is_denial and (is_kind or cell.header == "type")


def _type_cell(row: RowClauses) -> RowCell | None:
    """One whose value can stand before the row's noun: a `routine` inspection."""
    noun = row.entity.noun
    for cell in row.cells() if noun not in ("entry", "record") and not row.entity.may_be_person else ():
        sentence = cell.clause.statement.sentence
        is_noun = (
            sentence == f"{IS_A}." or "object}" not in sentence or noun in (cell.look.text or "").lower()
        )
        if cell.header in ("type", "kind") and cell.look.shape in ("quality", "plain") and not is_noun:
            return cell
    return None


def _party(row: RowClauses) -> tuple[RowCell, Phrase] | None:
    """The first cell that names what a record is of or for, and the words for that."""
    noun = row.entity.noun
    for cell in row.cells():
        found = PARTY.fullmatch(cell.header)
        is_named = cell.look.types & {"name", "code"} or cell.header.endswith((" ID", " number"))
        if not (found and is_named and cell.value) or cell.look.shape == "odd" or found[1] == noun:
            continue
        if found[1] in OBJECTS or (found[1] in PARTIES and noun not in TAKES_OF):
            return cell, (Words("of " if noun in TAKES_OF else "for ", (cell.fact,)), *naming(cell, True))
    return None
