"""Wording a row's own time."""

from graph2text.composing.phrases import Phrase, Words, leading_words
from graph2text.composing.rows.row import RowCell, RowClauses

LASTING = ("campaign", "contract", "lease", "subscription")


def time_cells(row: RowClauses) -> list[RowCell]:
    """Empty unless all the cells of the row's time are yet to be worded."""
    facts = row.entity.time.facts if row.entity.time else ()
    cells = [cell for cell in row.cells() if cell.fact in facts]
    return cells if len(cells) == len(facts) else []


def take_time(row: RowClauses, has_preposition: bool = True) -> Phrase:
    """Take the row's time out of its clauses, to stand in another's sentence."""
    cells = time_cells(row)
    row.remove(cells)
    return row.entity.time.phrase(has_preposition) if cells and row.entity.time else ()


def say_period(row: RowClauses) -> None:
    """A start and an end, of something that lasts: "ran from 4 June to 9 June"."""
    cells = {cell.header: cell for cell in row.cells() if cell.value and cell.look.types & {"date", "time"}}
    for ending in ("", " date", " time") if row.entity.takes_place or row.entity.noun in LASTING else ():
        if (start := cells.get(f"start{ending}")) and (end := cells.get(f"end{ending}")):
            phrase = Words("from ", (start.fact,)), start.gap(), Words(" to ", (end.fact,)), end.gap()
            row.say([start, end], "run", phrase, "origin")


def say_time(row: RowClauses) -> None:
    """Give the row's time a clause, unless it is one cell for which the lexicon has a verb."""
    entity, cells = row.entity, time_cells(row)
    if not (time := entity.time) or not cells:
        return
    can_be_dated = (entity.is_record and not entity.is_observation) or entity.naming_kind == "work"
    if entity.takes_place:
        venues = [cell for cell in row.cells() if leading_words(cell.clause.complement) == ["place", "at"]]
        start = venues[0].clause.complement if venues else (Words("place", time.facts),)
        row.say([*cells, *venues[:1]], "take", (*start, Words(" "), *time.phrase(True)), "origin")
    elif len(cells) == 1 and cells[0].clause.is_predicate:
        return
    elif time.noun == "date" and can_be_dated:
        row.say(cells, "be", (Words("dated ", time.facts), *time.phrase(False)), "origin")
    elif len(cells) > 1:
        row.equate(cells, time.noun, time.phrase(False), "time")
