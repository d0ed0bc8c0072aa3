import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit, say
from graph2text.cli.reading import selection_options
from graph2text.formats import TEXT_FORMATS, Selection
from graph2text.tasks import TASKS

if TYPE_CHECKING:
    from graph2text.checking.facts import Verdict

SKIPPED: dict[str, Any] = {
    "id": None,
    "faithful": None,
    "faithfulness_score": None,
    "facts": [],
    "added": [],
    "faithfulness": None,
}


@click.command("check")
@click.argument("graphs")
@click.argument("texts")
@click.option("--json", "as_json", is_flag=True, help=f"One object a line: {', '.join(SKIPPED)}.")
@click.option("--task", type=click.Choice(list(TASKS)), help="The graphs' task, if their format misleads.")
@click.option("--templates", metavar="FILE", help="Trust the sentences that these templates give.")
@options.device
@options.format
@click.option("--text-format", type=options.Formats(TEXT_FORMATS), help="The texts' format, likewise.")
@selection_options
@options.encoding
@options.skip_invalid
def command(
    graphs: str,
    texts: str,
    as_json: bool,
    task: str | None,
    templates: str | None,
    device: str,
    format: str | None,
    text_format: str | None,
    selection: Selection,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Say which facts of GRAPHS the TEXTS state, and what they add.

    TEXTS has a line for each graph, from any source. No reference is needed.
    """
    from graph2text.api.checking import verdicts
    from graph2text.api.reading import Reading
    from graph2text.evaluation.files import read_hypotheses

    reading = Reading(format=format, encoding=encoding, skip_invalid=skip_invalid, **asdict(selection))
    examples = list(reading.items([graphs], [], task))
    given = read_hypotheses(texts, len(examples), graphs, text_format, encoding, selection=selection)
    counts = Counter[str]()
    for verdict in verdicts(examples, given, task, templates, device):
        if as_json:
            emit([json.dumps(verdict.as_json() if verdict else SKIPPED, ensure_ascii=False)])
        elif verdict:
            emit(_lines(verdict))
        if verdict:
            counts.update(texts=1, faithful=int(verdict.faithful), facts=len(verdict.facts))
            counts.update(stated=sum(fact.stated for fact in verdict.facts))
    facts = f" Facts stated: {counts['stated']:,} of {counts['facts']:,}." if counts["facts"] else ""
    say(f"Faithful texts: {counts['faithful']:,} of {counts['texts']:,}.{facts}")


def _lines(verdict: "Verdict") -> Iterator[str]:
    yield f"{verdict.id}: {'faithful' if verdict.faithful else 'NOT FAITHFUL'} ({verdict.score:.2f})"
    yield from (f"  {fault}" for fault in verdict.faults())
