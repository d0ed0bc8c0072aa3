"""The subgraphs and the attention function that settings name, any of which may be a plug-in."""

from collections.abc import Sequence
from pathlib import Path

import graph2text.nn.hetgt  # noqa: F401  (it registers the built-in parts)
from graph2text.core.errors import UserError, suggest
from graph2text.core.plugins import ATTENTION, SUBGRAPHS, Plugin
from graph2text.settings import Encoder


def require_attention(name: str) -> None:
    if name not in ATTENTION:
        known = dict.fromkeys([*ATTENTION, *ATTENTION.plugin_names()])
        raise UserError(f"`attention` cannot be `{name}`, unless a plug-in is given; {suggest(name, known)}")


def require_parts(settings: Encoder, own: Sequence[str], holder: str, path: Path | None = None) -> None:
    """`own` are the subgraphs that the `holder` of the graphs has without any plug-in."""
    require_attention(settings.attention)
    for name in settings.subgraphs:
        if name not in own and not SUBGRAPHS.is_plugin(name):
            advice = suggest(name, [*own, *SUBGRAPHS.plugin_names()])
            raise UserError(f"{holder} has no subgraph `{name}`, nor does a plug-in give it; {advice}", path)


def plugins_of(settings: Encoder, own: Sequence[str]) -> list[Plugin]:
    derived = [name for name in settings.subgraphs if name not in own and SUBGRAPHS.is_plugin(name)]
    attention = [ATTENTION.plugins[settings.attention]] if ATTENTION.is_plugin(settings.attention) else []
    return [*(SUBGRAPHS.plugins[name] for name in derived), *attention]
