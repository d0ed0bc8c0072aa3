import json
import logging
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.core.sentence import View
from graph2text.evaluation import files, meteor, tables
from graph2text.evaluation.metrics import METRICS, TOKENIZERS
from graph2text.evaluation.protocols import PROTOCOLS
from graph2text.evaluation.scoring import evaluate
from graph2text.formats import TEXT_READERS
from graph2text.formats.lines import refuse_overwrite
from graph2text.tasks import TASKS

logger = logging.getLogger(__name__)

FORMAT = click.Choice(list(TEXT_READERS))


@click.command("evaluate")
@click.argument("hyp")
@click.option("--ref", multiple=True, metavar="FILE", help="References; repeat for alternatives.")
@click.option(
    "--input",
    "source",
    metavar="GRAPHS",
    help="The graphs, for faithfulness and scores by size. Their sentences are the default --ref.",
)
@click.option("--task", type=click.Choice(list(TASKS)), help="The graphs' task, if their format misleads.")
@click.option("--metrics", metavar="LIST", help=f"From {', '.join(METRICS)}, joined by commas.")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS)),
    help="Set case, tokens and default metrics as that literature does.",
)
@click.option("--lemmas", is_flag=True, help="Score against a treebank's lemmas.")
@click.option("--lowercase", is_flag=True, help="Ignore case.")
@click.option("--tokenize", type=click.Choice(TOKENIZERS), help="BLEU's tokeniser; 13a by default.")
@click.option("--confidence", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option("--rerun", multiple=True, metavar="FILE", help="HYP from another seed; may repeat.")
@click.option("--compare", metavar="HYP2", help="Another system's output, for a paired bootstrap test.")
@click.option("--compare-rerun", multiple=True, metavar="FILE", help="HYP2 from another seed; may repeat.")
@click.option("--table", type=click.Choice(tables.STYLES), help="How to print the scores; text by default.")
@click.option("--json", "as_json", is_flag=True, help="One object, keyed by metric.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write an HTML page with every example.",
)
@click.option(
    "--meteor-language",
    type=click.Choice(list(meteor.LANGUAGES)),
    default="en",
    help="The texts' language; en by default.",
)
@click.option("--meteor-jar", metavar="FILE", help="meteor-1.5.jar, in place of the `meteor` extra's.")
@click.option("--format", type=FORMAT, help="The references' format, if its detection is wrong.")
@click.option("--hyp-format", type=FORMAT, help="The outputs' format, likewise.")
@options.encoding
@click.option("--hyp-encoding", metavar="NAME", help="The outputs' encoding, if it is not --encoding.")
@click.option("--skip-invalid", is_flag=True, help="Report each bad graph of --input and go on without it.")
def command(
    hyp: str,
    ref: tuple[str, ...],
    source: str | None,
    task: str | None,
    metrics: str | None,
    lemmas: bool,
    rerun: tuple[str, ...],
    compare: str | None,
    compare_rerun: tuple[str, ...],
    table: str | None,
    as_json: bool,
    format: str | None,
    hyp_format: str | None,
    encoding: str,
    hyp_encoding: str | None,
    skip_invalid: bool,
    **scoring: Any,
) -> None:
    """Score the sentences in HYP against references, their graphs, or both.

    The references may be text, or the corpus file itself.
    """
    for wrong, message in (
        (not (ref or source), "Give the references with --ref, or the graphs with --input."),
        (compare_rerun and not compare, "--compare-rerun needs --compare."),
        (task and not source, "--task needs --input."),
        (table and as_json, "Choose one of --table and --json."),
    ):
        if wrong:
            raise click.UsageError(message)
    if scoring["report"]:
        refuse_overwrite(
            filter(None, (hyp, *ref, source, *rerun, compare, *compare_rerun)), scoring["report"], "--report"
        )
    if encoding != "utf-8" and not hyp_encoding:
        logger.warning(
            "%s is read as %s too; if `g2t decode` wrote it, add --hyp-encoding utf-8", hyp, encoding
        )
    protocol = PROTOCOLS.get(scoring["protocol"])
    view: View = "lemmas" if lemmas else protocol.view if protocol else "text"
    graphs = files.read_graphs(source, task, encoding, skip_invalid) if source else []
    if ref:
        references = files.read_references(ref, format, encoding, view)
        groups = files.read_groups(ref[0], len(references), format, encoding)
    else:
        references, groups = files.own_references(graphs, task, view), {}
    count, anchor = len(references or graphs), ref[0] if ref else str(source)
    if source:
        files.check_graphs(graphs, count, source, anchor)
    ours, theirs = (
        [files.read_hypotheses(p, count, anchor, hyp_format, hyp_encoding or encoding, view) for p in paths]
        for paths in ((hyp, *rerun), (compare, *compare_rerun) if compare else ())
    )
    names = [hyp, compare] if compare else [hyp]
    results = evaluate(
        ours,
        references or None,
        graphs=graphs or None,
        task=task,
        metrics=[name.strip().lower() for name in metrics.split(",")] if metrics else None,
        compare=theirs or None,
        groups=groups,
        names=names,
        **scoring,
    )
    emit(
        [json.dumps(results, ensure_ascii=False)]
        if as_json
        else tables.lines(results, names, table or "text")
    )
