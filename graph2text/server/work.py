"""The calls of the API that batches are given to."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph2text.api.checking import CheckOptions, check_pairs
from graph2text.api.decoding import Decoder
from graph2text.core.example import Example
from graph2text.drawing.faults import draw_faults
from graph2text.server.batching import Record
from graph2text.streaming.portions import Portion
from graph2text.tasks import likeliest_task


@dataclass(frozen=True)
class Generate:
    decoder: Decoder
    request: object = None  # if set, it shares no batch: samples depend on an item's place in its batch

    def __call__(self, examples: Sequence[Example]) -> list[Record]:
        """They are read and validated already, which `Model.decode` would do again."""
        portion = Portion(0, list(self.decoder.prepare(examples)))
        return [self.decoder.result(item) for item in self.decoder.decode(portion)]


@dataclass(frozen=True)
class Check:
    task: str | None
    templates: str | None
    device: str

    def __call__(self, examples: Sequence[Example]) -> list[Record]:
        """Each example holds its text. Without a task, each has that of its own format."""
        tasks = [self.task or likeliest_task(example).name for example in examples]
        records: dict[int, Record] = {}
        for task in set(tasks):
            places = [i for i, name in enumerate(tasks) if name == task]
            chosen = [examples[i] for i in places]
            pairs = [(example, example.texts[0]) for example in chosen]
            found = (
                verdict for _, verdict in check_pairs(pairs, CheckOptions(task, self.templates, self.device))
            )
            records.update(
                (i, verdict.as_json()) for i, verdict in zip(places, found, strict=True) if verdict
            )
        return [records[i] for i in range(len(examples))]


def drawing(example: Example, record: Record) -> str:
    """Where facts were checked, their verdicts stand for the spelling check's, which they take in."""
    shown = {"facts": record["facts"]} if record.get("facts") else record
    return str(draw_faults(example.graph, {"A": shown}).element())
