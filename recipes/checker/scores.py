"""The check on its dev sets: python -m recipes.checker.scores CORPORA [--checker FOLDER] [--half tuning]"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import correlation, fmean

import graph2text
from graph2text.api.reading import Reading
from graph2text.checking.checker.loading import load_judge
from graph2text.checking.facts import CHECKER, check_texts
from graph2text.checking.mentions import overlap
from graph2text.checking.passages import Judge
from graph2text.checking.verdicts import Verdict
from graph2text.composing.composer import Composer
from graph2text.core.example import Example
from graph2text.models.locate import locate
from graph2text.tasks import TASKS
from recipes.checker.changes import Change, changes
from recipes.checker.dev import HALVES, Case, balanced_accuracy, f1, read_cases
from recipes.checker.judgements import StoredJudge
from recipes.checker.words import data_lines

PARTS = "triples", "texts", "references", "ratings", "changes", "composed", "rows"
ROWS = 10  # of each table, and four times as many of each file of graphs


class Scorer:
    def __init__(self, corpora: Path, judge: Judge | None, half: str, every: int = 1) -> None:
        self.corpora, self.judge, self.half, self.every = corpora, judge, half, every

    def checked(self, name: str, allow_omissions: bool = False) -> Iterator[tuple[Case, Verdict]]:
        cases = read_cases(self.corpora, name, self.half)[:: self.every]
        cases = [case for case in cases if not allow_omissions or case.adds is not None]
        return zip(cases, self._check(cases, [case.text for case in cases], allow_omissions), strict=True)

    def unstated(self, name: str) -> tuple[list[bool], list[bool]]:
        """For each triple, whether the check and whether people found that it is not stated."""
        pairs = list(self.checked(name))
        found = [not fact.stated for _, verdict in pairs for fact in verdict.facts]
        return found, [not stated for case, _ in pairs for stated in case.stated or ()]

    def false_texts(self, name: str) -> tuple[list[bool], list[bool]]:
        """For each text, whether the check and whether people found an addition or a contradicted fact."""
        pairs = list(self.checked(name, allow_omissions=True))
        return [not verdict.faithful for _, verdict in pairs], [bool(case.adds) for case, _ in pairs]

    def triples(self) -> Iterator[str]:
        for name in ("axelsson", "rel2text", "wdv", "chimera"):
            yield f"{name}, triples not stated: {_agreement(*self.unstated(name))}"

    def texts(self) -> Iterator[str]:
        for name in ("quintd", "d2t-eval", "axelsson"):
            yield f"{name}, texts that add or contradict: {_agreement(*self.false_texts(name))}"

    def references(self) -> Iterator[str]:
        verdicts = [verdict for _, verdict in self.checked("references")]
        by_fact = _share([not verdict.facts[0].stated for verdict in verdicts])
        in_all = _share([not verdict.faithful for verdict in verdicts])
        yield f"Rel2Text's references, false alarms: {by_fact} by the fact, {in_all} in all"

    def ratings(self) -> Iterator[str]:
        scores, ratings = zip(
            *((verdict.score, case.rating) for case, verdict in self.checked("webnlg17")), strict=True
        )
        yield f"WebNLG 2017's ratings: r = {correlation(scores, ratings):.3f} over {len(scores)} texts"

    def changes(self) -> Iterator[str]:
        caught = {
            kind: self.caught(own)
            for kind, own in changes(self.corpora, self.half, 100 // self.every).items()
        }
        caught["all but names"] = [one for kind, own in caught.items() if "names" not in kind for one in own]
        yield from (f"changed values caught, {kind}: {_share(own)}" for kind, own in caught.items())

    def caught(self, own: Sequence[Change]) -> list[bool]:
        """Whether the change loses a stated fact, or is marked as a fault."""
        cases, found = [change.case for change in own], []
        before, after = (self._check(cases, [one.text for one in source]) for source in (cases, own))
        for change, old, new in zip(own, before, after, strict=True):
            faults = [span for fact in new.facts if not fact.stated for span in fact.spans]
            faults += [addition.span for addition in new.added]
            is_lost = any(a.stated and not b.stated for a, b in zip(old.facts, new.facts, strict=True))
            found.append(is_lost or any(overlap(fault, span) for fault in faults for span in change.spans))
        return found

    def composed(self) -> Iterator[str]:
        verdicts = self.composed_verdicts()
        facts = [not fact.stated for verdict in verdicts for fact in verdict.facts]
        texts = [not verdict.faithful for verdict in verdicts]
        yield f"composed texts, false alarms: {_share(texts)} texts, {_share(facts)} facts"

    def composed_verdicts(self) -> list[Verdict]:
        examples, texts = composed_texts(self.corpora, self.half, self.every)
        return check_texts(examples, texts, TASKS["kg"], self.judge)

    def rows(self) -> Iterator[str]:
        """Model-written texts of invented rows. They are not cut in two, as nothing is tuned on them."""
        pairs = self.row_verdicts()
        wrong = [not verdict.faithful for fault, verdict in pairs if fault]
        right = [not verdict.faithful for fault, verdict in pairs if not fault]
        yield f"model-written texts of rows: caught {_share(wrong)}, false alarms {_share(right)}"

    def row_verdicts(self) -> list[tuple[str, Verdict]]:
        items = [json.loads(line) for line in data_lines("rows.jsonl")]
        examples = [graph2text.read([item["row"]])[0] for item in items]
        texts = [item["text"] for item in items]
        verdicts = check_texts(examples, texts, TASKS["kg"], self.judge, None, allow_omissions=True)
        return [(item["fault"], verdict) for item, verdict in zip(items, verdicts, strict=True)]

    def _check(
        self, cases: Sequence[Case], texts: Sequence[str], allow_omissions: bool = False
    ) -> list[Verdict]:
        return check_texts(
            [case.example for case in cases], texts, TASKS["kg"], self.judge, None, allow_omissions
        )


def composed_texts(corpora: Path, half: str, every: int) -> tuple[list[Example], list[str]]:
    counts = {
        "tables/*.csv": ROWS,
        "kg/quintd-wikidata/dev.json.gz": 4 * ROWS,
        "kg/company/dev.jsonl.gz": 4 * ROWS,
    }
    examples: list[Example] = []
    for pattern, count in counts.items():
        for path in sorted(corpora.glob(pattern)):
            items = filter(None, Reading().stream(path, "kg"))
            examples += islice(items, HALVES.index(half), 2 * count, 2 * every)
    return examples, [Composer().text(example.graph) for example in examples]


def _agreement(found: list[bool], wanted: list[bool]) -> str:
    pairs = list(zip(found, wanted, strict=True))
    caught, alarms = (_share([one for one, label in pairs if label == truth]) for truth in (True, False))
    scores = f"balanced accuracy {balanced_accuracy(found, wanted):.3f}, F1 {f1(found, wanted):.3f}"
    return f"{scores}; caught {caught}, false alarms {alarms}"


def _share(flags: Sequence[bool]) -> str:
    return f"{fmean(flags or [0]):.1%} of {len(flags)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--checker", default=CHECKER, help="a folder, or `none` for code alone")
    parser.add_argument(
        "--stored", type=Path, help="a file that keeps the network's outputs for the next run"
    )
    parser.add_argument("--half", choices=HALVES, default="report")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1, help="take every Nth text")
    options = parser.parse_args()
    if options.stored:
        judge = StoredJudge(locate(options.checker), options.stored, options.device)
    else:
        judge = None if options.checker == "none" else load_judge(locate(options.checker), options.device)
    scorer = Scorer(options.corpora, judge, options.half, options.every)
    for part in options.parts:
        for line in getattr(scorer, part)():
            print(line, flush=True)


if __name__ == "__main__":
    main()
