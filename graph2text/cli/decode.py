import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graph2text.cli import options, outputs
from graph2text.cli.console import progress_bar
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.core.sentence import View
from graph2text.formats.archives import find_archive
from graph2text.formats.lines import expand
from graph2text.graphs import trees
from graph2text.settings import Preprocessing

if TYPE_CHECKING:
    from graph2text.api.generator import Generator
    from graph2text.interface import Output

logger = logging.getLogger(__name__)

PORTION = 2**16  # nodes that are held at once, and sorted into batches: a few thousand sentences' worth
LOWER = "lower --batch-size, --beam or --n-best, or split the largest graphs"
SAMPLING = ("seed", "temperature", "top_p")
NEEDS = {"n_best": "json"} | dict.fromkeys(SAMPLING, "sample")
CLASHES = (("out_format", "json"), ("sample", "beam"), ("sample", "faithful"), ("derive_hints", "no_hints"))
# The flags that need a model of one mode or, with None, any model of dependency trees.
MODE_OF: dict[str, str | None] = {
    **dict.fromkeys(("n_best", "sample", "faithful"), "sequence"),
    "lemmas": "tree",
    **dict.fromkeys(("tokenized", "derive_hints", "no_hints")),
}


@click.command("decode")
@click.argument("model", type=options.PATH)
@click.argument("path", metavar="INPUT")
@click.option("--out", type=options.PATH, metavar="FILE", help="Write here, and not to standard output.")
@click.option("--beam", type=int, metavar="N", help="Beam size; the default is the model's.")
@options.length_penalty
@click.option(
    "--break-loops/--no-break-loops", default=None, help="Forbid a phrase three times in a row; likewise."
)
@click.option(
    "--n-best", type=click.IntRange(1, 1000), metavar="N", help="With --json: list N texts for each item."
)
@click.option("--faithful", is_flag=True, help="Require every name and number, and penalise repetition.")
@click.option("--sample", is_flag=True, help="Draw each text at random, and do not search.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="With --sample; 1 by default.")
@click.option(
    "--temperature", type=click.FloatRange(0.01, 100), metavar="T", help="With --sample; 1 by default."
)
@click.option(
    "--top-p",
    type=click.FloatRange(0.01, 1),
    metavar="P",
    help="With --sample: keep this much of the probability; 0.85 by default.",
)
@options.ensemble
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
@click.option(
    "--batch-size", type=click.IntRange(1), metavar="N", help="Most graphs at a time; 64, or 256 on a GPU."
)
@click.option(
    "--precision",
    type=click.Choice(["fp32", "int8"]),
    help="int8 speeds up large models on a CPU; fp32 by default.",
)
@click.option("--json", "as_json", is_flag=True, help="One object a line: id, text, score, faults and more.")
@options.edges
@options.setting("parser", Preprocessing)
@options.mode
@options.device
@options.format
@options.encoding
@options.skip_invalid
def command(
    model: Path, path: str, out: Path | None, as_json: bool, out_format: str | None, **flags: Any
) -> None:
    """Write a sentence for each graph of INPUT. Line N belongs to graph N."""
    given = {name for name, value in flags.items() if value not in (None, ()) and value is not False}
    _check_flags(given | {"json"} if as_json else given, out_format)
    view: View = "lemmas" if flags["lemmas"] else "forms" if flags["tokenized"] else "text"
    if str(out) == "-":
        out = None
    if out:
        _check_out(out, [path, *flags["edges"]], [model, *flags["ensemble"]])

    from graph2text.api.generator import Generator
    from graph2text.core.devices import enough_memory
    from graph2text.corpus.chunks import Chunks

    with enough_memory("this model is too large to load here"):
        loading = _some(
            flags,
            "device",
            "ensemble",
            "parser",
            "precision",
            "beam",
            "length_penalty",
            "break_loops",
            "lifting",
        )
        generator = Generator(model, **loading)
    _check_model(generator, model, given, flags["mode"], out_format)
    form = "json" if as_json else out_format or "text", view, bool(flags["n_best"]), generator.task
    inputs = generator.inputs(**_some(flags, "format", "encoding", "skip_invalid"))
    items, total, done = inputs.stream([path], flags["edges"]), 0, 0
    if path != "-" and not Path(path).is_fifo():  # a file's faults are found before the long work begins
        stored = Chunks[Example](items)
        items, total = stored.places(), len(stored)

    with enough_memory(LOWER), outputs.destination(out) as put, progress_bar("Decoding") as advance:

        def count(finished: int) -> None:
            nonlocal done
            done += finished
            advance(finished, total and done / total)

        for start, portion in _portions(items):
            results = enumerate(_decode(generator, portion, start, flags, count), start + 1)
            put([outputs.write(number, item, output, *form) for number, (item, output) in results])


def _some(flags: dict[str, Any], *names: str) -> dict[str, Any]:
    return options.given({name: flags[name] for name in names})


def _portions(items: Iterable[Example | None]) -> Iterator[tuple[int, list[Example | None]]]:
    """Each with the number of items before it."""
    start, nodes, portion = 0, 0, []
    for item in items:
        portion.append(item)
        nodes += len(item.graph.nodes) if item else 1
        if nodes >= PORTION:
            yield start, portion
            start, nodes, portion = start + len(portion), 0, []
    if portion:
        yield start, portion


def _decode(
    generator: "Generator",
    items: list[Example | None],
    start: int,
    flags: dict[str, Any],
    advance: Callable[[int], None],
) -> Iterator[tuple[Example | None, "Output | None"]]:
    from graph2text.search.sampling import Sampling

    sampling = Sampling(**_some(flags, *SAMPLING)) if flags["sample"] else None
    if sampling:  # each portion has random numbers of its own
        sampling = replace(sampling, seed=sampling.seed + (start << 64))
    examples = _with_hints([*filter(None, items)], flags["derive_hints"], flags["no_hints"])
    if flags["derive_hints"] and not start:
        _warn_of_no_order(examples)
    manner = flags["n_best"] or 1, sampling, flags["faithful"]
    results = iter(generator.generate(examples, flags["batch_size"], advance, *manner) if examples else ())
    for item in items:
        output = next(results) if item else None
        if item and output:
            _warn(item, output)
        yield item, output


def _warn(item: Example, output: "Output") -> None:
    if output.truncated:
        logger.warning("%s", item.error("the model did not end this text, so it stops at the length limit"))
    if output.unmet:
        labels = ", ".join(f"`{label}`" for label in output.unmet)
        logger.warning("%s", item.error(f"--faithful could not put {labels} into this text"))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_flags(given: set[str], out_format: str | None) -> None:
    given = given | ({"out_format"} if out_format else set())
    for name, needed in NEEDS.items():
        if name in given and needed not in given:
            raise click.UsageError(f"{_flag(name)} needs {_flag(needed)}.")
    for pair in (*CLASHES, *[("out_format", "lemmas")] * (out_format == "conllu")):
        if given.issuperset(pair):
            raise click.UsageError(f"{_flag(pair[0])} cannot go with {_flag(pair[1])}.")


def _check_model(
    generator: "Generator", folder: Path, given: set[str], mode: str | None, out_format: str | None
) -> None:
    """Refuse the flags that this model cannot obey."""
    modes = {_flag(name): needed for name, needed in MODE_OF.items() if name in given}
    modes |= ({f"--mode {mode}": mode} if mode else {}) | (
        {"--out-format conllu": "tree"} if out_format == "conllu" else {}
    )
    for flag, needed in modes.items():
        if needed != "sequence" and not generator.task.realizes:
            raise UserError(
                f"{flag} is for models of dependency trees, from `g2t preprocess --task sr`", folder
            )
        if needed not in (None, generator.settings.mode):
            cause = f"this model is of --mode {generator.settings.mode}; for {flag}, train another"
            raise UserError(f"{cause} with `g2t train DATA --out MODEL --mode {needed}`", folder)


def _with_hints(examples: list[Example], derive: bool, drop: bool) -> list[Example]:
    if not (derive or drop):
        return examples
    change = trees.derive_hints if derive else trees.without_hints
    return [replace(example, graph=change(example.graph)) for example in examples]


def _warn_of_no_order(examples: list[Example]) -> None:
    if not any(e.graph.ordered or any("lin" in node.attributes for node in e.graph.nodes) for e in examples):
        logger.warning(
            "the rows seem shuffled, so no hints can be derived; if they are in order, add --format treebank"
        )


def _check_out(out: Path, paths: list[str], models: list[Path]) -> None:
    """Refuse now what would fail, or do harm, after all the work."""
    if not out.exists():
        if not next(parent for parent in out.absolute().parents if parent.exists()).is_dir():
            raise UserError("--out lies inside a file, not a folder", out)
        return
    if not out.is_file():
        raise UserError("--out must name an ordinary file; leave it out to print the text", out)
    from graph2text.models.folder import FILES

    precious = [
        *(find_archive(path) or Path(path) for path in expand(paths)),
        *(model / name for model in models for name in FILES),
        *(file for model in models for file in model.glob("*.safetensors")),
    ]
    if any(other.exists() and out.samefile(other) for other in precious):
        raise UserError("--out would overwrite the input or the model; choose another file", out)
