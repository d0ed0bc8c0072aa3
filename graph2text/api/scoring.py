"""How likely a model finds given texts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from graph2text import formats
from graph2text.api.arguments import Items, choice, sort_out, with_texts
from graph2text.api.reading import Reading, source_of
from graph2text.api.results import Result, finite
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.corpus.inputs import Inputs
from graph2text.formats.trees.parser import parse
from graph2text.kinds.interface import Score
from graph2text.settings import DecodeOptions
from graph2text.streaming.memory import within_memory

if TYPE_CHECKING:
    from graph2text.api.loading import LoadedModel

SKIPPED = {"id": None, "text": "", "score": None, "log_probability": None, "pieces": 0}


def score(
    model: "LoadedModel",
    graphs: Items,
    texts: Items | None,
    *,
    length_penalty: float | None = None,
    target_format: str | None = None,
    **keywords: Any,
) -> list[tuple[Example, Score] | None]:
    """A skipped item is None. Without `texts`, each graph's first own text is scored."""
    model.codec.task.require_scorable(model.folders[0])
    choice("target_format", target_format, formats.TEXT_FORMATS)
    options = model.resolve(DecodeOptions.of({"length_penalty": length_penalty}))
    reading = Reading.of(keywords)
    items = _pairs(model, graphs, texts, reading, target_format)

    def work(examples: Sequence[Example]) -> list[Score]:
        return model.generator.score(examples, options)

    scores = iter(within_memory(work, [item for item in items if item], reading.skip_invalid, "split it"))
    return [(item, found) if item and (found := next(scores)) else None for item in items]


def as_result(scored: tuple[Example, Score] | None) -> Result:
    if scored is None:
        return Result(SKIPPED)
    example, found = scored
    numbers = {"score": finite(found.score), "log_probability": finite(found.log_probability)}
    return Result(id=example.id, text=example.texts[0], **numbers, pieces=found.pieces)


def _pairs(
    model: "LoadedModel", graphs: Items, texts: Items | None, reading: Reading, target_format: str | None
) -> list[Example | None]:
    codec = model.codec
    (paths, objects), (text_paths, strings) = source_of(graphs), sort_out(texts, "texts")
    if paths and (texts is None or text_paths):
        choice("format", reading.format, formats.GRAPH_FORMATS)
        inputs = Inputs(
            codec.settings,
            reading.format,
            reading.encoding,
            reading.skip_invalid,
            codec.validate_input,
            target_format,
            reading.selection,
        )
        return inputs.pairs(paths, text_paths, reading.edge_paths)
    items = parse(reading.items(paths, objects, codec.task.name, codec.validate_input), codec.settings.parser)
    if text_paths:
        found = formats.read_texts(text_paths, target_format, reading.encoding, selection=reading.selection)
        strings = [own[:1] for own in formats.fit(found, len(items), ", ".join(text_paths), "graphs")]
    if texts is not None:
        items = with_texts(items, strings, "texts", "graphs")
    for i, item in enumerate(items):
        if item and texts is None and not item.texts:
            formats.reject(item.error("this graph has no text to score"), reading.skip_invalid)
            items[i] = None
        elif item and texts is not None and len(item.texts) != 1:
            formats.reject(
                UserError("expected one text, which is not empty", f"texts[{i}]"), reading.skip_invalid
            )
            items[i] = None
    return items
