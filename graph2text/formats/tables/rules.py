"""What a user says of a table's columns, in the file of templates or as plain data.

[columns.wt]
rename = "weight"
unit = "kg"
missing = ["-999"]
"""

import difflib
import logging
import os
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from graph2text.core.errors import UserError, suggest
from graph2text.formats.files.config import read_config
from graph2text.values.dates import DateOrder

logger = logging.getLogger(__name__)

Filled = Annotated[str, Field(min_length=1, max_length=200)]
TypeName = Literal[
    "name", "text", "code", "number", "quantity", "money", "percentage", "date", "time",
    "duration", "flag", "list"
]  # fmt: skip


class ColumnRule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    skip: StrictBool = False
    rename: Annotated[Filled, Field(pattern=r"\S")] | None = None
    type: TypeName | None = None
    split: Filled | Literal[False] | None = None  # the separator of a list, or false if it is none
    unit: str | None = None  # empty if what the header seems to give is no unit
    missing: list[str] | None = None  # further marks; an empty list turns the usual ones off
    order: DateOrder | None = None
    decimal: Literal[".", ","] | None = None


NO_RULE = ColumnRule()


class ColumnRules:
    """A column's name may be given in any case, and a nested one as `outer.inner`."""

    def __init__(self, columns: Mapping[str, Any] | None, path: str | None = None) -> None:
        if not isinstance(columns, Mapping | None):
            raise UserError("`columns` must hold a table for each column, as in [columns.price]", path)
        self.names = [str(name) for name in columns or ()]
        self._rules = {_folded(str(name)): _rule(name, rule, path) for name, rule in (columns or {}).items()}

    def __getitem__(self, name: str) -> ColumnRule:
        return self._rules.get(_folded(name), NO_RULE)

    def check_names(self, present: Collection[str], path: str) -> None:
        """Refuse a misspelt name, as a column that was to be skipped would reach the text."""
        known = set(map(_folded, present))
        without_rule = [name for name in present if self[name] is NO_RULE]
        for name in self.names:
            if _folded(name) in known:
                continue
            inner = [other for other in without_rule if name.endswith(f".{other}")]
            if nearest := difflib.get_close_matches(name, without_rule, n=1, cutoff=0.75) or inner:
                raise UserError(f"[columns.{name}] names no column here; did you mean `{nearest[0]}`?", path)
            logger.warning("%s: [columns.%s] names no column here", path, name)


def _folded(name: str) -> str:
    return name.casefold().replace(".", " ")


def _rule(name: str, rule: Any, path: str | None) -> ColumnRule:
    try:
        return ColumnRule.model_validate(rule)
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise UserError(f"[columns.{name}] must be a table of settings, such as `skip = true`", path)
    key = str(fault["loc"][0])
    if fault["type"] == "extra_forbidden":
        raise UserError(f"[columns.{name}] has no `{key}`; {suggest(key, ColumnRule.model_fields)}", path)
    raise UserError(f"`{key}` of [columns.{name}]: {fault['msg']}", path)


def read_columns(file: str | os.PathLike[str]) -> dict[str, Any] | None:
    """Return the `[columns.NAME]` tables of a TOML file, checked."""
    columns: Any = read_config(os.fspath(file)).get("columns")
    ColumnRules(columns, os.fspath(file))
    return columns
