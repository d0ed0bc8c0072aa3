import shlex
import tempfile
from pathlib import Path

import click

from graph2text.api.demo import write_sample
from graph2text.cli import decode, evaluate, options, preprocess, train
from graph2text.cli.console import emit, say
from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.tasks import TASKS

STEPS = {"amr": 500, "nmt": 450, "kg": 250, "sr": 150}
SHOWN = 5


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


def _run(task: str, folder: Path, shown_as: Path) -> None:
    """The steps are the commands themselves, so that what is shown is what ran."""
    sample = write_sample(task, folder)
    suffix, *target_suffix = sample.files
    splits: list[str | Path] = []
    for split in ("train", "dev"):
        splits += [f"--{split}", Path(f"{split}.{suffix}")]
    unseen = unseen_target = Path(f"unseen.{suffix}")
    if target_suffix:
        for split in ("train", "dev"):
            splits += [f"--{split}-target", Path(f"{split}.{target_suffix[0]}")]
        unseen_target = Path(f"unseen.{target_suffix[0]}")
    data, model, text = map(Path, ("data", "model", "unseen.txt"))
    lines = []

    def call(step: click.Command, *arguments: str | Path) -> None:
        def under(root: Path) -> list[str]:
            return [str(root / word) if isinstance(word, Path) else word for word in arguments]

        lines.append(shlex.join(["g2t", str(step.name), *under(shown_as)]))
        say(f"$ {lines[-1]}")
        step.main(under(folder), standalone_mode=False)

    call(preprocess.command, "--task", task, *splits, "--out", data)
    call(train.command, data, "--out", model, "--preset", "tiny", "--steps", str(STEPS[task]))
    call(decode.command, model, unseen, "--out", text)
    emit(["\nGraphs that the model never saw, and what it made of them:"])
    outputs = (folder / text).read_text(encoding="utf-8").split("\n")
    for (graph, reference), output in zip(sample.shown[:SHOWN], outputs, strict=False):
        emit(["", graph, f"  model:     {output}", f"  reference: {reference}"])
    emit(["\nScores on all the unseen graphs. The sample is synthetic; real corpora score far lower.\n"])
    call(evaluate.command, text, "--ref", unseen_target)
    emit(["\nThe commands that ran:\n", *(f"  {line}" for line in lines)])
