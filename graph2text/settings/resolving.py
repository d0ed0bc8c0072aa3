"""From a preset and the user's choices to settings, or to one message about the first bad choice."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from graph2text.core.errors import UserError, suggest
from graph2text.settings.backbone import BackboneSettings
from graph2text.settings.base import LIMITS, Checked
from graph2text.settings.preprocessing import Preprocessing
from graph2text.settings.sequence import SequenceSettings
from graph2text.settings.tree import TreeSettings

SCHEMAS = SequenceSettings, TreeSettings, BackboneSettings  # a message says which of them has a setting

C = TypeVar("C", bound=Checked)


class Layer(dict[str, Any]):
    """Settings from a file, which know their lines."""

    def __init__(self, values: Mapping[str, Any], path: str, lines: Mapping[str, int]) -> None:
        super().__init__(values)
        self.path, self.lines = path, lines


def build_settings(schema: type[C], values: Mapping[str, Any], layers: Sequence[Mapping[str, Any]] = ()) -> C:
    """Build settings, or say what is wrong with the first bad one, and where if it came from a file."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise UserError(str(fault["ctx"]["error"]))
    key = str(fault["loc"][0])
    source = next((layer for layer in reversed(layers) if key in layer), None)
    place = (source.path, source.lines.get(key)) if isinstance(source, Layer) else (None, None)
    raise UserError(_cause(schema, key, fault), *place)


def _cause(schema: type[Checked], key: str, fault: Mapping[str, Any]) -> str:
    value = fault["input"]
    if isinstance(value, dict):
        return f"settings have no sections; remove `[{key}]`, and write each as `key = value`"
    value = reprlib.repr(value) if isinstance(value, list) else value
    if key in Preprocessing.model_fields and key not in schema.model_fields:
        return f"`{key}` is chosen by `g2t preprocess`, when the corpus is prepared"
    if fault["type"] == "extra_forbidden":
        for other in SCHEMAS:
            if key in other.model_fields:
                return f"`{key}` is only for {other.purpose()}"
        return f"there is no setting `{key}`; {suggest(key.lower(), schema.model_fields)}"
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].split("'")[1::2]
        return f"`{key}` cannot be `{value}`; {suggest(str(value).lower(), choices)}"
    return f"`{key}` cannot be `{value}`: {fault['msg'][0].lower()}{fault['msg'][1:]}"


def resolve(schema: type[C], base: Mapping[str, Any], *layers: Mapping[str, Any]) -> C:
    """Lay the user's choices over a preset. Any limit that they give replaces all of the preset's."""
    chosen = {key: value for layer in layers for key, value in layer.items()}
    unlimited = dict.fromkeys(LIMITS, 0) if chosen.keys() & set(LIMITS) else {}
    return build_settings(schema, {**base, **unlimited, **chosen}, layers)
