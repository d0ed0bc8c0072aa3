"""From users' files to a prepared corpus."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graph2text import formats
from graph2text.corpus import prepared
from graph2text.corpus.codec import Codec
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.settings import Preprocessing

MOST_SET_ASIDE = 2000


def read_split(
    paths: Sequence[str], targets: Sequence[str], format: str | None, encoding: str, skip_invalid: bool
) -> list[Example]:
    """Examples that all have a text: their own, or the same line of the target files."""
    items = list(formats.read_items(paths, format, encoding, skip_invalid))
    hint = "add it (in PENMAN, as a `# ::snt` line), or give sentences with --train-target and --dev-target"
    if targets:
        texts = formats.read_texts(targets, None, encoding)
        texts = formats.fit(texts, len(items), ", ".join(targets), ", ".join(paths))
        items = [item and replace(item, texts=text) for item, text in zip(items, texts, strict=True)]
        hint = f"its line in {', '.join(targets)} is empty"
    for item in items:
        if item and not item.texts:
            formats.reject(item.error(f"this graph has no sentence to learn from; {hint}"), skip_invalid)
    examples = [item for item in items if item and item.texts]
    if not examples:
        raise UserError("no usable graph is left", ", ".join(paths))
    return examples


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
    train: list[Example], dev: list[Example], out: Path, settings: Preprocessing
) -> prepared.Corpus:
    """Learn a codec from `train` alone, and store one item for each of its references."""
    if not dev:
        train, dev = set_aside(train, settings)
    codec = Codec.learn(train, settings)
    items = [codec.encode(example, text, training=True) for example in train for text in example.texts]
    prepared.write(out, codec, items, dev)
    return prepared.Corpus(out)
