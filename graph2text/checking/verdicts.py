"""What a check says of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from graph2text.checking.mentions import Span
from graph2text.checking.spelling import Finding, Findings

# The record of a graph that could not be read
SKIPPED: dict[str, Any] = dict.fromkeys(("id", "faithful", "faithfulness_score", "faithfulness"))
SKIPPED |= {"facts": [], "added": [], "added_spans": []}


class CheckedFact(NamedTuple):
    triple: tuple[str, str, str]  # as the graph spells it
    status: str  # one of `passages.STATUSES`
    probability: float  # that it is stated
    spans: Sequence[Span] = ()  # where the text gives its value, or what it has in that value's place

    @property
    def stated(self) -> bool:
        return self.status == "stated"

    def as_json(self) -> dict[str, Any]:
        return {
            "triple": list(self.triple),
            "stated": self.stated,
            "probability": round(self.probability, 4),
            "status": self.status,
            "spans": [list(span) for span in self.spans],
        }


class Addition(NamedTuple):
    """Words that no fact accounts for."""

    text: str
    span: Span
    probability: float


@dataclass(frozen=True)
class Verdict:
    id: str
    text: str
    faithful: bool
    score: float  # from 0 to 1
    facts: list[CheckedFact]  # in the order of the edges; none unless the graph is of triples
    added: list[Addition]
    findings: Findings  # of the spelling check
    allows_omissions: bool = False
    relations_checked: bool = True  # false if the graph is of triples and no network read the text

    def faults(self) -> list[str]:
        """Why the text is not faithful, in words."""
        faults = ["the text is empty"] * (not self.text.strip())
        for fact in self.facts:
            words = " ... ".join(self.text[start:end] for start, end in fact.spans)
            if fact.status == "contradicted":
                faults.append(f"contradicted: {' | '.join(fact.triple)}" + f' (by "{words}")' * bool(words))
            elif fact.status == "omitted" and not self.allows_omissions:
                faults.append(f"omitted: {' | '.join(fact.triple)}")
        if not self.facts:
            missing = missed(self.findings, self.allows_omissions)
            faults += [f"missing {finding.kind}: {finding.label}" for finding in missing]
            faults += [f"repeated: {finding.label}" for finding in self.findings.repeated]
        return faults + [f"added: {addition.text}" for addition in self.added]

    def lines(self) -> list[str]:
        title = f"{self.id}: {'faithful' if self.faithful else 'NOT FAITHFUL'} ({self.score:.2f})"
        return [title, *(f"  {' '.join(fault.split())}" for fault in self.faults())]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "faithful": self.faithful,
            "faithfulness_score": round(self.score, 4),
            "facts": [fact.as_json() for fact in self.facts],
            "added": [addition.text for addition in self.added],
            "added_spans": [list(addition.span) for addition in self.added],
            "faithfulness": self.findings.as_json(),
        } | ({} if self.relations_checked else {"relations_checked": False})


def missed(findings: Findings, allow_omissions: bool) -> list[Finding]:
    """What is missing and counts as a fault. A lost negation always does, as it makes the text false."""
    return [finding for finding in findings.missing if not allow_omissions or finding.kind == "negation"]
