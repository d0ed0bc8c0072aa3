import json
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from graph2text.cli import options
from graph2text.cli.console import emit
from graph2text.errors import UserError
from graph2text.example import Example
from graph2text.formats import jsonl, read_items
from graph2text.formats.parser import parse
from graph2text.graphs import trees
from graph2text.graphs.anonymize import SLOTS
from graph2text.graphs.levi import LeviGraph, levi_graph, subgraphs
from graph2text.settings import Preprocessing
from graph2text.tasks import TASKS, analyze, likeliest_task


@click.command("inspect")
@click.argument("path", metavar="INPUT")
@click.option(
    "--json", "as_json", is_flag=True, help="Print each item as JSON Lines, which every command reads."
)
@click.option(
    "--item", type=click.IntRange(1), metavar="N", help="Show the Nth item as a model's graph and subgraphs."
)
@click.option("--model", type=options.PATH, help="With --item: use this model's placeholders and subwords.")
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
    task: str | None,
    edges: tuple[str, ...],
    format: str | None,
    encoding: str,
    skip_invalid: bool,
) -> None:
    """Check and summarise a file of graphs.

    It can also convert the file, or show one item as a model sees it.
    """
    if model and not item:
        raise click.UsageError("--model needs --item.")
    if model and not task:
        from graph2text.model_folder import Description

        task = Description.load(model).codec.settings.task
    check, default = (TASKS[task].check, TASKS[task].formats[0]) if task else (lambda example: None, "amr")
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
    if model:
        from graph2text.model_folder import Description

        description = Description.load(model)
        codec, mode = description.codec, description.settings.mode
        codec.check(example)
    else:
        task = TASKS[name] if name else likeliest_task(example)
        task.check(example)
        mode = task.modes[0]
    fillers: list[str] = []
    if mode == "tree":
        tree, _ = trees.unordered(example.graph)
        nodes = [
            " ".join([w.lemma, w.relation, w.upos, w.feats] + [f"lin={w.hint:+}"] * bool(w.hint))
            for w in tree.words
        ]
        edges = LeviGraph(nodes, [(head, i) for i, head in enumerate(tree.heads) if head >= 0]).edges()
    elif model:
        item = codec.encode(
            parse([example], codec.settings.parser)[0] or example if codec.settings.parser else example
        )
        nodes, fillers = [codec.vocabulary.pieces[i] for i in item.nodes], item.fillers
        edges = {
            kind: [(s, t) for s, t, k in item.edges.tolist() if k == i]
            for i, kind in enumerate(codec.edge_types)
        }
    else:
        levi = levi_graph(analyze(example, Preprocessing(task=task.name))[0])
        nodes, edges = [node.label for node in levi.nodes], levi.edges()
    pairs = {
        name: sorted({pair for kind in kinds for pair in edges[kind]})
        for name, kinds in subgraphs(edges).items()
    }
    return {"id": example.id, "text": example.texts, "nodes": nodes, "slots": fillers, "subgraphs": pairs}


def _describe(view: dict[str, Any]) -> Iterator[str]:
    yield f"id    {view['id']}"
    yield from (f"text  {text}" for text in view["text"])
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
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
