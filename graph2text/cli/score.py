import json
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.core.errors import UserError

SKIPPED = {"id": None, "text": "", "score": None, "log_probability": None, "pieces": 0}


@click.command("score")
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT")
@click.option("--target", multiple=True, metavar="FILE", help="The texts; by default each graph's first own.")
@options.length_penalty
@options.ensemble
@click.option("--json", "as_json", is_flag=True, help=f"One object a line: {', '.join(SKIPPED)}.")
@options.edges
@options.setting("parser", options.Preprocessing)
@options.device
@options.format
@options.target_format
@options.encoding
@options.skip_invalid
def command(
    model: Path,
    path: str,
    target: tuple[str, ...],
    length_penalty: float | None,
    ensemble: tuple[Path, ...],
    as_json: bool,
    edges: tuple[str, ...],
    parser: str | None,
    device: str,
    **reading: Any,
) -> None:
    """Say how likely a given text is for each graph of INPUT.

    The score is the one by which `decode` ranks: log-probability / pieces^length_penalty.
    """
    from graph2text.api.generator import Generator

    generator = Generator(
        model, device, ensemble, parser, **options.given({"length_penalty": length_penalty})
    )
    if generator.task.realizes:
        raise UserError("a model of --task sr cannot score a given text", model)
    items = generator.inputs(**reading).pairs([path], target, edges)
    scores = iter(generator.score([item for item in items if item]))
    records = [
        {"id": item.id, "text": item.texts[0], **next(scores)._asdict()} if item else SKIPPED
        for item in items
    ]
    emit(
        json.dumps(r, ensure_ascii=False) if as_json else f"{r['score']:.4f}" if r["pieces"] else ""
        for r in records
    )
