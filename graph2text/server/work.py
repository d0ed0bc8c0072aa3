"""Reading a request's graphs, and the calls of the API that batches are given to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graph2text.api.checking import CheckOptions, check_pairs
from graph2text.api.decoding import Decoder
from graph2text.core.errors import UserError
from graph2text.core.example import Example
from graph2text.drawing.faults import draw_faults
from graph2text.formats import Selection, objects
from graph2text.server.batching import Record
from graph2text.server.messages import GraphsRequest
from graph2text.streaming.portions import Portion
from graph2text.tasks import TASKS, Task, likeliest_task


def read_graph(request: GraphsRequest, index: int, task: Task | None) -> Example:
    """Alone, so that no graph bears on how another is read. Nothing here opens a file.

    A table that a file's reader would cut up by subject is one graph here.
    """
    place, default = f"graphs[{index}]", (task or TASKS["amr"]).default_format

    def read(group: str | None) -> Example | UserError:
        selection = Selection(group=group, subject=request.subject, graph_key=request.graph_key)
        try:
            items = list(objects.read([request.graphs[index]], "graphs", request.format, default, selection))
        except UserError as error:
            return error
        return items[0] if len(items) == 1 else UserError(f"this holds {len(items)} graphs, and must be one")

    item = read(None)
    if isinstance(item, UserError):
        whole = read("file")
        if isinstance(whole, UserError):
            raise UserError(item.cause, place, item.line)
        item = whole
    has_id = item.id not in ("1", "graphs")
    return replace(item, id=item.id if has_id else str(index + 1), path=place, line=None)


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
