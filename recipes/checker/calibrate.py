"""Calibrate a checker on the tuning halves: python -m recipes.checker.calibrate CORPORA MODEL STORED.pkl

The temperatures make the probabilities likeliest for people's labels. The shifts then choose the thresholds:
one for whether a fact is stated, one for praise, and one for the other words that no fact supports.
"""

import argparse
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

from graph2text.checking.checker.model import Calibration, Checker
from graph2text.checking.judging import FactCheck
from graph2text.checking.passages import Passage
from graph2text.checking.verdicts import Verdict
from graph2text.core.example import Example
from graph2text.tasks import TASKS
from recipes.checker.dev import Case, balanced_accuracy, f1, read_cases
from recipes.checker.judgements import StoredJudge
from recipes.checker.scores import composed_texts

OF_TRIPLES, OF_TEXTS = ("axelsson", "rel2text", "chimera"), ("quintd", "d2t-eval", "axelsson")
TEMPERATURES = 1, 1.25, 1.5, 2, 2.5, 3
SHIFTS = [n / 4 for n in range(-12, 13)]
FALSE_ALARMS = 0.05  # the share of true texts, people's and composed, that may be flagged at no cost


class Tuner:
    def __init__(self, corpora: Path, judge: StoredJudge, every: int) -> None:
        self.judge, self.sets = judge, {}
        for name in {*OF_TRIPLES, *OF_TEXTS, "references"}:
            cases = read_cases(corpora, name, "tuning")[::every]
            checks = self._judged([case.example for case in cases], [case.text for case in cases])
            self.sets[name] = [(case, *check) for case, check in zip(cases, checks, strict=True)]
        self.composed = self._judged(*composed_texts(corpora, "tuning", every))

    def _judged(self, examples: list[Example], texts: list[str]) -> list[tuple[FactCheck, list[Passage]]]:
        """Each text's check and its passages, which the network reads here, in batches."""
        checks = [FactCheck(*pair, TASKS["kg"], None) for pair in zip(examples, texts, strict=True)]
        pairs = [(check, check.passages()) for check in checks]
        self.judge([passage for _, passages in pairs for passage in passages])
        return pairs

    def verdicts(self, name: str, allow_omissions: bool = False) -> list[tuple[Case, Verdict]]:
        rows = [row for row in self.sets[name] if not allow_omissions or row[0].adds is not None]
        return [(case, check.verdict(self.judge(own), allow_omissions)) for case, check, own in rows]

    def best(self, candidates: Iterable[dict], score: Callable[[], float]) -> None:
        """Keep the change to the calibration that scores highest."""
        start, scores = self.judge.calibration, []
        for change in candidates:
            self.judge.calibration = start.model_copy(update=change)
            scores.append((score(), self.judge.calibration))
        self.judge.calibration = max(scores, key=lambda pair: pair[0])[1]

    def facts(self, name: str) -> list[tuple[float, bool]]:
        """Each fact's probability of being stated, and people's label."""
        pairs = (zip(verdict.facts, case.stated or (), strict=True) for case, verdict in self.verdicts(name))
        return [(fact.probability, stated) for own in pairs for fact, stated in own]

    def likelihood_of_facts(self) -> float:
        return fmean(_log_likelihood(self.facts(name)) for name in OF_TRIPLES)

    def likelihood_of_texts(self) -> float:
        pairs = ([(v.score, not case.adds) for case, v in self.verdicts(name, True)] for name in OF_TEXTS)
        return fmean(map(_log_likelihood, pairs))

    def agreement_on_facts(self) -> float:
        scores = []
        for name in OF_TRIPLES:
            found, wanted = zip(*((p < 0.5, not stated) for p, stated in self.facts(name)), strict=True)
            scores.append((f1 if name == "chimera" else balanced_accuracy)(found, wanted))
        return fmean(scores) - self._excess_alarms()

    def agreement_on_texts(self) -> float:
        pairs = ([(not v.faithful, bool(c.adds)) for c, v in self.verdicts(name, True)] for name in OF_TEXTS)
        return fmean(balanced_accuracy(*zip(*own, strict=True)) for own in pairs) - self._excess_alarms()

    def _excess_alarms(self) -> float:
        verdicts = [verdict for _, verdict in self.verdicts("references")]
        verdicts += [check.verdict(self.judge(own), False) for check, own in self.composed]
        return max(fmean(not verdict.faithful for verdict in verdicts) - FALSE_ALARMS, 0)


def _log_likelihood(pairs: Sequence[tuple[float, bool]]) -> float:
    return fmean(math.log(max(p if label else 1 - p, 0.001)) for p, label in pairs)


def calibrate(tuner: Tuner) -> Calibration:
    judge = tuner.judge
    judge.calibration = Calibration()
    tuner.best(({"status_temperature": t} for t in TEMPERATURES), tuner.likelihood_of_facts)
    tuner.best(({"mark_temperature": t} for t in TEMPERATURES), tuner.likelihood_of_texts)
    tuner.best(({"status_shifts": (shift, 0, 0)} for shift in SHIFTS), tuner.agreement_on_facts)
    stated = judge.calibration.status_shifts[0]
    tuner.best(({"mark_shifts": (0, 0, shift, shift, shift)} for shift in SHIFTS), tuner.agreement_on_texts)
    added = judge.calibration.mark_shifts[-1]
    tuner.best(({"mark_shifts": (0, 0, shift, added, added)} for shift in SHIFTS), tuner.agreement_on_texts)
    tuner.best(
        ({"status_shifts": (shift, 0, 0)} for shift in (stated - 0.25, stated, stated + 0.25)),
        tuner.agreement_on_facts,
    )
    return judge.calibration


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpora", "model", "stored"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1, help="take every Nth text")
    options = parser.parse_args()
    judge = StoredJudge(options.model, options.stored, options.device)
    checker = Checker.load(options.model)
    checker.calibration = calibrate(Tuner(options.corpora, judge, options.every))
    checker.save(options.model)
    print(checker.calibration)


if __name__ == "__main__":
    main()
