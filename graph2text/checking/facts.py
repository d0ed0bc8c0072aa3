"""Does a text state each fact of its graph, and nothing else? docs/checking.md explains the check.

For triples, code compares values and a network reads relations. Other graphs get the spelling check alone.
"""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from graph2text.checking import spelling
from graph2text.checking.judging import FactCheck
from graph2text.checking.passages import Judge
from graph2text.checking.verdicts import Addition, Verdict, missed
from graph2text.composing.composer import Composer
from graph2text.composing.templates import Templates
from graph2text.core.example import Example
from graph2text.models.locate import installed, locate
from graph2text.tasks import Task

CHECKER = "en-check"


def has_facts(example: Example, task: Task) -> bool:
    """Whether the graph is of triples, and so needs the checker."""
    return task.content == "triples" and not example.graph.levi and bool(example.graph.edges)


def checker_available() -> bool:
    return installed(CHECKER) is not None


def load_checker(device: str = "auto") -> Judge:
    """It is loaded once. If the ready models are not installed, the error says how to install them."""
    return _load(locate(CHECKER).resolve(), device)


@cache
def _load(folder: Path, device: str) -> Judge:
    from graph2text.checking.checker.loading import load_judge

    return load_judge(folder, device)


def check_texts(
    examples: Sequence[Example],
    texts: Sequence[str],
    task: Task,
    judge: Judge | None,
    templates: Templates | None = None,
    allow_omissions: bool = False,
) -> list[Verdict]:
    """Without a `judge`, relations are not checked. `templates` say how their author words a property."""
    composer = Composer(templates) if templates else None
    checks = [
        FactCheck(example, text, task, composer) if has_facts(example, task) else None
        for example, text in zip(examples, texts, strict=True)
    ]
    passages = [passage for check in checks if check and judge for passage in check.passages()]
    judgements = iter(judge(passages) if judge and passages else [])
    return [
        check.verdict(list(islice(judgements, len(check.windows))) if judge else None, allow_omissions)
        if check
        else _by_spelling(example, text, task, allow_omissions)
        for check, example, text in zip(checks, examples, texts, strict=True)
    ]


def _by_spelling(example: Example, text: str, task: Task, allow_omissions: bool) -> Verdict:
    """The score is the content found, out of the content wanted and the surplus."""
    findings = spelling.check(example, text, task)
    missing = missed(findings, allow_omissions)
    wanted, surplus = findings.checked.total(), findings.repetitions + len(findings.invented)
    faithful = not missing and not surplus and bool(text.strip())
    score = (wanted - len(missing)) / (wanted + surplus) if wanted else float(faithful)
    added = [Addition(finding.label, finding.spans[0], 1.0) for finding in findings.invented]
    return Verdict(example.id, text, faithful, score, [], added, findings, allow_omissions)
