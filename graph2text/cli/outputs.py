"""The ways in which `decode` writes an item."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graph2text.cli.console import emit
from graph2text.core import storage
from graph2text.core.example import Example, Graph, Node
from graph2text.core.sentence import View, spell
from graph2text.faithfulness.spelling import check
from graph2text.formats import conllu
from graph2text.tasks import Task

if TYPE_CHECKING:
    from graph2text.interface import Output

FORMATS = ("text", "submission", "conllu")
SKIPPED: dict[str, Any] = {"id": None, "text": "", "score": None, "truncated": False} | dict.fromkeys(
    ("faithfulness", "unmet")
)
NO_SENTENCE = Graph([Node("_", {"form": "_"})], [], ordered=True)  # CoNLL-U has no empty sentence


@contextmanager
def destination(out: Path | None) -> Iterator[Callable[[list[str]], None]]:
    """Give a function that puts lines on standard output, or in a file that appears only when it is whole."""
    if out is None:
        yield emit
        return
    with storage.writing(out) as file:
        yield lambda lines: file.writelines(line.encode() + b"\n" for line in lines)


def write(
    number: int,
    item: Example | None,
    output: "Output | None",
    format: str,
    view: View,
    n_best: bool,
    task: Task,
) -> str:
    """A skipped item has no output, and keeps its place."""

    def record(output: "Output") -> dict[str, Any]:
        text = spell(output.sentence, view) if output.sentence else output.text
        found = check(item, output.text, task).as_json() if item and format == "json" else None
        fields = {"text": text, "score": output.score, "truncated": output.truncated}
        return fields | {"faithfulness": found, "unmet": output.unmet}

    name = item.id if item else str(number)
    fields = {"id": name, **record(output)} if output else SKIPPED
    if format == "conllu":
        return conllu.dumps(Example(name, output and output.sentence or NO_SENTENCE))
    if format == "submission":
        return f"# sent_id = {' '.join(name.split())}\n# text = {fields['text']}\n"
    if n_best:
        fields = fields | {"n_best": [*map(record, (output, *output.others) if output else ())]}
    return json.dumps(fields, ensure_ascii=False) if format == "json" else fields["text"]
