"""Looking at graphs: a file's summary, its JSON Lines, or one item as a model reads it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
from graph2text.values.columns import Column


def convert(graphs: Items, *, task: str | None = None, **reading: Any) -> list[str]:
    """Return each graph as a line of JSON Lines, as `g2t inspect --json` prints it.

    The keywords are `read`'s.
    """
    return list(json_lines(graphs, task=task, **reading))


def json_lines(graphs: Items, *, task: str | None = None, **reading: Any) -> Iterator[str]:
    return (jsonl.dumps(item) for item in Reading.of(reading).stream(graphs, task) if item)


def inspect(
    graphs: Items,
    *,
    item: int | None = None,
    model: File | None = None,
    svg: File | None = None,
    task: str | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """Return the figures that `g2t inspect` prints or, with `item` (from 1), the object of `--item N --json`.

    With `model`, the item is in that model's pieces, and has its output and attention. `svg` is a file to
    draw the item in. The other keywords are `read`'s. A table's figures have `columns`, with what was
    understood of each.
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
    items = reader.stream([Path(path) for path in paths] or objects, task)
    if item is None:
        return _summary(items)
    example = pick_item(list(items), item, ", ".join(paths) or "graphs")
    view = _model_view(example, codec, folder) if codec and folder else _plain_view(example, task)
    if svg:
        storage.write_bytes(Path(svg), sheet(panels(example, view)).document())
    return view


def _require_drawable(svg: Path, inputs: list[str]) -> None:
    if svg.suffix.lower() != ".svg":  # so a typo cannot overwrite another file
        raise UserError(f"{option('svg')} must name a file that ends in .svg.")
    refuse_overwrite(inputs, svg, option("svg"))
    if "-" in inputs and is_standard_input(svg):
        raise UserError(f"{option('svg')} would overwrite this input; choose another place", svg)


def pick_item(items: Sequence[Example | None], number: int, place: str) -> Example:
    if not isinstance(number, int) or not 1 <= number <= len(items):
        raise UserError(f"there is no item {number}; the first is 1, and the last is {len(items)}", place)
    if not (example := items[number - 1]):
        raise UserError(f"item {number} is invalid", place)
    return example


def _summary(items: Iterable[Example | None]) -> dict[str, Any]:
    """Count the items and their sizes, holding one item at a time."""
    counts = Counter[str]()
    sizes = {name: Counter[int]() for name in ("nodes", "edges", "words")}
    tables: dict[int, Sequence[Column]] = {}  # the examples of one table share its columns
    for example in items:
        counts["graphs" if example else "skipped"] += 1
        if example:
            graph, tables[id(example.columns)] = example.graph, example.columns
            counts["with_sentence"] += bool(example.texts)
            counts["with_reentrancy"] += max(graph.in_degrees().values()) > 1
            sizes["nodes"][len(graph.nodes)] += 1
            sizes["edges"][len(graph.edges)] += 1
            sizes["words"].update(len(text.split()) for text in example.texts)
    summary: dict[str, Any] = {
        name: counts[name] for name in ("graphs", "skipped", "with_sentence", "with_reentrancy")
    }
    summary |= {name: _spread(counted) for name, counted in sizes.items()}
    columns = [column.as_json() for table in tables.values() for column in table]
    return summary | ({"columns": columns} if columns else {})


def _spread(counted: Counter[int]) -> dict[str, float] | None:
    total = sum(size * count for size, count in counted.items())
    return {"mean": total / counted.total(), "min": min(counted), "max": max(counted)} if counted else None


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
    if not (folder / WEIGHTS).is_file():  # training has saved no weights yet
        return record
    loaded = LoadedModel.open([folder], device="cpu")
    with enough_memory(f"this graph is too large to decode; leave out {option('model')}"):
        (output,) = loaded.generator.generate([parsed], loaded.resolve(DecodeOptions()))
        attention = loaded.generator.attend(parsed, output)
    if attention:
        record |= {"output": output.text, "attention": attention._asdict()}
    return record


def _record(example: Example, view: InputView, types_apart: bool = True) -> dict[str, Any]:
    """Return a subgraph is a list of [source, target]."""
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
