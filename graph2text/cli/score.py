import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.cli.reading import selection_options
from graph2text.formats import Selection


@click.command("score", epilog=options.MODEL_HELP)
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT", type=options.PATH)
@options.files("--target", help="The texts to score. Default: each graph's first reference.")
@options.length_penalty
@options.ensemble
@click.option(
    "--json", "as_json", is_flag=True, help="One object a line: id, text, score, log_probability, pieces."
)
@options.edges
@options.setting("parser", options.Preprocessing)
@options.device
@options.format
@options.target_format
@options.encoding
@options.skip_invalid
@selection_options
def command(
    model: Path,
    path: Path,
    target: tuple[Path, ...],
    ensemble: tuple[Path, ...],
    as_json: bool,
    parser: str | None,
    device: str,
    selection: Selection,
    **flags: Any,
) -> None:
    """Say how likely a given text is for each graph of INPUT.

    The score is the one by which `decode` ranks: log-probability / pieces^length_penalty.
    """
    from graph2text.api.model import load

    loaded = load(model, device=device, ensemble=ensemble, parser=parser)
    results = loaded.score_details(path, target or None, **asdict(selection), **flags)
    if as_json:
        emit(json.dumps(result, ensure_ascii=False) for result in results)
    else:
        emit("" if result.score is None else f"{result.score:.4f}" for result in results)
