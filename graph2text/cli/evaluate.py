import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import click

from graph2text.api.evaluation import evaluate
from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.cli.reading import selection_options
from graph2text.evaluation import meteor, tables
from graph2text.evaluation.metrics import METRICS, TOKENIZERS
from graph2text.evaluation.protocols import PROTOCOLS
from graph2text.formats import TEXT_FORMATS, Selection
from graph2text.tasks import TASKS
from graph2text.text.terminal import printable

FORMAT = options.Formats(TEXT_FORMATS)


@dataclass
class SystemFlags:
    files: list[str] = field(default_factory=list)  # one for each seed
    name: str | None = None


class SystemsCommand(click.Command):
    """Notes the order of the flags, as --name and --compare-rerun belong to the system before them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        ctx.meta["order"] = [parameter.name for parameter in order]
        return super().parse_args(ctx, args)


@click.command("evaluate", cls=SystemsCommand)
@click.argument("hyp")
@click.option("--ref", multiple=True, metavar="FILE", help="References; repeat for alternatives.")
@click.option(
    "--input",
    "source",
    metavar="GRAPHS",
    help="The graphs, for faithfulness and scores by size. Their sentences are the default --ref.",
)
@click.option("--task", type=click.Choice(list(TASKS)), help="The graphs' task, if it is guessed wrongly.")
@click.option(
    "--facts/--no-facts",
    default=True,
    help="With triples as --input: run the fact checker, if it is installed.",
)
@click.option("--metrics", metavar="LIST", help=f"Choose, with commas, from {', '.join(METRICS)}.")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS)),
    help="Use the casing, tokens and metrics of this field's published results.",
)
@click.option("--lemmas", is_flag=True, help="Score against a treebank's lemmas.")
@click.option("--lowercase", is_flag=True, help="Ignore case.")
@click.option("--tokenize", type=click.Choice(TOKENIZERS), help="BLEU's tokeniser; 13a by default.")
@click.option("--confidence", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option(
    "--rerun", multiple=True, metavar="FILE", help="The same system's output from another seed; may repeat."
)
@click.option(
    "--compare",
    multiple=True,
    metavar="HYP2",
    help="Another system's output, for a paired bootstrap test; may repeat.",
)
@click.option(
    "--compare-rerun",
    multiple=True,
    metavar="FILE",
    help="The last --compare system's output from another seed; may repeat.",
)
@click.option(
    "--name", multiple=True, metavar="NAME", help="A name for HYP, or for the preceding --compare system."
)
@click.option("--table", type=click.Choice(tables.STYLES), help="How to print the scores; text by default.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, keyed by metric.")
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
@click.option("--hyp-format", type=FORMAT, help="The outputs' format, if its detection is wrong.")
@options.encoding
@click.option("--hyp-encoding", metavar="NAME", help="The outputs' encoding, if it is not --encoding.")
@selection_options
@click.option("--skip-invalid", is_flag=True, help="Report each bad graph of --input and go on without it.")
def command(
    hyp: str,
    ref: tuple[str, ...],
    source: str | None,
    metrics: str | None,
    rerun: tuple[str, ...],
    compare: tuple[str, ...],
    compare_rerun: tuple[str, ...],
    name: tuple[str, ...],
    table: str | None,
    as_json: bool,
    selection: Selection,
    **keywords: Any,
) -> None:
    """Score the sentences in HYP against references, their graphs, or both.

    The references may be text, or the corpus file itself.
    """
    if not (ref or source):
        raise click.UsageError("Give the references with --ref, or the graphs with --input.")
    if compare_rerun and not compare:
        raise click.UsageError("--compare-rerun needs --compare.")
    if keywords["task"] and not source:
        raise click.UsageError("--task needs --input.")
    if table and as_json:
        raise click.UsageError("Choose one of --table and --json.")
    ours = SystemFlags([hyp, *rerun])
    rivals = _read_systems(ours, list(compare), list(compare_rerun), list(name))
    results = evaluate(
        [Path(file) for file in ours.files],
        [Path(file) for file in ref] or None,
        graphs=Path(source) if source else None,
        metrics=[metric.strip().lower() for metric in metrics.split(",")] if metrics else None,
        name=ours.name,
        compare=rivals,
        **asdict(selection),
        **keywords,
    )
    if as_json:
        emit([printable(json.dumps(results, ensure_ascii=False))])
    else:
        emit(tables.lines(results, ours.name or hyp, table or "text"))


def _read_systems(
    ours: SystemFlags, compared: list[str], reruns: list[str], names: list[str]
) -> dict[str, list[Path]]:
    """Give `ours` its name, and return the files of each compared system by its own."""
    systems, current = [ours, *(SystemFlags([file]) for file in compared)], 0
    for flag in click.get_current_context().meta["order"]:
        if flag == "compare":
            current += 1
        elif flag == "compare_rerun":  # given before any --compare, it belongs to the first
            systems[max(current, 1)].files.append(reruns.pop(0))
        elif flag == "name":
            if systems[current].name is not None:
                raise click.UsageError("Put each --name right after the system that it names.")
            systems[current].name = names.pop(0)
    rivals = {system.name or system.files[0]: [*map(Path, system.files)] for system in systems[1:]}
    if len(rivals) < len(compared):
        raise click.UsageError("Two compared systems have the same name; give one another with --name.")
    return rivals
