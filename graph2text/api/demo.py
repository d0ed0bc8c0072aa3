"""The synthetic corpus that `g2t demo` runs on."""

from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from graph2text.core import storage
from graph2text.datasets.samples import amr, pairs, trees
from graph2text.formats.trees import conllu

SIZES = {"train": 2000, "dev": 100, "unseen": 100}

T = TypeVar("T")


class Sample(NamedTuple):
    files: dict[str, list[str]]  # by suffix, each split's content; the graphs first, then any targets
    shown: list[tuple[str, str]]  # each unseen graph and its reference


def _split(items: list[T]) -> list[list[T]]:
    return [items[start:end] for start, end in pairwise(accumulate(SIZES.values(), initial=0))]


def _amr_sample(count: int) -> Sample:
    splits = _split(amr.sample(count))
    return Sample({"amr": list(map(amr.as_file, splits, SIZES))}, splits[-1])


def _tree_sample(count: int) -> Sample:
    splits = _split(trees.treebank(count))
    files = ["".join(conllu.dumps(example) + "\n" for example in split) for split in splits]
    return Sample({"conllu": files}, [(trees.outline(e.graph), e.texts[0]) for e in splits[-1]])


def _translation_sample(count: int) -> Sample:
    splits = _split([(e.texts[0], pairs.translate(e.graph)) for e in trees.treebank(count)])
    targets = ["".join(target + "\n" for _, target in split) for split in splits]
    return Sample(_tree_sample(count).files | {"target": targets}, splits[-1])


def _triple_sample(count: int) -> Sample:
    splits = _split(pairs.biographies(count))
    shown = [("\n".join(map(" | ".join, triples)), text) for triples, text in splits[-1]]
    return Sample({"tsv": list(map(pairs.as_table, splits))}, shown)


SAMPLES = {"amr": _amr_sample, "nmt": _translation_sample, "kg": _triple_sample, "sr": _tree_sample}


def write_sample(task: str, folder: Path) -> Sample:
    """Each file is named SPLIT.SUFFIX."""
    sample = SAMPLES[task](sum(SIZES.values()))
    for suffix, contents in sample.files.items():
        for split, content in zip(SIZES, contents, strict=True):
            storage.write_bytes(folder / f"{split}.{suffix}", content.encode())
    return sample
