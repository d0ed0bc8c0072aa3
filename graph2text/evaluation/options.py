"""How to score: the options of `evaluate` that are not about reading files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from graph2text.core.errors import UserError, option, suggest
from graph2text.core.sentence import View
from graph2text.evaluation.meteor import LANGUAGES
from graph2text.evaluation.metrics import METRICS, TOKENIZERS
from graph2text.evaluation.protocols import PROTOCOLS, Protocol
from graph2text.tasks import TASKS

NO_PROTOCOL = Protocol(("bleu", "chrf++", "chrf++-sentence"), None)


@dataclass(frozen=True, kw_only=True)
class ScoringOptions:
    task: str | None = None
    metrics: Sequence[str] = ()
    protocol: str | None = None
    lemmas: bool = False
    lowercase: bool = False
    tokenize: str | None = None
    confidence: bool = False
    facts: bool = True
    meteor_language: str = "en"
    meteor_jar: Path | None = None

    def __post_init__(self) -> None:
        for metric in self.metrics:
            _require_known("metric", metric, METRICS)
        _require_known("task", self.task, TASKS)
        _require_known("protocol", self.protocol, PROTOCOLS)
        _require_known("tokeniser", self.tokenize, TOKENIZERS)
        _require_known("METEOR language", self.meteor_language, LANGUAGES)
        if self.protocol and self.tokenize:
            raise UserError(
                f"{option('protocol', self.protocol)} has its own tokens; leave out {option('tokenize')}"
            )

    @property
    def rules(self) -> Protocol:
        return PROTOCOLS[self.protocol] if self.protocol else NO_PROTOCOL

    @property
    def chosen_metrics(self) -> Sequence[str]:
        return self.metrics or self.rules.metrics

    @property
    def view(self) -> View:
        """Which of a treebank's columns is scored."""
        return "lemmas" if self.lemmas else self.rules.view

    @property
    def ignores_case(self) -> bool:
        return self.lowercase or self.rules.prepare is not None

    @property
    def tokenizer(self) -> str:
        """The name of BLEU's tokeniser, which runs after any that the protocol has."""
        return "none" if self.rules.prepare else self.tokenize or "13a"


def _require_known(kind: str, name: str | None, valid: Iterable[str]) -> None:
    if name is not None and name not in list(valid):
        raise UserError(f"there is no {kind} `{name}`; {suggest(str(name), valid)}")
