import gc
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit, progress_bar
from graph2text.cli.reading import selection_options
from graph2text.core.errors import UserError
from graph2text.formats import Selection
from graph2text.settings.decoding import MODES, OUT_FORMATS, PRECISIONS, DecodeOptions


@click.command("decode", epilog=options.MODEL_HELP)
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT", type=options.PATH)
@click.option(
    "--out",
    type=options.PATH,
    metavar="FILE",
    help="Write here, and resume if interrupted. A .csv, .tsv, .xlsx or .parquet gets the rows and texts.",
)
@click.option("--beam", type=int, metavar="N", help="Beam size; the default is the model's.")
@options.length_penalty
@click.option(
    "--break-loops/--no-break-loops",
    default=None,
    help="Forbid a phrase three times in a row. Default: the model's setting.",
)
@click.option("--n-best", type=int, metavar="N", help="With --json: list N texts for each item.")
@click.option(
    "--faithful/--no-faithful",
    default=None,
    help="Require every name, number and negation; the default is the model's.",
)
@click.option(
    "--verify/--no-verify",
    default=None,
    help="Check each text's facts, and write it again if one is wrong; the default is the model's.",
)
@click.option(
    "--templates",
    type=options.PATH,
    metavar="FILE.toml",
    help="Your own wording for some properties; `g2t templates` writes a file to start from.",
)
@click.option("--sample", is_flag=True, help="Sample each text, in place of beam search.")
@click.option("--seed", type=int, metavar="N", help="With --sample: the random seed; 1 by default.")
@click.option(
    "--temperature", type=float, metavar="T", help="With --sample: higher is more varied; 1 by default."
)
@click.option(
    "--top-p",
    type=float,
    metavar="P",
    help="With --sample: draw from the likeliest pieces with this total probability; 0.85 by default.",
)
@options.ensemble
@click.option(
    "--lifting/--no-lifting",
    default=None,
    help="Tree mode: allow non-projective orders. Default: the model's setting.",
)
@click.option(
    "--language-model",
    metavar="NAME",
    help="Tree mode: a causal language model, to help rank the beam's texts.",
)
@click.option("--derive-hints", is_flag=True, help="For sr: take `lin` hints from a treebank's true order.")
@click.option("--no-hints", is_flag=True, help="For sr: ignore the hints that the input states.")
@click.option(
    "--tokenized", is_flag=True, help="For sr: put a space between all tokens, as in the shared task."
)
@click.option("--lemmas", is_flag=True, help="Tree mode: write the ordered lemmas, uninflected.")
@click.option(
    "--out-format",
    type=click.Choice(OUT_FORMATS),
    help="Write each item as a line of text, a shared-task block or a CoNLL-U tree.",
)
@click.option(
    "--batch-size",
    type=int,
    metavar="N",
    help="Graphs in a batch. Default: 64, or 12 with --verify; four times as many on a GPU.",
)
@click.option(
    "--precision",
    type=click.Choice(PRECISIONS),
    default="auto",
    help="int8 speeds up large models on a CPU, and bf16 or fp16 on a GPU. "
    "auto is int8 for a ready model with a backbone on an x86 CPU, and otherwise fp32.",
)
@click.option("--json", "as_json", is_flag=True, help="One object a line: id, text, score, faults and more.")
@options.edges
@options.setting("parser", options.Preprocessing)
@click.option(
    "--mode",
    type=click.Choice(["compose", *MODES]),
    help="For en-kg: `compose` by rules (the default), or run the network with `sequence`.",
)
@options.device
@options.format
@options.encoding
@options.skip_invalid
@selection_options
def command(
    model: Path,
    path: Path,
    out: Path | None,
    as_json: bool,
    ensemble: tuple[Path, ...],
    device: str,
    parser: str | None,
    precision: str,
    language_model: str | None,
    selection: Selection,
    **flags: Any,
) -> None:
    """Write a text for each graph of INPUT. Line N belongs to graph N."""
    _refuse_misuse(flags, as_json)

    from graph2text.api.decoding import GraphInput
    from graph2text.api.opening import OpenModel, OtherModeNeeded
    from graph2text.api.processes import join_processes
    from graph2text.api.reading import Reading
    from graph2text.api.writing import Delivery

    flags |= asdict(selection)
    graphs = GraphInput(path, Reading.take(flags))
    with join_processes(device) as processes:
        try:
            opened = OpenModel(
                [model, *ensemble],
                device=device,
                parser=parser,
                precision=precision,
                language_model=language_model,
            )
            decoder = opened.decoder(**flags)
        except OtherModeNeeded as error:
            raise UserError(
                f"{error}; train one with `g2t train DATA --out MODEL --mode {error.mode}`"
            ) from None
        gc.freeze()  # so that the collector does not walk torch's modules and the model again and again
        with progress_bar("Decoding") as progress:
            delivery = Delivery(decoder, graphs, as_json, processes, progress)
            if out is None or str(out) == "-":
                delivery.to_stream(emit)
            else:
                delivery.to_file(out)


def _refuse_misuse(flags: dict[str, Any], as_json: bool) -> None:
    """Refuse flags that clash, before torch and the model are loaded."""
    if flags["n_best"] is not None and not as_json:
        raise click.UsageError("--n-best needs --json.")
    if flags["out_format"] and as_json:
        raise click.UsageError("--out-format cannot go with --json.")
    try:
        DecodeOptions.of({name: flags[name] for name in DecodeOptions.model_fields})
    except UserError as error:
        raise click.UsageError(f"{error}.") from None
