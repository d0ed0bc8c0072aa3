"""A trained model, ready to turn graphs into text."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graph2text import model_folder
from graph2text.decoding.generate import Output, generate
from graph2text.devices import choose_device
from graph2text.example import Example
from graph2text.settings import resolve


class Generator:
    def __init__(self, folder: Path, device: str = "auto", **search: float) -> None:
        """`search` may override the model's `beam`, `length_penalty` and `break_loops`."""
        description, self.model = model_folder.load(folder, choose_device(device))
        self.codec = description.codec
        self.settings = resolve(dict(description.settings), search)

    def generate(
        self,
        examples: Sequence[Example],
        batch_size: int = 64,
        advance: Callable[[int], None] = lambda count: None,
    ) -> list[Output]:
        items = [self.codec.encode(example) for example in examples]
        search = self.settings
        return generate(
            self.model,
            self.codec,
            items,
            search.beam,
            search.length_penalty,
            batch_size,
            search.break_loops,
            advance,
        )
