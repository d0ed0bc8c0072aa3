import json
import math
import sys
from dataclasses import asdict

import click

from graph2text.cli import options
from graph2text.cli.console import emit, say
from graph2text.cli.reading import selection_options
from graph2text.formats import TEXT_FORMATS, Selection
from graph2text.tasks import TASKS


def _share(context: click.Context, parameter: click.Parameter, given: str | None) -> float | None:
    if given is None:
        return None
    try:
        share = float(given.removesuffix("%")) / (100 if given.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise click.BadParameter(f"give a share such as 0.95, or a percentage such as 95%, not {given}")
    return share


@click.command("check")
@click.argument("graphs")
@click.argument("texts", required=False)
@click.option("--json", "as_json", is_flag=True, help="One object a line, with each fact's status and spans.")
@click.option(
    "--allow-omissions", is_flag=True, help="Pass a text that omits facts, if it adds none and none is false."
)
@click.option(
    "--fail-under",
    metavar="SHARE",
    callback=_share,
    help="Exit with status 1 if the share of faithful texts is below this: 0.95, or 95%.",
)
@click.option("--doubtful-first", is_flag=True, help="List the texts by their scores, the unfaithful first.")
@click.option(
    "--out", metavar="TABLE", help="Write the rows with their verdicts: .csv, .tsv, .xlsx or .parquet."
)
@click.option("--task", type=click.Choice(list(TASKS)), help="The graphs' task. Default: detected.")
@click.option("--templates", metavar="FILE", help="Your templates, which say how a property is worded.")
@options.device
@options.format
@click.option(
    "--text-format", type=options.Formats(TEXT_FORMATS), help="The format of TEXTS. Default: detected."
)
@selection_options
@options.encoding
@options.skip_invalid
def command(
    graphs: str,
    texts: str | None,
    as_json: bool,
    allow_omissions: bool,
    fail_under: float | None,
    doubtful_first: bool,
    out: str | None,
    task: str | None,
    templates: str | None,
    device: str,
    format: str | None,
    text_format: str | None,
    selection: Selection,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Say which facts of GRAPHS the TEXTS state, omit or contradict, and what they add.

    TEXTS has a line for each graph, from any source. Or name the column of GRAPHS that has them: --text-key.
    """
    from graph2text.api.checking import CheckOptions, CheckRun, record_of
    from graph2text.api.reading import Reading

    reading = Reading(format=format, encoding=encoding, skip_invalid=skip_invalid, **asdict(selection))
    run = CheckRun(
        graphs, texts, reading, CheckOptions(task, templates, device, allow_omissions), text_format
    )
    for verdict in run.verdicts(doubtful_first, out):
        if as_json:
            emit([json.dumps(record_of(verdict), ensure_ascii=False)])
        elif verdict and not out:
            emit(verdict.lines())
    for line in run.summary.lines():
        say(line)
    if fail_under is not None and run.summary.share < fail_under - 1e-12:
        say(f"The share of faithful texts, {run.summary.share:.4g}, is below {fail_under:.4g}.")
        sys.exit(1)
