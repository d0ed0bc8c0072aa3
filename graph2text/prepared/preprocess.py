"""From users' files to a prepared corpus, a chunk of graphs at a time."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from graph2text.backbone.codec import codec_class
from graph2text.core import trust
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.corpus.chunks import Chunk, Chunks
from graph2text.corpus.inputs import Inputs, Source
from graph2text.corpus.overlap import warn_of_overlap
from graph2text.graphs.trees import without_hints
from graph2text.prepared import corpus as prepared
from graph2text.sequence.codec import Codec, targets
from graph2text.settings import Preprocessing, TreeSettings, build_settings
from graph2text.tasks import TASKS
from graph2text.tree.items import encode_sentence

MAX_SET_ASIDE = 2000


def preprocess(
    train: Source,
    out: Path,
    *,
    dev: Source = (),
    train_target: Sequence[str] = (),
    dev_target: Sequence[str] = (),
    train_edges: Sequence[str] = (),
    dev_edges: Sequence[str] = (),
    start: tuple[Path, Codec] | None = None,
    format: str | None = None,
    target_format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    **chosen: Any,
) -> prepared.PreparedCorpus:
    """All that `g2t preprocess` does. `chosen` are settings of `Preprocessing`.

    `start` is the folder and the codec of a model to fine-tune. Otherwise a codec is learnt from `train`.
    """
    if (dev_target or dev_edges) and not dev:
        raise UserError(f"--dev-{'target' if dev_target else 'edges'} needs --dev.")
    codec = _kept_codec(*start, chosen) if start else None
    settings = codec.settings if codec else build_settings(Preprocessing, chosen)
    task = TASKS[settings.task]
    if settings.parser and not task.translates:
        raise UserError("--parser is for --task nmt.")
    if chosen.get("parser"):
        trust.grant(settings.parser)
    if settings.backbone and task.realizes:
        raise UserError(f"--backbone is not for --task {task.name}.")
    prepared.check_target(out)
    inputs = Inputs(
        settings, format, encoding, skip_invalid, codec.validate_input if codec else None, target_format
    )
    examples = inputs.stored_pairs(train, train_target, train_edges, training=True)
    if dev:
        held_out = list(inputs.stored_pairs(dev, dev_target, dev_edges))
    else:
        examples, held_out = set_aside(examples, settings)
    codec = codec or codec_class(settings.backbone).learn(examples, settings)
    for example in held_out:
        codec.check_kind(example)
    warn_of_overlap(examples, held_out)
    with prepared.writing(out, codec, held_out) as folder:
        _store(examples, folder.resolve(), settings)
    return prepared.PreparedCorpus(out)


def _kept_codec(model: Path, codec: Codec, chosen: dict[str, Any]) -> Codec:
    for key, value in codec.settings:
        if chosen.get(key, value) != value and key not in ("dev_share", "seed", "parser"):
            raise UserError(
                f"this model's `{key}` is {value}, which --from keeps; leave that flag out", model
            )
    return replace(codec, settings=build_settings(Preprocessing, dict(codec.settings) | chosen))


def set_aside(examples: Chunks[Example], settings: Preprocessing) -> tuple[Chunks[Example], list[Example]]:
    """Split off a seeded share for validation."""
    if (total := len(examples)) < 2:
        raise next(iter(examples)).error(
            "one graph is too few to set any aside for validation; add more, or give --dev"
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


def _store(examples: Chunks[Example], folder: Path, settings: Preprocessing) -> None:
    """An item for each reference. Each process reads the codec from the folder, once."""
    share = 0.0
    if TASKS[settings.task].realizes:
        prepared.TREES.write(folder, examples.map(partial(_trees, folder, settings)))
        share = TreeSettings().hint_dropout  # a tree model withholds hints as it trains; here it is done once
    chance = random.Random(settings.seed).random
    withheld = examples.cut(chance() < share for _ in range(len(examples)))
    prepared.TRAIN.write(folder, examples.map(partial(_items, folder, settings), withheld))
    _codec.cache_clear()


@lru_cache(maxsize=1)
def _codec(folder: Path, settings: Preprocessing) -> Codec:
    return codec_class(settings.backbone).load(folder, settings)


def _trees(folder: Path, settings: Preprocessing, chunk: Chunk) -> list[np.ndarray]:
    lexicon = _codec(folder, settings).lexicon
    assert lexicon
    return prepared.TREES.join([encode_sentence(example.graph, lexicon) for example in chunk.items()])


def _items(folder: Path, settings: Preprocessing, chunk: Chunk, withheld: list[bool]) -> list[np.ndarray]:
    codec, items = _codec(folder, settings), []
    for example, withhold in zip(chunk.items(), withheld, strict=True):
        example = replace(example, graph=without_hints(example.graph)) if withhold else example
        items += [codec.encode(example, text, training=True) for text in targets(example, codec.settings)]
    return prepared.TRAIN.join(items)
