"""From users' files to a prepared corpus."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graph2text import formats
from graph2text.corpus import prepared
from graph2text.corpus.codec import Codec, targets
from graph2text.corpus.tree_items import encode_sentence
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.graphs.pairing import pair
from graph2text.graphs.trees import derive_hints, without_hints
from graph2text.sentence import in_order
from graph2text.settings import Preprocessing, TreeSettings
from graph2text.tasks import Task

MOST_SET_ASIDE = 2000


def read_split(
    paths: Sequence[str],
    target_paths: Sequence[str],
    task: Task,
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    training: bool = False,
) -> list[Example]:
    """Examples that all have a reference: their own, or the same item of the target files."""
    items = list(formats.read_items(paths, format, encoding, skip_invalid, task.check))
    hint = "add it (in PENMAN, as a `# ::snt` line), or give sentences with --train-target and --dev-target"
    if task.realizes:
        hint = "its rows seem shuffled, so give its treebank with --train-target and --dev-target"
        hint += " (if this is a treebank, add --format treebank)"
    if target_paths:
        references = formats.read_targets(target_paths, encoding)
        formats.fit([r.texts for r in references], len(items), ", ".join(target_paths), ", ".join(paths))
        hint = f"its line in {', '.join(target_paths)} is empty"
        if task.realizes and training and not any(in_order(reference.graph) for reference in references):
            cause = (
                "--train-target must be the treebank, with its words in order, to say which word each node is"
            )
            raise UserError(cause, target_paths[0])
        pairs = zip(items, references, strict=False)
        items = [item and _paired(item, reference, task, skip_invalid) for item, reference in pairs]
    examples = []
    for item in filter(None, items):
        if item.texts and (in_order(item.graph) or not (task.realizes and training)):
            examples.append(replace(item, graph=derive_hints(item.graph)) if task.realizes else item)
        else:
            formats.reject(item.error(f"this graph has no sentence to learn from; {hint}"), skip_invalid)
    if not examples:
        raise UserError("no usable graph is left", ", ".join(paths))
    return examples


def _paired(example: Example, reference: Example, task: Task, skip_invalid: bool) -> Example | None:
    if not (task.realizes and in_order(reference.graph)):
        return replace(example, texts=reference.texts)
    try:
        return pair(replace(example, graph=derive_hints(example.graph)), reference)
    except UserError as error:
        formats.reject(error, skip_invalid)
        return None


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
    trees = [encode_sentence(example.graph, codec.lexicon) for example in train] if codec.lexicon else []
    if codec.lexicon:  # a tree model withholds hints as it trains; for a sequence model it is done once
        chance = random.Random(settings.seed).random
        share = TreeSettings().hint_dropout
        train = [replace(e, graph=without_hints(e.graph)) if chance() < share else e for e in train]
    items = [codec.encode(e, text, training=True) for e in train for text in targets(e, settings)]
    prepared.write(out, codec, items, trees, dev)
    return prepared.Corpus(out)
