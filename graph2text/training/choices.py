"""A run's settings: a preset or an earlier model's, under the user's choices."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graph2text.core.errors import UserError, suggest
from graph2text.models.folder import ModelConfig
from graph2text.sequence.codec import Codec
from graph2text.settings import (
    LIMITS,
    MODES,
    PRESETS,
    BackboneSettings,
    SequenceSettings,
    TreeSettings,
    resolve,
)
from graph2text.tasks import TASKS


def choose_settings(
    codec: Codec,
    data: Path,
    mode: str | None,
    preset: str | None,
    start: Path | None,
    *chosen: Mapping[str, Any],
) -> SequenceSettings | TreeSettings:
    """`codec` is that of the corpus in `data`, and `start` a model to fine-tune."""
    task, backbone = TASKS[codec.settings.task], codec.settings.backbone
    earlier = ModelConfig.load(start).settings if start else None
    mode, preset = mode or (earlier.mode if earlier else task.modes[0]), preset or "small"
    if mode not in task.modes:
        raise UserError(f"--mode {mode} needs a corpus made by `g2t preprocess --task sr`", data)
    presets = PRESETS["backbone" if backbone else mode]
    if preset not in presets:
        cause = f"a corpus {'with' if backbone else 'without'} a backbone has no preset `{preset}`"
        raise UserError(f"{cause}; {suggest(preset, presets)}", data)
    base = presets[preset] | (dict(task.small) if preset == "small" and not backbone else {})
    kind = BackboneSettings if backbone else MODES[mode]
    if type(earlier) is kind:  # its limits were for its own run
        base = {key: value for key, value in earlier if key not in (*LIMITS, "patience")}
    available = codec.subgraphs
    usual = [name for name in available if not backbone or name not in ("full", "connected")]
    settings = resolve(kind, {"subgraphs": usual} | base, *chosen)
    for name in (name for name in settings.subgraphs if name not in available):
        raise UserError(f"this corpus has no subgraph `{name}`; {suggest(name, available)}", data)
    return settings
