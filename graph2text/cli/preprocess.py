from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graph2text.cli import options
from graph2text.cli.console import say
from graph2text.errors import UserError
from graph2text.settings import Preprocessing, Settings, check
from graph2text.tasks import TASKS

if TYPE_CHECKING:
    from graph2text.corpus.codec import Codec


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
def command(
    train: tuple[str, ...],
    dev: tuple[str, ...],
    train_target: tuple[str, ...],
    dev_target: tuple[str, ...],
    train_edges: tuple[str, ...],
    dev_edges: tuple[str, ...],
    start: Path | None,
    out: Path,
    target_format: str | None,
    format: str | None,
    encoding: str,
    skip_invalid: bool,
    **flags: Any,
) -> None:
    """Prepare graphs and their sentences for training.

    A FILE may be gzipped, a folder, an archive, or - for standard input.
    """
    from graph2text.corpus.inputs import Inputs
    from graph2text.corpus.prepared import check_target
    from graph2text.corpus.preprocess import preprocess

    if (dev_target or dev_edges) and not dev:
        raise click.UsageError(f"--dev-{'target' if dev_target else 'edges'} needs --dev.")
    codec = _codec_of(start, options.given(flags)) if start else None
    settings = codec.settings if codec else check(Preprocessing, options.given(flags))
    task = TASKS[settings.task]
    if settings.parser and not task.translates:
        raise click.UsageError("--parser is for --task nmt.")
    if settings.backbone and task.realizes:
        raise click.UsageError(f"--backbone is not for --task {task.name}.")
    check_target(out)
    inputs = Inputs(settings, format, encoding, skip_invalid, codec.check if codec else None, target_format)
    train_items = inputs.pairs(train, train_target, train_edges, training=True)
    dev_items = inputs.pairs(dev, dev_target, dev_edges) if dev else []
    corpus = preprocess([*filter(None, train_items)], [*filter(None, dev_items)], out, settings, codec)
    items = (
        f"{len(corpus.train):,} training items, {len(corpus.dev):,} dev items{'' if dev else ' set aside'}"
    )
    say(f"Wrote {out}: {items}, a vocabulary of {len(corpus.codec.vocabulary):,}.")
    most = Settings().max_length
    sizes = corpus.trees.lengths("links") if task.realizes else corpus.sizes()
    if count := int((sizes > most).sum()):
        say(f"warning: {count:,} of them are too long for training, unless max_length is raised from {most}")


def _codec_of(model: Path, flags: dict[str, Any]) -> "Codec":
    from graph2text.model_folder import Description

    codec = Description.load(model).codec
    for key, value in codec.settings:
        if flags.get(key, value) != value and key not in ("dev_share", "seed", "parser"):
            raise UserError(
                f"this model's `{key}` is {value}, which --from keeps; leave that flag out", model
            )
    return replace(codec, settings=check(Preprocessing, dict(codec.settings) | flags))
