"""What the verdicts on many texts come to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from graph2text.checking.verdicts import Verdict

SHOWN = 5  # of the properties that fail most


class PropertyFailures(NamedTuple):
    property: str
    omitted: int  # 0 if omissions are allowed
    contradicted: int
    total: int


@dataclass
class CheckSummary:
    texts: int = 0
    faithful: int = 0
    with_additions: int = 0
    skipped: int = 0  # graphs that could not be read; their texts count as not faithful
    relations_checked: bool = True
    statuses: Counter[str] = field(default_factory=Counter)
    _totals: Counter[str] = field(default_factory=Counter, repr=False)
    _failures: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)

    def add(self, verdict: Verdict | None) -> None:
        self.texts += 1
        if verdict is None:
            self.skipped += 1
            return
        self.faithful += verdict.faithful
        self.with_additions += bool(verdict.added)
        self.relations_checked &= verdict.relations_checked
        for fact in verdict.facts:
            self.statuses[fact.status] += 1
            self._totals[fact.triple[1]] += 1
            if fact.status == "contradicted" or (fact.status == "omitted" and not verdict.allows_omissions):
                self._failures[fact.triple[1], fact.status] += 1

    @property
    def share(self) -> float:
        """Of the texts that are faithful, from 0 to 1."""
        return self.faithful / self.texts if self.texts else 0.0

    @property
    def failing_properties(self) -> list[PropertyFailures]:
        """Those that fail most often come first."""
        rows = (
            PropertyFailures(
                name, self._failures[name, "omitted"], self._failures[name, "contradicted"], total
            )
            for name, total in self._totals.items()
        )
        failing = [row for row in rows if row.omitted or row.contradicted]
        return sorted(failing, key=lambda row: (-row.omitted - row.contradicted, -row.contradicted))

    def lines(self) -> list[str]:
        line = f"Faithful texts: {self.faithful:,} of {self.texts:,}."
        if total := self.statuses.total():
            line += f" Facts stated: {self.statuses['stated']:,} of {total:,}."
        counts = {
            "Omitted": self.statuses["omitted"],
            "Contradicted": self.statuses["contradicted"],
            "Texts that add something": self.with_additions,
            "Skipped": self.skipped,
        }
        lines = [line + "".join(f" {name}: {count:,}." for name, count in counts.items() if count)]
        if self.texts > 1 and (failing := self.failing_properties[:SHOWN]):
            lines.append("The properties that fail most:")
            for row in failing:
                parts = (f"{n:,} {name}" for name, n in (("contradicted", row[2]), ("omitted", row[1])) if n)
                lines.append(f"  {row.property}: {' and '.join(parts)}, of {row.total:,}")
        return lines + ["Relations were not checked."] * (not self.relations_checked)
