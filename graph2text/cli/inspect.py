import json
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.core import storage
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.drawing.graphs import draw, draw_links, draw_subgraph
from graph2text.drawing.plots import heat_map
from graph2text.drawing.svg import Picture, sheet, shorten
from graph2text.formats import jsonl, read_items
from graph2text.formats.lines import refuse_overwrite
from graph2text.formats.parser import parse
from graph2text.graphs.anonymize import SLOTS
from graph2text.graphs.levi import EDGE_TYPES, subgraphs
from graph2text.kinds import kinds_for
from graph2text.settings import DecodeOptions, Preprocessing
from graph2text.tasks import TASKS, likeliest_task


@click.command("inspect")
@click.argument("path", metavar="INPUT")
@click.option(
    "--json", "as_json", is_flag=True, help="Print each item as JSON Lines, which every command reads."
)
@click.option(
    "--item", type=click.IntRange(1), metavar="N", help="Show the Nth item as a model's graph and subgraphs."
)
@click.option(
    "--model", type=options.PATH, help="With --item: use this model's pieces, and show its attention."
)
@click.option(
    "--svg",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="With --item: draw it in this file.",
)
@click.option(
    "--task",
    type=click.Choice(list(TASKS)),
    help="Check the graphs for this task, and show --item as it would.",
)
@options.edges
@options.format
@options.encoding
@options.skip_invalid
def command(
    path: str,
    as_json: bool,
    item: int | None,
    model: Path | None,
    svg: Path | None,
    task: str | None,
    edges: tuple[str, ...],
    format: str | None,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Check and summarise a file of graphs.

    It can also convert the file, or show one item as a model sees it.
    """
    if (model or svg) and not item:
        raise click.UsageError(f"--{'model' if model else 'svg'} needs --item.")
    if svg and svg.suffix.lower() != ".svg":  # so that a slip cannot overwrite the input
        raise click.UsageError("--svg must name a file that ends in .svg.")
    if svg:
        refuse_overwrite([path, *edges], svg, "--svg")
    if model and not task:
        from graph2text.models.folder import ModelConfig

        task = ModelConfig.load(model).codec.settings.task
    check, default = (
        (TASKS[task].validate_input, TASKS[task].formats[0]) if task else (lambda example: None, "amr")
    )
    items = list(read_items([path], format, encoding, skip_invalid, check, default, edges))
    if item is None:
        examples = [example for example in items if example]
        emit(map(jsonl.dumps, examples) if as_json else _summary(examples, len(items)))
        return
    if item > len(items):
        raise UserError(f"there is no item {item}; the last is {len(items)}", path)
    if not (example := items[item - 1]):
        raise UserError(f"item {item} is invalid", path)
    view = _view(example, model, task)
    if svg:
        storage.write_bytes(svg, sheet(_panels(example, view)).document())
    emit([json.dumps(view, ensure_ascii=False)] if as_json else _describe(view))


def _summary(examples: Sequence[Example], count: int) -> Iterator[str]:
    def spread(values: list[int]) -> str:
        return (
            f"mean {statistics.mean(values):.1f}, from {min(values)} to {max(values):,}" if values else "none"
        )

    graphs = [example.graph for example in examples]
    parents = (graph.in_degrees() for graph in graphs)
    rows = {
        "graphs": f"{len(examples):,}"
        + (f" ({count - len(examples):,} skipped)" if count > len(examples) else ""),
        "with a sentence": f"{sum(bool(example.texts) for example in examples):,}",
        "with a re-entrancy": f"{sum(max(counts.values()) > 1 for counts in parents):,}",
        "nodes": spread([len(graph.nodes) for graph in graphs]),
        "edges": spread([len(graph.edges) for graph in graphs]),
        "words": spread([len(text.split()) for example in examples for text in example.texts]),
    }
    return (f"{name:<20}{value}" for name, value in rows.items())


def _view(example: Example, model: Path | None, name: str | None) -> dict[str, Any]:
    attention = {}
    if model:
        from graph2text.models.folder import ModelConfig

        codec = ModelConfig.load(model).codec
        codec.validate_input(example)
        parsed = parse([example], codec.settings.parser)[0] or example
        view, attention = codec.view(parsed), _attention(parsed, model)
    else:
        task = TASKS[name] if name else likeliest_task(example)
        task.validate_input(example)
        settings = Preprocessing(task=task.name)
        view = kinds_for(settings)[0].codec.plain_view(example, settings)
    pairs = {
        name: sorted({pair for kind in kinds for pair in view.edges[kind]})
        for name, kinds in subgraphs(view.edges).items()
    }
    shown = {"id": example.id, "text": example.texts, "nodes": view.nodes, "slots": view.slots}
    return shown | {"subgraphs": pairs} | attention


def _attention(example: Example, folder: Path) -> dict[str, Any]:
    from graph2text.api.loading import LoadedModel
    from graph2text.models.folder import WEIGHTS

    if not (folder / WEIGHTS).is_file():  # its training has only just begun
        return {}
    loaded = LoadedModel.open([folder], device="cpu")
    (output,) = loaded.generator.generate([example], loaded.resolve(DecodeOptions()))
    attention = loaded.generator.attend(example, output)
    return {"output": output.text, "attention": attention._asdict()} if attention else {}


def _panels(example: Example, view: dict[str, Any]) -> Iterator[tuple[str, str, Picture]]:
    yield "Graph", shorten(example.texts[0] if example.texts else example.id, 120), draw(example.graph)
    filled = {slot: f"{slot} {filler}" for slot, filler in zip(SLOTS, view["slots"], strict=False)}
    nodes = [filled.get(label, label) for label in view["nodes"]]
    tree = [(source, target) for source, target in view["subgraphs"]["default"] if source != target]
    yield (
        "Levi graph",
        "The nodes that a model reads, and their default edges.",
        draw_subgraph(nodes, tree, tree),
    )
    if attention := view.get("attention"):
        caption = "Each word of the model's output, and the nodes that it attended to."
        yield "Attention", caption, heat_map(attention["words"], attention["nodes"], attention["weights"])
    yield "Subgraph: full", "Every node attends to every node.", draw_subgraph(nodes, tree, None)
    for name, pairs in view["subgraphs"].items():
        caption = "A node attends to itself, and to the nodes whose arrows reach it."
        if name in ("connected", *EDGE_TYPES):
            yield f"Subgraph: {name}", caption, draw_subgraph(nodes, tree, pairs)
        else:
            yield (
                f"Subgraph: {name}",
                f"{caption} Nodes with no arrow are left out.",
                draw_links(nodes, pairs),
            )


def _describe(view: dict[str, Any]) -> Iterator[str]:
    yield f"id    {view['id']}"
    yield from (f"text  {text}" for text in view["text"])
    yield from [f"model {view['output']}"] if "output" in view else []
    yield from (f"{slot:<6}{filler}" for slot, filler in zip(SLOTS, view["slots"], strict=False))
    yield "\nEach node of the model's graph, and the nodes that it attends to in each subgraph:\n"
    sources: list[dict[str, list[str]]] = [{name: [] for name in view["subgraphs"]} for _ in view["nodes"]]
    for name, pairs in view["subgraphs"].items():
        for source, target in pairs:
            sources[target][name].append(str(source))
    rows = [["", "node", "full", *view["subgraphs"]]]
    rows += [
        [str(i), label, "all", *map(" ".join, sources[i].values())] for i, label in enumerate(view["nodes"])
    ]
    yield from _columns(rows)
    if attention := view.get("attention"):
        yield "\nEach word of the model's output, and the three nodes that it attended to most:\n"
        rows = []
        for word, weights in zip(attention["words"], attention["weights"], strict=True):
            most = sorted(range(len(weights)), key=weights.__getitem__, reverse=True)[:3]
            rows.append([word, *(f"{weights[i]:4.0%} {attention['nodes'][i]} ({i})" for i in most)])
        yield from _columns(rows)


def _columns(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
