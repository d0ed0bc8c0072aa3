"""One entity from several rows. Where they differ in several columns, each row's cells stay together.

id  name  year  sales          Osk  entry  (year 2019, sales 5)
1   Osk   2019  5              Osk  entry  (year 2020, sales 6)
1   Osk   2020  6
"""

from collections.abc import Sequence

from graph2text.formats.tables import shops
from graph2text.formats.tables.cells import Cells, members
from graph2text.formats.tables.schema import Draft, Schema, nameless_node
from graph2text.values.value import Property


def add_joined(
    draft: Draft, subject: int, rows: dict[int, Cells], own: set[str], noun: str, schema: Schema
) -> None:
    """Add each distinct fact once. The cells under the `own` keys go to a `noun` node for their row."""
    seen: set[object] = set()
    for number, cells in rows.items():
        shared = {
            key: cell for key, cell in cells.items() if key not in own and (key, repr(cell)) not in seen
        }
        seen |= {(key, repr(cell)) for key, cell in shared.items()}
        schema.add_facts(draft, subject, shared, number)
    for number, cells in rows.items():
        kept = {key: cell for key, cell in cells.items() if key in own and cell}
        if kept and repr(kept) not in seen:
            seen.add(repr(kept))
            schema.catalogue.properties.setdefault(noun, Property(noun, noun))
            schema.add_facts(draft, draft.add(subject, noun, nameless_node(noun), number), kept, number)


def own_keys(rows: Sequence[Cells], facts: Sequence[str], continues: bool) -> set[str]:
    """Return the keys whose cells belong to their row, and not to the entity.

    If the later rows only `continue` the first, a cell that they leave empty holds for them too.
    """
    own, conflicts = set(), False
    for key in facts:
        cells = [repr(members(cells.get(key))) for cells in rows]
        is_given_once = continues and set(cells[1:]) == {"[]"} and not shops.is_of_variant(key)
        if len(set(cells)) > 1 and not is_given_once:
            own.add(key)
        conflicts = conflicts or len(set(cells) - {"[]"}) > 1
    return own if conflicts and len(own) > 1 else set()
