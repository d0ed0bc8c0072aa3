from itertools import chain
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import say
from graph2text.formats.lines import refuse_overwrite
from graph2text.models.locate import locate
from graph2text.settings import Preprocessing, SequenceSettings
from graph2text.tasks import TASKS


@click.command("preprocess")
@click.option("--task", type=click.Choice(list(TASKS)), help="The kind of graph; amr by default.")
@click.option("--train", multiple=True, required=True, metavar="FILE", help="Training graphs; may repeat.")
@click.option("--dev", multiple=True, metavar="FILE", help="Validation graphs; may repeat.")
@click.option(
    "--train-target",
    multiple=True,
    metavar="FILE",
    help="The sentences of --train: one a line, or a treebank.",
)
@click.option("--dev-target", multiple=True, metavar="FILE", help="Likewise for --dev.")
@click.option(
    "--train-edges", multiple=True, metavar="FILE", help="Edge lists, if --train has only node labels."
)
@click.option("--dev-edges", multiple=True, metavar="FILE", help="Likewise for --dev.")
@click.option(
    "--from", "start", type=options.PATH, metavar="MODEL", help="Prepare as for this model, to fine-tune it."
)
@click.option("--out", type=options.PATH, required=True, metavar="DATA", help="The folder to write.")
@options.setting("backbone", Preprocessing)
@options.setting("prompt", Preprocessing)
@options.setting("simplify", Preprocessing)
@options.setting("readable_labels", Preprocessing)
@options.setting("anonymize", Preprocessing)
@options.setting("subwords", Preprocessing)
@options.setting("merges", Preprocessing)
@options.setting("parser", Preprocessing)
@options.setting("dev_share", Preprocessing)
@options.setting("seed", Preprocessing)
@options.format
@options.target_format
@options.encoding
@options.skip_invalid
def command(train: tuple[str, ...], out: Path, start: Path | None, **flags: Any) -> None:
    """Prepare graphs and their sentences for training.

    A FILE may be gzipped, a folder, an archive, or - for standard input.
    """
    others = (paths for paths in flags.values() if isinstance(paths, tuple))
    refuse_overwrite(chain(train, *others), out, "--out")

    from graph2text.prepared.preprocess import preprocess

    if start:
        from graph2text.models.folder import ModelConfig

        flags["start"] = start, ModelConfig.load(locate(start)).codec
    corpus = preprocess(train, out, **options.given(flags))
    dev = f"{len(corpus.dev):,} dev items{'' if flags['dev'] else ' set aside'}"
    vocabulary = corpus.codec.summary()
    say(f"Wrote {out}: {len(corpus.train):,} training items, {dev}, {vocabulary}.")
    most = SequenceSettings().max_length
    sizes = corpus.codec.sizes(corpus.train)
    if count := int((sizes > most).sum()):
        say(f"warning: {count:,} of them are too long for training, unless max_length is raised from {most}")
