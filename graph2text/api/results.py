"""What decoding gives for an item."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from graph2text.checking.spelling import check
from graph2text.core.example import Example, Graph, Node
from graph2text.core.sentence import spell
from graph2text.formats.trees import conllu
from graph2text.kinds.interface import Output
from graph2text.settings import DecodeOptions
from graph2text.tasks import Task

SKIPPED = {"id": None, "text": "", "score": None, "truncated": False, "faithfulness": None, "unmet": None}
NO_SENTENCE = Graph([Node("_", {"form": "_"})], [], ordered=True)  # CoNLL-U has no empty sentence


class Result(dict[str, Any]):
    """An object of `g2t decode --json`. `result.text` is `result["text"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"this result has no `{name}`; it has {', '.join(self)}") from None


class Candidate(NamedTuple):
    """One of an item's texts."""

    output: Output
    verdict: Mapping[str, Any] | None = None  # keys to add to its record, among them `faithful`
    faults: Sequence[str] = ()  # why it is not faithful, in words


class Decoded(NamedTuple):
    """An item and its texts, best first. A skipped item has neither, and keeps its place."""

    number: int  # from 1
    example: Example | None = None
    candidates: Sequence[Candidate] = ()

    def result(self, options: DecodeOptions, task: Task) -> Result:
        records = [self._record(candidate, options, task) for candidate in self.candidates]
        result = Result(id=self.example.id, **records[0]) if self.example else Result(SKIPPED)
        if options.lists_n_best:
            result["n_best"] = records
        if options.out_format != "text":
            result[options.out_format] = self.formatted(options)
        return result

    def formatted(self, options: DecodeOptions) -> str:
        """A line, a shared-task block or a tree, without its last line feed."""
        name = self.example.id if self.example else str(self.number)
        output = self.candidates[0].output if self.candidates else Output("", 0, truncated=False)
        if options.out_format == "conllu":
            return conllu.dumps(Example(name, output.sentence or NO_SENTENCE))
        if options.out_format == "submission":
            return f"# sent_id = {' '.join(name.split())}\n# text = {_text(output, options)}\n"
        return _text(output, options)

    def _record(self, candidate: Candidate, options: DecodeOptions, task: Task) -> Result:
        assert self.example
        output, verdict = candidate.output, candidate.verdict or {}
        record = Result(
            text=_text(output, options),
            score=finite(output.score),
            truncated=output.truncated,
            faithfulness=verdict.get("faithfulness") or check(self.example, output.text, task).as_json(),
            unmet=output.unmet,
        )
        record.update(verdict)
        return record


def finite(score: float) -> float | None:
    """Return the score, or None if it is infinite or NaN, which JSON cannot hold."""
    return score if math.isfinite(score) else None


def json_line(record: Mapping[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False)


def _text(output: Output, options: DecodeOptions) -> str:
    return spell(output.sentence, options.view) if output.sentence else output.text
