import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graph2text import storage
from graph2text.cli import options, outputs
from graph2text.cli.console import emit, progress_bar
from graph2text.errors import UserError
from graph2text.formats import read_items
from graph2text.formats.lines import expand
from graph2text.graphs import trees
from graph2text.sentence import View

if TYPE_CHECKING:
    from graph2text.generator import Generator

logger = logging.getLogger(__name__)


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
@click.option(
    "--lifting/--no-lifting", default=None, help="Tree mode: allow non-projective orders; likewise."
)
@click.option("--derive-hints", is_flag=True, help="For sr: take `lin` hints from a treebank's true order.")
@click.option("--no-hints", is_flag=True, help="For sr: ignore the hints that the input states.")
@click.option(
    "--tokenized", is_flag=True, help="For sr: word forms between spaces, as the shared task scores."
)
@click.option("--lemmas", is_flag=True, help="Tree mode: stop at the ordered lemmas.")
@click.option(
    "--out-format",
    type=click.Choice(outputs.FORMATS),
    help="A line, a shared-task block or a tree for each item.",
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
    derive_hints: bool,
    no_hints: bool,
    tokenized: bool,
    lemmas: bool,
    out_format: str | None,
    as_json: bool,
    mode: str | None,
    device: str,
    format: str | None,
    encoding: str,
    skip_invalid: bool,
    **search: Any,
) -> None:
    """Write a sentence for each graph of INPUT. Line N belongs to graph N."""
    if out_format and as_json or out_format == "conllu" and lemmas:
        raise click.UsageError(
            f"--out-format {out_format} cannot go with {'--json' if as_json else '--lemmas'}."
        )
    view: View = "lemmas" if lemmas else "forms" if tokenized else "text"
    if str(out) == "-":
        out = None
    if out:
        _check_out(out, path, model)

    from graph2text.generator import Generator

    generator = Generator(model, device, **options.given(search))
    needs_words = {"--tokenized": tokenized, "--derive-hints": derive_hints, "--no-hints": no_hints}
    needs_tree = {"--lemmas": lemmas, "--out-format conllu": out_format == "conllu"}
    _check_model(generator, model, mode, needs_words, needs_tree)
    items = list(read_items([path], format, encoding, skip_invalid, generator.task.check))
    examples = [item for item in items if item]
    if hints := trees.without_hints if no_hints else trees.derive_hints if derive_hints else None:
        examples = [replace(example, graph=hints(example.graph)) for example in examples]
    if not examples:
        raise UserError("no usable graph is left", path)
    with progress_bar("Decoding") as advance:
        done = 0

        def count(finished: int) -> None:
            nonlocal done
            done += finished
            advance(finished, done / len(examples))

        results = iter(generator.generate(examples, batch_size, count))
    lines = []
    for number, item in enumerate(items, 1):
        output = next(results) if item else None
        if item and output and output.truncated:
            logger.warning(
                "%s", item.error("the model did not end this text, so it stops at the length limit")
            )
        lines.append(outputs.write(number, item, output, "json" if as_json else out_format or "text", view))
    if out:
        storage.write_bytes(out, "".join(line + "\n" for line in lines).encode())
    else:
        emit(lines)


def _check_model(
    generator: "Generator",
    folder: Path,
    mode: str | None,
    needs_words: dict[str, bool],
    needs_tree: dict[str, bool],
) -> None:
    """Refuse the flags, if given, that this model cannot obey."""
    own = generator.settings.mode
    needs_tree = needs_tree | {"--mode tree": mode == "tree"}
    for flag in (flag for flag, given in (needs_words | needs_tree).items() if given):
        if not generator.task.realizes:
            raise UserError(
                f"{flag} is for models of dependency trees, from `g2t preprocess --task sr`", folder
            )
    other = [flag for flag, given in needs_tree.items() if given] if own == "sequence" else []
    if other or mode not in (None, own):
        wanted = "tree" if other else mode
        cause = f"this model is of --mode {own}; for {other[0] if other else f'--mode {mode}'}, train another"
        raise UserError(f"{cause} with `g2t train DATA --out MODEL --mode {wanted}`", folder)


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
