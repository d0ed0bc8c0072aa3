"""Looking at graphs: a file's summary, its JSON Lines, or one item as a model reads it."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graph2text.api.arguments import File, Items, choice
from graph2text.api.panels import panels
from graph2text.api.reading import Reading, is_standard_input, source_of
from graph2text.core import storage
from graph2text.core.errors import UserError, option
from graph2text.core.example import Example
from graph2text.drawing.svg import sheet
from graph2text.formats.datasets import jsonl
from graph2text.formats.files.lines import refuse_overwrite
from graph2text.formats.trees.parser import parse
from graph2text.graphs.levi import subgraphs
from graph2text.kinds.interface import Codec, InputView
from graph2text.kinds.registry import kinds_for
from graph2text.models.locate import locate
from graph2text.settings import DecodeOptions, Preprocessing
from graph2text.tasks import TASKS, likeliest_task


def convert(graphs: Items, *, task: str | None = None, **reading: Any) -> list[str]:
    """Each graph as a line of JSON Lines, as `g2t inspect --json` prints it. The keywords are `read`'s."""
    return [jsonl.dumps(item) for item in Reading.of(reading).for_task(graphs, task) if item]


def inspect(
    graphs: Items,
    *,
    item: int | None = None,
    model: File | None = None,
    svg: File | None = None,
    task: str | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """The figures that `g2t inspect` prints or, with `item` (from 1), the object of `--item N --json`.

    With `model`, the item is in that model's pieces, and has its output and attention. `svg` is a file to
    draw the item in. The other keywords are `read`'s.
    """
    choice("task", task, TASKS)
    reader, (paths, objects) = Reading.of(reading), source_of(graphs)
    if item is None and (model or svg):
        raise UserError(f"{option('model' if model else 'svg')} needs {option('item')}.")
    if svg:
        _require_drawable(Path(svg), [*paths, *reader.edge_paths])
    folder = locate(model) if model else None
    codec = _codec(folder) if folder else None
    task = task or (codec.task.name if codec else None)
    items = reader.for_task([Path(path) for path in paths] or objects, task)
    if item is None:
        return _summary(items)
    example = _pick(items, item, ", ".join(paths) or "graphs")
    view = _model_view(example, codec, folder) if codec and folder else _plain_view(example, task)
    if svg:
        storage.write_bytes(Path(svg), sheet(panels(example, view)).document())
    return view


def _require_drawable(svg: Path, inputs: list[str]) -> None:
    if svg.suffix.lower() != ".svg":  # so that a slip cannot overwrite another file
        raise UserError(f"{option('svg')} must name a file that ends in .svg.")
    refuse_overwrite(inputs, svg, option("svg"))
    if "-" in inputs and is_standard_input(svg):
        raise UserError(f"{option('svg')} would overwrite this input; choose another place", svg)


def _pick(items: Sequence[Example | None], number: int, place: str) -> Example:
    if not isinstance(number, int) or not 1 <= number <= len(items):
        raise UserError(f"there is no item {number}; the first is 1, and the last is {len(items)}", place)
    if not (example := items[number - 1]):
        raise UserError(f"item {number} is invalid", place)
    return example


def _summary(items: Sequence[Example | None]) -> dict[str, Any]:
    examples = [item for item in items if item]
    graphs = [example.graph for example in examples]
    return {
        "graphs": len(examples),
        "skipped": len(items) - len(examples),
        "with_sentence": sum(bool(example.texts) for example in examples),
        "with_reentrancy": sum(max(graph.in_degrees().values()) > 1 for graph in graphs),
        "nodes": _spread([len(graph.nodes) for graph in graphs]),
        "edges": _spread([len(graph.edges) for graph in graphs]),
        "words": _spread([len(text.split()) for example in examples for text in example.texts]),
    }


def _spread(values: list[int]) -> dict[str, float] | None:
    return {"mean": statistics.fmean(values), "min": min(values), "max": max(values)} if values else None


def _plain_view(example: Example, task_name: str | None) -> dict[str, Any]:
    task = TASKS[task_name] if task_name else likeliest_task(example)
    task.validate_input(example)
    settings = Preprocessing(task=task.name)
    return _record(example, kinds_for(settings)[0].codec.plain_view(example, settings))


def _codec(folder: Path) -> Codec:
    from graph2text.models.folder import ModelConfig

    return ModelConfig.load(folder).codec


def _model_view(example: Example, codec: Codec, folder: Path) -> dict[str, Any]:
    from graph2text.api.loading import LoadedModel
    from graph2text.core.memory import enough_memory
    from graph2text.models.folder import WEIGHTS

    codec.validate_input(example)
    parsed = parse([example], codec.settings.parser)[0] or example
    record = _record(example, codec.view(parsed), codec.settings.types_apart)
    if not (folder / WEIGHTS).is_file():  # its training has only just begun
        return record
    loaded = LoadedModel.open([folder], device="cpu")
    with enough_memory(f"this graph is too large to decode; leave out {option('model')}"):
        (output,) = loaded.generator.generate([parsed], loaded.resolve(DecodeOptions()))
        attention = loaded.generator.attend(parsed, output)
    if attention:
        record |= {"output": output.text, "attention": attention._asdict()}
    return record


def _record(example: Example, view: InputView, types_apart: bool = True) -> dict[str, Any]:
    """A subgraph is a list of [source, target]."""
    pairs = {}
    for name, edge_types in subgraphs(view.edges, types_apart).items():
        distinct = {pair for edge_type in edge_types for pair in view.edges[edge_type]}
        pairs[name] = [list(pair) for pair in sorted(distinct)]
    return {
        "id": example.id,
        "text": example.texts,
        "nodes": view.nodes,
        "slots": list(view.slots),
        "subgraphs": pairs,
    }
