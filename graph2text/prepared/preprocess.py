"""From users' files to a prepared corpus, a chunk of graphs at a time."""

import random
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.core import trust
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.core.pretrained import commit_of
from graph2text.corpus.chunks import Chunk, Chunks
from graph2text.corpus.inputs import Inputs, PathsOrExamples
from graph2text.corpus.overlap import warn_of_overlap
from graph2text.formats import DEFAULT_SELECTION, Selection
from graph2text.formats.trees.unimorph import Paradigms
from graph2text.kinds.interface import Codec
from graph2text.kinds.registry import kinds_for
from graph2text.prepared import corpus as prepared
from graph2text.prepared.dev import affordable
from graph2text.settings import Preprocessing, build_settings
from graph2text.settings.preprocessing import LABEL_VERSION
from graph2text.tasks import TASKS

MAX_SET_ASIDE = 2000


def preprocess(
    train: PathsOrExamples,
    out: Path,
    *,
    dev: PathsOrExamples = (),
    train_target: Sequence[str] = (),
    dev_target: Sequence[str] = (),
    train_edges: Sequence[str] = (),
    dev_edges: Sequence[str] = (),
    start: tuple[Path, Codec] | None = None,
    paradigms: Paradigms | None = None,
    format: str | None = None,
    target_format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    selection: Selection = DEFAULT_SELECTION,
    **chosen: Any,
) -> prepared.PreparedCorpus:
    """All that `g2t preprocess` does. `chosen` are settings of `Preprocessing`.

    `start` is the folder and the codec of a model to fine-tune. Otherwise a codec is learnt from `train`.
    """
    if (dev_target or dev_edges) and not dev:
        raise UserError(f"{option('dev_target' if dev_target else 'dev_edges')} needs {option('dev')}.")
    kept = _kept_codec(*start, chosen) if start else None
    defaults = {"readable_labels": bool(chosen.get("backbone")), "label_version": LABEL_VERSION}
    settings = kept.settings if kept else build_settings(Preprocessing, defaults | chosen)
    if settings.parser:
        TASKS[settings.task].require_option("parser", option("parser"))
    if chosen.get("parser"):
        trust.grant(settings.parser)
    for name, is_given in ("forms", paradigms), ("language", settings.language):
        if is_given and (settings.backbone or not TASKS[settings.task].realizes):
            raise UserError(f"{option(name)} is for tree models, of {option('task', 'sr')}")
    codec_classes = [kind.codec for kind in kinds_for(settings)]
    prepared.require_replaceable(out)
    if settings.backbone and not kept:
        commit = commit_of(settings.backbone, settings.revision, "a model with a backbone")
        settings = settings.model_copy(update={"revision": commit})
    validate = kept.validate_input if kept else None
    inputs = Inputs(settings, format, encoding, skip_invalid, validate, target_format, selection)
    examples = inputs.stored_pairs(train, train_target, train_edges, training=True)
    if dev:
        held_out = list(inputs.stored_pairs(dev, dev_target, dev_edges))
    else:
        examples, held_out = set_aside(examples, settings)
    codecs = [kept if isinstance(kept, each) else each.learn(examples, settings) for each in codec_classes]
    if paradigms:
        codecs[0] = codecs[0].with_forms(paradigms)
    for example in held_out:
        codecs[0].validate_dev(example)
    warn_of_overlap(examples, held_out)
    affordable(codecs[0], held_out)
    with prepared.lock(out):
        with prepared.writing(out, settings, held_out) as folder:
            for codec in codecs:
                _store(codec, examples, folder.resolve())
        return prepared.PreparedCorpus(out)


def _kept_codec(model: Path, codec: Codec, chosen: dict[str, Any]) -> Codec:
    for key, value in codec.settings:
        if chosen.get(key, value) != value and key not in ("dev_share", "seed", "parser"):
            raise UserError(
                f"this model's `{key}` is {value}, which {option('start')} keeps; leave that option out",
                model,
            )
    return codec.with_settings(build_settings(Preprocessing, dict(codec.settings) | chosen))


def set_aside(examples: Chunks[Example], settings: Preprocessing) -> tuple[Chunks[Example], list[Example]]:
    """Split off a seeded share for validation."""
    if (total := len(examples)) < 2:
        raise next(iter(examples)).error(
            f"one graph is too few to set any aside for validation; add more, or give {option('dev')}"
        )
    count = min(max(round(total * settings.dev_share), 1), total - 1, MAX_SET_ASIDE)
    chosen = set(random.Random(settings.seed).sample(range(total), count))
    train, dev = Chunks[Example](), []
    for kept, taken in examples.map(_split, examples.cut(i in chosen for i in range(total))):
        train.add(kept)
        dev += taken
    return train, dev


def _split(chunk: Chunk, chosen: list[bool]) -> tuple[Chunk, list[Example]]:
    pairs = list(zip(chunk.items(), chosen, strict=True))
    return Chunk.of([e for e, taken in pairs if not taken]), [e for e, taken in pairs if taken]


def _store(codec: Codec, examples: Chunks[Example], folder: Path) -> None:
    """The codec and its items. Each process reads the codec from the folder, once."""
    codec.save(folder)
    rng = random.Random(codec.settings.seed)
    draws = examples.cut(rng.random() for _ in range(len(examples)))
    codec.store.write(folder, examples.map(partial(_items, type(codec), folder, codec.settings), draws))
    _load_codec.cache_clear()


@lru_cache(maxsize=1)
def _load_codec(codec_class: type[Codec], folder: Path, settings: Preprocessing) -> Codec:
    return codec_class.load(folder, settings)


def _items(
    codec_class: type[Codec], folder: Path, settings: Preprocessing, chunk: Chunk, draws: list[float]
) -> list[np.ndarray]:
    codec, items = _load_codec(codec_class, folder, settings), []
    for example, draw in zip(chunk.items(), draws, strict=True):
        items += codec.training_items(example, draw)
    return codec.store.join(items)
