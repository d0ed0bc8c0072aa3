from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit, say
from graph2text.cli.reading import selection_options
from graph2text.formats import Selection


@click.command("templates")
@click.argument("path", metavar="INPUT", type=options.PATH)
@click.option("--out", type=options.PATH, metavar="FILE.toml", help="Write here. It must be a new file.")
@click.option("--templates", type=options.PATH, metavar="FILE.toml", help="Start from these templates.")
@click.option("--propose", is_flag=True, help="Let en-kg's network suggest other wordings, as comments.")
@options.format
@options.encoding
@options.skip_invalid
@selection_options
def command(path: Path, out: Path | None, selection: Selection, **flags: Any) -> None:
    """List the wording of each property of INPUT, to edit."""
    from graph2text.api.templates import templates

    is_printed = out is None or str(out) == "-"
    text = templates(path, None if is_printed else out, **asdict(selection), **flags)
    if is_printed:
        emit(text.removesuffix("\n").split("\n"))
    else:
        say(f"Wrote {out}. Edit it, and give it to `g2t decode en-kg` as --templates.")
