"""The calls of the API that batches are given to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graph2text.api.checking import CheckOptions, check_pairs, record_of
from graph2text.api.decoding import Decoder
from graph2text.api.results import Decoded
from graph2text.core.example import Example
from graph2text.drawing.faults import draw_faults
from graph2text.streaming.portions import Portion
from graph2text.tasks import likeliest_task

Answer = dict[str, Any]


@dataclass(frozen=True)
class Generate:
    decoder: Decoder
    request: object = None  # if set, it shares no batch: samples depend on an item's place in its batch

    def __call__(self, examples: Sequence[Example]) -> list[Answer]:
        return [self.decoder.result(item) for item in _decode(self.decoder, examples)]


@dataclass(frozen=True)
class WriteTexts:
    """The texts alone, which is quicker than their records."""

    decoder: Decoder

    def __call__(self, examples: Sequence[Example]) -> list[str]:
        return [self.decoder.line(item, as_json=False) for item in _decode(self.decoder, examples)]


@dataclass(frozen=True)
class Check:
    options: CheckOptions

    def __call__(self, examples: Sequence[Example]) -> list[Answer]:
        """Each example holds its text. Without a task, each has that of its own format."""
        tasks = [self.options.task or likeliest_task(example).name for example in examples]
        records: dict[int, Answer] = {}
        for task in set(tasks):
            places = [i for i, name in enumerate(tasks) if name == task]
            pairs = [(examples[i], examples[i].texts[0]) for i in places]
            verdicts = check_pairs(pairs, self.options._replace(task=task))
            records.update((i, record_of(verdict)) for i, (_, verdict) in zip(places, verdicts, strict=True))
        return [records[i] for i in range(len(examples))]


def with_drawing(answered: tuple[Example, Answer]) -> Answer:
    """Where facts were checked, their verdicts stand for the spelling check's, which they take in."""
    example, record = answered
    shown = {"facts": record["facts"]} if record.get("facts") else record
    return {**record, "svg": str(draw_faults(example.graph, {"A": shown}).element())}


def _decode(decoder: Decoder, examples: Sequence[Example]) -> list[Decoded]:
    """They are read and validated already, and a warning about a batch would reach no client."""
    return decoder.decode(Portion(0, list(decoder.prepare(examples))), warns_of_input=False)
