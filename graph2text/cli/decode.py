import json
import logging
from pathlib import Path
from typing import Any

import click

from graph2text import storage
from graph2text.cli import options
from graph2text.cli.console import emit, progress_bar
from graph2text.errors import UserError
from graph2text.formats import read_items
from graph2text.formats.lines import expand

logger = logging.getLogger(__name__)

SKIPPED = {"id": None, "text": "", "score": None, "truncated": False}


@click.command("decode")
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT")
@click.option("--out", type=options.PATH, metavar="FILE", help="Write here, and not to standard output.")
@click.option("--beam", type=int, metavar="N", help="Beam size; the default is the model's.")
@click.option(
    "--length-penalty", type=float, metavar="A", help="Rank by log-probability / length^A; likewise."
)
@click.option(
    "--break-loops/--no-break-loops", default=None, help="Forbid a phrase three times in a row; likewise."
)
@click.option("--batch-size", type=click.IntRange(1), default=64, metavar="N", help="Most graphs at a time.")
@click.option("--json", "as_json", is_flag=True, help="One object a line: id, text, score, truncated.")
@options.mode
@options.device
@options.format
@options.encoding
@options.skip_invalid
def command(
    model: Path,
    path: str,
    out: Path | None,
    batch_size: int,
    as_json: bool,
    device: str,
    format: str | None,
    encoding: str,
    skip_invalid: bool,
    **search: Any,
) -> None:
    """Write a sentence for each graph of INPUT. Line N belongs to graph N."""
    if str(out) == "-":
        out = None
    if out:
        _check_out(out, path, model)
    items = list(read_items([path], format, encoding, skip_invalid))
    examples = [item for item in items if item]
    if not examples:
        raise UserError("no usable graph is left", path)

    from graph2text.generator import Generator

    generator = Generator(model, device, **options.given(search))
    with progress_bar("Decoding") as advance:
        done = 0

        def count(finished: int) -> None:
            nonlocal done
            done += finished
            advance(finished, done / len(examples))

        outputs = iter(generator.generate(examples, batch_size, count))
    lines = []
    for item in items:
        record = {"id": item.id, **next(outputs)._asdict()} if item else SKIPPED
        if item and record["truncated"]:
            logger.warning(
                "%s", item.error("the model did not end this text, so it stops at the length limit")
            )
        lines.append(json.dumps(record, ensure_ascii=False) if as_json else str(record["text"]))
    if out:
        storage.write_bytes(out, "".join(line + "\n" for line in lines).encode())
    else:
        emit(lines)


def _check_out(out: Path, path: str, model: Path) -> None:
    """Refuse now what would fail, or do harm, after all the work."""
    if not out.exists():
        if not next(parent for parent in out.absolute().parents if parent.exists()).is_dir():
            raise UserError("--out lies inside a file, not a folder", out)
        return
    if not out.is_file():
        raise UserError("--out must name an ordinary file; leave it out to print the text", out)
    from graph2text.model_folder import FILES

    precious = [*map(Path, expand([path])), *(model / name for name in FILES)]
    if any(other.exists() and out.samefile(other) for other in precious):
        raise UserError("--out would overwrite the input or the model; choose another file", out)
