"""Templates that come as data: the text of their TOML file, or an object with the same keys."""

import json
import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from graph2text.composing.templates import Templates, templates_of
from graph2text.composing.wording import SLOT
from graph2text.core.errors import UserError
from graph2text.formats.files.config import parse_config
from graph2text.formats.files.limits import require_characters
from graph2text.formats.tables.rules import ColumnRules
from graph2text.server.limits import SAME_SLOTS, SENTENCE_CHARACTERS, TEMPLATE_CHARACTERS
from graph2text.settings import Layer

PLACE = "templates"


class GivenTemplates(NamedTuple):
    table: Mapping[str, Any]  # as the file has it
    wordings: Templates | None
    is_own: bool = False  # they are the request's, and not the server's

    @classmethod
    def of(cls, table: Layer, is_own: bool = False) -> "GivenTemplates":
        ColumnRules(table.get("columns"), table.path)
        return cls(table, templates_of(table) if table else None, is_own)

    @property
    def columns(self) -> Mapping[str, Any]:
        return self.table.get("columns") or {}


def read_given(given: str | Mapping[str, Any]) -> GivenTemplates:
    """A request's own. Its sentences are bounded, as each slot copies a value into every text."""
    if len(str(given)) > TEMPLATE_CHARACTERS:
        raise UserError(f"these have more than {TEMPLATE_CHARACTERS:,} characters, which is the limit", PLACE)
    table = parse_config(given, PLACE) if isinstance(given, str) else Layer(given, PLACE, {})
    for key, entry in table.items():
        _require_bounded({key: entry}, key)
    return GivenTemplates.of(table, is_own=True)


def _require_bounded(value: object, key: str, depth: int = 0) -> None:
    if depth > 6:
        raise UserError(f"the template for `{key}` is nested too deeply", PLACE)
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_bounded(inner, key, depth + 1)
    elif value is None or (isinstance(value, float) and not math.isfinite(value)):
        raise UserError(f"the template for `{key}` cannot hold {json.dumps(value)}", PLACE)
    elif isinstance(value, str):
        require_characters([value], PLACE)
        slots = Counter(slot.split()[-1].lower() for slot in SLOT.findall(value) if slot.strip())
        if len(value) > SENTENCE_CHARACTERS or max(slots.values(), default=0) > SAME_SLOTS:
            most = f"{SENTENCE_CHARACTERS:,} characters, and the same slot {SAME_SLOTS} times"
            raise UserError(f"the template for `{key}` is too long; a sentence may have {most}", PLACE)
