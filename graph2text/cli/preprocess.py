from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import say
from graph2text.settings import Preprocessing, Settings, check
from graph2text.tasks import TASKS


@click.command("preprocess")
@click.option("--task", type=click.Choice(list(TASKS)), default="amr", help="The kind of graph.")
@click.option("--train", multiple=True, required=True, metavar="FILE", help="Training graphs; may repeat.")
@click.option("--dev", multiple=True, metavar="FILE", help="Validation graphs; may repeat.")
@click.option(
    "--train-target",
    multiple=True,
    metavar="FILE",
    help="The sentences of --train: one a line, or a treebank.",
)
@click.option("--dev-target", multiple=True, metavar="FILE", help="Likewise for --dev.")
@click.option("--out", type=options.PATH, required=True, metavar="DATA", help="The folder to write.")
@options.setting("simplify", Preprocessing)
@options.setting("anonymize", Preprocessing)
@options.setting("subwords", Preprocessing)
@options.setting("merges", Preprocessing)
@options.setting("dev_share", Preprocessing)
@options.setting("seed", Preprocessing)
@options.format
@options.encoding
@options.skip_invalid
def command(
    train: tuple[str, ...],
    dev: tuple[str, ...],
    train_target: tuple[str, ...],
    dev_target: tuple[str, ...],
    out: Path,
    format: str | None,
    encoding: str,
    skip_invalid: bool,
    **flags: Any,
) -> None:
    """Prepare graphs and their sentences for training.

    A FILE may be gzipped, a folder of files, or - for standard input.
    """
    from graph2text.corpus.prepared import check_target
    from graph2text.corpus.preprocess import preprocess, read_split

    if dev_target and not dev:
        raise click.UsageError("--dev-target needs --dev.")
    settings = check(Preprocessing, options.given(flags))
    check_target(out)
    task = TASKS[settings.task]
    train_examples = read_split(train, train_target, task, format, encoding, skip_invalid, training=True)
    dev_examples = read_split(dev, dev_target, task, format, encoding, skip_invalid) if dev else []
    corpus = preprocess(train_examples, dev_examples, out, settings)
    items = (
        f"{len(corpus.train):,} training items, {len(corpus.dev):,} dev items{'' if dev else ' set aside'}"
    )
    say(f"Wrote {out}: {items}, a vocabulary of {len(corpus.codec.vocabulary):,}.")
    most = Settings().max_length
    sizes = corpus.trees.lengths("links") if task.realizes else corpus.sizes()
    if count := int((sizes > most).sum()):
        say(f"warning: {count:,} of them are too long for training, unless max_length is raised from {most}")
