import shlex
import tempfile
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeVar

import click

from graph2text import storage
from graph2text.cli import decode, evaluate, options, preprocess, train
from graph2text.cli.console import emit, say
from graph2text.errors import UserError
from graph2text.formats import conllu
from graph2text.tasks import TASKS

SIZES = {"train": 2000, "dev": 100, "unseen": 100}
STEPS = {"amr": 500, "sr": 150}
SUFFIXES = {"amr": "amr", "sr": "conllu"}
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
        emit(["\nTo keep these files and try the commands yourself: g2t demo --out demo"])


Sample = tuple[list[str], list[tuple[str, str]]]  # each split's file; each unseen graph and its sentence


def _split(items: list[T]) -> list[list[T]]:
    return [items[start:end] for start, end in pairwise(accumulate(SIZES.values(), initial=0))]


def _amr_sample() -> Sample:
    from graph2text.sample import as_file, sample

    splits = _split(sample(sum(SIZES.values())))
    return list(map(as_file, splits, SIZES)), splits[-1]


def _tree_sample() -> Sample:
    from graph2text.sample_trees import outline, treebank

    splits = _split(treebank(sum(SIZES.values())))
    files = ["".join(conllu.dumps(example) + "\n" for example in split) for split in splits]
    return files, [(outline(example.graph), example.texts[0]) for example in splits[-1]]


SAMPLES = {"amr": _amr_sample, "sr": _tree_sample}


def _run(task: str, folder: Path, shown_as: Path) -> None:
    train_file, dev, unseen = files = [Path(f"{name}.{SUFFIXES[task]}") for name in SIZES]
    data, model, text = map(Path, ("data", "model", "unseen.txt"))
    contents, shown = SAMPLES[task]()
    for file, content in zip(files, contents, strict=True):
        storage.write_bytes(folder / file, content.encode())
    lines = []

    def call(step: click.Command, *arguments: str | Path) -> None:
        def under(root: Path) -> list[str]:
            return [str(root / word) if isinstance(word, Path) else word for word in arguments]

        lines.append(shlex.join(["g2t", str(step.name), *under(shown_as)]))
        say(f"$ {lines[-1]}")
        step.main(under(folder), standalone_mode=False)

    call(preprocess.command, "--task", task, "--train", train_file, "--dev", dev, "--out", data)
    call(train.command, data, "--out", model, "--preset", "tiny", "--steps", str(STEPS[task]))
    call(decode.command, model, unseen, "--out", text)
    emit(["\nGraphs that the model never saw, and what it made of them:"])
    outputs = (folder / text).read_text(encoding="utf-8").split("\n")
    for (graph, reference), output in zip(shown[:SHOWN], outputs, strict=False):
        emit(["", graph, f"  model:     {output}", f"  reference: {reference}"])
    emit(["\nScores on all the unseen graphs. The sample is synthetic; real corpora score far lower.\n"])
    call(evaluate.command, text, "--ref", unseen)
    emit(["\nThe commands that ran:\n", *(f"  {line}" for line in lines)])
