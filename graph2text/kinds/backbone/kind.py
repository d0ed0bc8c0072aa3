"""A backbone writes piece by piece as a sequence model does, and so shares its objective and its search."""

from dataclasses import replace
from typing import Any

from graph2text.kinds.backbone.codec import BackboneCodec
from graph2text.kinds.sequence.kind import SEQUENCE
from graph2text.settings.backbone import PRESETS, BackboneSettings
from graph2text.tasks import TASKS


def _defaults(codec: BackboneCodec, preset: str) -> dict[str, Any]:
    """The backbone's own attention already joins every pair of pieces."""
    subgraphs = [name for name in codec.subgraphs if name not in ("full", "connected")]
    return {"subgraphs": subgraphs, **PRESETS[preset]}


BACKBONE = replace(
    SEQUENCE,
    name="backbone",
    serves=lambda settings: bool(settings.backbone) and not TASKS[settings.task].realizes,
    settings=BackboneSettings,
    presets=PRESETS,
    defaults=_defaults,
    codec=BackboneCodec,
    network_class="graph2text.kinds.backbone.network:GraphT5",
)
