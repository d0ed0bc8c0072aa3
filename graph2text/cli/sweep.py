import json
import re
import shlex
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.cli.train import assignments
from graph2text.core.errors import UserError
from graph2text.evaluation import tables, variants
from graph2text.evaluation.protocols import PROTOCOLS
from graph2text.formats.files.config import read_config
from graph2text.settings import LIMITS

VARIANT = re.compile(r"(?:(?P<name>[^=:]*|.*?(?=:\s)):)?(?P<changes>.*)", re.DOTALL)


@click.command("sweep")
@click.argument("data", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, metavar="DIR", help="The folder for all the runs.")
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=A,B",
    help="A row for each value; if repeated, for each combination. Join one row's subgraphs with +.",
)
@click.option(
    "--variant",
    "rows",
    multiple=True,
    metavar="'[NAME:] KEY=VALUE...'",
    help="One more row; may repeat. A key is a setting, or data, preset or mode.",
)
@click.option(
    "--seeds", type=click.IntRange(1), default=3, metavar="N", help="Seeds for each row; 3 by default."
)
@click.option("--preset", metavar="NAME", help="Sizes and schedule, as in `g2t train`.")
@click.option("--from", "start", type=options.PATH, metavar="MODEL", help="Fine-tune this model in each run.")
@click.option("--config", metavar="FILE.toml", help="Settings for every row.")
@click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="One setting for every row.")
@options.setting("epochs")
@options.setting("steps")
@options.setting("minutes")
@options.mode
@click.option(
    "--input", "graphs", type=options.PATH, metavar="FILE", help="Graphs to score on. Default: the dev items."
)
@click.option(
    "--ref", "references", type=options.PATH, metavar="FILE", help="References, if not the graphs' own."
)
@options.format
@click.option("--metrics", metavar="A,B", help="Default: bleu,chrf++. Significance is tested on the first.")
@click.option(
    "--protocol", type=click.Choice(list(PROTOCOLS)), help="A scoring protocol, as in `g2t evaluate`."
)
@click.option("--lemmas", is_flag=True, help="For trees: score only the order.")
@click.option("--lowercase", is_flag=True, help="Ignore case.")
@options.device
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Runs at a time; by default one for each GPU or core."
)
@click.option("--table-only", is_flag=True, help="Train nothing, and compare the runs that are finished.")
@click.option("--table", type=click.Choice(tables.STYLES), default="text", help="How to print the tables.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
def command(
    data: Path,
    out: Path,
    vary: tuple[str, ...],
    rows: tuple[str, ...],
    config: str | None,
    pairs: tuple[str, ...],
    metrics: str | None,
    table: str,
    as_json: bool,
    **flags: Any,
) -> None:
    """Train each variant under each seed, and compare them.

    The first row is the first combination of --vary or, with none, the settings as they are.
    The same command again resumes, and trains only the rows and seeds that are new.
    """
    from graph2text.api.sweep import name_of, sweep

    settings = {**(read_config(config) if config else {}), **assignments(pairs)}
    if clash := settings.keys() & ({"data", "out", "vary", "variants", "metrics", *flags} - {*LIMITS}):
        raise UserError(f"`{min(clash)}` is no setting; give it as a flag")
    named = {}
    for match in filter(None, map(VARIANT.fullmatch, rows)):
        changes = assignments(_words(match["changes"]), "--variant")
        if (name := (match["name"] or name_of(changes)).strip()) in named:
            raise UserError(f"two variants are called `{name}`")
        named[name] = changes
    lists = {key: _values(key, text) for key, text in assignments(vary, "--vary").items()}
    if len(lists) < len(vary):
        raise UserError("--vary names a key twice; list all its values at once, as in dropout=0.1,0.3")
    chosen = metrics and [name.strip() for name in metrics.split(",")]
    found = sweep(data, out, vary=lists, variants=named, metrics=chosen, **settings | options.given(flags))
    emit([json.dumps(found, ensure_ascii=False)] if as_json else variants.lines(found, table))


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise UserError(f"a quotation mark is not closed in the variant `{text}`") from None


def _values(key: str, text: str) -> list[str | None]:
    """An empty one leaves the setting as it is.

    >>> _values("subgraphs", ",-full,+siblings+cousins,default+reverse")
    [None, '-full', '+siblings,+cousins', 'default,reverse']
    """
    values = [value.strip() for value in text.split(",")]
    if key == "subgraphs":
        values = [
            re.sub(r"(?<=.)\+", ",+" if value.startswith(("+", "-")) else ",", value) for value in values
        ]
    return [value or None for value in values]
