"""From users' files to a prepared corpus."""

import random
from dataclasses import replace
from pathlib import Path

from graph2text.corpus import prepared
from graph2text.corpus.backbone_codec import codec_class
from graph2text.corpus.codec import Codec, targets
from graph2text.corpus.tree_items import encode_sentence
from graph2text.example import Example
from graph2text.graphs.trees import without_hints
from graph2text.settings import Preprocessing, TreeSettings

MOST_SET_ASIDE = 2000


def set_aside(examples: list[Example], settings: Preprocessing) -> tuple[list[Example], list[Example]]:
    """Split off a seeded share for validation."""
    if len(examples) < 2:
        raise examples[0].error(
            "one graph is too few to set any aside for validation; add more, or give --dev"
        )
    count = min(max(round(len(examples) * settings.dev_share), 1), len(examples) - 1, MOST_SET_ASIDE)
    chosen = set(random.Random(settings.seed).sample(range(len(examples)), count))
    return [e for i, e in enumerate(examples) if i not in chosen], [examples[i] for i in sorted(chosen)]


def preprocess(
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
