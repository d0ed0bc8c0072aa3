"""A run's settings. The user's choices lie over a preset, an earlier model's settings, or the run's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import storage
from graph2text.core.errors import UserError, option, suggest
from graph2text.kinds.interface import Codec, Kind
from graph2text.kinds.registry import kind_for
from graph2text.models.folder import MANIFEST, VERSION, ModelConfig, require_plugins
from graph2text.nn.parts import require_parts
from graph2text.prepared.corpus import PreparedCorpus
from graph2text.settings import LIMITS, Training, resolve
from graph2text.settings.base import split_names
from graph2text.training import checkpoint
from graph2text.training.schedule import fit_schedule, is_few, run_length, warn_of_misfit

OF_ONE_RUN = (*LIMITS, "patience", "decay_until")  # fine-tuning does not take these over
GENTLE = 0.5  # of the small preset's rate, at most, for fine-tuning a pretrained network on few items


def choose_settings(
    corpus: PreparedCorpus,
    mode: str | None,
    preset: str | None,
    start: Path | None,
    *layers: Mapping[str, Any],
    out: Path | None = None,
    on_cpu: bool = False,
) -> Training:
    """`start` is a model to fine-tune. `layers` are the user's choices. `out` may hold a run to resume."""
    earlier, stored = ModelConfig.load(start) if start else None, stored_run(out, corpus)
    mode = mode or stored.get("mode") or (earlier.kind.mode if earlier else None)
    kind = _choose_kind(corpus, mode, preset or "small")
    codec, chosen = corpus.codecs[kind], {key for layer in layers for key in layer}
    sizes = codec.sizes(corpus.items[kind])
    base = kind.defaults(codec, preset or "small")
    if earlier and earlier.kind is kind:
        base = _for_fine_tuning(earlier.settings, resolve(kind.settings, base), codec, sizes, on_cpu)
    layers = _with_whole_subgraphs(resolve(kind.settings, base).subgraphs, layers)
    settings = resolve(kind.settings, base, *layers)
    if (sizes <= settings.max_length).any():
        sizes = sizes[sizes <= settings.max_length]
    settings = fit_schedule(settings, chosen, sizes)
    if out and stored.get("mode") == kind.mode:
        # Every preset has kept its width, so another width means that the user named another preset.
        insisted = chosen | {"width"} if preset else chosen
        settings = _resumed(settings, insisted, stored, sizes, out)
    require_parts(settings, codec.subgraphs, "this corpus", corpus.folder)
    warn_of_misfit(settings, chosen, sizes)
    return settings


def _with_whole_subgraphs(
    subgraphs: Sequence[str], layers: Sequence[Mapping[str, Any]]
) -> tuple[Mapping[str, Any], ...]:
    """`subgraphs=+siblings,-full` adds to and takes from those that the run would otherwise have."""
    whole = []
    for layer in layers:
        names = split_names(layer.get("subgraphs"))
        if names and isinstance(names, list | tuple) and all(str(n).startswith(("+", "-")) for n in names):
            added, dropped = ([name[1:] for name in names if name[0] == sign] for sign in "+-")
            for name in dropped:
                if name not in subgraphs:
                    raise UserError(f"there is no subgraph `{name}` to leave out; {suggest(name, subgraphs)}")
            names = [name for name in (*subgraphs, *added) if name not in dropped]
            layer = {**layer, "subgraphs": names}
        subgraphs = names if isinstance(names, list | tuple) else subgraphs
        whole.append(layer)
    return tuple(whole)


def _choose_kind(corpus: PreparedCorpus, mode: str | None, preset: str) -> Kind:
    kind = kind_for(corpus.settings, mode)
    if kind is None:
        cause = f"{option('mode', mode)} needs a corpus prepared with {option('task', 'sr')}"
        raise UserError(cause, corpus.folder)
    if preset not in kind.presets:
        cause = f"a {kind.name} model has no preset `{preset}`"
        raise UserError(f"{cause}; {suggest(preset, kind.presets)}", corpus.folder)
    return kind


def _for_fine_tuning(
    earlier: Training, small: Training, codec: Codec, sizes: np.ndarray, on_cpu: bool
) -> dict[str, Any]:
    """The earlier model's settings, but for those that suited only its own run, corpus or machine."""
    base = dict(earlier) | {key: getattr(small, key) for key in OF_ONE_RUN}
    if is_few(sizes) and codec.is_pretrained:
        base["learning_rate"] = min(earlier.learning_rate, GENTLE * small.learning_rate)
    if is_few(sizes) or (on_cpu and codec.is_pretrained):
        base["batch_tokens"] = min(earlier.batch_tokens, small.batch_tokens)
    return base


def stored_run(out: Path | None, corpus: PreparedCorpus) -> dict[str, Any]:
    """The manifest of a run on this corpus that can resume, or nothing."""
    if out is None or not (out / MANIFEST).is_file() or not checkpoint.exists(out):
        return {}
    manifest = storage.read_manifest(out / MANIFEST, VERSION, "a model")
    return manifest if manifest.get("corpus") == corpus.fingerprint else {}


def _resumed(
    fresh: Training, chosen: set[str], manifest: dict[str, Any], sizes: np.ndarray, out: Path
) -> Training:
    """The run's own settings win over those that a new run would get, unless the user chose them."""
    schema = type(fresh)
    require_plugins(manifest, out)
    with storage.reading(out / MANIFEST):
        stored = schema.model_validate(manifest["settings"])
    stored.model_copy(update={key: schema.model_fields[key].default for key in chosen}).require_trusted(out)
    values = dict(stored) | {key: getattr(fresh, key) for key in chosen}
    if not chosen.isdisjoint(LIMITS) or run_length(fresh, sizes) > run_length(stored, sizes):
        values |= {key: getattr(fresh, key) for key in LIMITS}
    return resolve(schema, values)
