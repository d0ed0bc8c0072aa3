"""The ways in which `decode` writes an item."""

import json
from typing import TYPE_CHECKING

from graph2text.example import Example, Graph, Node
from graph2text.formats import conllu
from graph2text.sentence import View, spell

if TYPE_CHECKING:
    from graph2text.decoding.generate import Output

FORMATS = ("text", "submission", "conllu")
SKIPPED = {"id": None, "text": "", "score": None, "truncated": False}
NO_SENTENCE = Graph([Node("_", {"form": "_"})], [], ordered=True)  # CoNLL-U has no empty sentence


def write(number: int, item: Example | None, output: "Output | None", format: str, view: View) -> str:
    """A skipped item has no output, and keeps its place."""
    name, sentence = item.id if item else str(number), output and output.sentence
    text = spell(sentence, view) if sentence else output.text if output else ""
    if format == "conllu":
        return conllu.dumps(Example(name, sentence or NO_SENTENCE))
    if format == "submission":
        return f"# sent_id = {' '.join(name.split())}\n# text = {text}\n"
    if format == "json":
        record = output and {"id": name, "text": text, "score": output.score, "truncated": output.truncated}
        return json.dumps(record or SKIPPED, ensure_ascii=False)
    return text
