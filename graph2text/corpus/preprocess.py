"""From users' files to a prepared corpus."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from graph2text.corpus import prepared
from graph2text.corpus.backbone_codec import codec_class
from graph2text.corpus.codec import Codec, targets
from graph2text.corpus.inputs import Inputs, Source
from graph2text.corpus.tree_items import encode_sentence
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.graphs.trees import without_hints
from graph2text.settings import Preprocessing, TreeSettings, check
from graph2text.tasks import TASKS

MOST_SET_ASIDE = 2000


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
) -> prepared.Corpus:
    """All that `g2t preprocess` does. `chosen` are settings of `Preprocessing`.

    `start` is the folder and the codec of a model to fine-tune. Otherwise a codec is learnt from `train`.
    """
    if (dev_target or dev_edges) and not dev:
        raise UserError(f"--dev-{'target' if dev_target else 'edges'} needs --dev.")
    codec = _kept_codec(*start, chosen) if start else None
    settings = codec.settings if codec else check(Preprocessing, chosen)
    task = TASKS[settings.task]
    if settings.parser and not task.translates:
        raise UserError("--parser is for --task nmt.")
    if settings.backbone and task.realizes:
        raise UserError(f"--backbone is not for --task {task.name}.")
    prepared.check_target(out)
    inputs = Inputs(settings, format, encoding, skip_invalid, codec.check if codec else None, target_format)
    train_items = inputs.pairs(train, train_target, train_edges, training=True)
    dev_items = inputs.pairs(dev, dev_target, dev_edges) if dev else []
    return _prepare([*filter(None, train_items)], [*filter(None, dev_items)], out, settings, codec)


def _kept_codec(model: Path, codec: Codec, chosen: dict[str, Any]) -> Codec:
    for key, value in codec.settings:
        if chosen.get(key, value) != value and key not in ("dev_share", "seed", "parser"):
            raise UserError(
                f"this model's `{key}` is {value}, which --from keeps; leave that flag out", model
            )
    return replace(codec, settings=check(Preprocessing, dict(codec.settings) | chosen))


def set_aside(examples: list[Example], settings: Preprocessing) -> tuple[list[Example], list[Example]]:
    """Split off a seeded share for validation."""
    if len(examples) < 2:
        raise examples[0].error(
            "one graph is too few to set any aside for validation; add more, or give --dev"
        )
    count = min(max(round(len(examples) * settings.dev_share), 1), len(examples) - 1, MOST_SET_ASIDE)
    chosen = set(random.Random(settings.seed).sample(range(len(examples)), count))
    return [e for i, e in enumerate(examples) if i not in chosen], [examples[i] for i in sorted(chosen)]


def _prepare(
    train: list[Example], dev: list[Example], out: Path, settings: Preprocessing, codec: Codec | None = None
) -> prepared.Corpus:
    """Learn a codec from `train` alone, unless one is given, and store an item for each reference."""
    if not dev:
        train, dev = set_aside(train, settings)
    codec = codec or codec_class(settings.backbone).learn(train, settings)
    for example in dev:
        codec.check_kind(example)
    trees = [encode_sentence(example.graph, codec.lexicon) for example in train] if codec.lexicon else []
    if codec.lexicon:  # a tree model withholds hints as it trains; for a sequence model it is done once
        chance = random.Random(settings.seed).random
        share = TreeSettings().hint_dropout
        train = [replace(e, graph=without_hints(e.graph)) if chance() < share else e for e in train]
    items = [codec.encode(e, text, training=True) for e in train for text in targets(e, settings)]
    prepared.write(out, codec, items, trees, dev)
    return prepared.Corpus(out)
