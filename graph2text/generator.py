"""A trained model, ready to turn graphs into text."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from graph2text import model_folder
from graph2text.corpus.lexicon import Lexicon
from graph2text.decoding.generate import Output, generate
from graph2text.decoding.realize import realize
from graph2text.devices import choose_device
from graph2text.example import Example
from graph2text.models.realizer import Realizer
from graph2text.settings import Settings, TreeSettings, resolve
from graph2text.tasks import TASKS

logger = logging.getLogger(__name__)


class Generator:
    def __init__(self, folder: Path, device: str = "auto", **search: float) -> None:
        """`search` may override the model's `beam`, `length_penalty`, `break_loops` or `lifting`."""
        description, self.model = model_folder.load(folder, choose_device(device))
        self.codec, self.task = description.codec, TASKS[description.codec.settings.task]
        self.settings = resolve(type(description.settings), dict(description.settings), search)

    def generate(
        self,
        examples: Sequence[Example],
        batch_size: int = 64,
        advance: Callable[[int], None] = lambda count: None,
    ) -> list[Output]:
        model, search, lexicon = self.model, self.settings, self.codec.lexicon
        if lexicon:
            _check_relations(examples, lexicon)
        if isinstance(model, Realizer):
            assert lexicon and isinstance(search, TreeSettings)
            graphs = [example.graph for example in examples]
            return realize(model, lexicon, graphs, search.beam, search.lifting, batch_size, advance)
        assert isinstance(search, Settings)
        items = [self.codec.encode(example) for example in examples]
        return generate(
            model,
            self.codec,
            items,
            search.beam,
            search.length_penalty,
            batch_size,
            search.break_loops,
            advance,
        )


def _check_relations(examples: Sequence[Example], lexicon: Lexicon) -> None:
    labels = [edge.label for example in examples for edge in example.graph.edges]
    unknown = [label for label in labels if f"relation={label}" not in lexicon.attribute_ids]
    if 2 * len(unknown) > len(labels):
        cause = f"the model never saw most of these relations, such as `{unknown[0]}`"
        logger.warning("%s; it seems to be for another track or kind of graph", cause)
