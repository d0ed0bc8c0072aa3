"""A run's settings: a preset or an earlier model's, under the user's choices."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graph2text.core.errors import UserError, option, suggest
from graph2text.kinds import kind_for
from graph2text.models.folder import ModelConfig
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import LIMITS, Training, resolve

OF_ONE_RUN = (*LIMITS, "patience", "decay_until")  # fine-tuning does not take these over


def choose_settings(
    corpus: PreparedCorpus,
    mode: str | None,
    preset: str | None,
    start: Path | None,
    *chosen: Mapping[str, Any],
) -> Training:
    """`start` is a model to fine-tune."""
    earlier = ModelConfig.load(start) if start else None
    mode, preset = mode or (earlier.kind.mode if earlier else None), preset or "small"
    kind = kind_for(corpus.settings, mode)
    if kind is None:
        cause = f"{option('mode', mode)} needs a corpus made by `g2t preprocess --task sr`"
        raise UserError(cause, corpus.folder)
    if preset not in kind.presets:
        cause = f"a {kind.name} model has no preset `{preset}`"
        raise UserError(f"{cause}; {suggest(preset, kind.presets)}", corpus.folder)
    codec = corpus.codecs[kind]
    base = kind.defaults(codec, preset)
    if earlier and earlier.kind is kind:
        base = {key: value for key, value in earlier.settings if key not in OF_ONE_RUN}
    settings = resolve(kind.settings, base, *chosen)
    for name in settings.subgraphs:
        if name not in codec.subgraphs:
            cause = f"this corpus has no subgraph `{name}`"
            raise UserError(f"{cause}; {suggest(name, codec.subgraphs)}", corpus.folder)
    return settings
