"""The columns of an address as one phrase: "at 4 Mill Lane, Velm, Osk 1234, Zorvia"."""

from collections import defaultdict
from collections.abc import Sequence

from graph2text.composing.clauses import Clause
from graph2text.composing.merging import facts_of
from graph2text.composing.phrases import Phrase, Words, joined, leading_words
from graph2text.composing.rows.addresses import PARTS, part_of_address
from graph2text.composing.rows.row import RowCell, RowClauses
from graph2text.english import nouns

POSITION = ("latitude", "longitude")
# The place in such a thing's row may be where it was made, sold or found.
MOVABLE = frozenset({"product", "work", "vehicle", "species", "software", "substance"})


def join_places(row: RowClauses) -> Clause | None:
    """Return the clause that says where the row's subject is, if there is one."""
    addresses: dict[str, dict[str, RowCell]] = defaultdict(dict)
    for cell in row.cells():
        if found := part_of_address(row.facts[cell.fact]):
            addresses[found[0]].setdefault(found[1], cell)
    where = None
    for owner, parts in addresses.items():
        position = [parts.pop(part) for part in POSITION if part in parts]
        position = position if len(position) == len(POSITION) else []
        unfit = [] if "address" in parts else ["line", "postcode"]
        unfit += (
            []
            if "address" in parts and parts["address"].header.startswith("street")
            else ["number", "suffix"]
        )
        unfit += [] if "city" in parts and "state" not in parts else ["region"]
        parts = {part: parts[part] for part in PARTS if part in parts and part not in unfit}
        cells = list(parts.values())
        preposition = "" if owner or not cells else _preposition(row, parts)
        if preposition and preposition != "from":
            aside = (Words(" ("), *_position(position, ", "), Words(")")) if position else ()
            start = Words(f"{preposition} ", tuple(cell.fact for cell in cells))
            phrase = (start, *_address(parts, is_placing=True), *aside)
            where, position = row.say([*cells, *position], "be", phrase, "place"), []
        elif preposition:
            row.say(
                cells,
                "be",
                (Words("from ", facts_of([c.clause for c in cells])), *_address(parts, True)),
                "place",
            )
        elif len(cells) > 1:
            noun = cells[0].header if "address" not in parts else f"{owner} address".strip()
            row.equate(cells, noun.removesuffix(" name"), _address(parts, is_placing=False), "place")
        if position:
            where = _say_position(position, owner, row) or where
    return where


def _say_position(cells: Sequence[RowCell], owner: str, row: RowClauses) -> Clause | None:
    """Return the clause if it says where a record took place."""
    entity, phrase = row.entity, _position(cells, " and ")
    if owner or entity.may_be_person or nouns.is_document(entity.noun):
        row.equate(cells, f"{owner} position".strip(), phrase, "relations")
        return None
    clause = row.say(cells, "be", (Words("at "), *phrase), "relations")
    return clause if entity.is_record and (entity.takes_place or entity.is_observation) else None


def _position(cells: Sequence[RowCell], separator: str) -> Phrase:
    named = zip(POSITION, cells, strict=True)
    return joined([(Words(f"{name} ", (cell.fact,)), cell.gap("bare")) for name, cell in named], separator)


def _preposition(row: RowClauses, parts: dict[str, RowCell]) -> str:
    """Empty if the place may be that of something else, or the lexicon says more of it."""
    entity, first = row.entity, next(iter(parts.values()))
    at = "at" if "address" in parts else "in"
    if entity.is_record:
        is_dimension = any(row.facts[cell.fact].property.is_dimension for cell in parts.values())
        is_sited = entity.noun == "entry" and entity.has_position
        return at if is_dimension or is_sited or entity.takes_place else ""
    if entity.may_be_person:
        return "" if "address" in parts or entity.is_nameless or entity.has_time else "from"
    is_narrow = not parts.keys().isdisjoint(("address", "suburb", "borough", "city"))
    if entity.is_territory and is_narrow:  # the city may be its capital
        return ""
    if entity.kinds & MOVABLE and not (entity.has_position and "address" in parts):
        return "from" if "food" in entity.kinds and len(parts) > 1 and "address" not in parts else ""
    if _says_based(list(parts.values())) or (entity.kinds & {"company", "band"} and not entity.has_position):
        return f"based {at}"
    is_placed = entity.kinds & {"place", "organisation"} or entity.takes_place
    return at if is_placed or is_narrow or entity.has_position or not first.value else ""


def _says_based(cells: Sequence[RowCell]) -> bool:
    return any(leading_words(cell.clause.complement)[:1] == ["based"] for cell in cells)


def _address(parts: dict[str, RowCell], is_placing: bool) -> Phrase:
    phrase: Phrase = ()
    for part, cell in parts.items():
        gap = cell.gap("bare" if phrase or "address" in parts else "")
        gap = gap._replace(kind="settlement") if part in ("city", "suburb") else gap
        if part == "county" and (phrase or is_placing):
            gap = gap._replace(noun=part)
        is_close = part in ("address", "suffix") or (
            part == "postcode" and parts.keys() & {"state", "region"}
        )
        separator = " " if is_close else ", "
        phrase += (Words(separator), gap) if phrase else (gap,)
    return (*phrase[:-1], gap._replace(has_comma=gap.has_comma or len(parts) > 1))
