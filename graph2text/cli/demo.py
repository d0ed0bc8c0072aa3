import shlex
import tempfile
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

import click

from graph2text.cli import decode, evaluate, options, preprocess, train
from graph2text.cli.console import emit, say
from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.formats import conllu
from graph2text.samples import amr, pairs, trees
from graph2text.tasks import TASKS

SIZES = {"train": 2000, "dev": 100, "unseen": 100}
STEPS = {"amr": 500, "nmt": 450, "kg": 250, "sr": 150}
SHOWN = 5

T = TypeVar("T")


@click.command("demo")
@click.option("--task", type=click.Choice(list(TASKS)), default="amr", help="The kind of graph.")
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="Keep the files here; by default they are deleted."
)
def command(task: str, out: Path | None) -> None:
    """Run it all on a synthetic sample, in about a minute."""
    if out and storage.contents(out):
        raise UserError("this folder is not empty; choose a new one", out)
    with tempfile.TemporaryDirectory(prefix="g2t-demo-") as scratch:
        _run(task, out.absolute() if out else Path(scratch), out or Path("demo"))
    if not out:
        flag = "" if task == "amr" else f" --task {task}"
        emit([f"\nTo keep these files and try the commands yourself: g2t demo{flag} --out demo"])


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


def _run(task: str, folder: Path, shown_as: Path) -> None:
    files, shown = SAMPLES[task](sum(SIZES.values()))
    paths = [[Path(f"{split}.{suffix}") for split in SIZES] for suffix in files]
    for path, content in zip(chain(*paths), chain(*files.values()), strict=True):
        storage.write_bytes(folder / path, content.encode())
    (train_file, dev, unseen), (train_target, dev_target, unseen_target) = paths[0], paths[-1]
    targets: list[str | Path] = (
        ["--train-target", train_target, "--dev-target", dev_target] if paths[1:] else []
    )
    data, model, text = map(Path, ("data", "model", "unseen.txt"))
    lines = []

    def call(step: click.Command, *arguments: str | Path) -> None:
        def under(root: Path) -> list[str]:
            return [str(root / word) if isinstance(word, Path) else word for word in arguments]

        lines.append(shlex.join(["g2t", str(step.name), *under(shown_as)]))
        say(f"$ {lines[-1]}")
        step.main(under(folder), standalone_mode=False)

    call(preprocess.command, "--task", task, "--train", train_file, "--dev", dev, *targets, "--out", data)
    call(train.command, data, "--out", model, "--preset", "tiny", "--steps", str(STEPS[task]))
    call(decode.command, model, unseen, "--out", text)
    emit(["\nGraphs that the model never saw, and what it made of them:"])
    outputs = (folder / text).read_text(encoding="utf-8").split("\n")
    for (graph, reference), output in zip(shown[:SHOWN], outputs, strict=False):
        emit(["", graph, f"  model:     {output}", f"  reference: {reference}"])
    emit(["\nScores on all the unseen graphs. The sample is synthetic; real corpora score far lower.\n"])
    call(evaluate.command, text, "--ref", unseen_target)
    emit(["\nThe commands that ran:\n", *(f"  {line}" for line in lines)])
