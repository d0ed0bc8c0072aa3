"""Which parts of an export are the graphs and the texts, where the file cannot say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graph2text.core.errors import UserError, option, suggest

GROUPS = ("subject", "row", "file")
NO_SUBJECT = "none"  # as the subject, for rows that have no names


@dataclass(frozen=True)
class Selection:
    """Each field is None unless the user gave it."""

    group: str | None = None  # what makes one item; see GROUPS
    subject: str | None = None  # the column that names the entity, in a table with one entity a row
    graph_key: str | None = None  # the key or column of each record's graph
    text_key: str | None = None  # the key or column of its texts
    sheet: str | int | None = None  # of a workbook: its name, or its number from 1
    columns: Mapping[str, Any] | None = None  # for a column's name, the fields of its ColumnRule

    @property
    def keys(self) -> list[str]:
        """The columns that the user names."""
        return [key for key in (self.subject, self.graph_key, self.text_key) if key and key != NO_SUBJECT]

    def __post_init__(self) -> None:
        for name in ("group", "subject", "graph_key", "text_key"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, str) and value.strip()):
                raise UserError(f"{option(name)} must be a name, not {value!r}")
        if self.group is not None and self.group not in GROUPS:
            raise UserError(f"{option('group')} cannot be `{self.group}`; {suggest(self.group, GROUPS)}")
        if self.subject and self.graph_key:
            raise UserError(
                f"{option('subject')} makes a graph of each row's columns, and {option('graph_key')} "
                "finds one in a single column; give only one of them"
            )


DEFAULT_SELECTION = Selection()
