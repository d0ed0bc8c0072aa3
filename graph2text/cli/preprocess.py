from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graph2text.api.data import preprocess
from graph2text.cli import options
from graph2text.cli.reading import selection_options
from graph2text.formats import Selection
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS


@click.command("preprocess", epilog=options.MODEL_HELP)
@click.option("--task", type=click.Choice(list(TASKS)), help="The kind of graph; amr by default.")
@click.option(
    "--train",
    type=options.PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="Training graphs; may repeat.",
)
@options.files("--dev", help="Validation graphs; may repeat.")
@options.files("--train-target", help="The sentences of --train: one a line, or a treebank.")
@options.files("--dev-target", help="The sentences of --dev.")
@options.files("--train-edges", help="Edge lists, if --train has only node labels.")
@options.files("--dev-edges", help="Edge lists, if --dev has only node labels.")
@click.option(
    "--from", "start", type=options.PATH, metavar="MODEL", help="Prepare as for this model, to fine-tune it."
)
@click.option("--out", type=options.PATH, required=True, metavar="DATA", help="The folder to write.")
@options.setting("backbone", Preprocessing)
@options.setting("revision", Preprocessing)
@options.setting("prompt", Preprocessing)
@options.setting("simplify", Preprocessing)
@options.setting("readable_labels", Preprocessing)
@options.setting("anonymize", Preprocessing)
@options.setting("subwords", Preprocessing)
@options.setting("merges", Preprocessing)
@options.setting("parser", Preprocessing)
@click.option(
    "--language", type=click.Choice(["en"]), help=Preprocessing.model_fields["language"].description
)
@options.forms
@options.setting("dev_share", Preprocessing)
@options.setting("seed", Preprocessing)
@options.format
@options.target_format
@options.encoding
@options.skip_invalid
@selection_options
def command(train: tuple[Path, ...], out: Path, selection: Selection, **flags: Any) -> None:
    """Prepare graphs and their sentences for training.

    A FILE may be gzipped, a folder, an archive, or - for standard input.
    """
    given = {name: value for name, value in options.given(flags).items() if value != ()}
    preprocess(train, out, **asdict(selection), **given)
